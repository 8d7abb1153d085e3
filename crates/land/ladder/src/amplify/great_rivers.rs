//! Leads the rivers of a whole planet through a region of it, each by the lowest way near its line.

use landwright_core::maths::{max, min};
use landwright_core::{Attribute, Grid, Path, Paths, Planet, Raster, Segment, Vertex, hash};
use landwright_geometry::line::distance;
use landwright_terrain::Topology;
use landwright_terrain::flow::{Channel, Inherited, Steering};
use landwright_terrain::lakes::SECONDS_IN_A_YEAR;
use landwright_terrain::rivers::{INTO, discharge_m3s};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// A river strays from the planet's line by at most this share of a planet's cell, or by that many of the root's if more.
const CORRIDOR: (f64, f64) = (0.4, 2.5);

/// Ground this far above a river doubles the cost of its way.
const RISE_M: f32 = 40.0;

/// Luck adds up to this much to the cost of a cell, which bends a river on a plain.
const LUCK: f32 = 3.0;

/// One that rises in the region has the planet's discharge after so many of the planet's cells, or at its end.
const GROWTH_CELLS: f64 = 4.0;

/// The ids of a river's further passages through the region differ from this bit up.
const PASSAGE_BIT: u32 = 36;

/// Banks stand at least this high above the water.
const BANK_M: f32 = 1.0;

pub struct GreatRivers {
    /// On the region's map, each before those that flow into it. A vertex has its discharge in place of a width.
    rivers: Vec<Path>,
    planet_cell_m: f64,
}

/// What the planet's line says at the place on it that is nearest to a cell.
#[derive(Clone, Copy)]
struct Beside {
    off_m: f64,
    along_m: f64,
    level_m: f32,
    discharge_m3s: f32,
}

/// The root, and the cells that rivers have taken so far.
struct Country<'a> {
    grid: &'a Grid,
    z: &'a [f32],
    is_sea: &'a [bool],
    is_taken: Vec<bool>,
    half_m: f64,
    seed: u64,
}

impl GreatRivers {
    pub fn new(planets: &Paths, region: Planet, planet_cell_m: f64) -> Self {
        let carried = |river: &Path| {
            let mouth_m = max(river.vertices[river.vertices.len() - 1].width_m, f32::MIN_POSITIVE);
            // Widths go by the root of the discharge.
            let vertex = |own: &Vertex| Vertex {
                position_m: region.of_whole(own.position_m),
                height_m: own.height_m,
                width_m: discharge_m3s(river) * (own.width_m / mouth_m) * (own.width_m / mouth_m),
            };
            Path { vertices: river.vertices.iter().map(vertex).collect(), ..river.clone() }
        };
        Self { rivers: planets.0.iter().map(carried).collect(), planet_cell_m }
    }

    /// Gives `ground` their beds, and `runoff_mm` the water that they bring in.
    pub fn lead(
        &self,
        grid: &Grid,
        [ground, runoff_mm]: [&mut Raster; 2],
        is_sea: &[bool],
        seed: u64,
    ) -> Steering {
        let (z, half_m) = (
            ground.values.clone(),
            (CORRIDOR.0 * self.planet_cell_m).max(CORRIDOR.1 * grid.spacing_m()),
        );
        let mut country =
            Country { grid, z: &z, is_sea, is_taken: vec![false; z.len()], half_m, seed };
        let mut channels = Vec::new();
        for river in &self.rivers {
            for (number, passage) in (0..).zip(self.passages(river, grid).iter().rev()) {
                let [first, last] = [passage[0].from, passage[passage.len() - 1].to];
                let enters = first != river.vertices[0];
                let joins = last == river.vertices[river.vertices.len() - 1]
                    && river.attribute(INTO).is_some_and(|into| {
                        matches!(into, Attribute::Integer(_))
                            || *into == Attribute::Text("sea".into())
                    });
                let way = country.way(passage, joins);
                let Some(&(mouth, end)) = way.last().filter(|_| way.len() > 2) else { continue };
                let growth_m = (GROWTH_CELLS * self.planet_cell_m).min(0.5 * end.along_m).max(1.0);
                let flow = |(_, own): &(usize, Beside)| {
                    [
                        own.discharge_m3s,
                        if enters { 1.0 } else { min((own.along_m / growth_m) as f32, 1.0) },
                    ]
                };
                let mut flows_m3s = Vec::from_iter(way.iter().map(flow));
                // However near to the planet's line they lie, its ends have the planet's own discharge.
                (flows_m3s[0][0], flows_m3s[way.len() - 2]) = (first.width_m, [last.width_m, 1.0]);
                let mut cells =
                    Vec::from_iter(way.iter().map(|&(cell, _)| (cell, grid.position_m(cell))));
                if enters {
                    runoff_mm.values[way[0].0] +=
                        (1e3 * f64::from(first.width_m) * SECONDS_IN_A_YEAR / grid.unit_m2())
                            as f32;
                    cells[0].1 = first.position_m;
                }
                country.cut(
                    &way[..way.len() - usize::from(country.is_taken[mouth] || is_sea[mouth])],
                    ground,
                );
                let inherited =
                    Some(Inherited { id: river.id + (number << PASSAGE_BIT), flows_m3s, enters });
                channels.push(Channel { name: String::new(), cells, width_m: 0.0, inherited });
            }
        }
        Steering { channels, ..Steering::default() }
    }

