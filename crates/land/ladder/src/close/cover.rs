//! What covers the ground, as one close rung hands it to the next.

use crate::fabric::Grain;
use crate::land::{LandPlanes, planes};
use crate::planar::{Planar, each};
use crate::plane::Plane;
use crate::rock::{shedding, stratified};
use crate::rung::{Draw, Rung};
use landwright_core::maths;
use landwright_core::real::{clamp, smoothstep};

/// Rock begins to show at the first of these values of [`Cover::rock`], and is bare at the second.
const BARING: [f32; 2] = [-0.12, 0.1];

/// What these add to it: the patches, a rung's own noise, a hard bed, and a crest for each cell that it stands out.
const PATCHES: f32 = 0.05;
const RAGGEDNESS: f32 = 0.025;
const HARD_BED: f32 = 0.5;
const CREST: f32 = 0.2;

/// On cells wider than this, the ground's own slope counts by that share beside the parent's cover.
const OWN_SLOPE: (f32, f32) = (5.0, 0.45);

/// Down to cells of this width, the ledges of level beds lose their soil too.
const LEDGES_M: f32 = 1.5;

/// What a rung of 8 m adds to the patches. A finer one adds less.
const PATCH_DETAIL: f32 = 0.4;

planes! {
    /// It lies on the cells of the land.
    Cover {
        /// By how much the slope is too steep for soil. Above 0, rock stands bare.
        rock,
        /// From 0 to 1: loose stones that have fallen from above.
        scree,
        /// From 0 to 1: the walls of gullies, the scars of slumps, and boulders, which stay sharp.
        broken,
        /// Noise of deviation about 1, by which one place is stonier than the next.
        patches,
        /// From 0 to 1 in the bed of a stream that is too small to be a river.
        brook,
    }
}

impl<P: Planar> Cover<P> {
    /// The cover under `grain`, from the parent and any cover that it has. Of the parent, it reaches 4.
    pub fn refined(
        rung: &Rung,
        (parent, cover): (&LandPlanes<P>, Option<&Self>),
        land: &LandPlanes<P>,
        grain: &Grain<P>,
    ) -> Self {
        let (z, canvas, cell_m) = (&parent.height_m, land.rect(), rung.guard.cell_m);
        let (seed, blank) = (rung.seed(Draw::Patches), || z.blank(canvas, 0.0));
        let measured = |patches: &P| {
            let slope = stratified(rung, parent, z).slope(2.0 * cell_m);
            let planes =
                [&slope, &parent.ground.hardness, patches, &parent.rock_m, &parent.plain_m];
            each(planes, |[slope, hardness, patch, rock, plain]| {
                let own = shedding(slope, hardness) + PATCHES * patch * (0.5 + hardness);
                rock.gt(plain).select(clamp(own, -0.5, 0.5), -0.5)
            })
        };
        let (patches, rock) = match cover {
            None => {
                let patches = z.noise(seed, 4);
                let rock = measured(&patches);
                (patches, rock)
            }
            Some(Self { patches, rock, .. }) => {
                let detail = PATCH_DETAIL * maths::min(cell_m / 8.0, 1.0).sqrt();
                let patches = each([patches, &z.noise(seed, 1)], |[own, new]| own + new * detail);
                let rock = if cell_m > OWN_SLOPE.0 {
                    each([rock, &measured(&patches)], |[old, new]| old + (new - old) * OWN_SLOPE.1)
                } else if cell_m > LEDGES_M && parent.ground.strata.may_be_positive() {
                    each(
                        [rock, &measured(&patches), &parent.ground.strata],
                        |[old, new, strata]| strata.gt(0.0).select(old.max(new), old),
                    )
                } else {
                    rock.clone()
                };
                (patches, rock)
            }
        };
        let rock = each([&rock, z, &z.blurred(1)], |[rock, z, smooth]| {
            rock + CREST * clamp((z - smooth) / (2.0 * cell_m), -0.15, 0.15)
        });
        let planes =
            [&rock.doubled(canvas), &grain.lumps, &grain.beds(&land.height_m, &land.ground)];
        let handed =
            |plane: fn(&Self) -> &P| cover.map_or_else(blank, |own| plane(own).doubled(canvas));
        Self {
            rock: each(planes, |[rock, lump, bed]| rock + RAGGEDNESS * lump + HARD_BED * bed),
            scree: handed(|cover| &cover.scree),
            broken: handed(|cover| &cover.broken),
            patches: patches.doubled(canvas),
            brook: handed(|cover| &cover.brook),
        }
    }

    /// From 0 under soil or scree to 1 on bare rock.
    pub fn bare(&self) -> P {
        each([&self.rock, &self.scree], |[rock, scree]| {
            smoothstep(BARING[0], BARING[1], rock) * smoothstep(0.6, 0.3, scree)
        })
    }
}
