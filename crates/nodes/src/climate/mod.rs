//! Nodes for the weather, and for what lies and grows under it.

pub mod biomes;
pub mod paint;
pub mod snow;
mod units;
pub mod weather;

use landwright_field::{Binary, Field, Unary};
use landwright_graph::{Context, params};

/// A degree of latitude on Earth.
const DEGREE_M: f32 = 111_200.0;

params! {
    /// Where on its planet the land lies.
    pub struct Located {
        /// North is positive. Left out, it is a planet's own, or else 45° in the middle of the map and a
        /// degree more for each 111 km north.
        latitude: Option<Field> => unit("°") hard(-90, 90),
    }
}

impl Located {
    fn degrees(&self, cx: &Context) -> Field {
        match (&self.latitude, cx.frame.planet) {
            (Some(given), _) => given.clone(),
            (None, Some(planet)) if !planet.is_whole() => Field::function(move |point| {
                libm::asin(planet.direction(point)[2].clamp(-1.0, 1.0)).to_degrees() as f32
            }),
            (None, planet) => {
                let (middle, degree_m) = planet.map_or((45.0, DEGREE_M), |planet| {
                    (0.0, (planet.extent_m()[1] / 180.0) as f32)
                });
                let unbounded =
                    (Field::position(1) - cx.frame.centre_m()[1] as f32) / degree_m + middle;
                // Past a pole it falls again.
                ((unbounded - 90.0).binary(Binary::Modulo, 360.0) - 180.0).unary(Unary::Abs) - 90.0
            }
        }
    }
}

/// The part of the rain that land does not evaporate (Turc 1954; Pike 1964).
pub fn runoff(rain: &Field, evaporation: &Field) -> Field {
    (rain - rain * evaporation / rain.hypot(evaporation)).max(0.0)
}
