//! Towns: streets that agents lay, the lots along them, and the buildings on those.

pub mod buildings;
mod convex;
mod features;
mod founding;
mod land;
mod lots;
mod network;
mod streets;
mod works;

pub use founding::{MOST_PEOPLE, Settled, town_bounds};
pub use land::TownLand;
pub use lots::{Lot, Zone};
pub use network::{Kind, Street};
pub use streets::{StreetPlan, rim_m};
pub use works::mark_line;

use buildings::Building;
use glam::DVec2;
use landwright_core::{Result, Segment};

#[derive(Clone)]
pub struct Town {
    pub name: String,
    pub population: usize,
    pub centre: DVec2,
    /// That of a disc as large as it is.
    pub radius_m: f64,
    pub streets: Vec<Street>,
    /// The country's roads, from where the streets end.
    pub approaches: Vec<Segment>,
    pub lots: Vec<Lot>,
    /// Empty until they are raised.
    pub buildings: Vec<Building>,
}

impl Town {
    /// `roads` are those of the country around.
    pub fn lay_out(plan: &StreetPlan, land: &TownLand, roads: &[Segment]) -> Result<Self> {
        let (network, reach) = streets::lay(plan, land, roads)?;
        let (streets, centre) = (network.graded(land, plan.grade), network.places[0]);
        let lots = lots::cut(plan, land, (&network, &streets), &reach);
        Ok(Self {
            name: String::new(),
            population: plan.population,
            centre,
            radius_m: plan.radius_m(),
            approaches: streets::outside(plan, roads),
            streets,
            lots,
            buildings: Vec::new(),
        })
    }
}
