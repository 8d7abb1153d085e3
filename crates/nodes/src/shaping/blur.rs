//! `blur`: Gaussian blur, in metres.

use crate::shared::Masked;
use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Field, Stage, resample};
use landwright_graph::{Build, Context, node};
use landwright_terrain::blur;
use std::sync::Arc;

node! {
    /// Gaussian blur. A wide one costs no more than a narrow one.
    pub struct Blur("blur", Local) {
        /// The field to blur.
        input: Field,
        /// The Gaussian's standard deviation.
        radius: f64 = 100 => unit("m") usual(10, 3000) hard(0, 1e6),
        masked: Masked,
    }
    outputs {
        /// The result.
        value: Field,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 400

        [nodes.soft]
        op = "blur"
        input = "hills"
        radius = 150

        [outputs]
        height = "soft"
    "#
}

impl Build for Blur {
    type Output = Field;

    fn build(self, cx: &Context) -> Result<Field> {
        let [blurred] = cx.stage(Gaussian { sigma_m: self.radius }, vec![self.input.clone()]);
        Ok(self.masked.apply(&self.input, &blurred))
    }
}

/// A blur wider than this many samples runs on a coarser lattice, which bounds its halo.
const WIDEST_SIGMA: f64 = 16.0;

struct Gaussian {
    sigma_m: f64,
}

impl Gaussian {
    /// The grid that the blur is worked out on.
    fn working(&self, grid: &Grid) -> Grid {
        let mut factor = 1.0;
        while self.sigma_m > WIDEST_SIGMA * factor * grid.spacing_m() {
            factor *= 2.0;
        }
        if factor == 1.0 { *grid } else { resample::source_grid(grid, grid.lattice.scaled(factor)) }
    }
}

impl Stage for Gaussian {
    fn reach(&self, grid: &Grid) -> Grid {
        let working = self.working(grid);
        working.padded(blur::halo(self.sigma_m / working.spacing_m()))
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        let working = self.working(grid);
        let blurred = blur::gaussian(&inputs[0], self.sigma_m / working.spacing_m());
        Ok(vec![if working == *grid { blurred } else { resample::onto(grid, &blurred, &working) }])
    }
}
