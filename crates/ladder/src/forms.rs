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

pub fn vigour(_cell_m: f32) -> f32 {
    1.0
}

/// The rock, or the plain where that covers it, cut into terraces. Reaches 1.
pub fn surface(cell_m: f32, rock_m: &Plane, plain_m: &Plane, terrace_m: &Plane) -> Plane {
    let tk = knob("TK", 0.6);
    each([rock_m, plain_m, terrace_m, &terrace_m.slope(cell_m)], |[rock, plain, above, slope]| {
        // A riser is never steeper than a bank can be, nor narrower than cells can show.
        let riser = clamp(max(2.5 * cell_m * slope / TERRACE_M, 4.0 * slope), 0.02, 1.0);
        let steps = clamp(above / TERRACE_M, 0.0, 3.0);
        let within = steps - steps as i32 as f32;
        let stair = smoothstep(0.5 - 0.5 * riser, 0.5 + 0.5 * riser, within);
        max(rock, plain + tk * (1.0 - riser) * TERRACE_M * (stair - within))
    })
}

/// Where the eroded land should end up. Fans are added to its plain.
pub fn shape(rung: &Rung, land: &mut Land, parent_m: &Plane) -> Plane {
    let cell_m = rung.guard.cell_m;
    let slope = land.height_m.slope(cell_m);
    let fans = fans(cell_m, land, &slope);
    let steps = rock_steps(rung, land, &slope);
    let drift = drift(land, parent_m, lerp(1.0, knob("RS", 0.3), rung.style.freedom));
    let planes = [&land.height_m, &land.rock_m, &land.plain_m, &fans, &steps, &drift];
    let target = each(planes, |[z, rock, plain, fan, step, drift]| {
        if rock > plain { max(z + step - drift, min(z, plain) + fan) } else { z + fan }
    });
    land.plain_m = each([&land.plain_m, &fans], |[plain, fan]| plain + fan);
    target
}

/// A share of how far the land has moved from its parent, at the parent's scale. Reaches 5.
fn drift(land: &Land, parent_m: &Plane, share: f32) -> Plane {
    let halved = land.height_m.halved();
    let drift = each([&halved, &parent_m.crop(halved.rect)], |[z, parent]| (z - parent) * share);
    let mut padded = Plane::filled(below(land.rect()).padded(2), 0.0);
    padded.paste(&drift, padded.rect);
    padded.doubled_sharply(land.rect())
}

/// The sediment that gullies drop where they leave steep rock for the plain. Reaches 5.
fn fans(cell_m: f32, land: &Land, slope: &Plane) -> Plane {
    let fall = each([slope, &land.rock_m, &land.plain_m], |[slope, rock, plain]| {
        if rock > plain { min(slope, REPOSE) } else { 0.0 }
    });
    let gain = knob("FAN", 1.0) * min(cell_m, 60.0);
    let planes = [&fall.blurred(1), &land.area, &land.rock_m, &land.plain_m, &land.pinned];
    let load = each(planes, |[fall, area, rock, plain, pinned]| {
        let is_plain = rock <= plain && pinned <= 0.0 && plain > 0.0;
        if is_plain { gain * fall * smoothstep(6.0, 40.0, area) } else { 0.0 }
    });
    // Rivers carry off what falls into them.
    each([&load.blurred(3), &land.pinned.blurred(2)], |[fan, river]| fan * smoothstep(0.3, 0.0, river))
}

/// The change that makes steps of hard, steep rock, and smooths the scree and soil between. Reaches 3.
fn rock_steps(rung: &Rung, land: &Land, slope: &Plane) -> Plane {
    let (cell_m, ground, z) = (rung.guard.cell_m, &land.ground, &land.height_m);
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
