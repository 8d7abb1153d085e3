//! Midpoint displacement of lines (Fournier, Fussell and Carpenter 1982), which never makes them cross.
//!
//! In each round every long piece proposes a new middle, and so sweeps a triangle. It takes that
//! middle only if the triangle meets no other, except at an end that they share.

use crate::line::{between, distance, turn};
use crate::on_millimetres;
use landwright_core::{Path, Paths, Point, Regions, Segment, Vertex, hash};
use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use std::collections::HashMap;

/// A piece that is refused this often stays straight. Each refusal halves its next move.
const MOST_REFUSALS: u8 = 4;

/// The greatest move aside at roughness 1, over the piece's length.
const GREATEST_MOVE: f64 = 0.45;

/// How lines are roughened.
pub struct Roughening<'a> {
    /// From 0 to 1, at each place.
    pub roughness: &'a (dyn Fn(Point) -> f32 + Sync),
    /// Longer pieces are split.
    pub detail_m: f64,
    /// New points lie within these corners, and pieces along their sides stay straight.
    pub bounds_m: [Point; 2],
    pub seed: u64,
}

/// A point of a roughened line, and its place along the old one, counted in that line's pieces.
pub type Stop = (Point, f64);

#[derive(Clone, Copy)]
struct Piece {
    ends: [Stop; 2],
    /// The side of an old line that it is part of.
    side: u32,
    refusals: u8,
}

impl Roughening<'_> {
    /// Each line keeps its points and gains more. Lines that share a side still do.
    pub fn apply(&self, lines: &[Vec<Point>]) -> Vec<Vec<Stop>> {
        let key = |pair: &[Point]| {
            let (a, b) = (pair[0].map(f64::to_bits), pair[1].map(f64::to_bits));
            ((a.min(b), a.max(b)), a > b)
        };
        let (mut sides, mut pieces) = (HashMap::new(), Vec::new());
        for pair in lines.iter().flat_map(|line| line.windows(2)) {
            let (key, is_reversed) = key(pair);
            sides.entry(key).or_insert_with(|| {
                let ends =
                    [(pair[usize::from(is_reversed)], 0.0), (pair[usize::from(!is_reversed)], 1.0)];
                pieces.push(Piece { ends, side: pieces.len() as u32, refusals: 0 });
                pieces.len() - 1
            });
        }
        while let Some(finer) = self.round(&pieces) {
            pieces = finer;
        }
        let by_side: Vec<&[Piece]> = pieces.chunk_by(|a, b| a.side == b.side).collect();
        let join = |line: &Vec<Point>| {
            let mut stops: Vec<Stop> = line.iter().take(1).map(|&start| (start, 0.0)).collect();
            for (index, pair) in line.windows(2).enumerate() {
                let ((key, is_reversed), before) = (key(pair), index as f64);
                let parts = by_side[sides[&key]].iter().map(|piece| piece.ends);
                if is_reversed {
                    stops.extend(parts.rev().map(|[(at, along), _]| (at, before + 1.0 - along)));
                } else {
                    stops.extend(parts.map(|[_, (at, along)]| (at, before + along)));
                }
            }
            stops
        };
        lines.iter().map(join).collect()
    }

    /// The pieces after one round, unless none is left to split.
    fn round(&self, pieces: &[Piece]) -> Option<Vec<Piece>> {
        let middles: Vec<Option<Stop>> =
            pieces.par_iter().map(|piece| self.propose(piece)).collect();
        middles.iter().flatten().next()?;
        let swept = |index: usize| {
            let [(from, _), (to, _)] = pieces[index].ends;
            [from, to, middles[index].map_or(from, |(middle, _)| middle)]
        };
        let bounds = |index: usize| AABB::from_points(&swept(index));
        let entry = |index: usize| GeomWithData::new(Rectangle::from_aabb(bounds(index)), index);
        let tree = RTree::bulk_load((0..pieces.len()).map(entry).collect());
        let is_free = |index: usize| {
            let [from, to, middle] = swept(index);
            let is_inside = (0..2).all(|axis| {
                self.bounds_m[0][axis] < middle[axis] && middle[axis] < self.bounds_m[1][axis]
            });
            is_inside
                && middle != from
                && middle != to
                && tree
                    .locate_in_envelope_intersecting(&bounds(index))
                    .all(|other| other.data == index || !overlap(swept(index), swept(other.data)))
        };
        let split = |(index, &piece): (usize, &Piece)| match middles[index] {
            Some(middle) if is_free(index) => [[piece.ends[0], middle], [middle, piece.ends[1]]]
                .map(|ends| Some(Piece { ends, refusals: 0, ..piece })),
            Some(_) => [Some(Piece { refusals: piece.refusals + 1, ..piece }), None],
            None => [Some(piece), None],
        };
        Some(pieces.par_iter().enumerate().flat_map_iter(split).flatten().collect())
    }

    /// The draws depend on the piece's place alone, so that a change elsewhere leaves it be.
    fn propose(&self, piece: &Piece) -> Option<Stop> {
        let [(from, start), (to, end)] = piece.ends;
        let is_border = (0..2).any(|axis| {
            from[axis] == to[axis]
                && self.bounds_m.iter().any(|corner| (corner[axis] - to[axis]).abs() < 1e-3)
        });
        if is_border || piece.refusals == MOST_REFUSALS || distance(from, to) <= self.detail_m {
            return None;
        }
        let place = [from, to].into_iter().flatten().map(f64::to_bits);
        let seed = place.fold(hash::derive(self.seed, piece.refusals.into()), hash::derive);
        let draw = |index: u64| 2.0 * f64::from(hash::unit(hash::derive(seed, index))) - 1.0;
        let share = 0.5 + 0.15 * draw(0);
        let [x, y] = between(from, to, share);
        let roughness = f64::from((self.roughness)([x, y]));
        let aside = GREATEST_MOVE * roughness * draw(1) / f64::from(1 << piece.refusals);
        let middle = on_millimetres([x - (to[1] - from[1]) * aside, y + (to[0] - from[0]) * aside]);
        (roughness > 0.0).then_some((middle, start + (end - start) * share))
    }
}

