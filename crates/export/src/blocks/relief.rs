//! A height map as columns of voxels.

use super::{Limits, Placing, filled, kinds};
use crate::session::Session;
use crate::texels::each_block;
use landwright_core::{Grid, Result};
use landwright_field::StretchedGrid;
use landwright_formats::voxels::Voxels;
use landwright_shading::materials::{COUNT, DIRT, FOREST, GRASS, ROCK};

/// The voxels of a column's cover, with the top one.
const SOIL: i64 = 3;

/// Layers count from 0 for the first over sea level.
#[derive(Clone, Copy, Default)]
struct Column {
    /// Its highest layer of ground, and of water. `None` lies outside the data.
    tops: Option<[i64; 2]>,
    material: usize,
}

pub struct VoxelRelief {
    columns: Vec<Column>,
    grid: Grid,
    voxel_m: [f64; 2],
}

impl VoxelRelief {
    /// The layers of the lowest column.
    pub const BASE: usize = 4;

    pub fn sample(session: &Session, grid: &Grid, exaggeration: f32) -> Result<Self> {
        let (sheet, land, high_m) =
            (StretchedGrid::of(*grid), session.land, grid.spacing_m() / f64::from(exaggeration));
        let fields = [
            &[land.height()?, land.water()?.depth().clone()][..],
            &land.materials()?.basic_shares()[..],
        ]
        .concat();
        let mut columns = vec![Column::default(); grid.rect.area()];
        each_block(session, (&sheet, sheet.rect()), &fields, |block| {
            block.fill(&mut columns, |x, y| {
                let (z, depth_m) = (block.at(0, x, y), block.at(1, x, y));
                let top = |z: f32| (f64::from(z) / high_m).round().clamp(-1e9, 1e9) as i64 - 1;
                // However shallow water is, it has one voxel.
                let tops = if depth_m > 0.0 {
                    [top(z).min(top(z + depth_m) - 1), top(z + depth_m)]
                } else {
                    [top(z); 2]
                };
                let material = (0..COUNT)
                    .rev()
                    .max_by(|&a, &b| block.at(2 + a, x, y).total_cmp(&block.at(2 + b, x, y)))
                    .unwrap_or(0);
                Column { tops: (!z.is_nan()).then_some(tops), material }
            })
        })?;
        Ok(Self { columns, grid: *grid, voxel_m: [grid.spacing_m(), high_m] })
    }

    pub fn voxels(&self, limits: &Limits) -> Result<(Voxels, Placing)> {
        let tops = || self.columns.iter().filter_map(|column| column.tops);
        let bottom = tops().map(|[ground, _]| ground).min().unwrap_or(0) + 1 - Self::BASE as i64;
        let size = [
            self.grid.rect.width,
            self.grid.rect.height,
            (tops().map(|[_, top]| top).max().unwrap_or(0) + 1 - bottom) as usize,
        ];
        limits.check(size)?;
        let cells = filled(size, |[x, y, z]| {
            let (Column { tops, material }, z) = (self.columns[y * size[0] + x], z as i64 + bottom);
            let Some([ground, top]) = tops.filter(|&[_, top]| z <= top) else { return 0 };
            1 + match ground - z {
                ..0 => COUNT,
                0 if top == ground => material,
                0..SOIL if [GRASS, FOREST].contains(&material) => DIRT,
                0..SOIL => material,
                _ => ROCK,
            } as u8
        });
        Ok((
            Voxels { size, blocks: kinds::ground().collect(), cells },
            Placing { voxel_m: self.voxel_m, sea_level: Some(-bottom) },
        ))
    }
}
