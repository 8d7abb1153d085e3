//! The land as nested rings of samples, each with cells twice as wide as the one within it.

mod march;

use crate::Ray;
use glam::{Vec2, Vec3};
use landwright_core::maths::{byte, lerp, max, smoothstep};
use landwright_core::{Grid, Point, Raster, Rect};
use rayon::prelude::*;
use std::sync::Arc;

/// The ground's eight materials, then paving, trodden earth, and the trees that are too far to draw.
pub const COVERS: usize = 11;

/// The cells over which a ring fades into the next.
const FADE: f32 = 48.0;

/// What is known of a ring's cells, with a halo of one.
pub struct Samples {
    pub height_m: Arc<Raster>,
    pub water_m: Arc<Raster>,
    pub covers: Vec<Arc<Raster>>,
    /// The ground's own red, green and blue, in sRGB.
    pub colours: [Arc<Raster>; 3],
}

#[derive(Clone, Copy)]
struct Texel {
    /// The ground's rise toward east and north.
    slopes: Vec2,
    depth_m: f32,
    covers: [u8; COVERS],
    colour: [u8; 3],
}

/// The ground at one place.
#[derive(Clone, Copy, Default)]
pub struct GroundPatch {
    pub slopes: Vec2,
    pub depth_m: f32,
    pub cell_m: f32,
    pub covers: [f32; COVERS],
    /// In sRGB.
    pub colour: Vec3,
}

impl GroundPatch {
    fn add(&mut self, texel: &Texel, cell_m: f32, weight: f32) {
        self.slopes += weight * texel.slopes;
        self.depth_m += weight * texel.depth_m;
        self.cell_m += weight * cell_m;
        self.colour += weight / 255.0 * Vec3::from(texel.colour.map(f32::from));
        self.covers
            .iter_mut()
            .zip(texel.covers)
            .for_each(|(sum, own)| *sum += weight / 255.0 * f32::from(own));
    }
}

pub struct Ring {
    grid: Grid,
    /// Its north-west corner.
    corner: Vec2,
    cell_m: f32,
    /// The size of the detail that its samples hold, which is a cell's unless the ground is level.
    pub grain_m: f32,
    /// The top of the ground or its water, at the cells' corners.
    tops: Raster,
    /// With the halo.
    texels: Vec<Texel>,
    /// The highest top of each cell, of each two by two, and so on.
    peaks: Vec<Raster>,
    /// Whether another ring goes on to the west, north, east and south.
    is_open: [bool; 4],
}

impl Ring {
    /// `origin_m` is the place in the world of the scene's origin.
    pub fn new(
        grid: Grid,
        origin_m: Point,
        Samples { height_m, water_m, covers, colours }: &Samples,
    ) -> Self {
        let ([low, high], cell_m, Rect { width, height, .. }) =
            (grid.bounds_m(), grid.spacing_m() as f32, grid.rect);
        // What lies outside an import's data is level, at 0.
        let ground =
            |x: i64, y: i64| Some(height_m.clamped(x, y)).filter(|z| !z.is_nan()).unwrap_or(0.0);
        let depth = |x: i64, y: i64| max(0.0, water_m.clamped(x, y));
        let tops = Raster::from_fn(width + 1, height + 1, |x, y| {
            let around =
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| (x as i64 + i, y as i64 + j));
            0.25 * around.map(|(x, y)| ground(x, y) + depth(x, y)).iter().sum::<f32>()
        });
        let texel = |at: usize| {
            let (x, y) = ((at % (width + 2)) as i64, (at / (width + 2)) as i64);
            let slopes =
                Vec2::new(ground(x + 1, y) - ground(x - 1, y), ground(x, y - 1) - ground(x, y + 1))
                    / (2.0 * cell_m);
            Texel {
                slopes,
                depth_m: depth(x, y),
                covers: std::array::from_fn(|cover| byte(covers[cover].values[at])),
                colour: colours.each_ref().map(|channel| byte(channel.values[at])),
            }
        };
        let texels = (0..height_m.values.len()).into_par_iter().map(texel).collect();
        let corner = Vec2::new((low[0] - origin_m[0]) as f32, (high[1] - origin_m[1]) as f32);
        Self {
            grid,
            corner,
            cell_m,
            grain_m: cell_m,
            tops,
            texels,
            peaks: Vec::new(),
            is_open: [false; 4],
        }
    }

    /// In cells from its corner.
    fn place(&self, at: Vec2) -> Vec2 {
        (at - self.corner) * Vec2::new(1.0, -1.0) / self.cell_m
    }

    fn size(&self) -> Vec2 {
        Vec2::new(self.grid.rect.width as f32, self.grid.rect.height as f32)
    }

    fn holds(&self, place: Vec2) -> bool {
        place.cmpge(Vec2::ZERO).all() && place.cmple(self.size()).all()
    }

    /// From 0 on an edge that the next ring goes on from, to 1 well within.
    fn weight(&self, place: Vec2) -> f32 {
        let inset = [place.x, place.y, self.size().x - place.x, self.size().y - place.y];
        smoothstep(
            0.0,
            FADE,
            inset
                .into_iter()
                .zip(self.is_open)
                .filter(|(_, is_open)| *is_open)
                .fold(FADE, |least, (own, _)| least.min(own)),
        )
    }

    fn top(&self, place: Vec2) -> f32 {
        self.tops.bilinear([place.x.into(), place.y.into()])
    }

    /// Its cells that a finer ring covers.
    fn under(&self, finer: &Self) -> Rect {
        self.grid.under(&finer.grid).relative_to(&self.grid.rect)
    }

    fn meet(&mut self, coarser: &Self) {
        let (own, size) = (coarser.under(self), coarser.grid.rect);
        self.is_open = [
            own.x > 0,
            own.y > 0,
            own.columns().end < size.width as i64,
            own.rows().end < size.height as i64,
        ];
        self.tops = Raster::from_fn(self.tops.width, self.tops.height, |x, y| {
            let place = Vec2::new(x as f32, y as f32);
            lerp(
                coarser.top(0.5 * place + Vec2::new(own.x as f32, own.y as f32)),
                self.tops.at(x, y),
                self.weight(place),
            )
        });
    }
}

