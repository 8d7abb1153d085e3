//! The grass, stones and fallen wood around a camera that stands near the ground. The materials say where each lies.

use crate::SceneContents;
use crate::props::{COARSER, View, tilt};
use glam::{DVec2, Vec3};
use landwright_core::hash::{self, Dice};
use landwright_core::maths::smoothstep;
use landwright_flora::{AGES, Habit, LEVELS, Species, Traits, darts};
use landwright_models::{Model, Paint, Stuff, bearing, linear};
use landwright_shading::materials::COUNT;
use landwright_tracer::{GroundPatch, Placement};
use rayon::prelude::*;

/// From higher than this, none of it would show.
const HIGHEST_EYE_M: f32 = 30.0;

/// A storey with plants closer than this has a turf of its own.
const TURF_SPACING_M: f64 = 1.5;

/// One kind of thing.
struct Litter {
    species: &'static str,
    spacing_m: f64,
    /// It lies between these distances from the camera.
    range_m: [f32; 2],
    /// The least and the greatest scale. Most are small.
    scales: [f32; 2],
    /// The share of its places that it takes on each material.
    shares: [f32; COUNT],
    /// How far it takes the ground's colour, and how much lighter it then is.
    blending: [f32; 2],
}

const fn litter(
    species: &'static str,
    spacing_m: f64,
    range_m: [f32; 2],
    scales: [f32; 2],
    shares: [f32; COUNT],
    blending: [f32; 2],
) -> Litter {
    Litter { species, spacing_m, range_m, scales, shares, blending }
}

#[rustfmt::skip]
const LITTERS: [Litter; 8] = [
    //                                                 grass forest dirt  sand   gravel rock  mud   snow
    litter("grass",   0.17, [0.0, 16.0],  [0.3, 0.7],   [1.0,  0.3,  0.004, 0.002, 0.015, 0.02, 0.2,  0.0], [0.8, 0.8]),
    litter("grass",   0.36, [9.0, 70.0],  [0.45, 0.9],  [0.9,  0.2,  0.01,  0.003, 0.02,  0.02, 0.2,  0.0], [0.8, 0.8]),
    litter("flowers", 0.8,  [1.0, 40.0],  [0.4, 0.9],   [0.1,  0.0,  0.0,   0.0,   0.0,   0.0,  0.0,  0.0], [0.0, 1.0]),
    litter("fern",    1.1,  [2.0, 60.0],  [0.4, 1.0],   [0.0,  0.4,  0.0,   0.0,   0.0,   0.0,  0.05, 0.0], [0.0, 1.0]),
    litter("rock",    0.16, [0.0, 18.0],  [0.02, 0.1],  [0.0,  0.01, 0.06,  0.015, 0.7,   0.06, 0.01, 0.0], [0.8, 0.9]),
    litter("rock",    0.7,  [1.5, 80.0],  [0.07, 0.4],  [0.01, 0.02, 0.03,  0.008, 0.5,   0.12, 0.0,  0.0], [0.7, 0.9]),
    litter("rock",    4.0,  [6.0, 300.0], [0.3, 1.3],   [0.01, 0.03, 0.01,  0.0,   0.25,  0.1,  0.0,  0.0], [0.7, 0.9]),
    litter("log",     6.0,  [4.0, 150.0], [0.4, 1.3],   [0.004, 0.3, 0.0,   0.015, 0.02,  0.0,  0.02, 0.0], [0.0, 1.0]),
];

/// Nothing loose stays on steeper ground, and only stones lie in deeper water.
const STEEPEST: [f32; 2] = [0.8, 1.3];
const WADING_M: [f32; 2] = [0.01, 0.3];

/// From 0 to 1, in patches a pace or a few paces wide, whose edges the dice fray.
fn vigour(position_m: [f64; 2], dice: &mut Dice) -> f32 {
    let patch = |width_m: f64| {
        let cell = position_m.map(|at| (at / width_m + dice.roll()).floor() as i64 as u64);
        0.5 * hash::unit(hash::derive(cell[0], cell[1]))
    };
    [0.9, 4.3].map(patch).iter().sum()
}

impl Litter {
    fn tint(&self, traits: &Traits, patch: &GroundPatch) -> Vec3 {
        let is_stone = matches!(traits.shape, Habit::Rock);
        let own = Paint::new(Stuff::Leaf, if is_stone { traits.bark } else { traits.leaf }).colour;
        // A stone in a meadow is not green.
        let share = self.blending[0]
            * if is_stone {
                (1.0 - patch.covers[0] - patch.covers[1]).max(0.0)
            } else {
                patch.covers[0].max(0.5)
            };
        Vec3::ONE.lerp(self.blending[1] * Vec3::from(linear(patch.colour.into())) / own, share)
    }

