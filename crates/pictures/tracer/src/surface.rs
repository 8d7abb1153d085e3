//! What a ray finds where it lands: ground, water or a solid, with the detail that its width can show.

use crate::exp;
use crate::grain::{flat, layered, shard, solid, speck, split};
use crate::solids::Touch;
use crate::terrain::{COVERS, GroundPatch};
use glam::{Vec2, Vec3};
use landwright_core::maths::smoothstep;
use landwright_models::{Stuff, linear};

/// For each material: the share of its mapped colour that it gives back in true light, and how strongly it is mottled and dented.
const MATERIALS: [(f32, f32, f32); 8] = [
    (0.47, 0.16, 0.15),
    (0.45, 0.3, 0.3),
    (0.75, 0.18, 0.2),
    (0.7, 0.06, 0.06),
    (0.6, 0.25, 0.35),
    (0.62, 0.3, 0.75),
    (0.73, 0.15, 0.1),
    (0.95, 0.02, 0.1),
];

/// The same for the covers that lie over those, with their linear colours.
const OVERLAYS: [(Vec3, f32, f32); COVERS - MATERIALS.len()] = [
    (Vec3::new(0.3, 0.265, 0.21), 0.14, 0.08),
    (Vec3::new(0.2, 0.165, 0.1), 0.22, 0.1),
    (Vec3::new(0.04, 0.066, 0.026), 0.4, 0.9),
];
const GRASS: usize = 0;
const GRAVEL: usize = 4;
const ROCK: usize = 5;

/// The light that deep water gives back, and how fast water takes each colour, for each metre.
const DEEP: Vec3 = Vec3::new(0.005, 0.028, 0.045);
const MURK: Vec3 = Vec3::new(0.75, 0.3, 0.3);

pub struct Surface {
    /// The side that the ray came from, and the one that it is lit by.
    pub flat: Vec3,
    pub normal: Vec3,
    pub colour: Vec3,
    pub roughness: f32,
    /// The share of it that is water or glass.
    pub mirror: f32,
    /// From 0 for still water to 1 for waves, which blur the clouds.
    pub ruffle: f32,
    /// The light that passes through, over that which is given back.
    pub thinness: f32,
    /// How far off it the next ray starts.
    pub lift: f32,
}

/// The slope of rough ground or of waves, from octaves between two widths.
fn dents(at: Vec2, widths: [f32; 2], gain: f32, layer: i32) -> Vec2 {
    Vec2::new(layered(at, widths, gain, layer), layered(at, widths, gain, layer + 1))
}

/// A place on the plane that a surface most nearly faces, so that a cliff's pattern is not drawn out.
fn unfolded(at: Vec3, normal: Vec3) -> Vec2 {
    let facing = normal.abs();
    if facing.z >= facing.max_element() {
        at.truncate()
    } else {
        Vec2::new(if facing.x > facing.y { at.y } else { at.x }, at.z)
    }
}

/// The widths of the blocks in a rock face, and of pebbles.
const BLOCKS_M: [f32; 3] = [3.1, 0.9, 0.27];
const PEBBLES_M: f32 = 0.075;

/// What cracks and facets multiply a rock's colour by, and add to its slopes.
fn fractures(at: Vec2, width: f32) -> (f32, Vec2) {
    let (mut tone, mut slopes) = (1.0, Vec2::ZERO);
    for (layer, size) in (0..).step_by(8).zip(BLOCKS_M).filter(|(_, size)| *size > 3.0 * width) {
        let (shown, place) =
            (smoothstep(3.0 * width, 8.0 * width, size), at / Vec2::new(size, 0.6 * size));
        let own = shard(place + 0.18 * Vec2::splat(flat(2.3 * place, layer)), layer);
        // Most joints are closed for most of their length.
        let open = smoothstep(0.1, 0.7, flat(0.8 * place, layer + 5));
        tone *= 1.0
            + shown
                * (0.1 * own.luck.z
                    - 0.55 * open * smoothstep(0.05 + width / size, 0.0, own.inset));
        slopes += shown * 0.3 * own.luck.truncate();
    }
    (tone, slopes)
}

/// The same for gravel.
fn pebbles(at: Vec2, width: f32) -> (f32, Vec2) {
    let shown = smoothstep(1.5 * width, 4.0 * width, PEBBLES_M);
    if shown == 0.0 {
        return (1.0, Vec2::ZERO);
    }
    let own = shard(at / PEBBLES_M, 0);
    (
        1.0 + shown * (0.1 + 0.3 * own.luck.z - 0.5 * smoothstep(0.25, 0.0, own.inset)),
        -shown * own.out,
    )
}

