//! `realms`: realms, provinces and cultures.

use super::BOUNDED;
use crate::prelude::*;
use landwright_society::realms::Ruling;

node! {
    /// Grows a realm from each capital by the cost of travel, so that borders follow rivers, ridges and shores.
    ///
    /// Each town is the seat of a province within its realm. Cultures spread from hearths of their own, and give
    /// `names` its languages. A realm's id is that of its capital.
    pub struct Realms("realms", Global(BOUNDED)) {
        /// From `settlements`, or a later stage.
        atlas: Arc<Atlas>,
        /// Multiplies the cost of crossing rivers, crests and shores.
        barriers: f32 = 1 => usual(0.2, 3) hard(0, 100),
        /// How many peoples there are.
        cultures: usize = 4 => usual(1, 8) hard(1, 64),
        /// Changes to realms, by their ids. `at` moves the capital to the settlement that is nearest there.
        edits: Option<Vec<Edit>> => with_keys(&["name", "title", "at", "color", "pin", "add", "remove"]),
        salt: Seed,
    }
    outputs {
        /// With these added.
        atlas: Arc<Atlas>,
        /// The land of each realm.
        realms: Areas,
        /// The land of each province.
        provinces: Areas,
        /// The land of each culture.
        cultures: Areas,
    }
    example example!(towns r#"
        realms = { op = "realms", atlas = "towns" }

        [outputs]
        height = "land"
        realms = "realms"
    "#)
}

impl Realms {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let mut atlas = Arc::unwrap_or_clone(self.atlas);
        let noises = [0, 1]
            .map(|draw| cx.own_noise((self.salt.0, draw), cx.frame.extent_m[0] / 3.0, 6, 0.5));
        let [east, north] = cx.engine.sample(noises.each_ref(), &atlas.survey.cells.0)?;
        let ruling = Ruling {
            barriers: self.barriers,
            cultures: self.cultures,
            bends: [&east, &north],
            seed: self.salt.0,
        };
        cx.notes(ruling.rule(
            &atlas.survey,
            &mut atlas.society,
            &self.edits.unwrap_or_default(),
        )?);
        cx.holds(2 * east.bytes());
        let atlas = Arc::new(atlas);
        let [realms, provinces, cultures] = atlas.outlines();
        Ok(Outputs { atlas, realms, provinces, cultures })
    }
}