    /// `solid` counts its variants and their levels of detail.
    fn place(&self, traits: &Traits, dart: &darts::Dart, view: &View) -> Option<Placement> {
        let level = (DVec2::from(dart.position_m) - view.origin_m).as_vec2();
        let (at, mut dice) = (level.extend(view.terrain.top(level)?), Dice(dart.luck));
        let (far_m, [near_m, reach_m]) = (at.distance(view.camera.eye), self.range_m);
        let size = dice.roll() as f32;
        let vigour = vigour(dart.position_m, &mut dice);
        let scale = (self.scales[0] + (self.scales[1] - self.scales[0]) * size * size * size)
            * (0.45 + vigour);
        if far_m > reach_m
            || !view.camera.sees(at, 3.0 * scale * traits.height_m * traits.spread.max(1.0))
        {
            return None;
        }
        let patch = view.terrain.patch(level);
        let is_stone = matches!(traits.shape, Habit::Rock);
        let paved = patch.covers[COUNT] + patch.covers[COUNT + 1];
        let share = self
            .shares
            .iter()
            .zip(patch.covers)
            .map(|(share, cover)| share * cover * cover.sqrt())
            .sum::<f32>()
            * (1.0 - paved)
            * smoothstep(STEEPEST[1], STEEPEST[0], patch.slopes.length())
            * smoothstep(0.6 * near_m - 0.01, near_m, far_m)
            * smoothstep(reach_m, 0.55 * reach_m, far_m);
        let is_there = (dice.roll() as f32) < view.foreground * share
            && patch.depth_m < WADING_M[usize::from(is_stone)];
        let detail = COARSER
            .iter()
            .filter(|&&pixels| scale * traits.height_m < 0.5 * pixels * far_m * view.camera.pixel)
            .count();
        is_there.then(|| Placement {
            solid: (dice.below(traits.variants) * LEVELS + detail) as u32,
            at: at - patch.depth_m * Vec3::Z,
            facing: bearing(dice.within(0.0, std::f64::consts::TAU) as f32),
            tilt: tilt((-patch.slopes).extend(1.0).normalize()),
            scale,
            tint: self.tint(traits, &patch) * dice.within(0.75, 1.2) as f32,
        })
    }
}

/// No foreground is shown so near to a volume.
const ROCK_CLEARANCE_M: f64 = 60.0;

impl SceneContents {
    pub(crate) fn add_foreground(
        &self,
        view: &View,
        models: &mut Vec<Model>,
        placements: &mut Vec<Placement>,
    ) {
        let eye_m = view.camera.eye.z - view.terrain.top(glam::Vec2::ZERO).unwrap_or(f32::MIN);
        // It would lie on the ground that has given way to the volume.
        let is_on_rock = self.volume.as_ref().is_some_and(|volume| {
            volume
                .grid
                .padded((ROCK_CLEARANCE_M / volume.grid.spacing_m()) as usize)
                .holds(view.origin_m.into())
        });
        if view.foreground <= 0.0 || eye_m > HIGHEST_EYE_M || is_on_rock {
            return;
        }
        let stands = self.plants.iter().flat_map(|plants| &plants.stands);
        let has_turf = stands.into_iter().any(|stand| stand.ecosystem.spacing_m < TURF_SPACING_M);
        for (number, litter) in (0..).zip(&LITTERS) {
            let traits = Traits::built_in(litter.species).expect("it is a built-in species");
            // Short grass still fills the gaps in such a turf.
            if has_turf && matches!(litter.species, "flowers" | "fern") {
                continue;
            }
            let bounds_m = [-1.0, 1.0]
                .map(|sign| (view.origin_m + sign * f64::from(litter.range_m[1])).into());
            let darts = darts::within(bounds_m, litter.spacing_m, hash::derive(self.seed, number));
            let own: Vec<Placement> =
                darts.par_iter().filter_map(|dart| litter.place(&traits, dart, view)).collect();
            if !own.is_empty() {
                placements.extend(
                    own.into_iter()
                        .map(|own| Placement { solid: own.solid + models.len() as u32, ..own }),
                );
                let (species, oldest) = (Species::new(traits, number), AGES.len() - 1);
                let forms = (oldest..species.forms()).step_by(AGES.len());
                models.extend(
                    forms
                        .flat_map(|form| (0..LEVELS).map(move |level| (form, level)))
                        .map(|(form, level)| species.model(form, level).clone()),
                );
            }
        }
    }
}
