//! Turns routes of cells into smooth lines. Each stretch between junctions is shaped once, for all that share it.

use crate::{Road, RoadKind, Settlement, Stretch, Survey};
use landwright_core::{Point, Vertex};
use landwright_geometry::line::{Pieces, between, rounded};
use std::collections::{BTreeMap, BTreeSet};

fn width_m(kind: RoadKind) -> f32 {
    match kind {
        RoadKind::Highway => 8.0,
        RoadKind::Road => 5.0,
        RoadKind::Track => 3.0,
        RoadKind::Sea => 0.0,
    }
}

/// Moves each inner item toward the middle of its neighbours, so many times.
fn relax<T: Copy>(line: &mut [T], rounds: usize, eased: impl Fn([T; 3]) -> T) {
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
) -> Stretch {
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
    let line = rounded(&line, false);
    let mut heights_m: Vec<f32> =
        line.iter().map(|&at| if is_sea { 0.0 } else { survey.top_at(at) }).collect();
    relax(&mut heights_m, 4, |[before, own, after]| 0.5 * own + 0.25 * (before + after));
    let vertex = |(position_m, height_m)| Vertex { position_m, height_m, width_m: width_m(kind) };
    Stretch { kind, vertices: line.into_iter().zip(heights_m).map(vertex).collect() }
}

/// `routes` come with the greatest kinds first.
pub fn lay(
    survey: &Survey,
    all: &[Settlement],
    routes: Vec<(Road, Vec<usize>)>,
) -> (Vec<Road>, Vec<Stretch>) {
    let places: BTreeMap<usize, Point> =
        all.iter().rev().map(|settlement| (settlement.cell, settlement.position_m)).collect();
    let mut ways = BTreeMap::<usize, BTreeSet<usize>>::new();
    let mut stops = BTreeSet::from_iter(places.keys().copied());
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

    let rivers = survey.fine.rivers.0.iter().flat_map(|river| river.segments());
    let rivers =
        Pieces::new(rivers.map(|segment| [segment.from.position_m, segment.to.position_m]));
    let (mut stretches, mut numbers, mut roads) =
        (Vec::<Stretch>::new(), BTreeMap::new(), Vec::new());
    for (mut road, cells) in routes {
        let cuts: Vec<usize> =
            (0..cells.len()).filter(|&index| stops.contains(&cells[index])).collect();
        for cut in cuts.windows(2) {
            let forward = cells[cut[0]..=cut[1]].to_vec();
            let backward: Vec<usize> = forward.iter().rev().copied().collect();
            let is_reversed = backward < forward;
            let number = *numbers.entry(forward.min(backward)).or_insert_with_key(|cells| {
                stretches.push(shaped(survey, cells, road.kind, &places));
                stretches.len() - 1
            });
            let mut vertices = stretches[number].vertices.clone();
            if is_reversed {
                vertices.reverse();
            }
            road.vertices.extend(vertices);
        }
        let [first, last] = road.ends.map(|end| all[end].position_m).map(|position_m| {
            let height_m = if road.kind == RoadKind::Sea { 0.0 } else { survey.top_at(position_m) };
            Vertex { position_m, height_m, width_m: width_m(road.kind) }
        });
        road.vertices.insert(0, first);
        road.vertices.dedup_by_key(|vertex| vertex.position_m);
        if road.vertices.len() == 1
            || road.vertices[road.vertices.len() - 1].position_m != last.position_m
        {
            road.vertices.push(last);
        }
        let crossings = road.vertices.windows(2).filter(|pair| {
            rivers.crossings([pair[0].position_m, pair[1].position_m]).next().is_some()
        });
        road.bridges = if road.kind == RoadKind::Sea { 0 } else { crossings.count() };
        roads.push(road);
    }
    (roads, stretches)
}
