//! Makes the root of a world, or of one of its regions.

use super::{GreatRivers, long_rivers, sculpted};
use crate::{
    Blend, Courses, Ground, Hold, LandPlanes, Planar, Plane, Precedent, Profile, Root, RootInputs,
    Style,
};
use landwright_core::{Cpu, Grid, Raster, Rect, Result, Segment};
use landwright_field::{Engine, Key, named};
use landwright_graph::Solver;
use landwright_landforms::SHORE_MARGIN;
use landwright_sketch::sculpt::Traces;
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

/// Smoothed ground loses this share of its gullies.
const CALMING: f32 = 0.85;

/// About how many planes a root holds, besides those that it records.
const ROOT_PLANES: usize = 24;

/// Makes roots. Its inputs are the heights, the [`Ground`], the water's [`budget`], and perhaps a [`Hold`].
pub struct Preparation {
    pub seed: u64,
    pub freedom: f32,
    pub extent_m: f32,
    pub weathering: usize,
    pub catchment_m2: f64,
    pub width_factor: f32,
    pub deepest_hollow_m: f32,
    pub lines: Option<Lines>,
    pub has_sea: bool,
    pub has_inland_seas: bool,
    /// Empty without a drawn coast.
    pub is_drawn_sea: Vec<bool>,
    pub steering: Option<Steering>,
    /// In place of that, in a region of a planet.
    pub great_rivers: Option<GreatRivers>,
    pub seepage_m: f32,
    pub has_lakes: bool,
    pub drift: Drift,
    pub fans: f32,
    /// With these, the last input is the heights before them.
    pub traces: Option<Arc<Traces>>,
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
    pub lowlands: Option<Blend>,
    /// If it is sculpted: the root without the strokes, and where this one shows in its place.
    pub unsculpted: Option<(Box<Self>, Blend)>,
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
        Style {
            seed: self.seed,
            freedom: self.freedom,
            has_sea: self.has_sea,
            extent_m: self.extent_m,
        }
    }

    /// Of all that the unsculpted root depends on, so that the next stroke finds it. Drawn and led rivers have none.
    fn key_without_strokes(&self, grid: &Grid, inputs: &[Arc<Raster>]) -> Option<Key> {
        let Self {
            seed,
            freedom,
            extent_m,
            weathering,
            catchment_m2,
            width_factor,
            deepest_hollow_m,
            has_sea,
            has_inland_seas,
            is_drawn_sea,
            seepage_m,
            has_lakes,
            drift,
            fans,
            lines: None,
            steering: None,
            great_rivers: None,
            traces: _,
        } = self
        else {
            return None;
        };
        let numbers =
            (freedom, extent_m, catchment_m2, width_factor, deepest_hollow_m, seepage_m, fans);
        let others = (seed, weathering, has_sea, has_inland_seas, has_lakes, drift, is_drawn_sea);
        let key = Key::default().with(format!("unsculpted {numbers:?} {others:?}")).on(grid);
        Some(inputs.iter().fold(key, |key, raster| key.with(bytemuck::cast_slice(&raster.values))))
    }

    /// `rest` are the inputs after the heights.
    fn root(
        &self,
        (grid, region): (&Grid, Option<Rect>),
        (height_m, rest): (&Raster, &[Arc<Raster>]),
        precedent: &mut Precedent,
        engine: &Engine,
    ) -> Result<Unbent> {
        let ((ground, rest), rect) = (named::<10>(rest), grid.rect);
        let (supply, held) = named::<3>(rest);
        let hold = held.first_chunk().map(|[share, held_m]| Hold::new(rect, share, held_m));
        // Held ground can let the sea in, or keep it out.
        let held_m = hold.as_ref().map(|hold| hold.blend(height_m));
        let height_m = held_m.as_ref().unwrap_or(height_m);
        let mut is_sea =
            sea::on(grid, height_m, self.has_sea, region.is_some() || self.has_inland_seas);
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
        let led = self.great_rivers.as_ref().map(|rivers| {
            let (mut bedded_m, mut fed) = (Raster::clone(height_m), supply.clone());
            let steering =
                rivers.lead(grid, [&mut bedded_m, Arc::make_mut(&mut fed[0])], &is_sea, self.seed);
            (bedded_m, fed, steering)
        });
        let (height_m, supply, steering) = match &led {
            Some((bedded_m, fed, steering)) => (bedded_m, fed, Some(steering)),
            None => (height_m, supply, self.steering.as_ref()),
        };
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
        if let (Some(traces), Precedent::Following(..)) = (&self.traces, &precedent) {
            let calm = traces.calm(grid).values;
            ground
                .gullying
                .values
                .iter_mut()
                .zip(calm)
                .for_each(|(own, calm)| *own *= 1.0 - CALMING * calm);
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
            steering,
            horizon: region.map(|_| Horizon(rect)),
            weathering: self.weathering,
            fans: self.fans,
            deepest_hollow_m: self.deepest_hollow_m,
            catchment_m2: self.catchment_m2,
            width_factor: self.width_factor,
        };
        let style = Style { has_sea, ..self.style() };
        let root = survey.prepare(style, engine.cpu, precedent)?;
        let mut seaside =
            Plane { rect, values: sea::surroundings(rect.width, &is_sea, SHORE_MARGIN).values };
        for (value, z) in seaside.values.iter_mut().zip(&height_m.values) {
            *value = if z.is_nan() { f32::NAN } else { *value };
        }
        Ok(Unbent { root, seaside, style })
    }
}

