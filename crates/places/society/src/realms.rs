//! Grows realms from capitals, and provinces from towns.
//!
//! Two fronts meet where they have spent the same. Most of what they spend goes on crossing rivers
//! and crests, so that is where they mostly meet.

use crate::cells::{MOVES, NONE, SurveyCells, quantile};
use crate::travel::{Step, length, spread};
use crate::{Culture, Edit, Name, Province, Rank, Realm, Society, Survey};
use landwright_core::maths::max;
use landwright_core::{Point, Raster, Result, hash};
use landwright_geometry::line::distance;
use std::collections::BTreeSet;

/// What it costs to cross a usual river and a high crest, in widths of the world over level ground.
const RIVER: f32 = 0.3;
const CREST: f32 = 0.16;

/// A cell of water, over one of level ground.
const WATER: f32 = 4.0;

/// A capital that the land has shifted by this share of the world's width still rules the same realm.
pub(crate) const SHIFT: f64 = 0.1;

const COLOURS: [u32; 8] =
    [0xe8a9a0, 0xf0d583, 0xa9cc94, 0xc3acd6, 0xf2b880, 0x9fcfc0, 0xe3b0cb, 0xcdd187];

pub struct Ruling<'a> {
    /// Multiplies the cost of rivers and crests.
    pub barriers: f32,
    pub cultures: usize,
    /// Noises of about ±1 on the cells, which bend the borders of cultures.
    pub bends: [&'a Raster; 2],
    pub seed: u64,
}

impl Ruling<'_> {
    /// Returns what the user should know.
    pub fn rule(
        &self,
        survey: &Survey,
        society: &mut Society,
        edits: &[Edit],
    ) -> Result<Vec<String>> {
        let (cells, mut notes) = (survey.cells, Vec::new());
        society.realms = seats(survey, society, edits, &mut notes)?;
        let step = self.steps(survey);
        let cell_of = |settlement: usize| society.settlements[settlement].cell;
        let capitals: Vec<usize> =
            society.realms.iter().map(|realm| cell_of(realm.capital)).collect();
        let realm_of = spread(cells, &capitals, 8, &step).owners;

        let greater = (0..society.settlements.len()).filter(|&seat| {
            society.settlements[seat].rank < Rank::Village && realm_of[cell_of(seat)] != NONE
        });
        let provinces: Vec<Province> = greater
            .map(|seat| Province {
                name: Name::default(),
                realm: realm_of[cell_of(seat)] as usize,
                seat,
            })
            .collect();
        let seats: Vec<usize> = provinces.iter().map(|province| cell_of(province.seat)).collect();
        let within = |from: usize, to: usize, direction| {
            step(from, to, direction).filter(|_| realm_of[from] == realm_of[to])
        };
        let mut province_of = spread(cells, &seats, 8, within).owners;
        let wilds = province_of.iter_mut().zip(&survey.cover.wilds.values);
        wilds.filter(|(_, wild)| **wild > 0.5).for_each(|(province, _)| *province = NONE);
        // A town that has moved to a shore or a river takes its border with it.
        let homes = BTreeSet::from_iter(society.settlements.iter().map(|own| own.cell));
        for settlement in &society.settlements {
            let own = province_of[settlement.cell];
            settlement
                .precinct(cells)
                .filter(|cell| !homes.contains(cell))
                .for_each(|cell| province_of[cell] = own);
        }
        society.province_of = province_of.into();
        society.provinces = provinces;
        paint(survey, &realm_of, &mut society.realms);
        society.cultures = vec![Culture::default(); self.cultures];
        society.culture_of = self.cultures(cells).into();
        Ok(notes)
    }

    fn steps(&self, survey: &Survey) -> impl Step {
        let (cells, rivers) = (survey.cells, &survey.river_m.values);
        let usual_m =
            max(quantile(rivers.iter().copied().filter(|&width_m| width_m > 0.0), 0.75), 0.1);
        let across = self.barriers * cells.0.rect.width as f32;
        let costs = cells.raster(|cell| {
            let crest = survey.ridge.values[cell];
            let river = rivers[cell] / (rivers[cell] + usual_m);
            let ground = 1.0
                + 2.0 * max(0.0, survey.ruggedness.values[cell])
                + across * (0.4 * CREST * crest * crest + 2.0 * RIVER * river);
            if survey.is_land(cell) { ground } else { WATER }
        });
        // To take ship costs as much as a great river, or fronts would slip round every mouth.
        move |from: usize, to: usize, direction: usize| {
            let landing =
                if survey.is_land(from) == survey.is_land(to) { 0.0 } else { 0.6 * RIVER * across };
            Some(costs.values[to] * length(direction) + landing)
        }
    }

    /// The nearest of some hearths. They do not depend on the land, so that no change to it renames a town.
    fn cultures(&self, cells: SurveyCells) -> Vec<u32> {
        let ([_, size_m], mut hearths) = (cells.0.bounds_m(), Vec::<Point>::new());
        for number in 0..self.cultures as u64 {
            let draw = |attempt: u64| {
                [0, 1].map(|axis| {
                    size_m[axis]
                        * (0.2
                            + 0.6
                                * f64::from(hash::unit(hash::derive(
                                    hash::derive(self.seed, number),
                                    2 * attempt + axis as u64,
                                ))))
                })
            };
            let room = |at: &Point| {
                hearths.iter().map(|&hearth| distance(hearth, *at)).fold(f64::MAX, f64::min)
            };
            hearths.extend((0..12).map(draw).max_by(|a, b| room(a).total_cmp(&room(b))));
        }
        let nearest = |cell: usize| {
            let at = [0, 1].map(|axis| {
                cells.position_m(cell)[axis]
                    + 0.06 * size_m[0] * f64::from(self.bends[axis].values[cell])
            });
            (0..)
                .zip(&hearths)
                .min_by(|a, b| distance(*a.1, at).total_cmp(&distance(*b.1, at)))
                .map_or(0, |(number, _)| number)
        };
        (0..cells.count()).map(nearest).collect()
    }
}

