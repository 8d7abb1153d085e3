//! Nodes for the weather, and for what lies and grows under it.

pub mod biomes;
pub mod paint;
pub mod snow;
mod units;
pub mod weather;

use landwright_core::{Grid, Lattice, Raster};
use landwright_field::{Binary, Field, Unary};
use landwright_formats::Chart;
use landwright_graph::{Context, Frame, params};

/// A degree of latitude on Earth.
const DEGREE_M: f32 = 111_200.0;

params! {
    /// Where on its planet the land lies.
    pub struct Located {
        /// North is positive. Left out, it is a planet's or an import's own, or else 45° in the middle of the
        /// map and a degree more for each 111 km north.
        latitude: Option<Field> => unit("°") hard(-90, 90),
    }
}

impl Located {
    fn degrees(&self, cx: &Context) -> Field {
        match (&self.latitude.clone().or_else(|| on_earth(cx.frame)), cx.frame.planet) {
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

/// The latitudes of an imported world, from a coarse table of them.
fn on_earth(frame: &Frame) -> Option<Field> {
    const CELLS: f64 = 32.0;
    let place = frame.place.as_ref()?;
    let (chart, spacing_m) = (
        Chart::of_place(place)?,
        (frame.extent_m[0].max(frame.extent_m[1]) + 2.0 * frame.margin_m) / CELLS,
    );
    let bounds_m = [[-frame.margin_m; 2], frame.extent_m.map(|side_m| side_m + frame.margin_m)];
    let grid = Grid::around(Lattice { origin_m: [0.0; 2], spacing_m }, bounds_m).padded(1);
    let latitude = |point_m| {
        chart
            .unproject(place.project(point_m))
            .map(|[_, latitude]| latitude.clamp(-90.0, 90.0) as f32)
    };
    let middle = latitude(frame.centre_m())?;
    let table = Raster::from_fn(grid.rect.width, grid.rect.height, |x, y| {
        latitude(
            grid.lattice
                .position([(grid.rect.x + x as i64) as f64, (grid.rect.y + y as i64) as f64]),
        )
        .unwrap_or(middle)
    });
    Some(Field::function(move |point_m| table.within(&grid, point_m)))
}

/// The part of the rain that land does not evaporate (Turc 1954; Pike 1964).
pub fn runoff(rain: &Field, evaporation: &Field) -> Field {
    (rain - rain * evaporation / rain.hypot(evaporation)).max(0.0)
}
