//! Cuts the blocks into lots. Each runs back from a street to the middle of its block, less what is already taken.

use crate::convex::{self, clipped, overlap, span, strip};
use crate::network::{Buckets, Kind, Network, Street};
use crate::streets::Reach;
use crate::{StreetPlan, TownLand};
use glam::DVec2;
use landwright_core::edges;
use landwright_core::hash::{self, Dice};

const LEAST_FRONTAGE_M: f64 = 4.0;
const LEAST_AREA_M2: f64 = 28.0;
const DEEPEST_M: f64 = 36.0;

/// No part of a lot lies further from the middle of its frontage.
const REACH_M: f64 = DEEPEST_M + 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Zone {
    Square,
    Home,
    Trade,
    Industry,
    /// A temple or a town hall, by a square.
    Hall,
}

#[derive(Clone, Debug)]
pub struct Lot {
    pub zone: Zone,
    /// Convex and anticlockwise.
    pub ring: Vec<DVec2>,
    /// Its side on the street, with the lot on the left.
    pub frontage: [DVec2; 2],
    /// Among the streets.
    pub street: usize,
    /// From 0 at the centre to about 1 at the edge.
    pub rank: f64,
}

/// A stretch of one side of a street.
struct Front {
    ends: [DVec2; 2],
    /// A metre deeper at each end.
    sides: [DVec2; 2],
    street: usize,
    kind: Kind,
    height_m: f32,
}

impl Front {
    fn middle(&self) -> DVec2 {
        self.ends[0].midpoint(self.ends[1])
    }

    fn part(&self, index: usize, count: usize) -> Self {
        let cut = |[from, to]: [DVec2; 2]| {
            [index, index + 1].map(|edge| from.lerp(to, edge as f64 / count as f64))
        };
        Self { ends: cut(self.ends), sides: cut(self.sides), ..*self }
    }
}

/// Both sides of each piece on land. Neighbours share their mitred ends.
fn fronts(streets: &[Street]) -> Vec<Front> {
    let mut fronts = Vec::new();
    for (street, Street { kind, vertices, is_bridge }) in streets.iter().enumerate() {
        let place = |index: usize| DVec2::from(vertices[index].position_m);
        let left = |piece: usize| (place(piece + 1) - place(piece)).normalize().perp();
        for piece in (0..is_bridge.len()).filter(|&piece| !is_bridge[piece]) {
            let [first, last] =
                [piece.max(1) - 1, (piece + 1).min(is_bridge.len() - 1)].map(|other| {
                    let cosine = left(piece).dot(left(other));
                    if cosine > 0.7 {
                        (left(piece) + left(other)) / (1.0 + cosine)
                    } else {
                        left(piece)
                    }
                });
            for (nodes, sides) in
                [([piece, piece + 1], [first, last]), ([piece + 1, piece], [-last, -first])]
            {
                let ends = [0, 1].map(|end| place(nodes[end]) + 0.5 * kind.width_m() * sides[end]);
                fronts.push(Front {
                    ends,
                    sides,
                    street,
                    kind: *kind,
                    height_m: 0.5 * (vertices[piece].height_m + vertices[piece + 1].height_m),
                });
            }
        }
    }
    fronts
}

struct Surveyor<'a> {
    land: &'a TownLand,
    network: &'a Network,
    lots: Vec<Lot>,
    buckets: Buckets,
}

