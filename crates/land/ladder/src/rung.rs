//! One rung: the parent's land on cells half as wide, with the detail of that scale.

use crate::guard::{Guard, ROUND_REACH};
use crate::hold::Hold;
use crate::land::LandPlanes;
use crate::planar::{Planar, each};
use crate::plane::{above, below};
use crate::scale::Scale;
use crate::{erode, links, refine, rock, sediment, wear};
use landwright_core::maths::lerp;
use landwright_core::real::{max, min, smoothstep};
use landwright_core::{Cpu, Lattice, Rect, Segment, hash};

/// The rounds that move the eroded land to its last shape.
const ROUNDS: usize = 2;

/// The cells that [`Rung::last_shape`] reaches. [`drift`] reaches furthest.
const SHAPE_REACH: usize = 5;

/// The share of the drift from the parent that is undone even with full freedom. Without it,
/// ridges would climb a little on every rung.
const LEAST_RESTRAINT: f32 = 0.1;

/// The depth of the notch of a stream that is too small to be a river, over the cell's width.
const RILL_DEPTH: f32 = 0.05;

/// What holds for a whole ladder.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub seed: u64,
    /// From 0, where each rung shrinks back to the one below, to 1, where ridges move and grow.
    pub freedom: f32,
    /// Whether ground at or below 0 is sea.
    pub has_sea: bool,
}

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
    pub level: u32,
    pub lattice: Lattice,
    pub guard: Guard,
    pub style: Style,
    pub scale: Scale,
}

impl Rung {
    pub fn new(root: &Lattice, level: u32, style: Style, cpu: Cpu) -> Self {
        let lattice = root.scaled(1.0 / f64::from(1u32 << level));
        let cell_m = lattice.spacing_m as f32;
        let guard =
            Guard { cpu, cell_m, sea_m: if style.has_sea { 0.0 } else { f32::NEG_INFINITY } };
        Self { level, lattice, guard, style, scale: Scale::of(cell_m) }
    }

    pub fn seed(&self, draw: Draw) -> u64 {
        hash::derive(hash::derive(self.style.seed, self.level.into()), draw as u64)
    }

    /// The cells to work on, so that those of `rect` come out right. Its bounds are even.
    pub fn canvas(&self, rect: Rect) -> Rect {
        let erosion = self.scale.steps * erode::STEP_REACH;
        above(below(rect.padded(refine::REACH + erosion + SHAPE_REACH + ROUNDS * ROUND_REACH)))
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
    pub fn ascend<P: Planar>(
        &self,
        parent: &LandPlanes<P>,
        rect: Rect,
        rivers: &[Segment],
        hold: Option<&Hold<P>>,
    ) -> LandPlanes<P> {
        let (canvas, support) = (self.canvas(rect), self.support(rect));
        let parent = parent.map(&|plane| plane.crop(support));
        let mut land = refine::refine(self, &parent, canvas, rivers, hold);
        wear::rung(self, &parent, &mut land);
        let target = self.last_shape(&land, &parent.height_m);
        self.guard.approach(&mut land.height_m, &target, ROUNDS);
        let mut land = land.map(&|plane| plane.crop(rect));
        sediment::settle(self.guard.cell_m, &mut land);
        land
    }

    /// The eroded land with its rock steps and rills, and less some of its drift.
    fn last_shape<P: Planar>(&self, land: &LandPlanes<P>, parent_m: &P) -> P {
        let steps = rock::steps(self, land);
        let drift = drift(land, parent_m, lerp(1.0, LEAST_RESTRAINT, self.style.freedom));
        let rill_m = RILL_DEPTH * self.guard.cell_m.min(40.0);
        let LandPlanes { height_m, rock_m, plain_m, pinned, area, .. } = land;
        let planes = [height_m, rock_m, plain_m, pinned, &steps, &drift, area];
        each(planes, |[z, rock, plain, pinned, step, drift, area]| {
            let free = rock.gt(plain).select(max(z + step - drift, min(z, plain)), z);
            let notched = free - rill_m * smoothstep(100.0, 1500.0, area);
            pinned.gt(0.0).select(z, notched)
        })
    }
}

/// A share of how far the land has moved from its parent, at the parent's scale. Reaches 5.
fn drift<P: Planar>(land: &LandPlanes<P>, parent_m: &P, share: f32) -> P {
    let halved = land.height_m.halved();
    let drift = each([&halved, &parent_m.crop(halved.rect())], |[z, parent]| (z - parent) * share);
    drift.crop(halved.rect().padded(2)).doubled_sharply(land.rect())
}
