//! What the user can say about a file that does not describe itself.

use strum::{EnumString, VariantNames};

/// How a picture's pixels stand for heights.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Encoding {
    /// Grey if the pixels are grey, or else the one packing that gives heights found on Earth.
    #[default]
    Auto,
    /// Levels from black to white, with no unit.
    Grey,
    /// Mapbox's packing, in steps of 0.1 m.
    TerrainRgb,
    /// Mapzen's packing, in steps of 1/256 m.
    Terrarium,
    /// The packing of Japan's survey, in steps of 0.01 m.
    Gsi,
}

/// The type of a RAW file's samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum RawSample {
    /// Told by the extension, the sidecar or the samples.
    #[default]
    Auto,
    U8,
    U16,
    I16,
    F32,
}

/// The order of the bytes within a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum ByteOrder {
    /// For a RAW file: whichever gives smooth ground. It is little if neither does.
    #[default]
    Auto,
    Little,
    Big,
}

/// Each option is ignored by the formats that have no use for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReadOptions {
    pub encoding: Encoding,
    pub raw_sample: RawSample,
    /// For RAW files.
    pub byte_order: ByteOrder,
    pub raw_width: Option<usize>,
    /// A stored value that stands for no data, besides any that the file declares.
    pub nodata: Option<f64>,
    /// Whether the user gives the heights of black and white, and so takes a picture's samples for levels.
    pub has_range: bool,
}
