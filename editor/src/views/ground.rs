//! Tiles of terrain and the textures of its materials, for the 3D view.

use super::Window;
use crate::model::Model;
use landwright_core::maths::{byte, max};
use landwright_core::{Error, Raster, Result};
use landwright_export::material_textures;
use landwright_field::Engine;
use landwright_nodes::NODES;
use landwright_shading::materials::{COUNT, MATERIALS};
use landwright_values::Shown;
use serde_json::json;

/// Pixels along a material's texture.
const TEXTURE_SIZE: usize = 256;

/// The heights of the top of the ground or its water, as f32, at every second corner of the window's cells.
/// Then four pictures with a rim of one sample: the colour, the slopes and the water, and the two of weights.
///
/// A corner is the mean of the four samples around it, so neighbours agree on their common edge.
pub fn ground(model: &Model, stamp: &str, window: &Window, engine: &Engine) -> Result<Shown> {
    model.ground_stamp().filter(|own| own == stamp).ok_or_else(Error::cancelled)?;
    let (land, grid) = (model.land(engine), window.grid(model)?.padded(2));
    let fields =
        [vec![land.height()?, land.water()?.depth().clone()], land.materials()?.basic()].concat();
    let rasters = engine.sample_all(&fields, &grid)?;
    let (width, height, cell_m) = (grid.rect.width, grid.rect.height, grid.spacing_m() as f32);
    // What lies outside an import's data is level, at 0.
    let top = Raster::from_fn(width, height, |x, y| {
        Some(rasters[0].at(x, y) + max(0.0, rasters[1].at(x, y)))
            .filter(|z| !z.is_nan())
            .unwrap_or(0.0)
    });

    let corners =
        (2..height - 1).step_by(2).flat_map(|y| (2..width - 1).step_by(2).map(move |x| (x, y)));
    let mut bytes: Vec<u8> = corners
        .flat_map(|(x, y)| {
            (0.25 * ((top.at(x - 1, y - 1) + top.at(x, y - 1)) + (top.at(x - 1, y) + top.at(x, y))))
                .to_le_bytes()
        })
        .collect();
    let mut add = |pixel: &dyn Fn(usize, usize) -> [f32; 4]| {
        (1..height - 1)
            .for_each(|y| (1..width - 1).for_each(|x| bytes.extend(pixel(x, y).map(byte))));
    };
    let read = |first: usize, x: usize, y: usize| {
        [0, 1, 2, 3].map(|index| rasters.get(first + index).map_or(1.0, |raster| raster.at(x, y)))
    };
    add(&|x, y| {
        if rasters[0].at(x, y).is_nan() { [0.45, 0.47, 0.5, 1.0] } else { read(2 + COUNT, x, y) }
    });
    add(&|x, y| {
        let [east, south] =
            [top.at(x - 1, y) - top.at(x + 1, y), top.at(x, y - 1) - top.at(x, y + 1)]
                .map(|fall| fall / (2.0 * cell_m));
        let length = (1.0 + east * east + south * south).sqrt();
        let depth_m = max(0.0, rasters[1].at(x, y));
        // 128 is level. A brook that is far narrower than a cell wets only a part of it.
        [
            (128.0 + 127.0 * east / length) / 255.0,
            (128.0 + 127.0 * south / length) / 255.0,
            depth_m / (depth_m + 0.02 + 0.03 * cell_m),
            1.0,
        ]
    });
    add(&|x, y| read(2, x, y));
    add(&|x, y| read(6, x, y));
    Ok(Shown { head: json!(null), bytes })
}

/// For each material, its colour with its height. Then for each, its normal.
pub fn materials(engine: &Engine) -> Result<Shown> {
    let textures = material_textures(TEXTURE_SIZE, &NODES, engine)?;
    let texels = || textures.iter().flatten();
    let bytes = texels()
        .flat_map(|&[r, g, b, height, ..]| [r, g, b, height])
        .chain(texels().flat_map(|&[.., x, y, z]| [x, y, z, u8::MAX]));
    Ok(Shown {
        head: json!({ "size": TEXTURE_SIZE, "widths": MATERIALS.each_ref().map(|material| material.tile_m) }),
        bytes: bytes.collect(),
    })
}
