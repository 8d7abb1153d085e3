//! `sites`: ruins and cave mouths.

use super::BOUNDED;
use crate::prelude::*;
use landwright_society::sites::Siting;

node! {
    /// Marks ruins on the heights and cave mouths in steep country, away from settlements. Each has a level of its own.
    ///
    /// `landwright generate RECIPE --site ID` builds it: the preset `dungeon` for a ruin and `cavern` for a cave, with the
    /// site's name and seed. Put this node before `names`, and the map and the gazetteer show them.
    pub struct Sites("sites", Global(BOUNDED)) {
        /// From `settlements`, or a later stage.
        atlas: Arc<Atlas>,
        /// The most ruins.
        ruins: usize = 6 => usual(0, 20) hard(0, 1000),
        /// The most caves.
        caves: usize = 6 => usual(0, 20) hard(0, 1000),
        /// Changes to sites, by their full ids, such as `ruin-1230045`.
        edits: Option<Vec<Edit>> => with_keys(&["name", "at", "kind", "pin", "add", "remove"]),
        salt: Seed,
    }
    outputs {
        /// With these added.
        atlas: Arc<Atlas>,
        /// Each with its `kind`, the `preset` and the `seed` of its level, and the `key` for its edit.
        sites: Points,
    }
    example example!(towns r#"
        sites = { op = "sites", atlas = "towns" }

        [outputs]
        height = "land"
        sites = "sites"
    "#)
}

impl Sites {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let mut atlas = Arc::unwrap_or_clone(self.atlas);
        cx.notes(Siting { ruins: self.ruins, caves: self.caves, seed: self.salt.0 }.mark(
            &atlas.survey,
            &mut atlas.society,
            &self.edits.unwrap_or_default(),
        )?);
        let markers = atlas.society.site_markers(&atlas.survey);
        Ok(Outputs { atlas: Arc::new(atlas), sites: markers.into() })
    }
}