pub struct Terrain {
    /// The finest first.
    rings: Vec<Ring>,
    sea: Option<f32>,
}

impl Terrain {
    /// Each ring must lie on whole cells of the next. `sea` is the depth of the one that goes on beyond the last.
    pub fn new(mut rings: Vec<Ring>, sea: Option<f32>) -> Self {
        for index in (0..rings.len()).rev() {
            let (inner, outer) = rings.split_at_mut(index + 1);
            outer.first().into_iter().for_each(|coarser| inner[index].meet(coarser));
            let hole = index.checked_sub(1).map(|finer| rings[index].under(&rings[finer]));
            rings[index].find_peaks(hole);
        }
        Self { rings, sea }
    }

    /// The top of the ground or its water, unless no ring holds the place.
    pub fn top(&self, at: Vec2) -> Option<f32> {
        self.rings
            .iter()
            .map(|ring| (ring, ring.place(at)))
            .find(|(ring, place)| ring.holds(*place))
            .map(|(ring, place)| ring.top(place))
    }

    pub fn highest(&self) -> f32 {
        self.rings
            .iter()
            .filter_map(|ring| ring.peaks.last())
            .map(|peaks| peaks.values[0])
            .fold(f32::MIN, max)
    }

    pub fn patch(&self, at: Vec2) -> GroundPatch {
        let (mut patch, mut rest) = (GroundPatch::default(), 1.0);
        for ring in &self.rings {
            let place = ring.place(at);
            if rest > 0.0 && ring.holds(place) {
                let (weight, cell) = (rest * ring.weight(place), (place + 0.5).as_ivec2());
                let (share, stride) = (place + 0.5 - cell.as_vec2(), ring.grid.rect.width + 2);
                let shares = [
                    (1.0 - share.x) * (1.0 - share.y),
                    share.x * (1.0 - share.y),
                    (1.0 - share.x) * share.y,
                    share.x * share.y,
                ];
                for (step, share) in [0, 1, stride, stride + 1].into_iter().zip(shares) {
                    patch.add(
                        &ring.texels[cell.y as usize * stride + cell.x as usize + step],
                        ring.grain_m,
                        weight * share,
                    );
                }
                rest -= weight;
            }
        }
        if rest == 1.0 {
            GroundPatch { depth_m: self.sea.unwrap_or(0.0), cell_m: 1.0, ..patch }
        } else {
            patch
        }
    }

    pub(crate) fn hit(&self, ray: &Ray, mut reach: f32) -> Option<f32> {
        let mut nearest = None;
        for ring in &self.rings {
            if let Some(far) = ring.hit(ray, reach) {
                (nearest, reach) = (Some(far), far);
            }
        }
        let to_sea = Some(-ray.from.z / ray.way.z)
            .filter(|far| self.sea.is_some() && (0.0..reach).contains(far));
        to_sea.filter(|&far| self.top(ray.at(far).truncate()).is_none()).or(nearest)
    }

    /// Whether the ground stands between two places.
    pub fn hides(&self, from: Vec3, to: Vec3) -> bool {
        self.hit(&Ray { from, way: (to - from).normalize_or(Vec3::Z) }, from.distance(to)).is_some()
    }
}
