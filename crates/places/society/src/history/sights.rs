//! Landmarks that a traveller would speak of, each where the land has what it needs.

use super::Country;
use crate::survey::{HILLS, MOUNTAINS};
use crate::{RoadKind, SurfaceKind};
use landwright_core::hash;
use landwright_core::maths::max;
use rayon::prelude::*;

/// Of each kind. Two of one kind lie the first share of the world's width apart, and any two the second.
const MOST: usize = 3;
const APART: [f32; 2] = [0.16, 0.02];

pub struct Sight {
    pub kind: &'static str,
    /// What edits know it by.
    pub key: String,
    pub name: String,
    pub cell: usize,
    pub text: &'static str,
}

/// What is known of a cell of land, and of those around it.
struct Spot<'a> {
    height_m: f32,
    slope: f32,
    rugged: f32,
    /// How far it stands above the mean of those, and above the highest.
    above_m: [f32; 2],
    river_m: f32,
    /// The sides that a river lies on.
    arms: usize,
    /// The shares of them that are so.
    sea: f32,
    lake: f32,
    woods: f32,
    is_shore: bool,
    road: Option<RoadKind>,
    is_junction: bool,
    /// Whether a road is at its highest here, and whether it crosses a border.
    is_summit: bool,
    is_frontier: bool,
    is_ford: bool,
    biome: &'a str,
}

type Worth = fn(&Spot) -> Option<f32>;

/// The kind, the name, what is said of it, and how well a spot suits it.
#[rustfmt::skip]
const KINDS: [(&str, &str, &str, Worth); 23] = [
    ("pass", "* Pass", "The road tops the heights here, and is often shut by weather.", |at| (at.is_summit && at.rugged > HILLS).then_some(at.height_m)),
    ("peak", "Mount *", "Nothing nearby stands higher.", |at| (at.above_m[1] >= 0.0 && at.rugged > MOUNTAINS).then_some(at.height_m)),
    ("falls", "* Falls", "The river drops steeply here, and boats must be carried.", |at| (at.river_m > 0.0 && at.slope > 0.08 && !at.is_shore).then_some(at.slope * at.river_m)),
    ("ford", "* Ford", "The track wades the river, which it cannot after heavy rain.", |at| at.is_ford.then_some(at.river_m)),
    ("bridge", "* Bridge", "The road crosses the river here, for a toll.", |at| (at.road <= Some(RoadKind::Road) && at.road.is_some() && at.river_m > 0.0 && at.arms == 2).then_some(at.river_m)),
    ("gorge", "* Gorge", "The river runs between high walls.", |at| (at.river_m > 0.0 && at.above_m[0] < -50.0).then_some(-at.above_m[0])),
    ("confluence", "* Meet", "Two rivers join here, and a fair is held between them.", |at| (at.river_m > 0.0 && at.arms > 2).then_some(at.river_m)),
    ("spring", "* Well", "A river rises here. The sick come to drink.", |at| (at.river_m > 0.0 && at.arms == 1 && at.sea + at.lake == 0.0).then_some(1.0)),
    ("lighthouse", "* Light", "A fire burns on this headland every night.", |at| (at.is_shore && at.sea > 0.55).then_some(at.sea)),
    ("cliffs", "Cliffs of *", "Seabirds nest on them, and no boat can land.", |at| (at.is_shore && at.height_m > 40.0).then_some(at.height_m)),
    ("wreck", "Wreck of the *", "Her ribs show on the flats at low water.", |at| (at.is_shore && at.height_m < 6.0).then_some(at.sea)),
    ("saltworks", "* Pans", "Sea water is boiled for salt on this low shore.", |at| (at.is_shore && at.slope < 0.02 && at.sea < 0.4).then_some(1.0)),
    ("mine", "* Mine", "Ore is dug from the mountainside.", |at| (at.rugged > MOUNTAINS && at.slope > 0.1).then_some(1.0)),
    ("quarry", "* Quarry", "Building stone is cut beside the road.", |at| (at.road.is_some() && at.slope > 0.1).then_some(at.slope)),
    ("inn", "The * Arms", "An inn stands where the roads part, and hears all their news.", |at| at.is_junction.then_some(1.0)),
    ("tollhouse", "* Bar", "The road crosses the border here, and loads are searched.", |at| at.is_frontier.then_some(1.0)),
    ("watchtower", "* Beacon", "A tower on this hill keeps wood ready for a signal.", |at| (at.above_m[1] >= 0.0 && at.above_m[0] > 20.0 && at.rugged < MOUNTAINS).then_some(at.above_m[0])),
    ("stones", "The * Stones", "A ring of stones stands on open ground. Nobody counts them twice alike.", |at| (at.woods == 0.0 && at.slope < 0.05 && at.above_m[0] > 0.0).then_some(1.0)),
    ("barrow", "* Howe", "A burial mound lies on the skyline.", |at| (at.above_m[0] > 10.0 && at.rugged < HILLS).then_some(1.0)),
    ("tree", "The Old Tree of *", "It stands deep in the woods, and courts were once held under it.", |at| (at.woods == 1.0).then_some(1.0)),
    ("hermitage", "*’s Cell", "A hermit lives by the lake, and gives advice that nobody has asked for.", |at| (at.lake > 0.2).then_some(1.0)),
    ("oasis", "* Oasis", "There is water here, in the desert.", |at| (at.biome == "desert" && (at.river_m > 0.0 || at.lake > 0.0)).then_some(1.0)),
    ("marsh", "* Mire", "Only the reed cutters know the way through.", |at| (at.biome == "marsh").then_some(1.0)),
];

/// What the roads do in a cell.
#[derive(Clone, Copy, Default)]
struct Traffic {
    road: Option<RoadKind>,
    ends: u8,
    is_summit: bool,
    is_frontier: bool,
    is_ford: bool,
}

