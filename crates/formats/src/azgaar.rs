//! Reads the full JSON export of Azgaar's Fantasy Map Generator: its coast, heights, rivers and towns.
//!
//! Its places are pixels from the north-west corner. Its heights are whole numbers up to 100, with land from 20.

use crate::{Feature, FeatureKind};
use landwright_core::{Error, Location, Point, Result};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// An export of the most cells that Azgaar's generator allows is about 100 MiB.
const MOST_BYTES: usize = 256 << 20;
const MOST_RIVERS: usize = 1200;
const MOST_ISLANDS: usize = 700;
const MOST_BURGS: usize = 10_000;

const LAND: f64 = 20.0;

/// Each height is felt this many cells away.
const REACH_CELLS: f64 = 1.7;

const EXPORT: &str = "in Azgaar's generator, choose Export, then JSON: Full";

#[derive(Deserialize)]
struct Export {
    info: Info,
    settings: BTreeMap<String, Value>,
    pack: Pack,
    grid: Grid,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Info {
    map_name: Option<String>,
    width: f64,
    height: f64,
}

/// The cells of the land and its shores.
#[derive(Deserialize)]
struct Pack {
    cells: Vec<PackCell>,
    vertices: Vec<Vertex>,
    /// Each list may start with a 0 or an empty entry.
    features: Vec<Value>,
    burgs: Vec<Value>,
    rivers: Vec<Value>,
}

#[derive(Deserialize)]
struct PackCell {
    p: Point,
    /// Its cell of the grid.
    g: usize,
    /// Its feature.
    f: usize,
}

#[derive(Deserialize)]
struct Vertex {
    p: Point,
}

/// A jittered square lattice over the whole map.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Grid {
    cells: Vec<GridCell>,
    points: Vec<Point>,
    spacing: f64,
    cells_x: usize,
    cells_y: usize,
}

#[derive(Deserialize)]
struct GridCell {
    h: f64,
    f: usize,
}

/// A town.
pub struct Burg {
    pub id: u64,
    pub name: String,
    pub position_m: Point,
    pub population: u32,
    pub is_capital: bool,
}

pub struct AzgaarMap {
    file: String,
    export: Export,
    /// Of each cell of the grid.
    heights_m: Vec<f64>,
}

/// Settings are numbers, or the text of their fields.
fn number(value: Option<&Value>) -> Option<f64> {
    let value = value?;
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number| number.is_finite())
}

impl Export {
    fn setting(&self, key: &str, usual: f64) -> f64 {
        number(self.settings.get(key)).filter(|number| *number > 0.0).unwrap_or(usual)
    }

    fn is_sound(&self) -> bool {
        let Grid { cells, points, spacing, cells_x, cells_y } = &self.grid;
        let mut places = points
            .iter()
            .chain(self.pack.cells.iter().map(|cell| &cell.p))
            .chain(self.pack.vertices.iter().map(|vertex| &vertex.p));
        [self.info.width, self.info.height, *spacing].iter().all(|side| (1e-3..1e6).contains(side))
            && !cells.is_empty()
            && cells_x.checked_mul(*cells_y) == Some(cells.len())
            && points.len() == cells.len()
            && places.all(|[x, y]| {
                x.abs() <= 10.0 * self.info.width && y.abs() <= 10.0 * self.info.height
            })
    }

    /// As the generator shows them. It stores a lake as sea, so its floor is put just under its surface.
    fn heights_m(&self) -> Vec<f64> {
        let surface = |cell: &PackCell| {
            let lake =
                self.pack.features.get(cell.f).filter(|feature| feature["type"] == "lake")?;
            let below = self.grid.cells.get(cell.g).filter(|cell| cell.h < LAND)?;
            Some((below.f, (lake["height"].as_f64().unwrap_or(LAND) - 2.0).max(LAND - 1.0)))
        };
        let floors: BTreeMap<usize, f64> = self.pack.cells.iter().filter_map(surface).collect();
        let exponent = self.setting("heightExponent", 1.8).min(2.5);
        let on_land = |height: f64| libm::pow(height.min(100.0) - 18.0, exponent);
        let metres = |&GridCell { h, f }: &GridCell| match floors.get(&f) {
            _ if h >= LAND => on_land(h),
            Some(&floor) => on_land(floor),
            None => 50.0 * (h.max(1.0) - LAND) / h.max(1.0),
        };
        self.grid.cells.iter().map(metres).collect()
    }
}

impl AzgaarMap {
    /// Whether a file that starts with these bytes comes from that generator, in any of its forms.
    pub fn is_from_it(start: &[u8]) -> bool {
        let start = String::from_utf8_lossy(&start[..start.len().min(1024)]);
        start.contains("Fantasy Map Generator output") || start.contains("can be loaded in azgaar")
    }

    pub fn read(file: &str, bytes: &[u8]) -> Result<Self> {
        let refused = |message: String| Error::input(message, EXPORT).at(Location::named(file));
        if bytes.len() > MOST_BYTES {
            return Err(refused(format!("this map is over {} MiB", MOST_BYTES >> 20)));
        }
        let export: Export =
            serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(|cause| {
                refused(format!("this is not the full JSON export of a map: {cause}"))
            })?;
        if !export.is_sound() {
            return Err(refused("this map's cells do not fit its size".into()));
        }
        Ok(Self { file: file.into(), heights_m: export.heights_m(), export })
    }

    pub fn name(&self) -> Option<String> {
        self.export
            .info
            .map_name
            .as_deref()
            .map(Feature::short_name)
            .filter(|name| !name.is_empty())
    }

