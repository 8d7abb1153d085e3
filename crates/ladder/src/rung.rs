//! One rung: the parent's land on cells half as wide, with the detail of that scale.

use crate::climb::Hold;
use crate::erode::{self, Erosion, downhill_slope};
use crate::guard::{Guard, ROUND_REACH};
use crate::knob;
use crate::land::Land;
use crate::links::{self, Nodes};
use crate::plane::{Plane, above, below, each};
use crate::{course, forms};
use landwright_core::maths::{clamp, lerp, max, min, smoothstep};
use landwright_core::{Cpu, Lattice, Rect, Segment, hash};

/// What holds for a whole ladder.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub seed: u64,
    /// From 0, where each rung shrinks back to the one below, to 1, where ridges move and grow.
    pub freedom: f32,
    /// Whether ground at or below 0 is sea.
    pub has_sea: bool,
}

/// How hard the land is worked at one scale.
#[derive(Clone, Copy)]
pub struct Scale {
    /// It holds for cells wider than this.
    from_m: f32,
    pub steps: usize,
    /// See [`Erosion::rate`].
    rate: f32,
    creep: f32,
    /// The deviation of the noise in the rock, over the drop across a cell.
    roughness: f32,
    /// The deviation of the noise in the steepness.
    patchiness: f32,
}

/// Tuned against real elevation data at 30 m and 90 m, and by eye beyond.
const SCALES: [Scale; 6] = [
    Scale { from_m: 170.0, steps: 10, rate: 0.08, creep: 0.03, roughness: 0.55, patchiness: 0.2 },
    Scale { from_m: 85.0, steps: 8, rate: 0.07, creep: 0.03, roughness: 0.55, patchiness: 0.2 },
    Scale { from_m: 42.0, steps: 8, rate: 0.04, creep: 0.015, roughness: 0.5, patchiness: 0.15 },
    Scale { from_m: 21.0, steps: 6, rate: 0.022, creep: 0.01, roughness: 0.33, patchiness: 0.15 },
    Scale { from_m: 5.0, steps: 5, rate: 0.02, creep: 0.03, roughness: 0.2, patchiness: 0.1 },
    Scale { from_m: 0.0, steps: 3, rate: 0.02, creep: 0.05, roughness: 0.12, patchiness: 0.1 },
];

/// On ground of the usual softness, water runs about this far before it cuts.
static HS: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| knob("HS", 40.0));
static HC: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| knob("HC", 5.0));
static SMAX: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| knob("SMAX", 1.0));
static SOAK: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| knob("SOAK", 0.0));

/// The cells within which the steepness is averaged.
const STEEPNESS_BLUR: usize = 3;

/// The rounds that move the land to its target, before erosion and after.
const ROUNDS: [usize; 2] = [1, 2];

/// The rim that is rubbish when erosion starts: the warp, the slope of its result, the gaps
/// between lines, and the first rounds.
const OPENING_REACH: usize = links::WARP_REACH + 2 + links::GAP + ROUNDS[0] * ROUND_REACH;

/// The streams of random numbers on a rung.
#[derive(Clone, Copy)]
pub enum Draw {
    Shift,
    Ties,
    Rock,
    Steepness,
    Terrace,
    Shore,
    Beds,
    Outcrop,
    Floors,
}

/// One level of the ladder. Level 0 is the root.
#[derive(Clone, Copy)]
pub struct Rung {
    pub lattice: Lattice,
    pub guard: Guard,
    pub style: Style,
    pub scale: Scale,
    seed: u64,
}

impl Rung {
    pub fn new(root: &Lattice, level: u32, style: Style, cpu: Cpu) -> Self {
        let lattice = root.scaled(1.0 / f64::from(1u32 << level));
        let (cell_m, sea_m) =
            (lattice.spacing_m as f32, if style.has_sea { 0.0 } else { f32::NEG_INFINITY });
        let row = SCALES.iter().take_while(|scale| cell_m < scale.from_m).count();
        let s = SCALES[row];
        let k = |n: &str, v: f32| knob(&format!("{n}{row}"), v) * knob(n, 1.0);
        let scale = Scale { steps: k("K", s.steps as f32) as usize, rate: k("F", s.rate), creep: k("D", s.creep), roughness: k("ZN", s.roughness), patchiness: k("KN", s.patchiness), ..s };
        let seed = hash::derive(style.seed, level.into());
        Self { lattice, guard: Guard { cpu, cell_m, sea_m }, style, scale, seed }
    }

    pub fn seed(&self, draw: Draw) -> u64 {
        hash::derive(self.seed, draw as u64)
    }

    /// The cells to work on, so that those of `rect` come out right. Its bounds are even.
    pub fn canvas(&self, rect: Rect) -> Rect {
        let closing = forms::REACH + ROUNDS[1] * ROUND_REACH;
        above(below(rect.padded(OPENING_REACH + self.scale.steps * erode::STEP_REACH + closing)))
    }

    /// The cells of the rung below that `rect` depends on.
    pub fn support(&self, rect: Rect) -> Rect {
        below(self.canvas(rect)).padded(links::PARENT_REACH)
    }

