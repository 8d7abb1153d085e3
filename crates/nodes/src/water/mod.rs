//! Nodes in which water flows over the whole world.

pub mod delta;
pub mod drainage;
pub mod fill;
pub mod lakes;
pub mod meander;
pub mod river_from;
pub mod rivers;
pub mod stream_power;

use crate::prelude::*;
use landwright_water::{Supply, Valleys};

params! {
    /// What takes water away.
    pub struct Losses {
        /// From open water. With `rain`, it sets what dry land gives to rivers. Left out, 40% of the rain
        /// evaporates everywhere, and every lake spills.
        evaporation: Option<Field> => unit("mm/yr") usual(300, 2500) hard(0, 20_000),
        /// The depth of water that sinks through a river's bed, where evaporation far exceeds the rain. With it
        /// a river may dry up on its way.
        seepage: f32 = 0 => unit("m/yr") usual(0, 500) hard(0, 1e5),
    }
}

impl Losses {
    pub fn from(self, rain: Field, has_lakes: bool) -> Supply {
        Supply { rain, evaporation: self.evaporation, seepage_m: self.seepage, has_lakes }
    }
}

params! {
    /// The ground under rivers that a node moves.
    pub struct UnderRivers {
        /// The ground without its river beds: the `bare` of `amplify`, or what `rivers` was given.
        height: Field => unit("m"),
        /// The depth of lakes on it, which is kept in `water`.
        lake_depth: Field = 0 => unit("m"),
        outlets: Outlets,
        whole: Whole,
    }
}

impl UnderRivers {
    fn valleys(self, cx: &Context) -> Valleys {
        let Self { height, lake_depth, outlets, whole: Whole { resolution } } = self;
        Valleys { height, lake_depth, has_sea: outlets.sea && cx.frame.has_sea, resolution }
    }
}
