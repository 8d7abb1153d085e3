//! `amplify`: the erosion ladder. The method is in docs/ladder.md.

use crate::prelude::*;
use crate::water::Losses;
use landwright_core::limits::MAX_SIDE;
use landwright_ladder::{Amplification, Amplified, GreatRivers};
use landwright_sketch::sculpt::Sculpted;
use landwright_terrain::spits::Drift;
use landwright_values::memory::simulation;

node! {
    /// Gives coarse heights the detail of eroded land, down to cells of 10 cm, with rivers and lakes.
    ///
    /// Only the root, at `resolution`, is routed whole. Each rung above it halves the cells by local
    /// erosion, so any window is exact and a smaller size is the same land. Any heights can be the
    /// root: a simulation, noise or a file. The fields that describe the ground are read at the root's
    /// cells, and those that hold it at every size. See docs/ladder.md. On a whole planet it adds
    /// no detail, and finds the water on the lattice that its heights come from.
    pub struct Amplify("amplify", Flat) {
        /// The root. If it is a `sculpt`, each stroke changes only the land around it.
        height: Sculpted => unit("m"),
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
        /// Multiplies how fast gullies cut. Near 0.2 the ground is knobbly, as ice leaves it, and at 0 it stays smooth.
        gullying: Field = 1 => usual(0.2, 1.5) hard(0, 2),
        /// The rock, from `geology` or `strata`. Its beds make ledges, and its kinds vary `hardness`, `softness` and `gullying`.
        strata: Option<Bedding>,
        /// It cuts gullies, and feeds the rivers and lakes.
        rain: Field = 1000 => unit("mm/yr") usual(200, 3000) hard(10, 20_000),
        losses: Losses,
        /// Whether lakes fill the hollows that are deeper than `deepest_hollow`, as in the node `lakes`.
        lakes: bool = false,
        /// How strongly level beds show as cliffs and benches.
        bedding: Field = 0 => hard(0, 1),
        /// Multiplies the sediment that floors large valleys with plains, terraces and fans.
        valley_floors: Field = 0 => usual(0, 2) hard(0, 10),
        /// Multiplies the slope of the great fans of gravel that spread from the foot of steep country. 0 makes none.
        fans: f32 = 0 => usual(0, 1.5) hard(0, 3),
        /// The share of a bay's mouth that a spit of sand closes, where the sea is shallow.
        spits: f32 = 0 => usual(0, 0.7) hard(0, 0.9),
        /// Where the waves mostly come from, clockwise from north. Spits grow away from that.
        wave_direction: f32 = 270 => unit("°") hard(0, 360),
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
        /// Whether a region of a planet has that planet's rivers, with their ids and their discharge. It adds its own streams to them.
        planet_rivers: bool = false,
        /// Where this is 1 the ground is exactly `height`, at every size. Less than 1 draws it toward that.
        fixed: Field = 0 => hard(0, 1),
        /// Where this is 1 the ground is exactly `level`: a lake bed, a site or a road.
        level_mask: Field = 0 => hard(0, 1),
        /// The height of the ground within `level_mask`.
        level: Field = 0 => unit("m") hard(-1e5, 1e5),
        guided: Guided,
        salt: Seed,
    }
    outputs {
        /// The ground with its river beds, in metres.
        height: Field,
        /// The depth of sea, lake or river, in metres; 0 on dry land.
        water: Water,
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
        /// From 0 to 1: the loose stones below cliffs.
        scree: Field,
    }
    memory { |node| {
        if node.frame().sphere().is_some() {
            let cells = memory::inherited(node).unwrap_or_else(|| memory::across(node, 768.0));
            return Need { sample_bytes: 16.0, ..simulation(node, cells, [116.0, 40.0]) };
        }
        let is_plain = node.number("weathering") == Some(0.0) && node.number("lakes") == Some(0.0);
        let peak = if is_plain { 330.0 } else { 545.0 };
        let need = memory::simulation(node, memory::lattice(node, Some(256.0)), [peak, 88.0]);
        // Its detail has no lattice, but a drawn coast has.
        Need { hands_on_cells: node.source("drawing").is_some(), sample_bytes: 36.0, ..need }
    } }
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

impl Amplify {
    fn great_rivers(&self, cx: &Context) -> Result<Option<GreatRivers>> {
        /// The cells around a planet that its rivers' lines are true to.
        const AROUND: f64 = 768.0;
        let Some(region) = cx.frame.planet.filter(|_| self.planet_rivers) else { return Ok(None) };
        let Some(lines) = cx.on_planet("rivers")?.as_ref().and_then(Lines::from_value) else {
            return Ok(None);
        };
        let rivers = lines.near(&Grid::covering(region.extent_m(), 1), 0.0, cx.engine)?;
        Ok(Some(GreatRivers::new(&rivers, region, region.extent_m()[0] / AROUND)))
    }

    fn build(self, cx: &Context) -> Result<Amplified> {
        let great_rivers = self.great_rivers(cx)?;
        let Sculpted { fields: [height, unsculpted], traces } = self.height;
        let amplification = Amplification {
            height,
            sculpting: traces.map(|traces| (unsculpted, traces)),
            resolution: self.resolution,
            freedom: self.freedom,
            weathering: self.weathering,
            steepness: self.steepness,
            hardness: self.hardness,
            softness: self.softness,
            gullying: self.gullying,
            bedding: self.bedding,
            valley_floors: self.valley_floors,
            strata: self.strata,
            fans: self.fans,
            drift: Drift { share: self.spits, from_degrees: self.wave_direction },
            supply: self.losses.from(self.rain, self.lakes),
            catchment_m2: self.catchment,
            width_factor: self.width_factor,
            deepest_hollow_m: self.deepest_hollow,
            rivers: self.rivers,
            great_rivers,
            fixed: self.fixed,
            level_mask: self.level_mask,
            level: self.level,
            constraints: self.guided.constraints(cx),
            seed: self.salt.0,
        };
        amplification.build(cx)
    }
}
