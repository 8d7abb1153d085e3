//! What a map reads of its world.

use super::{Globe, Terrain};
use landwright_core::{Grid, Rect, Result};
use landwright_field::{Engine, named};
use landwright_graph::Frame;
use landwright_society::Atlas;

/// The land is sampled about so many times along the sheet's longer side.
const SAMPLES: f64 = 1024.0;

/// A window that is enlarged so many times or more takes any whole factor.
const TINY: f64 = 8.0;

/// A degree of latitude on Earth.
const DEGREE_M: f64 = 111_200.0;

impl Globe {
    /// `latitude` is that of the middle of a world that is no planet.
    pub fn of(frame: &Frame, latitude: f64) -> Self {
        let middle_m = frame.centre_m();
        match frame.planet {
            Some(planet) => {
                let middle = planet.degrees(middle_m);
                Self {
                    middle_m,
                    middle,
                    degree_m: planet.radius_m.to_radians(),
                    converges: !planet.is_whole(),
                }
            }
            None => Self { middle_m, middle: [0.0, latitude], degree_m: DEGREE_M, converges: true },
        }
    }
}

impl Terrain {
    /// The window on finer or coarser cells. A coarse atlas gets a coarse sheet.
    pub fn sample(atlas: &Atlas, window: &Grid, engine: &Engine) -> Result<Self> {
        let Rect { x, y, width, height } = window.rect;
        let wanted = SAMPLES.min(
            4.0 * atlas.survey.cells.0.rect.width.max(atlas.survey.cells.0.rect.height) as f64,
        );
        let ratio = wanted / width.max(height) as f64;
        // Even a few more samples than are wanted would need the next rung of a ladder.
        let factor =
            if ratio >= TINY { ratio.floor() } else { libm::exp2(libm::log2(ratio).round()) };
        let [columns, rows] = [(x, width), (y, height)].map(|(first, count)| {
            let [from, to] =
                [first, first + count as i64].map(|edge| (edge as f64 * factor).round() as i64);
            from..to.max(from + 1)
        });
        let grid = Grid {
            lattice: window.lattice.scaled(1.0 / factor),
            rect: Rect::spanning(columns, rows),
        };
        let country = &atlas.country;
        let (samples, cover) =
            country.sample(grid, &[country.woods.clone(), country.biomes.index.clone()], engine)?;
        let [woods, biomes] = named(&cover).0.clone();
        Ok(Self { samples, woods, biomes, cpu: engine.cpu })
    }
}
