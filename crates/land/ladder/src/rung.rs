//! One rung: the parent's land on cells half as wide, with the detail of that scale.

use crate::fabric::Resolved;
use crate::guard::{Guard, ROUND_REACH};
use crate::hold::Hold;
use crate::land::LandPlanes;
use crate::planar::{Planar, each};
use crate::plane::{above, below};
use crate::root::HIGHEST_M;
use crate::scale::Scale;
use crate::{dissect, erode, links, refine, rock, sediment, wear};
use landwright_core::maths::lerp;
use landwright_core::real::{max, min, smoothstep};
use landwright_core::{Cpu, Lattice, Rect, Segment, hash};

/// The rounds that move the eroded land to its last shape.
const ROUNDS: usize = 2;

/// The cells that [`Rung::last_shape`] reaches. [`Rung::drift`] reaches furthest.
const SHAPE_REACH: usize = 7;

/// No wall is steeper than the first of these, plus the second times the slope of the ground around it.
const SLOT_WALL: (f32, f32) = (0.45, 1.1);
const SLUMPS: usize = 2;

/// The cells that [`Rung::open_slots`] reaches.
const SLOT_REACH: usize = 1 + SLUMPS;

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
    Joints,
    Ribs,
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
        above(below(
            rect.padded(refine::REACH + erosion + SHAPE_REACH + ROUNDS * ROUND_REACH + SLOT_REACH),
        ))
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
        (hold, rock): (Option<&Hold<P>>, &Resolved),
    ) -> LandPlanes<P> {
        let (canvas, support) = (self.canvas(rect), self.support(rect));
        let parent = parent.map(&|plane| plane.crop(support));
        let ground = parent.ground.map(&|plane| plane.doubled(canvas));
        let grain = rock.under(self, &ground);
        let (mut land, shift_m) = refine::refine(self, &parent, (ground, &grain), rivers, hold);
        if self.scale.is_dissected {
            dissect::rung(self, &parent, &mut land, &grain);
            self.open_slots(&mut land);
        } else {
            wear::rung(self, &parent, &mut land);
        }
        let target = self.last_shape(&land, &self.aim(&parent.height_m, &shift_m));
        self.guard.approach(&mut land.height_m, &target, ROUNDS);
        let mut land = land.map(&|plane| plane.crop(rect));
        sediment::settle(self.guard.cell_m, &mut land);
        land
    }

    /// A stream that cuts through a spur is left in a slot, whose walls fall in.
    fn open_slots<P: Planar>(&self, land: &mut LandPlanes<P>) {
        let cell_m = self.guard.cell_m;
        let most_m =
            each([&land.height_m.blurred(1).slope(cell_m), &land.pinned], |[slope, pinned]| {
                pinned.gt(0.0).select(HIGHEST_M, cell_m * (SLOT_WALL.0 + SLOT_WALL.1 * slope))
            });
        self.guard.slump(&mut land.height_m, &most_m, SLUMPS);
    }

    /// What the land should shrink back to: its parent, moved as far as freedom lets the rock shift.
    fn aim<P: Planar>(&self, parent_m: &P, shift_m: &P) -> P {
        let (shift_m, share) = (shift_m.halved(), self.style.freedom);
        each([&parent_m.crop(shift_m.rect()), &shift_m], |[z, shift]| z + shift * share)
    }

    /// The eroded land with its rock steps and rills, and less some of its drift.
    fn last_shape<P: Planar>(&self, land: &LandPlanes<P>, aim_m: &P) -> P {
        let steps = rock::relief(self, land);
        let drift = self.drift(land, aim_m);
        let rill_m = self.scale.rill * self.guard.cell_m.min(40.0);
        let LandPlanes { height_m, rock_m, plain_m, pinned, area, .. } = land;
        let planes = [height_m, rock_m, plain_m, pinned, &steps, &drift, area];
        each(planes, |[z, rock, plain, pinned, step, drift, area]| {
            let free = rock.gt(plain).select(max(z + step - drift, min(z, plain)), z);
            let notched = free - rill_m * smoothstep(100.0, 1500.0, area);
            pinned.gt(0.0).select(z, notched)
        })
    }

    /// The share that is to be undone of how far the land has moved from its aim, at the parent's scale.
    fn drift<P: Planar>(&self, land: &LandPlanes<P>, aim_m: &P) -> P {
        let (halved, freedom) = (land.height_m.halved(), self.style.freedom);
        let share = lerp(1.0, self.scale.restraint, freedom);
        let mut drift = each([&halved, aim_m], |[z, aim]| (z - aim) * share);
        if self.scale.is_dissected {
            // To undo it cell by cell brings back the parent's grid.
            drift =
                each([&drift, &drift.blurred(1)], |[own, smooth]| own + (smooth - own) * freedom);
        }
        drift.crop(halved.rect().padded(2)).doubled_sharply(land.rect())
    }
}
