//! `settle`: the sea's level, the highest point and the lakes of eroded land.

use crate::prelude::*;
use landwright_landforms::settle::{Settling, summit};
use landwright_sketch::sculpt::{Sculpted, Traces};

node! {
    /// Raises the sea into the valleys until a share of the map is land, stretches that to a height, and sinks basins for lakes.
    ///
    /// It goes between erosion and `amplify`, which fills the basins if its `lakes` is true. That also keeps its detail to
    /// `highest`, if nothing but `sculpt` stands between the two.
    pub struct Settle("settle", Global("add to the heights and multiply them with `expr`")) {
        /// The eroded ground.
        height: Field => unit("m"),
        /// The share of the map that stays land: one number, such as that of `landmass`. Left out or at 1, the sea stays where it is.
        land_share: Option<Field> => hard(0, 1),
        /// The height of the highest summit. Left out, the land keeps its own.
        highest: Option<f32> => unit("m") usual(100, 6000) hard(1, 30_000),
        /// From none to a lake in most large valleys.
        lakes: f32 = 0 => hard(0, 1),
        whole: Whole,
        salt: Seed,
    }
    outputs {
        /// The ground, in metres.
        height: Sculpted,
    }
    memory { |node| memory::filtering(node, [48.0, 8.0], true) }
    example on_hills!(4000 300 r#"
        [nodes.settled]
        op = "settle"
        height = "hills"
        land_share = 0.7
        highest = 900
        lakes = 0.3
        resolution = 128

        [outputs]
        height = "settled"
    "#)
}

impl Settle {
    fn build(self, cx: &Context) -> Result<Sculpted> {
        let varies = || {
            cx.invalid("land_share", "`land_share` varies from place to place", "give one number")
        };
        let land_share =
            self.land_share.map(|share| share.as_constant().ok_or_else(varies)).transpose()?;
        if land_share.is_none_or(|share| share == 1.0)
            && self.highest.is_none()
            && self.lakes == 0.0
        {
            return Ok(self.height.into());
        }
        let settling =
            Settling { land_share, highest_m: self.highest, lakes: self.lakes, seed: self.salt.0 };
        let (grid, before) = self.whole.sample(&self.height, cx)?;
        let shown = cx.frame.grid(cx.frame.size_of(&grid));
        let after = settling.apply(cx.engine.cpu, [&grid, &shown], &before);
        cx.holds(2 * after.bytes());
        let held = self.highest.and_then(|highest_m| {
            summit([&grid, &shown], &after)
                .map(|(at, fall)| Arc::new(Traces::of_summit(at, highest_m, fall)))
        });
        Ok(Sculpted { traces: held, ..cx.changed(&self.height, grid, before, after.into()).into() })
    }
}
