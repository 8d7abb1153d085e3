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
mod traverse;

pub use drawn::{drawn_grid, drawn_routes};
pub use earthworks::Earthworks;
pub use engineer::Engineer;
pub use ground::{RoadGround, Standard};

use crate::travel::{Router, spread};
use crate::{Edit, Rank, Road, RoadKind, Settlement, Society, SurfaceKind, Survey};
use costs::{Built, RoadLand, Sea};
use landwright_core::{Raster, Result};
use links::Links;

pub struct Building<'a> {
    /// The rise for each metre that doubles a road's cost.
    pub grade: f32,
    /// The cost of a road that is already there, over that of a new one.
    pub reuse: f32,
    /// Two neighbours get a road of their own if the way round is this many times as long.
    pub detour: f32,
    pub has_sea_lanes: bool,
    /// Multiplies the cost of each cell.
    pub hindrance: &'a Raster,
    pub engineer: Engineer<'a>,
}

/// A road that is yet to be routed.
struct Plan<'a> {
    ends: [usize; 2],
    kind: RoadKind,
    edit: Option<&'a Edit>,
}

impl Building<'_> {
    /// Returns what the user should know. `progress` is told the share that is done.
    pub fn build(
        &self,
        survey: &Survey,
        society: &mut Society,
        edits: &[Edit],
        progress: &dyn Fn(f32) -> Result<()>,
    ) -> Result<Vec<String>> {
        let (land, sea, mut notes) = (RoadLand::new(survey, self), Sea::new(survey), Vec::new());
        let subjects = edits::subjects(survey, society, edits, &mut notes)?;
        let mut plans = self.plan(survey, &society.settlements, &land, &sea);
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
            let [first, last] = ends.map(|end| if is_sea { end.anchorage } else { Some(end.cell) });
            let stops: Option<Vec<usize>> = [first].into_iter().chain(via).chain([last]).collect();
            led.extend(stops.iter().filter(|_| !is_sea).flatten());
            let step = |from: usize, to: usize, direction: usize| {
                let is_built = built.has(from, direction);
                let cost = if is_sea {
                    sea.step(from, to, direction)
                } else {
                    land.step(from, to, direction, is_built)
                };
                cost.map(|cost| if is_built { cost * self.reuse } else { cost })
            };
            let legs = stops.and_then(|stops| {
                stops
                    .windows(2)
                    .map(|leg| router.route([leg[0], leg[1]], self.reuse, step))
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
            let name = plan.edit.and_then(|edit| edit.changes.name.clone());
            routes.push((
                Road {
                    ends: plan.ends,
                    kind: plan.kind,
                    name,
                    vertices: Vec::new(),
                    bridges: 0,
                    fords: 0,
                },
                cells,
            ));
            progress(index as f32 / plans.len() as f32)?;
        }
        (society.roads, society.stretches) =
            shape::lay((survey, &self.engineer), (&society.settlements, &led), routes);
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
            (0..all.len()).filter(|&index| wanted(&all[index])).collect::<Vec<_>>()
        };
        let mut links = Links::new(all.len());
        for (least, kind) in [(Rank::Town, RoadKind::Road), (Rank::Village, RoadKind::Track)] {
            let members = those(&|settlement| settlement.rank <= least);
            let sources: Vec<usize> = members.iter().map(|&index| all[index].cell).collect();
            let reach = spread(cells, &sources, 8, |from, to, direction| {
                land.step(from, to, direction, false)
            });
            let detour = if kind == RoadKind::Track { 1.3 * self.detour } else { self.detour };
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
        if self.has_sea_lanes {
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
                    .join(cells, (&ports, &sources), &reach, 1.5 * self.detour)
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
        };
        plans.into_iter().map(plan).collect()
    }
}

fn oriented([lesser, greater]: [usize; 2], kind: RoadKind) -> [usize; 2] {
    if kind == RoadKind::Sea { [greater, lesser] } else { [lesser, greater] }
}
