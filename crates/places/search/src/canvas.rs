//! Fields that are sampled once, and then read by every candidate of a search.

use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Field, Layer, Resampling};

pub struct SampledInputs {
    pub grid: Grid,
    inputs: Vec<Field>,
    engine: Engine,
}

impl SampledInputs {
    pub fn new(inputs: &[Field], grid: Grid, engine: &Engine) -> Result<Self> {
        let held = |raster| Field::layer(Layer::new(grid, raster, Resampling::Smooth));
        let inputs = engine.sample_all(inputs, &grid)?.into_iter().map(held).collect();
        Ok(Self { grid, inputs, engine: engine.quiet() })
    }

    /// The samples of a field that is made of the inputs.
    pub fn sample(&self, make: impl FnOnce(&[Field]) -> Field) -> Result<Raster> {
        let [samples] = self.engine.sample([&make(&self.inputs)], &self.grid)?;
        Ok(std::sync::Arc::unwrap_or_clone(samples))
    }
}
