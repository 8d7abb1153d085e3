//! `plates`: continents and ocean floor, with the relief of their borders.

use crate::prelude::*;
use landwright_landforms::plates::{Crust, Drift};

node! {
    /// Continents and ocean floor on moving plates, with ranges, trenches, arcs and rifts where those meet.
    ///
    /// It works on a planet or a plane. Plates that close raise a range on land, or an arc of islands beside a
    /// trench. Those that part leave a rift, or a ridge under the sea. Give `uplift` to `stream_power`.
    pub struct Tectonic("plates", Global("make continents and ranges from noise, as the preset `endless` does")) {
        /// The number of plates.
        count: usize = 14 => usual(6, 30) hard(2, 200),
        /// About the share of the world that is land.
        land: f32 = 0.3 => usual(0.2, 0.6) hard(0, 1),
        /// Multiplies the relief at the borders.
        relief_factor: Field = 1 => usual(0.5, 1.5) hard(0, 10),
        /// Added to the lightness of the crust: 1 makes a continent likely, and −1 an ocean.
        bias: Field = 0 => hard(-10, 10),
        lattice: AnyLattice,
        salt: Seed,
    }
    outputs {
        /// The ground, in metres.
        height: Field,
        /// The rate at which the land rises, in metres a year.
        uplift: Field,
        /// The number of the plate at each place.
        plate: Field,
        /// Up to 1 along borders where plates close, and down to −1 where they part.
        closing: Field,
    }
    memory { |node| memory::simulated(node, [76.0, 16.0]) }
    example r#"
        [world]
        extent = 12_000_000

        [nodes.crust]
        op = "plates"
        count = 10
        land = 0.45
        resolution = 128

        [outputs]
        height = "crust"
    "#
}

impl Tectonic {
    fn build(self, cx: &Context) -> Result<Crust> {
        let Self { count, land, relief_factor, bias, lattice, salt: Seed(seed) } = self;
        let drift = Drift { count, land, relief_factor, bias, seed };
        on_lattice!(lattice.choose(&drift.bias, cx)?, |lattice| drift.raise(&lattice, cx))
    }
}
