//! Where on its planet each place lies.

use landwright_core::{Grid, Lattice, Raster};
use landwright_field::{Binary, Field, Unary};
use landwright_formats::Chart;
use landwright_graph::Frame;
/// A degree of latitude on Earth.
const DEGREE_M: f32 = 111_200.0;

/// In degrees. Without a planet or an import, it is 45° in the middle of the map.
pub fn latitude(frame: &Frame) -> Field {
    match (on_earth(frame), frame.planet) {
        (Some(known), _) => known,
        (None, Some(planet)) if !planet.is_whole() => Field::function(move |point| {
            libm::asin(planet.direction(point)[2].clamp(-1.0, 1.0)).to_degrees() as f32
        }),
        (None, planet) => {
            let (middle, degree_m) = planet
                .map_or((45.0, DEGREE_M), |planet| (0.0, (planet.extent_m()[1] / 180.0) as f32));
            let unbounded = (Field::position(1) - frame.centre_m()[1] as f32) / degree_m + middle;
            // Past a pole it falls again.
            ((unbounded - 90.0).binary(Binary::Modulo, 360.0) - 180.0).unary(Unary::Abs) - 90.0
        }
    }
}

/// The latitudes of an imported world, from a coarse table of them.
fn on_earth(frame: &Frame) -> Option<Field> {
    const CELLS: f64 = 32.0;
    let place = frame.place.as_ref()?;
    let chart = Chart::of_place(place)?;
    let spacing_m = (frame.extent_m[0].max(frame.extent_m[1]) + 2.0 * frame.margin_m) / CELLS;
    let grid = Grid::around(Lattice { origin_m: [0.0; 2], spacing_m }, frame.bounds_m()).padded(1);
    let latitude = |point_m| {
        chart
            .unproject(place.project(point_m))
            .map(|[_, latitude]| latitude.clamp(-90.0, 90.0) as f32)
    };
    let middle = latitude(frame.centre_m())?;
    let table = Raster::from_fn(grid.rect.width, grid.rect.height, |x, y| {
        latitude(grid.position_of(x, y)).unwrap_or(middle)
    });
    Some(Field::function(move |point_m| table.within(&grid, point_m)))
}
