//! Joins settlements by the cheapest routes, the greatest first, so that later ones share their trunks.

mod corridor;
mod costs;
mod drawn;
mod earthworks;
mod edits;
mod engineer;
mod ground;
mod links;
mod profile;
mod shape;
mod style;
mod tracks;
mod traverse;

pub use drawn::{drawn_grid, drawn_routes};
pub use earthworks::Earthworks;
pub use engineer::Engineer;
pub use ground::{RoadGround, Standard, is_fordable};
pub(crate) use shape::relax;
pub use style::RoadStyle;

use crate::travel::{Router, spread};
use crate::{Edit, Rank, Road, RoadKind, Settlement, Society, SurfaceKind, Survey};
use costs::{Built, RoadLand, Sea};
use landwright_core::{Raster, Result};
use links::Links;

/// Within this many cells of its ends, a road gains nothing by sharing another's, and so comes to a gate of its own.
const APPROACH_CELLS: f32 = 3.5;

/// A road of a planet, which a region of that builds again.
pub struct Inherited {
    /// Among the settlements.
    pub ends: [usize; 2],
    pub kind: RoadKind,
    pub name: Option<String>,
    /// For an end that lies abroad, the cell where it leaves the region.
    pub exits: [Option<usize>; 2],
}

pub struct Building<'a> {
    pub style: RoadStyle,
    /// Multiplies the cost of each cell.
    pub hindrance: &'a Raster,
    pub engineer: Engineer<'a>,
}

/// A road that is yet to be routed.
struct Plan<'a> {
    ends: [usize; 2],
    kind: RoadKind,
    edit: Option<&'a Edit>,
    inherited: Option<&'a Inherited>,
}

impl Road {
    /// One that has no course yet.
    fn between(ends: [usize; 2], kind: RoadKind) -> Self {
        Self { ends, kind, name: None, vertices: Vec::new(), bridges: 0, fords: 0 }
    }
}

