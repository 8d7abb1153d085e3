//! Paints the ground of a battle map, pixel by pixel.

use super::Battlefield;
use super::crossings::Way;
use glam::{DVec2, Vec3};
use landwright_core::maths::{byte, lerp, max, smoothstep};
use landwright_core::{Raster, Segment, Vertex, hash};
use landwright_shading::materials::{DIRT, FOREST, GRASS, GRAVEL, ROCK};
use landwright_terrain::blur::smoothed;
use rayon::prelude::*;

const ROAD: Vec3 = Vec3::new(0.66, 0.56, 0.40);
const COBBLES: Vec3 = Vec3::new(0.64, 0.61, 0.55);
const FURROWS: Vec3 = Vec3::new(0.47, 0.36, 0.24);
const CORN: Vec3 = Vec3::new(0.78, 0.68, 0.34);
const MEADOW: Vec3 = Vec3::new(0.50, 0.60, 0.30);
const LITTER: Vec3 = Vec3::new(0.37, 0.40, 0.22);
const SHINGLE: Vec3 = Vec3::new(0.62, 0.58, 0.47);

/// The colour of shallow water and of deep, and the depth that hides half of its bed.
const WATER: ([Vec3; 2], f32) = ([Vec3::new(0.33, 0.56, 0.56), Vec3::new(0.13, 0.33, 0.43)], 0.3);

/// Half the distance between a cart's wheels.
const RUT_M: f32 = 0.7;

/// What people have made of the ground, on the battlefield's samples.
pub(super) struct Surfaces {
    /// Metres inside the edge of a road, which are negative beside it, and metres from its middle.
    pub on_road: Raster,
    off_middle: Raster,
    paved: Raster,
    yards: Raster,
    tilled: Raster,
    ripe: Raster,
    /// Across the furrows.
    rows: Raster,
    /// Under a building, a wall or a street of a town, or in its fields.
    pub is_built: Vec<bool>,
    light: Raster,
    /// The share of the ground nearby that is wet.
    pub damp: Raster,
}

/// As `f64::floor`, which is a call on processors that may lack the instruction.
#[inline]
fn floor(at: f64) -> f64 {
    let whole = at as i64 as f64;
    if whole > at { whole - 1.0 } else { whole }
}

/// Smooth, from -0.5 to 0.5, with a new value at each whole place.
#[inline]
pub(super) fn grain(at: DVec2, draw: u32) -> f32 {
    let whole = at.map(floor);
    let share = (at - whole).as_vec2();
    let corner = |x: i64, y: i64| {
        let [x, y] = [whole.x as i64 + x, whole.y as i64 + y].map(|at| at as u32);
        (hash::mix32(x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca6b) ^ draw) >> 8) as f32
            / (1 << 24) as f32
    };
    let ease = share * share * (3.0 - 2.0 * share);
    let row = |y: i64| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
    let (low, high) = (row(0), row(1));
    low + (high - low) * ease.y - 0.5
}

/// The distance to the nearest joint between stones that are about 1 wide, and that stone's own tone.
fn stones(at: DVec2) -> (f32, f32) {
    let row = floor(at.y);
    let along = at.x + 0.5 * row + 0.35 * f64::from(grain(1.1 * at, 9));
    let inside = |at: f64| 0.5 - (at - floor(at) - 0.5).abs() as f32;
    (inside(along).min(inside(at.y)), grain(DVec2::new(floor(along), row), 10))
}

