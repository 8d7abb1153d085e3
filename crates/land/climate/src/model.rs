//! Temperature, wind and rain as fields. The method is in docs/climate.md.

use crate::belts;
use crate::moisture::Airshed;
use landwright_core::{Grid, Raster, Result};
use landwright_field::{Binary, Curve, Field, Resampling, Unary, named};
use landwright_geometry::Mesh;
use landwright_graph::{Context, RegionalRasters};
use landwright_landforms::{Cells, Domain, on_lattice, settled};
use landwright_terrain::{Topology, sea};
use std::sync::Arc;

/// Air is carried on cells of about this width, if that makes between so few and so many across the world.
const USUAL_CELL_M: f64 = 1000.0;
const USUAL_RESOLUTIONS: [f64; 2] = [16.0, 384.0];

const MOST_CELLS: usize = 1 << 22;

/// What open water loses in a year: when it is never above freezing, and for each degree of summer's and of
/// winter's mean above that. Together they give 1400 mm in the wet tropics, and 600 mm at 10 °C.
const LEAST_EVAPORATION_MM: f32 = 110.0;
const EVAPORATION_MM_PER_C: f32 = 24.0;

/// Air grows dry between these yearly rains, and then takes this much more: 2400 mm in a hot desert.
const DRY_AIR_MM: [f32; 2] = [800.0, 100.0];
const DRY_AIR_GAIN: f32 = 0.7;

/// What a climate follows from. The node `climate` describes these.
pub struct Forcing {
    pub height: Field,
    pub latitude: Field,
    pub wind: Option<Field>,
    pub temperature: Option<Field>,
    pub rain: Option<Field>,
    pub season_factor: f32,
    pub noise: f32,
    pub has_sea: bool,
    pub seed: u64,
}

/// The outputs of that node.
pub struct Climate {
    pub rain: Field,
    pub temperature: Field,
    pub sea_level: Field,
    pub summer: Field,
    pub winter: Field,
    pub seasons: Field,
    pub summer_rain: Field,
    pub winter_rain: Field,
    pub evaporation: Field,
    pub runoff: Field,
    pub wind: Field,
}

/// Reads one of the tables of `belts`.
fn belt(table: &[[f32; 2]], latitude: &Field) -> Field {
    latitude
        .unary(Unary::Abs)
        .through(Curve::new(table.into(), true).expect("the belts are in order"))
}

/// The part of the rain that land does not evaporate (Turc 1954; Pike 1964).
pub fn runoff(rain: &Field, evaporation: &Field) -> Field {
    (rain - rain * evaporation / rain.hypot(evaporation)).max(0.0)
}

impl Forcing {
    /// The air is carried on `cells`, or else on so many across the world.
    pub fn climate(
        &self,
        cells: Option<&Arc<Mesh>>,
        resolution: Option<usize>,
        cx: &Context,
    ) -> Result<Climate> {
        let domain = self.lattice(cells, resolution, cx)?;
        let wavelength_m =
            cx.frame.planet.map_or(0.5 * cx.frame.extent_m[0], |planet| 0.6 * planet.radius_m);
        let chance = |draw: u64, amount: f32| match amount * self.noise {
            0.0 => 0.0.into(),
            amount => cx.own_noise((self.seed, draw), wavelength_m, 4, 0.5) * amount,
        };
        let mut latitude = self.latitude.clone();
        if cx.frame.planet.is_some() {
            latitude =
                &latitude + chance(0, 7.0) * latitude.unary(Unary::Abs).smoothstep(90.0, 70.0);
        }
        // The latitudes that the belts see in the northern summer, and in the southern.
        let seen =
            [-1.0, 1.0].map(|sign| &latitude + sign * belts::SEASONAL_SHIFT * self.season_factor);
        let winds = seen.each_ref().map(|latitude| self.wind_at(latitude));
        let [mut july, mut january] =
            seen.each_ref().map(|latitude| belt(belts::RAIN_MM, latitude) * 0.5);
        if let Some(rain) = &self.rain {
            let scale = rain.max(0.0) / (&july + &january);
            (july, january) = (july * &scale, january * scale);
        }
        // Wet forest gives its rain back to the air.
        let humidity = (&july + &january).smoothstep(900.0, 2000.0) * 0.3 + 0.48;
        let inputs = [&[self.height.clone(), humidity][..], winds.as_flattened()].concat();
        let [wet_july, wet_january, mildness, land_m] = self.carry(inputs, &domain, cx)?;
        let summer_in_july = latitude.smoothstep(-4.0, 4.0);
        if self.rain.is_none() {
            // Where the trades come ashore they break the dry belt, in summer.
            let is_subtropical =
                (latitude.unary(Unary::Abs) - 26.0).unary(Unary::Abs).smoothstep(16.0, 5.0);
            let monsoon = is_subtropical
                * mildness.smoothstep(0.45, 0.85)
                * land_m.smoothstep(0.0, 20.0)
                * belts::MONSOON_MM;
            (july, january) =
                (july + &monsoon * &summer_in_july, january + &monsoon - monsoon * &summer_in_july);
        }
        let luck = chance(1, 0.4).unary(Unary::Exp);
        let (july, january) = (july * wet_july * &luck, january * wet_january * luck);
        let (rain, summer_rain) = (&july + &january, january.mix(&july, &summer_in_july));

        let (from_equator, interior) = (latitude.unary(Unary::Abs), Field::from(1.0) - mildness);
        let by_the_sea =
            self.temperature.clone().unwrap_or_else(|| belt(belts::TEMPERATURE_C, &latitude));
        let sea_level = by_the_sea
            + &interior * (&from_equator * belts::INTERIOR_C[1] + belts::INTERIOR_C[0])
            + chance(2, 2.5);
        let on_land = &sea_level - land_m * belts::LAPSE_C_PER_M;
        let swing = Field::from(belts::SWINGS_C[0]).mix(&belts::SWINGS_C[1].into(), &interior)
            * from_equator
            * self.season_factor;
        let warmth = (&on_land + &swing).max(0.0) + (on_land - &swing).max(0.0);
        let evaporation = (warmth * EVAPORATION_MM_PER_C + LEAST_EVAPORATION_MM)
            * (rain.smoothstep(DRY_AIR_MM[0], DRY_AIR_MM[1]) * DRY_AIR_GAIN + 1.0);

        let [rain, summer_rain, evaporation, sea_level, swing] =
            settled([rain, summer_rain, evaporation, sea_level, swing], domain, cx)?;
        let [east, north] = [0, 1].map(|axis| &winds[0][axis] + &winds[1][axis]);
        let temperature = &sea_level - self.height.max(0.0) * belts::LAPSE_C_PER_M;
        Ok(Climate {
            wind: (east.binary(Binary::Atan2, north) * 1f32.to_degrees() + 180.0)
                .binary(Binary::Modulo, 360.0),
            winter_rain: (&rain - &summer_rain).max(0.0),
            runoff: runoff(&rain, &evaporation),
            summer: &temperature + &swing,
            winter: &temperature - &swing,
            seasons: swing * 2.0,
            rain,
            temperature,
            sea_level,
            summer_rain,
            evaporation,
        })
    }

