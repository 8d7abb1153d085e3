//! A box of land in its place in the world.

use crate::arches::Arch;
use crate::caves::Cave;
use crate::tree::{BRICK, SAMPLES};
use crate::{Geology, ROCKS, Topsoil, Tree};
use glam::Vec3;
use landwright_core::maths::{clamp, smoothstep};
use landwright_core::{Cpu, Grid, Raster};
use landwright_noise::{Basis, Noise, Sampler};
use std::sync::Arc;

/// Cover lies no further than this under the height map, in cells.
const COVER_DEPTH: f32 = 2.5;

#[derive(Clone)]
pub struct Volume {
    /// Its columns. Layers lie as far apart as they do.
    pub grid: Grid,
    /// The layers below sea level, which may be negative.
    pub sunk: i64,
    pub tree: Tree,
    /// Whether its world has one.
    pub has_sea: bool,
    /// The height map that it was made from, in cells.
    pub ground: Arc<Raster>,
    pub geology: Arc<Geology>,
    pub cover: Option<Arc<Topsoil>>,
    pub caves: Vec<Cave>,
    pub arches: Vec<Arch>,
}

/// What one cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matter {
    Air,
    Sea,
    /// One of [`ROCKS`].
    Rock(u8),
    /// A material of the cover.
    Cover(u8),
}

impl Volume {
    pub fn cell_m(&self) -> f32 {
        self.grid.spacing_m() as f32
    }

    /// The height of the sea, if any ground lies under it.
    pub fn sea(&self) -> Option<f32> {
        let level = self.sunk as f32 - 0.5;
        (self.has_sea && self.ground.values.iter().any(|&z| z < level)).then_some(level)
    }

    /// East, north and up in the world.
    pub fn position_m(&self, place: Vec3) -> [f64; 3] {
        let Grid { lattice, rect } = self.grid;
        let [x, y] = lattice
            .position([rect.x as f64 + f64::from(place.x), rect.y as f64 + f64::from(place.y)]);
        [x, y, (f64::from(place.z) + 0.5 - self.sunk as f64) * lattice.spacing_m]
    }

    pub(crate) fn ground_at(&self, place: Vec3) -> f32 {
        self.ground.bilinear([place.x, place.y].map(f64::from))
    }

    /// Of the surface, in sRGB. Cover lies where it is level and near the height map.
    pub fn colour(&self, place: Vec3, normal: Vec3) -> Vec3 {
        let rock = self.geology.colour(self.geology.tone(place));
        let Some(cover) = &self.cover else { return rock };
        let [steep, level] = if cover.clings { [0.05, 0.35] } else { [0.62, 0.85] };
        let share = smoothstep(steep, level, normal.z)
            * smoothstep(2.0 * COVER_DEPTH, COVER_DEPTH, (self.ground_at(place) - place.z).abs());
        rock.lerp(
            cover
                .colours
                .each_ref()
                .map(|channel| channel.bilinear([place.x, place.y].map(f64::from)))
                .into(),
            share,
        )
    }

    /// `sea` is [`Self::sea`]. It floods every cave below it.
    pub fn matter(&self, [x, y, z]: [i32; 3], sea: Option<f32>) -> Matter {
        let place = Vec3::new(x as f32, y as f32, z as f32);
        if self.tree.at([x, y, z]) <= 0.0 {
            return if sea.is_some_and(|sea| place.z < sea) { Matter::Sea } else { Matter::Air };
        }
        let column = y as usize * self.ground.width + x as usize;
        match &self.cover {
            Some(cover)
                if self.tree.at([x, y, z + 1]) <= 0.0
                    && (self.ground.values[column] - place.z).abs() < COVER_DEPTH =>
            {
                Matter::Cover(cover.materials[column])
            }
            _ => {
                Matter::Rock((self.geology.tone(place) * ROCKS as f32).min(ROCKS as f32 - 1.0) as u8)
            }
        }
    }
}

/// Solid noise that never leaves ±1.
pub(crate) struct Lumps(Sampler, Cpu);

impl Lumps {
    /// `width` is that of the largest, in cells.
    pub fn new(seed: u64, width: f32, cpu: Cpu) -> Self {
        let noise = Noise {
            dimensions: 3,
            gain: 0.55,
            amplitude: 1.5,
            ..Noise::fbm(Basis::Perlin, seed, width.into(), 5)
        };
        Self(Sampler::new(&noise, 2.0), cpu)
    }

    /// In the order of a brick's samples.
    pub fn in_brick(&self, [x, y, z]: [usize; 3]) -> Vec<f32> {
        let (steps, mut lumps): ([f32; BRICK], _) =
            (std::array::from_fn(|step| step as f32), vec![0.0; SAMPLES]);
        self.0.grid(
            self.1,
            [x, y, z, 0].map(|at| at as f64),
            &[&steps, &steps, &steps],
            &mut lumps,
        );
        lumps.iter_mut().for_each(|lump| *lump = clamp(*lump, -1.0, 1.0));
        lumps
    }
}
