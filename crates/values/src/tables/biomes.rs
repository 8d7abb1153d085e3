//! Reads a table of biomes from a recipe.

use landwright_climate::table::Row;
use landwright_core::{Class, Result};
use landwright_graph::argument::{as_number, colour, show_number};
use landwright_graph::document::Entry;

/// It leaves room in the legend for the sea, lakes and some paint.
const MOST_ROWS: usize = 200;

pub fn read(entry: &Entry) -> Result<Vec<Row>> {
    if entry.item.is_array_of_tables() {
        return Err(entry.expected("[nodes.NODE.table.NAME], in single brackets, for each"));
    }
    let table = entry.table()?;
    if !(1..=MOST_ROWS).contains(&table.entries.len()) {
        let message = format!("the table has {} biomes", table.entries.len());
        return Err(table.at.error(message, format!("list 1 to {MOST_ROWS}")));
    }
    table.entries.iter().map(row).collect()
}

fn row(entry: &Entry) -> Result<Row> {
    let table = entry.table()?;
    table.allow("a biome", &[&Row::AXES.map(|(name, ..)| name)[..], &["color"]].concat())?;
    let Some(paint) = table.get("color") else {
        let help = "add one, such as `color = \"#6b9455\"`";
        return Err(table.at.error(format!("the biome `{}` has no `color`", entry.key), help));
    };
    let mut ranges = [Row::ANY; 4];
    for (range, (name, unit, (least, most))) in ranges.iter_mut().zip(Row::AXES) {
        let Some(given) = table.get(name) else { continue };
        let ends: Vec<_> = given.item.as_array().into_iter().flatten().map(as_number).collect();
        let is_valid = |end: f64| end.is_infinite() || (least..=most).contains(&end);
        *range = match ends[..] {
            [Some(low), Some(high)]
                if is_valid(low) && is_valid(high) && (low as f32) < high as f32 =>
            {
                [low as f32, high as f32]
            }
            _ => {
                let [least, most] = [least, most].map(show_number);
                let help = format!(
                    "write [low, high] from {least} to {most}{unit}, with `-inf` or `inf` for an open end"
                );
                return Err(given
                    .at
                    .error(format!("this is not a range of {name} for `{}`", entry.key), help));
            }
        };
    }
    let class = Class { name: entry.key.into(), colour: colour(paint, paint.item.as_value())? };
    Ok(Row { class, ranges, at: entry.key_at.location() })
}
