//! Traces rivers over a drainage. At each confluence the larger stream keeps its name.

use super::apart::keep_apart;
use super::smooth::relax;
use super::{DISCHARGE, INTO, width_m};
use crate::Topology;
use crate::flow::{Channel, Network};
use crate::lakes::{Balance, SECONDS_IN_A_YEAR};
use landwright_core::maths::{max, min};
use landwright_core::{Attribute, Path, Paths, Point, Vertex};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// A shorter stream is a stub on the side of another, or on the shore.
const LEAST_CELLS: usize = 4;

/// No river starts until it carries this depth a year from the least catchment.
const LEAST_RUNOFF_M: f64 = 0.04;

/// A capture may make another crossing, but hardly ever does.
const MOST_CAPTURES: usize = 4;

/// What makes a river.
pub struct Settings<'a> {
    /// The area that must drain through a cell for a river to start there.
    pub catchment_m2: f64,
    /// Multiplies the natural width.
    pub width_factor: f32,
    /// Drawn rivers, which the drainage follows.
    pub channels: &'a [Channel],
    /// Cells where a river starts, whatever its catchment.
    pub springs: &'a [usize],
    /// Cells in rising order, each with the place that any river in it must pass through.
    pub kept: &'a [(usize, Point)],
}

/// The links that rivers run along, from the sources down.
struct Reaches {
    links: Vec<(usize, usize)>,
    /// The cells below a spring, a lake or a drawn source, whose rivers are kept however short.
    is_fed: Vec<bool>,
}

impl Settings<'_> {
    fn reaches<T: Topology>(
        &self,
        z: &[f32],
        lattice: &T,
        water: &Balance,
        drawn: &Drawn,
    ) -> Reaches {
        let least_count = ((self.catchment_m2 / lattice.unit_m2()) as u32).max(2 * T::MEAN_WEIGHT);
        let least_m3s = self.catchment_m2 * LEAST_RUNOFF_M / SECONDS_IN_A_YEAR;
        let counts = water.drained(lattice);
        let (mut is_river, mut is_fed) = (vec![false; z.len()], vec![false; z.len()]);
        let sills = water.lakes.iter().filter_map(|lake| lake.outlet).map(|[_, sill]| sill);
        sills
            .chain(drawn.0.keys().chain(self.springs).copied())
            .for_each(|cell| is_fed[cell] = true);
        let mut links = Vec::new();
        for (cell, receiver) in water.drainage.links() {
            let starts =
                counts[cell] >= least_count.into() && water.discharge_m3s(cell) >= least_m3s;
            if !(starts || is_river[cell] || is_fed[cell]) || z[receiver].is_nan() {
                continue;
            }
            let flows = match water.lake_at(cell) {
                Some(lake) => lake.outlet.is_some_and(|[_, sill]| sill == cell),
                None => water.discharge_m3s(cell) > 0.0 || drawn.0.contains_key(&cell),
            };
            if flows {
                is_river[receiver] = true;
                is_fed[receiver] |= is_fed[cell];
                links.push((cell, receiver));
            }
        }
        Reaches { links, is_fed }
    }
}

/// The rivers over ground `z`, each before those that flow into it. No two cross.
/// A line has a vertex in each of its cells. Its id is made of the indices of its last, so that it
/// depends on place alone.
pub fn trace<T: Topology>(
    z: &[f32],
    lattice: &T,
    water: &Balance,
    is_sea: &[bool],
    settings: &Settings,
) -> Paths {
    let (drawn, mut water) = (Drawn::new(settings.channels), Cow::Borrowed(water));
    let (mut rivers, mut first_ids) = (Vec::new(), BTreeMap::new());
    for _ in 0..MOST_CAPTURES {
        let cells;
        (rivers, cells) = lines(z, lattice, (&water, is_sea), (settings, &drawn));
        keep_ids(&mut rivers, &cells, &mut first_ids);
        let centres = |(river, cells): (&Path, &Vec<usize>)| {
            let places = river.vertices.iter().zip(cells);
            places
                .map(|(at, &cell)| lattice.beside(lattice.position_m(cell), at.position_m))
                .collect()
        };
        let centres = Vec::from_iter(rivers.iter().zip(&cells).map(centres));
        let crossings = keep_apart(&mut rivers, &centres, lattice.spacing_m());
        if crossings.is_empty() {
            break;
        }
        // The two diagonals of a square of cells may both carry a river. The greater captures the other.
        for pair in crossings {
            let mut links =
                pair.map(|(river, piece)| [piece, piece + 1].map(|at| cells[river][at]));
            links.sort_by_key(|&[cell, _]| {
                let is_fixed = drawn.0.contains_key(&cell) || water.lake_at(cell).is_some();
                (is_fixed, water.discharge_m3s(cell).to_bits(), cell)
            });
            let [[cell, _], [above, below]] = links;
            let receiver = if water.lake_at(above).is_some() { above } else { below };
            water.to_mut().divert(lattice, cell, receiver);
        }
    }
    Paths(rivers)
}

