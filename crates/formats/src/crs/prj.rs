//! Reads a coordinate system from text: WKT in its OGC and Esri dialects, or ArcInfo's lines.

use super::datum::{Datum, Ellipsoid};
use super::projection::{Method, Parameter, Projection};
use super::wkt::Node;
use super::{Declared, System, names_web_mercator, plain, register, units};
use crate::faults::unplaceable;
use landwright_core::{Crs, Error, Result};
use strum::VariantArray;

const PROJECTED: &[&str] = &["PROJCS", "PROJCRS", "PROJECTEDCRS"];
const GEOGRAPHIC: &[&str] = &["GEOGCS", "GEOGCRS", "GEODCRS", "GEOGRAPHICCRS"];

pub fn from_prj(text: &str) -> Declared {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
    if text.is_empty() {
        return Declared::default();
    }
    if !text.contains('[') {
        return from_arcinfo(text);
    }
    let Some(root) = Node::parse(text) else {
        return Declared { system: Err(unreadable()), height_unit_m: None };
    };
    let height_unit_m = root.find(&["VERT_CS", "VERTCS", "VERTCRS"]).and_then(|vertical| {
        let points_down = |node: &Node| match node.values[..] {
            [_, way, ..] if node.is(&["AXIS"]) => way.eq_ignore_ascii_case("down"),
            _ => node.name().eq_ignore_ascii_case("direction") && node.number(1) == Some(-1.0),
        };
        Some(
            length_unit_m(vertical)?
                * if vertical.children.iter().any(points_down) { -1.0 } else { 1.0 },
        )
    });
    Declared { system: system(&root).map(Some), height_unit_m }
}

fn unreadable() -> Error {
    Error::input(
        "the text of its coordinate system, as in a .prj file, cannot be read",
        "write it with gdalsrsinfo -o wkt1 EPSG:CODE, or set `cell_size` to ignore the position",
    )
}

fn system(root: &Node) -> Result<System> {
    if let Some(projected) = root.find(PROJECTED) {
        return match projected.epsg_code() {
            Some(code) => Ok(System::from_epsg(code, length_unit_m(projected))),
            None if names_web_mercator(projected.name()) => Ok(System::WEB_MERCATOR),
            None => projection(projected).map(Projection::into_system),
        };
    }
    if let Some(geographic) = root.find(GEOGRAPHIC) {
        if angles(geographic) != [1.0, 0.0] {
            return Err(unplaceable("its angles are not degrees from Greenwich"));
        }
        return Ok(System::Degrees(datum(geographic)?));
    }
    let local = root.find(&["LOCAL_CS", "ENGCRS"]).ok_or_else(unreadable)?;
    Ok(System::projected(Crs::Local, length_unit_m(local).unwrap_or(1.0)))
}

/// The projection that the text of a [`Crs::Wkt`] defines.
pub fn parse_projection(text: &str) -> Result<Projection> {
    let root = Node::parse(text).ok_or_else(unreadable)?;
    projection(root.find(PROJECTED).ok_or_else(unreadable)?)
}

fn length_unit_m(system: &Node) -> Option<f64> {
    const UNIT: &[&str] = &["UNIT", "LENGTHUNIT"];
    let unit = system.child(UNIT).or_else(|| system.child(&["AXIS"])?.child(UNIT))?;
    unit.number(1).filter(|unit_m| *unit_m > 0.0).map(units::exact)
}

/// The degrees in a system's unit of angle, and the longitude of the meridian that it starts from.
fn angles(geographic: &Node) -> [f64; 2] {
    let number = |keywords| geographic.find(keywords).and_then(|node: &Node| node.number(1));
    let unit_deg = number(&["UNIT", "ANGLEUNIT"]).map_or(1.0, f64::to_degrees);
    [(unit_deg * 1e6).round() / 1e6, number(&["PRIMEM"]).unwrap_or(0.0)]
}

/// The numbers of a system's shift to WGS 84, or none.
pub fn stated_shift(geographic: &Node) -> Vec<f64> {
    geographic
        .find(&["TOWGS84"])
        .iter()
        .flat_map(|node| (0..7).map_while(|at| node.number(at)))
        .collect()
}

fn datum(geographic: &Node) -> Result<Datum> {
    let ellipsoid = Ellipsoid::from_wkt(geographic).ok_or_else(unreadable)?;
    let (own, stated) = (geographic.child(&["DATUM", "ENSEMBLE"]), stated_shift(geographic));
    let code = own.and_then(Node::epsg_code);
    let named =
        || own.into_iter().chain([geographic]).find_map(|node| register::datum_named(node.name()));
    let known = code.map_or_else(named, register::datum);
    let known =
        known.filter(|known| (known.ellipsoid.semi_major_m - ellipsoid.semi_major_m).abs() < 1.0);
    // Longitudes are moved to Greenwich, which the datum's code would gainsay.
    let code = code
        .or(known.as_ref().and_then(|known| known.code))
        .filter(|_| angles(geographic)[1] == 0.0);
    let to_wgs84 = known.filter(|_| stated.is_empty()).map_or(stated, |known| known.to_wgs84);
    Ok(Datum { code, ellipsoid, to_wgs84 })
}

