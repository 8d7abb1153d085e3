//! `paint`: your own biomes, over those of a table.

use crate::shared::{own_noise, raggedness};
use landwright_climate::biomes;
use landwright_core::{Class, Location, Result, suggest};
use landwright_field::{Binary, Field};
use landwright_formats::read_colours;
use landwright_graph::{Build, Classes, Context, InputFile, Seed, node};
use std::collections::BTreeMap;
use std::sync::Arc;

const MOST_PIXELS: usize = 8192 * 8192;

/// Each channel of a pixel may differ this much from its biome's colour.
const TOLERANCE: u8 = 6;

/// Other colours may make up this share of what is painted, as blends along the edges do.
const STRAY_SHARE: f64 = 0.2;

/// In place of an index, for a pixel that leaves its place as it is.
const UNPAINTED: u8 = u8::MAX;

node! {
    /// Paints over biomes: one biome where a mask says, or any from a picture.
    pub struct Paint("paint", Local) {
        /// The biomes to paint over.
        biomes: Classes,
        /// The name of the one to paint: from their legend, a built-in one, or a new one with a `color`.
        biome: Option<String>,
        /// Its colour. Left out, it keeps the one that it has.
        color: Option<[u8; 4]>,
        /// Or a PNG in the legend's colours, which is stretched over the world. Clear pixels paint nothing.
        path: Option<Arc<InputFile>>,
        /// Where to paint. Between 0 and 1 the border is ragged.
        mask: Field = 1 => hard(0, 1),
        /// Whether it paints over the sea and lakes too.
        over_water: bool = false,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The biome at each place.
        biomes: Classes,
        /// Its number in the legend, for formulas.
        index: Field,
    }
    example r##"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 700

        [nodes.cover]
        op = "biomes"
        height = "hills + 400"
        top = 1300

        [nodes.spot]
        op = "mask"
        radius = 2500
        falloff = 0.6

        [nodes.burnt]
        op = "paint"
        biomes = "cover"
        biome = "ash"
        color = "#5a5350"
        mask = "spot"

        [outputs]
        biomes = "burnt"
    "##
}

/// The number of a class in a legend. It is added, or gives its colour to the one of its name.
pub fn enter(legend: &mut Vec<Class>, class: &Class) -> usize {
    let index = legend.iter().position(|known| known.name == class.name).unwrap_or(legend.len());
    legend.resize(legend.len().max(index + 1), class.clone());
    legend[index].colour = class.colour;
    index
}

impl Build for Paint {
    type Output = (Classes, Field);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        let (mut legend, under) = (self.biomes.legend.to_vec(), &self.biomes.index);
        let painted = match (&self.biome, &self.path) {
            (Some(name), None) => Field::from(self.number(name, &mut legend, cx)? as f32),
            (None, Some(file)) => self.picture(file, &legend, cx)?,
            _ => {
                return Err(cx.invalid(
                    "biome",
                    "`paint` needs one thing to paint",
                    "give it either a `biome` or a `path`",
                ));
            }
        };
        let threshold = (raggedness(cx, (self.salt.0, 0), cx.frame.extent_m[0] / 40.0) * 0.3 + 0.5)
            .clamp(0.02, 0.98);
        let is_open =
            Field::from(if self.over_water { -1.0 } else { 1.0 }).binary(Binary::Less, under);
        let is_painted = threshold.binary(Binary::Less, &self.mask)
            * is_open
            * painted.binary(Binary::Less, f32::from(UNPAINTED));
        let index = is_painted.select(&painted, under);
        Ok((Classes { index: index.clone(), legend: legend.into() }, index))
    }
}

impl Paint {
    fn number(&self, name: &str, legend: &mut Vec<Class>, cx: &Context) -> Result<usize> {
        let known = legend.iter().find(|class| class.name == name).cloned().or(biomes::class(name));
        let Some(colour) = self.color.or(known.map(|class| class.colour)) else {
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
    fn picture(&self, file: &InputFile, legend: &[Class], cx: &Context) -> Result<Field> {
        let at = || Location::named(&file.path);
        let (width, pixels) = read_colours(&file.path, &file.bytes()?, MOST_PIXELS)
            .map_err(|error| error.at(at()))?;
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
            .at(at()));
        }
        let ([width_m, height_m], height) = (cx.frame.extent_m, indices.len() / width);
        let nearest = Field::function(move |[x, y]| {
            let (column, row) = (
                (x / width_m * width as f64) as usize,
                ((1.0 - y / height_m) * height as f64) as usize,
            );
            let is_inside = (0.0..=width_m).contains(&x) && (0.0..=height_m).contains(&y);
            f32::from(if is_inside {
                indices[row.min(height - 1) * width + column.min(width - 1)]
            } else {
                UNPAINTED
            })
        });
        let pixel_m = width_m / width as f64;
        let shift = |draw: u64| {
            (own_noise(cx, (self.salt.0, draw), 1.6 * pixel_m, 10, 0.6) * 0.4).clamp(-0.49, 0.49)
                * pixel_m as f32
        };
        Ok(nearest.warped([shift(1), shift(2)]))
    }
}