impl Battlefield {
    pub(super) fn surfaces(&self, ways: &[Way]) -> Surfaces {
        let (grid, filled) = (&self.grid, |value| {
            Raster::filled(self.grid.rect.width, self.grid.rect.height, value)
        });
        let (mut on_road, mut off_middle, mut is_built) =
            (filled(-3.0), filled(9.0), vec![false; grid.rect.area()]);
        let ([mut paved, mut yards, mut tilled, mut ripe], mut rows) =
            ([(); 4].map(|()| filled(0.0)), filled(0.0));
        for town in &self.towns {
            town.mark(grid, &mut is_built);
            let [_, own_yards, _, own_tilled, own_ripe] = town.surfaces(grid);
            for (all, own) in [&mut yards, &mut tilled, &mut ripe]
                .into_iter()
                .zip([own_yards, own_tilled, own_ripe])
            {
                all.values.iter_mut().zip(own.values).for_each(|(all, own)| *all = max(*all, own));
            }
            town.squares(grid, |cell| paved.values[cell] = f32::from(!town.is_village));
            town.furrows(grid, |cell, across_m| rows.values[cell] = across_m);
        }
        for way in ways {
            let [from, to] =
                way.ends.map(|end| Vertex { position_m: end.into(), height_m: 0.0, width_m: 0.0 });
            let piece = Segment { from, to };
            for (cell, at) in piece.cells(grid, way.half_m + 3.0) {
                let off_m = piece.nearest(at).1 as f32;
                on_road.values[cell] = max(on_road.values[cell], way.half_m as f32 - off_m);
                off_middle.values[cell] = off_middle.values[cell].min(off_m);
                paved.values[cell] = max(
                    paved.values[cell],
                    f32::from(way.is_paved) * (way.half_m as f32 + 0.8 - off_m).min(1.0),
                );
            }
        }
        let (z, cell_m) = (smoothed(&self.height_m.known_or(0.0), 0.8), grid.spacing_m() as f32);
        let light = Raster::from_fn(z.width, z.height, |x, y| {
            let at = |east: i64, south: i64| z.clamped(x as i64 + east, y as i64 + south);
            let [east, south] =
                [at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)].map(|rise_m| rise_m / (2.0 * cell_m));
            let steepness = (east * east + south * south).sqrt();
            1.0 + 0.36 * (east + south) / (0.6 + steepness) - 0.12 * smoothstep(0.5, 1.5, steepness)
        });
        let damp = smoothed(
            &self.water_m.mapped(|depth_m| f32::from(depth_m > 0.0)),
            0.9 / grid.spacing_m(),
        );
        Surfaces { on_road, off_middle, paved, yards, tilled, ripe, rows, is_built, light, damp }
    }

    /// Reads any of the samples at one place on the map.
    #[inline]
    fn reader(&self, at: DVec2) -> impl Fn(&Raster) -> f32 + Copy {
        let ([x, y], rect) = (self.grid.lattice.index(at.into()), self.grid.rect);
        let [x, y] = [x - rect.x as f64, y - rect.y as f64];
        let (first, [east, south]) =
            (y as usize * rect.width + x as usize, [x, y].map(|at| (at - floor(at)) as f32));
        move |raster| {
            let four = &raster.values[first..][..rect.width + 2];
            lerp(
                lerp(four[0], four[1], east),
                lerp(four[rect.width], four[rect.width + 1], east),
                south,
            )
        }
    }

    fn natural(
        &self,
        at: DVec2,
        read: impl Fn(&Raster) -> f32,
        [broad, middling, fine]: [f32; 3],
    ) -> Vec3 {
        let share = |material: usize| read(&self.shares[material]);
        let albedo = Vec3::from_array([0, 1, 2].map(|channel| read(&self.albedo[channel])));
        let green =
            smoothstep(0.3, 0.7, share(GRASS) + share(FOREST) + 0.5 * (middling + 0.5 * fine));
        let turf = albedo
            .lerp(MEADOW, 0.35)
            .lerp(LITTER, 0.75 * smoothstep(0.25, 0.75, read(&self.woods) + 0.5 * broad));
        let turf = turf * (1.0 + Vec3::new(0.3, 0.16, 0.1) * broad + 0.1 * middling + 0.17 * fine);
        if green >= 1.0 {
            return turf;
        }
        let (joint, tone) = stones(
            at * if share(ROCK) > share(GRAVEL) { 0.7 } else { 6.0 } + 0.9 * f64::from(middling),
        );
        let stony = smoothstep(0.3, 0.7, share(ROCK) + share(GRAVEL) - 0.5 * share(DIRT));
        (albedo
            * (1.0
                + 0.12 * broad
                + 0.1 * fine
                + stony * (0.2 * tone - 0.22 * smoothstep(0.09, 0.0, joint))))
        .lerp(turf, green)
    }

    fn pixel(&self, surfaces: &Surfaces, at: DVec2) -> Vec3 {
        let read = self.reader(at);
        let slanted = DVec2::new(0.8, 0.6).rotate(at);
        let grains @ [broad, middling, fine] = [
            grain(0.13 * slanted, 1) + 0.5 * grain(0.37 * at, 2),
            grain(1.4 * slanted, 3),
            grain(9.0 * at, 4) + 0.6 * grain(4.0 * slanted, 5),
        ];
        let mut colour = self.natural(at, read, grains);
        if !self.towns.is_empty() {
            let (tilled, ripe) = (read(&surfaces.tilled), read(&surfaces.ripe));
            let row = (read(&surfaces.rows) / 0.8 + 0.15 * middling).rem_euclid(1.0);
            let field = colour.lerp(FURROWS, tilled).lerp(CORN, ripe)
                * (1.0 + (tilled + ripe).min(0.4) * (0.8 * (row - 0.5).abs() - 0.2 + 0.3 * fine));
            colour = field.lerp(
                ROAD * (0.9 + 0.15 * fine),
                smoothstep(0.25, 0.75, read(&surfaces.yards) + 0.6 * broad + 0.3 * middling),
            );
        }
        let (damp, on_road) = (read(&surfaces.damp), read(&surfaces.on_road));
        colour = colour.lerp(
            SHINGLE * (1.0 + 0.3 * fine),
            smoothstep(0.08, 0.3, damp + 0.2 * middling * damp.sqrt()),
        );
        let trodden = smoothstep(-0.15, 0.25, on_road + 0.7 * middling + 0.3 * fine);
        let rut = smoothstep(0.24, 0.05, (read(&surfaces.off_middle) - RUT_M + 0.2 * broad).abs());
        colour = colour.lerp(ROAD * (1.0 + 0.1 * broad + 0.12 * fine - 0.13 * rut), trodden);
        let paved = smoothstep(0.35, 0.65, read(&surfaces.paved) + 0.3 * middling);
        if paved > 0.0 {
            let (joint, tone) = stones(3.2 * slanted);
            colour = colour.lerp(
                COBBLES * (1.0 + 0.16 * tone + 0.1 * broad - 0.3 * smoothstep(0.14, 0.03, joint)),
                paved,
            );
        }
        colour *= 1.0 + (read(&surfaces.light) - 1.0) * (1.0 - 0.7 * max(trodden, paved));
        // A ford is shallower than its river.
        let depth_m = read(&self.water_m) * (1.0 - 0.7 * trodden);
        if depth_m > 0.0 {
            let ([shallow, deep], clear_m) = WATER;
            let ripple = smoothstep(
                0.06,
                0.0,
                grain(DVec2::new(0.9, 2.6) * (slanted + f64::from(middling)), 6).abs(),
            ) * smoothstep(-0.1, 0.4, broad);
            let water =
                shallow.lerp(deep, smoothstep(0.2, 3.0, depth_m + 0.3 * broad)) + 0.13 * ripple;
            let wet = smoothstep(0.0, 0.04, depth_m);
            colour = (colour * (1.0 - 0.15 * wet))
                .lerp(water, wet * (0.25 + 0.75 * depth_m / (depth_m + clear_m)));
        }
        colour
    }

    /// In rows from the north, with so many pixels along a square.
    pub(super) fn painted(&self, surfaces: &Surfaces, pixels: usize) -> Vec<[u8; 4]> {
        let ([width, height], pixel_m) =
            (self.squares.map(|count| count * pixels), self.square_m / pixels as f64);
        let pixel = |number: usize| {
            let at = DVec2::from(self.corner_m)
                + pixel_m
                    * DVec2::new((number % width) as f64 + 0.5, -0.5 - (number / width) as f64);
            let [red, green, blue] = self.pixel(surfaces, at).to_array().map(byte);
            [red, green, blue, 255]
        };
        (0..width * height).into_par_iter().map(pixel).collect()
    }
}
