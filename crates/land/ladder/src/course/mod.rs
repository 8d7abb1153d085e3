//! River lines that gain bends as the cells shrink.
//!
//! A reach is a cubic between two vertices with their headings. It splits at its middle, moved
//! aside by a hash of its place, until it is about a cell long. So a finer line passes through
//! every vertex of a coarser one, and any window can be refined alone.

mod clearance;
mod falls;

use crate::land::LandPlanes;
use crate::rung::{Rung, Style};
use crate::workspace;
use falls::Fall;
use landwright_core::maths::{clamp, lerp, max, smoothstep};
use landwright_core::{Cpu, Grid, Lattice, Path, Paths, Segment, Vertex, hash};
use landwright_geometry::line::crossing;
use landwright_terrain::rivers::REACH_WIDTHS;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The longest reach, in cells. The root's own diagonal steps are shorter, and stay whole.
const LONGEST_CELLS: f64 = 1.5;

/// How far the middle of a reach may move, over its length: in a gorge, and on a plain.
const BEND: [f32; 2] = [0.13, 0.38];

/// Reaches shorter than this many widths bend less and less (Leopold and Wolman 1960).
const MEANDER_WIDTHS: f32 = 11.0;

/// A reach shorter than this shares its drop unevenly between its halves, by up to that share of it: at the first of
/// these slopes not at all, then as riffles and pools, and from the second as steps and falls.
const STEPS: (f32, f32) = (24.0, 0.34);
const STEP_SLOPES: [f32; 2] = [0.002, 0.06];

/// The most pieces in a curl that is cut off.
const LONGEST_CURL: usize = 24;

/// A river network at any level of detail.
#[derive(Clone, Serialize, Deserialize)]
pub struct Courses {
    pub paths: Arc<Paths>,
    /// The seed of the bends. Without it, the lines stay straight between their vertices.
    bends: Option<u64>,
    /// The hashes of the reaches whose bend would take them into another river, in order.
    unbent: Vec<u64>,
    /// By the river's id.
    falls: BTreeMap<u64, Fall>,
}

/// Which heights a river's pieces have.
#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Those that the rungs hold the land to, before waves cut it back.
    Land,
    /// Those of its water, which falls at a sea cliff.
    Water,
}

#[derive(Clone, Copy)]
struct Knot {
    vertex: Vertex,
    heading: [f64; 2],
}

/// The part of the world in which lines are wanted in full detail.
struct View {
    low_m: [f64; 2],
    high_m: [f64; 2],
    longest_m: f64,
}

impl View {
    fn new(grid: &Grid, margin_m: f64) -> Self {
        let (columns, rows) = (grid.rect.columns(), grid.rect.rows());
        let low_m = grid.lattice.position([columns.start as f64 - 1.0, rows.end as f64]);
        let high_m = grid.lattice.position([columns.end as f64, rows.start as f64 - 1.0]);
        Self {
            low_m: low_m.map(|at| at - margin_m),
            high_m: high_m.map(|at| at + margin_m),
            longest_m: LONGEST_CELLS * grid.spacing_m(),
        }
    }

    /// However a reach bends, it stays within its length of its ends.
    fn is_near(&self, from: &Vertex, to: &Vertex) -> bool {
        let slack_m =
            length(chord(from, to)) + f64::from(REACH_WIDTHS * max(from.width_m, to.width_m));
        (0..2).all(|axis| {
            let (a, b) = (from.position_m[axis], to.position_m[axis]);
            a.max(b) + slack_m >= self.low_m[axis] && a.min(b) - slack_m <= self.high_m[axis]
        })
    }
}

fn chord(from: &Vertex, to: &Vertex) -> [f64; 2] {
    [0, 1].map(|axis| to.position_m[axis] - from.position_m[axis])
}

fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}

fn direction(vector: [f64; 2]) -> [f64; 2] {
    vector.map(|part| part / (length(vector) + f64::MIN_POSITIVE))
}

