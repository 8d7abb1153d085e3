//! `climate`: temperature, wind and rain. The method is in docs/climate.md.

use super::{Located, runoff, units};
use crate::cells::{Cells, Domain, on_lattice, settled};
use crate::shared::own_noise;
use crate::water::Outlets;
use crate::water::blend_regions::{self, kept};
use landwright_climate::belts;
use landwright_climate::moisture::Land;
use landwright_core::limits::MAX_SIDE;
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::{Binary, Curve, Engine, Field, Resampling, Unary};
use landwright_geometry::Mesh;
use landwright_graph::{Build, Context, Regional, Seed, Solver, node};
use landwright_terrain::Topology;
use std::sync::Arc;

/// Air is carried on cells of about this width, if that makes between so few and so many across the world.
const USUAL_CELL_M: f64 = 1000.0;
const USUAL_RESOLUTIONS: [f64; 2] = [16.0, 384.0];

const MOST_CELLS: usize = 1 << 22;

node! {
    /// Temperature, wind and rain, by latitude, height and the sea, in summer and winter.
    ///
    /// Wind carries moisture from the sea and drops it on rising ground, so ranges have a wet side and a dry
    /// one. Give `rain` and `evaporation` to `amplify` or `lakes`, or `runoff` to `rivers`. See docs/climate.md.
    pub struct Climate("climate", Regional) {
        /// The ground.
        height: Field => unit("m"),
        located: Located,
        /// Where the wind mostly comes from, clockwise from north. Left out, it follows the latitude and the
        /// season: trades, westerlies and polar easterlies.
        wind: Option<Field> => unit("°") hard(-360, 360),
        /// The year's mean at sea level by the sea. Left out, it follows the latitude.
        temperature: Option<Field> => unit("°C") usual(-10, 30),
        /// What falls on a level windward coast. Left out, it follows the latitude.
        rain: Option<Field> => unit("mm/yr") usual(100, 3000),
        /// Multiplies the difference between summer and winter.
        season_factor: f32 = 1 => usual(0, 2) hard(0, 3),
        /// Adds chance: at 1, about ±2 °C and ±35% of the rain, and on a planet it bends the belts.
        noise: f32 = 0 => usual(0, 1) hard(0, 3),
        outlets: Outlets,
        /// Cells across the world on which the air is carried. Left out, they are about 1 km wide, and at most 384.
        resolution: Option<usize> => usual(64, 512) hard(1, MAX_SIDE as u32),
        /// A `voronoi` mesh to carry it on, in place of a raster.
        cells: Option<Arc<Mesh>>,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// Rain and snow, in millimetres a year.
        rain: Field,
        /// The year's mean on the ground, in °C.
        temperature: Field,
        /// The same at sea level. It is 0.0065 °C colder for each metre up.
        sea_level: Field,
        /// The mean of the warmest month, in °C.
        summer: Field,
        /// The mean of the coldest month, in °C.
        winter: Field,
        /// How much warmer the one is than the other, in °C.
        seasons: Field,
        /// The part of the rain that falls in the warmer half of the year, in millimetres.
        summer_rain: Field,
        /// The part that falls in the colder half, in millimetres.
        winter_rain: Field,
        /// What open water loses, in millimetres a year.
        evaporation: Field,
        /// The part of the rain that reaches rivers, in millimetres a year.
        runoff: Field,
        /// Where the wind mostly comes from, in degrees clockwise from north.
        wind: Field,
    }
    example r#"
        [world]
        extent = 120_000

        [nodes.hills]
        op = "simplex"
        wavelength = 30000
        amplitude = 500

        [nodes.weather]
        op = "climate"
        height = "(hills + 1800) * exp(-((x - 55000) / 18000)^2) + 0.004 * x - 80"
        wind = 270
        resolution = 64

        [outputs]
        rain = "weather.rain"
    "#
}

/// Reads one of the tables of `belts`.
fn belt(table: &[[f32; 2]], latitude: &Field) -> Field {
    latitude
        .unary(Unary::Abs)
        .through(Curve::new(table.into(), true).expect("the belts are in order"))
}

impl Build for Climate {
    type Output = (Field, Field, Field, Field, Field, Field, Field, Field, Field, Field, Field);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        units::check([self.temperature.as_ref(), self.rain.as_ref()], false, cx)?;
        let wavelength_m =
            cx.frame.planet.map_or(0.5 * cx.frame.extent_m[0], |planet| 0.6 * planet.radius_m);
        let chance = |draw: u64, amount: f32| match amount * self.noise {
            0.0 => 0.0.into(),
            amount => own_noise(cx, (self.salt.0, draw), wavelength_m, 4, 0.5) * amount,
        };
        let mut latitude = self.located.degrees(cx);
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
        let domain = self.lattice(cx)?;
        // Wet forest gives its rain back to the air.
        let humidity = (&july + &january).smoothstep(900.0, 2000.0) * 0.3 + 0.48;
        let [wet_july, wet_january, mildness, land_m] = self.carry(
            [&[self.height.clone(), humidity][..], winds.as_flattened()].concat(),
            &domain,
            cx,
        )?;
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
        // It grows with the warmth above freezing, and in dry air.
        let warmth = (&on_land + &swing).max(0.0) + (on_land - &swing).max(0.0);
        let evaporation = (warmth * 24.0 + 110.0) * (rain.smoothstep(800.0, 100.0) * 0.7 + 1.0);

