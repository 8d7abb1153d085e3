//! Decides whether low ground is sea, and lays a floor under the sea that deepens with the distance from the shore.

use crate::nodata::COAST_HEIGHT_M;
use crate::{Options, counted, heights};
use landwright_core::Raster;
use landwright_terrain::distance::to_marked;

/// Deep enough that the shore is sea at any precision that heights are stored in.
pub const SHORE_DEPTH_M: f64 = 0.5;

/// The floor tends to the depth of a continental shelf.
const SHELF_DEPTH_M: f64 = 150.0;

/// Where it is half that deep. This makes the slope at the shore 2%.
const HALF_DEPTH_DISTANCE_M: f64 = 7500.0;

/// The lowest drained land lies 7 m below the sea, and its ditches a little more.
const DEEPEST_POLDER_M: f32 = -15.0;

/// Where the sea stands among a file's heights.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SeaLevel {
    /// At 0, unless the whole file lies just below that.
    #[default]
    Auto,
    None,
    /// At this height, which then becomes 0.
    At(f64),
}

impl SeaLevel {
    pub(crate) fn shift(self, heights: &mut Raster) {
        if let Self::At(level_m) = self {
            heights::convert(heights, |height| (f64::from(height) - level_m) as f32);
        }
    }
}

pub fn is_polder([least_m, greatest_m]: [f32; 2]) -> bool {
    greatest_m < 0.0 && least_m >= DEEPEST_POLDER_M
}

/// Whether a land whose heights span `ends_m` has a sea. `is_measured` tells that they are the file's own.
pub fn is_wanted(
    ends_m: [f32; 2],
    is_measured: bool,
    options: &Options,
    notes: &mut Vec<String>,
) -> bool {
    match options.sea_level {
        SeaLevel::Auto if is_measured && !options.is_layer && is_polder(ends_m) => {
            notes.push("all the ground lies a few metres below 0, so it is dry land; set `sea_level = 0` if it is sea".into());
            false
        }
        level => level != SeaLevel::None,
    }
}

/// Notes a sea that may be none: ground below 0, or a border of zeros under cliffs.
pub fn describe(heights: &Raster, notes: &mut Vec<String>) {
    let is_sea = landwright_terrain::sea::find(heights);
    let sunken =
        heights.values.iter().zip(&is_sea).filter(|&(&z, &is_sea)| is_sea && z < 0.0).count();
    let shore = |cell: usize| {
        let beside = [cell + 1, cell + heights.width]
            .into_iter()
            .filter(move |&other| other < heights.values.len());
        beside.filter(|other| other % heights.width > 0 || heights.width == 1).zip([cell; 2])
    };
    if sunken > 0 {
        let cells = counted(sunken, "cell");
        notes.push(format!("took {cells} below 0 that reach the edge for sea; set `sea_level = \"none\"` if they are dry, or another number"));
        return;
    }
    let pairs = (0..is_sea.len()).flat_map(shore).filter(|&(a, b)| is_sea[a] != is_sea[b]);
    let steps_m = pairs.map(|(a, b)| (heights.values[a] - heights.values[b]).abs());
    let (cliffs, all) = steps_m.fold((0, 0), |(cliffs, all), step_m| {
        (cliffs + usize::from(step_m > 2.0 * COAST_HEIGHT_M), all + 1)
    });
    if 4 * cliffs > 3 * all {
        notes.push("took the ground of exactly 0 at the edge for sea, under cliffs; set `nodata = 0` if it is no data".into());
    }
}

pub fn lay_floor(heights: &mut Raster, is_sea: &[bool], cell_size_m: f64) {
    let is_ground: Vec<bool> = heights.values.iter().map(|height| !height.is_nan()).collect();
    let to_ground = to_marked(heights.width, heights.height, &is_ground);
    let cells = heights.values.iter_mut().zip(is_sea).zip(to_ground.values);
    for ((height, _), cells) in cells.filter(|((_, is_sea), _)| **is_sea) {
        // The shore runs half a cell from the centre of the last cell of ground, if any is left.
        let offshore_m = (f64::from(cells) - 0.5) * cell_size_m;
        let shelf_m = SHELF_DEPTH_M / (1.0 + HALF_DEPTH_DISTANCE_M / offshore_m);
        *height = -(SHORE_DEPTH_M + shelf_m) as f32;
    }
}
