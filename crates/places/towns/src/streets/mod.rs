//! Agents that lay streets (after Lechner, Watson, Wilensky and Felsen 2003).
//!
//! Main roads come first, by the cheapest ways from the gates. Extenders then reach land that no street serves, and
//! connectors add short cuts.

mod agents;
mod precincts;
mod quay;
mod reach;

pub use reach::Reach;

use crate::buildings::Style;
use crate::network::{Kind, Network};
use crate::reserves::Reserves;
use crate::{Defences, Lot, TownLand, convex};
use agents::Agents;
use glam::DVec2;
use landwright_core::hash::Dice;
use landwright_core::{Error, Result, Segment};

/// People for each square metre, as in a walled town, and in a village.
const DENSITY: f64 = 0.012;
const VILLAGE_DENSITY: f64 = 0.004;

/// A place is a village up to the first population, has walls from the second, and a castle from the third.
pub(crate) const VILLAGE_PEOPLE: usize = 1100;
const WALLED_PEOPLE: usize = 1800;
const CASTLE_PEOPLE: usize = 6000;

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
    pub style: Style,
    /// Whether its houses stand apart, among their gardens and barns.
    pub is_village: bool,
    pub has_walls: bool,
    pub has_castle: bool,
    /// Whether it must have a quay. Any other town has one only by wide water.
    pub is_port: bool,
    pub seed: u64,
}

/// The streets, and all that they were laid around.
pub struct Layout {
    pub network: Network,
    pub reach: Reach,
    /// The rank at which the old core ends, and the suburbs start.
    pub core: f64,
    pub walls: Defences,
    pub castle: Defences,
    /// Those of the castle and the temples, which come before all others.
    pub lots: Vec<Lot>,
    /// The nodes along the quay.
    pub quay: Vec<usize>,
    pub reserves: Reserves,
}

fn radius_m(population: usize) -> f64 {
    (population as f64 / DENSITY / std::f64::consts::PI).sqrt().max(70.0)
}

/// How far from a town's centre its main roads end.
pub fn rim_m(population: usize) -> f64 {
    1.5 * radius_m(population) + 300.0
}

impl StreetPlan {
    /// What a place of this size usually is, in a style.
    pub fn usual(population: usize, style: Style, seed: u64) -> Self {
        Self::of_kind(population, population <= VILLAGE_PEOPLE, style, seed)
    }

    pub(crate) fn of_kind(population: usize, is_village: bool, style: Style, seed: u64) -> Self {
        let (order, block_m) = style.layout();
        Self {
            centre: DVec2::ZERO,
            population,
            order: if is_village { 0.0 } else { order },
            axis: convex::way(0.25 * f64::from(landwright_core::hash::unit(seed))),
            block_m: if is_village { 1.75 * block_m } else { block_m },
            grade: 0.14,
            gates: 4,
            style,
            is_village,
            has_walls: population >= WALLED_PEOPLE,
            has_castle: population >= CASTLE_PEOPLE,
            is_port: false,
            seed,
        }
    }

    pub fn radius_m(&self) -> f64 {
        radius_m(self.population)
            * if self.is_village { (DENSITY / VILLAGE_DENSITY).sqrt() } else { 1.0 }
    }

    pub fn rim_m(&self) -> f64 {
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
pub fn outside((centre, rim_m): (DVec2, f64), roads: &[Segment]) -> Vec<Segment> {
    let beyond = |road: &Segment, along: f64| {
        DVec2::from(road.at(along).position_m).distance(centre) >= rim_m
    };
    // From its end on, as far as the rim.
    let part = |road: Segment| {
        let (mut inner, mut outer) = (road.nearest(centre.into()).0, 1.0);
        for _ in 0..40 {
            let middle = 0.5 * (inner + outer);
            *if beyond(&road, middle) { &mut outer } else { &mut inner } = middle;
        }
        beyond(&road, 1.0).then(|| Segment { from: road.at(outer), to: road.to })
    };
    let parts = |&road: &Segment| match beyond(&road, road.nearest(centre.into()).0) {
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

pub fn lay(plan: &StreetPlan, land: &TownLand, roads: &[Segment]) -> Result<Layout> {
    let mut reach = Reach::new(plan, land).ok_or_else(|| {
        Error::input("there is no dry land here for a town", "give it a `center` on land")
    })?;
    let (mut network, mut dice) = (Network::new(reach.centre(), plan.step_m()), Dice(plan.seed));
    let quay = quay::lay(plan, land, &reach, &mut network);
    let quays = network.ways.len();
    let ends = outside((plan.centre, plan.rim_m()), roads)
        .into_iter()
        .map(|road| DVec2::from(road.from.position_m));
    let gates: Vec<DVec2> =
        ends.filter(|at| at.distance(plan.centre) < plan.rim_m() + 0.01).collect();
    for &gate in &gates {
        let mut way = reach.way_from(reach.nearest(gate), &network);
        if way[0].distance(gate) >= 1.5 * network.step_m {
            // The country's road crosses water that is too wide for the town's own bridges.
            way.splice(..0, [gate].into_iter().chain(network.between(gate, way[0])));
        } else if way.len() > 2 {
            way.splice(..2, [gate].into_iter().chain(network.between(gate, way[2])));
        }
        lay_inward(&mut network, Kind::Main, &way);
    }
    if network.ways.len() == quays {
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
    let core = if plan.has_walls { dice.within(0.6, 0.82) } else { 1.0 };
    let mut layout = Layout {
        network,
        reach,
        core,
        walls: Defences::default(),
        castle: Defences::default(),
        lots: Vec::new(),
        quay,
        reserves: Reserves::default(),
    };
    layout.set_aside(plan, land, &mut dice);
    let Layout { network, reach, reserves, .. } = &mut layout;
    Agents { plan, land, reach, reserves, core, network, dice }.run();
    Ok(layout)
}
