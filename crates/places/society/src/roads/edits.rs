//! Applies a user's edits to the roads that are planned.

use super::{Plan, oriented};
use crate::cells::ID_LIMIT;
use crate::settlements::recall;
use crate::{Edit, Rank, RoadKind, Settlement, Society, Survey};
use landwright_core::Result;

/// An edit, with the road that its key names.
pub(super) struct Subject<'a> {
    edit: &'a Edit,
    kind: Option<RoadKind>,
    /// Among the settlements, the one with the lesser id first.
    ends: [usize; 2],
    /// Whether the key has the greater id first, as that of a sea lane has.
    is_reversed: bool,
    /// Whether it is written as `FROM-TO`.
    is_pair: bool,
}

/// Reads the edits, and brings back any of their ends that the land has lost.
pub(super) fn subjects<'a>(
    survey: &Survey,
    society: &mut Society,
    edits: &'a [Edit],
    notes: &mut Vec<String>,
) -> Result<Vec<Subject<'a>>> {
    let mut subjects = Vec::new();
    for edit in edits {
        let kind = edit.kind::<RoadKind>()?;
        let pair = edit
            .key
            .split_once('-')
            .and_then(|(from, to)| Some([from.trim().parse().ok()?, to.trim().parse().ok()?]));
        let whole = || edit.key.parse::<u64>().ok().map(|id| [id / ID_LIMIT, id % ID_LIMIT]);
        let Some([from, to]) = pair.or_else(whole).filter(|[from, to]| from != to) else {
            return Err(edit.refused(
                "does not name a road",
                "write its `id` from roads.geojson, or the ids of two settlements as FROM-TO",
            ));
        };
        if edit.changes.via_m.iter().any(|&at| survey.cells.under(at).is_none()) {
            let help = "keep `via` within it, in metres from the south-west corner";
            return Err(edit.refused("leads outside the world", help));
        }
        let before = society.settlements.len();
        let [first, last] = [from, to].map(|id| recall(survey, society, (edit, id), notes));
        match first?.zip(last?).filter(|(first, last)| first != last) {
            Some(ends) => {
                let mut ends: [usize; 2] = ends.into();
                ends.sort_by_key(|&end| society.settlements[end].id);
                let (is_reversed, is_pair) = (from > to, pair.is_some());
                subjects.push(Subject { edit, kind, ends, is_reversed, is_pair });
            }
            None => {
                society.settlements.truncate(before);
                notes.push(edit.orphaned("pair of settlements"));
            }
        }
    }
    Ok(subjects)
}

/// A road that is edited is built, whether it was planned or not.
pub(super) fn apply<'a>(
    all: &[Settlement],
    subjects: Vec<Subject<'a>>,
    plans: &mut Vec<Plan<'a>>,
    notes: &mut Vec<String>,
) {
    for Subject { edit, kind, ends, is_reversed, is_pair } in subjects {
        let changes = &edit.changes;
        let listed = |is_sea: bool| {
            plans.iter().position(|plan| {
                (plan.kind == RoadKind::Sea) == is_sea
                    && ends.iter().all(|end| plan.ends.contains(end))
            })
        };
        let is_sea = kind.map_or(is_reversed && (!is_pair || listed(true).is_some()), |kind| {
            kind == RoadKind::Sea
        });
        let known =
            listed(is_sea).or(listed(true).filter(|_| kind.is_none() && is_pair && !changes.add));
        match known {
            Some(index) if changes.remove => drop(plans.remove(index)),
            Some(index) => {
                (plans[index].kind, plans[index].edit) =
                    (kind.unwrap_or(plans[index].kind), Some(edit))
            }
            None if changes.remove => notes.push(edit.orphaned("road")),
            None => {
                let is_track = !(changes.add || changes.pin)
                    && ends.iter().any(|&end| all[end].rank == Rank::Village);
                let by_land = if is_track { RoadKind::Track } else { RoadKind::Road };
                let kind = kind.unwrap_or(if is_sea { RoadKind::Sea } else { by_land });
                plans.push(Plan {
                    ends: oriented(ends, kind),
                    kind,
                    edit: Some(edit),
                    inherited: None,
                });
            }
        }
    }
}
