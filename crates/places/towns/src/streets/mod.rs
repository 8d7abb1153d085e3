//! Agents that lay streets (after Lechner, Watson, Wilensky and Felsen 2003).
//!
//! Main roads come first, by the cheapest ways from the gates. Extenders then reach land that no street serves, and
//! connectors add short cuts.

mod agents;
mod reach;

pub use reach::Reach;

use crate::network::{Kind, Network};
use crate::{TownLand, convex};
use agents::Agents;
use glam::DVec2;
use landwright_core::hash::Dice;
use landwright_core::{Error, Result, Segment};

/// People for each square metre, as in a walled town.
const DENSITY: f64 = 0.012;

/// What is asked of a town.
#[derive(Clone, Copy, Debug)]
pub struct StreetPlan {
    pub centre: DVec2,
    pub population: usize,
    /// From 0 for medieval to 1 for a grid.
    pub order: f64,
    /// The direction of the grid's first axis.
    pub axis: DVec2,
    pub block_m: f64,
    /// The greatest rise for each metre.
    pub grade: f64,
    /// The main roads, where the country has none.
    pub gates: usize,
    pub seed: u64,
}

fn radius_m(population: usize) -> f64 {
    (population as f64 / DENSITY / std::f64::consts::PI).sqrt().max(70.0)
}

/// How far from a town's centre its main roads end.
pub fn rim_m(population: usize) -> f64 {
    1.5 * radius_m(population) + 300.0
}

impl StreetPlan {
    pub fn radius_m(&self) -> f64 {
        radius_m(self.population)
    }

    fn rim_m(&self) -> f64 {
        rim_m(self.population)
    }

    /// A block is a whole number of them.
    fn step_m(&self) -> f64 {
        self.block_m / (self.block_m / 15.0).round()
    }

    /// In steps along the grid's axes.
    fn on_grid(&self, at: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(at - self.centre), self.axis.perp_dot(at - self.centre))
            / self.step_m()
    }

    /// Whether a line through a place, along one of the grid's axes, is one of its streets.
    fn is_grid_line(&self, at: DVec2, way: DVec2) -> bool {
        let across = if self.axis.dot(way).abs() > self.axis.perp_dot(way).abs() {
            self.on_grid(at).y
        } else {
            self.on_grid(at).x
        };
        across.round() % (self.block_m / self.step_m()).round() == 0.0
    }
}

/// The parts of roads that lie beyond the rim.
pub fn outside(plan: &StreetPlan, roads: &[Segment]) -> Vec<Segment> {
    let beyond = |road: &Segment, along: f64| {
        DVec2::from(road.at(along).position_m).distance(plan.centre) >= plan.rim_m()
    };
    // From its end on, as far as the rim.
    let part = |road: Segment| {
        let (mut inner, mut outer) = (road.nearest(plan.centre.into()).0, 1.0);
        for _ in 0..40 {
            let middle = 0.5 * (inner + outer);
            *if beyond(&road, middle) { &mut outer } else { &mut inner } = middle;
        }
        beyond(&road, 1.0).then(|| Segment { from: road.at(outer), to: road.to })
    };
    let parts = |&road: &Segment| match beyond(&road, road.nearest(plan.centre.into()).0) {
        true => [Some(road), None],
        false => [road, Segment { from: road.to, to: road.from }].map(part),
    };
    roads.iter().flat_map(parts).flatten().collect()
}

/// Follows a way inward until it meets a street.
fn lay_inward(network: &mut Network, kind: Kind, way: &[DVec2]) {
    let meeting = way.iter().enumerate().find_map(|(index, &at)| {
        Some((index, *network.nodes_near(at, 1.4 * network.step_m).first()?))
    });
    if let Some((last @ 1.., node)) = meeting {
        let is_apart = network.places[node].distance(way[last]) > 0.5 * network.step_m;
        let places: Vec<DVec2> =
            way[..last + usize::from(is_apart)].iter().rev().copied().collect();
        network.add(kind, node, &places, None);
    }
}

pub fn lay(plan: &StreetPlan, land: &TownLand, roads: &[Segment]) -> Result<(Network, Reach)> {
    let mut reach = Reach::new(plan, land).ok_or_else(|| {
        Error::input("there is no dry land here for a town", "give it a `center` on land")
    })?;
    let (mut network, mut dice) = (Network::new(reach.centre(), plan.step_m()), Dice(plan.seed));
    let ends = outside(plan, roads).into_iter().map(|road| DVec2::from(road.from.position_m));
    let gates: Vec<DVec2> =
        ends.filter(|at| at.distance(plan.centre) < plan.rim_m() + 0.01).collect();
    for &gate in &gates {
        let mut way = reach.way_from(reach.nearest(gate), &network);
        if way[0].distance(gate) < 1.5 * network.step_m && way.len() > 2 {
            way.splice(..2, [gate].into_iter().chain(network.between(gate, way[2])));
        }
        lay_inward(&mut network, Kind::Main, &way);
    }
    if network.ways.is_empty() {
        for gate in reach.gates(plan, &mut dice) {
            let way = reach.way_from(gate, &network);
            lay_inward(&mut network, Kind::Main, &way);
        }
    }
    if network.ways.is_empty() {
        let help = "give the town a `center` on wider land";
        return Err(Error::input("there is no room here for a street", help));
    }
    reach.settle(plan, |at| {
        network
            .pieces_near(at, 10.0)
            .any(|(nodes, _)| convex::to_piece(network.ends(nodes), at) < 10.0)
    });
    let mut agents = Agents { plan, land, reach: &reach, network, dice };
    agents.run();
    Ok((agents.network, reach))
}
