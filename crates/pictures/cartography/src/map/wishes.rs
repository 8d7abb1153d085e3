//! What wants a label, in which letters, and where those may lie.

use super::Style;
use super::page::Page;
use super::people::rules;
use super::placing::{Bounds, Label, Spot, along, beside, within};
use super::water::MapWater;
use crate::fonts::Cut;
use crate::symbols::SITE_REACH;
use landwright_core::Point;
use landwright_geometry::line::distance;
use landwright_society::{LandmarkKind, Name, Rank, Settlement, Site, SurfaceKind};
use std::collections::BTreeMap;

/// Between the points that sample an area.
const SAMPLING: f64 = 5.0;

/// A symbol within this distance of another may hide it, or take the room for its label.
const CROWDING: f64 = 30.0;

/// How a kind of label is set: its cut, its size and its tracking.
#[derive(Clone, Copy)]
pub struct Type(pub Cut, pub f64, pub f64);

pub enum Anchor<'a> {
    /// With the reach of its symbol.
    Point(Point, f64),
    Lines(Vec<&'a [Point]>),
    /// With points that sample it, and the share of a label that may lie outside. A small one is labelled from beside.
    Area(Vec<Point>, Box<dyn Fn(Point) -> bool + 'a>, f64),
    Nowhere,
}

pub struct Wish<'a> {
    pub id: String,
    pub name: Name,
    pub type_: Type,
    pub colour: &'static str,
    pub anchor: Anchor<'a>,
    pub is_firm: bool,
    /// Whether its subject is edited, or crowded by one that is. Room is then made for it.
    pub is_owed: bool,
}

pub fn settlement_id(settlement: &Settlement) -> String {
    format!("settlement-{}", settlement.id)
}

/// The most of a kind that one sheet labels, the largest first.
fn most_labelled(kind: LandmarkKind, style: Style) -> usize {
    match kind {
        LandmarkKind::Forest if style == Style::Political => 0,
        LandmarkKind::Bay | LandmarkKind::Forest | LandmarkKind::Lake => 6,
        LandmarkKind::Sea | LandmarkKind::Range | LandmarkKind::Island => 10,
        LandmarkKind::River => 24,
    }
}

impl Wish<'_> {
    /// `edit` may give it a place. `is_pressed` widens the search.
    pub fn spots(&self, page: &Page, text: &str, at: Option<Point>, is_pressed: bool) -> Vec<Spot> {
        let Type(cut, size, tracking) = self.type_;
        let set = |scale: f64, tracking: f64| {
            page.design.fonts.set(text, cut, scale * size * page.design.text_size, tracking)
        };
        let rings = if is_pressed { 16 } else { 1 };
        match (&self.anchor, at) {
            _ if text.is_empty() => Vec::new(),
            (_, Some(at)) => [
                vec![Spot::level(&set(1.0, tracking), at, -1e3)],
                beside(&set(1.0, tracking), at, 0.0, rings.max(4)),
            ]
            .concat(),
            (&Anchor::Point(at, reach), _) => beside(&set(1.0, tracking), at, reach, rings),
            (Anchor::Lines(lines), _) => {
                let aside = lines
                    .iter()
                    .filter(|_| is_pressed)
                    .flat_map(|line| beside(&set(1.0, 0.0), line[line.len() / 2], 2.0, rings));
                lines
                    .iter()
                    .flat_map(|line| along(&set(1.0, tracking), line))
                    .chain(aside.map(|spot| Spot { cost: spot.cost + 9.0, ..spot }))
                    .collect()
            }
            (Anchor::Area(points, is_inside, spill), _) if !points.is_empty() => {
                let scales = [(1.0_f64, 1.0), (0.85, 0.6), (0.7, 0.3), (0.55, 0.3), (0.42, 0.2)]
                    .into_iter()
                    .zip([0.0, 0.5, 1.0, 1.6, 2.2]);
                // Only a realm is lettered in capitals, and none may go without its name.
                let scales = scales.take(if cut == Cut::Capitals { 5 } else { 3 });
                let mut spots: Vec<Spot> = scales
                    .flat_map(|((scale, spread), cost)| {
                        within(
                            &set(scale.max(10.5 / size).min(1.0), spread * tracking),
                            points,
                            (is_inside, *spill),
                            cost,
                        )
                    })
                    .collect();
                let middle = points[points.len() / 2];
                let reach = 0.6 * SAMPLING * (points.len() as f64).sqrt();
                if is_pressed || (cut == Cut::Italic && reach < 26.0) {
                    spots.extend(
                        beside(&set(11.0 / size, 0.02), middle, reach.min(26.0), rings.max(2))
                            .into_iter()
                            .map(|spot| Spot { cost: spot.cost + 3.0, ..spot }),
                    );
                }
                spots
            }
            _ => Vec::new(),
        }
    }

    pub fn label(&self, spot: Spot) -> Label {
        Label { id: self.id.clone(), spot, colour: self.colour, is_firm: self.is_firm }
    }
}

