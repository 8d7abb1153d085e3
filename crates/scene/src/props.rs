//! Gathers the plants, buildings and rock that a camera can see.

use crate::{SceneContents, bridges};
use glam::{DVec2, Quat, Vec2, Vec3};
use landwright_core::maths::smoothstep;
use landwright_core::{Grid, Path, Paths, Point, Result, Vertex, hash};
use landwright_field::Engine;
use landwright_flora::{AGES, Plant, Stand, squares};
use landwright_models::{Model, Stuff, bearing};
use landwright_tracer::{Camera, Placement, Solid, Solids, Terrain};
use landwright_voxels::Volume;
use landwright_voxels::model::parts;
use landwright_voxels::surface::Meshing;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The heights in pixels below which a plant has less detail.
pub const COARSER: [f32; 2] = [70.0, 22.0];

/// How far a storey is drawn: until a crown is a few pixels wide, or there are about half a million.
pub fn reach_m(stand: &Stand, storey: usize, pixel: f32) -> f32 {
    let ecosystem = &stand.ecosystem;
    (ecosystem.widest_crown_m() as f32 / (pixel * if storey == 0 { 1.6 } else { 2.5 }))
        .min(1100.0 * ecosystem.spacing_m as f32)
}

/// A storey, a species, a form and a level of detail.
type Kind = [usize; 4];

fn rock(volume: &Volume, origin_m: DVec2, engine: &Engine, owner: &str) -> Result<Model> {
    let mut model = Model::default();
    // The colours of the ground have their shade in them already.
    let shade = if volume.cover.as_ref().is_some_and(|cover| cover.clings) { 1.0 } else { 0.75 };
    let meshing = Meshing { chunk: 96, levels: 1, error: 0.25, is_partial: false };
    for part in parts((volume, meshing), (&volume.grid, origin_m.into()), (engine, owner))? {
        let first = model.positions.len() as u32;
        let upright = |[x, y, z]: [f32; 3]| Vec3::new(x, -z, y);
        for ((&at, &normal), &colour) in part.positions.iter().zip(&part.normals).zip(&part.colours)
        {
            model.vertex(upright(at), upright(normal), shade * Vec3::from(colour));
        }
        part.triangles
            .iter()
            .for_each(|corners| model.triangle(corners.map(|corner| first + corner), Stuff::Rock));
    }
    Ok(model)
}

pub fn once(solid: usize, at: Vec3) -> Placement {
    Placement { solid: solid as u32, at, facing: Vec2::X, tilt: None, scale: 1.0, tint: Vec3::ONE }
}

/// What turns an upright thing toward `up`.
pub fn tilt(up: Vec3) -> Option<Quat> {
    (up != Vec3::Z).then(|| Quat::from_rotation_arc(Vec3::Z, up))
}

pub struct View<'a> {
    pub origin_m: DVec2,
    pub bounds_m: [DVec2; 2],
    pub camera: &'a Camera,
    pub terrain: &'a Terrain,
    /// Multiplies the grass, the stones and the fallen wood near the camera.
    pub foreground: f32,
}

