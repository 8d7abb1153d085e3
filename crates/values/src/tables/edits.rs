//! Reads a node's `edits`.

use landwright_core::Result;
use landwright_formats::Feature;
use landwright_graph::ParamKind;
use landwright_graph::argument::{colour, line, number, pair, points};
use landwright_graph::document::Entry;
use landwright_society::{Changes, Edit};

const MOST_EDITS: usize = 10_000;

/// `keys` are the changes that the node takes.
pub fn read(entry: &Entry, keys: &[&str]) -> Result<Vec<Edit>> {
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

fn edit(entry: &Entry, keys: &[&str]) -> Result<Edit> {
    if !entry.item.is_table_like() {
        return Err(entry.expected(r#"its changes in braces, such as { name = "Kingsbridge" }"#));
    }
    landwright_graph::check_name(entry, "an edit")?;
    let table = entry.table()?;
    table.allow("this node's edit", keys)?;
    let flag = |key: &str| table.get(key).map_or(Ok(false), Entry::flag);
    let anywhere = Some((-Feature::FURTHEST_M, Feature::FURTHEST_M));
    let place = |entry: &Entry| {
        if entry.item.is_array() {
            pair(entry, anywhere)
        } else {
            Err(entry.expected("[x, y], in metres"))
        }
    };
    let people = |entry: &Entry| {
        number(entry, entry.item.as_value(), ParamKind::Integer, Some((0.0, 1e9)))
            .map(|people| people.round() as u32)
    };
    let prose = |entry: &Entry| {
        let text = entry.text("text, in quotes; to hide a place, write `hidden = true`")?;
        Result::Ok(text.trim().replace(|letter: char| letter.is_control() && letter != '\n', ""))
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
        is_port: table.get("port").map(Entry::flag).transpose()?,
        title: table.get("title").map(line).transpose()?,
        note: table.get("note").map(prose).transpose()?,
        secret: table.get("secret").map(prose).transpose()?,
        is_hidden: flag("hidden")?,
        colour: table.get("color").map(|entry| colour(entry, entry.item.as_value())).transpose()?,
    };
    let edit = Edit { key: entry.key.into(), changes, at: entry.key_at.location() };
    if edit.changes.remove && (edit.changes.add || edit.changes.pin) {
        let help = "leave out `remove`, or `add` and `pin`";
        return Err(edit.refused("both keeps and removes its subject", help));
    }
    Ok(edit)
}
