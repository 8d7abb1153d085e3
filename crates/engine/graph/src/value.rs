//! What travels between nodes.

use crate::{Flora, Format, Plants, Settled, Shape};
use landwright_core::{Class, Grid, Marker, Paths, Place, Raster, Regions, Result};
use landwright_field::{Engine, Field};
use landwright_geometry::terrain_mesh::TerrainMesh;
use landwright_geometry::{Mesh, Sphere};
use landwright_levels::Level;
use landwright_sketch::Drawing;
use landwright_society::{Society, Survey};
use landwright_terrain::Topology;
use landwright_terrain::flow::{Channel, Drainage};
use landwright_terrain::lakes::{Shores, Water};
use landwright_terrain::rivers::{self, Descent};
use landwright_terrain::rock::{Sequence, Strata};
use landwright_voxels::Volume;
use landwright_voxels::surface::Meshing;
use std::sync::Arc;

/// Red, green, blue and opacity, each from 0 to 1, in sRGB.
#[derive(Clone)]
pub struct Image(pub [Field; 4]);

/// Paths that may have no end, and may gain detail as the cells shrink.
pub trait PathSource: Send + Sync {
    /// At least the paths within `margin_m` of `grid`. There, they have the detail of its cells.
    fn near(&self, grid: &Grid, margin_m: f64, engine: &Engine) -> Result<Arc<Paths>>;

    /// The rule by which its rivers' beds are cut on `grid`.
    fn descent(&self, _grid: &Grid) -> Descent {
        Descent::Carried
    }

    /// The paths as files have them: cut to `grid`, and with rivers on the water of its cells.
    fn shown(&self, grid: &Grid, engine: &Engine) -> Result<Paths> {
        let descent = self.descent(grid);
        let paths = self.near(grid, descent.margin_m(grid), engine)?;
        Ok(rivers::shown(&paths, || landwright_core::SegmentIndex::new(&paths), grid, descent))
    }
}

impl PathSource for Arc<Paths> {
    fn near(&self, _: &Grid, _: f64, _: &Engine) -> Result<Arc<Paths>> {
        Ok(self.clone())
    }
}

pub type Lines = Arc<dyn PathSource>;

/// At least the regions that touch a window, each of them whole.
pub type Areas = Arc<dyn Fn(&Grid, &Engine) -> Result<Arc<Regions>> + Send + Sync>;

/// One of some named kinds at every position.
#[derive(Clone)]
pub struct Classes {
    /// A whole number, which counts from 0 along the legend.
    pub index: Field,
    pub legend: Arc<[Class]>,
}

/// The text of an SVG picture of any window.
pub type Svg = Arc<dyn Fn(&Grid, &Engine) -> Result<String> + Send + Sync>;

/// Triangles over the samples of any window.
pub type Triangles = Arc<dyn Fn(&Grid, &Engine) -> Result<TerrainMesh> + Send + Sync>;

/// The shares of the materials that cover the ground, and then its baked red, green and blue.
#[derive(Clone)]
pub struct Materials(pub Vec<Field>);

/// A land's people, with the land itself at any size.
#[derive(Clone)]
pub struct Atlas {
    pub survey: Arc<Survey>,
    pub society: Society,
    pub height: Field,
    pub water: Field,
    pub woods: Field,
    pub biomes: Field,
    pub rivers: Lines,
}

/// The files that are wanted of a document.
pub struct Order<'a> {
    pub grid: &'a Grid,
    pub place: &'a Place,
    /// What their names start with.
    pub name: &'a str,
    pub formats: &'a [Format],
}

/// Gives the bytes of each format of an order.
pub type Press = Arc<dyn Fn(&Order, &Engine) -> Result<Vec<Vec<u8>>> + Send + Sync>;

/// Kinds of document, which differ in their [formats](Type::formats).
#[derive(Clone)]
pub struct Map(pub Press);
#[derive(Clone)]
pub struct Hexes(pub Press);
#[derive(Clone)]
pub struct Gazetteer(pub Press);
#[derive(Clone)]
pub struct Text(pub Press);
#[derive(Clone)]
pub struct Picture(pub Press);
/// A map of square tiles, for Tiled.
#[derive(Clone)]
pub struct Tiles(pub Press);
/// The text of a recipe that a node has written.
#[derive(Clone)]
pub struct Written(pub Press);

/// Gives a level, which it may first have to make.
pub type MakeLevel = Arc<dyn Fn(&Engine) -> Result<Arc<Level>> + Send + Sync>;

/// A level, and where its tiles lie.
#[derive(Clone)]
pub struct Levels {
    pub make: MakeLevel,
    pub tiles: Grid,
    pub press: Press,
}

/// A volume, and how to mesh it.
#[derive(Clone)]
pub struct Surface {
    pub volume: Arc<Volume>,
    pub meshing: Meshing,
    pub press: Press,
}

/// A drainage on any kind of lattice.
pub enum Flow {
    Raster(Routed<Grid>),
    Mesh(Routed<Arc<Mesh>>),
    Sphere(Routed<Arc<Sphere>>),
}

/// A drainage with the lattice that it was routed on.
pub struct Routed<T: Topology> {
    pub lattice: T,
    pub drainage: Drainage<T::Network>,
    pub is_sea: Vec<bool>,
    /// The drawn rivers that it follows.
    pub channels: Vec<Channel>,
    /// Its discharge and its lakes, if those have been worked out.
    pub water: Option<Water>,
    pub shores: Option<Arc<Shores>>,
}

