//! Unity's Terrain.

use super::{Job, Settings, files_beside};
use crate::heights::{Ranged, Waiting};
use crate::importers::{self, Importer};
use crate::manifest::{Account, typed, values};
use crate::session::Session;
use crate::shapes::write_places;
use crate::texels::{Texels, Wanted};
use crate::textures::{
    Packing, Textured, {self},
};
use crate::tiling::{Planned, Sizes, Sizing, Tiling};
use crate::water::{
    WaterBodies, {self},
};
use crate::{Sources, plants, solids};
use landwright_core::{Grid, Result};
use landwright_field::StretchedGrid;
use landwright_formats::model::axes::{Axes, OBJ_FOR_UNITY, UNITY, fitting_scale};
use landwright_graph::Frame;
use landwright_shading::normals::Convention;
use landwright_shading::{Layer, MOST_LAYERS, Materials};
use landwright_values::params;
use rayon::prelude::*;
use serde_json::{Value, json};

const SIZES: Sizes = Sizes {
    engine: "Unity",
    usual: &[33, 65, 129, 257, 513, 1025, 2049, 4097],
    is_legal: |size| size > 32 && (size - 1).is_power_of_two(),
    usual_tile: 4097,
    needs_square_cells: false,
};

/// The most that Unity's inspector takes for a terrain's width and length, and for its height.
const WIDEST: f64 = 100_000.0;
const HIGHEST: f64 = 10_000.0;

/// The layers of a terrain in HDRP, and those in one control map.
const ROOM: usize = 8;
const CHANNELS: usize = 4;

const PACKING: Packing = Packing::Apart(Convention::OpenGl);

params! {
    /// `[export.unity]`
    pub struct Unity {
        sizing: Sizing,
        ranged: Ranged,
        textured: Textured,
    }
}

struct Terrain {
    settings: Unity,
    view: Grid,
    tiling: Tiling,
}

impl Settings for Unity {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        self.ranged.check().map_err(|error| ("range", error))?;
        Ok(Box::new(Terrain {
            tiling: SIZES.settle(&self.sizing, view)?,
            settings: self,
            view: *view,
        }))
    }
}

impl Terrain {
    /// Unity counts its tiles from the south.
    fn indices(&self, [column, row]: [usize; 2]) -> [usize; 2] {
        [column, self.tiling.count[1] - 1 - row]
    }

    fn file(&self, layer: &str, place: [usize; 2], extension: &str) -> String {
        let [x, z] = self.indices(place);
        if self.tiling.is_set {
            // The Terrain Toolbox sorts names as text.
            let digits = (self.tiling.count[0].max(self.tiling.count[1]) - 1).to_string().len();
            format!("{layer}/{layer}_{x:0digits$}_{z:0digits$}.{extension}")
        } else {
            format!("{layer}.{extension}")
        }
    }

    /// A control map has one sample fewer than the heights, and its outer samples lie on the same edges.
    fn write_cover(&self, session: &Session, materials: &Materials) -> Result<()> {
        let tiling = Tiling { cells: self.tiling.cells.map(|cells| cells - 1), ..self.tiling };
        let sheet = StretchedGrid::spanning(self.view.bounds_m(), tiling.all_cells());
        for (place, rect) in tiling.tiles(true) {
            let texels = Texels::sample(
                session,
                &sheet,
                rect,
                Wanted { normals: None, materials: Some(materials) },
            )?;
            if !texels.holes.is_empty() {
                session.png(
                    &self.file("holes", place, "png"),
                    rect.width,
                    &texels.holes,
                    |is_hole| [if is_hole { 0 } else { u8::MAX }],
                )?;
            }
            let maps = materials.layers.len().div_ceil(CHANNELS);
            (0..=maps).into_par_iter().try_for_each(|map| match map {
                _ if map == maps => session.png(
                    &self.file("color", place, "png"),
                    rect.width,
                    &texels.colours,
                    |pixel| pixel,
                ),
                _ => session.png(
                    &self.file(&format!("splat{map}"), place, "png"),
                    rect.width,
                    &texels.weight_map::<CHANNELS>(CHANNELS * map),
                    |pixel| pixel,
                ),
            })?;
        }
        Ok(())
    }

    fn notes(&self, scale: f64, layers: &[Layer]) -> Vec<String> {
        let shrunk = (scale < 1.0).then(|| format!("The land is shrunk to 1 : {} all over, since a terrain is at most {WIDEST} wide and {HIGHEST} high.", 1.0 / scale));
        let tiles = self.tiling.is_set.then(|| format!(
            "There are {} by {} tiles, named NAME_X_Z from the south-west, which share their edges. The size is that of one. \
             Each one's position is in manifest.json. By hand, give each to Import Raw: the Terrain Toolbox's batch import \
             fails on files of this size.", self.tiling.count[0], self.tiling.count[1]));
        let layers = format!(
            "Add terrain layers in this order, with these tiling sizes: {}. Their textures are in materials/. \
             splat0 holds the first four, splat1 the next, and so on, in R, G, B and A. Import them with sRGB and Alpha Is \
             Transparency off, Read/Write on, no compression and a Max Size of at least {}, and apply them with the \
             Terrain Toolbox.",
            textures::listed(layers),
            self.tiling.cells[0]
        );
        let rest = [
            "color is the baked colour, and normal an OpenGL normal map of the whole terrain. Pictures have north at the top.",
            "Import water.obj, if there is one, and place it at 0, 0, 0. Its x is stored negated, which Unity undoes.",
            water::NOTE,
            plants::NOTE,
            "If there are caves, holes is black where they break the terrain. Give it to TerrainData.SetHoles, in which false is a hole, and place caves.obj at 0, 0, 0.",
        ];
        shrunk.into_iter().chain(tiles).chain([layers]).chain(rest.map(String::from)).collect()
    }
}

