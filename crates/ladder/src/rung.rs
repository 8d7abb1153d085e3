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
const HILLSLOPE_M: f32 = 40.0;

/// The cells within which the steepness is averaged.
const STEEPNESS_BLUR: usize = 3;

/// The rounds that move the land to its target, before erosion and after.
const ROUNDS: [usize; 2] = [1, 2];

/// The rim that is rubbish when erosion starts: the warp, the slope of its result, the gaps
/// between lines, and the first rounds.
const OPENING_REACH: usize = links::WARP_REACH + 1 + links::GAP + ROUNDS[0] * ROUND_REACH;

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
        let target = forms::shape(self, &mut land, &parent.height_m);
        let target = each([&land.pinned, &land.height_m, &target], |[pinned, z, target]| {
            if pinned > 0.0 { z } else { target }
        });
        self.guard.approach(&mut land.height_m, &target, ROUNDS[1]);
        settle_rock(&mut land);
        land.map(&|plane| plane.crop(rect))
    }

    /// The parent's land on this rung's cells, displaced and roughened, but not yet eroded.
    fn refine(&self, parent: &Land, canvas: Rect, rivers: &[Segment], hold: Option<&Hold>) -> Land {
        let Guard { cell_m, sea_m, .. } = self.guard;
        let wander = knob("W", 0.27) * lerp(0.5, 1.0, self.style.freedom) * lerp(knob("WF", 0.5), 1.0, smoothstep(5.0, 30.0, cell_m));
        let nodes = Nodes::new(parent, sea_m, (wander, self.seed(Draw::Shift)), (rivers, &self.lattice));
        let rock_m = nodes.warp(&parent.rock_m.doubled_sharply(canvas));
        let (slope, ground) = (rock_m.slope(cell_m), parent.ground.map(&|plane| plane.doubled(canvas)));
        let noise = Plane::noise(canvas, self.seed(Draw::Rock), knob("ZG", 2.0) as usize);
        let roughness = self.scale.roughness * cell_m;
        let mut rock_m = each([&rock_m, &noise, &slope], |[z, noise, slope]| {
            z + noise * roughness * min(slope, 1.0)
        });
        let mut plain_m = parent.plain_m.doubled(canvas);
        course::level_banks(&self.lattice, rivers, &mut plain_m, &mut rock_m);
        let roughened = |plane: &Plane, draw: Draw, deviation: f32| {
            let noise = Plane::noise(plane.rect, self.seed(draw), 1);
            each([plane, &noise], |[value, noise]| value + noise * deviation).doubled(canvas)
        };
        let terrace_m = roughened(&parent.terrace_m, Draw::Terrace, knob("TN", 0.002) * min(cell_m, 120.0));
        let inland_m = roughened(&parent.inland_m, Draw::Shore, knob("SN", 0.4) * min(cell_m, 60.0));
        let mut target = forms::surface(cell_m, &rock_m, &plain_m, &terrace_m);

        let [mut height_m, mut area] = nodes.draw(&target, self.seed(Draw::Ties));
        let mut pinned = Plane::filled(canvas, 0.0);
        if let Some(hold) = hold {
            hold.apply([&mut target, &mut rock_m, &mut plain_m], &mut height_m, &mut pinned);
        }
        course::pin(&self.lattice, rivers, [&mut height_m, &mut area, &mut pinned]);
        self.guard.fill_between(&mut height_m, &target, links::GAP);
        let height_m = &mut each([&height_m, &target], |[z, target]| if z < 1e30 { z } else { target });
        let target = each([&pinned, height_m, &target], |[pinned, z, target]| {
            if pinned > 0.0 { z } else { target }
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
        let up = knob("UP", 0.9);
        let steepness = each([steepness, &noise], |[steepness, noise]| {
            steepness * max(0.2, 1.0 + scale.patchiness * noise)
        });
        let soak = each([&steepness, &ground.softness, &ground.hardness], |[steepness, soft, hard]| {
            let cliff = steepness / steepest_slope(hard);
            hillslope(soft, cell_m) + cliff * cliff
        });
        let rate = scale.rate * forms::vigour(cell_m);
        Erosion {
            guard: self.guard,
            rate: &each([&is_free], |[is_free]| is_free * rate),
            steepness: &each([&steepness], |[steepness]| steepness * up),
            soak: &soak,
            creep: &each([&is_free, &ground.softness], |[is_free, soft]| {
                is_free * min(scale.creep * soft, 0.2)
            }),
            rain: &ground.rain,
            floor_m: &land.plain_m,
        }
        .run(&mut land.height_m, &mut land.area, steps, rim);
    }
}

/// The slope that rock of this hardness tends to where nothing drains through it.
#[inline]
fn steepest_slope(hardness: f32) -> f32 {
    0.8 + 0.8 * hardness
}

/// The area, in cells, that gathers before water cuts.
#[inline]
fn hillslope(softness: f32, cell_m: f32) -> f32 {
    let cells = softness * min(HILLSLOPE_M / cell_m, 5.0);
    cells * cells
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
    let means = [unbounded, unit].map(|plane| plane.blurred(STEEPNESS_BLUR));
    each(means.each_ref(), |[slope, unit]| slope / unit)
}

/// Bare rock is the surface again. Covered rock stays as it lay, but never above the surface.
pub fn settle_rock(land: &mut Land) {
    land.rock_m = each([&land.height_m, &land.rock_m, &land.plain_m], |[z, rock, plain]| {
        if rock > plain { z } else { min(rock, z) }
    });
}
