//! The filters that rungs are made of, for planes in memory and planes on a device alike.

use crate::plane::Plane;
use crate::spots::{Plot, Squares};
use landwright_core::Rect;
use landwright_core::real::{Bits, Lanes, Real, Scalar};

/// The value of one cell.
pub type Cell<P> = Real<<P as Planar>::Scalar>;

/// One plane, around the cells that a stencil is at.
pub trait Near<T: Lanes>: Copy {
    fn here(self) -> Real<T>;

    /// So many cells of a row, about the middle one.
    fn row<const N: usize>(self, south: i32) -> [Real<T>; N];

    /// The eight neighbours in opposite pairs, sides before corners.
    #[inline(always)]
    fn around(self) -> [Real<T>; 8] {
        let (north, own, south) = (self.row::<3>(-1), self.row::<3>(0), self.row::<3>(1));
        [own[0], own[2], north[1], south[1], north[0], south[2], north[2], south[0]]
    }
}

/// Gives each cell of some planes from those around it in others.
pub trait Stencil<const IN: usize, const OUT: usize> {
    const REACH: usize = 1;

    fn at<T: Lanes>(&self, planes: [impl Near<T>; IN]) -> [Real<T>; OUT];
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Least,
    Greatest,
}

/// What [`Planar::draw`] takes, all on the parent's cells.
pub struct Lines<'a, P> {
    pub height_m: &'a P,
    pub area: &'a P,
    /// The direction of each node's line, or [`NO_RECEIVER`](crate::links::NO_RECEIVER).
    pub ways: &'a P,
    /// Each node's child cell, east and south of the first of its own four.
    pub places: &'a [P; 2],
    pub sea_m: f32,
    pub seed: u64,
}

/// Samples on a rectangle of a rung. New planes lie where the one that makes them does.
pub trait Planar: Clone {
    type Scalar: Scalar;

    fn rect(&self) -> Rect;

    /// A plane of the host's, most of which is `blank`.
    fn adopt(&self, plane: Plane, blank: f32) -> Self;

    fn blank(&self, rect: Rect, value: f32) -> Self;

    /// From random bits for each cell, which depend on its place alone.
    fn hashed(&self, rect: Rect, seed: u64, of: impl Fn(Bits<Self::Scalar>) -> Cell<Self>) -> Self;

    /// A copy of `rect`. The edges repeat where it lies beyond them.
    #[must_use]
    fn crop(&self, rect: Rect) -> Self;

    fn combined<const N: usize>(
        planes: [&Self; N],
        of: impl Fn([Cell<Self>; N]) -> Cell<Self>,
    ) -> Self;

    /// A function of each cell and its neighbours along rows, or for axis 1 along columns. Reaches 1.
    fn along(&self, axis: usize, of: impl Fn([Cell<Self>; 3]) -> Cell<Self>) -> Self;

    /// The samples of `rect` on the rung above, which has even bounds. `blend` gives a child from
    /// the cell far behind, its parent, the one that it leans toward, and the one beyond that.
    fn doubled_by(&self, rect: Rect, blend: impl Fn([Cell<Self>; 4]) -> Cell<Self>) -> Self;

    /// The mean of each four cells, on the rung below. The bounds must be even.
    fn halved(&self) -> Self;

    /// `rim` rows at each end are rubbish, and need not be written.
    fn sweep<const IN: usize, const OUT: usize>(
        stencil: &impl Stencil<IN, OUT>,
        planes: [&Self; IN],
        rim: usize,
        out: [&mut Self; OUT],
    );

    /// Offers values to cells, by their indices.
    fn mark(&mut self, keep: Keep, marks: impl Iterator<Item = (usize, f32)>);

    /// A stroke starts with its count of steps, and its column and row from the corner. For each step, `mark` gives how far
    /// east and south of there it lies, which is cut toward 0, and the value that it offers.
    fn stroke<const N: usize>(
        &mut self,
        keep: Keep,
        strokes: impl Iterator<Item = [f32; N]>,
        mark: impl Fn([Cell<Self>; N], Cell<Self>) -> [Cell<Self>; 3],
    );

    /// For each cell, how far east and south of its plot's middle it lies, that plot's lift there, and its rank.
    /// All are 0 between the plots. There is one in each of the `squares`, in their order.
    fn parcel(&self, squares: Squares, plots: impl Iterator<Item = Plot>) -> [Self; 4];

    /// The heights and areas along the lines. Other cells are infinitely high, with no area.
    fn draw(lines: &Lines<Self>, canvas: Rect) -> [Self; 2];

    /// Each value as a place in `table`, which is interpolated. They lie from 0 to short of its last index.
    fn looked_up(&self, table: &[f32]) -> Self;

    /// False only if no cell is.
    fn may_be_positive(&self) -> bool;

    /// Applies a filter of three samples along both axes. Reaches 1.
    #[inline]
    fn filtered(&self, of: impl Fn([Cell<Self>; 3]) -> Cell<Self> + Copy) -> Self {
        self.along(0, of).along(1, of)
    }

    /// A binomial blur, with a standard deviation of √(`reach` / 2) cells.
    fn blurred(&self, reach: usize) -> Self {
        let blur = |plane: &Self| plane.filtered(|[a, b, c]| (a + c) * 0.25 + b * 0.5);
        (1..reach).fold(blur(self), |plane, _| blur(&plane))
    }

    /// The rise for each metre. Reaches 1.
    fn slope(&self, cell_m: f32) -> Self {
        let [east, south] = [0, 1].map(|axis| self.along(axis, |[a, _, c]| c - a));
        each([&east, &south], |[a, b]| (a * a + b * b).sqrt() * (0.5 / cell_m))
    }

    /// Doubles by corner cutting (Chaikin 1974), which never overshoots. Reads 2 parent cells around.
    fn doubled(&self, rect: Rect) -> Self {
        self.doubled_by(rect, |[_, here, next, _]| here + (next - here) * 0.25)
    }

    /// Doubles by Catmull-Rom's cubic, which keeps ridges sharp. Reads 2 parent cells around.
    fn doubled_sharply(&self, rect: Rect) -> Self {
        self.doubled_by(rect, |[behind, here, next, beyond]| {
            here + ((next - here) * 29.0 - (behind - here) * 9.0 - (beyond - here) * 3.0)
                * (1.0 / 128.0)
        })
    }

    /// Noise of standard deviation 1 that favours no direction: hashes, blurred by `grain` cells.
    /// It is whole to its edges.
    fn noise(&self, seed: u64, grain: usize) -> Self {
        // The blur divides the deviation by 4ⁿ / (2n choose n), for n = 2 × grain.
        let gain: f32 = (1..=2 * grain).map(|k| 2.0 * k as f32 / (2 * k - 1) as f32).product();
        let scale = gain * 3f32.sqrt() / (1u32 << 31) as f32;
        self.hashed(self.rect().padded(grain), seed, |bits| bits.counted() * scale)
            .blurred(grain)
            .crop(self.rect())
    }
}

/// A function of the same cell in several planes of one rectangle.
#[inline]
pub fn each<P: Planar, const N: usize>(planes: [&P; N], of: impl Fn([Cell<P>; N]) -> Cell<P>) -> P {
    debug_assert!(planes.iter().all(|plane| plane.rect() == planes[0].rect()));
    P::combined(planes, of)
}
