//! `field`: a number at every position.

use super::*;
use landwright_core::Raster;
use landwright_core::maths::{byte, clamp, lerp, max};
use landwright_graph::{Type, Value};
use landwright_shading::{Relief, Sun};
use landwright_society::cells::quantile;
use landwright_water::Water;

impl Kind for Field {
    const NAME: &str = Type::FIELD;
    const FILES: Files<Self> = Files::Numbers;
    const VIEWS: Views<Self> = &[
        (View::Raster, shown),
        (View::Readout, |field, look| Ok(json!(look.number(field)?).into())),
    ];
    const FIELDS: Fields<Self> = Some(|field| vec![field]);

    fn from_value(value: &Value) -> Option<Self> {
        value.fields.first().cloned()
    }
}

pub(super) fn shown(field: &Field, look: &Look) -> Result<Shown> {
    if look.is_ground { relief(field, look) } else { ramped(field, look) }
}

/// From a field's least values to its greatest, evenly rising in lightness.
const RAMP: [[f32; 3]; 6] = [
    [0.13, 0.11, 0.27],
    [0.2, 0.29, 0.5],
    [0.16, 0.5, 0.56],
    [0.33, 0.69, 0.49],
    [0.72, 0.83, 0.42],
    [0.99, 0.95, 0.75],
];

/// The values that most of a field lies between, and its mean rise for each metre.
#[derive(Clone, Copy)]
struct Spread {
    range: [f32; 2],
    slope: f32,
}

fn spread(field: &Field, &Look { key, overview: grid, engine, .. }: &Look) -> Result<Spread> {
    let key = key.with("spread");
    if let Some(known) = engine.cache.get::<Spread>(key) {
        return Ok(*known);
    }
    let [raster] = engine.sample([field], &grid)?;
    let known = || raster.values.iter().copied().filter(|value| !value.is_nan());
    let range =
        Some([0.005, 0.995].map(|share| quantile(known(), share))).filter(|[low, high]| low < high);
    let rises = raster
        .values
        .chunks(raster.width)
        .flat_map(|row| row.windows(2))
        .map(|pair| max(0.0, (pair[1] - pair[0]).abs()));
    let spread = Spread {
        range: range.or(raster.range().map(Into::into)).unwrap_or_default(),
        slope: rises.sum::<f32>() / (raster.values.len() as f32 * grid.spacing_m() as f32),
    };
    engine.cache.put(key, Arc::new(spread), 0);
    Ok(spread)
}

fn relief(height: &Field, look: &Look) -> Result<Shown> {
    let Spread { range, slope } = spread(height, look)?;
    let water = Water::of_depth(height, None, look.frame);
    let [ground, depth, sea] =
        look.engine.sample([height, water.depth(), &water.sea()], &look.grid.padded(1))?;
    let relief = Relief {
        range_m: range.map(|end| max(end, 0.0)),
        palette: Vec::new(),
        deep_m: max(400.0, -range[0]),
        dryness: 0.0,
        exaggeration: clamp(0.06 / max(slope, 1e-9), 1.0, 40.0),
        sun: Sun::new(315.0, 40.0),
    };
    let none = Raster::filled(ground.width, ground.height, 0.0);
    Ok(look.channels(&relief.paint(
        (look.grid, look.engine.cpu),
        [&ground, &depth, &sea, &none, &none, &none, &none, &none],
        None,
    )))
}

/// The head has the range that the ramp spans.
pub fn ramped(field: &Field, look: &Look) -> Result<Shown> {
    let [raster] = look.engine.sample([field], look.grid)?;
    let [low, high] = spread(field, look)?.range;
    let pixel = |&value: &f32| {
        let place =
            clamp((value - low) / max(high - low, 1e-30), 0.0, 0.9999) * (RAMP.len() - 1) as f32;
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            byte(lerp(
                RAMP[place as usize][channel],
                RAMP[place as usize + 1][channel],
                place.fract(),
            ))
        });
        [red, green, blue, if value.is_nan() { 0 } else { u8::MAX }]
    };
    let mut shown = look.pixels(raster.values.iter().flat_map(pixel).collect());
    shown.head["range"] = json!([low, high]);
    Ok(shown)
}
