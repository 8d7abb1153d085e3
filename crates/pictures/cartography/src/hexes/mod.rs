//! A numbered map of hexes with flat tops. Every second column, from the second, lies half a hex lower.

mod picture;
mod politics;
mod tiled;

use landwright_core::{Grid, Place, Point, Vertex};
use landwright_geometry::line::{densified, distance};
use landwright_society::survey::{HILLS, MOUNTAINS};
use landwright_society::{LandmarkKind, RoadKind, Settlement, Society, SurfaceKind, Survey};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Between columns, over the distance between rows.
const PITCH: f64 = 0.866_025_403_784_438_6;

/// Along a side.
pub const MOST_HEXES: usize = 200;

/// A river is shown once it has run through this many hexes.
const SHORTEST_RIVER: usize = 3;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
enum Terrain {
    Sea,
    Lake,
    Plains,
    Forest,
    Hills,
    Mountains,
    Marsh,
    Desert,
    Tundra,
    Ice,
}

/// A column and a row, from 0 in the north-west.
type Hex = [usize; 2];

/// A step between two neighbours.
type Link = [Hex; 2];

pub struct HexMap<'a> {
    society: &'a Society,
    /// Between the middles of neighbours.
    width_m: f64,
    north_m: f64,
    /// The columns and rows that the window shows, and those of the whole world.
    shown: [Range<usize>; 2],
    counts: [usize; 2],
    /// With the mean height, and the cell in the middle.
    terrain: BTreeMap<Hex, (Terrain, f32, Option<usize>)>,
    /// Downstream, with the river's width.
    rivers: BTreeMap<Link, f32>,
    roads: BTreeMap<Link, RoadKind>,
    /// The greatest first.
    sites: BTreeMap<Hex, Vec<&'a Settlement>>,
}

/// The columns and rows that cover a world.
pub fn counts([width_m, height_m]: Point, hex_m: f64) -> [usize; 2] {
    [width_m / (PITCH * hex_m), height_m / hex_m].map(|count| count.round().max(1.0) as usize)
}

fn terrain_of(survey: &Survey, cell: usize) -> Terrain {
    let rugged = survey.ruggedness.values[cell];
    match (survey.surface[cell], survey.biome(cell)) {
        (SurfaceKind::Sea | SurfaceKind::Outside, _) => Terrain::Sea,
        (SurfaceKind::Lake, _) => Terrain::Lake,
        _ if rugged > MOUNTAINS => Terrain::Mountains,
        (_, "ice") => Terrain::Ice,
        _ if survey.cover.woods.values[cell] > 0.5 => Terrain::Forest,
        _ if rugged > HILLS => Terrain::Hills,
        (_, "marsh") => Terrain::Marsh,
        (_, "desert" | "cold_desert" | "salt_pan") => Terrain::Desert,
        (_, "tundra" | "rock") => Terrain::Tundra,
        _ => Terrain::Plains,
    }
}

impl<'a> HexMap<'a> {
    pub fn new(survey: &Survey, society: &'a Society, width_m: f64, window: &Grid) -> Self {
        let ([_, extent_m], [low, high]) = (survey.cells.0.bounds_m(), window.bounds_m());
        let counts = counts(extent_m, width_m);
        let mut map = Self {
            society,
            width_m,
            north_m: extent_m[1],
            shown: [0..0, 0..0],
            counts,
            terrain: BTreeMap::new(),
            rivers: BTreeMap::new(),
            roads: BTreeMap::new(),
            sites: BTreeMap::new(),
        };
        let (first, last) = (map.under([low[0], high[1]]), map.under([high[0], low[1]]));
        map.shown = [first[0] / 2 * 2..last[0] + 1, first[1]..(last[1] + 2).min(counts[1])];
        for settlement in society
            .settlements
            .iter()
            .filter(|own| own.rank != landwright_society::Rank::Hamlet && !own.is_abroad)
        {
            map.sites.entry(map.under(settlement.position_m)).or_default().push(settlement);
        }
        let everywhere =
            (0..counts[1]).flat_map(|row| (0..counts[0]).map(move |column| [column, row]));
        map.terrain = everywhere.map(|hex| (hex, map.survey(survey, hex))).collect();
        for stretch in &society.stretches {
            let mut links: Vec<Link> = map
                .links(&stretch.vertices)
                .into_iter()
                .map(|([a, b], _)| [a.min(b), a.max(b)])
                .collect();
            // A lane that hugs the shore would seem to cross the land.
            links.retain(|link| {
                stretch.kind != RoadKind::Sea || link.iter().any(|&hex| map.is_water(hex))
            });
            for link in links {
                map.roads
                    .entry(link)
                    .and_modify(|kind| *kind = stretch.kind.min(*kind))
                    .or_insert(stretch.kind);
            }
        }
        map.trace_rivers(survey);
        map
    }

