//! Finds what an edit of a name or a label is about, when a change to the land has given that another id.

use crate::cells::SurveyCells;
use crate::{Edit, Landmark, LandmarkKind, Name, Realm, Society, Survey, landmarks, realms, sites};
use landwright_core::{Path, Point, Result};
use landwright_geometry::line::distance;

/// A range, a forest or a water that has shifted by this share of the world's width is still the same.
const SHIFT: f32 = 0.03;

/// A river's id holds the column of its last cell above so many bits of the row.
const ROW_BITS: u32 = 20;

/// A river's line ends within so many cells of that one.
const MOUTH_CELLS: f64 = 3.0;

/// A stream too short for a name of its own counts as this many times as far off.
const STREAM: f64 = 3.0;

fn parsed(key: &str) -> Option<(String, u64)> {
    let (kind, id) = key.split_once('-')?;
    Some((kind.to_lowercase(), id.parse().ok()?))
}

fn mouth_m(river: &Path) -> Option<Point> {
    river.vertices.last().map(|vertex| vertex.position_m)
}

/// Where a river of this id ends. The other rivers show how large the cells are that their ids count.
fn place_of_river(survey: &Survey, id: u64) -> Option<Point> {
    let indices = |id: u64| [id >> ROW_BITS, id % (1 << ROW_BITS)].map(|index| index as f64 + 0.5);
    let [west_m, north_m] = survey.cells.0.lattice.origin_m;
    let mouths: Vec<(u64, Point)> = (survey.fine.rivers.0.iter())
        .filter_map(|river| Some((river.id, mouth_m(river)?)))
        .collect();
    let size_m =
        |&(id, [x, y]): &(u64, Point)| (x - west_m + north_m - y) / indices(id).iter().sum::<f64>();
    let mut sizes_m: Vec<f64> = mouths.iter().map(size_m).collect();
    sizes_m.sort_by(f64::total_cmp);
    let cell_m = *sizes_m.get(sizes_m.len() / 2)?;
    let place = |id: u64| {
        let [column, row] = indices(id);
        [west_m + column * cell_m, north_m - row * cell_m]
    };
    // The ids of a mesh's rivers say nothing of their places.
    let fitting = mouths.iter().filter(|&&(id, at)| distance(place(id), at) < MOUTH_CELLS * cell_m);
    Some(place(id)).filter(|&at| 2 * fitting.count() > mouths.len() && survey.cells.0.holds(at))
}

/// The place that a key such as `lake-1230045` stands for, even if its subject is gone.
pub fn place_m(survey: &Survey, key: &str) -> Option<Point> {
    match parsed(key)? {
        (kind, id) if kind == "river" => place_of_river(survey, id),
        (_, id) => survey.cells.of_id(id).map(|cell| survey.cells.position_m(cell)),
    }
}

/// The landmark among `all` that is, or has come in the place of, the one with this id.
fn heir<'a>(
    survey: &Survey,
    all: impl Iterator<Item = &'a Landmark> + Clone,
    (kind, id): (LandmarkKind, u64),
) -> Option<&'a Landmark> {
    let (cells, kindred) = (survey.cells, all.filter(move |landmark| landmark.kind == kind));
    if let Some(same) = kindred.clone().find(|landmark| landmark.id == id) {
        return Some(same);
    }
    let measured: Vec<(f64, &Landmark)> = if kind == LandmarkKind::River {
        let at = place_of_river(survey, id)?;
        let away = |river: &'a Landmark| {
            let weight = if landmarks::is_notable(cells, river) { 1.0 } else { STREAM };
            (weight * distance(cells.position_m(river.cell), at), river)
        };
        kindred.map(away).collect()
    } else {
        let (heart, limit) = (cells.of_id(id)?, SHIFT * cells.0.rect.width as f32);
        let away = |area: &'a Landmark| {
            let distances = area.cells.iter().map(|&cell| cells.distance(cell as usize, heart));
            let least = distances.min_by(f32::total_cmp).filter(|&least| least <= limit)?;
            Some((least.into(), area))
        };
        kindred.filter_map(away).collect()
    };
    measured.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, landmark)| landmark)
}

