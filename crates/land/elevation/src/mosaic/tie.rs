//! Where a file lies on another's lattice, and which files lie side by side.

use super::Placed;
use crate::resample::Mapping;
use crate::sheet::outline;
use landwright_core::{Point, bounds};
use landwright_formats::{Chart, Georeference, ReadOptions, Source, System};
use std::sync::Arc;

/// Neighbours lie within this many cells of each other, and share under this part of the smaller.
const GAP_CELLS: f64 = 2.0;
const MOST_OVERLAP: f64 = 0.25;

/// No file lies further than this many cells from another, which keeps sums of them exact.
const FURTHEST_CELLS: f64 = 1e12;

pub struct Tie {
    lattice: Georeference,
    file: Georeference,
    size: [f64; 2],
    /// The lattice's and the file's, unless their coordinates are the same numbers.
    charts: Option<[Chart; 2]>,
}

impl Tie {
    pub fn new(
        lattice: &Georeference,
        Placed { georeference: file, size, .. }: &Placed,
    ) -> Option<Self> {
        let size = size.map(|count| count as f64);
        // Longitudes may differ by a whole turn.
        let charts = if lattice.system == file.system && !matches!(file.system, System::Degrees(_))
        {
            None
        } else {
            let centre = file.at(size.map(|count| 0.5 * count));
            let own = Chart::of(&file.system)?.around(centre);
            let first = Chart::of(&lattice.system)?.around(lattice.north_west);
            Some([first.clone().around(first.project(own.unproject(centre)?)), own])
        };
        Some(Self { lattice: lattice.clone(), file: file.clone(), size, charts })
    }

    /// In the lattice's cells.
    pub fn bounds(&self) -> Option<[Point; 2]> {
        let on_lattice = |cells: Point| {
            let at = self.file.at(cells);
            let at = self
                .charts
                .as_ref()
                .map_or(Some(at), |[lattice, file]| Some(lattice.project(file.unproject(at)?)))?;
            Some(self.lattice.cells_at(at))
                .filter(|cells| cells.iter().all(|at| at.abs() < FURTHEST_CELLS))
        };
        Some(bounds(outline(self.size).map(on_lattice).collect::<Option<Vec<_>>>()?.into_iter()))
    }

    /// From the lattice's cells to the file's.
    pub fn into_mapping(self) -> Mapping {
        Mapping::Warp(Arc::new(move |cells| {
            let at = self.lattice.at(cells);
            let at = self
                .charts
                .as_ref()
                .map_or(Some(at), |[lattice, file]| Some(file.project(lattice.unproject(at)?)));
            at.map_or([f64::NAN; 2], |at| self.file.cells_at(at))
        }))
    }
}

fn lie_side_by_side(a: &[Point; 2], b: &[Point; 2]) -> bool {
    let shared = [0, 1].map(|axis| a[1][axis].min(b[1][axis]) - a[0][axis].max(b[0][axis]));
    let area = |[low, high]: &[Point; 2]| (high[0] - low[0]) * (high[1] - low[1]);
    shared.iter().all(|&cells| cells >= -GAP_CELLS)
        && shared[0].max(0.0) * shared[1].max(0.0) < MOST_OVERLAP * area(a).min(area(b))
}

/// The files of one group, and of all that adjoin it in turn, in the groups' order.
pub fn with_neighbours(
    mut groups: Vec<Vec<Source>>,
    own: usize,
    reading: &ReadOptions,
) -> Vec<Source> {
    // A file that cannot be read is its own node's fault to report.
    let placed = |source: &Source| {
        let (size, georeference) =
            source.may_be_placed().then(|| source.locate(reading).ok())??;
        Some(Placed { source: source.clone(), size, georeference: georeference? })
    };
    let Some(lattice) = groups[own].iter().filter(|_| groups.len() > 1).find_map(placed) else {
        return groups.swap_remove(own);
    };
    let extent = |group: &Vec<Source>| {
        let corners = group
            .iter()
            .filter_map(|source| Tie::new(&lattice.georeference, &placed(source)?)?.bounds());
        Some(bounds(corners.flatten())).filter(|[low, high]| low[0] < high[0])
    };
    let (extents, mut joined) = (Vec::from_iter(groups.iter().map(extent)), vec![own]);
    loop {
        let adjoins = |index: &usize| {
            let mut pairs = joined.iter().filter_map(|&other| extents[*index].zip(extents[other]));
            let covers = |&other: &usize| extents[other] == extents[*index];
            !joined.iter().any(covers) && pairs.any(|(a, b)| lie_side_by_side(&a, &b))
        };
        let Some(next) = (0..groups.len()).find(adjoins) else { break };
        joined.push(next);
    }
    groups
        .into_iter()
        .enumerate()
        .filter(|(index, _)| joined.contains(index))
        .flat_map(|(_, group)| group)
        .collect()
}
