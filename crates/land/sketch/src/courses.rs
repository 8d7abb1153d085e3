//! Turns drawn rivers into a network in which each reaches the sea, the edge or another.

use crate::{DrawingArea, FlatSite, show};
use landwright_core::{Cpu, Grid, Point, Raster, Result};
use landwright_formats::Feature;
use landwright_geometry::line::{Pieces, between, densified, distance, length, squared_distance};
use landwright_terrain::Topology;
use landwright_terrain::flow::{Channel, Network, Routing, Steering};
use std::collections::{BTreeMap, BTreeSet};

/// An end within this many cells of another river is meant to join it.
const SLACK_CELLS: f64 = 2.0;

/// The points of a line in each spacing, as it is walked.
const POINTS_A_CELL: f64 = 4.0;

/// A river from its source to its mouth.
pub(crate) struct Course {
    name: String,
    pub line: Vec<Point>,
    width_m: f32,
}

/// The cells that a line passes through, each with the mean of its points there, from the first that
/// is no `is_end` to the next that is. Also gives the rest of the line, if it does end.
fn walk(
    lattice: &impl Topology,
    line: &[Point],
    is_end: impl Fn(usize) -> bool,
) -> (Vec<(usize, Point)>, Option<Vec<Point>>) {
    let points = densified(line, lattice.spacing_m() / POINTS_A_CELL);
    let first =
        points.iter().position(|&point| !is_end(lattice.cell_at(point))).unwrap_or(points.len());
    let (mut cells, mut seen) = (Vec::<(usize, Point)>::new(), BTreeMap::new());
    let mut count = 0.0;
    for (index, &point) in points.iter().enumerate().skip(first) {
        let goal = lattice.cell_at(point);
        while cells.last().is_none_or(|&(cell, _)| cell != goal) {
            let away = |cell: &usize| {
                (*cell != goal, squared_distance(lattice.position_m(*cell), point).to_bits())
            };
            let next = cells
                .last()
                .and_then(|&(cell, _)| {
                    lattice.neighbours(cell).map(|(other, _)| other).min_by_key(away)
                })
                .unwrap_or(goal);
            // A bend that comes back to a cell is cut off.
            let known = seen
                .get(&next)
                .copied()
                .filter(|&at: &usize| cells.get(at).is_some_and(|&(cell, _)| cell == next));
            cells.truncate(known.unwrap_or(cells.len()));
            seen.insert(next, cells.len());
            cells.push((next, lattice.position_m(next)));
            count = 0.0;
            if is_end(next) {
                return (cells, Some(points[index..].to_vec()));
            }
        }
        count += 1.0;
        cells
            .last_mut()
            .into_iter()
            .for_each(|(_, mean)| *mean = between(*mean, point, 1.0 / count));
    }
    (cells, None)
}

/// Adds the channel of each course to `steering`.
pub(crate) fn lay(
    courses: &[Course],
    lattice: &impl Topology,
    is_outlet: impl Fn(usize) -> bool,
    steering: &mut Steering,
) {
    let mut taken = BTreeSet::new();
    for course in courses {
        let (cells, _) =
            walk(lattice, &course.line, |cell| is_outlet(cell) || taken.contains(&cell));
        if cells.len() > 1 {
            taken.extend(cells.iter().map(|&(cell, _)| cell));
            steering.channels.push(Channel {
                inherited: None,
                name: course.name.clone(),
                cells,
                width_m: course.width_m,
            });
        }
    }
    for &cell in taken.iter().filter(|&&cell| !is_outlet(cell)) {
        let banks = lattice
            .neighbours(cell)
            .filter(|(other, _)| !taken.contains(other) && !is_outlet(*other));
        steering.banks.extend(banks.map(|(bank, _)| [cell, bank]));
    }
    steering.shunned.retain(|cell| !taken.contains(cell));
}

/// The ground that rivers are drawn on.
pub(crate) struct Surroundings<'a> {
    pub grid: &'a Grid,
    pub extent_m: [f64; 2],
    pub ground: &'a Raster,
    pub is_sea: &'a [bool],
    pub sites: Vec<(&'a FlatSite, &'a str)>,
    pub shunned: Vec<usize>,
    pub cpu: Cpu,
}

/// A river that is not yet part of the network.
struct Loose<'a> {
    feature: &'a Feature,
    line: Vec<Point>,
    pieces: Pieces,
}

impl Loose<'_> {
    fn mouth(&self) -> Point {
        self.line[self.line.len() - 1]
    }
}

