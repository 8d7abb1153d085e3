//! `sites`: ruins and cave mouths.

use super::BOUNDED;
use landwright_core::{Edit, Marker, Result};
use landwright_graph::{Atlas, Build, Context, Seed, node};
use landwright_society::sites::Siting;
use std::sync::Arc;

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
        edits: Option<Vec<Edit>> => changes(&["name", "at", "kind", "pin", "add", "remove"]),
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// With these added.
        atlas: Arc<Atlas>,
        /// Each with its `kind`, the `preset` and the `seed` of its level, and the `key` for its edit.
        sites: Arc<[Marker]>,
    }
    example example!(towns r#"
        sites = { op = "sites", atlas = "towns" }

        [outputs]
        height = "land"
        sites = "sites"
    "#)
}

impl Build for Sites {
    type Output = (Arc<Atlas>, Arc<[Marker]>);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        let mut atlas = Arc::unwrap_or_clone(self.atlas);
        Siting { ruins: self.ruins, caves: self.caves, seed: self.salt.0 }
            .mark(&atlas.survey, &mut atlas.society, &self.edits.unwrap_or_default())?
            .iter()
            .for_each(|note| cx.note(note));
        let markers = atlas.society.site_markers(&atlas.survey);
        Ok((Arc::new(atlas), markers.into()))
    }
}
