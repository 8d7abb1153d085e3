//! Any layer that has samples, as colours and as numbers.

use super::Window;
use crate::model::Model;
use crate::socket::Answer;
use landwright_core::maths::{byte, clamp, lerp, max};
use landwright_core::{Error, Grid, Raster, Result};
use landwright_field::{Engine, Field, Key};
use landwright_graph::{Classes, Image, Levels, Materials, Value};
use landwright_levels::Level;
use landwright_shading::materials::COUNT;
use landwright_shading::{Relief, Sun};
use landwright_society::cells::quantile;
use serde_json::json;
use std::sync::Arc;

/// Samples across the look at a field that sets its colours, and across a preset's picture.
const SURVEY: u64 = 128;
const SAMPLE: u64 = 192;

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
struct Survey {
    range: [f32; 2],
    slope: f32,
}

fn survey(model: &Model, stamp: &str, field: &Field, engine: &Engine) -> Result<Survey> {
    let key = Key::default().with("survey").with(stamp);
    if let Some(known) = engine.cache.get::<Survey>(key) {
        return Ok(*known);
    }
    let grid = Window::whole(model, SURVEY).grid(model)?;
    let [raster] = engine.sample([field], &grid)?;
    let known = || raster.values.iter().copied().filter(|value| !value.is_nan());
    let range =
        Some([0.005, 0.995].map(|share| quantile(known(), share))).filter(|[low, high]| low < high);
    let rises = raster
        .values
        .chunks(raster.width)
        .flat_map(|row| row.windows(2))
        .map(|pair| max(0.0, (pair[1] - pair[0]).abs()));
    let survey = Survey {
        range: range.or(raster.range().map(Into::into)).unwrap_or_default(),
        slope: rises.sum::<f32>() / (raster.values.len() as f32 * grid.spacing_m() as f32),
    };
    engine.cache.put(key, Arc::new(survey), 0);
    Ok(survey)
}

fn interleaved(channels: &[&Raster]) -> Vec<u8> {
    let pixel = |at: usize| {
        [0, 1, 2, 3]
            .map(|channel| channels.get(channel).map_or(u8::MAX, |raster| byte(raster.values[at])))
    };
    (0..channels[0].values.len()).flat_map(pixel).collect()
}

fn relief(
    [height, water]: [&Field; 2],
    survey: Survey,
    grid: &Grid,
    engine: &Engine,
) -> Result<Vec<u8>> {
    let [ground, water] = engine.sample([height, water], &grid.padded(1))?;
    let look = Relief {
        range_m: survey.range.map(|end| max(end, 0.0)),
        palette: Vec::new(),
        deep_m: max(400.0, -survey.range[0]),
        dryness: 0.0,
        exaggeration: clamp(0.06 / max(survey.slope, 1e-9), 1.0, 40.0),
        sun: Sun::new(315.0, 40.0),
    };
    let none = Raster::filled(ground.width, ground.height, 0.0);
    Ok(interleaved(
        &look.paint(grid, [&ground, &water, &none, &none], None).iter().collect::<Vec<_>>(),
    ))
}

fn ramped(raster: &Raster, [low, high]: [f32; 2]) -> Vec<u8> {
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
    raster.values.iter().flat_map(pixel).collect()
}

/// The first floor of a level, or the middle layer of a solid one, in flat colours.
fn plain(level: &Level, tiles: &Grid, grid: &Grid) -> Vec<u8> {
    let layer = if level.is_solid { level.shape.0[2] / 2 } else { 0 };
    let pixel = |sample: [i64; 2]| {
        let position_m = grid.lattice.position(sample.map(|at| at as f64));
        let [x, y] = tiles.lattice.index(position_m).map(|at| at.round() as usize);
        if tiles.holds(position_m) { level.colour(level.shape.cell([x, y, layer])) } else { [0; 4] }
    };
    grid.rect
        .rows()
        .flat_map(|y| grid.rect.columns().map(move |x| [x, y]))
        .flat_map(pixel)
        .collect()
}

/// Red, green, blue and opacity. The head has the range of a field that is shown on the ramp.
pub fn picture(model: &Model, stamp: &str, window: &Window, engine: &Engine) -> Result<Answer> {
    let grid = window.grid(model)?;
    let coloured = |fields: &[Field]| {
        Ok(interleaved(
            &engine.sample_all(fields, &grid)?.iter().map(|raster| &**raster).collect::<Vec<_>>(),
        ))
    };
    let is_ground = model.layer(stamp)?.name.ends_with(".height")
        || model
            .evaluator
            .graph()
            .outputs
            .iter()
            .any(|output| output.name == "height" && model.stamp(output) == stamp);
    let mut range = None;
    let bytes = match model.value(stamp, engine)? {
        Value::Image(Image(channels)) => coloured(&channels)?,
        Value::Materials(Materials(fields)) => coloured(&fields[COUNT..])?,
        Value::Field(field) if is_ground => {
            let water = model.evaluator.frame().sea_depth(&field);
            relief([&field, &water], survey(model, stamp, &field, engine)?, &grid, engine)?
        }
        Value::Field(field) => ramped(
            &engine.sample([&field], &grid)?[0],
            *range.insert(survey(model, stamp, &field, engine)?.range),
        ),
        Value::Classes(Classes { index, legend }) => {
            let colour = |&index: &f32| {
                legend
                    .get(index as usize)
                    .filter(|_| !index.is_nan())
                    .map_or([0; 4], |class| class.colour)
            };
            engine.sample([&index], &grid)?[0].values.iter().flat_map(colour).collect()
        }
        Value::Level(Levels { make, tiles, .. }) => plain(&*make(engine)?, &tiles, &grid),
        _ => return Err(Error::input("this layer has no samples", "choose another")),
    };
    Ok(Answer {
        head: json!({ "width": grid.rect.width, "height": grid.rect.height, "range": range, "notes": model.evaluator.notes() }),
        bytes,
    })
}

/// The whole of the output `preview`, or `level`.
pub fn sample(model: &Model, engine: &Engine) -> Result<Answer> {
    let preview = model
        .evaluator
        .graph()
        .outputs
        .iter()
        .find(|output| ["preview", "level"].contains(&output.name.as_str()));
    picture(
        model,
        &model.stamp(preview.ok_or_else(Error::cancelled)?),
        &Window::whole(model, SAMPLE),
        engine,
    )
}

/// For each layer, the number or the biome at the window's first sample.
pub fn probe(model: &Model, stamps: &[String], window: &Window, engine: &Engine) -> Result<Answer> {
    let grid = window.grid(model)?;
    let read = |stamp: &String| {
        let value = model.value(stamp, engine)?;
        let number = value
            .fields()
            .first()
            .map(|field| engine.sample([field], &grid))
            .transpose()?
            .map(|[raster]| raster.values[0])
            .filter(|number| !number.is_nan());
        Ok(match value {
            Value::Classes(Classes { legend, .. }) => {
                json!(number.and_then(|index| Some(&legend.get(index as usize)?.name)))
            }
            _ => json!(number),
        })
    };
    stamps.iter().map(read).collect::<Result<serde_json::Value>>().map(Answer::from)
}
