//! Builds a window: works out what it needs of each rung, then climbs from the root, tile by tile.

use crate::land::Land;
use crate::plane::{Plane, each};
use crate::rung::{Rung, Style};
use crate::{finish, resize};
use landwright_core::maths::{lerp, max};
use landwright_core::{Cpu, Grid, Lattice, Rect, Result, Segment};
use rayon::prelude::*;

/// No rung has narrower cells. A finer request sees the last one, smoothly enlarged.
const FINEST_M: f64 = 0.1;
const MOST_RUNGS: u32 = 24;

/// The longest side of one thread's tile. Smaller ones waste more on halos, and larger ones leave the cache.
const TILE: usize = 448;

/// A larger window is built in blocks of this many cells a side, which bounds the memory.
const BLOCK: f64 = 2304.0;

/// Where the land must have a given height.
pub struct Hold {
    /// From 0, where the land is free, to 1, where it is exactly at the height.
    pub share: Plane,
    pub height_m: Plane,
}

impl Hold {
    fn crop(&self, rect: Rect) -> Self {
        Self { share: self.share.crop(rect), height_m: self.height_m.crop(rect) }
    }

    /// Moves `targets` by the share. Where that is 1, it sets `z` and marks it.
    pub(crate) fn apply<const N: usize>(&self, targets: [&mut Plane; N], z: &mut Plane, pinned: &mut Plane) {
        for target in targets {
            *target = each([target, &self.share, &self.height_m], |[free, share, held]| {
                if share > 0.0 { lerp(held, free, 1.0 - share) } else { free }
            });
        }
        *z = self.impose(z);
        *pinned = each([pinned, &self.share], |[pinned, share]| max(pinned, f32::from(share >= 1.0)));
    }

    fn impose(&self, z: &Plane) -> Plane {
        each([z, &self.share, &self.height_m], |[z, share, held]| if share >= 1.0 { held } else { z })
    }
}

/// What a ladder stands on.
pub trait Source: Sync {
    /// The root's cells in `rect`.
    fn root(&self, rect: Rect) -> Result<Land>;

    /// At least the pieces of river within `margin_m` of `grid`, in the detail of its cells.
    fn rivers(&self, grid: &Grid, margin_m: f64) -> Result<Vec<Segment>>;

    fn hold(&self, grid: &Grid) -> Result<Option<Hold>>;

    /// Told the share of the work that is done. An error stops it.
    fn progress(&self, done: f32) -> Result<()>;
}

/// Amplifies the root of a source.
pub struct Ladder<'a> {
    pub source: &'a dyn Source,
    /// The root's.
    pub lattice: Lattice,
    pub style: Style,
    pub cpu: Cpu,
}

/// The share of a request's work that lies before a block, and the block's own.
type Span = (f32, f32);

