//! Finds a town's landing, leads a street down to it, and runs a quay along the shore from there.

use super::{Reach, StreetPlan, lay_inward};
use crate::TownLand;
use crate::network::{Kind, Network};
use glam::DVec2;

/// The quay's street runs this far from the shore.
const ASHORE_M: f64 = 6.0;

/// Ships need water that lies so far from any shore, and boats that far.
const OPEN_M: [f64; 2] = [16.0, 5.0];

/// A bank higher than this is a cliff.
const HIGHEST_M: f64 = 9.0;

/// Each of these counts as much against a landing: the cost of its road, its height, shoals, and other water than the sea.
const ROAD_M: f64 = 150.0;
const BANK_M: f64 = 2.5;
const SHOAL: f64 = 2.0;
const FRESH: f64 = 8.0;

/// Water that is shallower than this counts that much against a port's.
const DRYING: (f64, f64) = (2.0, 6.0);

/// Half a quay is this long at least, and grows by that share of the town's radius.
const LENGTH: (f64, f64) = (18.0, 0.42);

/// The place beside `at` that is as far from the shore as a quay is.
fn ashore(land: &TownLand, at: DVec2) -> DVec2 {
    (0..4).fold(at, |at, _| at + (land.inland(at) - ASHORE_M).clamp(-12.0, 12.0) * land.seaward(at))
}

/// A place in the water before a quay.
fn offing(land: &TownLand, at: DVec2, open_m: f64) -> DVec2 {
    at + (ASHORE_M + open_m + 5.0) * land.seaward(at)
}

fn landing(plan: &StreetPlan, land: &TownLand, reach: &Reach, open_m: f64) -> Option<DVec2> {
    let furthest_m = if plan.is_port { plan.rim_m() - 40.0 } else { 0.8 * plan.radius_m() };
    let shore = reach.reached().filter(|&(at, _)| {
        (0.0..20.0).contains(&land.inland(at)) && at.distance(plan.centre) < furthest_m
    });
    let rated = shore.filter_map(|(at, cost)| {
        let at = ashore(land, at);
        let (water, further) = (offing(land, at, open_m), offing(land, at, 3.0 * open_m));
        let is_fresh = plan.is_port && land.surface(water).abs() > 0.6;
        let drawbacks = cost / ROAD_M
            + (land.ground(at) - land.surface(water)) / BANK_M
            + SHOAL / (1.0 + land.depth(further))
            + FRESH * f64::from(is_fresh)
            + DRYING.1 * f64::from(plan.is_port && land.depth(further) < DRYING.0);
        (land.inland(water) < -open_m && (land.inland(at) - ASHORE_M).abs() < 2.0)
            .then_some((drawbacks, at))
    });
    rated.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
}

/// The places along the shore from a node, to its left or its right.
fn walk(
    plan: &StreetPlan,
    land: &TownLand,
    network: &Network,
    (start, side): (usize, f64),
    open_m: f64,
) -> Vec<DVec2> {
    let (mut places, step_m, mut at) = (Vec::<DVec2>::new(), network.step_m, network.places[start]);
    let mut way = side * land.seaward(at).perp();
    while (places.len() as f64) * step_m
        < LENGTH.0 + LENGTH.1 * plan.radius_m() * if plan.is_village { 0.3 } else { 1.0 }
    {
        // A quay is straighter than its shore.
        let ahead = at + step_m * way;
        let next =
            ahead.lerp(ashore(land, ahead), if land.inland(ahead) < ASHORE_M { 1.0 } else { 0.5 });
        let (turned, water) = ((next - at).normalize_or_zero(), offing(land, next, open_m));
        let is_fit = (0.6 * step_m..1.4 * step_m).contains(&at.distance(next))
            && turned.dot(way) > 0.7
            && land.inland(next) > 3.0
            && land.wet_length(at, next) == 0.0
            && land.inland(water) < -0.4 * open_m
            && land.ground(next) - land.surface(water) < HIGHEST_M
            && next.distance(plan.centre) < plan.rim_m() - 30.0
            && network.is_clear(next, 0.6 * step_m)
            && network.first_met(at, next, &[start]).is_none()
            && places.iter().rev().skip(2).all(|own| own.distance(next) > 1.5 * step_m);
        if !is_fit {
            break;
        }
        places.push(next);
        (at, way) = (next, turned);
    }
    places
}

/// The nodes of the quay in their order, which are none if the town has no use or no place for one.
pub fn lay(plan: &StreetPlan, land: &TownLand, reach: &Reach, network: &mut Network) -> Vec<usize> {
    let waters = &OPEN_M[..if plan.is_port { 2 } else { usize::from(!plan.is_village) }];
    let Some((at, open_m)) =
        waters.iter().find_map(|&open_m| Some((landing(plan, land, reach, open_m)?, open_m)))
    else {
        return Vec::new();
    };
    // The street comes down square to the shore.
    let behind = at - network.step_m * land.seaward(at);
    let inward = reach.way_from(reach.nearest(behind), network);
    let way = Vec::from_iter(
        [at].into_iter()
            .chain(inward.into_iter().skip_while(|own| own.distance(at) < 0.6 * network.step_m)),
    );
    lay_inward(network, Kind::Main, &way);
    let start = network.nodes_near(at, 2.0 * network.step_m).first().copied().unwrap_or(0);
    let mut nodes = vec![start];
    for side in [-1.0, 1.0] {
        let (places, first) =
            (walk(plan, land, network, (start, side), open_m), network.places.len());
        if !places.is_empty() {
            network.add(Kind::Quay, start, &places, None);
        }
        nodes.reverse();
        nodes.extend(first..network.places.len());
    }
    nodes
}
