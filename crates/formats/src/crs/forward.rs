//! The formulas of the projections, from longitude and latitude to metres.
//!
//! They are those of Snyder, "Map projections: a working manual" (1987), and of IOGP's Guidance
//! Note 7-2. Transverse Mercator is Krüger's series (Karney 2011).

use super::datum::Ellipsoid;
use super::projection::{Method, Parameter, Projection};
use landwright_core::Point;
use libm::{asin, asinh, atan, atan2, atanh, cos, cosh, exp, log, pow, sin, sincos, sinh, tan};
use std::f64::consts::FRAC_PI_2;

/// Angles this close, in radians, are the same.
const SAME: f64 = 1e-9;

/// The parallel of Krovak's cone, which is the same in every system that uses it.
const KROVAK_PARALLEL_DEG: f64 = 78.5;

fn isometric_on_sphere(latitude: f64) -> f64 {
    asinh(tan(latitude))
}

/// An ellipsoid with a semi-major axis of 1.
#[derive(Clone, Copy)]
struct Figure {
    eccentricity: f64,
    squared: f64,
}

impl Figure {
    fn of(ellipsoid: Ellipsoid) -> Self {
        let squared = ellipsoid.eccentricity_squared();
        Self { eccentricity: squared.sqrt(), squared }
    }

    fn normal_radius(self, latitude: f64) -> f64 {
        1.0 / (1.0 - self.squared * sin(latitude) * sin(latitude)).sqrt()
    }

    fn parallel_radius(self, latitude: f64) -> f64 {
        cos(latitude) * self.normal_radius(latitude)
    }

    fn isometric(self, latitude: f64) -> f64 {
        isometric_on_sphere(latitude) - self.eccentricity * atanh(self.eccentricity * sin(latitude))
    }

    /// The area between the equator and a parallel, over π.
    fn zone(self, latitude: f64) -> f64 {
        let (sine, Self { eccentricity, squared }) = (sin(latitude), self);
        let bulge = if squared == 0.0 { sine } else { atanh(eccentricity * sine) / eccentricity };
        (1.0 - squared) * (sine / (1.0 - squared * sine * sine) + bulge)
    }

    fn transverse_mercator(self, [longitude, latitude]: Point) -> Point {
        let minor = (1.0 - self.squared).sqrt();
        let n = (1.0 - minor) / (1.0 + minor);
        let terms = [
            n * (1.0 / 2.0 + n * (-2.0 / 3.0 + n * (5.0 / 16.0 + n * 41.0 / 180.0))),
            n * n * (13.0 / 48.0 + n * (-3.0 / 5.0 + n * 557.0 / 1440.0)),
            n * n * n * (61.0 / 240.0 - n * 103.0 / 140.0),
            n * n * n * n * 49_561.0 / 161_280.0,
        ];
        let isometric = self.isometric(latitude);
        let across = atanh(sin(longitude) / cosh(isometric));
        let along = atan2(sinh(isometric), cos(longitude));
        let mut point = [across, along];
        for (term, order) in terms.into_iter().zip([2.0, 4.0, 6.0, 8.0]) {
            point[0] += term * cos(order * along) * sinh(order * across);
            point[1] += term * sin(order * along) * cosh(order * across);
        }
        point.map(|at| at * (1.0 + n * n * (1.0 / 4.0 + n * n / 64.0)) / (1.0 + n))
    }

    /// From the equator, along a meridian.
    fn arc(self, latitude: f64) -> f64 {
        self.transverse_mercator([0.0, latitude])[1]
    }

    /// Gauss's conformal sphere that fits at the latitude `origin`: its radius, and the latitude there and the
    /// longitude and latitude of a place on it.
    fn on_fitted_sphere(self, origin: f64, [longitude, latitude]: Point) -> (f64, f64, Point) {
        let (minor_squared, cosine_squared) = (1.0 - self.squared, cos(origin) * cos(origin));
        let power = (1.0 + self.squared * cosine_squared * cosine_squared / minor_squared).sqrt();
        let (normal, own_origin) = (self.normal_radius(origin), asin(sin(origin) / power));
        let isometric = power * (self.isometric(latitude) - self.isometric(origin))
            + isometric_on_sphere(own_origin);
        let place = [power * longitude, atan(sinh(isometric))];
        (minor_squared.sqrt() * normal * normal, own_origin, place)
    }
}

