//! An imported world on Web Mercator's square, whose sides run from 0 to 1, eastward and southward.

use landwright_core::{Grid, Place, Point, Raster, Rect, Result};
use landwright_field::{Engine, Field};
use landwright_formats::Chart;
use landwright_geometry::line::between;
use landwright_graph::Frame;
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

/// The projection is worked out every so many pixels, and is straight between.
const KNOT_PIXELS: i64 = 16;

/// The points along each side at which the world's outline is followed.
const OUTLINE_POINTS: usize = 32;

#[derive(Clone)]
pub struct Located {
    view: Grid,
    place: Place,
    chart: Chart,
}

impl Located {
    /// `None` for an invented world.
    pub fn new(view: &Grid, frame: &Frame) -> Option<Self> {
        let place = frame.place.clone()?;
        let chart = Chart::of_place(&place)?.around(place.project(view.centre_m()));
        Some(Self { view: *view, place, chart })
    }

    /// Longitude and latitude. Near the date line, the longitude runs on past 180°, so that lines stay whole.
    pub fn degrees(&self, point_m: Point) -> Option<Point> {
        let own = |point_m: Point| self.chart.unproject(self.place.project(point_m));
        let ([longitude, latitude], [middle, _]) = (own(point_m)?, own(self.view.centre_m())?);
        Some([longitude - 360.0 * ((longitude - middle) / 360.0).round(), latitude])
    }

    /// The north-west and south-east corners of the view's bounds. Past the date line, the eastern one is beyond 1.
    pub fn corners(&self) -> [Point; 2] {
        let [low, high] = self.view.bounds_m();
        let degrees = |point_m: Point| self.chart.unproject(self.place.project(point_m));
        let middle = degrees(self.view.centre_m()).map_or(0.0, |[longitude, _]| longitude);
        let shares = (0..=OUTLINE_POINTS).map(|point| point as f64 / OUTLINE_POINTS as f64);
        let outline =
            shares.flat_map(|share| [[share, 0.0], [share, 1.0], [0.0, share], [1.0, share]]);
        let mut corners = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
        for [longitude, latitude] in outline.filter_map(|at| {
            degrees([0, 1].map(|axis| low[axis] + at[axis] * (high[axis] - low[axis])))
        }) {
            let eastward = (longitude - middle) / 360.0;
            let eastward =
                if eastward.abs() > 0.51 { eastward - eastward.round() } else { eastward };
            let southward =
                0.5 - libm::asinh(libm::tan(latitude.clamp(-89.0, 89.0).to_radians())) / TAU;
            let at = [0.5 + middle / 360.0 + eastward, southward.clamp(0.0, 1.0)];
            corners = [
                [0, 1].map(|axis| corners[0][axis].min(at[axis])),
                [0, 1].map(|axis| corners[1][axis].max(at[axis])),
            ];
        }
        let ([[west, north], [east, south]], turns) = (corners, corners[0][0].floor());
        if east - west >= 1.0 {
            [[0.0, north], [1.0, south]]
        } else {
            [[west - turns, north], [east - turns, south]]
        }
    }

    /// The fields on some pixels of a square that has `side` of them across. They are NaN beyond the view.
    pub fn sample(
        &self,
        fields: &[Field],
        side: f64,
        rect: Rect,
        engine: &Engine,
    ) -> Result<Vec<Arc<Raster>>> {
        let around = |pixels: std::ops::Range<i64>| {
            pixels.start / KNOT_PIXELS..(pixels.end - 1) / KNOT_PIXELS + 2
        };
        let knots = Rect::spanning(around(rect.columns()), around(rect.rows()));
        let in_world = |pixel: [i64; 2]| {
            let [eastward, southward] = pixel.map(|at| ((at * KNOT_PIXELS) as f64 + 0.5) / side);
            let latitude = libm::atan(libm::sinh(PI - TAU * southward)).to_degrees();
            self.place.unproject(self.chart.project([360.0 * eastward - 180.0, latitude]))
        };
        let places = Vec::from_iter(
            knots.rows().flat_map(|y| knots.columns().map(move |x| in_world([x, y]))),
        );
        let position_m = |x: usize, y: usize| {
            let [column, row] = [rect.x + x as i64, rect.y + y as i64];
            let first = (row / KNOT_PIXELS - knots.y) as usize * knots.width
                + (column / KNOT_PIXELS - knots.x) as usize;
            let [across, down] =
                [column, row].map(|at| (at % KNOT_PIXELS) as f64 / KNOT_PIXELS as f64);
            let [upper, lower] = [first, first + knots.width]
                .map(|knot| between(places[knot], places[knot + 1], across));
            between(upper, lower, down)
        };
        // The same lattice for every block, with cells as wide as the pixels at the view's centre.
        let [west, east] = self.corners().map(|corner| corner[0]);
        let pixel_m =
            (self.view.bounds_m()[1][0] - self.view.bounds_m()[0][0]) / ((east - west) * side);
        let lattice = self
            .view
            .lattice
            .scaled(libm::exp2(libm::log2(pixel_m / self.view.spacing_m()).round()));
        let [low, high] = self.view.bounds_m();
        let bound = |start: Point, pick: fn(f64, f64) -> f64| {
            places.iter().fold(start, |bound, at| {
                [0, 1].map(|axis| pick(bound[axis], at[axis].max(low[axis]).min(high[axis])))
            })
        };
        let grid = Grid::around(lattice, [bound(high, f64::min), bound(low, f64::max)]).padded(1);
        let warp = |samples: &Arc<Raster>| {
            Arc::new(Raster::from_fn(rect.width, rect.height, |x, y| {
                Some(position_m(x, y))
                    .filter(|&at| self.view.holds(at))
                    .map_or(f32::NAN, |at| samples.within(&grid, at))
            }))
        };
        Ok(engine.sample_all(fields, &grid)?.iter().map(warp).collect())
    }
}
