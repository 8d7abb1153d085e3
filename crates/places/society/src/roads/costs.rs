//! What a step of a road or a sea lane costs (after Galin et al. 2010).

use super::Building;
use crate::cells::{MOVES, SurveyCells, quantile};
use crate::travel::length;
use crate::{Reason, Settlement, SurfaceKind, Survey};
use landwright_core::Raster;
use landwright_core::maths::max;
use landwright_terrain::distance::to_marked;

/// A bridge over a usual river costs as much as this many cells of road.
const BRIDGE: f32 = 9.0;

/// A town at a crossing has paid for all but this share of it.
const TOWN_BRIDGE: f32 = 0.05;

/// Ships keep this share of the world's width from the shore.
const OFFING: f32 = 0.022;

/// The two cells that a move passes between. For a move to a side, that is where it ends.
#[inline]
fn passed(cells: SurveyCells, from: usize, to: usize, direction: usize) -> [usize; 2] {
    let ([east, south], width) = (MOVES[direction], cells.0.rect.width as i32);
    let shifted = |cell: usize, by: i32| cell.wrapping_add_signed(by as isize);
    match direction / 4 {
        0 => [to; 2],
        1 => [shifted(from, east), shifted(to, -east)],
        _ => [
            shifted(from, east / 2 + south / 2 * width),
            shifted(to, -(east / 2 + south / 2 * width)),
        ],
    }
}

pub struct RoadLand<'a> {
    survey: &'a Survey,
    /// For each cell of length on the level; NaN where there is no land.
    ground: Raster,
    bridges: Raster,
    /// The rise over one cell that doubles the cost.
    rise_m: f32,
}

impl<'a> RoadLand<'a> {
    pub fn new(survey: &'a Survey, building: &Building, settlements: &[Settlement]) -> Self {
        let (cells, rivers) = (survey.cells, &survey.river_m.values);
        let usual_m =
            max(quantile(rivers.iter().copied().filter(|&width_m| width_m > 0.0), 0.5), 0.1);
        let ground = cells.raster(|cell| {
            let wet = 1.0 - survey.dry.values[cell];
            let wooded = f32::from(survey.cover.woods.values[cell] > 0.5);
            let own = 1.0
                + 12.0 * wet
                + 0.3 * wooded
                + f32::from(rivers[cell] > 0.0)
                + 2.0 * survey.slope.values[cell];
            if survey.is_land(cell) {
                own * max(1.0, building.hindrance.values[cell])
            } else {
                f32::NAN
            }
        });
        let mut bridges = cells.raster(|cell| BRIDGE * (rivers[cell] / usual_m).sqrt());
        for town in settlements.iter().filter(|own| own.reason == Reason::Crossing) {
            cells.around(town.stand, 1.5).for_each(|(cell, _)| bridges.values[cell] *= TOWN_BRIDGE);
        }
        Self { survey, ground, bridges, rise_m: building.style.grade * cells.spacing_m() as f32 }
    }

    #[inline]
    pub fn step(&self, from: usize, to: usize, direction: usize, is_built: bool) -> Option<f32> {
        let [a, b] = passed(self.survey.cells, from, to, direction);
        let (ground, bridges, z) =
            (&self.ground.values, &self.bridges.values, &self.survey.height_m.values);
        let run = length(direction);
        let middle_m = if direction < 8 { 0.5 * (z[from] + z[to]) } else { 0.5 * (z[a] + z[b]) };
        let steepness =
            ((middle_m - z[from]).abs() + (z[to] - middle_m).abs()) / (run * self.rise_m);
        let bridge = if is_built || bridges[from] > 0.0 {
            0.0
        } else {
            max(bridges[to], if direction < 8 { 0.0 } else { max(bridges[a], bridges[b]) })
        };
        let level = 0.25 * (ground[from] + ground[a] + ground[b] + ground[to]);
        Some(run * (level + steepness * steepness) + bridge).filter(|cost| !cost.is_nan())
    }
}

pub struct Sea {
    cells: SurveyCells,
    /// For each cell of length; NaN where there is no sea.
    water: Raster,
}

impl Sea {
    pub fn new(survey: &Survey) -> Self {
        let (cells, rect) = (survey.cells, survey.cells.0.rect);
        let is_shore: Vec<bool> =
            survey.surface.iter().map(|&surface| surface != SurfaceKind::Sea).collect();
        let offshore = to_marked(rect.width, rect.height, &is_shore);
        let nearness =
            |cell: usize| max(0.0, 1.0 - offshore.values[cell] / (OFFING * rect.width as f32));
        Self {
            cells,
            water: cells.raster(|cell| {
                if is_shore[cell] { f32::NAN } else { 1.0 + 4.0 * nearness(cell) * nearness(cell) }
            }),
        }
    }

    #[inline]
    pub fn step(&self, from: usize, to: usize, direction: usize) -> Option<f32> {
        let ([a, b], water) = (passed(self.cells, from, to, direction), &self.water.values);
        Some(length(direction) * 0.25 * (water[from] + water[a] + water[b] + water[to]))
            .filter(|cost| !cost.is_nan())
    }
}

/// For each cell, a bit for each direction in which a road leaves it.
pub struct Built(SurveyCells, Vec<u16>);

impl Built {
    pub fn new(cells: SurveyCells) -> Self {
        Self(cells, vec![0; cells.count()])
    }

    #[inline]
    pub fn has(&self, cell: usize, direction: usize) -> bool {
        self.1[cell] & 1 << direction != 0
    }

    pub fn add(&mut self, route: &[usize]) {
        for pair in route.windows(2) {
            for direction in (0..MOVES.len())
                .filter(|&direction| self.0.moved(pair[0], MOVES[direction]) == Some(pair[1]))
            {
                self.1[pair[0]] |= 1 << direction;
                self.1[pair[1]] |= 1 << (direction ^ 1);
            }
        }
    }
}
