//! What `relief` and `splat` both show.

use landwright_core::maths::{clamp, max, min};
use landwright_core::{Grid, Result, SegmentIndex};
use landwright_field::{Engine, Field};
use landwright_graph::{Classes, Context, Lines, params};
use landwright_shading::{Relief, STROKE_REACH, Sun};
use landwright_terrain::surface;

params! {
    /// The land, its water and its cover.
    pub struct Scenery {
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
    }
}

impl Scenery {
    /// What is left out is measured.
    pub fn look(&self, exaggeration: Option<f32>, sun: Sun, cx: &Context) -> Result<Relief> {
        let (range_m, exaggeration) =
            match (self.range.map(|range| range.map(|end| end as f32)), exaggeration) {
                (Some(range_m), Some(exaggeration)) => (range_m, exaggeration),
                (range_m, exaggeration) => {
                    let survey = survey(&self.height, cx)?;
                    (range_m.unwrap_or(survey.0), exaggeration.unwrap_or(survey.1))
                }
            };
        let classes = self.biomes.iter().flat_map(|biomes| biomes.legend.iter());
        let deep_m = if cx.frame.planet.is_some() { 5000.0 } else { 400.0 };
        Ok(Relief {
            range_m,
            palette: classes.map(|class| class.colour).collect(),
            deep_m,
            dryness: self.dryness,
            exaggeration,
            sun,
        })
    }

    /// The height, the water, the snow and the biomes' indices.
    pub fn fields(&self, cx: &Context) -> [Field; 4] {
        let snow = || self.height.smoothstep(self.snow_line - 120.0, self.snow_line + 160.0);
        [
            self.height.clone(),
            self.water.clone().unwrap_or_else(|| cx.frame.sea_depth(&self.height)),
            self.snow.clone().unwrap_or_else(snow),
            self.biomes.as_ref().map_or(0.0.into(), |biomes| biomes.index.clone()),
        ]
    }
}

/// The rivers whose strokes can reach `grid`.
pub fn strokes(
    rivers: Option<&Lines>,
    grid: &Grid,
    engine: &Engine,
) -> Result<Option<SegmentIndex>> {
    let near = rivers.map(|rivers| rivers.near(grid, STROKE_REACH * grid.spacing_m(), engine));
    Ok(near.transpose()?.as_deref().map(SegmentIndex::new))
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
