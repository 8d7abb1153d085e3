//! Samples a tile block by block, and keeps only the bytes that its files need.

use crate::session::Session;
use landwright_core::maths::byte;
use landwright_core::{Raster, Rect, Result};
use landwright_field::{Cache, Engine, Field, StretchedGrid};
use landwright_shading::materials::quantise_row;
use landwright_shading::normals::Convention;
use landwright_shading::{MOST_LAYERS, Materials};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// About this many samples along a block's side. Materials need some thirty rasters at once.
/// A small sheet takes half that: the build's own outputs have already paid for its ladder, and so for the wide halos.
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
    /// For each layer. Those of a sample add up to 255.
    pub weights: Vec<Vec<u8>>,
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
        [byte(self.at(first, x, y)), byte(self.at(first + 1, x, y)), byte(self.at(first + 2, x, y))]
    }

    /// Sets its own part of a tile's items, by their column and row in the block.
    pub fn fill<T: Send>(&self, items: &mut [T], item: impl Fn(usize, usize) -> T + Sync) {
        let rows =
            items.par_chunks_mut(self.tile_width).skip(self.rect.y as usize).take(self.rect.height);
        rows.enumerate().for_each(|(y, row)| {
            let own = row[self.rect.x as usize..][..self.rect.width].iter_mut();
            own.enumerate().for_each(|(x, own)| *own = item(x, y));
        });
    }

    /// The same for the weights of the layers whose shares are the fields from the `first`.
    fn fill_weights(&self, layers: &mut [Vec<u8>], first: usize) {
        let Rect { x, y, width, height } = self.rect;
        let mut layers = Vec::from_iter(
            layers.iter_mut().map(|layer| layer.chunks_mut(self.tile_width).skip(y as usize)),
        );
        let next_row = |_| {
            Vec::from_iter(
                layers.iter_mut().filter_map(|rows| Some(&mut rows.next()?[x as usize..][..width])),
            )
        };
        Vec::from_iter((0..height).map(next_row)).into_par_iter().enumerate().for_each(
            |(y, mut bytes)| {
                let shares = self
                    .rasters
                    .iter()
                    .skip(first)
                    .take(bytes.len())
                    .map(|raster| &raster.row(y + 1)[1..=width]);
                quantise_row(&Vec::from_iter(shares), &mut bytes);
            },
        );
    }
}

/// Shows `visit` each block of a tile in turn.
pub fn each_block(
    session: &Session,
    (sheet, tile): (&StretchedGrid, Rect),
    fields: &[Field],
    mut visit: impl FnMut(&Block),
) -> Result<()> {
    // Each block then finds the memory that the last has freed.
    let engine = Engine { keeps_stages: false, ..session.engine.clone() };
    let block = if sheet.rect().area() < 2 * BLOCK * BLOCK { BLOCK / 2 } else { BLOCK };
    let spans = |range: Range<i64>, length: usize| {
        let side = length.div_ceil(((length + block / 2) / block).max(1));
        range.clone().step_by(side).map(move |start| start..range.end.min(start + side as i64))
    };
    for rows in spans(tile.rows(), tile.height) {
        for columns in spans(tile.columns(), tile.width) {
            let rect = Rect::spanning(columns, rows.clone());
            if sheet.rect().area() > 4 * BLOCK * BLOCK {
                session.engine.forget_windows();
                session.engine.cache.shrink_to(Cache::KEPT_BYTES);
            }
            let rasters = sheet.sample(fields, rect.padded(1), &engine)?;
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
            weights: (0..layers).map(|_| vec![0; tile.area()]).collect(),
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
            block.fill_weights(&mut texels.weights, 4);
            block.fill(&mut texels.colours, |x, y| block.colour(1, x, y));
        })?;
        Ok(texels)
    }

    /// Those of one sample. Past the last layer they are 0.
    pub fn weights(&self, sample: usize) -> [u8; MOST_LAYERS] {
        let mut own = [0; MOST_LAYERS];
        own.iter_mut().zip(&self.weights).for_each(|(own, layer)| *own = layer[sample]);
        own
    }

    /// A picture of some layers' weights, from the `first`. Those past the last are 0.
    pub fn weight_map<const N: usize>(&self, first: usize) -> Vec<[u8; N]> {
        let mut pixels = vec![[0; N]; self.heights_m.len()];
        for (channel, layer) in self.weights.iter().skip(first).take(N).enumerate() {
            pixels.iter_mut().zip(layer).for_each(|(pixel, &weight)| pixel[channel] = weight);
        }
        pixels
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
        self.weights.iter_mut().for_each(|layer| repeat(layer, self.width, area));
        repeat(&mut self.colours, self.width, area);
    }
}
