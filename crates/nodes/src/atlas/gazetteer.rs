//! `gazetteer`: a list of places.

use super::BOUNDED;
use landwright_core::Result;
use landwright_graph::{Atlas, Build, Context, Format, Gazetteer, Order, node};
use std::sync::Arc;

node! {
    /// Lists the settlements and landmarks of the window, as CSV and as Markdown. It shows each one's id, for edits.
    pub struct Listing("gazetteer", Global(BOUNDED)) {
        /// From `names`.
        atlas: Arc<Atlas>,
    }
    outputs {
        /// The list.
        gazetteer: Gazetteer,
    }
    example example!(all r#"list = { op = "gazetteer", atlas = "names" }

        [outputs]
        height = "land"
        gazetteer = "list"
    "#)
}

impl Build for Listing {
    type Output = Gazetteer;

    fn build(self, _: &Context) -> Result<Gazetteer> {
        Ok(Gazetteer(Arc::new(move |&Order { grid, place, formats, .. }, _| {
            let list = landwright_cartography::gazetteer::Gazetteer {
                survey: &self.atlas.survey,
                society: &self.atlas.society,
                window: grid,
                place,
            };
            formats
                .iter()
                .map(
                    |&format| {
                        if format == Format::Csv { list.csv() } else { Ok(list.markdown().into()) }
                    },
                )
                .collect()
        })))
    }
}
