//! The hamlets between the villages, which only a regional sheet shows.

use crate::language::folded;
use crate::settlements::rounded;
use crate::{Edit, Rank, Settlement, Society, Survey};
use landwright_core::maths::max;
use landwright_core::{Rect, hash};
use std::collections::BTreeSet;

/// None stands within this share of the spacing of another settlement.
const ROOM: f32 = 0.55;

/// The slope that halves a site's worth, and the worth that a site needs.
const GENTLE: f32 = 0.12;
const LEAST_WORTH: f32 = 0.12;

/// The fewest people and the most.
const PEOPLE: [f32; 2] = [30.0, 160.0];

/// Adds one at the best site in each square that is `spacing` cells wide. Returns what the user should know.
pub fn found(
    survey: &Survey,
    society: &mut Society,
    (spacing, seed): (usize, u64),
    edits: &[Edit],
) -> Vec<String> {
    let (cells, older, mut is_free) =
        (survey.cells, society.settlements.len(), survey.is_safe.clone());
    let keep_off = |is_free: &mut [bool], cell: usize| {
        cells.around(cell, ROOM * spacing as f32).for_each(|(near, _)| is_free[near] = false)
    };
    let taken = society
        .settlements
        .iter()
        .filter(|own| !own.is_abroad)
        .flat_map(|own| [own.cell, own.stand]);
    taken
        .chain(society.sites.iter().map(|site| site.cell))
        .for_each(|cell| keep_off(&mut is_free, cell));
    let ids = BTreeSet::from_iter(
        society.settlements.iter().map(|own| own.id).chain(society.removed.iter().copied()),
    );
    let luck =
        |cell: usize, draw: u64| hash::unit(hash::derive(hash::derive(seed, draw), cells.id(cell)));
    let worth = |cell: usize| {
        let (steep, is_watered) = (
            survey.slope.values[cell] / GENTLE,
            cells.around(cell, 2.0).any(|(near, _)| survey.river_m.values[near] > 0.0),
        );
        max(0.0, survey.cover.fertility.values[cell]) / (1.0 + steep * steep)
            * (0.6 + 0.4 * f32::from(is_watered))
            * (0.5 + luck(cell, 0))
    };
    let mut names = BTreeSet::new();
    for Rect { x, y, width, height } in cells.0.rect.blocks(spacing) {
        let square = (0..width * height).filter_map(|at| {
            cells.at([x as usize + at % width, y as usize + at / width].map(|at| at as i32))
        });
        let sites = square.filter(|&cell| {
            is_free[cell] && survey.is_land(cell) && !ids.contains(&cells.id(cell))
        });
        let Some((worth, cell)) = sites
            .map(|cell| (worth(cell), cell))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|best| best.0 > LEAST_WORTH)
        else {
            continue;
        };
        keep_off(&mut is_free, cell);
        let population =
            rounded(PEOPLE[0] + (PEOPLE[1] - PEOPLE[0]) * worth.min(1.0) * luck(cell, 1));
        let mut hamlet = Settlement {
            rank: Rank::Hamlet,
            population,
            anchorage: None,
            ..Settlement::at(survey, cell)
        };
        if let Some(tongues) = &society.tongues {
            hamlet.name.drawn =
                tongues.draw(society.culture_at(cell), ("hamlet", hamlet.id), false, |name| {
                    names.insert(folded(name))
                });
        }
        society.settlements.push(hamlet);
    }
    let mut notes = Vec::new();
    for edit in edits {
        match edit.key.parse().ok().and_then(|id| society.find(id)).filter(|&index| index >= older)
        {
            Some(index) if edit.changes.remove => drop(society.settlements.remove(index)),
            Some(index) => society.settlements[index].name.given = edit.changes.name.clone(),
            None => notes.push(edit.orphaned("hamlet")),
        }
    }
    notes
}
