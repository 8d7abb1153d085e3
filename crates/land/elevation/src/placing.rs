//! Lays imported ground in a world.

use crate::{ImportedLand, Options, with_neighbours};
use landwright_core::{Grid, Result};
use landwright_field::{Affine, Field, Resampling};
use landwright_formats::{ReadOptions, Source, is_tile_name, sidecar_names};
use landwright_graph::{Context, FileKinds, Frame, InputFile, InputFiles};
use std::sync::Arc;

pub const ELEVATION_FILES: FileKinds =
    FileKinds { is_wanted: is_tile_name, sidecars: sidecar_names };

impl ImportedLand {
    /// Opens a node's files, with those of other nodes that adjoin them.
    pub fn of_files(
        InputFiles { groups, own }: &InputFiles,
        reading: &ReadOptions,
        options: &Options,
    ) -> Result<Self> {
        let mut all = sources(&groups[*own])?;
        if options.cell_size_m.is_none() && groups.len() > 1 {
            let groups = groups.iter().map(|group| sources(group).unwrap_or_default());
            all = with_neighbours(groups.collect(), *own, reading);
        }
        crate::open(all, reading, options)
    }

    /// Its heights. It offers the world its own frame.
    pub fn into_field(self, cx: &Context) -> Result<Field> {
        let (size, cell_size_m, place, has_sea, notes) = match &self {
            Self::Whole(it) => (
                [it.heights.width, it.heights.height],
                it.cell_size_m,
                &it.place,
                it.has_sea,
                &it.notes,
            ),
            Self::Paged(it, notes) => (it.size, it.cell_size_m, &it.place, it.has_sea, notes),
        };
        cx.notes(notes);
        let extent_m = size.map(|cells| cells as f64 * cell_size_m);
        let own = Frame {
            tiles: cx.frame.tiles,
            extent_m,
            size: size[0],
            place: place.clone(),
            is_endless: false,
            has_sea,
            has_inland_seas: false,
            margin_m: 0.0,
            planet: None,
        };
        let (laid_m, map) = laid(&own, &cx.offer_frame(own.clone()), cx)?;
        let grid = Grid::covering(laid_m, own.size);
        Ok(match self {
            Self::Whole(ground) => {
                cx.layer(grid, ground.heights, Resampling::Smooth).transformed(map)
            }
            Self::Paged(pages, _) => {
                let home = Grid::covering(laid_m, own.size.div_ceil(pages.reduction));
                let [height] = cx.local([], 0, move |window, [], _| {
                    let origin = grid
                        .lattice
                        .index(window.lattice.position([-0.5; 2]))
                        .map(|index| index + 0.5);
                    Ok([pages.sample(
                        origin,
                        window.spacing_m() / grid.spacing_m(),
                        window.rect,
                    )?])
                });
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