impl Surveyor<'_> {
    /// `share` is how much of the block's depth it takes.
    fn outline(&self, front: &Front, deepest_m: f64, share: f64) -> Option<Vec<DVec2>> {
        let (middle, ends) = (front.middle(), front.ends);
        let inward = (ends[1] - ends[0]).normalize().perp();
        let behind = self.network.first_met(middle, middle + 2.4 * deepest_m * inward, &[]);
        let depth_m =
            behind.map_or(deepest_m, |far_m| (share * (far_m - 2.5)).clamp(9.0, deepest_m));
        // On the inside of a bend, its sides may meet.
        let closing = (front.sides[1] - front.sides[0]).dot(inward.perp());
        let depth_m = depth_m.min(0.9 * ends[0].distance(ends[1]) / closing.max(1e-9));
        let mut ring = vec![
            ends[0],
            ends[1],
            ends[1] + depth_m * front.sides[1],
            ends[0] + depth_m * front.sides[0],
        ];
        let streets = self
            .network
            .pieces_near(middle, REACH_M)
            .map(|(nodes, kind)| strip(self.network.ends(nodes), 0.5 * kind.width_m()).to_vec());
        let mut taken: Vec<Vec<DVec2>> = streets
            .chain(self.buckets.near(middle, 2.0 * REACH_M).map(|lot| self.lots[lot].ring.clone()))
            .filter(|other| overlap(&ring, other))
            .collect();
        let far = |other: &Vec<DVec2>| {
            edges(other).map(|side| convex::to_piece(side, middle)).fold(f64::MAX, f64::min)
        };
        taken.sort_by(|a, b| far(a).total_cmp(&far(b)));
        let worth = |ring: &Vec<DVec2>| {
            span(ring, ends, 0.01).map_or(0.0, |[from, to]| (to - from) * convex::area(ring).sqrt())
        };
        for other in &taken {
            if overlap(&ring, other) {
                ring = edges(other)
                    .map(|[from, to]| clipped(&ring, [to, from]))
                    .max_by(|a, b| worth(a).total_cmp(&worth(b)))
                    .filter(|ring| worth(ring) > 0.0)?;
            }
        }
        // It ends where the water or a steep bank starts.
        let is_fit = |depth_m: f64| {
            let ends = span(&ring, ends, depth_m)
                .map(|along| along.map(|along| ends[0] - along * inward.perp() + depth_m * inward));
            ends.is_none_or(|[from, to]| {
                TownLand::along(from, to).all(|at| {
                    self.land.inland(at) > 0.5
                        && (self.land.ground(at) - f64::from(front.height_m)).abs()
                            < 3.0 + 0.15 * depth_m
                })
            })
        };
        let unfit_m = (0..=depth_m as usize + 1)
            .map(|depth_m| 0.01 + depth_m as f64)
            .find(|&depth_m| !is_fit(depth_m));
        Some(unfit_m.map_or(ring.clone(), |unfit_m| {
            clipped(&ring, [ends[1], ends[0]].map(|end| end + (unfit_m - 1.0) * inward))
        }))
    }

    fn claim(&mut self, front: &Front, zone: Zone, rank: f64, least_m2: f64) -> Option<()> {
        let (deepest_m, share) = match zone {
            Zone::Hall => (DEEPEST_M, 0.85),
            Zone::Square => (17.0, 0.9),
            _ => (24.0 + (DEEPEST_M - 24.0) * rank.min(1.0), 0.5),
        };
        let ring = self.outline(front, deepest_m, share)?;
        let along = span(&ring, front.ends, 0.01).filter(|[from, to]| {
            to - from >= LEAST_FRONTAGE_M && convex::area(&ring) >= least_m2
        })?;
        let frontage =
            along.map(|along| front.ends[0] + along * (front.ends[1] - front.ends[0]).normalize());
        self.buckets.add(front.middle(), self.lots.len());
        self.lots.push(Lot { zone, ring, frontage, street: front.street, rank });
        Some(())
    }
}

pub fn cut(
    plan: &StreetPlan,
    land: &TownLand,
    (network, streets): (&Network, &[Street]),
    reach: &Reach,
) -> Vec<Lot> {
    let mut surveyor = Surveyor { land, network, lots: Vec::new(), buckets: Buckets::new(REACH_M) };
    let (mut fronts, mut dice) = (fronts(streets), Dice(hash::derive(plan.seed, 1)));
    fronts.retain(|front| {
        reach.rank(front.middle()) < 1.25
            && (front.ends[1] - front.ends[0]).dot(-front.sides[0].perp()) > LEAST_FRONTAGE_M
    });

    // A large town has a square, with its hall, in each quarter.
    let mut hearts = vec![network.places[0]];
    for (&at, _) in network
        .places
        .iter()
        .zip(&network.links)
        .filter(|(at, links)| links.len() > 3 && reach.rank(**at) < 0.45)
    {
        if hearts.iter().all(|heart| heart.distance(at) > 280.0) {
            hearts.push(at);
        }
    }
    for (index, &heart) in hearts.iter().enumerate() {
        let mut near: Vec<&Front> =
            fronts.iter().filter(|front| front.middle().distance(heart) < 90.0).collect();
        near.sort_by(|a, b| a.middle().distance(heart).total_cmp(&b.middle().distance(heart)));
        let radius_m = if index == 0 { (0.11 * plan.radius_m()).clamp(13.0, 30.0) } else { 14.0 };
        for front in near.iter().filter(|front| front.middle().distance(heart) < radius_m) {
            surveyor.claim(front, Zone::Square, 0.0, 1.0);
        }
        near.iter().find_map(|front| surveyor.claim(front, Zone::Hall, 0.0, 370.0));
    }

    // Corners go to the greater street.
    fronts.sort_by_key(|front| front.kind);
    for front in &fronts {
        let (middle, rank) = (front.middle(), reach.rank(front.middle()));
        let is_shop = dice.roll() < [1.0, 0.5, 0.2][front.kind as usize] - 1.6 * rank;
        let is_works =
            rank > 0.3 && dice.roll() < if land.inland(middle) < 45.0 { 0.4 } else { 0.06 * rank };
        let zone = if is_shop {
            Zone::Trade
        } else if is_works {
            Zone::Industry
        } else {
            Zone::Home
        };
        let width_m =
            if zone == Zone::Industry { 16.0 } else { dice.within(6.0, 10.5) + 4.5 * rank * rank };
        let count = (front.ends[0].distance(front.ends[1]) / width_m).round().max(1.0) as usize;
        for index in 0..count {
            if dice.roll() > 1.7 * (rank - 0.72) {
                surveyor.claim(&front.part(index, count), zone, rank, LEAST_AREA_M2);
            }
        }
    }
    surveyor.lots
}
