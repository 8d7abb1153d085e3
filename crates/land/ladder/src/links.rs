//! Carries drainage up a rung: each parent cell becomes a node among the children, and its way to
//! its receiver is drawn as a line of children that falls all along.
//!
//! Nodes are displaced, and the rock with them, which takes valleys off the grid. Rivers are the
//! exception: their nodes move onto their lines.

use crate::descent::NEARNESS;
use crate::land::LandPlanes;
use crate::planar::{Keep, Lines, Near, Planar, Stencil, each};
use crate::plane::index_in;
use crate::rung::{Draw, Rung};
use landwright_core::real::{Lanes, Real, clamp, smoothstep};
use landwright_core::{Lattice, Rect, Segment, Vertex, hash};
use landwright_terrain::flow::STEPS;

/// The parent cells needed around a rectangle. A line that enters it starts within 2 of it and
/// ends within 3; that node's shift reads its donors' receivers, which is 2 more. The plain and the
/// steepness reach 5 as well, and doubling reads 1 more that it gives no weight.
pub const PARENT_REACH: usize = 6;

/// The child cells that [`Nodes::warp`] reaches.
pub const WARP_REACH: usize = 3;

/// In parent cells. It keeps every child within [`GAP`] of its parent's node.
const GREATEST_SHIFT: f32 = 0.98;
pub const GAP: usize = 2;

/// The pull of a channel's node toward the middle of its neighbours on that channel.
const STRAIGHTENING: f32 = 0.7;

/// On a close rung, only channels of so many cells' area wander freely. Other ground has that share, or it would look hammered.
const CHANNEL_CELLS: f32 = 150.0;
const SLOPE_PLAY: f32 = 0.15;

/// Slopes are compared with random factors within 1 ± this, or lines on a smooth slope follow the grid.
pub const JITTER: f32 = 0.45;

/// In place of one of the eight directions.
pub const NO_RECEIVER: f32 = 8.0;

/// The parent's cells, each with its receiver and its place among the children.
pub struct Nodes<'a, P> {
    parent: &'a LandPlanes<P>,
    sea_m: f32,
    /// A node on a river's line has none.
    ways: P,
    /// East and south, in parent cells.
    shift: [P; 2],
}

/// The cell of a lattice that a vertex lies in.
fn cell_of(lattice: &Lattice, vertex: &Vertex) -> [i64; 2] {
    lattice.index(vertex.position_m).map(|at| (at + 0.5).floor() as i64)
}

/// Visits the cells from `from` up to but not including `to`, each with its share of the way.
#[inline]
pub fn walk(from: [i64; 2], to: [i64; 2], tie: i64, mut visit: impl FnMut([i64; 2], f32)) {
    let run = [to[0] - from[0], to[1] - from[1]];
    let steps = run[0].abs().max(run[1].abs());
    let (mut cell, mut errors, share) = (from, [steps - tie; 2], 1.0 / steps as f32);
    for step in 0..steps {
        visit(cell, step as f32 * share);
        for axis in 0..2 {
            errors[axis] += 2 * run[axis];
            let carry = i64::from(errors[axis] >= 2 * steps) - i64::from(errors[axis] < 0);
            cell[axis] += carry;
            errors[axis] -= carry * 2 * steps;
        }
    }
}

/// Visits the cells of a river's segment with the vertex in each.
pub fn walk_river(lattice: &Lattice, segment: &Segment, mut visit: impl FnMut([i64; 2], Vertex)) {
    let (from, to) = (cell_of(lattice, &segment.from), cell_of(lattice, &segment.to));
    walk(from, to, 0, |cell, along| visit(cell, segment.at(along.into())));
    visit(to, segment.to);
}

