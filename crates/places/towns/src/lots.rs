//! Cuts the blocks into lots. Each runs back from a street to the middle of its block, less what is already taken.

use crate::convex::{self, clipped, overlap, span};
use crate::network::{Buckets, Kind, Network, Street};
use crate::reserves::Reserves;
use crate::streets::Layout;
use crate::{StreetPlan, TownLand};
use glam::DVec2;
use landwright_core::edges;
use landwright_core::hash::{self, Dice};

const LEAST_FRONTAGE_M: f64 = 4.0;
const LEAST_AREA_M2: f64 = 28.0;
const DEEPEST_M: f64 = 36.0;

/// The share of the frontage that is built on, in the middle of a village.
const VILLAGE_SHARE: f64 = 0.6;

/// No part of a lot lies further from the middle of its frontage.
const REACH_M: f64 = DEEPEST_M + 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Zone {
    Square,
    Home,
    Trade,
    Industry,
    /// A town hall or a guild's, by a square.
    Hall,
    Temple,
    Keep,
    /// Beside a keep.
    Barracks,
    Inn,
    Mill,
    Windmill,
    Warehouse,
    Farm,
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
    /// Among the districts, once the town is named.
    pub district: Option<usize>,
    /// That of its building, if the key lists it.
    pub name: Option<String>,
}

