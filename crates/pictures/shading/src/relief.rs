//! Shaded, coloured relief with water, after the Swiss manner: warm light, cool shadow (Imhof 1982).

use crate::Sun;
use crate::materials::{self, MATERIALS, Shares};
use crate::strokes::{self, FRINGE};
use landwright_core::maths::{clamp, lerp, max, smoothstep};
use landwright_core::{Grid, Raster, Rect, SegmentIndex};
use landwright_terrain::surface::{Neighbourhood, Patches};
use rayon::prelude::*;

pub(crate) type Colour = [f32; 3];

pub(crate) const fn rgb(hex: u32) -> Colour {
    [(hex >> 16) as f32 / 255.0, (hex >> 8 & 255) as f32 / 255.0, (hex & 255) as f32 / 255.0]
}

/// From the lowest land to the highest, evenly spaced.
const LAND: [Colour; 7] = [
    rgb(0x7fa062),
    rgb(0x86a263),
    rgb(0x9ba96c),
    rgb(0xb0ad7b),
    rgb(0xb5a585),
    rgb(0xb3a696),
    rgb(0xc9c3ba),
];
/// The same, in a desert.
const DRY_LAND: [Colour; 7] = [
    rgb(0xa88f6a),
    rgb(0xb98a62),
    rgb(0xbd7b55),
    rgb(0xc9906a),
    rgb(0xc08259),
    rgb(0xd2aa7f),
    rgb(0xc4b58c),
];
/// By the root of the depth, from the shore to the deep.
const SEA: [Colour; 5] =
    [rgb(0x9cd0d2), rgb(0x66adc4), rgb(0x448cb4), rgb(0x336f9f), rgb(0x2a5a8a)];
const FRESH_WATER: Colour = rgb(0x3f86bd);
const ROCK: Colour = rgb(0x9d9184);
const SNOW: Colour = rgb(0xf4f6f8);
/// Multiplies the ground's colour where no sun reaches, and where the sun strikes it squarely.
const SHADOW: Colour = [0.33, 0.38, 0.50];
const SUNLIT: Colour = [1.27, 1.22, 1.12];

/// The first indices of a palette are those of water.
pub(crate) const WATERS: usize = 2;
/// Low country keeps the colours of lowland: the ramp spans at least this.
pub(crate) const LEAST_SPAN_M: f32 = 700.0;
const BAND_ROWS: usize = 32;

#[inline(always)]
fn mix(a: Colour, b: Colour, share: f32) -> Colour {
    [lerp(a[0], b[0], share), lerp(a[1], b[1], share), lerp(a[2], b[2], share)]
}

/// Unknown rock has no tint.
#[inline(always)]
fn tinted(colour: Colour, tint: Colour, share: f32) -> Colour {
    let own = |channel: usize| {
        colour[channel] * (1.0 + share * if tint[channel].is_nan() { 0.0 } else { tint[channel] })
    };
    [own(0), own(1), own(2)]
}

#[inline(always)]
fn ramp(colours: &[Colour], share: f32) -> Colour {
    let position = clamp(share, 0.0, 0.9999) * (colours.len() - 1) as f32;
    let index = position as i32;
    mix(colours[index as usize], colours[index as usize + 1], position - index as f32)
}

/// To clear them takes long enough to share.
pub(crate) fn blanks(count: usize, width: usize, height: usize) -> Vec<Raster> {
    (0..count).into_par_iter().map(|_| Raster::filled(width, height, 0.0)).collect()
}

/// Of three channels with a halo of one.
#[inline(always)]
fn inner([red, green, blue]: [&Raster; 3], x: usize, y: usize) -> Colour {
    [red.at(x + 1, y + 1), green.at(x + 1, y + 1), blue.at(x + 1, y + 1)]
}

/// The biome of an inner sample, if all its neighbours have the same.
#[inline(always)]
pub(crate) fn sole_biome(biomes: &Raster, x: usize, y: usize) -> Option<usize> {
    let (own, mut is_sole) = (biomes.at(x + 1, y + 1), true);
    for y in y..y + 3 {
        let row = &biomes.row(y)[x..x + 3];
        is_sole &= (row[0] == own) & (row[1] == own) & (row[2] == own);
    }
    is_sole.then_some(own as u8 as usize)
}

/// The look of a relief picture.
#[derive(Clone)]
pub struct Relief {
    /// The heights of the lowest and the highest land.
    pub range_m: [f32; 2],
    /// The colours of the biomes. If there are none, the land is coloured by its height.
    pub palette: Vec<[u8; 4]>,
    /// The depth at which the sea has its darkest colour.
    pub deep_m: f32,
    /// From 0 for green land to 1 for desert.
    pub dryness: f32,
    /// Multiplies slopes for the shading.
    pub exaggeration: f32,
    pub sun: Sun,
}

