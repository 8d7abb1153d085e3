//! Ellipsoids and datums, with the few that files name without describing.

use super::plain;

/// The figure of a planet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    pub semi_major_m: f64,
    /// 0 for a sphere.
    pub inverse_flattening: f64,
}

impl Ellipsoid {
    pub const WGS84: Self = Self::new(6_378_137.0, 298.257_223_563);
    const GRS80: Self = Self::new(6_378_137.0, 298.257_222_101);
    const CLARKE_1866: Self = Self::new(6_378_206.4, 294.978_698_213_898);
    const AIRY: Self = Self::new(6_377_563.396, 299.324_964_6);
    const BESSEL: Self = Self::new(6_377_397.155, 299.152_812_8);
    const INTERNATIONAL: Self = Self::new(6_378_388.0, 297.0);

    const fn new(semi_major_m: f64, inverse_flattening: f64) -> Self {
        Self { semi_major_m, inverse_flattening }
    }

    /// The ellipsoid with these figures, if a planet could have them.
    pub(super) fn checked(semi_major_m: f64, inverse_flattening: f64) -> Option<Self> {
        let is_round = inverse_flattening == 0.0 || (2.0..1e12).contains(&inverse_flattening);
        ((1.0..1e9).contains(&semi_major_m) && is_round)
            .then_some(Self { semi_major_m, inverse_flattening })
    }

    pub(super) fn from_epsg(code: u16) -> Option<Self> {
        match code {
            7001 => Some(Self::AIRY),
            7004 => Some(Self::BESSEL),
            7008 => Some(Self::CLARKE_1866),
            7019 => Some(Self::GRS80),
            7022 => Some(Self::INTERNATIONAL),
            7030 => Some(Self::WGS84),
            _ => None,
        }
    }

    pub fn eccentricity_squared(&self) -> f64 {
        let is_sphere = self.inverse_flattening == 0.0;
        let flattening = if is_sphere { 0.0 } else { 1.0 / self.inverse_flattening };
        flattening * (2.0 - flattening)
    }
}

/// An ellipsoid, and how it is tied to the Earth.
#[derive(Clone, Debug, PartialEq)]
pub struct Datum {
    /// The EPSG code of the datum itself, such as 6326 for WGS 84.
    pub code: Option<u16>,
    pub ellipsoid: Ellipsoid,
    /// The three or seven numbers of a shift to WGS 84, or none.
    pub to_wgs84: Vec<f64>,
}

/// Each datum's EPSG code, ellipsoid and plain names.
const WELL_KNOWN: [(u16, Ellipsoid, &[&str]); 11] = [
    (6326, Ellipsoid::WGS84, &["wgs1984", "wgs84"]),
    (6269, Ellipsoid::GRS80, &["northamerican1983", "northamericandatum1983", "nad83"]),
    (6267, Ellipsoid::CLARKE_1866, &["northamerican1927", "northamericandatum1927", "nad27"]),
    (1116, Ellipsoid::GRS80, &["nad19832011"]),
    (6140, Ellipsoid::GRS80, &["northamerican1983csrs"]),
    (6258, Ellipsoid::GRS80, &["etrs1989", "etrs89", "europeanterrestrialreferencesystem1989"]),
    (6230, Ellipsoid::INTERNATIONAL, &["european1950", "ed50"]),
    (6277, Ellipsoid::AIRY, &["osgb1936"]),
    (6171, Ellipsoid::GRS80, &["rgf1993"]),
    (6283, Ellipsoid::GRS80, &["gda1994", "gda94"]),
    (6167, Ellipsoid::GRS80, &["nzgd2000"]),
];

impl Datum {
    pub fn from_epsg(code: u16) -> Option<Self> {
        let (_, ellipsoid, _) = WELL_KNOWN.into_iter().find(|(known, ..)| *known == code)?;
        Some(Self { code: Some(code), ellipsoid, to_wgs84: Vec::new() })
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let name = plain(name.trim_start_matches("D_"));
        let (code, ..) = WELL_KNOWN.into_iter().find(|(.., names)| names.contains(&&*name))?;
        Self::from_epsg(code)
    }

    /// The code of a geographic system's datum, where the register numbers the two in step.
    pub fn code_of_geographic(code: u16) -> Option<u16> {
        match code {
            4120..=4326 | 4600..=4765 if code != 4617 => Some(code + 2000),
            4617 => Some(6140),
            6318 => Some(1116),
            _ => None,
        }
    }

    /// The EPSG code of a UTM zone on this datum.
    pub fn utm_code(&self, zone: u16, is_south: bool) -> Option<u16> {
        let first = match (self.code?, is_south, zone) {
            (6326, false, 1..=60) => 32600,
            (6326, true, 1..=60) => 32700,
            (6269, false, 1..=23) => 26900,
            (6267, false, 1..=22) => 26700,
            (6258, false, 28..=37) => 25800,
            (6230, false, 28..=38) => 23000,
            (6283, true, 48..=58) => 28300,
            _ => return None,
        };
        Some(first + zone)
    }

    pub fn to_wkt(&self) -> String {
        let Ellipsoid { semi_major_m, inverse_flattening } = self.ellipsoid;
        let mut parts = format!(r#"SPHEROID["unknown",{semi_major_m},{inverse_flattening}]"#);
        if !self.to_wgs84.is_empty() {
            let shift: Vec<_> = self.to_wgs84.iter().map(f64::to_string).collect();
            parts += &format!(",TOWGS84[{}]", shift.join(","));
        }
        match self.code {
            // PROJ looks the real name up by the code if the given one has an underscore.
            Some(code) => format!(r#"DATUM["EPSG_{code}",{parts},AUTHORITY["EPSG","{code}"]]"#),
            None => format!(r#"DATUM["unknown",{parts}]"#),
        }
    }
}
