//! `hamlets`: what a regional sheet adds.

use super::BOUNDED;
use crate::prelude::*;
use landwright_society::hamlets;

node! {
    /// Adds hamlets between the villages, each with a track to the nearest road. Nothing else changes.
    ///
    /// A map or a gazetteer of this atlas shows them only in a window of under half the world's width. See docs/atlas.md.
    pub struct Hamlets("hamlets", Global(BOUNDED)) {
        /// From `names`.
        atlas: Arc<Atlas>,
        /// The usual distance between two, in the atlas's cells.
        spacing: usize = 13 => usual(8, 24) hard(4, 2048),
        /// Changes to hamlets, by their ids.
        edits: Option<Vec<Edit>> => with_keys(&["name", "remove"]),
        salt: Seed,
    }
    outputs {
        /// With these added.
        atlas: Arc<Atlas>,
        /// All the settlements, with the hamlets.
        settlements: Points,
        /// All the roads, with their tracks.
        roads: Lines,
    }
    example example!(all r#"more = { op = "hamlets", atlas = "names", spacing = 7 }

        [outputs]
        height = "land"
        settlements = "more"
        roads = "more"
    "#)
}

impl Hamlets {
    fn build(self, cx: &Context) -> Result<super::names::Published> {
        let mut atlas = Arc::unwrap_or_clone(self.atlas);
        let (Atlas { survey, society, .. }, edits) = (&mut atlas, self.edits.unwrap_or_default());
        let older = society.settlements.len();
        cx.notes(hamlets::found(survey, society, (self.spacing, self.salt.0), &edits));
        if let Some(style) = society.road_style {
            style.lay(&mut atlas, &1.0.into(), cx, |building, survey, society| {
                building.add_tracks(survey, society, older);
                Ok(Vec::new())
            })?;
        }
        Ok(super::names::Published::of(Arc::new(atlas), cx))
    }
}
