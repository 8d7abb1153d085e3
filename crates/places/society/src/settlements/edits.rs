//! Applies a user's edits after all settlements are placed, so that the others stay as they are.

use super::{CLOSEST, Settling, spacing};
use crate::placing::{added_id, dry_place, placeless};
use crate::{Edit, Rank, Settlement, Society, Survey};
use landwright_core::Result;
use std::collections::BTreeSet;

/// That of a village that a road's edit brings back, where there is no other to go by.
const HAMLET_PEOPLE: u32 = 100;

fn subject(edit: &Edit) -> Result<u64> {
    if edit.changes.add {
        return Ok(added_id(&edit.key));
    }
    edit.key.parse().map_err(|_| {
        let help =
            "use an id from the gazetteer or settlements.geojson, or write `add = true` and `at`";
        edit.refused("is not the id of a settlement", help)
    })
}

/// A mistyped id, or one of another seed, still names a cell, so its edit would move a town unnoticed.
fn displacement(edit: &Edit, former: Option<u64>) -> String {
    let outcome = former.map_or("adds one".into(), |id| format!("takes over {id}, which is near"));
    format!("this land has no settlement `{}` of its own, so the edit {outcome}", edit.key)
}

impl Settling<'_> {
    pub(super) fn edit(
        &self,
        survey: &Survey,
        society: &mut Society,
        edits: &[Edit],
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let (cells, mut subjects, mut arrivals) = (survey.cells, BTreeSet::new(), Vec::new());
        for edit in edits {
            if !subjects.insert(subject(edit)?) {
                let help = "put all its changes in one edit";
                return Err(edit.refused("has the same subject as another", help));
            }
        }
        for edit in edits {
            let (id, changes, rank) = (subject(edit)?, &edit.changes, edit.kind::<Rank>()?);
            let (exact, own_cell) = (society.find(id), cells.of_id(id));
            // Where the land has shifted a district's settlement, the edit takes it back.
            let known = exact.or(society
                .successor(cells, id)
                .filter(|&index| !subjects.contains(&society.settlements[index].id)));
            if changes.remove {
                society.removed.insert(id);
                match known {
                    Some(index) => drop(society.settlements.remove(index)),
                    None => notes.push(edit.orphaned("settlement")),
                }
                continue;
            }
            let former_m = own_cell.filter(|_| exact.is_none()).map(|cell| cells.position_m(cell));
            let can_exist = own_cell.is_some() || changes.add || changes.pin;
            let index = match (known, changes.position_m.or(former_m)) {
                (Some(index), None) => index,
                (None, None) if changes.add => return Err(placeless(edit)),
                (_, Some(wanted_m)) if can_exist => {
                    let Some((cell, position_m)) = dry_place(survey, edit, wanted_m, notes)? else {
                        continue;
                    };
                    if exact.is_none() && own_cell.is_some() {
                        let former = known.map(|index| society.settlements[index].id);
                        notes.push(displacement(edit, former));
                    }
                    let mut placed = Settlement { id, position_m, ..Settlement::at(survey, cell) };
                    if let Some(old) = known.map(|index| &society.settlements[index]) {
                        (placed.rank, placed.population) = (old.rank, old.population);
                        (placed.name_id, placed.home) = (old.name_id, old.home);
                    } else {
                        placed.rank = rank.unwrap_or(Rank::Village);
                        placed.population = self.usual_population(placed.rank);
                        (placed.name_id, placed.home) = (id, own_cell.unwrap_or(cell));
                        placed.repels_sites = changes.add || changes.pin;
                    }
                    arrivals.extend(placed.repels_sites.then_some(cell));
                    let index = known.unwrap_or(society.settlements.len());
                    society.settlements.splice(index..index + known.iter().len(), [placed]);
                    index
                }
                _ => {
                    notes.push(edit.orphaned("settlement"));
                    continue;
                }
            };
            let settlement = &mut society.settlements[index];
            let reranked = rank
                .filter(|&rank| rank != settlement.rank)
                .map(|rank| self.usual_population(rank));
            settlement.population =
                changes.population.or(reranked).unwrap_or(settlement.population);
            settlement.rank = rank.unwrap_or(settlement.rank);
            settlement.name.given = changes.name.clone();
            settlement.changes = Some(changes.clone());
        }
        // Two that stand this close count as one place, which is the edited one's.
        let closest = CLOSEST * spacing(cells, self.count);
        for settlement in &mut society.settlements {
            settlement.repels_sites &= settlement.rank == Rank::Capital
                || settlement.changes.is_some()
                || arrivals.iter().all(|&cell| cells.distance(cell, settlement.cell) >= closest);
        }
        Ok(())
    }

    fn usual_population(&self, rank: Rank) -> u32 {
        self.population(match rank {
            Rank::Capital => self.capitals / 2,
            Rank::Town => self.capitals + self.towns / 2,
            Rank::Village => (self.capitals + self.towns + self.count) / 2 + 1,
            Rank::Hamlet => 5 * self.count,
        })
    }
}

/// The settlement that a later stage's `edit` knows by `id`. One that the land has lost comes back as a village.
pub(crate) fn recall(
    survey: &Survey,
    society: &mut Society,
    (edit, id): (&Edit, u64),
    notes: &mut Vec<String>,
) -> Result<Option<usize>> {
    let known = society.successor(survey.cells, id);
    let is_lost = known.is_none() && !edit.changes.remove && !society.removed.contains(&id);
    let Some(home) = survey.cells.of_id(id).filter(|_| is_lost) else { return Ok(known) };
    let Some((cell, position_m)) = dry_place(survey, edit, survey.cells.position_m(home), notes)?
    else {
        return Ok(None);
    };
    let least = society.settlements.iter().map(|settlement| settlement.population).min();
    society.settlements.push(Settlement {
        id,
        name_id: id,
        population: least.unwrap_or(HAMLET_PEOPLE),
        position_m,
        home,
        repels_sites: false,
        ..Settlement::at(survey, cell)
    });
    Ok(Some(society.settlements.len() - 1))
}
