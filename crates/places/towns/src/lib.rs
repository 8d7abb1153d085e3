//! Towns: streets that agents lay, the walls, quays and lots along them, the buildings on those, and the fields around.

pub mod buildings;
mod charter;
mod convex;
mod defences;
mod features;
mod fields;
mod founding;
mod harbour;
mod land;
mod lots;
mod names;
mod network;
mod reserves;
mod streets;
mod works;

pub use charter::{Charter, Exit};
pub use convex::strip;
pub use defences::{Defences, Gate, Tower, WALL_M};
pub use fields::{Crop, Parcel};
pub use founding::{MOST_PEOPLE, Settled, town_bounds};
pub use harbour::{Harbour, Ship};
pub use land::TownLand;
pub use lots::{Lot, Zone};
pub use names::{District, Place, PlaceKind};
pub use network::{Kind, Street};
pub use streets::{StreetPlan, rim_m};
pub use works::mark_line;

use buildings::{Building, Style};
use glam::DVec2;
use landwright_core::{Result, Segment};
use streets::Layout;

#[derive(Clone)]
pub struct Town {
    pub name: String,
    pub population: usize,
    pub style: Style,
    /// Whether its houses stand apart.
    pub is_village: bool,
    pub centre: DVec2,
    /// That of a disc as large as it is.
    pub radius_m: f64,
    pub streets: Vec<Street>,
    /// The country's roads, from where the streets end.
    pub approaches: Vec<Segment>,
    pub exits: Vec<Exit>,
    /// The middle and the radius of the ring where they do.
    pub rim: (DVec2, f64),
    pub walls: Defences,
    pub castle: Defences,
    pub harbour: Harbour,
    pub lots: Vec<Lot>,
    pub fields: Vec<Parcel>,
    /// These two are empty until it is named.
    pub districts: Vec<District>,
    pub places: Vec<Place>,
    /// Empty until they are raised.
    pub buildings: Vec<Building>,
}

impl Town {
    /// `roads` are those of the country around.
    pub fn lay_out(plan: &StreetPlan, land: &TownLand, roads: &[Segment]) -> Result<Self> {
        let mut layout = streets::lay(plan, land, roads)?;
        let (streets, approaches) = (
            layout.network.graded(land, plan.grade),
            streets::outside((plan.centre, plan.rim_m()), roads),
        );
        let harbour = Harbour::new(plan, land, &layout);
        layout.reserves.extend(harbour.rings());
        let lots = lots::cut(plan, land, &layout, &streets);
        let fields = fields::enclose(plan, land, &layout, (&lots, &approaches));
        let Layout { network, walls, castle, .. } = layout;
        Ok(Self {
            name: String::new(),
            population: plan.population,
            style: plan.style,
            is_village: plan.is_village,
            centre: network.places[0],
            radius_m: plan.radius_m(),
            streets,
            approaches,
            exits: Vec::new(),
            rim: (plan.centre, plan.rim_m()),
            walls,
            castle,
            harbour,
            lots,
            fields,
            districts: Vec::new(),
            places: Vec::new(),
            buildings: Vec::new(),
        })
    }

    /// The parts of some roads that its streets do not replace.
    pub fn beyond_streets(&self, roads: &[Segment]) -> Vec<Segment> {
        streets::outside(self.rim, roads)
    }

    /// Those of the town and of its castle.
    pub fn defences(&self) -> [&Defences; 2] {
        [&self.walls, &self.castle]
    }
}
