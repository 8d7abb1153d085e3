//! Lays degrees and Web Mercator on an equidistant cylindrical projection about their centre.
//!
//! Versions of PROJ differ on what that projection means on an ellipsoid, so it is defined on a
//! sphere, whose radius and standard parallel give the ellipsoid's scales at the centre.

use crate::footprint::Sheet;
use landwright_core::{Error, Result};
use landwright_formats::{Ellipsoid, equidistant_cylindrical};

/// The least radius, in semi-major axes. PROJ takes a sphere much smaller for another planet.
const LEAST_RADIUS: f64 = 0.9956;

/// East-west lengths that are wrong by more than this at an edge earn a note.
const NOTABLE_STRETCH: f64 = 0.05;

const WEB_MERCATOR_RADIUS_M: f64 = Ellipsoid::WGS84.semi_major_m;

pub fn from_degrees(
    ellipsoid: Ellipsoid,
    [west, north]: [f64; 2],
    cell: [f64; 2],
    size: [usize; 2],
    notes: &mut Vec<String>,
) -> Result<Sheet> {
    let [width, height] = [0, 1].map(|axis| size[axis] as f64 * cell[axis]);
    // Samples may lie on a pole, and both ends of a row on one meridian.
    let is_on_globe = north - cell[1] <= 90.0
        && north - height + cell[1] >= -90.0
        && (north - height / 2.0).abs() < 90.0
        && width - 2.0 * cell[0] <= 360.0
        && west.abs() <= 720.0;
    if !is_on_globe {
        return Err(Error::input(
            format!("the file's corner ({west:?}, {north:?}) and size are not those of a globe"),
            "name its true system with gdal_translate -a_srs, or set `cell_size`",
        ));
    }
    let plate = Plate::new(ellipsoid, west + width / 2.0, north - height / 2.0);
    notes.push(plate.note("degrees", [north - height, north]));
    Ok(plate.sheet(north, [width, height], cell))
}

pub fn from_web_mercator(
    [west, top]: [f64; 2],
    cell: [f64; 2],
    size: [usize; 2],
    notes: &mut Vec<String>,
) -> Result<Sheet> {
    let to_degrees = |x: f64| (x / WEB_MERCATOR_RADIUS_M).to_degrees();
    let latitude = |y: f64| libm::atan(libm::sinh(y / WEB_MERCATOR_RADIUS_M)).to_degrees();
    let (north, south) = (latitude(top), latitude(top - size[1] as f64 * cell[1]));
    let width = to_degrees(size[0] as f64 * cell[0]);
    let plate = Plate::new(Ellipsoid::WGS84, to_degrees(west) + width / 2.0, (north + south) / 2.0);
    if !plate.meridian_deg.is_finite() {
        return Err(Error::input("the file lies off the map", "set `cell_size`"));
    }
    notes.push(plate.note("Web Mercator", [south, north]));

    let cell_deg = [to_degrees(cell[0]), to_degrees(cell[1]) * cos_deg(plate.latitude_deg)];
    let metres_per_degree = plate.metres_per_degree()[1];
    let rows_within_m = move |distance_m: f64| {
        let latitude = (north - distance_m / metres_per_degree).clamp(-90.0, 90.0).to_radians();
        (top - WEB_MERCATOR_RADIUS_M * libm::asinh(libm::tan(latitude))) / cell[1]
    };
    let sheet = plate.sheet(north, [width, north - south], cell_deg);
    Ok(Sheet { rows_within_m: Some(Box::new(rows_within_m)), ..sheet })
}

fn cos_deg(angle_deg: f64) -> f64 {
    libm::cos(angle_deg.to_radians())
}

/// The projection about one point.
struct Plate {
    radius_m: f64,
    meridian_deg: f64,
    latitude_deg: f64,
    standard_parallel_deg: f64,
}

impl Plate {
    fn new(ellipsoid: Ellipsoid, longitude_deg: f64, latitude_deg: f64) -> Self {
        let eccentricity_squared = ellipsoid.eccentricity_squared();
        let sine = libm::sin(latitude_deg.to_radians());
        let squash = 1.0 - eccentricity_squared * sine * sine;
        let normal_radius_m = ellipsoid.semi_major_m / squash.sqrt();
        let meridian_radius_m = normal_radius_m * (1.0 - eccentricity_squared) / squash;
        let parallel_radius_m = normal_radius_m * cos_deg(latitude_deg);
        // No parallel of a sphere is longer than its meridians, so near the equator north-south
        // lengths are too long, by 0.7% at most.
        let radius_m = meridian_radius_m
            .max(parallel_radius_m)
            .max(LEAST_RADIUS * ellipsoid.semi_major_m)
            .ceil();
        // Short decimals survive GDAL, which prints parameters to 15 digits.
        let tidy = |angle_deg: f64| (angle_deg * 1e10).round() / 1e10;
        let parallel_deg = libm::acos(parallel_radius_m / radius_m).to_degrees();
        Self {
            radius_m,
            meridian_deg: tidy((longitude_deg + 180.0).rem_euclid(360.0) - 180.0),
            latitude_deg,
            standard_parallel_deg: tidy(parallel_deg.copysign(latitude_deg)),
        }
    }

    /// Of longitude, and of latitude.
    fn metres_per_degree(&self) -> [f64; 2] {
        let along_meridian_m = self.radius_m.to_radians();
        [along_meridian_m * cos_deg(self.standard_parallel_deg), along_meridian_m]
    }

    fn sheet(&self, north_deg: f64, extent_deg: [f64; 2], cell_deg: [f64; 2]) -> Sheet {
        let scale = self.metres_per_degree();
        let to_m = |degrees: [f64; 2]| [0, 1].map(|axis| degrees[axis] * scale[axis]);
        Sheet {
            crs: equidistant_cylindrical(
                self.radius_m,
                self.meridian_deg,
                self.standard_parallel_deg,
            ),
            units_per_metre: 1.0,
            north_west: to_m([-extent_deg[0] / 2.0, north_deg]),
            extent_m: to_m(extent_deg),
            spacing_m: to_m(cell_deg),
            rows_within_m: None,
        }
    }

    fn note(&self, source: &str, edges_deg: [f64; 2]) -> String {
        let Self { latitude_deg, meridian_deg, .. } = *self;
        let is_stretched = |edge_deg: f64| {
            (cos_deg(edge_deg) / cos_deg(latitude_deg) - 1.0).abs() > NOTABLE_STRETCH
        };
        let caveat = if edges_deg.into_iter().any(is_stretched) {
            "; widths are over 5% out at the northern or southern edge"
        } else {
            ""
        };
        format!(
            "projected {source} to metres about latitude {latitude_deg:.3}, longitude \
             {meridian_deg:.3}{caveat}"
        )
    }
}
