//! `relief`: shaded, coloured relief with water.

use super::Light;
use super::scenery::{Scenery, strokes};
use crate::overview::Overview;
use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Stage};
use landwright_graph::{Build, Context, Image, Lines, node};
use std::sync::Arc;

/// Far smaller pictures of an endless world are shrunk from this size. Their own halos would span whole regions.
const LEAST_ENDLESS_SIZE: usize = 32;

node! {
    /// Shaded, coloured relief with water: the preview.
    pub struct Relief("relief", Local) {
        scenery: Scenery,
        /// Multiplies slopes for the shading. Left out, it is chosen so that gentle country shows too.
        exaggeration: Option<f32> => usual(1, 5) hard(0, 1000),
        light: Light,
    }
    outputs {
        /// The picture. It is clear outside the data.
        image: Image,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 400

        [nodes.picture]
        op = "relief"
        height = "hills"

        [outputs]
        preview = "picture"
    "#
}

impl Build for Relief {
    type Output = Image;

    fn build(self, cx: &Context) -> Result<Image> {
        let look = self.scenery.look(self.exaggeration, self.light.sun(), cx)?;
        let inputs = self.scenery.fields(cx).into();
        let channels = cx.stage(Painter(look, self.scenery.rivers), inputs);
        if !cx.frame.is_endless {
            return Ok(Image(channels));
        }
        let least = cx.frame.grid(LEAST_ENDLESS_SIZE);
        Ok(Image(Overview::new(cx.frame, least, least.spacing_m()).means_of(channels, cx)))
    }
}

struct Painter(landwright_shading::Relief, Option<Lines>);

impl Stage for Painter {
    fn reach(&self, grid: &Grid) -> Grid {
        grid.padded(1)
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let rivers = strokes(self.1.as_ref(), grid, engine)?;
        Ok(self.0.paint(grid, std::array::from_fn(|index| &*inputs[index]), rivers.as_ref()))
    }
}
