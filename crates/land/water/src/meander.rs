//! Rivers that wander over their plains, worked out for each window.

use crate::{Lines, PathSource, Valleys, Watered};
use landwright_core::{Grid, Paths, Raster, Result};
use landwright_field::{Engine, Field};
use landwright_graph::Context;
use landwright_terrain::rivers::{Descent, Meandering, Meanders};
use std::sync::Arc;

/// The rivers may be this many of their own widths long, in all.
const MOST_WIDTHS: f64 = 2e6;

/// Rivers are read in the detail of cells this many mean widths across. They have no finer bends.
const DETAIL_WIDTHS: f64 = 1.5;

/// As in [`Meandering`].
#[derive(Clone, Copy)]
pub struct Wandering {
    pub valley_m: f32,
    pub wavelength: f64,
    pub steps: usize,
    pub least_width_m: f64,
    pub seed: u64,
}

impl Wandering {
    /// Also gives the oxbows.
    pub fn apply(
        self,
        source: &Lines,
        freedom: &Field,
        valleys: &Valleys,
        cx: &Context,
    ) -> Result<(Watered, Lines)> {
        let (grid, [ground, freedom]) = valleys.sample(freedom, cx)?;
        let rivers = source.near(&grid, 0.0, cx.engine)?;
        let [widths, mean_width_m] = Meanders::measure(&rivers);
        if widths > MOST_WIDTHS {
            let message = format!("these rivers are more than {MOST_WIDTHS} of their widths long");
            return Err(cx.invalid(
                "rivers",
                message,
                "give them a greater `catchment` or `width`",
            ));
        }
        // The ground's valleys follow every bend that the rivers have, so no line may cut across those.
        let lattice =
            grid.lattice.scaled((DETAIL_WIDTHS * mean_width_m / grid.spacing_m()).min(1.0));
        let rivers = source.near(&Grid::around(lattice, grid.bounds_m()), 0.0, cx.engine)?;
        cx.holds(8 * rivers.bytes() + ground.bytes() + freedom.bytes());
        let meanders = Meanders::new(Arc::unwrap_or_clone(rivers));
        let plains =
            Arc::new(Plains { meanders, grid, ground, freedom, law: self, name: cx.name() });
        let lines = |wanted| Arc::new(Channels { plains: plains.clone(), wanted });
        let cut = valleys.cut(valleys.height.clone(), lines([true; 2]), cx)?;
        Ok((Watered { rivers: lines([true, false]), ..cut }, lines([false, true])))
    }
}

/// The rivers, and what they wander over.
struct Plains {
    meanders: Meanders,
    grid: Grid,
    ground: Arc<Raster>,
    freedom: Arc<Raster>,
    law: Wandering,
    name: Arc<str>,
}

struct Channels {
    plains: Arc<Plains>,
    /// Whether it gives the rivers, and whether the oxbows.
    wanted: [bool; 2],
}

impl PathSource for Channels {
    fn near(&self, window: &Grid, margin_m: f64, engine: &Engine) -> Result<Arc<Paths>> {
        let Plains {
            grid,
            law: Wandering { valley_m, wavelength, steps, least_width_m, seed },
            ..
        } = *self.plains;
        let law = Meandering {
            ground_m: &|point| self.plains.ground.within(&grid, point),
            freedom: &|point| self.plains.freedom.within(&grid, point),
            valley_m,
            wavelength,
            steps,
            least_width_m,
            seed,
        };
        let report = |done| engine.report(&self.plains.name, done);
        let both = self.plains.meanders.near(&law, (window, margin_m), report)?;
        let wanted = both.into_iter().zip(self.wanted).filter(|(_, is_wanted)| *is_wanted);
        Ok(Arc::new(Paths(wanted.flat_map(|(paths, _)| paths.0).collect())))
    }

    fn descent(&self, _: &Grid) -> Descent {
        Descent::Winding
    }
}
