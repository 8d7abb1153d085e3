//! `lakes`: nested basins with a water balance (Barnes, Callaghan and Wickert 2020).

use super::Losses;
use crate::prelude::*;

node! {
    /// Fills hollows with lakes, each until it spills by one outlet or evaporates all that reaches it.
    ///
    /// Lakes that rise to the pass between them merge. Give the node as `drainage` to `rivers`, whose
    /// rivers then run into and out of them. `amplify` has the same lakes built in. See docs/water.md.
    pub struct Lakes("lakes", Global("set `lakes = true` on `amplify`, which fills them region by region")) {
        /// The ground.
        height: Field => unit("m"),
        /// It falls on the land and on the lakes.
        rain: Field = 1000 => unit("mm/yr") usual(200, 3000) hard(0, 20_000),
        losses: Losses,
        /// Water crosses a shallower hollow without filling it.
        deepest_hollow: f32 = 10 => unit("m") usual(2, 100) hard(0, 1e6),
        guided: Guided,
        lattice: AnyLattice,
    }
    outputs {
        /// The ground, in metres. It is banked up where finer detail would let a lake leak.
        height: Field,
        /// The depth of sea or lake, in metres; 0 on dry land.
        water: Water,
        /// The depth of lakes alone, in metres.
        lake_depth: Field,
        /// 1 on the floor of a basin that has no outlet.
        salt_pan: Field,
        /// Their outlines, with the level and the balance of each.
        lakes: Areas,
        /// The network and its discharge, for `rivers`.
        drainage: Arc<Flow>,
    }
    memory { |node| memory::filtering(node, [116.0, 40.0], true) }
    example on_hills!(3000 150 r#"
        [nodes.ponds]
        op = "lakes"
        height = "hills + 300"
        evaporation = "300 + 0.3 * x"
        resolution = 256

        [nodes.picture]
        op = "relief"
        height = "ponds"
        water = "ponds.water"

        [outputs]
        preview = "picture"
        lakes = "ponds"
    "#)
}

impl Lakes {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let domain = self.lattice.choose(&self.height, cx)?;
        let constraints = self.guided.constraints(cx);
        let mut drainage =
            Flow::route(domain, &self.height, &constraints, Some(self.deepest_hollow), cx)?;
        on_flow!(&mut drainage, |flow| {
            flow.balance(&self.height, &self.losses.from(self.rain, true), cx)?;
            flow.keep(cx);
            let Watered { height, water, lake_depth, salt_pan, .. } =
                flow.cut(&self.height, fixed_lines(Paths::default()), cx);
            let lakes = flow.lakes(lake_depth.clone(), cx);
            Ok(Outputs { height, water, lake_depth, salt_pan, lakes, drainage: drainage.into() })
        })
    }
}
