//! Volumes and levels as meshes: alone, or to stand beside an engine's terrain.

use crate::axes::{Axes, GLTF};
use crate::manifest::{Account, values};
use crate::plants::Planted;
use crate::session::Session;
use crate::water::{self, Water};
use landwright_core::{Error, Grid, Result};
use landwright_formats::model::{Finish, Part, write_glb, write_mtl, write_obj};
use landwright_graph::Surface;
use landwright_nodes::level_model;
use landwright_nodes::volume_model::{self, FINISH, linear};
use landwright_paper::level::Plan;
use landwright_voxels::surface::Meshing;
use serde_json::{Value, json};

const DIALOG: &str = "Blender: File > Import > glTF 2.0";

fn facts(parts: &[Part], axes: &Axes) -> Result<Value> {
    let levels = parts.iter().filter_map(|part| part.level).max().map_or(1, |last| last + 1);
    let triangles = |level: usize| {
        parts
            .iter()
            .filter(|part| part.level.unwrap_or(0) == level)
            .map(|part| part.triangles.len())
            .sum::<usize>()
    };
    if triangles(0) == 0 {
        return Err(Error::input(
            "there is nothing to mesh in this window",
            "leave --window out, or move it",
        ));
    }
    Ok(
        json!({ "axes": axes.describe(), "mesh": { "levels": (0..levels).map(|level| json!({ "triangles": triangles(level) })).collect::<Value>() } }),
    )
}

/// With the water, the plants and the town of the height map.
pub fn write_volume(
    session: &Session,
    view: &Grid,
    Surface { volume, meshing, .. }: &Surface,
    planted: &Planted,
) -> Result<Account> {
    let axes = Axes { toward: GLTF, origin_m: volume.grid.centre_m(), units_per_metre: 1.0 };
    let mut parts = volume_model::parts(
        (volume, *meshing),
        (view, axes.origin_m),
        (&session.engine, session.name),
    )?;
    let facts = facts(&parts, &axes)?;
    let mut finishes: Vec<Finish> = [FINISH].into_iter().chain(water::finishes()).collect();
    if session.land.sources.get("height").is_some() {
        let wet = volume.grid.with_rect(volume.grid.under(view));
        parts.extend(Water::find(session, &wet, wet.bounds_m())?.parts(&axes, 1));
        planted.add((&mut parts, &mut finishes), session, (&wet, axes.origin_m), None)?;
    }
    session.write("terrain.glb", |out| write_glb(out, &parts, &finishes))?;
    let note = "The volume lies around the origin, with x east, y up and z south. Sea level is 0. Its chunks have the colours of their rock \
        on their vertices. Each level of detail is a scene, and any mix of levels has no crack.";
    Ok(Account {
        facts,
        dialog: DIALOG,
        values: values!["File" => "terrain.glb"],
        notes: vec![note.into()],
    })
}

pub fn write_level(session: &Session, view: &Grid) -> Result<Account> {
    let (level, tiles) = session.land.level()?;
    let plan = Plan::new(&level, &tiles, view)?;
    let parts = level_model::parts(&plan)?;
    let facts = facts(
        &parts,
        &Axes {
            toward: GLTF,
            origin_m: tiles.with_rect(plan.rect).centre_m(),
            units_per_metre: 1.0,
        },
    )?;
    session.write("level.glb", |out| write_glb(out, &parts, &[FINISH]))?;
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
    let Some(Surface { volume, meshing, .. }) = session.land.surface()? else {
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
        let finishes = [Finish { colour: [red, green, blue, 1.0], ..FINISH }];
        session.write("caves.mtl", |out| write_mtl(out, &finishes))?;
        session.write(file, |out| write_obj(out, &parts, 0, (&finishes, "caves.mtl")))?;
    } else {
        session.write(file, |out| write_glb(out, &parts, &[FINISH]))?;
    }
    Ok(json!({ "mesh": file, "mesh_axes": axes.describe() }))
}
