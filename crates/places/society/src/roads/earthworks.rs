//! Levels the ground under roads, at any size.
//!
//! Each piece of road asks for ground above a cone below it, and below a cone above it. The ground is banked up to the
//! highest of the first, and then cut down to the lowest of the second. So it gains no slope steeper than the cones have.

use landwright_core::maths::{lerp, max, min, smoothstep};
use landwright_core::{Grid, Point, Raster, Rect, Segment, SegmentIndex};
use rayon::prelude::*;

/// Loose earth lies at this slope, up to that height. A higher cutting or bank is of rock or walled, and as steep as it may be.
const EARTH: (f32, f32) = (0.7, 2.0);

/// A road has a verge of this width.
const VERGE_M: f32 = 0.5;

/// No cutting reaches further from its road.
const REACH_M: f64 = 250.0;

/// A bank slopes down to water of more than this depth from that far, and leaves it to a bridge.
const DEEP_M: f32 = 0.125;
const ABUTMENT_M: f64 = 12.0;

/// Roads show in full on cells up to the first width, and not at all past the second.
const CELLS_M: [f32; 2] = [10.0, 40.0];

/// The cells along a side of the blocks that pieces are tested against.
const BLOCK: usize = 16;

pub struct Earthworks {
    pieces: SegmentIndex,
    /// The steepest slope across a road, with which its own grade still leaves the angle that was asked for.
    steepest: f32,
}

impl Earthworks {
    pub fn new(pieces: impl Iterator<Item = Segment>, cut_degrees: f32, max_grade: f32) -> Self {
        let limit = libm::tanf(cut_degrees.to_radians());
        let steepest = max(limit * limit - max_grade * max_grade, 0.25 * limit * limit).sqrt();
        Self { pieces: SegmentIndex::of_segments(pieces.collect()), steepest: 0.99 * steepest }
    }

    /// The grid on which [`Self::graded`] needs the ground.
    pub fn reach(grid: &Grid) -> Grid {
        grid.padded((ABUTMENT_M / grid.spacing_m()).min(96.0) as usize)
    }

    /// How far the ground may lie above or below a road, at a distance from its edge.
    fn play_m(&self, distance_m: f32) -> f32 {
        let earth = min(EARTH.0, self.steepest);
        max(earth * distance_m, EARTH.1 + self.steepest * (distance_m - EARTH.1 / earth)).max(0.0)
    }

    /// The height of a piece beside a place, and the play there.
    #[inline]
    fn cone(&self, piece: &Segment, position_m: Point) -> [f32; 2] {
        let [run, to] = [piece.to.position_m, position_m]
            .map(|end| [0, 1].map(|axis| (end[axis] - piece.from.position_m[axis]) as f32));
        let (length_m, half_m) =
            ((run[0] * run[0] + run[1] * run[1]).sqrt() + 1e-6, 0.5 * piece.from.width_m + VERGE_M);
        let (along_m, across_m) = (
            (to[0] * run[0] + to[1] * run[1]) / length_m,
            (to[1] * run[0] - to[0] * run[1]) / length_m,
        );
        // Its grade goes on round its ends, or each would leave a step in the next.
        let within_m = along_m.clamp(-half_m, length_m + half_m);
        let beyond_m = along_m - along_m.clamp(0.0, length_m);
        let height_m = lerp(piece.from.height_m, piece.to.height_m, within_m / length_m);
        [height_m, self.play_m((across_m * across_m + beyond_m * beyond_m).sqrt() - half_m)]
    }

    /// `ground` and `water_m` lie on [`Self::reach`].
    pub fn graded(&self, grid: &Grid, ground: &Raster, water_m: &Raster) -> Raster {
        let share = smoothstep(CELLS_M[1], CELLS_M[0], grid.spacing_m() as f32);
        let wide = Self::reach(grid);
        let mut graded = ground.crop(grid.rect.relative_to(&wide.rect));
        if share == 0.0 {
            return graded;
        }
        let block = |rect: Rect| {
            let (own, before) = (grid.with_rect(rect), ground.crop(rect.relative_to(&wide.rect)));
            let pieces = Vec::from_iter(self.pieces.near(&own, REACH_M));
            let mut z = before.clone();
            self.shape(&own, &pieces, -1.0, &mut z);
            if z != before {
                self.spare_water(&own, (&wide, ground, water_m), &before, &mut z);
            }
            self.shape(&own, &pieces, 1.0, &mut z);
            z.values
                .iter_mut()
                .zip(&before.values)
                .for_each(|(z, &before)| *z = lerp(*z, before, 1.0 - share));
            (rect, z)
        };
        let near = |rect: &Rect| self.pieces.near(&grid.with_rect(*rect), REACH_M).next().is_some();
        let blocks = Vec::from_iter(
            grid.rect
                .blocks(16 * BLOCK)
                .into_iter()
                .filter(near)
                .flat_map(|rect| rect.blocks(BLOCK)),
        );
        for (rect, z) in blocks.into_par_iter().map(block).collect::<Vec<_>>() {
            graded.paste(&z, rect.relative_to(&grid.rect));
        }
        graded
    }

    /// Cuts a block down, or with a `sign` of −1 banks it up. Only pieces that can have no effect are left out.
    fn shape(&self, block: &Grid, pieces: &[Segment], sign: f32, z: &mut Raster) {
        let Some((low_m, high_m)) = z.range() else { return };
        let (furthest_m, radius_m) =
            (max(sign * low_m, sign * high_m), BLOCK as f64 * block.spacing_m() * 0.71);
        for piece in pieces {
            let (ends_m, half_m) = (
                [piece.from, piece.to].map(|end| sign * end.height_m),
                piece.from.width_m + VERGE_M,
            );
            let gap_m = (piece.nearest(block.centre_m()).1 - radius_m) as f32 - half_m;
            if min(ends_m[0], ends_m[1]) - half_m + self.play_m(gap_m) >= furthest_m {
                continue;
            }
            for (cell, centre_m) in piece.cells(block, REACH_M) {
                let [height_m, play_m] = self.cone(piece, centre_m);
                z.values[cell] = sign * min(sign * z.values[cell], sign * height_m + play_m);
            }
        }
    }

    fn spare_water(
        &self,
        block: &Grid,
        (wide, ground, water_m): (&Grid, &Raster, &Raster),
        before: &Raster,
        z: &mut Raster,
    ) {
        let (around, cell_m) = (Self::reach(block).rect, block.spacing_m() as f32);
        let (reach, around) = (block.rect.x - around.x, around.relative_to(&wide.rect));
        let is_wet = |x: i64, y: i64| water_m.clamped(x, y) > DEEP_M;
        let cells = around.rows().flat_map(|y| around.columns().map(move |x| (x, y)));
        let wet = Vec::from_iter(cells.filter(|&(x, y)| is_wet(x, y)));
        for (cell, (z, &before)) in z
            .values
            .iter_mut()
            .zip(&before.values)
            .enumerate()
            .filter(|(_, (z, before))| **z > **before)
        {
            let (x, y) = (
                around.x + reach + (cell % block.rect.width) as i64,
                around.y + reach + (cell / block.rect.width) as i64,
            );
            let cones = wet
                .iter()
                .map(|&(column, row)| (column, row, (column - x).pow(2) + (row - y).pow(2)));
            let caps = cones.filter(|&(.., square)| square <= reach * reach);
            let cap_m = caps.map(|(column, row, square)| {
                ground.clamped(column, row) + self.steepest * cell_m * (square as f32).sqrt()
            });
            *z = max(before, cap_m.fold(*z, min));
        }
    }
}
