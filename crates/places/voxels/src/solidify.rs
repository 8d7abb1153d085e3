//! Makes a volume of a height map.

use crate::ground::Sculpting;
use crate::{BRICK, Geology, Topsoil, Volume};
use landwright_core::maths::smoothstep;
use landwright_core::{Grid, Point, Raster, Rect, Result, hash};
use landwright_field::Field;
use landwright_graph::Context;
use landwright_landforms::{Bedding, Lithology};
use landwright_terrain::blur;
use landwright_terrain::rock::Sequence;
use std::sync::Arc;

const USUAL_CELLS: f64 = 256.0;

/// The cells along the longer side of the world on which a place is sought.
const SURVEY_CELLS: usize = 384;

/// The colours of sandstone by its hardness, and of the grey rock that each kind tints.
const SANDSTONE: [(f32, [u8; 3]); 4] = [
    (0.1, [0x96, 0x59, 0x3c]),
    (0.35, [0xb5, 0x7c, 0x55]),
    (0.65, [0xc9, 0xa4, 0x7c]),
    (0.9, [0xdc, 0xcb, 0xad]),
];
const GREY: [(f32, [u8; 3]); 2] = [(0.0, [0x7a, 0x6a, 0x5c]), (1.0, [0xa2, 0xa2, 0x9a])];

const MOST_SIDE: usize = 4096;
const MOST_COLUMNS: usize = 1 << 22;
const MOST_LAYERS: usize = 2048;

/// In cells: the longest push or lump, and the thickness of beds where there are no `strata`.
const MOST_RELIEF: f32 = 24.0;
const USUAL_BED: f32 = 6.0;

/// Between these numbers of cells from its rim, the land's own rock begins to overhang. So it meets the ground around it.
const RIM: [f32; 2] = [3.0, 24.0];

/// Those of a volume, which lie on a lattice of the whole world.
pub fn columns_for(
    centre_m: Option<Point>,
    extent_m: Option<[f64; 2]>,
    cell_m: Option<f64>,
    cx: &Context,
) -> Result<Grid> {
    cx.takes_as_flat();
    let extent_m = extent_m.unwrap_or(cx.frame.extent_m);
    let centre_m = centre_m.unwrap_or(cx.frame.centre_m());
    let cell_m = cell_m.unwrap_or(extent_m[0] / USUAL_CELLS);
    let world = cx.frame.grid((cx.frame.extent_m[0] / cell_m).round().max(1.0) as usize);
    let [[west, north], [east, south]] = [-0.5, 0.5].map(|side| {
        world
            .lattice
            .index([centre_m[0] + side * extent_m[0], centre_m[1] - side * extent_m[1]])
            .map(|at| (at + 0.5).round() as i64)
    });
    let rect = Rect::spanning(west..east, north..south).intersection(&world.rect);
    if rect.width.min(rect.height) < 2 {
        let help = "move its `center`, widen its `extent`, or lower `cell_size`";
        return Err(cx.invalid("center", "this volume has hardly a cell within the world", help));
    }
    if rect.width.max(rect.height) > MOST_SIDE || rect.area() > MOST_COLUMNS {
        let help = format!(
            "raise `cell_size` or lower `extent`, to at most {MOST_SIDE} a side and {MOST_COLUMNS} in all"
        );
        return Err(cx.invalid(
            "cell_size",
            format!("a volume of {} by {} columns is too large", rect.width, rect.height),
            help,
        ));
    }
    Ok(world.with_rect(rect))
}

/// The middle of the part of the world, of this extent, in which `sought` is highest on average.
pub fn best_centre(sought: &Field, extent_m: [f64; 2], cx: &Context) -> Result<Point> {
    let grid = cx.frame.grid(cx.frame.across_for(SURVEY_CELLS));
    let [samples] = cx.engine.sample([sought], &grid)?;
    let [east, south] = extent_m.map(|side_m| (0.5 * side_m / grid.spacing_m()).ceil() as usize);
    let means =
        blur::smoothed(&samples.known_or(0.0), 0.5 * east.min(south).min(SURVEY_CELLS / 8) as f64);
    let rows = south..means.height.saturating_sub(south);
    let cells = rows.flat_map(|y| (east..means.width.saturating_sub(east)).map(move |x| (x, y)));
    let best = cells.max_by(|a, b| means.at(a.0, a.1).total_cmp(&means.at(b.0, b.1)));
    Ok(best.map_or(cx.frame.centre_m(), |(x, y)| grid.position_of(x, y)))
}

/// The node `volume` describes these.
pub struct Solidifying {
    pub height: Field,
    pub depth: f32,
    pub overhang: Field,
    pub lump_height: f32,
    pub wavelength: f32,
    pub density: Option<Field>,
    pub reach: f32,
    pub strata: Option<Bedding>,
    pub colors: Option<Vec<(f64, [u8; 4])>>,
    /// The share of each, and then their red, green and blue.
    pub materials: Option<Vec<Field>>,
    pub seed: u64,
}

impl Solidifying {
    /// Whether it is the land's own rock, and so must look like the ground around it.
    fn is_native(&self) -> bool {
        self.colors.is_none() && self.strata.as_ref().is_some_and(|beds| !beds.kinds.is_empty())
    }

