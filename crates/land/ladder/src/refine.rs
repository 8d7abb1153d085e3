//! The first half of a rung: the parent's land on finer cells, displaced and roughened.

use crate::dissect::HILLSLOPE_M;
use crate::fabric::Grain;
use crate::guard::ROUND_REACH;
use crate::hold::Hold;
use crate::land::{Ground, LandPlanes, exposure};
use crate::links::{self, Nodes};
use crate::planar::{Planar, each};
use crate::rung::{Draw, Rung};
use crate::scale::Scale;
use crate::{banks, ribs, sediment, wear};
use landwright_core::real::{lerp, max, min, smoothstep};
use landwright_core::{Rect, Segment, maths};

/// The cells that it reaches: the ribs or the blurred slope of the warped rock, the gaps between lines, and one round.
pub fn reach(scale: &Scale) -> usize {
    let ribs = if scale.ribs > 0.0 { ribs::REACH } else { 0 };
    ribs.max(links::WARP_REACH + 2) + links::GAP + ROUND_REACH
}

/// A cell holds the mean of its ground, which blunts ridges and valleys. So much of a blur is undone.
const SHARPENING: f32 = 0.12;

/// The lumps of rock that ice or solution has shaped in place of streams, as in [`Scale`];
/// how much deeper its joints are; and the slope whose lumps level ground has. It loses that share of its ribs.
const KNOBS: (f32, f32, f32) = (0.07, 1.5, 0.3);
const DRY_RIBS: f32 = 0.65;

/// On the rungs of these widths, the rare peaks of the shore's noise are left standing as stacks:
/// those above so many deviations, each deviation as if it lay so much further inland.
const STACK_CELLS_M: std::ops::Range<f32> = 10.0..40.0;
const STACKS: (f32, f32) = (2.0, 170.0);

/// A line becomes a gully over this range of areas, counted in hillslopes.
const GULLY_AREAS: (f32, f32) = (5.0, 25.0);

/// The deviation that each rung adds to the edge of a cliff, over the cell's width.
const CLIFF_RAGGEDNESS: f32 = 0.55;

/// The deviation that it adds to the height of a terrace's edge, over the cell's width.
const TERRACE_RAGGEDNESS: f32 = 0.012;

/// The land on the cells of `ground`, not yet eroded. Also gives how far warp and swells have moved its rock.
pub fn refine<P: Planar>(
    rung: &Rung,
    parent: &LandPlanes<P>,
    (ground, grain): (Ground<P>, &Grain<P>),
    rivers: &[Segment],
    hold: Option<&Hold<P>>,
) -> (LandPlanes<P>, P) {
    let (guard, cell_m, lattice) = (rung.guard, rung.guard.cell_m, &rung.lattice);
    let canvas = grain.lumps.rect();
    let inland_m = inland(rung, &parent.inland_m, canvas);
    let scallop_m = TERRACE_RAGGEDNESS * cell_m.min(60.0) * maths::smoothstep(2.0, 12.0, cell_m);
    let terrace_m = ragged(&parent.terrace_m, (rung.seed(Draw::Terrace), scallop_m), canvas);

    let nodes = Nodes::new(rung, parent, rivers);
    let (mut rock_m, shift_m) = rock(rung, &parent.rock_m, &nodes, (&ground, grain));
    let mut plain_m = sediment::refine(rung, parent, &terrace_m, grain);
    banks::level(lattice, rivers, &mut plain_m, &mut rock_m);
    let mut target = each([&rock_m, &plain_m], |[rock, plain]| max(rock, plain));

    let [mut height_m, mut area] = nodes.draw(canvas, rung.seed(Draw::Ties));
    let mut pinned = area.blank(canvas, 0.0);
    if let Some(hold) = hold {
        hold.apply([&mut target, &mut rock_m, &mut plain_m], &mut height_m, &mut pinned);
    }
    banks::pin(lattice, rivers, [&mut height_m, &mut area, &mut pinned]);
    banks::unpin_in_lakes(lattice, &target, &mut height_m, &mut pinned);
    guard.fill_between(&mut height_m, &target, links::GAP);
    let planes = [&pinned, &height_m, &target, &area, &ground.softness, &rock_m];
    let target = each(planes, |[pinned, z, target, area, softness, rock]| {
        // Smoothing has raised the floors of gullies in the target, and must not fill them.
        let hillslopes = area / max(1.0, wear::hillslope(softness, cell_m));
        let gully =
            lerp(target, min(z, target), smoothstep(GULLY_AREAS.0, GULLY_AREAS.1, hillslopes));
        pinned.gt(0.0).select(z, rock.lt(target).select(target, gully))
    });
    guard.approach(&mut height_m, &target, 1);
    let area = each([&area, &ground.rain], |[area, rain]| max(area, rain));
    let root_m = parent.root_m.doubled(canvas);
    (
        LandPlanes { height_m, rock_m, plain_m, area, pinned, terrace_m, inland_m, root_m, ground },
        shift_m,
    )
}

