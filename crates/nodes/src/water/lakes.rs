//! `lakes`: nested basins with a water balance (Barnes, Callaghan and Wickert 2020).

use super::beds::cut_beds;
use super::{Losses, Outlets, budget, outlines, route};
use crate::cells::{AnyLattice, Cells, on_lattice};
use crate::shared::Guided;
use landwright_core::{Paths, Raster, Result};
use landwright_field::Field;
use landwright_graph::{Areas, Build, Context, Flow, Lines, Routed, node};
use landwright_terrain::lakes::{Shores, Water};
use std::sync::Arc;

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
        outlets: Outlets,
        guided: Guided,
        lattice: AnyLattice,
    }
    outputs {
        /// The ground, in metres. It is banked up where finer detail would let a lake leak.
        height: Field,
        /// The depth of sea or lake, in metres; 0 on dry land.
        water: Field,
        /// The depth of lakes alone, in metres.
        lake_depth: Field,
        /// 1 on the floor of a basin that has no outlet.
        salt_pan: Field,
        /// Their outlines, with the level and the balance of each.
        lakes: Areas,
        /// The network and its discharge, for `rivers`.
        drainage: Arc<Flow>,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 3000
        amplitude = 150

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
    "#
}

impl Build for Lakes {
    type Output = (Field, Field, Field, Field, Areas, Arc<Flow>);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        on_lattice!(self.lattice.choose(&self.height, cx)?, |lattice| self.run(lattice, cx))
    }
}

impl Lakes {
    fn run<T: Cells>(&self, lattice: T, cx: &Context) -> Result<<Self as Build>::Output> {
        let ground = lattice.sample_one(&self.height, cx)?;
        let mut flow =
            route(cx, lattice, &ground, (&self.outlets, &self.guided), Some(self.deepest_hollow))?;
        balance(&mut flow, &ground, (&self.rain, &self.losses), true, cx)?;
        let lakes: (Lines, _) = (Arc::new(Arc::new(Paths::default())), flow.shores.clone());
        let [height, water, depth, salt] =
            cut_beds(cx, self.height.clone(), lakes, &flow.lattice, &flow.is_sea);
        let areas = areas(flow.shores.clone(), depth.clone(), cx);
        Ok((height, water, depth, salt, areas, Arc::new(T::flow(flow))))
    }
}

/// Works out the water of `flow`.
pub fn balance<T: Cells>(
    flow: &mut Routed<T>,
    ground: &Raster,
    (rain, losses): (&Field, &Losses),
    has_lakes: bool,
    cx: &Context,
) -> Result<()> {
    let samples = flow.lattice.sample(&losses.fields(rain), cx)?;
    let budget = budget(&samples, losses.seepage, has_lakes);
    let water = cx.shared(|| {
        Ok(Water::new(&flow.lattice, &ground.values, &flow.drainage.network, &flow.is_sea, budget))
    })?;
    flow.shores = water.shores(&flow.lattice).map(Arc::new);
    cx.holds(
        flow.drainage.bytes()
            + water.bytes()
            + flow.shores.as_ref().map_or(0, |shores| shores.bytes),
    );
    flow.water = Some(water);
    Ok(())
}

/// The outlines of a bounded world's lakes.
pub fn areas(shores: Option<Arc<Shores>>, depth: Field, cx: &Context) -> Areas {
    let origin_m = cx.frame.grid(1).lattice.origin_m;
    Arc::new(move |window, engine| {
        let lakes = shores
            .as_ref()
            .map(|shores| outlines::lakes(shores, origin_m, |_| true, (&depth, window, engine)));
        Ok(Arc::new(lakes.transpose()?.unwrap_or_default()))
    })
}
