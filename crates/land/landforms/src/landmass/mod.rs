//! Land of a given shape. Belts of raised crust carry both its ranges and its outline, so that the one explains the other.
//!
//! Each place lies some number of a belt's widths from it. Noise multiplies that number, and so frays the coast
//! without cutting the belt. The nearest places are land, as many as the share asks for.

mod chart;
mod scattered;
mod skeleton;

use crate::Cells;
use chart::{Chart, remoteness};
use landwright_core::hash::{self, Dice};
use landwright_core::maths::{lerp, max, min, smoothstep};
use landwright_core::{Grid, Point, Raster, Result};
use landwright_field::{Field, Resampling, named};
use landwright_graph::Context;
use landwright_terrain::Topology;
use landwright_terrain::distance::signed;
use skeleton::{REEF, Skeleton};

/// The world for which the heights and the rates below hold, and its cells.
const USUAL_ACROSS_M: f64 = 61_440.0;
const USUAL_CELL_M: f64 = 240.0;

/// Relief grows as these powers of the width: of a smaller world, and of a larger one.
const RELIEF_POWERS: [f64; 2] = [0.55, 0.25];

/// Before erosion, far from the coast: the height of the plains, what ranges add to it, and the depth of the sea.
const PLAINS_M: f32 = 480.0;
const RANGES_M: f32 = 480.0;
const DEEPS_M: f32 = 800.0;

/// Each is half reached so far from the coast, in halves of the map.
const COASTAL: f32 = 0.3;

/// An atoll has this share of the relief, and its lagoon that of the depth.
const ATOLL: (f32, f32) = (0.02, 0.04);

/// The yearly rise of the plains, and what ranges add to it.
const UPLIFT_M: [f32; 2] = [0.0006, 0.0042];

/// The erodibility of the usual cells for an area exponent of 0.34, and the power of a cell's width that keeps the forms alike.
const ERODIBILITY: (f32, f64) = (2.1e-4, 0.32);

/// A range rises over this share of the land, on each side of its foot.
const FRONT: f32 = 0.14;

/// The outline is larger by this share of the land or the sea, whichever is less, so that the sea can later rise into the valleys.
const DROWNED: f32 = 0.07;

/// How far belts are bent, in halves of the map, and the power to which noise frays the coast.
const BENDING: f32 = 0.13;
const FRAYING: f32 = 0.7;

/// Land within the sea keeps out of the corners, which count as if they lay this much nearer.
const CORNER: f32 = 0.82;

/// The least and the greatest latitude that a seed chooses, and the metres in a degree.
const LATITUDES: [f64; 2] = [36.0, 54.0];
const DEGREE_M: f32 = 111_200.0;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Shape {
    Island,
    Archipelago,
    Continents,
    Peninsula,
    Isthmus,
    InlandSea,
    Mainland,
    Atoll,
    Landlocked,
}

impl Shape {
    fn usual_share(self) -> f32 {
        match self {
            Self::Atoll => 0.1,
            Self::Archipelago => 0.2,
            Self::Island => 0.28,
            Self::Continents | Self::Peninsula => 0.33,
            Self::Isthmus => 0.48,
            Self::Mainland => 0.66,
            Self::InlandSea => 0.78,
            Self::Landlocked => 1.0,
        }
    }

    /// Falls from 1 to 0 toward the places that its bodies must leave free.
    fn room(self, [x, y]: [f32; 2], fraying: f32) -> f32 {
        // Only the outermost cells are barred for certain, so that no coast runs along the edge for long.
        let within = |out: f32| smoothstep(1.0, min(0.78 + 0.3 * fraying, 0.94), out);
        let all_round = within(x.abs()) * within(y.abs()) * within(CORNER * (x * x + y * y).sqrt());
        match self {
            Self::Peninsula => lerp(1.0, within(x.abs()) * within(y), smoothstep(-0.8, -0.35, y)),
            Self::Isthmus => lerp(1.0, within(x.abs()), smoothstep(0.7, 0.2, y.abs())),
            Self::Mainland => within(y),
            // The rim must not pinch its ring.
            Self::Atoll => {
                smoothstep(1.0, 0.9, max(x.abs(), y.abs()))
                    * smoothstep(0.08, 0.3, (x * x + y * y).sqrt())
            }
            _ => all_round,
        }
    }
}

/// The node `landmass` describes these.
pub struct Landmass {
    pub shape: Shape,
    pub land_share: Option<f32>,
    pub mountains: f32,
    pub bias: Field,
    pub own: Option<Field>,
    pub seed: u64,
}

/// The outputs of that node.
pub struct Raised {
    pub height: Field,
    pub uplift: Field,
    pub erodibility: Field,
    pub ranges: Field,
    pub latitude: Field,
    pub land_share: Field,
    pub outline: Field,
}

