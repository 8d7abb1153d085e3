//! What the page shows of a world.

mod documents;
mod ground;
mod layers;
mod standing;

pub use documents::{floor, still, table};
pub use ground::{ground, materials};
pub use layers::{probe, sample, show};
pub use standing::standing;

use crate::model::Model;
use landwright_core::limits::{MAX_OFFSET, MAX_SIZE};
use landwright_core::{Error, Grid, Lattice, Rect, Result};
use serde::Deserialize;

/// Along a side of one view.
const MOST_SAMPLES: usize = 1024;

/// Some samples, of `size` along the world's longer side. They may lie beyond its edges.
#[derive(Deserialize)]
pub struct Window {
    size: u64,
    x: i64,
    y: i64,
    width: usize,
    height: usize,
}

impl Window {
    fn grid(&self, model: &Model) -> Result<Grid> {
        let &Self { size, x, y, width, height } = self;
        let frame = model.evaluator.frame();
        let furthest = if frame.is_endless { MAX_OFFSET as u64 } else { size };
        let fits = (1..=MAX_SIZE).contains(&size)
            && [width, height].iter().all(|side| (1..=MOST_SAMPLES).contains(side));
        if !fits || x.unsigned_abs().max(y.unsigned_abs()) > furthest {
            let help = format!("ask for up to {MOST_SAMPLES} samples a side, within the world");
            return Err(Error::input("this view is past the limits", help));
        }
        let [width_m, height_m] = frame.extent_m;
        Ok(Grid {
            lattice: Lattice {
                origin_m: [0.0, height_m],
                spacing_m: width_m.max(height_m) / size as f64,
            },
            rect: Rect { x, y, width, height },
        })
    }

    /// The whole world, or an endless one's default view.
    fn whole(model: &Model, size: u64) -> Self {
        let extent_m = model.evaluator.frame().extent_m;
        let [width, height] = extent_m
            .map(|side_m| (size as f64 * side_m / extent_m[0].max(extent_m[1])).ceil() as usize);
        Self { size, x: 0, y: 0, width, height }
    }
}
