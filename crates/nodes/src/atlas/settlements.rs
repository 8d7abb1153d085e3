//! `settlements`: capitals, towns and villages at the best sites.

use super::BOUNDED;
use super::settled_land::{self, SettledLand, cells};
use crate::prelude::*;
use landwright_society::cells::MOST_CELLS;
use landwright_society::settlements::{Reasons, Settling, Weights};
use landwright_society::with_burgs;

node! {
    /// Places capitals, towns and villages, each at the best weighted score that is left, or that its district has.
    ///
    /// A port then moves to its harbour. An id is the row and the column of the cell that was chosen, so it depends on
    /// place alone. This node starts an atlas, which `realms`, `roads` and `names` add to.
    /// See docs/atlas.md.
    pub struct Settlements("settlements", Global(BOUNDED)) {
        land: SettledLand,
        /// Where people live, and how gladly: from 0 for nobody to 1. It is shared out into districts, each with one
        /// settlement whose rank and name do not depend on the ground. Give it the outline of the land before any
        /// `draw`, and a stroke changes only the districts that it touches. Left out, all sites vie with each other.
        homeland: Option<Field> => hard(0, 1),
        /// The height above which the highest hundredth of the land lies, by which hills, ranges and crests are told. Left out, it is measured from the
        /// whole land, so a new range changes a little what counts as one elsewhere.
        peaks: Option<f32> => unit("m") usual(600, 5000) hard(1, 1e5),
        /// Settlements in all.
        count: usize = 100 => usual(30, 1000) hard(0, 20_000),
        /// How many of them are capitals.
        capitals: usize = 6 => usual(1, 20) hard(0, 200),
        /// How many more are towns. The rest are villages.
        towns: usize = 24 => usual(5, 200) hard(0, 2000),
        /// The population of the largest. The others fall with their rank.
        largest: f32 = 48000 => usual(5000, 1e6) hard(20, 1e8),
        /// How far fields, harbours, rivers and luck bend each population from that of its rank.
        variety: f32 = 0 => hard(0, 1),
        /// Whether inland settlements move to their reasons too: to a river's bank, or a fort to its hill.
        reasons: bool = false,
        /// The weight of a large river nearby.
        river_weight: f32 = 1.3 => usual(0, 3) hard(0, 100),
        /// The weight of a sheltered shore.
        harbor_weight: f32 = 0.8 => usual(0, 3) hard(0, 100),
        /// The weight of `fertility`.
        fertility_weight: f32 = 0.7 => usual(0, 3) hard(0, 100),
        /// The weight of level ground.
        flat_weight: f32 = 0.7 => usual(0, 3) hard(0, 100),
        /// The weight of distance from the settlements so far.
        spacing_weight: f32 = 3 => usual(1, 6) hard(0, 100),
        /// The weight of distance from the map's edge.
        edge_weight: f32 = 2 => usual(0, 3) hard(0, 100),
        /// The weight of luck.
        chance_weight: f32 = 0.5 => usual(0, 2) hard(0, 100),
        /// Cells across the world, for this and all later stages of the atlas. Ids depend on it.
        resolution: usize = 512 => usual(256, 1024) hard(8, MOST_CELLS as u32),
        /// Azgaar's full JSON export, stretched over the world. Its towns are added, as by edits with the keys `burg-ID`.
        path: Option<Arc<InputFile>>,
        /// Changes to settlements, by their ids.
        edits: Option<Vec<Edit>> => with_keys(&["name", "at", "kind", "population", "port", "pin", "add", "remove"]),
        salt: Seed,
    }
    outputs {
        /// The land and its settlements, for the next stage.
        atlas: Arc<Atlas>,
        /// Their places, with no names yet.
        settlements: Points,
    }
    memory { settled_land::memory }
    example example!(towns r#"

        [outputs]
        height = "land"
        settlements = "towns"
    "#)
}

impl Settlements {
    fn build(self, cx: &Context) -> Result<Outputs> {
        cx.takes_as_flat();
        let (cells, engine) = (cells(self.resolution, cx)?, cx.engine);
        let mut edits = self.edits.clone().unwrap_or_default();
        if let Some(file) = &self.path {
            edits = with_burgs(file, edits, cx.frame.extent_m)?;
        }
        let (country, survey) = self.land.survey(cells, self.peaks, self.salt.0, cx)?;
        cx.progress(0.7)?;

        let weights = Weights {
            river: self.river_weight,
            harbour: self.harbor_weight,
            fertility: self.fertility_weight,
            flat: self.flat_weight,
            spacing: self.spacing_weight,
            edge: self.edge_weight,
            chance: self.chance_weight,
        };
        let homeland = self.homeland.map(|field| engine.sample([&field], &cells.0)).transpose()?;
        let settling = Settling {
            count: self.count,
            capitals: self.capitals,
            towns: self.towns,
            largest: self.largest,
            variety: self.variety,
            weights,
            homeland: homeland.as_ref().map(|[raster]| &**raster),
            seed: self.salt.0,
        };
        let (mut society, notes) = settling.settle(&survey, &edits)?;
        cx.notes(notes);
        // A whole planet has no banks or hills, which its regions find for themselves.
        let moves_inland = self.reasons && cx.frame.sphere().is_none();
        cx.notes(Reasons { country: &country, survey: &survey, engine }.seek(
            &mut society.settlements,
            moves_inland,
            cx,
        )?);
        society.planet = cx.frame.planet;
        let settlements = society.markers(&survey).into();
        Ok(Outputs {
            atlas: Arc::new(Atlas { country, survey: survey.into(), society }),
            settlements,
        })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        cells(self.resolution, cx).map(drop)
    }
}
