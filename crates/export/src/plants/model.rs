//! Plants and buildings as parts of one glTF scene.

use crate::Exportable;
use crate::session::Session;
use glam::{DVec2, Quat, Vec3};
use landwright_core::{Error, Grid, Point, Result};
use landwright_field::{Engine, StretchedGrid};
use landwright_flora::{LEVELS, Plant, Planting, Plants};
use landwright_formats::model::{Copies, Finish, Part};
use landwright_geometry::terrain_mesh::TerrainMesh;
use landwright_models::bearing;
use landwright_models::parts::{
    part, parts, {self as models},
};
use landwright_values::params;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// As instances, and as nodes.
const MOST_COPIES: [usize; 2] = [10_000_000, 500_000];

params! {
    /// How plants go into a glTF scene.
    pub struct Planted {
        /// Whether they are instances. Otherwise each is a plain node, which every importer takes.
        instancing: bool = true,
        /// Their level of detail, from 0 for the finest.
        plant_level: usize = 1 => hard(0, LEVELS as u32 - 1),
    }
}

/// The triangles whose middles lie within some bounds, around an origin. `first` is the place of the models' finishes among the file's.
pub fn town_parts(
    land: &Exportable,
    [low, high]: [Point; 2],
    origin_m: Point,
    first: usize,
) -> Result<Vec<Part>> {
    let Some(settled) = land.town()? else { return Ok(Vec::new()) };
    let (mut all, centre) = (parts("town", &settled.model, first), settled.town.centre);
    let off = (centre - DVec2::from(origin_m)).as_vec2();
    for Part { positions, triangles, .. } in &mut all {
        triangles.retain(|corners| {
            let sum: Vec3 =
                corners.iter().map(|&corner| Vec3::from(positions[corner as usize])).sum();
            let middle = centre + DVec2::new(sum.x.into(), (-sum.z).into()) / 3.0;
            middle.cmpge(low.into()).all() && middle.cmplt(high.into()).all()
        });
        positions
            .iter_mut()
            .for_each(|[east, _, south]| (*east, *south) = (*east + off.x, *south - off.y));
    }
    all.retain(|part| !part.triangles.is_empty());
    Ok(all)
}

/// Moves plants from the samples' heights to those of the mesh's finest triangles.
fn settle(plants: &mut [(usize, Plant, f32)], mesh: &TerrainMesh) {
    let sheet = StretchedGrid::of(mesh.grid);
    let mut order: Vec<([i32; 2], usize)> = plants
        .iter()
        .map(|(_, plant, _)| sheet.index(plant.position_m))
        .map(|[x, y]| [y as i32, x as i32])
        .zip(0..)
        .collect();
    order.sort_unstable();
    for patch in mesh.chunks.iter().map(|chunk| &chunk.levels[0]) {
        for samples in patch
            .triangles
            .iter()
            .map(|corners| corners.map(|corner| patch.samples[corner as usize]))
        {
            let [a, b, c] = samples.map(|sample| glam::DVec3::from(mesh.position_m(sample)));
            let span = |axis: usize| {
                samples.iter().fold([i32::MAX, 0], |[low, high], sample| {
                    [low.min(sample[axis]), high.max(sample[axis])]
                })
            };
            let ([west, east], [north, south]) = (span(0), span(1));
            for row in north..=south {
                let near = order[order.partition_point(|(cell, _)| *cell < [row, west])..]
                    .iter()
                    .take_while(|(cell, _)| *cell <= [row, east]);
                for &(_, index) in near {
                    let [to, first, second] =
                        [DVec2::from(plants[index].1.position_m), b.truncate(), c.truncate()]
                            .map(|at| at - a.truncate());
                    let [u, v] = [to.perp_dot(second), first.perp_dot(to)]
                        .map(|area| area / first.perp_dot(second));
                    if u.min(v).min(1.0 - u - v) >= -1e-9 {
                        plants[index].2 = (a.z + u * (b.z - a.z) + v * (c.z - a.z)) as f32;
                    }
                }
            }
        }
    }
}

