//! What happened last to eroded land: the sea rose into its valleys, and the crust sagged under some of the others.

use landwright_core::maths::{max, min, smoothstep};
use landwright_core::{Cpu, Grid, Point, Raster, hash};
use landwright_terrain::Topology;
use landwright_terrain::flow::Routing;

/// No other sag has its middle within this many radii of one, where it would drain that.
const APART: f32 = 2.0;

/// The share of the possible sags that the most `lakes` makes.
const USED: f32 = 0.8;

/// A sag fades out between these shares of its radius.
const FADE: [f32; 2] = [0.45, 1.2];

/// The least and the greatest radius of one, over the map's width.
const RADII: [f32; 2] = [0.035, 0.085];

/// A sag lies under a river that drains this share of the map at least, and stands so high above the sea.
const RIVER_SHARE: f32 = 0.001;
const LOWEST_M: f32 = 30.0;

/// It is this much deeper than its river falls across it, and deeper again by that share of the highest ground.
const DEPTH: (f32, f32) = (38.0, 0.014);

/// The valley's sides lose this share of their height too, so that the lake is wide.
const FLATTENING: f32 = 0.55;

/// No land loses more than this share of its height.
const MOST_SUNK: f32 = 0.9;

/// Waves and rivers later take this share of the cells along a shore.
const WORN: f32 = 0.35;

/// The node `settle` describes these.
pub struct Settling {
    pub land_share: Option<f32>,
    pub highest_m: Option<f32>,
    pub lakes: f32,
    pub seed: u64,
}

impl Settling {
    /// `shown` is the part of `grid` that is not margin.
    pub fn apply(&self, cpu: Cpu, [grid, shown]: [&Grid; 2], before: &Raster) -> Raster {
        let on_map = |ground: &Raster| {
            let mut heights = ground.crop(shown.rect.relative_to(&grid.rect)).values;
            heights.retain(|z| !z.is_nan());
            heights
        };
        let (mut heights, mut sea_m) = (on_map(before), 0.0);
        if let Some(share) = self.land_share.filter(|&share| share < 1.0 && !heights.is_empty()) {
            let mut level_m = |share: f32| {
                let drowned =
                    (((1.0 - share) * heights.len() as f32) as usize).min(heights.len() - 1);
                *heights.select_nth_unstable_by(drowned, f32::total_cmp).1
            };
            let (first_m, z) = (level_m(share), &before.values);
            let is_shore = |&cell: &usize| {
                z[cell] > first_m && grid.neighbours(cell).any(|(other, _)| z[other] <= first_m)
            };
            let shore = (0..z.len()).filter(is_shore).count() as f32 / z.len() as f32;
            sea_m = level_m(share + min(WORN * shore, 0.5 * min(share, 1.0 - share)));
        }
        let stretched = |ground: Raster| {
            let top_m = on_map(&ground).into_iter().fold(0.0, max);
            let Some(highest_m) = self.highest_m.filter(|_| top_m > 0.0) else { return ground };
            ground.mapped(|z| if z > 0.0 { z * (highest_m / top_m) } else { z })
        };
        let mut ground = stretched(before.mapped(|z| z - sea_m));
        if self.lakes > 0.0 {
            self.sag(cpu, [grid, shown], &mut ground);
        }
        stretched(ground)
    }

    /// More `lakes` keeps the sags that less would have.
    fn sag(&self, cpu: Cpu, [grid, shown]: [&Grid; 2], ground: &mut Raster) {
        let (before, width, cells) = (ground.clone(), ground.width, shown.rect.area() as f32);
        let (z, top_m) = (&before.values, before.range().map_or(0.0, |(_, high)| high));
        let is_sea = Vec::from_iter(z.iter().map(|&z| z <= 0.0));
        let routing =
            Routing { sea: is_sea.contains(&true).then_some(&is_sea[..]), ..Routing::default() };
        let drainage = grid.route(cpu, &before, &routing);
        let drained = drainage.accumulate(vec![1u32; z.len()]);
        let is_river = |&cell: &usize| {
            drained[cell] as f32 > RIVER_SHARE * cells
                && z[cell] > LOWEST_M
                && shown.holds(grid.position_m(cell))
        };
        let draw = |cell: usize, number: u64| {
            hash::unit(hash::derive(hash::derive(self.seed, grid.id(cell)), number))
        };
        let mut rivers = Vec::from_iter((0..z.len()).filter(is_river).map(|cell| {
            let radius = max(
                cells.sqrt() * (RADII[0] + (RADII[1] - RADII[0]) * draw(cell, 0) * draw(cell, 1)),
                3.0,
            );
            let below = drainage.way(cell).take(radius as usize + 1).last().unwrap_or(cell);
            let depth_m = z[cell] - z[below] + DEPTH.0 + DEPTH.1 * top_m;
            // Large, slow rivers have the best lakes, if they lie high enough.
            let fitness =
                (drained[cell] as f32).sqrt().sqrt() * min(z[below] / depth_m, 1.0) / depth_m;
            (fitness * (0.3 + draw(cell, 2)), cell, radius, depth_m)
        }));
        rivers.sort_by(|a, b| b.0.total_cmp(&a.0));

        let around = |middle: usize, radius: f32, radii: f32| {
            let (column, row, reach) = (middle % width, middle / width, (radii * radius) as usize);
            let span =
                move |at: usize, end: usize| at.saturating_sub(reach)..(at + reach + 1).min(end);
            let out = move |x: usize, y: usize| {
                ((x.abs_diff(column).pow(2) + y.abs_diff(row).pow(2)) as f32).sqrt() / radius
            };
            span(row, before.height)
                .flat_map(move |y| span(column, width).map(move |x| (y * width + x, out(x, y))))
        };
        let mut is_taken = vec![false; z.len()];
        rivers.retain(|&(_, middle, radius, _)| {
            let is_free = !is_taken[middle];
            if is_free {
                around(middle, radius, APART).for_each(|(cell, out)| is_taken[cell] |= out < APART);
            }
            is_free
        });
        // The worst places would hold no water.
        rivers.truncate((USED * self.lakes * self.lakes.sqrt() * rivers.len() as f32).ceil() as usize);
        for (_, middle, radius, depth_m) in rivers {
            for (cell, out) in around(middle, radius, FADE[1]).filter(|&(cell, _)| z[cell] > 0.0) {
                let own_m = depth_m + FLATTENING * max(z[cell] - z[middle], 0.0);
                let sunk_m = min(own_m, MOST_SUNK * z[cell]) * smoothstep(FADE[1], FADE[0], out);
                ground.values[cell] = min(ground.values[cell], z[cell] - sunk_m);
            }
        }
    }
}

/// The place of the highest cell on the map, and the mean slope down from it. `None` if there is no land.
pub fn summit([grid, shown]: [&Grid; 2], ground: &Raster) -> Option<(Point, f32)> {
    let z = &ground.values;
    let land = (0..z.len()).filter(|&cell| z[cell] > 0.0 && shown.holds(grid.position_m(cell)));
    let top = land.max_by(|&a, &b| z[a].total_cmp(&z[b]))?;
    let falls = Vec::from_iter(grid.neighbours(top).map(|(other, _)| max(z[top] - z[other], 0.0)));
    Some((
        grid.position_m(top),
        falls.iter().sum::<f32>() / (falls.len().max(1) as f32 * grid.spacing_m() as f32),
    ))
}
