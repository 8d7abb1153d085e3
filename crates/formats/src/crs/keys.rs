//! Coordinate systems to and from the keys of GeoTIFF (OGC 19-008r4).

use super::datum::{Datum, Ellipsoid};
use super::projection::{Method, Parameter, Projection};
use super::{Declared, LOCAL_NAME, System, names_web_mercator, prj, register, units};
use crate::faults::unplaceable;
use landwright_core::{Crs, Place, Result};
use std::collections::BTreeMap;

const MODEL: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC: u16 = 2048;
const GEOGRAPHIC_CITATION: u16 = 2049;
const DATUM: u16 = 2050;
const ANGLE_UNIT: u16 = 2054;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR: u16 = 2057;
const SEMI_MINOR: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN_LONGITUDE: u16 = 2061;
const TO_WGS84: u16 = 2062;
const PROJECTED: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LENGTH_UNIT: u16 = 3076;
const LENGTH_UNIT_SIZE: u16 = 3077;
const VERTICAL: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const MODEL_PROJECTED: u16 = 1;
const MODEL_GEOGRAPHIC: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const METHOD_MERCATOR: u16 = 7;
const METRE: u16 = 9001;
const DEGREE: u16 = 9102;
const DEGREE_AS_SUPPLIED: u16 = 9122;
const USER_DEFINED: u16 = 32767;

/// The TIFF tags in which longer values are kept.
const IN_NUMBERS: u16 = 34736;
const IN_TEXT: u16 = 34737;

#[derive(Clone, Debug)]
enum Value {
    Code(u16),
    Numbers(Vec<f64>),
    Text(String),
}

#[derive(Clone, Debug, Default)]
pub struct Keys(BTreeMap<u16, Value>);

impl Keys {
    /// Reads the three tags that hold the keys, or gives `None` if they do not agree.
    pub fn from_tags(directory: &[u16], numbers: &[f64], text: &[u8]) -> Option<Self> {
        let Some((header, entries)) = directory.as_chunks::<4>().0.split_first() else {
            return Some(Self::default());
        };
        let mut keys = BTreeMap::new();
        for &[key, tag, count, value] in entries.iter().take(header[3].into()) {
            let (start, count) = (usize::from(value), usize::from(count));
            let value = match tag {
                0 => Value::Code(value),
                IN_NUMBERS => {
                    let numbers = numbers.get(start..start + count)?;
                    numbers.iter().all(|n| n.is_finite()).then(|| Value::Numbers(numbers.into()))?
                }
                // Writers miscount text, and it is only ever a hint.
                IN_TEXT => {
                    let text = text.get(start..text.len().min(start + count)).unwrap_or_default();
                    Value::Text(String::from_utf8_lossy(text).into())
                }
                _ => continue,
            };
            keys.insert(key, value);
        }
        Some(Self(keys))
    }

    /// The directory, the numbers and the text.
    pub fn to_tags(&self) -> (Vec<u16>, Vec<f64>, String) {
        let mut directory = vec![1, 1, 0, self.0.len() as u16];
        let (mut all_numbers, mut all_text) = (Vec::new(), String::new());
        for (&key, value) in &self.0 {
            match value {
                Value::Code(code) => directory.extend([key, 0, 1, *code]),
                Value::Numbers(numbers) => {
                    let start = all_numbers.len() as u16;
                    directory.extend([key, IN_NUMBERS, numbers.len() as u16, start]);
                    all_numbers.extend(numbers);
                }
                Value::Text(text) => {
                    directory.extend([key, IN_TEXT, text.len() as u16 + 1, all_text.len() as u16]);
                    all_text.extend([text, "|"]);
                }
            }
        }
        (directory, all_numbers, all_text)
    }

    /// The value of a key that holds a code, unless it is undefined or user-defined.
    fn code(&self, key: u16) -> Option<u16> {
        match self.0.get(&key) {
            Some(&Value::Code(code)) if code != 0 && code != USER_DEFINED => Some(code),
            _ => None,
        }
    }

    fn numbers(&self, key: u16) -> &[f64] {
        if let Some(Value::Numbers(numbers)) = self.0.get(&key) { numbers } else { &[] }
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.numbers(key).first().copied()
    }

    fn text(&self, key: u16) -> &str {
        if let Some(Value::Text(text)) = self.0.get(&key) { text } else { "" }
    }

