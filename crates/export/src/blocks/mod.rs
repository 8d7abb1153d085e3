//! Levels, volumes and terrain as voxels.

mod kinds;
mod level;
mod relief;

pub use kinds::{choose, read_choices};
pub use level::of_level;
pub use relief::VoxelRelief;

use crate::session::Session;
use landwright_core::{Error, Grid, Result};
use landwright_formats::voxels::Voxels;
use landwright_shading::materials::COUNT;
use landwright_voxels::model::columns;
use landwright_voxels::{Matter, ROCKS};
use rayon::prelude::*;

const MOST_VOXELS: usize = 1 << 29;

/// What a format holds.
pub struct Limits {
    pub holder: &'static str,
    pub sides: [usize; 3],
}

/// Where voxels lie in the world.
pub struct Placing {
    /// The width of one, and its height.
    pub voxel_m: [f64; 2],
    /// The layers under it.
    pub sea_level: Option<i64>,
}

impl Limits {
    pub fn check(&self, size: [usize; 3]) -> Result<()> {
        let [width, length, height] = size;
        let count = size.iter().map(|&side| side as f64).product::<f64>();
        let by_sides =
            (0..3).map(|axis| self.sides[axis] as f64 / size[axis] as f64).fold(1.0, f64::min);
        let scale = by_sides.min(libm::cbrt(MOST_VOXELS as f64 / count));
        if scale >= 1.0 {
            return Ok(());
        }
        let [widest, longest, highest] = self.sides;
        Err(Error::input(
            format!(
                "{width} by {length} by {height} voxels are too many: {} holds {widest} by {longest} by {highest}, and {MOST_VOXELS} in all",
                self.holder
            ),
            format!(
                "export a --window; for terrain, a --size of about {} works",
                (width as f64 * scale).floor().max(1.0)
            ),
        ))
    }
}

/// Voxels from a function of the column, the row and the layer.
fn filled(size: [usize; 3], block: impl Fn([usize; 3]) -> u8 + Sync) -> Vec<u8> {
    let mut cells = vec![0; size.iter().product()];
    cells.par_chunks_mut(size[0]).enumerate().for_each(|(row, cells)| {
        cells
            .iter_mut()
            .enumerate()
            .for_each(|(x, cell)| *cell = block([x, row % size[1], row / size[1]]));
    });
    cells
}

/// A voxel for each of a volume's cells, up to the highest that holds anything.
pub fn of_volume(session: &Session, view: &Grid, limits: &Limits) -> Result<(Voxels, Placing)> {
    let volume = session.land.surface()?.expect("the export was checked").volume;
    let (rect, sea) = (columns(&volume, view), volume.sea());
    if rect.area() == 0 {
        let help = "leave --window out, or move it";
        return Err(Error::input("this window misses the volume", help));
    }
    let tops = rect
        .rows()
        .into_par_iter()
        .map(|y| rect.columns().map(|x| volume.tree.top([x as i32, y as i32]) as usize).max());
    let size = [
        rect.width,
        rect.height,
        1 + tops.max().flatten().unwrap_or(0).max(sea.unwrap_or(0.0) as usize),
    ];
    limits.check(size)?;
    let cells = filled(size, |[x, y, z]| {
        match volume.matter([rect.x as i32 + x as i32, rect.y as i32 + y as i32, z as i32], sea) {
            Matter::Air => 0,
            Matter::Cover(material) => 1 + material,
            Matter::Sea => 1 + COUNT as u8,
            Matter::Rock(kind) => 2 + COUNT as u8 + kind,
        }
    });
    let rock = |kind: usize| {
        let [red, green, blue] = volume
            .geology
            .colour((kind as f32 + 0.5) / ROCKS as f32)
            .to_array()
            .map(landwright_core::maths::byte);
        kinds::block(&format!("bed{}", kind + 1), [red, green, blue, u8::MAX])
    };
    let blocks = kinds::ground().chain((0..ROCKS).map(rock)).collect();
    Ok((
        Voxels { size, blocks, cells },
        Placing { voxel_m: [volume.grid.spacing_m(); 2], sea_level: Some(volume.sunk) },
    ))
}
