//! Coordinate systems: as GeoTIFF keys, as well-known text, and as the `.prj` files of Esri.

mod datum;
mod keys;
mod prj;
mod projection;
mod units;
mod wkt;

pub use datum::Ellipsoid;
pub use keys::Keys;
pub use prj::from_prj;
pub use units::metres_per_named_unit;

use crate::Vertical;
use datum::Datum;
use landwright_core::{Crs, Place, Raster, Result};
use projection::{Method, Parameter, Projection};

/// What an elevation file's coordinates count.
#[derive(Clone, Debug, PartialEq)]
pub enum System {
    /// Longitude and latitude.
    Degrees(Ellipsoid),
    /// The projection of web maps, whose metres are true only on the equator.
    WebMercator,
    /// Lengths that are taken as true.
    Projected { crs: Crs, units_per_metre: f64 },
}

impl System {
    fn projected(crs: Crs, unit_m: f64) -> Self {
        Self::Projected { crs, units_per_metre: 1.0 / unit_m }
    }

    /// The projected system with an EPSG code, in its usual unit unless the file states one.
    fn from_epsg(code: u16, unit_m: Option<f64>) -> Self {
        match code {
            3785 | 3857 => Self::WebMercator,
            _ => Self::projected(Crs::Epsg(code), unit_m.unwrap_or(units::of_projected(code))),
        }
    }
}

/// What a file says of its coordinates and heights.
pub struct Declared {
    pub system: Result<Option<System>>,
    pub height_unit_m: Option<f64>,
}

impl Default for Declared {
    fn default() -> Self {
        Self { system: Ok(None), height_unit_m: None }
    }
}

impl Declared {
    /// The meaning of samples that are `scale` and `offset` away from the file's unit of height.
    pub fn vertical(&self, scale: f64, offset: f64, notes: &mut Vec<String>) -> Vertical {
        let unit_m = match (self.height_unit_m, &self.system) {
            (Some(unit_m), _) => unit_m,
            // Surveys in feet nearly always have heights in feet, and seldom say so.
            (None, Ok(Some(System::Projected { units_per_metre, .. })))
                if units::is_foot(1.0 / units_per_metre) =>
            {
                notes.push("assumed heights in feet, like the coordinates; set `range`".into());
                1.0 / units_per_metre
            }
            _ => 1.0,
        };
        Vertical::Height { scale_m: scale * unit_m, offset_m: offset * unit_m }
    }
}

/// The likeliest system of a file that names none.
pub fn guess(
    [west, north]: [f64; 2],
    cell: [f64; 2],
    samples: &Raster,
    notes: &mut Vec<String>,
) -> System {
    /// Surveys finer than 10 cm are rarer than grids finer than a tenth of a degree.
    const COARSEST_DEGREES: f64 = 0.1;
    let east = west + cell[0] * samples.width as f64;
    let south = north - cell[1] * samples.height as f64;
    let is_on_globe = west >= -181.0 && east <= 361.0 && south >= -90.1 && north <= 90.1;
    if is_on_globe && cell[0].max(cell[1]) < COARSEST_DEGREES {
        notes.push("the file names no coordinate system; assumed degrees".into());
        System::Degrees(Ellipsoid::WGS84)
    } else {
        notes.push("the file names no coordinate system; assumed metres".into());
        System::projected(Crs::Local, 1.0)
    }
}

/// The projection of a sphere with x = R cos(parallel) (longitude - meridian) and y = R latitude.
pub fn equidistant_cylindrical(radius_m: f64, meridian_deg: f64, parallel_deg: f64) -> Crs {
    let sphere = Ellipsoid { semi_major_m: radius_m, inverse_flattening: 0.0 };
    let datum = Datum { code: None, ellipsoid: sphere, to_wgs84: Vec::new() };
    let projection = Projection::new(Method::Equirectangular, datum, 1.0, |which| match which {
        Parameter::Longitude => Some(meridian_deg),
        Parameter::FirstParallel => Some(parallel_deg),
        _ => None,
    });
    Crs::Wkt(projection.to_wkt())
}

/// Whether a system's name is one of the many that Web Mercator has had.
fn names_web_mercator(name: &str) -> bool {
    let name = plain(name);
    ["webmercator", "pseudomercator", "popularvisualisation", "googlemaps"]
        .iter()
        .any(|alias| name.contains(alias))
}

/// A name in lower case and without punctuation, since each program spells names its own way.
fn plain(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// What [`Crs::Local`] is called in files.
const LOCAL_NAME: &str = "Unknown local coordinates";

/// A text from which GDAL makes the same system as from [`Keys::of`].
pub fn name(place: &Place) -> String {
    let unit = units::to_wkt(1.0 / place.units_per_metre);
    match &place.crs {
        Crs::Epsg(code) => format!("urn:ogc:def:crs:EPSG::{code}"),
        Crs::Wkt(text) => text.clone(),
        Crs::Local => {
            format!(
                r#"LOCAL_CS["{LOCAL_NAME}",{unit},AXIS["Easting",EAST],AXIS["Northing",NORTH]]"#
            )
        }
    }
}