/// Gives a captured river the id that its source first had, by which an edit may name it.
fn keep_ids(rivers: &mut [Path], cells: &[Vec<usize>], first_ids: &mut BTreeMap<usize, u64>) {
    let ids = BTreeSet::from_iter(rivers.iter().map(|river| river.id));
    let mut renamed = BTreeMap::new();
    for (river, cells) in rivers.iter_mut().zip(cells) {
        let first = *first_ids.entry(cells[0]).or_insert(river.id);
        if !ids.contains(&first) {
            renamed.insert(std::mem::replace(&mut river.id, first) as i64, first as i64);
        }
        if let Some(Attribute::Integer(into)) = river.attribute(INTO)
            && let Some(&into) = renamed.get(into)
        {
            river.set(INTO, Attribute::Integer(into));
        }
    }
}

/// The rivers, and the cell of each vertex.
fn lines<T: Topology>(
    z: &[f32],
    lattice: &T,
    (water, is_sea): (&Balance, &[bool]),
    (settings, drawn): (&Settings, &Drawn),
) -> (Vec<Path>, Vec<Vec<usize>>) {
    let Reaches { links, is_fed } = settings.reaches(z, lattice, water, drawn);
    let levels = water_levels(&links, z, is_sea, water);
    let mut main_donor = BTreeMap::new();
    for &(cell, receiver) in &links {
        if drawn.may_continue(cell, receiver) && water.lake_at(receiver).is_none() {
            let main = main_donor.entry(receiver).or_insert(cell);
            let rank = |cell: usize| (drawn.0.contains_key(&cell), water.discharge_m3s(cell), cell);
            *main = if rank(cell) > rank(*main) { cell } else { *main };
        }
    }

    let (mut rivers, mut all_cells) = (Vec::new(), Vec::new());
    // For each cell of a river, that river's id and the line's place there.
    let mut joins: BTreeMap<usize, (u64, Point)> = BTreeMap::new();
    for &(last, mouth) in links.iter().rev() {
        let (beyond, id) = (water.drainage.network.receiver(mouth), lattice.id(last));
        let mut end_m = lattice.position_m(mouth);
        let is_dry = water.discharge_m3s(mouth) == 0.0 && !drawn.0.contains_key(&mouth);
        let into = match (water.lake_at(mouth), joins.get(&mouth)) {
            _ if is_sea[mouth] => Attribute::Text("sea".into()),
            (Some(lake), _)
                if lake.outlet.is_some()
                    || lake.area_m2 >= lattice.unit_m2() * f64::from(T::MEAN_WEIGHT) =>
            {
                Attribute::Text("lake".into())
            }
            _ if lattice.is_edge(mouth) || z[beyond].is_nan() => Attribute::Text("edge".into()),
            (lake, _) if beyond == mouth || is_dry || lake.is_some() => {
                Attribute::Text("sink".into())
            }
            (_, Some(&(id, at))) if main_donor.get(&mouth) != Some(&last) => {
                end_m = at;
                Attribute::Integer(id as i64)
            }
            _ => continue,
        };
        let mut cells: Vec<usize> =
            std::iter::successors(Some(last), |cell| main_donor.get(cell).copied()).collect();
        let source = cells[cells.len() - 1];
        if cells.len() < LEAST_CELLS && !is_fed[last] {
            continue;
        }
        // An outlet starts in its lake's water.
        cells.extend(
            water
                .lake_at(source)
                .and_then(|lake| lake.outlet)
                .map(|[within, _]| within)
                .filter(|&within| within != source),
        );
        let mut centres = vec![end_m];
        for &cell in &cells {
            centres.push(lattice.beside(lattice.position_m(cell), centres[centres.len() - 1]));
        }
        cells.reverse();
        centres.reverse();
        let mut line = relax(&centres, T::PLAY * lattice.spacing_m());
        for (at, cell) in line.iter_mut().zip(&cells) {
            let kept = settings.kept.binary_search_by_key(cell, |&(cell, _)| cell);
            *at = kept.map_or(*at, |index| settings.kept[index].1);
            *at = drawn.0.get(cell).map_or(*at, |&(channel, index)| channel.cells[index].1);
        }
        let heritage = |cell: &usize| {
            let (channel, index) = drawn.0.get(cell)?;
            Some((channel.inherited.as_ref()?, *index))
        };
        let id = cells
            .iter()
            .filter_map(heritage)
            .find(|(_, index)| *index == 0)
            .map_or(id, |(own, _)| own.id);
        // Beyond the end of a planet's course, a river keeps what that brought.
        let brought = cells
            .iter()
            .rposition(|cell| heritage(cell).is_some())
            .map(|at| (cells[at], &cells[at..]));
        let discharge_m3s = |cell: usize| {
            let known =
                brought.filter(|(_, below)| below.contains(&cell)).map_or(cell, |(last, _)| last);
            let own_m3s = water.discharge_m3s(cell);
            heritage(&known).map_or(own_m3s, |(inherited, index)| {
                let [planets_m3s, share] = inherited.flows_m3s[index].map(f64::from);
                own_m3s + share * (planets_m3s - own_m3s)
            })
        };
        joins.extend(cells.iter().zip(&line).map(|(&cell, &at)| (cell, (id, at))));
        let natural_m = |cell: usize| {
            let cell = if water.lake_at(cell).is_some() { source } else { cell };
            settings.width_factor * width_m(discharge_m3s(cell))
        };
        let channel = drawn
            .0
            .get(&source)
            .map(|&(channel, _)| channel)
            .filter(|channel| channel.inherited.is_none());
        let widening =
            channel.map_or(1.0, |channel| max(1.0, channel.width_m / (natural_m(last) + 1e-6)));
        let level_m = |cell: usize| water.lake_at(cell).map_or(levels[cell], |lake| lake.level_m);
        let vertex =
            |(&position_m, (&level_cell, &flow_cell)): (&Point, (&usize, &usize))| Vertex {
                position_m,
                height_m: level_m(level_cell),
                width_m: widening * natural_m(flow_cell),
            };
        let sources = cells.iter().chain([&mouth]).zip(cells.iter().chain([&last]));
        let mut attributes =
            vec![(DISCHARGE, Attribute::Number(discharge_m3s(last) as f32)), (INTO, into)];
        attributes.extend(channel.map(|channel| ("name", Attribute::Text(channel.name.clone()))));
        rivers.push(Path {
            id,
            vertices: line.iter().zip(sources).map(vertex).collect(),
            attributes,
        });
        cells.push(mouth);
        all_cells.push(cells);
    }
    (rivers, all_cells)
}

