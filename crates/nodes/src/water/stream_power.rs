//! `stream_power`: uplift against erosion by rivers (Braun and Willett 2013).

use crate::prelude::*;
use landwright_landforms::stream_power::Uplifting;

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
        rock: Rock,
        guided: Guided,
        lattice: AnyLattice,
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The eroded ground, in metres.
        height: Field,
    }
    memory { |node| memory::simulated(node, [42.0, 8.0]) }
    example on_hills!(4000 150 r#"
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
    "#)
}

impl StreamPower {
    fn build(self, cx: &Context) -> Result<Field> {
        let uplifting = Uplifting {
            law: landwright_terrain::stream_power::StreamPower {
                uplift_m_per_year: &[],
                erodibility: &[],
                area_exponent: self.area_exponent,
                slope_exponent: self.slope_exponent,
                greatest_slope: self.max_grade,
                fills_hollows: self.fill_hollows,
                step_years: self.time_step,
                strata: None,
            },
            steps: self.steps,
            jitter: self.jitter,
            seed: self.salt.0,
            bedding: self.rock.strata,
            constraints: self.guided.constraints(cx),
            name: cx.name(),
            margin_m: cx.frame.margin_m,
        };
        let domain = self.lattice.choose(&self.height, cx)?;
        let eroded =
            uplifting.erode([self.height.clone(), self.uplift, self.erodibility], domain, cx)?;
        Ok(self.masked.apply(&self.height, &eroded))
    }
}
