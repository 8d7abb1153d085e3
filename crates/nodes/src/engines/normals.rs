//! `normals`: a normal map.

use crate::prelude::*;
use landwright_shading::normals::Convention;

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
    example on_hills!(4000 400 r#"
        [nodes.bumps]
        op = "normals"
        height = "hills"

        [outputs]
        normal = "bumps"
    "#)
}

impl Normals {
    fn build(self, cx: &Context) -> Result<Image> {
        let [red, green, blue] =
            cx.local([self.height * self.exaggeration], 1, move |grid, [ground], _| {
                Ok(self.convention.0.map(ground, grid.spacing_m() as f32))
            });
        Ok(Image([red, green, blue, 1.0.into()]))
    }
}
