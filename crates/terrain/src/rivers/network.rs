//! Traces rivers over a drainage. At each confluence the larger stream keeps its name.

use super::INTO;
use super::smooth::relax;
use crate::Topology;
use crate::flow::{Channel, Drainage, Network};
use landwright_core::maths::{max, min};
use landwright_core::{Attribute, Path, Paths, Point, Raster, Vertex};
use std::collections::BTreeMap;

const SECONDS_IN_A_YEAR: f64 = 365.25 * 86_400.0;

/// Width in metres over √discharge: rivers widen so (Leopold and Maddock 1953).
const WIDTH_COEFFICIENT: f32 = 7.0;

/// A shorter stream is a stub on the side of another, or on the shore.
const LEAST_CELLS: usize = 4;

/// What makes a river.
pub struct Settings<'a> {
    /// The area that must drain through a cell for a river to start there.
    pub catchment_m2: f64,
    /// For each cell, the part of its rain that reaches rivers.
    pub runoff_mm_per_year: &'a [f32],
    /// Multiplies the natural width.
    pub width_factor: f32,
    /// Drawn rivers, which the drainage follows.
    pub channels: &'a [Channel],
}

/// The rivers of `heights`, each before those that flow into it.
/// A line has a vertex in each of its cells. Its id is made of the indices of its last, so that it
/// depends on place alone.
pub fn trace<T: Topology>(
    heights: &Raster,
    lattice: &T,
    drainage: &Drainage<T::Network>,
    is_sea: &[bool],
    settings: &Settings,
) -> Paths {
    let (z, unit_m2, weights) = (&heights.values, lattice.unit_m2(), lattice.weights());
    let least_count = ((settings.catchment_m2 / unit_m2) as u32).max(2 * T::MEAN_WEIGHT);
    let to_m3s = unit_m2 / 1000.0 / SECONDS_IN_A_YEAR;
    let runoff = settings.runoff_mm_per_year.iter().zip(&weights);
    let discharges = drainage.accumulate(
        runoff.map(|(&mm, &weight)| f64::from(mm) * to_m3s * f64::from(weight)).collect(),
    );
    let drawn = Drawn::new(settings.channels);
    let counts = drainage.accumulate(weights);
    let mut is_river: Vec<bool> = counts.iter().map(|&count| count >= least_count).collect();
    drawn.0.keys().for_each(|&cell| is_river[cell] = true);
    let mut links = Vec::new();
    for (cell, receiver) in drainage.links() {
        if is_river[cell] && !z[receiver].is_nan() {
            is_river[receiver] = true;
            links.push((cell, receiver));
        }
    }
    let levels = water_levels(&links, z, is_sea);
    let mut main_donor = BTreeMap::new();
    for &(cell, receiver) in
        links.iter().filter(|&&(cell, receiver)| drawn.may_continue(cell, receiver))
    {
        let main = main_donor.entry(receiver).or_insert(cell);
        let rank = |cell: usize| (drawn.0.contains_key(&cell), counts[cell], cell);
        *main = if rank(cell) > rank(*main) { cell } else { *main };
    }

    let mut rivers = Vec::new();
    // For each cell of a river, that river's id and the line's place there.
    let mut joins: BTreeMap<usize, (u64, Point)> = BTreeMap::new();
    for &(last, mouth) in links.iter().rev() {
        let (beyond, id) = (drainage.network.receiver(mouth), lattice.id(last));
        let mut end_m = lattice.position_m(mouth);
        let into = match joins.get(&mouth) {
            _ if is_sea[mouth] => Attribute::Text("sea".into()),
            _ if lattice.is_edge(mouth) || z[beyond].is_nan() => Attribute::Text("edge".into()),
            _ if beyond == mouth => Attribute::Text("sink".into()),
            Some(&(id, at)) if main_donor.get(&mouth) != Some(&last) => {
                end_m = at;
                Attribute::Integer(id as i64)
            }
            _ => continue,
        };
        let mut cells: Vec<usize> =
            std::iter::successors(Some(last), |cell| main_donor.get(cell).copied()).collect();
        cells.reverse();
        let channel = drawn.0.get(&cells[0]).map(|&(channel, _)| channel);
        if cells.len() < LEAST_CELLS && channel.is_none() {
            continue;
        }
        let centres = cells.iter().map(|&cell| lattice.position_m(cell));
        let mut line =
            relax(&centres.chain([end_m]).collect::<Vec<_>>(), T::PLAY * lattice.spacing_m());
        for (at, cell) in line.iter_mut().zip(&cells) {
            *at = drawn.0.get(cell).map_or(*at, |&(channel, index)| channel.cells[index].1);
        }
        joins.extend(cells.iter().zip(&line).map(|(&cell, &at)| (cell, (id, at))));
        let natural_m = |cell: usize| {
            settings.width_factor * WIDTH_COEFFICIENT * discharges[cell].sqrt() as f32
        };
        let widening =
            channel.map_or(1.0, |channel| max(1.0, channel.width_m / (natural_m(last) + 1e-6)));
        let vertex =
            |(&position_m, (&level_cell, &flow_cell)): (&Point, (&usize, &usize))| Vertex {
                position_m,
                height_m: levels[level_cell],
                width_m: widening * natural_m(flow_cell),
            };
        let sources = cells.iter().chain([&mouth]).zip(cells.iter().chain([&last]));
        let mut attributes =
            vec![("discharge_m3s", Attribute::Number(discharges[last] as f32)), (INTO, into)];
        attributes.extend(channel.map(|channel| ("name", Attribute::Text(channel.name.clone()))));
        rivers.push(Path {
            id,
            vertices: line.iter().zip(sources).map(vertex).collect(),
            attributes,
        });
    }
    Paths(rivers)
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
        self.0
            .get(&receiver)
            .is_none_or(|&(channel, index)| index > 0 && channel.cells[index - 1].0 == cell)
    }
}

/// Water cuts through whatever would dam it, so its level is that of the lowest ground upstream.
fn water_levels(links: &[(usize, usize)], z: &[f32], is_sea: &[bool]) -> Vec<f32> {
    let mut levels: Vec<f32> =
        z.iter().zip(is_sea).map(|(&z, &is_sea)| if is_sea { 0.0 } else { z }).collect();
    for &(cell, receiver) in links.iter().filter(|&&(_, receiver)| !is_sea[receiver]) {
        levels[receiver] = min(levels[cell], levels[receiver]);
    }
    // The sea backs up into ground that lies just below it.
    for &(cell, receiver) in links.iter().rev() {
        levels[cell] = max(levels[cell], levels[receiver]);
    }
    levels
}