    /// Each hex drains one way, which the greatest river through it decides.
    fn trace_rivers(&mut self, survey: &Survey) {
        let named = self
            .society
            .landmarks
            .iter()
            .filter(|landmark| landmark.kind == LandmarkKind::River)
            .map(|landmark| landmark.id);
        let named: Vec<u64> = named.collect();
        let mut rivers: Vec<_> = survey
            .fine
            .rivers
            .0
            .iter()
            .map(|river| (self.course(&river.vertices), named.contains(&river.id)))
            .collect();
        rivers.retain(|(links, is_named)| links.len() >= SHORTEST_RIVER + usize::from(!is_named));
        rivers.sort_by(|a, b| b.0[b.0.len() - 1].1.total_cmp(&a.0[a.0.len() - 1].1));
        let mut drained = BTreeSet::new();
        for (links, _) in rivers {
            self.rivers
                .extend(links.into_iter().take_while(|([from, _], _)| drained.insert(*from)));
        }
    }

    fn is_water(&self, hex: Hex) -> bool {
        self.terrain[&hex].0 <= Terrain::Lake
    }

    /// A mouth may lie in a hex that is mostly land. Then the river runs on to the nearest one of water.
    fn course(&self, vertices: &[Vertex]) -> Vec<(Link, f32)> {
        let mut links = self.links(vertices);
        let Some((&([_, last], width_m), mouth)) = links.last().zip(vertices.last()) else {
            return links;
        };
        let away = |hex: Hex| distance(self.middle_m(hex), mouth.position_m);
        let outlet = self
            .around(last)
            .filter(|&hex| self.is_water(hex) && self.are_neighbours(last, hex))
            .min_by(|&a, &b| away(a).total_cmp(&away(b)));
        links.extend(
            outlet.filter(|_| !self.is_water(last)).map(|outlet| ([last, outlet], width_m)),
        );
        links
    }

    /// Those within a column and a row.
    fn around(&self, hex: Hex) -> impl Iterator<Item = Hex> + use<> {
        let [columns, rows] = [0, 1].map(|axis| {
            hex[axis].min(self.counts[axis] - 1).saturating_sub(1)
                ..(hex[axis].saturating_add(2)).min(self.counts[axis])
        });
        columns.flat_map(move |column| rows.clone().map(move |row| [column, row]))
    }

    fn hexes(&self) -> impl Iterator<Item = Hex> + use<> {
        let [columns, rows] = self.shown.clone();
        rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }

    fn middle_m(&self, [column, row]: Hex) -> Point {
        [
            (column as f64 + 0.5) * PITCH * self.width_m,
            self.north_m - (row as f64 + 0.25 + 0.5 * (column % 2) as f64) * self.width_m,
        ]
    }

    fn under(&self, at: Point) -> Hex {
        let guess = [at[0] / (PITCH * self.width_m), (self.north_m - at[1]) / self.width_m]
            .map(|at| at as usize);
        self.around(guess)
            .min_by(|&a, &b| {
                distance(self.middle_m(a), at).total_cmp(&distance(self.middle_m(b), at))
            })
            .unwrap_or_default()
    }

    fn are_neighbours(&self, a: Hex, b: Hex) -> bool {
        a != b && distance(self.middle_m(a), self.middle_m(b)) < 1.1 * self.width_m
    }

