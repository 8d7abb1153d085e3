//! Level areas and fixed cells.

use crate::planar::{Planar, each};
use crate::plane::Plane;
use crate::root::HIGHEST_M;
use landwright_core::maths::{clamp, max};
use landwright_core::real::lerp;
use landwright_core::{Raster, Rect};

/// Where the land must have a given height.
pub struct Hold<P = Plane> {
    /// From 0, where the land is free, to 1, where it is exactly at the height.
    share: P,
    height_m: P,
}

impl Hold {
    /// From samples on `rect`. Nothing is held where either is unknown.
    pub fn new(rect: Rect, share: &Raster, height_m: &Raster) -> Self {
        let known = |(&share, &z): (&f32, &f32)| {
            if z.is_nan() { (0.0, 0.0) } else { (max(0.0, share), clamp(z, -HIGHEST_M, HIGHEST_M)) }
        };
        let (share, height_m) = share.values.iter().zip(&height_m.values).map(known).unzip();
        Self { share: Plane { rect, values: share }, height_m: Plane { rect, values: height_m } }
    }

    /// `z`, on this hold's rectangle, moved by the share. It stays unknown where it is.
    pub fn blend(&self, z: &Raster) -> Raster {
        let mut z = Plane { rect: self.share.rect, values: z.values.clone() };
        self.draw_toward(&mut z);
        z.into_raster()
    }

    /// At each cell, the one that holds it more.
    pub(crate) fn or(self, other: Self) -> Self {
        let planes = [&self.share, &other.share, &self.height_m, &other.height_m];
        Self {
            height_m: each(planes, |[own, other, own_m, other_m]| {
                own.ge(other).select(own_m, other_m)
            }),
            share: each([&self.share, &other.share], |[own, other]| own.max(other)),
        }
    }

    /// Whether it holds anything in a part of its rectangle.
    pub(crate) fn reaches(&self, part: Rect) -> bool {
        let is_held =
            |y| self.share.row(&part, y).iter().fold(false, |any, &share| any | (share > 0.0));
        part.rows().any(is_held)
    }

    pub(crate) fn is_whole(&self, cell: usize) -> bool {
        self.share.values[cell] >= 1.0
    }

    pub(crate) fn map<P>(&self, of: impl Fn(&Plane) -> P) -> Hold<P> {
        Hold { share: of(&self.share), height_m: of(&self.height_m) }
    }
}

impl<P: Planar> Hold<P> {
    fn draw_toward(&self, z: &mut P) {
        *z = each([z, &self.share, &self.height_m], |[free, share, held]| {
            share.gt(0.0).select(lerp(held, free, 1.0 - share), free)
        });
    }

    /// Moves `targets` by the share. Where that is 1, it sets `z` and marks it.
    pub(crate) fn apply<const N: usize>(&self, targets: [&mut P; N], z: &mut P, pinned: &mut P) {
        targets.into_iter().for_each(|target| self.draw_toward(target));
        *z = self.impose(z);
        *pinned = each([pinned, &self.share], |[pinned, share]| pinned.max(share.ge(1.0).count()));
    }

    /// `z`, but for where the share is 1.
    pub fn impose(&self, z: &P) -> P {
        each([z, &self.share, &self.height_m], |[z, share, held]| share.ge(1.0).select(held, z))
    }
}
