//! The materials that cover the ground, and the rules that lay them one over another.

use crate::palette::WATERS;
use crate::relief::{Colour, LEAST_SPAN_M, rgb};
use crate::runs::{Lanes, RUN, Run, in_lane, in_runs, set_lane};
use fearless_simd::dispatch;
use landwright_core::maths::{clamp, lerp, max, min, smoothstep, whole};
use landwright_core::{Cpu, Raster};

/// Eight fill two RGBA maps, which is the most that every engine takes.
pub const COUNT: usize = 8;

/// A built-in layer.
pub struct Material {
    pub name: &'static str,
    pub colour: Colour,
    /// How far its baked colour leans to that of green country, and of dry country.
    pub(crate) local: [f32; 2],
    pub roughness: f32,
    /// The width that its texture shows.
    pub tile_m: f32,
}

const fn material(
    name: &'static str,
    colour: u32,
    local: [f32; 2],
    roughness: f32,
    tile_m: f32,
) -> Material {
    Material { name, colour: rgb(colour), local, roughness, tile_m }
}

/// Snow is the last.
pub const MATERIALS: [Material; COUNT] = [
    material("grass", 0x93a85c, [0.7, 0.7], 0.85, 2.0),
    material("forest", 0x506b3c, [0.65, 0.4], 0.9, 4.0),
    material("dirt", 0x9a8160, [0.3, 0.75], 0.9, 3.0),
    material("sand", 0xdbc99b, [0.0, 0.8], 0.8, 3.0),
    material("gravel", 0xa59c8e, [0.15, 0.55], 0.85, 2.0),
    material("rock", 0x8f867b, [0.1, 0.5], 0.75, 8.0),
    material("mud", 0x75694f, [0.4, 0.3], 0.45, 3.0),
    material("snow", 0xf4f6f8, [0.0, 0.0], 0.55, 4.0),
];

pub const GRASS: usize = 0;
pub const FOREST: usize = 1;
pub const DIRT: usize = 2;
pub const SAND: usize = 3;
pub const GRAVEL: usize = 4;
pub const ROCK: usize = 5;
const MUD: usize = 6;
pub const SNOW: usize = 7;

/// One for each material. They add up to 1.
pub type Shares = [f32; COUNT];

/// Tenths of each material on the level ground of each built-in biome.
const COVERS: [(&str, [u8; COUNT]); 17] = [
    ("ice", [0, 0, 0, 0, 0, 0, 0, 10]),
    ("rock", [0, 0, 0, 0, 4, 6, 0, 0]),
    ("tundra", [5, 0, 2, 0, 3, 0, 0, 0]),
    ("taiga", [1, 9, 0, 0, 0, 0, 0, 0]),
    ("cold_desert", [1, 0, 5, 1, 3, 0, 0, 0]),
    ("grassland", [10, 0, 0, 0, 0, 0, 0, 0]),
    ("shrubland", [5, 1, 4, 0, 0, 0, 0, 0]),
    ("woodland", [6, 4, 0, 0, 0, 0, 0, 0]),
    ("temperate_forest", [2, 8, 0, 0, 0, 0, 0, 0]),
    ("temperate_rainforest", [0, 10, 0, 0, 0, 0, 0, 0]),
    ("desert", [0, 0, 2, 8, 0, 0, 0, 0]),
    ("savanna", [7, 1, 2, 0, 0, 0, 0, 0]),
    ("tropical_seasonal_forest", [2, 8, 0, 0, 0, 0, 0, 0]),
    ("tropical_rainforest", [0, 10, 0, 0, 0, 0, 0, 0]),
    ("beach", [0, 0, 0, 10, 0, 0, 0, 0]),
    ("marsh", [5, 0, 0, 0, 0, 0, 5, 0]),
    ("salt_pan", [0, 0, 0, 10, 0, 0, 0, 0]),
];

/// Each built-in biome of the land, and what covers it.
pub fn covers() -> impl Iterator<Item = (&'static str, Shares)> {
    COVERS.into_iter().map(|(name, tenths)| (name, tenths.map(|tenths| f32::from(tenths) / 10.0)))
}

