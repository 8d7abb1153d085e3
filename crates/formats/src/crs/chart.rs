//! Ties a system's coordinates to longitude and latitude on WGS 84, both ways.

use super::datum::{Datum, Ellipsoid};
use super::projection::{Method, Parameter, Projection};
use super::{System, prj, register};
use landwright_core::{Crs, Place, Point};
use libm::{atan2, hypot, sincos};
use std::f64::consts::FRAC_PI_2;

/// The step over which a projection's slope is measured, in radians: about 60 m.
const SLOPE_STEP: f64 = 1e-5;

/// Newton's method takes steps of at most this many radians, and stops at the least: about 0.01 mm.
const LONGEST_STEP: f64 = 0.3;
const LEAST_STEP: f64 = 2e-12;
const MOST_STEPS: usize = 40;

/// A system whose place on its planet is known.
#[derive(Clone, Debug)]
pub struct Chart {
    datum: Datum,
    /// `None` if the system counts in degrees.
    projection: Option<Projection>,
    /// Longitudes are taken within half a turn of this one.
    middle_deg: f64,
}

/// A place after a step east and north, all in radians. It may cross a pole.
fn stepped([longitude, latitude]: Point, [east, north]: Point) -> Point {
    let (sine, cosine) = sincos(latitude);
    let (outward, up) = (cosine - north * sine, sine + north * cosine);
    [longitude + atan2(east, outward), atan2(up, hypot(east, outward))]
}

/// The multiples of two vectors that add up to `sum`.
pub fn resolved([first, second]: [Point; 2], sum: Point) -> Point {
    let cross = |a: Point, b: Point| a[0] * b[1] - a[1] * b[0];
    [cross(sum, second), cross(first, sum)].map(|area| area / cross(first, second))
}

/// The same meridian, within half a turn of `near_deg`.
pub fn wrapped(longitude_deg: f64, near_deg: f64) -> f64 {
    longitude_deg - 360.0 * ((longitude_deg - near_deg) / 360.0).round()
}

impl Chart {
    pub fn of(system: &System) -> Option<Self> {
        let projection = match system {
            System::Degrees(datum) => {
                return Some(Self { datum: datum.clone(), projection: None, middle_deg: 0.0 });
            }
            System::Projected { crs, .. } if *crs == Place::default().crs => return None,
            System::Projected { crs: Crs::Local, .. } => return None,
            System::Projected { crs: Crs::Wkt(text), .. } => prj::parse_projection(text).ok()?,
            System::Projected { crs: Crs::Epsg(code), units_per_metre } => {
                register::projection(*code)?.in_unit(1.0 / units_per_metre)
            }
        };
        let datum = projection.datum.clone();
        let middle_deg = projection.value(Parameter::Longitude);
        Some(Self { datum, projection: Some(projection), middle_deg })
    }

    /// That of a world, unless it is invented.
    pub fn of_place(place: &Place) -> Option<Self> {
        Some(Self::of(&System::of(place))?.around(place.corner))
    }

    /// The same, for places near these coordinates, even across the date line.
    #[must_use]
    pub fn around(self, coordinates: Point) -> Self {
        let place = self.inverse(coordinates).filter(|_| self.is_cylindrical());
        Self {
            middle_deg: place
                .map_or(self.middle_deg, |place| place[0].to_degrees() + self.meridian_deg()),
            ..self
        }
    }

    /// Whether x follows the longitude alone, and y the latitude.
    pub fn is_cylindrical(&self) -> bool {
        use Method::{CylindricalEqualArea, Equirectangular, Mercator, WebMercator};
        self.projection.as_ref().is_none_or(|projection| {
            matches!(
                projection.method,
                Mercator | WebMercator | Equirectangular | CylindricalEqualArea
            )
        })
    }

    /// That on which lengths are measured: WGS 84's, or another planet's own.
    pub fn figure(&self) -> Ellipsoid {
        if self.datum.ellipsoid.is_earth() { Ellipsoid::WGS84 } else { self.datum.ellipsoid }
    }