impl Lot {
    pub(crate) fn new(
        zone: Zone,
        ring: Vec<DVec2>,
        frontage: [DVec2; 2],
        street: usize,
        rank: f64,
    ) -> Self {
        Self { zone, ring, frontage, street, rank, district: None, name: None }
    }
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
    for (street, Street { kind, vertices, is_bridge, .. }) in streets.iter().enumerate() {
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
    reserves: &'a Reserves,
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
        let mut taken: Vec<Vec<DVec2>> = (self.network.strips_near(middle, REACH_M, 0.0))
            .chain(self.reserves.under(&ring).cloned())
            .chain(self.buckets.near(middle, 2.0 * REACH_M).map(|lot| self.lots[lot].ring.clone()))
            .filter(|other| overlap(&ring, other))
            .collect();
        let far = |other: &Vec<DVec2>| {
            edges(other).map(|side| convex::to_piece(side, middle)).fold(f64::MAX, f64::min)
        };
        taken.sort_by(|a, b| far(a).total_cmp(&far(b)));
        let worth = |ring: &[DVec2]| {
            span(ring, ends, 0.01).map_or(0.0, |[from, to]| (to - from) * convex::area(ring).sqrt())
        };
        for other in &taken {
            if overlap(&ring, other) {
                ring = convex::without(&ring, other, worth)?;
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
            Zone::Hall | Zone::Inn | Zone::Farm => (DEEPEST_M, 0.85),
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
        self.lots.push(Lot::new(zone, ring, frontage, front.street, rank));
        Some(())
    }

    /// Inns by the market, the gates and the quay; mills by running water, or else on the highest ground.
    fn place_trades(&mut self, plan: &StreetPlan, layout: &Layout, fronts: &[Front]) {
        /// A mill for so many people, within this distance of the bank, and that far from the next.
        const MILLS: (usize, f64, f64) = (9000, 24.0, 150.0);
        let (land, places, rank) =
            (self.land, &layout.network.places, |front: &Front| layout.reach.rank(front.middle()));
        let sorted = |key: &dyn Fn(&Front) -> Option<f64>| {
            let mut keyed =
                Vec::from_iter(fronts.iter().filter_map(|front| Some((key(front)?, front))));
            keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
            keyed.into_iter().map(|(_, front)| front)
        };
        let landing = layout.quay.get(layout.quay.len() / 2).map(|&node| places[node]);
        let stops = [places[0]]
            .into_iter()
            .chain(landing)
            .chain(layout.walls.gates.iter().map(|gate| gate.middle()));
        for stop in stops.take(usize::from(plan.population > 150) + plan.population.isqrt() / 28) {
            let mut near =
                sorted(&|front| Some(front.middle().distance(stop)).filter(|&far_m| far_m < 110.0));
            near.find_map(|front| self.claim(front, Zone::Inn, rank(front), 200.0));
        }
        let is_running = |at: DVec2| {
            let water = at + (land.inland(at) + 5.0) * land.seaward(at);
            land.inland(at) < MILLS.1
                && land.depth(water) > 0.0
                && land.surface(water) > 0.6
                && land.inland(water + 60.0 * land.seaward(at)) > -30.0
        };
        let by_water = sorted(&|front| {
            (front.kind != Kind::Quay && is_running(front.middle()))
                .then(|| land.inland(front.middle()))
        });
        let on_high = sorted(&|front| {
            (rank(front) > layout.core.min(0.9)).then(|| -land.ground(front.middle()))
        });
        let mut mills = Vec::<DVec2>::new();
        for (front, zone) in by_water
            .map(|front| (front, Zone::Mill))
            .chain(on_high.map(|front| (front, Zone::Windmill)))
        {
            let is_wanted =
                mills.len() < usize::from(plan.population > 150) + plan.population / MILLS.0;
            if is_wanted
                && mills.iter().all(|mill| mill.distance(front.middle()) > MILLS.2)
                && self.claim(front, zone, rank(front), 130.0).is_some()
            {
                mills.push(front.middle());
            }
        }
    }
}

pub fn cut(
    plan: &StreetPlan,
    land: &TownLand,
    layout @ Layout { network, reach, reserves, .. }: &Layout,
    streets: &[Street],
) -> Vec<Lot> {
    let mut surveyor = Surveyor {
        land,
        network,
        reserves,
        lots: layout.lots.clone(),
        buckets: Buckets::new(REACH_M),
    };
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
        .filter(|(at, links)| links.len() > 3 && reach.rank(**at) < 0.55 && !plan.is_village)
    {
        if hearts.iter().all(|heart| heart.distance(at) > 340.0) {
            hearts.push(at);
        }
    }
    for (index, &heart) in hearts.iter().enumerate() {
        let mut near: Vec<&Front> =
            fronts.iter().filter(|front| front.middle().distance(heart) < 90.0).collect();
        near.sort_by(|a, b| a.middle().distance(heart).total_cmp(&b.middle().distance(heart)));
        let radius_m = if index == 0 {
            (if plan.is_village { 0.0 } else { 0.11 } * plan.radius_m()).clamp(14.0, 46.0)
        } else {
            18.0
        };
        for front in near.iter().filter(|front| front.middle().distance(heart) < radius_m) {
            surveyor.claim(front, Zone::Square, 0.0, 1.0);
        }
        near.iter()
            .filter(|_| !plan.is_village)
            .find_map(|front| surveyor.claim(front, Zone::Hall, 0.0, 330.0));
    }
    surveyor.place_trades(plan, layout, &fronts);

    // Corners go to the greater street.
    fronts.sort_by_key(|front| front.kind);
    let circuit = landwright_geometry::line::Pieces::new(
        edges(&layout.walls.ring).map(|side| side.map(Into::into)),
    );
    for front in &fronts {
        let (middle, rank) = (front.middle(), reach.rank(front.middle()));
        if plan.is_village {
            let zone = if dice.roll() < 0.25 + 0.4 * rank { Zone::Farm } else { Zone::Home };
            if dice.roll() < VILLAGE_SHARE * (1.25 - rank) {
                surveyor.claim(front, zone, 0.6 + 0.4 * rank.min(1.0), 4.0 * LEAST_AREA_M2);
            }
            continue;
        }
        let is_shop = dice.roll() < [1.0, 0.0, 0.5, 0.2][front.kind as usize] - 1.6 * rank;
        let is_works =
            rank > 0.3 && dice.roll() < if land.inland(middle) < 45.0 { 0.4 } else { 0.06 * rank };
        let zone = if front.kind == Kind::Quay {
            Zone::Warehouse
        } else if is_shop {
            Zone::Trade
        } else if is_works {
            Zone::Industry
        } else {
            Zone::Home
        };
        let width_m = if matches!(zone, Zone::Industry | Zone::Warehouse) {
            16.0
        } else {
            dice.within(6.0, 10.5) + 4.5 * rank * rank
        };
        let count = (front.ends[0].distance(front.ends[1]) / width_m).round().max(1.0) as usize;
        for index in 0..count {
            // Beyond a wall, houses stand apart and keep to the main roads.
            let is_suburb = plan.has_walls && !circuit.encloses(middle.into());
            let gaps = match (plan.has_walls, is_suburb) {
                (true, false) => 0.0,
                (true, true) if front.kind != Kind::Main => 0.3 + 1.2 * (rank - 0.72),
                _ => 1.7 * (rank - 0.72),
            };
            if dice.roll() > gaps {
                surveyor.claim(
                    &front.part(index, count),
                    zone,
                    if is_suburb { rank.max(0.9) } else { rank },
                    LEAST_AREA_M2,
                );
            }
        }
    }
    surveyor.lots
}
