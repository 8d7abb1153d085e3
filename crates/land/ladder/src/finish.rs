//! Turns a rung's state into what is shown: the heights with their coast, and the maps of wear.

use crate::guard::ROUND_REACH;
use crate::land::LandPlanes;
use crate::planar::{Planar, each};
use crate::rock::{beds, shedding, stratified};
use crate::rung::{Rung, Storey};
use crate::scale::Scale;
use landwright_core::maths;
use landwright_core::real::{Real, Scalar, clamp, lerp, max, min, smoothstep};

/// The cells that either function reaches.
pub const REACH: usize = 1 + ROUND_REACH;

/// How far waves have cut into the hardest headland, if the root's cells are wider than that.
const RETREAT_M: f32 = 170.0;
const CLIFF_SLOPE: f32 = 2.5;
/// Hardness times freedom, where cliffs start and where they are whole.
const CLIFFS: [f32; 2] = [0.3, 0.5];
/// The rock platform under the waves falls at this slope, to this depth.
const PLATFORM: (f32, f32) = (0.04, 5.0);
/// Fallen rock lies this far out from the foot of a cliff, at that slope.
const RUBBLE: (f32, f32) = (9.0, 0.5);
/// The thickness of the beds in its face.
const LEDGES_M: [f32; 2] = [7.0, 2.2];
/// The ridge that waves heap at the back of a beach.
const BERM_M: f32 = 1.4;
const BERM_REACH_M: f32 = 12.0;

/// Narrower hollows gather little soil.
const HOLLOW_M: f32 = 4.0;

/// The surface. No rung above sees these changes, so a cliff is as sharp as the cells allow.
pub fn heights<P: Planar>(rung: &Rung, land: &LandPlanes<P>) -> P {
    let mut z = land.height_m.clone();
    if rung.level == 0 {
        return z;
    }
    if rung.scale.softening > 0.0 {
        soften(rung, land, &mut z);
    }
    z = stratified(rung, land, &z);
    if rung.style.has_sea { with_coast(rung, land, &z) } else { z }
}

/// Lines of single cells are the finest thing on a rung, and would look dotted.
fn soften<P: Planar>(rung: &Rung, land: &LandPlanes<P>, z: &mut P) {
    let Scale { softening, is_dissected, .. } = rung.scale;
    // So would a river whose banks were raised around it.
    let banks = if is_dissected { land.pinned.blurred(1) } else { land.pinned.clone() };
    let target = each([&*z, &z.blurred(1), &land.pinned, &banks], |[z, smooth, pinned, bank]| {
        let soft = lerp(z, smooth, softening);
        pinned.gt(0.0).select(z, lerp(soft, min(z, soft), min(4.0 * bank, 1.0)))
    });
    rung.guard.approach(z, &target, 1);
}

fn with_coast<P: Planar>(rung: &Rung, land: &LandPlanes<P>, z: &P) -> P {
    let waves = Waves::of(rung);
    // No cliff is higher than the land, and no berm lies far above the sea.
    let planes = [z, &land.inland_m];
    if !each(planes, |[z, inland]| {
        max(BERM_REACH_M - z, z + 4.0 * CLIFF_SLOPE * RETREAT_M - CLIFF_SLOPE * inland)
    })
    .may_be_positive()
    {
        return z.clone();
    }
    each(
        [z, &land.inland_m, &land.ground.hardness],
        #[inline(always)]
        |[z, inland, hardness]| waves.leave(z, inland, hardness),
    )
}

/// What the sea does to the shore.
#[derive(Clone, Copy)]
pub struct Waves {
    freedom: f32,
    retreat_m: f32,
    rubble_m: f32,
}

impl Waves {
    pub fn of(rung: &Rung) -> Self {
        let root_cell_m = rung.guard.cell_m * (1u32 << rung.level) as f32;
        Self {
            freedom: rung.style.freedom,
            retreat_m: maths::min(RETREAT_M, 0.75 * root_cell_m),
            rubble_m: if rung.scale.is_close { RUBBLE.0 } else { 0.0 },
        }
    }

    /// Whether even the hardest ground gets a cliff.
    pub fn cut_cliffs(self) -> bool {
        self.freedom > CLIFFS[0]
    }

    /// Heaps a berm behind beaches, and cuts hard ground back to a cliff.
    #[inline(always)]
    pub fn leave<T: Scalar>(self, z: Real<T>, inland: Real<T>, hardness: Real<T>) -> Real<T> {
        let Self { freedom, retreat_m, rubble_m } = self;
        let beach =
            z + freedom * BERM_M * z / (z.abs() + 0.4) * smoothstep(BERM_REACH_M, 0.0, z.abs());
        let behind = inland - retreat_m * (2.0 * hardness - 0.6);
        let ceiling = max(CLIFF_SLOPE * behind, max(PLATFORM.0 * behind, -PLATFORM.1));
        let ceiling = if rubble_m > 0.0 { ledged(ceiling, z) } else { ceiling };
        let ceiling = max(ceiling, RUBBLE.1 * (behind + rubble_m));
        min(beach, lerp(beach, ceiling, smoothstep(CLIFFS[0], CLIFFS[1], hardness * freedom)))
    }
}

/// The face of a cliff, with ledges. They rise and fall with the ground that it is cut in.
#[inline(always)]
fn ledged<T: Scalar>(face_m: Real<T>, ground_m: Real<T>) -> Real<T> {
    let mut z = face_m;
    for (bed_m, salt) in [(LEDGES_M[0], 0), (LEDGES_M[1], 1)] {
        z = z + 0.3
            * bed_m
            * beds((z + 0.3 * ground_m) / bed_m, salt << 16)
            * smoothstep(0.0, 2.0 * bed_m, z);
    }
    z
}

/// Wear, deposit, flow, soil and scree.
pub fn maps<P: Planar>(rung: &Rung, Storey { land, cover }: &Storey<P>) -> [P; 5] {
    let (cell_m, ground, z) = (rung.guard.cell_m, &land.ground, &land.height_m);
    let wear = each([z, &land.root_m], |[z, root]| max(0.0, root - z));
    let deposit = each([z, &land.rock_m], |[z, rock]| max(0.0, z - rock));
    let flow = each([&land.area], |[area]| area * cell_m * cell_m);
    let (slope, smooth_m) = (z.slope(cell_m), z.blurred(2));
    let [bare, scree] = match cover {
        Some(cover) => [cover.bare(), cover.scree.clone()],
        // A wide cell holds both rock and soil, and its hollows hold the scree.
        None => {
            let excess =
                each([&slope, &ground.hardness], |[slope, hardness]| shedding(slope, hardness));
            let scree = each([&excess, z, &smooth_m], |[excess, z, smooth]| {
                smoothstep(-0.25, 0.0, excess) * smoothstep(0.0, 0.1 * cell_m, smooth - z)
            });
            [each([&excess], |[excess]| smoothstep(-0.1, 0.1, excess)), scree]
        }
    };
    let planes = [&slope, z, &smooth_m, &deposit, &ground.softness, &bare, &scree];
    // Soil is thin on steep and convex ground, and gathers in hollows (Heimsath et al. 1997).
    let soil = each(planes, |[slope, z, smooth, deposit, softness, bare, scree]| {
        let hollow = clamp(1.0 + 6.0 * (smooth - z) / cell_m.max(HOLLOW_M), 0.3, 2.0);
        let on_rock = hollow * softness.sqrt() / (1.0 + 3.0 * slope * slope);
        (on_rock + min(deposit, 3.0)) * (1.0 - bare) * (1.0 - 0.9 * scree)
    });
    [wear, deposit, flow, soil, scree]
}
