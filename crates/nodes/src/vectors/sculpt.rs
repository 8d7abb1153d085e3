//! `sculpt`: local changes to finished land. The guide is docs/directing.md.

use crate::prelude::*;
use landwright_core::limits::MAX_SIDE;
use landwright_sketch::sculpt::{Sculpted, Stroke, sculpt};

/// The cells across the world, for ground that has no lattice of its own. It is that of `amplify`'s root.
const USUAL_RESOLUTION: usize = 256;

node! {
    /// Peaks, ridges and valleys, and ground that is raised, flattened or smoothed, on land that is already eroded.
    ///
    /// Give it as `height` to `amplify`, with no formula or node between. The new forms then get the same detail as their
    /// surroundings, and meet their heights at every size. Its reach is 4 of the root's cells beyond a stroke's edge, which is
    /// under 1 km in `island`. Further off no sample changes by a bit, except along water that must flow otherwise.
    /// See docs/directing.md.
    pub struct Sculpt("sculpt", Global("use `stamp` and `mask`, which shape any place")) {
        /// The ground to sculpt.
        height: Sculpted => unit("m"),
        /// Each has `points` in metres and a `kind`: `peak`, `ridge`, `valley`, `raise`, `flatten` or `smooth`. Its `height` and
        /// its `width` are one number, or one for each point. They are applied in order.
        features: Option<Vec<Stroke>>,
        /// Cells across the world on this node's own lattice. Left out, they are those of the file or
        /// simulation that the ground comes from, or else 256. No stroke is narrower than 2½ of them.
        resolution: Option<usize> => usual(64, 1024) hard(1, MAX_SIDE as u32),
        salt: Seed,
    }
    outputs {
        /// The sculpted ground, in metres.
        height: Sculpted,
    }
    memory { |node| Need { sample_bytes: 16.0, ..memory::simulation(node, memory::lattice(node, Some(256.0)), [84.0, 16.0]) } }
    example on_hills!(4000 120 r#"
        [nodes.sculpted]
        op = "sculpt"
        height = "hills + 300"
        resolution = 64

        [nodes.sculpted.features]
        horn = { kind = "peak", points = [2400, 5600], height = 1300, width = 4000 }
        spine = { kind = "ridge", points = [[4500, 6500], [6200, 4800], [6600, 2500]], height = [800, 950, 600], width = 2400 }
        camp = { kind = "flatten", points = [2600, 2000], width = 700 }

        [nodes.land]
        op = "amplify"
        height = "sculpted"
        freedom = 1
        weathering = 8

        [outputs]
        height = "land"
    "#)
}

impl Sculpt {
    fn build(self, cx: &Context) -> Result<Sculpted> {
        let Some(strokes) = self.features.filter(|strokes| !strokes.is_empty()) else {
            return Ok(self.height);
        };
        let grid = cx.lattice_or(self.resolution, &self.height.fields[0], USUAL_RESOLUTION)?;
        sculpt(self.height, &strokes, (grid, self.salt.0), cx)
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        let grid = cx.frame.with_margin(cx.frame.size);
        self.features.iter().flatten().try_for_each(|stroke| stroke.check(&grid))
    }
}
