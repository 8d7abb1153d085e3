//! Settlements and roads for a world without end.
//!
//! The plane is cut into squares, with at most one settlement in each. A road joins those of two neighbours, and keeps
//! within their squares. So each depends on nearby land alone, and every window agrees.

mod square;

pub use square::{Square, Squares};

use crate::cells::SurveyCells;
use crate::features::{text, whole};
use crate::naming::Tongues;
use crate::settlements::rounded as rounded_people;
use crate::survey::Samples;
use crate::travel::{Router, length as step_length};
use crate::{Rank, RoadKind, SurfaceKind};
use landwright_core::maths::{max, smoothstep};
use landwright_core::{Grid, Marker, Path, Paths, Raster, Rect, Result, Vertex, hash};
use landwright_field::{Engine, Field};
use landwright_geometry::line::{between, length, rounded};
use landwright_water::{Lines, PathSource, Water};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The cells along a square's sides that stay empty.
const INSET: i64 = 3;

/// The land is read in blocks of so many squares a side.
const BLOCK: usize = 32;

/// Cells that are wider than this share of a square show no settlements.
const WIDEST_SHARE: f64 = 0.125;

/// The slope that halves a site's worth, and the worth that a site needs.
const GENTLE: f32 = 0.1;
const LEAST_WORTH: f32 = 0.3;

/// No site is less than this far above still water nearby.
const FREEBOARD_M: f32 = 3.0;

/// A village has at least so many people, and up to that many times more for its worth.
const PEOPLE: (f32, f32) = (60.0, 9.0);

/// This share of the settlements are towns, which are that many times as large.
const TOWNS: (f32, f32) = (0.1, 11.0);

/// One language is spoken over so many squares a side.
const CULTURE_SQUARES: i64 = 24;

/// The slope that doubles a road's cost, the steepest that it climbs, and the cells of road that a bridge costs.
const GRADES: [f32; 2] = [0.05, 0.3];
const BRIDGE: f32 = 6.0;

/// The neighbours that a square's roads lead to. Each of the other four has its own road here.
const ONWARD: [[i64; 2]; 4] = [[1, 0], [0, 1], [1, 1], [-1, 1]];

pub struct Villages {
    pub height: Field,
    pub water: Water,
    pub rivers: Lines,
    pub fertility: Field,
    pub squares: Squares,
    pub tongues: Tongues,
    pub seed: u64,
}

/// The land of some squares.
struct Ground {
    cells: SurveyCells,
    top_m: Raster,
    water_m: Arc<Raster>,
    surface: Vec<SurfaceKind>,
    fertility: Arc<Raster>,
}

struct Village {
    square: Square,
    /// Its column and its row on the lattice.
    sample: [i64; 2],
    height_m: f32,
    rank: Rank,
    population: u32,
}

impl Ground {
    fn cell(&self, [x, y]: [i64; 2]) -> usize {
        let rect = self.cells.0.rect;
        (y - rect.y) as usize * rect.width + (x - rect.x) as usize
    }

    /// How well a cell suits a settlement, from 0 to about 1. It reads three cells around.
    fn worth(&self, cell: usize) -> f32 {
        let (z, cell_m) = (&self.top_m.values, self.cells.spacing_m() as f32);
        let (mut slope, mut is_watered) = (0.0, false);
        for (near, away) in self.cells.around(cell, 3.0) {
            let (is_wet, is_still) =
                (self.water_m.values[near] > 0.0, self.surface[near] != SurfaceKind::Land);
            if is_wet && away < 1.5 || is_still && (away < 2.1 || z[cell] < z[near] + FREEBOARD_M) {
                return 0.0;
            }
            is_watered |= is_wet;
            slope = max(slope, if away == 1.0 { (z[near] - z[cell]).abs() / cell_m } else { 0.0 });
        }
        let fertility = smoothstep(0.0, 0.7, self.fertility.values[cell]);
        fertility * if is_watered { 1.0 } else { 0.6 } / (1.0 + slope * slope / (GENTLE * GENTLE))
    }
}