    /// How far from a canvas a river can change it.
    pub fn river_margin_m(&self) -> f64 {
        2.0 * links::PARENT_REACH as f64 * self.lattice.spacing_m
    }

    /// The land of `rect`. `parent` covers its support, and `hold` its canvas.
    pub fn ascend(&self, parent: &Land, rect: Rect, rivers: &[Segment], hold: Option<&Hold>) -> Land {
        let (canvas, support) = (self.canvas(rect), self.support(rect));
        let parent = parent.map(&|plane| plane.crop(support));
        let mut land = self.refine(&parent, canvas, rivers, hold);
        let below = Guard { cell_m: 2.0 * self.guard.cell_m, ..self.guard };
        let steepness = measure_steepness(&below, &parent).doubled(canvas);
        // Areas in cells are four times as great here.
        let steepness = each([&steepness, &land.ground.steepness], |[own, user]| 2.0 * own * user);
        self.erode(&mut land, &steepness, self.scale.steps, OPENING_REACH);
        let target = forms::shape(self, &land, &parent.height_m);
self.guard.approach(&mut land.height_m, &target, ROUNDS[1]);
        settle(self.guard.cell_m, &mut land);
        land.map(&|plane| plane.crop(rect))
    }

    /// The parent's land on this rung's cells, displaced and roughened, but not yet eroded.
    fn refine(&self, parent: &Land, canvas: Rect, rivers: &[Segment], hold: Option<&Hold>) -> Land {
        let Guard { cell_m, sea_m, .. } = self.guard;
        let wander = knob("W", 0.27) * lerp(knob("W0", 1.0), 1.0, self.style.freedom) * lerp(knob("WF", 0.5), 1.0, smoothstep(5.0, 30.0, cell_m));
        let nodes = Nodes::new(parent, sea_m, (wander, self.seed(Draw::Shift)), (rivers, &self.lattice));
        let rock_m = nodes.warp(&parent.rock_m.doubled_sharply(canvas));
        let (slope, ground) = (rock_m.slope(cell_m).blurred(1), parent.ground.map(&|plane| plane.doubled(canvas)));
        let noise = Plane::noise(canvas, self.seed(Draw::Rock), knob("ZG", 2.0) as usize);
        let roughness = self.scale.roughness * cell_m;
        let mut rock_m = each([&rock_m, &noise, &slope], |[z, noise, slope]| {
            z + noise * roughness * min(slope, 1.0)
        });
        let roughened = |plane: &Plane, draw: Draw, deviation: f32| {
            let noise = Plane::noise(plane.rect, self.seed(draw), 1);
            each([plane, &noise], |[value, noise]| value + noise * deviation).doubled(canvas)
        };
        let terrace_m = roughened(&parent.terrace_m, Draw::Terrace, knob("TN", 0.012) * min(cell_m, 60.0) * smoothstep(2.0, 12.0, cell_m));
        let inland_m = roughened(&parent.inland_m, Draw::Shore, knob("SN", 0.4) * min(cell_m, 60.0));
        // Terraces are cut anew, so that their edges stay sharp.
let uncut = each([&forms::with_fans(2.0 * cell_m, parent), &forms::terraces(2.0 * cell_m, &parent.terrace_m)], |[plain, cut]| plain - cut).doubled(canvas);
let (pn, ps) = (knob("PN", 0.006), knob("PS", 0.12));
let mut plain_m = each([&uncut, &forms::terraces(cell_m, &terrace_m), &noise, &uncut.slope(cell_m)], |[plain, cut, noise, slope]| {
plain + cut + noise * min(cell_m, 15.0) * (pn + ps * min(slope, 0.3)) * smoothstep(0.5, 3.0, plain.abs())
});
course::level_banks(&self.lattice, rivers, &mut plain_m, &mut rock_m);
let mut target = each([&rock_m, &plain_m], |[rock, plain]| max(rock, plain));

let [mut height_m, mut area] = nodes.draw(&target, self.seed(Draw::Ties));
        let mut pinned = Plane::filled(canvas, 0.0);
        if let Some(hold) = hold {
            hold.apply([&mut target, &mut rock_m, &mut plain_m], &mut height_m, &mut pinned);
        }
        course::pin(&self.lattice, rivers, [&mut height_m, &mut area, &mut pinned]);
        self.guard.fill_between(&mut height_m, &target, links::GAP);
        let height_m = &mut each([&height_m, &target], |[z, target]| if z < 1e30 { z } else { target });
        let (l0, l1) = (knob("L0", 4.0), knob("L1", 20.0));
let planes = [&pinned, height_m, &target, &area, &ground.softness, &rock_m];
let target = each(planes, |[pinned, z, target, area, softness, rock]| {
    // Smoothing has raised the floors of gullies in the target, and must not fill them.
    let is_gully = smoothstep(l0, l1, area / max(1.0, hillslope(softness, cell_m)));
    if pinned > 0.0 { z } else if rock < target { target } else { lerp(target, min(z, target), is_gully) }
});
self.guard.approach(height_m, &target, ROUNDS[0]);
        let area = each([&area, &ground.rain], |[area, rain]| max(area, rain));
        let (height_m, root_m) = (height_m.clone(), parent.root_m.doubled(canvas));
        Land { height_m, rock_m, plain_m, area, pinned, terrace_m, inland_m, root_m, ground }
    }

