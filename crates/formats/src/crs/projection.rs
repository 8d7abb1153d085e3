//! Projections with parameters of their own: one table for their GeoTIFF keys and their WKT names.

use super::datum::Datum;
use super::{System, chart, register, units};
use landwright_core::Crs;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Parameter {
    Latitude,
    Longitude,
    FirstParallel,
    SecondParallel,
    Azimuth,
    GridAngle,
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
            Self::Azimuth => &[3094],
            Self::GridAngle => &[3096],
            Self::Scale => &[3092, 3093],
            Self::Easting => &[3082, 3086, 3090],
            Self::Northing => &[3083, 3087, 3091],
        }
    }

    /// The names that it has in well-known text: GDAL's and Esri's, and then EPSG's.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Latitude => &[
                "latitude_of_origin",
                "latitude_of_center",
                "latitude_of_natural_origin",
                "latitude_of_false_origin",
            ],
            Self::Longitude => &[
                "central_meridian",
                "longitude_of_center",
                "longitude_of_origin",
                "longitude_of_natural_origin",
                "longitude_of_false_origin",
            ],
            Self::FirstParallel => &["standard_parallel_1", "latitude_of_1st_standard_parallel"],
            Self::SecondParallel => &["standard_parallel_2", "latitude_of_2nd_standard_parallel"],
            Self::Azimuth => &["azimuth"],
            Self::GridAngle => &["rectified_grid_angle", "xy_plane_rotation"],
            Self::Scale => &["scale_factor", "scale_factor_at_natural_origin"],
            Self::Easting => &["false_easting", "easting_at_false_origin"],
            Self::Northing => &["false_northing", "northing_at_false_origin"],
        }
    }

    pub fn is_angle(self) -> bool {
        !matches!(self, Self::Scale | Self::Easting | Self::Northing)
    }
}