/// Whole shares that add up to 255. What rounding leaves over goes to the greatest.
#[inline]
pub fn quantise(share: impl Fn(usize) -> f32, bytes: &mut [u8]) {
    let share = |layer: usize| max(0.0, share(layer));
    let scale = 255.0 / max((0..bytes.len()).map(share).sum(), 1e-20);
    bytes
        .iter_mut()
        .enumerate()
        .for_each(|(layer, byte)| *byte = (share(layer) * scale + 0.5) as u8);
    let greatest = (1..bytes.len())
        .fold(0, |best, layer| if bytes[layer] > bytes[best] { layer } else { best });
    bytes[greatest] = 0;
    bytes[greatest] = u8::MAX - bytes.iter().sum::<u8>();
}

/// As [`quantise`], for a row of each layer at once. `bytes` must be 0: those of an absent layer stay untouched, and take no memory.
pub fn quantise_row(shares: &[&[f32]], bytes: &mut [&mut [u8]]) {
    let width = shares.first().map_or(0, |row| row.len());
    let mut scales = vec![0.0; width];
    for row in shares {
        scales.iter_mut().zip(*row).for_each(|(sum, &share)| *sum += max(0.0, share));
    }
    scales.iter_mut().for_each(|sum| *sum = 255.0 / max(*sum, 1e-20));
    let [mut greatest, mut best, mut sums] = [(); 3].map(|()| vec![0u8; width]);
    for ((layer, row), bytes) in (0..).zip(shares).zip(&mut *bytes) {
        if row.iter().fold(false, |any, &share| any | (share > 0.0)) {
            for ((byte, &share), scale) in bytes.iter_mut().zip(*row).zip(&scales) {
                *byte = whole(min(max(0.0, share) * scale + 0.5, 255.0)) as u8;
            }
            for (((&byte, greatest), best), sum) in
                bytes.iter().zip(&mut greatest).zip(&mut best).zip(&mut sums)
            {
                (*best, *greatest, *sum) = (
                    if byte > *greatest { layer } else { *best },
                    byte.max(*greatest),
                    sum.wrapping_add(byte),
                );
            }
        }
    }
    for x in 0..width {
        bytes[usize::from(best[x])][x] = u8::MAX - sums[x].wrapping_sub(greatest[x]);
    }
}

/// What the rules read. Each raster has a halo of one sample.
pub struct GroundSamples<'a> {
    pub height_m: &'a Raster,
    pub water_m: &'a Raster,
    /// 1 on it.
    pub sea: &'a Raster,
    pub snow: &'a Raster,
    pub biomes: &'a Raster,
    pub wear_m: &'a Raster,
    pub deposit_m: &'a Raster,
    pub flow_m2: &'a Raster,
    pub scree: &'a Raster,
    /// The depth of soil, or NaN if it is not known.
    pub soil_m: &'a Raster,
    /// Noises of about ±1, for patches of plants and for the edges of stone.
    pub noises: [&'a Raster; 2],
}

/// How materials are laid.
pub struct Rules {
    /// For each biome. If there are none, the cover goes by height.
    pub covers: Vec<Shares>,
    /// The heights of the lowest and the highest land.
    pub range_m: [f32; 2],
    pub dryness: f32,
    /// The rise for each metre at which half the ground is rock.
    pub rock_slope: f32,
    /// The height that sand reaches above the sea.
    /// `None` in a world without a sea.
    pub beach_m: Option<f32>,
}

/// How far the patches on the finest cells have sharp edges.
const CRISPEST: f32 = 0.85;

/// Rock shows through thinner soil.
const BARE_M: f32 = 0.12;

/// The numbers that [`Rules::laid`] takes.
const FACTS: usize = 11;

/// The biome of an inner sample, if all its neighbours have the same.
#[inline(always)]
fn sole_biome(biomes: &Raster, x: usize, y: usize) -> Option<usize> {
    let (own, mut is_sole) = (biomes.at(x + 1, y + 1), true);
    for y in y..y + 3 {
        let row = &biomes.row(y)[x..x + 3];
        is_sole &= (row[0] == own) & (row[1] == own) & (row[2] == own);
    }
    is_sole.then_some(own as u8 as usize)
}

