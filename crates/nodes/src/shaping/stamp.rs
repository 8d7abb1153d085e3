//! `stamp`: sets a landform at a place.

use crate::prelude::*;
use landwright_landforms::stamp::Landform;

/// The share of the radius over which a stamp fades into the ground.
const FEATHER: f32 = 0.3;

node! {
    /// Sets a volcano, a crater, a mesa or any heightmap at a place.
    ///
    /// The ground beyond its radius stays exactly as it is.
    pub struct Stamp("stamp", Point) {
        /// The ground.
        height: Field = 0 => unit("m"),
        /// The landform. Left out, it is the `heightmap`, or else a volcano.
        shape: Option<Choice<Landform>>,
        /// A field to set in its place, such as an `import`. What it shows over the whole world is shrunk to
        /// the radius, and fades toward a round rim.
        heightmap: Option<Field> => unit("m"),
        /// Its middle. Left out, it is that of the world.
        center: Option<[f64; 2]> => unit("m") hard(-1e13, 1e13),
        /// Its reach, east and north.
        radius: [f64; 2] = 3000 => unit("m") usual(100, 20_000) hard(1e-2, 1e8),
        /// Turns it anticlockwise.
        rotate: f64 = 0 => unit("°") hard(-360, 360),
        /// The height of a volcano or a mesa, or the depth of a crater. Left out, it suits the radius.
        relief: Option<f32> => unit("m") usual(50, 4000) hard(-1e6, 1e6),
        /// How ragged and gullied a landform is.
        roughness: f32 = 0.5 => hard(0, 1),
        /// `add` sets it on the ground. `max` and `replace` set it on sea level, and keep the higher of the two
        /// or the stamp alone.
        mode: Choice<Mode> = "add",
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The ground with the stamp, in metres.
        height: Field,
        /// 1 within the stamp, fading to 0 at its radius.
        cover: Field,
    }
    example r#"
        [nodes]
        plain = { op = "simplex", wavelength = 2000, amplitude = 15 }
        peak = { op = "stamp", height = "plain + 300", center = [3000, 5200], radius = 2900 }
        hole = { op = "stamp", height = "peak", shape = "crater", center = [6300, 2200], radius = 1700 }
        butte = { op = "stamp", height = "hole", shape = "mesa", center = [2000, 1500], radius = [1800, 1200] }

        [outputs]
        height = "butte"
    "#
}

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Mode {
    Add,
    Max,
    Replace,
}

impl Stamp {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let centre_m = self.center.unwrap_or(cx.frame.centre_m());
        let placed = |field: &Field, middle, scale| {
            field.transformed(Affine::placing(middle, centre_m, scale, self.rotate))
        };
        let in_radii = |field: &Field| placed(field, [0.0; 2], self.radius);
        let outward = Field::position(0).hypot(&Field::position(1));
        let cover = in_radii(&outward.smoothstep(1.0, 1.0 - FEATHER));
        let form = match (&self.heightmap, self.shape) {
            (Some(_), Some(_)) => {
                let help = "give either `shape` or `heightmap`";
                return Err(cx.invalid("shape", "this stamp has two forms", help));
            }
            (Some(_), None) if self.relief.is_some() => {
                let help = "scale them in a formula, such as `heightmap = \"0.5 * file\"`";
                return Err(cx.invalid("relief", "a heightmap has heights of its own", help));
            }
            (Some(heightmap), None) => {
                let middle_m = cx.frame.centre_m();
                placed(heightmap, middle_m, [0, 1].map(|axis| self.radius[axis] / middle_m[axis]))
            }
            (None, shape) => {
                let landform = shape.map_or(Landform::Volcano, |shape| shape.0);
                let radius_m = self.radius[0].min(self.radius[1]) as f32;
                in_radii(&landform.field(
                    &outward,
                    self.roughness,
                    self.relief,
                    radius_m,
                    self.salt.0,
                ))
            }
        };
        let stamped = match self.mode.0 {
            Mode::Add => &self.height + form,
            Mode::Max => self.height.max(form),
            Mode::Replace => form,
        };
        // What a heightmap holds beyond the radius may be unknown.
        let share = &cover * &self.masked.mask;
        Ok(Outputs {
            height: share.select(&self.height.mix(&stamped, &share), &self.height),
            cover: share,
        })
    }
}
