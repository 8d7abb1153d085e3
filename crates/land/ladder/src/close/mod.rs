//! The forms that show on foot, which the rungs of 21 m and less add once they have eroded.
//!
//! Real ground is smooth under soil and sharp where something has broken it. So each of these rungs hands on a map of
//! what covers the ground, smooths the soil, breaks the rest anew at its own scale, and sharpens what earlier ones broke.

mod cover;
mod crags;
mod edges;
mod gullies;
mod scree;
mod slumps;
mod soil;
mod stones;

pub use cover::Cover;
pub use gullies::{brook_depth_m, has_brooks};

use crate::fabric::Grain;
use crate::land::{LandPlanes, exposure};
use crate::planar::{Planar, each};
use crate::rung::Rung;
use landwright_core::maths;
use landwright_core::real::{max, min};

/// The cells that [`shape`] reaches.
pub const REACH: usize = scree::REACH;

/// The eroded land, as the forms see it.
struct Scene<'a, P> {
    rung: &'a Rung,
    land: &'a LandPlanes<P>,
    grain: &'a Grain<'a, P>,
    /// The heights, blurred. Reaches 3.
    smooth_m: P,
    /// Their rise over one cell, east and south, and their slope. Reaches 4.
    rise_m: [P; 2],
    slope: P,
}

impl<P: Planar> Scene<'_, P> {
    fn cell_m(&self) -> f32 {
        self.rung.guard.cell_m
    }

    /// Forms wider than a few cells change the parent's shape, as only freedom may.
    fn licence(&self) -> f32 {
        maths::smoothstep(0.0, 0.6, self.rung.style.freedom)
    }
}

/// The change that the forms make to the heights. They mark themselves in `cover`.
pub fn shape<P: Planar>(
    rung: &Rung,
    land: &LandPlanes<P>,
    grain: &Grain<P>,
    cover: &mut Cover<P>,
) -> P {
    let (z, cell_m) = (&land.height_m, rung.guard.cell_m);
    let smooth_m = z.blurred(3);
    let rise_m = [0, 1].map(|axis| smooth_m.along(axis, |[a, _, c]| (c - a) * 0.5));
    let slope = each([&rise_m[0], &rise_m[1]], |[a, b]| (a * a + b * b).sqrt() / cell_m);
    let scene = &Scene { rung, land, grain, smooth_m, rise_m, slope };

    let bare = cover.bare();
    let gullies = gullies::Gullies::find(scene, cover);
    let spared = each([&bare, &cover.broken, &gullies.lines], |[bare, broken, line]| {
        max(max(bare, broken), line)
    });
    let creep_m = soil::creep(scene, &spared);
    let mut parts = vec![edges::sharpen(scene, &bare, &cover.broken)];
    parts.extend(edges::streamline(
        scene,
        &each([&cover.broken, &gullies.lines], |[a, b]| max(a, b)),
    ));
    parts.push(gullies.cut(scene, cover));
    parts.extend(gullies::floors(scene, cover));
    parts.push(soil::hummocks(scene, cover));
    parts.extend(soil::benches(scene, &bare, cover));
    parts.extend(crags::blocks(scene, &bare));
    parts.extend(slumps::slide(scene, &bare, cover));
    parts.extend(scree::cones(scene, &bare, cover));
    parts.extend(stones::strew(scene, cover));
    let sum = parts.iter().fold(creep_m, |sum, part| each([&sum, part], |[sum, part]| sum + part));

    // A river keeps its banks clear, and waves keep a beach smooth.
    let sea_m = rung.guard.sea_m;
    let planes = [&sum, &land.pinned.blurred(1), &land.ground.gullying, z];
    each(planes, |[sum, river, gullying, z]| {
        sum * max(1.0 - 4.0 * river, 0.0) * exposure(gullying) * min((z - sea_m).abs() * 0.5, 1.0)
    })
}
