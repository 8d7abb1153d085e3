//! `roads`: least-cost roads and sea lanes, and the ground graded under them.

use super::BOUNDED;
use crate::shared::own_noise;
use landwright_core::{Edit, Grid, Raster, Result};
use landwright_field::{Engine, Field, Stage};
use landwright_graph::{Atlas, Build, Context, Lines, Seed, node};
use landwright_society::roads::{Building, Earthworks};
use std::sync::Arc;

node! {
    /// Joins all the settlements of each landmass by roads, and ports by sea lanes.
    ///
    /// Each takes the cheapest way, which winds up steep ground, keeps to passes, and shares the trunks and
    /// bridges of those before it. Highways join capitals, roads join towns, and tracks join villages.
    pub struct Roads("roads", Global(BOUNDED)) {
        /// From `settlements`, or a later stage.
        atlas: Arc<Atlas>,
        /// The rise for each metre that doubles a road's cost. Less makes roads wind more.
        grade: f32 = 0.035 => usual(0.02, 0.15) hard(0.001, 10),
        /// The cost of a road that is there, over that of a new one. Less makes more trunks.
        reuse: f32 = 0.45 => usual(0.3, 0.8) hard(0.05, 1),
        /// Two neighbours get a road of their own if the way round costs this many times as much.
        detour: f32 = 1.7 => usual(1.2, 3) hard(1, 100),
        /// Multiplies the cost of building, to keep roads out of somewhere.
        hindrance: Field = 1 => hard(1, 1000),
        /// Whether ports are joined by sea.
        sea_lanes: bool = true,
        /// Changes to roads, by their ids or as `FROM-TO`.
        edits: Option<Vec<Edit>> => changes(&["name", "via", "kind", "pin", "add", "remove"]),
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// With these added.
        atlas: Arc<Atlas>,
        /// A line for each, from one settlement to another.
        roads: Lines,
        /// The ground with cuttings and banks that level it under the roads, where cells are fine enough to show them.
        height: Field,
    }
    example example!(towns r#"
        roads = { op = "roads", atlas = "towns" }

        [outputs]
        height = "roads"
        roads = "roads"
    "#)
}

impl Build for Roads {
    type Output = (Arc<Atlas>, Lines, Field);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        let mut atlas = Arc::unwrap_or_clone(self.atlas);
        // Fields, bogs and quarrels that no map shows keep a road on a plain from running straight.
        let luck = own_noise(cx, (self.salt.0, 0), 14.0 * atlas.survey.cells.spacing_m(), 2, 0.6)
            * 0.4
            + 1.45;
        let [hindrance] = cx.engine.sample([&(luck * self.hindrance)], &atlas.survey.cells.0)?;
        let building = Building {
            grade: self.grade,
            reuse: self.reuse,
            detour: self.detour,
            has_sea_lanes: self.sea_lanes,
            hindrance: &hindrance,
        };
        let notes = building.build(
            &atlas.survey,
            &mut atlas.society,
            &self.edits.unwrap_or_default(),
            &|done| cx.progress(done),
        )?;
        notes.iter().for_each(|note| cx.note(note));
        let lines = Arc::new(atlas.society.road_lines());
        cx.holds(3 * lines.bytes());
        let [height] = cx.stage(
            Grader(Earthworks::new(&atlas.society.stretches)),
            vec![atlas.height.clone(), atlas.water.clone()],
        );
        Ok((Arc::new(atlas), Arc::new(lines), height))
    }
}

struct Grader(Earthworks);

impl Stage for Grader {
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        Ok(vec![self.0.graded(grid, &inputs[0], &inputs[1])])
    }
}