/// Parameters that have only one value in the methods that are known.
const IMPLIED: &[&str] =
    &["X_Scale", "Y_Scale", "Pseudo_Standard_Parallel_1", "Auxiliary_Sphere_Type"];

fn projection(projected: &Node) -> Result<Projection> {
    let geographic = projected.find(GEOGRAPHIC).ok_or_else(unreadable)?;
    let [unit_deg, meridian_deg] = angles(geographic);
    let parameters = || projected.children.iter().filter(|node| node.is(&["PARAMETER"]));
    let is_among =
        |node: &Node, names: &[&str]| names.iter().any(|name| plain(name) == plain(node.name()));
    let stated = |names: &[&str]| parameters().find(|node| is_among(node, names))?.number(1);
    let given = |parameter: Parameter| match stated(parameter.names()) {
        value if parameter == Parameter::Longitude => {
            Some(value.unwrap_or(0.0) * unit_deg + meridian_deg)
        }
        value => Some(value? * if parameter.is_angle() { unit_deg } else { 1.0 }),
    };
    let name = projected.child(&["PROJECTION"]).ok_or_else(unreadable)?.name();
    let unsupported = || unplaceable(format!("the projection {name} needs an EPSG code"));
    // One that is passed over would put the land elsewhere.
    let known = Parameter::VARIANTS.iter().map(|known| known.names()).chain([IMPLIED]);
    if !parameters().all(|node| known.clone().any(|names| is_among(node, names))) {
        return Err(unsupported());
    }
    let mut latitude = given(Parameter::Latitude);
    let first = given(Parameter::FirstParallel);
    // Esri gives one name to both Lambert cones, and calls a polar latitude a parallel.
    let method = match plain(name).as_str() {
        "lambertconformalconic" => match given(Parameter::SecondParallel).or(first) {
            second if second == first && first == latitude => Method::LambertOneParallel,
            Some(_) if given(Parameter::Scale).is_none_or(|scale| scale == 1.0) => {
                Method::LambertTwoParallels
            }
            _ => return Err(unsupported()),
        },
        "stereographicnorthpole" | "stereographicsouthpole" => {
            latitude = first;
            Method::PolarStereographic
        }
        // Its older form counts south and west.
        "krovak"
            if stated(&["X_Scale"]) == Some(1.0)
                || projected
                    .child(&["AXIS"])
                    .is_some_and(|axis| axis.values.contains(&"SOUTH")) =>
        {
            return Err(unsupported());
        }
        // Esri turns the axes of South Africa's grids by a negative scale.
        "transversemercator" if given(Parameter::Scale).is_some_and(|scale| scale < 0.0) => {
            Method::SouthOriented
        }
        _ if names_web_mercator(projected.name()) => Method::WebMercator,
        _ => name.parse().map_err(|_| unsupported())?,
    };
    let datum = datum(geographic)?;
    let unit_m = length_unit_m(projected).unwrap_or(1.0);
    Ok(Projection::new(method, datum, unit_m, |parameter| match parameter {
        Parameter::Latitude => latitude,
        Parameter::Scale => given(parameter).map(f64::abs),
        Parameter::SecondParallel => given(parameter).or(first),
        _ => given(parameter),
    }))
}

/// Lines such as `Projection UTM` and `Zone 11`, which ArcGIS still writes beside ASCII grids.
fn from_arcinfo(text: &str) -> Declared {
    let value = |name: &str| {
        let mut lines = text.lines().map(str::split_whitespace);
        lines
            .find_map(|mut words| words.next()?.eq_ignore_ascii_case(name).then(|| words.next())?)
    };
    let unit_m = |name| value(name).and_then(units::metres_per_named_unit);
    let datum = || register::datum_named(value("datum").or(value("spheroid"))?);
    let utm = || {
        let zone: i16 = value("zone")?.parse().ok().filter(|zone| (-60..=60).contains(zone))?;
        let shift_m: f64 = value("yshift").map_or(Some(0.0), |shift| shift.parse().ok())?;
        let is_south = zone < 0 || shift_m == 10_000_000.0;
        let projection = Projection::utm(zone.unsigned_abs(), is_south, datum()?, 1.0);
        (zone != 0 && unit_m("units") == Some(1.0)).then(|| projection.into_system())
    };
    let is_in_degrees = value("units").is_none_or(|unit| unit.eq_ignore_ascii_case("dd"));
    let system = match value("projection").map(plain).as_deref() {
        Some("geographic") if is_in_degrees => {
            Some(System::Degrees(datum().unwrap_or(Datum::WGS84)))
        }
        Some("utm") => utm(),
        _ => None,
    };
    Declared { system: system.map(Some).ok_or_else(unreadable), height_unit_m: unit_m("zunits") }
}
