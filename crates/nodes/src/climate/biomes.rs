//! `biomes`: what grows where, by a table.

use crate::prelude::*;
use landwright_climate::table::{Row, Table};
use landwright_climate::{biomes, dampness, enter, units};
use landwright_core::Class;

node! {
    /// Biomes by height, by height and moisture, or by temperature and rain, or from your own table.
    ///
    /// As an output it is an indexed PNG, with its legend in `world.json`. The legend starts with `sea` and
    /// `lake`. Borders are ragged at every size. See docs/climate.md.
    pub struct Biomes("biomes", Local) {
        _land: Land,
        /// The ground.
        height: Field => unit("m"),
        /// The built-in table: by `height`, by height and `moisture`, or `whittaker`'s by temperature and rain.
        /// Left out, it is the last of these whose inputs are given.
        method: Option<Choice<Method>>,
        /// Your own table. Each biome has a `color`, and ranges of `height`, `moisture`, `temperature` or `rain`.
        table: Option<Vec<Row>>,
        /// The year's mean on that ground.
        temperature: Option<Field> => unit("°C"),
        /// Rain and snow in a year.
        rain: Option<Field> => unit("mm/yr"),
        /// From 0 to 1. Left out, it is 1 beside `water`, and falls to 0 over 48 cells.
        moisture: Option<Field> => hard(0, 1),
        /// The depth of all water, which tells the sea from dry ground below 0. Left out, all such ground is sea.
        water: GivenWater => unit("m"),
        /// The depth of any lakes that `water` does not know of.
        lake_depth: Field = 0 => unit("m"),
        /// The height of the highest land, for the tables that go by height.
        top: f32 = 2000 => unit("m") usual(500, 5000) hard(1, 1e5),
        /// Multiplies the noise along the borders. At 0 they follow the table exactly.
        roughness: f32 = 1 => usual(0, 2) hard(0, 5),
        cells: OwnCells,
        salt: Seed,
    }
    outputs {
        /// The biome at each place.
        biomes: Classes,
        /// Its number in the legend, for formulas.
        index: Field,
    }
    example on_hills!(4000 700 r#"
        [nodes.cover]
        op = "biomes"
        height = "hills + 400"
        temperature = "26 - 0.004 * y - 0.0065 * hills"
        rain = "100 + 0.3 * x"

        [outputs]
        biomes = "cover"
    "#)
}

/// A built-in table.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    Height,
    Moisture,
    Whittaker,
}

impl Biomes {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let (rows, table) = self.choose(false, cx)?;
        let mut legend: Vec<Class> =
            ["sea", "lake"].into_iter().filter_map(biomes::class).collect();
        let numbers: Vec<usize> = rows.iter().map(|row| enter(&mut legend, &row.class)).collect();

        let on_land = table.classify(
            &numbers,
            |axis| self.axis(axis, cx),
            (self.roughness, self.salt.0),
            cx,
        )?;
        let water = self.water.on(&self.height, cx.frame);
        let is_lake =
            Field::from(0.0).binary(Binary::Less, self.lake_depth.max(water.lake_depth()));
        let index = is_lake.select(&1.0.into(), &water.sea().select(&0.0.into(), &on_land));
        Ok(Outputs { biomes: Classes { index: index.clone(), legend: legend.into() }, index })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.choose(true, cx).map(drop)
    }

    /// The table, once it and its inputs are found sound.
    fn choose(&self, is_rehearsal: bool, cx: &Context) -> Result<(Vec<Row>, Table)> {
        units::check([self.temperature.as_ref(), self.rain.as_ref()], is_rehearsal, cx)?;
        let usual = match self.temperature.is_some() || self.rain.is_some() {
            true => Method::Whittaker,
            false if self.moisture.is_some() || self.water.0.is_some() => Method::Moisture,
            false => Method::Height,
        };
        let rows = match (&self.table, self.method.map_or(usual, |method| method.0)) {
            (Some(_), _) if self.method.is_some() => {
                let help = "give either `method` or `table`";
                return Err(cx.invalid("method", "this node has two tables", help));
            }
            (Some(rows), _) => rows.clone(),
            (None, Method::Height) => biomes::by_height(self.top),
            (None, Method::Moisture) => biomes::by_moisture(self.top),
            (None, Method::Whittaker) => biomes::by_climate(),
        };
        let table = Table::new(&rows)?;
        units::check_table(&table, [self.temperature.is_some(), self.rain.is_some()], cx)?;
        Ok((rows, table))
    }

    /// The field along one of [`Row::AXES`].
    fn axis(&self, axis: usize, cx: &Context) -> Result<Field> {
        let given = [
            Some(&self.height),
            self.moisture.as_ref(),
            self.temperature.as_ref(),
            self.rain.as_ref(),
        ];
        given[axis].cloned().map(Ok).unwrap_or_else(|| {
            let depth = self.water.on(&self.height, cx.frame).depth().max(&self.lake_depth);
            Ok(dampness(depth, self.cells.grid(&self.height, cx)?, cx))
        })
    }
}
