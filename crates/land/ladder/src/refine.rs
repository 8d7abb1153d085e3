//! The first half of a rung: the parent's land on finer cells, displaced and roughened.

use crate::guard::ROUND_REACH;
use crate::hold::Hold;
use crate::land::{Ground, LandPlanes};
use crate::links::{self, Nodes};
use crate::planar::{Planar, each};
use crate::rung::{Draw, Rung};
use crate::{banks, sediment, wear};
use landwright_core::real::{lerp, max, min, smoothstep};
use landwright_core::{Rect, Segment, maths};

/// The cells that it reaches: the warp, the blurred slope of that, the gaps between lines, and one round.
pub const REACH: usize = links::WARP_REACH + 2 + links::GAP + ROUND_REACH;

/// A line becomes a gully over this range of areas, counted in hillslopes.
const GULLY_AREAS: (f32, f32) = (5.0, 25.0);

/// The deviation that each rung adds to the edge of a cliff, over the cell's width.
const CLIFF_RAGGEDNESS: f32 = 0.55;

/// The deviation that it adds to the height of a terrace's edge, over the cell's width.
const TERRACE_RAGGEDNESS: f32 = 0.012;

/// The land on `canvas`, not yet eroded.
pub fn refine<P: Planar>(
    rung: &Rung,
    parent: &LandPlanes<P>,
    canvas: Rect,
    rivers: &[Segment],
    hold: Option<&Hold<P>>,
) -> LandPlanes<P> {
    let (guard, cell_m, lattice) = (rung.guard, rung.guard.cell_m, &rung.lattice);
    let ground = parent.ground.map(&|plane| plane.doubled(canvas));
    let inland_m = inland(rung, &parent.inland_m, canvas);
    let scallop_m = TERRACE_RAGGEDNESS * cell_m.min(60.0) * maths::smoothstep(2.0, 12.0, cell_m);
    let terrace_m = ragged(&parent.terrace_m, (rung.seed(Draw::Terrace), scallop_m), canvas);

    let nodes = Nodes::new(rung, parent, rivers);
    let noise = terrace_m.noise(rung.seed(Draw::Rock), 2);
    let mut rock_m =
        roughen(rung, &nodes.warp(&parent.rock_m.doubled_sharply(canvas)), &noise, &ground);
    let mut plain_m = sediment::refine(cell_m, parent, &terrace_m, &noise);
    banks::level(lattice, rivers, &mut plain_m, &mut rock_m);
    let mut target = each([&rock_m, &plain_m], |[rock, plain]| max(rock, plain));

    let [mut height_m, mut area] = nodes.draw(canvas, rung.seed(Draw::Ties));
    let mut pinned = area.blank(canvas, 0.0);
    if let Some(hold) = hold {
        hold.apply([&mut target, &mut rock_m, &mut plain_m], &mut height_m, &mut pinned);
    }
    banks::pin(lattice, rivers, [&mut height_m, &mut area, &mut pinned]);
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
    LandPlanes { height_m, rock_m, plain_m, area, pinned, terrace_m, inland_m, root_m, ground }
}

/// The parent's distance from the shore on `canvas`, with the raggedness that this rung gives to cliffs.
pub fn inland<P: Planar>(rung: &Rung, parent_m: &P, canvas: Rect) -> P {
    let deviation_m = CLIFF_RAGGEDNESS * rung.guard.cell_m.min(120.0);
    ragged(parent_m, (rung.seed(Draw::Shore), deviation_m), canvas)
}

fn ragged<P: Planar>(parent: &P, (seed, deviation): (u64, f32), canvas: Rect) -> P {
    each([parent, &parent.noise(seed, 1)], |[value, noise]| value + noise * deviation)
        .doubled(canvas)
}

/// Adds noise in proportion to the slope, and more to hard rock. Reaches 2.
fn roughen<P: Planar>(rung: &Rung, rock_m: &P, noise: &P, ground: &Ground<P>) -> P {
    let cell_m = rung.guard.cell_m;
    let (slope, height_m) = (rock_m.slope(cell_m).blurred(1), rung.scale.roughness * cell_m);
    each([rock_m, noise, &slope, &ground.hardness], |[z, noise, slope, hardness]| {
        z + noise * height_m * min(slope, 1.0) * (0.75 + 0.5 * hardness)
    })
}
