//! Godot's Terrain3D.

use super::{Job, Settings, files_beside};
use crate::importers::{self, Importer};
use crate::manifest::{Account, typed, values};
use crate::session::Session;
use crate::shapes::write_places;
use crate::targets::AnySize;
use crate::texels::{Texels, Wanted};
use crate::textures::{Packing, Textured};
use crate::tiling::{MOST_TILES, Planned, Tiling, nearest, refuse};
use crate::water::{
    WaterBodies, {self},
};
use crate::{Sources, plants, solids};
use landwright_core::limits::MAX_SIDE;
use landwright_core::maths::{byte, max, min};
use landwright_core::{Grid, Rect, Result};
use landwright_field::StretchedGrid;
use landwright_formats::model::axes::{Axes, GLTF, fitting_scale};
use landwright_formats::{copy_from, stream_exr};
use landwright_graph::Frame;
use landwright_shading::normals::Convention;
use landwright_shading::{Layer, MOST_LAYERS, Materials};
use landwright_values::params;
use rayon::prelude::*;
use serde_json::{Value, json};

/// Regions along a side of the world, and the widest that one can be.
const REGIONS: usize = 32;
const WIDEST_REGION: usize = 2048;

/// The widest picture, and the tiles of a wider terrain.
const WIDEST: usize = 8192;
const USUAL_TILE: usize = 4096;

/// The limits of `vertex_spacing`.
const SPACINGS: [f64; 2] = [0.25, 100.0];

/// The importer clamps its position to this, so a terrain that reaches further needs the script.
const FURTHEST_POSITION: i64 = 8192;
const SCRIPT: &str = importers::GODOT.file;

/// Without this beside it, Godot takes a list for a table of translations.
const KEEP: &str = "[remap]\n\nimporter=\"keep\"\n";

/// The bit of the control map that leaves a sample out.
const HOLE: u32 = 1 << 2;

/// A colour map's alpha that leaves the roughness as it is.
const NEUTRAL: u8 = 128;

params! {
    /// `[export.godot]`
    pub struct Godot {
        sized: AnySize,
        /// Samples along a tile's side: a whole number of regions. Left out, there are tiles only past 8192.
        tile: Option<usize> => hard(1, MAX_SIDE as u32),
        textured: Textured,
    }
}

struct Terrain {
    textured: Textured,
    grid: Grid,
    region: usize,
    tiling: Tiling,
}

impl Settings for Godot {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        let grid = self.sized.grid(view);
        let size = [grid.rect.width, grid.rect.height];
        let longer = grid.rect.width.max(grid.rect.height);
        if longer > REGIONS * WIDEST_REGION {
            let most = size[0] as u64 * (REGIONS * WIDEST_REGION) as u64 / longer as u64;
            let message = format!("Terrain3D cannot hold {} by {} samples", size[0], size[1]);
            return refuse("size", message, format!("the nearest size that works is {most}"));
        }
        let least = longer.div_ceil(REGIONS).next_power_of_two().max(64);
        let tile = self.tile.or((longer > WIDEST).then_some(USUAL_TILE));
        let tiles = (least..=WIDEST).step_by(least).filter(|tile| {
            longer.div_ceil(*tile) <= MOST_TILES
                && longer.next_multiple_of(*tile) <= REGIONS * least
        });
        if let Some((tile, near)) =
            tile.map(|tile| (tile, nearest(tile, tiles))).filter(|(tile, near)| tile != near)
        {
            let message = format!("tiles of {tile} samples do not fit Terrain3D's regions");
            return refuse("tile", message, format!("the nearest that works is {near}"));
        }
        // Terrain3D's own is 256.
        let region = [256, 128]
            .into_iter()
            .find(|&region| tile.map_or(region <= longer, |tile| tile.is_multiple_of(region)))
            .unwrap_or(0)
            .max(least);
        let cells = size.map(|side| tile.unwrap_or(side.next_multiple_of(region)));
        let tiling = Tiling {
            count: [0, 1].map(|axis| size[axis].div_ceil(cells[axis])),
            cells,
            is_set: tile.is_some(),
        };
        Ok(Box::new(Terrain { textured: self.textured, grid, region, tiling }))
    }
}

/// The two greatest materials, and the second's share of both.
fn control(weights: &[u8]) -> u32 {
    let greatest = |but: usize| {
        (0..weights.len()).rev().filter(|&layer| layer != but).max_by_key(|&layer| weights[layer])
    };
    let base = greatest(usize::MAX).unwrap_or(0);
    let order = [base, greatest(base).unwrap_or(base)];
    let [first, second] =
        [weights[base], if order[1] == base { 0 } else { weights[order[1]] }].map(u32::from);
    let overlay = if second == 0 { order[0] } else { order[1] };
    let blend = (255 * second + (first + second) / 2) / (first + second);
    (order[0] as u32) << 27 | (overlay as u32) << 22 | blend << 14
}

