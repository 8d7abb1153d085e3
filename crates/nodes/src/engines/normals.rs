//! `normals`: a normal map.

use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Field, Stage};
use landwright_graph::{Build, Choice, Context, Image, node};
use landwright_shading::normals::Convention;
use std::sync::Arc;

node! {
    /// A normal map of the ground, as on a level plane: red is east, and blue is up.
    pub struct Normals("normals", Local) {
        /// The ground.
        height: Field => unit("m"),
        /// Green is north in `opengl` (Unity, Godot, Blender), and south in `directx` (Unreal).
        convention: Choice<Convention> = "opengl",
        /// Multiplies slopes.
        exaggeration: f32 = 1 => usual(0.5, 4) hard(0, 1000),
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

        [nodes.bumps]
        op = "normals"
        height = "hills"

        [outputs]
        normal = "bumps"
    "#
}

impl Build for Normals {
    type Output = Image;

    fn build(self, cx: &Context) -> Result<Image> {
        let [red, green, blue] =
            cx.stage(Encoder(self.convention.0), vec![self.height * self.exaggeration]);
        Ok(Image([red, green, blue, 1.0.into()]))
    }
}

struct Encoder(Convention);

impl Stage for Encoder {
    fn reach(&self, grid: &Grid) -> Grid {
        grid.padded(1)
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        let steps_m = [grid.spacing_m() as f32; 2];
        let channel = |channel: usize| {
            Raster::from_fn(grid.rect.width, grid.rect.height, |x, y| {
                self.0.at(&inputs[0], steps_m, x, y)[channel]
            })
        };
        Ok((0..3).map(channel).collect())
    }
}
