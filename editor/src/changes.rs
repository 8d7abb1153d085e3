//! Changes a recipe's text, and keeps its comments, its order and its line ends.

use landwright_core::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

/// No recipe has a longer path of keys.
const MOST_KEYS: usize = 8;

/// A longer list of points is wrapped, with so many to a line.
const POINTS_A_LINE: usize = 6;

#[derive(Deserialize, Serialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Change {
    /// `null` removes it.
    Set {
        keys: Vec<String>,
        value: Json,
    },
    Rename {
        keys: Vec<String>,
        to: String,
    },
    Text {
        text: String,
    },
}

pub fn apply(text: &str, changes: &[Change]) -> Result<String> {
    let mut new = text.trim_start_matches('\u{feff}').to_owned();
    let broken = |_| Error::input("the recipe is not valid TOML", "mend it under Text first");
    for run in changes
        .chunk_by(|a, b| !matches!(a, Change::Text { .. }) && !matches!(b, Change::Text { .. }))
    {
        if let [Change::Text { text }] = run {
            new = text.trim_start_matches('\u{feff}').into();
            continue;
        }
        let mut document: DocumentMut = new.parse().map_err(broken)?;
        run.iter().try_for_each(|change| change.apply(document.as_item_mut()))?;
        new = document.to_string();
    }
    let lines = new.replace("\r\n", "\n");
    let lines = if text.contains("\r\n") { lines.replace('\n', "\r\n") } else { lines };
    Ok(if text.starts_with('\u{feff}') { format!("\u{feff}{lines}") } else { lines })
}

impl Change {
    fn apply(&self, root: &mut Item) -> Result<()> {
        let (Self::Set { keys, .. } | Self::Rename { keys, .. }) = self else { return Ok(()) };
        let astray = || {
            let help = "mend it under Text";
            Error::input(format!("`{}` is no place in a recipe", keys.join(".")), help)
        };
        let (last, owners) =
            keys.split_last().filter(|_| keys.len() <= MOST_KEYS).ok_or_else(astray)?;
        let (mut owner, adds) = (root, matches!(self, Self::Set { value, .. } if !value.is_null()));
        for (depth, key) in owners.iter().enumerate() {
            if owner.as_table_like().ok_or_else(astray)?.get(key).is_none() {
                if !adds {
                    return Ok(());
                }
                put(owner, &keys[..=depth], &Json::Object(serde_json::Map::new()));
            }
            owner = owner.get_mut(key).ok_or_else(astray)?;
        }
        let table = owner.as_table_like_mut().ok_or_else(astray)?;
        match self {
            Self::Set { value, .. } if adds && has_null(value) => {
                let message = format!("`{}` holds something that is no number", keys.join("."));
                return Err(Error::input(message, "write numbers like 12, 0.5 or 2e-5"));
            }
            Self::Set { value, .. } if adds => put(owner, keys, value),
            Self::Rename { to, .. } if table.contains_key(to) => {
                return Err(Error::input(format!("`{to}` is taken"), "choose another name"));
            }
            Self::Rename { to, .. } => rename(table, last, to),
            _ => drop(table.remove(last)),
        }
        tidy(owner);
        Ok(())
    }
}

/// JSON carries `inf` and `nan` as `null`.
fn has_null(json: &Json) -> bool {
    match json {
        Json::Array(items) => items.iter().any(has_null),
        Json::Object(entries) => entries.values().any(has_null),
        _ => json.is_null(),
    }
}

/// Evens the spaces of a table on one line, which can hold no comment.
fn tidy(item: &mut Item) {
    if let Some(table) = item.as_inline_table_mut() {
        let mut bare = table.clone();
        bare.decor_mut().clear();
        if !bare.to_string().contains('\n') {
            table.fmt();
        }
    }
}

/// Whether a person would give this table a `[header]`.
fn has_header(keys: &[String]) -> bool {
    keys.len() == 1 || (keys[0] == "nodes" && keys.len() <= 3)
}

