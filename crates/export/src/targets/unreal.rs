//! Unreal Engine's Landscape.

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
use crate::tiling::{Planned, Sizes, Sizing, Tiling, refuse, steps_down};
use crate::water::{
    WaterBodies, {self},
};
use crate::{Sources, plants, solids};
use landwright_core::{Grid, Point, Rect, Result};
use landwright_field::StretchedGrid;
use landwright_formats::model::axes::{Axes, GLTF, UNREAL};
use landwright_formats::{copy_from, stream_png_levels};
use landwright_graph::Frame;
use landwright_shading::normals::Convention;
use landwright_shading::{Layer, MOST_LAYERS};
use landwright_values::params;
use rayon::prelude::*;
use serde_json::{Value, json};

const SIZES: Sizes = Sizes {
    engine: "Unreal",
    usual: &[127, 253, 505, 1009, 2017, 4033, 8129],
    is_legal: |size| components(size - 1).is_some(),
    usual_tile: 4033,
    needs_square_cells: true,
};

const PACKING: Packing = Packing::Apart(Convention::DirectX);

/// Along a side of a landscape.
const MOST_COMPONENTS: usize = 32;

/// Lengths that differ by less than this share of a cell are the same.
const ROUNDING: f64 = 1e-6;

/// At a Z scale of 1, the 16 bits span this many centimetres.
const SPAN_CM: f64 = 512.0;

/// The quads of a section and the sections along a component.
fn components(cells: usize) -> Option<(usize, usize)> {
    let mut kinds =
        [63, 127, 255, 31, 15, 7].into_iter().flat_map(|quads| [(quads, 2), (quads, 1)]);
    kinds.find(|(quads, sections)| {
        cells.is_multiple_of(quads * sections) && cells / (quads * sections) <= MOST_COMPONENTS
    })
}

params! {
    /// `[export.unreal]`
    pub struct Unreal {
        sizing: Sizing,
        /// Whether each tile repeats its neighbours' edges, to be a landscape of its own.
        overlap: bool = false,
        ranged: Ranged,
        textured: Textured,
    }
}

struct Landscape {
    settings: Unreal,
    /// The middle of the request's window.
    origin_m: Point,
    /// Its cells are square, since the dialog takes one scale for X and Y. It may reach south of the window.
    sheet: StretchedGrid,
    /// The part of the sheet that lies within the world: its corners, its rows, and the request's cells on it.
    land_m: [Point; 2],
    land_rows: usize,
    view: Grid,
    /// How far its middle lies south of the window's.
    shift_m: f64,
    tiling: Tiling,
    quads: usize,
    sections: usize,
}

impl Settings for Unreal {
    fn plan(self, view: &Grid, frame: &Frame) -> Planned<Box<dyn Job>> {
        self.ranged.check().map_err(|error| ("range", error))?;
        let mut tiling = SIZES.settle(&self.sizing, view)?;
        let columns = tiling.all_cells()[0];
        let (quads, mut sections) = components(tiling.cells[0]).expect("the size is legal");
        if !tiling.is_set {
            let rows = |sections| steps_down(view, columns, quads * sections) * quads * sections;
            if rows(1) < rows(sections) && columns.max(rows(1)) <= MOST_COMPONENTS * quads {
                sections = 1;
            }
            tiling.cells[1] = rows(sections);
            if tiling.area() > 8128 * 8128 {
                let [width, height] = tiling.cells.map(|cells| cells + 1);
                let message = format!("a landscape of {width} by {height} samples is too large");
                let help = format!("set `tile` to {}", width.min(SIZES.usual_tile));
                return refuse("size", message, help);
            }
        }

        let [[west, south], north_east @ [east, north]] = view.bounds_m();
        let rows = tiling.all_cells()[1];
        let step_m = (east - west) / columns as f64;
        let beyond_m = rows as f64 * step_m - (north - south);
        let beyond_m = if beyond_m.abs() < ROUNDING * step_m { 0.0 } else { beyond_m };
        let world_south = frame.grid(frame.size_of(view)).bounds_m()[0][1];
        let room_m = if frame.is_endless { f64::INFINITY } else { (south - world_south).max(0.0) };
        let added_m = beyond_m.min(room_m);
        let cells = |length_m: f64, cell_m: f64| (length_m / cell_m - ROUNDING).ceil() as usize;
        let height = view.rect.height + cells(added_m, view.spacing_m());
        Ok(Box::new(Landscape {
            settings: self,
            origin_m: view.centre_m(),
            sheet: StretchedGrid::spanning([[west, south - beyond_m], north_east], [columns, rows]),
            land_m: [[west, south - added_m], north_east],
            land_rows: 1 + cells(north - south + added_m, step_m).min(rows),
            view: view.with_rect(Rect { height, ..view.rect }),
            shift_m: 0.5 * beyond_m,
            tiling,
            quads,
            sections,
        }))
    }
}

