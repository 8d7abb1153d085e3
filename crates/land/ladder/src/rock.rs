//! Bare rock as it shows from afar: outcrops, and level beds.

use crate::land::{LandPlanes, exposure};
use crate::planar::{Planar, each};
use crate::plane::below;
use crate::rung::{Draw, Rung};
use landwright_core::maths;
use landwright_core::real::{Real, Scalar, lerp, max, min, smoothstep};

/// Level ground has the outcrops of this slope. Their height varies by this deviation from patch to patch.
const LEVEL_OUTCROPS: f32 = 0.35;
const OUTCROP_PATCHES: f32 = 0.3;

/// Ground without gullies loses this share of them, and its crests gain so many times their own height in a blur.
const POLISH: f32 = 0.35;
const SHATTERING: f32 = 13.0;

/// On wide cells, every crest rises and falls by this share of that height, in summits and saddles.
const SADDLES: f32 = 0.25;

/// For strata: the thickness of the great beds and of the ledges within them, and how far each shows.
const STRATA: [(f32, f32); 2] = [(230.0, 0.62), (46.0, 0.42)];

/// By how much a slope is too steep for soil. The hardest rock sheds it at about 33°.
#[inline]
pub fn shedding<T: Scalar>(slope: Real<T>, hardness: Real<T>) -> Real<T> {
    slope - (1.15 - 0.5 * hardness)
}

/// Roughens the ground of a wide rung in patches, and most of all the crests that stood above ice. Reaches 3.
pub fn outcrops<P: Planar>(rung: &Rung, land: &LandPlanes<P>) -> P {
    let (cell_m, z, depth) = (rung.guard.cell_m, &land.height_m, rung.scale.outcrops);
    let saddles = SADDLES * maths::smoothstep(30.0, 90.0, cell_m);
    let noise = z.noise(rung.seed(Draw::Outcrop), 1);
    let patches =
        z.blank(below(z.rect()).padded(2), 0.0).noise(rung.seed(Draw::Beds), 3).doubled(z.rect());
    let planes = [z, &z.blurred(2), &z.slope(cell_m), &noise, &patches, &land.ground.gullying];
    each(planes, |[z, smooth, slope, noise, patch, gullying]| {
        let dry = max(1.0 - gullying, 0.0);
        let flanks = cell_m * (LEVEL_OUTCROPS + min(slope, 1.2)) * (1.0 - POLISH * dry);
        let crests = max(z - smooth, 0.0) * (saddles + depth * SHATTERING * dry);
        noise
            * (depth * flanks + crests)
            * max(1.0 + OUTCROP_PATCHES * patch, 0.1)
            * exposure(gullying)
    })
}

/// Steepens the hard bed of each pair and flattens the soft one. Heights keep their order, and so
/// water its way. Near the plain nothing changes, so that rivers stay in their beds.
pub fn stratified<P: Planar>(rung: &Rung, land: &LandPlanes<P>, z: &P) -> P {
    if !land.ground.strata.may_be_positive() {
        return z.clone();
    }
    let (cell_m, salt) = (rung.guard.cell_m, rung.style.seed as u32);
    let strata = STRATA
        .map(|(bed_m, shown)| (bed_m, shown * maths::smoothstep(bed_m, 0.25 * bed_m, cell_m)));
    each([z, &land.plain_m, &land.ground.strata], |[z, plain, share]| {
        strata.iter().fold(z, |z, &(bed_m, shown)| {
            let count = z / bed_m + 0.3 * beds(0.6 * z / bed_m, salt);
            let within = count - count.floor();
            let stair = 0.25 * within + 0.75 * smoothstep(0.5, 0.8, within);
            let strength = shown * share * smoothstep(10.0, 90.0 + 1.6 * bed_m, z - plain);
            // The last term keeps the mean height.
            z + strength * bed_m * (stair - within + 0.11)
        })
    })
}

/// Smooth noise within ±1 along the height, counted in beds.
#[inline(always)]
pub fn beds<T: Scalar>(height: Real<T>, salt: u32) -> Real<T> {
    let truncated = height.truncated();
    let bed =
        truncated.counted().gt(height).select((truncated - 1).real(), truncated.real()).bits();
    let [below, above] = [bed + salt, bed + salt + 1]
        .map(|bits| bits.mixed().counted() * (1.0 / (1u32 << 31) as f32));
    lerp(below, above, smoothstep(0.0, 1.0, height - bed.counted()))
}