/// For each cell of a channel but its mouth, that channel and the cell's number in it.
struct Drawn<'a>(BTreeMap<usize, (&'a Channel, usize)>);

impl<'a> Drawn<'a> {
    fn new(channels: &'a [Channel]) -> Self {
        let cells = |channel: &'a Channel| {
            (0..channel.cells.len() - 1)
                .map(move |index| (channel.cells[index].0, (channel, index)))
        };
        Self(channels.iter().flat_map(cells).collect())
    }

    /// A drawn river starts where it was drawn, and keeps its name past larger streams.
    fn may_continue(&self, cell: usize, receiver: usize) -> bool {
        self.0.get(&receiver).is_none_or(|&(channel, index)| match index {
            0 => channel.inherited.as_ref().is_some_and(|own| !own.enters),
            _ => channel.cells[index - 1].0 == cell,
        })
    }
}

/// Water cuts through whatever would dam it, so its level is that of the lowest ground upstream.
fn water_levels(links: &[(usize, usize)], z: &[f32], is_sea: &[bool], water: &Balance) -> Vec<f32> {
    let standing_m = |cell: usize| {
        if is_sea[cell] { Some(0.0) } else { water.lake_at(cell).map(|lake| lake.level_m) }
    };
    let mut levels: Vec<f32> =
        (0..z.len()).map(|cell| standing_m(cell).unwrap_or(z[cell])).collect();
    for &(cell, receiver) in links.iter().filter(|&&(_, receiver)| standing_m(receiver).is_none()) {
        levels[receiver] = min(levels[cell], levels[receiver]);
    }
    // Standing water backs up into ground that lies just below it.
    for &(cell, receiver) in links.iter().rev() {
        levels[cell] = max(levels[cell], levels[receiver]);
    }
    levels
}
