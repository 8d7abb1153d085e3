//! Points and lines of straight pieces.

use landwright_core::{Point, edges};
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree, RTreeObject};

#[inline]
pub fn squared_distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}

#[inline]
pub fn distance(a: Point, b: Point) -> f64 {
    squared_distance(a, b).sqrt()
}

#[inline]
pub fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

pub fn length(line: &[Point]) -> f64 {
    line.windows(2).map(|pair| distance(pair[0], pair[1])).sum()
}

/// Twice the triangle's area, positive if it runs anticlockwise. Its sign is exact (Shewchuk 1997).
pub fn turn(a: Point, b: Point, c: Point) -> f64 {
    let [a, b, c] = [a, b, c].map(|[x, y]| robust::Coord { x, y });
    robust::orient2d(a, b, c)
}

/// The share of the way along the first piece at which the second meets it, unless they are parallel.
pub fn crossing([a, b]: [Point; 2], [c, d]: [Point; 2]) -> Option<f64> {
    let (from, to) = (turn(c, d, a), turn(c, d, b));
    (from != to && from * to <= 0.0 && turn(a, b, c) * turn(a, b, d) <= 0.0)
        .then(|| from / (from - to))
}

/// The distance from a point to a piece.
#[inline]
pub fn distance_from(point: Point, [a, b]: [Point; 2]) -> f64 {
    let along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]);
    let share = along / (squared_distance(a, b) + f64::MIN_POSITIVE);
    distance(point, between(a, b, share.clamp(0.0, 1.0)))
}

/// How near two pieces come, away from an end that they share. It is 0 if they cross.
pub fn gap(a: [Point; 2], b: [Point; 2]) -> f64 {
    let own_ends = |a: [Point; 2], b: [Point; 2]| {
        a.into_iter().filter(move |end| !b.contains(end)).map(move |end| distance_from(end, b))
    };
    if a.iter().all(|end| !b.contains(end)) && crossing(a, b).is_some() {
        return 0.0;
    }
    own_ends(a, b).chain(own_ends(b, a)).reduce(f64::min).unwrap_or(0.0)
}

/// A ring's area, positive if it runs anticlockwise, and its centroid.
pub fn area_and_centroid(ring: &[Point]) -> (f64, Point) {
    let (mut doubled, mut moment) = (0.0, [0.0; 2]);
    for ends in edges(ring) {
        let [a, b] = ends.map(|at| [at[0] - ring[0][0], at[1] - ring[0][1]]);
        let cross = a[0] * b[1] - a[1] * b[0];
        doubled += cross;
        moment = [0, 1].map(|axis| moment[axis] + cross * (a[axis] + b[axis]));
    }
    (0.5 * doubled, [0, 1].map(|axis| ring[0][axis] + moment[axis] / (3.0 * doubled)))
}

/// The line with points added, so that none is further than `step` from the next.
pub fn densified(line: &[Point], step: f64) -> Vec<Point> {
    let piece = |pair: &[Point]| {
        let (a, b) = (pair[0], pair[1]);
        let parts = (distance(a, b) / step).ceil();
        (0..parts as usize).map(move |part| between(a, b, part as f64 / parts))
    };
    line.windows(2).flat_map(piece).chain(line.last().copied()).collect()
}

/// The line with its corners cut, twice (Chaikin 1974). An open line keeps its ends.
pub fn rounded(line: &[Point], is_ring: bool) -> Vec<Point> {
    let cut = |line: &[Point]| -> Vec<Point> {
        let sides = edges(line).take(line.len() - usize::from(!is_ring));
        let inner = sides.flat_map(|[a, b]| [between(a, b, 0.25), between(a, b, 0.75)]);
        let end = |point: Option<&Point>| point.copied().filter(|_| !is_ring);
        end(line.first()).into_iter().chain(inner).chain(end(line.last())).collect()
    };
    if line.len() < 3 { line.to_vec() } else { cut(&cut(line)) }
}

