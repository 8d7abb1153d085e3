//! The order in which labels get their room.
//!
//! Every label is first placed under the name that was drawn for it. Edits come afterwards, so that
//! a new name moves no other label unless there is no room without that.

use super::Design;
use super::page::Page;
use super::placing::{Bounds, Label, Layout, Spot};
use super::water::MapWater;
use super::wishes::{
    Anchor, Type, Wish, is_owed, landmarks, provinces, realms, settlement_id, town, {self},
};
use crate::fonts::Cut;
use crate::symbols::SITE_REACH;
use landwright_core::{Point, Result};
use landwright_society::succession::{is_removed, place_m};
use landwright_society::{Edit, LandmarkKind, Name, Rank, Site};
use std::collections::{BTreeMap, BTreeSet};

/// What a label that a user adds looks like.
#[derive(Clone, Copy, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
enum Added {
    Place,
    Region,
    Water,
}

/// Where a label stands that has its own words, and no subject in this land.
fn lone_place_m(design: &Design, edit: &Edit) -> Option<Point> {
    let changes = &edit.changes;
    changes
        .name
        .as_ref()
        .filter(|_| changes.pin || !(changes.remove || is_removed(design.society, &edit.key)))?;
    changes.position_m.or_else(|| place_m(design.survey, &edit.key))
}

pub fn notes(design: &Design) -> Result<Vec<String>> {
    let society = design.society;
    let names: BTreeMap<String, &str> = (society
        .settlements
        .iter()
        .map(|settlement| (settlement_id(settlement), settlement.name.text())))
    .chain(society.realms.iter().map(|realm| (format!("realm-{}", realm.id), realm.name.text())))
    .chain(society.provinces.iter().map(|province| {
        (format!("province-{}", society.settlements[province.seat].id), province.name.text())
    }))
    .chain(society.landmarks.iter().map(|landmark| (landmark.key(), landmark.name.text())))
    .chain(society.sites.iter().map(|site| (site.key(), site.name.text())))
    .collect();
    let mut notes = Vec::new();
    for edit in design.edits {
        let (changes, _) = (&edit.changes, edit.kind::<Added>()?);
        if changes.add && (changes.name.is_none() || changes.position_m.is_none()) {
            let help = "give it a `name`, and `at = [x, y]`";
            return Err(edit.refused("adds a label without its words or its place", help));
        }
        let is_orphaned = !names.contains_key(&edit.key) && lone_place_m(design, edit).is_none();
        notes.extend(is_orphaned.then(|| edit.orphaned("label")));
    }
    let mut texts = names
        .values()
        .copied()
        .chain(design.edits.iter().filter_map(|edit| edit.changes.name.as_deref()))
        .chain(design.title);
    let lacking = texts.find(|text| !design.fonts.set(text, Cut::Roman, 1.0, 0.0).is_whole);
    notes.extend(lacking.map(|text| {
        format!("no font here has all the letters of `{text}`; name one that has with `font`")
    }));
    Ok(notes)
}

/// Returns the settlements and the sites whose symbols have room.
pub fn place<'a>(
    page: &'a Page,
    water: &MapWater,
    layout: &mut Layout,
) -> (Vec<usize>, Vec<&'a Site>) {
    let all = &page.design.society.settlements;
    let symbol = |index: usize| {
        let ([x, y], reach) = (page.point(all[index].position_m), page.sign_reach(all[index].rank));
        [[x - reach, y - reach], [x + reach, y + reach]]
    };
    // A world map leaves its villages and its sites to the regional sheets.
    let has_room = |index: usize| {
        !page.is_world_map() || all[index].rank <= Rank::Town || all[index].changes.is_some()
    };
    let of_rank = |rank: Rank| {
        (0..all.len()).filter(move |&index| {
            all[index].rank == rank && page.shows(&all[index]) && has_room(index)
        })
    };
    let lesser: Vec<Bounds> =
        of_rank(Rank::Town).chain(of_rank(Rank::Village)).map(symbol).collect();
    let hidden = |[low, high]: Bounds| {
        50.0 * lesser
            .iter()
            .filter(|[from, to]| {
                (0..2).all(|axis| from[axis] <= high[axis] && to[axis] >= low[axis])
            })
            .count() as f64
    };

    let (mut shown, mut placed): (Vec<usize>, Vec<(Wish, Option<usize>)>) =
        (of_rank(Rank::Capital).collect(), Vec::new());
    let mut grant = |layout: &mut Layout, wish: Wish<'static>| {
        placed.push(granted(page, layout, wish, &hidden))
    };
    shown.iter().for_each(|&index| layout.add_symbol(symbol(index)));
    shown.iter().for_each(|&index| grant(layout, town(page, &all[index])));
    // There, too, the names of realms come before any lesser town.
    let (early, late): (Vec<_>, Vec<_>) = realms(page).partition(|_| page.is_world_map());
    placed.extend(early.into_iter().map(|wish| granted(page, layout, wish, &|_| 0.0)));
    for index in of_rank(Rank::Town).chain(of_rank(Rank::Village)).chain(of_rank(Rank::Hamlet)) {
        if !layout.meets(symbol(index)) || is_owed(page, all[index].position_m) {
            layout.add_symbol(symbol(index));
            shown.push(index);
        }
    }
    let mut sites = Vec::new();
    for site in
        page.design.society.sites.iter().filter(|site| site.is_edited || !page.is_world_map())
    {
        let at = page.point(site.position_m);
        let bounds = [-SITE_REACH, SITE_REACH].map(|reach| at.map(|at| at + reach));
        if page.holds(at, SITE_REACH) && (!layout.meets(bounds) || is_owed(page, site.position_m)) {
            layout.add_symbol(bounds);
            sites.push(site);
        }
    }
    let towns = |rank: Rank| {
        shown
            .iter()
            .filter(move |&&index| all[index].rank == rank)
            .map(|&index| town(page, &all[index]))
    };
    let (great, small): (Vec<_>, Vec<_>) = landmarks(page, water)
        .partition(|(kind, _)| matches!(kind, LandmarkKind::Sea | LandmarkKind::Range));
    let rest = towns(Rank::Town)
        .chain(late)
        .chain(great.into_iter().map(|(_, wish)| wish))
        .chain(towns(Rank::Village))
        .chain(sites.iter().map(|site| wishes::site(page, site)));
    let rest = rest
        .chain(small.into_iter().map(|(_, wish)| wish))
        .chain(towns(Rank::Hamlet))
        .chain(provinces(page));
    placed.extend(rest.map(|wish| granted(page, layout, wish, &|_| 0.0)));
    edit(page, layout, placed);
    (shown, sites)
}

