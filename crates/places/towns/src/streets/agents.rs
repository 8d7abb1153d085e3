//! Extenders and connectors.

use super::{Reach, StreetPlan, lay_inward};
use crate::TownLand;
use crate::network::{Kind, Network};
use crate::reserves::Reserves;
use glam::DVec2;
use landwright_core::hash::Dice;

/// The water that an extender crosses, and a connector.
const BROOK_M: f64 = 9.0;
const RIVER_M: f64 = 70.0;

/// In each round, land is unserved this share of a block away from any street. The later rounds lay lanes.
const UNSERVED: [f64; 4] = [0.85, 0.62, 0.55, 0.55];

pub struct Agents<'a> {
    pub plan: &'a StreetPlan,
    pub land: &'a TownLand,
    pub reach: &'a Reach,
    pub reserves: &'a Reserves,
    /// The rank at which the suburbs start.
    pub core: f64,
    pub network: &'a mut Network,
    pub dice: Dice,
}

impl Agents<'_> {
    pub fn run(&mut self) {
        for (round, &unserved) in UNSERVED.iter().enumerate() {
            for &place in &self.reach.inside {
                let block_m = self.block_m(place);
                // Lanes cut up only the blocks of an old core.
                let is_open = self.plan.is_village || self.reach.rank(place) > self.core;
                if round > 1 && is_open || !self.network.is_clear(place, unserved * block_m) {
                    continue;
                }
                let kind = if round < 2 || self.is_grid() { Kind::Street } else { Kind::Lane };
                let is_served = self
                    .network
                    .nodes_near(place, 1.8 * block_m)
                    .into_iter()
                    .take(14)
                    .any(|node| self.extend(node, place, kind));
                if !is_served && round > 0 && self.network.is_clear(place, 1.1 * block_m) {
                    let way = self.reach.way_from(self.reach.node_at(place), self.network);
                    let is_apart = |pair: &&[DVec2]| {
                        self.network.nodes_near(pair[0], 1.4 * self.network.step_m).is_empty()
                    };
                    let new = way.windows(2).take_while(is_apart).count();
                    let joined = way.get(new).and_then(|&at| {
                        self.network
                            .nodes_near(at, 1.4 * self.network.step_m)
                            .first()
                            .map(|&node| [at, self.network.places[node]])
                    });
                    if way
                        .windows(2)
                        .take(new)
                        .map(|pair| [pair[0], pair[1]])
                        .chain(joined)
                        .all(|[from, to]| !self.reserves.bars(from, to))
                    {
                        lay_inward(self.network, Kind::Street, &way);
                    }
                }
            }
            for node in 0..self.network.places.len() {
                let is_dead_end = self.network.links[node].len() == 1;
                if (round > 1 && !self.plan.is_village || is_dead_end)
                    && self.reach.rank(self.network.places[node]) < 1.05
                {
                    self.connect(node, is_dead_end);
                }
            }
        }
    }

    fn is_grid(&self) -> bool {
        self.plan.order > 0.6
    }

    /// That of the ground under a new street. Planners cut and bank where others go round.
    fn steepest(&self) -> f64 {
        self.plan.grade * (1.0 + self.plan.order)
    }

    /// Unplanned blocks are smallest at the centre.
    fn block_m(&self, at: DVec2) -> f64 {
        self.plan.block_m
            * (1.0 + (1.0 - self.plan.order) * 0.4 * (self.reach.rank(at).min(1.0) - 0.55))
    }

    /// A way, drawn toward the grid's nearest axis.
    fn squared(&self, way: DVec2) -> DVec2 {
        let axis = self.plan.axis;
        let nearest = [axis, axis.perp(), -axis, -axis.perp()]
            .into_iter()
            .max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        way.lerp(nearest.unwrap_or(way), self.plan.order * self.plan.order).normalize()
    }

    /// Whether a new street can run straight between two nodes, or from one place to a node.
    fn may_link(&self, (from, spared): (DVec2, &[usize]), to: usize, longest_wet_m: f64) -> bool {
        let (network, end) = (&self.network, self.network.places[to]);
        let places: Vec<DVec2> =
            [from].into_iter().chain(network.between(from, end)).chain([end]).collect();
        let is_easy = |pair: &[DVec2]| {
            self.land.grade(pair[0], pair[1]) <= self.steepest()
                || self.land.wet_length(pair[0], pair[1]) > 0.0
        };
        from.distance(end) > 0.5 * network.step_m
            && !self.reserves.bars(from, end)
            && network.has_room(to, (from - end).normalize())
            && self.land.inland(end) > 0.0
            && self.land.wet_length(from, end) <= longest_wet_m
            && places.windows(2).all(is_easy)
            && network.first_met(from, end, &[spared, &[to]].concat()).is_none()
            && places[1..places.len() - 1].iter().all(|&at| {
                network.is_clear(
                    at,
                    (0.62 * at.distance(from).min(at.distance(end))).min(0.33 * self.plan.block_m),
                )
            })
    }

    /// The way nearest to `wanted` in which a step is dry and gentle.
    fn passable(&self, at: DVec2, wanted: DVec2) -> Option<DVec2> {
        let swerves =
            [0.0, 0.25, -0.25, 0.55, -0.55].into_iter().take(if self.is_grid() { 1 } else { 5 });
        swerves.map(|aside| (wanted + aside * wanted.perp()).normalize()).find(|&way| {
            let to = at + self.network.step_m * way;
            self.land.inland(to) > 2.0
                && !self.reserves.bars(at, to)
                && self.land.wet_length(at, to) <= BROOK_M
                && self.land.grade(at, to) <= self.steepest()
        })
    }

    /// Walks from a node toward unserved land and on, until it meets a street or leaves the town.
    fn extend(&mut self, start: usize, goal: DVec2, kind: Kind) -> bool {
        let (network, plan, mut at) = (&self.network, self.plan, self.network.places[start]);
        let toward = (goal - at).normalize_or_zero();
        let ways = network
            .ways_from(start)
            .flat_map(|own| [-own, own.perp(), -own.perp()])
            .map(|way| self.squared(way));
        let ways = ways.filter(|&way| {
            way.dot(toward) > 0.55
                && network.has_room(start, way)
                && (!self.is_grid() || plan.is_grid_line(at, way))
        });
        let Some(mut way) = ways
            .max_by(|a, b| a.dot(toward).total_cmp(&b.dot(toward)))
            .filter(|_| self.land.inland(at) > 2.0)
        else {
            return false;
        };
        let (mut places, mut end, mut bend) = (Vec::<DVec2>::new(), None, 0.0);
        for step in 0..(if kind == Kind::Lane { 1.5 } else { 4.0 + 8.0 * plan.order }
            * plan.block_m
            / network.step_m) as usize
        {
            let block_m = self.block_m(at);
            let spared = if step == 0 { vec![start] } else { Vec::new() };
            if let Some(far_m) = network.first_met(at, at + 0.75 * block_m * way, &spared) {
                let mut nodes = network.nodes_near(at + far_m * way, 1.1 * network.step_m);
                nodes.sort_by_key(|&node| network.links[node].len() != 3 && !self.is_grid());
                end = nodes
                    .into_iter()
                    .find(|&node| step > 0 && self.may_link((at, &spared), node, BROOK_M));
                places.extend(
                    end.into_iter().flat_map(|node| network.between(at, network.places[node])),
                );
                break;
            }
            let Some(next) = self.passable(at, way).map(|way| at + network.step_m * way) else {
                break;
            };
            let room_m = (0.72 * (step + 1) as f64 * network.step_m).min(0.52 * block_m);
            let is_curled =
                places.iter().rev().skip(3).any(|own| own.distance(next) < 0.6 * block_m);
            if self.reach.rank(next) > 1.0
                || is_curled
                || !network.is_clear(next, room_m)
                || network.first_met(at, next, &spared).is_some()
            {
                break;
            }
            // Old streets wander, and ring the centre.
            let ring = (next - plan.centre).normalize_or_zero().perp();
            bend = 0.6 * bend + self.dice.within(-0.17, 0.17);
            way = (next - at).normalize();
            way = self.squared(
                (way + (1.0 - plan.order)
                    * (bend * way.perp() + 0.4 * ring * ring.dot(way) * ring.dot(way).abs()))
                .normalize(),
            );
            places.push(next);
            at = next;
        }
        let is_worthwhile = places.len() >= 2;
        if is_worthwhile {
            self.network.add(kind, start, &places, end);
        }
        is_worthwhile
    }

    /// Joins a node to a near one that the streets reach only by a long way round.
    fn connect(&mut self, node: usize, is_dead_end: bool) {
        let (network, at) = (&self.network, self.network.places[node]);
        let (detour, reach_m) = (if is_dead_end { 2.2 } else { 3.6 }, 1.3 * self.block_m(at));
        let found = network.nodes_near(at, reach_m).into_iter().skip(1).find(|&other| {
            let (to, length_m) = (network.places[other], network.places[other].distance(at));
            let way = (to - at) / length_m;
            let is_square = !self.is_grid()
                || (self.squared(way).dot(way) > 0.99 && self.plan.is_grid_line(at, way));
            is_square
                && self.land.inland(at) > 0.0
                && network.has_room(node, way)
                && self.may_link((at, &[node]), other, RIVER_M)
                && !network.joins(
                    node,
                    other,
                    detour * length_m + 12.0 * self.land.wet_length(at, to),
                )
        });
        if let Some(other) = found {
            let kind =
                if is_dead_end { network.links[node][0].1.max(Kind::Street) } else { Kind::Lane };
            let places: Vec<DVec2> = network.between(at, network.places[other]).collect();
            self.network.add(kind, node, &places, Some(other));
        }
    }
}