impl<'a, P: Planar> Nodes<'a, P> {
    /// `rivers` have the detail of the rung.
    pub fn new(rung: &Rung, parent: &'a LandPlanes<P>, rivers: &[Segment]) -> Self {
        let (sea_m, wander, seed) = (rung.guard.sea_m, rung.scale.wander, rung.seed(Draw::Shift));
        let (rect, z, near_pins) = (parent.rect(), &parent.height_m, parent.pinned.blurred(1));
        let [low, high] = [0, 16].map(|shift| {
            z.hashed(rect, hash::derive(seed, 2), |bits| ((bits >> shift) & 0xffff).counted())
        });
        let mut ways = z.blank(rect, NO_RECEIVER);
        let mut pull = [(); 2].map(|()| z.blank(rect, 0.0));
        P::sweep(&ChooseWays, [z, &low, &high], 1, [&mut ways]);
        P::sweep(&Straighten, [&parent.area, &ways], 1, pull.each_mut());
        let mut play = each([&near_pins], |[near_pins]| smoothstep(0.5, 0.0, near_pins));
        if rung.scale.is_close {
            let channels =
                each([&parent.area], |[area]| smoothstep(0.5 * CHANNEL_CELLS, CHANNEL_CELLS, area));
            play = each([&play, &channels.blurred(2)], |[play, near]| {
                play * (SLOPE_PLAY + (1.0 - SLOPE_PLAY) * smoothstep(0.0, 0.3, near))
            });
        }
        let shift = [0, 1].map(|axis| {
            let noise = z.noise(hash::derive(seed, axis as u64), 2);
            each([&noise, &pull[axis], &play, z], |[noise, pull, play, z]| {
                let shift = noise * wander * play + pull;
                z.gt(sea_m).select(clamp(shift, -GREATEST_SHIFT, GREATEST_SHIFT), 0.0)
            })
        });
        let nodes = Self { parent, sea_m, ways, shift };
        if rivers.is_empty() { nodes } else { nodes.snapped(rivers, &rung.lattice) }
    }

    /// Moves each river cell's node to the lowest vertex in that cell.
    fn snapped(self, rivers: &[Segment], lattice: &Lattice) -> Self {
        let LandPlanes { height_m, pinned, .. } = self.parent;
        let offer = |vertex: Vertex| {
            let child = cell_of(lattice, &vertex);
            let [east, south] = child.map(|at| (at & 1) as f32 * 0.5 - 0.25);
            Some((
                index_in(&pinned.rect(), child.map(|at| at >> 1))?,
                [vertex.height_m + 0.0, east, south],
            ))
        };
        let mut offers = Vec::from_iter(
            rivers.iter().flat_map(|segment| [segment.from, segment.to]).filter_map(offer),
        );
        offers.sort_unstable_by_key(|(cell, values)| {
            (*cell, values.map(landwright_core::maths::order_key))
        });
        offers.dedup_by_key(|(cell, _)| *cell);
        let [river_m, east, south] = [0, 1, 2].map(|part| {
            let mut plane = pinned.blank(pinned.rect(), f32::INFINITY);
            plane.mark(Keep::Least, offers.iter().map(|(cell, values)| (*cell, values[part])));
            plane
        });
        let on_river = |own: &P, other: &P| {
            each([own, other, &river_m, height_m, pinned], |[own, other, river, z, pinned]| {
                (pinned.gt(0.0) & river.le(z)).select(own, other)
            })
        };
        let ways = on_river(&pinned.blank(pinned.rect(), NO_RECEIVER), &self.ways);
        Self {
            ways,
            shift: [on_river(&east, &self.shift[0]), on_river(&south, &self.shift[1])],
            ..self
        }
    }

    /// Moves the children's `surface` as the nodes have moved.
    pub fn warp(&self, surface: &P) -> P {
        let back = self.shift.each_ref().map(|shift| each([shift], |[shift]| -shift));
        let by = back.each_ref().map(|part| displaced(part, &back, 1.0).doubled(surface.rect()));
        displaced(surface, &by, 2.0)
    }

    /// The heights and areas along the lines. Other cells are infinitely high, with no area.
    pub fn draw(&self, canvas: Rect, seed: u64) -> [P; 2] {
        let (LandPlanes { height_m, area, .. }, [east, south]) = (self.parent, &self.shift);
        let mut places = [(); 2].map(|()| area.blank(area.rect(), 0.0));
        P::sweep(&Place(self.sea_m), [height_m, east, south], 1, places.each_mut());
        P::draw(
            &Lines { height_m, area, ways: &self.ways, places: &places, sea_m: self.sea_m, seed },
            canvas,
        )
    }
}

