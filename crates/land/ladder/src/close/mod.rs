//! The forms that show on foot, which the rungs of 21 m and less add once they have eroded.
//!
//! Real ground is smooth under soil and sharp where something has broken it. So each of these rungs hands on a map of
//! what covers the ground, smooths the soil, breaks the rest anew at its own scale, and sharpens what earlier ones broke.

mod brooks;
mod cover;
mod crags;
mod edges;
mod floors;
mod gullies;
mod scree;
mod slumps;
mod soil;
mod stones;

pub use brooks::{brook_depth_m, has_brooks};
pub use cover::Cover;

use crate::fabric::Grain;
use crate::land::{LandPlanes, exposure};
use crate::planar::{Planar, each};
use crate::rung::Rung;
use landwright_core::maths;
use landwright_core::real::{max, min, smoothstep};

/// The cells that [`shape`] reaches. The stones on new scree reach furthest.
pub const REACH: usize = scree::REACH + 1;

/// Cuts begin to stay sharp on cells of the first width, and do so fully on those of the second.
const FRESH_M: [f32; 2] = [14.0, 8.0];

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
    /// 1 where a cell drains about as much as any neighbour, and 0 where it drains far less. Reaches 1.
    gathered: P,
}

impl<P: Planar> Scene<'_, P> {
    fn cell_m(&self) -> f32 {
        self.rung.guard.cell_m
    }

    /// How far its cuts stay sharp. The widest rungs shape valleys, whose sides the soil rounds.
    fn freshness(&self) -> f32 {
        maths::smoothstep(FRESH_M[0], FRESH_M[1], self.cell_m())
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
    let most = land.area.filtered(|[a, b, c]| max(b, max(a, c)));
    let gathered =
        each([&land.area, &most], |[area, most]| smoothstep(0.15, 0.6, area / (most + 1e-6)));
    let scene = &Scene { rung, land, grain, smooth_m, rise_m, slope, gathered };

    let bare = cover.bare();
    let gullies = gullies::find(scene, cover);
    let spared =
        each([&bare, &cover.broken, &gullies], |[bare, broken, line]| max(max(bare, broken), line));
    let creep_m = soil::creep(scene, &spared);
    let mut parts = vec![edges::sharpen(scene, &bare, &cover.broken)];
    parts.extend(edges::streamline(scene, &cover.broken, &gullies));
    parts.push(gullies::cut(scene, &gullies, cover));
    brooks::lay(scene, cover);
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
