//! Chooses the square cells that a file's ground is laid on, and where they lie.

use crate::globe;
use crate::resample::{Axis, Resampling};
use landwright_core::{Crs, Error, Place, Result, limits};
use landwright_formats::{Georeference, System};

/// That of the commonest worldwide elevation data.
const DEFAULT_CELL_SIZE_M: f64 = 30.0;

/// Cells count as square if taking them so moves no sample by more than this part of a cell.
const SQUARE_TOLERANCE: f64 = 0.01;

pub struct Footprint {
    pub cell_size_m: f64,
    pub place: Option<Place>,
    /// `None` if the file's cells are kept.
    pub resampling: Option<Resampling>,
}

/// A file's rectangle in a projected system.
pub struct Sheet {
    pub crs: Crs,
    pub units_per_metre: f64,
    /// In the system's units.
    pub north_west: [f64; 2],
    pub extent_m: [f64; 2],
    /// The width and height of a cell in the middle.
    pub spacing_m: [f64; 2],
    /// If rows are unevenly spaced: the rows that lie within a distance of the northern edge.
    pub rows_within_m: Option<Box<dyn Fn(f64) -> f64>>,
}

impl Footprint {
    pub fn new(
        size: [usize; 2],
        georeference: Result<Option<Georeference>>,
        cell_size_m: Option<f64>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        if let Some(cell_size_m) = cell_size_m {
            return Self::unplaced(size, cell_size_m);
        }
        let Some(Georeference { system, north_west, cell }) = georeference? else {
            notes.push(format!("assumed cells of {DEFAULT_CELL_SIZE_M} m; set `cell_size`"));
            return Self::unplaced(size, DEFAULT_CELL_SIZE_M);
        };
        let sheet = match system {
            System::Degrees(figure) => globe::from_degrees(figure, north_west, cell, size, notes)?,
            System::WebMercator => globe::from_web_mercator(north_west, cell, size, notes)?,
            System::Projected { crs, units_per_metre } => {
                let spacing_m = cell.map(|side| side / units_per_metre);
                let extent_m = [0, 1].map(|axis| size[axis] as f64 * spacing_m[axis]);
                Sheet { crs, units_per_metre, north_west, extent_m, spacing_m, rows_within_m: None }
            }
        };
        check_extent(sheet.extent_m)?;
        let [width_m, height_m] = sheet.spacing_m;
        let drift_cells = (height_m / width_m - 1.0).abs() * size[1] as f64;
        if sheet.rows_within_m.is_none() && drift_cells <= SQUARE_TOLERANCE {
            let place = Some(sheet.place([0.0; 2], size[1] as f64 * width_m));
            return Ok(Self { cell_size_m: width_m, place, resampling: None });
        }
        let footprint = Self::resampled(size, &sheet)?;
        let side_m = footprint.cell_size_m;
        notes.push(format!("resampled cells of {width_m:.2} x {height_m:.2} m to {side_m:.2} m"));
        Ok(footprint)
    }

    fn unplaced(size: [usize; 2], cell_size_m: f64) -> Result<Self> {
        check_extent(size.map(|count| count as f64 * cell_size_m))?;
        Ok(Self { cell_size_m, place: None, resampling: None })
    }

    fn resampled(size: [usize; 2], sheet: &Sheet) -> Result<Self> {
        let (cell_size_m, counts) = square_cells(sheet.spacing_m, sheet.extent_m);
        let extent_m = counts.map(|count| count as f64 * cell_size_m);
        check_extent(extent_m)?;
        // Whole cells cannot cover the file exactly, so what is left is shared by opposite edges.
        let margin_m = [0, 1].map(|axis| (sheet.extent_m[axis] - extent_m[axis]) / 2.0);
        let axis = |axis: usize, cells_within_m: Option<&dyn Fn(f64) -> f64>| {
            Axis::new(size[axis], counts[axis], |cells| {
                let distance_m = margin_m[axis] + cells * cell_size_m;
                cells_within_m.map_or(distance_m / sheet.spacing_m[axis], |f| f(distance_m))
            })
        };
        let (columns, rows) = (axis(0, None), axis(1, sheet.rows_within_m.as_deref()));
        let place = Some(sheet.place(margin_m, extent_m[1]));
        Ok(Self { cell_size_m, place, resampling: Some(Resampling { columns, rows }) })
    }
}

impl Sheet {
    /// The place of a world `height_m` tall, set in by `margin_m` from the north-west corner.
    fn place(&self, margin_m: [f64; 2], height_m: f64) -> Place {
        let Self { units_per_metre, north_west: [west, north], .. } = *self;
        let [east, down] = margin_m.map(|margin_m| margin_m * units_per_metre);
        let corner = [west + east, north - down - height_m * units_per_metre];
        Place { crs: self.crs.clone(), corner, units_per_metre }
    }
}

/// The size of the cells, and their number across and down.
///
/// The finer spacing loses no detail. Half the coarser bounds the growth near the poles.
fn square_cells([width_m, height_m]: [f64; 2], extent_m: [f64; 2]) -> (f64, [usize; 2]) {
    const COARSENING_STEP: f64 = 1.01;
    let mut cell_size_m = width_m.min(height_m).max(width_m.max(height_m) / 2.0);
    loop {
        let [across, down] = extent_m.map(|side_m| (side_m / cell_size_m).round().max(1.0) as u64);
        if limits::fits(across, down) {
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
    Err(Error::input(
        format!("the ground would measure {width_m:?} x {height_m:?} m"),
        format!("set `cell_size` so that each side is from {least_m} to {most_m} m"),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_grow_until_the_raster_fits() {
        let (cell_size_m, [across, down]) = square_cells([15.0, 30.0], [16e3 * 15.0, 16e3 * 30.0]);
        assert!(limits::fits(across as u64, down as u64));
        assert!((20.7..21.0).contains(&cell_size_m), "{cell_size_m}");
    }
}
