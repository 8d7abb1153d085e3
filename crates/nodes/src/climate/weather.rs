//! `climate`: temperature, wind and rain. The method is in docs/climate.md.

use super::Located;
use crate::prelude::*;
use landwright_climate::{Forcing, units};
use landwright_core::limits::MAX_SIDE;
use landwright_geometry::Mesh;

node! {
    /// Temperature, wind and rain, by latitude, height and the sea, in summer and winter.
    ///
    /// Wind carries moisture from the sea and drops it on rising ground, so ranges have a wet side and a dry
    /// one. Give `rain` and `evaporation` to `amplify` or `lakes`, or `runoff` to `rivers`. See docs/climate.md.
    pub struct Climate("climate", Regional) {
        /// The ground.
        height: Field => unit("m"),
        located: Located,
        /// Where the wind mostly comes from, clockwise from north. Left out, it follows the latitude and the
        /// season: trades, westerlies and polar easterlies.
        wind: Option<Field> => unit("°") hard(-360, 360),
        /// The year's mean at sea level by the sea. Left out, it follows the latitude.
        temperature: Option<Field> => unit("°C") usual(-10, 30),
        /// What falls on a level windward coast. Left out, it follows the latitude.
        rain: Option<Field> => unit("mm/yr") usual(100, 3000),
        /// Multiplies the difference between summer and winter.
        season_factor: f32 = 1 => usual(0, 2) hard(0, 3),
        /// Adds chance: at 1, about ±2 °C and ±35% of the rain, and on a planet it bends the belts.
        noise: f32 = 0 => usual(0, 1) hard(0, 3),
        outlets: Outlets,
        /// Cells across the world on which the air is carried. Left out, they are about 1 km wide, and at most 384.
        resolution: Option<usize> => usual(64, 512) hard(1, MAX_SIDE as u32),
        /// A `voronoi` mesh to carry it on, in place of a raster.
        cells: Option<Arc<Mesh>>,
        salt: Seed,
    }
    outputs {
        /// Rain and snow, in millimetres a year.
        rain: Field,
        /// The year's mean on the ground, in °C.
        temperature: Field,
        /// The same at sea level. It is 0.0065 °C colder for each metre up.
        sea_level: Field,
        /// The mean of the warmest month, in °C.
        summer: Field,
        /// The mean of the coldest month, in °C.
        winter: Field,
        /// How much warmer the one is than the other, in °C.
        seasons: Field,
        /// The part of the rain that falls in the warmer half of the year, in millimetres.
        summer_rain: Field,
        /// The part that falls in the colder half, in millimetres.
        winter_rain: Field,
        /// What open water loses, in millimetres a year.
        evaporation: Field,
        /// The part of the rain that reaches rivers, in millimetres a year.
        runoff: Field,
        /// Where the wind mostly comes from, in degrees clockwise from north.
        wind: Field,
    }
    memory { |node| {
        let usual = (node.frame().extent_m[0] / 1000.0).clamp(16.0, 384.0);
        let own = || memory::across(node, node.number("resolution").unwrap_or(usual));
        // The cells of a raster share the ways to their neighbours.
        let is_raster = node.source("cells").is_none() && node.frame().sphere().is_none();
        let peak = if is_raster { 200.0 } else { 296.0 };
        memory::simulation(node, memory::at_most(node.cells_of("cells").unwrap_or_else(own), 1 << 22), [peak, 48.0])
    } }
    example r#"
        [world]
        extent = 120_000

        [nodes.hills]
        op = "simplex"
        wavelength = 30000
        amplitude = 500

        [nodes.weather]
        op = "climate"
        height = "(hills + 1800) * exp(-((x - 55000) / 18000)^2) + 0.004 * x - 80"
        wind = 270
        resolution = 64

        [outputs]
        rain = "weather.rain"
    "#
}

impl Climate {
    fn build(self, cx: &Context) -> Result<landwright_climate::Climate> {
        let Self {
            height, wind, temperature, rain, season_factor, noise, salt: Seed(seed), ..
        } = self;
        units::check([temperature.as_ref(), rain.as_ref()], false, cx)?;
        let (latitude, has_sea) = (self.located.degrees(cx), self.outlets.sea && cx.frame.has_sea);
        let forcing = Forcing {
            height,
            latitude,
            wind,
            temperature,
            rain,
            season_factor,
            noise,
            has_sea,
            seed,
        };
        forcing.climate(self.cells.as_ref(), self.resolution, cx)
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        units::check([self.temperature.as_ref(), self.rain.as_ref()], true, cx)
    }
}
