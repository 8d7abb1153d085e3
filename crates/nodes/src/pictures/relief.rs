//! `relief`: shaded, coloured relief with water.

use super::Light;
use landwright_core::maths::{clamp, max, min};
use landwright_core::{Grid, Raster, Result, SegmentIndex};
use landwright_field::{Engine, Field, Stage};
use landwright_graph::{Build, Classes, Context, Image, Lines, node};
use landwright_terrain::surface;
use std::sync::Arc;

node! {
    /// Shaded, coloured relief with water: the preview.
    pub struct Relief("relief", version 1, Local) {
        /// The ground.
        height: Field => unit("m"),
        /// The depth of water. Left out, all ground below 0 is sea.
        water: Option<Field> => unit("m"),
        /// Rivers to draw as lines.
        rivers: Option<Lines>,
        /// The heights of the lowest and highest land, for its colours. Left out, they are measured.
        range: Option<[f64; 2]> => unit("m"),
        /// Biomes to take the land's colours from, in place of its height.
        biomes: Option<Classes>,
        /// The cover of snow from 0 to 1, in place of `snow_line`.
        snow: Option<Field> => hard(0, 1),
        /// The height above which snow lies.
        snow_line: f32 = 2600 => unit("m") usual(1000, 5000),
        /// From 0 for green land to 1 for desert.
        dryness: f32 = 0 => hard(0, 1),
        /// Multiplies slopes for the shading. Left out, it is chosen so that gentle country shows too.
        exaggeration: Option<f32> => usual(1, 5) hard(0, 1000),
        light: Light,
    }
    outputs {
        /// The picture. It is clear outside the data.
        image: Image,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 400

        [nodes.picture]
        op = "relief"
        height = "hills"

        [outputs]
        preview = "picture"
    "#
}

impl Build for Relief {
    type Output = Image;

    fn build(self, cx: &Context) -> Result<Image> {
        let (range_m, exaggeration) = match (self.range, self.exaggeration) {
            (Some(range), Some(exaggeration)) => (range.map(|end| end as f32), exaggeration),
            (range, exaggeration) => {
                let survey = survey(&self.height, cx)?;
                (
                    range.map_or(survey.0, |range| range.map(|end| end as f32)),
                    exaggeration.unwrap_or(survey.1),
                )
            }
        };

        let look = landwright_render::Relief {
            range_m,
            palette: self
                .biomes
                .iter()
                .flat_map(|biomes| biomes.legend.iter().map(|class| class.colour))
                .collect(),
            deep_m: if cx.frame.planet.is_some() { 5000.0 } else { 400.0 },
            dryness: self.dryness,
            exaggeration,
            sun: self.light.sun(),
        };
        let water = self.water.unwrap_or_else(|| (&self.height * -1.0).max(0.0));
        let snow = self.snow.unwrap_or_else(|| {
            self.height.smoothstep(self.snow_line - 120.0, self.snow_line + 160.0)
        });
        let biomes = self.biomes.map_or(0.0.into(), |biomes| biomes.index);
        Ok(Image(cx.stage(Painter(look, self.rivers), vec![self.height, water, snow, biomes])))
    }
}

/// The range of the land and an exaggeration that suits it, from a small look at the default view.
fn survey(height: &Field, cx: &Context) -> Result<([f32; 2], f32)> {
    /// Land of this mean slope, at the survey's resolution, shades well as it is.
    const GOOD_SLOPE: f32 = 0.16;
    let [width_m, height_m] = cx.frame.extent_m;
    let grid = cx.frame.grid((256.0 * (width_m / height_m).min(1.0)).ceil() as usize);
    let [ground] = cx.engine.sample([height], &grid)?;
    let padded = ground.crop(grid.rect.padded(1));
    let slopes = surface::measure(&padded, grid.spacing_m() as f32, |patch| patch.slope());
    let land = || ground.values.iter().zip(&slopes.values).filter(|(z, _)| **z > 0.0);
    let range_m = land().fold([f32::MAX, 0.0], |[low, high], (&z, _)| [min(low, z), max(high, z)]);
    // Wide cells hide the slopes within them.
    let most = max(5.0, 0.13 * (grid.spacing_m() as f32).sqrt());
    let mean_slope = land().map(|(_, slope)| slope).sum::<f32>() / land().count().max(1) as f32;
    Ok(([min(range_m[0], range_m[1]), range_m[1]], clamp(GOOD_SLOPE / mean_slope, 1.0, most)))
}

struct Painter(landwright_render::Relief, Option<Lines>);

impl Stage for Painter {
    fn reach(&self, grid: &Grid) -> Grid {
        grid.padded(1)
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let margin_m = landwright_render::STROKE_REACH * grid.spacing_m();
        let rivers =
            self.1.as_ref().map(|rivers| rivers.near(grid, margin_m, engine)).transpose()?;
        Ok(self.0.paint(
            grid,
            std::array::from_fn(|index| &*inputs[index]),
            rivers.as_deref().map(SegmentIndex::new).as_ref(),
        ))
    }
}
