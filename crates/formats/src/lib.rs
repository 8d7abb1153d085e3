//! Elevation, image and vector files, to and from bytes. Nothing here opens a file.
//!
//! [`read_elevation`] gives a file's samples as stored, with what the file says about them.
//! Turning those into ground in metres is the job of `landwright-survey`.

mod ascii_grid;
mod blueprints;
mod crs;
mod elevation;
mod faults;
mod features;
mod geojson;
mod geotiff;
pub mod model;
mod openexr;
mod options;
mod picture;
mod picture_write;
mod pixels;
mod raw;
mod read;
mod sample;
mod samples_write;
mod srtm;
mod tiles;
pub mod voxels;

pub use blueprints::read_blueprints;
pub use crs::{Ellipsoid, System, equidistant_cylindrical};
pub use elevation::{Elevation, Georeference, Statistics, Vertical};
pub use features::read_features;
pub use geojson::{attribute_json, write_geojson, write_geojson_points, write_geojson_regions};
pub use geotiff::{GeoTiff, write_geotiff};
pub use options::{ByteOrder, Encoding, RawSample, ReadOptions};
pub use picture::read_png_colours;
pub use picture_write::{
    copy_from, png_of, stream_png_colour, stream_png_grey16, stream_png_indexed, stream_png_levels,
    write_png_bytes, write_png_colour,
};
pub use read::{is_elevation_name, read_elevation, sidecar_extensions};
pub use samples_write::{stream_exr, stream_raw};
pub use tiles::{Cell, Tiles};