    /// At its own scale.
    pub fn extent_m(&self) -> [f64; 2] {
        let unit_m = match self.export.settings.get("distanceUnit").and_then(Value::as_str) {
            Some("mi") => 1609.344,
            Some("lg") => 4828.032,
            Some("vr") => 1066.8,
            Some("nmi") => 1852.0,
            Some("nlg") => 5556.0,
            _ => 1000.0,
        };
        let Info { width, height, .. } = self.export.info;
        [width, height]
            .map(|side| (side * self.export.setting("distanceScale", 3.0) * unit_m).round())
    }

    fn in_world(&self, [x, y]: Point, extent_m: [f64; 2]) -> Point {
        [
            x / self.export.info.width * extent_m[0],
            (1.0 - y / self.export.info.height) * extent_m[1],
        ]
    }

    /// The ground at a place of a world that the map is stretched over.
    pub fn height_m(&self, [x, y]: Point, extent_m: [f64; 2]) -> f32 {
        let Grid { points, spacing, cells_x, cells_y, .. } = &self.export.grid;
        let info = &self.export.info;
        let place = [
            (x / extent_m[0] * info.width / spacing).clamp(0.0, *cells_x as f64),
            ((1.0 - y / extent_m[1]) * info.height / spacing).clamp(0.0, *cells_y as f64),
        ];
        let around = |at: f64, count: usize| {
            (at - REACH_CELLS) as usize..count.min((at + REACH_CELLS) as usize + 1)
        };
        let (mut sum, mut total) = (0.0, 0.0);
        for cell in around(place[1], *cells_y)
            .flat_map(|row| around(place[0], *cells_x).map(move |column| row * cells_x + column))
        {
            let [east, south] =
                [0, 1].map(|axis| (points[cell][axis] / spacing - place[axis]) / REACH_CELLS);
            let near = (1.0 - east * east - south * south).max(1e-3);
            let weight = near * near * near * near;
            (sum, total) = (sum + weight * self.heights_m[cell], total + weight);
        }
        (sum / total) as f32
    }

    /// The coasts of its largest islands, and its largest rivers.
    pub fn features(&self, extent_m: [f64; 2]) -> Vec<Feature> {
        let pack = &self.export.pack;
        let indices = |list: &Value| {
            Vec::from_iter(
                list.as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_u64)
                    .map(|index| index as usize),
            )
        };
        let feature = |kind: FeatureKind, entry: &Value, pixels: Vec<Point>| {
            let name = entry["name"]
                .as_str()
                .map_or_else(|| format!("{kind} {}", entry["i"]), Feature::short_name);
            let points_m = pixels.into_iter().map(|pixel| self.in_world(pixel, extent_m)).collect();
            Feature {
                is_optional: true,
                ..Feature::new(name, kind, points_m, Location::named(&self.file))
            }
        };
        let largest = |mut entries: Vec<Value>, key: &str, most: usize| {
            entries.sort_by(|a, b| {
                b[key].as_f64().unwrap_or(0.0).total_cmp(&a[key].as_f64().unwrap_or(0.0))
            });
            entries.into_iter().take(most)
        };
        let is_in_the_sea = |entry: &&Value| {
            entry["type"] == "island"
                && entry["group"] != "lake_island"
                && entry["subtype"] != "lake_island"
        };
        let coasts = largest(
            pack.features.iter().filter(is_in_the_sea).cloned().collect(),
            "cells",
            MOST_ISLANDS,
        )
        .map(|island| {
            let mut ring = Vec::from_iter(
                indices(&island["vertices"])
                    .into_iter()
                    .filter_map(|index| Some(self.past_the_edge(pack.vertices.get(index)?.p))),
            );
            ring.extend(ring.first().copied());
            feature(FeatureKind::Coast, &island, ring)
        });
        let rivers = largest(pack.rivers.clone(), "discharge", MOST_RIVERS).map(|river| {
            let line = indices(&river["cells"])
                .into_iter()
                .filter_map(|index| Some(pack.cells.get(index)?.p));
            feature(FeatureKind::River, &river, line.collect())
        });
        coasts.chain(rivers).collect()
    }

    /// Land that the map's edge cuts off has no coast there.
    fn past_the_edge(&self, pixel: Point) -> Point {
        let sides = [self.export.info.width, self.export.info.height];
        let cell = self.export.grid.spacing;
        [0, 1].map(|axis| match pixel[axis] {
            at if at < 0.1 * cell => at - 3.0 * cell,
            at if at > sides[axis] - 0.1 * cell => at + 3.0 * cell,
            at => at,
        })
    }

    pub fn burgs(&self, extent_m: [f64; 2]) -> Vec<Burg> {
        let people = self.export.setting("populationRate", 1000.0)
            * self.export.setting("urbanization", 1.0);
        let burg = |entry: &Value| {
            let position_m = self.in_world([entry["x"].as_f64()?, entry["y"].as_f64()?], extent_m);
            Some(Burg {
                id: entry["i"].as_u64().filter(|_| entry["removed"] != true)?,
                name: Feature::short_name(entry["name"].as_str()?),
                position_m: [0, 1].map(|axis| {
                    position_m[axis].clamp(1e-3 * extent_m[axis], 0.999 * extent_m[axis])
                }),
                population: (entry["population"].as_f64().unwrap_or(0.0) * people)
                    .round()
                    .clamp(1.0, 1e8) as u32,
                is_capital: entry["capital"] == 1 || entry["capital"] == true,
            })
        };
        self.export.pack.burgs.iter().filter_map(burg).take(MOST_BURGS).collect()
    }
}