impl Relief {
    /// Red, green, blue and opacity on `grid`. The rasters have a halo of one sample.
    pub fn paint(
        &self,
        grid: &Grid,
        [heights, water, sea, snow, biomes, tint @ ..]: [&Raster; 8],
        rivers: Option<&SegmentIndex>,
    ) -> Vec<Raster> {
        self.paint_over(grid, [heights, water, sea], rivers, |x, y, patch| {
            let bare = self.bare(biomes, heights.at(x + 1, y + 1), x, y);
            self.covered([bare, inner(tint, x, y)], patch.slope(), max(0.0, snow.at(x + 1, y + 1)))
        })
    }

    /// The ground's own red, green and blue, from the shares of the materials. The rasters have a halo of one sample.
    pub fn albedo(
        &self,
        [heights, biomes, tint @ ..]: [&Raster; 5],
        shares: &[&Raster],
    ) -> Vec<Raster> {
        let (width, height) = (heights.width - 2, heights.height - 2);
        let colour = |cell: usize| {
            let (x, y) = (cell % width, cell / width);
            let bare = self.bare(biomes, heights.at(x + 1, y + 1), x, y);
            let shares: Shares = std::array::from_fn(|material| shares[material].at(x + 1, y + 1));
            // Plants take the country's own colour, and so does the ground where nothing is green.
            let barren = smoothstep(0.0, -0.06, bare[1] - bare[0]);
            let colour = (0..materials::COUNT).fold([0.0; 3], |sum, index| {
                let (material, share) = (&MATERIALS[index], shares[index]);
                let [green, dry] = material.local;
                // In a desert, no lichen greys the rock.
                let dry = lerp(dry, 0.95, self.dryness * f32::from(index == materials::ROCK));
                let own = mix(material.colour, bare, lerp(green, dry, barren));
                [sum[0] + share * own[0], sum[1] + share * own[1], sum[2] + share * own[2]]
            });
            let stony = shares[materials::ROCK]
                + shares[materials::GRAVEL]
                + barren * shares[materials::DIRT];
            tinted(colour, inner(tint, x, y), stony)
        };
        let colours: Vec<Colour> = (0..width * height).into_par_iter().map(colour).collect();
        (0..3)
            .map(|channel| Raster::from_fn(width, height, |x, y| colours[y * width + x][channel]))
            .collect()
    }

    /// As [`Self::paint`], in given colours.
    pub fn paint_in(
        &self,
        grid: &Grid,
        [heights, water, sea, snow, colour @ ..]: [&Raster; 7],
        rivers: Option<&SegmentIndex>,
    ) -> Vec<Raster> {
        self.paint_over(grid, [heights, water, sea], rivers, |x, y, _| {
            (inner(colour, x, y), snow.at(x + 1, y + 1))
        })
    }

    /// `ground` gives the colour of an inner sample, and its share of snow.
    fn paint_over(
        &self,
        grid: &Grid,
        [heights, water, sea]: [&Raster; 3],
        rivers: Option<&SegmentIndex>,
        ground: impl Fn(usize, usize, &Neighbourhood) -> (Colour, f32) + Sync,
    ) -> Vec<Raster> {
        let (width, pixel_m) = (grid.rect.width, grid.spacing_m() as f32);
        let mut channels: [Raster; 4] =
            blanks(4, width, grid.rect.height).try_into().expect("there are four");
        let [red, green, blue, opacity] =
            channels.each_mut().map(|channel| channel.values.par_chunks_mut(BAND_ROWS * width));
        (red, green, blue, opacity).into_par_iter().enumerate().for_each(
            |(band, (red, green, blue, opacity))| {
                let (top, rows) = (band * BAND_ROWS, red.len() / width);
                let band =
                    grid.with_rect(Rect { y: grid.rect.y + top as i64, height: rows, ..grid.rect });
                let strokes = rivers.map(|rivers| strokes::distances(rivers, &band));
                for y in top..top + rows {
                    let patches = Patches::of_row(heights, pixel_m, y);
                    for x in 0..width {
                        let patch = patches.at(x);
                        let pixel = (y - top) * width + x;
                        let (z, depth_m) = (heights.at(x + 1, y + 1), water.at(x + 1, y + 1));
                        if !z.is_nan() {
                            let to_stroke =
                                strokes.as_ref().map_or(FRINGE, |strokes| strokes[pixel]);
                            // Water on every side is a lake, even beside a river's stroke.
                            let is_open = to_stroke < FRINGE
                                && depth_m > 0.0
                                && (y..y + 3)
                                    .flat_map(|y| &water.row(y)[x..x + 3])
                                    .filter(|&&depth_m| depth_m > 0.0)
                                    .count()
                                    > 6;
                            let to_stroke = if is_open { FRINGE } else { to_stroke };
                            let ground = || ground(x, y, &patch);
                            let colour = self.pixel(
                                &patch,
                                pixel_m,
                                [z, depth_m, sea.at(x + 1, y + 1), to_stroke],
                                ground,
                            );
                            [red[pixel], green[pixel], blue[pixel]] = [
                                clamp(colour[0], 0.0, 1.0),
                                clamp(colour[1], 0.0, 1.0),
                                clamp(colour[2], 0.0, 1.0),
                            ];
                            opacity[pixel] = 1.0;
                        }
                    }
                }
            },
        );
        channels.into()
    }

