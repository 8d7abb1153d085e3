//! Biomes as a field of their numbers in a legend.

use crate::table::Table;
use landwright_core::{Class, Grid, Result};
use landwright_field::{Binary, Curve, Field, named};
use landwright_graph::Context;
use landwright_terrain::distance::to_marked;
use std::sync::Arc;

/// Water moistens the land this many cells away.
const DAMP_CELLS: usize = 48;

/// How far noise moves each of a table's axes: by a share of its value, and by an amount.
const RAGGEDNESS: [(f32, f32); 4] = [(0.08, 0.0), (0.0, 0.08), (0.0, 0.9), (0.12, 0.0)];

/// One of some named kinds at every position.
#[derive(Clone)]
pub struct Classes {
    /// A whole number, which counts from 0 along the legend.
    pub index: Field,
    pub legend: Arc<[Class]>,
}

/// The number of a class in a legend. It is added, or gives its colour to the one of its name.
pub fn enter(legend: &mut Vec<Class>, class: &Class) -> usize {
    let index = legend.iter().position(|known| known.name == class.name).unwrap_or(legend.len());
    legend.resize(legend.len().max(index + 1), class.clone());
    legend[index].colour = class.colour;
    index
}

impl Table {
    /// The number of each place's row. `along` gives the field of an axis, and `roughness` multiplies the noise on it.
    pub fn classify(
        &self,
        numbers: &[usize],
        along: impl Fn(usize) -> Result<Field>,
        (roughness, seed): (f32, u64),
        cx: &Context,
    ) -> Result<Field> {
        // Two noises serve all four axes, since tables seldom use more.
        let wavelength_m =
            cx.frame.planet.map_or(cx.frame.extent_m[0] / 24.0, |planet| planet.radius_m / 12.0);
        let noises = [0, 1].map(|draw| cx.raggedness((seed, draw), wavelength_m) * roughness);
        let mut bin = Field::from(0.0);
        for (axis, cuts) in self.cuts.iter().enumerate().filter(|(_, cuts)| !cuts.is_empty()) {
            let ((share, amount), value) = (RAGGEDNESS[axis], along(axis)?);
            let ragged = &value + (&value * share + amount) * &noises[axis % 2];
            bin = cuts.iter().fold(bin * (cuts.len() + 1) as f32, |bin, &cut| {
                bin + Field::from(cut).binary(Binary::LessOrEqual, &ragged)
            });
        }
        let points = self
            .rows
            .iter()
            .chain(self.rows.last())
            .enumerate()
            .map(|(bin, &row)| [bin as f32, numbers[row] as f32]);
        Ok(bin.through(Curve::new(points.collect(), false).expect("the bins are in order")))
    }
}

/// From 1 beside water of this depth to 0 far from it.
pub fn dampness(depth: Field, grid: Grid, cx: &Context) -> Field {
    let [moisture] = cx.process((grid, DAMP_CELLS), vec![depth], |_, inputs, _| {
        let ([depth], _) = named(inputs);
        let is_wet: Vec<bool> = depth.values.iter().map(|&depth| depth > 0.0).collect();
        Ok(vec![
            to_marked(depth.width, depth.height, &is_wet)
                .mapped(|cells| 1.0 - (cells / DAMP_CELLS as f32).min(1.0)),
        ])
    });
    moisture
}