/// Each node's child cell. Under the sea it is the deepest of the four, away from the shore.
struct Place(f32);

impl Stencil<3, 2> for Place {
    #[inline(always)]
    fn at<T: Lanes>(&self, [z, east, south]: [impl Near<T>; 3]) -> [Real<T>; 2] {
        let (around, mut places) = (z.around(), [east.here(), south.here()]);
        for (axis, place) in places.iter_mut().enumerate() {
            let deeper = around[2 * axis + 1].lt(around[2 * axis]).count();
            *place = z.here().gt(self.0).select((*place * 2.0 + 2.0).floor() - 1.0, deeper);
        }
        places
    }
}

/// The direction of each cell's way down, from its heights and two draws of sixteen bits.
struct ChooseWays;

impl Stencil<3, 1> for ChooseWays {
    #[inline(always)]
    fn at<T: Lanes>(&self, [z, low, high]: [impl Near<T>; 3]) -> [Real<T>; 1] {
        let (here, around, mut draws) = (z.here(), z.around(), [low.here(), high.here()]);
        let (mut steepest, mut way) = (here.like(0.0), here.like(NO_RECEIVER));
        for k in 0..8 {
            let rest = (draws[k / 4] * 0.0625).floor();
            let factor = (draws[k / 4] - rest * 16.0) * (JITTER / 7.5) + (1.0 - JITTER);
            let slope = (here - around[k]) * NEARNESS[k] * factor;
            (way, steepest, draws[k / 4]) =
                (slope.gt(steepest).select(k as f32, way), steepest.max(slope), rest);
        }
        [way]
    }
}

/// The shift, east and south, that takes the corner out of each channel.
struct Straighten;

impl Stencil<2, 2> for Straighten {
    #[inline(always)]
    fn at<T: Lanes>(&self, [area, ways]: [impl Near<T>; 2]) -> [Real<T>; 2] {
        let (areas, theirs, zero) = (area.around(), ways.around(), area.here().like(0.0));
        let (mut greatest, mut to_donor, mut onward) = (zero, [zero; 2], [zero; 2]);
        // Of equal donors, the first in reading order counts.
        for k in [4, 2, 6, 0, 1, 7, 3, 5] {
            let is_main = theirs[k].is((k ^ 1) as f32) & areas[k].gt(greatest);
            greatest = is_main.select(areas[k], greatest);
            for (axis, step) in [STEPS[k].0 as f32, STEPS[k].1 as f32].into_iter().enumerate() {
                to_donor[axis] = is_main.select(step, to_donor[axis]);
                onward[axis] = ways.here().is(k as f32).select(step, onward[axis]);
            }
        }
        let pull = (greatest / (area.here() + 1e-6)).min(1.0) * STRAIGHTENING;
        [pull * (onward[0] + to_donor[0]), pull * (onward[1] + to_donor[1])]
    }
}

/// `surface` read `scale` times `by` cells away, which must be under 2.
fn displaced<P: Planar>(surface: &P, [east, south]: &[P; 2], scale: f32) -> P {
    let mut moved = surface.clone();
    P::sweep(&Displace(scale), [surface, east, south], 2, [&mut moved]);
    moved
}

/// Weighs all the 5 × 5 cells around by a tent, which is faster than to gather the four that count.
struct Displace(f32);

impl Stencil<3, 1> for Displace {
    const REACH: usize = 2;

    #[inline(always)]
    fn at<T: Lanes>(&self, [z, east, south]: [impl Near<T>; 3]) -> [Real<T>; 1] {
        let (here, east, south) = (z.here(), east.here() * self.0, south.here() * self.0);
        let (mut across, mut sum) = ([here; 5], here.like(0.0));
        for (x, weight) in across.iter_mut().enumerate() {
            *weight = (1.0 - (east - (x as f32 - 2.0)).abs()).max(0.0);
        }
        for y in -2..3 {
            let (row, mut line) = (z.row::<5>(y), here.like(0.0));
            for x in 0..5 {
                line = line + (row[x] - here) * across[x];
            }
            sum = sum + line * (1.0 - (south - y as f32).abs()).max(0.0);
        }
        [here + sum]
    }
}
