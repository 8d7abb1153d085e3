//! `region`: a planet's people, in a region of it.

use super::BOUNDED;
use super::names::Published;
use super::settled_land::{self, SettledLand, cells};
use crate::prelude::*;
use landwright_society::cells::MOST_CELLS;

node! {
    /// Carries a planet's atlas to the region that `[world]` names, and adds smaller towns, sites and roads.
    ///
    /// Realms, towns, ids and names stay as they are, and overlapping regions agree on what they add. On a whole planet,
    /// or in a flat world, it hands the atlas on. See docs/planets.md.
    pub struct Region("region", Global(BOUNDED)) {
        /// From `names`. It is built on the whole planet, with its edits.
        atlas: Arc<Atlas> => on_planet(),
        land: SettledLand,
        /// Cells across the region.
        resolution: usize = 384 => usual(256, 768) hard(8, MOST_CELLS as u32),
        salt: Seed,
    }
    outputs {
        /// That of the region.
        atlas: Arc<Atlas>,
        /// The planet's settlements there, and the smaller ones.
        settlements: Points,
        /// The roads and sea lanes.
        roads: Lines,
        /// The land of each realm.
        realms: Areas,
        /// The land of each province.
        provinces: Areas,
        /// The land of each culture.
        cultures: Areas,
        /// The ruins and caves.
        sites: Points,
    }
    memory { settled_land::memory }
    example r#"
        [world]
        planet = 400000
        center = [30, 10]
        extent = 200000

        [nodes]
        crust = { op = "simplex", wavelength = 500000, amplitude = 900, octaves = 6 }
        land = { op = "amplify", height = "crust + 150", resolution = 48, planet_rivers = true }
        towns = { op = "settlements", land = "land", count = 60, resolution = 128 }
        realms = { op = "realms", atlas = "towns" }
        roads = { op = "roads", atlas = "realms" }
        near = { op = "region", atlas = "roads", land = "land", resolution = 64 }

        [outputs]
        height = "land"
        settlements = "near"
        roads = "near"
    "#
}

impl Region {
    fn build(self, cx: &Context) -> Result<Published> {
        let Some(map) = cx.frame.planet.filter(|planet| !planet.is_whole()) else {
            return Ok(Published::of(self.atlas, cx));
        };
        let (country, survey) =
            self.land.survey(cells(self.resolution, cx)?, None, self.salt.0, cx)?;
        let region = landwright_society::region::Region {
            planet: &self.atlas,
            map,
            survey: &survey,
            seed: self.salt.0,
        };
        let society = region.society(&country, cx)?;
        Ok(Published::of(Arc::new(Atlas { country, survey: survey.into(), society }), cx))
    }
}