/// Whether two triangles meet anywhere but at one of the first two corners of both.
fn overlap(a: [Point; 3], b: [Point; 3]) -> bool {
    let is_shared = |point: &Point| a[..2].contains(point) && b[..2].contains(point);
    let sides = |[p, q, r]: [Point; 3]| [[p, q], [q, r], [r, p]];
    let holds = |triangle: [Point; 3], point: Point| {
        let turns = sides(triangle).map(|[from, to]| turn(from, to, point));
        let is_between = |axis: usize| {
            triangle.iter().any(|at| at[axis] <= point[axis])
                && triangle.iter().any(|at| at[axis] >= point[axis])
        };
        (turns.iter().all(|&turn| turn >= 0.0) || turns.iter().all(|&turn| turn <= 0.0))
            && (0..2).all(is_between)
    };
    let parts = |[p, q]: [Point; 2], [r, s]: [Point; 2]| turn(p, q, r) * turn(p, q, s) < 0.0;
    [(a, b), (b, a)]
        .iter()
        .any(|&(one, other)| one.iter().any(|point| !is_shared(point) && holds(other, *point)))
        || sides(a)
            .iter()
            .any(|&one| sides(b).iter().any(|&other| parts(one, other) && parts(other, one)))
}

/// The rings of some regions, closed, and then some paths.
pub fn lines_of(regions: &Regions, paths: Option<&Paths>) -> Vec<Vec<Point>> {
    let rings = regions
        .0
        .iter()
        .flat_map(|region| &region.rings)
        .map(|ring| [&ring[..], &ring[..1]].concat());
    let paths = paths.iter().flat_map(|paths| &paths.0);
    rings
        .chain(paths.map(|path| path.vertices.iter().map(|vertex| vertex.position_m).collect()))
        .collect()
}

impl Roughening<'_> {
    /// Roughens the [`lines_of`] regions and paths. Returns the paths, or without any the outlines of the regions.
    pub fn reshape(
        &self,
        lines: &[Vec<Point>],
        regions: &mut Regions,
        paths: Option<&Paths>,
    ) -> Paths {
        let mut lines = self.apply(lines).into_iter();

        for (ring, stops) in
            regions.0.iter_mut().flat_map(|region| &mut region.rings).zip(&mut lines)
        {
            *ring = stops[..stops.len() - 1].iter().map(|&(point, _)| point).collect();
        }
        let roughened = paths.iter().flat_map(|paths| &paths.0).zip(lines).map(|(path, stops)| {
            let vertex = |(position_m, along): (Point, f64)| {
                let index = (along as usize).min(path.vertices.len() - 2);
                let piece = Segment { from: path.vertices[index], to: path.vertices[index + 1] };
                Vertex { position_m, ..piece.at(along - index as f64) }
            };
            Path {
                id: path.id,
                vertices: stops.into_iter().map(vertex).collect(),
                attributes: path.attributes.clone(),
            }
        });
        if paths.is_some() { Paths(roughened.collect()) } else { regions.outlines() }
    }
}
