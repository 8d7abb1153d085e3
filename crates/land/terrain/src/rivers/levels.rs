//! Makes rivers' lines and the water of a raster agree, however wide its cells.
//!
//! A cell has one level: the lowest that any river has in it. A steep line enters a cell well above that,
//! so the line that is shown is laid down onto it.

use super::bed::{exit_m, half_cell_m};
use super::{DISCHARGE, STEP_M, clip};
use landwright_core::maths::{max, min};
use landwright_core::{Grid, Path, Paths, Point, Rect, Segment, SegmentIndex};
use std::collections::BTreeMap;

/// A low level is carried down so many pieces of a line, each of at most so many cells.
const CARRIES: usize = 3;
const PIECE_CELLS: usize = 2;

/// A line that winds back into cells that it has left hands a low level on for longer.
const WINDING_CARRIES: usize = 16;

/// The same near a pole, where the map draws each piece out over many cells.
const POLAR: (usize, usize) = (6, 8);

/// A vertex keeps this far from the border of its cell, so that it lies in the same one once it is rounded.
const BORDER_M: f64 = 0.001;

/// What becomes of a river that has passed through the cell of a lower one.
#[derive(Clone, Copy, PartialEq)]
pub enum Descent {
    /// It stays that low, so that its water does not climb again.
    Carried,
    /// Likewise, for bends that are smaller than the cells.
    Winding,
    /// Likewise, on the map of a whole planet.
    Polar,
    /// It takes up its own level again. That is for cells so wide that they hold whole valleys.
    Local,
}

impl Descent {
    fn carries(self) -> usize {
        match self {
            Self::Carried => CARRIES,
            Self::Winding => WINDING_CARRIES,
            Self::Polar => POLAR.0,
            Self::Local => 0,
        }
    }

    fn piece_cells(self) -> usize {
        if self == Self::Polar { POLAR.1 } else { PIECE_CELLS }
    }

    /// How far beyond `grid` a river can change a level on it.
    pub fn margin_m(self, grid: &Grid) -> f64 {
        (self.carries() * (self.piece_cells() + 1)) as f64 * grid.spacing_m()
    }
}

/// The level of the water in the cells where rivers run.
pub(super) struct CellLevels {
    grid: Grid,
    /// Each as its row and column, in order.
    cells: Vec<[i64; 2]>,
    /// For each row of `grid` and one more, where its cells start.
    starts: Vec<usize>,
    /// What the rivers in it give, and what is left once low levels are carried down.
    own_m: Vec<f32>,
    levels_m: Vec<f32>,
}

/// The row and the column.
fn cell_of(grid: &Grid, position_m: Point) -> [i64; 2] {
    let [column, row] = grid.lattice.index(position_m).map(|at| (at + 0.5).floor() as i64);
    [row, column]
}

/// Adds each pair of cells that a piece runs through, the upper one first. A long piece pairs each end with itself.
fn add_links(grid: &Grid, segment: &Segment, descent: Descent, out: &mut Vec<[[i64; 2]; 2]>) {
    let [from, to] = [segment.from, segment.to].map(|end| cell_of(grid, end.position_m));
    let [rows, columns] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]) as usize);
    if rows.max(columns) > descent.piece_cells() {
        return out.extend([[from; 2], [to; 2]]);
    }
    out.push([from, to]);
    if rows + columns < 2 {
        return;
    }
    // A line through the very corner of a cell is not in it.
    let half_m = 0.499_999 * grid.spacing_m();
    let span = |axis: usize| from[axis].min(to[axis])..=from[axis].max(to[axis]);
    let exit = |[row, column]: [i64; 2]| {
        let [x, y] = grid.lattice.position([column as f64, row as f64]);
        let [_, exit] = segment.within([x - half_m, y - half_m], [x + half_m, y + half_m])?;
        Some((exit, [row, column]))
    };
    let all = span(0).flat_map(|row| span(1).map(move |column| [row, column]));
    let between = Vec::from_iter(all.filter(|cell| ![from, to].contains(cell)).filter_map(exit));
    for &(exit, cell) in &between {
        out.extend([[from, cell], [cell, to]]);
        out.extend(between.iter().filter(|later| later.0 > exit).map(|later| [cell, later.1]));
    }
}

impl CellLevels {
    /// For the cells of `rivers` on `window`, and those of `places`.
    fn new(window: &Grid, rivers: &SegmentIndex, places: &[Point], descent: Descent) -> Self {
        let grid = window.padded(descent.carries() * descent.piece_cells());
        let segments = Vec::from_iter(rivers.near(&grid, rivers.widest_m().into()));
        let mut links = Vec::with_capacity(segments.len());
        segments.iter().for_each(|segment| add_links(&grid, segment, descent, &mut links));
        let (rows, columns) = (grid.rect.rows(), grid.rect.columns());
        let mut cells = Vec::from_iter(places.iter().map(|&at| cell_of(&grid, at)));
        cells.extend(links.as_flattened());
        cells.retain(|[row, column]| rows.contains(row) && columns.contains(column));
        cells.dedup();
        cells.sort_unstable();
        cells.dedup();
        let starts = (rows.start..=rows.end).map(|row| cells.partition_point(|cell| cell[0] < row));
        let (starts, own_m) = (starts.collect(), vec![f32::INFINITY; cells.len()]);
        let mut levels = Self { grid, cells, starts, own_m, levels_m: Vec::new() };
        segments.iter().for_each(|segment| levels.add(segment));
        levels.carry(&links, descent);
        levels
    }

