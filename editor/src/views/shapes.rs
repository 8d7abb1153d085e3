//! Layers that have no samples: lines, areas, places and documents.

use super::Window;
use crate::model::Model;
use crate::socket::Answer;
use landwright_core::{Attribute, Error, Grid, Point, Result};
use landwright_field::Engine;
use landwright_formats::attribute_json;
use landwright_graph::{Format, Order, Value};
use serde_json::{Value as Json, json};

fn shape(id: u64, attributes: &[(&str, Attribute)], lines: Vec<Vec<Point>>) -> Json {
    let attributes: Json =
        attributes.iter().map(|(name, value)| (*name, attribute_json(value))).collect();
    json!({ "id": id.to_string(), "attributes": attributes, "lines": lines })
}

/// Without the points that lie within a cell of the one before, or far from the window.
fn thinned(points: impl ExactSizeIterator<Item = Point>, grid: &Grid) -> Vec<Point> {
    let ([low, high], last, mut kept) =
        (grid.bounds_m(), points.len().saturating_sub(1), Vec::<Point>::new());
    for (index, at) in points.enumerate() {
        let outside_m = (0..2)
            .map(|axis| (low[axis] - at[axis]).max(at[axis] - high[axis]))
            .fold(0.0, f64::max);
        let is_apart = |before: &Point| {
            (before[0] - at[0]).abs().max((before[1] - at[1]).abs())
                > grid.spacing_m().max(0.5 * outside_m)
        };
        if index == last || kept.last().is_none_or(is_apart) {
            kept.push(at.map(|metres| (metres * 100.0).round() / 100.0));
        }
    }
    kept
}

/// Each with its id, its attributes and its lines, in world metres. A place is a line of one point.
pub fn shapes(model: &Model, stamp: &str, window: &Window, engine: &Engine) -> Result<Answer> {
    let grid = window.grid(model)?;
    let shapes: Json = match model.value(stamp, engine)? {
        Value::Paths(lines) => {
            let paths = lines.near(&grid, 0.0, engine)?;
            paths
                .0
                .iter()
                .map(|path| {
                    shape(
                        path.id,
                        &path.attributes,
                        vec![thinned(path.vertices.iter().map(|vertex| vertex.position_m), &grid)],
                    )
                })
                .collect()
        }
        Value::Regions(areas) => {
            let regions = areas(&grid, engine)?;
            let near = regions.0.iter().filter(|region| region.is_near(&grid));
            near.map(|region| {
                shape(
                    region.id,
                    &region.attributes,
                    region.rings.iter().map(|ring| thinned(ring.iter().copied(), &grid)).collect(),
                )
            })
            .collect()
        }
        Value::Points(markers) => markers
            .iter()
            .map(|marker| shape(marker.id, &marker.attributes, vec![vec![marker.position_m]]))
            .collect(),
        Value::Mesh(triangles) => {
            let mesh = triangles(&grid, engine)?;
            let lines = mesh.chunks.iter().flat_map(|chunk| &chunk.levels[..1]).flat_map(|patch| {
                let corner = |index: u32| {
                    grid.lattice.position([0, 1].map(|axis| {
                        f64::from(patch.samples[index as usize][axis])
                            + [grid.rect.x, grid.rect.y][axis] as f64
                    }))
                };
                patch.triangles.iter().map(move |&[a, b, c]| [a, b, c, a].map(corner).to_vec())
            });
            json!([shape(0, &[], lines.collect())])
        }
        _ => return Err(Error::input("this layer has no shapes", "choose another")),
    };
    Ok(shapes.into())
}

/// A picture as its file's bytes, or a text in the head. A paper map has both: its text is its SVG's labels.
pub fn document(model: &Model, stamp: &str, window: &Window, engine: &Engine) -> Result<Answer> {
    let (grid, value) = (window.grid(model)?, model.value(stamp, engine)?);
    let print = |formats: &[Format]| {
        let press = value
            .press()
            .ok_or_else(|| Error::input("this layer is no document", "choose another"))?;
        press(
            &Order {
                grid: &grid,
                place: &model.evaluator.frame().place.clone().unwrap_or_default(),
                name: "preview",
                formats,
            },
            engine,
        )
    };
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(match &value {
        Value::Svg(picture) => Answer {
            head: json!({ "kind": "image/svg+xml" }),
            bytes: picture(&grid, engine)?.into(),
        },
        Value::Hexes(_) | Value::Level(_) | Value::Picture(_) | Value::Tiles(_) => {
            Answer { head: json!({ "kind": "image/png" }), bytes: print(&[Format::Png])?.concat() }
        }
        Value::Map(_) => {
            let mut files = print(&[Format::Svg, Format::Png])?;
            let svg = text(&files[0]);
            let labels = svg
                .find("<g id=\"labels\"")
                .zip(svg.find("<g id=\"frame\""))
                .map_or("", |(from, to)| &svg[from..to]);
            let text = format!("{}{labels}</svg>", svg.lines().next().unwrap_or_default());
            Answer {
                head: json!({ "kind": "image/png", "text": text, "notes": model.evaluator.notes() }),
                bytes: files.remove(1),
            }
        }
        Value::Gazetteer(_) => json!({ "text": text(&print(&[Format::Md])?[0]) }).into(),
        _ => json!({ "text": text(&print(&[Format::Txt])?[0]) }).into(),
    })
}
