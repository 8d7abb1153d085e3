//! The systems and datums of the EPSG register, by code, by name or by their figures.

use super::datum::{Datum, Ellipsoid};
use super::projection::Projection;
use super::wkt::Node;
use super::{plain, prj};
use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

/// The register ties NAD27 to the Earth by grids. This mean for the United States is within about 10 m there.
const NAD27: (u16, [f64; 3]) = (6267, [-8.0, 160.0, 176.0]);

static SYSTEMS: LazyLock<BTreeMap<u16, String>> = LazyLock::new(|| {
    let packed = include_bytes!(concat!(env!("OUT_DIR"), "/register.deflate"));
    let text = io::read_to_string(flate2::bufread::DeflateDecoder::new(&packed[..]));
    let entry = |line: &str| {
        let (code, wkt) = line.split_once(' ')?;
        Some((code.parse().ok()?, wkt.into()))
    };
    text.expect("the build script packs text").lines().filter_map(entry).collect()
});

struct Geographic {
    code: u16,
    datum: Datum,
    /// The system's and the datum's, as [`name_key`] gives them.
    names: [String; 2],
}

static GEOGRAPHIC: LazyLock<Vec<Geographic>> = LazyLock::new(|| {
    let entry = |(&code, wkt): (&u16, &String)| {
        let root = Node::parse(wkt.starts_with("GEOGCS").then_some(wkt)?)?;
        let (system, datum) = (root.children.first()?, root.find(&["DATUM"])?);
        let names = [system.name(), datum.name()].map(name_key);
        let to_wgs84 = match datum.epsg_code() {
            Some(code) if code == NAD27.0 => NAD27.1.into(),
            _ => prj::stated_shift(system),
        };
        let ellipsoid = Ellipsoid::from_wkt(system)?;
        Some(Geographic {
            code,
            names,
            datum: Datum { code: datum.epsg_code(), ellipsoid, to_wgs84 },
        })
    };
    SYSTEMS.iter().filter_map(entry).collect()
});

/// What is left of a datum's name in both Esri's spelling and the register's.
fn name_key(name: &str) -> String {
    let key = plain(
        &name.strip_prefix("D_").or(name.strip_prefix("GCS_")).unwrap_or(name).replace('+', "plus"),
    );
    key.replace("datum", "").replace("northamerican", "nad").replacen("19", "", 1)
}

fn find(is_it: impl Fn(&Geographic) -> bool) -> Option<Datum> {
    GEOGRAPHIC.iter().find(|entry| is_it(entry)).map(|entry| entry.datum.clone())
}

pub fn datum(code: u16) -> Option<Datum> {
    find(|entry| entry.datum.code == Some(code))
}

pub fn datum_of_geographic(code: u16) -> Option<Datum> {
    // Most files have this one, and need not unpack the register.
    if code == 4326 { Some(Datum::WGS84) } else { find(|entry| entry.code == code) }
}

pub fn datum_named(name: &str) -> Option<Datum> {
    let key = name_key(name);
    find(|entry| entry.names.contains(&key))
}

pub fn projection(code: u16) -> Option<Projection> {
    prj::parse_projection(SYSTEMS.get(&code)?).ok()
}

/// The first system that has this projection's datum, figures and unit.
pub fn code_of(wanted: &Projection) -> Option<u16> {
    let datum = wanted.datum.code.map_or("PRIMEM".into(), |code| format!("\"{code}\"]"));
    let may_be = |wkt: &str| {
        wkt.contains(&datum)
            && !wkt.contains("(deprecated)")
            // A datum has no code if its angles start from another city.
            && (wanted.datum.code.is_some() || !wkt.contains("Greenwich"))
    };
    let mut codes = SYSTEMS.iter().filter(|(_, wkt)| may_be(wkt)).map(|(&code, _)| code);
    codes.find(|&code| projection(code).is_some_and(|known| known.is_like(wanted)))
}
