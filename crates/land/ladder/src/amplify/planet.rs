//! A whole planet, on which the water is found and no detail is added.

use super::SHALLOWEST_LAKE_M;
use crate::{Amplification, Amplified};
use landwright_core::Result;
use landwright_graph::Context;
use landwright_landforms::Domain;
use landwright_water::{Flow, Tracing, Watered, on_flow};

impl Amplification {
    pub(super) fn on_planet(&self, cx: &Context) -> Result<Amplified> {
        let (bare, domain) = (self.height.clone(), Domain::of(None, &self.height, cx)?);
        let deepest_m = self.deepest_hollow_m.unwrap_or(if self.supply.has_lakes {
            SHALLOWEST_LAKE_M
        } else {
            1000.0
        });
        on_flow!(
            &mut Flow::route(domain, &bare, &self.constraints, Some(deepest_m), cx)?,
            |routed| {
                routed.balance(&bare, &self.supply, cx)?;
                let catchment_m2 = self.catchment_m2.unwrap_or(0.3 * routed.usual_catchment_m2());
                let tracing = Tracing {
                    catchment_m2,
                    width_factor: self.width_factor,
                    springs: (&[], 0.0),
                    runoff: &self.supply.rain,
                };
                let Watered { height, water, lake_depth, salt_pan, rivers } =
                    routed.cut_rivers(&bare, &tracing, cx)?;
                let (flow, lakes) = (routed.area(&bare, cx)?, routed.lakes(lake_depth.clone(), cx));
                let [wear, deposit, soil, scree] = [0.0, 0.0, 1.0, 0.0].map(Into::into);
                routed.keep(cx);
                Ok(Amplified {
                    bare: bare.clone(),
                    height,
                    water,
                    wear,
                    deposit,
                    flow,
                    soil,
                    scree,
                    lake_depth,
                    salt_pan,
                    rivers,
                    lakes,
                })
            }
        )
    }
}