/// The fewest of its points that keep it within `tolerance` (Douglas and Peucker 1973).
pub fn simplified(line: &[Point], tolerance: f64) -> Vec<Point> {
    let mut kept = Vec::from_iter(line.first().copied());
    let mut pending = Vec::from_iter((line.len() > 1).then(|| (0, line.len() - 1)));
    while let Some((from, to)) = pending.pop() {
        let ([a, b], length) = ([line[from], line[to]], distance(line[from], line[to]));
        let off = |index: usize| {
            let [x, y] = line[index];
            if length < tolerance {
                distance(a, [x, y])
            } else {
                ((b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])).abs() / length
            }
        };
        match (from + 1..to).map(|index| (index, off(index))).max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, off)) if off > tolerance => pending.extend([(index, to), (from, index)]),
            _ => kept.push(b),
        }
    }
    kept
}

/// Numbered pieces of line, ready for searching.
pub struct Pieces(RTree<GeomWithData<Line<Point>, usize>>);

/// The place on some pieces that is nearest to a point.
pub struct Nearest {
    pub piece: usize,
    pub point: Point,
    pub distance: f64,
}

impl Pieces {
    pub fn new(pieces: impl Iterator<Item = [Point; 2]>) -> Self {
        let piece = |(index, [from, to]): (usize, [Point; 2])| {
            GeomWithData::new(Line::new(from, to), index)
        };
        Self(RTree::bulk_load(pieces.enumerate().map(piece).collect()))
    }

    /// The pieces of an open line. One point makes a piece of no length.
    pub fn of_line(line: &[Point]) -> Self {
        Self::new(edges(line).take(line.len().max(2) - 1))
    }

    /// # Panics
    /// If there is no piece.
    pub fn nearest(&self, to: Point) -> Nearest {
        let found = self.0.nearest_neighbor(&to).expect("there is a piece");
        let point = found.geom().nearest_point(&to);
        Nearest { piece: found.data, point, distance: distance(point, to) }
    }

    /// The distance to the nearest piece that `counts`, or `limit` if that is less.
    pub fn distance_to(&self, to: Point, limit: f64, counts: impl Fn(usize) -> bool) -> f64 {
        let near =
            self.0.locate_within_distance(to, limit * limit).filter(|piece| counts(piece.data));
        near.map(|piece| distance(piece.geom().nearest_point(&to), to)).fold(limit, f64::min)
    }

    /// Whether a point lies within `margin` of the bounds of all the pieces.
    #[inline]
    pub fn is_near(&self, point: Point, margin: f64) -> bool {
        let bounds = self.0.root().envelope();
        (0..2).all(|axis| {
            (bounds.lower()[axis] - margin..=bounds.upper()[axis] + margin).contains(&point[axis])
        })
    }

    /// The numbers of at least those pieces that come within `margin` of this one.
    pub fn around(&self, [a, b]: [Point; 2], margin: f64) -> impl Iterator<Item = usize> {
        let low = [0, 1].map(|axis| a[axis].min(b[axis]) - margin);
        let high = [0, 1].map(|axis| a[axis].max(b[axis]) + margin);
        self.0.locate_in_envelope_intersecting(&AABB::from_corners(low, high)).map(|it| it.data)
    }

    /// The number of each piece that meets this one, with the share of the way along this one.
    pub fn crossings(&self, piece: [Point; 2]) -> impl Iterator<Item = (usize, f64)> {
        let near =
            self.0.locate_in_envelope_intersecting(&Line::new(piece[0], piece[1]).envelope());
        near.filter_map(move |other| {
            Some((other.data, crossing(piece, [other.geom().from, other.geom().to])?))
        })
    }

    /// Whether a point lies within the rings that the pieces form, by the even-odd rule.
    pub fn encloses(&self, point: Point) -> bool {
        let ray = Line::new(point, [f64::MAX, point[1]]).envelope();
        let is_crossed = |piece: &&GeomWithData<Line<Point>, usize>| {
            let Line { from, to } = *piece.geom();
            (from[1] > point[1]) != (to[1] > point[1])
                && (turn(from, to, point) > 0.0) == (to[1] > from[1])
        };
        self.0.locate_in_envelope_intersecting(&ray).filter(is_crossed).count() % 2 == 1
    }
}
