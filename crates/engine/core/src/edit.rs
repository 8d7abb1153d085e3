//! A change that a user has made to one town, road, realm or label.

use crate::{Error, Location, Point};

/// An entry of a node's `edits`, as it was written.
#[derive(Clone, Debug)]
pub struct Edit {
    /// The id of its subject, or any name for a thing that it adds.
    pub key: String,
    pub changes: Changes,
    pub at: Location,
}

/// What an edit does. Each node takes some of these.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub add: bool,
    pub remove: bool,
    /// Keeps its subject, whatever becomes of the land.
    pub pin: bool,
    pub name: Option<String>,
    pub kind: Option<String>,
    pub position_m: Option<Point>,
    pub via_m: Vec<Point>,
    pub population: Option<u32>,
    pub colour: Option<[u8; 4]>,
    /// Whether it is one of a file's many towns, which a map need not all label.
    pub is_imported: bool,
}

impl Edit {
    /// `fault` completes a sentence about it.
    pub fn refused(&self, fault: impl std::fmt::Display, help: impl Into<String>) -> Error {
        Error::input(format!("the edit `{}` {fault}", self.key), help).at(self.at.clone())
    }

    /// The note for an edit whose `subject` is not in this world.
    pub fn orphaned(&self, subject: &str) -> String {
        format!("the edit `{}` is kept but does nothing: there is no such {subject}", self.key)
    }

    /// Its `kind`, as one of an enum's names.
    pub fn kind<T: std::str::FromStr + strum::VariantNames>(&self) -> crate::Result<Option<T>> {
        let parse = |name: &String| {
            let help = crate::suggest(name, T::VARIANTS.iter().copied());
            name.trim()
                .parse()
                .map_err(|_| self.refused(format!("cannot have the kind `{name}`"), help))
        };
        self.changes.kind.as_ref().map(parse).transpose()
    }
}
