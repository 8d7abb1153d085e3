//! Picks a reader by a file's extension.

use crate::{Elevation, RawSample, ReadOptions};
use crate::{ascii_grid, faults, geotiff, openexr, picture, raw, srtm};
use landwright_core::{Error, Location, Result};

/// Gives the bytes of the neighbouring file that has an extension, if there is one.
pub type Sidecar<'a> = &'a mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>;

#[derive(Clone, Copy)]
enum Format {
    GeoTiff,
    Srtm(srtm::Wrapping),
    AsciiGrid,
    Png,
    /// With the type of sample that the extension implies.
    Raw(RawSample),
    Exr,
}

const EXTENSIONS: [(&str, Format); 13] = [
    (".tif", Format::GeoTiff),
    (".tiff", Format::GeoTiff),
    (".hgt", Format::Srtm(srtm::Wrapping::None)),
    (".hgt.gz", Format::Srtm(srtm::Wrapping::Gzip)),
    (".hgt.zip", Format::Srtm(srtm::Wrapping::Zip)),
    (".asc", Format::AsciiGrid),
    (".png", Format::Png),
    (".raw", Format::Raw(RawSample::Auto)),
    (".r8", Format::Raw(RawSample::U8)),
    (".r16", Format::Raw(RawSample::U16)),
    (".r32", Format::Raw(RawSample::F32)),
    (".f32", Format::Raw(RawSample::F32)),
    (".exr", Format::Exr),
];

fn format_of(name: &str) -> Option<Format> {
    let name = name.to_ascii_lowercase();
    EXTENSIONS.iter().find(|(extension, _)| name.ends_with(extension)).map(|&(_, format)| format)
}

/// Whether [`read_elevation`] knows the extension of `name`, in any letter case.
pub fn is_elevation_name(name: &str) -> bool {
    format_of(name).is_some()
}

/// The extensions of the files beside `name` that [`read_elevation`] may ask for.
pub fn sidecar_extensions(name: &str) -> &'static [&'static str] {
    match format_of(name) {
        Some(Format::AsciiGrid) => &["prj"],
        Some(Format::Raw(_)) => &["json"],
        _ => &[],
    }
}

/// Reads the file called `name`, whose extension tells its format.
///
/// `sidecar("prj")` gives the bytes of the file beside it with that extension, if there is one.
pub fn read_elevation(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
    sidecar: &mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>,
) -> Result<Elevation> {
    let elevation = match format_of(name) {
        None => Err(unknown_extension()),
        Some(_) if bytes.is_empty() => Err(faults::empty()),
        Some(Format::GeoTiff) => geotiff::read(bytes, options.encoding),
        Some(Format::Srtm(wrapping)) => srtm::read(name, bytes, wrapping),
        Some(Format::AsciiGrid) => ascii_grid::read(name, bytes, sidecar),
        Some(Format::Png) => picture::read(bytes, options.encoding),
        Some(Format::Raw(implied)) => raw::read(bytes, implied, options, sidecar),
        Some(Format::Exr) => openexr::read(bytes),
    };
    let locate = |error: Error| error.at(Location::named(name));
    let elevation = elevation.map_err(locate)?;
    let georeference = elevation.georeference.map_err(locate);
    Ok(Elevation { name: name.into(), georeference, ..elevation })
}

fn unknown_extension() -> Error {
    let known = EXTENSIONS.map(|(extension, _)| extension).join(" ");
    Error::input(
        "the extension is not that of an elevation file",
        format!("use one of {known}, or convert it: gdal_translate IN OUT.tif"),
    )
}