#[inline(always)]
fn lay(shares: &mut Shares, material: usize, share: f32) {
    let share = max(0.0, share);
    for own in shares.iter_mut() {
        *own *= 1.0 - share;
    }
    shares[material] += share;
}

/// From 0 toward 1, and a half at `half`.
#[inline(always)]
fn saturating(value: f32, half: f32) -> f32 {
    let value = max(0.0, value);
    value / (value + half)
}

impl Rules {
    /// A raster for each material.
    pub fn apply(&self, site: &GroundSamples, cell_m: f32, cpu: Cpu) -> Vec<Raster> {
        let read = [
            site.height_m,
            site.water_m,
            site.sea,
            site.snow,
            site.wear_m,
            site.deposit_m,
            site.flow_m2,
            site.scree,
            site.soil_m,
            site.noises[0],
            site.noises[1],
        ];
        let (width, beach_m) = (site.height_m.width - 2, self.beach_m.unwrap_or(f32::NAN));
        let make = |run: Run| {
            let mut shares = self.covers_of(site, run, RUN.min(width - run.x));
            dispatch!(cpu.0, _ => {
                let ([_, _, slope, convexity], read) = (run.shape(site.height_m, cell_m), run.of(read));
                for lane in 0..RUN {
                    let (shape, facts) = ([slope[lane], convexity[lane]], in_lane(&read, lane));
                    let cover = in_lane(&shares, lane);
                    let mut laid = Self::laid(cover, shape, facts, [cell_m, self.rock_slope, beach_m]);
                    for share in &mut laid {
                        *share = if facts[0].is_nan() { f32::NAN } else { *share };
                    }
                    set_lane(&mut shares, lane, laid);
                }
            });
            shares
        };
        in_runs(site.height_m, |_| make)
    }

    /// What would cover the first samples of a run, if they were level.
    fn covers_of(&self, site: &GroundSamples, Run { x, y }: Run, count: usize) -> [Lanes; COUNT] {
        let mut shares = [[0.0; RUN]; COUNT];
        for (lane, x) in (x..x + count).enumerate() {
            let cover = self.by_biome(site.biomes, x, y).unwrap_or_else(|| {
                self.by_height(site.height_m.at(x + 1, y + 1), site.noises[0].at(x + 1, y + 1))
            });
            set_lane(&mut shares, lane, cover);
        }
        shares
    }