/// Beds of rock, anywhere.
#[derive(Clone)]
pub struct Beds {
    pub sequence: Arc<Sequence>,
    pub thickness_m: f32,
    /// The base and the contrast of [`Strata`].
    pub fields: [Field; 2],
}

impl Beds {
    /// From the samples of its fields.
    pub fn on(&self, samples: &[Arc<Raster>]) -> Strata {
        let (base_m, contrast) = (samples[0].clone(), samples[1].clone());
        Strata { sequence: self.sequence.clone(), thickness_m: self.thickness_m, base_m, contrast }
    }
}

/// A Rust type that a [`Value`] can hold.
pub trait Payload: Sized {
    const TYPE: Type;

    fn into_value(self) -> Value;

    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! values {
    ($($variant:ident($payload:ty) $name:literal,)*) => {
        /// An immutable, shared result.
        #[derive(Clone)]
        pub enum Value { $($variant($payload)),* }

        /// The kind of a [`Value`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Type { $($variant),* }

        impl Type {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }

        $(impl Payload for $payload {
            const TYPE: Type = Type::$variant;

            fn into_value(self) -> Value {
                Value::$variant(self)
            }

            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(payload) = value { Some(payload) } else { None }
            }
        })*
    };
}

values! {
    Field(Field) "field",
    Image(Image) "image",
    Classes(Classes) "biomes",
    Paths(Lines) "paths",
    Regions(Areas) "regions",
    Points(Arc<[Marker]>) "points",
    Svg(Svg) "svg",
    Map(Map) "map",
    Hexes(Hexes) "hexes",
    Gazetteer(Gazetteer) "gazetteer",
    Text(Text) "text",
    Picture(Picture) "picture",
    Tiles(Tiles) "tiles",
    Recipe(Written) "recipe",
    Level(Levels) "level",
    Volume(Arc<Volume>) "volume",
    Surface(Surface) "surface",
    Model(Shape) "model",
    Flora(Flora) "species",
    Plants(Plants) "plants",
    Town(Settled) "town",
    Atlas(Arc<Atlas>) "atlas",
    Mesh(Triangles) "mesh",
    Materials(Materials) "materials",
    Drainage(Arc<Flow>) "drainage",
    Cells(Arc<Mesh>) "cells",
    Strata(Beds) "strata",
    Drawing(Arc<Drawing>) "drawing",
}

impl Type {
    /// The files that it can be written as.
    pub fn formats(self) -> &'static [Format] {
        use Format::*;
        match self {
            Self::Field => &[Tif, Png, Exr, Raw, R32],
            Self::Image | Self::Classes | Self::Picture => &[Png],
            Self::Paths | Self::Regions | Self::Points => &[Geojson],
            Self::Svg => &[Svg],
            Self::Mesh | Self::Surface | Self::Model => &[Glb],
            Self::Plants => &[Csv],
            Self::Level => &[Tmj, Png, Txt, Json, Svg, Pdf, Glb],
            Self::Map => &[Svg, Png, Pdf],
            Self::Hexes => &[Json, Svg, Png, Tmj, Pdf],
            Self::Gazetteer => &[Csv, Md],
            Self::Text => &[Txt],
            Self::Tiles => &[Tmj, Png],
            Self::Recipe => &[Toml],
            Self::Atlas
            | Self::Volume
            | Self::Flora
            | Self::Town
            | Self::Materials
            | Self::Drainage
            | Self::Cells
            | Self::Strata
            | Self::Drawing => &[],
        }
    }
}

impl Value {
    /// What makes its files, if it is a document.
    pub fn press(&self) -> Option<&Press> {
        match self {
            Self::Map(Map(press))
            | Self::Hexes(Hexes(press))
            | Self::Gazetteer(Gazetteer(press))
            | Self::Picture(Picture(press))
            | Self::Tiles(Tiles(press))
            | Self::Recipe(Written(press))
            | Self::Level(Levels { press, .. })
            | Self::Surface(Surface { press, .. })
            | Self::Model(Shape { press, .. })
            | Self::Text(Text(press)) => Some(press),
            _ => None,
        }
    }

    /// The fields that hold its samples, if it has any.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Field(field) | Self::Classes(Classes { index: field, .. }) => {
                std::slice::from_ref(field)
            }
            Self::Image(Image(channels)) => channels,
            Self::Materials(Materials(fields)) => fields,
            _ => &[],
        }
    }

    /// The same, with each of its fields changed. `change` is also given that field's number.
    pub(crate) fn map_fields(self, change: impl Fn(&Field, u8) -> Field) -> Self {
        match self {
            Self::Field(field) => Self::Field(change(&field, 0)),
            Self::Image(Image(channels)) => {
                Self::Image(Image([0, 1, 2, 3].map(|at| change(&channels[usize::from(at)], at))))
            }
            Self::Classes(classes) => {
                Self::Classes(Classes { index: change(&classes.index, 0), ..classes })
            }
            Self::Materials(Materials(fields)) => Self::Materials(Materials(
                fields.iter().zip(0..).map(|(field, at)| change(field, at)).collect(),
            )),
            other => other,
        }
    }
}
