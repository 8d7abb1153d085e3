//! The features of a drawing's file, whatever its kind.

use crate::painting::Painting;
use crate::{DrawingArea, from_figures, from_layer};
use landwright_core::{Grid, Result};
use landwright_field::Field;
use landwright_formats::{
    AzgaarMap, Feature, TargetMap, is_picture, is_svg, read_colours, read_features, read_svg,
};
use landwright_graph::Frame;

const MOST_PIXELS: usize = 4096 * 4096;

/// Also gives the heights that come with a map of Azgaar's.
pub fn read_drawing(
    name: &str,
    bytes: &[u8],
    grid: &Grid,
    frame: &Frame,
    notes: &mut Vec<String>,
) -> Result<(Vec<Feature>, Option<Field>)> {
    let (extent_m, mut heights) = (frame.extent_m, None);
    let lines = if is_picture(name, bytes) {
        let (width, pixels) = read_colours(name, bytes, MOST_PIXELS)?;
        let painting =
            Painting { name, width, pixels: &pixels, extent_m, cell_m: grid.spacing_m() };
        return Ok((painting.features(notes)?, None));
    } else if is_svg(name, bytes) {
        from_figures(name, &read_svg(bytes)?, extent_m, notes)?
    } else if AzgaarMap::is_from_it(bytes) {
        let map = AzgaarMap::read(name, bytes)?;
        let features = map.features(extent_m);
        heights = Some(Field::function(move |point| map.height_m(point, extent_m)));
        features
    } else {
        let place = &frame.place.clone().unwrap_or_default();
        read_features(name, bytes, &TargetMap { place, bounds_m: grid.bounds_m() }, notes)?
    };
    Ok((from_layer(lines, DrawingArea { extent_m, grid }, notes), heights))
}
