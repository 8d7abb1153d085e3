//! `meander`: channels that move by their curvature (Howard and Knutson 1984).

use super::beds::Valleys;
use crate::shared::Masked;
use landwright_core::{Paths, Result};
use landwright_field::Field;
use landwright_graph::{Build, Context, Lines, Seed, node};
use landwright_terrain::rivers::Meandering;
use std::sync::Arc;

/// The rivers may be this many of their own widths long, in all.
const MOST_WIDTHS: f64 = 2e6;

node! {
    /// Lets rivers wander across their flood plains, cut off their loops and leave oxbow lakes.
    ///
    /// They move only where they fall by less than 2%, and only over the valley's floor. Confluences stay
    /// where they are, no river crosses another, and water still never rises downstream.
    pub struct Meander("meander", version 1, Global("the rivers of `amplify` bend by themselves; remove this node")) {
        /// The rivers to move.
        rivers: Lines,
        valleys: Valleys,
        /// Ground that stands higher than this above a river is the side of its valley.
        valley_height: f32 = 6 => unit("m") usual(2, 20) hard(0, 1e4),
        /// From one bend to the next on the same side, in widths of the river.
        wavelength: f64 = 12 => unit("widths") usual(8, 16) hard(8, 40),
        /// The age of the bends. The first loops are cut off after about 350.
        steps: usize = 550 => usual(250, 1500) hard(0, 10_000),
        masked: Masked,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The ground with the new beds and the oxbows cut into it, in metres.
        height: Field,
        /// The depth of water, in metres; 0 on dry land.
        water: Field,
        /// The moved lines, with their ids and attributes.
        rivers: Lines,
        /// The middle line of each oxbow lake, with the id of its `river`.
        oxbows: Lines,
    }
    example r#"
        [nodes.plain]
        op = "expr"
        expr = "5 + 0.001 * y + 0.00002 * abs(x - 4096) + 0.08 * max(abs(x - 4096 - 300 * sin(y / 900)) - 1200, 0)"

        [nodes.straight]
        op = "river_from"
        height = "plain"
        springs = [[4096, 8000]]
        discharge = 60
        runoff = 0
        resolution = 64

        [nodes.winding]
        op = "meander"
        rivers = "straight"
        height = "plain"
        resolution = 128

        [nodes.picture]
        op = "relief"
        height = "winding"
        water = "winding.water"
        rivers = "winding"

        [outputs]
        preview = "picture"
    "#
}

impl Build for Meander {
    type Output = (Field, Field, Lines, Lines);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        let (grid, ground) = self.valleys.whole.sample(&self.valleys.height, cx)?;
        let ([freedom], rivers) = (
            cx.engine.sample([&self.masked.mask], &grid)?,
            self.rivers.near(&grid, 0.0, cx.engine)?,
        );
        if Meandering::knots(&rivers) > MOST_WIDTHS {
            let message = format!("these rivers are more than {MOST_WIDTHS} of their widths long");
            return Err(cx.invalid(
                "rivers",
                message,
                "give them a greater `catchment` or `width`",
            ));
        }
        let law = Meandering {
            ground_m: &|point| ground.within(&grid, point),
            freedom: &|point| freedom.within(&grid, point),
            valley_m: self.valley_height,
            wavelength: self.wavelength,
            steps: self.steps,
            seed: self.salt.0,
        };
        let (name, engine) = (cx.name(), cx.engine);
        let [rivers, oxbows] =
            cx.shared(|| law.apply(&rivers, |done| engine.report(&name, done)))?;
        let all = Paths([&rivers.0[..], &oxbows.0].concat());
        cx.holds(3 * all.bytes());
        let [height, water] = self.valleys.cut(self.valleys.height.clone(), &all, cx)?;
        Ok((height, water, Arc::new(Arc::new(rivers)), Arc::new(Arc::new(oxbows))))
    }
}
