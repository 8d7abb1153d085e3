//! Turns published elevation data into ground on square cells in true metres.
//!
//! [`survey`] converts the samples to metres, fills the voids, resamples if the cells are not
//! square on the ground, and lays a floor under the sea. [`open`] does so for any number of files.

mod blend;
mod footprint;
mod harmonic;
mod heights;
mod mosaic;
mod nodata;
mod pages;
mod placing;
mod resample;
mod sea;
mod sheet;

pub use footprint::World;
pub use mosaic::with_neighbours;
pub use pages::Pages;
pub use placing::{ELEVATION_FILES, sources};
pub use sea::SeaLevel;

use footprint::Footprint;
use landwright_core::{Location, Place, Raster, Rect, Result, limits};
use landwright_formats::{Elevation, ReadOptions, Source, Vertical};
use mosaic::Mosaic;
use resample::Resampling;
use strum::{EnumString, VariantNames};

/// Many files are read whole up to this many cells, which one file of a degree at 30 m has nearly.
const MOST_WHOLE_CELLS: usize = 1 << 24;

/// What nodata that reaches the edge of a file stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Nodata {
    /// Sea where the ground around it is near sea level, and outside elsewhere.
    #[default]
    Auto,
    Sea,
    Outside,
}

impl Nodata {
    /// What it means in a world that has a sea, or none.
    fn given(self, has_sea: bool) -> Self {
        if self == Self::Auto && !has_sea { Self::Outside } else { self }
    }
}

/// What the user says about a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Replaces the file's own cell size, and discards its position.
    pub cell_size_m: Option<f64>,
    /// The heights of black and white, or of the least and greatest sample of a file in metres.
    pub range_m: Option<[f32; 2]>,
    pub nodata: Nodata,
    pub sea_level: SeaLevel,
    /// Whether the file is a layer of a world that it does not set, whose sea is not its to drain.
    pub is_layer: bool,
    /// The world that it must lie in, if that has a place.
    pub world: Option<World>,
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
    /// Whether ground below 0 that reaches the edge is sea.
    pub has_sea: bool,
}

pub enum ImportedLand {
    Whole(Ground),
    /// With the notes on it.
    Paged(Box<Pages>, Vec<String>),
}

/// Makes one land of some files, which are no zips.
pub fn open(
    sources: Vec<Source>,
    reading: &ReadOptions,
    options: &Options,
) -> Result<ImportedLand> {
    if let [only] = &sources[..] {
        return survey(only.read(reading)?, options).map(ImportedLand::Whole);
    }
    let (at, mut notes) = (Location::named(&sources[0].name), Vec::new());
    let join = || {
        let mosaic = Mosaic::new(sources, *reading, options.range_m, &mut notes)?;
        let [width, height] = mosaic.size;
        if width as u64 * height as u64 > MOST_WHOLE_CELLS as u64
            || !limits::fits(width as u64, height as u64)
        {
            return Ok(ImportedLand::Paged(Pages::new(mosaic, options, &mut notes)?.into(), notes));
        }
        let footprint = Footprint::new(
            (mosaic.size, Ok(mosaic.georeference.clone())),
            options,
            limits::fits,
            &mut notes,
        )?;
        let mut heights =
            mosaic.assemble(Rect::sized(width, height), |index| mosaic.read(index, &mut notes))?;
        if mosaic.is_measured() && options.range_m.is_some() {
            heights::to_metres(&mut heights, Vertical::METRES, options.range_m, &mut notes)?;
        }
        ground(heights, mosaic.is_measured(), footprint, options, notes).map(ImportedLand::Whole)
    };
    join().map_err(|error| error.at(at))
}

/// Makes ground of a file. If its cells are square and in metres, valid samples keep their bits.
pub fn survey(elevation: Elevation, options: &Options) -> Result<Ground> {
    let Elevation { name, samples: mut heights, vertical, georeference, mut notes } = elevation;
    let convert = || {
        let size = [heights.width, heights.height];
        let footprint = Footprint::new((size, georeference), options, limits::fits, &mut notes)?;
        heights::to_metres(&mut heights, vertical, options.range_m, &mut notes)?;
        ground(heights, matches!(vertical, Vertical::Height { .. }), footprint, options, notes)
    };
    convert().map_err(|error| error.at(Location::named(&name)))
}

/// `has_heights` tells that the file's samples were heights, and no levels.
fn ground(
    mut heights: Raster,
    has_heights: bool,
    footprint: Footprint,
    options: &Options,
    mut notes: Vec<String>,
) -> Result<Ground> {
    let Footprint { cell_size_m, size: [width, height], place, mapping } = footprint;
    let ends_m = heights.range().ok_or_else(heights::all_nodata)?.into();
    let is_measured = has_heights && options.range_m.is_none();
    let has_sea = sea::is_wanted(ends_m, is_measured, options, &mut notes);
    if has_sea && is_measured && options.sea_level == SeaLevel::Auto && ends_m[0] <= 0.0 {
        sea::describe(&heights, &mut notes);
    }
    options.sea_level.shift(&mut heights);

    let gaps = nodata::Gaps::find(&heights, options.nodata.given(has_sea));
    let voids_filled = gaps.fill(&mut heights);
    if voids_filled > 0 {
        notes.push(format!("filled {}", counted(voids_filled, "void cell")));
    }
    gaps.describe_edges(&mut notes);

    let mut is_sea = gaps.is_sea;
    if let Some(mapping) = mapping {
        let resampling =
            Resampling::new(&mapping, Rect::sized(width, height), [heights.width, heights.height]);
        is_sea = is_sea.map(|is_sea| resampling.nearest(&is_sea));
        heights = resampling.cubic(&heights, [0; 2]);
    }
    if let Some(is_sea) = is_sea {
        sea::lay_floor(&mut heights, &is_sea, cell_size_m);
    }
    Ok(Ground { heights, cell_size_m, place, notes, voids_filled, has_sea })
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
