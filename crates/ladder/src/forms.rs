//! The forms that erosion alone does not make: terraces, fans, rock steps and scree.

use crate::knob;
use crate::land::Land;
use crate::plane::{Plane, below, each};
use crate::rung::{Draw, Rung};
use landwright_core::hash;
use landwright_core::maths::{clamp, lerp, max, min, smoothstep};

/// The cells that [`shape`] reaches.
pub const REACH: usize = 5;

/// The height from one river terrace to the next.
const TERRACE_M: f32 = 5.0;

/// Loose stones rest at this slope.
const REPOSE: f32 = 0.7;

/// What terraces add to a plain that stands so high above its river. Reaches 1.
pub fn terraces(cell_m: f32, terrace_m: &Plane) -> Plane {
let tk = knob("TK", 0.6);
    each([terrace_m, &terrace_m.slope(cell_m)], |[above, slope]| {
        // A riser is never steeper than a bank can be, nor narrower than cells can show.
        let riser = clamp(max(2.5 * cell_m * slope / TERRACE_M, 4.0 * slope), 0.02, 1.0);
        let steps = clamp(above / TERRACE_M, 0.0, 3.0);
        let within = steps - steps as i32 as f32;
        let stair = smoothstep(0.5 - 0.5 * riser, 0.5 + 0.5 * riser, within);
        tk * (1.0 - riser) * TERRACE_M * (stair - within)
    })
}

/// Where the eroded land should end up.
pub fn shape(rung: &Rung, land: &Land, parent_m: &Plane) -> Plane {
    let steps = rock_steps(rung, land);
    let drift = drift(land, parent_m, lerp(1.0, knob("RS", 0.1), rung.style.freedom));
    let planes = [&land.height_m, &land.rock_m, &land.plain_m, &land.pinned, &steps, &drift, &land.area];
let rill_m = knob("RILL", 0.05) * min(rung.guard.cell_m, 15.0);
    each(planes, |[z, rock, plain, pinned, step, drift, area]| {
let rill = rill_m * smoothstep(100.0, 1500.0, area);
let free = if rock > plain { max(z + step - drift, min(z, plain)) } else { z };
if pinned > 0.0 { z } else { free - rill }
    })
}

/// A share of how far the land has moved from its parent, at the parent's scale. Reaches 5.
fn drift(land: &Land, parent_m: &Plane, share: f32) -> Plane {
    let halved = land.height_m.halved();
    let drift = each([&halved, &parent_m.crop(halved.rect)], |[z, parent]| (z - parent) * share);
    let mut padded = Plane::filled(below(land.rect()).padded(2), 0.0);
    padded.paste(&drift, padded.rect);
    padded.doubled_sharply(land.rect())
}