/// Cuts off the places where bends have curled over each other, unless a vertex there `is_needed`.
fn cut_curls(line: &mut Vec<Vertex>, is_needed: impl Fn(&Vertex) -> bool) {
    let piece = |line: &[Vertex], at: usize| [line[at].position_m, line[at + 1].position_m];
    let mut first = 0;
    while first + 3 < line.len() {
        let [from, to] = piece(line, first);
        // A line comes back only once it has turned against this piece.
        let onward = |&at: &usize| {
            let way = chord(&line[at], &line[at + 1]);
            way[0] * (to[0] - from[0]) + way[1] * (to[1] - from[1]) > 0.0
        };
        let mut later = (first + 1..(line.len() - 1).min(first + LONGEST_CURL)).skip_while(onward);
        match later.find(|&at| at > first + 1 && crossing([from, to], piece(line, at)).is_some()) {
            Some(last) if !line[first + 1..=last].iter().any(&is_needed) => {
                drop(line.drain(first + 1..=last))
            }
            _ => first += 1,
        }
    }
}

impl Courses {
    /// Lines that gain vertices, but no bends.
    pub fn straight(paths: Arc<Paths>) -> Self {
        Self { paths, bends: None, unbent: Vec::new(), falls: BTreeMap::new() }
    }

    /// The rivers of `land`, which lies on `root`. They must not cross, and then do not in any detail.
    pub fn bending(
        rivers: Paths,
        (land, root): (&LandPlanes, &Lattice),
        style: Style,
        cpu: Cpu,
    ) -> Self {
        let seed = hash::salted(style.seed, "bends");
        let unbent = clearance::unbent(&rivers, seed);
        let mut courses = Self { bends: Some(seed), unbent, ..Self::straight(Arc::new(rivers)) };
        workspace::with(cpu, || courses.meet_cliffs(&Rung::new(root, 0, style, cpu), land));
        courses
    }

    /// The paths that come within `margin_m` of `grid`, with the detail of its cells there.
    pub fn near(&self, grid: &Grid, margin_m: f64) -> Vec<Path> {
        let view = View::new(grid, margin_m);
        let is_near = |path: &&Path| path.segments().any(|part| view.is_near(&part.from, &part.to));
        let refine = |path: &Path| {
            let mut vertices = self.refined(&path.vertices, 0, &view);
            self.falls.get(&path.id).iter().for_each(|fall| fall.shape(&mut vertices));
            Path { id: path.id, vertices, attributes: path.attributes.clone() }
        };
        self.paths.0.iter().filter(is_near).map(refine).collect()
    }

    /// The line from its vertex `first` on.
    fn refined(&self, line: &[Vertex], first: usize, view: &View) -> Vec<Vertex> {
        let mut vertices = vec![line[first]];
        for index in first + 1..line.len() {
            let ends = [index - 1, index].map(|index| knot(line, index));
            self.split(ends, view, &mut |segment| vertices.push(segment.to));
        }
        cut_curls(&mut vertices, |vertex| {
            let ends =
                self.paths.0.iter().flat_map(|path| [path.vertices.first(), path.vertices.last()]);
            ends.flatten().any(|end| end.position_m == vertex.position_m)
        });
        vertices
    }

    /// Adds the pieces near `grid`, in its detail, of those reaches whose first vertex is `wanted`.
    pub fn segments(
        &self,
        (grid, margin_m): (&Grid, f64),
        (profile, wanted): (Profile, impl Fn(&Vertex) -> bool),
        out: &mut Vec<Segment>,
    ) {
        let view = View::new(grid, margin_m);
        for Path { id, vertices: line, .. } in &self.paths.0 {
            let fall = self.falls.get(id).filter(|_| profile == Profile::Water);
            for index in 1..line.len() {
                if view.is_near(&line[index - 1], &line[index]) && wanted(&line[index - 1]) {
                    let ends = [knot(line, index - 1), knot(line, index)];
                    self.split(ends, &view, &mut |piece| match fall {
                        _ if !view.is_near(&piece.from, &piece.to) => {}
                        Some(fall) => fall.add(piece, out),
                        None => out.push(piece),
                    });
                }
            }
        }
    }

