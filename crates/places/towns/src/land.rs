//! The ground that a town is laid on.

use glam::DVec2;
use landwright_core::{Grid, Raster};
use landwright_terrain::distance;
use std::sync::Arc;

/// What is this near to a wet sample is wet at some size.
const SHORE_M: f64 = 2.5;

pub struct TownLand {
    pub grid: Grid,
    pub height_m: Arc<Raster>,
    pub water_m: Arc<Raster>,
    /// Cells to the nearest water, or in water less those to the nearest land.
    inland: Raster,
}

impl TownLand {
    pub fn new(grid: Grid, height_m: Arc<Raster>, water_m: Arc<Raster>) -> Self {
        let (width, height) = (grid.rect.width, grid.rect.height);
        let [to_water, to_land] = [true, false].map(|wanted| {
            let is_wet = water_m
                .values
                .iter()
                .zip(&height_m.values)
                .map(|(&depth_m, z)| depth_m > 0.0 || z.is_nan());
            distance::to_marked(
                width,
                height,
                &is_wet.map(|is_wet| is_wet == wanted).collect::<Vec<_>>(),
            )
        });
        let inland = Raster::from_fn(width, height, |x, y| {
            (to_water.at(x, y) - to_land.at(x, y)).clamp(-1e4, 1e4)
        });
        Self { grid, height_m, water_m, inland }
    }

    fn read(&self, raster: &Raster, at: DVec2) -> f64 {
        let [x, y] = self.grid.lattice.index(at.into());
        let value = raster.bilinear([x - self.grid.rect.x as f64, y - self.grid.rect.y as f64]);
        if value.is_nan() { 0.0 } else { value.into() }
    }

    pub fn ground(&self, at: DVec2) -> f64 {
        self.read(&self.height_m, at)
    }

    /// The top of the ground or its water.
    pub fn surface(&self, at: DVec2) -> f64 {
        self.ground(at) + self.read(&self.water_m, at).max(0.0)
    }

    /// Metres from the shore, which are negative in water.
    pub fn inland(&self, at: DVec2) -> f64 {
        self.shore(at) - SHORE_M.max(1.25 * self.grid.spacing_m())
    }

    /// The same with no margin, so that it is 0 on the shore as the samples have it.
    pub fn shore(&self, at: DVec2) -> f64 {
        self.read(&self.inland, at) * self.grid.spacing_m()
    }

    pub fn depth(&self, at: DVec2) -> f64 {
        self.read(&self.water_m, at)
    }

    /// The way to the nearest water, or in water to the middle of it.
    pub fn seaward(&self, at: DVec2) -> DVec2 {
        DVec2::from(
            DVec2::AXES.map(|axis| self.inland(at - 6.0 * axis) - self.inland(at + 6.0 * axis)),
        )
        .normalize_or(DVec2::X)
    }

    /// Whether a convex ring is dry, and its ground within a range of heights.
    pub fn is_level(&self, ring: &[DVec2], range_m: f64) -> bool {
        let (mut low_m, mut high_m) = (f64::MAX, f64::MIN);
        crate::convex::all_over(ring, 3.0).all(|at| {
            (low_m, high_m) = (low_m.min(self.ground(at)), high_m.max(self.ground(at)));
            self.inland(at) > 1.0 && high_m - low_m < range_m
        })
    }

    /// Uphill, over about a street's length.
    pub fn gradient(&self, at: DVec2) -> DVec2 {
        DVec2::from(
            DVec2::AXES.map(|axis| self.ground(at + 8.0 * axis) - self.ground(at - 8.0 * axis)),
        ) / 16.0
    }

    /// Places along a line, no more than a metre and a half apart.
    pub fn along(from: DVec2, to: DVec2) -> impl Iterator<Item = DVec2> {
        let parts = (from.distance(to) / 1.5).ceil().max(1.0);
        (0..=parts as usize).map(move |part| from.lerp(to, part as f64 / parts))
    }

    /// How much of a line lies in water.
    pub fn wet_length(&self, from: DVec2, to: DVec2) -> f64 {
        if self.inland(from) > from.distance(to) {
            return 0.0;
        }
        1.5 * Self::along(from, to).filter(|&at| self.inland(at) < 0.0).count() as f64
    }

    /// The rise for each metre.
    pub fn grade(&self, from: DVec2, to: DVec2) -> f64 {
        (self.surface(to) - self.surface(from)).abs() / from.distance(to)
    }

    /// Level ground by water, toward the middle.
    pub fn best_site(&self, radius_m: f64) -> DVec2 {
        let ([low, high], steps) = (self.grid.bounds_m().map(DVec2::from), 48);
        let score = |at: &DVec2| {
            let around = (0..25).map(|step| {
                at + 0.4 * radius_m * DVec2::new((step % 5 - 2).into(), (step / 5 - 2).into())
            });
            let hindrance: f64 = around
                .map(|at| if self.inland(at) < 0.0 { 0.12 } else { self.gradient(at).length() })
                .sum();
            let shore = (self.inland(*at) - 70.0).abs().min(400.0)
                + if self.inland(*at) < 30.0 { 1e4 } else { 0.0 };
            hindrance + shore / 200.0 + 4.0 * at.distance(low.midpoint(high)) / low.distance(high)
        };
        let shares = (0..steps * steps).map(|step| {
            DVec2::new((step % steps).into(), (step / steps).into()) / f64::from(steps - 1)
        });
        let scored = shares
            .map(|share| low + (high - low) * (0.25 + 0.5 * share))
            .map(|at| (score(&at), at));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(low, |(_, at)| at)
    }
}