fn granted<'a>(
    page: &Page,
    layout: &mut Layout,
    wish: Wish<'a>,
    dislike: &dyn Fn(Bounds) -> f64,
) -> (Wish<'a>, Option<usize>) {
    let spot =
        layout.choose(wish.spots(page, &wish.name.drawn, None, wish.is_firm), false, dislike);
    let number = spot.map(|spot| layout.add(wish.label(spot)));
    (wish, number)
}

/// Sets again each label that has a given name or an edit. One that it displaces looks for other room.
fn edit(page: &Page, layout: &mut Layout, mut placed: Vec<(Wish, Option<usize>)>) {
    let (edits, theme) = (page.design.edits, page.theme);
    let known: BTreeSet<String> = placed.iter().map(|(wish, _)| wish.id.clone()).collect();
    for edit in edits.iter().filter(|edit| !known.contains(&edit.key)) {
        let Some(at) = lone_place_m(page.design, edit).map(|at_m| page.point(at_m)) else {
            continue;
        };
        let (type_, colour) = match edit.kind().ok().flatten().unwrap_or(Added::Place) {
            Added::Place => (Type(Cut::Italic, 13.0, 0.02), theme.ink),
            Added::Region => (Type(Cut::Capitals, 18.0, 0.2), theme.realm_text),
            Added::Water => (Type(Cut::Italic, 17.0, 0.15), theme.water_text),
        };
        placed.push((
            Wish {
                id: edit.key.clone(),
                name: Name::default(),
                type_,
                colour,
                anchor: if page.holds(at, 0.0) { Anchor::Point(at, 0.0) } else { Anchor::Nowhere },
                is_firm: false,
                is_owed: false,
            },
            None,
        ));
    }
    let edit_of = |wish: &Wish| {
        edits.iter().find(|edit: &&Edit| edit.key == wish.id).map(|edit| &edit.changes)
    };
    let changed: Vec<usize> = (0..placed.len())
        .filter(|&index| {
            let wish = &placed[index].0;
            wish.name.given.is_some() || wish.is_owed || edit_of(wish).is_some()
        })
        .collect();
    let old: Vec<Option<Label>> =
        changed.iter().map(|&index| layout.remove(placed[index].1.take()?)).collect();
    for (&index, old) in changed.iter().zip(old) {
        let wish = &placed[index].0;
        let changes = edit_of(&placed[index].0).cloned().unwrap_or_default();
        let text = changes.name.as_deref().unwrap_or(wish.name.text());
        let at = changes.position_m.map(|at| page.point(at));
        let same = old.map(|old| old.spot).filter(|old| old.setting.text == text && at.is_none());
        let at = at.filter(|&at| page.holds(at, 0.0));
        let spots = same
            .into_iter()
            .map(|spot| Spot { cost: -1e3, ..spot })
            .chain(wish.spots(page, text, at, true))
            .collect();
        let Some(spot) = layout.choose(spots, true, |_| 0.0).filter(|_| !changes.remove) else {
            continue;
        };
        let displaced = layout.rivals(&spot).unwrap_or_default();
        displaced.iter().for_each(|&number| drop(layout.remove(number)));
        layout.add(Label { is_firm: true, ..wish.label(spot) });
        for (wish, number) in placed
            .iter_mut()
            .filter(|(_, number)| number.is_some_and(|number| displaced.contains(&number)))
        {
            *number = layout
                .choose(wish.spots(page, wish.name.text(), None, true), false, |_| 0.0)
                .map(|spot| layout.add(wish.label(spot)));
        }
    }
}