impl Surface {
    /// `width` is that of the ray.
    pub fn of_ground(patch: &GroundPatch, at: Vec3, width: f32) -> Self {
        let (level, flat_normal) = (at.truncate(), (-patch.slopes).extend(1.0).normalize());
        let spread = unfolded(at, flat_normal);
        let widths = [(60.0 * width).max(3.0 * patch.cell_m), 1.5 * width];
        let mottle = layered(spread, [(12.0 * width).max(20.0), 1.5 * width], 0.85, 0);
        let broad = layered(level, [1200.0, (3.0 * width).max(20.0)], 0.7, 1);
        let (mut colour, mut bumps, mut total) = (Vec3::ZERO, 0.0, 1e-6);
        let albedo = Vec3::from(linear(patch.colour.into()));
        let grounds = MATERIALS
            .iter()
            .map(|&(gain, mottling, dents)| (gain * albedo, mottling, dents))
            .chain(OVERLAYS);
        for (cover, (&share, (mut own, mottling, dents))) in
            patch.covers.iter().zip(grounds).enumerate().filter(|(_, (share, _))| **share > 0.0)
        {
            own *= 1.0 + mottling * (mottle + 0.5 * broad);
            if cover == GRASS {
                own *= 1.0 + Vec3::new(0.17, 0.04, 0.08) * (broad + 0.4 * mottle);
            } else if cover == ROCK {
                own *= 1.0 + 0.22 * flat(Vec2::new(at.z / 6.0 + 2.0 * broad, mottle), 2);
            }
            if cover < MATERIALS.len() {
                (colour, bumps, total) =
                    (colour + share * own, bumps + share * dents, total + share);
            } else {
                (colour, bumps) =
                    (colour.lerp(own * total, share), bumps + share * (dents * total - bumps));
            }
        }
        let (mut colour, mut facets) = (colour.max(Vec3::ZERO) / total, Vec2::ZERO);
        for (cover, pattern) in
            [(ROCK, fractures as fn(Vec2, f32) -> (f32, Vec2)), (GRAVEL, pebbles)]
        {
            let share = smoothstep(0.2, 0.7, patch.covers[cover]);
            if share > 0.0 {
                let (tone, slopes) = pattern(spread, width);
                (colour, facets) = (
                    colour * (1.0 + share * (tone - 1.0)),
                    facets + share * slopes / flat_normal.z.max(0.3),
                );
            }
        }
        let slopes = patch.slopes
            + facets
            + 0.45 * bumps / total * dents(spread, [widths[0].min(60.0), widths[1]], 0.9, 3);
        // A brook that is far narrower than a cell wets only a part of it.
        let wet =
            smoothstep(0.2, 0.6, patch.depth_m / (patch.depth_m + 0.03 + 0.02 * patch.cell_m));
        let mut surface = Self {
            flat: flat_normal,
            normal: (-slopes).extend(1.0).normalize(),
            colour,
            roughness: 1.0,
            mirror: wet,
            ruffle: 0.0,
            thinness: 0.0,
            lift: 0.25 * patch.cell_m,
        };
        if wet > 0.0 {
            let gusts = 1.0
                + 0.45
                    * layered(
                        level * Vec2::new(1.0, 0.4),
                        [1500.0, (4.0 * width).max(30.0)],
                        0.8,
                        5,
                    );
            surface.ruffle = smoothstep(1.0, 12.0, patch.depth_m);
            let swell = (0.012 + 0.07 * surface.ruffle) * gusts;
            // The waves that face the eye fill more of it.
            let waves = swell
                * (0.6
                    * dents(level * Vec2::new(1.0, 0.5), [(6.0 * width).max(9.0), width], 0.9, 6)
                    - 1.2 * level.normalize_or_zero());
            surface.colour =
                colour.lerp(DEEP + (0.45 * colour - DEEP) * exp(-patch.depth_m * MURK), wet);
            surface.normal = surface.normal.lerp(waves.extend(1.0), wet).normalize();
            surface.flat = surface.flat.lerp(Vec3::Z, wet).normalize();
            surface.roughness = 1.0 - (0.78 - 0.16 * surface.ruffle) * wet;
            surface.lift *= 1.0 - 0.8 * wet;
        }
        surface
    }

    pub fn of_solid(
        &Touch { flat: side, mut normal, paint, far }: &Touch,
        at: Vec3,
        width: f32,
    ) -> Self {
        // Courses of so high and so long blocks, with dark joints.
        let courses = |height: f32, length: f32, contrast: f32| {
            let along = side.truncate().perp().normalize_or(Vec2::X);
            let up = if side.z.abs() > 0.95 { at.y } else { at.z } / height;
            let (row, across) = (split(up).0, at.truncate().dot(along) / length);
            let across = across + 0.5 * (row & 1) as f32;
            let joint = if up - (row as f32) < 0.16 { -0.32 } else { 0.06 };
            1.0 + smoothstep(2.0 * height, 0.5 * height, width)
                * (contrast * speck(split(across).0, row, 0) + joint)
        };
        let weathered =
            || 1.0 + 0.11 * solid(at * Vec3::new(0.9, 0.9, 0.3)) + 0.07 * solid(at * 2.7);
        let tone = match paint.stuff {
            Stuff::Leaf | Stuff::Glass => 0.85,
            Stuff::Plaster => 0.85 * weathered(),
            Stuff::Stone => 0.85 * weathered() * courses(0.36, 0.7, 0.2),
            Stuff::Brick => weathered() * courses(0.1, 0.24, 0.2),
            Stuff::Tile => 0.8 * weathered() * weathered() * courses(0.26, 0.3, 0.2),
            Stuff::Wood | Stuff::Thatch | Stuff::Bark => {
                1.0 + 0.25 * solid(at * Vec3::new(7.0, 7.0, 1.2))
            }
            Stuff::Rock => {
                let spread = unfolded(at, normal);
                let widths = [(20.0 * width).max(1.5), 1.5 * width];
                normal = (normal + 0.2 * dents(spread, widths, 0.8, 0).extend(0.0)).normalize();
                0.85 * weathered() * (1.0 + 0.12 * layered(spread, widths, 0.9, 2))
            }
        };
        let is_leaf = paint.stuff == Stuff::Leaf;
        Self {
            flat: side,
            normal,
            colour: paint.colour * tone,
            roughness: paint.stuff.roughness().max(0.3),
            mirror: f32::from(paint.stuff == Stuff::Glass),
            ruffle: 0.0,
            thinness: if is_leaf { 0.5 } else { 0.0 },
            lift: 2e-3 + 1e-6 * (far + at.abs().max_element()),
        }
    }
}
