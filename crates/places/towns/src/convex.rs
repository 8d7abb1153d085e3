//! Convex polygons, anticlockwise.

use glam::DVec2;
use landwright_core::edges;

/// Polygons that overlap by less than this only touch.
const TOUCH_M: f64 = 1e-3;

pub fn area(ring: &[DVec2]) -> f64 {
    0.5 * edges(ring).map(|[from, to]| (from - ring[0]).perp_dot(to - ring[0])).sum::<f64>()
}

/// Metres to the left of a line.
pub fn left_of([from, to]: [DVec2; 2], at: DVec2) -> f64 {
    (to - from).normalize_or_zero().perp_dot(at - from)
}

pub fn to_piece([from, to]: [DVec2; 2], at: DVec2) -> f64 {
    let share = (at - from).dot(to - from) / from.distance_squared(to).max(1e-12);
    at.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// The part that lies to the left of a line.
pub fn clipped(ring: &[DVec2], line: [DVec2; 2]) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for [from, to] in edges(ring) {
        let [near, far] = [from, to].map(|at| left_of(line, at));
        kept.extend((near >= 0.0).then_some(from));
        kept.extend(((near >= 0.0) != (far >= 0.0)).then(|| from.lerp(to, near / (near - far))));
    }
    kept.dedup_by(|a, b| a.distance(*b) < TOUCH_M);
    if kept.len() > 1 && kept[0].distance(kept[kept.len() - 1]) < TOUCH_M {
        kept.pop();
    }
    kept
}

pub fn overlap(a: &[DVec2], b: &[DVec2]) -> bool {
    let parts = |own: &[DVec2], other: &[DVec2]| {
        edges(own).any(|side| other.iter().all(|&at| left_of(side, at) < TOUCH_M))
    };
    !(parts(a, b) || parts(b, a))
}

/// Where it starts and ends along the parallel of a line that lies `depth` to its left.
pub fn span(ring: &[DVec2], line @ [from, to]: [DVec2; 2], depth: f64) -> Option<[f64; 2]> {
    let crossings = edges(ring).filter_map(|ends| {
        let [near, far] = ends.map(|at| left_of(line, at) - depth);
        ((near >= 0.0) != (far >= 0.0)).then(|| {
            (ends[0].lerp(ends[1], near / (near - far)) - from).dot((to - from).normalize())
        })
    });
    crossings
        .map(|along| [along; 2])
        .reduce(|[low, high], [along, _]| [low.min(along), high.max(along)])
}

/// The rectangle around a piece of line.
pub fn strip([from, to]: [DVec2; 2], half_width: f64) -> [DVec2; 4] {
    let aside = half_width * (to - from).normalize_or_zero().perp();
    [from - aside, to - aside, to + aside, from + aside]
}

/// The rectangle on the left of a side.
pub fn plot([from, to]: [DVec2; 2], depth: f64) -> Vec<DVec2> {
    let inward = depth * (to - from).normalize_or_zero().perp();
    vec![from, to, to + inward, from + inward]
}

/// One with equal sides.
pub fn regular(middle: DVec2, radius: f64, sides: usize) -> Vec<DVec2> {
    (0..sides).map(|side| middle + radius * way((side as f64 + 0.5) / sides as f64)).collect()
}

/// The direction at so many turns anticlockwise from east.
pub fn way(turns: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(std::f64::consts::TAU * turns);
    DVec2::new(cos, sin)
}

/// The mean of its corners.
pub fn middle(ring: &[DVec2]) -> DVec2 {
    ring.iter().sum::<DVec2>() / ring.len() as f64
}

pub fn holds(ring: &[DVec2], at: DVec2) -> bool {
    edges(ring).all(|side| left_of(side, at) >= 0.0)
}

/// Places all over it, about a step apart, and along its sides.
pub fn all_over(ring: &[DVec2], step: f64) -> impl Iterator<Item = DVec2> {
    let [low, high] =
        ring.iter().fold([ring[0]; 2], |[low, high], &at| [low.min(at), high.max(at)]);
    let [columns, rows] = ((high - low) / step).to_array().map(|count| count as usize + 1);
    let inner = (0..columns * rows)
        .map(move |at| low + step * DVec2::new((at % columns) as f64, (at / columns) as f64));
    let sides = edges(ring).flat_map(move |[from, to]| {
        let parts = (from.distance(to) / step).ceil();
        (0..parts as usize).map(move |part| from.lerp(to, part as f64 / parts))
    });
    sides.chain(inner.filter(|&at| holds(ring, at)))
}

/// The part that keeps out of another, by the side of that which leaves the most `worth`.
pub fn without(
    ring: &[DVec2],
    other: &[DVec2],
    worth: impl Fn(&[DVec2]) -> f64,
) -> Option<Vec<DVec2>> {
    let parts =
        edges(other).map(|[from, to]| clipped(ring, [to, from])).filter(|part| part.len() > 2);
    parts
        .map(|part| (worth(&part), part))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|best| best.0 > 0.0)
        .map(|best| best.1)
}
