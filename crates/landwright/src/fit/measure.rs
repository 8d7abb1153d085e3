//! Measures a world against goals.

use crate::fit::goals::{Goal, Measure};
use crate::request::find_output;
use crate::{Request, World};
use landwright_core::maths::{max, min};
use landwright_core::{Error, Grid, Point, Raster, Rect, Result};
use landwright_field::Field;
use landwright_search::tune::Bounds;
use landwright_search::walk::{Floor, rise_at, slopes};
use landwright_values::{Described, Format, Kind};
use serde_json::Value;
use std::collections::BTreeMap;

/// A way that lacks this share of the world's width counts as a whole miss.
const WHOLE_GAP: f64 = 0.02;

pub fn bounds(goal: &Goal, extent_m: [f64; 2]) -> Bounds {
    let (least, most) = (goal.at_least.unwrap_or(f64::MIN), goal.at_most.unwrap_or(f64::MAX));
    let scale = match goal.measure {
        Measure::Land | Measure::Walkable => 0.5,
        Measure::Joined => WHOLE_GAP * extent_m[0],
        _ => goal.at_least.or(goal.at_most).unwrap_or_default().max(1.0),
    };
    Bounds { least, most, scale }
}

/// Refuses a goal that this world cannot answer.
pub fn check(goal: &Goal, world: &World) -> Result<()> {
    let output = find_output(&world.outputs, &goal.output)?;
    let (is_right, kind) = match goal.measure {
        Measure::Lakes | Measure::Rivers => {
            (output.kind.about().formats()[0] == [Format::Geojson], "paths or regions")
        }
        _ => (output.kind == Field::TYPE, "heights"),
    };
    if !is_right {
        let message = format!("`{}` has the type `{}`", output.name, output.kind.name);
        return Err(Error::input(message, format!("set `output` to one that holds {kind}")));
    }
    let [width_m, height_m] = world.extent_m();
    let is_outside =
        |&&[x, y]: &&Point| !((0.0..=width_m).contains(&x) && (0.0..=height_m).contains(&y));
    match goal.sites_m.iter().chain(goal.area_m.iter().flatten()).find(is_outside) {
        Some([x, y]) => Err(Error::input(
            format!("[{x}, {y}] lies outside the world"),
            format!("use metres from its south-west corner, up to [{width_m}, {height_m}]"),
        )),
        None => Ok(()),
    }
}

/// The whole world at one size, with the layers that were read so far.
pub struct Measurer<'a> {
    world: &'a World,
    request: Request,
    grid: Grid,
    layers: BTreeMap<String, Raster>,
}

fn has_position_in(coordinates: &Value, [low, high]: [Point; 2]) -> bool {
    match [0, 1].map(|axis| coordinates[axis].as_f64()) {
        [Some(x), Some(y)] => (low[0]..=high[0]).contains(&x) && (low[1]..=high[1]).contains(&y),
        _ => coordinates
            .as_array()
            .into_iter()
            .flatten()
            .any(|inner| has_position_in(inner, [low, high])),
    }
}

impl<'a> Measurer<'a> {
    pub fn new(world: &'a World, size: usize) -> Self {
        let grid = world.evaluator.frame().grid(size);
        Self { world, request: whole(&grid), grid, layers: BTreeMap::new() }
    }

    fn layer(&mut self, name: &str) -> Result<&Raster> {
        if !self.layers.contains_key(name) {
            let layer = self.world.layer(name, &self.request)?;
            self.layers.insert(name.into(), Raster::new(layer.width, layer.height, layer.values));
        }
        Ok(&self.layers[name])
    }

    fn floor(&mut self, goal: &Goal) -> Result<Floor> {
        let (cell_m, max_rise) = (self.grid.spacing_m(), rise_at(goal.max_slope_degrees));
        let heights = self.layer(&goal.output)?;
        let is_open = heights
            .values
            .iter()
            .zip(slopes(heights, cell_m))
            .map(|(&z, rise)| z > 0.0 && rise <= max_rise);
        let mut floor = Floor { width: heights.width, is_open: is_open.collect() };
        if self.world.outputs().contains(&"water") {
            let depths = &self.layer("water")?.values;
            floor
                .is_open
                .iter_mut()
                .zip(depths)
                .for_each(|(is, &depth)| *is &= depth <= goal.max_depth_m);
        }
        Ok(floor)
    }

    fn count(&self, goal: &Goal) -> Result<f64> {
        let bytes = self.world.file(&format!("{}.geojson", goal.output), &self.request)?;
        let file: Value =
            serde_json::from_slice(&bytes).map_err(|fault| Error::failure(fault.to_string()))?;
        let place = self.world.evaluator.frame().place.clone().unwrap_or_default();
        let area_m = goal.area_m.map(|corners| corners.map(|corner| place.project(corner)));
        let is_in = |feature: &&Value| {
            area_m.is_none_or(|area| has_position_in(&feature["geometry"]["coordinates"], area))
        };
        Ok(file["features"].as_array().into_iter().flatten().filter(is_in).count() as f64)
    }

    pub fn measure(&mut self, goal: &Goal) -> Result<f64> {
        let (grid, width) = (self.grid, self.grid.rect.width as i64);
        let cell_at = |position_m: Point| {
            let [x, y] = grid.lattice.index(position_m).map(|at| at.round() as i64);
            [x.clamp(0, width - 1), y.clamp(0, grid.rect.height as i64 - 1)]
        };
        let area = goal.area_m.map(|corners| corners.map(cell_at));
        let rect = area.map_or(grid.rect, |[[west, south], [east, north]]| {
            Rect::spanning(west..east + 1, north..south + 1)
        });
        let cells =
            || rect.rows().flat_map(|y| rect.columns().map(move |x| (y * width + x) as usize));
        let share = |counts: &dyn Fn(usize) -> bool| {
            cells().filter(|&cell| counts(cell)).count() as f64 / rect.area() as f64
        };
        Ok(match goal.measure {
            Measure::Land => {
                let heights = self.layer(&goal.output)?;
                share(&|cell| heights.values[cell] > 0.0)
            }
            Measure::Walkable => {
                let floor = self.floor(goal)?;
                share(&|cell| floor.is_open[cell])
            }
            Measure::Slope => {
                let rises = slopes(self.layer(&goal.output)?, grid.spacing_m());
                landwright_search::walk::degrees_at(cells().map(|cell| rises[cell]).fold(0.0, max))
            }
            Measure::Range => {
                let heights = self.layer(&goal.output)?;
                let heights = || cells().map(|cell| heights.values[cell]);
                max(0.0, heights().fold(f32::MIN, max) - heights().fold(f32::MAX, min)).into()
            }
            Measure::Joined => {
                let sites = Vec::from_iter(
                    goal.sites_m
                        .iter()
                        .map(|&site| cell_at(site))
                        .map(|[x, y]| (y * width + x) as usize),
                );
                let obstacles = self.floor(goal)?.obstacles(sites[0]);
                sites[1..].iter().map(|&site| f64::from(obstacles[site])).sum::<f64>()
                    * grid.spacing_m()
            }
            Measure::Lakes | Measure::Rivers => self.count(goal)?,
        })
    }
}

/// All of a grid, whatever window the recipe names.
fn whole(grid: &Grid) -> Request {
    Request::new().size(grid.rect.width).window(0, 0, grid.rect.width, grid.rect.height)
}
