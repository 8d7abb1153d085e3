//! Rivers that wander across their flood plains.
//!
//! Each reach between confluences moves by itself, and stays nearer to its old line than to any
//! other. So no two cross, the network stays as it was, and a reach need not move until it is looked at.

mod reach;

use super::{Lookup, RIVER, chord};
use landwright_core::maths::max;
use landwright_core::{Attribute, Grid, Path, Paths, Point, Result, Segment, Vertex};
use landwright_geometry::line::{Pieces, distance};
use rayon::prelude::*;
use reach::{Moved, gentleness};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

/// No channel strays further from its old line, in wavelengths.
const WIDEST_BELT: f64 = 1.5;

/// Banks reach this many widths from a line.
const BANK_WIDTHS: f64 = 2.0;

/// An oxbow's id is its reach's number shifted by this, plus its own.
const ID_SHIFT: u32 = 16;

const NARROWEST_M: f32 = 2.0;

/// How rivers meander.
pub struct Meandering<'a> {
    pub ground_m: Lookup<'a>,
    /// From 0 to 1: multiplies the speed.
    pub freedom: Lookup<'a>,
    /// Ground that stands higher than this above the water is the side of the valley.
    pub valley_m: f32,
    /// In widths.
    pub wavelength: f64,
    pub steps: usize,
    /// A narrower reach stays as it is.
    pub least_width_m: f64,
    pub seed: u64,
}

/// Rivers, with those of their reaches that have been moved so far.
pub struct Meanders {
    rivers: Paths,
    /// For each river.
    reaches: Vec<Vec<Reach>>,
    pieces: OnceLock<Pieces>,
}

/// The stretch between two confluences.
struct Reach {
    /// The numbers of its pieces in its river, and that of the first among all.
    pieces: Range<usize>,
    first: usize,
    bounds_m: [Point; 2],
    widest_m: f64,
    is_gentle: bool,
    moved: OnceLock<Moved>,
}

impl Reach {
    fn new(river: &Path, pieces: Range<usize>, first: usize) -> Self {
        let line = &river.vertices[pieces.start..=pieces.end];
        let corner = |pick: fn(f64, f64) -> f64| {
            let places = line.iter().map(|vertex| vertex.position_m);
            places.fold(line[0].position_m, |a, b| [pick(a[0], b[0]), pick(a[1], b[1])])
        };
        Self {
            bounds_m: [corner(f64::min), corner(f64::max)],
            widest_m: line.iter().map(|vertex| vertex.width_m).fold(NARROWEST_M, max).into(),
            is_gentle: line
                .windows(2)
                .any(|pair| gentleness(Segment { from: pair[0], to: pair[1] }) > 0.0),
            pieces,
            first,
            moved: OnceLock::new(),
        }
    }

    /// Whether its water or its banks may come within `margin_m` of `grid`, however it moves.
    fn is_near(&self, law: &Meandering, grid: &Grid, margin_m: f64) -> bool {
        let ([low, high], [own_low, own_high]) = (grid.bounds_m(), self.bounds_m);
        let slack_m = margin_m + (WIDEST_BELT * law.wavelength + BANK_WIDTHS) * self.widest_m;
        (0..2).all(|axis| {
            own_high[axis] + slack_m >= low[axis] && own_low[axis] - slack_m <= high[axis]
        })
    }
}

impl Meanders {
    /// How many of their own widths long rivers are, in all, and their mean width.
    pub fn measure(rivers: &Paths) -> [f64; 2] {
        let (mut widths, mut length_m) = (0.0, 0.0);
        for part in rivers.0.iter().flat_map(Path::segments) {
            let run_m = distance(part.from.position_m, part.to.position_m);
            widths += run_m / f64::from(max(part.to.width_m, NARROWEST_M));
            length_m += run_m;
        }
        [widths, (length_m / widths).max(NARROWEST_M.into())]
    }

    /// No two of `rivers` may cross.
    pub fn new(rivers: Paths) -> Self {
        let key = |vertex: &Vertex| vertex.position_m.map(f64::to_bits);
        let ends = |path: &Path| [0, path.vertices.len() - 1].map(|at| key(&path.vertices[at]));
        let (ends, mut count) = (BTreeSet::from_iter(rivers.0.iter().flat_map(ends)), 0);
        let reaches = |river: &Path| {
            let stops =
                (0..river.vertices.len()).filter(|&at| ends.contains(&key(&river.vertices[at])));
            let (stops, first) = (Vec::from_iter(stops), count);
            count += river.vertices.len() - 1;
            stops
                .windows(2)
                .map(|pair| Reach::new(river, pair[0]..pair[1], first + pair[0]))
                .collect()
        };
        Self { reaches: rivers.0.iter().map(reaches).collect(), rivers, pieces: OnceLock::new() }
    }

    /// The rivers that come within `margin_m` of `grid`, and their oxbows. A reach has moved if it comes that
    /// near, and its bends are at least a cell long. `law` must be the same each time. `report` may stop the work.
    pub fn near(
        &self,
        law: &Meandering,
        (grid, margin_m): (&Grid, f64),
        report: impl Fn(f32) -> Result<()> + Sync,
    ) -> Result<[Paths; 2]> {
        let is_near = |reach: &Reach| reach.is_near(law, grid, margin_m);
        let moves = |reach: &Reach| {
            reach.is_gentle
                && reach.widest_m >= law.least_width_m
                && law.wavelength * reach.widest_m >= grid.spacing_m()
                && is_near(reach)
        };
        let all = self.rivers.0.iter().zip(&self.reaches);
        let near = Vec::from_iter(all.filter(|(_, reaches)| reaches.iter().any(is_near)));
        let waiting = near
            .iter()
            .flat_map(|&(river, reaches)| reaches.iter().map(move |reach| (river, reach)));
        let waiting = Vec::from_iter(
            waiting.filter(|(_, reach)| moves(reach) && reach.moved.get().is_none()),
        );
        waiting.par_iter().enumerate().try_for_each(|(index, (river, reach))| {
            report(index as f32 / waiting.len() as f32)?;
            self.moved(law, river, reach);
            Ok::<_, landwright_core::Error>(())
        })?;

        let (mut rivers, mut oxbows) = (Vec::new(), Vec::new());
        for (river, reaches) in near {
            let mut vertices = vec![river.vertices[0]];
            for reach in reaches {
                if !moves(reach) {
                    vertices.extend(&river.vertices[reach.pieces.start + 1..=reach.pieces.end]);
                    continue;
                }
                let (line, loops) = self.moved(law, river, reach);
                vertices.extend(&line[1..]);
                oxbows.extend(((reach.first as u64) << ID_SHIFT..).zip(loops).map(|(id, line)| {
                    Path {
                        id,
                        vertices: line.clone(),
                        attributes: vec![(RIVER, Attribute::Integer(river.id as i64))],
                    }
                }));
            }
            rivers.push(Path { id: river.id, vertices, attributes: river.attributes.clone() });
        }
        Ok([Paths(rivers), Paths(oxbows)])
    }

    /// Nothing in here runs in parallel, so no thread waits for itself.
    fn moved<'a>(&self, law: &Meandering, river: &Path, reach: &'a Reach) -> &'a Moved {
        reach.moved.get_or_init(|| {
            let all = self.pieces.get_or_init(|| {
                Pieces::new(self.rivers.0.iter().flat_map(Path::segments).map(chord))
            });
            let line = &river.vertices[reach.pieces.start..=reach.pieces.end];
            reach::moved(law, line, (all, reach.first..reach.first + reach.pieces.len()))
        })
    }
}
