//! Where a GeoTIFF's cells lie, from its tie point and scale or from its matrix.

use super::tags::Tags;
use crate::faults::unplaceable;
use landwright_core::{Raster, Result};
use tiff::tags::Tag;

/// Shear up to this fraction of a cell is rounding error: 1% of a cell over the longest side.
const MOST_SHEAR: f64 = 1e-7;

#[derive(Clone, Copy)]
pub struct Transform {
    /// The outer corner of the first cell.
    origin: [f64; 2],
    /// The change in x from one column to the next, and in y from one row to the next.
    step: [f64; 2],
}

impl Transform {
    pub fn read(
        tags: &mut Tags,
        pixel_is_point: bool,
        notes: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let scale = tags.numbers(Tag::ModelPixelScaleTag)?;
        let ties = tags.numbers(Tag::ModelTiepointTag)?;
        let matrix = tags.numbers(Tag::ModelTransformationTag)?;
        let (mut origin, step) = match (&scale[..], &matrix[..]) {
            (&[width, height, ..], _) if width != 0.0 && height != 0.0 => {
                if height < 0.0 {
                    notes
                        .push("the cell height is negative; assumed north up, as GDAL does".into());
                }
                let step = [width, -height.abs()];
                let [column, row, _, x, y, _] = ties.first_chunk().copied().unwrap_or_default();
                ([x - column * step[0], y - row * step[1]], step)
            }
            (_, &[x_by_column, x_by_row, _, x, y_by_column, y_by_row, _, y, ..]) => {
                if x_by_row.abs() > MOST_SHEAR * x_by_column.abs()
                    || y_by_column.abs() > MOST_SHEAR * y_by_row.abs()
                {
                    return Err(unplaceable("the grid is rotated"));
                }
                ([x, y], [x_by_column, y_by_row])
            }
            _ if ties.is_empty() => return Ok(None),
            _ => return Err(unplaceable("it is placed by control points, and has no cell size")),
        };
        if pixel_is_point {
            origin = [0, 1].map(|axis| origin[axis] - step[axis] / 2.0);
        }
        if !origin.iter().all(|x| x.is_finite()) || !step.iter().all(|x| x.is_normal()) {
            return Err(unplaceable("its corner or its cell size is not a usable number"));
        }
        Ok(Some(Self { origin, step }))
    }

    /// Flips `samples` to run east and south. Gives their north-west corner and cell size.
    pub fn turn_north_up(self, samples: &mut Raster) -> ([f64; 2], [f64; 2]) {
        let Self { origin: [mut west, mut north], step } = self;
        let (runs_west, runs_north) = (step[0] < 0.0, step[1] > 0.0);
        if runs_west {
            west += step[0] * samples.width as f64;
        }
        if runs_north {
            north += step[1] * samples.height as f64;
            // This flips both axes.
            samples.values.reverse();
        }
        if runs_west != runs_north {
            samples.values.chunks_mut(samples.width).for_each(<[f32]>::reverse);
        }
        ([west, north], step.map(f64::abs))
    }
}
