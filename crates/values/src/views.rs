//! How the editor shows a value.

use crate::{Format, Kind, files_in_memory};
use landwright_core::maths::byte;
use landwright_core::{Attribute, Grid, Point, Raster, Result};
use landwright_field::{Engine, Field, Key};
use landwright_formats::attribute_json;
use landwright_graph::Frame;
use serde_json::{Value as Json, json};

/// A place in the editor, and so a form of [`Shown`].
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum View {
    /// The map's ground, as red, green, blue and opacity.
    Raster,
    /// The same, only on its node.
    Thumbnail,
    /// What lies under the pointer, which is the first sample.
    Readout,
    /// Over the map, as a list of [`Look::shape`]s.
    Mesh,
    Areas,
    Lines,
    Points,
    /// In place of the map: a picture's file, or a text.
    Sheet,
    /// In the 3D view, as a `.glb`.
    Solid,
}

pub type Views<T> = &'static [(View, fn(&T, &Look) -> Result<Shown>)];

/// What the editor asks to see of a value.
pub struct Look<'a> {
    pub grid: &'a Grid,
    pub frame: &'a Frame,
    pub engine: &'a Engine,
    /// It changes whenever the value may.
    pub key: Key,
    /// A few samples of the whole world.
    pub overview: Grid,
    /// Whether the value's name says that it is the ground.
    pub is_ground: bool,
}

/// An answer to the editor's page.
#[derive(Default)]
pub struct Shown {
    pub head: Json,
    pub bytes: Vec<u8>,
}

impl From<Json> for Shown {
    fn from(head: Json) -> Self {
        Self { head, bytes: Vec::new() }
    }
}

impl Look<'_> {
    pub fn pixels(&self, bytes: Vec<u8>) -> Shown {
        Shown {
            head: json!({ "width": self.grid.rect.width, "height": self.grid.rect.height, "range": null }),
            bytes,
        }
    }

    /// Three channels, or four with opacity.
    pub fn channels(&self, channels: &[impl std::borrow::Borrow<Raster>]) -> Shown {
        let pixel = |at: usize| {
            [0, 1, 2, 3].map(|channel| {
                channels.get(channel).map_or(u8::MAX, |raster| byte(raster.borrow().values[at]))
            })
        };
        self.pixels((0..self.grid.rect.area()).flat_map(pixel).collect())
    }

    pub fn coloured(&self, fields: &[Field]) -> Result<Shown> {
        Ok(self.channels(&self.engine.sample_all(fields, self.grid)?))
    }

    /// A field's first sample, if it lies within the data.
    pub fn number(&self, field: &Field) -> Result<Option<f32>> {
        let [raster] = self.engine.sample([field], self.grid)?;
        Ok(Some(raster.values[0]).filter(|number| !number.is_nan()))
    }

    /// One with its id, its attributes and its lines, in world metres. A place is a line of one point.
    pub fn shape(id: u64, attributes: &[(&str, Attribute)], lines: Vec<Vec<Point>>) -> Json {
        let attributes: Json =
            attributes.iter().map(|(name, value)| (*name, attribute_json(value))).collect();
        json!({ "id": id.to_string(), "attributes": attributes, "lines": lines })
    }

    /// Without the points that lie within a cell of the one before, or far from the window.
    pub fn thinned(&self, points: impl ExactSizeIterator<Item = Point>) -> Vec<Point> {
        let ([low, high], last, mut kept) =
            (self.grid.bounds_m(), points.len().saturating_sub(1), Vec::<Point>::new());
        for (index, at) in points.enumerate() {
            let outside_m = (0..2)
                .map(|axis| (low[axis] - at[axis]).max(at[axis] - high[axis]))
                .fold(0.0, f64::max);
            let is_apart = |before: &Point| {
                (before[0] - at[0]).abs().max((before[1] - at[1]).abs())
                    > self.grid.spacing_m().max(0.5 * outside_m)
            };
            if index == last || kept.last().is_none_or(is_apart) {
                kept.push(at.map(|metres| (metres * 100.0).round() / 100.0));
            }
        }
        kept
    }

    pub fn files<T: Kind, const N: usize>(
        &self,
        value: &T,
        formats: [Format; N],
    ) -> Result<[Vec<u8>; N]> {
        let place = &self.frame.place.clone().unwrap_or_default();
        files_in_memory(
            (T::TYPE, &value.clone().into_value()),
            ("preview", formats),
            (self.grid, place),
            self.engine,
        )
    }

    /// One of a document's own files: a picture or a model as its bytes, and any other as text.
    pub fn file<T: Kind>(&self, value: &T, format: Format) -> Result<Shown> {
        let [bytes] = self.files(value, [format])?;
        Ok(match format {
            Format::Png => Shown { head: json!({ "kind": "image/png" }), bytes },
            Format::Svg => Shown { head: json!({ "kind": "image/svg+xml" }), bytes },
            Format::Glb => Shown { head: json!({ "hasSea": false, "sights": [] }), bytes },
            _ => json!({ "text": String::from_utf8_lossy(&bytes) }).into(),
        })
    }
}
