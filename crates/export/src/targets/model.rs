//! A textured mesh with its water, as glTF or OBJ.

use super::{Job, Settings};
use crate::manifest::{Account, typed, values};
use crate::plants::{
    Planted, {self},
};
use crate::session::Session;
use crate::targets::AnySize;
use crate::texels::each_block;
use crate::tiling::{Planned, refuse};
use crate::water::{
    WaterBodies, {self},
};
use crate::{Sources, solids};
use landwright_core::{Grid, Result};
use landwright_field::StretchedGrid;
use landwright_formats::model::{Finish, write_glb, write_mtl, write_obj};
use landwright_formats::png_of;
use landwright_geometry::terrain_mesh::TerrainMesh;
use landwright_graph::Frame;
use landwright_models::ground;
use landwright_values::{Meshing, check_mesh_size, params};
use serde_json::{Value, json};

/// The widest texture that graphics cards take.
const WIDEST_TEXTURE: usize = 16384;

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

fn obj_file(level: usize) -> String {
    if level == 0 { "terrain.obj".into() } else { format!("terrain_lod{level}.obj") }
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
            return vec![if is_land { "terrain.glb" } else { "level.glb" }.into()];
        };
        let caves = sources.get("surface").into_iter().flat_map(|_| ["caves.obj", "caves.mtl"]);
        (caves.chain([TEXTURE, "terrain.mtl"]).map(String::from))
            .chain((0..self.settings.meshed.meshing.levels).map(obj_file))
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
        let (mut standing, mut caves) = (Value::Null, Value::Null);
        if let File::Gltf(_) = self.file {
            caves = solids::set_into_ground(session, &mesh, (&mut parts, &mut finishes))?;
        }
        parts.extend(WaterBodies::find(session, &self.grid, corners_m)?.parts(&axes, 1));
        let (file, dialog, levels) = match &self.file {
            File::Gltf(planted) => {
                planted.add(
                    (&mut parts, &mut finishes),
                    session,
                    (&self.grid, self.grid.centre_m()),
                    Some(&mesh),
                )?;
                session.write("terrain.glb", |out| write_glb(out, &parts, &finishes))?;
                (
                    "terrain.glb",
                    "Blender: File > Import > glTF 2.0",
                    "Each level of detail is a scene, and the finest opens.",
                )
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
                    session.write(&obj_file(level), |out| {
                        write_obj(out, &parts, level, (&finishes, "terrain.mtl"))
                    })?;
                }
                (
                    "terrain.obj",
                    "Blender: File > Import > Wavefront, with Forward -Z and Up Y",
                    "Each further level of detail is a file of its own.",
                )
            }
        };
        let size_m = [high[0] - low[0], high[1] - low[1]];
        let about = format!(
            "The land is {} m across, around the origin, with x east, y up and z south. Sea level is 0. The sea, lakes and \
             rivers are objects of their own. A view clips at 1000 m unless it is told otherwise.",
            typed(&size_m[..1])
        );
        Ok(Account {
            facts: json!({ "axes": axes.describe(), "size_m": size_m, "mesh": describe(&mesh), "water": { "sea_level": 0 }, "standing": standing, "caves": caves }),
            dialog,
            values: values!["File" => file, "Sidebar > View > Clip End" => typed(&[(3.0 * size_m[0].max(size_m[1])).ceil()])],
            notes: [about]
                .into_iter()
                .chain((mesh.plan.levels > 1).then(|| levels.into()))
                .chain((!standing.is_null()).then(|| plants::NOTE.into()))
                .collect(),
        })
    }
}
