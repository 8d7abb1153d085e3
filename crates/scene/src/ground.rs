//! Samples the land in rings, each about as fine as the pixels that show it.

use crate::SceneContents;
use glam::DVec2;
use landwright_core::maths::{max, smoothstep};
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::Engine;
use landwright_shading::materials::{COUNT, FOREST};
use landwright_tracer::{Ring, Samples, Terrain};
use std::sync::Arc;

/// Haze hides what lies beyond, unless the world's own view is larger.
const HORIZON_M: f64 = 70_000.0;

/// How rings are laid around an origin.
#[derive(Clone, Copy)]
pub struct Rings {
    pub origin_m: DVec2,
    /// A ring's middle lies this share of its side from the origin.
    pub lead: DVec2,
    pub finest_m: f64,
    pub side: usize,
    /// Trees are a texture beyond this.
    pub trees_m: f32,
    /// Whether the ground gives way to the volume.
    pub is_hollow: bool,
}

impl SceneContents {
    /// The south-west and the north-east corner of the land that can be seen from a place.
    pub(crate) fn bounds_m(&self, from: DVec2, subject_m: f64) -> [DVec2; 2] {
        let (horizon_m, margin_m) = (HORIZON_M.max(4.0 * subject_m), self.frame.margin_m);
        let [low, high] = [from - horizon_m, from + horizon_m];
        if self.frame.is_endless {
            [low, high]
        } else {
            [
                low.max(DVec2::splat(-margin_m)),
                high.min(DVec2::from(self.frame.extent_m) + margin_m),
            ]
        }
    }

    /// The finest first.
    fn grids(&self, rings: &Rings, [low, high]: [DVec2; 2]) -> Vec<Grid> {
        let (finest, side) = (self.frame.halved_to(rings.finest_m), rings.side as f64);
        let lattices = std::iter::successors(Some(finest), |finer| {
            (1.3 * side * finer.spacing_m < (high - low).max_element()).then(|| finer.scaled(2.0))
        });
        let mut grids: Vec<Grid> = Vec::new();
        for lattice in lattices.collect::<Vec<_>>().into_iter().rev() {
            let edges = |at: DVec2| lattice.index(at.into()).map(|at| (at + 0.5).round() as i64);
            let rect = match grids.last() {
                None => {
                    let ([west, south], [east, north]) = (edges(low), edges(high));
                    Rect::spanning(west..east.max(west + 1), north..south.max(north + 1))
                }
                Some(Grid { rect: Rect { x, y, width, height }, .. }) => {
                    let [column, row] =
                        edges(rings.origin_m + rings.lead * side * lattice.spacing_m)
                            .map(|at| (at - rings.side as i64 / 2) & !1);
                    Rect { x: column, y: row, width: rings.side, height: rings.side }.intersection(
                        &Rect { x: 2 * x, y: 2 * y, width: 2 * width, height: 2 * height },
                    )
                }
            };
            if rect.area() == 0 {
                break;
            }
            grids.push(Grid { lattice, rect });
        }
        grids.into_iter().rev().collect()
    }

    fn samples(&self, grid: &Grid, rings: &Rings, engine: &Engine) -> Result<Samples> {
        let shares = self.materials.basic_shares();
        let cover = self.plants.as_ref().map_or(&shares[FOREST], |plants| &plants.cover);
        let mut rasters = engine.sample_all(
            &[
                &shares[..],
                &[self.height.clone(), self.water.depth().clone(), cover.clone()],
                self.materials.albedo(),
            ]
            .concat(),
            grid,
        )?;
        let [mut height_m, water_m, cover] =
            [COUNT, COUNT + 1, COUNT + 2].map(|at| rasters[at].clone());
        let colours = [3, 4, 5].map(|at| rasters[COUNT + at].clone());
        let (width, height) = (grid.rect.width, grid.rect.height);
        let each = |value: &(dyn Fn(usize, usize) -> f32 + Sync)| {
            Arc::new(Raster::from_fn(width, height, value))
        };
        let place = |x: usize, y: usize| DVec2::from(grid.position_of(x, y));
        rasters.truncate(COUNT);
        let works = self.town.as_ref().map_or_else(
            || [(); 2].map(|()| Raster::filled(width, height, 0.0)),
            |settled| {
                let [paved, yards, ..] = settled.surfaces(grid);
                [paved, yards]
            },
        );
        rasters.extend(works.map(Arc::new));
        rasters.push(each(&|x, y| {
            cover.at(x, y)
                * smoothstep(
                    0.6 * rings.trees_m - 2.0,
                    0.95 * rings.trees_m - 1.0,
                    place(x, y).distance(rings.origin_m) as f32,
                )
        }));
        if let Some(volume) = self.volume.as_ref().filter(|_| rings.is_hollow) {
            // Only the water is left within it, and the rest sinks to its floor.
            let floor_m = volume.position_m(glam::Vec3::ZERO)[2] as f32;
            let [low, high] = volume.grid.bounds_m().map(DVec2::from);
            let is_within = |x: usize, y: usize| {
                (place(x, y) - low).min(high - place(x, y)).min_element()
                    > 2.0 * grid.spacing_m().max(volume.grid.spacing_m())
            };
            let sunk_m = if volume.sea().is_some() { 0.0 } else { floor_m };
            height_m = each(&|x, y| {
                if is_within(x, y) {
                    sunk_m - max(0.0, water_m.at(x, y))
                } else {
                    height_m.at(x, y)
                }
            });
        }
        Ok(Samples { height_m, water_m, covers: rasters, colours })
    }

    pub(crate) fn terrain(
        &self,
        rings: &Rings,
        bounds_m: [DVec2; 2],
        engine: &Engine,
    ) -> Result<Terrain> {
        let (mut all, mut widest) = (Vec::new(), None);
        for grid in self.grids(rings, bounds_m) {
            let samples = self.samples(&grid.padded(1), rings, engine)?;
            widest = Some(grid.padded(1));
            all.push(Ring::new(grid, rings.origin_m.into(), &samples));
        }
        let edge = widest.map(|grid| engine.sample([self.water.depth(), &self.water.sea()], &grid));
        Ok(Terrain::new(all, edge.transpose()?.and_then(sea_around)))
    }
}

/// Its mean depth, if it lies along a fifth of the edge or more.
fn sea_around([water_m, sea]: [Arc<Raster>; 2]) -> Option<f32> {
    let (width, height) = (sea.width, sea.height);
    let edge = (0..width)
        .flat_map(|x| [(x, 0), (x, height - 1)])
        .chain((0..height).flat_map(|y| [(0, y), (width - 1, y)]));
    let depths: Vec<f32> = edge
        .filter(|&(x, y)| sea.at(x, y) > 0.0)
        .map(|(x, y)| water_m.at(x, y))
        .filter(|&depth_m| depth_m > 0.0)
        .collect();
    (5 * depths.len() >= 2 * (width + height))
        .then(|| depths.iter().sum::<f32>() / depths.len() as f32)
}
