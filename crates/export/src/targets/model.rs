//! A textured mesh with its water, as glTF or OBJ.

use super::{Job, Settings};
use crate::importers::{self, Importer};
use crate::manifest::{Account, typed, values};
use crate::plants::{
    Planted, {self},
};
use crate::session::{Session, level_file};
use crate::shapes::{PLACES, write_places};
use crate::targets::AnySize;
use crate::texels::each_block;
use crate::tiling::{Planned, refuse};
use crate::water::{
    WaterBodies, {self},
};
use crate::{Sources, solids};
use landwright_core::{Grid, Result};
use landwright_field::StretchedGrid;
use landwright_formats::model::{Finish, write_mtl, write_obj};
use landwright_formats::png_of;
use landwright_geometry::terrain_mesh::TerrainMesh;
use landwright_graph::Frame;
use landwright_models::ground;
use landwright_values::{Meshing, check_mesh_size, params};
use serde_json::{Value, json};

/// The widest texture that graphics cards take.
const WIDEST_TEXTURE: usize = 16384;

/// Those that a mesh or a volume may have.
const MOST_LEVELS: usize = 8;

const INSTANCES_NOTE: &str = "Plants are instances. Blender's own importer makes an object of each, which takes minutes past \
    50,000, where the add-on takes seconds. Unreal and Godot show one of each kind: export for those engines instead, or with \
    --set export.gltf.instancing=false.";

const TEXTURE: &str = "color.png";

params! {
    /// The mesh of a model.
    pub struct Meshed {
        sized: AnySize,
        meshing: Meshing,
    }
}

impl Meshed {
    pub fn grid(&self, view: &Grid) -> Planned<Grid> {
        let grid = self.sized.grid(view);
        check_mesh_size(&grid).map_err(|error| ("size", error))?;
        self.meshing.plan(&grid).map(|_| grid).map_err(|error| ("chunk", error))
    }
}

/// What a manifest says of a mesh.
pub fn describe(mesh: &TerrainMesh) -> Value {
    let level = |level: usize| json!({ "triangles": mesh.triangle_count(level), "error_m": mesh.plan.error_m.map(|error_m| error_m * (1 << level) as f32) });
    json!({ "samples": [mesh.grid.rect.width, mesh.grid.rect.height], "spacing_m": mesh.grid.spacing_m(), "chunks": mesh.chunks.len(), "levels": (0..mesh.plan.levels).map(level).collect::<Value>() })
}

params! {
    /// `[export.obj]`
    pub struct Obj {
        meshed: Meshed,
        /// The texture's pixels along each cell.
        detail: usize = 1 => usual(1, 4) hard(1, 64),
    }
}

params! {
    /// `[export.gltf]`
    pub struct Gltf {
        model: Obj,
        planted: Planted,
    }
}

struct Model {
    settings: Obj,
    grid: Grid,
    texture: StretchedGrid,
    file: File,
}

enum File {
    Gltf(Planted),
    Obj,
}

impl Obj {
    fn model(self, view: &Grid, file: File) -> Planned<Box<dyn Job>> {
        let grid = self.meshed.grid(view)?;
        let cells = [grid.rect.width - 1, grid.rect.height - 1];
        let most = (WIDEST_TEXTURE - 1) / cells[0].max(cells[1]);
        if self.detail > most {
            let help = if most > 0 {
                format!("set `detail` to {most}")
            } else {
                format!("use at most {WIDEST_TEXTURE} samples a side")
            };
            return refuse(
                "detail",
                format!("the texture would be wider than {WIDEST_TEXTURE} pixels"),
                help,
            );
        }
        let finer = StretchedGrid::spanning(
            StretchedGrid::of(grid).corners_m(),
            cells.map(|cells| cells * self.detail),
        );
        let texture = if self.detail == 1 { StretchedGrid::of(grid) } else { finer };
        Ok(Box::new(Model { settings: self, grid, texture, file }))
    }
}

impl Settings for Gltf {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        self.model.model(view, File::Gltf(self.planted))
    }
}

impl Settings for Obj {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        self.model(view, File::Obj)
    }
}

impl Model {
    /// The bytes of a PNG.
    fn bake(&self, session: &Session) -> Result<Vec<u8>> {
        let rect = self.texture.rect();
        let mut pixels = vec![[0; 3]; rect.area()];
        each_block(session, (&self.texture, rect), &session.land.colour()?, |block| {
            block.fill(&mut pixels, |x, y| block.colour(0, x, y))
        })?;
        png_of(&pixels, rect.width, |pixel| pixel)
    }
}

