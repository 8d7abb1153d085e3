//! `amplify` on a whole planet, where it finds the water and adds no detail.

use super::{Amplify, SHALLOWEST_LAKE_M};
use crate::cells::{Cells, Domain, on_lattice};
use crate::water::rivers::{cut_rivers, usual_catchment_m2};
use crate::water::{lakes, route};
use landwright_core::{Raster, Result};
use landwright_field::Resampling;
use landwright_graph::{Build, Context};
use landwright_terrain::rivers::Settings;

impl Amplify {
    pub(super) fn on_planet(&self, cx: &Context) -> Result<<Self as Build>::Output> {
        on_lattice!(Domain::of(None, &self.height, cx)?, |lattice| self.find_water(lattice, cx))
    }

    fn find_water(&self, lattice: impl Cells, cx: &Context) -> Result<<Self as Build>::Output> {
        let ground = lattice.sample_one(&self.height, cx)?;
        let deepest_m =
            self.deepest_hollow.unwrap_or(if self.lakes { SHALLOWEST_LAKE_M } else { 1000.0 });
        let mut flow = route(cx, lattice, &ground, (&self.outlets, &self.guided), Some(deepest_m))?;
        lakes::balance(&mut flow, &ground, (&self.rain, &self.losses), self.lakes, cx)?;
        let settings = Settings {
            catchment_m2: self.catchment.unwrap_or(0.3 * usual_catchment_m2(&flow.lattice)),
            width_factor: self.width_factor,
            channels: &flow.channels,
            springs: &[],
        };
        let balance = flow.water.as_ref().expect("it was just worked out");
        let ([height, water, lake_depth, salt], rivers) =
            cut_rivers(&flow, (&self.height, &ground), balance, &settings, cx);
        let area =
            Raster::new(ground.width, ground.height, flow.lattice.drained_m2(&flow.drainage));
        let area = flow.lattice.field(area.into(), Resampling::Peaks, cx);
        let (areas, [wear, deposit, soil]) = (
            lakes::areas(flow.shores.clone(), lake_depth.clone(), cx),
            [0.0, 0.0, 1.0].map(Into::into),
        );
        Ok((
            height,
            water,
            rivers,
            wear,
            deposit,
            area,
            soil,
            areas,
            lake_depth,
            salt,
            self.height.clone(),
        ))
    }
}
