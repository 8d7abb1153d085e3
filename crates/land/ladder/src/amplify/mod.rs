//! The ladder as fields: its root is solved region by region, and its rungs are climbed for each request.

mod base;
mod drawn;
mod great_rivers;
mod long_rivers;
mod planet;
mod preparation;
mod sculpted;
mod shrunk;
mod slots;
mod stages;

pub use great_rivers::GreatRivers;

use crate::amplify::base::Base;
use crate::amplify::preparation::Preparation;
use crate::{Fabric, Ground};
use landwright_core::{Result, hash};
use landwright_field::{Binary, Field};
use landwright_graph::{Context, Regional};
use landwright_landforms::{Bedding, Constraints, Lithology};
use landwright_sketch::sculpt::Traces;
use landwright_terrain::spits::Drift;
use landwright_water::Water;
use landwright_water::{Areas, Lines, Supply};
use stages::{Maps, Seaside, SurfaceStage};
use std::sync::Arc;

/// The root's cells across the world, for heights that have no lattice of their own.
const USUAL_RESOLUTION: usize = 256;

const SHALLOWEST_LAKE_M: f32 = 20.0;

/// The node `amplify` describes these.
pub struct Amplification {
    pub height: Field,
    /// The heights before they were sculpted, and the strokes.
    pub sculpting: Option<(Field, Arc<Traces>)>,
    pub resolution: Option<usize>,
    pub freedom: f32,
    pub weathering: usize,
    pub steepness: Field,
    pub hardness: Field,
    pub softness: Field,
    pub gullying: Field,
    pub bedding: Field,
    pub valley_floors: Field,
    pub strata: Option<Bedding>,
    pub drift: Drift,
    pub fans: f32,
    pub supply: Supply,
    pub catchment_m2: Option<f64>,
    pub width_factor: f32,
    pub deepest_hollow_m: Option<f32>,
    pub rivers: Option<Lines>,
    pub great_rivers: Option<GreatRivers>,
    pub fixed: Field,
    pub level_mask: Field,
    pub level: Field,
    pub constraints: Constraints,
    pub seed: u64,
}

/// The outputs of that node.
pub struct Amplified {
    pub height: Field,
    pub water: Water,
    pub wear: Field,
    pub deposit: Field,
    pub flow: Field,
    pub soil: Field,
    pub scree: Field,
    pub lake_depth: Field,
    pub salt_pan: Field,
    pub bare: Field,
    pub rivers: Lines,
    pub lakes: Areas,
}

impl Amplification {
    /// The user's fields, with what the rock makes of them.
    fn rock(&self) -> (Ground<Field>, Fabric) {
        let beds = self.strata.as_ref();
        let kinds = beds.map_or_else(Lithology::ordinary, |beds| beds.lithology.clone());
        let ground = Ground {
            steepness: self.steepness.clone(),
            hardness: match beds {
                Some(_) => (&self.hardness + kinds.cragginess - 0.5).clamp(0.0, 1.0),
                None => self.hardness.clone(),
            },
            softness: &self.softness * kinds.softness,
            rain: &self.supply.rain / 1000.0,
            strata: self.bedding.clone(),
            valley_floors: self.valley_floors.clone(),
            // Ice leaves all rock much alike.
            gullying: &self.gullying
                * Field::from(1.0).mix(&kinds.gullying, &self.gullying.min(1.0)),
            jointing: kinds.jointing,
            bed_base_m: beds.map_or(0.0.into(), |beds| beds.base_m.clone()),
            bed_contrast: beds.map_or(0.0.into(), |beds| beds.contrast.clone()),
        };
        let fabric = Fabric {
            beds: beds.map(|beds| (beds.sequence.clone(), beds.thickness_m)),
            azimuth_degrees: beds
                .map_or_else(|| 180.0 * hash::unit(self.seed), |beds| beds.azimuth_degrees),
        };
        (ground, fabric)
    }

    pub fn build(self, cx: &Context) -> Result<Amplified> {
        let has_lakes = self.supply.has_lakes;
        let mut land =
            if cx.frame.sphere().is_some() { self.on_planet(cx) } else { self.on_flat(cx) }?;
        if has_lakes {
            // A lake's depth counts from the floor as it is, with any beds in it.
            land.bare = land.lake_depth.select(&land.height, &land.bare);
        }
        Ok(land)
    }

