//! `relief`: shaded, coloured relief with water.

use super::Light;
use super::scenery::Scenery;
use crate::prelude::*;

node! {
    /// Shaded, coloured relief with water: the preview.
    pub struct Relief("relief", Local) {
        scenery: Scenery,
        /// From `splat` or `material`: it then has their colours, as renders and exports do.
        materials: Option<Materials>,
        /// Multiplies slopes for the shading. Left out, it is chosen so that gentle country shows too.
        exaggeration: Option<f32> => usual(1, 5) hard(0, 1000),
        light: Light,
    }
    outputs {
        /// The picture. It is clear outside the data.
        image: Image,
    }
    memory { |node| Need::passing(node, 24.0) }
    example on_hills!(4000 400 r#"
        [nodes.picture]
        op = "relief"
        height = "hills"

        [outputs]
        preview = "picture"
    "#)
}

impl Relief {
    fn build(self, cx: &Context) -> Result<Image> {
        Ok(Image(
            self.scenery
                .landscape(self.exaggeration, self.light.sun(), cx)?
                .relief(self.materials.as_ref(), cx),
        ))
    }
}
