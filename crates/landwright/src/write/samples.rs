//! The samples of outputs on one block, and what their files need to know of all blocks.

use super::Named;
use landwright_core::maths::{byte, max, min};
use landwright_core::{Class, Grid, Raster, Result};
use landwright_field::{Engine, Field};
use landwright_graph::{Type, Value};
use landwright_values::Described;
use std::sync::Arc;

/// The fields that an output of this type is sampled as.
pub(crate) fn field_count(kind: Type) -> usize {
    kind.about().storage().channels()
}

/// Those of an output.
pub(crate) fn fields(kind: Type, value: &Value) -> &[Field] {
    &value.fields[..field_count(kind)]
}

/// A raster for each field of each output. They are sampled together, so that they share work.
pub(super) fn sample(
    values: &[Named],
    grid: &Grid,
    engine: &Engine,
) -> Result<Vec<Vec<Arc<Raster>>>> {
    let all: Vec<_> =
        values.iter().flat_map(|(output, value)| fields(output.kind, value)).cloned().collect();
    let mut rasters = engine.sample_all(&all, grid)?.into_iter();
    let own = |(output, _): &Named| rasters.by_ref().take(field_count(output.kind)).collect();
    Ok(values.iter().map(own).collect())
}

/// Packs four channels into bytes, or puts one of indices into the first. A pixel outside the data is clear.
pub(crate) fn pixels(channels: &[Arc<Raster>]) -> Vec<[u8; 4]> {
    if let [indices] = channels {
        return indices
            .values
            .iter()
            .map(|&index| [index as u8, 0, 0, if index.is_nan() { 0 } else { u8::MAX }])
            .collect();
    }
    let [red, green, blue, opacity] = [0, 1, 2, 3].map(|channel| &channels[channel].values);
    let pixel = |((&red, &green), (&blue, &opacity)): ((&f32, &f32), (&f32, &f32))| {
        let opacity = if red.is_nan() { 0.0 } else { opacity };
        let bits = |share: f32, place: u32| u32::from(byte(share)) << (8 * place);
        (bits(red, 0) | bits(green, 1) | bits(blue, 2) | bits(opacity, 3)).to_le_bytes()
    };
    red.iter().zip(green).zip(blue.iter().zip(opacity)).map(pixel).collect()
}

pub(crate) fn palette(legend: &[Class]) -> Vec<[u8; 4]> {
    legend.iter().map(|class| class.colour).collect()
}

/// The least and greatest sample. A zero is always positive, whichever of the two is met first.
pub(crate) fn range(raster: &Raster) -> Option<(f32, f32)> {
    raster.range().map(|(low, high)| (low + 0.0, high + 0.0))
}

/// Facts about an output's samples that add up over blocks in any order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Summary {
    pub range: Option<(f32, f32)>,
    /// Whether any sample is NaN, or any pixel less than opaque.
    pub has_gaps: bool,
}

impl Summary {
    pub fn of_field(raster: &Raster) -> Self {
        let has_gaps = raster.values.iter().fold(false, |any, value| any | value.is_nan());
        Self { range: range(raster), has_gaps }
    }

    pub fn of_image(pixels: &[[u8; 4]]) -> Self {
        Self {
            range: None,
            has_gaps: pixels.iter().fold(false, |any, &[.., alpha]| any | (alpha != u8::MAX)),
        }
    }

    pub fn add(&mut self, other: Self) {
        let ranges = self.range.into_iter().chain(other.range);
        self.range = ranges.reduce(|a, b| (min(a.0, b.0), max(a.1, b.1)));
        self.has_gaps |= other.has_gaps;
    }
}
