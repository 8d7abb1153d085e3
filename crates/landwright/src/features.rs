//! Paths, regions and points as GeoJSON.

use landwright_core::{Grid, Place};
use landwright_field::Engine;
use landwright_formats::{write_geojson, write_geojson_points, write_geojson_regions};
use landwright_graph::Value;
use landwright_terrain::rivers::clip;
use std::io::{self, Write};

/// Writes what lies in a window. The engine's errors pass through as [`io::Error::other`].
pub(crate) fn write_features(
    out: &mut impl Write,
    value: &Value,
    (grid, place): (&Grid, &Place),
    engine: &Engine,
) -> io::Result<()> {
    match value {
        Value::Paths(lines) => {
            let paths = lines.near(grid, 0.0, engine).map_err(io::Error::other)?;
            write_geojson(out, &clip(&paths, grid), place)
        }
        Value::Regions(areas) => {
            let regions = areas(grid, engine).map_err(io::Error::other)?;
            write_geojson_regions(
                out,
                regions.0.iter().filter(|region| region.is_near(grid)),
                place,
            )
        }
        Value::Points(markers) => write_geojson_points(
            out,
            markers.iter().filter(|marker| grid.holds(marker.position_m)),
            place,
        ),
        _ => unreachable!("only these are written as GeoJSON"),
    }
}
