//! Projections that are true at one place, for files whose own are not.

use super::System;
use super::chart::{Chart, wrapped};
use super::datum::{Datum, Ellipsoid};
use super::projection::{Method, Parameter, Projection};
use landwright_core::{Crs, Point};

/// The least radius of a sphere, in semi-major axes. PROJ takes a much smaller one for another planet.
const LEAST_RADIUS: f64 = 0.9956;

/// Half of what a length may be out by.
const NEGLIGIBLE: f64 = 5e-4;

/// Mercator's projection stretches what lies beyond this too much.
const MERCATOR_REACH_DEG: f64 = 60.0;

/// Hotine's projection has no centre on a pole.
const POLAR_DEG: f64 = 85.0;

/// That of the line on which Hotine's projection is true. Older versions of PROJ refuse 0 and 90.
const AZIMUTH_DEG: f64 = 45.0;

/// Short decimals survive GDAL, which prints parameters to 15 digits.
fn tidy(value: f64) -> f64 {
    (value * 1e10).round() / 1e10
}

fn system(method: Method, figure: Ellipsoid, values: &[(Parameter, f64)]) -> System {
    let datum = if figure == Ellipsoid::WGS84 { Datum::WGS84 } else { Datum::unknown(figure) };
    let given = |wanted| {
        values.iter().find(|(parameter, _)| *parameter == wanted).map(|&(_, value)| tidy(value))
    };
    System::projected(Crs::Wkt(Projection::new(method, datum, 1.0, given).to_wkt()), 1.0)
}

/// A projection with north up and straight meridians, true at `centre`. The file reaches to `furthest_deg` of latitude.
///
/// It is equidistant where it can be. Versions of PROJ differ on what that means on an ellipsoid, so it is defined on a
/// sphere, whose radius and standard parallel give the ellipsoid's scales at the centre. No parallel of a sphere is
/// longer than its meridians, so near the equator Mercator's projection takes its place.
pub fn cylinder(figure: Ellipsoid, [longitude, latitude]: Point, furthest_deg: f64) -> System {
    let [normal_m, meridian_m] = figure.radii_m(latitude);
    let parallel_m = normal_m * libm::cos(latitude.to_radians());
    let radius_m = meridian_m.max(parallel_m).max(LEAST_RADIUS * figure.semi_major_m).ceil();
    let meridian = (Parameter::Longitude, wrapped(longitude, 0.0));
    if radius_m / meridian_m - 1.0 > NEGLIGIBLE && furthest_deg < MERCATOR_REACH_DEG {
        let scale = (Parameter::Scale, parallel_m / figure.semi_major_m);
        return system(Method::Mercator, figure, &[meridian, scale]);
    }
    let parallel_deg = libm::acos(parallel_m / radius_m).to_degrees().copysign(latitude);
    let sphere = Ellipsoid { semi_major_m: radius_m, inverse_flattening: 0.0 };
    system(Method::Equirectangular, sphere, &[meridian, (Parameter::FirstParallel, parallel_deg)])
}

/// A conformal projection that is true at `centre`, where its y axis points `bearing_deg` clockwise from north.
pub fn turned(
    figure: Ellipsoid,
    centre @ [longitude, latitude]: Point,
    bearing_deg: f64,
) -> System {
    if latitude.abs() < POLAR_DEG {
        let values = [
            (Parameter::Latitude, latitude),
            (Parameter::Longitude, wrapped(longitude, 0.0)),
            (Parameter::Azimuth, AZIMUTH_DEG),
            (Parameter::GridAngle, wrapped(AZIMUTH_DEG - bearing_deg, 0.0)),
        ];
        return system(Method::HotineFromCentre, figure, &values);
    }
    let polar = |scale: f64| {
        let meridian =
            (Parameter::Longitude, wrapped(longitude - latitude.signum() * bearing_deg, 0.0));
        let pole = (Parameter::Latitude, 90f64.copysign(latitude));
        system(Method::PolarStereographic, figure, &[pole, meridian, (Parameter::Scale, scale)])
    };
    let unit_m = Chart::of(&polar(1.0)).and_then(|chart| chart.units_m(chart.project(centre)));
    polar(unit_m.map_or(1.0, |[[east, north], _]| libm::hypot(east, north)))
}
