//! A user's own biomes: by name, or from a picture.

use crate::{biomes, enter};
use landwright_core::{Class, Location, Result, suggest};
use landwright_field::Field;
use landwright_formats::read_colours;
use landwright_graph::{Context, InputFile};
use std::collections::BTreeMap;

const MOST_PIXELS: usize = 8192 * 8192;

/// Each channel of a pixel may differ this much from its biome's colour.
const TOLERANCE: u8 = 6;

/// Other colours may make up this share of what is painted, as blends along the edges do.
const STRAY_SHARE: f64 = 0.2;

/// In place of an index, for a pixel that leaves its place as it is.
pub const UNPAINTED: u8 = u8::MAX;

/// That of a biome in a legend, which gains it or its new colour.
pub fn number(
    name: &str,
    colour: Option<[u8; 4]>,
    legend: &mut Vec<Class>,
    cx: &Context,
) -> Result<usize> {
    let known = legend.iter().find(|class| class.name == name).cloned().or(biomes::class(name));
    let Some(colour) = colour.or(known.map(|class| class.colour)) else {
        let help = suggest(name, legend.iter().map(|class| class.name.as_str()));
        return Err(cx.invalid(
            "biome",
            format!("there is no biome `{name}`, and a new one needs a `color`"),
            help,
        ));
    };
    match enter(legend, &Class { name: name.into(), colour }) {
        Class::MOST.. => Err(cx.invalid(
            "biome",
            "the legend is full",
            format!("use at most {} biomes", Class::MOST),
        )),
        index => Ok(index),
    }
}

/// The index at each place, or [`UNPAINTED`]. Noise hides the corners of the pixels.
pub fn picture(file: &InputFile, legend: &[Class], seed: u64, cx: &Context) -> Result<Field> {
    let (width, pixels) = file.read(|name, bytes| read_colours(name, bytes, MOST_PIXELS))?;
    let (mut strays, mut count) = (BTreeMap::<[u8; 3], usize>::new(), 0);
    let mut index = |&[red, green, blue, opacity]: &[u8; 4]| {
        let away = |class: &Class| {
            [red, green, blue].into_iter().zip(class.colour).map(|(a, b)| a.abs_diff(b)).max()
        };
        let nearest = (0..).zip(legend).map(|(index, class)| (away(class), index)).min();
        count += usize::from(opacity >= 128);
        match nearest {
            _ if opacity < 128 => UNPAINTED,
            Some((Some(..=TOLERANCE), index)) => index,
            _ => {
                *strays.entry([red, green, blue]).or_default() += 1;
                UNPAINTED
            }
        }
    };
    let indices: Vec<u8> = pixels.iter().map(&mut index).collect();
    if let Some(([red, green, blue], _)) = strays.iter().max_by_key(|(_, count)| **count)
        && strays.values().sum::<usize>() as f64 > STRAY_SHARE * count as f64
    {
        let message = format!(
            "much of this picture is in no biome's colour, such as #{red:02x}{green:02x}{blue:02x}"
        );
        return Err(landwright_core::Error::input(
            message,
            "paint in the colours of the legend in world.json, on a clear layer",
        )
        .at(Location::named(&file.path)));
    }
    let ([width_m, height_m], height) = (cx.frame.extent_m, indices.len() / width);
    let nearest = Field::function(move |[x, y]| {
        let column = (x / width_m * width as f64) as usize;
        let row = ((1.0 - y / height_m) * height as f64) as usize;
        let is_inside = (0.0..=width_m).contains(&x) && (0.0..=height_m).contains(&y);
        f32::from(if is_inside {
            indices[row.min(height - 1) * width + column.min(width - 1)]
        } else {
            UNPAINTED
        })
    });
    let pixel_m = width_m / width as f64;
    let shift = |draw: u64| {
        (cx.own_noise((seed, draw), 1.6 * pixel_m, 10, 0.6) * 0.4).clamp(-0.49, 0.49)
            * pixel_m as f32
    };
    Ok(nearest.warped([shift(1), shift(2)]))
}
