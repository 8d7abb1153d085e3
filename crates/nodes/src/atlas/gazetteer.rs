//! `gazetteer`: a list of places.

use super::BOUNDED;
use crate::prelude::*;

node! {
    /// Lists the settlements and landmarks of the window, as CSV and as Markdown. It shows each one's id, for edits.
    pub struct Listing("gazetteer", Global(BOUNDED)) {
        /// From `names`.
        atlas: Arc<Atlas>,
        /// Left out, it is the world's name.
        title: Option<String> => one_line(),
        /// Whether the Markdown counts in miles and feet.
        miles: bool = false,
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

impl Listing {
    fn build(self, _: &Context) -> Result<Gazetteer> {
        Ok(Gazetteer { atlas: self.atlas, title: self.title, uses_miles: self.miles })
    }
}
