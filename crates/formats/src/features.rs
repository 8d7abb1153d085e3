//! Reads drawn features from GeoJSON.

use landwright_core::{Error, Feature, FeatureKind, Location, Place, Point, Result};
use serde_json::Value;

const KINDS: &str = "give it the property `kind`: coast, ridge, valley, river, site or brush";
/// Parsed JSON takes some twenty times the memory of its text.
const MOST_BYTES: usize = 48 << 20;
const LONGEST_NAME: usize = 200;

/// One feature for each point, line and ring. Coordinates are in the system of `place`.
pub fn read_features(file: &str, bytes: &[u8], place: &Place) -> Result<Vec<Feature>> {
    if bytes.len() > MOST_BYTES {
        let help = format!("simplify its lines, to at most {} MiB", MOST_BYTES >> 20);
        return Err(Error::input("this drawing is too large", help).at(Location::named(file)));
    }
    let text = encoding_rs::UTF_8.decode(bytes);
    if text.2 {
        return Err(Error::input(
            "this file is neither UTF-8 text nor a PNG",
            "save GeoJSON with the encoding UTF-8, or a painting as .png",
        )
        .at(Location::named(file)));
    }
    let root: Value = serde_json::from_str(&text.0).map_err(|fault| {
        Error::input(format!("this is not JSON: {fault}"), "export it again as GeoJSON")
            .at(Location::named(file))
    })?;
    let items = match root["type"].as_str() {
        Some("FeatureCollection") => root["features"].as_array().map(Vec::as_slice),
        Some("Feature") => Some(std::slice::from_ref(&root)),
        _ => None,
    };
    let items = items.ok_or_else(|| {
        Error::input(
            "this JSON holds no GeoJSON features",
            "write a FeatureCollection, with a list of `features`",
        )
        .at(Location::named(file))
    })?;
    let mut features = Vec::new();
    for (number, item) in (1..).zip(items) {
        let at = Location::named(format!("{file}, feature {number}"));
        features.extend(read_feature(item, number, place, &at).map_err(|error| error.at(at))?);
        Feature::check_count(features.len()).map_err(|error| error.at(Location::named(file)))?;
    }
    Ok(features)
}

fn read_feature(item: &Value, number: usize, place: &Place, at: &Location) -> Result<Vec<Feature>> {
    // GIS tools write every column for every feature, empty or not, and some in capitals.
    let property = |key: &str| {
        let mut all = item["properties"]
            .as_object()?
            .iter()
            .filter(|(known, _)| known.trim().eq_ignore_ascii_case(key));
        all.find_map(|(_, value)| {
            (!value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty()))
                .then_some(value)
        })
    };
    let text =
        |value: &Value| value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
    let name = property("name").map_or(format!("feature {number}"), text);
    if name.chars().count() > LONGEST_NAME {
        return Err(Error::input(
            "its name is too long",
            format!("use at most {LONGEST_NAME} letters"),
        ));
    }
    let kind = FeatureKind::named(
        &property("kind")
            .map(text)
            .ok_or_else(|| Error::input(format!("`{name}` has no kind"), KINDS))?,
    )?;
    let metres = |key: &str, low: f64, high: f64| {
        let read = |value: &Value| {
            let number =
                text(value).parse::<f64>().ok().filter(|number| (low..=high).contains(number));
            let wrong = || {
                Error::input(
                    format!("the `{key}` of `{name}` cannot be {value}"),
                    format!("write a number of metres from {low} to {high}"),
                )
            };
            number.map(|number| number as f32).ok_or_else(wrong)
        };
        property(key).map(read).transpose()
    };
    let (height_m, width_m) = (
        metres("height", -Feature::HIGHEST_M, Feature::HIGHEST_M)?,
        metres("width", 0.0, Feature::FURTHEST_M)?,
    );

    let (shape, coordinates) = (
        item["geometry"]["type"].as_str().unwrap_or("no geometry"),
        &item["geometry"]["coordinates"],
    );
    let is_area = matches!(kind, FeatureKind::Coast | FeatureKind::Site);
    let depth = match shape {
        "Point" => 0,
        "MultiPoint" | "LineString" => 1,
        "MultiLineString" => 2,
        "Polygon" if is_area => 2,
        "MultiPolygon" if is_area => 3,
        _ => {
            return Err(Error::input(
                format!("the {kind} `{name}` cannot be drawn as {shape}"),
                "draw it as a LineString; only a coast or a site can be a Polygon",
            ));
        }
    };
    let malformed = || {
        Error::input(
            format!("the coordinates of `{name}` are not those of a {shape}"),
            format!("write each point as [x, y], within {:e} m of the world", Feature::FURTHEST_M),
        )
    };
    let point = |value: &Value| {
        let at = place.unproject([value[0].as_f64()?, value[1].as_f64()?]);
        at.iter().all(|at| at.abs() <= Feature::FURTHEST_M).then_some(at)
    };
    let list = |value| Value::as_array(value).ok_or_else(malformed);
    let mut lines = vec![coordinates];
    for level in (2..=depth).rev() {
        let lists = lines.into_iter().map(list).collect::<Result<Vec<_>>>()?;
        if kind == FeatureKind::Site
            && level == 2
            && shape.ends_with("Polygon")
            && lists.iter().any(|rings| rings.len() > 1)
        {
            return Err(Error::input(
                format!("the site `{name}` has a hole"),
                "fill the hole, or draw the site in parts",
            ));
        }
        lines = lists.into_iter().flatten().collect();
    }
    let mut parts: Vec<Vec<Point>> = Vec::new();
    for line in lines {
        let values = if depth == 0 { std::slice::from_ref(line) } else { list(line)? };
        let points = values.iter().map(point).collect::<Option<Vec<_>>>().ok_or_else(malformed)?;
        parts.extend(
            points
                .chunks(if shape == "MultiPoint" { 1 } else { points.len().max(1) })
                .map(<[Point]>::to_vec),
        );
    }
    Feature::check_count(parts.len())?;
    Ok(parts
        .into_iter()
        .map(|points_m| Feature {
            name: name.clone(),
            kind,
            points_m,
            height_m,
            width_m,
            at: at.clone(),
        })
        .collect())
}
