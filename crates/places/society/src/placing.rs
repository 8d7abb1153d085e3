//! Where an edit puts a settlement or a site, and the id of one that it adds.

use crate::{Edit, Survey};
use landwright_core::{Point, Result, hash};
use std::ops::Range;

/// The ids of what edits add, which lie beyond those of any cell.
const ADDED: Range<u64> = 30_000_000..89_000_000;

/// The id of the settlement that the edit with this key adds.
pub fn added_id(key: &str) -> u64 {
    ADDED.start + hash::salted(0, key) % (ADDED.end - ADDED.start)
}

/// The very place if that is dry, or else the middle of the nearest safe cell; and its land cell.
pub fn dry_place(
    survey: &Survey,
    edit: &Edit,
    wanted_m: Point,
    notes: &mut Vec<String>,
) -> Result<Option<(usize, Point)>> {
    let cells = survey.cells;
    let Some(under) = cells.under(wanted_m) else {
        let [_, [east, north]] = cells.0.bounds_m();
        let help = format!("keep `at` within [0, 0] and [{east:.0}, {north:.0}] m");
        return Err(edit.refused("lies outside the world", help));
    };
    let is_dry = survey.is_dry_at(wanted_m);
    let Some(cell) =
        cells.nearest(under, |cell| survey.is_land(cell) && (is_dry || survey.is_safe[cell]))
    else {
        notes.push(edit.orphaned("dry land"));
        return Ok(None);
    };
    if is_dry {
        return Ok(Some((cell, wanted_m)));
    }
    let [x, y] = cells.position_m(cell);
    const MOVED: &str = "moved the file's towns that would stand in water to the nearest dry land";
    if !edit.changes.is_imported {
        notes
            .push(format!("`{}` would stand in water, so it stands at [{x:.0}, {y:.0}]", edit.key));
    } else if !notes.iter().any(|note| note == MOVED) {
        notes.push(MOVED.into());
    }
    Ok(Some((cell, [x, y])))
}

/// The fault of an edit that adds something, but has no `at`.
pub fn placeless(edit: &Edit) -> landwright_core::Error {
    let help = "write `at = [x, y]`, in metres from the south-west corner";
    edit.refused("does not say where to add it", help)
}
