//! Chooses the square cells that a file's ground is laid on, and where they lie.

use crate::resample::Mapping;
use crate::sheet::SourceSheet;
use landwright_core::{Error, Place, Point, Result, limits};
use landwright_formats::Georeference;

/// That of the commonest worldwide elevation data.
const DEFAULT_CELL_SIZE_M: f64 = 30.0;

/// Cells count as square if taking them so moves no sample by more than this part of a cell.
const SQUARE_TOLERANCE: f64 = 0.01;

/// A world that another file has placed.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    pub place: Place,
    /// Its south-west and north-east corners, with any margin.
    pub bounds_m: [Point; 2],
}

pub struct Footprint {
    pub cell_size_m: f64,
    pub size: [usize; 2],
    pub place: Option<Place>,
    /// `None` if the file's cells are kept.
    pub mapping: Option<Mapping>,
}

/// Whether a raster of so many cells across and down can be held.
pub type Fits = fn(u64, u64) -> bool;

impl Footprint {
    pub fn new(
        (size, georeference): ([usize; 2], Result<Option<Georeference>>),
        options: &crate::Options,
        fits: Fits,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        if let Some(cell_size_m) = options.cell_size_m {
            return Self::unplaced(size, cell_size_m);
        }
        let Some(georeference) = georeference? else {
            notes.push(format!("assumed cells of {DEFAULT_CELL_SIZE_M} m; set `cell_size`"));
            return Self::unplaced(size, DEFAULT_CELL_SIZE_M);
        };
        let sheet = SourceSheet::new(&georeference, size, options.world.as_ref(), notes)?;
        check_extent(sheet.extent_m)?;
        let [width_m, height_m] = sheet.spacing_m;
        let drift_cells = (height_m / width_m - 1.0).abs() * size[1] as f64;
        if sheet.is_file && drift_cells <= SQUARE_TOLERANCE {
            let place = Some(sheet.place([0.0; 2], size[1] as f64 * width_m));
            return Ok(Self { cell_size_m: width_m, size, place, mapping: None });
        }
        let (cell_size_m, size) = square_cells(sheet.spacing_m, sheet.extent_m, fits);
        let extent_m = size.map(|count| count as f64 * cell_size_m);
        check_extent(extent_m)?;
        notes.push(format!(
            "resampled cells of {width_m:.2} x {height_m:.2} m to {cell_size_m:.2} m"
        ));
        // Whole cells cannot cover the file exactly, so what is left is shared by opposite edges.
        let margin_m = [0, 1].map(|axis| (sheet.extent_m[axis] - extent_m[axis]) / 2.0);
        let place = Some(sheet.place(margin_m, extent_m[1]));
        Ok(Self {
            cell_size_m,
            size,
            place,
            mapping: Some(sheet.mapping.after(margin_m, cell_size_m)),
        })
    }

    fn unplaced(size: [usize; 2], cell_size_m: f64) -> Result<Self> {
        check_extent(size.map(|count| count as f64 * cell_size_m))?;
        Ok(Self { cell_size_m, size, place: None, mapping: None })
    }
}

/// The size of the cells, and their number across and down.
///
/// The finer spacing loses no detail. Half the coarser bounds the growth near the poles.
fn square_cells(
    [width_m, height_m]: [f64; 2],
    extent_m: [f64; 2],
    fits: Fits,
) -> (f64, [usize; 2]) {
    const COARSENING_STEP: f64 = 1.01;
    let least_m = extent_m[0].max(extent_m[1]) / limits::MAX_SIZE as f64;
    let mut cell_size_m = width_m.min(height_m).max(width_m.max(height_m) / 2.0).max(least_m);
    loop {
        let [across, down] = extent_m.map(|side_m| (side_m / cell_size_m).round().max(1.0) as u64);
        if fits(across, down) {
            return (cell_size_m, [across as usize, down as usize]);
        }
        cell_size_m *= COARSENING_STEP;
    }
}

fn check_extent(extent_m: [f64; 2]) -> Result<()> {
    let (least_m, most_m) = limits::EXTENT_M;
    if extent_m.iter().all(|side_m| (least_m..=most_m).contains(side_m)) {
        return Ok(());
    }
    let [width_m, height_m] = extent_m.map(|side_m| side_m as f32);
    let help = format!("set `cell_size` so that each side is from {least_m} to {most_m} m");
    Err(Error::input(format!("the ground would measure {width_m:?} x {height_m:?} m"), help))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_grow_until_the_raster_fits() {
        let (cell_size_m, [across, down]) =
            square_cells([15.0, 30.0], [16e3 * 15.0, 16e3 * 30.0], limits::fits);
        assert!(limits::fits(across as u64, down as u64));
        assert!((20.7..21.0).contains(&cell_size_m), "{cell_size_m}");
    }
}
