//! `globe`: a map on a ball, as seen from afar.

use crate::prelude::*;
use landwright_shading::on_ball;

node! {
    /// A picture of the world on a ball. A whole planet shows two opposite sides.
    ///
    /// A region shows where on its planet it lies. Any other world is wrapped around the ball.
    pub struct Globe("globe", Global("use `relief`, which shows any window")) {
        /// The map.
        image: Image,
        /// The longitude and latitude that face the eye. A region faces it whatever this says.
        center: [f64; 2] = [0, 20] => unit("°") hard(-360, 360),
    }
    outputs {
        /// The picture. It is clear around the ball.
        image: Image,
    }
    example r#"
        [world]
        planet = 6371000

        [nodes.land]
        op = "simplex"
        wavelength = 6e6
        amplitude = 3000
        octaves = 8

        [nodes.map]
        op = "relief"
        height = "land - 500"

        [nodes.ball]
        op = "globe"
        image = "map"

        [outputs]
        globe = "ball"
    "#
}

impl Globe {
    fn build(self, cx: &Context) -> Result<Image> {
        Ok(Image(on_ball(self.image.0, self.center, cx)))
    }
}