    /// Toward the east and the north.
    fn wind_at(&self, latitude: &Field) -> [Field; 2] {
        match &self.wind {
            Some(from) => {
                [Unary::Sin, Unary::Cos].map(|part| (from * 1f32.to_radians()).unary(part) * -1.0)
            }
            None => [
                belt(belts::EASTWARD, latitude),
                belt(belts::POLEWARD, latitude) * (latitude * 1e3).clamp(-1.0, 1.0),
            ],
        }
    }

    fn lattice(
        &self,
        cells: Option<&Arc<Mesh>>,
        resolution: Option<usize>,
        cx: &Context,
    ) -> Result<Domain> {
        let [width_m, height_m] = cx.frame.extent_m;
        let usual = (width_m / USUAL_CELL_M)
            .max(USUAL_RESOLUTIONS[0])
            .min(USUAL_RESOLUTIONS[1] * (width_m / height_m).min(1.0));
        let resolution = resolution.or(cells.is_none().then_some(usual.ceil() as usize));
        let domain = Domain::choose(cells, resolution, &self.height, cx)?;
        if on_lattice!(&domain, |lattice| Topology::cells(lattice)) > MOST_CELLS {
            let message = format!("air cannot be carried on more than {MOST_CELLS} cells");
            return Err(cx.invalid("resolution", message, "lower `resolution`"));
        }
        Ok(domain)
    }

    /// The results of [`carry`] as fields.
    fn carry(&self, inputs: Vec<Field>, domain: &Domain, cx: &Context) -> Result<[Field; 4]> {
        let (has_sea, has_inland_seas) = (self.has_sea, cx.frame.has_inland_seas);
        if let Domain::Raster(grid) = domain {
            let run = move |grid: &Grid, is_region, inputs: &[_], _: &_| {
                Ok(carry(grid, has_sea, is_region || has_inland_seas, inputs).into())
            };
            return Ok(RegionalRasters::new(cx, *grid, inputs, run)?.fields(cx));
        }
        on_lattice!(domain, |lattice| {
            let carried = cx.shared(|| {
                Ok(carry(lattice, has_sea, has_inland_seas, &lattice.sample(&inputs, cx)?))
            })?;
            Ok(carried.map(|samples| lattice.field(samples, Resampling::Smooth, cx)))
        })
    }
}

/// From the heights, the land's humidity and the winds of two seasons: the wetness of each, the mildness,
/// and the heights as the air feels them, which are known even outside the data.
fn carry(
    lattice: &impl Topology,
    has_sea: bool,
    is_sea_anywhere: bool,
    inputs: &[Arc<Raster>],
) -> [Arc<Raster>; 4] {
    let ([ground, air @ ..], _) = named::<6>(inputs);
    let [humidity, july_east, july_north, east, north] =
        air.each_ref().map(|raster| raster.known_or(0.5).values);
    let land = Airshed::new(
        lattice,
        &ground.values,
        &sea::on(lattice, ground, has_sea, is_sea_anywhere),
        &humidity,
    );
    let july = land.weather(&july_east, &july_north);
    let january = if [&july_east, &july_north] == [&east, &north] {
        july.clone()
    } else {
        land.weather(&east, &north)
    };
    let mildness = july.mildness.iter().zip(january.mildness).map(|(a, b)| 0.5 * (a + b)).collect();
    [july.wetness, january.wetness, mildness, land.z]
        .map(|values| Raster::new(ground.width, ground.height, values).into())
}