/// What is left of a landmark that is gone: the land around its heart.
fn remnant(cells: SurveyCells, (kind, id): (LandmarkKind, u64)) -> Option<Landmark> {
    let cell = cells.of_id(id).filter(|_| kind != LandmarkKind::River)?;
    let around = cells.around(cell, SHIFT * cells.0.rect.width as f32);
    let cells = around.map(|(near, _)| near as u32).collect();
    Some(Landmark { kind, id, name: Name::default(), cell, cells, size: 0.0 })
}

/// Brings back each site and landmark that `edits` name and the land has lost. `lesser` are the landmarks that are
/// too small for a name.
pub(crate) fn keep_subjects(
    survey: &Survey,
    society: &mut Society,
    lesser: &[Landmark],
    edits: &[Edit],
    notes: &mut Vec<String>,
) -> Result<()> {
    for edit in edits {
        sites::recall(survey, society, edit, notes)?;
        let Some(subject) = parsed(&edit.key).and_then(|(kind, id)| Some((kind.parse().ok()?, id)))
        else {
            continue;
        };
        let kept = heir(survey, society.landmarks.iter().chain(lesser), subject)
            .cloned()
            .or_else(|| remnant(survey.cells, subject));
        let is_new = |kept: &Landmark| society.landmarks.iter().all(|own| own.key() != kept.key());
        if let Some(kept) = kept.filter(is_new) {
            society.landmarks.push(kept);
        }
    }
    Ok(())
}

/// Whether an edit has removed the settlement or the site that a key stands for, or is named after.
pub fn is_removed(society: &Society, key: &str) -> bool {
    parsed(key).is_some_and(|(kind, id)| match &kind[..] {
        "ruin" | "cave" => society.removed_sites.contains(&id),
        "settlement" | "province" | "realm" => society.removed.contains(&id),
        _ => false,
    })
}

/// The key that the subject of `key` has in this land, if it is there.
pub fn present_key(survey: &Survey, society: &Society, key: &str) -> Option<String> {
    let ((kind, id), cells) = (parsed(key).filter(|_| !is_removed(society, key))?, survey.cells);
    let seat = || society.successor(cells, id).map(|index| &society.settlements[index]);
    let cell = || seat().map(|seat| seat.cell).or(cells.of_id(id));
    let present = match &kind[..] {
        "settlement" => seat()?.id,
        "province" => society.settlements[society.province_at(cell()?)?.seat].id,
        "realm" if society.realms.iter().any(|realm| realm.id == id) => id,
        "realm" => {
            let (cell, limit) = (cell()?, realms::SHIFT as f32 * cells.0.rect.width as f32);
            let capital = |realm: &Realm| society.settlements[realm.capital].cell;
            society.realm_at(cell).filter(|realm| cells.distance(capital(realm), cell) <= limit)?.id
        }
        "ruin" | "cave" => return Some(society.sites.iter().find(|site| site.id == id)?.key()),
        _ => heir(survey, society.landmarks.iter(), (kind.parse().ok()?, id))?.id,
    };
    Some(format!("{kind}-{present}"))
}

/// `edits` under the keys that their subjects have in this land. Of two with one subject, the one that has its very
/// id leads, and the other fills in what that leaves out, unless it would lose its own name by that.
pub fn rekeyed(survey: &Survey, society: &Society, edits: &[Edit]) -> Vec<Edit> {
    let mut all = edits.to_vec();
    for (index, edit) in edits.iter().enumerate().filter(|(_, edit)| !edit.changes.add) {
        let Some(key) = present_key(survey, society, &edit.key).filter(|key| *key != edit.key)
        else {
            continue;
        };
        let old = &edit.changes;
        match all.iter_mut().find(|other| other.key == key).map(|other| &mut other.changes) {
            None => all[index].key = key,
            Some(own) if own.name.is_some() && old.name.is_some() => {}
            Some(own) => {
                own.name = own.name.take().or(old.name.clone());
                own.position_m = own.position_m.or(old.position_m);
                all[index].key.clear();
            }
        }
    }
    all.retain(|edit| !edit.key.is_empty());
    all
}
