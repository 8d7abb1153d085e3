//! Runs a stencil on vectors of cells, in planes that are read as one long row.
//!
//! A row's ends then take the next row for neighbours, but they lie in the rim that is discarded.

use crate::planar::{Near, Stencil};
use fearless_simd::prelude::*;
use landwright_core::real::{Lanes, One, Real, Test, Two};

#[derive(Clone, Copy)]
struct Vector<S: Simd>(S::f32s, S);

impl<S: Simd> Lanes for Vector<S> {
    type Mask = S::mask32s;

    #[inline(always)]
    fn like(self, value: f32) -> Self {
        Self(S::f32s::splat(self.1, value), self.1)
    }

    #[inline(always)]
    fn one(self, operation: One) -> Self {
        let value = match operation {
            One::Negate => -self.0,
            One::Abs => self.0.abs(),
            One::Sqrt => self.0.sqrt(),
            One::Floor => self.0.floor(),
            One::Round => self.0.round_ties_even(),
        };
        Self(value, self.1)
    }

    #[inline(always)]
    fn two(self, operation: Two, Self(other, simd): Self) -> Self {
        let value = match operation {
            Two::Add => self.0 + other,
            Two::Subtract => self.0 - other,
            Two::Multiply => self.0 * other,
            Two::Divide => self.0 / other,
            Two::Min => self.0.min(other),
            Two::Max => self.0.max(other),
        };
        Self(value, simd)
    }

    #[inline(always)]
    fn test(self, test: Test, other: Self) -> S::mask32s {
        match test {
            Test::Less => self.0.simd_lt(other.0),
            Test::AtMost => self.0.simd_le(other.0),
            Test::Equal => self.0.simd_eq(other.0),
        }
    }

    #[inline(always)]
    fn select(mask: S::mask32s, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0), yes.1)
    }
}

#[derive(Clone, Copy)]
struct View<'a, S> {
    simd: S,
    values: &'a [f32],
    at: usize,
    width: usize,
}

impl<S: Simd> Near<Vector<S>> for View<'_, S> {
    #[inline(always)]
    fn here(self) -> Real<Vector<S>> {
        Real(Vector(
            S::f32s::from_slice(self.simd, &self.values[self.at..self.at + S::f32s::LEN]),
            self.simd,
        ))
    }

    #[inline(always)]
    fn row<const N: usize>(self, south: i32) -> [Real<Vector<S>>; N] {
        let start =
            self.at.wrapping_add_signed(south as isize * self.width as isize).wrapping_sub(N / 2);
        let first = Self {
            values: &self.values[start..start.wrapping_add(S::f32s::LEN + N - 1)],
            at: 0,
            ..self
        };
        let mut row = [first.here(); N];
        for (at, cells) in row.iter_mut().enumerate() {
            *cells = Self { at, ..first }.here();
        }
        row
    }
}

/// Covers all but `rim` rows at each end. The last vector may overlap the one before.
#[inline(always)]
pub fn sweep<S: Simd, K: Stencil<IN, OUT>, const IN: usize, const OUT: usize>(
    simd: S,
    stencil: &K,
    (planes, width): ([&[f32]; IN], usize),
    rim: usize,
    mut out: [&mut [f32]; OUT],
) {
    let (cells, first, lanes) = (planes[0].len(), rim * width + K::REACH, S::f32s::LEN);
    let mut views = [View { simd, values: planes[0], at: 0, width }; IN];
    // With one length, one check of the bounds serves them all.
    for index in 0..IN {
        views[index].values = &planes[index][..cells];
    }
    let last = cells - first - lanes;
    for vector in 0..(last - first).div_ceil(lanes) + 1 {
        let at = (first + vector * lanes).min(last);
        for view in &mut views {
            view.at = at;
        }
        let results = stencil.at(views);
        for (out, result) in out.iter_mut().zip(results) {
            result.0.0.store_slice(&mut out[at..at + lanes]);
        }
    }
}
