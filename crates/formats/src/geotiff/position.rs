//! Where a GeoTIFF's cells lie, from its tie point and scale or from its matrix.

use super::tags::Tags;
use crate::faults::unplaceable;
use crate::transform::Transform;
use landwright_core::Result;
use tiff::tags::Tag;

pub fn read(
    tags: &mut Tags,
    pixel_is_point: bool,
    notes: &mut Vec<String>,
) -> Result<Option<Transform>> {
    let scale = tags.numbers(Tag::ModelPixelScaleTag)?;
    let ties = tags.numbers(Tag::ModelTiepointTag)?;
    let matrix = tags.numbers(Tag::ModelTransformationTag)?;
    let transform = match (&scale[..], &matrix[..]) {
        (&[width, height, ..], _) if width != 0.0 && height != 0.0 => {
            if height < 0.0 {
                notes.push("the cell height is negative; assumed north up, as GDAL does".into());
            }
            let [column, row, _, x, y, _] = ties.first_chunk().copied().unwrap_or_default();
            Transform::north_up(
                [x - column * width, y + row * height.abs()],
                [width, height.abs()],
            )?
        }
        (_, &[x_by_column, x_by_row, _, x, y_by_column, y_by_row, _, y, ..]) => {
            Transform::new([x, y], [x_by_column, y_by_column], [x_by_row, y_by_row])?
        }
        _ if ties.is_empty() => return Ok(None),
        _ => return Err(unplaceable("it is placed by control points, and has no cell size")),
    };
    Ok(Some(if pixel_is_point { transform.cornered() } else { transform }))
}