    /// Whether tie points name the centres of cells rather than their corners.
    pub fn pixel_is_point(&self) -> bool {
        self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    pub fn has_vertical_system(&self) -> bool {
        self.0.contains_key(&VERTICAL)
    }

    pub fn declared(&self) -> Declared {
        let stated_m = self.code(VERTICAL_UNIT).and_then(units::from_code);
        let implied_m = self.code(VERTICAL).map(units::of_vertical);
        let height_unit_m =
            stated_m.map(|unit_m| unit_m.copysign(implied_m.unwrap_or(1.0))).or(implied_m);
        Declared { system: self.system(), height_unit_m }
    }

    fn system(&self) -> Result<Option<System>> {
        let model = self.code(MODEL);
        let is_projected = [PROJECTED, PROJECTION, METHOD].iter().any(|k| self.0.contains_key(k));
        let is_geographic = model.is_none() && !is_projected && self.code(GEOGRAPHIC).is_some();
        if model == Some(MODEL_GEOGRAPHIC) || is_geographic {
            self.require_degrees()?;
            return Ok(Some(System::Degrees(self.datum().unwrap_or(Datum::WGS84))));
        }
        let unit_m = self.length_unit_m()?;
        if let Some(code) = self.code(PROJECTED) {
            // Landwright's own files name no system in words.
            if Crs::Epsg(code) == Place::default().crs && self.text(CITATION).is_empty() {
                return Ok(Some(System::projected(Crs::Epsg(code), unit_m.unwrap_or(1.0))));
            }
            return Ok(Some(System::from_epsg(code, unit_m)));
        }
        let citations = [CITATION, PROJECTED_CITATION].map(|key| self.text(key));
        if citations.into_iter().any(names_web_mercator) || self.is_mercator_of_web_maps() {
            return Ok(Some(System::WEB_MERCATOR));
        }
        if self.code(METHOD).or(self.code(PROJECTION)).is_some() {
            return Ok(Some(self.projection(unit_m.unwrap_or(1.0))?.into_system()));
        }
        if let Some((_, wkt)) = self.text(PROJECTED_CITATION).split_once("ESRI PE String = ") {
            return prj::from_prj(wkt.trim_end_matches('|')).system;
        }
        let unit_m = unit_m.or((model == Some(MODEL_PROJECTED)).then_some(1.0));
        Ok(unit_m.map(|unit_m| System::projected(Crs::Local, unit_m)))
    }

    fn require_degrees(&self) -> Result<()> {
        // The register's systems from 4801 on count from Paris, Rome and other cities.
        let is_from_greenwich = self.number(PRIME_MERIDIAN_LONGITUDE).is_none_or(|x| x == 0.0)
            && !matches!(self.code(GEOGRAPHIC), Some(4801..=4821 | 4901..=4904));
        match self.code(ANGLE_UNIT) {
            None | Some(DEGREE | DEGREE_AS_SUPPLIED) if is_from_greenwich => Ok(()),
            _ => Err(unplaceable("its angles are not degrees from Greenwich")),
        }
    }

    fn length_unit_m(&self) -> Result<Option<f64>> {
        let Some(code) = self.code(LENGTH_UNIT) else {
            return Ok(self.number(LENGTH_UNIT_SIZE).filter(|size| *size > 0.0).map(units::exact));
        };
        let unknown = || unplaceable(format!("its unit, EPSG:{code}, is neither metres nor feet"));
        units::from_code(code).ok_or_else(unknown).map(Some)
    }

    fn parameter(&self, parameter: Parameter) -> Option<f64> {
        parameter.keys().iter().find_map(|&key| self.number(key))
    }

    fn is_mercator_of_web_maps(&self) -> bool {
        use Parameter::*;
        let sphere = Ellipsoid { inverse_flattening: 0.0, ..Ellipsoid::WGS84 };
        let is = |parameter, usual| self.parameter(parameter).is_none_or(|value| value == usual);
        self.code(METHOD) == Some(METHOD_MERCATOR)
            && self.datum().is_some_and(|datum| datum.ellipsoid == sphere)
            && is(Scale, 1.0)
            && [Latitude, Longitude, FirstParallel, Easting, Northing].iter().all(|&p| is(p, 0.0))
    }

    fn datum(&self) -> Option<Datum> {
        let known = self.code(GEOGRAPHIC).and_then(register::datum_of_geographic);
        let known = known.or_else(|| register::datum(self.code(DATUM)?));
        let stated = self.number(SEMI_MAJOR).and_then(|major| {
            let from_minor = |minor| if minor == major { 0.0 } else { major / (major - minor) };
            let inverse =
                self.number(INVERSE_FLATTENING).or(self.number(SEMI_MINOR).map(from_minor));
            Ellipsoid::checked(major, inverse?)
        });
        let ellipsoid = stated
            .or_else(|| Ellipsoid::from_epsg(self.code(ELLIPSOID)?))
            .or(known.as_ref().map(|known| known.ellipsoid))?;
        let code = self.code(DATUM).or(known.as_ref().and_then(|known| known.code));
        let to_wgs84 = match (self.numbers(TO_WGS84), known) {
            (shift, _) if matches!(shift.len(), 3 | 7) => shift.into(),
            (_, known) => known.map(|known| known.to_wgs84).unwrap_or_default(),
        };
        Some(Datum { code, ellipsoid, to_wgs84 })
    }

    fn projection(&self, unit_m: f64) -> Result<Projection> {
        self.require_degrees()?;
        let datum = self.datum().ok_or_else(|| unplaceable("its projection has no ellipsoid"))?;
        match (self.code(METHOD).and_then(Method::from_repr), self.code(PROJECTION)) {
            (Some(method), _) => Ok(Projection::new(method, datum, unit_m, |p| self.parameter(p))),
            (None, Some(code @ (16001..=16060 | 16101..=16160))) => {
                Ok(Projection::utm(code % 100, code > 16100, datum, unit_m))
            }
            _ => Err(unplaceable("its projection has no EPSG code, and is not a common kind")),
        }
    }

    /// The keys of a place's system.
    pub fn of(place: &Place) -> Result<Self> {
        let mut keys = Self::default();
        keys.set_code(RASTER_TYPE, PIXEL_IS_AREA);
        match &place.crs {
            Crs::Local => keys.set_text(CITATION, LOCAL_NAME),
            Crs::Epsg(code) => {
                keys.set_code(MODEL, MODEL_PROJECTED);
                keys.set_code(PROJECTED, *code);
            }
            Crs::Wkt(text) => keys.set_projection(&prj::parse_projection(text)?),
        }
        let unit_m = place.unit_m();
        let unit_code = units::to_code(unit_m);
        keys.set_code(LENGTH_UNIT, unit_code.unwrap_or(USER_DEFINED));
        if unit_code.is_none() {
            keys.set_numbers(LENGTH_UNIT_SIZE, &[unit_m]);
        }
        if unit_code != Some(METRE) {
            keys.set_code(VERTICAL_UNIT, METRE);
        }
        Ok(keys)
    }

    fn set_projection(&mut self, projection: &Projection) {
        self.set_code(MODEL, MODEL_PROJECTED);
        self.set_text(CITATION, "unknown");
        self.set_datum(&projection.datum);
        self.set_code(PROJECTED, USER_DEFINED);
        self.set_code(PROJECTION, USER_DEFINED);
        self.set_code(METHOD, projection.method as u16);
        projection.keyed_values().for_each(|(key, value)| self.set_numbers(key, &[value]));
    }

    fn set_datum(&mut self, datum: &Datum) {
        let Ellipsoid { semi_major_m, inverse_flattening } = datum.ellipsoid;
        self.set_code(GEOGRAPHIC, USER_DEFINED);
        self.set_code(DATUM, datum.code.unwrap_or(USER_DEFINED));
        self.set_code(ANGLE_UNIT, DEGREE);
        self.set_numbers(SEMI_MAJOR, &[semi_major_m]);
        if inverse_flattening == 0.0 {
            self.set_numbers(SEMI_MINOR, &[semi_major_m]);
        } else {
            self.set_numbers(INVERSE_FLATTENING, &[inverse_flattening]);
        }
        self.set_numbers(PRIME_MERIDIAN_LONGITUDE, &[0.0]);
        // GDAL takes names from here, and they must be those of the well-known text.
        let mut names = String::from("GCS Name = unknown|");
        if datum.code.is_none() {
            self.set_code(ELLIPSOID, USER_DEFINED);
            names += "Datum = unknown|Ellipsoid = unknown|";
        }
        self.set_text(GEOGRAPHIC_CITATION, &(names + "Primem = Greenwich|"));
        if datum.code.is_none() && !datum.to_wgs84.is_empty() {
            self.set_numbers(TO_WGS84, &datum.to_wgs84);
        }
    }

    fn set_code(&mut self, key: u16, code: u16) {
        self.0.insert(key, Value::Code(code));
    }

    fn set_numbers(&mut self, key: u16, numbers: &[f64]) {
        self.0.insert(key, Value::Numbers(numbers.into()));
    }

    fn set_text(&mut self, key: u16, text: &str) {
        self.0.insert(key, Value::Text(text.into()));
    }
}
