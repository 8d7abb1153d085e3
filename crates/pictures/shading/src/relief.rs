//! Shaded, coloured relief with water, after the Swiss manner: warm light, cool shadow (Imhof 1982).

use crate::Sun;
use crate::materials::{self, COUNT, MATERIALS, Shares};
use crate::palette::BiomeColours;
use crate::runs::{Lanes, RUN, Run, in_lane, in_runs, lanes, set_lane};
use crate::strokes::{self, FRINGE};
use fearless_simd::dispatch;
use landwright_core::maths::{clamp, lerp, max, smoothstep};
use landwright_core::{Cpu, Grid, Raster, Rect, SegmentIndex};
use std::ops::Range;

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

/// Low country keeps the colours of lowland: the ramp spans at least this.
pub(crate) const LEAST_SPAN_M: f32 = 700.0;

#[inline(always)]
fn mix(a: Colour, b: Colour, share: f32) -> Colour {
    [lerp(a[0], b[0], share), lerp(a[1], b[1], share), lerp(a[2], b[2], share)]
}

/// Unknown rock has no tint.
#[inline(always)]
fn tinted(colour: Colour, tint: Colour, share: f32) -> Colour {
    let mut tinted = colour;
    for channel in 0..3 {
        tinted[channel] *= 1.0 + share * if tint[channel].is_nan() { 0.0 } else { tint[channel] };
    }
    tinted
}

/// Unlike an `if` on whole colours, this runs on vectors.
#[inline(always)]
fn either(is_first: bool, a: Colour, b: Colour) -> Colour {
    let own = std::hint::select_unpredictable::<f32>;
    [own(is_first, a[0], b[0]), own(is_first, a[1], b[1]), own(is_first, a[2], b[2])]
}

