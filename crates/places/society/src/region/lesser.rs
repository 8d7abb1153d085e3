//! The places of a planet that only its regions show.
//!
//! The planet's map is cut into squares, and those into four, level by level. Each square has one spot, unless that of
//! a larger one lies in it. What stands there follows from the planet alone, so every region that holds it agrees.

use crate::{Atlas, Rank, SiteKind};
use landwright_core::maths::smoothstep;
use landwright_core::{Planet, Point, hash};
use landwright_geometry::line::distance;

/// The squares around the equator on the first level, and the levels.
const COLUMNS: u64 = 96;
pub const LEVELS: u32 = 6;

/// Ids run on from here. They lie between those of cells and those that edits add.
const FIRST_ID: u64 = 21_000_000;

/// A spot keeps this share of its square's width from the sides, and that from the planet's own settlements.
const INSET: f64 = 0.2;
const ROOM: f64 = 0.35;

/// The share of the spots that is wild, with a ruin or a cave.
const WILD: f32 = 0.09;

/// The share of the others that is settled, on barren land and on the best.
const SETTLED: [f32; 2] = [0.1, 0.9];

/// A settlement of the first level has about this many people, and each level that share of the one before.
const PEOPLE: (f32, f32) = (9000.0, 0.42);

/// The levels that have towns. The others have villages.
const TOWN_LEVELS: u32 = 2;

/// A square of one level.
#[derive(Clone, Copy)]
pub struct Spot {
    pub level: u32,
    /// Its column and its row.
    square: [u64; 2],
}

pub enum Lesser {
    Settlement(Rank, f32),
    Site(SiteKind),
}

pub fn width_m(planet: Planet, level: u32) -> f64 {
    planet.extent_m()[0] / (COLUMNS << level) as f64
}

fn first_id(level: u32) -> u64 {
    FIRST_ID + (0..level).map(|above| (COLUMNS << above).pow(2) / 2).sum::<u64>()
}

impl Spot {
    pub fn of_id(id: u64) -> Option<Self> {
        let level =
            (0..LEVELS).find(|&level| (first_id(level)..first_id(level + 1)).contains(&id))?;
        let (number, columns) = (id - first_id(level), COLUMNS << level);
        Some(Self { level, square: [number % columns, number / columns] })
    }

    /// That of the square under a point of the planet's map.
    pub fn under(planet: Planet, level: u32, at_m: Point) -> Self {
        let counts = [COLUMNS << level, (COLUMNS << level) / 2];
        Self {
            level,
            square: [0, 1]
                .map(|axis| ((at_m[axis] / width_m(planet, level)) as u64).min(counts[axis] - 1)),
        }
    }

    pub fn id(self) -> u64 {
        first_id(self.level) + self.square[1] * (COLUMNS << self.level) + self.square[0]
    }

    pub fn luck(self, seed: u64, draw: u64) -> f32 {
        hash::unit(hash::derive(hash::derive(seed, self.id()), draw))
    }

    /// The middle of its square, on the planet's map.
    pub fn middle_m(self, planet: Planet) -> Point {
        self.square.map(|at| (at as f64 + 0.5) * width_m(planet, self.level))
    }

    /// On the planet's map.
    pub fn position_m(self, planet: Planet, seed: u64) -> Point {
        let within =
            |axis: usize| INSET + (1.0 - 2.0 * INSET) * f64::from(self.luck(seed, axis as u64));
        [0, 1].map(|axis| (self.square[axis] as f64 + within(axis)) * width_m(planet, self.level))
    }

    /// What stands on it.
    pub fn bears(
        self,
        Atlas { survey, society, .. }: &Atlas,
        planet: Planet,
        seed: u64,
    ) -> Option<Lesser> {
        let at_m = self.position_m(planet, seed);
        let larger =
            (0..self.level).map(|level| Self::under(planet, level, at_m).position_m(planet, seed));
        let cell = survey.cells.under(at_m).filter(|&cell| survey.dry.values[cell] > 0.5)?;
        // Squares narrow toward the poles.
        let narrowing = libm::cos(planet.degrees(at_m)[1].to_radians()) as f32;
        if larger
            .into_iter()
            .any(|other| Self::under(planet, self.level, other).square == self.square)
            || self.luck(seed, 2) > narrowing
            || society
                .settlements
                .iter()
                .any(|own| distance(own.position_m, at_m) < ROOM * width_m(planet, self.level))
        {
            return None;
        }
        if self.luck(seed, 3) < WILD {
            let is_cave = self.luck(seed, 4) < survey.ruggedness.values[cell].clamp(0.2, 0.6);
            return Some(Lesser::Site(if is_cave { SiteKind::Cave } else { SiteKind::Ruin }));
        }
        let fertility = smoothstep(0.0, 0.7, survey.cover.fertility.values[cell]);
        let people = PEOPLE.0
            * libm::powf(PEOPLE.1, self.level as f32)
            * (0.4 + 0.6 * fertility)
            * (0.6 + 0.8 * self.luck(seed, 5));
        let rank = if self.level < TOWN_LEVELS { Rank::Town } else { Rank::Village };
        (self.luck(seed, 4) < SETTLED[0] + (SETTLED[1] - SETTLED[0]) * fertility)
            .then_some(Lesser::Settlement(rank, people))
    }
}
