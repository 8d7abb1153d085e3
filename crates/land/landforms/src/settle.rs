//! What happened last to eroded land: the sea rose into its valleys, and the crust sagged under some of the others.

use landwright_core::maths::{max, min, smoothstep};
use landwright_core::{Cpu, Grid, Point, Raster, hash};
use landwright_terrain::Topology;
use landwright_terrain::flow::Routing;

/// No other sag has its middle within this many radii of one, where it would drain that.
const APART: f32 = 2.5;

/// A sag is this many radii long along its valley, and that many wide.
const SIDES: [f32; 2] = [1.25, 0.6];

/// `amplify` would cut through the sill of a shallower one.
const SHALLOWEST_M: f32 = 27.0;

/// No sag has its middle within this share of the map's edge.
const RIM: f64 = 0.1;

/// A sag fades out between these shares of its radius.
const FADE: [f32; 2] = [0.45, 1.2];

/// The least and the greatest radius of one, over the map's width.
const RADII: [f32; 2] = [0.025, 0.075];

/// A sag lies under a river that drains this share of the map at least, and stands so high above the sea.
const RIVER_SHARE: f32 = 0.001;
const LOWEST_M: f32 = 30.0;

/// It is this much deeper than its river falls across it, and deeper again by that share of the highest ground.
const DEPTH: (f32, f32) = (38.0, 0.014);

/// The valley's sides lose this share of their height too, so that the lake is wide.
const FLATTENING: f32 = 0.35;

/// No land loses more than that share of its height above this, so that no lake becomes a sea.
const FLOOR_M: f32 = 8.0;
const MOST_SUNK: f32 = 0.9;

/// The valley is warped up into a sill, so many radii downstream. That stands this high above the sag's floor, and
/// fades out between those shares of its radius.
const SILL: (f32, f32, [f32; 2]) = (0.8, 42.0, [0.25, 0.8]);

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

    /// More `lakes` keeps the sags that less would have, and deepens them a little.
    fn sag(&self, cpu: Cpu, [grid, shown]: [&Grid; 2], ground: &mut Raster) {
        let (before, width, cells) = (ground.clone(), ground.width, shown.rect.area() as f32);
        let (z, top_m) = (&before.values, before.range().map_or(0.0, |(_, high)| high));
        let is_sea = Vec::from_iter(z.iter().map(|&z| z <= 0.0));
        let routing =
            Routing { sea: is_sea.contains(&true).then_some(&is_sea[..]), ..Routing::default() };
        let drainage = grid.route(cpu, &before, &routing);
        let drained = drainage.accumulate(vec![1u32; z.len()]);
        let [low, high] = shown.bounds_m();
        let is_inside = |cell: usize| {
            let at = grid.position_m(cell);
            (0..2).all(|axis| {
                (RIM..1.0 - RIM).contains(&((at[axis] - low[axis]) / (high[axis] - low[axis])))
            })
        };
        let is_river = |&cell: &usize| {
            drained[cell] as f32 > RIVER_SHARE * cells && z[cell] > LOWEST_M && is_inside(cell)
        };
        let draw = |cell: usize, number: u64| {
            hash::unit(hash::derive(hash::derive(self.seed, grid.id(cell)), number))
        };
        let mut sags = Vec::from_iter((0..z.len()).filter(is_river).map(|cell| {
            let radius = max(
                cells.sqrt() * (RADII[0] + (RADII[1] - RADII[0]) * draw(cell, 0) * draw(cell, 1)),
                3.0,
            );
            let below =
                drainage.way(cell).take((SILL.0 * radius) as usize + 1).last().unwrap_or(cell);
            let depth_m = z[cell] - z[below] + DEPTH.0 + DEPTH.1 * top_m;
            // Large, slow rivers have the best lakes, if they lie high enough.
            let fitness =
                (drained[cell] as f32).sqrt().sqrt() * min(z[below] / depth_m, 1.0) / depth_m;
            let [east, south] = [
                (below % width) as f32 - (cell % width) as f32,
                (below / width) as f32 - (cell / width) as f32 + 1e-3,
            ];
            let heading = [east, south].map(|part| part / (east * east + south * south).sqrt());
            (
                fitness * (0.3 + draw(cell, 2)),
                Sag { middle: cell, sill: below, heading, radius, depth_m },
            )
        }));
        sags.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut sags = Vec::from_iter(sags.into_iter().map(|(_, sag)| sag));
        sags.retain(|sag| z[sag.sill] > FLOOR_M);

        let mut is_taken = vec![false; z.len()];
        sags.retain(|sag| {
            let is_free = !is_taken[sag.middle];
            if is_free {
                sag.cells(&before, APART).for_each(|(cell, out)| is_taken[cell] |= out < APART);
            }
            is_free
        });
        let mut sunk = before.clone();
        sags.iter().for_each(|sag| sag.sink(&before, &mut sunk, 1.0));
        // Where the valley is too steep, or the sea too near, a sag holds no water.
        let drainage = grid.route(cpu, &sunk, &routing);
        sags.retain(|sag| {
            let way = drainage.way(sag.middle).map(|cell| sunk.values[cell]);
            way.fold(0.0, max) - sunk.values[sag.middle] > SHALLOWEST_M
        });
        let count = (self.lakes * sags.len() as f32).ceil() as usize;
        sags[..count].iter().for_each(|sag| sag.sink(&before, ground, 0.85 + 0.3 * self.lakes));
    }
}

