//! Elevation, image and vector files, to and from bytes. Nothing here opens a file.
//!
//! [`read_elevation`] gives a file's samples as stored, with what the file says about them.
//! Turning those into ground in metres is the job of `landwright-elevation`.

mod archive;
mod ascii_grid;
mod azgaar;
mod bil;
mod blueprints;
mod crs;
mod elevation;
mod faults;
mod feature;
mod features;
mod geojson;
mod geotiff;
mod lerc;
pub mod model;
mod opened;
mod openexr;
mod options;
mod picture;
mod picture_write;
mod pixels;
mod raw;
mod read;
mod sample;
mod samples_write;
mod sidecars;
mod srtm;
mod svg;
mod tiles;
mod transform;
pub mod voxels;
mod xyz;

pub use archive::{Source, is_tile_name};
pub use azgaar::{AzgaarMap, Burg};
pub use blueprints::{Blueprint, Doorway, read_blueprints};
pub use crs::{Chart, Datum, Ellipsoid, System, local};
pub use elevation::{Elevation, Georeference, Statistics, Vertical};
pub use feature::{Feature, FeatureKind, Figure};
pub use features::{TargetMap, read_features};
pub use geojson::{attribute_json, write_geojson, write_geojson_points, write_geojson_regions};
pub use geotiff::{GeoTiff, write_geotiff};
pub use options::{ByteOrder, Encoding, RawSample, ReadOptions};
pub use picture::{is_picture, read_colours};
pub use picture_write::{
    copy_from, png_of, stream_png_colour, stream_png_grey16, stream_png_indexed, stream_png_levels,
    write_png_bytes, write_png_colour,
};
pub use read::{is_elevation, is_elevation_name, read_elevation, sidecar_names, unknown_file};
pub use samples_write::{stream_exr, stream_raw};
pub use svg::{is_svg, read_svg};
pub use tiles::{Cell, Tiles};
