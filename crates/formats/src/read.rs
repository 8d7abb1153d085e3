//! Picks a reader by a file's first bytes or its extension.

use crate::opened::Opened;
use crate::sidecars::{self, Sidecar};
use crate::{Elevation, Georeference, RawSample, ReadOptions, archive, faults};
use crate::{ascii_grid, bil, geotiff, lerc, openexr, picture, raw, srtm, xyz};
use landwright_core::{Error, Location, Result};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    GeoTiff,
    Srtm,
    AsciiGrid,
    Xyz,
    /// With whether the extension implies floats.
    Bil(bool),
    Lerc,
    Picture,
    /// With the type of sample that the extension implies.
    Raw(RawSample),
    Exr,
}

const EXTENSIONS: [(&str, Format); 11] = [
    ("tif tiff", Format::GeoTiff),
    ("hgt", Format::Srtm),
    ("asc", Format::AsciiGrid),
    ("xyz", Format::Xyz),
    ("bil bip bsq", Format::Bil(false)),
    ("flt", Format::Bil(true)),
    ("lerc", Format::Lerc),
    ("png jpg jpeg webp bmp tga gif pgm", Format::Picture),
    ("exr", Format::Exr),
    ("raw", Format::Raw(RawSample::Auto)),
    ("r8 r16 r32 f32", Format::Raw(RawSample::F32)),
];

/// In lower case, and within any `.gz`.
pub(crate) fn extension(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map_or("", |(_, end)| end).into()
}

fn by_name(name: &str) -> Option<Format> {
    match extension(name).as_str() {
        "r8" => Some(Format::Raw(RawSample::U8)),
        "r16" => Some(Format::Raw(RawSample::U16)),
        end => EXTENSIONS
            .iter()
            .find(|(ends, _)| ends.split(' ').any(|it| it == end))
            .map(|&(_, format)| format),
    }
}

fn by_contents(bytes: &[u8]) -> Option<Format> {
    match bytes {
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(Format::GeoTiff),
        [0x76, 0x2f, 0x31, 1, ..] => Some(Format::Exr),
        _ if bytes.starts_with(b"Lerc2 ") || bytes.starts_with(b"CntZImage") => Some(Format::Lerc),
        _ if picture::is_signed(bytes) => Some(Format::Picture),
        _ if ascii_grid::starts(bytes) => Some(Format::AsciiGrid),
        _ if xyz::starts(bytes) => Some(Format::Xyz),
        _ => None,
    }
}

/// Whether the extension of `name`, in any letter case, is that of an elevation file or of a zip.
pub fn is_elevation_name(name: &str) -> bool {
    by_name(name).is_some() || archive::is_zip(name)
}

/// Whether a file that starts with these bytes holds elevation, whatever its name.
pub fn is_elevation(start: &[u8]) -> bool {
    by_contents(start).is_some()
}

/// The files beside `name` that [`read_elevation`] may ask for: each role, with each name that it may have.
pub fn sidecar_names(name: &str) -> Vec<(&'static str, String)> {
    match by_name(name) {
        _ if archive::is_zip(name) => Vec::new(),
        Some(Format::Raw(_)) => sidecars::names(name, Some("json")),
        Some(Format::Bil(_)) | None => sidecars::names(name, Some("hdr")),
        Some(_) => sidecars::names(name, None),
    }
}

/// Whether only a sidecar could give a file of this name a position.
pub(crate) fn is_placeless(name: &str) -> bool {
    matches!(by_name(name), Some(Format::Picture | Format::Raw(_) | Format::Exr | Format::Lerc))
}

/// The error for a file that is of no known kind.
pub fn unknown_file() -> Error {
    let known = Vec::from_iter(EXTENSIONS.iter().flat_map(|(ends, _)| ends.split(' ')));
    Error::input(
        "this is no kind of elevation file that can be read",
        format!(
            "use one of .{}, alone, zipped or as .gz. Convert any other: gdal_translate IN OUT.tif",
            known.join(" .")
        ),
    )
}

/// Opens the file, and gives it to `work`. Errors get its name.
fn with_opened<T>(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
    sidecar: Sidecar,
    work: impl FnOnce(Opened) -> Result<T>,
) -> Result<T> {
    let run = || {
        let inflated = archive::inflated(name, bytes)?;
        let (bytes, named) = (&inflated[..], by_name(name));
        // These have no header, so their first samples could pass for any signature.
        let is_bare = matches!(named, Some(Format::Raw(_) | Format::Srtm | Format::Bil(_)));
        let mut opened = match by_contents(bytes).filter(|_| !is_bare).or(named) {
            _ if bytes.is_empty() => Err(faults::empty()),
            None if sidecar("hdr")?.is_none() => Err(unknown_file()),
            None => bil::open(bytes, false, sidecar),
            Some(Format::Bil(is_float)) => bil::open(bytes, is_float, sidecar),
            Some(Format::GeoTiff) => geotiff::open(bytes, options.encoding),
            Some(Format::Srtm) => srtm::open(name, bytes),
            Some(Format::AsciiGrid) => ascii_grid::open(name, bytes),
            Some(Format::Xyz) => xyz::open(name, bytes),
            Some(Format::Lerc) => lerc::open(bytes),
            Some(Format::Picture) => picture::open(name, bytes, options.encoding),
            Some(Format::Raw(implied)) => raw::open(bytes, implied, options, sidecar),
            Some(Format::Exr) => openexr::open(bytes),
        }?;
        opened.facts.complete(sidecar)?;
        work(opened)
    };
    run().map_err(|error| error.at(Location::named(name)))
}

/// Reads the file called `name`. `sidecar("prj")` gives the bytes of the file beside it that has that role.
pub fn read_elevation(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
    sidecar: Sidecar,
) -> Result<Elevation> {
    let elevation = with_opened(name, bytes, options, sidecar, |opened| opened.read(options))?;
    let georeference = elevation.georeference.map_err(|error| error.at(Location::named(name)));
    Ok(Elevation { name: name.into(), georeference, ..elevation })
}

/// A file's width and height, and where it lies. Most formats need no decoding for that.
pub(crate) fn locate(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
    sidecar: Sidecar,
) -> Result<([usize; 2], Option<Georeference>)> {
    with_opened(name, bytes, options, sidecar, |mut opened| {
        Ok((opened.size, opened.georeference()?))
    })
}