    fn on_flat(mut self, cx: &Context) -> Result<Amplified> {
        let grid = cx.lattice_or(self.resolution, &self.height, USUAL_RESOLUTION)?;
        let (coast, steering) = (self.drawn_coast(grid, cx), self.keep_to_drawing(grid, cx)?);
        let is_drawn_sea = self.drawn_sea(&grid);
        let (slot_reach_m, slots) = self.slots(grid, cx).unzip();
        let shaping = Vec::from_iter(coast.iter().cloned().chain(slots.into_iter().flatten()));
        let is_held =
            [&self.fixed, &self.level_mask].iter().any(|mask| mask.as_constant() != Some(0.0));
        let is_level = self.fixed.binary(Binary::LessOrEqual, &self.level_mask);
        // The hold is sampled on every rung, so it does without the root's heights if it can.
        let fixed_m =
            if self.fixed.as_constant() == Some(0.0) { &self.fixed } else { &self.height };
        let hold = is_held
            .then(|| [self.fixed.max(&self.level_mask), is_level.select(&self.level, fixed_m)]);
        let (ground, fabric) = self.rock();
        let traces = self.sculpting.as_ref().map(|(_, traces)| traces.clone());
        let (unsculpted, strokes) =
            self.sculpting.filter(|(_, traces)| traces.has_strokes()).unzip();
        let inputs = [self.height]
            .into_iter()
            .chain(ground.into_planes())
            .chain(self.supply.fields())
            .chain(hold.iter().flatten().cloned())
            .chain(unsculpted);

        let cells = if cx.frame.is_endless { 0.0 } else { grid.rect.area() as f64 / 2000.0 };
        let usual_hollow_m = match (self.supply.has_lakes, cx.frame.is_endless) {
            (true, _) => SHALLOWEST_LAKE_M,
            (false, true) => 0.25 * grid.spacing_m() as f32,
            (false, false) => 1000.0,
        };
        let preparation = Preparation {
            seed: self.seed,
            freedom: self.freedom,
            extent_m: match cx.frame.is_endless {
                true => f32::INFINITY,
                false => cx.frame.extent_m[0].max(cx.frame.extent_m[1]) as f32,
            },
            weathering: self.weathering,
            catchment_m2: self
                .catchment_m2
                .unwrap_or(cells.max(60.0) * grid.spacing_m() * grid.spacing_m()),
            width_factor: self.width_factor,
            deepest_hollow_m: self.deepest_hollow_m.unwrap_or(usual_hollow_m),
            lines: self.rivers.clone(),
            has_sea: self.constraints.has_sea,
            has_inland_seas: self.constraints.has_inland_seas,
            is_drawn_sea,
            steering,
            great_rivers: self.great_rivers,
            seepage_m: self.supply.seepage_m,
            has_lakes: self.supply.has_lakes,
            drift: self.drift,
            fans: self.fans,
            traces: strokes,
        };
        let style = preparation.style();
        let roots = Regional::new(cx, grid, inputs.collect(), preparation)?;
        let base =
            Arc::new(Base::new(roots, (style, fabric), self.rivers.clone(), (hold, traces), cx));
        let surface = |has_beds| SurfaceStage {
            base: base.clone(),
            has_beds,
            has_coast: coast.is_some(),
            slot_reach_m,
            has_lakes: self.supply.has_lakes,
        };
        let [height, water, lake_depth, salt_pan] = cx.stage(surface(true), shaping.clone());
        let [lake_depth, salt_pan] =
            if self.supply.has_lakes { [lake_depth, salt_pan] } else { [0.0.into(), 0.0.into()] };
        let [seaside] = cx.stage(Seaside(base.clone()), vec![]);
        let water = Water::new(&height, water, lake_depth.clone(), &seaside);
        let [bare] = cx.stage(surface(false), shaping);
        let [wear, deposit, flow, soil, scree] = cx.stage(Maps(base.clone()), vec![]);
        let (rivers, depth) = (self.rivers.unwrap_or(base.clone()), lake_depth.clone());
        let lakes: Areas =
            Arc::new(move |window, engine| base.lakes(&depth, window, engine).map(Arc::new));
        Ok(Amplified {
            height,
            water,
            wear,
            deposit,
            flow,
            soil,
            scree,
            lake_depth,
            salt_pan,
            bare,
            rivers,
            lakes,
        })
    }
}