/// The plain with a cone of sediment wherever a gully of this scale opens onto it. Reaches 4.
pub fn with_fans(cell_m: f32, land: &Land) -> Plane {
    const RADIUS: f32 = 3.5;
    let (z, plain_m) = (&land.height_m, &land.plain_m);
    // Small fans are steep, and large ones gentle.
    let rise_m = knob("FAN", 1.0) * cell_m * 0.2 / (1.0 + cell_m / 100.0).sqrt() * smoothstep(900.0, 300.0, cell_m);
    let slope = z.slope(cell_m);
let planes = [z, plain_m, &land.area, &slope, &land.ground.valley_floors];
    let apexes = each(planes, |[z, plain, area, slope, floors]| {
        let size = smoothstep(8.0, 45.0, area) * smoothstep(200.0, 100.0, area) * min(2.0 * floors, 1.0);
        let cells = (z - plain) / (rise_m + 1e-6);
        let radius = min(RADIUS * size * smoothstep(0.03, 0.2, slope), cells) * smoothstep(2.0 * RADIUS, RADIUS, cells);
        if plain > 0.0 && radius > 0.0 { radius * (2.0 * RADIUS - radius) } else { 0.0 }
    });
    // Steps of 1, 3 and 5 add up to the square of the distance, so the cones are round.
    let spread = [1.0, 3.0, 5.0].into_iter().fold(apexes, |reach, step| {
        reach.filtered(|a, b, c| max(b, max(a, c) - step))
    });
    // Where the plain meets the rock, it runs on under it, and rises as scree if the rock is steep.
let covered = each([&land.rock_m, plain_m], |[rock, plain]| if rock > plain { f32::MIN } else { plain });
let beside = covered.filtered(|a, b, c| max(b, max(a, c)));
let scree_m = knob("SCREE", 0.5) * cell_m * smoothstep(70.0, 25.0, cell_m);
let plain_m = each([plain_m, &land.rock_m, &beside, &slope], |[plain, rock, beside, slope]| {
if rock > plain { max(plain, min(rock, beside + scree_m * min(slope, 1.0))) } else { plain }
});
each([&plain_m, &spread, &land.pinned.blurred(1)], |[plain, spread, river]| {
        let cone = RADIUS - max(RADIUS * RADIUS - spread, 0.0).sqrt();
        // Rivers carry off what reaches them.
        plain + rise_m * cone * smoothstep(0.5, 0.1, river)
    })
}

/// The change that makes steps of hard, steep rock, and smooths the scree and soil between. Reaches 3.
fn rock_steps(rung: &Rung, land: &Land) -> Plane {
    let (cell_m, ground, z) = (rung.guard.cell_m, &land.ground, &land.height_m);
let slope = &z.slope(cell_m);
    // Wider cells would make terraces of whole hillsides, unless the beds are meant to show.
    let nearness = smoothstep(40.0, 12.0, cell_m);
    let noise = Plane::noise(land.rect(), rung.seed(Draw::Outcrop), 2);
    let bare = each([&slope.blurred(1), &ground.hardness, &noise], |[slope, hard, noise]| {
        nearness * bareness(slope + 0.04 * noise, hard)
    });
    let (bed_m, salt) = (knob("BED", 2.5) * cell_m, rung.seed(Draw::Beds) as u32);
    let (sk, rk) = (knob("SK", 0.25), knob("RK", 0.15));
    let steps = each([z, &bare, &ground.strata, &noise, slope], |[z, bare, strata, noise, slope]| {
        let strength = max(bare, strata * smoothstep(0.05, 0.3, slope) * smoothstep(200.0, 60.0, cell_m));
        let broken = noise * (1.0 - 0.8 * strata);
        strength * (sk * bed_m * beds(z / bed_m + 0.15 * broken, salt) + rk * cell_m * broken * bare)
    });
    let sm = knob("SM", 0.6);
    each([z, &z.blurred(2), &bare, &bare.blurred(1), &steps], |[z, smooth, bare, near, step]| {
        // Stones from the rock above fill the hollow at its foot.
        let scree = smoothstep(0.0, 0.25, near - bare) * max(smooth - z, 0.0);
        step + max(scree, 0.0) + sm * nearness * (1.0 - near) * min(smooth - z, 0.0)
    })
}

/// From 0 under soil to 1 where rock stands bare.
#[inline]
pub fn bareness(slope: f32, hardness: f32) -> f32 {
    let from = REPOSE + 0.35 - 0.5 * hardness;
    smoothstep(from, from + 0.2, slope)
}

/// Smooth noise within ±1 along the height, counted in beds.
#[inline]
fn beds(height: f32, salt: u32) -> f32 {
    let truncated = height as i32;
    let bed = truncated - i32::from(truncated as f32 > height);
    let draw = |bed: i32| hash::mix32(salt.wrapping_add(bed as u32)) as i32 as f32 / (1u32 << 31) as f32;
    lerp(draw(bed), draw(bed.wrapping_add(1)), smoothstep(0.0, 1.0, height - bed as f32))
}
