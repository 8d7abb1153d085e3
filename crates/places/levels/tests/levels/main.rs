//! `LANDWRIGHT_SEEDS` sets how many seeds each property is tried on.

mod methods;
mod quests;
mod routes;
mod stocked;

use landwright_core::Result;
use landwright_formats::{Blueprint, Doorway};
use landwright_levels::bsp::Bsp;
use landwright_levels::connect::Connect;
use landwright_levels::dilate::Dilate;
use landwright_levels::drunkard::Drunkard;
use landwright_levels::pieces::Pieces;
use landwright_levels::regions::{Growth, Over};
use landwright_levels::rooms::Works;
use landwright_levels::tunnels::Tunnels;
use landwright_levels::{Level, Shape, Space, ant, automaton};
use rayon::prelude::*;
use strum::VariantArray;

const WORKS: Works = Works { rock: 5, floor: 1, wall: 20, ornate: 0.4 };
const BSP: Bsp = Bsp { depth: None, count: None, least: None, fill: [0.5, 0.9], works: WORKS };
const TUNNELS: Tunnels =
    Tunnels { count: None, cover: 0.3, sides: [3, 8], gap: 3, loops: 0.2, works: WORKS };
const GROWTH: Growth = Growth {
    classes: Vec::new(),
    seeds: 4,
    area: [10, 50],
    neighbours: [0, 26],
    apart: Vec::new(),
    over: Over::Rock,
    digs: true,
};

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
enum Method {
    Bsp,
    Tunnels,
    Drunkard,
    Ant,
    Automaton,
    Dilate,
    Regions,
    Pieces,
}

fn on_each_seed(property: impl Fn(u64) + Sync + Send) {
    let count = std::env::var("LANDWRIGHT_SEEDS").map_or(40, |count| count.parse().unwrap());
    (0..count).into_par_iter().for_each(property);
}

fn dig<T: Send>(
    level: &mut Level,
    seed: u64,
    work: impl Fn(&mut Space) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    level.dig((&[true], seed, &|_| Ok(())), |_, space| work(space))
}

fn flat(width: usize, height: usize) -> Level {
    Level::new(Shape([width, height, 1]), false).unwrap()
}

/// A room with a door of one kind in its west wall, and of another in its east and south ones.
fn blueprint([width, height]: [i32; 2], kinds: [u8; 2]) -> Blueprint {
    Blueprint {
        name: None,
        floor: (0..width * height).map(|cell| [cell % width, cell / width]).collect(),
        inner_doors: Vec::new(),
        doors: vec![
            Doorway { at: [-1, 1], facing: [-1, 0], kind: kinds[0] },
            Doorway { at: [width, 1], facing: [1, 0], kind: kinds[1] },
            Doorway { at: [1, height], facing: [0, 1], kind: kinds[1] },
        ],
    }
}

impl Method {
    fn dig(self, space: &mut Space) -> Result<()> {
        let is_solid = space.shape.axes() == 3;
        match self {
            Self::Bsp => BSP.dig(space).map(drop),
            Self::Tunnels => TUNNELS.dig(space).map(drop),
            Self::Drunkard => Drunkard { cover: 0.3, steps: 150, straight: 0.3 }.dig(space),
            Self::Ant => {
                let rule = ant::parse(if is_solid { "RALD" } else { "RLR" }, is_solid).unwrap();
                ant::dig(space, &rule, [3, 4000], |_| {})
            }
            Self::Automaton => automaton::dig(space, &[0.53], 3, |is_open, near| {
                near + u32::from(is_open) >= if is_solid { 14 } else { 5 }
            }),
            Self::Dilate => {
                automaton::dig(space, &[0.02], 0, |is_open, _| is_open)?;
                Dilate { steps: 3, chance: 0.6, diagonal: true, erodes: false }.dig(space)
            }
            Self::Regions => {
                let none = vec![0; space.tiles.len()];
                Growth { classes: vec![1, 2], ..GROWTH }.grow(space, &none).map(drop)
            }
            Self::Pieces => {
                let rooms = [[3, 3], [6, 4], [8, 3]].map(|size| blueprint(size, [0, 0]));
                Pieces::new(&rooms, true, None).dig(space).map(drop)
            }
        }
    }

    /// The level's size and the tunnels that join it vary with the seed.
    fn connected(self, seed: u64, layers: usize, is_solid: bool) -> Level {
        let [width, height] = [seed % 23, seed % 13].map(|more| 24 + more as usize);
        let mut level = Level::new(Shape([width, height, layers]), is_solid).unwrap();
        let connect =
            Connect { least: seed as usize % 5, wander: 0.5, width: 1 + seed as usize % 2 };
        dig(&mut level, seed, |space| self.dig(space).and_then(|()| connect.dig(space))).unwrap();
        level
    }
}

/// Which cells can be reached from one, where `next` gives the steps from each.
fn flood(count: usize, start: usize, next: impl Fn(usize) -> Vec<usize>) -> Vec<bool> {
    let (mut seen, mut waiting) = (vec![false; count], vec![start]);
    while let Some(cell) = waiting.pop() {
        if !std::mem::replace(&mut seen[cell], true) {
            waiting.extend(next(cell));
        }
    }
    seen
}

fn open_count(level: &Level) -> usize {
    level.tiles.iter().filter(|tile| tile.is_open()).count()
}
