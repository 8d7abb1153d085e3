//! `rivers`: a river network, cut into the ground.

use crate::prelude::*;
use landwright_water::Tracing;

node! {
    /// Finds the rivers, cuts their beds into the ground, and measures the water on it.
    ///
    /// Rivers are smooth lines, the same at every size. Their water never rises downstream and never lies
    /// under the ground: they cut through whatever dams them, and nothing is raised.
    pub struct Rivers("rivers", Global("use `amplify`, which finds rivers region by region")) {
        /// The ground.
        height: Field => unit("m"),
        /// A network to follow, with its own lattice, hollows and sea. One from `lakes` brings its lakes and its discharge.
        /// Left out, the node routes the water itself.
        drainage: Option<Arc<Flow>>,
        /// The area that must drain to a place for a river to start there. Left out, it is a thousandth of
        /// the world's, and at least 40 cells.
        catchment: Option<f64> => unit("m²") usual(1e5, 1e8) hard(0, 1e15),
        /// The part of the rain that reaches rivers.
        runoff: Field = 600 => unit("mm/yr") usual(50, 2000) hard(0, 1e5),
        /// Multiplies the natural width, which is 7 m × √discharge.
        width_factor: f32 = 1 => usual(0.5, 4) hard(0.01, 20),
        /// A river ends in a hollow deeper than this, or in one well below the sea, and cuts its way out of
        /// any other.
        deepest_hollow: f32 = 150 => unit("m") usual(20, 300) hard(0, 1e6),
        guided: Guided,
        lattice: AnyLattice,
    }
    outputs {
        /// The ground with the beds cut into it, in metres.
        height: Field,
        /// The depth of sea, lake or river, in metres; 0 on dry land.
        water: Water,
        /// The lines, downstream, with `discharge_m3s` at their mouths and what they flow `into`.
        rivers: Lines,
    }
    memory { |node| memory::filtering(node, [54.0, 24.0], true) }
    example on_hills!(4000 150 r#"
        [nodes.land]
        op = "expr"
        expr = "hills + 0.08 * y - 60"

        [nodes.eroded]
        op = "stream_power"
        height = "land"
        resolution = 256

        [nodes.streams]
        op = "rivers"
        height = "eroded"

        [outputs]
        height = "streams.height"
        water = "streams.water"
        rivers = "streams.rivers"
    "#)
}

impl Rivers {
    fn rehearse(self, cx: &Context) -> Result<()> {
        match ["resolution", "cells", "drawing"].into_iter().find(|key| cx.is_given(key)) {
            Some(key) if cx.is_given("drainage") => Err(cx.invalid(
                key,
                format!("`{key}` has no effect on rivers that follow a `drainage`"),
                "set it on the node that gives the drainage",
            )),
            _ => Ok(()),
        }
    }

    fn build(self, cx: &Context) -> Result<Watered> {
        let route = || {
            let domain = self.lattice.choose(&self.height, cx)?;
            let constraints = self.guided.constraints(cx);
            Flow::route(domain, &self.height, &constraints, Some(self.deepest_hollow), cx)
                .map(Arc::new)
        };
        on_flow!(&*self.drainage.clone().map_or_else(route, Ok)?, |flow| {
            let catchment_m2 = self.catchment.unwrap_or(flow.usual_catchment_m2());
            let tracing = Tracing {
                catchment_m2,
                width_factor: self.width_factor,
                springs: (&[], 0.0),
                runoff: &self.runoff,
            };
            flow.cut_rivers(&self.height, &tracing, cx)
        })
    }
}
