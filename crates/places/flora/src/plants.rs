//! Storeys of plants over endless land.

use crate::{Species, Stand};
use landwright_core::{Error, Point, Result};
use landwright_field::Field;
use std::sync::Arc;
/// The places of plants that one request may try.
const MOST_PLACES: f64 = 2e8;

/// Each with its abundance.
#[derive(Clone, Default)]
pub struct Flora(pub Vec<(Arc<Species>, f32)>);

#[derive(Clone)]
pub struct Plants {
    /// The highest storey first.
    pub stands: Vec<Arc<Stand>>,
    /// The ground.
    pub height: Field,
    /// The share of it that the highest storey takes.
    pub cover: Field,
}

/// A plant that grows taller is a tree.
const TREE_M: f32 = 5.0;

impl Plants {
    /// The cover, if the highest storey has trees.
    pub fn tree_cover(&self) -> Option<&Field> {
        let is_tree = |(own, _): &(Arc<Species>, f32)| {
            own.traits.height_m > TREE_M && own.traits.needs.least_soil_m > 0.0
        };
        self.stands.first()?.ecosystem.species.iter().any(is_tree).then_some(&self.cover)
    }

    /// Whether any storey leans with the ground.
    pub fn is_tilted(&self) -> bool {
        self.stands.iter().any(|stand| stand.ecosystem.tilt > 0.0)
    }

    /// Squares of the world's own, no wider than `widest_m`, cut to some bounds. Each has its storey.
    pub fn blocks(
        &self,
        bounds_m @ [low, high]: [Point; 2],
        widest_m: f64,
    ) -> Result<Vec<(usize, [Point; 2])>> {
        // A thin strip costs as much as its halo.
        let places = |spacing_m: f64| {
            (0..2).map(|axis| ((high[axis] - low[axis]) / spacing_m).max(100.0)).product::<f64>()
        };
        if self.stands.iter().map(|stand| 0.63 * places(stand.ecosystem.spacing_m)).sum::<f64>()
            > MOST_PLACES
        {
            return Err(Error::input(
                format!("this land has more than {} million places for plants", MOST_PLACES / 1e6),
                "build it in windows, or raise the `spacing` of `scatter`",
            ));
        }
        let cut = |(storey, stand): (usize, &Arc<Stand>)| {
            squares(bounds_m, stand.block_m().min(widest_m)).map(move |square| (storey, square))
        };
        Ok(self.stands.iter().enumerate().flat_map(cut).collect())
    }
}

/// The squares of a side that meet some bounds, cut to them.
pub fn squares([low, high]: [Point; 2], side_m: f64) -> impl Iterator<Item = [Point; 2]> {
    let spans = move |axis: usize| {
        let edge = move |index: i64| (index as f64 * side_m).clamp(low[axis], high[axis]);
        let indices = (low[axis] / side_m).floor() as i64 - 1..=(high[axis] / side_m).ceil() as i64;
        indices.map(move |index| [edge(index), edge(index + 1)]).filter(|[from, to]| from < to)
    };
    spans(1).flat_map(move |[south, north]| {
        spans(0).map(move |[west, east]| [[west, south], [east, north]])
    })
}