/// The parts of a unit sphere's point that lie east, north and up at the latitude `origin`.
fn seen_from(origin: f64, [longitude, latitude]: Point) -> [f64; 3] {
    let ((sine, cosine), ahead) = (sincos(origin), cos(latitude) * cos(longitude));
    [
        cos(latitude) * sin(longitude),
        cosine * sin(latitude) - sine * ahead,
        sine * sin(latitude) + cosine * ahead,
    ]
}

fn on_cone(angle: f64, radius: f64, origin_radius: f64) -> Point {
    [radius * sin(angle), origin_radius - radius * cos(angle)]
}

impl Projection {
    fn angle(&self, parameter: Parameter) -> f64 {
        self.value(parameter).to_radians()
    }

    /// The system's coordinates of a place: its angle east of the central meridian, and its latitude, in radians.
    pub fn forward(&self, place: Point) -> Point {
        let scale = self.datum.ellipsoid.semi_major_m * self.value(Parameter::Scale) / self.unit_m;
        let [x, y] = self.on_unit_figure(Figure::of(self.datum.ellipsoid), place);
        [self.value(Parameter::Easting) + scale * x, self.value(Parameter::Northing) + scale * y]
    }

    fn on_unit_figure(&self, figure: Figure, place @ [longitude, latitude]: Point) -> Point {
        let origin = self.angle(Parameter::Latitude);
        let first = self.angle(Parameter::FirstParallel);
        let parallels = [first, self.angle(Parameter::SecondParallel)];
        match self.method {
            Method::TransverseMercator | Method::SouthOriented => {
                let [x, y] = figure.transverse_mercator(place);
                let sign = if self.method == Method::SouthOriented { -1.0 } else { 1.0 };
                [sign * x, sign * (y - figure.arc(origin))]
            }
            Method::LambertOneParallel => lambert(figure, [origin; 2], origin, place),
            Method::LambertTwoParallels => lambert(figure, parallels, origin, place),
            Method::Albers => albers(figure, parallels, origin, place),
            Method::LambertAzimuthal => lambert_azimuthal(figure, origin, place),
            Method::PolarStereographic => polar_stereographic(figure, origin, place),
            Method::ObliqueStereographic => {
                let (radius, origin, place) = figure.on_fitted_sphere(origin, place);
                let [east, north, up] = seen_from(origin, place);
                [east, north].map(|part| 2.0 * radius * part / (1.0 + up))
            }
            Method::HotineFromEquator | Method::HotineFromCentre => self.hotine(figure, place),
            Method::Krovak => self.krovak(figure, place),
            Method::Cassini => cassini(figure, origin, place),
            Method::Polyconic => polyconic(figure, origin, place),
            Method::Sinusoidal => {
                [longitude * figure.parallel_radius(latitude), figure.arc(latitude)]
            }
            Method::Mercator => [longitude, figure.isometric(latitude)],
            Method::WebMercator => [longitude, isometric_on_sphere(latitude)],
            Method::Equirectangular => [longitude * cos(first), latitude - origin],
            Method::CylindricalEqualArea => {
                let radius = figure.parallel_radius(first);
                [longitude * radius, 0.5 * figure.zone(latitude) / radius]
            }
        }
    }

    /// Mercator's projection of the fitted sphere, about the great circle that leaves the centre at the azimuth.
    fn hotine(&self, figure: Figure, place: Point) -> Point {
        let (radius, origin, place) =
            figure.on_fitted_sphere(self.angle(Parameter::Latitude), place);
        let [east, north, up] = seen_from(origin, place);
        let (sine, cosine) = sincos(self.angle(Parameter::Azimuth));
        let start =
            if self.method == Method::HotineFromEquator { atan(tan(origin) / cosine) } else { 0.0 };
        let along = radius * (start + atan2(cosine * north + sine * east, up));
        let across = radius * atanh(cosine * east - sine * north);
        let (sine, cosine) = sincos(self.angle(Parameter::GridAngle));
        [across * cosine + along * sine, along * cosine - across * sine]
    }

