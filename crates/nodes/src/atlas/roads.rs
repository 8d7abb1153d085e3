//! `roads`: least-cost roads and sea lanes, and the ground graded under them.

use super::BOUNDED;
use super::carriageway::Carriageway;
use crate::prelude::*;
use landwright_society::roads::RoadStyle;

node! {
    /// Joins all the settlements of each landmass by roads, and ports by sea lanes.
    ///
    /// Each takes the cheapest way, which winds up steep ground, keeps to passes, and shares the trunks and
    /// bridges of those before it. Highways join capitals, roads join towns, and tracks join villages. See docs/roads.md.
    pub struct Roads("roads", Global(BOUNDED)) {
        /// From `settlements`, or a later stage.
        atlas: Arc<Atlas>,
        /// The rise for each metre that doubles a road's cost. Less makes roads wind more.
        grade: f32 = 0.035 => usual(0.02, 0.15) hard(0.001, 10),
        carriageway: Carriageway,
        /// That of a road. A highway is 1.6 times as wide, and a track 0.6 times.
        width: f32 = 5 => unit("m") usual(3, 10) hard(0.5, 100),
        /// The cost of a road that is there, over that of a new one. Less makes more trunks.
        reuse: f32 = 0.45 => usual(0.3, 0.8) hard(0.05, 1),
        /// Two neighbours get a road of their own if the way round costs this many times as much.
        detour: f32 = 1.7 => usual(1.2, 3) hard(1, 100),
        /// Multiplies the cost of building, to keep roads out of somewhere.
        hindrance: Field = 1 => hard(1, 1000),
        /// Whether ports are joined by sea.
        sea_lanes: bool = true,
        /// Changes to roads, by their ids or as `FROM-TO`.
        edits: Option<Vec<Edit>> => with_keys(&["name", "via", "kind", "pin", "add", "remove"]),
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

impl Roads {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let mut atlas = Arc::unwrap_or_clone(self.atlas);
        let style = RoadStyle {
            grade: self.grade,
            reuse: self.reuse,
            detour: self.detour,
            has_sea_lanes: self.sea_lanes,
            standard: self.carriageway.standard(self.width),
            seed: self.salt.0,
        };
        let edits = self.edits.unwrap_or_default();
        style.lay(&mut atlas, &self.hindrance, cx, |building, survey, society| {
            building.build(survey, society, (&edits, &[]), &|done| cx.progress(done))
        })?;
        let roads = atlas.society.road_lines();
        cx.holds(3 * roads.bytes());
        let land = (&atlas.country.height, &atlas.country.water);
        let height = self.carriageway.graded(land, atlas.road_segments(), cx);
        Ok(Outputs { atlas: atlas.into(), roads: fixed_lines(roads), height })
    }
}
