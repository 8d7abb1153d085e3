//! One rung: the parent's land on cells half as wide, with the detail of that scale.

use crate::close::{self, Cover};
use crate::fabric::{Grain, Resolved};
use crate::guard::{Guard, ROUND_REACH};
use crate::hold::Hold;
use crate::land::LandPlanes;
use crate::planar::{Planar, each};
use crate::plane::{Plane, above, below};
use crate::root::HIGHEST_M;
use crate::scale::Scale;
use crate::{banks, dissect, erode, links, refine, rock, sediment, wear};
use landwright_core::maths::lerp;
use landwright_core::real::{max, min, smoothstep};
use landwright_core::{Cpu, Lattice, Rect, Segment, hash};

/// The rounds that move the eroded land to its last shape.
const ROUNDS: usize = 2;

/// The cells that [`Rung::drift`] reaches.
const DRIFT_REACH: usize = 7;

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
    /// Across the world. An endless one has infinity.
    pub extent_m: f32,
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
    Patches,
    Blocks,
    Slumps,
    Stones,
}

/// What one rung hands to the next.
pub struct Storey<P = Plane> {
    pub land: LandPlanes<P>,
    /// On a close rung.
    pub cover: Option<Cover<P>>,
}

impl<P: Planar> Storey<P> {
    pub fn crop(&self, rect: Rect) -> Self {
        let crop = |plane: &P| plane.crop(rect);
        Self {
            land: self.land.map(&crop),
            cover: self.cover.as_ref().map(|cover| cover.map(&crop)),
        }
    }

    pub fn into_planes(self) -> Vec<P> {
        let cover = self.cover.into_iter().flat_map(Cover::into_planes);
        self.land.into_planes().into_iter().chain(cover).collect()
    }

    pub fn of_planes(planes: Vec<P>) -> Self {
        let mut planes = planes.into_iter();
        let land = LandPlanes::from_planes(&mut || planes.next().expect("a plane for each field"));
        let has_cover = planes.len() > 0;
        let mut next = || planes.next().expect("a plane for each field");
        Self { land, cover: has_cover.then(|| Cover::from_planes(&mut next)) }
    }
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
        Self { level, lattice, guard, style, scale: Scale::of(cell_m, style.extent_m) }
    }

    pub fn seed(&self, draw: Draw) -> u64 {
        hash::derive(hash::derive(self.style.seed, self.level.into()), draw as u64)
    }

    /// The cells to work on, so that those of `rect` come out right. Its bounds are even.
    pub fn canvas(&self, rect: Rect) -> Rect {
        let erosion = self.scale.steps * erode::STEP_REACH;
        let shape = if self.scale.is_close {
            close::REACH.max(DRIFT_REACH)
        } else {
            SLOT_REACH + DRIFT_REACH
        };
        above(below(
            rect.padded(refine::reach(&self.scale) + erosion + shape + ROUNDS * ROUND_REACH),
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

    /// The land on the canvas of `rect`, which is right only within that. `parent` covers its support, and `hold` its canvas.
    pub fn ascend<P: Planar>(
        &self,
        parent: &Storey<P>,
        rect: Rect,
        rivers: &[Segment],
        (hold, rock): (Option<&Hold<P>>, &Resolved),
    ) -> Storey<P> {
        let canvas = self.canvas(rect);
        let Storey { land: mut parent, cover } = parent.crop(self.support(rect));
        if self.scale.is_dissected {
            parent.area = banks::without_rivers(&parent);
        }
        let ground = parent.ground.map(&|plane| plane.doubled(canvas));
        let grain = rock.under(self, &parent.height_m, &ground);
        let (mut land, shift_m) = refine::refine(self, &parent, (ground, &grain), rivers, hold);
        let mut cover = self
            .scale
            .is_close
            .then(|| Cover::refined(self, (&parent, cover.as_ref()), &land, &grain));
        let drift_m = match self.scale.steps {
            0 => land.height_m.blank(canvas, 0.0),
            _ => {
                self.erode(&parent, &mut land, &grain);
                self.drift(&land, &self.aim(&parent.height_m, &shift_m))
            }
        };
        if let Some(cover) = &mut cover {
            let target =
                self.close_shape(&land, &close::shape(self, &land, &grain, cover), &drift_m);
            self.guard.heap(&mut land.height_m, &target, ROUNDS);
        } else {
            let target = self.wide_shape(&land, &drift_m);
            self.guard.approach(&mut land.height_m, &target, ROUNDS);
        }
        sediment::settle(self.guard.cell_m, &mut land);
        Storey { land, cover }
    }

    fn erode<P: Planar>(&self, parent: &LandPlanes<P>, land: &mut LandPlanes<P>, grain: &Grain<P>) {
        if !self.scale.is_dissected {
            return wear::rung(self, parent, land);
        }
        if self.guard.is_all_sea(&land.height_m) {
            // Nothing flows there, and each cell keeps its own rain.
            land.area =
                each([&land.area, &land.ground.rain, &land.pinned], |[river, rain, pinned]| {
                    pinned.gt(0.0).select(river, rain)
                });
            return;
        }
        let own_area = banks::without_rivers(land);
        let rivers_area = std::mem::replace(&mut land.area, own_area);
        dissect::rung(self, parent, land, grain);
        land.area = each([&land.area, &rivers_area, &land.pinned], |[own, river, pinned]| {
            pinned.gt(0.0).select(river, own)
        });
        if !self.scale.is_close {
            self.open_slots(land);
        }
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

    /// The eroded land with the change of its close forms, and less some of its drift.
    fn close_shape<P: Planar>(&self, land: &LandPlanes<P>, forms_m: &P, drift_m: &P) -> P {
        let LandPlanes { height_m, rock_m, plain_m, pinned, .. } = land;
        each(
            [height_m, rock_m, plain_m, pinned, forms_m, drift_m],
            |[z, rock, plain, pinned, form, drift]| {
                let free = rock.gt(plain).select(max(z - drift, min(z, plain)), z);
                pinned.gt(0.0).select(z, free + form)
            },
        )
    }

    /// The eroded land with its outcrops and rills, and less some of its drift.
    fn wide_shape<P: Planar>(&self, land: &LandPlanes<P>, drift_m: &P) -> P {
        let steps = if self.scale.is_dissected {
            rock::outcrops(self, land)
        } else {
            drift_m.blank(land.rect(), 0.0)
        };
        let rill_m = self.scale.rill * self.guard.cell_m.min(40.0);
        let LandPlanes { height_m, rock_m, plain_m, pinned, area, .. } = land;
        let planes = [height_m, rock_m, plain_m, pinned, &steps, drift_m, area];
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