    /// A tilted conformal cone on the fitted sphere, with its axes east and north.
    fn krovak(&self, figure: Figure, place: Point) -> Point {
        let (radius, _, place) = figure.on_fitted_sphere(self.angle(Parameter::Latitude), place);
        let [east, north, up] = seen_from(FRAC_PI_2 - self.angle(Parameter::Azimuth), place);
        let parallel = KROVAK_PARALLEL_DEG.to_radians();
        let fall = isometric_on_sphere(parallel) - atanh(up);
        let from_apex = radius / tan(parallel) * exp(sin(parallel) * fall);
        on_cone(sin(parallel) * atan2(east, -north), from_apex, 0.0)
    }
}

fn lambert(
    figure: Figure,
    [first, second]: [f64; 2],
    origin: f64,
    [longitude, latitude]: Point,
) -> Point {
    let cone = if (first - second).abs() < SAME {
        sin(first)
    } else {
        log(figure.parallel_radius(first) / figure.parallel_radius(second))
            / (figure.isometric(second) - figure.isometric(first))
    };
    let radius = |latitude| {
        let fall = figure.isometric(first) - figure.isometric(latitude);
        figure.parallel_radius(first) / cone * exp(cone * fall)
    };
    on_cone(cone * longitude, radius(latitude), radius(origin))
}

fn albers(
    figure: Figure,
    [first, second]: [f64; 2],
    origin: f64,
    [longitude, latitude]: Point,
) -> Point {
    let squared = |parallel| figure.parallel_radius(parallel) * figure.parallel_radius(parallel);
    let cone = if (first - second).abs() < SAME {
        sin(first)
    } else {
        (squared(first) - squared(second)) / (figure.zone(second) - figure.zone(first))
    };
    let radius = |latitude| {
        (squared(first) + cone * (figure.zone(first) - figure.zone(latitude))).sqrt() / cone
    };
    on_cone(cone * longitude, radius(latitude), radius(origin))
}

fn is_pole(latitude: f64) -> bool {
    FRAC_PI_2 - latitude.abs() < SAME
}

fn lambert_azimuthal(figure: Figure, origin: f64, [longitude, latitude]: Point) -> Point {
    let whole = figure.zone(FRAC_PI_2);
    let authalic = |latitude| asin((figure.zone(latitude) / whole).clamp(-1.0, 1.0));
    let radius = (0.5 * whole).sqrt();
    let widening = if is_pole(origin) {
        1.0
    } else {
        figure.parallel_radius(origin) / (radius * cos(authalic(origin)))
    };
    let [east, north, up] = seen_from(authalic(origin), [longitude, authalic(latitude)]);
    [east * widening, north / widening].map(|part| radius * part * (2.0 / (1.0 + up)).sqrt())
}

/// `parallel` is the pole, or the latitude at which the scale is true.
fn polar_stereographic(figure: Figure, parallel: f64, [longitude, latitude]: Point) -> Point {
    let (side, e) = (parallel.signum(), figure.eccentricity);
    let equator = if is_pole(parallel) {
        2.0 / (pow(1.0 + e, 1.0 + e) * pow(1.0 - e, 1.0 - e)).sqrt()
    } else {
        figure.parallel_radius(parallel) * exp(side * figure.isometric(parallel))
    };
    let radius = equator * exp(-side * figure.isometric(latitude));
    [radius * sin(longitude), -side * radius * cos(longitude)]
}

fn cassini(figure: Figure, origin: f64, [longitude, latitude]: Point) -> Point {
    let (a, t) = (longitude * cos(latitude), tan(latitude) * tan(latitude));
    let c = figure.squared * cos(latitude) * cos(latitude) / (1.0 - figure.squared);
    let (normal, squared) = (figure.normal_radius(latitude), a * a);
    [
        normal * a * (1.0 - t * squared * (1.0 / 6.0 + (8.0 - t + 8.0 * c) * squared / 120.0)),
        figure.arc(latitude) - figure.arc(origin)
            + normal * tan(latitude) * squared * (0.5 + (5.0 - t + 6.0 * c) * squared / 24.0),
    ]
}

fn polyconic(figure: Figure, origin: f64, [longitude, latitude]: Point) -> Point {
    let north = figure.arc(latitude) - figure.arc(origin);
    if latitude.abs() < SAME {
        return [longitude, north];
    }
    let radius = figure.normal_radius(latitude) / tan(latitude);
    let angle = longitude * sin(latitude);
    [radius * sin(angle), north + 2.0 * radius * sin(0.5 * angle) * sin(0.5 * angle)]
}
