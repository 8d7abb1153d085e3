//! Leads a track from each hamlet to the nearest road, and leaves the roads as they are.

use super::costs::RoadLand;
use super::{Building, shape};
use crate::cells::{MOVES, NONE};
use crate::travel::spread;
use crate::{Road, RoadKind, Society, Stretch, Survey};
use landwright_core::Vertex;
use landwright_geometry::line::distance;
use std::collections::BTreeMap;

/// Where a track meets the network: a settlement, and the way to that along a road.
struct Junction {
    settlement: usize,
    /// The road and its vertex, unless the track ends at the settlement itself.
    on: Option<(usize, usize)>,
}

impl Junction {
    fn onward(&self, society: &Society) -> Vec<Vertex> {
        let Some((road, vertex)) = self.on else { return Vec::new() };
        let Road { ends, vertices, .. } = &society.roads[road];
        if ends[0] == self.settlement {
            vertices[..=vertex].iter().rev().copied().collect()
        } else {
            vertices[vertex..].into()
        }
    }
}

/// By their cells.
fn junctions(survey: &Survey, society: &Society, older: usize) -> BTreeMap<usize, Junction> {
    let (cells, mut all) = (survey.cells, BTreeMap::new());
    for (number, road) in
        society.roads.iter().enumerate().filter(|(_, road)| road.kind != RoadKind::Sea)
    {
        for (index, vertex) in road.vertices.iter().enumerate() {
            let Some(cell) = cells.under(vertex.position_m).filter(|&cell| survey.is_land(cell))
            else {
                continue;
            };
            let away =
                |end: &usize| distance(society.settlements[*end].position_m, vertex.position_m);
            let settlement = road.ends[usize::from(away(&road.ends[1]) < away(&road.ends[0]))];
            all.entry(cell).or_insert(Junction { settlement, on: Some((number, index)) });
        }
    }
    let towns = society.settlements[..older].iter().enumerate().filter(|(_, own)| !own.is_abroad);
    all.extend(towns.map(|(settlement, own)| (own.stand, Junction { settlement, on: None })));
    all
}

impl Building<'_> {
    /// The hamlets are the settlements from number `older` on.
    pub fn add_tracks(&self, survey: &Survey, society: &mut Society, older: usize) {
        let (cells, land, junctions) =
            (survey.cells, RoadLand::new(survey, self, &[]), junctions(survey, society, older));
        let step = |from, to, direction| land.step(from, to, direction, false);
        let reach = spread(cells, &Vec::from_iter(junctions.keys().copied()), MOVES.len(), step);
        let before = |&cell: &usize| {
            let offers = (0..MOVES.len()).filter_map(|direction| {
                let from = cells
                    .moved(cell, MOVES[direction ^ 1])
                    .filter(|&from| reach.costs[from] < reach.costs[cell])?;
                Some((reach.costs[from] + step(from, cell, direction)?, from))
            });
            offers.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, from)| from)
        };
        let (mut places, mut routes, mut onwards) =
            (shape::places(&society.settlements), Vec::new(), Vec::new());
        for (hamlet, own) in society
            .settlements
            .iter()
            .enumerate()
            .skip(older)
            .filter(|(_, own)| reach.owners[own.stand] != NONE)
        {
            let route = Vec::from_iter(std::iter::successors(Some(own.stand), before));
            let last = route[route.len() - 1];
            let Some(junction) = junctions.get(&last) else { continue };
            let onward = junction.onward(society);
            places.extend(
                onward.first().filter(|_| route.len() > 1).map(|vertex| (last, vertex.position_m)),
            );
            routes.push((Road::between([hamlet, junction.settlement], RoadKind::Track), route));
            onwards.push(onward);
        }
        let (tracks, stretches) = shape::lay((survey, &self.engineer), (&places, &[]), routes);
        for (mut track, onward) in tracks.into_iter().zip(onwards) {
            track.vertices.extend(onward);
            shape::reach_ends(&mut track, &society.settlements, &self.engineer);
            society.roads.push(track);
        }
        society
            .stretches
            .extend(stretches.into_iter().map(|own| Stretch { is_minor: true, ..own }));
    }
}