    /// Erodes the bare rock toward the slopes of `steepness`.
    pub fn erode(&self, land: &mut Land, steepness: &Plane, steps: usize, rim: usize) {
        let (scale, cell_m, ground) = (self.scale, self.guard.cell_m, &land.ground);
        let is_free = each([&land.pinned, &land.rock_m, &land.plain_m], |[pinned, rock, plain]| {
            f32::from(pinned <= 0.0 && rock > plain)
        });
        let noise = Plane::noise(land.rect(), self.seed(Draw::Steepness), 1);
        let up = if rim == 0 { knob("UPR", 0.9) } else { knob("UP", 0.9) };
        let steepness = each([steepness, &noise], |[steepness, noise]| {
            steepness * max(0.2, 1.0 + scale.patchiness * noise)
        });
        // Large rivers wander, and so wear the ground beside them as well.
let spread = |power: &Plane| power.filtered(|a, b, c| max(b, max(a, c) - 1.0));
let wd = knob("WD", 16.0);
let reach = each([&land.area, &ground.valley_floors], |[area, floors]| area.sqrt() * floors / wd);
let beside = each([&spread(&spread(&reach)), &ground.valley_floors], |[reach, floors]| reach * wd / (floors + 0.01));
let soak = each([&steepness, &ground.softness, &ground.hardness, &beside, &land.area], |[steepness, soft, hard, beside, area]| {
            let cliff = steepness / steepest_slope(hard);
            hillslope(soft, cell_m) + cliff * cliff + max(0.0, beside * beside - area)
        });
let rate = scale.rate; let k0 = knob("KS0", 1.5); let pc = knob("PC", 0.08);
        Erosion {
            guard: self.guard,
            rate: &each([&is_free, &steepness], |[is_free, steepness]| is_free * rate / max(1.0, steepness / k0)),
            steepness: &each([&steepness], |[steepness]| steepness * up),
            soak: &soak,
            creep: &each([&is_free, &ground.softness, &land.pinned], |[is_free, soft, pinned]| {
                if pinned > 0.0 { 0.0 } else { lerp(pc, min(scale.creep * soft, 0.2), is_free) }
            }),
            rain: &ground.rain,
            floor_m: &each([&land.plain_m, &land.pinned], |[plain, pinned]| if pinned > 0.0 { f32::MIN } else { plain }),
        }
        .run(&mut land.height_m, &mut land.area, steps, rim);
    }
}

/// The slope that rock of this hardness tends to where nothing drains through it.
#[inline]
fn steepest_slope(hardness: f32) -> f32 {
    *SMAX * (0.8 + 0.8 * hardness)
}

/// The area, in cells, that gathers before water cuts.
#[inline]
fn hillslope(softness: f32, cell_m: f32) -> f32 {
    let cells = softness * min(*HS / cell_m, *HC);
    cells * cells + *SOAK
}

/// The steepness at which the land, on average, would neither rise nor wear. Reaches 4.
/// Any root brings its own this way: plains stay plains, and crags stay crags.
pub fn measure_steepness(guard: &Guard, land: &Land) -> Plane {
    let (ground, slope) = (&land.ground, downhill_slope(guard, &land.height_m));
    let is_bare = each([&land.rock_m, &land.plain_m], |[rock, plain]| {
        if rock > plain && rock > guard.sea_m { 1.0 } else { 0.05 }
    });
    let unbounded = each([&slope, &ground.hardness, &is_bare], |[slope, hard, weight]| {
        let share = clamp(slope / steepest_slope(hard), 0.0, 0.9);
        weight * min(slope, 2.0) / (1.0 - share * share).sqrt()
    });
    let unit = each([&land.area, &ground.softness, &is_bare], |[area, soft, weight]| {
        weight / (area + hillslope(soft, guard.cell_m) + 0.01).sqrt()
    });
    let means = [unbounded, unit].map(|plane| plane.blurred(knob("SB", 3.0) as usize));
    each(means.each_ref(), |[slope, unit]| slope / unit)
}

/// Makes the rock and the plain agree with the surface, so that the next rung smooths what this one left.
fn settle(cell_m: f32, land: &mut Land) {
    let planes = [&land.height_m, &land.rock_m, &land.plain_m, &land.pinned];
let is_bare = |z: f32, rock: f32, plain: f32| rock > plain && z > plain + 0.02 * cell_m;
let rock_m = each(planes, |[z, rock, plain, _]| if is_bare(z, rock, plain) { z } else { min(rock, z - 0.05 * cell_m) });
land.plain_m = each(planes, |[z, rock, plain, pinned]| if pinned > 0.0 || is_bare(z, rock, plain) { plain } else { z });
land.rock_m = rock_m;
}