/// What multiplies the materials' own colours to give the baked one, as far as it can.
fn tint(layers: &[Layer], weights: &[u8], colour: [u8; 3]) -> [u8; 4] {
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let own = layers
            .iter()
            .zip(weights)
            .map(|(material, &weight)| material.colour[channel] * f32::from(weight));
        f32::from(colour[channel]) / own.sum::<f32>()
    });
    let greatest = max(max(1.0, red), max(green, blue));
    [byte(red / greatest), byte(green / greatest), byte(blue / greatest), NEUTRAL]
}

fn keeper() -> String {
    format!("{}.import", plants::LIST)
}

impl Terrain {
    fn file(&self, layer: &str, [x, z]: [usize; 2], extension: &str) -> String {
        if self.tiling.is_set {
            format!("{layer}/{layer}_{x}_{z}.{extension}")
        } else {
            format!("{layer}.{extension}")
        }
    }

    /// Beyond the land's edges its last samples repeat, as holes.
    fn write_tile(
        &self,
        session: &Session,
        (sheet, materials): (&StretchedGrid, &Materials),
        (place, rect): ([usize; 2], Rect),
    ) -> Result<()> {
        let known = rect.intersection(&sheet.rect());
        let texels = Texels::sample(
            session,
            sheet,
            known,
            Wanted { normals: Some(Convention::OpenGl), materials: Some(materials) },
        )?;
        let lowest_m =
            texels.heights_m.iter().copied().filter(|z| !z.is_nan()).reduce(min).unwrap_or(0.0);
        let source = |at: usize| {
            (at / rect.width).min(known.height - 1) * known.width
                + (at % rect.width).min(known.width - 1)
        };
        let exr = |layer: &str, channels: &[&str], value: &(dyn Fn(usize, usize) -> f32 + Sync)| {
            let values: Vec<f32> =
                (0..rect.area()).into_par_iter().map(|at| value(at, source(at))).collect();
            session.write(&self.file(layer, place, "exr"), |out| {
                stream_exr(out, [rect.width, rect.height], channels, copy_from(&values, rect.width))
            })
        };
        let png = |layer: &str, pixel: &(dyn Fn(usize) -> [u8; 4] + Sync)| {
            let pixels: Vec<[u8; 4]> =
                (0..rect.area()).into_par_iter().map(|at| pixel(source(at))).collect();
            session.png(&self.file(layer, place, "png"), rect.width, &pixels, |pixel| pixel)
        };
        let with_alpha = |[red, green, blue]: [u8; 3], alpha: u8| [red, green, blue, alpha];
        exr("height", &["B", "G", "R"], &|_, from| max(lowest_m, texels.heights_m[from]))?;
        exr("control", &["R"], &|at, from| {
            let is_hole = at % rect.width >= known.width
                || at / rect.width >= known.height
                || texels.heights_m[from].is_nan()
                || texels.holes.get(from) == Some(&true);
            f32::from_bits(
                control(&texels.weights(from)[..texels.weights.len()])
                    | if is_hole { HOLE } else { 0 },
            )
        })?;
        png("color", &|from| with_alpha(texels.colours[from], NEUTRAL))?;
        png("tint", &|from| {
            tint(
                &materials.layers,
                &texels.weights(from)[..texels.weights.len()],
                texels.colours[from],
            )
        })?;
        png("normal", &|from| with_alpha(texels.normals[from], u8::MAX))
    }

    fn notes(&self, scale: f64, layers: &[Layer]) -> Vec<String> {
        let scaled = (scale != 1.0).then(|| {
            format!(
                "The land is scaled by {scale} all over, since Vertex Spacing runs from {} to {}.",
                SPACINGS[0], SPACINGS[1]
            )
        });
        let tiles = self.tiling.is_set.then(|| format!(
            "There are {} by {} tiles, named NAME_X_Z from the north-west. The script {SCRIPT} imports them all, each at \
             its `import_position` in manifest.json. They repeat no samples: Terrain3D joins each region to the first row of the next.", self.tiling.count[0], self.tiling.count[1]));
        let layers = format!(
            "Set the region size before you import, and the spacing afterwards, on each Terrain3D that shows this data. \
             Only then does it lie under its water and its plants. Add texture assets in this order, from id 0, each with \
             this UV Scale: {}. Their textures are in materials/, already packed. On the Import tab, give each the Mode \
             VRAM Compressed, with Normal Map disabled and Mipmaps on.",
            Vec::from_iter(layers.iter().map(|layer| format!(
                "{} ({})",
                layer.name,
                typed(&[1.0 / (f64::from(layer.tile_m) * scale)])
            )))
            .join(", ")
        );
        let rest = [
            "The colour map multiplies the textures. With them, import tint in place of color, which is the whole baked colour.",
            "Keep the EXR files as they are: the control map's floats are bits, which any filter or compression spoils.",
            "Instance water.glb, if there is one, at 0, 0, 0.",
            water::NOTE,
            plants::NOTE,
            "If there are caves, the control map has holes where they break the terrain. Instance caves.glb at 0, 0, 0.",
        ];
        scaled.into_iter().chain(tiles).chain([layers]).chain(rest.map(String::from)).collect()
    }
}