    fn split(&self, [from, to]: [Knot; 2], view: &View, emit: &mut impl FnMut(Segment)) {
        let is_long = length(chord(&from.vertex, &to.vertex)) > view.longest_m;
        if is_long && view.is_near(&from.vertex, &to.vertex) {
            let middle = self.middle(&from, &to);
            self.split([from, middle], view, emit);
            self.split([middle, to], view, emit);
        } else {
            emit(Segment { from: from.vertex, to: to.vertex });
        }
    }

    fn middle(&self, from: &Knot, to: &Knot) -> Knot {
        let Some(seed) = self.bends else {
            return Knot { vertex: Segment { from: from.vertex, to: to.vertex }.at(0.5), ..*from };
        };
        let reach = Reach::new([*from, *to], seed);
        if self.unbent.binary_search(&reach.hash).is_ok() { reach.unbent() } else { reach.bent() }
    }
}

/// The stretch between two knots.
#[derive(Clone, Copy)]
struct Reach {
    ends: [Knot; 2],
    /// Of its place.
    hash: u64,
}

impl Reach {
    fn new(ends: [Knot; 2], seed: u64) -> Self {
        let middle = Segment { from: ends[0].vertex, to: ends[1].vertex }.at(0.5);
        let place = middle.position_m.map(|at| (at * 64.0).round() as i64 as u64);
        Self { ends, hash: hash::derive(hash::derive(seed, place[0]), place[1]) }
    }

    fn draw(&self, index: u64) -> f32 {
        2.0 * hash::unit(hash::derive(self.hash, index)) - 1.0
    }

    /// Where it splits. Uneven halves give bends of many lengths.
    fn share(&self) -> f64 {
        0.5 + 0.12 * f64::from(self.draw(0))
    }

    fn unbent(&self) -> Knot {
        let [from, to] = self.ends.map(|end| end.vertex);
        Knot {
            vertex: Segment { from, to }.at(self.share()),
            heading: direction(chord(&from, &to)),
        }
    }

    fn bent(&self) -> Knot {
        let ([from, to], t) = (&self.ends, self.share());
        let chord = chord(&from.vertex, &to.vertex);
        let length_m = length(chord);
        let mut vertex = Segment { from: from.vertex, to: to.vertex }.at(t);

        let widths = length_m as f32 / (MEANDER_WIDTHS * max(vertex.width_m, 1.0));
        let slope = (from.vertex.height_m - to.vertex.height_m) / length_m as f32;
        let freedom =
            smoothstep(0.03, 0.004, slope) * lerp(0.45, 1.0, smoothstep(3.0, 1.5, widths));
        let bend = (BEND[0] + (BEND[1] - BEND[0]) * freedom) * clamp(1.5 * widths - 0.3, 0.0, 1.0);
        if (length_m as f32) < STEPS.0 && widths * MEANDER_WIDTHS > 0.7 {
            let uneven =
                STEPS.1 * smoothstep(STEP_SLOPES[0], STEP_SLOPES[1], slope).sqrt() * self.draw(3);
            vertex.height_m =
                Segment { from: from.vertex, to: to.vertex }.at(t + f64::from(uneven)).height_m;
        }
        let aside = f64::from(bend * self.draw(1));
        // The cubic's slopes at its ends, less the chord's.
        let [leave, arrive] =
            [from, to].map(|end| [0, 1].map(|axis| end.heading[axis] * length_m - chord[axis]));
        let (s, across) = (1.0 - t, [-chord[1], chord[0]]);
        let heading = [0, 1].map(|axis| {
            vertex.position_m[axis] +=
                t * s * (s * leave[axis] - t * arrive[axis]) + across[axis] * aside;
            let lean = across[axis] * f64::from(1.5 * bend * self.draw(2));
            chord[axis] + s * (s - 2.0 * t) * leave[axis] + t * (t - 2.0 * s) * arrive[axis] + lean
        });
        Knot { vertex, heading: direction(heading) }
    }
}

fn knot(line: &[Vertex], index: usize) -> Knot {
    let (before, after) = (&line[index.saturating_sub(1)], &line[(index + 1).min(line.len() - 1)]);
    Knot { vertex: line[index], heading: direction(chord(before, after)) }
}
