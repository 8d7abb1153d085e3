//! What makes a world the same place, whatever becomes of its detail.

use landwright::{Request, World};
use landwright_core::Point;
use landwright_geometry::line::{Pieces, distance};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Heights are promised on cells this wide, to this share of their range.
const CELL_M: f64 = 240.0;
const MOST_ERROR: f64 = 0.02;

/// The size that is built, and the most cells along a side that are kept of it.
const SIZE: usize = 256;
const KEPT: usize = 32;

/// The largest rivers, and the points that are kept of each.
const RIVERS: usize = 6;
const RIVER_POINTS: usize = 8;

#[derive(Serialize, Deserialize)]
pub struct Place {
    outputs: Vec<String>,
    heights_m: Vec<f64>,
    range_m: f64,
    rivers: Vec<River>,
    towns: Vec<Mark>,
    sites: Vec<Mark>,
}

#[derive(Serialize, Deserialize)]
struct River {
    discharge_m3s: f64,
    points_m: Vec<Point>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Mark {
    id: Value,
    name: Value,
    kind: Value,
    at_m: Point,
}

/// The features of an output, if the world has it.
pub fn features(world: &World, name: &str) -> Vec<Value> {
    if !world.outputs().contains(&name) {
        return Vec::new();
    }
    let bytes = world.file(&format!("{name}.geojson"), &request(world)).unwrap();
    serde_json::from_value(serde_json::from_slice::<Value>(&bytes).unwrap()["features"].take())
        .unwrap()
}

/// A recipe that names a window is that window.
fn request(world: &World) -> Request {
    let (_, _, width, _) = world.window(&Request::new()).unwrap();
    if width == world.size() { Request::new().size(SIZE) } else { Request::new() }
}

/// The means over an even spread of cells, and the range of all the samples.
fn heights(world: &World) -> (Vec<f64>, f64) {
    if !world.outputs().contains(&"height") {
        return (Vec::new(), 0.0);
    }
    let layer = world.layer("height", &request(world)).unwrap();
    let side = (CELL_M / layer.cell_size_m).ceil() as usize;
    let firsts = |count: usize| (0..=count - side).step_by(side.max(count / KEPT));
    let mean = |x: usize, y: usize| {
        let rows = layer.values.chunks(layer.width).skip(y).take(side);
        let sum: f64 = rows.flat_map(|row| &row[x..x + side]).map(|&z| f64::from(z)).sum();
        (100.0 * sum / (side * side) as f64).round() / 100.0
    };
    let means = firsts(layer.height).flat_map(|y| firsts(layer.width).map(move |x| mean(x, y)));
    let [low, high] = [f32::min, f32::max].map(|pick| layer.values.iter().copied().reduce(pick));
    (means.collect(), f64::from(high.unwrap() - low.unwrap()))
}

/// Whether a place in the files' coordinates lies below sea level.
fn is_sea(world: &World, [x, y]: Point) -> bool {
    let ground = world.layer("height", &Request::new().size(SIZE)).unwrap();
    let [column, row] = [x, world.extent_m()[1] - y].map(|at| (at / ground.cell_size_m) as usize);
    ground.values[row * ground.width + column] < 0.0
}

/// From the largest down.
fn rivers(world: &World) -> Vec<River> {
    let river = |feature: &Value| {
        let line = feature["geometry"]["coordinates"].as_array().unwrap().iter();
        River {
            discharge_m3s: feature["properties"]["discharge_m3s"].as_f64().unwrap(),
            points_m: line.map(|at| [0, 1].map(|axis| at[axis].as_f64().unwrap())).collect(),
        }
    };
    let mut rivers = Vec::from_iter(features(world, "rivers").iter().map(river));
    rivers.sort_by(|a, b| b.discharge_m3s.total_cmp(&a.discharge_m3s));
    rivers
}

fn marks(world: &World, name: &str) -> Vec<Mark> {
    let mark = |feature: &Value| {
        let [id, name, kind] = ["id", "name", "kind"].map(|key| feature["properties"][key].clone());
        let at_m = serde_json::from_value(feature["geometry"]["coordinates"].clone()).unwrap();
        Mark { id, name, kind, at_m }
    };
    features(world, name).iter().map(mark).collect()
}

impl Place {
    pub fn of(world: &World) -> Self {
        let ((heights_m, range_m), mut rivers) = (heights(world), rivers(world));
        rivers.truncate(RIVERS);
        for River { points_m, .. } in &mut rivers {
            let step = points_m.len().div_ceil(RIVER_POINTS);
            *points_m = points_m.iter().copied().step_by(step).collect();
        }
        let outputs = world.outputs().into_iter().map(String::from).collect();
        let [towns, sites] = ["settlements", "sites"].map(|name| marks(world, name));
        Self { outputs, heights_m, range_m, rivers, towns, sites }
    }

    /// Each way in which `world` is another place.
    pub fn differences(&self, world: &World) -> Vec<String> {
        let mut found = Vec::new();
        if world.outputs() != self.outputs {
            found.push(format!("its outputs are {:?}", world.outputs()));
        }

        let (heights_m, _) = heights(world);
        let errors = heights_m.iter().zip(&self.heights_m).map(|(now, then)| now - then);
        let squares: f64 = errors.map(|error| error * error).sum();
        let error_m = (squares / heights_m.len().max(1) as f64).sqrt();
        if heights_m.len() != self.heights_m.len() || error_m > MOST_ERROR * self.range_m {
            found.push(format!("its heights differ by {error_m} m of {}", self.range_m));
        }

        let (rivers, near_m) = (rivers(world), CELL_M.max(world.extent_m()[0] / SIZE as f64));
        for then in &self.rivers {
            let is_it = |now: &River| {
                (now.discharge_m3s / then.discharge_m3s - 1.0).abs() < 0.1 && {
                    let line = Pieces::of_line(&now.points_m);
                    let is_near = |&at: &Point| line.nearest(at).distance < near_m;
                    // A line that ran on over the sea may now end at the shore.
                    let (last, others) = then.points_m.split_last().unwrap();
                    others.iter().all(is_near) && (is_near(last) || is_sea(world, *last))
                }
            };
            if !rivers.iter().any(is_it) {
                found.push(format!("the river from {:?} is gone", then.points_m[0]));
            }
        }

        let towns = marks(world, "settlements");
        let stays =
            |then: &&Mark| towns.iter().any(|now| (&now.id, &now.name) == (&then.id, &then.name));
        let kept = self.towns.iter().filter(stays).count();
        if 10 * kept < 9 * self.towns.len() {
            found.push(format!("only {kept} of {} towns stay", self.towns.len()));
        }

        let sites = marks(world, "sites");
        for then in &self.sites {
            let is_it = |now: &Mark| {
                (&now.id, &now.name, &now.kind) == (&then.id, &then.name, &then.kind)
                    && distance(now.at_m, then.at_m) < near_m
            };
            if !sites.iter().any(is_it) {
                found.push(format!("{then:?} is gone"));
            }
        }
        found
    }
}