pub fn town(page: &Page, settlement: &Settlement) -> Wish<'static> {
    let type_ = match (settlement.rank, page.design.style) {
        // A world map has too many for large letters.
        (Rank::Capital, _) if page.is_world_map() => Type(Cut::Roman, 10.5, 0.0),
        _ if page.is_world_map() => Type(Cut::Italic, 8.5, 0.0),
        (Rank::Capital, _) => Type(Cut::Capitals, 16.5, 0.02),
        (Rank::Town, _) => Type(Cut::Roman, 14.5, 0.0),
        (Rank::Village, Style::Engraved) => Type(Cut::Italic, 12.0, 0.0),
        (Rank::Village, _) => Type(Cut::Roman, 11.5, 0.0),
        (Rank::Hamlet, _) => Type(Cut::Italic, 10.0, 0.0),
    };
    let anchor = Anchor::Point(page.point(settlement.position_m), page.sign_reach(settlement.rank));
    Wish {
        id: settlement_id(settlement),
        name: settlement.name.clone(),
        type_,
        colour: page.theme.ink,
        anchor,
        is_firm: settlement.rank == Rank::Capital,
        is_owed: is_owed(page, settlement.position_m),
    }
}

pub fn site(page: &Page, site: &Site) -> Wish<'static> {
    let anchor = Anchor::Point(page.point(site.position_m), SITE_REACH);
    Wish {
        id: site.key(),
        name: site.name.clone(),
        type_: Type(Cut::Italic, 11.0, 0.0),
        colour: page.theme.ink,
        anchor,
        is_firm: false,
        is_owed: is_owed(page, site.position_m),
    }
}

/// Whether an edited settlement or site stands at a place, or one that was put there stands close by.
pub fn is_owed(page: &Page, position_m: Point) -> bool {
    page.edited.iter().any(|&(at_m, was_put)| {
        distance(at_m, position_m) * page.units_per_metre <= if was_put { CROWDING } else { 0.0 }
    })
}

/// `points` are those of the page that may lie in it.
fn area<'a>(
    points: impl Iterator<Item = Point>,
    is_inside: impl Fn(Point) -> bool + 'a,
    spill: f64,
) -> Anchor<'a> {
    Anchor::Area(points.filter(|&at| is_inside(at)).collect(), Box::new(is_inside), spill)
}

/// Points over the part of the page that some cells cover.
fn over(page: &Page, cells: impl Iterator<Item = usize>) -> impl Iterator<Item = Point> {
    let lattice = page.design.survey.cells;
    let half = 0.5 * page.design.survey.cells.spacing_m() * page.units_per_metre;
    let widen = |[low, high]: Bounds, at: Point| {
        [
            [0, 1].map(|axis| low[axis].min(at[axis] - half)),
            [0, 1].map(|axis| high[axis].max(at[axis] + half)),
        ]
    };
    let [low, high] = cells
        .map(|cell| page.point(lattice.position_m(cell)))
        .fold([[f64::MAX; 2], [f64::MIN; 2]], widen);
    let [columns, rows] = [0, 1].map(|axis| {
        (low[axis].max(0.0) / SAMPLING).ceil() as u32
            ..(high[axis].min(page.size[axis]) / SAMPLING).ceil() as u32
    });
    rows.flat_map(move |y| columns.clone().map(move |x| [x, y].map(|at| f64::from(at) * SAMPLING)))
}

pub fn realms<'a>(page: &'a Page) -> impl Iterator<Item = Wish<'a>> {
    let (survey, society) = (page.design.survey, page.design.society);
    society.realms.iter().map(move |realm| {
        // On a world map, a realm's land beyond the sea may be the larger.
        let home = survey.landmass_of[society.settlements[realm.capital].cell];
        let is_shown = |cell: usize| !page.is_world_map() || survey.landmass_of[cell] == home;
        let cells = (0..survey.cells.count()).filter(|&cell| {
            survey.is_land(cell)
                && is_shown(cell)
                && society.realm_at(cell).is_some_and(|own| own.id == realm.id)
        });
        let anchor = area(over(page, cells), move |at| rules(page, realm.id, at), 0.4);
        Wish {
            id: format!("realm-{}", realm.id),
            name: realm.name.clone(),
            type_: Type(Cut::Capitals, if page.is_world_map() { 19.0 } else { 27.0 }, 0.26),
            colour: page.theme.realm_text,
            anchor,
            is_firm: false,
            is_owed: page.shows(&society.settlements[realm.capital]),
        }
    })
}

