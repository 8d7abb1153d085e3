//! Writes paths as GeoJSON, in the coordinate system of the rasters.

use crate::crs;
use landwright_core::{Attribute, Path, Paths, Place, Vertex};
use serde_json::{Map, Value, json};
use std::io::{self, BufWriter, Write};

/// Writes a collection of LineStrings of `[x, y, height_m]`, one to a line.
///
/// It has the `crs` member of GeoJSON 2008, without which GDAL takes metres for degrees.
pub fn write_geojson(out: impl Write, paths: &Paths, place: &Place) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    let crs = json!({ "type": "name", "properties": { "name": crs::name(place) } });
    write!(out, r#"{{"type":"FeatureCollection","crs":{crs},"features":["#)?;
    for (index, path) in paths.0.iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        write_feature(&mut out, path, place)?;
    }
    out.write_all(b"\n]}\n")?;
    out.flush()
}

fn write_feature(out: &mut impl Write, path: &Path, place: &Place) -> io::Result<()> {
    let points: Vec<_> = path.vertices.iter().map(|vertex| point(vertex, place)).collect();
    if !points.as_flattened().iter().all(|number| number.is_finite()) {
        let message = format!("path {} has a vertex that is not finite", path.id);
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    let mut properties = Map::from_iter([("id".into(), path.id.into())]);
    properties.extend(path.attributes.iter().map(|(name, value)| ((*name).into(), to_json(value))));
    write!(out, r#"{{"type":"Feature","properties":{},"#, Value::Object(properties))?;
    out.write_all(br#""geometry":{"type":"LineString","coordinates":"#)?;
    serde_json::to_writer(&mut *out, &points)?;
    out.write_all(b"}}")
}

fn point(vertex: &Vertex, place: &Place) -> [f64; 3] {
    let [x, y] = place.project(vertex.position_m).map(|position| (position * 1000.0).round());
    // Rounded up, so that water is never written below its bed. The product is exact.
    let height_mm = (f64::from(vertex.height_m) * 1000.0).ceil();
    // Adding 0 turns -0 into 0.
    [x, y, height_mm].map(|thousandths| thousandths / 1000.0 + 0.0)
}

fn to_json(attribute: &Attribute) -> Value {
    match attribute {
        Attribute::Integer(integer) => (*integer).into(),
        // By way of its shortest decimal: widening 0.1 directly would print 0.10000000149011612.
        Attribute::Number(number) => number.to_string().parse::<f64>().ok().into(),
        Attribute::Text(text) => text.as_str().into(),
    }
}
