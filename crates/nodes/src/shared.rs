//! Parameters that many nodes have.

use landwright_core::limits::{MAX_SIDE, MAX_SIZE};
use landwright_core::{Grid, Lattice, Raster, Result, hash};
use landwright_field::Field;
use landwright_graph::{Beds, Context, Frame, params};
use landwright_noise::{Basis, Noise};
use landwright_sketch::{Drawing, Guides};
use landwright_terrain::Topology;
use landwright_terrain::rock::Strata;
use std::sync::Arc;

params! {
    /// Limits a filter to part of the world.
    pub struct Masked {
        /// Where the node acts: 0 leaves the input as it is, and 1 gives the full effect.
        mask: Field = 1 => hard(0, 1),
    }
}

impl Masked {
    pub fn apply(&self, input: &Field, filtered: &Field) -> Field {
        input.mix(filtered, &self.mask)
    }
}

params! {
    /// The lattice of a node that runs once over the whole world.
    pub struct Whole {
        /// Cells across the world on this node's own lattice. Left out, it is that of the file or
        /// simulation that the input comes from, or else the world's default size.
        resolution: Option<usize> => usual(256, 2048) hard(1, MAX_SIDE as u32),
    }
}

impl Whole {
    /// The lattice, and the input's samples on it.
    pub fn sample(&self, input: &Field, cx: &Context) -> Result<(Grid, Arc<Raster>)> {
        let grid = cx.lattice(self.resolution, input)?;
        let [samples] = cx.engine.sample([input], &grid)?;
        Ok((grid, samples))
    }
}

params! {
    /// The lattice of a node that runs around each window.
    pub struct OwnCells {
        /// The width of this node's own cells, which is adjusted to fit the world. Left out, they are those
        /// of the file or simulation that the input comes from, or else those of the world's default size.
        cell_size: Option<f64> => unit("m") usual(2, 200) hard(1e-3, 1e8),
    }
}

impl OwnCells {
    /// The whole world with its margin, or the default view of an endless one.
    pub fn grid(&self, input: &Field, cx: &Context) -> Result<Grid> {
        let Some(cell_m) = self.cell_size else { return cx.lattice(None, input) };
        cx.takes_as_flat();
        let widest_m = cx.frame.extent_m[0].max(cx.frame.extent_m[1]) + 2.0 * cx.frame.margin_m;
        if widest_m / cell_m > MAX_SIZE as f64 {
            let help = format!("use cells of at least {} m", widest_m / MAX_SIZE as f64);
            return Err(cx.invalid("cell_size", "these cells are too small for this world", help));
        }
        let narrowest_m = cx.frame.extent_m[0].min(cx.frame.extent_m[1]);
        if cell_m > narrowest_m {
            return Err(cx.invalid(
                "cell_size",
                "these cells are wider than the world",
                format!("use at most {narrowest_m} m"),
            ));
        }
        let grid = cx.frame.grid((cx.frame.extent_m[0] / cell_m).round().max(1.0) as usize);
        Ok(grid.padded((cx.frame.margin_m / grid.spacing_m()).ceil() as usize))
    }
}

params! {
    /// What erosion cuts into.
    pub struct Rock {
        /// Beds of hard and soft rock, from `strata`.
        strata: Option<Beds>,
    }
}

impl Rock {
    /// `fields`, and then those that [`Self::on`] needs.
    pub fn after(&self, fields: impl IntoIterator<Item = Field>) -> Vec<Field> {
        fields.into_iter().chain(self.strata.iter().flat_map(|beds| beds.fields.clone())).collect()
    }

    /// From the samples of what [`Self::after`] gave.
    pub fn on(&self, samples: &[Arc<Raster>]) -> Option<Strata> {
        self.strata.as_ref().map(|beds| beds.on(&samples[samples.len() - 2..]))
    }
}

params! {
    /// What a simulation must respect.
    pub struct Guided {
        /// A drawing to keep to, from `draw`.
        drawing: Option<Arc<Drawing>>,
    }
}

impl Guided {
    /// Gives `ground` the drawing's coast and sites, if there is one. `sea` finds the sea.
    pub fn guides(
        &self,
        lattice: &impl Topology,
        ground: &mut Raster,
        sea: impl FnOnce(&Raster) -> Vec<bool>,
    ) -> Guides {
        Guides::new(self.drawing.as_deref().unwrap_or(&Drawing::default()), lattice, ground, sea)
    }
}

/// The lattice of the world's default size, halved or doubled until its cells are just within a width.
pub fn halved_to(frame: &Frame, widest_m: f64) -> Lattice {
    let usual = frame.grid(frame.size).lattice;
    usual.scaled(libm::exp2(libm::log2(widest_m / usual.spacing_m).floor()))
}

/// Simplex noise of about ±1 for a node's own use. `draw` tells its noises apart.
pub fn own_noise(
    cx: &Context,
    (seed, draw): (u64, u64),
    wavelength_m: f64,
    octaves: usize,
    gain: f32,
) -> Field {
    let noise =
        Noise::fbm(Basis::Simplex, hash::derive(seed, draw), wavelength_m.max(1e-3), octaves);
    cx.noise(Noise { gain, ..noise }, vec![])
}

/// Noise of about ±1 that makes a border ragged at every size. It is Perlin's, which is fastest.
pub fn raggedness(cx: &Context, (seed, draw): (u64, u64), wavelength_m: f64) -> Field {
    let noise = Noise::fbm(Basis::Perlin, hash::derive(seed, draw), wavelength_m, 17);
    cx.noise(Noise { gain: 0.7, lacunarity: 2.13, amplitude: 1.3, ..noise }, vec![])
}

/// Refuses settings whose product is more work than anyone would wait for.
pub fn check_work(cx: &Context, key: &str, (what, amount): (&str, f64), most: f64) -> Result<()> {
    let message = || format!("{what} come to {amount:.2e}");
    let refusal = || cx.invalid(key, message(), format!("lower them, to at most {most:e}"));
    (amount <= most).then_some(()).ok_or_else(refusal)
}