impl Landscape {
    /// Whether it reaches past the world's southern edge.
    fn is_padded(&self) -> bool {
        self.land_rows < self.sheet.rect().height
    }

    /// Unreal takes every file that starts like a tile for one of its set, so each set has a folder.
    fn file(&self, layer: &str, [x, y]: [usize; 2]) -> String {
        if self.tiling.is_set {
            format!("{layer}/{layer}_x{x}_y{y}.png")
        } else {
            format!("{layer}.png")
        }
    }

    fn write_cover(
        &self,
        session: &Session,
        place: [usize; 2],
        (texels, layers): (&Texels, &[Layer]),
    ) -> Result<()> {
        layers.par_iter().enumerate().try_for_each(|(index, material)| {
            let name = self.file(&format!("weight_{}", material.name), place);
            session.png(&name, texels.width, &texels.weights[index], |weight| [weight])
        })?;
        if !texels.holes.is_empty() {
            session.png(&self.file("holes", place), texels.width, &texels.holes, |is_hole| {
                [u8::MAX * u8::from(is_hole)]
            })?;
        }
        [("color", &texels.colours), ("normal", &texels.normals)].into_par_iter().try_for_each(
            |(layer, pixels)| {
                session.png(&self.file(layer, place), texels.width, pixels, |pixel| pixel)
            },
        )
    }

    fn notes(&self, layers: &[Layer]) -> Vec<String> {
        let tiles = match (self.tiling.is_set, self.settings.overlap) {
            (false, _) => None,
            (true, true) => Some(
                "Neighbouring tiles repeat their common edge. Import each as a landscape of its own at its `location` in \
                manifest.json, or all with World Composition in Unreal 4. Unreal 5's tiled import needs an export without `overlap`.",
            ),
            (true, false) => Some(
                "The tiles lie side by side, for Unreal 5's tiled import. Leave Flip Y Axis off. Together they are one \
                sample short of the landscape, whose last row and column Unreal fills by itself.",
            ),
        };
        let layers = format!(
            "Give the landscape material one weight-blended layer for each of {}, and import weight_NAME into it. \
             Their textures are in materials/; the length after each name is the width that they show.",
            textures::listed(layers)
        );
        let maps =
            "color is the baked colour, and normal a DirectX normal map of the whole terrain.";
        let mesh = "Import water.glb, if there is one, and place it at 0, 0, 0.";
        let caves = "If there are caves, holes is white where they break the terrain. Import it into the visibility layer, and place caves.glb at 0, 0, 0.";
        let padded = self.is_padded().then_some(
            "The land does not fill the last row of components, so holes is white beyond its southern edge. Import it into the visibility layer.",
        );
        tiles
            .into_iter()
            .chain(padded)
            .chain([&layers, maps, mesh, water::NOTE, plants::NOTE, caves])
            .map(String::from)
            .collect()
    }
}

