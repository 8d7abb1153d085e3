//! All that a game needs of one piece of ground.

use crate::Exportable;
use landwright_core::{Grid, Rect, Result};
use landwright_field::{Engine, Field, StretchedGrid};
use landwright_flora::{Planting, Plants};
use landwright_shading::Materials;
use landwright_shading::materials::quantise;
use std::sync::Arc;

/// Samples are in rows from north to south. What was not asked for is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    /// One more than the window each way: its last column and row are its neighbours' first.
    pub width: usize,
    pub height: usize,
    pub cell_size_m: f64,
    /// Where its first sample lies, in metres east and north.
    pub north_west_m: [f64; 2],
    pub heights_m: Vec<f32>,
    /// The depth of the water over the ground.
    pub water_m: Vec<f32>,
    pub materials: Vec<String>,
    /// For each sample, one for each of the materials. They add up to 255.
    pub weights: Vec<u8>,
    /// Those between its outer samples. No plant is in two chunks.
    pub plants: Vec<Plant>,
}

/// It stands on the chunk's own heights.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plant {
    /// As in an export's `plants.csv`.
    pub model: Arc<str>,
    /// East, north and up.
    pub position_m: [f64; 3],
    /// Anticlockwise from above.
    pub yaw_deg: f32,
    pub scale: f32,
    /// The way that it leans.
    pub up: [f32; 3],
}

/// What can be left out of a chunk.
#[derive(Clone, Copy)]
pub struct ChunkParts {
    pub water: bool,
    pub materials: bool,
    pub plants: bool,
}

/// What a world's chunks are made from.
pub struct ChunkSource {
    height: Field,
    water: Field,
    materials: Materials,
    plants: Option<Plants>,
}

impl ChunkSource {
    /// This runs a bounded world's simulations.
    pub fn new(land: &Exportable) -> Result<Self> {
        land.sources.require_height()?;
        Ok(Self {
            height: land.height()?,
            water: land.water()?.depth().clone(),
            materials: land.materials()?,
            plants: land.plants()?,
        })
    }

    pub fn chunk(&self, window: &Grid, parts: ChunkParts, engine: &Engine) -> Result<Chunk> {
        let rect @ Rect { width, height, .. } =
            Rect { width: window.rect.width + 1, height: window.rect.height + 1, ..window.rect };
        let (grid, sheet) = (window.with_rect(rect), StretchedGrid::of(window.with_rect(rect)));
        let mut chunk = Chunk {
            width,
            height,
            cell_size_m: grid.spacing_m(),
            north_west_m: sheet.position_m([0.0; 2]),
            ..Chunk::default()
        };
        // Plants come first: they read the widest ground, which then serves the rest.
        if let Some(plants) = self.plants.as_ref().filter(|_| parts.plants) {
            let planting =
                Planting { plants, height: &self.height, sheet, bounds_m: sheet.corners_m() };
            planting.stream(engine, listed, |batch| {
                chunk.plants.extend(batch);
                Ok(())
            })?;
        }
        let shares = if parts.materials { self.materials.shares() } else { &[] };
        let water = parts.water.then_some(&self.water);
        let fields = Vec::from_iter(shares.iter().chain([&self.height]).chain(water).cloned());
        let rasters = engine.sample_all(&fields, &grid)?;
        let (shares, ground) = rasters.split_at(shares.len());
        chunk.heights_m.clone_from(&ground[0].values);
        chunk.water_m.extend(ground[1..].iter().flat_map(|water| &water.values));
        if parts.materials {
            chunk
                .materials
                .extend(self.materials.layers.iter().map(|layer| layer.name.to_string()));
            chunk.weights = vec![0; rect.area() * shares.len()];
            for (sample, weights) in chunk.weights.chunks_mut(shares.len()).enumerate() {
                quantise(|layer| shares[layer].values[sample], weights);
            }
        }
        Ok(chunk)
    }
}

fn listed(batch: landwright_flora::Batch) -> Vec<Plant> {
    let forms = |(species, _): &(Arc<landwright_flora::Species>, f32)| {
        Vec::from_iter(
            (0..species.forms())
                .map(|form| species.listed(form))
                .map(|(name, size)| (Arc::<str>::from(name), size)),
        )
    };
    let models = Vec::from_iter(batch.species.iter().map(forms));
    let own = |(plant, ground_m): &(landwright_flora::Plant, f32)| {
        let ((model, size), [x, y]) =
            (&models[usize::from(plant.species)][usize::from(plant.form)], plant.position_m);
        Plant {
            model: model.clone(),
            position_m: [x, y, (*ground_m).into()],
            yaw_deg: plant.turn.to_degrees(),
            scale: plant.scale * size,
            up: plant.up().into(),
        }
    };
    batch.plants.iter().map(own).collect()
}