impl Job for Model {
    fn importer(&self) -> Option<&'static Importer> {
        matches!(self.file, File::Gltf(_)).then_some(&importers::BLENDER)
    }

    fn check(&self, sources: &Sources) -> Result<()> {
        let is_solid = matches!(self.file, File::Gltf(_))
            && sources.get("surface").or(sources.get("level")).is_some();
        if is_solid { Ok(()) } else { sources.require_height() }
    }

    fn samples(&self) -> u64 {
        self.texture.rect().area() as u64
    }

    fn files(&self, sources: &Sources) -> Vec<String> {
        let File::Obj = self.file else {
            let is_land = sources.get("height").or(sources.get("surface")).is_some();
            let stem = if is_land { "terrain" } else { "level" };
            return (0..MOST_LEVELS)
                .map(|level| level_file(stem, level, "glb"))
                .chain([PLACES.into()])
                .collect();
        };
        let caves = sources.get("surface").into_iter().flat_map(|_| ["caves.obj", "caves.mtl"]);
        (caves.chain([TEXTURE, "terrain.mtl", PLACES]).map(String::from))
            .chain(
                (0..self.settings.meshed.meshing.levels)
                    .map(|level| level_file("terrain", level, "obj")),
            )
            .chain(plants::standing_files(sources))
            .collect()
    }

    fn write(&self, session: &Session) -> Result<Account> {
        if let File::Gltf(planted) = &self.file
            && let Some(surface) = session.land.surface()?
            && solids::is_all_the_land(session, &surface, &self.grid)
        {
            return solids::write_volume(session, &self.grid, &surface, planted);
        }
        if session.land.sources.get("height").is_none() {
            return solids::write_level(session, &self.grid);
        }
        let Obj { meshed, detail } = &self.settings;
        let png = self.bake(session)?;
        let mesh = meshed.meshing.run(
            &session.land.height()?,
            &self.grid,
            &session.engine,
            session.name,
        )?;
        let axes = ground::axes(&mesh);
        let corners_m @ [low, high] = StretchedGrid::of(self.grid).corners_m();
        let mut parts = ground::parts(&mesh, &axes, Some(*detail));
        let own = ground::finish(Some((TEXTURE, png.clone())));
        let mut finishes: Vec<Finish> = [own].into_iter().chain(water::finishes()).collect();
        let standing;
        let mut caves = Value::Null;
        if let File::Gltf(_) = self.file {
            caves = solids::set_into_ground(session, &mesh, (&mut parts, &mut finishes))?;
        }
        parts.extend(WaterBodies::find(session, &self.grid, corners_m)?.parts(&axes, 1));
        let (file, dialog) = match &self.file {
            File::Gltf(planted) => {
                standing = planted.add(
                    (&mut parts, &mut finishes),
                    session,
                    (&self.grid, self.grid.centre_m()),
                    Some(&mesh),
                )?;
                session.glb("terrain", &parts, &finishes)?;
                ("terrain.glb", solids::DIALOG)
            }
            File::Obj => {
                session.write(TEXTURE, |out| out.write_all(&png))?;
                standing = plants::write_standing(
                    session,
                    (StretchedGrid::of(self.grid), corners_m),
                    [axes; 2],
                )?;
                caves = solids::write_caves(session, &self.grid, ("caves.obj", axes))?;
                session.write("terrain.mtl", |out| write_mtl(out, &finishes))?;
                for level in 0..mesh.plan.levels {
                    session.write(&level_file("terrain", level, "obj"), |out| {
                        write_obj(out, &parts, level, (&finishes, "terrain.mtl"))
                    })?;
                }
                ("terrain.obj", "Blender: File > Import > Wavefront, with Forward -Z and Up Y")
            }
        };
        let size_m = [high[0] - low[0], high[1] - low[1]];
        let about = format!(
            "The land is {} m across, around the origin, with x east, y up and z south. Sea level is 0. The sea, lakes and \
             rivers are objects of their own. A view clips at 1000 m unless it is told otherwise.",
            typed(&size_m[..1])
        );
        Ok(Account {
            facts: json!({ "axes": axes.describe(), "model": file, "places": write_places(session, &self.grid, &axes)?, "size_m": size_m, "mesh": describe(&mesh), "water": { "sea_level": 0 }, "standing": standing, "caves": caves }),
            dialog,
            values: values!["File" => file, "Sidebar > View > Clip End" => typed(&[(3.0 * size_m[0].max(size_m[1])).ceil()])],
            notes: [about]
                .into_iter()
                .chain((mesh.plan.levels > 1).then(|| solids::LEVELS_NOTE.into()))
                .chain((!standing.is_null()).then(|| match self.file {
                    File::Gltf(_) => INSTANCES_NOTE.into(),
                    File::Obj => plants::NOTE.into(),
                }))
                .collect(),
        })
    }
}
