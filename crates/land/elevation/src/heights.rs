//! Converts samples to metres, and weeds out those that cannot be heights.

use crate::counted;
use landwright_core::{Error, Raster, Result};
use landwright_formats::Vertical;
use rayon::prelude::*;

const DEFAULT_RANGE_M: [f32; 2] = [0.0, 1000.0];

/// Several times the relief of any planet, which leaves room for invented ones.
const MOST_HEIGHT_M: f32 = 100_000.0;

/// Values that programs write for nodata without declaring it. -10000 is black in terrain-RGB.
const MARKERS: [f32; 9] =
    [-999_999.0, -99_999.0, -32_768.0, -32_767.0, -10_000.0, -9999.0, 9999.0, 32_767.0, 65_535.0];

/// Markers near the largest float are spelled in many ways, so all past this count.
const HUGE_MARKER: f32 = 1e30;

/// A marker is a real height if other samples come this close, as in an ocean trench.
const MARKER_ISOLATION: f32 = 500.0;

pub fn to_metres(
    samples: &mut Raster,
    vertical: Vertical,
    range_m: Option<[f32; 2]>,
    notes: &mut Vec<String>,
) -> Result<()> {
    range_m.map(check_range).transpose()?;
    if matches!(vertical, Vertical::Height { .. }) {
        remove_markers(samples, notes);
    }
    let Some((least, greatest)) = samples.range() else { return Ok(()) };
    match (vertical, range_m) {
        (Vertical::Level { white }, Some(range_m)) => stretch(samples, [0.0, white], range_m),
        (Vertical::Level { white }, None) => {
            let [black_m, white_m] = DEFAULT_RANGE_M;
            notes.push(format!("assumed black is {black_m} m and white {white_m} m; set `range`"));
            stretch(samples, [0.0, white], DEFAULT_RANGE_M);
        }
        (Vertical::Height { scale_m, .. }, Some(range_m)) => {
            let ends = if scale_m < 0.0 { [greatest, least] } else { [least, greatest] };
            stretch(samples, ends, range_m);
        }
        (Vertical::Height { scale_m, offset_m }, None) => {
            let to_m = |sample: f32| (f64::from(sample) * scale_m + offset_m) as f32;
            check_real([least, greatest].map(to_m))?;
            if vertical != Vertical::METRES {
                let (scale, offset) = (scale_m as f32, offset_m as f32);
                notes.push(format!("took heights in metres as sample x {scale} + {offset}"));
                convert(samples, to_m);
            } else if least >= 0.0 && greatest <= 1.0 && least < greatest {
                notes.push("all heights lie between 0 and 1 m; set `range` to stretch them".into());
            }
        }
    }
    Ok(())
}

pub fn all_nodata() -> Error {
    Error::input("every sample is nodata", "use a file that covers some ground")
}

fn check_range([low_m, high_m]: [f32; 2]) -> Result<()> {
    if -MOST_HEIGHT_M <= low_m && low_m <= high_m && high_m <= MOST_HEIGHT_M {
        return Ok(());
    }
    let help = format!("give the lower height first, and keep both within {MOST_HEIGHT_M} m of 0");
    Err(Error::input(format!("`range` cannot be [{low_m:?}, {high_m:?}]"), help))
}

fn check_real(extremes_m: [f32; 2]) -> Result<()> {
    let is_real = |height_m: &f32| height_m.abs() <= MOST_HEIGHT_M;
    let Some(height_m) = extremes_m.iter().find(|height_m| !is_real(height_m)) else {
        return Ok(());
    };
    Err(Error::input(
        format!("the file holds a height of {height_m:?} m, which cannot be real"),
        "set `range` if the samples are not metres; check `sample` and `byte_order` of a RAW \
         file, or `encoding` of a picture; or declare nodata: gdal_translate -a_nodata VALUE",
    ))
}

fn remove_markers(samples: &mut Raster, notes: &mut Vec<String>) {
    let Some((least, greatest)) = samples.range() else { return };
    let is_isolated = |marker: &f32| {
        let is_near = |value: &f32| (value - marker).abs() < MARKER_ISOLATION;
        (least..=greatest).contains(marker)
            && !samples.values.par_iter().any(|value| is_near(value) && !MARKERS.contains(value))
    };
    let markers: Vec<f32> = MARKERS.into_iter().filter(is_isolated).collect();
    let is_marker = |value: &f32| value.abs() >= HUGE_MARKER || markers.contains(value);
    let Some(&first) = samples.values.par_iter().find_first(|value| is_marker(value)) else {
        return;
    };
    let marked = samples.values.par_iter_mut().filter(|value| is_marker(value));
    let count = marked.map(|value| *value = f32::NAN).count();
    notes.push(format!("took {} of {first:?} for undeclared nodata", counted(count, "sample")));
}

/// Maps one range onto another. If the first is a single value, that goes to the low end.
pub fn stretch(samples: &mut Raster, from: [f32; 2], to_m: [f32; 2]) {
    let ([start, end], [low_m, high_m]) = (from.map(f64::from), to_m.map(f64::from));
    let span = if start == end { 1.0 } else { end - start };
    convert(samples, |x| (low_m + (f64::from(x) - start) / span * (high_m - low_m)) as f32);
}

pub fn convert(samples: &mut Raster, to_m: impl Fn(f32) -> f32 + Sync) {
    let valid = samples.values.par_iter_mut().filter(|sample| !sample.is_nan());
    valid.for_each(|sample| *sample = to_m(*sample));
}
