//! Traces rivers over a drainage. At each confluence the larger stream keeps its name.

use super::INTO;
use super::smooth::relax;
use crate::flow::{Drainage, Network};
use landwright_core::maths::{max, min};
use landwright_core::{Attribute, Grid, Path, Paths, Raster, Vertex};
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
}

/// The rivers of `heights`, each before those that flow into it.
/// A line has a vertex in each of its cells. Its id is made of the indices of its last, so that it
/// depends on place alone.
pub fn trace(
    heights: &Raster,
    grid: &Grid,
    drainage: &Drainage,
    is_sea: &[bool],
    settings: &Settings,
) -> Paths {
    let Grid { lattice, rect } = *grid;
    let place =
        |cell: usize| [rect.x + (cell % rect.width) as i64, rect.y + (cell / rect.width) as i64];
    let id = |cell: usize| place(cell).iter().fold(0, |id, &at| id << 20 | (at as u64 & 0xf_ffff));
    let (z, cell_area_m2) = (&heights.values, lattice.spacing_m * lattice.spacing_m);
    let least_count = (settings.catchment_m2 / cell_area_m2).max(2.0) as u32;
    let to_m3s = cell_area_m2 / 1000.0 / SECONDS_IN_A_YEAR;
    let discharges = drainage
        .accumulate(settings.runoff_mm_per_year.iter().map(|&mm| f64::from(mm) * to_m3s).collect());
    let counts = drainage.cell_counts();
    let is_river =
        |&(cell, receiver): &(usize, usize)| counts[cell] >= least_count && !z[receiver].is_nan();
    let links: Vec<(usize, usize)> = drainage.links().filter(is_river).collect();
    let levels = water_levels(&links, z, is_sea);
    let mut main_donor = BTreeMap::new();
    for &(cell, receiver) in &links {
        let main = main_donor.entry(receiver).or_insert(cell);
        *main = if (counts[cell], cell) > (counts[*main], *main) { cell } else { *main };
    }

    let mut rivers = Vec::new();
    // For each cell of a river, that river's id and the line's place there.
    let mut joins: BTreeMap<usize, (u64, [f64; 2])> = BTreeMap::new();
    for &(last, mouth) in links.iter().rev() {
        let beyond = drainage.network.receiver(mouth);
        let (x, y) = (mouth % heights.width, mouth / heights.width);
        let is_inner = (1..heights.width - 1).contains(&x) && (1..heights.height - 1).contains(&y);
        let mut position = place(mouth).map(|at| at as f64);
        let into = match joins.get(&mouth) {
            _ if is_sea[mouth] => Attribute::Text("sea".into()),
            _ if !is_inner || z[beyond].is_nan() => Attribute::Text("edge".into()),
            _ if beyond == mouth => Attribute::Text("sink".into()),
            Some(&(id, at)) if main_donor[&mouth] != last => {
                position = at;
                Attribute::Integer(id as i64)
            }
            _ => continue,
        };
        let mut cells: Vec<usize> =
            std::iter::successors(Some(last), |cell| main_donor.get(cell).copied()).collect();
        if cells.len() < LEAST_CELLS {
            continue;
        }
        cells.reverse();
        let centres = cells.iter().map(|&cell| place(cell).map(|at| at as f64));
        let line = relax(&centres.chain([position]).collect::<Vec<_>>());
        joins.extend(cells.iter().zip(&line).map(|(&cell, &at)| (cell, (id(last), at))));
        let vertex = |(&at, (&level_cell, &flow_cell)): (&[f64; 2], (&usize, &usize))| Vertex {
            position_m: lattice.position(at),
            height_m: levels[level_cell],
            width_m: settings.width_factor
                * WIDTH_COEFFICIENT
                * discharges[flow_cell].sqrt() as f32,
        };
        let sources = cells.iter().chain([&mouth]).zip(cells.iter().chain([&last]));
        rivers.push(Path {
            id: id(last),
            vertices: line.iter().zip(sources).map(vertex).collect(),
            attributes: vec![
                ("discharge_m3s", Attribute::Number(discharges[last] as f32)),
                (INTO, into),
            ],
        });
    }
    Paths(rivers)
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
