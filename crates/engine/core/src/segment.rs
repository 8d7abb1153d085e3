//! The straight pieces of paths, and how to find those near a window.

use crate::maths::{clamp, lerp, max, min};
use crate::{Grid, Path, Paths, Rect, Vertex};

/// The stretch between two vertices. A place on it is a fraction from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub from: Vertex,
    pub to: Vertex,
}

impl Segment {
    /// The vertex at a fraction. The ends are exact, and the height never passes them.
    #[inline]
    pub fn at(&self, along: f64) -> Vertex {
        let Self { from, to } = *self;
        if along >= 1.0 {
            return to;
        }
        let height_m = lerp(from.height_m, to.height_m, along as f32);
        Vertex {
            position_m: [0, 1].map(|axis| from.position_m[axis] + self.run_m(axis) * along),
            height_m: clamp(
                height_m,
                min(from.height_m, to.height_m),
                max(from.height_m, to.height_m),
            ),
            width_m: lerp(from.width_m, to.width_m, along as f32),
        }
    }

    #[inline]
    fn run_m(&self, axis: usize) -> f64 {
        self.to.position_m[axis] - self.from.position_m[axis]
    }

    /// The fraction that is nearest to a point, and the distance to it.
    #[inline]
    pub fn nearest(&self, point_m: [f64; 2]) -> (f64, f64) {
        let (dx, dy) = (self.run_m(0), self.run_m(1));
        let (x, y) = (point_m[0] - self.from.position_m[0], point_m[1] - self.from.position_m[1]);
        let along = ((x * dx + y * dy) / (dx * dx + dy * dy + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let (x, y) = (x - dx * along, y - dy * along);
        (along, (x * x + y * y).sqrt())
    }

    /// The fractions at which it enters and leaves a box (Liang and Barsky 1984).
    #[inline]
    pub fn within(&self, low_m: [f64; 2], high_m: [f64; 2]) -> Option<[f64; 2]> {
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        for axis in 0..2 {
            let (start, run) = (self.from.position_m[axis], self.run_m(axis));
            if run != 0.0 {
                let (a, b) = ((low_m[axis] - start) / run, (high_m[axis] - start) / run);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if !(low_m[axis]..=high_m[axis]).contains(&start) {
                return None;
            }
        }
        (enter <= leave).then_some([enter, leave])
    }

    /// The index and centre of each cell of `grid` within `margin_m` of the segment's bounds.
    #[inline]
    pub fn cells(&self, grid: &Grid, margin_m: f64) -> impl Iterator<Item = (usize, [f64; 2])> {
        let near = Bounds::of(&[self.from, self.to]).cells(grid, margin_m);
        let Grid { lattice, rect } = *grid;
        near.rows().flat_map(move |row| {
            near.columns().map(move |column| {
                let cell = (row - rect.y) as usize * rect.width + (column - rect.x) as usize;
                (cell, lattice.position([column as f64, row as f64]))
            })
        })
    }
}

#[derive(Clone, Copy, Debug)]
struct Bounds {
    low_m: [f64; 2],
    high_m: [f64; 2],
}

impl Bounds {
    fn of(vertices: &[Vertex]) -> Self {
        let along = |axis: usize| vertices.iter().map(move |vertex| vertex.position_m[axis]);
        Self {
            low_m: [0, 1].map(|axis| along(axis).fold(f64::INFINITY, f64::min)),
            high_m: [0, 1].map(|axis| along(axis).fold(f64::NEG_INFINITY, f64::max)),
        }
    }

    /// The cells of `grid` whose centres lie within `margin_m` of the bounds.
    #[inline]
    fn cells(&self, grid: &Grid, margin_m: f64) -> Rect {
        let [west, north] =
            grid.lattice.index([self.low_m[0] - margin_m, self.high_m[1] + margin_m]);
        let [east, south] =
            grid.lattice.index([self.high_m[0] + margin_m, self.low_m[1] - margin_m]);
        let span = |from: f64, to: f64| from.ceil() as i64..to.floor() as i64 + 1;
        Rect::spanning(span(west, east), span(north, south)).intersection(&grid.rect)
    }
}

/// Segments with the bounds of each short stretch, so that a small window skips most of them.
#[derive(Clone, Debug)]
pub struct SegmentIndex {
    segments: Vec<Segment>,
    stretches: Vec<Bounds>,
    widest_m: f32,
}

impl SegmentIndex {
    const STRETCH: usize = 16;

    pub fn new(paths: &Paths) -> Self {
        Self::of_segments(paths.0.iter().flat_map(Path::segments).collect())
    }

    pub fn of_segments(segments: Vec<Segment>) -> Self {
        let ends = |stretch: &[Segment]| {
            stretch.iter().flat_map(|part| [part.from, part.to]).collect::<Vec<_>>()
        };
        let stretches =
            segments.chunks(Self::STRETCH).map(|stretch| Bounds::of(&ends(stretch))).collect();
        let widest_m =
            segments.iter().map(|part| max(part.from.width_m, part.to.width_m)).fold(0.0, max);
        Self { segments, stretches, widest_m }
    }

    pub fn widest_m(&self) -> f32 {
        self.widest_m
    }

    /// At least the segments that come within `margin_m` of the window, in the paths' order.
    pub fn near(&self, grid: &Grid, margin_m: f64) -> impl Iterator<Item = Segment> {
        let margin_m = margin_m + grid.spacing_m();
        let stretches = self.stretches.iter().zip(self.segments.chunks(Self::STRETCH));
        stretches
            .filter(move |(bounds, _)| bounds.cells(grid, margin_m).area() > 0)
            .flat_map(|(_, stretch)| stretch.iter().copied())
    }
}