    /// `in_cells` turns heights into layers.
    fn geology(
        &self,
        grid: &Grid,
        in_cells: impl Fn(&Raster) -> Raster,
        cx: &Context,
    ) -> Result<Geology> {
        let own = || Bedding {
            sequence: Arc::new(Sequence::new(hash::derive(self.seed, 1))),
            thickness_m: USUAL_BED * grid.spacing_m() as f32,
            base_m: 0.0.into(),
            contrast: 0.7.into(),
            azimuth_degrees: 0.0,
            lithology: Lithology::ordinary(),
            kinds: Vec::new(),
        };
        let beds = self.strata.clone().unwrap_or_else(own);
        let [base_m, contrast] = cx.engine.sample([&beds.base_m, &beds.contrast], grid)?;
        let thickness = beds.thickness_m / grid.spacing_m() as f32;
        let given = |colors: &Vec<(f64, [u8; 4])>| {
            Vec::from_iter(
                colors
                    .iter()
                    .map(|&(stop, [red, green, blue, _])| (stop as f32, [red, green, blue])),
            )
        };
        let usual = if self.is_native() { &GREY[..] } else { &SANDSTONE[..] };
        let mut tint = [1.0; 3];
        if self.is_native() {
            let tints = cx.engine.sample(beds.lithology.tint.each_ref(), grid)?;
            tint = tints.map(|tint| tint.at(tint.width / 2, tint.height / 2));
        }
        let tinted = |(stop, colour): (f32, [u8; 3])| {
            (
                stop,
                [0, 1, 2]
                    .map(|channel| (f32::from(colour[channel]) / 255.0 * tint[channel]).min(1.0)),
            )
        };
        let mut colours = Vec::from_iter(
            self.colors.as_ref().map_or(usual.into(), given).into_iter().map(tinted),
        );
        if colours.is_empty() {
            let help = "list at least one, such as [[0, \"#b57c55\"]]";
            return Err(cx.invalid("colors", "the rock has no colour", help));
        }
        colours.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A sharper change of bed than the cells can hold would show as steps.
        Ok(Geology {
            sequence: beds.sequence.blurred(1.6 / thickness),
            thickness,
            base: in_cells(&base_m),
            contrast: contrast.known_or(0.0).into(),
            colours,
        })
    }

    fn cover(&self, grid: &Grid, cx: &Context) -> Result<Option<Arc<Topsoil>>> {
        let Some(fields) = &self.materials else { return Ok(None) };
        let rasters = cx.engine.sample_all(fields, grid)?;
        let (shares, colours) =
            rasters.split_last_chunk().expect("materials end with their colour");
        let greatest = |column: usize| {
            (0..shares.len())
                .rev()
                .max_by(|&a, &b| shares[a].values[column].total_cmp(&shares[b].values[column]))
                .unwrap_or(0) as u8
        };
        Ok(Some(Arc::new(Topsoil {
            colours: colours.each_ref().map(|channel| channel.known_or(0.5).into()),
            clings: self.is_native(),
            materials: (0..grid.rect.area()).map(greatest).collect(),
        })))
    }

    pub fn build(&self, grid: Grid, cx: &Context) -> Result<Volume> {
        let [heights_m, overhang_m] = cx.engine.sample([&self.height, &self.overhang], &grid)?;
        let cell_m = grid.spacing_m() as f32;
        let (low_m, high_m) = heights_m.range().unwrap_or_default();
        let roughness = (self.lump_height / cell_m).min(MOST_RELIEF);
        let reach = self.density.as_ref().map_or(0.0, |_| self.reach / cell_m);
        // The air above has room for arches, and costs nothing.
        let below = self.depth / cell_m + roughness + 2.0;
        let above = 5.0 * (roughness + reach) + 3.0 * BRICK as f32;
        let layers = ((high_m - low_m) / cell_m + below + above).ceil();
        if layers > MOST_LAYERS as f32 || (low_m / cell_m).abs() > 1e6 {
            return Err(cx.invalid("cell_size", format!("this land is more than {MOST_LAYERS} cells high, or lies too far from sea level"), "raise `cell_size`, or lower `depth` or `reach`"));
        }
        let sunk = (below - low_m / cell_m).ceil();
        let in_cells =
            |heights_m: &Raster| heights_m.known_or(low_m).mapped(|z| z / cell_m + sunk - 0.5);
        let (ground, geology, quiet) =
            (in_cells(&heights_m), self.geology(&grid, in_cells, cx)?, cx.engine.quiet());
        let added = |[x, y, z]: [usize; 3]| {
            let columns = grid.with_rect(Rect {
                x: grid.rect.x + x as i64,
                y: grid.rect.y + y as i64,
                width: BRICK,
                height: BRICK,
            });
            let layer = self
                .density
                .iter()
                .map(|density| density.at_height((z as f32 + 0.5 - sunk) * cell_m) / cell_m);
            Ok(quiet.sample_all(&layer.collect::<Vec<_>>(), &columns)?[0].values.clone())
        };
        let overhang = Raster::from_fn(ground.width, ground.height, |x, y| {
            let to_rim = x.min(y).min(ground.width - 1 - x).min(ground.height - 1 - y) as f32;
            let share = if self.is_native() { smoothstep(RIM[0], RIM[1], to_rim) } else { 1.0 };
            let length_m = overhang_m.at(x, y);
            if length_m.is_nan() { 0.0 } else { share * (length_m / cell_m).min(MOST_RELIEF) }
        });
        let sculpting = Sculpting {
            ground: &ground,
            geology: &geology,
            overhang: &overhang,
            roughness,
            wavelength: self.wavelength / cell_m,
            added: self.density.as_ref().map(|_| (&added as _, reach)),
            seed: self.seed,
            cpu: cx.engine.cpu,
        };
        let tree = sculpting.tree(layers as usize, &cx.reporter())?;
        let cover = self.cover(&grid, cx)?;
        let (ground, geology, (caves, arches)) =
            (ground.into(), geology.into(), Default::default());
        Ok(Volume {
            grid,
            sunk: sunk as i64,
            has_sea: cx.frame.has_sea,
            tree,
            ground,
            geology,
            cover,
            caves,
            arches,
        })
    }
}