    /// Whether places may be some hundred metres out, since the datum's shift is not known.
    pub fn is_adrift(&self) -> bool {
        self.datum.is_adrift()
    }

    fn meridian_deg(&self) -> f64 {
        self.projection.as_ref().map_or(0.0, |projection| projection.value(Parameter::Longitude))
    }

    /// From radians about the central meridian, on the system's own datum.
    fn forward(&self, place: Point) -> Point {
        self.projection
            .as_ref()
            .map_or(place.map(f64::to_degrees), |projection| projection.forward(place))
    }

    /// The change in coordinates for a radian east, and for one north.
    fn slopes(&self, place: Point) -> [Point; 2] {
        [[SLOPE_STEP, 0.0], [0.0, SLOPE_STEP]].map(|step| {
            let [to, from] =
                [step, step.map(|part| -part)].map(|step| self.forward(stepped(place, step)));
            [0, 1].map(|axis| (to[axis] - from[axis]) / (2.0 * SLOPE_STEP))
        })
    }

    fn inverse(&self, at: Point) -> Option<Point> {
        let place = match &self.projection {
            None => at.map(f64::to_radians),
            Some(_) if self.is_cylindrical() => self.inverse_of_cylinder(at),
            Some(projection) => self.inverse_by_newton(at, [0.0, projection.middle_latitude()])?,
        };
        place.iter().all(|angle| angle.is_finite()).then_some(place)
    }

    /// A cylinder may be cut anywhere, and its poles are lines, so each axis is solved alone.
    fn inverse_of_cylinder(&self, [x, y]: Point) -> Point {
        let [west, east] = [0.0, 1.0].map(|longitude| self.forward([longitude, 0.0])[0]);
        let (mut latitude, mut step) = (0.0, FRAC_PI_2);
        while step > 1e-16 {
            step *= 0.5;
            latitude += if self.forward([0.0, latitude])[1] < y { step } else { -step };
        }
        [(x - west) / (east - west), latitude]
    }

    fn inverse_by_newton(&self, at: Point, mut place: Point) -> Option<Point> {
        let mut length = f64::INFINITY;
        for _ in 0..MOST_STEPS {
            let reached = self.forward(place);
            let step = resolved(self.slopes(place), [at[0] - reached[0], at[1] - reached[1]]);
            length = hypot(step[0], step[1]);
            place = stepped(place, step.map(|part| part * (LONGEST_STEP / length).min(1.0)));
            if length < LEAST_STEP {
                break;
            }
        }
        // Beside a pole, rounding keeps some formulas from settling further.
        (length < 0.01 * SLOPE_STEP).then_some(place)
    }

    /// The coordinates of a longitude and a latitude on WGS 84, in degrees.
    pub fn project(&self, degrees: Point) -> Point {
        let [longitude, latitude] = self.datum.shifted_from_wgs84(degrees);
        let own = [wrapped(longitude, self.middle_deg) - self.meridian_deg(), latitude];
        self.projection
            .as_ref()
            .map_or(own, |projection| projection.forward(own.map(f64::to_radians)))
    }

    /// The inverse of [`Self::project`], if the coordinates lie on the globe.
    pub fn unproject(&self, coordinates: Point) -> Option<Point> {
        let own = match self.projection {
            None => coordinates,
            Some(_) => self.inverse(coordinates)?.map(f64::to_degrees),
        };
        Some(self.datum.shifted_to_wgs84([own[0] + self.meridian_deg(), own[1]]))
    }

    /// The metres east and north on the ground for one unit of x, and for one of y.
    pub fn units_m(&self, coordinates: Point) -> Option<[Point; 2]> {
        let place = self.inverse(coordinates)?;
        let (slopes, radii_m) = (self.slopes(place), self.figure().radii_m(place[1].to_degrees()));
        let units_m = [[1.0, 0.0], [0.0, 1.0]].map(|unit| {
            let [east, north] = resolved(slopes, unit);
            [east * radii_m[0], north * radii_m[1]]
        });
        units_m.as_flattened().iter().all(|length| length.is_finite()).then_some(units_m)
    }
}
