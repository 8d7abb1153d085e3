//! The shape across a river's bed, where the cells are fine enough to show one.
//!
//! In a bend the stream cuts the outer bank, scours a pool below it and leaves a bar of gravel on the inner side.
//! Between bends it runs wide and shallow over a riffle (Leopold and Wolman 1957).

use super::depth_m;
use landwright_core::maths::{clamp, lerp, max, min, smoothstep};
use landwright_core::{Point, Segment, Vertex, hash};
use std::collections::BTreeMap;

/// A river has the plain section of a parabola while it is narrower than the first of these many cells.
const CELLS: [f32; 2] = [1.5, 3.5];

/// Its bend is measured over this many widths each way, while its line is at least that share as wide.
const BEND_WIDTHS: (f32, f32) = (1.2, 0.8);

/// The sine of the turn over that length at which a bend has its whole bar.
const FULL_TURN: f32 = 0.45;

/// The share of a side's width that a whole bar takes, and that which chance may take.
const BAR: (f32, f32) = (0.6, 0.4);

/// A bar rises at this slope, and runs on past the river's width by so many half widths.
const BAR_SLOPE: f32 = 0.07;
const BAR_BEYOND: f32 = 0.9;

/// The slopes of the bank behind a bar, of a plain bank, and of a cut one.
const BANKS: [f32; 3] = [0.3, 0.6, 1.8];

/// The depth of a riffle and of a pool, over the usual one.
const DEPTHS: [f32; 2] = [0.35, 1.15];

/// A river braids where its slope times its width passes these, until it is so steep that it runs over boulders.
const BRAIDING_M: [f32; 2] = [0.08, 0.2];
const TORRENT: [f32; 2] = [0.03, 0.06];

/// What a river is like at a vertex.
#[derive(Clone, Copy, Default)]
pub(super) struct Section {
    /// From 0 to 1: how far the cells can show the rest.
    pub detail: f32,
    /// From −1 in a sharp bend to the right to 1 in one to the left.
    pub bend: f32,
    pub slope: f32,
    /// The way downstream.
    pub heading: [f32; 2],
    /// From 0 to 1, for the left side, the right side and the depth.
    chance: [f32; 3],
}

/// Rivers' pieces by the places of their ends, so that a line can be followed whatever their order.
pub(super) struct Chains {
    /// Upstream and downstream.
    neighbours: [BTreeMap<[u64; 2], Vertex>; 2],
    cell_m: f32,
}

fn key(vertex: &Vertex) -> [u64; 2] {
    vertex.position_m.map(f64::to_bits)
}

/// Smooth noise from 0 to 1, whose bumps lie about so far apart.
pub(super) fn chance(position_m: Point, apart_m: f32, salt: u64) -> f32 {
    // A length that changed along a river would scramble the noise.
    let step_m = f64::from(f32::from_bits(apart_m.to_bits() & 0x7f80_0000));
    let [x, y] = position_m.map(|at| at / step_m);
    let corner = |east: f64, north: f64| {
        let place = [x.floor() + east, y.floor() + north].map(|at| at as i64 as u64);
        hash::unit(place.into_iter().fold(salt, hash::derive))
    };
    let [east, north] = [x, y].map(|at| smoothstep(0.0, 1.0, (at - at.floor()) as f32));
    let [south_row, north_row] =
        [0.0, 1.0].map(|row| lerp(corner(0.0, row), corner(1.0, row), east));
    lerp(south_row, north_row, north)
}

impl Chains {
    pub fn new(segments: impl Iterator<Item = Segment>, cell_m: f32) -> Self {
        let mut neighbours = [BTreeMap::new(), BTreeMap::new()];
        let is_shown = |Segment { from, to }: &Segment| {
            max(from.width_m, to.width_m) > BEND_WIDTHS.1 * CELLS[0] * cell_m
                && key(from) != key(to)
        };
        for Segment { from, to } in segments.filter(is_shown) {
            for (known, [own, other]) in neighbours.iter_mut().zip([[to, from], [from, to]]) {
                let widest: &mut Vertex = known.entry(key(&own)).or_insert(other);
                if (other.width_m, key(&other)) > (widest.width_m, key(widest)) {
                    *widest = other;
                }
            }
        }
        Self { neighbours, cell_m }
    }

