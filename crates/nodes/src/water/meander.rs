//! `meander`: channels that move by their curvature (Howard and Knutson 1984).

use crate::prelude::*;
use crate::water::UnderRivers;
use landwright_water::Wandering;

node! {
    /// Lets rivers wander across their flood plains, cut off their loops and leave oxbow lakes.
    ///
    /// They move only where they fall by less than 2%, and only over the valley's floor. Confluences stay
    /// where they are, no river crosses another, and water still never rises downstream. Bends that are
    /// shorter than a cell are left out.
    pub struct Meander("meander", Global("the rivers of `amplify` bend by themselves; remove this node")) {
        /// The rivers to move.
        rivers: Lines,
        under: UnderRivers,
        /// Ground that stands higher than this above a river is the side of its valley.
        valley_height: f32 = 6 => unit("m") usual(2, 20) hard(0, 1e4),
        /// From one bend to the next on the same side, in widths of the river.
        wavelength: f64 = 12 => unit("widths") usual(8, 16) hard(8, 40),
        /// The age of the bends. The first loops are cut off after about 350.
        steps: usize = 550 => usual(250, 1500) hard(0, 10_000),
        /// A narrower river stays as it is, which saves most of the time in a large world.
        min_width: f64 = 0 => unit("m") usual(0, 200) hard(0, 1e6),
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The ground with the new beds and the oxbows cut into it, in metres.
        height: Field,
        /// The depth of water, in metres; 0 on dry land.
        water: Water,
        /// The moved lines, with their ids and attributes.
        rivers: Lines,
        /// The middle line of each oxbow lake, with the id of its `river`.
        oxbows: Lines,
    }
    memory { |node| memory::filtering(node, [16.0, 4.0], false) }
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
        land = "winding"

        [outputs]
        preview = "picture"
    "#
}

impl Meander {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let Self {
            rivers,
            under,
            valley_height: valley_m,
            wavelength,
            steps,
            min_width,
            masked,
            salt,
        } = self;
        let wandering =
            Wandering { valley_m, wavelength, steps, least_width_m: min_width, seed: salt.0 };
        let (Watered { height, water, rivers, .. }, oxbows) =
            wandering.apply(&rivers, &masked.mask, &under.valleys(cx), cx)?;
        Ok(Outputs { height, water, rivers, oxbows })
    }
}
