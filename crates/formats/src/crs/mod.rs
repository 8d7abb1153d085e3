//! Coordinate systems: as GeoTIFF keys, as well-known text, and as the `.prj` files of Esri.

mod chart;
mod datum;
mod forward;
mod keys;
pub mod local;
mod prj;
mod projection;
mod register;
mod units;
mod wkt;

pub use chart::{Chart, resolved};
pub use datum::{Datum, Ellipsoid};
pub use keys::Keys;
pub use prj::from_prj;
pub use units::metres_per_named_unit;

use crate::Vertical;
use landwright_core::{Crs, Place, Point, Result};

/// What a file's coordinates count.
#[derive(Clone, Debug, PartialEq)]
pub enum System {
    /// Longitude and latitude.
    Degrees(Datum),
    /// Lengths on a map, which its projection may stretch.
    Projected { crs: Crs, units_per_metre: f64 },
}

/// The plate carrée on WGS 84. It has the formulas of the system that invented worlds are written in.
const PLATE_CARREE: u16 = 32662;

/// Invented worlds lie this near the equator, even once a GIS has saved them again.
const INVENTED_REACH_M: f64 = 5e5;

impl System {
    pub const WGS84: Self = Self::Degrees(Datum::WGS84);
    pub const WEB_MERCATOR: Self = Self::Projected { crs: Crs::Epsg(3857), units_per_metre: 1.0 };

    fn projected(crs: Crs, unit_m: f64) -> Self {
        Self::Projected { crs, units_per_metre: 1.0 / unit_m }
    }

    pub fn of(place: &Place) -> Self {
        Self::projected(place.crs.clone(), units::exact(place.unit_m()))
    }

    /// The projected system with an EPSG code, in its usual unit unless the file states one.
    fn from_epsg(code: u16, unit_m: Option<f64>) -> Self {
        match code {
            3785 => Self::WEB_MERCATOR,
            _ if Crs::Epsg(code) == Place::default().crs => Self::from_epsg(PLATE_CARREE, unit_m),
            _ => Self::projected(
                Crs::Epsg(code),
                unit_m.unwrap_or_else(|| units::of_projected(code)),
            ),
        }
    }

    /// The system of a file whose corner has this y.
    pub(crate) fn at_northing(self, northing: f64) -> Self {
        let is_plate = matches!(self, Self::Projected { crs: Crs::Epsg(PLATE_CARREE), .. });
        if is_plate && northing.abs() < INVENTED_REACH_M {
            Self::of(&Place::default())
        } else {
            self
        }
    }

    /// From a name such as `EPSG:32631` or `urn:ogc:def:crs:OGC:1.3:CRS84`, or from well-known text.
    pub(crate) fn named(name: &str) -> Option<Self> {
        if name.contains('[') {
            return from_prj(name).system.ok()?;
        }
        let last = name.rsplit([':', '/']).next()?.trim();
        if last.eq_ignore_ascii_case("CRS84") {
            return Some(Self::WGS84);
        }
        let code = if last == "900913" { 3857 } else { last.parse().ok()? };
        let projected = || Self::projected(Crs::Epsg(code), units::of_projected(code));
        Some(register::datum_of_geographic(code).map_or_else(projected, Self::Degrees))
    }
}

/// What a file says of its coordinates and heights.
pub struct Declared {
    pub system: Result<Option<System>>,
    /// Negative for depths.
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
    [west, north]: Point,
    cell: [f64; 2],
    size: [usize; 2],
    notes: &mut Vec<String>,
) -> System {
    /// Surveys finer than 10 cm are rarer than grids finer than a tenth of a degree.
    const COARSEST_DEGREES: f64 = 0.1;
    let east = west + cell[0] * size[0] as f64;
    let south = north - cell[1] * size[1] as f64;
    let is_on_globe = west >= -181.0 && east <= 361.0 && south >= -90.1 && north <= 90.1;
    if is_on_globe && cell[0].abs().max(cell[1].abs()) < COARSEST_DEGREES {
        notes.push("the file names no coordinate system; assumed degrees".into());
        System::WGS84
    } else {
        notes.push("the file names no coordinate system; assumed metres".into());
        System::projected(Crs::Local, 1.0)
    }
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
    let unit = units::to_wkt(place.unit_m());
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