impl Building<'_> {
    /// Returns what the user should know. `progress` is told the share that is done.
    pub fn build(
        &self,
        survey: &Survey,
        society: &mut Society,
        (edits, inherited): (&[Edit], &[Inherited]),
        progress: &dyn Fn(f32) -> Result<()>,
    ) -> Result<Vec<String>> {
        let (land, sea, mut notes) =
            (RoadLand::new(survey, self, &society.settlements), Sea::new(survey), Vec::new());
        let subjects = edits::subjects(survey, society, edits, &mut notes)?;
        let mut plans = self.plan(survey, &society.settlements, &land, &sea);
        plans.retain(|plan| inherited.iter().all(|own| own.ends != plan.ends));
        plans.splice(
            ..0,
            inherited.iter().map(|own| Plan {
                ends: own.ends,
                kind: own.kind,
                edit: None,
                inherited: Some(own),
            }),
        );
        edits::apply(&society.settlements, subjects, &mut plans, &mut notes);
        plans.sort_by_key(|plan| plan.kind);

        let (mut router, mut built, mut routes) =
            (Router::new(survey.cells), Built::new(survey.cells), Vec::new());
        let mut led = Vec::new();
        for (index, plan) in plans.iter().enumerate() {
            let is_sea = plan.kind == RoadKind::Sea;
            let ends = plan.ends.map(|end| &society.settlements[end]);
            let surface = if is_sea { SurfaceKind::Sea } else { SurfaceKind::Land };
            let via = plan.edit.iter().flat_map(|edit| &edit.changes.via_m).map(|&at| {
                survey
                    .cells
                    .nearest(survey.cells.under(at)?, |cell| survey.surface[cell] == surface)
            });
            let [first, last] = [0, 1].map(|end| {
                let exit = plan.inherited.and_then(|own| own.exits[end]);
                exit.or(if is_sea { ends[end].anchorage } else { Some(ends[end].stand) })
            });
            let is_approach = |cell: usize| {
                !is_sea
                    && [first, last]
                        .iter()
                        .flatten()
                        .any(|&end| survey.cells.distance(end, cell) < APPROACH_CELLS)
            };
            let stops: Option<Vec<usize>> = [first].into_iter().chain(via).chain([last]).collect();
            led.extend(stops.iter().filter(|_| !is_sea).flatten());
            let step =
                |from: usize, to: usize, direction: usize| {
                    let is_built = built.has(from, direction);
                    let cost = if is_sea {
                        sea.step(from, to, direction)
                    } else {
                        land.step(from, to, direction, is_built)
                    };
                    cost.map(|cost| {
                        if is_built && !is_approach(to) { cost * self.style.reuse } else { cost }
                    })
                };
            let legs = stops.and_then(|stops| {
                stops
                    .windows(2)
                    .map(|leg| router.route([leg[0], leg[1]], self.style.reuse, step))
                    .collect::<Option<Vec<_>>>()
            });
            let Some(mut cells) = legs.map(|legs| legs.concat()) else {
                notes.extend(
                    plan.edit.map(|edit| {
                        edit.orphaned(if is_sea { "way by sea" } else { "way by land" })
                    }),
                );
                continue;
            };
            cells.dedup();
            built.add(&cells);
            let name = plan
                .edit
                .and_then(|edit| edit.changes.name.clone())
                .or(plan.inherited.and_then(|own| own.name.clone()));
            routes.push((Road { name, ..Road::between(plan.ends, plan.kind) }, cells));
            progress(index as f32 / plans.len() as f32)?;
        }
        (society.roads, society.stretches) = shape::lay(
            (survey, &self.engineer),
            (&shape::places(&society.settlements), &led),
            routes,
        );
        society
            .roads
            .iter_mut()
            .for_each(|road| shape::reach_ends(road, &society.settlements, &self.engineer));
        society.road_style = Some(self.style);
        Ok(notes)
    }

    fn plan(
        &self,
        survey: &Survey,
        all: &[Settlement],
        land: &RoadLand,
        sea: &Sea,
    ) -> Vec<Plan<'static>> {
        let (cells, mut plans) = (survey.cells, Vec::new());
        let those = |wanted: &dyn Fn(&Settlement) -> bool| {
            (0..all.len())
                .filter(|&index| !all[index].is_abroad && wanted(&all[index]))
                .collect::<Vec<_>>()
        };
        let mut links = Links::new(all.len());
        for (least, kind) in [(Rank::Town, RoadKind::Road), (Rank::Hamlet, RoadKind::Track)] {
            let members = those(&|settlement| settlement.rank <= least);
            let sources: Vec<usize> = members.iter().map(|&index| all[index].stand).collect();
            let reach = spread(cells, &sources, 8, |from, to, direction| {
                land.step(from, to, direction, false)
            });
            let detour =
                if kind == RoadKind::Track { 1.3 * self.style.detour } else { self.style.detour };
            let added = links.join(cells, (&members, &sources), &reach, detour);
            let trunks = links.between(&those(&|settlement| {
                settlement.rank == Rank::Capital && kind == RoadKind::Road
            }));
            plans.extend(
                added.into_iter().map(|ends| {
                    (ends, if trunks.contains(&ends) { RoadKind::Highway } else { kind })
                }),
            );
        }
        if self.style.has_sea_lanes {
            // The greatest port of each landmass has ships, however small it is.
            let landmass = |settlement: &Settlement| survey.landmass_of[settlement.cell];
            let is_first = |port: &Settlement| {
                all.iter()
                    .find(|other| other.anchorage.is_some() && landmass(other) == landmass(port))
                    .is_some_and(|first| first.id == port.id)
            };
            let ports = those(&|port| {
                port.anchorage.is_some() && (port.rank < Rank::Village || is_first(port))
            });
            let sources: Vec<usize> =
                ports.iter().filter_map(|&index| all[index].anchorage).collect();
            let reach =
                spread(cells, &sources, 8, |from, to, direction| sea.step(from, to, direction));
            plans.extend(
                Links::new(all.len())
                    .join(cells, (&ports, &sources), &reach, 1.5 * self.style.detour)
                    .into_iter()
                    .map(|ends| (ends, RoadKind::Sea)),
            );
        }
        let by_id = |mut ends: [usize; 2]| {
            ends.sort_by_key(|&end| all[end].id);
            ends
        };
        // A sea lane runs the other way, so that its id differs from that of a road between the same ports.
        let plan = |(ends, kind): ([usize; 2], RoadKind)| Plan {
            ends: oriented(by_id(ends), kind),
            kind,
            edit: None,
            inherited: None,
        };
        plans.into_iter().map(plan).collect()
    }
}

fn oriented([lesser, greater]: [usize; 2], kind: RoadKind) -> [usize; 2] {
    if kind == RoadKind::Sea { [greater, lesser] } else { [lesser, greater] }
}
