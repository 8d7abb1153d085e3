//! Lines on the page.

use landwright_core::Point;
use landwright_geometry::line::{between, distance};

#[inline]
pub fn shifted([x, y]: Point, [east, south]: Point, by: f64) -> Point {
    [x + east * by, y + south * by]
}

/// The unit vector that is a quarter turn clockwise from the way of a line at one of its points: down, for text.
#[inline]
pub fn across(line: &[Point], index: usize) -> Point {
    let (from, to) = (line[index.max(1) - 1], line[(index + 1).min(line.len() - 1)]);
    let length = distance(from, to).max(1e-9);
    [(from[1] - to[1]) / length, (to[0] - from[0]) / length]
}

/// The line moved to its right, by so much at each point.
pub fn offset(line: &[Point], by: impl Fn(usize) -> f64) -> Vec<Point> {
    (0..line.len()).map(|index| shifted(line[index], across(line, index), by(index))).collect()
}

/// The outline of a stroke whose width varies.
pub fn tapered(line: &[Point], width: impl Fn(usize) -> f64) -> Vec<Point> {
    let [left, right] = [-0.5, 0.5].map(|side| offset(line, |index| side * width(index)));
    left.into_iter().chain(right.into_iter().rev()).collect()
}

/// Points that lie `step` apart along a line, from its first.
pub fn paced(line: &[Point], step: f64) -> Vec<Point> {
    let (mut points, mut owed) = (Vec::new(), 0.0);
    for pair in line.windows(2) {
        let length = distance(pair[0], pair[1]);
        while owed < length {
            points.push(between(pair[0], pair[1], owed / length));
            owed += step;
        }
        owed -= length;
    }
    points
}

/// Each point is the mean of those within `reach` steps, which shrinks toward the ends.
pub fn averaged(line: &[Point], reach: usize) -> Vec<Point> {
    let mean = |index: usize| {
        let reach = reach.min(index).min(line.len() - 1 - index);
        [0, 1].map(|axis| {
            line[index - reach..=index + reach].iter().map(|at| at[axis]).sum::<f64>()
                / (2 * reach + 1) as f64
        })
    };
    (0..line.len()).map(mean).collect()
}