        let [rain, summer_rain, evaporation, sea_level, swing] =
            settled([rain, summer_rain, evaporation, sea_level, swing], domain, cx)?;
        let [east, north] = [0, 1].map(|axis| &winds[0][axis] + &winds[1][axis]);
        let wind = (east.binary(Binary::Atan2, north) * 1f32.to_degrees() + 180.0)
            .binary(Binary::Modulo, 360.0);
        let (mean, winter_rain, runoff) = (
            &sea_level - self.height.max(0.0) * belts::LAPSE_C_PER_M,
            (&rain - &summer_rain).max(0.0),
            runoff(&rain, &evaporation),
        );
        let (summer, winter) = (&mean + &swing, &mean - &swing);
        Ok((
            rain,
            mean,
            sea_level,
            summer,
            winter,
            swing * 2.0,
            summer_rain,
            winter_rain,
            evaporation,
            runoff,
            wind,
        ))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        units::check([self.temperature.as_ref(), self.rain.as_ref()], true, cx)
    }
}

impl Climate {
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

    fn lattice(&self, cx: &Context) -> Result<Domain> {
        let [width_m, height_m] = cx.frame.extent_m;
        let usual = (width_m / USUAL_CELL_M)
            .max(USUAL_RESOLUTIONS[0])
            .min(USUAL_RESOLUTIONS[1] * (width_m / height_m).min(1.0));
        let domain = match (&self.cells, self.resolution) {
            (Some(_), Some(_)) => {
                return Err(cx.invalid(
                    "resolution",
                    "this node has two lattices",
                    "give either `resolution` or `cells`",
                ));
            }
            (Some(mesh), None) => Domain::Mesh(mesh.clone()),
            (None, resolution) => {
                Domain::of(resolution.or(Some(usual.ceil() as usize)), &self.height, cx)?
            }
        };
        if on_lattice!(&domain, |lattice| Topology::cells(lattice)) > MOST_CELLS {
            return Err(cx.invalid(
                "resolution",
                format!("air cannot be carried on more than {MOST_CELLS} cells"),
                "lower `resolution`",
            ));
        }
        Ok(domain)
    }

    /// The results of [`Carrier`] as fields.
    fn carry(&self, inputs: Vec<Field>, domain: &Domain, cx: &Context) -> Result<[Field; 4]> {
        let carrier = Carrier(Outlets { sea: self.outlets.sea });
        match domain {
            Domain::Raster(grid) => {
                Ok(blend_regions::fields(Regional::new(cx, *grid, inputs, carrier)?, cx))
            }
            other => on_lattice!(other, |lattice| {
                let carried =
                    cx.shared(|| Ok(carrier.run(lattice, false, &lattice.sample(&inputs, cx)?)))?;
                Ok(carried.map(|samples| lattice.field(samples, Resampling::Smooth, cx)))
            }),
        }
    }
}

/// From the heights, the land's humidity and the winds of two seasons: the wetness of each, the mildness,
/// and the heights as the air feels them, which are known even outside the data.
struct Carrier(Outlets);

impl Carrier {
    fn run(
        &self,
        lattice: &impl Topology,
        is_region: bool,
        inputs: &[Arc<Raster>],
    ) -> [Arc<Raster>; 4] {
        let ground = &inputs[0];
        let known = |raster: &Raster| {
            raster
                .values
                .iter()
                .map(|&value| if value.is_nan() { 0.5 } else { value })
                .collect::<Vec<_>>()
        };
        let fields: Vec<Vec<f32>> = inputs[1..].iter().map(|raster| known(raster)).collect();
        let land =
            Land::new(lattice, &ground.values, &self.0.sea(lattice, ground, is_region), &fields[0]);
        let july = land.weather(&fields[1], &fields[2]);
        let january = if fields[1..3] == fields[3..] {
            july.clone()
        } else {
            land.weather(&fields[3], &fields[4])
        };
        let mildness =
            july.mildness.iter().zip(january.mildness).map(|(a, b)| 0.5 * (a + b)).collect();
        [july.wetness, january.wetness, mildness, land.z]
            .map(|values| Raster::new(ground.width, ground.height, values).into())
    }
}

impl Solver for Carrier {
    type Solution = [Arc<Raster>; 4];

    fn solve(
        &self,
        grid: &Grid,
        region: Option<Rect>,
        inputs: &[Arc<Raster>],
        _: &Engine,
    ) -> Result<Self::Solution> {
        Ok(self.run(grid, region.is_some(), inputs).map(|raster| kept(raster, grid, region)))
    }

    fn bytes(solution: &Self::Solution) -> usize {
        4 * solution[0].bytes()
    }
}
