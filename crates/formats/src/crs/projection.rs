//! Projections with parameters of their own: one table for their GeoTIFF keys and their WKT names.

use super::datum::Datum;
use super::{System, units};
use landwright_core::Crs;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Latitude,
    Longitude,
    FirstParallel,
    SecondParallel,
    Scale,
    Easting,
    Northing,
}

impl Parameter {
    /// The GeoTIFF keys that may hold it. Writers differ on which suits which method.
    pub fn keys(self) -> &'static [u16] {
        match self {
            Self::Latitude => &[3081, 3085, 3089],
            Self::Longitude => &[3095, 3080, 3084, 3088],
            Self::FirstParallel => &[3078],
            Self::SecondParallel => &[3079],
            Self::Scale => &[3092, 3093],
            Self::Easting => &[3082, 3086, 3090],
            Self::Northing => &[3083, 3087, 3091],
        }
    }

    /// The names that it has in well-known text.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Latitude => &["latitude_of_origin", "latitude_of_center"],
            Self::Longitude => &["central_meridian", "longitude_of_center", "longitude_of_origin"],
            Self::FirstParallel => &["standard_parallel_1"],
            Self::SecondParallel => &["standard_parallel_2"],
            Self::Scale => &["scale_factor"],
            Self::Easting => &["false_easting"],
            Self::Northing => &["false_northing"],
        }
    }
}

/// The methods that are carried over, numbered as in GeoTIFF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr, strum::EnumString, strum::Display)]
#[repr(u16)]
#[strum(ascii_case_insensitive)]
pub enum Method {
    #[strum(to_string = "Transverse_Mercator", serialize = "Gauss_Kruger")]
    TransverseMercator = 1,
    #[strum(to_string = "Lambert_Conformal_Conic_2SP")]
    LambertTwoParallels = 8,
    #[strum(to_string = "Lambert_Conformal_Conic_1SP")]
    LambertOneParallel = 9,
    #[strum(to_string = "Lambert_Azimuthal_Equal_Area")]
    LambertAzimuthal = 10,
    #[strum(to_string = "Albers_Conic_Equal_Area", serialize = "Albers")]
    Albers = 11,
    #[strum(to_string = "Polar_Stereographic")]
    PolarStereographic = 15,
    #[strum(to_string = "Equirectangular")]
    #[strum(serialize = "Equidistant_Cylindrical", serialize = "Plate_Carree")]
    Equirectangular = 17,
}

impl Method {
    /// Its parameters, each with the GeoTIFF key under which GDAL writes it.
    fn parameters(self) -> &'static [(Parameter, u16)] {
        use Parameter::*;
        const EAST: (Parameter, u16) = (Easting, 3082);
        const NORTH: (Parameter, u16) = (Northing, 3083);
        const FIRST: (Parameter, u16) = (FirstParallel, 3078);
        const SECOND: (Parameter, u16) = (SecondParallel, 3079);
        match self {
            Self::TransverseMercator | Self::LambertOneParallel => {
                &[(Latitude, 3081), (Longitude, 3080), (Scale, 3092), EAST, NORTH]
            }
            Self::LambertTwoParallels => &[
                (Latitude, 3085),
                (Longitude, 3084),
                FIRST,
                SECOND,
                (Easting, 3086),
                (Northing, 3087),
            ],
            Self::LambertAzimuthal => &[(Latitude, 3089), (Longitude, 3088), EAST, NORTH],
            Self::Albers => &[(Latitude, 3081), (Longitude, 3080), FIRST, SECOND, EAST, NORTH],
            Self::PolarStereographic => {
                &[(Latitude, 3081), (Longitude, 3095), (Scale, 3092), EAST, NORTH]
            }
            Self::Equirectangular => &[FIRST, (Latitude, 3089), (Longitude, 3088), EAST, NORTH],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Projection {
    pub method: Method,
    pub datum: Datum,
    pub unit_m: f64,
    /// In the order of the method's parameters. Angles are in degrees, lengths in the unit.
    values: Vec<f64>,
}

impl Projection {
    /// Asks `given` for each of the method's parameters.
    pub fn new(
        method: Method,
        datum: Datum,
        unit_m: f64,
        given: impl Fn(Parameter) -> Option<f64>,
    ) -> Self {
        let value = |&(parameter, _): &(Parameter, u16)| {
            given(parameter).unwrap_or(if parameter == Parameter::Scale { 1.0 } else { 0.0 })
        };
        Self { method, datum, unit_m, values: method.parameters().iter().map(value).collect() }
    }

    pub fn utm(zone: u16, is_south: bool, datum: Datum, unit_m: f64) -> Self {
        Self::new(Method::TransverseMercator, datum, unit_m, |parameter| match parameter {
            Parameter::Longitude => Some(6.0 * f64::from(zone) - 183.0),
            Parameter::Scale => Some(0.9996),
            Parameter::Easting => Some(500_000.0 / unit_m),
            Parameter::Northing if is_south => Some(10_000_000.0 / unit_m),
            _ => None,
        })
    }

    /// The system, by its EPSG code if it is a UTM zone that has one.
    pub fn into_system(self) -> System {
        let zones = (1..=60).flat_map(|zone| [(zone, false), (zone, true)]);
        let mut same =
            zones.filter(|&(n, south)| self == Self::utm(n, south, self.datum.clone(), 1.0));
        let code = same.find_map(|(zone, is_south)| self.datum.utm_code(zone, is_south));
        System::projected(code.map_or_else(|| Crs::Wkt(self.to_wkt()), Crs::Epsg), self.unit_m)
    }

    /// Each parameter's GeoTIFF key and value.
    pub fn keyed_values(&self) -> impl Iterator<Item = (u16, f64)> {
        self.method.parameters().iter().map(|&(_, key)| key).zip(self.values.iter().copied())
    }

    pub fn to_wkt(&self) -> String {
        let has_centre = matches!(self.method, Method::Albers | Method::LambertAzimuthal);
        let parameter = |(&(parameter, _), value): (&(Parameter, u16), &f64)| {
            let names = parameter.names();
            let centre = names.iter().find(|name| has_centre && name.ends_with("center"));
            format!(r#"PARAMETER["{}",{value}]"#, centre.unwrap_or(&names[0]))
        };
        let parameters = self.method.parameters().iter().zip(&self.values).map(parameter);
        format!(
            concat!(
                r#"PROJCS["unknown",GEOGCS["unknown",{},PRIMEM["Greenwich",0],"#,
                r#"UNIT["degree",0.0174532925199433]],PROJECTION["{}"],{},{}]"#
            ),
            self.datum.to_wkt(),
            self.method,
            parameters.collect::<Vec<_>>().join(","),
            units::to_wkt(self.unit_m),
        )
    }
}
