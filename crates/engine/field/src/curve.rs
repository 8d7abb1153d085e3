//! A function of one value, through given points.

use landwright_core::maths::clamp;

/// Straight between its points, or a cubic that never overshoots them (Fritsch and Butland 1984).
/// It is level beyond the ends.
#[derive(Clone, Debug)]
pub struct Curve {
    points: Vec<[f32; 2]>,
    /// The slope at each point, if the curve is smooth.
    slopes: Option<Vec<f32>>,
    /// Points for each unit, if they are so evenly spread that this finds each to within one.
    density: Option<f32>,
}

impl Curve {
    /// There must be two points or more, with rising first coordinates.
    pub fn new(points: Vec<[f32; 2]>, is_smooth: bool) -> Option<Self> {
        if points.len() < 2 || points.windows(2).any(|pair| pair[1][0] - pair[0][0] < 1e-20) {
            return None;
        }
        let chord = |index: usize| {
            let ([x0, y0], [x1, y1]) = (points[index], points[index + 1]);
            f64::from(y1 - y0) / f64::from(x1 - x0)
        };
        let slope = |index: usize| {
            let before = chord(index.saturating_sub(1));
            let after = chord(index.min(points.len() - 2));
            if before * after > 0.0 {
                (2.0 * before * after / (before + after)) as f32
            } else {
                0.0
            }
        };
        let slopes = is_smooth.then(|| (0..points.len()).map(slope).collect());
        let (first, last) = (points[0][0], points.len() - 1);
        let density = Some(last as f32 / (points[last][0] - first)).filter(|density| {
            (0..)
                .zip(&points)
                .all(|(index, [x, _])| ((x - first) * density - index as f32).abs() < 0.25)
        });
        Some(Self { points, slopes, density })
    }

    /// Neighbours are often equal, as the numbers of biomes are.
    pub(crate) fn at_each(&self, xs: &[f32], out: &mut [f32]) {
        const RUN: usize = 16;
        for (xs, out) in xs.chunks(RUN).zip(out.chunks_mut(RUN)) {
            if xs.iter().fold(true, |is_even, x| is_even & (x.to_bits() == xs[0].to_bits())) {
                out.fill(self.at(xs[0]));
            } else {
                out.iter_mut().zip(xs).for_each(|(value, &x)| *value = self.at(x));
            }
        }
    }

    #[inline]
    pub fn at(&self, x: f32) -> f32 {
        let inner = &self.points[1..self.points.len() - 1];
        let index = match self.density.filter(|_| !inner.is_empty()) {
            Some(density) => {
                let nearest = (((x - self.points[0][0]) * density + 0.5) as i32)
                    .clamp(1, inner.len() as i32) as usize;
                nearest - 1 + usize::from(self.points[nearest][0] <= x)
            }
            None => inner.partition_point(|point| point[0] <= x),
        };
        let ([x0, y0], [x1, y1]) = (self.points[index], self.points[index + 1]);
        let t = clamp((x - x0) / (x1 - x0), 0.0, 1.0);
        let straight = y0 * (1.0 - t) + y1 * t;
        let Some(slopes) = &self.slopes else { return straight };
        let [start, end] = [index, index + 1].map(|point| slopes[point] * (x1 - x0) - (y1 - y0));
        straight + t * (1.0 - t) * ((1.0 - t) * start - t * end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_points_are_found_as_a_search_finds_them() {
        let points =
            Vec::from_iter((0..40).map(|at| [at as f32 / 7.0 - 2.0, (at * at % 11) as f32]));
        let even = Curve::new(points.clone(), false).unwrap();
        let searched = Curve { density: None, ..even.clone() };
        assert!(even.density.is_some());
        let places = points.iter().flat_map(|&[x, _]| [x, x.next_up(), x.next_down(), x + 0.07]);
        assert!(places.chain([-1e30, 1e30]).all(|x| even.at(x) == searched.at(x)));
    }

    #[test]
    fn one_odd_value_among_equal_ones_keeps_its_own_result() {
        let curve = Curve::new(vec![[0.0, 0.0], [4.0, 8.0]], false).unwrap();
        for odd in 0..37 {
            let (xs, mut out) =
                (Vec::from_iter((0..37).map(|at| if at == odd { 3.0 } else { 1.0 })), [0.0; 37]);
            curve.at_each(&xs, &mut out);
            assert!(xs.iter().zip(out).all(|(x, y)| y == 2.0 * x), "{odd}");
        }
    }

    #[test]
    fn a_smooth_curve_meets_its_points_and_never_turns_back() {
        let points = vec![[0.0, 0.0], [1.0, 0.1], [1.1, 9.0], [5.0, 10.0]];
        let curve = Curve::new(points.clone(), true).unwrap();
        assert!(points.iter().all(|&[x, y]| curve.at(x) == y));
        assert!(
            (-100..600).all(|i| curve.at(i as f32 / 100.0) <= curve.at((i + 1) as f32 / 100.0))
        );
        assert_eq!([curve.at(-3.0), curve.at(99.0)], [0.0, 10.0]);
        assert!(Curve::new(vec![[1.0, 0.0], [1.0, 2.0]], false).is_none());
    }
}