    /// The place that far up or down the line, or as far as that goes.
    fn follow(&self, start: Vertex, way: usize) -> Vertex {
        let (mut here, mut left_m) = (start, f64::from(BEND_WIDTHS.0 * start.width_m));
        let is_wide = |next: &&Vertex| next.width_m >= BEND_WIDTHS.1 * start.width_m;
        while let Some(&next) = self.neighbours[way].get(&key(&here)).filter(is_wide) {
            let [x, y] = [0, 1].map(|axis| next.position_m[axis] - here.position_m[axis]);
            let length_m = (x * x + y * y).sqrt();
            if length_m >= left_m {
                return Segment { from: here, to: next }.at(left_m / length_m);
            }
            (here, left_m) = (next, left_m - length_m);
        }
        here
    }

    pub fn section(&self, vertex: Vertex) -> Section {
        let detail = smoothstep(CELLS[0], CELLS[1], vertex.width_m / self.cell_m);
        if detail <= 0.0 {
            return Section::default();
        }
        let [above, below] = [0, 1].map(|way| self.follow(vertex, way));
        let chord = |from: Vertex, to: Vertex| {
            let [x, y] = [0, 1].map(|axis| (to.position_m[axis] - from.position_m[axis]) as f32);
            let length_m = (x * x + y * y).sqrt() + 1e-6;
            ([x / length_m, y / length_m], length_m)
        };
        let [(before, _), (after, _), (heading, length_m)] =
            [chord(above, vertex), chord(vertex, below), chord(above, below)];
        Section {
            detail,
            bend: clamp((before[0] * after[1] - before[1] * after[0]) / FULL_TURN, -1.0, 1.0),
            slope: (above.height_m - below.height_m) / length_m,
            heading,
            chance: [0, 1, 2].map(|salt| {
                let [broad, fine] = [4.0, 1.0]
                    .map(|widths| chance(vertex.position_m, widths * vertex.width_m, salt));
                lerp(broad, fine, 0.35)
            }),
        }
    }
}

/// One side of a river, from its line outward.
#[derive(Clone, Copy)]
pub(super) struct Side {
    /// Where its water ends and its bank begins, in half widths.
    edge: f32,
    foot: f32,
    /// Over the usual one.
    depth: f32,
    bank_slope: f32,
    detail: f32,
}

impl Section {
    /// The left side and the right.
    pub fn sides(&self) -> [Side; 2] {
        let pool = clamp(0.7 * self.bend.abs() + 1.2 * self.chance[2] - 0.35, 0.0, 1.0);
        [(self.bend, self.chance[0]), (-self.bend, self.chance[1])].map(|(inner, chance)| {
            let bar = max(inner, 0.0) * smoothstep(TORRENT[1] * 2.0, TORRENT[0], self.slope);
            let lost = min(BAR.0 * bar + BAR.1 * smoothstep(0.3, 0.75, chance), 0.75);
            let cut = clamp(0.9 - inner - 1.2 * chance, 0.0, 1.0);
            Side {
                edge: 1.0 - self.detail * lost,
                foot: 1.0 + self.detail * (BAR_BEYOND * bar - (1.0 - bar) * 0.8 * lost),
                depth: lerp(1.0, lerp(DEPTHS[0], DEPTHS[1], pool), self.detail),
                bank_slope: lerp(
                    BANKS[1],
                    lerp(lerp(BANKS[1], BANKS[2], cut), BANKS[0], bar),
                    self.detail,
                ),
                detail: self.detail,
            }
        })
    }

    /// From 0 to 1: how far it splits round bars in its own bed.
    pub fn braiding(&self, width_m: f32) -> f32 {
        self.detail
            * smoothstep(BRAIDING_M[0], BRAIDING_M[1], self.slope * width_m)
            * smoothstep(TORRENT[1], TORRENT[0], self.slope)
    }
}

impl Side {
    /// The height of the ground over the water, at a distance from the line. It only rises, so all of it drains.
    #[inline]
    pub fn rise_m(&self, distance_m: f32, half_width_m: f32) -> f32 {
        let (edge_m, foot_m) = (self.edge * half_width_m, self.foot * half_width_m);
        if distance_m < edge_m {
            let square = (distance_m / edge_m) * (distance_m / edge_m);
            // Gravel makes a flatter floor than a parabola has.
            -depth_m(2.0 * half_width_m)
                * self.depth
                * (1.0 - square * lerp(1.0, square, self.detail))
        } else {
            BAR_SLOPE * (min(distance_m, foot_m) - edge_m)
                + self.bank_slope * max(distance_m - foot_m, 0.0)
        }
    }

    /// The share of its reach at which its bank starts to fade into the ground. A late fade leaves a sharp rim.
    pub fn fade(&self) -> f32 {
        0.55 * self.detail
    }
}
