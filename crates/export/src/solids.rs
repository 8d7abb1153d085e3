//! Volumes and levels as meshes: alone, set into the ground, or to stand beside an engine's terrain.

use crate::manifest::{Account, values};
use crate::opening::Opening;
use crate::plants::Planted;
use crate::session::Session;
use crate::shapes::write_places;
use crate::water::{self, WaterBodies};
use glam::Vec2;
use landwright_cartography::level::{FloorPlan, model as level_model};
use landwright_core::maths::min;
use landwright_core::{Error, Grid, Result};
use landwright_formats::model::axes::{Axes, GLTF};
use landwright_formats::model::{Finish, Part, level_count, write_glb, write_mtl, write_obj};
use landwright_geometry::terrain_mesh::TerrainMesh;
use landwright_models::parts::ROCK;
use landwright_models::{ground, linear};
use landwright_values::RockSurface;
use landwright_voxels::model as volume_model;
use landwright_voxels::surface::Meshing;
use serde_json::{Value, json};

pub const LEVELS_NOTE: &str = "Each further level of detail is a file of its own.";
pub const DIALOG: &str = "Blender: File > Import > glTF 2.0";

fn facts(file: &str, parts: &[Part], axes: &Axes) -> Result<Value> {
    let levels = level_count(parts);
    let triangles = |level: usize| {
        parts
            .iter()
            .filter(|part| part.level.unwrap_or(0) == level)
            .map(|part| part.triangles.len())
            .sum::<usize>()
    };
    if triangles(0) == 0 {
        let help = "leave --window out, or move it";
        return Err(Error::input("there is nothing to mesh in this window", help));
    }
    Ok(
        json!({ "axes": axes.describe(), "model": file, "mesh": { "levels": (0..levels).map(|level| json!({ "triangles": triangles(level) })).collect::<Value>() } }),
    )
}

/// Whether the view has no ground beside the volume, but for a strip of one of its cells.
pub fn is_all_the_land(
    session: &Session,
    RockSurface { volume, .. }: &RockSurface,
    view: &Grid,
) -> bool {
    let ([low, high], [view_low, view_high]) = (volume.grid.padded(1).bounds_m(), view.bounds_m());
    session.land.sources.get("height").is_none()
        || (0..2).all(|axis| low[axis] <= view_low[axis] && view_high[axis] <= high[axis])
}

/// Puts any volume in the place of the ground that it covers. `parts` are those of `mesh`.
/// Returns what the manifest says.
pub fn set_into_ground(
    session: &Session,
    mesh: &TerrainMesh,
    (parts, finishes): (&mut Vec<Part>, &mut Vec<Finish>),
) -> Result<Value> {
    let Some(RockSurface { volume, meshing, .. }) = session.land.surface()? else {
        return Ok(Value::Null);
    };
    // Each scene needs both, so they have the same levels, or the ground has one for all.
    let (axes, has_levels) = (ground::axes(mesh), mesh.plan.levels > 1);
    let levels = if has_levels { mesh.plan.levels } else { meshing.levels };
    let rock = volume_model::parts(
        (&volume, Meshing { levels, ..meshing }),
        (&mesh.grid, axes.origin_m),
        (&session.engine, session.name),
    )?;
    let heights = rock.iter().flat_map(|part| &part.positions).map(|&[_, up, _]| up);
    let Some(floor) = heights.reduce(min) else { return Ok(Value::Null) };
    // The ground runs on into the volume's walls for a cell.
    let [south_west, north_east] = volume.grid.bounds_m().map(|[x, y]| {
        let [east, _, south] = axes.point([x, y, 0.0]);
        Vec2::new(east as f32, south as f32)
    });
    let cell_m = volume.grid.spacing_m() as f32;
    let corners = [south_west.min(north_east) + cell_m, south_west.max(north_east) - cell_m];
    for part in parts.iter_mut() {
        Opening { corners, floor }.cut(part);
        part.level = part.level.filter(|_| has_levels);
    }
    parts.retain(|part| !part.triangles.is_empty());
    parts.extend(rock.into_iter().map(|part| Part { finish: finishes.len(), ..part }));
    finishes.push(ROCK);
    Ok(json!({ "mesh": "terrain.glb", "bounds_m": volume.grid.bounds_m() }))
}

