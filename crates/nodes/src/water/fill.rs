//! `fill`: raises hollows to where they spill (Cordonnier, Bovy and Braun 2019).

use crate::prelude::*;
use landwright_terrain::fill;

node! {
    /// Raises each hollow to the level at which it spills, so that it becomes flat.
    ///
    /// Water leaves at the edge of the data. Hollows under the sea are filled like any other; to spare
    /// them, give a mask such as `"land > 0"`.
    pub struct Fill("fill", Global("use `amplify`, which drains hollows region by region")) {
        /// The ground.
        height: Field => unit("m"),
        /// Tilts the flats toward their outlets by this rise for each metre, so that every cell drains.
        gradient: f32 = 0 => usual(0, 1e-4) hard(0, 1),
        lattice: AnyLattice,
        masked: Masked,
    }
    outputs {
        /// The filled ground, in metres.
        height: Field,
        /// How far it was raised, in metres.
        depth: Field,
    }
    memory { |node| memory::simulated(node, [12.0, 8.0]) }
    example on_hills!(4000 400 r#"
        [nodes.filled]
        op = "fill"
        height = "hills"

        [outputs]
        height = "filled"
        depth = "filled.depth"
    "#)
}

impl Fill {
    fn build(self, cx: &Context) -> Result<Outputs> {
        on_lattice!(self.lattice.choose(&self.height, cx)?, |lattice| self.run(&lattice, cx))
    }

    fn run(&self, lattice: &impl Cells, cx: &Context) -> Result<Outputs> {
        let ground = lattice.sample_one(&self.height, cx)?;
        let filled: Raster = cx.shared(|| {
            Ok(if self.gradient > 0.0 {
                fill::sloped(
                    lattice,
                    cx.engine.cpu,
                    &ground,
                    self.gradient * lattice.spacing_m() as f32,
                )
            } else {
                lattice.filled(cx.engine.cpu, &ground)
            })
        })?;
        let [before, after] =
            [ground, filled.into()].map(|raster| lattice.field(raster, Resampling::Smooth, cx));
        if self.lattice.cells.is_some() || cx.frame.sphere().is_some() {
            return Ok(Outputs {
                height: self.masked.apply(&self.height, &after),
                depth: (after - before).max(0.0) * &self.masked.mask,
            });
        }
        // Between a raster's samples, water covers the finer detail of a hollow's floor.
        let is_flooded = before.binary(Binary::Less, &after);
        let finer = is_flooded.select(&self.height.max(&after), &self.height);
        let height = self.masked.apply(&self.height, &after.or_finer(&finer));
        Ok(Outputs { height: height.clone(), depth: (height - &self.height).max(0.0) })
    }
}
