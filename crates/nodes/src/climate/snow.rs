//! `snow`: what falls in the cold, less what slides and melts.

use super::Located;
use crate::prelude::*;
use landwright_climate::{Snowfall, units};

node! {
    /// Snow that falls in the cold, slides off steep ground, and lingers in the shade.
    pub struct Snow("snow", Local) {
        _land: Land,
        /// The ground.
        height: Field => unit("m"),
        /// No snow lies on the sea. Left out, all ground below 0 is sea.
        water: GivenWater => unit("m"),
        /// The year's mean on that ground.
        temperature: Field => unit("°C") usual(-10, 15),
        /// Rain and snow in a year.
        rain: Field = 1000 => unit("mm/yr") usual(200, 3000),
        /// How much warmer summer is than winter.
        seasons: Field = 14 => unit("°C") usual(0, 40) hard(0, 100),
        /// From 0 at the end of winter, to 1 at the end of summer, when only lasting snow is left.
        season: f32 = 0.5 => hard(0, 1),
        located: Located,
        cells: OwnCells,
        masked: Masked,
    }
    outputs {
        /// From 0 on bare ground to 1 where snow hides it.
        cover: Field,
        /// In metres.
        depth: Field,
        /// The top of the snow, in metres.
        height: Field,
    }
    example r#"
        [nodes.crags]
        op = "simplex"
        wavelength = 5000
        amplitude = 600
        gain = 0.38

        [nodes.drifts]
        op = "snow"
        height = "crags + 1500"
        temperature = "0.5 - 0.0065 * crags"
        cell_size = 32

        [nodes.picture]
        op = "relief"
        height = "crags + 1500"
        snow = "drifts"

        [outputs]
        preview = "picture"
    "#
}

impl Snow {
    fn build(self, cx: &Context) -> Result<Outputs> {
        units::check([Some(&self.temperature), Some(&self.rain)], false, cx)?;
        let snowfall = Snowfall {
            latitude: self.located.degrees(cx),
            height: self.height.clone(),
            temperature: self.temperature,
            rain: self.rain,
            seasons: self.seasons,
            season: self.season,
        };
        let is_land =
            self.water.on(&self.height, cx.frame).sea().select(&0.0.into(), &self.masked.mask);
        let depth = snowfall.depth(is_land, self.cells.cell_size, cx)?;
        Ok(Outputs {
            cover: depth.smoothstep(0.0, 0.15),
            depth: depth.clone(),
            height: self.height + depth,
        })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        units::check([Some(&self.temperature), Some(&self.rain)], true, cx)
    }
}
