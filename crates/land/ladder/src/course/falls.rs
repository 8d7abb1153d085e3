//! Lets rivers fall at sea cliffs, and end there.
//!
//! Cliffs are cut into the last rung alone, long after the rivers were traced. So the cliff is worked out here
//! around each mouth, and the river's last reaches are lowered to the ground that it leaves.

use super::{Courses, LONGEST_CELLS, View};
use crate::finish::Waves;
use crate::land::LandPlanes;
use crate::planar::Planar;
use crate::plane::{Plane, above, below};
use crate::refine;
use crate::rung::Rung;
use landwright_core::maths::{clamp, lerp, max, min};
use landwright_core::real::Real;
use landwright_core::{Attribute, Grid, Rect, Segment, Vertex};
use landwright_terrain::rivers::{DISCHARGE, INTO, STEP_M, discharge_m3s};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The rung whose cliffs are worked out. Finer ones move them by a third of its cells, as a deviation, so a river
/// falls one cell early and ends one cell late.
const LEVEL: u32 = 4;

/// No cliff retreats past so many of a river's last reaches.
const REACHES: usize = 3;

/// How one river is lowered. Its old level, which only falls, says how far along it a vertex lies.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fall {
    /// Each an old level and the new one, downstream.
    levels_m: Vec<[f32; 2]>,
    /// The old level at the foot of the cliff.
    foot_m: Option<f32>,
}

impl Fall {
    fn level_m(&self, old_m: f32) -> f32 {
        let next = self.levels_m.partition_point(|[old, _]| *old >= old_m);
        let Some([above_m, high_m]) = next.checked_sub(1).map(|at| self.levels_m[at]) else {
            return old_m;
        };
        let Some(&[below_m, low_m]) = self.levels_m.get(next) else { return high_m };
        clamp(lerp(high_m, low_m, (above_m - old_m) / (above_m - below_m)), low_m, high_m)
    }

    fn lowered(&self, vertex: Vertex) -> Vertex {
        Vertex { height_m: self.level_m(vertex.height_m), ..vertex }
    }

    /// Ends a line at the foot of the cliff, and lowers it.
    pub fn shape(&self, line: &mut Vec<Vertex>) {
        if let Some(foot_m) = self.foot_m {
            let last =
                line.partition_point(|vertex| vertex.height_m > foot_m).clamp(1, line.len() - 1);
            let foot = at_level(&Segment { from: line[last - 1], to: line[last] }, foot_m);
            line.truncate(last);
            line.push(foot);
        }
        line.iter_mut().for_each(|vertex| *vertex = self.lowered(*vertex));
    }

    /// Adds a piece, lowered. One that passes the foot of the cliff has a vertex there, as its line does.
    pub fn add(&self, piece: Segment, out: &mut Vec<Segment>) {
        let [from, to] = [piece.from, piece.to].map(|end| self.lowered(end));
        match self
            .foot_m
            .filter(|&foot_m| piece.from.height_m > foot_m && foot_m > piece.to.height_m)
        {
            Some(foot_m) => {
                let foot = self.lowered(at_level(&piece, foot_m));
                out.extend([Segment { from, to: foot }, Segment { from: foot, to }]);
            }
            None => out.push(Segment { from, to }),
        }
    }
}

fn at_level(piece: &Segment, height_m: f32) -> Vertex {
    let drop_m = max(piece.from.height_m - piece.to.height_m, f32::MIN_POSITIVE);
    Vertex { height_m, ..piece.at(((piece.from.height_m - height_m) / drop_m).into()) }
}

/// The distance inland and the hardness, on the cells of `rect` on a rung.
fn coast(root: &Rung, land: &LandPlanes, level: u32, rect: Rect) -> [Plane; 2] {
    if level == 0 {
        return [land.inland_m.crop(rect), land.ground.hardness.crop(rect)];
    }
    let [inland_m, hardness] = coast(root, land, level - 1, below(rect.padded(1)).padded(2));
    let rung = Rung::new(&root.lattice, level, root.style, root.guard.cpu);
    let canvas = above(below(rect));
    [refine::inland(&rung, &inland_m, canvas).crop(rect), hardness.doubled(canvas).crop(rect)]
}

