//! What a town is to be, which for a settlement of an atlas follows from its rank, its reason, its culture and its climate.

use crate::StreetPlan;
use crate::buildings::Style;
use crate::streets::VILLAGE_PEOPLE;
use glam::DVec2;
use landwright_core::hash;
use landwright_society::naming::Tongues;
use landwright_society::survey::MOUNTAINS;
use landwright_society::{Atlas, Rank, Reason, RoadKind, Settlement};
use std::sync::Arc;

/// The languages that build in each style, where the climate leaves the choice. The others build in timber.
const CUSTOMS: [(Style, &[&str]); 4] = [
    (
        Style::Southern,
        &["basque", "greek", "italian", "portuguese", "spanish", "swahili", "turkish"],
    ),
    (Style::Brick, &["dutch", "english", "polish"]),
    (Style::Log, &["finnish", "norse", "russian"]),
    (Style::Eastern, &["japanese", "tamil"]),
];

/// A road of the country, from the town outward.
#[derive(Clone, Debug)]
pub struct Exit {
    /// The name of the settlement at its other end.
    pub to: String,
    pub kind: RoadKind,
    pub line: Vec<DVec2>,
}

pub struct Charter {
    pub plan: StreetPlan,
    /// Left out, it is level ground by water.
    pub centre: Option<DVec2>,
    pub name: String,
    /// The greatest first.
    pub exits: Vec<Exit>,
    /// What the names within it are drawn from, and its culture there.
    pub tongues: (Arc<Tongues>, usize),
}

fn local_style(Atlas { survey, society, .. }: &Atlas, settlement: &Settlement) -> Style {
    let language = society
        .cultures
        .get(society.culture_at(settlement.home))
        .map_or("", |culture| &culture.language);
    let custom = CUSTOMS
        .iter()
        .find(|(_, languages)| languages.contains(&language))
        .map_or(Style::Timber, |(style, _)| *style);
    match survey.biome(settlement.cell) {
        "desert" | "cold_desert" | "salt_pan" | "savanna" => Style::Adobe,
        "taiga" | "tundra" | "ice" | "rock" => Style::Log,
        _ if custom == Style::Eastern => custom,
        "shrubland" | "tropical_seasonal_forest" | "tropical_rainforest" => Style::Southern,
        _ if settlement.rank >= Rank::Village
            && survey.ruggedness.values[settlement.cell] > MOUNTAINS =>
        {
            Style::Log
        }
        _ => custom,
    }
}

impl Charter {
    /// For a town that belongs to no atlas.
    pub fn new(population: usize, style: Style, seed: u64) -> Self {
        let (plan, tongues) =
            (StreetPlan::usual(population, style, seed), (Arc::new(Tongues::english(seed)), 0));
        Self { plan, centre: None, name: String::new(), exits: Vec::new(), tongues }
    }

    /// A `population` or a `style` replaces the settlement's own.
    pub fn of(
        atlas: &Atlas,
        settlement: &Settlement,
        (population, style): (Option<usize>, Option<Style>),
        seed: u64,
    ) -> Self {
        let (society, seed) = (&atlas.society, hash::derive(seed, settlement.id));
        let population = population.unwrap_or(settlement.population as usize);
        // What the gazetteer calls a village stays one for longer.
        let most = VILLAGE_PEOPLE * if settlement.rank >= Rank::Village { 2 } else { 1 };
        let mut plan = StreetPlan::of_kind(
            population,
            population <= most,
            style.unwrap_or_else(|| local_style(atlas, settlement)),
            seed,
        );
        let is_fort = settlement.reason == Reason::Height;
        plan.is_port = settlement.anchorage.is_some();
        plan.has_castle |= is_fort || settlement.rank == Rank::Capital;
        plan.has_walls =
            !plan.is_village && (is_fort || plan.has_walls && settlement.rank <= Rank::Town);
        let exit = |road: &landwright_society::Road| {
            let own =
                road.ends.iter().position(|&end| society.settlements[end].id == settlement.id)?;
            let mut line =
                Vec::from_iter(road.vertices.iter().map(|vertex| DVec2::from(vertex.position_m)));
            if own == 1 {
                line.reverse();
            }
            let other = &society.settlements[road.ends[1 - own]];
            Some((other.is_minor(), Exit { to: other.name.text().into(), kind: road.kind, line }))
        };
        let mut exits = Vec::from_iter(
            society.roads.iter().filter(|road| road.kind != RoadKind::Sea).filter_map(exit),
        );
        exits.sort_by_key(|(is_minor, exit)| (*is_minor, exit.kind));
        let tongues = match &society.tongues {
            Some(tongues) => (tongues.clone(), society.culture_at(settlement.home)),
            None => (Arc::new(Tongues::english(seed)), 0),
        };
        let exits = exits.into_iter().map(|(_, exit)| exit).collect();
        Self {
            plan,
            centre: Some(settlement.position_m.into()),
            name: settlement.name.text().into(),
            exits,
            tongues,
        }
    }
}
