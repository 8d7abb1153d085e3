//! Turns routes of cells into smooth lines. Each stretch between junctions is shaped once, for all that share it.

use super::engineer::Engineer;
use crate::{Road, RoadKind, Settlement, Stretch, Survey};
use landwright_core::{Point, Vertex};
use landwright_geometry::line::{between, rounded};
use std::collections::{BTreeMap, BTreeSet};

/// Moves each inner item toward the middle of its neighbours, so many times.
pub(crate) fn relax<T: Copy>(line: &mut [T], rounds: usize, eased: impl Fn([T; 3]) -> T) {
    for _ in 0..rounds {
        let old = line.to_vec();
        old.windows(3)
            .zip(&mut line[1..])
            .for_each(|(three, own)| *own = eased([three[0], three[1], three[2]]));
    }
}

/// `places` are those of the settlements, by their cells.
fn shaped(
    survey: &Survey,
    cells: &[usize],
    kind: RoadKind,
    places: &BTreeMap<usize, Point>,
) -> Vec<Point> {
    let is_sea = kind == RoadKind::Sea;
    let position_m =
        |cell: &usize| places.get(cell).copied().unwrap_or(survey.cells.position_m(*cell));
    let mut line: Vec<Point> = cells.iter().map(position_m).collect();
    relax(&mut line, if is_sea { 24 } else { 1 }, |[before, own, after]| {
        let eased = between(own, between(before, after, 0.5), if is_sea { 0.6 } else { 0.35 });
        let stays_in = survey
            .cells
            .under(eased)
            .is_some_and(|cell| survey.dry.values[cell] == f32::from(!is_sea));
        if stays_in { eased } else { own }
    });
    rounded(&line, false)
}

/// Those of some settlements, by the cells where their roads end.
pub fn places(all: &[Settlement]) -> BTreeMap<usize, Point> {
    all.iter().rev().filter(|own| !own.is_abroad).map(|own| (own.stand, own.position_m)).collect()
}

/// `routes` come with the greatest kinds first. Those that a user has led somewhere pass through the cells of `via`.
pub fn lay(
    (survey, engineer): (&Survey, &Engineer),
    (places, via): (&BTreeMap<usize, Point>, &[usize]),
    routes: Vec<(Road, Vec<usize>)>,
) -> (Vec<Road>, Vec<Stretch>) {
    let mut ways = BTreeMap::<usize, BTreeSet<usize>>::new();
    let mut stops = BTreeSet::from_iter(places.keys().chain(via).copied());
    for (_, cells) in &routes {
        for pair in cells.windows(2) {
            ways.entry(pair[0]).or_default().insert(pair[1]);
            ways.entry(pair[1]).or_default().insert(pair[0]);
        }
        // A route that is led somewhere may turn back there.
        stops.extend(cells.windows(3).filter(|three| three[0] == three[2]).map(|three| three[1]));
        stops.extend([cells[0], cells[cells.len() - 1]]);
    }
    stops.extend(ways.iter().filter(|(_, ways)| ways.len() != 2).map(|(&cell, _)| cell));

    // The stretches by their cells, and those of each road with whether it runs back along them.
    let (mut numbers, mut lines, mut parts) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (road, cells) in &routes {
        let cuts = Vec::from_iter((0..cells.len()).filter(|&index| stops.contains(&cells[index])));
        let part = |cut: &[usize]| {
            let forward = cells[cut[0]..=cut[1]].to_vec();
            let backward = Vec::from_iter(forward.iter().rev().copied());
            let is_reversed = backward < forward;
            let number = *numbers.entry(forward.min(backward)).or_insert_with_key(|cells| {
                lines.push((road.kind, shaped(survey, cells, road.kind, places)));
                lines.len() - 1
            });
            (number, is_reversed)
        };
        parts.push(Vec::from_iter(cuts.windows(2).map(part)));
    }
    let stretches = built(engineer, lines);
    let joined = |((mut road, _), parts): ((Road, _), Vec<(usize, bool)>)| {
        for (number, is_reversed) in parts {
            let start = road.vertices.len();
            road.vertices.extend(&stretches[number].vertices);
            if is_reversed {
                road.vertices[start..].reverse();
            }
        }
        if road.kind != RoadKind::Sea {
            [road.bridges, road.fords] = engineer.crossings(&road.vertices);
        }
        road
    };
    (routes.into_iter().zip(parts).map(joined).collect(), stretches)
}

fn built(engineer: &Engineer, lines: Vec<(RoadKind, Vec<Point>)>) -> Vec<Stretch> {
    let on_land = lines.iter().filter(|(kind, _)| *kind != RoadKind::Sea);
    let routes = Vec::from_iter(
        on_land.map(|(kind, line)| (line.clone(), engineer.standard.width_of(*kind))),
    );
    let mut roads = engineer.build(&routes).into_iter();
    let stretch = |(kind, line): (RoadKind, Vec<Point>)| {
        let afloat = |position_m| Vertex { position_m, height_m: 0.0, width_m: 0.0 };
        let road = (kind != RoadKind::Sea).then(|| roads.next()).flatten();
        Stretch {
            is_minor: false,
            kind,
            vertices: road.unwrap_or_else(|| line.into_iter().map(afloat).collect()),
        }
    };
    lines.into_iter().map(stretch).collect()
}

/// Leads a road on, level, to a settlement that shares its cell with another, and a sea lane to its ports.
pub fn reach_ends(road: &mut Road, all: &[Settlement], engineer: &Engineer) {
    let [first, last] = road.ends.map(|end| all[end].position_m);
    let vertex = |position_m: Point, beside: Option<&Vertex>| {
        let own = || if road.kind == RoadKind::Sea { 0.0 } else { engineer.ground.height_m(first) };
        let height_m = beside.map_or_else(own, |beside| beside.height_m);
        Vertex { position_m, height_m, width_m: engineer.standard.width_of(road.kind) }
    };
    let [first, last] = [vertex(first, road.vertices.first()), vertex(last, road.vertices.last())];
    let [starts, ends] = road.ends.map(|end| !all[end].is_abroad || road.vertices.len() < 2);
    road.vertices.splice(..0, starts.then_some(first));
    road.vertices.dedup_by_key(|vertex| vertex.position_m);
    if road.vertices.len() == 1
        || ends && road.vertices[road.vertices.len() - 1].position_m != last.position_m
    {
        road.vertices.push(last);
    }
}
