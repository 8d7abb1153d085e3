//! `drainage`: where water flows, and how much land drains through each cell.

use crate::prelude::*;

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
        guided: Guided,
        lattice: AnyLattice,
    }
    outputs {
        /// Square metres, the cell's own included. A coarser request shows the greatest in each cell.
        area: Field,
        /// The network, for `rivers`.
        drainage: Arc<Flow>,
    }
    memory { |node| memory::simulated(node, [17.0, 14.0]) }
    example on_hills!(4000 150 r#"
        [nodes.land]
        op = "expr"
        expr = "hills + 0.08 * y - 60"

        [nodes.flow]
        op = "drainage"
        height = "land"

        [outputs]
        area = "flow"
    "#)
}

impl Drainage {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let domain = self.lattice.choose(&self.height, cx)?;
        let constraints = self.guided.constraints(cx);
        let mut drainage =
            Flow::route(domain, &self.height, &constraints, self.deepest_hollow, cx)?;
        let area =
            on_flow!(&mut drainage, |flow| flow.area(&self.height, cx).inspect(|_| flow.keep(cx)))?;
        Ok(Outputs { area, drainage: drainage.into() })
    }
}