/// A place where the crust sinks under a valley.
struct Sag {
    middle: usize,
    sill: usize,
    /// The way of the valley, east and south.
    heading: [f32; 2],
    /// In cells.
    radius: f32,
    depth_m: f32,
}

impl Sag {
    /// The cells within some radii of its middle, each with its distance in radii.
    fn cells(&self, ground: &Raster, radii: f32) -> impl Iterator<Item = (usize, f32)> {
        let (width, height, reach) =
            (ground.width, ground.height, (radii * self.radius * SIDES[0]) as usize);
        let (column, row, [a, b]) = (self.middle % width, self.middle / width, self.heading);
        let span = move |at: usize, end: usize| at.saturating_sub(reach)..(at + reach + 1).min(end);
        span(row, height).flat_map(move |y| span(column, width).map(move |x| (x, y))).map(
            move |(x, y)| {
                let [east, south] = [x as f32 - column as f32, y as f32 - row as f32];
                let [along, across] =
                    [(east * a + south * b) / SIDES[0], (east * b - south * a) / SIDES[1]];
                (y * width + x, (along * along + across * across).sqrt() / self.radius)
            },
        )
    }

    fn sink(&self, before: &Raster, ground: &mut Raster, factor: f32) {
        let z = &before.values;
        for (cell, out) in self.cells(before, FADE[1]).filter(|&(cell, _)| z[cell] > FLOOR_M) {
            let own_m = factor * self.depth_m + FLATTENING * max(z[cell] - z[self.middle], 0.0);
            let sunk_m =
                min(own_m, MOST_SUNK * (z[cell] - FLOOR_M)) * smoothstep(FADE[1], FADE[0], out);
            ground.values[cell] = min(ground.values[cell], z[cell] - sunk_m);
        }
        let (level_m, width) = (ground.values[self.middle] + factor * SILL.1, before.width);
        for (cell, _) in self.cells(before, APART).filter(|&(cell, _)| z[cell] > 0.0) {
            let [east, south] =
                [(cell % width, self.sill % width), (cell / width, self.sill / width)]
                    .map(|(own, sill)| own as f32 - sill as f32);
            let share = smoothstep(
                SILL.2[1],
                SILL.2[0],
                (east * east + south * south).sqrt() / self.radius,
            );
            ground.values[cell] +=
                max(level_m - ground.values[cell], 0.0) * share * smoothstep(0.0, FLOOR_M, z[cell]);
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
