//! Reads a node's `edits`.

use crate::Kind;
use crate::argument::{colour, number, pair, points};
use crate::document::Entry;
use landwright_core::{Changes, Edit, Feature, Result};

const MOST_EDITS: usize = 10_000;
const LONGEST_NAME: usize = 200;

/// `keys` are the changes that the node takes.
pub(crate) fn read(entry: &Entry, keys: &[&str]) -> Result<Vec<Edit>> {
    if entry.item.is_array_of_tables() {
        return Err(entry.expected(
            "[nodes.NODE.edits], in single brackets, and a line `ID = { ... }` for each",
        ));
    }
    let table = entry.table()?;
    if table.entries.len() > MOST_EDITS {
        return Err(table
            .at
            .error("there are too many edits", format!("use at most {MOST_EDITS}")));
    }
    table.entries.iter().map(|entry| edit(entry, keys)).collect()
}

/// One line of text, which every file can hold.
pub(crate) fn line(entry: &Entry) -> Result<String> {
    let text = entry.text("text, in quotes")?;
    let is_barred = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
    };
    if text.contains(is_barred) || text.chars().count() > LONGEST_NAME {
        return Err(entry.at.error(
            format!("this cannot be a `{}`", entry.key),
            format!("write one line of at most {LONGEST_NAME} letters, with no control characters"),
        ));
    }
    Ok(text.trim().into())
}

fn edit(entry: &Entry, keys: &[&str]) -> Result<Edit> {
    if !entry.item.is_table_like() {
        return Err(entry.expected(r#"its changes in braces, such as { name = "Kingsbridge" }"#));
    }
    crate::expand::check_name(entry, "an edit")?;
    let table = entry.table()?;
    table.allow("this node's edit", keys)?;
    let flag = |key: &str| {
        table.get(key).map_or(Ok(false), |entry| {
            entry.item.as_bool().ok_or_else(|| entry.expected("true or false"))
        })
    };
    let anywhere = Some((-Feature::FURTHEST_M, Feature::FURTHEST_M));
    let place = |entry: &Entry| {
        if entry.item.is_array() {
            pair(entry, anywhere)
        } else {
            Err(entry.expected("[x, y], in metres"))
        }
    };
    let people = |entry: &Entry| {
        number(entry, entry.item.as_value(), Kind::Integer, Some((0.0, 1e9)))
            .map(|people| people.round() as u32)
    };
    let changes = Changes {
        is_imported: false,
        add: flag("add")?,
        remove: flag("remove")?,
        pin: flag("pin")?,
        name: table.get("name").map(line).transpose()?,
        kind: table.get("kind").map(line).transpose()?,
        position_m: table.get("at").map(place).transpose()?,
        via_m: table
            .get("via")
            .map(|entry| points(entry, anywhere))
            .transpose()?
            .unwrap_or_default(),
        population: table.get("population").map(people).transpose()?,
        colour: table.get("color").map(|entry| colour(entry, entry.item.as_value())).transpose()?,
    };
    let edit = Edit { key: entry.key.into(), changes, at: entry.key_at.location() };
    if edit.changes.remove && (edit.changes.add || edit.changes.pin) {
        return Err(edit.refused(
            "both keeps and removes its subject",
            "leave out `remove`, or `add` and `pin`",
        ));
    }
    Ok(edit)
}
