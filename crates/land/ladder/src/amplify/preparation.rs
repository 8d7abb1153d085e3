//! Makes the root of a world, or of one of its regions.

use super::long_rivers;
use crate::{
    Courses, Ground, Hold, LandPlanes, Lowlands, Planar, Plane, Profile, Root, RootInputs, Style,
};
use landwright_core::{Grid, Raster, Rect, Result, Segment};
use landwright_field::{Engine, named};
use landwright_graph::Solver;
use landwright_landforms::SHORE_MARGIN;
use landwright_terrain::flow::{Horizon, Steering};
use landwright_terrain::lakes::{Shores, Zones};
use landwright_terrain::sea;
use landwright_terrain::spits::Drift;
use landwright_water::{Lines, budget};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What little the roots of two regions differ by fades over this many cells on each side of their border.
pub const OVERLAP: usize = 8;

/// The height of a spit.
const SPIT_M: f32 = 3.0;

/// Makes roots. Its inputs are the heights, the [`Ground`], the water's [`budget`], and perhaps a [`Hold`].
pub struct Preparation {
    pub seed: u64,
    pub freedom: f32,
    pub weathering: usize,
    pub catchment_m2: f64,
    pub width_factor: f32,
    pub deepest_hollow_m: f32,
    pub lines: Option<Lines>,
    pub has_sea: bool,
    /// Empty without a drawn coast.
    pub is_drawn_sea: Vec<bool>,
    pub steering: Option<Steering>,
    pub seepage_m: f32,
    pub has_lakes: bool,
    pub drift: Drift,
    pub fans: f32,
}

/// The root of a region, or of a whole world.
#[derive(Serialize, Deserialize)]
pub struct RegionRoot {
    pub land: LandPlanes,
    pub courses: Courses,
    /// Its lakes, and the cells that those lie on.
    pub zones: Option<Arc<Zones>>,
    grid: Grid,
    /// 1 on and near the sea, 0 on other land, and NaN outside the data.
    pub seaside: Plane,
    pub has_sea: bool,
    pub lowlands: Option<Lowlands>,
}

impl RegionRoot {
    pub fn shores(&self) -> Option<Shores> {
        self.zones.clone().map(|zones| Shores::new(zones, &self.grid))
    }
}

/// The pieces of given lines, each no longer than the cells of `grid`.
pub fn pieces(lines: &Lines, grid: &Grid, margin_m: f64, engine: &Engine) -> Result<Vec<Segment>> {
    let (paths, mut segments) = (lines.near(grid, margin_m, engine)?, Vec::new());
    Courses::straight(paths).segments((grid, margin_m), (Profile::Land, |_| true), &mut segments);
    Ok(segments)
}

impl Preparation {
    pub fn style(&self) -> Style {
        Style { seed: self.seed, freedom: self.freedom, has_sea: self.has_sea }
    }
}

impl Solver for Preparation {
    type Solution = RegionRoot;

    fn solve(
        &self,
        grid: &Grid,
        region: Option<Rect>,
        inputs: &[Arc<Raster>],
        engine: &Engine,
    ) -> Result<RegionRoot> {
        let (([height_m], rest), rect) = (named(inputs), grid.rect);
        let (ground, rest) = named::<10>(rest);
        let (supply, held) = named::<3>(rest);
        let hold = held.first_chunk().map(|[share, held_m]| Hold::new(rect, share, held_m));
        // Held ground can let the sea in, or keep it out.
        let held_m = hold.as_ref().map(|hold| hold.blend(height_m));
        let height_m = held_m.as_ref().unwrap_or(height_m);
        let mut is_sea = sea::on(grid, height_m, self.has_sea, region.is_some());
        for ((is_sea, is_drawn), &z) in
            is_sea.iter_mut().zip(&self.is_drawn_sea).zip(&height_m.values)
        {
            *is_sea |= is_drawn & (z <= 0.0);
        }
        let spits = self.drift.spits(height_m, &is_sea, grid.spacing_m() as f32);
        let barred_m = (!spits.is_empty()).then(|| {
            let mut barred_m = Raster::clone(height_m);
            for &cell in &spits {
                (barred_m.values[cell], is_sea[cell]) = (SPIT_M, false);
            }
            barred_m
        });
        let height_m = barred_m.as_ref().unwrap_or(height_m);
        let has_sea = self.has_sea && (region.is_some() || is_sea.contains(&true));
        // A field that is unknown somewhere takes a harmless value there.
        let mut fields =
            ground.iter().map(|raster| Plane { rect, values: raster.known_or(0.5).values });
        let mut next = || fields.next().expect("an input for each plane");
        let mut ground = Ground::from_planes(&mut next);
        for &cell in &spits {
            // Waves cut no cliff into sand.
            ground.hardness.values[cell] = 0.0;
        }
        let lines =
            self.lines.as_ref().map(|lines| pieces(lines, grid, 0.0, engine)).transpose()?;
        let survey = RootInputs {
            grid: *grid,
            height_m,
            is_sea: &is_sea,
            ground,
            budget: budget(supply, self.seepage_m, self.has_lakes),
            hold,
            lines: lines.as_deref(),
            steering: self.steering.as_ref(),
            horizon: region.map(|_| Horizon(rect)),
            weathering: self.weathering,
            fans: self.fans,
            deepest_hollow_m: self.deepest_hollow_m,
            catchment_m2: self.catchment_m2,
            width_factor: self.width_factor,
        };
        let (style, mut own) = (Style { has_sea, ..self.style() }, Vec::new());
        let Root { land, mut rivers, shores, lowlands } = survey.prepare(style, engine.cpu)?;
        let mut seaside =
            Plane { rect, values: sea::surroundings(rect.width, &is_sea, SHORE_MARGIN).values };
        for (value, z) in seaside.values.iter_mut().zip(&height_m.values) {
            *value = if z.is_nan() { f32::NAN } else { *value };
        }
        if let Some(region) = region {
            (rivers, own) = long_rivers::of_region(rivers, grid, region);
        }
        // Rivers keep clear of those of other regions too.
        let mut courses = Courses::bending(rivers, (&land, &grid.lattice), style, engine.cpu);
        if region.is_some() {
            let mut own = own.into_iter();
            Arc::make_mut(&mut courses.paths).0.retain(|_| own.next() == Some(true));
        }
        let kept = |region: Rect| land.map(&|plane| plane.crop(region.padded(OVERLAP)));
        let land = region.map(kept).unwrap_or(land);
        Ok(RegionRoot {
            land,
            courses,
            zones: shores.map(|shores| shores.zones),
            grid: *grid,
            seaside: region.map(|region| seaside.crop(region)).unwrap_or(seaside),
            has_sea,
            lowlands,
        })
    }

    fn bytes(patch: &RegionRoot) -> usize {
        let planes = patch.land.planes().into_iter().chain([&patch.seaside]);
        planes.map(|plane| size_of_val(&plane.values[..])).sum::<usize>()
            + patch.courses.paths.bytes()
            + patch.shores().map_or(0, |shores| shores.bytes)
            + patch.lowlands.as_ref().map_or(0, Lowlands::bytes)
    }
}
