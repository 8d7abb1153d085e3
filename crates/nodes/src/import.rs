//! `import`: published elevation data, on square cells in true metres.

use landwright_core::limits::EXTENT_M;
use landwright_core::{Grid, Point, Raster, Result};
use landwright_elevation::{Land, Nodata, Options, Pages, SeaLevel, World, with_neighbours};
use landwright_field::{Affine, Engine, Field, Resampling, Stage};
use landwright_formats::{
    ByteOrder, Encoding, RawSample, ReadOptions, Source, is_tile_name, sidecar_names,
};
use landwright_graph::{
    Build, Choice, Context, FileKinds, Frame, InputFile, InputFiles, NumberOr, node,
};
use std::sync::Arc;

pub const ELEVATION_FILES: FileKinds =
    FileKinds { is_wanted: is_tile_name, sidecars: sidecar_names };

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

impl Build for Import {
    type Output = Field;

    fn build(self, cx: &Context) -> Result<Field> {
        let land = self.open(cx)?;
        let (size, cell_size_m, place, has_sea, notes) = match &land {
            Land::Whole(it) => (
                [it.heights.width, it.heights.height],
                it.cell_size_m,
                &it.place,
                it.has_sea,
                &it.notes,
            ),
            Land::Paged(it, notes) => (it.size, it.cell_size_m, &it.place, it.has_sea, notes),
        };
        notes.iter().for_each(|note| cx.note(note));
        let extent_m = size.map(|cells| cells as f64 * cell_size_m);
        let own = Frame {
            tiles: cx.frame.tiles,
            extent_m,
            size: size[0],
            place: place.clone(),
            is_endless: false,
            has_sea,
            margin_m: 0.0,
            planet: None,
        };
        let (laid_m, map) = laid(&own, &cx.offer_frame(own.clone()), cx)?;
        let grid = Grid::covering(laid_m, own.size);
        Ok(match land {
            Land::Whole(ground) => {
                Field::layer(cx.layer(grid, ground.heights, Resampling::Smooth)).transformed(map)
            }
            Land::Paged(pages, _) => {
                let home = Grid::covering(laid_m, own.size.div_ceil(pages.reduction));
                let [height] = cx.stage(Paged { pages, grid }, Vec::new());
                height.at_home_on(home).transformed(map)
            }
        })
    }
}

/// The size at which a file is laid out, and the map from the world onto that.
fn laid(own: &Frame, world: &Frame, cx: &Context) -> Result<([f64; 2], Affine)> {
    let extent_m = own.extent_m;
    match (&own.place, &world.place) {
        (Some(here), Some(origin)) if here.crs == origin.crs => {
            let shift_m = here.unproject(origin.corner);
            let is_short = |axis: usize| {
                let slack_m = 0.01 * world.extent_m[axis];
                shift_m[axis] < -slack_m
                    || shift_m[axis] + world.extent_m[axis] > extent_m[axis] + slack_m
            };
            if (0..2).any(is_short) {
                cx.note("does not cover the world, so its edges repeat; to join files, list them as one `path`");
            }
            Ok((extent_m, Affine { shift_m, ..Affine::IDENTITY }))
        }
        (Some(_), Some(_)) => {
            let help = "reproject the files to one system with gdalwarp, or give `cell_size` to stretch this one over the world";
            Err(cx.invalid(
                "path",
                "this file's projection has no known tie to that of the first import",
                help,
            ))
        }
        _ if extent_m == world.extent_m => Ok((extent_m, Affine::IDENTITY)),
        _ => {
            cx.note("stretched over the world's extent");
            let laid_m = [world.extent_m[0], world.extent_m[0] * extent_m[1] / extent_m[0]];
            Ok((
                laid_m,
                Affine::placing([0.0; 2], [0.0; 2], [1.0, world.extent_m[1] / laid_m[1]], 0.0),
            ))
        }
    }
}

/// The elevation files among some, and within their zips.
pub fn sources(files: &[Arc<InputFile>]) -> Result<Vec<Source>> {
    let source = |file: &Arc<InputFile>| {
        let sidecars = file
            .sidecars
            .iter()
            .map(|(role, file)| Ok((*role, file.bytes()?)))
            .collect::<Result<_>>()?;
        let (name, file) = (file.path.clone(), file.clone());
        Ok(Source { name, load: Arc::new(move || file.bytes()), sidecars })
    };
    Source::unpacked(files.iter().map(source).collect::<Result<Vec<_>>>()?)
}

impl Import {
    fn open(&self, cx: &Context) -> Result<Land> {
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
        let Frame { place, extent_m, margin_m, .. } = cx.frame.clone();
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
            world: place.map(|place| World {
                place,
                bounds_m: [[-margin_m; 2], extent_m.map(|side_m| side_m + margin_m)],
            }),
        };
        let InputFiles { groups, own } = &*self.path;
        let mut all = sources(&groups[*own])?;
        if self.cell_size.is_none() && groups.len() > 1 {
            all = with_neighbours(
                groups.iter().map(|group| sources(group).unwrap_or_default()).collect(),
                *own,
                &reading,
            );
        }
        landwright_elevation::open(all, &reading, &options)
    }
}

/// A land that is read window by window. It lies on `grid`.
struct Paged {
    pages: Box<Pages>,
    grid: Grid,
}

impl Stage for Paged {
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    fn run(&self, grid: &Grid, _: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        let origin: Point =
            self.grid.lattice.index(grid.lattice.position([-0.5; 2])).map(|index| index + 0.5);
        Ok(vec![self.pages.sample(origin, grid.spacing_m() / self.grid.spacing_m(), grid.rect)?])
    }
}
