//! `history`: a past, and the user's notes for the guide.

use super::BOUNDED;
use crate::prelude::*;
use landwright_society::history::{self, USUAL_YEARS};

node! {
    /// Gives an atlas a past that explains it: foundings, wars and falls, with faiths, goods, arms and landmarks.
    ///
    /// Nothing on the map changes. `--export guide` tells it all, and the level of a ruin follows it. See docs/guide.md.
    pub struct History("history", Global(BOUNDED)) {
        /// From `names`, or a later stage.
        atlas: Arc<Atlas>,
        /// The present year, counted from the first founding. Left out, it is 400.
        years: Option<usize> => usual(200, 1000) hard(100, 100_000),
        /// What the guide says of `world`, a `realm-ID`, a settlement, a site or a landmark.
        edits: Option<Vec<Edit>> => with_keys(&["note", "secret", "hidden"]),
        salt: Seed,
    }
    outputs {
        /// With these added.
        atlas: Arc<Atlas>,
        /// Passes, falls, fords, mines, battlefields and more, each with its `name`, its `kind` and the `key` of its edit.
        landmarks: Points,
        /// A line for each event.
        chronicle: Text,
    }
    example example!(all r#"past = { op = "history", atlas = "names" }

        [outputs]
        height = "land"
        sites = "past.landmarks"
    "#)
}

impl History {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let mut atlas = Arc::unwrap_or_clone(self.atlas);
        let years = self.years.map_or(USUAL_YEARS, |years| years as u32);
        let mut past = history::History::new(&atlas.survey, &atlas.society, (years, self.salt.0));
        cx.notes(past.annotate(&atlas.society, &self.edits.unwrap_or_default())?);
        let line = |event: &history::Event| event.dated(&atlas.society, &past) + "\n";
        let (landmarks, chronicle) =
            (past.markers(&atlas.survey).into(), Text::of(past.events.iter().map(line).collect()));
        atlas.society.history = Some(past.into());
        Ok(Outputs { atlas: atlas.into(), landmarks, chronicle })
    }
}