/// The cells across a world of this width, where the recipe names none. The ladder makes better forms on finer ones.
pub fn usual_resolution(across_m: f64) -> f64 {
    (across_m / 60.0).round().clamp(48.0, 256.0)
}

/// Some of the values, in order: enough to tell what share of all lies below any other.
fn ranked(values: impl Iterator<Item = f32>, count: usize) -> Vec<f32> {
    // An odd stride does not fall in step with the rows.
    let mut some = Vec::from_iter(values.step_by((count / 5000) | 1));
    some.sort_unstable_by(f32::total_cmp);
    some
}

impl Landmass {
    fn share(&self) -> f32 {
        self.land_share
            .filter(|_| self.shape != Shape::Landlocked)
            .unwrap_or(self.shape.usual_share())
    }

    /// Multiplies the heights of a land of this width.
    fn relief(across_m: f64) -> f32 {
        let size = across_m / USUAL_ACROSS_M;
        libm::pow(size, RELIEF_POWERS[usize::from(size > 1.0)]) as f32
    }

    /// For a bounded, flat world.
    pub fn raise(self, grid: Grid, cx: &Context) -> Result<Raised> {
        let (shape, extent_m, mut dice) = (
            if self.own.is_some() { Shape::Landlocked } else { self.shape },
            cx.frame.extent_m,
            Dice(hash::derive(self.seed, 0)),
        );
        let mut share = self.share();
        let across_m = (extent_m[0] * extent_m[1]).sqrt();
        let noise = |draw, wavelength: f64, octaves, gain| {
            cx.own_noise((self.seed, draw), wavelength * across_m, octaves, gain)
        };
        let (rock, lumps) = (noise(1, 0.1, 5, 0.85), noise(2, 0.23, 4, 0.6));
        let fraying = noise(3, 0.3, 7, 0.62) * (noise(4, 0.8, 1, 0.5) * 0.6 + 1.0);
        let swelling = noise(5, 0.45, 3, 0.5) + self.bias;
        let fields =
            [noise(6, 0.5, 3, 0.45), noise(7, 0.5, 3, 0.45), fraying, swelling, rock, lumps];
        let samples = grid.sample(&fields, cx)?;
        let [east, north, fraying, swelling, rock, lumps] =
            named(&samples).0.each_ref().map(|raster| &raster.values);

        // A rising sea would breach an atoll.
        let outline =
            share + if shape == Shape::Atoll { 0.0 } else { DROWNED * min(share, 1.0 - share) };
        let covered = if shape == Shape::InlandSea { 1.0 - outline } else { outline };
        let skeleton = Skeleton::new(shape, covered.into(), &mut dice);
        let (turning, (width, height)) = (dice.below(8), (grid.rect.width, grid.rect.height));
        let places = Vec::from_iter((0..height).flat_map(|y| {
            (0..width).map(move |x| placed(grid.position_of(x, y), extent_m, turning))
        }));
        // Bending squeezes land too, and would part a reef.
        let bending = if shape == Shape::Atoll { 0.45 * BENDING } else { BENDING };
        let bent = |cell: usize| {
            [places[cell][0] + bending * east[cell], places[cell][1] + bending * north[cell]]
        };
        let is_shown = |cell: &usize| places[*cell].iter().all(|at| at.abs() <= 1.0);
        let of_cells = |value: &(dyn Fn(usize) -> f32 + Sync)| {
            Raster::from_fn(width, height, |x, y| value(y * width + x))
        };

        // From 1 on a belt to 0 on the coast, and below that at sea.
        let mut inland = Raster::filled(width, height, 1.0);
        if let Some(own) = &self.own {
            inland =
                grid.sample_one(own, cx)?.known_or(-1.0).mapped(|value| min(max(value, -1.0), 1.0));
            let shown = Vec::from_iter(
                (0..places.len()).filter(is_shown).map(|cell| inland.values[cell] > 0.0),
            );
            share =
                shown.iter().filter(|&&is_land| is_land).count() as f32 / shown.len().max(1) as f32;
        } else if shape != Shape::Landlocked {
            let bodies = Vec::from_iter(skeleton.bodies.iter().map(|belts| Chart::new(belts)));
            let [south, north] = skeleton.backs.map(|back| back as f32);
            // A mainland's coast lies so far from its belt that the usual power would shatter it, and a reef is too thin for it.
            let power = FRAYING
                * match shape {
                    Shape::Mainland => 0.55,
                    Shape::Atoll => 0.3,
                    _ => 1.0,
                };
            let mut far = of_cells(&|cell| {
                let [x, y] = bent(cell);
                let widths = remoteness(&bodies, [x, min(max(y, south), north)]) + 1e-3;
                widths * libm::expf(power * fraying[cell])
                    / (shape.room(places[cell], fraying[cell]) + 1e-6)
            });
            if !matches!(shape, Shape::Atoll | Shape::InlandSea) {
                // What the sea cannot reach is a low plain.
                far = grid.filled(cx.engine.cpu, &far.mapped(|far| -far)).mapped(|far| -far);
            }
            let all = ranked(
                (0..places.len()).filter(is_shown).map(|cell| far.values[cell]),
                places.len(),
            );
            let coast = all.get((covered * all.len() as f32) as usize).copied().unwrap_or(f32::MAX);
            let side = if shape == Shape::InlandSea { -1.0 } else { 1.0 };
            inland = far.mapped(|far| side * max(1.0 - far / coast, -1.0));
        }
        let is_land = Vec::from_iter(inland.values.iter().map(|&inland| inland > 0.0));
        let (cells, half_m) = (signed(width, height, &is_land), 0.5 * across_m as f32);
        // Whole cells would show in the coast, and a thin cape would be as high as a wide land, by either measure alone.
        let away = of_cells(&|cell| {
            let shore = min(cells.values[cell].abs() * grid.spacing_m() as f32 / half_m, 1.0);
            let way =
                (max(inland.values[cell].abs(), shore - 2.0 * grid.spacing_m() as f32 / half_m)
                    * shore)
                    .sqrt();
            way / (way + COASTAL)
        });

        let axes = Chart::new(&skeleton.ranges);
        let crests = of_cells(&|cell| {
            swelling[cell] - 0.45 * min(axes.at(bent(cell)), 3.0) + 1.2 * away.values[cell]
        });
        let all = ranked(
            (0..places.len())
                .filter(|cell| is_shown(cell) && is_land[*cell])
                .map(|cell| crests.values[cell]),
            places.len(),
        );
        let foot = lerp(1.0 + FRONT, -FRONT, self.mountains);
        let ranges = of_cells(&|cell| {
            if !is_land[cell] {
                return 0.0;
            }
            let rank = all.partition_point(|&other| other < crests.values[cell]) as f32
                / all.len().max(1) as f32;
            smoothstep(foot - FRONT, foot + FRONT, rank) * (0.7 + 0.3 * rank)
        });

        let scale = Self::relief(across_m);
        let relief = scale
            * dice.within(0.88, 1.2) as f32
            * if shape == Shape::Atoll { ATOLL.0 } else { 1.0 };
        let heights = of_cells(&|cell| {
            let (away, [x, y]) = (away.values[cell], bent(cell));
            if is_land[cell] {
                let range_m = RANGES_M
                    * ranges.values[cell]
                    * (1.0 + 0.3 * rock[cell])
                    * min(0.3 + 3.0 * away, 1.0);
                return relief * (PLAINS_M * away * (1.0 + 0.5 * lumps[cell]) + range_m) + 0.01;
            }
            let open = if shape == Shape::Atoll {
                smoothstep(0.9, 1.3, (x * x + y * y).sqrt() / REEF as f32)
            } else {
                1.0
            };
            -scale * DEEPS_M * away * lerp(ATOLL.1, 1.0, open) - 0.01
        });
        let softness =
            ERODIBILITY.0 * libm::pow(grid.spacing_m() / USUAL_CELL_M, ERODIBILITY.1) as f32;
        let erodibility = of_cells(&|cell| softness * (1.0 + 0.15 * rock[cell]));
        let [height, ranges, erodibility] = [heights, ranges, erodibility]
            .map(|raster| grid.field(raster.into(), Resampling::Smooth, cx));
        let middle = dice.within(LATITUDES[0], LATITUDES[1]) as f32;
        Ok(Raised {
            height,
            uplift: (&ranges * UPLIFT_M[1] + UPLIFT_M[0]) * relief,
            erodibility,
            ranges: ranges.clamp(0.0, 1.0),
            latitude: ((Field::position(1) - 0.5 * extent_m[1] as f32) / DEGREE_M + middle)
                .clamp(-85.0, 85.0),
            land_share: share.into(),
            outline: grid.field(inland.into(), Resampling::Smooth, cx),
        })
    }
}

/// A position in the skeleton's square, which lies on the map in one of eight ways.
fn placed(position_m: Point, extent_m: [f64; 2], turning: usize) -> [f32; 2] {
    let sign = |axis: usize| if turning >> axis & 1 == 0 { 1.0 } else { -1.0 };
    let [x, y] =
        [0, 1].map(|axis| sign(axis) * (2.0 * position_m[axis] / extent_m[axis] - 1.0) as f32);
    if turning < 4 { [x, y] } else { [y, x] }
}
