//! The kinds of rock, and how each one erodes.

use landwright_field::Field;

/// What a rock is like: as numbers for one kind, and as fields for a world.
#[derive(Clone)]
pub struct Lithology<T = Field> {
    /// The hardness that rivers meet, from 0 to 1.
    pub strength: T,
    /// From 0 to 1: how readily it stands bare in crags.
    pub cragginess: T,
    /// Multiplies the length of slope that has no gully, and so the spacing of valleys.
    pub softness: T,
    /// Multiplies how fast gullies cut. Little runs off rock that water sinks into.
    pub gullying: T,
    /// From 0 to 1: how strongly joints steer them.
    pub jointing: T,
    /// Multiplies the red, green and blue of grey rock.
    pub tint: [T; 3],
}

pub struct Rock {
    pub name: &'static str,
    /// As on a geological map.
    pub colour: [u8; 4],
    /// From 0 to 1: how far its beds differ.
    pub contrast: f32,
    pub lithology: Lithology<f32>,
}

const fn rock(name: &'static str, colour: u32, numbers: [f32; 6], tint: [f32; 3]) -> Rock {
    let [contrast, strength, cragginess, softness, gullying, jointing] = numbers;
    let lithology = Lithology { strength, cragginess, softness, gullying, jointing, tint };
    Rock { name, colour: (colour << 8 | 0xff).to_be_bytes(), contrast, lithology }
}

const ORDINARY: Rock = rock("", 0, [1.0, 0.5, 0.5, 1.0, 1.0, 0.5], [1.0; 3]);

/// Set by eye, beside real country of each kind.
#[rustfmt::skip]
pub const ROCKS: [Rock; 6] = [
    //                       contrast strength crags softness gullying jointing
    rock("granite",   0xe58a8a, [0.0,  0.54, 0.8,  0.6,  0.85, 1.0],  [1.16, 1.15, 1.18]),
    rock("basalt",    0x8a6fa8, [0.6,  0.47, 0.6,  2.6,  0.85, 0.15], [0.6,  0.62, 0.68]),
    rock("sandstone", 0xe8c468, [1.0,  0.53, 0.65, 2.0,  1.0,  0.5],  [1.2,  1.05, 0.9]),
    rock("limestone", 0x86b6d8, [0.4,  0.59, 0.7,  1.5,  0.5,  0.6],  [1.22, 1.27, 1.28]),
    rock("schist",    0x86ad7c, [0.35, 0.46, 0.5,  0.9,  1.0,  0.6],  [0.88, 0.94, 0.96]),
    rock("shale",     0x9a948c, [0.4,  0.35, 0.2,  0.7,  1.25, 0.2],  [0.92, 0.9,  0.92]),
];

impl Lithology {
    pub fn ordinary() -> Self {
        Self::mixed(&[]).0
    }

    /// From the share of each of some [`ROCKS`]. The rest is ordinary. Also gives the contrast of its beds.
    pub fn mixed(shares: &[(&Rock, Field)]) -> (Self, Field) {
        let mix = |of: &dyn Fn(&Rock) -> f32| {
            let add = |sum: Field, (rock, share): &(&Rock, Field)| {
                sum + share * (of(rock) - of(&ORDINARY))
            };
            shares.iter().fold(Field::from(of(&ORDINARY)), add)
        };
        let lithology = Self {
            strength: mix(&|rock| rock.lithology.strength),
            cragginess: mix(&|rock| rock.lithology.cragginess),
            softness: mix(&|rock| rock.lithology.softness),
            gullying: mix(&|rock| rock.lithology.gullying),
            jointing: mix(&|rock| rock.lithology.jointing),
            tint: [0, 1, 2].map(|channel| mix(&|rock| rock.lithology.tint[channel])),
        };
        (lithology, mix(&|rock| rock.contrast))
    }
}
