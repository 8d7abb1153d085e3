//! The cost of travel from the centre, which gives the main roads and the town's outline.

use super::StreetPlan;
use crate::TownLand;
use crate::network::Network;
use glam::DVec2;
use landwright_core::hash::{self, Dice};
use landwright_models::bearing;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Half the span of the longest bridge.
const FURTHEST_OUT_M: f64 = 120.0;

/// A metre of bridge costs as much as so many of road.
const BRIDGE_COST: f64 = 7.0;

const MOVES: [[i32; 2]; 8] = [[1, 0], [0, 1], [1, 1], [1, -1], [2, 1], [2, -1], [1, 2], [1, -2]];

/// A lattice of steps along the grid's axes.
pub struct Reach {
    plan: StreetPlan,
    side: usize,
    places: Vec<DVec2>,
    is_dry: Vec<bool>,
    /// Each with its cost for a road, and for a walker.
    moves: Vec<Vec<(u32, f32, f32)>>,
    root: usize,
    costs: Vec<f64>,
    parents: Vec<usize>,
    /// The dry land that is cheaper to reach, as a share of the town's area.
    ranks: Vec<f64>,
    /// The town's own places, from the centre out.
    pub inside: Vec<DVec2>,
}

impl Reach {
    pub fn new(plan: &StreetPlan, land: &TownLand) -> Option<Self> {
        let half = (plan.rim_m() / plan.step_m()).ceil() as usize + 1;
        let side = 2 * half + 1;
        let place = |node: usize| {
            plan.centre
                + plan.step_m()
                    * plan.axis.rotate(
                        DVec2::new((node % side) as f64, (node / side) as f64) - half as f64,
                    )
        };
        let places: Vec<DVec2> = (0..side * side).map(place).collect();
        let inland: Vec<f64> = places.iter().map(|&at| land.inland(at)).collect();
        let is_open = |node: usize| {
            inland[node] > -FURTHEST_OUT_M && places[node].distance(plan.centre) <= plan.rim_m()
        };
        // Old fields and quarrels, which bend a road on level ground.
        let luck = |node: usize| {
            1.0 + (1.0 - plan.order)
                * f64::from(hash::unit(hash::derive(
                    plan.seed,
                    (node % side / 4 + node / side / 4 * side) as u64,
                )))
        };
        let mut moves = vec![Vec::new(); places.len()];
        for node in (0..places.len()).filter(|&node| is_open(node)) {
            for [x, y] in MOVES.map(|[x, y]| [(node % side) as i32 + x, (node / side) as i32 + y]) {
                let other = (y * side as i32 + x) as usize;
                if [x, y].iter().all(|at| (0..side as i32).contains(at)) && is_open(other) {
                    let (from, to) = (places[node], places[other]);
                    let (steep, length_m) = (land.grade(from, to) / plan.grade, from.distance(to));
                    let walk = length_m * (1.0 + 2.5 * steep * steep)
                        + BRIDGE_COST * land.wet_length(from, to);
                    let is_lined =
                        length_m < 1.1 * plan.step_m() && plan.is_grid_line(from, to - from);
                    let off_grid =
                        if is_lined || from.distance(plan.centre) > 1.15 * plan.radius_m() {
                            0.0
                        } else {
                            6.0 * plan.order * plan.order
                        };
                    let bank = if inland[node].min(inland[other]) < 8.0 { 2.0 } else { 0.0 };
                    let road = walk
                        + length_m
                            * (luck(node) - 1.0 + off_grid + bank + 30.0 * (steep - 1.0).max(0.0));
                    moves[node].push((other as u32, road as f32, walk as f32));
                    moves[other].push((node as u32, road as f32, walk as f32));
                }
            }
        }
        let badness = |node: &usize| {
            places[*node].distance(plan.centre) + 3.0 * (25.0 - inland[*node]).max(0.0)
        };
        let root = (0..places.len())
            .filter(|&node| is_open(node) && inland[node] > 4.0)
            .min_by(|a, b| badness(a).total_cmp(&badness(b)))?;
        let is_dry = places
            .iter()
            .zip(inland)
            .map(|(&at, inland)| inland > 4.0 && land.gradient(at).length() < 3.0 * plan.grade)
            .collect();
        let mut reach = Self {
            plan: *plan,
            side,
            places,
            is_dry,
            moves,
            root,
            costs: Vec::new(),
            parents: Vec::new(),
            ranks: Vec::new(),
            inside: Vec::new(),
        };
        (reach.costs, reach.parents) = reach.spread(|_, road, _| road);
        Some(reach)
    }

    /// Each node's cost and parent.
    /// Its moves are listed for each node, where those of `society` and `levels` follow from a grid.
    fn spread(&self, cost: impl Fn(usize, f32, f32) -> f32) -> (Vec<f64>, Vec<usize>) {
        let mut costs = vec![f64::INFINITY; self.places.len()];
        let mut parents = vec![self.root; self.places.len()];
        let mut queue = BinaryHeap::from([Reverse((0, self.root))]);
        costs[self.root] = 0.0;
        while let Some(Reverse((bits, node))) = queue.pop() {
            if bits > costs[node].to_bits() {
                continue;
            }
            for &(other, road, walk) in &self.moves[node] {
                let (other, total) =
                    (other as usize, costs[node] + f64::from(cost(other as usize, road, walk)));
                if total < costs[other] {
                    (costs[other], parents[other]) = (total, node);
                    queue.push(Reverse((total.to_bits(), other)));
                }
            }
        }
        (costs, parents)
    }