/// A root whose rivers still run from cell to cell.
#[derive(Clone)]
struct Unbent {
    root: Root,
    seaside: Plane,
    style: Style,
}

impl Unbent {
    fn finish(self, grid: &Grid, region: Option<Rect>, cpu: Cpu) -> RegionRoot {
        let Self { root: Root { land, mut rivers, shores, lowlands }, seaside, style } = self;
        let mut own = Vec::new();
        if let Some(region) = region {
            (rivers, own) = long_rivers::of_region(rivers, grid, region);
        }
        // Rivers keep clear of those of other regions too.
        let mut courses = Courses::bending(rivers, (&land, &grid.lattice), style, cpu);
        if region.is_some() {
            let mut own = own.into_iter();
            Arc::make_mut(&mut courses.paths).0.retain(|_| own.next() == Some(true));
        }
        let kept = |region: Rect| land.map(&|plane| plane.crop(region.padded(OVERLAP)));
        let land = region.map(kept).unwrap_or(land);
        RegionRoot {
            land,
            courses,
            zones: shores.map(|shores| shores.zones),
            grid: *grid,
            seaside: region.map(|region| seaside.crop(region)).unwrap_or(seaside),
            has_sea: style.has_sea,
            lowlands,
            unsculpted: None,
        }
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
        let root = |height_m: &Raster, rest, precedent: &mut Precedent| {
            self.root((grid, region), (height_m, rest), precedent, engine)
        };
        let (Some(traces), [height_m, rest @ .., unsculpted_m]) = (&self.traces, inputs) else {
            return Ok(root(&inputs[0], &inputs[1..], &mut Precedent::None)?
                .finish(grid, region, engine.cpu));
        };
        let freedom = sculpted::freedom(traces, grid);
        let key = self.key_without_strokes(grid, &inputs[1..]).filter(|_| region.is_none());
        let known = key.and_then(|key| engine.cache.get::<(Unbent, Precedent)>(key));
        let (old, mut precedent) = match known {
            Some(known) => (*known).clone(),
            None => {
                let mut precedent = Precedent::Recording(Default::default());
                let made = (root(unsculpted_m, rest, &mut precedent)?, precedent);
                if let Some(key) = key {
                    let planes = ROOT_PLANES + 2 * self.weathering;
                    engine.cache.put(key, Arc::new(made.clone()), planes * unsculpted_m.bytes());
                }
                made
            }
        };
        precedent.follow(freedom.clone());
        let mut new = root(height_m, rest, &mut precedent)?;
        let blend = sculpted::reconcile(
            grid,
            &freedom,
            (&old.root.land.height_m, &old.root.rivers.0),
            &mut new.root,
        );
        let [old, new] = [old, new].map(|own| own.finish(grid, region, engine.cpu));
        Ok(RegionRoot { unsculpted: Some((Box::new(old), blend)), ..new })
    }

    fn bytes(patch: &RegionRoot) -> usize {
        let planes = patch.land.planes().into_iter().chain([&patch.seaside]);
        planes.map(|plane| size_of_val(&plane.values[..])).sum::<usize>()
            + patch.courses.paths.bytes()
            + patch.shores().map_or(0, |shores| shores.bytes)
            + patch.lowlands.as_ref().map_or(0, Blend::bytes)
            + patch.unsculpted.as_ref().map_or(0, |(root, blend)| Self::bytes(root) + blend.bytes())
    }
}