    /// Those that are listed of some columns of a row.
    fn in_row(&self, row: i64, [first, last]: [i64; 2]) -> std::ops::Range<usize> {
        if !self.grid.rect.rows().contains(&row) {
            return 0..0;
        }
        let [start, end] = [0, 1].map(|next| self.starts[(row - self.grid.rect.y) as usize + next]);
        let from = start + self.cells[start..end].partition_point(|cell| cell[1] < first);
        from..from + self.cells[from..end].iter().take_while(|cell| cell[1] <= last).count()
    }

    fn find(&self, [row, column]: [i64; 2]) -> Option<usize> {
        self.in_row(row, [column; 2]).next()
    }

    /// Wets the same cells as [`Beds`](super::Beds) does.
    fn add(&mut self, segment: &Segment) {
        let (Segment { from, to }, half_m) = (segment, half_cell_m(&self.grid));
        let past_centre_m = half_m.max(0.5 * f64::from(max(from.width_m, to.width_m)));
        let reach_m = past_centre_m - 0.5 * self.grid.spacing_m();
        let bounds_m =
            [(f64::min as fn(f64, f64) -> f64, -reach_m), (f64::max, reach_m)].map(|(pick, by)| {
                [0, 1].map(|axis| pick(from.position_m[axis], to.position_m[axis]) + by)
            });
        let near: Rect =
            Grid::around(self.grid.lattice, bounds_m).rect.intersection(&self.grid.rect);
        for row in near.rows() {
            for index in self.in_row(row, [near.x, near.columns().end - 1]) {
                let centre = self.grid.lattice.position([self.cells[index][1] as f64, row as f64]);
                let level_m = exit_m(segment, centre, half_m).or_else(|| {
                    let (along, distance_m) = segment.nearest(centre);
                    let here = segment.at(along);
                    ((distance_m as f32) < 0.5 * here.width_m).then_some(here.height_m)
                });
                self.own_m[index] = min(self.own_m[index], level_m.unwrap_or(f32::INFINITY));
            }
        }
    }

    fn carry(&mut self, links: &[[[i64; 2]; 2]], descent: Descent) {
        let link = |&[from, to]: &[[i64; 2]; 2]| {
            (from != to).then(|| self.find(from).zip(self.find(to)))?
        };
        let links = Vec::from_iter(links.iter().filter_map(link));
        let mut levels_m = self.own_m.clone();
        for _ in 0..descent.carries() {
            let before = levels_m.clone();
            links.iter().for_each(|&(from, to)| levels_m[to] = min(levels_m[to], before[from]));
        }
        self.levels_m = levels_m;
    }

    /// The index on `window` and the level of each cell that a low level was carried to.
    pub fn lowered(window: &Grid, rivers: &SegmentIndex, descent: Descent) -> Vec<(usize, f32)> {
        if descent == Descent::Local {
            return Vec::new();
        }
        let Self { cells, own_m, levels_m, .. } = Self::new(window, rivers, &[], descent);
        let rect = window.rect;
        let lowered = |(&[row, column], (own_m, level_m)): (&[i64; 2], (f32, f32))| {
            let is_shown = rect.rows().contains(&row) && rect.columns().contains(&column);
            (is_shown && level_m < own_m - 0.1 * STEP_M).then(|| {
                ((row - rect.y) as usize * rect.width + (column - rect.x) as usize, level_m)
            })
        };
        cells.iter().zip(own_m.into_iter().zip(levels_m)).filter_map(lowered).collect()
    }
}

/// The parts of `paths` within `grid`, as [`clip`] gives them, with each river on the water of its cells.
/// `beds` are the pieces that the water's levels come from. They must reach the margin of `descent` beyond it.
pub fn shown(
    paths: &Paths,
    beds: impl FnOnce() -> SegmentIndex,
    grid: &Grid,
    descent: Descent,
) -> Paths {
    let mut parts = clip(paths, grid);
    let is_river = |path: &Path| path.attribute(DISCHARGE).is_some();
    if !parts.0.iter().any(is_river) {
        return parts;
    }
    let ends = |part: &Path| [0, part.vertices.len() - 1].map(|at| part.vertices[at].position_m);
    let ends = Vec::from_iter(parts.0.iter().flat_map(ends));
    let levels = CellLevels::new(grid, &beds(), &ends, descent);
    // Where a line stays above its cell so as not to climb again, the mouths of its tributaries do too.
    let mut raised = BTreeMap::new();
    for part in parts.0.iter_mut().filter(|part| is_river(part)) {
        let key = |at: Point| at.map(f64::to_bits);
        let mouth = part.vertices[part.vertices.len() - 1];
        let mut below_m =
            min(raised.get(&key(mouth.position_m)).copied().unwrap_or(f32::MIN), mouth.height_m);
        for vertex in part.vertices.iter_mut().rev() {
            let cell = cell_of(grid, vertex.position_m);
            let water_m = levels.find(cell).map_or(f32::INFINITY, |index| levels.levels_m[index]);
            vertex.height_m = min(vertex.height_m, water_m + STEP_M);
            if vertex.height_m < below_m {
                vertex.height_m = below_m;
                raised.insert(key(vertex.position_m), below_m);
            }
            below_m = vertex.height_m;
            let centre = grid.lattice.position([cell[1] as f64, cell[0] as f64]);
            let room_m = (0.5 * grid.spacing_m() - BORDER_M).max(0.0);
            vertex.position_m = [0, 1].map(|axis| {
                vertex.position_m[axis].clamp(centre[axis] - room_m, centre[axis] + room_m)
            });
        }
    }
    parts
}