/// Only a regional sheet has room for them.
pub fn provinces<'a>(page: &'a Page) -> impl Iterator<Item = Wish<'a>> {
    let (survey, society) = (page.design.survey, page.design.society);
    let is_regional = survey.cells.0.bounds_m()[1][0] * page.units_per_metre > 1.8 * page.size[0];
    (0..).zip(&society.provinces).filter(move |_| is_regional).map(move |(number, province)| {
        let owns = move |cell: usize| survey.is_land(cell) && society.province_of[cell] == number;
        let anchor = area(
            over(page, (0..survey.cells.count()).filter(|&cell| owns(cell))),
            move |at| survey.cells.under(page.position_m(at)).is_some_and(owns),
            0.3,
        );
        let id = format!("province-{}", society.settlements[province.seat].id);
        Wish {
            id,
            name: province.name.clone(),
            type_: Type(Cut::Roman, 17.0, 0.3),
            colour: page.theme.realm_text,
            anchor,
            is_firm: false,
            is_owed: false,
        }
    })
}

pub fn landmarks<'a>(
    page: &'a Page,
    water: &'a MapWater,
) -> impl Iterator<Item = (LandmarkKind, Wish<'a>)> {
    let (theme, cells, mut counts) = (page.theme, page.design.survey.cells, BTreeMap::new());
    page.design.society.landmarks.iter().map(move |landmark| {
        let (type_, colour, surface) = match landmark.kind {
            LandmarkKind::Sea => (Type(Cut::Italic, 26.0, 0.3), theme.water_text, SurfaceKind::Sea),
            LandmarkKind::Bay => {
                (Type(Cut::Italic, 13.5, 0.08), theme.water_text, SurfaceKind::Sea)
            }
            LandmarkKind::Lake => {
                (Type(Cut::Italic, 13.0, 0.05), theme.water_text, SurfaceKind::Lake)
            }
            LandmarkKind::River => {
                (Type(Cut::Italic, 12.0, 0.08), theme.water_text, SurfaceKind::Land)
            }
            LandmarkKind::Range => (Type(Cut::Italic, 17.0, 0.16), theme.ink, SurfaceKind::Land),
            LandmarkKind::Forest => {
                (Type(Cut::Italic, 14.0, 0.1), theme.forest_text, SurfaceKind::Land)
            }
            LandmarkKind::Island => (Type(Cut::Italic, 14.0, 0.08), theme.ink, SurfaceKind::Land),
        };
        // A bit for each cell.
        let mut own = vec![0u64; cells.count().div_ceil(64)];
        landmark.cells.iter().for_each(|&cell| own[cell as usize / 64] |= 1 << (cell % 64));
        let is_inside = move |at: Point| {
            let is_own = |cell: usize| own[cell / 64] >> (cell % 64) & 1 == 1;
            // A bay's name may reach out to sea, and a sea's keeps well off the shore.
            (landmark.kind == LandmarkKind::Bay
                || cells.under(page.position_m(at)).is_some_and(is_own))
                && page.surface(at) == surface
                && (landmark.kind != LandmarkKind::Sea || page.read(&water.offshore, at) > 30.0)
        };
        let lines: Vec<&[Point]> = water
            .rivers
            .iter()
            .filter(|river| river.id == landmark.id)
            .map(|river| &river.line[..])
            .collect();
        let spill = if surface == SurfaceKind::Land { 0.45 } else { 0.08 };
        let anchor = match landmark.kind {
            LandmarkKind::River => Anchor::Lines(lines),
            _ => {
                area(over(page, landmark.cells.iter().map(|&cell| cell as usize)), is_inside, spill)
            }
        };
        let count = counts.entry(landmark.kind).or_insert(0);
        *count += usize::from(match &anchor {
            Anchor::Lines(lines) => !lines.is_empty(),
            Anchor::Area(points, ..) => !points.is_empty(),
            _ => false,
        });
        let is_minor = *count > most_labelled(landmark.kind, page.design.style);
        // What the user has named or edited is wanted, however small it is.
        let id = landmark.key();
        let is_wanted =
            landmark.name.given.is_some() || page.design.edits.iter().any(|edit| edit.key == id);
        let (name, anchor) = match is_minor {
            true if is_wanted => {
                (Name { drawn: String::new(), given: Some(landmark.name.text().into()) }, anchor)
            }
            true => (Name::default(), Anchor::Nowhere),
            false => (landmark.name.clone(), anchor),
        };
        (landmark.kind, Wish { id, name, type_, colour, anchor, is_firm: false, is_owed: false })
    })
}