    /// The steps of a line through the hexes, with no loop and no corner that it could cut. Each has the line's width.
    fn links(&self, vertices: &[Vertex]) -> Vec<(Link, f32)> {
        let mut hexes: Vec<(Hex, f32)> = Vec::new();
        for pair in vertices.windows(2) {
            for hex in densified(&[pair[0].position_m, pair[1].position_m], 0.2 * self.width_m)
                .into_iter()
                .map(|at| self.under(at))
            {
                let known = hexes.iter().position(|&(known, _)| known == hex).or(hexes
                    .iter()
                    .position(|&(known, _)| self.are_neighbours(known, hex))
                    .map(|index| index + 1));
                hexes.truncate(known.unwrap_or(hexes.len()));
                hexes.push((hex, pair[1].width_m));
            }
        }
        hexes.windows(2).map(|pair| ([pair[0].0, pair[1].0], pair[0].1)).collect()
    }

    /// Its commonest terrain. One with a settlement is land.
    fn survey(&self, survey: &Survey, hex: Hex) -> (Terrain, f32, Option<usize>) {
        let middle = survey.cells.under(self.middle_m(hex));
        let own = self.sites.get(&hex).map(|sites| sites[0].cell);
        let radius = (0.52 * self.width_m / survey.cells.spacing_m()) as f32;
        let cells: Vec<usize> = middle
            .iter()
            .flat_map(|&middle| survey.cells.around(middle, radius))
            .map(|(cell, _)| cell)
            .chain(own)
            .collect();
        let is_land = own.is_some()
            || 5 * cells.iter().filter(|&&cell| survey.is_land(cell)).count() > 2 * cells.len();
        let (mut tally, mut sum_m) = (BTreeMap::<Terrain, usize>::new(), 0.0);
        for &cell in cells.iter().filter(|&&cell| survey.is_land(cell) == is_land) {
            *tally.entry(terrain_of(survey, cell)).or_default() += 1;
            sum_m += survey.height_m.values[cell];
        }
        let commonest = tally
            .iter()
            .max_by_key(|(_, count)| **count)
            .map_or(Terrain::Sea, |(&terrain, _)| terrain);
        (
            commonest,
            sum_m / tally.values().sum::<usize>().max(1) as f32,
            own.or(middle).filter(|_| is_land),
        )
    }

    /// Its column and its row from 1, as in 0412.
    fn number(&self, [column, row]: Hex) -> String {
        let digits = if self.counts[0].max(self.counts[1]) > 99 { 3 } else { 2 };
        format!("{:0digits$}{:0digits$}", column + 1, row + 1)
    }

    pub fn json(&self, place: &Place) -> Value {
        let mut rivers = BTreeMap::<Hex, Vec<Value>>::new();
        let mut roads = BTreeMap::<Hex, Vec<Value>>::new();
        for (&[from, to], width_m) in &self.rivers {
            rivers
                .entry(from)
                .or_default()
                .push(json!({ "to": self.number(to), "width_m": width_m.round() }));
        }
        for (from, to, kind) in
            self.roads.iter().flat_map(|(&[a, b], kind)| [(a, b, kind), (b, a, kind)])
        {
            roads
                .entry(from)
                .or_default()
                .push(json!({ "to": self.number(to), "kind": kind.to_string() }));
        }
        let site = |site: &&Settlement| json!({ "id": site.id, "name": site.name.text(), "kind": site.rank.to_string(), "population": site.population });
        let hex = |hex: Hex| {
            let (terrain, height_m, cell) = self.terrain[&hex];
            json!({
                "number": self.number(hex), "column": hex[0] + 1, "row": hex[1] + 1, "center": place.project(self.middle_m(hex)).map(f64::round),
                "terrain": terrain.to_string(), "height_m": height_m.round(), "realm": cell.and_then(|cell| self.society.realm_at(cell)).map(|realm| realm.id),
                "rivers": rivers.get(&hex).cloned().unwrap_or_default(), "roads": roads.get(&hex).cloned().unwrap_or_default(),
                "sites": self.sites.get(&hex).into_iter().flatten().map(site).collect::<Value>(),
            })
        };
        json!({ "hex_size_m": self.width_m, "layout": "flat tops; even-numbered columns lie lower", "hexes": self.hexes().map(hex).collect::<Value>() })
    }
}