    pub fn centre(&self) -> DVec2 {
        self.places[self.root]
    }

    /// Each place that can be reached, with the cost of a road to it.
    pub fn reached(&self) -> impl Iterator<Item = (DVec2, f64)> {
        self.places
            .iter()
            .copied()
            .zip(self.costs.iter().copied())
            .filter(|(_, cost)| cost.is_finite())
    }

    /// Of the nodes that can be reached.
    pub fn nearest(&self, at: DVec2) -> usize {
        let far = |node: &usize| self.places[*node].distance_squared(at);
        (0..self.places.len())
            .filter(|&node| self.costs[node].is_finite())
            .min_by(|a, b| far(a).total_cmp(&far(b)))
            .unwrap_or(self.root)
    }

    /// The place in each of some directions that is furthest for its cost.
    pub fn gates(&self, plan: &StreetPlan, dice: &mut Dice) -> Vec<usize> {
        let (first, sector) = (dice.roll() as f32, std::f32::consts::TAU / plan.gates as f32);
        let gate = |gate: usize| {
            let way = bearing((first + gate as f32) * sector).as_dvec2();
            let least = f64::from(libm::cosf(0.25 * sector.min(2.0)));
            let out = |node: usize| self.places[node] - self.centre();
            let within = (0..self.places.len()).filter(|&node| {
                self.is_dry[node]
                    && self.costs[node].is_finite()
                    && out(node).normalize_or_zero().dot(way) > least
            });
            let score = |&node: &usize| out(node).length() - 0.05 * self.costs[node];
            within.max_by(|a, b| score(a).total_cmp(&score(b)))
        };
        (0..plan.gates).filter_map(gate).collect()
    }

    /// The cheapest way to the centre, in steps, with its corners eased.
    pub fn way_from(&self, start: usize, network: &Network) -> Vec<DVec2> {
        let (mut way, mut node) = (vec![self.places[start]], start);
        while node != self.root {
            let (from, to) = (self.places[node], self.places[self.parents[node]]);
            way.extend(network.between(from, to).chain([to]));
            node = self.parents[node];
        }
        for _ in 0..6 {
            let before = way.clone();
            for (at, three) in way.iter_mut().skip(1).zip(before.windows(3)) {
                let is_country = at.distance(self.plan.centre) > 1.2 * self.plan.radius_m();
                *at = at.lerp(
                    three[0].midpoint(three[2]),
                    if is_country { 0.5 } else { 0.5 * (1.0 - self.plan.order) },
                );
            }
        }
        way
    }

    /// Finds the land that the town covers. It runs further along main roads.
    pub fn settle(&mut self, plan: &StreetPlan, is_on_road: impl Fn(DVec2) -> bool) {
        let is_on_road: Vec<bool> = self.places.iter().map(|&at| is_on_road(at)).collect();
        let eased = |node: usize, _, walk: f32| {
            if is_on_road[node] { walk.min(2.0 * plan.step_m() as f32) * 0.76 } else { walk }
        };
        let share = plan.step_m() * plan.step_m()
            / (std::f64::consts::PI * plan.radius_m() * plan.radius_m());
        let (mut dice, costs, mut rank) = (Dice(!plan.seed), self.spread(eased).0, 0.0);
        // Some quarters have always grown faster than others.
        let waves = [2.0, 3.1, 4.7, 7.3, 11.0].map(|pace| {
            (
                bearing(dice.within(0.0, 6.3) as f32).as_dvec2() * pace / plan.radius_m(),
                dice.within(0.0, 6.3),
                0.13 / f64::sqrt(pace),
            )
        });
        let cost = |node: usize| {
            costs[node]
                * (1.0
                    + waves
                        .iter()
                        .map(|(way, phase, size)| {
                            size * libm::sin(way.dot(self.places[node] - plan.centre) + phase)
                        })
                        .sum::<f64>())
        };
        let mut order: Vec<(u64, usize)> = (0..costs.len())
            .filter(|&node| costs[node].is_finite())
            .map(|node| (cost(node).to_bits(), node))
            .collect();
        order.sort_unstable();
        self.ranks = vec![f64::INFINITY; self.places.len()];
        for (_, node) in order {
            self.ranks[node] = rank;
            rank += if self.is_dry[node] { share } else { 0.0 };
            self.inside.extend((rank < 1.0 && self.is_dry[node]).then_some(self.places[node]));
        }
    }

    pub fn node_at(&self, at: DVec2) -> usize {
        let [x, y] = (self.plan.on_grid(at).round() + (self.side / 2) as f64)
            .to_array()
            .map(|at| (at as usize).min(self.side - 1));
        y * self.side + x
    }

    /// From 0 at the centre to 1 at the town's edge, and more beyond.
    pub fn rank(&self, at: DVec2) -> f64 {
        self.ranks[self.node_at(at)]
    }
}
