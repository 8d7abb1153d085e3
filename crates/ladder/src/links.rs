//! Carries drainage up a rung: each parent cell becomes a node among the children, and its way to
//! its receiver is drawn as a line of children that falls all along.
//!
//! Nodes are displaced, and the rock with them, which takes valleys off the grid. Rivers are the
//! exception: their nodes move onto their lines.

use crate::land::Land;
use crate::plane::{Plane, below, each, hashes};
use crate::rung::{Draw, Rung};
use crate::vector::{NEARNESS, load, starts, store};
use crate::workspace;
use fearless_simd::{dispatch, prelude::*};
use landwright_core::maths::{clamp, lerp, max, min, smoothstep};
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

/// Slopes are compared with random factors within 1 ± this, or lines on a smooth slope follow the grid.
pub const JITTER: f32 = 0.45;

const NO_RECEIVER: u8 = 8;

/// The parent's cells, each with its receiver and its place among the children.
pub struct Nodes<'a> {
    parent: &'a Land,
    sea_m: f32,
    receivers: Vec<u8>,
    /// East and south, in parent cells.
    shift: [Plane; 2],
    /// For a node on a river's line, the level there; or else infinity.
    river_m: Vec<f32>,
}

/// The cell of a lattice that a vertex lies in.
fn cell_of(lattice: &Lattice, vertex: &Vertex) -> [i64; 2] {
    lattice.index(vertex.position_m).map(|at| (at + 0.5).floor() as i64)
}

