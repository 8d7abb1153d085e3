//! Relief and materials as fields.

use crate::materials::{
    COUNT, FOREST, GroundSamples, MATERIALS, ROCK, Rules, SNOW, Shares, covers,
};
use crate::{Materials, Relief, STROKE_REACH, occlusion, traces};
use landwright_climate::{Classes, biomes};
use landwright_core::maths::{clamp, max, min};
use landwright_core::{Class, Grid, Result, SegmentIndex};
use landwright_field::{Binary, Engine, Field, Unary};
use landwright_graph::{Context, Overview};
use landwright_terrain::surface;
use landwright_water::Lines;
use landwright_water::Water;

/// Far smaller pictures of an endless world are shrunk from this size. Their own halos would span whole regions.
const LEAST_ENDLESS_SIZE: usize = 32;

const WIDEST_ROAD_M: f64 = 100.0;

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
    /// Its shaded picture, in the colours of any materials.
    pub fn relief(self, materials: Option<&Materials>, cx: &Context) -> [Field; 4] {
        let channels = match materials {
            Some(own) => self.painted_in(own.albedo(), &own.basic_shares()[SNOW], cx),
            None => self.painted(cx),
        };
        if !cx.frame.is_endless {
            return channels;
        }
        let least = cx.frame.grid(LEAST_ENDLESS_SIZE);
        Overview::new(cx.frame, least, least.spacing_m()).means_of(channels, cx)
    }

    fn painted(self, cx: &Context) -> [Field; 4] {
        let Self { height, water, snow, biomes, tint: [red, green, blue], rivers, look } = self;
        let inputs = [height, water.depth().clone(), water.sea(), snow, biomes, red, green, blue];
        cx.local(inputs, 1, move |grid, samples, engine| {
            Ok(look.paint(
                (grid, engine.cpu),
                samples,
                strokes(rivers.as_ref(), grid, engine)?.as_ref(),
            ))
        })
    }

    fn painted_in(self, colour: &[Field], snow: &Field, cx: &Context) -> [Field; 4] {
        let Self { height, water, rivers, look, .. } = self;
        let inputs =
            [&height, water.depth(), &water.sea(), snow, &colour[0], &colour[1], &colour[2]];
        cx.local(inputs.map(Field::clone), 1, move |grid, samples, engine| {
            Ok(look.paint_in(
                (grid, engine.cpu),
                samples,
                strokes(rivers.as_ref(), grid, engine)?.as_ref(),
            ))
        })
    }

    /// The share of each place that is the bed of one of its rivers.
    pub fn river_beds(&self, cx: &Context) -> Option<Field> {
        let rivers = self.rivers.clone()?;
        let [beds] = cx.local([self.height.clone()], 0, move |grid, [height_m], engine| {
            let rivers = SegmentIndex::new(&*rivers.near(grid, grid.spacing_m(), engine)?);
            Ok([traces::river_beds(&rivers, grid, height_m)])
        });
        Some(beds * (Field::from(1.0) - self.water.sea()))
    }

    /// The share of each place that is the surface of a road.
    pub fn road_surfaces(&self, roads: Lines, cx: &Context) -> Field {
        let [surfaces] = cx.local([], 0, move |grid, [], engine| {
            let roads =
                SegmentIndex::new(&*roads.near(grid, WIDEST_ROAD_M + grid.spacing_m(), engine)?);
            Ok([traces::road_surfaces(&roads, grid)])
        });
        surfaces * self.water.depth().smoothstep(0.3, 0.1)
    }

    /// The share of each material, given also the wear, the deposit, the flow, the scree, the soil and two noises.
    pub fn shares(
        &self,
        rules: Rules,
        [wear, deposit, flow, scree, soil, wide, fine]: [Field; 7],
        cx: &Context,
    ) -> [Field; COUNT] {
        let [height, water, sea, snow, biomes] =
            [&self.height, self.water.depth(), &self.water.sea(), &self.snow, &self.biomes]
                .map(Field::clone);
        cx.local(
            [height, water, sea, snow, biomes, wear, deposit, flow, scree, soil, wide, fine],
            1,
            move |grid, samples, engine| {
                let [
                    height_m,
                    water_m,
                    sea,
                    snow,
                    biomes,
                    wear_m,
                    deposit_m,
                    flow_m2,
                    scree,
                    soil_m,
                    noises @ ..,
                ] = samples;
                Ok(rules.apply(
                    &GroundSamples {
                        height_m,
                        water_m,
                        sea,
                        snow,
                        biomes,
                        wear_m,
                        deposit_m,
                        flow_m2,
                        scree,
                        soil_m,
                        noises,
                    },
                    grid.spacing_m() as f32,
                    engine.cpu,
                ))
            },
        )
    }

    /// The share of the sky that each place sees.
    pub fn sky(&self, cx: &Context) -> Field {
        let [sky] = cx.local([self.height.clone()], occlusion::REACH, |grid, [ground], engine| {
            Ok([occlusion::sky(ground, grid.spacing_m() as f32, engine.cpu)])
        });
        sky
    }

    /// Gives `materials` their colours, in some light.
    pub fn bake(self, materials: &mut Materials, light: &Field, cx: &Context) -> [Field; 4] {
        let (shares, look) = (materials.basic_shares(), self.look.clone());
        let inputs =
            [&[self.height.clone(), self.biomes.clone()][..], &self.tint, &shares].concat();
        let inputs = std::array::from_fn::<_, { 5 + COUNT }, _>(|input| inputs[input].clone());
        let mut albedo: [Field; 3] = cx.local(
            inputs,
            1,
            move |_, [height, biomes, red, green, blue, shares @ ..], engine| {
                Ok(look.albedo(engine.cpu, [height, biomes, red, green, blue], shares))
            },
        );
        // Each kind of rock has its tint already.
        for (layer, share) in materials
            .layers
            .iter()
            .zip(materials.shares())
            .skip(COUNT)
            .filter(|(layer, _)| layer.base != ROCK)
        {
            for (channel, albedo) in albedo.iter_mut().enumerate() {
                *albedo = &*albedo
                    + share * (layer.colour[channel] - MATERIALS[layer.base].colour[channel]);
            }
        }
        // Colours are about the roots of light.
        let light = light.unary(Unary::Sqrt);
        let dry = self.water.depth().binary(Binary::LessOrEqual, 0.0);
        let colour =
            self.painted_in(&albedo.each_ref().map(|albedo| albedo * &light), &shares[SNOW], cx);
        materials.bake(&colour, &albedo, light * dry);
        colour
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
