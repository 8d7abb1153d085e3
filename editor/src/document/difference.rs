//! What one side of a conflict has changed, line by line.

use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};
use std::time::Duration;

/// After so long, the rest of two very long texts is compared coarsely.
const PATIENCE: Duration = Duration::from_millis(200);

/// Each run of changed lines, under the header of its table. The same line may stand in many tables.
pub fn hunks(old: &str, new: &str) -> Value {
    let difference = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
    let (mut hunks, mut header, mut is_in_run) = (Vec::<(&str, Vec<Value>)>::new(), "", false);
    for change in difference.iter_all_changes() {
        let text = change.value().trim_end_matches(['\r', '\n']);
        let is_changed = change.tag() != ChangeTag::Equal;
        let is_header = text.starts_with('[');
        if is_changed && !is_in_run {
            hunks.push((if is_header { "" } else { header }, Vec::new()));
        }
        if let Some((_, lines)) = hunks.last_mut().filter(|_| is_changed) {
            let number = change.new_index().or(change.old_index()).map(|index| index + 1);
            let is_added = change.tag() == ChangeTag::Insert;
            lines.push(json!({ "number": number, "isAdded": is_added, "text": text }));
        }
        if is_header && change.tag() != ChangeTag::Delete {
            header = text;
        }
        is_in_run = is_changed;
    }
    hunks.into_iter().map(|(header, lines)| json!({ "header": header, "lines": lines })).collect()
}