impl Planted {
    fn plants(
        &self,
        planting: &Planting,
        mesh: Option<&TerrainMesh>,
        (origin_m, first): (Point, usize),
        engine: &Engine,
    ) -> Result<Vec<Part>> {
        let (mut all, most) = (Vec::new(), MOST_COPIES[usize::from(!self.instancing)]);
        planting.stream(
            engine,
            |batch| (batch.storey, batch.plants),
            |(storey, batch)| {
                all.extend(batch.into_iter().map(|(plant, ground_m)| (storey, plant, ground_m)));
                if all.len() > most {
                    let message = format!("there are more than {most} plants for one glTF file");
                    let help = "export it in windows, or to an engine, which gets a list";
                    return Err(Error::input(message, help));
                }
                Ok(())
            },
        )?;
        mesh.into_iter().for_each(|mesh| settle(&mut all, mesh));
        let mut kinds = BTreeMap::<[usize; 3], Copies>::new();
        for (
            storey,
            plant @ Plant { position_m: [x, y], species, form, turn, scale, .. },
            ground_m,
        ) in all
        {
            let copies = kinds.entry([storey, species.into(), form.into()]).or_default();
            let half = bearing(0.5 * turn);
            copies.translations.push([
                (x - origin_m[0]) as f32,
                ground_m,
                (origin_m[1] - y) as f32,
            ]);
            let [east, north, up] = plant.up().to_array();
            let tilt = Quat::from_rotation_arc(Vec3::Y, Vec3::new(east, up, -north));
            copies.rotations.push((tilt * Quat::from_xyzw(0.0, half.y, 0.0, half.x)).into());
            copies.scales.push([scale; 3]);
        }
        let own = |([storey, species, form], copies): ([usize; 3], Copies)| {
            let species = &planting.plants.stands[storey].ecosystem.species[species].0;
            Part {
                copies: Some(Copies { are_nodes: !self.instancing, ..copies }),
                ..part(species.form_name(form), species.model(form, self.plant_level), first)
            }
        };
        Ok(kinds.into_iter().map(own).collect())
    }

    /// Adds the town and the plants of a window to a scene around an origin. They stand on the mesh, if there is one.
    /// Returns what the manifest says of them.
    pub(crate) fn add(
        &self,
        (parts, finishes): (&mut Vec<Part>, &mut Vec<Finish>),
        session: &Session,
        (grid, origin_m): (&Grid, Point),
        mesh: Option<&TerrainMesh>,
    ) -> Result<Value> {
        let (land, sheet, first) = (session.land, StretchedGrid::of(*grid), finishes.len());
        let mut own = town_parts(land, sheet.corners_m(), origin_m, first)?;
        if let Some(plants) = land.plants()? {
            let planting = Planting {
                plants: &plants,
                height: &land.height()?,
                sheet,
                bounds_m: sheet.corners_m(),
            };
            own.extend(self.plants(&planting, mesh, (origin_m, first), &session.engine)?);
        }
        finishes.extend(if own.is_empty() { Vec::new() } else { models::finishes() });
        let copies = |part: &Part| {
            Some(json!({ "name": part.name, "count": part.copies.as_ref()?.scales.len() }))
        };
        let facts = json!({ "has_town": own.iter().any(|part| part.copies.is_none()), "models": own.iter().filter_map(copies).collect::<Value>() });
        let facts = if own.is_empty() { Value::Null } else { facts };
        parts.extend(own);
        Ok(facts)
    }
}

/// For a viewer: the larger plants of a window at a level of detail, or with no level the town. They lie around the window's middle.
pub fn standing_model(
    land: &Exportable,
    grid: &Grid,
    plant_level: Option<usize>,
) -> Result<Vec<Part>> {
    let Some(plant_level) = plant_level else {
        return town_parts(land, grid.bounds_m(), grid.centre_m(), 0);
    };
    let Some(mut plants): Option<Plants> = land.plants()? else { return Ok(Vec::new()) };
    plants.stands.retain(|stand| stand.ecosystem.spacing_m >= grid.spacing_m() / 2.0);
    let planting = Planting {
        plants: &plants,
        height: &land.height()?,
        sheet: StretchedGrid::of(grid.padded(1)),
        bounds_m: grid.bounds_m(),
    };
    Planted { instancing: true, plant_level: plant_level.min(LEVELS - 1) }.plants(
        &planting,
        None,
        (grid.centre_m(), 0),
        land.engine,
    )
}
