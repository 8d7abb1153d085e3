//! Nodes that grow plants.

pub mod lsystem;
pub mod plant;
pub mod scatter;

use crate::prelude::*;
use landwright_society::language::decode;

params! {
    /// The text of an L-system.
    pub struct Written {
        /// Rules, one to a line. See docs/lsystems.md.
        rules: Option<String>,
        /// A text file of rules. Those in `rules` replace its own for the same modules.
        path: Option<Arc<InputFile>>,
    }
}

impl Written {
    /// Each with what messages call it.
    pub fn texts(&self) -> Result<Vec<(&str, String)>> {
        let file = self.path.iter().map(|file| Ok((file.path.as_str(), file.read(decode)?)));
        file.chain(self.rules.iter().map(|rules| Ok(("`rules`", rules.clone())))).collect()
    }
}
