//! Elevation files that are read when they are needed, from a caller or from within a zip or a gzip.

use crate::{Elevation, Georeference, ReadOptions, faults, read};
use landwright_core::{Error, Location, Result};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::sync::Arc;
use zip::ZipArchive;

/// The most files in one land.
pub const MOST_TILES: usize = 10_000;

/// The most that one packed file may hold: the largest raster, in floats, and its header.
const MOST_BYTES: u64 = (1 << 30) + (1 << 24);

/// The most that all of a zip's files may hold.
const MOST_ZIP_BYTES: u128 = 32 << 30;

/// National surveys publish a zip of zips, and no more.
const MOST_NESTING: usize = 2;

pub type Bytes = Arc<Vec<u8>>;

/// An elevation file, or a zip of them.
#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub load: Arc<dyn Fn() -> Result<Bytes> + Send + Sync>,
    /// By their roles in [`read::sidecar_names`].
    pub sidecars: Vec<(&'static str, Bytes)>,
}

pub(crate) fn is_zip(name: &str) -> bool {
    read::extension(name) == "zip"
}

fn too_large() -> Error {
    Error::input(
        format!(
            "it unpacks to more than 1 GiB for one file, or {} GiB in all",
            MOST_ZIP_BYTES >> 30
        ),
        "unpack it, and name the files that you need",
    )
}

fn unpack(packed: impl Read, format: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    packed
        .take(MOST_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| faults::damaged(format, cause))?;
    if bytes.len() as u64 > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// What a `.gz` file holds, or any other file as it is.
pub(crate) fn inflated<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, [u8]>> {
    if bytes.is_empty() || !name.to_ascii_lowercase().ends_with(".gz") {
        return Ok(bytes.into());
    }
    unpack(flate2::bufread::MultiGzDecoder::new(bytes), "gzip").map(Cow::from)
}

type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;

fn open_zip(bytes: &[u8]) -> Result<Zip<'_>> {
    ZipArchive::new(Cursor::new(bytes)).map_err(|cause| faults::damaged("zip", cause))
}

fn member(zip: &mut Zip, index: usize) -> Result<Bytes> {
    let entry = zip.by_index(index).map_err(|cause| {
        let help = "unzip it, and name its folder";
        Error::input(format!("a file in the zip cannot be unpacked: {cause}"), help)
    })?;
    if entry.size() > MOST_BYTES { Err(too_large()) } else { unpack(entry, "zip").map(Arc::new) }
}

/// Whether a file in a folder or a zip is one to read. macOS adds hidden files of metadata with the same extensions.
pub fn is_tile_name(path: &str) -> bool {
    !path.rsplit(['/', '\\']).next().unwrap_or(path).starts_with('.')
        && read::is_elevation_name(path)
}

impl Source {
    /// A file that is in memory, and has no sidecars.
    pub fn held(name: &str, bytes: Vec<u8>) -> Self {
        let bytes = Arc::new(bytes);
        Self { name: name.into(), load: Arc::new(move || Ok(bytes.clone())), sidecars: Vec::new() }
    }

    fn sidecar(&self, role: &str) -> Option<Vec<u8>> {
        self.sidecars.iter().find(|(known, _)| *known == role).map(|(_, bytes)| bytes.to_vec())
    }

    pub fn read(&self, options: &ReadOptions) -> Result<Elevation> {
        read::read_elevation(&self.name, &(self.load)()?, options, &mut |role| {
            Ok(self.sidecar(role))
        })
    }

    /// Its width and height, and where it lies.
    pub fn locate(&self, options: &ReadOptions) -> Result<([usize; 2], Option<Georeference>)> {
        read::locate(&self.name, &(self.load)()?, options, &mut |role| Ok(self.sidecar(role)))
    }

    /// Whether it might have a position, by its name and its sidecars alone.
    pub fn may_be_placed(&self) -> bool {
        !read::is_placeless(&self.name)
            || self.sidecars.iter().any(|(role, _)| matches!(*role, "world" | "aux"))
    }

    /// The elevation files among some, with each zip's in its place.
    pub fn unpacked(sources: impl IntoIterator<Item = Self>) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for source in sources {
            let (at, before) = (Location::named(&source.name), all.len());
            source.unpack_into(&mut all, 0).map_err(|error| error.at(at.clone()))?;
            if all.len() == before {
                return Err(Error::input(
                    "this zip holds no elevation file",
                    "unzip it, and convert its grid: gdal_translate IN OUT.tif",
                )
                .at(at));
            }
        }
        Ok(all)
    }

    fn unpack_into(self, all: &mut Vec<Self>, depth: usize) -> Result<()> {
        if all.len() == MOST_TILES {
            let help = "name those that you need";
            return Err(Error::input(format!("there are more than {MOST_TILES} files"), help));
        }
        if !is_zip(&self.name) {
            all.push(self);
            return Ok(());
        }
        if depth == MOST_NESTING {
            let help = "unzip it, and name its folder";
            return Err(Error::input("it holds zips within zips within a zip", help));
        }
        let bytes = (self.load)()?;
        let mut zip = open_zip(&bytes)?;
        if zip.decompressed_size().is_some_and(|size| size > MOST_ZIP_BYTES)
            || zip.len() > 10 * MOST_TILES
        {
            return Err(too_large());
        }
        let mut indices = BTreeMap::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(|cause| faults::damaged("zip", cause))?;
            indices.insert(String::from_utf8_lossy(entry.name_raw()).into_owned(), index);
        }
        for (name, &index) in indices.iter().filter(|(name, _)| is_tile_name(name)) {
            let beside = read::sidecar_names(name)
                .into_iter()
                .filter_map(|(role, name)| Some((role, *indices.get(&name)?)));
            let sidecars = beside
                .map(|(role, index)| Ok((role, member(&mut zip, index)?)))
                .collect::<Result<_>>()?;
            let outer = self.load.clone();
            let load = Arc::new(move || member(&mut open_zip(&outer()?)?, index));
            Self { name: format!("{}/{name}", self.name), load, sidecars }
                .unpack_into(all, depth + 1)?;
        }
        Ok(())
    }
}