/// The methods that are known, numbered as in GeoTIFF. It has no numbers for the last two.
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
    #[strum(to_string = "Hotine_Oblique_Mercator")]
    #[strum(serialize = "Hotine_Oblique_Mercator_Azimuth_Natural_Origin")]
    #[strum(serialize = "Rectified_Skew_Orthomorphic_Natural_Origin")]
    HotineFromEquator = 3,
    #[strum(to_string = "Hotine_Oblique_Mercator_Azimuth_Center")]
    #[strum(serialize = "Rectified_Skew_Orthomorphic_Center")]
    HotineFromCentre = 9815,
    #[strum(to_string = "Mercator_1SP", serialize = "Mercator_2SP", serialize = "Mercator")]
    Mercator = 7,
    #[strum(to_string = "Oblique_Stereographic", serialize = "Double_Stereographic")]
    ObliqueStereographic = 16,
    #[strum(to_string = "Cassini_Soldner", serialize = "Cassini")]
    Cassini = 18,
    Polyconic = 22,
    Sinusoidal = 24,
    #[strum(to_string = "Transverse_Mercator_South_Orientated")]
    SouthOriented = 27,
    #[strum(to_string = "Cylindrical_Equal_Area", serialize = "Behrmann")]
    CylindricalEqualArea = 28,
    Krovak = 65_534,
    WebMercator = 65_535,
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
            Self::HotineFromEquator | Self::HotineFromCentre => &[
                (Latitude, 3089),
                (Longitude, 3088),
                (Azimuth, 3094),
                (GridAngle, 3096),
                (Scale, 3093),
                EAST,
                NORTH,
            ],
            Self::Krovak => {
                &[(Latitude, 3089), (Longitude, 3088), (Azimuth, 3094), (Scale, 3093), EAST, NORTH]
            }
            Self::Cassini | Self::Polyconic => &[(Latitude, 3081), (Longitude, 3080), EAST, NORTH],
            Self::Sinusoidal | Self::WebMercator => &[(Longitude, 3088), EAST, NORTH],
            Self::CylindricalEqualArea => &[FIRST, (Longitude, 3080), EAST, NORTH],
            Self::Mercator => &[(Longitude, 3080), (Scale, 3092), EAST, NORTH],
            Self::TransverseMercator
            | Self::SouthOriented
            | Self::LambertOneParallel
            | Self::ObliqueStereographic => {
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
        let parallel_scale = given(Parameter::FirstParallel).map(|parallel_deg| {
            let figure = datum.ellipsoid;
            figure.radii_m(parallel_deg)[0] / figure.semi_major_m
                * libm::cos(parallel_deg.to_radians())
        });
        let value = |&(parameter, _): &(Parameter, u16)| match parameter {
            Parameter::Scale if method == Method::Mercator => {
                parallel_scale.or(given(parameter)).unwrap_or(1.0)
            }
            Parameter::Scale => given(parameter).unwrap_or(1.0),
            Parameter::GridAngle => given(parameter).or(given(Parameter::Azimuth)).unwrap_or(0.0),
            _ => given(parameter).unwrap_or(0.0),
        };
        let values = method.parameters().iter().map(value).collect();
        Self { method, datum, unit_m, values }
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

    /// One that the method lacks is 0, or a scale of 1.
    pub fn value(&self, wanted: Parameter) -> f64 {
        let index = self.method.parameters().iter().position(|&(parameter, _)| parameter == wanted);
        index.map_or(f64::from(wanted == Parameter::Scale), |index| self.values[index])
    }

    /// A latitude at which its formulas are well behaved, in radians.
    pub fn middle_latitude(&self) -> f64 {
        let is_cone = matches!(self.method, Method::LambertTwoParallels | Method::Albers);
        let parameter = if is_cone { Parameter::FirstParallel } else { Parameter::Latitude };
        self.value(parameter).clamp(-80.0, 80.0).to_radians()
    }

    /// The same projection, counted in another unit.
    #[must_use]
    pub fn in_unit(&self, unit_m: f64) -> Self {
        Self::new(self.method, self.datum.clone(), unit_m, |parameter| match parameter {
            Parameter::Easting | Parameter::Northing => {
                Some(self.value(parameter) * (self.unit_m / unit_m))
            }
            Parameter::FirstParallel if self.method == Method::Mercator => None,
            _ => Some(self.value(parameter)),
        })
    }

    /// Whether they differ only as two programs would print them.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_alike = |&(parameter, _): &(Parameter, u16)| {
            let difference = self.value(parameter) - other.value(parameter);
            match parameter {
                Parameter::Easting | Parameter::Northing => difference.abs() < 0.01,
                _ => chart::wrapped(difference, 0.0).abs() < 1e-7,
            }
        };
        (self.method, self.datum.code, self.unit_m)
            == (other.method, other.datum.code, other.unit_m)
            && (self.datum.ellipsoid.semi_major_m - other.datum.ellipsoid.semi_major_m).abs() < 0.01
            && self.method.parameters().iter().all(is_alike)
    }

    /// The system, by its EPSG code if it has one.
    pub fn into_system(self) -> System {
        let crs = match (register::code_of(&self), self.method) {
            (Some(code), _) => return System::from_epsg(code, Some(self.unit_m)),
            (None, Method::WebMercator) => return System::WEB_MERCATOR,
            // A GeoTIFF could not name it, and it is true to a ten-thousandth.
            (None, Method::Krovak) => Crs::Local,
            (None, _) => Crs::Wkt(self.to_wkt()),
        };
        System::projected(crs, self.unit_m)
    }

    /// Each parameter's GeoTIFF key and value.
    pub fn keyed_values(&self) -> impl Iterator<Item = (u16, f64)> {
        self.method.parameters().iter().map(|&(_, key)| key).zip(self.values.iter().copied())
    }

    pub fn to_wkt(&self) -> String {
        use Method::{Albers, HotineFromCentre, HotineFromEquator, LambertAzimuthal, Sinusoidal};
        let has_centre = matches!(
            self.method,
            Albers | LambertAzimuthal | HotineFromCentre | HotineFromEquator | Sinusoidal
        );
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