/// With the water, the plants and the town of the height map.
pub fn write_volume(
    session: &Session,
    view: &Grid,
    RockSurface { volume, meshing, .. }: &RockSurface,
    planted: &Planted,
) -> Result<Account> {
    let axes = Axes { toward: GLTF, origin_m: volume.grid.centre_m(), units_per_metre: 1.0 };
    let mut parts = volume_model::parts(
        (volume, *meshing),
        (view, axes.origin_m),
        (&session.engine, session.name),
    )?;
    let mut facts = facts("terrain.glb", &parts, &axes)?;
    let mut finishes: Vec<Finish> = [ROCK].into_iter().chain(water::finishes()).collect();
    if session.land.sources.get("height").is_some() {
        let wet = volume.grid.with_rect(volume.grid.under(view));
        parts.extend(WaterBodies::find(session, &wet, wet.bounds_m())?.parts(&axes, 1));
        facts["places"] = write_places(session, &wet, &axes)?.into();
        facts["standing"] =
            planted.add((&mut parts, &mut finishes), session, (&wet, axes.origin_m), None)?;
    }
    session.glb("terrain", &parts, &finishes)?;
    let note = "The volume lies around the origin, with x east, y up and z south. Sea level is 0. Its chunks have the colours of their rock \
        on their vertices. Each level of detail is a file, and any mix of levels has no crack.";
    Ok(Account {
        facts,
        dialog: DIALOG,
        values: values!["File" => "terrain.glb"],
        notes: vec![note.into()],
    })
}

pub fn write_level(session: &Session, view: &Grid) -> Result<Account> {
    let (level, tiles) = session.land.level()?;
    let plan = FloorPlan::new(&level, &tiles, view)?;
    let parts = level_model::parts(&plan)?;
    let facts = facts(
        "level.glb",
        &parts,
        &Axes {
            toward: GLTF,
            origin_m: tiles.with_rect(plan.rect).centre_m(),
            units_per_metre: 1.0,
        },
    )?;
    session.write("level.glb", |out| write_glb(out, &parts, &[ROCK]))?;
    let note = "Its faces look into the level. Turn on backface culling to see in from outside.";
    Ok(Account {
        facts,
        dialog: DIALOG,
        values: values!["File" => "level.glb"],
        notes: vec![note.into()],
    })
}

/// Writes the caves and arches, if there are any, in the right-handed axes of a file. Returns what the manifest says.
pub fn write_caves(session: &Session, view: &Grid, (file, axes): (&str, Axes)) -> Result<Value> {
    let Some(RockSurface { volume, meshing, .. }) = session.land.surface()? else {
        return Ok(Value::Null);
    };
    let meshing = Meshing { levels: 1, is_partial: true, ..meshing };
    let mut parts = volume_model::parts(
        (&volume, meshing),
        (view, axes.origin_m),
        (&session.engine, session.name),
    )?;
    if parts.is_empty() {
        return Ok(Value::Null);
    }
    axes.take_from_gltf(&mut parts);
    if file.ends_with(".obj") {
        let [red, green, blue] = linear(volume.geology.colour(0.5).into());
        let finishes = [Finish { colour: [red, green, blue, 1.0], ..ROCK }];
        session.write("caves.mtl", |out| write_mtl(out, &finishes))?;
        session.write(file, |out| write_obj(out, &parts, 0, (&finishes, "caves.mtl")))?;
    } else {
        session.write(file, |out| write_glb(out, &parts, &[ROCK]))?;
    }
    Ok(json!({ "mesh": file, "mesh_axes": axes.describe() }))
}
