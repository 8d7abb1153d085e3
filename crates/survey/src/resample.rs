//! Resamples rows, then columns, with the cubic of Catmull and Rom.
//!
//! Each result is clamped to the samples on either side of it, so no new peak or pit appears and
//! level water stays level. Where cells are merged, the kernel widens to average them.

use landwright_core::{Raster, maths};
use std::ops::Range;

/// A position this close to a sample, in cells, is on it.
const ON_SAMPLE: f64 = 1e-6;

pub struct Resampling {
    pub columns: Axis,
    pub rows: Axis,
}

/// How each new column, or row, is made from the old ones.
pub struct Axis(Vec<Kernel>);

struct Kernel {
    /// Old indices, with weights that sum to 1.
    taps: Vec<(usize, f32)>,
    nearest: usize,
    /// The old indices that bound the result.
    neighbours: Range<usize>,
}

impl Axis {
    /// `old_cells` turns a distance from the first edge in new cells into one in old cells.
    pub fn new(old_count: usize, new_count: usize, old_cells: impl Fn(f64) -> f64) -> Self {
        let kernel = |index: usize| {
            let at = |part: f64| old_cells(index as f64 + part);
            Kernel::new(at(0.5) - 0.5, at(1.0) - at(0.0), old_count)
        };
        Self((0..new_count).map(kernel).collect())
    }
}

impl Kernel {
    /// For a new cell that is `width` old cells wide, centred on the old index `centre`.
    fn new(centre: f64, width: f64, old_count: usize) -> Self {
        let last = (old_count - 1) as f64;
        let snapped = |x: f64| if (x - x.round()).abs() < ON_SAMPLE { x.round() } else { x };
        let centre = snapped(centre).clamp(0.0, last);
        let width = snapped(width).clamp(1.0, old_count as f64);
        let within =
            |reach: f64| ((centre - reach).floor() as i64 + 1)..(centre + reach).ceil() as i64;
        let inside = |index: i64| index.clamp(0, last as i64) as usize;

        let weight = |index: i64| catmull_rom((index as f64 - centre).abs() / width);
        let total: f64 = within(2.0 * width).map(weight).sum();
        let taps = within(2.0 * width).map(|index| (inside(index), (weight(index) / total) as f32));
        let neighbours = within(width);
        Self {
            taps: taps.filter(|&(_, weight)| weight != 0.0).collect(),
            nearest: centre.round() as usize,
            neighbours: inside(neighbours.start)..inside(neighbours.end - 1) + 1,
        }
    }

    /// NaN if the nearest sample is. Other missing samples count as equal to the nearest.
    #[inline]
    fn apply(&self, sample: impl Fn(usize) -> f32) -> f32 {
        let nearest = sample(self.nearest);
        if nearest.is_nan() {
            return f32::NAN;
        }
        let rises = self.taps.iter().map(|&(index, weight)| weight * (sample(index) - nearest));
        let rise: f32 = rises.filter(|rise| !rise.is_nan()).sum();
        let neighbours = self.neighbours.clone().map(&sample);
        let (low, high) = neighbours
            .fold((nearest, nearest), |(low, high), x| (maths::min(low, x), maths::max(high, x)));
        maths::clamp(nearest + rise, low, high)
    }
}

fn catmull_rom(distance: f64) -> f64 {
    if distance < 1.0 {
        (1.5 * distance - 2.5) * distance * distance + 1.0
    } else {
        ((-0.5 * distance + 2.5) * distance - 4.0) * distance + 2.0
    }
}

impl Resampling {
    /// The result is NaN exactly where [`Self::nearest`] would give NaN.
    pub fn cubic(&self, old: &Raster) -> Raster {
        let (Axis(columns), Axis(rows)) = (&self.columns, &self.rows);
        let across = Raster::from_fn(columns.len(), old.height, |x, y| {
            columns[x].apply(|column| old.at(column, y))
        });
        Raster::from_fn(columns.len(), rows.len(), |x, y| rows[y].apply(|row| across.at(x, row)))
    }

    pub fn nearest<T: Copy>(&self, old: &[T], old_width: usize) -> Vec<T> {
        let rows = self.rows.0.iter().map(|row| &old[row.nearest * old_width..]);
        rows.flat_map(|row| self.columns.0.iter().map(|column| row[column.nearest])).collect()
    }
}