impl Job for Terrain {
    fn importer(&self) -> Option<&'static Importer> {
        Some(&importers::GODOT)
    }

    fn samples(&self) -> u64 {
        self.tiling.area()
    }

    fn files(&self, sources: &Sources) -> Vec<String> {
        let layers = [("height", "exr"), ("control", "exr")].into_iter();
        let layers = layers.chain(["color", "tint", "normal"].map(|layer| (layer, "png")));
        (self.tiling.tiles(false).into_iter())
            .flat_map(|(place, _)| layers.clone().map(move |(it, kind)| self.file(it, place, kind)))
            .chain(sources.get("plants").map(|_| keeper()))
            .chain(self.textured.files(Packing::Terrain3d))
            .chain(files_beside(sources, &["glb"]))
            .collect()
    }

    fn write(&self, session: &Session) -> Result<Account> {
        let (Self { textured, grid, region, tiling }, sheet) = (self, StretchedGrid::of(self.grid));
        let scale = fitting_scale(grid.spacing_m(), SPACINGS);
        let spacing = scale * grid.spacing_m();
        // The origin is the corner of a region, near the middle.
        let origin = tiling.all_cells().map(|cells| (cells / region / 2 * region) as f64);
        let axes =
            Axes { toward: GLTF, origin_m: sheet.position_m(origin), units_per_metre: scale };
        // The importer counts metres in some releases and samples in others. At a spacing of 1 they agree.
        let corner = |rect: Rect| [rect.x - origin[0] as i64, rect.y - origin[1] as i64];
        let (tiles, mut listed) = (tiling.tiles(false), Vec::new());
        let materials = textured.materials(session, MOST_LAYERS)?;
        for &(place @ [column, row], rect) in &tiles {
            self.write_tile(session, (&sheet, &materials), (place, rect))?;
            let [x, z] = corner(rect);
            listed.push(json!({ "x": column, "z": row, "height": self.file("height", place, "exr"), "control": self.file("control", place, "exr"), "color": self.file("color", place, "png"), "tint": self.file("tint", place, "png"), "position": [x as f64 * spacing, z as f64 * spacing], "import_position": [x, z] }));
        }
        if session.land.sources.get("plants").is_some() {
            session.text(&keeper(), KEEP)?;
        }
        let first = corner(tiles[0].1);
        let is_typable = (tiles.iter().flat_map(|&(_, rect)| corner(rect)))
            .all(|at| at.abs() <= FURTHEST_POSITION);
        let (dialog, values) = if is_typable {
            let values = values![
                "Region Size" => region,
                "Height File Name" => self.file("height", [0, 0], "exr"),
                "Control File Name" => self.file("control", [0, 0], "exr"),
                "Color File Name" => self.file("color", [0, 0], "png"),
                "Import Position" => typed(&first.map(|at| at as f64)),
                "Import Scale" => typed(&[scale]),
                "Height Offset" => 0,
                "Vertex Spacing" => typed(&[spacing]),
            ];
            (
                "Godot: addons/terrain_3d/tools/importer.tscn. Leave Vertex Spacing at 1 until the import has run",
                values,
            )
        } else {
            let values = values!["Script" => SCRIPT, "Region Size" => region, "Vertex Spacing" => typed(&[spacing])];
            (
                "Godot's own importer cannot reach so far from the origin. The script sets these values",
                values,
            )
        };
        let water = WaterBodies::find(session, grid, sheet.corners_m())?;
        Ok(Account {
            facts: json!({
                "axes": axes.describe(),
                "samples": tiling.cells,
                "land_samples": [grid.rect.width, grid.rect.height],
                "spacing_m": sheet.steps_m(),
                "region_size": region,
                "vertex_spacing": spacing,
                "import_scale": scale,
                "normal_convention": "opengl",
                "tiles": Value::from(listed),
                "materials": textured.write(session, &materials.layers, Packing::Terrain3d)?,
                "places": write_places(session, grid, &axes)?,
                "standing": plants::write_standing(session, (sheet, sheet.corners_m()), [axes, axes])?,
                "caves": solids::write_caves(session, grid, ("caves.glb", axes))?,
                "water": water.write(session, &axes, ("water.glb", axes))?,
            }),
            dialog,
            values,
            notes: self.notes(scale, &materials.layers),
        })
    }
}
