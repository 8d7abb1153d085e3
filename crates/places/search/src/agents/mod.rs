//! Land that agents shape, kind after kind (Doran and Parberry 2010).
//!
//! Lengths are cells, and an agent's life is its number of steps.

mod coast;
mod ranges;
mod rivers;
mod shore;

pub use ranges::RangeShape;

use landwright_core::hash::{Dice, derive};
use landwright_core::{Attribute, Grid, Path, Paths, Point, Raster, Result, Vertex};
use serde::{Deserialize, Serialize};

/// The agents of one kind.
#[derive(Clone, Copy, Debug)]
pub struct Crew {
    pub count: usize,
    pub life: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Agents {
    pub seed: u64,
    pub coast: Crew,
    pub smoothing: Crew,
    pub beaches: Crew,
    pub mountains: (Crew, RangeShape),
    pub hills: (Crew, RangeShape),
    pub rivers: Crew,
    /// That of the lowland, far from the sea.
    pub plain_m: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Island {
    /// In metres.
    pub heights: Raster,
    /// 1 on a beach, and falling to 0 behind it.
    pub beach: Raster,
    /// The crests of the mountains, as columns and rows.
    pub ridges: Vec<Vec<Point>>,
    /// The cells of each river, from its source to the sea.
    pub rivers: Vec<Vec<usize>>,
    /// The distance to the sea, which is 0 there.
    inland: Raster,
    /// The cells of land that share a side with the sea.
    shore: Vec<usize>,
}

impl Island {
    pub fn point(&self, cell: usize) -> Point {
        [cell % self.heights.width, cell / self.heights.width].map(|at| at as f64)
    }

    /// The nearest.
    fn cell(&self, [x, y]: Point) -> usize {
        let within = |at: f64, count: usize| (at.round() as usize).min(count - 1);
        within(y, self.heights.height) * self.heights.width + within(x, self.heights.width)
    }

    fn is_land(&self, cell: usize) -> bool {
        self.inland.values[cell] > 0.0
    }

    /// The cells of land within `radius`, each with its distance as a share of that.
    fn disc(&self, [x, y]: Point, radius: f64) -> Vec<(usize, f32)> {
        let Raster { width, height, .. } = self.heights;
        let span = |at: f64, count: usize| {
            (at - radius).ceil() as usize..((at + radius + 1.0) as usize).min(count)
        };
        let share =
            |column: usize, row: usize| length([column as f64 - x, row as f64 - y]) / radius;
        span(y, height)
            .flat_map(|row| {
                span(x, width).map(move |column| (row * width + column, share(column, row) as f32))
            })
            .filter(|&(cell, share)| share < 1.0 && self.is_land(cell))
            .collect()
    }
}

fn length([x, y]: Point) -> f64 {
    (x * x + y * y).sqrt()
}

fn between(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

fn moved([x, y]: Point, heading: f64, by: f64) -> Point {
    let (sin, cos) = libm::sincos(heading);
    [x + by * cos, y + by * sin]
}

impl Agents {
    /// `noise`, of about ±1, is the grain of the ground. `progress` is told the share that is done.
    pub fn run(&self, noise: &Raster, progress: &dyn Fn(f32) -> Result<()>) -> Result<Island> {
        const KINDS: f32 = 6.0;
        // Each agent has its own dice, so one more leaves the others as they were.
        let each = |kind: u64, crew: Crew, act: &mut dyn FnMut(usize, &mut Dice)| {
            (0..crew.count).try_for_each(|agent| {
                act(crew.life, &mut Dice(derive(derive(self.seed, kind), agent as u64)));
                progress((kind as f32 + agent as f32 / crew.count as f32) / KINDS)
            })
        };
        let mut coast = coast::Coast::new(noise);
        each(0, self.coast, &mut |life, dice| coast.raise(life, dice))?;
        let mut island = coast.into_island(self.plain_m);
        if island.shore.is_empty() {
            return Ok(island);
        }
        each(1, self.smoothing, &mut |life, dice| island.smooth(life, dice))?;
        each(2, self.beaches, &mut |life, dice| island.lay_beach(life, dice))?;
        let mut uplands = ranges::Uplands::new(&island);
        let ((mountains, high), (hills, low), mut ridges) =
            (self.mountains, self.hills, Vec::new());
        each(3, mountains, &mut |life, dice| ridges.push(uplands.raise(life, &high, dice)))?;
        each(4, hills, &mut |life, dice| drop(uplands.raise(life, &low, dice)))?;
        island.heights = uplands.into_heights(noise);
        island.ridges = ridges.into_iter().filter(|ridge| ridge.len() > 1).collect();
        let mut valleys = rivers::Valleys::new(island);
        each(5, self.rivers, &mut |life, dice| valleys.dig(life, dice))?;
        Ok(valleys.into_island())
    }
}

impl Island {
    /// Its ridges and its rivers, where it lies on `grid`.
    pub fn lines(&self, grid: &Grid) -> [Paths; 2] {
        let lines = |all: Vec<Vec<Point>>, attributes: &[(&'static str, Attribute)]| {
            let vertex = |at @ [x, y]: Point| Vertex {
                position_m: grid.lattice.position([x + grid.rect.x as f64, y + grid.rect.y as f64]),
                height_m: self.heights.bilinear(at),
                width_m: 0.25 * grid.spacing_m() as f32,
            };
            let path = |(id, line): (u64, Vec<Point>)| Path {
                id,
                vertices: line.into_iter().map(vertex).collect(),
                attributes: attributes.into(),
            };
            Paths((1..).zip(all).map(path).collect())
        };
        let beds =
            self.rivers.iter().map(|cells| cells.iter().map(|&cell| self.point(cell)).collect());
        let rivers = lines(beds.collect(), &[("into", Attribute::Text("sea".into()))]);
        [lines(self.ridges.clone(), &[]), rivers]
    }
}