impl View<'_> {
    fn ground(&self, position_m: Point) -> Option<Vec3> {
        let at = (DVec2::from(position_m) - self.origin_m).as_vec2();
        self.terrain.top(at).map(|top| at.extend(top))
    }

    fn place(&self, plant: &Plant, (storey, stand): (usize, &Stand)) -> Option<(Kind, Placement)> {
        let at = self.ground(plant.position_m)?;
        let reach_m = reach_m(stand, storey, self.camera.pixel);
        let height_m = plant.scale
            * stand.ecosystem.species[usize::from(plant.species)]
                .0
                .traits
                .height_at(usize::from(plant.form) % AGES.len());
        let far_m = at.distance(self.camera.eye);
        let luck =
            [1, 2, 3].map(|draw| hash::unit(hash::derive(plant.turn.to_bits().into(), draw)));
        let level =
            COARSER.iter().filter(|&&pixels| height_m < pixels * far_m * self.camera.pixel).count();
        let tint = (0.82 + 0.36 * luck[0]) * Vec3::new(0.85 + 0.35 * luck[1], 1.0, 1.0);
        // They thin out toward their reach. Those just out of sight still cast shadows into it.
        let is_drawn = luck[2] < smoothstep(reach_m, 0.75 * reach_m, far_m)
            && self.camera.sees(at, 2.5 * height_m);
        is_drawn.then(|| {
            (
                [storey, plant.species.into(), plant.form.into(), level],
                Placement {
                    solid: 0,
                    at,
                    facing: bearing(plant.turn),
                    tilt: tilt(plant.up()),
                    scale: plant.scale,
                    tint,
                },
            )
        })
    }

    fn plants(
        &self,
        (storey, stand): (usize, &Stand),
        engine: &Engine,
    ) -> Result<Vec<(Kind, Placement)>> {
        let reach_m = f64::from(reach_m(stand, storey, self.camera.pixel));
        let bounds_m = [
            self.bounds_m[0].max(self.origin_m - reach_m),
            self.bounds_m[1].min(self.origin_m + reach_m),
        ];
        let may_show = |block: &[Point; 2]| {
            let [low, high] = block.map(DVec2::from);
            let marks = (0..25).filter_map(|mark| {
                self.ground(
                    (low + (high - low) * DVec2::new((mark % 5).into(), (mark / 5).into()) / 4.0)
                        .into(),
                )
            });
            let radius_m = 0.3 * (high - low).max_element() as f32
                + 12.0 * stand.ecosystem.widest_crown_m() as f32;
            marks.into_iter().any(|at| {
                at.distance(self.camera.eye) - radius_m < reach_m as f32
                    && self.camera.sees(at, radius_m)
            })
        };
        let blocks: Vec<_> = if bounds_m[0].cmplt(bounds_m[1]).all() {
            squares(bounds_m.map(Into::into), stand.block_m()).filter(may_show).collect()
        } else {
            Vec::new()
        };
        let placed = |block| {
            Ok(stand
                .within(block, engine)?
                .iter()
                .filter_map(|plant| self.place(plant, (storey, stand)))
                .collect())
        };
        Ok(blocks.into_par_iter().map(placed).collect::<Result<Vec<Vec<_>>>>()?.concat())
    }
}

impl SceneContents {
    /// The stretches of some roads that lie in no town, since a town has bridges of its own.
    fn out_of_town(&self, roads: &Paths) -> Paths {
        let is_in_town = |vertex: &Vertex| {
            let mut towns = self.town.iter().flat_map(|settled| settled.towns());
            towns.any(|town| town.centre.distance(vertex.position_m.into()) < town.radius_m)
        };
        let mut stretches = Vec::new();
        for road in &roads.0 {
            let own = road.vertices.split(is_in_town).filter(|stretch| stretch.len() > 1);
            stretches.extend(own.map(|stretch| Path {
                id: road.id,
                vertices: stretch.into(),
                attributes: road.attributes.clone(),
            }));
        }
        Paths(stretches)
    }

    pub(crate) fn solids(&self, view: &View, engine: &Engine, owner: &str) -> Result<Solids> {
        let (mut models, mut placements) = (Vec::new(), Vec::new());
        let town = self.town.iter().map(|settled| {
            (Model::clone(&settled.model), (settled.town.centre - view.origin_m).as_vec2())
        });
        let rock = self
            .volume
            .as_ref()
            .map(|volume| rock(volume, view.origin_m, engine, owner))
            .transpose()?;
        for (model, at) in town.chain(rock.map(|model| (model, Vec2::ZERO))) {
            placements.push(once(models.len(), at.extend(0.0)));
            models.push(model);
        }
        if let Some(roads) = &self.roads {
            let near = Grid::around(
                self.frame.halved_to(8.0),
                [-1.0, 1.0].map(|sign| (view.origin_m + sign * bridges::REACH_M).into()),
            );
            let model =
                bridges::bridges(&self.out_of_town(&*roads.near(&near, 0.0, engine)?), view);
            if !model.triangles.is_empty() {
                placements.push(once(models.len(), Vec3::ZERO));
                models.push(model);
            }
        }
        self.add_foreground(view, &mut models, &mut placements);
        let stands = self.plants.as_ref().map_or(&[][..], |plants| &plants.stands);
        let mut kinds = BTreeMap::<Kind, usize>::new();
        for (storey, stand) in stands.iter().enumerate() {
            for (kind, placement) in view.plants((storey, &**stand), engine)? {
                let next = models.len() + kinds.len();
                placements.push(Placement {
                    solid: *kinds.entry(kind).or_insert(next) as u32,
                    ..placement
                });
            }
            engine.report(owner, 0.0)?;
        }
        let mut kinds: Vec<(Kind, usize)> = kinds.into_iter().collect();
        kinds.sort_by_key(|(_, solid)| *solid);
        let grown = kinds.into_par_iter().map(|([storey, species, form, level], _)| {
            stands[storey].ecosystem.species[species].0.model(form, level).clone()
        });
        Ok(Solids::new(
            models.into_par_iter().chain(grown).map(Solid::new).collect(),
            &placements,
            engine.cpu,
        ))
    }
}