impl Ladder<'_> {
    /// The ground on `grid`. Its rivers lie at the level of their water, with no bed.
    pub fn heights(&self, grid: &Grid) -> Result<Plane> {
        let (level, rung) = self.rung_for(grid);
        let finish = |land: &Land| vec![finish::heights(&rung, land, level == 0)];
        let resize = |planes: &[Plane], grid: &Grid| {
            vec![resize::heights(rung.guard, &planes[0], grid, &rung.lattice)]
        };
        let z = self.build(grid, &finish, &resize)?.swap_remove(0);
        // Adding 0 turns -0, which CPUs choose differently, into 0.
        let z = each([&z], |[z]| z + 0.0);
        Ok(self.source.hold(grid)?.map(|hold| hold.impose(&z)).unwrap_or(z))
    }

    /// Wear and deposit in metres, the drained area in square metres, and soil in metres.
    pub fn maps(&self, grid: &Grid) -> Result<Vec<Plane>> {
        let (_, rung) = self.rung_for(grid);
        let resize = |planes: &[Plane], grid: &Grid| {
            let smooth = |plane| each([&resize::smoothly(plane, grid, &rung.lattice)], |[value]| max(0.0, value));
            let negated = |plane: &Plane| each([plane], |[value]| -value);
            let flow = negated(&resize::least(&negated(&planes[2]), grid, &rung.lattice));
            vec![smooth(&planes[0]), smooth(&planes[1]), flow, smooth(&planes[3])]
        };
        self.build(grid, &|land| finish::maps(&rung, land).into(), &resize)
    }

    /// The lattice of the rung that a request shows.
    pub fn lattice_for(root: &Lattice, spacing_m: f64) -> Lattice {
        root.scaled(1.0 / f64::from(1u32 << level_for(root, spacing_m)))
    }

    fn rung_for(&self, grid: &Grid) -> (u32, Rung) {
        let level = level_for(&self.lattice, grid.spacing_m());
        (level, self.rung(level))
    }

    fn rung(&self, level: u32) -> Rung {
        Rung::new(&self.lattice, level, self.style, self.cpu)
    }

    fn build(
        &self,
        grid: &Grid,
        finish: &(dyn Fn(&Land) -> Vec<Plane> + Sync),
        resize: &(dyn Fn(&[Plane], &Grid) -> Vec<Plane> + Sync),
    ) -> Result<Vec<Plane>> {
        let (level, rung) = self.rung_for(grid);
        let side = (BLOCK * rung.lattice.spacing_m / grid.spacing_m()).clamp(64.0, BLOCK);
        let blocks = split(grid.rect, side as usize);
        let mut whole = Vec::new();
        for (index, &block) in blocks.iter().enumerate() {
            let span = (index as f32 / blocks.len() as f32, 1.0 / blocks.len() as f32);
            let planes = if grid.lattice == rung.lattice {
                self.climb(level, block, finish, span)?
            } else {
                let around = |rect: Rect| grid.with_rect(rect).padded(resize::REACH);
                let support = resize::support(&around(block), &rung.lattice);
                let source = self.climb(level, support, finish, span)?;
                tiled(block, |tile| Ok(resize(&source, &around(tile))))?
            };
            if blocks.len() == 1 {
                return Ok(planes);
            }
            whole.resize_with(planes.len(), || Plane::filled(grid.rect, 0.0));
            whole.iter_mut().zip(&planes).for_each(|(whole, part)| whole.paste(part, block));
        }
        Ok(whole)
    }

    /// `finish` of the land of one level, in `rect`.
    fn climb(
        &self,
        top: u32,
        rect: Rect,
        finish: &(dyn Fn(&Land) -> Vec<Plane> + Sync),
        (before, share): Span,
    ) -> Result<Vec<Plane>> {
        let mut rects = vec![rect.padded(finish::REACH)];
        for level in (1..=top).rev() {
            rects.insert(0, self.rung(level).support(rects[0]));
        }
        let mut land = self.source.root(rects[0])?;
        let (total, mut done) = (rects.iter().map(Rect::area).sum::<usize>() as f32, 0.0);
        for (level, &wanted) in (1..).zip(&rects[1..]) {
            let rung = self.rung(level);
            let canvas = Grid { lattice: rung.lattice, rect: rung.canvas(wanted) };
            let rivers = self.source.rivers(&canvas, rung.river_margin_m())?;
            let hold = self.source.hold(&canvas)?;
            let ascend = |tile: Rect| {
                self.source.progress(before + share * done / total)?;
                let canvas = canvas.with_rect(rung.canvas(tile));
                let near = canvas.padded((rung.river_margin_m() / canvas.spacing_m()) as usize + 2);
                let is_near = |segment: &&Segment| segment.cells(&near, canvas.spacing_m()).next().is_some();
                let rivers: Vec<Segment> = rivers.iter().filter(is_near).copied().collect();
                let hold = hold.as_ref().map(|hold| hold.crop(canvas.rect));
                Ok(rung.ascend(&land, tile, &rivers, hold.as_ref()))
            };
            if level == top {
                return tiled(rect, |tile| Ok(finish(&ascend(tile.padded(finish::REACH))?)));
            }
            let planes = tiled(wanted, |tile| Ok(ascend(tile)?.into_planes()))?;
            let mut planes = planes.into_iter();
            land = Land::from_planes(&mut || planes.next().expect("as many as were listed"));
            done += wanted.area() as f32;
        }
        tiled(rect, |tile| Ok(finish(&land.map(&|plane| plane.crop(tile.padded(finish::REACH))))))
    }
}

/// The first rung whose cells are no wider than `spacing_m`.
fn level_for(root: &Lattice, spacing_m: f64) -> u32 {
    let cell_m = |level: u32| root.spacing_m / f64::from(1u32 << level);
    let is_too_wide = |&level: &u32| cell_m(level) > spacing_m && cell_m(level + 1) >= FINEST_M;
    (0..MOST_RUNGS).take_while(is_too_wide).count() as u32
}

/// Splits a rectangle evenly, row by row, into parts whose sides are at most `side`.
fn split(rect: Rect, side: usize) -> Vec<Rect> {
    let cuts = |start: i64, length: usize| {
        let parts = length.div_ceil(side);
        let cut = move |part: usize| start + (length * part / parts) as i64;
        (0..parts).map(move |part| cut(part)..cut(part + 1))
    };
    let row = |rows: std::ops::Range<i64>| {
        cuts(rect.x, rect.width).map(move |columns| Rect::spanning(columns, rows.clone()))
    };
    cuts(rect.y, rect.height).flat_map(row).collect()
}

/// Joins the planes that `work` makes for each tile of `rect`, on all threads. They may be larger than the tile.
fn tiled(rect: Rect, work: impl Fn(Rect) -> Result<Vec<Plane>> + Sync) -> Result<Vec<Plane>> {
    let tiles = split(rect, TILE);
    let parts = tiles.par_iter().with_max_len(1).map(|&tile| work(tile)).collect::<Result<Vec<_>>>()?;
    let join = |index: usize| {
        let mut values = Vec::with_capacity(rect.area());
        let placed: Vec<_> = tiles.iter().zip(&parts).collect();
        for band in placed.chunk_by(|a, b| a.0.y == b.0.y) {
            for y in band[0].0.rows() {
                band.iter().for_each(|(tile, part)| values.extend_from_slice(part[index].row(tile, y)));
            }
        }
        Plane { rect, values }
    };
    Ok((0..parts[0].len()).into_par_iter().map(join).collect())
}