fn traffic(country @ Country { survey, society, .. }: Country) -> Vec<Traffic> {
    let mut all = vec![Traffic::default(); survey.cells.count()];
    let under = |vertices: &[landwright_core::Vertex]| {
        Vec::from_iter(vertices.iter().filter_map(|vertex| survey.cells.under(vertex.position_m)))
    };
    for stretch in society.stretches.iter().filter(|own| own.kind != RoadKind::Sea && !own.is_minor)
    {
        let cells = under(&stretch.vertices);
        cells.iter().for_each(|&cell| {
            all[cell].road =
                Some(all[cell].road.map_or(stretch.kind, |kind| kind.min(stretch.kind)))
        });
        cells
            .first()
            .into_iter()
            .chain(cells.last())
            .for_each(|&cell| all[cell].ends = all[cell].ends.saturating_add(1));
        cells.windows(2).for_each(|pair| {
            all[pair[0]].is_frontier |= country.realm_of(pair[0]) != country.realm_of(pair[1])
        });
    }
    for road in society.roads.iter().filter(|own| {
        own.kind != RoadKind::Sea
            && own.ends.iter().all(|&end| !society.settlements[end].is_minor())
    }) {
        let (cells, z) = (under(&road.vertices), &survey.height_m.values);
        if let Some(&top) = cells.iter().max_by(|&&a, &&b| z[a].total_cmp(&z[b])) {
            all[top].is_summit |= z[top] > max(z[cells[0]], z[cells[cells.len() - 1]]) + 100.0;
        }
        let wet = cells.iter().find(|&&cell| survey.river_m.values[cell] > 0.0);
        wet.filter(|_| road.fords > 0 && road.bridges == 0)
            .into_iter()
            .for_each(|&cell| all[cell].is_ford = true);
    }
    all
}

fn spot<'a>(Country { survey, .. }: Country<'a>, cell: usize, traffic: Traffic) -> Spot<'a> {
    let (z, mut sums, mut highest_m) = (&survey.height_m.values, [0.0; 5], f32::MIN);
    for (near, _) in survey.cells.around(cell, 3.0) {
        let is = |kind: SurfaceKind| f32::from(survey.surface[near] == kind);
        let own = [
            1.0,
            z[near],
            is(SurfaceKind::Sea),
            is(SurfaceKind::Lake),
            f32::from(survey.cover.woods.values[near] > 0.5),
        ];
        sums.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
        highest_m = max(highest_m, z[near]);
    }
    let [_, mean_m, sea, lake, woods] = sums.map(|sum| sum / sums[0]);
    let Traffic { road, ends, is_summit, is_frontier, is_ford } = traffic;
    Spot {
        height_m: z[cell],
        slope: survey.slope.values[cell],
        rugged: survey.ruggedness.values[cell],
        above_m: [z[cell] - mean_m, z[cell] - highest_m],
        river_m: survey.river_m.values[cell],
        arms: survey.cells.sides(cell).filter(|&side| survey.river_m.values[side] > 0.0).count(),
        is_shore: survey.cells.sides(cell).any(|side| survey.surface[side] == SurfaceKind::Sea),
        is_junction: ends > 2,
        biome: survey.biome(cell),
        sea,
        lake,
        woods,
        road,
        is_summit,
        is_frontier,
        is_ford,
    }
}

impl Sight {
    pub(super) fn at(
        country: Country,
        cell: usize,
        [kind, wording, text]: [&'static str; 3],
        others: &[Self],
    ) -> Self {
        let id = country.survey.cells.id(cell);
        let is_free = |stem: &str| others.iter().all(|other| !other.name.contains(stem));
        let stem =
            country.tongues.draw(country.society.culture_at(cell), (kind, id), true, is_free);
        Self { kind, key: format!("{kind}-{id}"), name: wording.replace('*', &stem), cell, text }
    }
}

pub fn find(country @ Country { survey, society, .. }: Country) -> Vec<Sight> {
    let (cells, traffic) = (survey.cells, traffic(country));
    let land = (0..cells.count()).into_par_iter().filter(|&cell| survey.is_land(cell));
    let spots: Vec<(usize, Spot)> =
        land.map(|cell| (cell, spot(country, cell, traffic[cell]))).collect();
    let ([kin, any], mut is_free, mut all) = (
        APART.map(|share| share * cells.0.rect.width as f32),
        vec![true; cells.count()],
        Vec::<Sight>::new(),
    );
    let towns = society
        .settlements
        .iter()
        .filter(|own| !own.is_abroad && !own.is_minor())
        .map(|own| own.stand);
    towns
        .chain(society.sites.iter().map(|site| site.cell))
        .for_each(|cell| cells.around(cell, 0.5 * any).for_each(|(near, _)| is_free[near] = false));
    for (kind, wording, text, worth) in KINDS {
        let seed = hash::salted(country.seed, kind);
        let lucky = |(cell, spot): &(usize, Spot)| {
            Some((
                worth(spot)? * (1.0 + 0.3 * hash::unit(hash::derive(seed, cells.id(*cell)))),
                *cell,
            ))
        };
        let (rated, first) = (Vec::from_iter(spots.iter().filter_map(lucky)), all.len());
        for _ in 0..MOST {
            let has_room = |&&(_, cell): &&(f32, usize)| {
                is_free[cell] && all[first..].iter().all(|own| cells.distance(own.cell, cell) > kin)
            };
            let Some(&(_, cell)) = rated.iter().filter(has_room).max_by(|a, b| a.0.total_cmp(&b.0))
            else {
                break;
            };
            cells.around(cell, any).for_each(|(near, _)| is_free[near] = false);
            all.push(Sight::at(country, cell, [kind, wording, text], &all));
        }
    }
    all
}