/// The parent's distance from the shore on `canvas`, with the raggedness that this rung gives to cliffs.
pub fn inland<P: Planar>(rung: &Rung, parent_m: &P, canvas: Rect) -> P {
    let deviation_m = CLIFF_RAGGEDNESS * rung.guard.cell_m.min(120.0);
    let stack_m = if STACK_CELLS_M.contains(&rung.guard.cell_m) { STACKS.1 } else { 0.0 };
    each([parent_m, &parent_m.noise(rung.seed(Draw::Shore), 1)], |[inland, noise]| {
        inland + noise * deviation_m + max(noise - STACKS.0, 0.0) * stack_m
    })
    .doubled(canvas)
}

fn ragged<P: Planar>(parent: &P, (seed, deviation): (u64, f32), canvas: Rect) -> P {
    each([parent, &parent.noise(seed, 1)], |[value, noise]| value + noise * deviation)
        .doubled(canvas)
}

/// The parent's rock, warped, with noise in proportion to its slope. Also gives its shift.
fn rock<P: Planar>(
    rung: &Rung,
    parent_m: &P,
    nodes: &Nodes<P>,
    (ground, grain): (&Ground<P>, &Grain<P>),
) -> (P, P) {
    let (scale, cell_m, canvas) = (rung.scale, rung.guard.cell_m, grain.lumps.rect());
    let slope = |rock_m: &P| rock_m.slope(cell_m).blurred(1);
    if !scale.is_dissected {
        let (rock_m, lump_m) =
            (nodes.warp(&parent_m.doubled_sharply(canvas)), scale.lumps * cell_m);
        let planes = [&rock_m, &grain.lumps, &slope(&rock_m), &ground.hardness, &ground.gullying];
        let rock_m = each(planes, |[z, lump, slope, hardness, gullying]| {
            z + lump * lump_m * min(slope, 1.0) * (0.75 + 0.5 * hardness) * exposure(gullying)
        });
        return (rock_m, parent_m.blank(canvas, 0.0));
    }
    let knobs = KNOBS.0 * maths::smoothstep(4.0, 24.0, cell_m);
    let sharp = each([parent_m, &parent_m.blurred(1)], |[z, blunt]| z + SHARPENING * (z - blunt))
        .doubled_sharply(canvas);
    let rock_m = nodes.warp(&sharp);
    if scale.lumps == 0.0 {
        return (rock_m, parent_m.blank(canvas, 0.0));
    }
    let (Ground { hardness, gullying, .. }, slope) = (ground, slope(&rock_m));
    let planes = [&rock_m, &sharp, &slope, &grain.lumps, hardness, gullying];
    let shift_m = each(planes, |[z, still, slope, lump, hardness, gullying]| {
        let swell = scale.swells * (0.75 + 0.5 * hardness) * min(gullying, 1.0);
        z - still + lump * swell * cell_m * min(slope, 1.0)
    });
    let planes = [
        &rock_m,
        &slope,
        &grain.lumps,
        &grain.ribs,
        &grain.joints,
        hardness,
        gullying,
        &ground.softness,
    ];
    let rock_m = each(planes, |[z, slope, lump, rib, joint, hardness, gullying, softness]| {
        // Soil buries the ribs that are narrower than a hillslope.
        let buried = softness * (HILLSLOPE_M / cell_m);
        let rib = rib / (1.0 + buried * buried);
        let (slope, dry) = (min(slope, 1.0), max(1.0 - gullying, 0.0));
        let knobs = (lump - KNOBS.1 * joint) * knobs * hardness * dry * (KNOBS.2 + slope);
        let forms =
            lump * scale.lumps + rib * scale.ribs * (1.0 - DRY_RIBS * dry) - joint * scale.clefts;
        z + (knobs + forms * slope) * cell_m * exposure(gullying)
    });
    (rock_m, shift_m)
}
