//! Turns published elevation data into ground on square cells in true metres.
//!
//! [`survey`] converts the samples to metres, fills the voids, resamples if the cells are not
//! square on the ground, and lays a floor under the sea.

mod blend;
mod footprint;
mod globe;
mod harmonic;
mod heights;
mod nodata;
mod resample;
mod sea;

use footprint::Footprint;
use landwright_core::{Location, Place, Raster, Result};
use landwright_formats::Elevation;
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

/// What nodata that reaches the edge of a file stands for.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Nodata {
    /// Sea where the ground around it is near sea level, and outside elsewhere.
    #[default]
    Auto,
    Sea,
    Outside,
}

/// What the user says about a file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    /// Replaces the file's own cell size, and discards its position.
    pub cell_size_m: Option<f64>,
    /// The heights of black and white, or of the least and greatest sample of a file in metres.
    pub range_m: Option<[f32; 2]>,
    pub nodata: Nodata,
}

/// Heights in metres on square cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    /// NaN where a cell lies outside the data.
    pub heights: Raster,
    pub cell_size_m: f64,
    /// `None` if the file has no position.
    pub place: Option<Place>,
    /// A short sentence for the user on each thing that was assumed or changed.
    pub notes: Vec<String>,
    /// Counted in the file's own cells.
    pub voids_filled: usize,
}

/// Makes ground of a file. If its cells are square and in metres, valid samples keep their bits.
pub fn survey(elevation: Elevation, options: &Options) -> Result<Ground> {
    let Elevation { name, samples: mut heights, vertical, georeference, mut notes } = elevation;
    let locate = |error: landwright_core::Error| error.at(Location::named(&name));
    let size = [heights.width, heights.height];
    let footprint = Footprint::new(size, georeference, options.cell_size_m, &mut notes);
    let Footprint { cell_size_m, place, resampling } = footprint.map_err(locate)?;
    heights::to_metres(&mut heights, vertical, options.range_m, &mut notes).map_err(locate)?;

    let gaps = nodata::Gaps::find(&heights, options.nodata);
    let voids_filled = harmonic::fill(&mut heights, &gaps.voids);
    if voids_filled > 0 {
        blend::blend(&mut heights, &gaps.voids);
        notes.push(format!("filled {}", counted(voids_filled, "void cell")));
    }
    gaps.describe_edges(&mut notes);

    let mut is_sea = gaps.is_sea;
    if let Some(resampling) = resampling {
        is_sea = is_sea.map(|is_sea| resampling.nearest(&is_sea, heights.width));
        heights = resampling.cubic(&heights);
    }
    if let Some(is_sea) = is_sea {
        sea::lay_floor(&mut heights, &is_sea, cell_size_m);
    }
    Ok(Ground { heights, cell_size_m, place, notes, voids_filled })
}

/// A count with its noun, such as "7,652 cells".
fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_in_thousands() {
        let texts = [1, 999, 7652, 123_456, 1_000_000].map(|count| counted(count, "cell"));
        assert_eq!(
            texts,
            ["1 cell", "999 cells", "7,652 cells", "123,456 cells", "1,000,000 cells"]
        );
    }
}