impl Courses {
    pub(super) fn meet_cliffs(&mut self, root: &Rung, land: &LandPlanes) {
        if !root.style.has_sea || !Waves::of(root).cut_cliffs() {
            return;
        }
        let sea = Attribute::Text("sea".into());
        for index in 0..self.paths.0.len() {
            let river = &self.paths.0[index];
            let mouth_m = river.vertices[river.vertices.len() - 1].height_m;
            let (trunk, end_m) = match river.attribute(INTO) {
                Some(&Attribute::Integer(id)) => (
                    Some(id as u64),
                    self.falls
                        .get(&(id as u64))
                        .map(|fall| fall.level_m(mouth_m))
                        .filter(|&end_m| end_m < mouth_m),
                ),
                into => (None, (into == Some(&sea)).then_some(0.0)),
            };
            let Some(end_m) = end_m else { continue };
            let fall = self.fall(&river.vertices, end_m, (root, land));
            if trunk.is_none() && fall.levels_m.iter().all(|[old, new]| old - new < STEP_M) {
                continue;
            }
            self.falls.insert(river.id, fall);
            // The cliff has cut off the confluence, so both rivers fall into the sea.
            if let Some(trunk) = trunk.filter(|_| end_m == 0.0) {
                let rivers = &mut Arc::make_mut(&mut self.paths).0;
                rivers[index].set(INTO, sea.clone());
                let lost_m3s = discharge_m3s(&rivers[index]);
                for river in rivers.iter_mut().filter(|river| river.id == trunk) {
                    river.set(
                        DISCHARGE,
                        Attribute::Number(max(0.0, discharge_m3s(river) - lost_m3s)),
                    );
                }
            }
        }
    }

    /// That of a line whose mouth must lie at `end_m`.
    fn fall(&self, line: &[Vertex], end_m: f32, (root, land): (&Rung, &LandPlanes)) -> Fall {
        let lattice = root.lattice.scaled(1.0 / f64::from(1u32 << LEVEL));
        let longest_m = LONGEST_CELLS * lattice.spacing_m;
        let everywhere = View { low_m: [f64::MIN; 2], high_m: [f64::MAX; 2], longest_m };
        let line = self.refined(line, line.len().saturating_sub(REACHES + 1), &everywhere);
        let cells = line.iter().map(|vertex| Grid::around(lattice, [vertex.position_m; 2]).rect);
        let rect =
            cells.reduce(|all, cell| all.union(&cell)).expect("a line has vertices").padded(1);
        let grid = Grid { lattice, rect };
        let [inland_m, hardness] = coast(root, land, LEVEL, rect).map(Plane::into_raster);
        let ground_m = |vertex: &Vertex, cells: f32| {
            let inland_m =
                inland_m.within(&grid, vertex.position_m) + cells * lattice.spacing_m as f32;
            let hardness = hardness.within(&grid, vertex.position_m);
            Waves::of(root).leave(Real(vertex.height_m), Real(inland_m), Real(hardness)).0
        };
        let (mut levels_m, mut level_m) = (vec![[line[0].height_m; 2]], line[0].height_m);
        for vertex in &line[1..] {
            level_m = max(min(min(level_m, vertex.height_m), ground_m(vertex, -1.0)), end_m);
            levels_m.push([vertex.height_m, level_m]);
            if level_m == 0.0 && ground_m(vertex, 1.0) <= 0.0 {
                return Fall { levels_m, foot_m: Some(vertex.height_m) };
            }
        }
        levels_m.last_mut().into_iter().for_each(|[_, new_m]| *new_m = end_m);
        Fall { levels_m, foot_m: None }
    }
}
