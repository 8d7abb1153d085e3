//! Rivers, lakes, roads and settlements as the GeoJSON of RFC 7946, which is in longitude and latitude.

use crate::session::Session;
use landwright_core::{Attribute, Grid, Path, Point, Region, Result};
use landwright_formats::model::axes::entry;
use landwright_terrain::rivers::clip;
use serde_json::{Value, json};

const NAMES: [&str; 4] = ["lakes", "rivers", "roads", "settlements"];

/// Seven decimals of a degree are a centimetre.
const STEPS_IN_A_DEGREE: f64 = 1e7;

pub fn files() -> [String; 4] {
    NAMES.map(|name| format!("{name}.geojson"))
}

fn feature(id: u64, attributes: &[(&str, Attribute)], kind: &str, coordinates: Value) -> Value {
    json!({ "type": "Feature", "properties": entry(id, attributes, Value::Null), "geometry": { "type": kind, "coordinates": coordinates } })
}

/// Writes those that the world has, and returns their names.
pub fn write(
    session: &Session,
    view: &Grid,
    degrees: &dyn Fn(Point) -> Point,
) -> Result<Vec<&'static str>> {
    let (land, engine) = (session.land, &session.engine);
    let place = |at: Point| {
        json!(degrees(at).map(|part| (part * STEPS_IN_A_DEGREE).round() / STEPS_IN_A_DEGREE))
    };
    let line = |path: &Path| {
        let points = path.vertices.iter().map(|vertex| place(vertex.position_m));
        feature(path.id, &path.attributes, "LineString", points.collect())
    };
    let area = |region: &Region| {
        let closed = |ring: &Vec<Point>| {
            ring.iter().chain(ring.first()).copied().map(place).collect::<Value>()
        };
        feature(region.id, &region.attributes, "Polygon", region.rings.iter().map(closed).collect())
    };
    let lakes = land.lakes()?.map(|lakes| lakes(view, engine)).transpose()?;
    let rivers = land.rivers()?.map(|rivers| rivers.shown(view, engine)).transpose()?;
    let roads = land.roads()?.map(|roads| roads.near(view, 0.0, engine)).transpose()?;
    let settlements = land.settlements()?.map(|points| points.0(view, engine)).transpose()?;
    let all: [Option<Value>; 4] = [
        lakes.map(|lakes| lakes.0.iter().filter(|lake| lake.is_near(view)).map(area).collect()),
        rivers.map(|rivers| rivers.0.iter().map(line).collect()),
        roads.map(|roads| clip(&roads, view).0.iter().map(line).collect()),
        settlements.map(|all| {
            let inside = all.iter().filter(|marker| view.holds(marker.position_m));
            inside
                .map(|own| feature(own.id, &own.attributes, "Point", place(own.position_m)))
                .collect()
        }),
    ];
    let mut written = Vec::new();
    for ((name, file), features) in NAMES.into_iter().zip(files()).zip(all) {
        if let Some(features) = features {
            session.text(
                &file,
                &format!("{}\n", json!({ "type": "FeatureCollection", "features": features })),
            )?;
            written.push(name);
        }
    }
    Ok(written)
}