    /// Each unbroken part of a river that lies on the grid.
    fn passages(&self, river: &Path, grid: &Grid) -> Vec<Vec<Segment>> {
        let ([low, high], mut all) = (grid.bounds_m(), Vec::<Vec<Segment>>::new());
        // On the far side of the planet, the map tears a piece apart.
        let is_whole = |piece: &Segment| {
            distance(piece.from.position_m, piece.to.position_m) < 8.0 * self.planet_cell_m
        };
        for piece in river.segments().filter(is_whole) {
            let Some([from, to]) =
                piece.within(low, high).map(|shares| shares.map(|share| piece.at(share)))
            else {
                continue;
            };
            match all.last_mut().filter(|last| last[last.len() - 1].to == from) {
                Some(last) => last.push(Segment { from, to }),
                None => all.push(vec![Segment { from, to }]),
            }
        }
        all
    }
}

impl Country<'_> {
    fn corridor(&self, passage: &[Segment]) -> BTreeMap<usize, Beside> {
        let (mut near, mut before_m) = (BTreeMap::<usize, Beside>::new(), 0.0);
        for piece in passage {
            let length_m = distance(piece.from.position_m, piece.to.position_m);
            for (cell, at) in piece.cells(self.grid, self.half_m) {
                let (share, off_m) = piece.nearest(at);
                if off_m < near.get(&cell).map_or(self.half_m, |known| known.off_m) {
                    let Vertex { height_m: level_m, width_m: discharge_m3s, .. } = piece.at(share);
                    near.insert(
                        cell,
                        Beside {
                            off_m,
                            along_m: before_m + share * length_m,
                            level_m,
                            discharge_m3s,
                        },
                    );
                }
            }
            before_m += length_m;
        }
        near
    }

    /// The cheapest cells from the start of a passage to its end, or if it `joins` to the sea or another river there.
    fn way(&self, passage: &[Segment], joins: bool) -> Vec<(usize, Beside)> {
        let (grid, near) = (self.grid, self.corridor(passage));
        let is_water = |cell: usize| self.is_taken[cell] || self.is_sea[cell];
        let is_open = |cell: usize| !is_water(cell) && !grid.is_edge(cell);
        let away = |cell: usize, from: Vertex| distance(grid.position_m(cell), from.position_m);
        let open = near.keys().copied().filter(|&cell| is_open(cell));
        let Some(start) =
            open.min_by(|&a, &b| away(a, passage[0].from).total_cmp(&away(b, passage[0].from)))
        else {
            return Vec::new();
        };
        let (last, width) = (passage[passage.len() - 1].to, grid.rect.width);
        let is_end = |cell: usize| {
            is_water(cell) && away(cell, last) < 3.0 * self.half_m
                || !joins && away(cell, last) < 0.75 * grid.spacing_m()
        };
        let (mut parents, mut queue, mut end) =
            (BTreeMap::new(), BinaryHeap::from([Reverse((0, start, start))]), start);
        while let Some(Reverse((bits, cell, parent))) = queue.pop() {
            if parents.contains_key(&cell) {
                continue;
            }
            parents.insert(cell, parent);
            if is_end(cell) {
                end = cell;
                break;
            }
            end = if away(cell, last) < away(end, last) { cell } else { end };
            for (next, run) in grid.neighbours(cell).filter(|_| is_open(cell)) {
                let Some(own) = near.get(&next).filter(|_| !parents.contains_key(&next)) else {
                    continue;
                };
                let sides =
                    [cell / width * width + next % width, next / width * width + cell % width];
                if !sides.iter().all(|&side| self.is_taken[side]) {
                    let (rise, off) = (
                        max(self.z[next] - own.level_m, 0.0) / RISE_M,
                        (own.off_m / self.half_m) as f32,
                    );
                    let luck = LUCK
                        * hash::unit(hash::derive(
                            self.seed,
                            (next / width / 2 * width + next % width / 2) as u64,
                        ));
                    queue.push(Reverse((
                        (f32::from_bits(bits) + run * (1.0 + rise + 2.0 * off * off + luck))
                            .to_bits(),
                        next,
                        cell,
                    )));
                }
            }
        }
        let back = std::iter::successors(Some(end), |&cell| {
            Some(parents[&cell]).filter(|_| cell != start)
        });
        let mut way = Vec::from_iter(back.map(|cell| (cell, near[&cell])));
        way.reverse();
        way
    }

    /// Lays a way at the planet's level, with banks that keep its water in.
    fn cut(&mut self, way: &[(usize, Beside)], ground: &mut Raster) {
        way.iter().for_each(|&(cell, _)| self.is_taken[cell] = true);
        for &(cell, Beside { level_m, .. }) in way {
            ground.values[cell] = max(level_m, BANK_M);
            for (bank, _) in self
                .grid
                .neighbours(cell)
                .filter(|&(bank, _)| !self.is_taken[bank] && !self.is_sea[bank])
            {
                ground.values[bank] = max(ground.values[bank], level_m + BANK_M);
            }
        }
    }
}
