//! `drainage`: where water flows, and how much land drains through each cell.

use super::{Outlets, route};
use crate::shared::Whole;
use landwright_core::Result;
use landwright_field::{Field, Resampling};
use landwright_graph::{Build, Context, Flow, node};
use std::sync::Arc;

node! {
    /// Where water flows, and the area that drains through each cell.
    ///
    /// Water runs down the steepest of eight directions, crosses flats, and leaves each hollow by its
    /// lowest pass, so the heights need no filling. It ends at the edge of the data or in the sea.
    pub struct Drainage("drainage", version 1, Global("use the `flow` output of `amplify`")) {
        /// The ground.
        height: Field => unit("m"),
        /// Water ends on the floor of a hollow deeper than this, or of one well below the sea. Left out, it
        /// leaves every hollow.
        deepest_hollow: Option<f32> => unit("m") usual(20, 300) hard(0, 1e6),
        outlets: Outlets,
        whole: Whole,
    }
    outputs {
        /// Square metres, the cell's own included. A coarser request shows the greatest in each cell.
        area: Field,
        /// The network, for `rivers`.
        network: Arc<Flow>,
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
        let (grid, ground) = self.whole.sample(&self.height, cx)?;
        let flow = route(cx, grid, &ground, &self.outlets, self.deepest_hollow);
        let area = cx.layer(grid, flow.drainage.area(grid.spacing_m()), Resampling::Peaks);
        cx.holds(flow.drainage.bytes() + flow.is_sea.len());
        Ok((Field::layer(area), Arc::new(flow)))
    }
}
