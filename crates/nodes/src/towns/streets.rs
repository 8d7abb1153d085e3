//! `streets`: a town's streets and lots.

use super::BOUNDED;
use crate::prelude::*;
use glam::DVec2;
use landwright_core::Path;
use landwright_models::bearing;
use landwright_society::Settlement;
use landwright_towns::{MOST_PEOPLE, Settled, StreetPlan, Town};

node! {
    /// Lays out a town: main roads, streets, lanes and bridges that follow the land, and zoned lots along them.
    ///
    /// With an `atlas` and a `settlement`, it takes its place, land, name, size and roads from those. See docs/towns.md.
    pub struct Streets("streets", Global(BOUNDED)) {
        _land: Land,
        /// The ground. Left out, it is the atlas's.
        height: Option<Field> => unit("m"),
        /// The depth of water. Left out, it is the atlas's, or all ground below 0 is sea.
        water: GivenWater => unit("m"),
        /// From `settlements`, or a later stage.
        atlas: Option<Arc<Atlas>>,
        /// The id of one of its settlements.
        settlement: Option<usize> => hard(0, 1e15),
        /// In place of `settlement`: builds so many of the atlas's settlements, from the largest. `center`, `population`
        /// and `name` are then those of the largest.
        largest: Option<usize> => usual(1, 12) hard(1, 64),
        /// The market square. Left out, it is the settlement's place, or else level ground by water.
        center: Option<[f64; 2]> => unit("m") hard(-1e8, 2e8),
        /// It sets the town's area. Left out, it is the settlement's, or 2500.
        population: Option<usize> => usual(100, 20_000) hard(1, MOST_PEOPLE),
        /// Left out, it is the settlement's.
        name: Option<String> => one_line(),
        /// From 0 for a medieval town to 1 for a grid.
        order: f64 = 0 => hard(0, 1),
        /// That of the grid's streets, clockwise from north. Left out, it is drawn by chance.
        bearing: Option<f32> => unit("°") hard(0, 360),
        /// The usual distance between streets.
        block: f64 = 60 => unit("m") usual(45, 100) hard(35, 200),
        /// The greatest rise of any street, for each metre.
        max_grade: f64 = 0.14 => usual(0.06, 0.2) hard(0.01, 1),
        /// Roads for its main roads to meet, besides the atlas's.
        roads: Option<Lines>,
        /// The number of main roads, if no road leads here.
        gates: usize = 4 => hard(1, 12),
        salt: Seed,
    }
    outputs {
        /// For `buildings`.
        town: Settled,
        /// Lines with their heights, each with its `kind`, `width_m` and `bridges`.
        streets: Lines,
        /// Each with its `zone`, the id of its `street`, and its `frontage_m`.
        lots: Areas,
        /// The ground, with cuttings and banks under the streets.
        height: Field,
        /// The depth of water, as it came.
        water: Water,
        /// The share of the ground that is street or square.
        paved: Field,
        /// The share of it that is trodden yard.
        yards: Field,
        /// The distance from the centre, over the town's radius.
        far: Field,
    }
    example example!(r#"
        [outputs]
        paved = "lanes"
        streets = "lanes"
        lots = "lanes"
    "#)
}

impl Streets {
    fn settlement(&self, cx: &Context) -> Result<Option<&Settlement>> {
        let Some(id) = self.settlement else { return Ok(None) };
        let found = self
            .atlas
            .as_ref()
            .and_then(|atlas| Some(&atlas.society.settlements[atlas.society.find(id as u64)?]));
        found.map(Some).ok_or_else(|| {
            let help = "give it an `atlas`, and an id from that one's gazetteer";
            cx.invalid("settlement", format!("there is no settlement {id}"), help)
        })
    }

    /// Those that are built, the largest first.
    fn places(&self, cx: &Context) -> Result<Vec<&Settlement>> {
        let Some(count) = self.largest else { return Ok(Vec::from_iter(self.settlement(cx)?)) };
        let Some(atlas) = self.atlas.as_ref().filter(|_| self.settlement.is_none()) else {
            return Err(cx.invalid(
                "largest",
                "`largest` chooses among an atlas's settlements",
                "give it an `atlas`, and no `settlement`",
            ));
        };
        let mut all = Vec::from_iter(&atlas.society.settlements);
        all.sort_by_key(|own| std::cmp::Reverse(own.population));
        all.truncate(count);
        Ok(all)
    }

    fn found(
        &self,
        (settlement, is_first): (Option<&Settlement>, bool),
        fields: &[Field; 2],
        cx: &Context,
    ) -> Result<Settled> {
        let atlas = self.atlas.as_deref();
        let people = self
            .population
            .filter(|_| is_first)
            .or(settlement.map(|own| own.population as usize))
            .unwrap_or(2500);
        let seed = hash::derive(self.salt.0, settlement.map_or(0, |own| own.id));
        let axis = bearing(
            self.bearing.map_or(90.0 * hash::unit(seed), |degrees| 90.0 - degrees).to_radians(),
        )
        .as_dvec2()
        .normalize();
        let Self { order, block: block_m, max_grade: grade, gates, .. } = *self;
        let plan = StreetPlan {
            centre: DVec2::ZERO,
            population: people,
            order,
            axis,
            block_m,
            grade,
            gates,
            seed,
        };
        let roads = |grid: &Grid| {
            let own =
                self.roads.as_ref().map(|lines| lines.near(grid, 0.0, cx.engine)).transpose()?;
            let own = own.iter().flat_map(|paths| &paths.0).flat_map(Path::segments);
            Ok(atlas.into_iter().flat_map(Atlas::road_segments).chain(own).collect())
        };
        let name = self
            .name
            .clone()
            .filter(|_| is_first)
            .or(settlement.map(|own| own.name.text().into()))
            .unwrap_or_default();
        let centre_m = self.center.filter(|_| is_first).or(settlement.map(|own| own.position_m));
        Settled::found((plan, centre_m), name, fields, roads, cx)
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        cx.takes_as_flat();
        let (places, atlas) = (self.places(cx)?, self.atlas.as_deref());
        let height = self
            .height
            .clone()
            .or(atlas.map(|atlas| atlas.country.height.clone()))
            .ok_or_else(|| {
                cx.invalid("height", "`streets` has no ground", "give it a `height` or an `atlas`")
            })?;
        let settled_by =
            atlas.filter(|_| self.water.0.is_none()).map(|atlas| atlas.country.water.clone());
        let water = settled_by.unwrap_or_else(|| self.water.on(&height, cx.frame));
        let fields = [height, water.depth().clone()];
        let mut settled = self.found((places.first().copied(), true), &fields, cx)?;
        for &village in places.iter().skip(1) {
            settled.villages.push(self.found((Some(village), false), &fields, cx)?);
        }

        let (town, graded, paved) = (&settled.town, settled.clone(), settled.clone());
        let [height] = cx.local(fields, 0, move |grid, [ground, water], _| {
            let first = graded.town.graded(grid, ground, water);
            Ok([graded
                .towns()
                .skip(1)
                .fold(first, |ground, town| town.graded(grid, &ground, water))])
        });
        let [paved, yards] = cx.local([], 0, move |grid, [], _| Ok(paved.surfaces(grid)));
        let [east, north] = [0, 1].map(|axis| Field::position(axis) - town.centre[axis] as f32);
        let far = east.hypot(&north) * (1.0 / town.radius_m) as f32;
        let (streets, lots) =
            (fixed_lines(settled.street_lines()), fixed_areas(settled.regions(Town::lot_regions)));
        Ok(Outputs { town: settled, streets, lots, height, water, paved, yards, far })
    }
}