/// Sets the last of `keys` in `owner`, which is a table. The comment beside an old value stays.
fn put(owner: &mut Item, keys: &[String], json: &Json) {
    let (key, may_head) = (&keys[keys.len() - 1], owner.is_table() && has_header(keys));
    let Some(table) = owner.as_table_like_mut() else { return };
    match (table.get_mut(key).and_then(Item::as_value_mut), json) {
        (Some(old), _) => {
            let decor = old.decor().clone();
            *old = value(json);
            *old.decor_mut() = decor;
        }
        (None, Json::Object(entries)) if may_head => {
            let mut inner = Table::new();
            inner.set_implicit(true);
            let mut inner = Item::Table(inner);
            entries.iter().for_each(|(name, json)| {
                put(&mut inner, &[keys, std::slice::from_ref(name)].concat(), json)
            });
            table.insert(key, inner);
        }
        _ => drop(table.insert(key, Item::Value(value(json)))),
    }
}

fn value(json: &Json) -> Value {
    match json {
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Value::from)
        }
        Json::Null | Json::String(_) => json.as_str().unwrap_or_default().into(),
        Json::Object(entries) => {
            entries.iter().map(|(key, json)| (key, value(json))).collect::<InlineTable>().into()
        }
        Json::Array(items) => {
            let mut list: Array = items.iter().map(value).collect();
            if items.len() > POINTS_A_LINE && items[0].is_array() {
                list.iter_mut()
                    .step_by(POINTS_A_LINE)
                    .for_each(|item| item.decor_mut().set_prefix("\n    "));
                list.set_trailing_comma(true);
                list.set_trailing("\n");
            }
            list.into()
        }
    }
}

/// It keeps its place and its comments.
fn rename(table: &mut dyn TableLike, old: &str, new: &str) {
    let entries: Vec<(Key, Item)> = table
        .iter()
        .filter_map(|(key, item)| Some((table.key(key)?.clone(), item.clone())))
        .collect();
    table.clear();
    for (key, item) in entries {
        let key = if key.get() == old {
            Key::new(new).with_leaf_decor(key.leaf_decor().clone())
        } else {
            key
        };
        table.entry_format(&key).or_insert(item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const TEXT: &str = "# <b>Hills</b>\nformat = 1\n\n# Low ones.\n[nodes.hills]  # first\nop = \"perlin\"\namplitude = 1e2   # metres\n\n\
        [nodes]\n# Flat.\nflat = { op = \"expr\" }\n\n[outputs]\nheight = \"hills\"\n";

    #[track_caller]
    fn assert_changes(change: Json, old: &str, new: &str) {
        let change = [serde_json::from_value(change).unwrap()];
        assert_eq!(apply(TEXT, &change).unwrap(), TEXT.replace(old, new));
        let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(apply(&windows(TEXT), &change).unwrap(), windows(&TEXT.replace(old, new)));
    }

    #[test]
    fn only_what_is_changed_changes() {
        let set = |keys: &str, value| json!({ "do": "set", "keys": keys.split('.').collect::<Vec<_>>(), "value": value });
        assert_changes(set("nodes.hills.amplitude", json!(2.5)), "1e2", "2.5");
        assert_changes(
            set("nodes.hills.amplitude", json!(null)),
            "amplitude = 1e2   # metres\n",
            "",
        );
        assert_changes(set("nodes.hills.edits.7.name", json!(null)), "", "");
        assert_changes(
            set("nodes.flat.expr", json!("x")),
            "\"expr\" }",
            "\"expr\", expr = \"x\" }",
        );
        assert_changes(
            set("nodes.hills.edits.7.name", json!("Ys")),
            "metres\n",
            "metres\n\n[nodes.hills.edits]\n7 = { name = \"Ys\" }\n",
        );
        assert_changes(
            json!({ "do": "rename", "keys": ["nodes", "hills"], "to": "downs" }),
            "nodes.hills",
            "nodes.downs",
        );
        assert_changes(
            json!({ "do": "rename", "keys": ["nodes", "flat"], "to": "level" }),
            "flat =",
            "level =",
        );
    }

    #[test]
    fn a_change_that_has_no_place_is_refused() {
        for keys in [vec![], vec!["format", "inner"], vec!["a"; 99]] {
            let keys = keys.into_iter().map(String::from).collect();
            assert!(apply(TEXT, &[Change::Set { keys, value: json!(1) }]).is_err());
        }
        let (keys, value) = (vec!["world".into(), "extent".into()], json!([f64::INFINITY, 1]));
        assert!(apply(TEXT, &[Change::Set { keys, value }]).is_err());
    }
}
