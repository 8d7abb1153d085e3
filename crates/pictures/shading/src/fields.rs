//! Relief and materials as fields.

use crate::materials::{COUNT, FOREST, GroundSamples, Rules, Shares, covers};
use crate::{Relief, STROKE_REACH, occlusion};
use landwright_climate::{Classes, biomes};
use landwright_core::maths::{clamp, max, min};
use landwright_core::{Class, Grid, Result, SegmentIndex};
use landwright_field::{Binary, Engine, Field};
use landwright_graph::{Context, Overview};
use landwright_terrain::surface;
use landwright_water::Lines;
use landwright_water::Water;

/// Far smaller pictures of an endless world are shrunk from this size. Their own halos would span whole regions.
const LEAST_ENDLESS_SIZE: usize = 32;

/// What relief and materials both show.
pub struct Landscape {
    pub height: Field,
    pub water: Water,
    pub snow: Field,
    /// Numbers in a legend.
    pub biomes: Field,
    /// The share by which rock has more red, green and blue than grey rock.
    pub tint: [Field; 3],
    pub rivers: Option<Lines>,
    pub look: Relief,
}

impl Landscape {
    /// Its shaded picture.
    pub fn relief(self, cx: &Context) -> [Field; 4] {
        let Self { height, water, snow, biomes, tint: [red, green, blue], rivers, look } = self;
        let channels = cx.local(
            [height, water.depth().clone(), water.sea(), snow, biomes, red, green, blue],
            1,
            move |grid, samples, engine| {
                Ok(look.paint(grid, samples, strokes(rivers.as_ref(), grid, engine)?.as_ref()))
            },
        );
        if !cx.frame.is_endless {
            return channels;
        }
        let least = cx.frame.grid(LEAST_ENDLESS_SIZE);
        Overview::new(cx.frame, least, least.spacing_m()).means_of(channels, cx)
    }

    /// The share of each material, given also the wear, the deposit, the flow and two noises.
    pub fn shares(
        &self,
        rules: Rules,
        [wear, deposit, flow, wide, fine]: [Field; 5],
        cx: &Context,
    ) -> [Field; COUNT] {
        let [height, water, sea, snow, biomes] =
            [&self.height, self.water.depth(), &self.water.sea(), &self.snow, &self.biomes]
                .map(Field::clone);
        cx.local(
            [height, water, sea, snow, biomes, wear, deposit, flow, wide, fine],
            1,
            move |grid, samples, _| {
                let [height_m, water_m, sea, snow, biomes, wear_m, deposit_m, flow_m2, noises @ ..] =
                    samples;
                Ok(rules.apply(
                    &GroundSamples {
                        height_m,
                        water_m, sea,
                        snow,
                        biomes,
                        wear_m,
                        deposit_m,
                        flow_m2,
                        noises,
                    },
                    grid.spacing_m() as f32,
                ))
            },
        )
    }

    /// The share of the sky that each place sees.
    pub fn sky(&self, cx: &Context) -> Field {
        let [sky] = cx.local([self.height.clone()], occlusion::REACH, |grid, [ground], _| {
            Ok([occlusion::sky(ground, grid.spacing_m() as f32)])
        });
        sky
    }

    /// The colour of the materials in some light.
    pub fn baked(self, shares: &[Field; COUNT], light: Field, cx: &Context) -> [Field; 4] {
        let Self { height, water, biomes, tint, rivers, look, .. } = self;
        let inputs =
            [&[height, water.depth().clone(), water.sea(), biomes, light][..], &tint, shares]
                .concat();
        cx.local(
            std::array::from_fn::<_, { 8 + COUNT }, _>(|input| inputs[input].clone()),
            1,
            move |grid, samples, engine| {
                let [height, water, sea, biomes, light, red, green, blue, shares @ ..] = samples;
                Ok(look.bake(
                    grid,
                    [height, water, sea, biomes, light, red, green, blue],
                    &shares,
                    strokes(rivers.as_ref(), grid, engine)?.as_ref(),
                ))
            },
        )
    }
}

/// That of the built-in biome of this name, or else of the one that is nearest in colour.
pub fn cover(class: &Class) -> Shares {
    let unlikeness = |name: &str| {
        let colour = biomes::class(name).map_or([0; 4], |class| class.colour);
        let apart =
            colour.into_iter().zip(class.colour).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2));
        (name != class.name, apart.sum::<u32>())
    };
    covers().min_by_key(|(name, _)| unlikeness(name)).map(|(_, cover)| cover).unwrap_or_default()
}

/// How much of each place's biome is forest.
pub fn forest_share(Classes { index, legend }: &Classes) -> Field {
    let shares = legend
        .iter()
        .map(|class| cover(class)[FOREST])
        .enumerate()
        .skip(2)
        .filter(|(_, share)| *share > 0.0);
    shares.fold(Field::from(0.0), |sum, (number, share)| {
        sum + index.binary(Binary::Equal, number as f32) * share
    })
}

/// The rivers whose strokes can reach `grid`.
fn strokes(rivers: Option<&Lines>, grid: &Grid, engine: &Engine) -> Result<Option<SegmentIndex>> {
    let near = rivers.map(|rivers| rivers.near(grid, STROKE_REACH * grid.spacing_m(), engine));
    Ok(near.transpose()?.as_deref().map(SegmentIndex::new))
}

/// The range of the land and an exaggeration that suits it, from a small look at the default view.
pub fn survey(height: &Field, cx: &Context) -> Result<([f32; 2], f32)> {
    /// Land of this mean slope, at the survey's resolution, shades well as it is.
    const GOOD_SLOPE: f32 = 0.16;
    let grid = cx.frame.grid(cx.frame.across_for(256));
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