/// A realm for each capital, after the edits. Settlements gain or lose that rank to match.
fn seats(
    survey: &Survey,
    society: &mut Society,
    edits: &[Edit],
    notes: &mut Vec<String>,
) -> Result<Vec<Realm>> {
    let all = &society.settlements;
    let new = |id: u64, capital: usize| Realm {
        id,
        name: Name::default(),
        title: "",
        given_title: None,
        capital,
        colour: [0; 4],
    };
    let mut realms: Vec<Realm> = (0..all.len())
        .filter(|&index| all[index].rank == Rank::Capital)
        .map(|index| new(all[index].id, index))
        .collect();
    for edit in edits {
        let changes = &edit.changes;
        let id: u64 = edit.key.parse().map_err(|_| {
            let help = "use an `id` from realms.geojson, or with `add = true` that of its capital";
            edit.refused("is not the id of a realm", help)
        })?;
        let own = society.successor(survey.cells, id);
        let mut own_m = own
            .map(|index| all[index].position_m)
            .or(survey.cells.of_id(id).map(|cell| survey.cells.position_m(cell)));
        // A realm ends with a capital that the user has removed or made a lesser town.
        let is_ranked = |index: usize| all[index].changes.iter().any(|own| own.kind.is_some());
        let is_ended = society.removed.contains(&id) || own.is_some_and(is_ranked);
        let is_forced = changes.add || changes.pin;
        let may_shift = !(is_forced || is_ended || changes.remove);
        let mut known = realms.iter().position(|realm| realm.id == id);
        if let Some(at) = own_m.filter(|_| known.is_none()) {
            let limit_m = if may_shift { SHIFT * survey.cells.0.bounds_m()[1][0] } else { 0.0 };
            let away = |index: usize| distance(all[realms[index].capital].position_m, at);
            let is_unedited =
                |index: usize| edits.iter().all(|edit| edit.key.parse() != Ok(realms[index].id));
            known = (0..realms.len())
                .filter(|&index| away(index) <= limit_m && is_unedited(index))
                .min_by(|&a, &b| away(a).total_cmp(&away(b)));
            if let Some(index) = known {
                (realms[index].id, own_m) = (id, Some(all[realms[index].capital].position_m));
            }
        }
        let free = (0..all.len())
            .filter(|&index| realms.iter().all(|realm| realm.capital != index || realm.id == id));
        let wanted_m = changes.position_m.or(own_m);
        let seat = wanted_m.and_then(|at| {
            free.min_by(|&a, &b| {
                distance(all[a].position_m, at).total_cmp(&distance(all[b].position_m, at))
            })
        });
        let index = match (known, seat) {
            (Some(index), _) if changes.remove => {
                realms.remove(index);
                continue;
            }
            (Some(index), _) => index,
            (None, Some(seat)) if is_forced || may_shift => {
                realms.push(new(id, seat));
                realms.len() - 1
            }
            _ => {
                notes.push(edit.orphaned("realm"));
                continue;
            }
        };
        let realm = &mut realms[index];
        realm.given_title = changes.title.clone();
        (realm.capital, realm.colour, realm.name.given) = (
            seat.unwrap_or(realm.capital),
            changes.colour.unwrap_or_default(),
            changes.name.clone(),
        );
    }
    for settlement in
        society.settlements.iter_mut().filter(|settlement| settlement.rank == Rank::Capital)
    {
        settlement.rank = Rank::Town;
    }
    realms.iter().for_each(|realm| society.settlements[realm.capital].rank = Rank::Capital);
    Ok(realms)
}

/// Gives each realm that has no colour the one that its neighbours, and then all, have least.
fn paint(survey: &Survey, realm_of: &[u32], realms: &mut [Realm]) {
    let pairs = (0..realm_of.len()).flat_map(|cell| {
        MOVES[..4].iter().filter_map(move |&step| {
            Some((realm_of[cell], realm_of[survey.cells.moved(cell, step)?]))
        })
    });
    let neighbours: BTreeSet<(u32, u32)> = pairs.filter(|(a, b)| a != b).collect();
    let mut colours: Vec<[u8; 4]> = Vec::new();
    for (number, realm) in (0..).zip(realms) {
        let uses = |colour: &[u8; 4]| {
            let users = (0..).zip(&colours).filter(|(_, used)| *used == colour);
            (
                users.clone().filter(|&(other, _)| neighbours.contains(&(number, other))).count(),
                users.count(),
            )
        };
        let rarest = COLOURS
            .map(|rgb| (rgb << 8 | 0xff).to_be_bytes())
            .into_iter()
            .min_by_key(uses)
            .unwrap_or_default();
        colours.push(rarest);
        realm.colour = if realm.colour == [0; 4] { rarest } else { realm.colour };
    }
}
