//! What `settlements` and `region` share: the land that they survey.

use crate::prelude::*;
use landwright_shading::forest_share;
use landwright_society::cells::{MOST_CELLS, SurveyCells};
use landwright_society::{Country, Survey};

params! {
    /// The land that people settle.
    pub struct SettledLand {
        _land: Land,
        /// The ground.
        height: Field => unit("m"),
        /// The depth of water. Left out, all ground below 0 is sea.
        water: GivenWater => unit("m"),
        /// The rivers.
        rivers: Option<Lines>,
        /// The biomes, for woods and for the maps.
        biomes: Option<Classes>,
        /// How well crops grow.
        fertility: Field = 0.5 => hard(0, 1),
        /// Woods stand where this is over a half. Left out, they are patches in the wooded biomes.
        woods: Option<Field> => hard(0, 1),
        /// Where this is over a half, as under an ice cap, there is no settlement, realm, road or sea lane.
        wilds: Field = 0 => hard(0, 1),
    }
}

impl SettledLand {
    /// `peaks_m` is the height of high mountains, where that is not to be measured.
    pub fn survey(
        self,
        cells: SurveyCells,
        peaks_m: Option<f32>,
        seed: u64,
        cx: &Context,
    ) -> Result<(Country, Survey)> {
        // About a third of a forest biome is wooded, and little of any other.
        let usual_woods = || {
            let wooded = self.biomes.as_ref().map_or(0.7.into(), forest_share);
            (wooded * 0.42
                + cx.own_noise((seed, 0), cx.frame.extent_m[0] / 5.0, 5, 0.55) * 0.4
                + 0.07)
                .clamp(0.0, 1.0)
        };
        let country = Country {
            woods: self.woods.clone().unwrap_or_else(usual_woods),
            water: self.water.on(&self.height, cx.frame),
            height: self.height,
            biomes: self.biomes.unwrap_or(Classes { index: 0.0.into(), legend: [].into() }),
            rivers: self.rivers.unwrap_or_else(|| fixed_lines(Paths::default())),
        };
        let survey = country.survey(cells, [&self.fertility, &self.wilds], peaks_m, cx)?;
        cx.holds(survey.bytes());
        Ok((country, survey))
    }
}

/// So many across the world.
pub fn cells(resolution: usize, cx: &Context) -> Result<SurveyCells> {
    let grid = cx.frame.grid(resolution);
    if grid.rect.height > MOST_CELLS {
        let help =
            format!("set `resolution` to at most {}", MOST_CELLS * resolution / grid.rect.height);
        return Err(cx.invalid(
            "resolution",
            format!("this world would have more than {MOST_CELLS} rows of cells"),
            help,
        ));
    }
    Ok(SurveyCells(grid))
}

pub fn memory(node: &landwright_graph::Outline) -> landwright_graph::Need {
    let ([width_m, height_m], across) =
        (node.frame().extent_m, node.number("resolution").unwrap_or(0.0));
    memory::built(
        node.counted(across * across * height_m / width_m, ("resolution", across, 2.0)),
        [360.0, 120.0],
    )
}
