//! How a world's map lies on a sphere.

use crate::Point;
use crate::hash::mix;
use std::cell::Cell;
use std::f64::consts::{FRAC_PI_2, PI};

/// A unit vector from a planet's centre. The third axis points north.
pub type Direction = [f64; 3];

#[inline]
pub fn dot(a: Direction, b: Direction) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// A sphere with its map: equirectangular for the whole, or azimuthal equidistant for a region.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planet {
    pub radius_m: f64,
    /// For a region: the map's middle, and the directions east, north and up there.
    region: Option<(Point, [Direction; 3])>,
}

/// The sine and the cosine. The latest are remembered, since a map asks for those of its few columns and rows over and over.
#[inline]
fn sincos(angle: f64) -> (f64, f64) {
    const SLOT_BITS: u32 = 9;
    thread_local! {
        static LATEST: [Cell<(u64, (f64, f64))>; 1 << SLOT_BITS] =
            const { [const { Cell::new((0, (0.0, 1.0))) }; 1 << SLOT_BITS] };
    }
    let bits = angle.to_bits();
    LATEST.with(|latest| {
        let slot = &latest[(mix(bits) >> (u64::BITS - SLOT_BITS)) as usize];
        if slot.get().0 != bits {
            slot.set((bits, libm::sincos(angle)));
        }
        slot.get().1
    })
}

/// East, north and up, at a longitude and a latitude in radians.
#[inline]
fn axes(longitude: f64, latitude: f64) -> [Direction; 3] {
    let ((y, x), (z, out)) = (sincos(longitude), sincos(latitude));
    [[-y, x, 0.0], [-z * x, -z * y, out], [out * x, out * y, z]]
}

impl Planet {
    pub fn whole(radius_m: f64) -> Self {
        Self { radius_m, region: None }
    }

    /// The flat map whose point `middle_m` lies at this longitude and latitude.
    #[must_use]
    pub fn region(self, [longitude, latitude]: [f64; 2], middle_m: Point) -> Self {
        Self {
            region: Some((middle_m, axes(longitude.to_radians(), latitude.to_radians()))),
            ..self
        }
    }

    pub fn is_whole(&self) -> bool {
        self.region.is_none()
    }

    /// That of the whole planet's map.
    pub fn extent_m(&self) -> [f64; 2] {
        [2.0 * PI * self.radius_m, PI * self.radius_m]
    }

    /// East, north and up at a point of the whole planet's map.
    #[inline]
    pub fn axes_at(&self, [x, y]: Point) -> [Direction; 3] {
        axes(x / self.radius_m - PI, y / self.radius_m - FRAC_PI_2)
    }

    /// Where a point of the map lies. Beyond its edges the map carries on around the sphere.
    #[inline]
    pub fn direction(&self, point_m: Point) -> Direction {
        let Some((middle_m, [east, north, up])) = self.region else {
            return self.axes_at(point_m)[2];
        };
        let [x, y] = [0, 1].map(|axis| (point_m[axis] - middle_m[axis]) / self.radius_m);
        let angle = (x * x + y * y).sqrt().max(1e-30);
        let (sin, cos) = libm::sincos(angle);
        [0, 1, 2].map(|axis| up[axis] * cos + (east[axis] * x + north[axis] * y) * (sin / angle))
    }

    /// As [`Self::direction`] for each, and faster for rows of a grid.
    pub fn directions(&self, points_m: &[Point]) -> Vec<Direction> {
        let width = points_m.iter().take_while(|at| at[1] == points_m[0][1]).count();
        if !self.is_whole() || width < 2 {
            return points_m.iter().map(|&point_m| self.direction(point_m)).collect();
        }
        let turn = |at_m: f64, start: f64| sincos(at_m / self.radius_m - start);
        let columns = Vec::from_iter(points_m[..width].iter().map(|at| (at[0], turn(at[0], PI))));
        let mut directions = Vec::with_capacity(points_m.len());
        for row in points_m.chunks(width) {
            let (z, out) = turn(row[0][1], FRAC_PI_2);
            directions.extend(row.iter().zip(&columns).map(|(&point_m, &(x_m, (y, x)))| {
                let is_on_grid = point_m == [x_m, row[0][1]];
                if is_on_grid { [out * x, out * y, z] } else { self.direction(point_m) }
            }));
        }
        directions
    }

    /// The longitude and the latitude of a point of the map.
    pub fn degrees(&self, point_m: Point) -> [f64; 2] {
        let [x, y, z] = self.direction(point_m);
        [libm::atan2(y, x), libm::asin(z.clamp(-1.0, 1.0))].map(f64::to_degrees)
    }

    /// Where a point of this map lies on the whole planet's.
    pub fn on_whole(&self, point_m: Point) -> Point {
        Self::whole(self.radius_m).position_m(self.direction(point_m))
    }

    /// Where a point of the whole planet's map lies on this one.
    pub fn of_whole(&self, point_m: Point) -> Point {
        self.position_m(Self::whole(self.radius_m).direction(point_m))
    }

    /// The inverse of [`Self::direction`].
    pub fn position_m(&self, direction: Direction) -> Point {
        let [x, y, z] =
            self.region.map_or(direction, |(_, axes)| axes.map(|axis| dot(axis, direction)));
        let aside = (x * x + y * y).sqrt();
        match self.region {
            None => [libm::atan2(y, x) + PI, libm::atan2(z, aside) + FRAC_PI_2]
                .map(|angle| angle * self.radius_m),
            Some((middle_m, _)) => {
                let scale = libm::atan2(aside, z) * self.radius_m / aside.max(1e-30);
                [middle_m[0] + x * scale, middle_m[1] + y * scale]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_directions_are_those_of_each_point() {
        let mut points = Vec::from_iter((0..23).map(|at| [f64::from(at % 5), f64::from(at / 5)]));
        (points[7][0], points[10][1]) = (0.3, 2.5);
        let planet = Planet::whole(2.0);
        let each = Vec::from_iter(points.iter().map(|&at| planet.direction(at)));
        assert_eq!(planet.directions(&points), each);
    }

    #[test]
    fn a_region_keeps_distances_from_its_middle_and_has_north_up() {
        let whole = Planet::whole(180.0 / PI);
        let region = whole.region([20.0, 50.0], [7.0, 9.0]);
        let is_near = |a: Point, b: Point| (a[0] - b[0]).abs() + (a[1] - b[1]).abs() < 1e-9;
        assert!(is_near(whole.position_m(region.direction([7.0, 19.0])), [200.0, 150.0]));
        assert!(is_near(whole.position_m(region.direction([7.0, 59.0])), [20.0, 170.0]));
        assert!(is_near(region.position_m(region.direction([-3.0, 30.0])), [-3.0, 30.0]));
    }
}