#[inline(always)]
fn ramp<const N: usize>(colours: &[Colour; N], share: f32) -> Colour {
    let position = clamp(share, 0.0, 0.9999) * (N - 1) as f32;
    let (mut from, mut to, mut start) = (colours[0], colours[1], 0.0);
    for index in 1..N - 1 {
        let is_past = position >= index as f32;
        from = either(is_past, colours[index], from);
        to = either(is_past, colours[index + 1], to);
        start += f32::from(is_past);
    }
    mix(from, to, position - start)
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
        (grid, cpu): (&Grid, Cpu),
        [heights, water, sea, snow, biomes, tint @ ..]: [&Raster; 8],
        rivers: Option<&SegmentIndex>,
    ) -> Vec<Raster> {
        in_runs(heights, |rows| {
            let colours = BiomeColours::new(&self.palette, biomes, rows.clone());
            let waters = Waters::new([heights, water, sea], rivers, grid, rows);
            move |run: Run| {
                dispatch!(cpu.0, _ => {
                    let shape = run.shape(heights, waters.pixel_m);
                    let ([z, snow], tint) = (run.of([heights, snow]), run.of(tint));
                    let (bare, mut ground) = (self.bare(&colours.around(run), &z), [[0.0; RUN]; 4]);
                    for lane in 0..RUN {
                        let colours = [in_lane(&bare, lane), in_lane(&tint, lane)];
                        let covered = self.covered(colours, shape[2][lane], max(0.0, snow[lane]));
                        set_lane(&mut ground, lane, covered);
                    }
                    self.pixels(run, &shape, &ground, &waters)
                })
            }
        })
    }

    /// As [`Self::paint`], in given colours.
    pub fn paint_in(
        &self,
        (grid, cpu): (&Grid, Cpu),
        [heights, water, sea, snow, red, green, blue]: [&Raster; 7],
        rivers: Option<&SegmentIndex>,
    ) -> Vec<Raster> {
        in_runs(heights, |rows| {
            let waters = Waters::new([heights, water, sea], rivers, grid, rows);
            move |run: Run| {
                dispatch!(cpu.0, _ => {
                    let ground = run.of([red, green, blue, snow]);
                    self.pixels(run, &run.shape(heights, waters.pixel_m), &ground, &waters)
                })
            }
        })
    }

    /// The ground's own red, green and blue, from the shares of the materials. The rasters have a halo of one sample.
    pub fn albedo(
        &self,
        cpu: Cpu,
        [heights, biomes, tint @ ..]: [&Raster; 5],
        shares: [&Raster; COUNT],
    ) -> Vec<Raster> {
        in_runs(heights, |rows| {
            let colours = BiomeColours::new(&self.palette, biomes, rows);
            move |run: Run| {
                dispatch!(cpu.0, _ => {
                    let ([z], tint, shares) = (run.of([heights]), run.of(tint), run.of(shares));
                    let (bare, mut albedo) = (self.bare(&colours.around(run), &z), [[0.0; RUN]; 3]);
                    for lane in 0..RUN {
                        let colours = [in_lane(&bare, lane), in_lane(&tint, lane)];
                        set_lane(&mut albedo, lane, self.mixture(colours, in_lane(&shares, lane)));
                    }
                    albedo
                })
            }
        })
    }

    /// The colour of some materials, in a country and on a rock.
    #[inline(always)]
    fn mixture(&self, [bare, tint]: [Colour; 2], shares: Shares) -> Colour {
        // Plants take the country's own colour, and so does the ground where nothing is green.
        let (barren, mut sum) = (smoothstep(0.0, -0.06, bare[1] - bare[0]), [0.0; 3]);
        for index in 0..COUNT {
            let (material, share) = (&MATERIALS[index], shares[index]);
            let [green, dry] = material.local;
            // In a desert, no lichen greys the rock.
            let dry = lerp(dry, 0.95, self.dryness * f32::from(index == materials::ROCK));
            let own = mix(material.colour, bare, lerp(green, dry, barren));
            sum = [sum[0] + share * own[0], sum[1] + share * own[1], sum[2] + share * own[2]];
        }
        let stony =
            shares[materials::ROCK] + shares[materials::GRAVEL] + barren * shares[materials::DIRT];
        tinted(sum, tint, stony)
    }

    /// `ground` is the land's colour, and its share of snow.
    #[inline(always)]
    fn pixels(
        &self,
        run: Run,
        shape: &[Lanes; 4],
        ground: &[Lanes; 4],
        waters: &Waters,
    ) -> [Lanes; 4] {
        let (facts, mut pixels) = (waters.of(run), [[0.0; RUN]; 4]);
        for lane in 0..RUN {
            let facts = in_lane(&facts, lane);
            let [red, green, blue] =
                self.pixel(in_lane(shape, lane), waters.pixel_m, facts, in_lane(ground, lane));
            let colour = [clamp(red, 0.0, 1.0), clamp(green, 0.0, 1.0), clamp(blue, 0.0, 1.0)];
            let is_known = !facts[0].is_nan();
            let [red, green, blue] = either(is_known, colour, [0.0; 3]);
            set_lane(&mut pixels, lane, [red, green, blue, f32::from(is_known)]);
        }
        pixels
    }

    #[inline(always)]
    fn pixel(
        &self,
        [east, north, slope, _]: [f32; 4],
        pixel_m: f32,
        [z, depth_m, on_sea, to_stroke]: [f32; 4],
        [red, green, blue, snow]: [f32; 4],
    ) -> Colour {
        let gradient = [east * self.exaggeration, north * self.exaggeration];
        let light = self.sun.light(gradient) / max(self.sun.on_the_level(), 0.1);
        let land = Self::lit([red, green, blue], snow, light);
        let ([red, green, blue], glint) =
            (ramp(&SEA, (depth_m / self.deep_m).sqrt()), lerp(1.0, light, 0.12));
        let sea = [red * glint, green * glint, blue * glint];
        // The share of a shore pixel that lies above the water softens the coast.
        let dry = 0.5 + z / (slope * pixel_m + 1e-6);
        let sea = either((dry > 0.0) & (slope > 1e-4), mix(sea, land, dry), sea);
        // A river's own wet cells would show as steps, so its stroke stands for them.
        let is_still = (depth_m > 0.0) & (to_stroke >= FRINGE);
        let wet = if is_still { 1.0 } else { clamp(0.5 - to_stroke, 0.0, 1.0) * (1.0 - snow) };
        let fresh = mix(FRESH_WATER, SEA[3], smoothstep(5.0, 80.0, depth_m));
        either(is_still & (on_sea > 0.0), sea, mix(land, fresh, wet))
    }

    /// The land's colour without rock or snow.
    #[inline(always)]
    fn bare(&self, biomes: &[Lanes; 3], z: &Lanes) -> [Lanes; 3] {
        let mut bare = [[0.0; RUN]; 3];
        for (lane, &z) in z.iter().enumerate() {
            let (biome, tint) = (in_lane(biomes, lane), self.by_height(z));
            // Green biomes take some of the height's colour, which keeps the relief readable.
            let share = 0.3 * smoothstep(0.0, 0.08, biome[1] - biome[0]);
            set_lane(&mut bare, lane, either(biome[0].is_nan(), tint, mix(biome, tint, share)));
        }
        bare
    }

    #[inline(always)]
    fn by_height(&self, z: f32) -> Colour {
        let share = (z - self.range_m[0]) / max(self.range_m[1] - self.range_m[0], LEAST_SPAN_M);
        let ground = ramp(&LAND, share);
        either(self.dryness > 0.0, mix(ground, ramp(&DRY_LAND, share), self.dryness), ground)
    }

    /// With rock on steep ground, and snow on the rest. Also gives the share of snow.
    #[inline(always)]
    fn covered(&self, [ground, tint]: [Colour; 2], slope: f32, snow: f32) -> [f32; 4] {
        let steep = smoothstep(0.45, 1.0, slope);
        let ground = mix(ground, ROCK, 0.8 * (1.0 - self.dryness) * steep);
        let ground = tinted(
            ground,
            tint,
            lerp(0.8 * steep, 0.55 * smoothstep(-0.1, 0.4, slope), self.dryness),
        );
        let snow = snow * (1.0 - 0.75 * smoothstep(0.55, 1.0, slope));
        let [red, green, blue] = mix(ground, SNOW, snow);
        [red, green, blue, snow]
    }

    #[inline(always)]
    fn lit(colour: Colour, snow: f32, light: f32) -> Colour {
        let sunlit = mix([1.0; 3], SUNLIT, (light - 1.0) * 2.4 * (1.0 - 0.8 * snow));
        let tint = either(light < 1.0, mix(SHADOW, [1.0; 3], light), sunlit);
        [colour[0] * tint[0], colour[1] * tint[1], colour[2] * tint[2]]
    }
}

