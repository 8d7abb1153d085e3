//! River lines that gain bends as the cells shrink.
//!
//! A reach is a cubic between two vertices with their headings. It splits at its middle, moved
//! aside by a hash of its place, until it is about a cell long. So a finer line passes through
//! every vertex of a coarser one, and any window can be refined alone.

use landwright_core::maths::{clamp, lerp, max, smoothstep};
use landwright_core::{Grid, Path, Paths, Segment, Vertex, hash};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The longest reach, in cells. The root's own diagonal steps are shorter, and stay whole.
const LONGEST_CELLS: f64 = 1.5;

/// How far the middle of a reach may move, over its length: in a gorge, and on a plain.
const BEND: [f32; 2] = [0.13, 0.38];

/// Reaches shorter than this many widths bend less and less (Leopold and Wolman 1960).
const MEANDER_WIDTHS: f32 = 11.0;

/// A river network at any level of detail.
#[derive(Clone, Serialize, Deserialize)]
pub struct Courses {
    pub paths: Arc<Paths>,
    /// The seed of the bends. Without it, the lines stay straight between their vertices.
    pub bends: Option<u64>,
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

    /// However a reach bends, it stays within its length of its ends. Banks reach two widths.
    fn is_near(&self, from: &Vertex, to: &Vertex) -> bool {
        let slack_m = length(chord(from, to)) + 2.0 * f64::from(max(from.width_m, to.width_m));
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

impl Courses {
    /// The paths that come within `margin_m` of `grid`, with the detail of its cells there.
    pub fn near(&self, grid: &Grid, margin_m: f64) -> Vec<Path> {
        let view = View::new(grid, margin_m);
        let is_near = |path: &&Path| path.segments().any(|part| view.is_near(&part.from, &part.to));
        let refine = |path: &Path| {
            let mut vertices = vec![path.vertices[0]];
            for index in 1..path.vertices.len() {
                let ends = [index - 1, index].map(|index| knot(&path.vertices, index));
                self.split(ends, &view, &mut |segment| vertices.push(segment.to));
            }
            Path { id: path.id, vertices, attributes: path.attributes.clone() }
        };
        self.paths.0.iter().filter(is_near).map(refine).collect()
    }

    /// Adds the pieces near `grid`, in its detail, of those reaches whose first vertex is `wanted`.
    pub fn segments(
        &self,
        (grid, margin_m): (&Grid, f64),
        wanted: impl Fn(&Vertex) -> bool,
        out: &mut Vec<Segment>,
    ) {
        let view = View::new(grid, margin_m);
        for line in self.paths.0.iter().map(|path| &path.vertices) {
            for index in 1..line.len() {
                if view.is_near(&line[index - 1], &line[index]) && wanted(&line[index - 1]) {
                    self.split([knot(line, index - 1), knot(line, index)], &view, &mut |segment| {
                        out.extend(view.is_near(&segment.from, &segment.to).then_some(segment));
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
        let reach = Segment { from: from.vertex, to: to.vertex };
        let Some(seed) = self.bends else { return Knot { vertex: reach.at(0.5), ..*from } };
        let chord = chord(&from.vertex, &to.vertex);
        let length_m = length(chord);
        let place = reach.at(0.5).position_m.map(|at| (at * 64.0).round() as i64 as u64);
        let seed = hash::derive(hash::derive(seed, place[0]), place[1]);
        let draw = |index: u64| 2.0 * hash::unit(hash::derive(seed, index)) - 1.0;
        // Uneven halves give bends of many lengths.
        let t = 0.5 + 0.12 * f64::from(draw(0));
        let mut vertex = reach.at(t);

        let widths = length_m as f32 / (MEANDER_WIDTHS * max(vertex.width_m, 1.0));
        let slope = (from.vertex.height_m - to.vertex.height_m) / length_m as f32;
        let freedom =
            smoothstep(0.03, 0.004, slope) * lerp(0.45, 1.0, smoothstep(3.0, 1.5, widths));
        let bend = (BEND[0] + (BEND[1] - BEND[0]) * freedom) * clamp(1.5 * widths - 0.3, 0.0, 1.0);
        let aside = f64::from(bend * draw(1));
        // The cubic's slopes at its ends, less the chord's.
        let [leave, arrive] =
            [from, to].map(|end| [0, 1].map(|axis| end.heading[axis] * length_m - chord[axis]));
        let (s, across) = (1.0 - t, [-chord[1], chord[0]]);
        let heading = [0, 1].map(|axis| {
            vertex.position_m[axis] +=
                t * s * (s * leave[axis] - t * arrive[axis]) + across[axis] * aside;
            let lean = across[axis] * f64::from(1.5 * bend * draw(2));
            chord[axis] + s * (s - 2.0 * t) * leave[axis] + t * (t - 2.0 * s) * arrive[axis] + lean
        });
        Knot { vertex, heading: direction(heading) }
    }
}

fn knot(line: &[Vertex], index: usize) -> Knot {
    let (before, after) = (&line[index.saturating_sub(1)], &line[(index + 1).min(line.len() - 1)]);
    Knot { vertex: line[index], heading: direction(chord(before, after)) }
}
