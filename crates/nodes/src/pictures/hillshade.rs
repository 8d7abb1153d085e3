//! `hillshade`: the light on the ground from one direction.

use super::Light;
use crate::prelude::*;
use landwright_landforms::filters::measure;

node! {
    /// The light that falls on the ground from one direction. It casts no shadows.
    pub struct Hillshade("hillshade", Local) {
        /// The ground.
        height: Field => unit("m"),
        /// Multiplies slopes.
        exaggeration: f32 = 1 => usual(1, 5) hard(0, 1000),
        light: Light,
    }
    outputs {
        /// A grey picture.
        image: Image,
        /// From 0 in shade to 1 facing the light.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.shade]
        op = "hillshade"
        height = "hills"

        [outputs]
        shade = "shade"
    "#)
}

impl Hillshade {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let (sun, exaggeration) = (self.light.sun(), self.exaggeration);
        let light = measure(cx, self.height, move |patch| {
            sun.light(patch.gradient().map(|rise| rise * exaggeration))
        });
        Ok(Outputs {
            image: Image([light.clone(), light.clone(), light.clone(), 1.0.into()]),
            value: light,
        })
    }
}