impl Job for Landscape {
    fn importer(&self) -> Option<&'static Importer> {
        Some(&importers::UNREAL)
    }

    fn samples(&self) -> u64 {
        self.tiling.area()
    }

    fn files(&self, sources: &Sources) -> Vec<String> {
        let holes = (self.is_padded() || sources.get("holes").is_some()).then_some("holes");
        let maps = ["height", "color", "normal"].into_iter().chain(holes).map(String::from);
        let weights = textures::usual_layers().map(|name| format!("weight_{name}"));
        let layers: Vec<String> = maps.chain(weights).collect();
        (self.tiling.tiles(true).into_iter())
            .flat_map(|(place, _)| layers.iter().map(move |layer| self.file(layer, place)))
            .chain(self.settings.textured.files(PACKING))
            .chain(files_beside(sources, &["glb"]))
            .collect()
    }

    fn write(&self, session: &Session) -> Result<Account> {
        let Self { settings, view, tiling, quads, sections, .. } = self;
        let (mut waiting, materials) =
            (Waiting::default(), settings.textured.materials(session, MOST_LAYERS)?);
        let &Self { origin_m, sheet, land_m, land_rows, shift_m, .. } = self;
        let tiles = tiling.tiles(settings.overlap || !tiling.is_set);
        for (number, &(place, rect)) in tiles.iter().enumerate() {
            let mut texels = Texels::sample(
                session,
                &sheet,
                rect.intersection(&Rect::sized(sheet.rect().width, land_rows)),
                Wanted { normals: Some(Convention::DirectX), materials: Some(&materials) },
            )?;
            if self.is_padded() {
                texels.pad(rect.height);
            }
            waiting.put(session, number, &texels.heights_m, rect.width)?;
            self.write_cover(session, place, (&texels, &materials.layers))?;
        }
        let (scale, cut) = waiting.scale(&settings.ranged);
        let axes = Axes { toward: UNREAL, origin_m, units_per_metre: 100.0 };
        let middle_m = scale.low_m + 0.5 * scale.span_m;
        let mut listed = Vec::new();
        for (number, &(place, rect)) in tiles.iter().enumerate() {
            let heights_m = waiting.take(session, number)?;
            session.write(&self.file("height", place), |out| {
                stream_png_levels(
                    out,
                    [rect.width, rect.height],
                    copy_from(&heights_m, rect.width),
                    |z| scale.level(z),
                )
            })?;
            let [first, middle] = [0.0, 0.5].map(|share| {
                let [x, y] = sheet.position_m(
                    [0, 1].map(|axis| (place[axis] as f64 + share) * tiling.cells[axis] as f64),
                );
                axes.point([x, y, middle_m])
            });
            listed.push(json!({ "x": place[0], "y": place[1], "height": self.file("height", place), "location": middle, "actor_location": first }));
        }

        let [across_m, down_m] = sheet.steps_m();
        let size_cm = [across_m, down_m, scale.span_m / SPAN_CM].map(|metres| 100.0 * metres);
        // Tiles that overlap are landscapes of their own.
        let [columns, rows] = if settings.overlap { tiling.cells } else { tiling.all_cells() };
        let water = WaterBodies::find(session, view, land_m)?;
        let middle_cm = [0.0, 100.0 * shift_m, 100.0 * middle_m];
        let location = if tiling.is_set && settings.overlap {
            "each tile's `location` in manifest.json".into()
        } else {
            typed(&middle_cm)
        };
        Ok(Account {
            facts: json!({
                "axes": axes.describe(),
                "samples": [tiles[0].1.width, tiles[0].1.height],
                "land_rows": land_rows,
                "landscape_quads": [columns, rows],
                "tiles_overlap": settings.overlap,
                "spacing_m": sheet.steps_m(),
                "heights": scale.describe(),
                "scale": size_cm,
                "location": middle_cm,
                "normal_convention": "directx",
                "tiles": Value::from(listed),
                "materials": settings.textured.write(session, &materials.layers, PACKING)?,
                "places": write_places(session, view, &axes)?,
                "standing": plants::write_standing(session, (sheet, land_m), [axes, Axes { toward: GLTF, units_per_metre: 1.0, ..axes }])?,
                "caves": solids::write_caves(session, view, ("caves.glb", Axes { toward: GLTF, units_per_metre: 1.0, ..axes }))?,
                "water": water.write(session, &axes, ("water.glb", Axes { toward: GLTF, units_per_metre: 1.0, ..axes }))?,
            }),
            dialog: "Unreal: Landscape mode > New > Import from File",
            values: values![
                "Heightmap File" => self.file("height", [0, 0]),
                "Location" => location,
                "Scale" => typed(&size_cm),
                "Section Size" => format!("{quads}x{quads} Quads"),
                "Sections Per Component" => format!("{sections}x{sections}"),
                "Number of Components" => format!("{} x {}", columns / (quads * sections), rows / (quads * sections)),
                "Overall Resolution" => format!("{} x {}", columns + 1, rows + 1),
            ],
            notes: cut.into_iter().chain(self.notes(&materials.layers)).collect(),
        })
    }
}