/// Visits the cells from `from` up to but not including `to`, each with its share of the way.
#[inline]
fn walk(from: [i64; 2], to: [i64; 2], tie: i64, mut visit: impl FnMut([i64; 2], f32)) {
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

impl<'a> Nodes<'a> {
    /// `rivers` have the detail of the rung.
    pub fn new(rung: &Rung, parent: &'a Land, rivers: &[Segment]) -> Self {
        let (sea_m, wander, seed) = (rung.guard.sea_m, rung.scale.wander, rung.seed(Draw::Shift));
        let (rect, receivers) = (parent.rect(), receivers(&parent.height_m, hash::derive(seed, 2)));
        let near_pins = parent.pinned.blurred(1);
        let pull = straightening(&parent.area, &receivers);
        let shift = [0, 1].map(|axis| {
            let noise = Plane::noise(rect, hash::derive(seed, axis as u64), 2);
            let planes = [&noise, &pull[axis], &near_pins, &parent.height_m];
            each(planes, |[noise, pull, near_pins, z]| {
                let shift = noise * wander * smoothstep(0.5, 0.0, near_pins) + pull;
                if z > sea_m { clamp(shift, -GREATEST_SHIFT, GREATEST_SHIFT) } else { 0.0 }
            })
        });
        let river_m = vec![f32::INFINITY; rect.area()];
        let mut nodes = Self { parent, sea_m, receivers, shift, river_m };
        for vertex in rivers.iter().flat_map(|segment| [&segment.from, &segment.to]) {
            nodes.snap(vertex, &rung.lattice);
        }
        nodes
    }

    /// Moves a river cell's node to the lowest vertex in that cell.
    fn snap(&mut self, vertex: &Vertex, lattice: &Lattice) {
        let child = cell_of(lattice, vertex);
        let Some(cell) = self.parent.height_m.index(child.map(|at| at >> 1)) else { return };
        let shift = child.map(|at| (at & 1) as f32 * 0.5 - 0.25);
        let held = (self.river_m[cell], [0, 1].map(|axis| self.shift[axis].values[cell]));
        if self.parent.pinned.values[cell] > 0.0
            && vertex.height_m <= self.parent.height_m.values[cell]
            && (vertex.height_m, shift) < held
        {
            self.river_m[cell] = vertex.height_m;
            (0..2).for_each(|axis| self.shift[axis].values[cell] = shift[axis]);
        }
    }

    /// Moves the children's `surface` as the nodes have moved.
    pub fn warp(&self, surface: &Plane) -> Plane {
        let [east, south] = &self.shift;
        let back = [east, south].map(|shift| each([shift], |[shift]| -shift));
        let [east, south] =
            back.each_ref().map(|part| displaced(part, &back, 1.0).doubled(surface.rect));
        displaced(surface, &[east, south], 2.0)
    }

    /// The heights and areas along the lines. Other cells are infinitely high, with no area.
    pub fn draw(&self, canvas: Rect, seed: u64) -> [Plane; 2] {
        let Land { height_m, area, .. } = self.parent;
        let (rect, z) = (height_m.rect, &height_m.values);
        let mut lines = [f32::INFINITY, 0.0].map(|blank| Plane::filled(canvas, blank));
        let [heights, areas] = &mut lines;
        let offsets = STEPS.map(|(east, south)| south * rect.width as isize + east);
        let (sources, places) = (below(canvas).padded(2), self.places());
        for y in sources.rows() {
            let hash = hashes(seed, sources.x, y);
            for (column, x) in sources.columns().enumerate() {
                let cell = (y - rect.y) as usize * rect.width + (x - rect.x) as usize;
                let tie = i64::from(hash(column) & 1);
                let mut link = |other: usize| {
                    let mut mark = |at: [i64; 2], height_m: f32| {
                        if let Some(child) = heights.index(at) {
                            heights.values[child] = min(heights.values[child], height_m);
                            areas.values[child] = max(areas.values[child], 4.0 * area.values[cell]);
                        }
                    };
                    if places[cell] == places[other] {
                        mark(places[cell], z[cell]);
                    }
                    walk(places[cell], places[other], tie, |at, along| {
                        mark(at, lerp(z[cell], z[other], along));
                    });
                };
                let neighbour = |direction: usize| cell.wrapping_add_signed(offsets[direction]);
                if z[cell] <= self.sea_m {
                    // Water stays joined: an inlet must not close behind a river.
                    let onward = [1, 3, 5, 7].map(neighbour).into_iter();
                    onward.filter(|&other| z[other] <= self.sea_m).chain([cell]).for_each(link);
                } else if self.river_m[cell].is_finite() {
                    link(cell);
                } else {
                    let receiver = self.receivers[cell];
                    link(if receiver == NO_RECEIVER { cell } else { neighbour(receiver.into()) });
                }
            }
        }
        lines
    }

    /// Each node's child cell. Under the sea it is the deepest of the four, away from the shore.
    fn places(&self) -> Vec<[i64; 2]> {
        let rect = self.parent.rect();
        let cells = rect.rows().flat_map(|y| rect.columns().map(move |x| [x, y]));
        let place = |(cell, at): (usize, [i64; 2])| {
            let shifted = [0, 1]
                .map(|axis| 2 * at[axis] - 1 + (2.0 * self.shift[axis].values[cell] + 2.0) as i64);
            if self.parent.height_m.values[cell] > self.sea_m {
                return shifted;
            }
            let z = |step: isize| self.parent.height_m.values.get(cell.wrapping_add_signed(step));
            let steps = [1, rect.width as isize];
            [0, 1].map(|axis| 2 * at[axis] + i64::from(z(steps[axis]) < z(-steps[axis])))
        };
        cells.enumerate().map(place).collect()
    }
}

/// The direction of each cell's way down. Reaches 1.
fn receivers(z: &Plane, seed: u64) -> Vec<u8> {
    let (rect, mut codes) = (z.rect, vec![NO_RECEIVER; z.values.len()]);
    let inner = Rect::spanning(rect.x + 1..rect.columns().end - 1, rect.y + 1..rect.rows().end - 1);
    dispatch!(workspace::cpu().0, _ => for (y, codes) in inner.rows().zip(codes[rect.width + 1..].chunks_mut(rect.width)) {
        let around = STEPS.map(|(east, south)| z.row(&Rect { x: inner.x + east as i64, ..inner }, y + south as i64));
        choose_ways(z.row(&inner, y), around, hashes(seed, inner.x, y), codes);
    });
    codes
}

#[inline(always)]
fn choose_ways(z: &[f32], mut around: [&[f32]; 8], hash: impl Fn(usize) -> u32, codes: &mut [u8]) {
    for row in &mut around {
        *row = &row[..z.len()];
    }
    let codes = &mut codes[..z.len()];
    for x in 0..z.len() {
        let (draws, mut steepest, mut code) = (hash(x), 0.0, u32::from(NO_RECEIVER));
        for (direction, row) in around.iter().enumerate() {
            let factor =
                (draws >> (4 * direction) & 15) as i32 as f32 * (JITTER / 7.5) + (1.0 - JITTER);
            let slope = (z[x] - row[x]) * NEARNESS[direction] * factor;
            code = if slope > steepest { direction as u32 } else { code };
            steepest = max(steepest, slope);
        }
        codes[x] = code as u8;
    }
}

/// The shift, east and south, that takes the corner out of each channel. Reaches 1.
fn straightening(area: &Plane, receivers: &[u8]) -> [Plane; 2] {
    let (width, areas) = (area.rect.width as isize, &area.values);
    let mut main_donors = vec![(0.0, NO_RECEIVER); areas.len()];
    for (cell, &code) in receivers.iter().enumerate().filter(|(_, code)| **code != NO_RECEIVER) {
        let (east, south) = STEPS[usize::from(code)];
        let main = &mut main_donors[cell.wrapping_add_signed(south * width + east)];
        *main =
            std::hint::select_unpredictable(areas[cell] > main.0, (areas[cell], code ^ 1), *main);
    }
    let step =
        |code: u8| STEPS.get(usize::from(code)).map_or([0.0; 2], |&(x, y)| [x as f32, y as f32]);

    let steps: [[f32; 2]; 9] = std::array::from_fn(|code| step(code as u8));
    [0, 1].map(|axis| {
        let pull = |((&(donor_area, donor), &code), &area): ((&(f32, u8), &u8), &f32)| {
            let corner = steps[usize::from(code)][axis] + steps[usize::from(donor)][axis];
            STRAIGHTENING * min(1.0, donor_area / (area + 1e-6)) * corner
        };
        let values = main_donors.iter().zip(receivers).zip(areas).map(pull).collect();
        Plane { rect: area.rect, values }
    })
}

/// `surface` read `scale` times `by` cells away, which must be under 2.
fn displaced(surface: &Plane, by: &[Plane; 2], scale: f32) -> Plane {
    let mut moved = surface.clone();
    dispatch!(workspace::cpu().0, simd => read_displaced(simd, surface, by, scale, &mut moved.values));
    moved
}

/// Weighs all the 5 × 5 cells around by a tent, which is faster than to gather the four that count.
#[inline(always)]
fn read_displaced<S: Simd>(simd: S, surface: &Plane, by: &[Plane; 2], scale: f32, out: &mut [f32]) {
    let (width, z, zero) = (surface.rect.width, &surface.values[..], S::f32s::splat(simd, 0.0));
    let corner = 2 * width + 2;
    for at in starts::<S>(z.len() - 2, width, 2) {
        let at = at + 1;
        let (east, south) =
            (load(simd, &by[0].values, at) * scale, load(simd, &by[1].values, at) * scale);
        let (mut across, here, mut sum) = ([zero; 5], load(simd, z, at), zero);
        for (x, weight) in across.iter_mut().enumerate() {
            *weight = (-(east - (x as f32 - 2.0)).abs() + 1.0).max(zero);
        }
        for y in 0..5 {
            let (row, mut line) = (&z[at - corner + y * width..][..S::f32s::LEN + 4], zero);
            for (x, weight) in across.into_iter().enumerate() {
                line += (load(simd, row, x) - here) * weight;
            }
            sum += line * (-(south - (y as f32 - 2.0)).abs() + 1.0).max(zero);
        }
        store::<S>(here + sum, out, at);
    }
}
