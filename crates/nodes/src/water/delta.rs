//! `delta`: distributaries and new land at the mouths of rivers.

use crate::prelude::*;
use crate::water::UnderRivers;
use landwright_water::Depositing;

node! {
    /// Builds a delta where each large river meets the sea or a lake, from the sediment that it carries.
    ///
    /// The river splits into distributaries, which share its discharge, and land grows along them until it
    /// holds the sediment or has no more open water.
    pub struct Delta("delta", Global("shape the coast with `stamp` instead")) {
        /// The rivers.
        rivers: Lines,
        under: UnderRivers,
        /// What settles out of a river's water, read at its mouth.
        sediment: Field = 0.1 => unit("kg/m³") usual(0.02, 2) hard(0, 1000),
        /// How long the rivers have built.
        age: f64 = 5000 => unit("yr") usual(500, 10_000) hard(0, 1e7),
        /// From 0 for fingers of land along each channel, to 1 for a smooth fan.
        waves: f32 = 0.4 => hard(0, 1),
        /// A smaller river builds none.
        min_discharge: f32 = 2 => unit("m³/s") usual(0.5, 100) hard(0, 1e9),
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The ground with the deltas and all river beds, in metres.
        height: Field,
        /// The depth of water, in metres; 0 on dry land.
        water: Water,
        /// The rivers and their distributaries. Each of those has the id of the one that it is `from`.
        rivers: Lines,
        /// The depth of new sediment, in metres.
        deposit: Field,
    }
    memory { |node| memory::filtering(node, [16.0, 4.0], false) }
    example on_hills!(3000 6 r#"
        [nodes.coast]
        op = "expr"
        expr = "0.006 * (y - 5500) + 0.5 * hills * smoothstep(4500, 7500, y)"

        [nodes.river]
        op = "river_from"
        height = "coast"
        springs = [[4096, 7600]]
        discharge = 30
        resolution = 128

        [nodes.mouth]
        op = "delta"
        rivers = "river"
        height = "coast"
        age = 2000
        resolution = 128

        [nodes.picture]
        op = "relief"
        land = "mouth"

        [outputs]
        preview = "picture"
    "#)
}

impl Delta {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let depositing = Depositing {
            sediment: self.sediment * self.masked.mask,
            years: self.age,
            waves: self.waves,
            least_discharge_m3s: self.min_discharge,
            seed: self.salt.0,
        };
        let (Watered { height, water, rivers, .. }, deposit) =
            depositing.build(self.rivers, &self.under.valleys(cx), cx)?;
        Ok(Outputs { height, water, rivers, deposit })
    }
}
