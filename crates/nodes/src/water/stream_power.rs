//! `stream_power`: uplift against erosion by rivers (Braun and Willett 2013).

use super::Outlets;
use crate::shared::{Masked, Whole};
use landwright_core::{Raster, Result};
use landwright_field::Field;
use landwright_graph::{Build, Context, Seed, node};
use landwright_terrain::flow::Routing;
use landwright_terrain::stream_power;

node! {
    /// Raises the land while rivers cut it down, which leaves branching valleys and ridges.
    ///
    /// The law is dz/dt = U − K·Aᵐ·Sⁿ, for drained area A and slope S. It is solved implicitly, so any
    /// time step is stable. The edge and the sea keep their heights.
    /// At steady state a slope is (U / K / Aᵐ) to the power 1/n.
    pub struct StreamPower("stream_power", version 1, Global("give the world an extent and take `endless` away")) {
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
        max_slope: f32 = 1.5 => usual(0.5, 2) hard(1e-3, 1000),
        /// Random play in the choice of direction, which keeps valleys off the grid. 0 is plain D8.
        jitter: f32 = 0.5 => hard(0, 0.9),
        /// Whether sediment fills each hollow at once. If not, a hollow lasts until its sill is cut.
        fill_hollows: bool = false,
        outlets: Outlets,
        whole: Whole,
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
        let (grid, before) = self.whole.sample(&self.height, cx)?;
        let [uplift, erodibility] = cx.engine.sample([&self.uplift, &self.erodibility], &grid)?;
        let law = stream_power::StreamPower {
            uplift_m_per_year: &uplift.values,
            erodibility: &erodibility.values,
            area_exponent: self.area_exponent,
            slope_exponent: self.slope_exponent,
            greatest_slope: self.max_slope,
            fills_hollows: self.fill_hollows,
            step_years: self.time_step,
            cell_size_m: grid.spacing_m() as f32,
        };
        let is_sea = self.outlets.sea(&before);
        let sea = is_sea.contains(&true).then_some(&is_sea[..]);
        let routing =
            Routing { sea, jitter: self.jitter, seed: self.salt.0, deepest_hollow_m: None };
        let mut after = Raster::clone(&before);
        for step in 0..self.steps {
            cx.progress(step as f32 / self.steps as f32)?;
            law.step(cx.engine.cpu, &mut after, &routing);
        }
        Ok(self.masked.apply(&self.height, &cx.changed(&self.height, grid, before, after)))
    }
}