impl Job for Terrain {
    fn importer(&self) -> Option<&'static Importer> {
        Some(&importers::UNITY)
    }

    fn samples(&self) -> u64 {
        2 * self.tiling.area()
    }

    fn files(&self, sources: &Sources) -> Vec<String> {
        let pictures = ["normal", "color"].into_iter().chain(sources.get("holes").map(|_| "holes"));
        let pictures = pictures
            .map(String::from)
            .chain((0..MOST_LAYERS / CHANNELS).map(|map| format!("splat{map}")));
        let layers: Vec<_> =
            pictures.map(|it| (it, "png")).chain([("height".into(), "raw")]).collect();
        (self.tiling.tiles(true).into_iter())
            .flat_map(|(place, _)| layers.iter().map(move |(it, kind)| self.file(it, place, kind)))
            .chain(self.settings.textured.files(PACKING))
            .chain(files_beside(sources, &["obj", "mtl"]))
            .collect()
    }

    fn write(&self, session: &Session) -> Result<Account> {
        let (Self { settings, view, tiling }, mut waiting) = (self, Waiting::default());
        let sheet = StretchedGrid::spanning(view.bounds_m(), tiling.all_cells());
        let tiles = tiling.tiles(true);
        for (number, &(place, rect)) in tiles.iter().enumerate() {
            let texels = Texels::sample(
                session,
                &sheet,
                rect,
                Wanted { normals: Some(Convention::OpenGl), materials: None },
            )?;
            waiting.put(session, number, &texels.heights_m, rect.width)?;
            session.png(
                &self.file("normal", place, "png"),
                rect.width,
                &texels.normals,
                |pixel| pixel,
            )?;
        }
        let materials = settings.textured.materials(session, ROOM)?;
        self.write_cover(session, &materials)?;

        let ((range, cut), side) = (waiting.scale(&settings.ranged), tiling.cells[0] + 1);
        let [width_m, length_m] = sheet.steps_m().map(|step_m| step_m * tiling.cells[0] as f64);
        let scale = fitting_scale(width_m.max(length_m), [0.0, WIDEST])
            .min(fitting_scale(range.span_m, [0.0, HIGHEST]));
        let axes = Axes { toward: UNITY, origin_m: view.bounds_m()[0], units_per_metre: scale };
        let size = [width_m, range.span_m, length_m].map(|metres| metres * scale);
        let mut listed = Vec::new();
        for (number, &(place, _)) in tiles.iter().enumerate() {
            let heights_m = waiting.take(session, number)?;
            let name = self.file("height", place, "raw");
            session.write(&name, |out| {
                heights_m.chunks(side).rev().try_for_each(|row| {
                    out.write_all(
                        &row.iter().flat_map(|&z| range.level(z).to_le_bytes()).collect::<Vec<_>>(),
                    )
                })
            })?;
            let [x, z] = self.indices(place);
            let splat = Vec::from_iter(
                (0..materials.layers.len().div_ceil(CHANNELS))
                    .map(|map| self.file(&format!("splat{map}"), place, "png")),
            );
            let holes = session.land.sources.get("holes").map(|_| self.file("holes", place, "png"));
            listed.push(json!({ "x": x, "z": z, "height": name, "splat": splat, "holes": holes, "position": [x as f64 * size[0], range.low_m * scale, z as f64 * size[2]] }));
        }
        let water = WaterBodies::find(session, view, view.bounds_m())?;
        Ok(Account {
            facts: json!({
                "axes": axes.describe(),
                "samples": [side, side],
                "splat_samples": [side - 1, side - 1],
                "spacing_m": sheet.steps_m(),
                "heights": range.describe(),
                "terrain_size": size,
                "position": [0.0, range.low_m * scale, 0.0],
                "normal_convention": "opengl",
                "tiles": Value::from(listed),
                "materials": settings.textured.write(session, &materials.layers, PACKING)?,
                "places": write_places(session, view, &axes)?,
                "standing": plants::write_standing(session, (sheet, view.bounds_m()), [axes, Axes { toward: OBJ_FOR_UNITY, ..axes }])?,
                "caves": solids::write_caves(session, view, ("caves.obj", Axes { toward: OBJ_FOR_UNITY, ..axes }))?,
                "water": water.write(session, &axes, ("water.obj", Axes { toward: OBJ_FOR_UNITY, ..axes }))?,
            }),
            dialog: "Unity: Terrain Settings > Import Raw",
            values: values![
                "File" => self.file("height", [0, tiling.count[1] - 1], "raw"),
                "Depth" => "Bit 16",
                "Resolution" => side,
                "Byte Order" => "Windows",
                "Flip Vertically" => "off",
                "Terrain Size" => typed(&size),
                "Transform > Position" => typed(&[0.0, range.low_m * scale, 0.0]),
                "Control Texture Resolution" => side - 1,
            ],
            notes: cut.into_iter().chain(self.notes(scale, &materials.layers)).collect(),
        })
    }
}
