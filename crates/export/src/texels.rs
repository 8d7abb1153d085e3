//! Samples a tile block by block, and keeps only the bytes that its files need.

use crate::session::Session;
use landwright_core::maths::byte;
use landwright_core::{Raster, Rect, Result};
use landwright_field::{Cache, Field, StretchedGrid};
use landwright_shading::Materials;
use landwright_shading::materials::quantise;
use landwright_shading::normals::Convention;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// About this many samples along a block's side. Materials need some thirty rasters at once.
const BLOCK: usize = 1024;

/// What is wanted of a tile besides its heights.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub normals: Option<Convention>,
    pub materials: Option<&'a Materials>,
}

/// In rows from north to south. What was not wanted is empty.
pub struct Texels {
    pub width: usize,
    pub heights_m: Vec<f32>,
    pub normals: Vec<[u8; 3]>,
    /// Those of each sample's layers, which add up to 255.
    weights: Vec<u8>,
    layers: usize,
    pub colours: Vec<[u8; 3]>,
    /// Whether a cave breaks the ground. It comes with the materials, if the recipe has `holes`.
    pub holes: Vec<bool>,
}

/// The samples of some fields on one block of a tile, with a halo of one.
pub struct Block {
    rasters: Vec<Arc<Raster>>,
    /// Within the tile.
    rect: Rect,
    tile_width: usize,
}

impl Block {
    pub fn at(&self, field: usize, x: usize, y: usize) -> f32 {
        self.rasters[field].at(x + 1, y + 1)
    }

    /// The bytes of three fields, from the `first`.
    pub fn colour(&self, first: usize, x: usize, y: usize) -> [u8; 3] {
        [0, 1, 2].map(|channel| byte(self.at(first + channel, x, y)))
    }

    /// Sets its own part of a tile's items, by their column and row in the block.
    pub fn fill<T: Send>(&self, items: &mut [T], item: impl Fn(usize, usize) -> T + Sync) {
        self.fill_runs(items, 1, |x, y, own| own[0] = item(x, y));
    }

    /// The same, where each sample has a run of items.
    fn fill_runs<T: Send>(
        &self,
        items: &mut [T],
        run: usize,
        set: impl Fn(usize, usize, &mut [T]) + Sync,
    ) {
        let rows = items
            .par_chunks_mut(run * self.tile_width)
            .skip(self.rect.y as usize)
            .take(self.rect.height);
        rows.enumerate().for_each(|(y, row)| {
            let own = row.chunks_mut(run).skip(self.rect.x as usize).take(self.rect.width);
            own.enumerate().for_each(|(x, own)| set(x, y, own));
        });
    }
}

/// Shows `visit` each block of a tile in turn.
pub fn each_block(
    session: &Session,
    (sheet, tile): (&StretchedGrid, Rect),
    fields: &[Field],
    mut visit: impl FnMut(&Block),
) -> Result<()> {
    let spans = |range: Range<i64>, length: usize| {
        let side = length.div_ceil(((length + BLOCK / 2) / BLOCK).max(1));
        range.clone().step_by(side).map(move |start| start..range.end.min(start + side as i64))
    };
    for rows in spans(tile.rows(), tile.height) {
        for columns in spans(tile.columns(), tile.width) {
            let rect = Rect::spanning(columns, rows.clone());
            if sheet.rect().area() > 4 * BLOCK * BLOCK {
                session.engine.cache.shrink_to(Cache::KEPT_BYTES);
            }
            let rasters = sheet.sample(fields, rect.padded(1), &session.engine)?;
            visit(&Block { rasters, rect: rect.relative_to(&tile), tile_width: tile.width });
            session.advance(rect.area())?;
        }
    }
    Ok(())
}

impl Texels {
    pub fn sample(
        session: &Session,
        sheet: &StretchedGrid,
        tile: Rect,
        wanted: Wanted<'_>,
    ) -> Result<Self> {
        let count = |is_wanted: bool| if is_wanted { tile.area() } else { 0 };
        let holes = if wanted.materials.is_some() { session.land.holes()? } else { None };
        let layers = wanted.materials.map_or(0, |materials| materials.layers.len());
        let mut texels = Self {
            holes: vec![false; count(holes.is_some())],
            width: tile.width,
            heights_m: vec![0.0; tile.area()],
            normals: vec![[0; 3]; count(wanted.normals.is_some())],
            weights: vec![0; layers * tile.area()],
            layers,
            colours: vec![[0; 3]; count(layers > 0)],
        };
        let mut fields = vec![session.land.height()?];
        let steps_m = sheet.steps_m().map(|step_m| step_m as f32);
        fields
            .extend(wanted.materials.iter().flat_map(|own| [own.colour(), own.shares()].concat()));
        fields.extend(holes);
        each_block(session, (sheet, tile), &fields, |block| {
            block.fill(&mut texels.holes, |x, y| block.at(fields.len() - 1, x, y) >= 0.5);
            block.fill(&mut texels.heights_m, |x, y| block.at(0, x, y));
            if let Some(convention) = wanted.normals {
                block.fill(&mut texels.normals, |x, y| {
                    let is_known = !block.at(0, x, y).is_nan();
                    if is_known {
                        convention.at(&block.rasters[0], steps_m, x, y)
                    } else {
                        convention.colour([0.0; 2])
                    }
                    .map(byte)
                });
            }
            block.fill_runs(&mut texels.weights, layers.max(1), |x, y, weights| {
                quantise(|layer| block.at(4 + layer, x, y), weights)
            });
            block.fill(&mut texels.colours, |x, y| block.colour(1, x, y));
        })?;
        Ok(texels)
    }

    /// Those of one sample.
    pub fn weights(&self, sample: usize) -> &[u8] {
        &self.weights[sample * self.layers..][..self.layers]
    }

    /// A picture of some layers' weights, from the `first`. Those past the last are 0.
    pub fn weight_map<const N: usize>(&self, first: usize) -> Vec<[u8; N]> {
        let pixel = |own: &[u8]| {
            std::array::from_fn(|channel| own.get(first + channel).copied().unwrap_or(0))
        };
        self.weights.chunks(self.layers).map(pixel).collect()
    }

    /// Repeats its last row, as holes, until it has this many. It then has a map of holes in any case.
    pub fn pad(&mut self, rows: usize) {
        fn repeat<T: Copy>(items: &mut Vec<T>, width: usize, area: usize) {
            while !items.is_empty() && items.len() < area {
                items.extend_from_within(items.len() - width..);
            }
        }
        let area = rows * self.width;
        self.holes.resize(self.heights_m.len(), false);
        self.holes.resize(area, true);
        repeat(&mut self.heights_m, self.width, area);
        repeat(&mut self.normals, self.width, area);
        repeat(&mut self.weights, self.layers * self.width, self.layers * area);
        repeat(&mut self.colours, self.width, area);
    }
}
