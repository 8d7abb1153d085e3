//! `drainage`: where water flows, and how much land drains through each cell.

use super::{Outlets, route};
use crate::cells::{AnyLattice, Cells, on_lattice};
use crate::shared::Guided;
use landwright_core::{Raster, Result};
use landwright_field::{Field, Resampling};
use landwright_graph::{Build, Context, Flow, node};
use std::sync::Arc;

node! {
    /// Where water flows, and the area that drains through each cell.
    ///
    /// Water runs down the steepest of eight directions, crosses flats, and leaves each hollow by its
    /// lowest pass, so the heights need no filling. It ends at the edge of the data or in the sea.
    pub struct Drainage("drainage", Global("use the `flow` output of `amplify`")) {
        /// The ground.
        height: Field => unit("m"),
        /// Water ends on the floor of a hollow deeper than this, or of one well below the sea. Left out, it
        /// leaves every hollow.
        deepest_hollow: Option<f32> => unit("m") usual(20, 300) hard(0, 1e6),
        outlets: Outlets,
        guided: Guided,
        lattice: AnyLattice,
    }
    outputs {
        /// Square metres, the cell's own included. A coarser request shows the greatest in each cell.
        area: Field,
        /// The network, for `rivers`.
        drainage: Arc<Flow>,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 150

        [nodes.land]
        op = "expr"
        expr = "hills + 0.08 * y - 60"

        [nodes.flow]
        op = "drainage"
        height = "land"

        [outputs]
        area = "flow"
    "#
}

impl Build for Drainage {
    type Output = (Field, Arc<Flow>);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        on_lattice!(self.lattice.choose(&self.height, cx)?, |lattice| self.run(lattice, cx))
    }
}

impl Drainage {
    fn run<T: Cells>(&self, lattice: T, cx: &Context) -> Result<(Field, Arc<Flow>)> {
        let ground = lattice.sample_one(&self.height, cx)?;
        let flow = route(cx, lattice, &ground, (&self.outlets, &self.guided), self.deepest_hollow)?;
        let area =
            Raster::new(ground.width, ground.height, flow.lattice.drained_m2(&flow.drainage));
        cx.holds(flow.drainage.bytes() + flow.is_sea.len());
        Ok((flow.lattice.field(area.into(), Resampling::Peaks, cx), Arc::new(T::flow(flow))))
    }
}