    #[inline(always)]
    fn pixel(
        &self,
        patch: &Neighbourhood,
        pixel_m: f32,
        [z, depth_m, on_sea, to_stroke]: [f32; 4],
        ground: impl Fn() -> (Colour, f32),
    ) -> Colour {
        let [east, north] = patch.gradient();
        let gradient = [east * self.exaggeration, north * self.exaggeration];
        let light = self.sun.light(gradient) / max(self.sun.on_the_level(), 0.1);
        let land = || Self::lit(ground(), light);
        if on_sea > 0.0 && depth_m > 0.0 && to_stroke >= FRINGE {
            let ([red, green, blue], glint) =
                (ramp(&SEA, (depth_m / self.deep_m).sqrt()), lerp(1.0, light, 0.12));
            let sea = [red * glint, green * glint, blue * glint];
            // The share of a shore pixel that lies above the water softens the coast.
            let dry = 0.5 + z / (patch.slope() * pixel_m + 1e-6);
            return if dry > 0.0 && patch.slope() > 1e-4 { mix(sea, land(), dry) } else { sea };
        }
        // A river's own wet cells would show as steps, so its stroke stands for them.
        let is_lake = depth_m > 0.0 && to_stroke >= FRINGE;
        let water = mix(FRESH_WATER, SEA[3], smoothstep(5.0, 80.0, depth_m));
        let (colour, snow) = ground();
        mix(
            Self::lit((colour, snow), light),
            water,
            if is_lake { 1.0 } else { clamp(0.5 - to_stroke, 0.0, 1.0) * (1.0 - snow) },
        )
    }

    /// The land's colour without rock or snow.
    #[inline(always)]
    fn bare(&self, biomes: &Raster, z: f32, x: usize, y: usize) -> Colour {
        let tint = self.by_height(z);
        self.blend(biomes, x, y).map_or(tint, |colour| mix(colour, tint, Self::tint_share(colour)))
    }

    /// The colour of the land's biomes around a sample, whose own counts most.
    #[inline]
    fn blend(&self, biomes: &Raster, x: usize, y: usize) -> Option<Colour> {
        self.palette.first()?;
        if let Some(index) = sole_biome(biomes, x, y) {
            let &[red, green, blue, _] = self.palette.get(index).filter(|_| index >= WATERS)?;
            return Some([
                f32::from(red) / 255.0,
                f32::from(green) / 255.0,
                f32::from(blue) / 255.0,
            ]);
        }
        let (mut sum, mut total) = ([0.0; 3], 0.0);
        for (row, row_weight) in [(y, 1.0), (y + 1, 1.5), (y + 2, 1.0)] {
            for (&index, weight) in biomes.row(row)[x..x + 3].iter().zip([1.0, 1.5, 1.0]) {
                if let Some(colour) =
                    self.palette.get(index as usize).filter(|_| index as usize >= WATERS)
                {
                    (0..3).for_each(|channel| {
                        sum[channel] += f32::from(colour[channel]) * weight * row_weight
                    });
                    total += 255.0 * weight * row_weight;
                }
            }
        }
        (total > 0.0).then(|| sum.map(|sum| sum / total))
    }

    /// Green biomes take some of the height's colour, which keeps the relief readable.
    #[inline]
    fn tint_share([red, green, _]: Colour) -> f32 {
        0.3 * smoothstep(0.0, 0.08, green - red)
    }

    #[inline(always)]
    fn by_height(&self, z: f32) -> Colour {
        let share = (z - self.range_m[0]) / max(self.range_m[1] - self.range_m[0], LEAST_SPAN_M);
        let ground = ramp(&LAND, share);
        if self.dryness > 0.0 { mix(ground, ramp(&DRY_LAND, share), self.dryness) } else { ground }
    }

    /// With rock on steep ground, and snow on the rest. Also gives the share of snow.
    #[inline(always)]
    fn covered(&self, [ground, tint]: [Colour; 2], slope: f32, snow: f32) -> (Colour, f32) {
        let steep = smoothstep(0.45, 1.0, slope);
        let ground = mix(ground, ROCK, 0.8 * (1.0 - self.dryness) * steep);
        let ground = tinted(
            ground,
            tint,
            lerp(0.8 * steep, 0.55 * smoothstep(-0.1, 0.4, slope), self.dryness),
        );
        let snow = snow * (1.0 - 0.75 * smoothstep(0.55, 1.0, slope));
        (mix(ground, SNOW, snow), snow)
    }

    #[inline(always)]
    fn lit((colour, snow): (Colour, f32), light: f32) -> Colour {
        let tint = if light < 1.0 {
            mix(SHADOW, [1.0; 3], light)
        } else {
            mix([1.0; 3], SUNLIT, (light - 1.0) * 2.4 * (1.0 - 0.8 * snow))
        };
        [colour[0] * tint[0], colour[1] * tint[1], colour[2] * tint[2]]
    }
}
