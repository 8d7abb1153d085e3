//! A change that a user has made to one town, road, realm or label.

use landwright_core::{Error, Location, Point, Result};
use landwright_formats::{AzgaarMap, Burg};
use landwright_graph::InputFile;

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
    pub is_port: Option<bool>,
    /// What goes before a realm's name.
    pub title: Option<String>,
    /// For all who read the guide, and for its game master alone.
    pub note: Option<String>,
    pub secret: Option<String>,
    /// Whether players do not know of its subject at all.
    pub is_hidden: bool,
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
    pub fn kind<T: std::str::FromStr + strum::VariantNames>(
        &self,
    ) -> landwright_core::Result<Option<T>> {
        let parse = |name: &String| {
            let help = landwright_core::suggest(name, T::VARIANTS.iter().copied());
            name.trim()
                .parse()
                .map_err(|_| self.refused(format!("cannot have the kind `{name}`"), help))
        };
        self.changes.kind.as_ref().map(parse).transpose()
    }
}

/// An edit that adds each town of Azgaar's map, with the changes of any own edit of that key, and then the other own edits.
pub fn with_burgs(file: &InputFile, mut own: Vec<Edit>, extent_m: [f64; 2]) -> Result<Vec<Edit>> {
    /// Azgaar's generator draws smaller places as villages.
    const LEAST_TOWN: u32 = 5000;
    let mut all = Vec::new();
    for Burg { id, name, position_m, population, is_capital } in
        file.read(AzgaarMap::read)?.burgs(extent_m)
    {
        let key = format!("burg-{id}");
        let kind = if is_capital {
            "capital"
        } else if population >= LEAST_TOWN {
            "town"
        } else {
            "village"
        };
        let given = own.iter().position(|edit| edit.key == key).map(|index| own.remove(index));
        let is_imported = given.is_none();
        let (changes, at) = given
            .map_or((Changes::default(), Location::named(&file.path)), |edit| {
                (edit.changes, edit.at)
            });
        let changes = Changes {
            add: true,
            is_imported,
            name: changes.name.or(Some(name)),
            kind: changes.kind.or(Some(kind.into())),
            position_m: changes.position_m.or(Some(position_m)),
            population: changes.population.or(Some(population)),
            ..changes
        };
        all.extend((!changes.remove).then_some(Edit { key, changes, at }));
    }
    Ok([all, own].concat())
}
