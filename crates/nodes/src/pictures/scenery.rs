//! What `relief` and `splat` both show.

use crate::prelude::*;
use landwright_shading::{Landscape, Relief, Sun, survey};

params! {
    /// The land, its water and its cover.
    pub struct Scenery {
        _land: Land,
        /// The ground.
        height: Field => unit("m"),
        /// The depth of water. Left out, all ground below 0 is sea.
        water: GivenWater => unit("m"),
        /// Rivers to draw as lines.
        rivers: Option<Lines>,
        /// The heights of the lowest and highest land, for its colours. Left out, they are measured.
        range: Option<[f64; 2]> => unit("m"),
        /// Biomes to take the land's colours from, in place of its height.
        biomes: Option<Classes>,
        /// The rock to take the colours of bare ground from: `geology` or `strata`.
        strata: Option<Bedding>,
        /// The cover of snow from 0 to 1, in place of `snow_line`.
        snow: Option<Field> => hard(0, 1),
        /// The height above which snow lies.
        snow_line: f32 = 2600 => unit("m") usual(1000, 5000),
        /// From 0 for green land to 1 for desert.
        dryness: f32 = 0 => hard(0, 1),
    }
}

impl Scenery {
    /// What is left out is measured.
    pub fn landscape(
        &self,
        exaggeration: Option<f32>,
        sun: Sun,
        cx: &Context,
    ) -> Result<Landscape> {
        let (range_m, exaggeration) =
            match (self.range.map(|range| range.map(|end| end as f32)), exaggeration) {
                (Some(range_m), Some(exaggeration)) => (range_m, exaggeration),
                (range_m, exaggeration) => {
                    let survey = survey(&self.height, cx)?;
                    (range_m.unwrap_or(survey.0), exaggeration.unwrap_or(survey.1))
                }
            };
        let classes = self.biomes.iter().flat_map(|biomes| biomes.legend.iter());
        let deep_m = if cx.frame.planet.is_some() { 5000.0 } else { 400.0 };
        let look = Relief {
            range_m,
            palette: classes.map(|class| class.colour).collect(),
            deep_m,
            dryness: self.dryness,
            exaggeration,
            sun,
        };
        let snow = || self.height.smoothstep(self.snow_line - 120.0, self.snow_line + 160.0);
        Ok(Landscape {
            height: self.height.clone(),
            water: self.water.on(&self.height, cx.frame),
            snow: self.snow.clone().unwrap_or_else(snow),
            biomes: self.biomes.as_ref().map_or(0.0.into(), |biomes| biomes.index.clone()),
            tint: self
                .strata
                .as_ref()
                .map_or([0.0; 3].map(Field::from), |rock| rock.tint(self.height.clone(), cx)),
            rivers: self.rivers.clone(),
            look,
        })
    }
}
