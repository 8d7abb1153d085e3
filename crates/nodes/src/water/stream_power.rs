//! `stream_power`: uplift against erosion by rivers (Braun and Willett 2013).

use super::Outlets;
use super::blend_regions::{Blend, kept};
use crate::cells::{AnyLattice, Cells, Domain, on_lattice};
use crate::shared::{Guided, Masked, Rock};
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::{Engine, Field};
use landwright_graph::{Build, Context, Regional, Seed, Solver, node};
use landwright_terrain::Topology;
use landwright_terrain::flow::Routing;
use landwright_terrain::stream_power;
use std::sync::Arc;

node! {
    /// Raises the land while rivers cut it down, which leaves branching valleys and ridges.
    ///
    /// The law is dz/dt = U − K·Aᵐ·Sⁿ, for drained area A and slope S. It is solved implicitly, so any
    /// time step is stable. The sea keeps its height. So does the edge, unless the land within it wears
    /// lower, and would leave it as a wall that no margin hides.
    /// At steady state a slope is (U / K / Aᵐ) to the power 1/n.
    pub struct StreamPower("stream_power", Regional) {
        /// The ground at the start.
        height: Field => unit("m"),
        /// U, the rate at which the land rises.
        uplift: Field = 0.001 => unit("m/yr") usual(0, 0.005) hard(-1, 1),
        /// K. Higher is softer rock, or more rain.
        erodibility: Field = 2e-5 => usual(1e-6, 1e-4) hard(0, 1000),
        /// m, the power of the drained area.
        area_exponent: f32 = 0.5 => usual(0.3, 0.7) hard(0, 2),
        /// n, the power of the slope. Other values than 1 take longer.
        slope_exponent: f32 = 1 => usual(0.7, 2) hard(0.25, 4),
        /// The number of steps.
        steps: usize = 40 => usual(10, 300) hard(0, 100_000),
        /// The length of each.
        time_step: f32 = 100_000 => unit("yr") usual(1e4, 1e6) hard(0, 1e9),
        /// Ground with a greater rise for each metre collapses.
        max_grade: f32 = 1.5 => usual(0.5, 2) hard(1e-3, 1000),
        /// Random play in the choice of direction, which keeps valleys off the grid. 0 is plain D8.
        jitter: f32 = 0.5 => hard(0, 0.9),
        /// Whether sediment fills each hollow at once. If not, a hollow lasts until its sill is cut.
        fill_hollows: bool = false,
        outlets: Outlets,
        rock: Rock,
        guided: Guided,
        lattice: AnyLattice,
        masked: Masked,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The eroded ground, in metres.
        height: Field,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 150

        [nodes.land]
        op = "expr"
        expr = "hills + 0.08 * y - 60"

        [nodes.eroded]
        op = "stream_power"
        height = "land"
        uplift = 0.002
        resolution = 256

        [outputs]
        height = "eroded"
    "#
}

impl Build for StreamPower {
    type Output = Field;

    fn build(self, cx: &Context) -> Result<Field> {
        let (height, masked) = (self.height.clone(), Masked { mask: self.masked.mask.clone() });
        let inputs =
            self.rock.after([height.clone(), self.uplift.clone(), self.erodibility.clone()]);
        let grid = match self.lattice.choose(&height, cx)? {
            Domain::Raster(grid) => grid,
            other => {
                let simulation = Simulation::new(self, cx);
                let eroded = on_lattice!(other, |cells| {
                    let samples = cx.shared(|| {
                        simulation.run(&cells, false, &cells.sample(&inputs, cx)?, cx.engine)
                    })?;
                    cells.changed(&height, samples, cx)
                });
                return Ok(masked.apply(&height, &eroded));
            }
        };
        let regional = Regional::new(cx, grid, inputs, Simulation::new(self, cx))?;
        let eroded = match regional.whole.as_deref() {
            Some([before, after]) => cx.changed(&height, grid, before.clone(), after.clone()),
            None => {
                let [before, after] = cx.stage(Blend(regional), vec![]);
                after.at_home_on(grid).or_finer(&(&after + (&height - before)))
            }
        };
        Ok(masked.apply(&height, &eroded))
    }
}

/// Behind a margin of this many cells, no interpolation brings the edge into view.
const HIDING_CELLS: f64 = 4.0;

struct Simulation {
    node: StreamPower,
    name: Arc<str>,
    margin_m: f64,
}

impl Simulation {
    fn new(node: StreamPower, cx: &Context) -> Self {
        Self { node, name: cx.name(), margin_m: cx.frame.margin_m }
    }

    /// The heights before and after.
    fn run(
        &self,
        lattice: &impl Topology,
        is_region: bool,
        inputs: &[Arc<Raster>],
        engine: &Engine,
    ) -> Result<[Arc<Raster>; 2]> {
        let (Self { node, name, margin_m }, mut after) = (self, Raster::clone(&inputs[0]));
        let strata = node.rock.on(inputs);
        let law = stream_power::StreamPower {
            uplift_m_per_year: &inputs[1].values,
            erodibility: &inputs[2].values,
            area_exponent: node.area_exponent,
            slope_exponent: node.slope_exponent,
            greatest_slope: node.max_grade,
            fills_hollows: node.fill_hollows,
            step_years: node.time_step,
            strata: strata.as_ref(),
        };
        let mut guides = node
            .guided
            .guides(lattice, &mut after, |ground| node.outlets.sea(lattice, ground, is_region));
        guides.spare_the_edge(lattice, &after.values);
        let routing = Routing { jitter: node.jitter, seed: node.salt.0, ..guides.routing() };
        let (rises_m, mut powers) =
            (law.rises_m(lattice, &after.values, &guides.is_sea), Vec::new());
        for step in 0..node.steps {
            engine.report(name, step as f32 / node.steps as f32)?;
            law.step((lattice, engine.cpu), &mut after, &rises_m, &routing, &mut powers);
            guides.impose(&mut after.values);
        }
        let shows_edge = *margin_m < HIDING_CELLS * lattice.spacing_m()
            || after.values.iter().any(|z| z.is_nan());
        if !is_region && shows_edge {
            stream_power::lower_walls(
                lattice,
                &inputs[0].values,
                &mut after.values,
                &guides.is_sea,
            );
        }
        Ok([inputs[0].clone(), after.into()])
    }
}

impl Solver for Simulation {
    /// The heights before and after.
    type Solution = [Arc<Raster>; 2];

    fn solve(
        &self,
        grid: &Grid,
        region: Option<Rect>,
        inputs: &[Arc<Raster>],
        engine: &Engine,
    ) -> Result<Self::Solution> {
        Ok(self
            .run(grid, region.is_some(), inputs, engine)?
            .map(|raster| kept(raster, grid, region)))
    }

    fn bytes([before, after]: &Self::Solution) -> usize {
        before.bytes() + after.bytes()
    }
}
