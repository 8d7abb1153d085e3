//! Ellipsoids, and the datums that tie them to the Earth.

use super::wkt::Node;
use landwright_core::Point;
use libm::{atan2, hypot, sincos};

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

    /// That of a geographic system in well-known text.
    pub(super) fn from_wkt(system: &Node) -> Option<Self> {
        let figure = system.find(&["SPHEROID", "ELLIPSOID"])?;
        Self::checked(figure.number(1)?, figure.number(2)?)
    }

    pub fn is_earth(&self) -> bool {
        (self.semi_major_m / Self::WGS84.semi_major_m - 1.0).abs() < 0.01
    }

    /// The radii of curvature at a latitude: across the meridian, and along it.
    pub fn radii_m(&self, latitude_deg: f64) -> [f64; 2] {
        let (squared, sine) = (self.eccentricity_squared(), libm::sin(latitude_deg.to_radians()));
        let squash = 1.0 - squared * sine * sine;
        let normal_m = self.semi_major_m / squash.sqrt();
        [normal_m, normal_m * (1.0 - squared) / squash]
    }

    /// Metres from the planet's centre.
    fn in_space(&self, degrees: Point) -> [f64; 3] {
        let [across, up] = degrees.map(|angle| sincos(angle.to_radians()));
        let normal_m = self.radii_m(degrees[1])[0];
        [up.1 * across.1, up.1 * across.0, (1.0 - self.eccentricity_squared()) * up.0]
            .map(|part| normal_m * part)
    }

    /// The inverse, for a point near the surface. It is out by a metre for each 300 m of height.
    fn degrees_of(&self, [x, y, z]: [f64; 3]) -> Point {
        [atan2(y, x), atan2(z, (1.0 - self.eccentricity_squared()) * hypot(x, y))]
            .map(f64::to_degrees)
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

impl Datum {
    pub const WGS84: Self =
        Self { code: Some(6326), ellipsoid: Ellipsoid::WGS84, to_wgs84: Vec::new() };

    pub(super) fn unknown(ellipsoid: Ellipsoid) -> Self {
        Self { code: None, ellipsoid, to_wgs84: Vec::new() }
    }

    /// Modern datums, and spheres, need no shift.
    pub(super) fn is_adrift(&self) -> bool {
        let Ellipsoid { semi_major_m, inverse_flattening } = self.ellipsoid;
        let is_old =
            inverse_flattening != 0.0 && (semi_major_m - Ellipsoid::WGS84.semi_major_m).abs() > 5.0;
        self.to_wgs84.is_empty() && self.ellipsoid.is_earth() && is_old
    }

    pub(super) fn shifted_to_wgs84(&self, degrees: Point) -> Point {
        self.shifted(degrees, 1.0, [self.ellipsoid, Ellipsoid::WGS84])
    }

    pub(super) fn shifted_from_wgs84(&self, degrees: Point) -> Point {
        self.shifted(degrees, -1.0, [Ellipsoid::WGS84, self.ellipsoid])
    }

    /// Helmert's shift: three lengths in metres, three turns in arc-seconds and a scale in millionths.
    fn shifted(&self, degrees: Point, sign: f64, [from, to]: [Ellipsoid; 2]) -> Point {
        if self.to_wgs84.iter().all(|&part| part == 0.0) || degrees[1].abs() > 90.0 {
            return degrees;
        }
        let part = |index: usize| sign * self.to_wgs84.get(index).copied().unwrap_or(0.0);
        let at = from.in_space(degrees);
        let turn = |axis: usize| (part(3 + axis % 3) / 3600.0).to_radians();
        let [longitude, latitude] = to.degrees_of([0, 1, 2].map(|axis| {
            let turned = turn(axis + 1) * at[(axis + 2) % 3] - turn(axis + 2) * at[(axis + 1) % 3];
            part(axis) + (1.0 + 1e-6 * part(6)) * at[axis] + turned
        }));
        [super::chart::wrapped(longitude, degrees[0]), latitude]
    }

    pub fn to_wkt(&self) -> String {
        let Ellipsoid { semi_major_m, inverse_flattening } = self.ellipsoid;
        let mut parts = format!(r#"SPHEROID["unknown",{semi_major_m},{inverse_flattening}]"#);
        if self.code.is_none() && !self.to_wgs84.is_empty() {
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
