//! Soil, which creeps smooth, but is heaved into hummocks, and shows the beds beneath it as benches.

use super::{Cover, Scene};
use crate::planar::{Planar, each};
use crate::rock::beds;
use crate::rung::Draw;
use landwright_core::maths;
use landwright_core::real::{max, min, smoothstep};

/// The share of the way to a blur that soil creeps on each rung: of the hardest kind, and of the softest.
const CREEP: [f32; 2] = [0.35, 0.8];

/// The widest rungs have this share of that, or whole spurs would melt.
const WIDE_CREEP: f32 = 0.7;

/// A plain has this share of that, so that its terraces keep their risers.
const PLAIN_CREEP: f32 = 0.3;

/// The deviation of the hummocks, over a cell of a metre, and what each unit of slope adds to that. Wider ones are gentler.
const HUMMOCKS: (f32, f32) = (0.028, 0.015);

/// The smoothest patches have this share of them, and the roughest that much more.
const PATCHINESS: [f32; 2] = [0.9, 1.0];

/// The thin beds of a rung are this many cells thick. They stand out by that share of it through soil, and on bare rock.
const BED_CELLS: f32 = 2.3;
const BENCHES: [f32; 2] = [0.11, 0.25];

/// The change of height by creep, where `spared` is 0. Reaches as far as that.
pub(super) fn creep<P: Planar>(scene: &Scene<P>, spared: &P) -> P {
    let far = maths::lerp(1.0, WIDE_CREEP, maths::smoothstep(4.0, 15.0, scene.cell_m()));
    let (land, licence) = (scene.land, scene.licence() * far);
    let planes = [
        &land.height_m,
        &scene.smooth_m,
        spared,
        &land.ground.softness,
        &land.rock_m,
        &land.plain_m,
    ];
    each(planes, |[z, smooth, spared, softness, rock, plain]| {
        let share = CREEP[0] + (CREEP[1] - CREEP[0]) * smoothstep(0.4, 1.6, softness);
        (smooth - z) * licence * share * (1.0 - spared) * rock.gt(plain).select(1.0, PLAIN_CREEP)
    })
}

/// The change of height by hummocks: the work of roots, frost and burrows. Reaches 4.
pub(super) fn hummocks<P: Planar>(scene: &Scene<P>, cover: &Cover<P>) -> P {
    let size_m = scene.cell_m() / maths::max(scene.cell_m(), 1.0).sqrt();
    let noise = cover.patches.noise(scene.rung.seed(Draw::Outcrop), 1);
    each(
        [&noise, &scene.slope, &cover.patches, &scene.grain.lumps],
        |[noise, slope, patch, lump]| {
            noise
                * size_m
                * (HUMMOCKS.0 + HUMMOCKS.1 * min(slope, 1.0))
                * (PATCHINESS[0] + PATCHINESS[1] * smoothstep(-0.6, 1.8, patch + 0.5 * lump))
        },
    )
}

/// The change of height by beds. Reaches 4.
pub(super) fn benches<P: Planar>(scene: &Scene<P>, bare: &P, cover: &Cover<P>) -> Option<P> {
    let (land, ground, salt) = (scene.land, &scene.land.ground, scene.rung.seed(Draw::Beds) as u32);
    let bed_m = BED_CELLS * scene.cell_m();
    ground.bed_contrast.may_be_positive().then(|| {
        let shown = each(
            [bare, &cover.rock, &cover.patches, &ground.bed_contrast, &land.rock_m, &land.plain_m],
            |[bare, rock, patch, contrast, top, plain]| {
                let thin = smoothstep(-0.7, 1.0, patch + 2.0 * (rock + 0.35));
                top.gt(plain).select(
                    min(3.0 * contrast, 1.0) * max(BENCHES[0] * thin, BENCHES[1] * bare),
                    0.0,
                )
            },
        );
        let planes =
            [&scene.smooth_m, &ground.bed_base_m, &shown, &scene.grain.lumps, &scene.slope];
        each(planes, |[z, base, shown, lump, slope]| {
            // On a cliff, the beds of this rung are thinner than its cells can show.
            let level = (z - base) / bed_m + 0.04 * lump;
            let bed = beds(level, salt);
            // Few beds are hard enough to show.
            shown
                * bed_m
                * bed
                * bed.abs()
                * (1.0 + 0.6 * lump)
                * smoothstep(1.2, 0.5, slope)
                * smoothstep(0.0, 0.25, slope)
        })
    })
}
