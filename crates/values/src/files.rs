//! How a value becomes files.

use crate::Described;
use landwright_cartography::Picture;
use landwright_core::{Class, Error, Grid, Place, Result};
use landwright_field::Engine;
use landwright_graph::{Type, Value};
use rayon::prelude::*;
use std::io::{self, Cursor, Seek, Write};
use std::sync::{Arc, OnceLock};

/// A file, by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Tif,
    Png,
    Exr,
    Raw,
    R32,
    Geojson,
    Svg,
    Glb,
    Pdf,
    Json,
    Tmj,
    /// The tiles of a Tiled map, which come with it.
    #[strum(serialize = "tiles.png")]
    Tileset,
    Csv,
    Md,
    Txt,
    Toml,
}

/// The files of a kind of value. Samples are written block by block, from its fields.
pub enum Files<T> {
    /// Only other nodes read it.
    None,
    /// Its first field.
    Numbers,
    /// Its four fields, as red, green, blue and opacity.
    Colours,
    /// Its one field, which counts along this legend.
    Indices(fn(&T) -> Arc<[Class]>),
    /// `usual` are the formats where a recipe names none.
    Document {
        formats: &'static [Format],
        usual: &'static [Format],
        write: fn(&T, &Order) -> Result<()>,
    },
}

impl<T> Files<T> {
    /// A document that is usually written in all its formats.
    pub const fn written(formats: &'static [Format], write: fn(&T, &Order) -> Result<()>) -> Self {
        Self::Document { formats, usual: formats, write }
    }
}

/// The variant of a kind's [`Files`].
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    None,
    Numbers,
    Colours,
    Indices,
    Document,
}

impl Storage {
    /// The fields that are sampled for its files.
    pub fn channels(self) -> usize {
        match self {
            Self::None | Self::Document => 0,
            Self::Numbers | Self::Indices => 1,
            Self::Colours => 4,
        }
    }
}

/// A file that is being written. The engine's errors pass through as [`io::Error::other`].
pub trait Out: Write + Seek {}

impl<T: Write + Seek> Out for T {}

/// Opens the file of a format, and has it filled.
type Sink<'a> =
    dyn Fn(Format, &mut dyn FnMut(&mut dyn Out) -> io::Result<()>) -> Result<()> + Sync + 'a;

/// The files that are wanted of a document.
pub struct Order<'a> {
    pub grid: &'a Grid,
    pub place: &'a Place,
    /// What their names start with.
    pub name: &'a str,
    pub formats: &'a [Format],
    pub engine: &'a Engine,
    pub sink: &'a Sink<'a>,
}

impl Order<'_> {
    /// Writes the file of a kind that has one format.
    pub fn stream(&self, mut write: impl FnMut(&mut dyn Out) -> io::Result<()>) -> Result<()> {
        (self.sink)(self.formats[0], &mut write)
    }

    /// Writes each file from the bytes that `file` gives for its format.
    pub fn each<B: AsRef<[u8]>>(&self, file: impl Fn(Format) -> Result<B>) -> Result<()> {
        self.formats.iter().try_for_each(|&format| self.put(format, file(format)?.as_ref()))
    }

    /// Writes a picture as SVG, PDF or PNG. `pixels` are those along the PNG's longer side.
    pub fn print(&self, picture: &Picture, pixels: usize) -> Result<()> {
        self.formats.par_iter().try_for_each(|&format| {
            let bytes = match format {
                Format::Svg => picture.svg().into(),
                Format::Pdf => picture.pdf()?,
                _ => picture.png(pixels as f64 / picture.longer())?,
            };
            self.put(format, &bytes)
        })
    }

    /// The name of the tiles that come with its Tiled map.
    pub fn tileset(&self) -> String {
        format!("{}.{}", self.name, Format::Tileset)
    }

    fn put(&self, format: Format, bytes: &[u8]) -> Result<()> {
        (self.sink)(format, &mut |out| out.write_all(bytes))
    }
}

/// The bytes of a document's files.
pub fn files_in_memory<const N: usize>(
    (kind, value): (Type, &Value),
    (name, formats): (&str, [Format; N]),
    (grid, place): (&Grid, &Place),
    engine: &Engine,
) -> Result<[Vec<u8>; N]> {
    let files = formats.map(|format| (format, OnceLock::new()));
    let sink: &Sink = &|format, write| {
        let mut out = Cursor::new(Vec::new());
        let failed = |fault| Error::failure(format!("cannot write {name}.{format}: {fault}"));
        write(&mut out).map_err(|fault| fault.downcast().unwrap_or_else(failed))?;
        if let Some((_, file)) = files.iter().find(|(own, _)| *own == format) {
            file.get_or_init(|| out.into_inner());
        }
        Ok(())
    };
    kind.about().write(value, &Order { grid, place, name, formats: &formats, engine, sink })?;
    Ok(files.map(|(_, file)| file.into_inner().unwrap_or_default()))
}
