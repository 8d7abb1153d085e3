//! `settlements`: capitals, towns and villages at the best sites.

use super::BOUNDED;
use crate::prelude::*;
use landwright_shading::forest_share;
use landwright_society::cells::{MOST_CELLS, SurveyCells};
use landwright_society::settlements::{Settling, Weights};
use landwright_society::{Country, with_burgs};

node! {
    /// Places capitals, towns and villages, each at the best weighted score that is left, or that its district has.
    ///
    /// Each stands clear of the water at the default size and at every larger one. Its id is its cell's row and
    /// column, so it depends on place alone. This node starts an atlas, which `realms`, `roads` and `names` add to.
    /// See docs/atlas.md.
    pub struct Settlements("settlements", Global(BOUNDED)) {
        _land: Land,
        /// The ground.
        height: Field => unit("m"),
        /// The depth of water. Left out, all ground below 0 is sea.
        water: GivenWater => unit("m"),
        /// The rivers.
        rivers: Option<Lines>,
        /// The biomes, for woods and for the maps.
        biomes: Option<Classes>,
        /// How well crops grow.
        fertility: Field = 0.5 => hard(0, 1),
        /// Woods stand where this is over a half. Left out, they are patches in the wooded biomes.
        woods: Option<Field> => hard(0, 1),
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
        edits: Option<Vec<Edit>> => with_keys(&["name", "at", "kind", "population", "pin", "add", "remove"]),
        salt: Seed,
    }
    outputs {
        /// The land and its settlements, for the next stage.
        atlas: Arc<Atlas>,
        /// Their places, with no names yet.
        settlements: Points,
    }
    memory { |node| {
        let ([width_m, height_m], across) = (node.frame().extent_m, node.number("resolution").unwrap_or(0.0));
        memory::built(node.counted(across * across * height_m / width_m, ("resolution", across, 2.0)), [360.0, 120.0])
    } }
    example example!(towns r#"

        [outputs]
        height = "land"
        settlements = "towns"
    "#)
}

impl Settlements {
    fn build(self, cx: &Context) -> Result<Outputs> {
        cx.takes_as_flat();
        let (cells, engine) = (self.cells(cx)?, cx.engine);
        let mut edits = self.edits.clone().unwrap_or_default();
        if let Some(file) = &self.path {
            edits = with_burgs(file, edits, cx.frame.extent_m)?;
        }
        let country = Country {
            woods: self.woods.clone().unwrap_or_else(|| self.usual_woods(cx)),
            water: self.water.on(&self.height, cx.frame),
            height: self.height,
            biomes: self.biomes.unwrap_or(Classes { index: 0.0.into(), legend: [].into() }),
            rivers: self.rivers.unwrap_or_else(|| fixed_lines(Paths::default())),
        };
        let survey = country.survey(cells, &self.fertility, self.peaks, cx)?;
        cx.holds(survey.bytes());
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
            weights,
            homeland: homeland.as_ref().map(|[raster]| &**raster),
            seed: self.salt.0,
        };
        let (society, notes) = settling.settle(&survey, &edits)?;
        cx.notes(notes);
        let settlements = society.markers(&survey).into();
        Ok(Outputs {
            atlas: Arc::new(Atlas { country, survey: survey.into(), society }),
            settlements,
        })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.cells(cx).map(drop)
    }

    fn cells(&self, cx: &Context) -> Result<SurveyCells> {
        let grid = cx.frame.grid(self.resolution);
        if grid.rect.height > MOST_CELLS {
            let help = format!(
                "set `resolution` to at most {}",
                MOST_CELLS * self.resolution / grid.rect.height
            );
            return Err(cx.invalid(
                "resolution",
                format!("this world would have more than {MOST_CELLS} rows of cells"),
                help,
            ));
        }
        Ok(SurveyCells(grid))
    }

    /// About a third of a forest biome is wooded, and little of any other.
    fn usual_woods(&self, cx: &Context) -> Field {
        let wooded = self.biomes.as_ref().map_or(0.7.into(), forest_share);
        (wooded * 0.42
            + cx.own_noise((self.salt.0, 0), cx.frame.extent_m[0] / 5.0, 5, 0.55) * 0.4
            + 0.07)
            .clamp(0.0, 1.0)
    }
}
