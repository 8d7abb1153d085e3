//! Applies a user's edits after all sites are found, so that the others stay as they are.

use crate::placing::{added_id, dry_place, placeless};
use crate::{Edit, Site, SiteKind, Society, Survey};
use landwright_core::{Point, Result};

/// The two halves of a full id, such as `ruin-1230045`.
fn parsed(key: &str) -> Option<(SiteKind, u64)> {
    let (kind, id) = key.split_once('-')?;
    Some((kind.parse().ok()?, id.parse().ok()?))
}

/// Returns what the user should know.
pub(super) fn apply(
    survey: &Survey,
    society: &mut Society,
    edits: &[Edit],
    seed: u64,
) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    // What is added comes first, since another edit may know it by its full id.
    let (adding, others): (Vec<&Edit>, Vec<_>) = edits.iter().partition(|edit| edit.changes.add);
    for edit in adding.into_iter().chain(others) {
        let (changes, kind) = (&edit.changes, edit.kind::<SiteKind>()?);
        let index = if changes.add {
            let wanted_m = changes.position_m.ok_or_else(|| placeless(edit))?;
            let Some((cell, position_m)) = dry_place(survey, edit, wanted_m, &mut notes)? else {
                continue;
            };
            // A settlement may be added under the same word.
            let id = added_id(&format!("site {}", edit.key));
            let site = Site::with_id(survey, (id, cell), SiteKind::Ruin, seed);
            let (first_kind, word) = (kind.unwrap_or(site.kind), Some(edit.key.clone()));
            society.sites.push(Site { first_kind, position_m, word, ..site });
            society.sites.len() - 1
        } else {
            if parsed(&edit.key).is_none() {
                return Err(edit.refused(
                    "is not the id of a site",
                    "use its full id from the gazetteer, such as `ruin-1230045`, or write `add = true` and `at`",
                ));
            }
            let Some(index) = recall(survey, society, edit, &mut notes)? else {
                notes.push(edit.orphaned("site"));
                continue;
            };
            if changes.remove {
                society.removed_sites.insert(society.sites.remove(index).id);
                continue;
            }
            if let Some(wanted_m) = changes.position_m {
                put(survey, &mut society.sites[index], (edit, wanted_m), &mut notes)?;
            }
            index
        };
        let site = &mut society.sites[index];
        (site.kind, site.is_edited) = (kind.unwrap_or(site.kind), true);
        site.name.given = changes.name.clone().or(site.name.given.take());
    }
    Ok(notes)
}

fn put(
    survey: &Survey,
    site: &mut Site,
    (edit, wanted_m): (&Edit, Point),
    notes: &mut Vec<String>,
) -> Result<()> {
    (site.cell, site.position_m) =
        dry_place(survey, edit, wanted_m, notes)?.unwrap_or((site.cell, site.position_m));
    Ok(())
}

/// The site whose full id is the key of `edit`. One that the land has lost comes back, with its level.
pub(crate) fn recall(
    survey: &Survey,
    society: &mut Society,
    edit: &Edit,
    notes: &mut Vec<String>,
) -> Result<Option<usize>> {
    let Some(((kind, id), seed)) = parsed(&edit.key).zip(society.site_seed) else {
        return Ok(None);
    };
    let known = society.sites.iter().position(|site| site.id == id);
    let is_lost = known.is_none() && !edit.changes.remove && !society.removed_sites.contains(&id);
    let Some(home) = survey.cells.of_id(id).filter(|_| is_lost) else { return Ok(known) };
    let mut site = Site { is_edited: true, ..Site::at(survey, home, kind, seed) };
    put(survey, &mut site, (edit, survey.cells.position_m(home)), notes)?;
    society.sites.push(site);
    Ok(Some(society.sites.len() - 1))
}