    /// The cover of one sample, with the other materials laid over it. It has no branch. Without a sea, `beach_m` is NaN.
    #[inline(always)]
    fn laid(
        mut shares: Shares,
        [slope, convexity]: [f32; 2],
        facts: [f32; FACTS],
        [cell_m, rock_slope, beach_m]: [f32; 3],
    ) -> Shares {
        let [z, depth_m, sea, snow, wear_m, deposit_m, flow_m2, scree, soil_m, patches, grit] =
            facts;
        let steep = slope / rock_slope + 0.1 * grit;

        // A wide cell holds a mixture, where narrow ones show patches with edges.
        let crisp = CRISPEST * smoothstep(40.0, 8.0, cell_m);
        let edged = |share: f32| {
            lerp(share, smoothstep(0.38, 0.62, share + 1.6 * grit * share * (1.0 - share)), crisp)
        };

        // Trees stand in woods, on slopes first, and leave the flood plains to meadows.
        let plants = shares[GRASS] + shares[FOREST];
        let sediment = saturating(deposit_m, 3.0);
        let wooded = shares[FOREST] / max(plants, 1e-6);
        let lean = 1.3 * patches + 1.2 * (clamp(steep, 0.0, 0.6) - 0.25) - 0.7 * sediment;
        let wooded = edged(smoothstep(0.2, 0.8, wooded + 2.0 * wooded * (1.0 - wooded) * lean));
        [shares[GRASS], shares[FOREST]] = [plants * (1.0 - wooded), plants * wooded];

        // Plants hold soil down, so scars and washes show mostly where there are few.
        let open = 1.0 - 0.6 * shares[FOREST] - 0.25 * shares[GRASS];
        let wash = smoothstep(0.35, 0.85, saturating(flow_m2 / cell_m, 600.0) + 0.1 * grit);
        lay(
            &mut shares,
            DIRT,
            edged(open * saturating(wear_m, 30.0) * smoothstep(0.35, 0.9, steep)),
        );
        lay(&mut shares, MUD, 0.6 * plants * wash * smoothstep(0.08, 0.0, slope));
        lay(
            &mut shares,
            SAND,
            (1.0 - plants) * (1.0 - plants) * sediment * smoothstep(0.3, 0.05, steep),
        );
        lay(&mut shares, GRAVEL, edged(open * max(wash, sediment) * smoothstep(0.1, 0.5, steep)));
        lay(&mut shares, GRAVEL, edged(0.8 * open * smoothstep(0.65, 0.95, steep)));
        let shore_m = beach_m * max(0.3, 1.0 + 0.6 * patches);
        lay(
            &mut shares,
            SAND,
            smoothstep(1.4 * shore_m, 0.6 * shore_m, z) * smoothstep(-2.0, -1.0, z),
        );
        lay(&mut shares, SAND, if sea > 0.0 { 1.0 } else { 0.0 });
        // A brook that is far narrower than the cell wets only a part of it.
        let wet = smoothstep(0.0, 0.3 * cell_m.sqrt(), depth_m);
        lay(&mut shares, GRAVEL, if sea > 0.0 { 0.0 } else { wet });
        lay(&mut shares, MUD, smoothstep(4.0, 40.0, depth_m));
        // Soil creeps off crests and into hollows.
        let convex = clamp(convexity * cell_m, -0.25, 0.25);
        let by_slope = edged(smoothstep(0.85, 1.15, steep + 0.6 * convex * clamp(steep, 0.0, 1.0)));
        let scree = max(0.0, scree);
        let cut_bank = smoothstep(0.3, 1.0, max(0.0, deposit_m));
        // Fine cells show where the soil truly ends. Cliffs that were cut after it formed have none.
        let by_soil = max(
            smoothstep(BARE_M, 0.0, soil_m) * (1.0 - scree),
            smoothstep(1.2, 1.6, steep) * (1.0 - cut_bank),
        );
        lay(&mut shares, DIRT, crisp / CRISPEST * smoothstep(0.8, 1.2, steep) * (1.0 - scree));
        lay(&mut shares, GRAVEL, edged(scree * lerp(open, 1.0, crisp)));
        lay(
            &mut shares,
            ROCK,
            if soil_m.is_nan() { by_slope } else { lerp(by_slope, by_soil, crisp / CRISPEST) },
        );
        let snow = clamp(snow, 0.0, 1.0) * (1.0 - 0.75 * smoothstep(0.55, 1.0, slope));
        lay(&mut shares, SNOW, if depth_m > 0.0 { 0.0 } else { snow });
        shares
    }

    /// The mean over the land around a sample.
    #[inline]
    fn by_biome(&self, biomes: &Raster, x: usize, y: usize) -> Option<Shares> {
        if let Some(index) = sole_biome(biomes, x, y) {
            return self.covers.get(index).filter(|_| index >= WATERS).copied();
        }
        let (mut sum, mut count) = ([0.0; COUNT], 0.0);
        for &index in (y..y + 3).flat_map(|y| &biomes.row(y)[x..x + 3]) {
            if let Some(cover) =
                self.covers.get(index as usize).filter(|_| index as usize >= WATERS)
            {
                (0..COUNT).for_each(|material| sum[material] += cover[material]);
                count += 1.0;
            }
        }
        (count > 0.0).then(|| sum.map(|sum| sum / count))
    }

    /// Woods and meadows, then pasture, then stones.
    #[inline]
    fn by_height(&self, z: f32, patches: f32) -> Shares {
        let [low_m, high_m] = self.range_m;
        let up = (z - low_m) / max(high_m - low_m, 2.0 * LEAST_SPAN_M) + 0.06 * patches;
        let mut shares = [0.0; COUNT];
        shares[FOREST] = lerp(0.6, 0.0, smoothstep(0.35, 0.6, up));
        shares[GRASS] = 1.0 - shares[FOREST];
        lay(&mut shares, GRAVEL, 0.9 * smoothstep(0.6, 0.85, up));
        lay(&mut shares, DIRT, self.dryness);
        shares
    }
}
