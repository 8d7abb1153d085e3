//! The squares of a plane without end, and their numbers.

use landwright_core::{Grid, Lattice, Rect};
use landwright_graph::Frame;
use std::ops::Range;

/// The least number of cells along a square.
const LEAST_CELLS: f64 = 20.0;

/// Its column and its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(pub [i64; 2]);

impl Square {
    /// From 1, in rings around the origin (Szudzik 2006).
    pub fn id(self) -> u64 {
        let [x, y] = self.0.map(|at| (at << 1 ^ at >> 63) as u64);
        1 + if x < y { y * y + x } else { x * x + x + y }
    }

    pub fn of_id(id: u64) -> Option<Self> {
        let number = id.checked_sub(1)?;
        let (ring, rest) = (number.isqrt(), number - number.isqrt().pow(2));
        let folded = if rest < ring { [rest, ring] } else { [ring, rest - ring] };
        Some(Self(folded.map(|at| (at >> 1) as i64 ^ -((at & 1) as i64))))
    }

    pub fn moved(self, [east, south]: [i64; 2]) -> Self {
        Self([self.0[0] + east, self.0[1] + south])
    }
}

/// How they lie on a world.
#[derive(Clone, Copy)]
pub struct Squares {
    pub(super) lattice: Lattice,
    /// Along each.
    pub(super) cells: i64,
}

impl Squares {
    pub fn new(frame: &Frame, width_m: f64) -> Self {
        let lattice = frame.halved_to(width_m / LEAST_CELLS);
        Self { lattice, cells: (width_m / lattice.spacing_m).round() as i64 }
    }

    /// Those of a block of squares.
    pub(super) fn samples(self, block: Rect) -> Grid {
        let span = |range: Range<i64>| range.start * self.cells..range.end * self.cells;
        Grid {
            lattice: self.lattice,
            rect: Rect::spanning(span(block.columns()), span(block.rows())),
        }
    }

    pub fn window(self, Square([x, y]): Square) -> Grid {
        self.samples(Rect { x, y, width: 1, height: 1 })
    }

    /// The block of those that lie within a margin of a window.
    pub(super) fn near(self, window: &Grid, margin_m: f64) -> Rect {
        let [low, high] = window.bounds_m();
        let rect =
            Grid::around(self.lattice, [low.map(|at| at - margin_m), high.map(|at| at + margin_m)])
                .rect;
        let span = |range: Range<i64>| {
            range.start.div_euclid(self.cells)..(range.end - 1).div_euclid(self.cells) + 1
        };
        Rect::spanning(span(rect.columns()), span(rect.rows()))
    }
}