impl Villages {
    /// The squares near a window, in blocks.
    fn blocks(&self, window: &Grid, margin_m: f64) -> Vec<Rect> {
        let Squares { lattice, cells } = self.squares;
        let shows = window.spacing_m() <= WIDEST_SHARE * cells as f64 * lattice.spacing_m;
        if shows { self.squares.near(window, margin_m).blocks(BLOCK) } else { Vec::new() }
    }

    fn ground(&self, squares: Rect, engine: &Engine) -> Result<Ground> {
        let grid = self.squares.samples(squares).padded(1);
        let fields = [&self.height, self.water.depth(), &self.water.sea(), &self.fertility];
        let [height_m, water_m, sea, fertility] = engine.sample(fields, &grid)?;
        let rivers = self.rivers.near(&grid, 2.0 * grid.spacing_m(), engine)?;
        let samples = Samples { grid, height_m, water_m, sea, rivers };
        Ok(Ground {
            cells: SurveyCells(grid),
            top_m: samples.top_m(),
            surface: samples.surfaces(),
            water_m: samples.water_m,
            fertility,
        })
    }

    fn village(&self, square: Square, ground: &Ground) -> Option<Village> {
        let seed = hash::derive(self.seed, square.id());
        let inner = INSET..self.squares.cells - INSET;
        let site = |(x, y): (i64, i64)| {
            let sample =
                [square.0[0] * self.squares.cells + x, square.0[1] * self.squares.cells + y];
            let worth = ground.worth(ground.cell(sample));
            (
                worth
                    * (0.7
                        + 0.3
                            * hash::unit(hash::derive(seed, (y * self.squares.cells + x) as u64))),
                sample,
            )
        };
        let sites = inner.clone().flat_map(|y| inner.clone().map(move |x| (x, y))).map(site);
        let (worth, sample) =
            sites.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > LEAST_WORTH)?;
        let luck = |draw: u64| hash::unit(hash::derive(seed, draw));
        let is_town = luck(0) < TOWNS.0;
        let people = PEOPLE.0
            * (1.0 + PEOPLE.1 * worth * if is_town { 0.4 + 0.6 * luck(1) } else { luck(1) });
        Some(Village {
            square,
            sample,
            height_m: ground.top_m.values[ground.cell(sample)],
            rank: if is_town { Rank::Town } else { Rank::Village },
            population: rounded_people(if is_town { TOWNS.1 * people } else { people }),
        })
    }

    fn villages(&self, squares: Rect, ground: &Ground) -> BTreeMap<Square, Village> {
        let all = Vec::from_iter(
            squares.rows().flat_map(|y| squares.columns().map(move |x| Square([x, y]))),
        );
        all.into_par_iter()
            .filter_map(|square| Some((square, self.village(square, ground)?)))
            .collect()
    }

    fn position_m(&self, village: &Village) -> [f64; 2] {
        self.squares.lattice.position(village.sample.map(|at| at as f64))
    }

    /// Those of the squares that a window touches.
    pub fn markers(&self, window: &Grid, engine: &Engine) -> Result<Vec<Marker>> {
        let marker = |village: Village| {
            let (id, country) = (
                village.square.id(),
                Square(village.square.0.map(|at| at.div_euclid(CULTURE_SQUARES))),
            );
            let culture = (hash::derive(!self.seed, country.id()) >> 40) as usize;
            let attributes = vec![
                text("name", self.tongues.draw(culture, ("settlement", id), false, |_| true)),
                text("kind", village.rank),
                whole("population", village.population.into()),
            ];
            Marker {
                id,
                position_m: self.position_m(&village),
                height_m: village.height_m,
                attributes,
            }
        };
        let mut all = Vec::new();
        for squares in self.blocks(window, 0.0) {
            all.extend(
                self.villages(squares, &self.ground(squares, engine)?).into_values().map(marker),
            );
        }
        all.sort_by_key(|marker| marker.id);
        Ok(all)
    }

    /// The cheapest, if there is any, from a village to the one that lies `onward`.
    fn road(
        &self,
        from: &Village,
        onward: usize,
        all: &BTreeMap<Square, Village>,
        ground: &Ground,
    ) -> Option<Path> {
        let step @ [east, south] = ONWARD[onward];
        let to = all.get(&from.square.moved(step))?;
        // No road cuts a corner where another settlement offers a way round.
        let is_settled = |step: [i64; 2]| all.contains_key(&from.square.moved(step));
        if east * south != 0 && (is_settled([east, 0]) || is_settled([0, south])) {
            return None;
        }
        let rect =
            self.squares.window(from.square).rect.union(&self.squares.window(to.square).rect);
        let cells = SurveyCells(Grid { lattice: self.squares.lattice, rect });
        let own = |[x, y]: [i64; 2]| (y - rect.y) as usize * rect.width + (x - rect.x) as usize;
        let read = |cell: usize| {
            ground.cell([rect.x + (cell % rect.width) as i64, rect.y + (cell / rect.width) as i64])
        };
        let cost = |from: usize, to: usize, direction: usize| {
            let (from, to, run) = (read(from), read(to), step_length(direction));
            let slope = (ground.top_m.values[to] - ground.top_m.values[from]).abs()
                / (run * cells.spacing_m() as f32);
            // A move to a corner could slip between two cells of a river.
            let width = ground.cells.0.rect.width;
            let passed = [to, from - from % width + to % width, to - to % width + from % width];
            let is_wet = passed.iter().any(|&cell| ground.water_m.values[cell] > 0.0);
            (direction < 8
                && slope < GRADES[1]
                && passed.iter().all(|&cell| ground.surface[cell] == SurfaceKind::Land))
            .then(|| {
                run * (1.0 + slope * slope / (GRADES[0] * GRADES[0])) + BRIDGE * f32::from(is_wet)
            })
        };
        let route = Router::new(cells).route([own(from.sample), own(to.sample)], 1.0, cost)?;
        let mut line = Vec::from_iter(
            route.into_iter().map(|cell| cells.0.position_of(cell % rect.width, cell / rect.width)),
        );
        crate::roads::relax(&mut line, 2, |[before, own, after]| {
            between(own, between(before, after, 0.5), 0.35)
        });
        let (line, is_great) =
            (rounded(&line, false), from.rank == Rank::Town || to.rank == Rank::Town);
        let (kind, width_m) = if is_great { (RoadKind::Road, 5.0) } else { (RoadKind::Track, 3.0) };
        // Read from its own squares' corner, a height is the same from every block.
        let top_m = ground.top_m.crop(rect.padded(1).relative_to(&ground.cells.0.rect));
        let vertex = |&position_m: &[f64; 2]| {
            let [x, y] = self.squares.lattice.index(position_m);
            Vertex {
                position_m,
                height_m: top_m.bilinear([x - (rect.x - 1) as f64, y - (rect.y - 1) as f64]),
                width_m,
            }
        };
        Some(Path {
            id: ONWARD.len() as u64 * from.square.id() + onward as u64,
            vertices: line.iter().map(vertex).collect(),
            attributes: vec![
                text("kind", kind),
                whole("from", from.square.id()),
                whole("to", to.square.id()),
                whole("length_m", length(&line).round() as u64),
            ],
        })
    }
}

impl PathSource for Villages {
    fn near(&self, grid: &Grid, margin_m: f64, engine: &Engine) -> Result<Arc<Paths>> {
        let mut roads = BTreeMap::new();
        for squares in self.blocks(grid, margin_m) {
            let ground = self.ground(squares.padded(1), engine)?;
            let (all, shown) =
                (self.villages(squares.padded(1), &ground), self.squares.samples(squares).rect);
            let is_shown = |&(from, onward): &(&Village, usize)| {
                let both = self
                    .squares
                    .window(from.square)
                    .rect
                    .union(&self.squares.window(from.square.moved(ONWARD[onward])).rect);
                both.intersection(&shown).area() > 0
            };
            let links = Vec::from_iter(
                all.values()
                    .flat_map(|from| (0..ONWARD.len()).map(move |onward| (from, onward)))
                    .filter(is_shown),
            );
            let built: Vec<Path> = links
                .into_par_iter()
                .filter_map(|(from, onward)| self.road(from, onward, &all, &ground))
                .collect();
            roads.extend(built.into_iter().map(|road| (road.id, road)));
        }
        Ok(Arc::new(Paths(roads.into_values().collect())))
    }
}