impl Surroundings<'_> {
    fn is_outlet(&self, cell: usize) -> bool {
        self.is_sea[cell] || self.grid.is_outlet(&self.ground.values, cell)
    }

    fn slack_m(&self) -> f64 {
        SLACK_CELLS * self.grid.spacing_m()
    }

    pub fn network(&self, rivers: &[&Feature]) -> Result<Vec<Course>> {
        let mut waiting: Vec<Loose> = rivers
            .iter()
            .map(|&feature| Loose {
                feature,
                line: feature.points_m.clone(),
                pieces: Pieces::of_line(&feature.points_m),
            })
            .collect();
        for index in 0..waiting.len() {
            if self.runs_upstream(index, &waiting) {
                waiting[index].line.reverse();
            }
        }
        let (mut courses, mut owners) = (Vec::<(Course, Pieces)>::new(), BTreeMap::new());
        while !waiting.is_empty() {
            let is_ready = |index: &usize| {
                let mouth = waiting[*index].mouth();
                let mut others = (0..waiting.len()).filter(|other| other != index);
                self.is_outlet(self.grid.cell_at(mouth))
                    || courses.iter().any(|(_, pieces)| self.touches(pieces, mouth))
                    || !others.any(|other| self.touches(&waiting[other].pieces, mouth))
            };
            let spare = || waiting.iter().position(|river| river.feature.is_optional);
            let Some(next) = (0..waiting.len()).find(is_ready).or_else(spare) else {
                let names: Vec<&str> =
                    waiting.iter().take(6).map(|river| river.feature.name.as_str()).collect();
                let fault = format!(
                    "loops: it and others end only on each other (`{}`)",
                    names.join("`, `")
                );
                return Err(waiting[0]
                    .feature
                    .refused(fault, "lead one of them to the sea or the edge"));
            };
            let river = waiting.remove(next);
            let course = match self.course(&river, &courses, &owners) {
                Err(_) if river.feature.is_optional => continue,
                course => course?,
            };
            for (cell, _) in walk(self.grid, &course.line, |cell| {
                self.is_outlet(cell) || owners.contains_key(&cell)
            })
            .0
            {
                owners.entry(cell).or_insert(courses.len());
            }
            let pieces = Pieces::of_line(&course.line);
            courses.push((course, pieces));
        }
        Ok(courses.into_iter().map(|(course, _)| course).collect())
    }

    fn touches(&self, pieces: &Pieces, point: Point) -> bool {
        pieces.is_near(point, self.slack_m()) && pieces.nearest(point).distance <= self.slack_m()
    }

    /// Whether its first point makes a better mouth than its last.
    fn runs_upstream(&self, index: usize, all: &[Loose]) -> bool {
        let joins = |point: Point| {
            let is_joined = |river: &Loose| {
                self.touches(&river.pieces, point)
                    && distance(river.mouth(), point) > self.slack_m()
            };
            (0..all.len()).any(|other| other != index && is_joined(&all[other]))
        };
        let [first, last] = [all[index].line[0], all[index].mouth()];
        let [from, to] = [first, last].map(|point| self.grid.cell_at(point));
        self.is_sea[from] && !self.is_sea[to] || joins(first) && !joins(last) && !self.is_outlet(to)
    }

    fn course(
        &self,
        river: &Loose,
        placed: &[(Course, Pieces)],
        owners: &BTreeMap<usize, usize>,
    ) -> Result<Course> {
        let feature = river.feature;
        for &(site, name) in &self.sites {
            if site.gap_m(&densified(&river.line, self.grid.spacing_m() / POINTS_A_CELL))
                < self.grid.spacing_m()
            {
                let help = format!(
                    "keep it {:.0} m from the site, which could not stay flat",
                    self.grid.spacing_m()
                );
                return Err(feature.refused(format!("runs through the site `{name}`"), help));
            }
        }
        let mut line = self.up_to_crossing(river, placed)?;
        let is_end = |cell: usize| self.is_outlet(cell) || owners.contains_key(&cell);
        let (cells, rest) = walk(self.grid, &line, is_end);
        let Some(&(last, place)) = cells.last() else {
            let help = "draw it from its source on land, down to its mouth";
            return Err(feature.refused("has no stretch of its own on dry land", help));
        };
        let parent = placed.iter().rfind(|(_, pieces)| self.touches(pieces, line[line.len() - 1]));
        if let Some((other, _)) = placed.iter().find(|(other, pieces)| {
            pieces.nearest(line[0]).distance < 0.5 * self.grid.spacing_m()
                && distance(other.line[0], line[0]) > self.slack_m()
                && self.is_outlet(last)
        }) {
            let help = "rivers may join but not part; start it a cell or more away";
            return Err(feature.refused(format!("splits from the river `{}`", other.name), help));
        }
        match (rest, parent) {
            (Some(rest), _) => {
                let owner = owners
                    .get(&last)
                    .filter(|_| !self.is_outlet(last))
                    .map(|&owner| &placed[owner]);
                let strays = |point: &Point| {
                    distance(*point, place) > self.slack_m()
                        && !self.is_outlet(self.grid.cell_at(*point))
                        && owner.is_none_or(|(_, pieces)| !self.touches(pieces, *point))
                };
                if rest.iter().any(strays) {
                    let what = owner.map_or(
                        if self.is_sea[last] { "the sea" } else { "the edge" }.into(),
                        |(other, _)| format!("the river `{}`", other.name),
                    );
                    let message = format!("meets {what} at {} and leaves it again", show(place));
                    return Err(feature.refused(message, "end it there, or move it further away"));
                }
            }
            (None, Some((_, pieces))) => line.push(pieces.nearest(line[line.len() - 1]).point),
            (None, None) => match self.through_the_margin(&line, &cells, placed, is_end) {
                Some(end) => line.push(end),
                None => line.extend(self.onward(feature, cells, placed, is_end)?),
            },
        }
        Ok(Course { name: feature.name.clone(), line, width_m: feature.width_m.unwrap_or(0.0) })
    }

    /// The river's line, less the little by which it overshoots another.
    fn up_to_crossing(&self, river: &Loose, placed: &[(Course, Pieces)]) -> Result<Vec<Point>> {
        let line = &river.line;
        for index in 1..line.len() {
            let piece = [line[index - 1], line[index]];
            let crossings = placed.iter().flat_map(|(other, pieces)| {
                pieces.crossings(piece).map(move |(_, along)| (along, other))
            });
            let Some((along, other)) =
                crossings.filter(|&(along, _)| along > 0.0).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                continue;
            };
            let place = between(piece[0], piece[1], along);
            if self.is_outlet(self.grid.cell_at(place)) {
                continue;
            }
            if distance(place, piece[1]) + length(&line[index..]) > self.slack_m() {
                let fault = format!("crosses the river `{}` at {}", other.name, show(place));
                return Err(river.feature.refused(fault, "end one of them where they meet"));
            }
            return Ok([&line[..index], &[place]].concat());
        }
        Ok(line.clone())
    }

    /// Where a river that stops by the world's edge comes to by running straight on, if that way is clear.
    fn through_the_margin(
        &self,
        line: &[Point],
        own: &[(usize, Point)],
        placed: &[(Course, Pieces)],
        is_end: impl Fn(usize) -> bool,
    ) -> Option<Point> {
        let sheet = DrawingArea { extent_m: self.extent_m, grid: self.grid };
        let way = [line[line.len() - 1], sheet.exit(line, self.slack_m())?];
        let cells = walk(self.grid, &way, is_end).0;
        let is_taken = |&(cell, _): &(usize, Point)| {
            self.shunned.binary_search(&cell).is_ok() || own.iter().any(|&(other, _)| other == cell)
        };
        let &(last, end) = cells.last()?;
        let is_clear = self.is_outlet(last)
            && !cells[1..].iter().any(is_taken)
            && placed.iter().all(|(_, pieces)| pieces.crossings([way[0], end]).next().is_none());
        is_clear.then_some(end)
    }

    /// The way that water takes from a river's last cell, to the first that `is_end`.
    fn onward(
        &self,
        feature: &Feature,
        cells: Vec<(usize, Point)>,
        placed: &[(Course, Pieces)],
        is_end: impl Fn(usize) -> bool,
    ) -> Result<Vec<Point>> {
        let (mut cell, end) = cells[cells.len() - 1];
        let own: BTreeSet<usize> = cells.iter().map(|&(cell, _)| cell).collect();
        // Its own course is high ground to it, or it might turn back up that.
        let shunned =
            self.shunned.iter().chain(&own).copied().filter(|&other| other != cell).collect();
        let routing = Routing {
            sea: Some(self.is_sea),
            steering: Some(&Steering { shunned, ..Steering::default() }),
            ..Routing::default()
        };
        let network = self.grid.route(self.cpu, self.ground, &routing).network;
        let mut way = Vec::new();
        while !is_end(cell) {
            cell = network.receiver(cell);
            if own.contains(&cell) {
                let fault =
                    format!("ends at {}, from where water can only cross it again", show(end));
                return Err(
                    feature.refused(fault, "draw it on to the sea, the edge or another river")
                );
            }
            way.push(self.grid.position_m(cell));
            if let Some((_, pieces)) =
                placed.iter().find(|(_, pieces)| self.touches(pieces, way[way.len() - 1]))
            {
                way.push(pieces.nearest(way[way.len() - 1]).point);
                break;
            }
        }
        Ok(way)
    }
}
