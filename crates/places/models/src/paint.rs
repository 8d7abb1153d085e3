//! What a surface is made of.

use glam::Vec3;

/// A kind of surface. The ray tracer gives each its own pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Stuff {
    Plaster,
    Stone,
    Brick,
    Wood,
    Tile,
    Thatch,
    Glass,
    Leaf,
    Bark,
    Rock,
}

impl Stuff {
    pub fn roughness(self) -> f32 {
        match self {
            Self::Glass => 0.08,
            Self::Leaf | Self::Tile => 0.65,
            _ => 0.9,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Paint {
    pub stuff: Stuff,
    /// Linear red, green and blue.
    pub colour: Vec3,
}

impl Paint {
    /// From sRGB, as in `0xrrggbb`.
    pub fn new(stuff: Stuff, colour: u32) -> Self {
        let [_, parts @ ..] = colour.to_be_bytes();
        Self { stuff, colour: linear(parts.map(|part| f32::from(part) / 255.0)).into() }
    }

    #[must_use]
    pub fn toned(self, tone: f32) -> Self {
        Self { colour: (self.colour * tone).clamp(Vec3::ZERO, Vec3::ONE), ..self }
    }
}

/// From sRGB, by a cubic that is within 0.002 of it.
pub fn linear(colour: [f32; 3]) -> [f32; 3] {
    colour.map(|part| (part * (part * (part * 0.305_306 + 0.682_171) + 0.012_523)).clamp(0.0, 1.0))
}
