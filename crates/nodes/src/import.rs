//! `import`: published elevation data, on square cells in true metres.

use crate::prelude::*;
use landwright_core::limits::EXTENT_M;
use landwright_elevation::{ELEVATION_FILES, ImportedLand, Nodata, Options, SeaLevel, World};
use landwright_formats::{ByteOrder, Encoding, RawSample, ReadOptions};
use landwright_graph::{Frame, InputFiles};

#[derive(Clone, Copy, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Sea {
    Auto,
    None,
}

node! {
    /// Heights from elevation files and heightmaps: one, or many tiles of one land.
    ///
    /// Without an extent in `[world]`, the first import sets the extent, the default size and the
    /// place on Earth. Another file that has a position then lies in its own place. Any other
    /// file is stretched over the world. See docs/import.md.
    pub struct Import("import", File) {
        /// A file, a folder, a zip, or a list of them.
        path: Arc<InputFiles> => of_kinds(ELEVATION_FILES),
        /// Replaces the file's own cell size, and discards its position.
        cell_size: Option<f64> => unit("m") usual(1, 100) hard(1e-3, EXTENT_M.1),
        /// The heights of black and white, or of the lowest and highest sample of a file in metres.
        range: Option<[f64; 2]> => unit("m") hard(-1e6, 1e6),
        /// A stored value that means no data. Or what missing data is where it reaches the edge: `auto` makes it
        /// sea beside low ground.
        nodata: NumberOr<Nodata> = "auto" => hard(-f32::MAX, f32::MAX),
        /// The height in the file at which the sea stands, which then becomes 0. `none`, on the first import, leaves
        /// the world without a sea. `auto` is 0, or `none` for a file that lies wholly a few metres below that.
        sea_level: NumberOr<Sea> = "auto" => unit("m") hard(-1e5, 1e5),
        /// How a picture or a colour TIFF holds heights.
        encoding: Choice<Encoding> = "auto",
        /// The type of a RAW file's samples.
        sample: Choice<RawSample> = "auto",
        /// The byte order of a RAW file.
        byte_order: Choice<ByteOrder> = "auto",
        /// Samples in each row of a RAW file. Left out, the samples tell.
        width: Option<usize> => hard(1, 131_072),
    }
    outputs {
        /// Metres. It is NaN outside the data.
        height: Field,
    }
    example r#"
        [nodes.valley]
        op = "import"
        path = "valley.tif"

        [outputs]
        height = "valley"
    "#
}

impl Import {
    fn adjust_frame(args: &mut Args, frame: &mut Frame) {
        frame.has_sea = !matches!(Params::take(args, "sea_level"), Some(NumberOr::Name(Sea::None)));
    }

    fn build(self, cx: &Context) -> Result<Field> {
        let (nodata, value) = match self.nodata {
            NumberOr::Name(nodata) => (nodata, None),
            NumberOr::Number(value) => (Nodata::Auto, Some(value)),
        };
        let reading = ReadOptions {
            encoding: self.encoding.0,
            raw_sample: self.sample.0,
            byte_order: self.byte_order.0,
            raw_width: self.width,
            nodata: value,
            has_range: self.range.is_some(),
        };
        let options = Options {
            cell_size_m: self.cell_size,
            range_m: self.range.map(|range| range.map(|height| height as f32)),
            nodata,
            sea_level: match self.sea_level {
                NumberOr::Name(Sea::Auto) => SeaLevel::Auto,
                NumberOr::Name(Sea::None) => SeaLevel::None,
                NumberOr::Number(level_m) => SeaLevel::At(level_m),
            },
            is_layer: !cx.may_set_frame && cx.frame.has_sea,
            world: cx
                .frame
                .place
                .clone()
                .map(|place| World { place, bounds_m: cx.frame.bounds_m() }),
        };
        ImportedLand::of_files(&self.path, &reading, &options)?.into_field(cx)
    }
}
