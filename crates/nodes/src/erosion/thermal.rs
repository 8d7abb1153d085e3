//! `thermal_erosion`: slopes crumble to a talus angle (Musgrave, Kolb and Mace 1989).

use crate::prelude::*;
use landwright_landforms::filters::crumbled;
use landwright_terrain::thermal::steps_for;

/// How far debris slides, in cells: if the recipe does not say, and at most.
const DISTANCE_CELLS: [f64; 2] = [6.0, 32.0];

node! {
    /// Ground that is steeper than a talus angle crumbles, and heaps up below as scree.
    ///
    /// No soil is lost, not even over the edge. With `strata`, hard beds stand as cliffs above the scree.
    pub struct ThermalErosion("thermal_erosion", Local) {
        /// The ground.
        height: Field => unit("m"),
        /// The steepest slope at which debris rests.
        angle: Field = 33 => unit("°") usual(20, 45) hard(0, 89),
        /// About how far debris slides. A longer slope is eased only at its ends. Left out, it is 6 cells,
        /// and it can be 32. The time grows with its square.
        distance: Option<f64> => unit("m") usual(20, 500) hard(0, 1e9),
        rock: Rock,
        cells: OwnCells,
        masked: Masked,
    }
    outputs {
        /// The eroded ground, in metres.
        height: Field,
        /// How far it was lowered, in metres.
        wear: Field,
        /// The depth of scree, in metres.
        deposit: Field,
    }
    memory { |node| memory::process(node, 32.0) }
    example r#"
        [nodes.crags]
        op = "simplex"
        wavelength = 3000
        amplitude = 600
        fractal = "ridged"

        [nodes.scree]
        op = "thermal_erosion"
        height = "crags"
        angle = 28
        cell_size = 32

        [outputs]
        height = "scree"
    "#
}

impl ThermalErosion {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let grid = self.cells.grid(&self.height, cx)?;
        let cells = cx.in_cells("distance", self.distance, DISTANCE_CELLS, &grid)?;
        let talus_m = (self.angle * 1f32.to_radians()).unary(Unary::Tan) * grid.spacing_m() as f32;
        let [change, after] = crumbled(
            cx,
            (grid, steps_for(cells)),
            [self.height.clone(), talus_m],
            self.rock.strata,
        );
        // Detail that is finer than the lattice is buried under scree. The crags that shed it stay rough.
        let has_slid = change.smoothstep(0.0, 0.1 * grid.spacing_m() as f32);
        let change =
            change.or_finer(&change.mix(&(after - &self.height), &has_slid)) * self.masked.mask;
        Ok(Outputs {
            height: self.height + &change,
            wear: (Field::from(0.0) - &change).max(0.0),
            deposit: change.max(0.0),
        })
    }
}
