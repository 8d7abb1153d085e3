//! `thermal_erosion`: slopes crumble to a talus angle (Musgrave, Kolb and Mace 1989).

use super::own_lattice::{self, Process, change};
use crate::shared::{Masked, OwnCells, Rock};
use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Field, Unary};
use landwright_graph::{Build, Context, node};
use landwright_terrain::thermal::{Thermal, steps_for};
use std::sync::Arc;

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

impl Build for ThermalErosion {
    type Output = (Field, Field, Field);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        let grid = self.cells.grid(&self.height, cx)?;
        let cells = own_lattice::in_cells("distance", self.distance, DISTANCE_CELLS, &grid, cx)?;
        let talus_m = (self.angle * 1f32.to_radians()).unary(Unary::Tan) * grid.spacing_m() as f32;
        let inputs = self.rock.after([self.height.clone(), talus_m]);
        let process = Sliding { steps: steps_for(cells), rock: self.rock, name: cx.name() };
        let [change, after] = own_lattice::fields(cx, grid, process, inputs);
        // Detail that is finer than the lattice does not outlast sliding.
        let has_slid = change.unary(Unary::Abs).smoothstep(0.0, 0.1 * grid.spacing_m() as f32);
        let change =
            change.or_finer(&change.mix(&(after - &self.height), &has_slid)) * self.masked.mask;
        Ok((self.height + &change, (Field::from(0.0) - &change).max(0.0), change.max(0.0)))
    }
}

struct Sliding {
    steps: usize,
    rock: Rock,
    name: Arc<str>,
}

impl Process for Sliding {
    fn reach(&self) -> usize {
        self.steps
    }

    fn run(&self, _: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let strata = self.rock.on(inputs);
        let law = Thermal { talus_m: &inputs[1].values, strata: strata.as_ref() };
        let progress = |done| engine.report(&self.name, done);
        if let Some(device) = &engine.device
            && let Some(after) = law.run_on(device, &inputs[0], self.steps, &progress)?
        {
            return Ok(vec![change(after.clone(), &inputs[0]), after]);
        }
        let (mut now, mut next) = (Raster::clone(&inputs[0]), Raster::clone(&inputs[0]));
        for step in 0..self.steps {
            progress(step as f32 / self.steps as f32)?;
            law.step(engine.cpu, &inputs[0], &now, &mut next);
            std::mem::swap(&mut now, &mut next);
        }
        Ok(vec![change(now.clone(), &inputs[0]), now])
    }
}
