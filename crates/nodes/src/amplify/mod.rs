//! `amplify`: the erosion ladder. The method is in docs/ladder.md.

mod base;
mod drawn;
mod long_rivers;
mod planet;
mod shrunk;
mod stages;

use crate::shared::Guided;
use crate::water::{Losses, Outlets};
use base::{Base, Preparation};
use landwright_core::Result;
use landwright_core::limits::MAX_SIDE;
use landwright_field::{Binary, Field};
use landwright_graph::{Areas, Build, Context, Lines, Regional, Seed, node};
use stages::{Maps, Surface};
use std::sync::Arc;

/// The root's cells across the world, for heights that have no lattice of their own.
const USUAL_RESOLUTION: usize = 256;

const SHALLOWEST_LAKE_M: f32 = 20.0;

node! {
    /// Gives coarse heights the detail of eroded land, down to cells of 10 cm, with rivers and lakes.
    ///
    /// Only the root, at `resolution`, is routed whole. Each rung above it halves the cells by local
    /// erosion, so any window is exact and a smaller size is the same land. Any heights can be the
    /// root: a simulation, noise or a file. The fields that describe the ground are read at the root's
    /// cells, and those that hold it at every size. See docs/ladder.md. On a whole planet it adds
    /// no detail, and finds the water on the lattice that its heights come from.
    pub struct Amplify("amplify", Flat) {
        /// The root.
        height: Field => unit("m"),
        /// The root's cells across the world. Left out, they are those of the file or simulation that the
        /// heights come from, or else 256.
        resolution: Option<usize> => usual(64, 1024) hard(1, MAX_SIDE as u32),
        /// How far detail may change the root's shape. At 0 the result shrinks back to the root. At 1
        /// ridges move and grow, and waves cut the coast.
        freedom: f32 = 0.2 => hard(0, 1),
        /// Steps of erosion on the root itself, which take the grid out of a simulation.
        weathering: usize = 0 => usual(0, 16) hard(0, 64),
        /// Multiplies the slopes of the detail, which otherwise follow those of the root.
        steepness: Field = 1 => usual(0.7, 1.3) hard(0, 2),
        /// How readily rock stands bare in crags, steps and sea cliffs.
        hardness: Field = 0.5 => hard(0, 1),
        /// More makes rounder hills with fewer gullies, and deeper soil.
        softness: Field = 1 => usual(0.3, 3) hard(0.05, 10),
        /// It cuts gullies, and feeds the rivers and lakes.
        rain: Field = 1000 => unit("mm/yr") usual(200, 3000) hard(10, 20_000),
        losses: Losses,
        /// Whether lakes fill the hollows that are deeper than `deepest_hollow`, as in the node `lakes`.
        lakes: bool = false,
        /// How strongly level beds show as cliffs and benches.
        bedding: Field = 0 => hard(0, 1),
        /// Multiplies the sediment that floors large valleys with plains, terraces and fans.
        valley_floors: Field = 0 => usual(0, 2) hard(0, 10),
        /// The area that must drain to a place for a river to start there. Left out, it is 60 of the
        /// root's cells, or a two-thousandth of a bounded world if that is more.
        catchment: Option<f64> => unit("m²") usual(1e5, 1e8) hard(1, 1e15),
        /// Multiplies the natural width of rivers, which is 7 m × √discharge.
        width_factor: f32 = 1 => usual(0.5, 4) hard(0.01, 20),
        /// A river ends in a hollow deeper than this, or in one well below the sea, and cuts or silts its way
        /// out of any other. Left out, it is 20 m with `lakes`, or else 1000 m, or in an endless world a quarter of a root cell's
        /// width, which keeps basins small where there is no sea.
        deepest_hollow: Option<f32> => unit("m") usual(50, 1000) hard(0, 1e6),
        /// Lines that the land follows, at their own heights, in place of the rivers that it would find.
        rivers: Option<Lines>,
        /// Where this is 1 the ground is exactly `height`, at every size. Less than 1 draws it toward that.
        fixed: Field = 0 => hard(0, 1),
        /// Where this is 1 the ground is exactly `level`: a lake bed, a site or a road.
        level_mask: Field = 0 => hard(0, 1),
        /// The height of the ground within `level_mask`.
        level: Field = 0 => unit("m") hard(-1e5, 1e5),
        guided: Guided,
        outlets: Outlets,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The ground with its river beds, in metres.
        height: Field,
        /// The depth of sea, lake or river, in metres; 0 on dry land.
        water: Field,
        /// The rivers, downstream, with as many bends as the cells can show.
        rivers: Lines,
        /// How far the ground lies below the root's smooth surface, in metres.
        wear: Field,
        /// The depth of sediment over the rock, in metres.
        deposit: Field,
        /// The area that drains through each cell, in square metres at 1000 mm of rain.
        flow: Field,
        /// The depth of soil, in metres; 0 on bare rock.
        soil: Field,
        /// The outlines of the lakes, with the level and the balance of each.
        lakes: Areas,
        /// The depth of lakes alone, in metres.
        lake_depth: Field,
        /// 1 on the floor of a basin that has no outlet.
        salt_pan: Field,
        /// The ground without its river beds, for `meander` and `delta`, in metres.
        bare: Field,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 6000
        amplitude = 500
        octaves = 4

        [nodes.land]
        op = "amplify"
        height = "hills + 600"
        resolution = 48
        freedom = 1
        weathering = 12
        lakes = true
        deepest_hollow = 10

        [outputs]
        height = "land"
        water = "land.water"
        rivers = "land.rivers"
        soil = "land.soil"
    "#
}

impl Build for Amplify {
    type Output = (Field, Field, Lines, Field, Field, Field, Field, Areas, Field, Field, Field);

    fn build(mut self, cx: &Context) -> Result<Self::Output> {
        if cx.frame.sphere().is_some() {
            return self.on_planet(cx);
        }
        let resolution =
            self.resolution.or(self.height.home().is_none().then_some(USUAL_RESOLUTION));
        let grid = cx.lattice(resolution, &self.height)?;
        let (coast, steering) = (self.drawn_coast(grid, cx), self.keep_to_drawing(grid, cx)?);
        let is_drawn_sea = self.drawn_sea(&grid);
        let is_held =
            [&self.fixed, &self.level_mask].iter().any(|mask| mask.as_constant() != Some(0.0));
        let is_level = self.fixed.binary(Binary::LessOrEqual, &self.level_mask);
        // The hold is sampled on every rung, so it does without the root's heights if it can.
        let fixed_m =
            if self.fixed.as_constant() == Some(0.0) { &self.fixed } else { &self.height };
        let hold = is_held
            .then(|| [self.fixed.max(&self.level_mask), is_level.select(&self.level, fixed_m)]);
        let ground = [
            self.steepness,
            self.hardness,
            self.softness,
            &self.rain / 1000.0,
            self.bedding,
            self.valley_floors,
        ];
        let inputs = [self.height]
            .into_iter()
            .chain(ground)
            .chain(self.losses.fields(&self.rain))
            .chain(hold.iter().flatten().cloned());

        let cells = if cx.frame.is_endless { 0.0 } else { grid.rect.area() as f64 / 2000.0 };
        let usual_hollow_m = match (self.lakes, cx.frame.is_endless) {
            (true, _) => SHALLOWEST_LAKE_M,
            (false, true) => 0.25 * grid.spacing_m() as f32,
            (false, false) => 1000.0,
        };
        let preparation = Preparation {
            seed: self.salt.0,
            freedom: self.freedom,
            weathering: self.weathering,
            catchment_m2: self
                .catchment
                .unwrap_or(cells.max(60.0) * grid.spacing_m() * grid.spacing_m()),
            width_factor: self.width_factor,
            deepest_hollow_m: self.deepest_hollow.unwrap_or(usual_hollow_m),
            lines: self.rivers.clone(),
            outlets: self.outlets,
            is_drawn_sea,
            steering,
            seepage_m: self.losses.seepage,
            has_lakes: self.lakes,
        };
        let style = preparation.style();
        let roots = Regional::new(cx, grid, inputs.collect(), preparation)?;
        let base = Arc::new(Base::new(roots, style, self.rivers.clone(), hold, cx));
        let surface = |has_beds| Surface { base: base.clone(), has_beds, has_lakes: self.lakes };
        let [height, water, lake_depth, salt] =
            cx.stage(surface(true), coast.iter().cloned().collect());
        let [lake_depth, salt] =
            if self.lakes { [lake_depth, salt] } else { [0.0.into(), 0.0.into()] };
        let [bare] = cx.stage(surface(false), coast.into_iter().collect());
        let [wear, deposit, flow, soil] = cx.stage(Maps(base.clone()), vec![]);
        let (outlined, depth) = (base.clone(), lake_depth.clone());
        let lakes: Areas =
            Arc::new(move |window, engine| outlined.lakes(&depth, window, engine).map(Arc::new));
        Ok((
            height,
            water,
            self.rivers.unwrap_or(base),
            wear,
            deposit,
            flow,
            soil,
            lakes,
            lake_depth,
            salt,
            bare,
        ))
    }
}