/// The water on some rows of a picture.
struct Waters<'a> {
    /// The heights, the depths and the sea.
    rasters: [&'a Raster; 3],
    to_strokes: Option<Vec<f32>>,
    top: usize,
    pixel_m: f32,
}

impl<'a> Waters<'a> {
    fn new(
        rasters: [&'a Raster; 3],
        rivers: Option<&SegmentIndex>,
        grid: &Grid,
        rows: Range<usize>,
    ) -> Self {
        let band = Rect { y: grid.rect.y + rows.start as i64, height: rows.len(), ..grid.rect };
        let to_strokes = rivers.map(|rivers| strokes::distances(rivers, &grid.with_rect(band)));
        Self { rasters, to_strokes, top: rows.start, pixel_m: grid.spacing_m() as f32 }
    }

    /// Its rasters, and the distance to a river's stroke.
    #[inline(always)]
    fn of(&self, run: Run) -> [Lanes; 4] {
        let ([z, depth_m, sea], water) = (run.of(self.rasters), self.rasters[1]);
        let Some(to_strokes) = &self.to_strokes else { return [z, depth_m, sea, [FRINGE; RUN]] };
        let mut to_stroke = lanes(&to_strokes[(run.y - self.top) * (water.width - 2) + run.x..]);
        let wet = run.positive_around(water);
        for lane in 0..RUN {
            // Water on every side is a lake, even beside a river's stroke.
            let is_open = (depth_m[lane] > 0.0) & (wet[lane] > 6.0);
            to_stroke[lane] = if is_open { FRINGE } else { to_stroke[lane] };
        }
        [z, depth_m, sea, to_stroke]
    }
}
