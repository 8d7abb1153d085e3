//! Reads drawn features from GeoJSON, as GIS programs save a layer.

mod placing;

pub use placing::TargetMap;

use crate::{Feature, FeatureKind};
use landwright_core::{Error, Location, Point, Result};
use serde_json::Value;

const KINDS: &str = "give it the property `kind`: coast, ridge, valley, river, site or brush";
/// Parsed JSON takes some twenty times the memory of its text.
const MOST_BYTES: usize = 48 << 20;

/// A layer may hold many more lines than a drawing, since most may be slivers or lie elsewhere.
const MOST_LINES: usize = 200_000;

/// What columns of heights are called.
const HEIGHT_NAMES: [&str; 7] = ["height", "height_m", "elevation", "elev", "ele", "altitude", "z"];

/// Heights along a line are kept at this many places.
const PROFILE_POINTS: usize = 65;

/// One feature for each point, line and ring that meets the world, in its metres.
pub fn read_features(
    file: &str,
    bytes: &[u8],
    canvas: &TargetMap,
    notes: &mut Vec<String>,
) -> Result<Vec<Feature>> {
    let refused = |message: &str, help: &str| Error::input(message, help).at(Location::named(file));
    if bytes.len() > MOST_BYTES {
        return Err(refused(
            "this drawing is too large",
            &format!("simplify its lines, to at most {} MiB", MOST_BYTES >> 20),
        ));
    }
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors {
        let help = "save GeoJSON or SVG with the encoding UTF-8, or a painting as .png";
        return Err(refused("this file is neither UTF-8 text nor a picture", help));
    }
    let root: Value = serde_json::from_str(&text).map_err(|fault| {
        refused(&format!("this is not JSON: {fault}"), "export it again as GeoJSON")
    })?;
    let items = match root["type"].as_str() {
        Some("FeatureCollection") => root["features"].as_array().map(Vec::as_slice),
        Some("Feature") => Some(std::slice::from_ref(&root)),
        _ => None,
    };
    let items = items.ok_or_else(|| {
        let help = "write a FeatureCollection, with a list of `features`";
        refused("this JSON holds no GeoJSON features", help)
    })?;
    if items.first().is_some_and(|item| {
        ["biome", "neighbors", "height"].iter().all(|key| item["properties"].get(key).is_some())
    }) {
        let message = "these are the cells of Azgaar's map, without its rivers and towns";
        return Err(refused(message, "in Azgaar's generator, choose Export, then JSON: Full"));
    }
    // A GIS keeps one kind of thing in a layer, and names the layer after it.
    let layer_kind = [root["name"].as_str(), file.rsplit('/').next()]
        .into_iter()
        .flatten()
        .find_map(FeatureKind::within);
    let (mut features, mut empty) = (Vec::new(), 0);
    for (number, item) in (1..).zip(items) {
        let at = Location::named(format!("{file}, feature {number}"));
        let lines = Row(item).features(number, layer_kind, &at).map_err(|error| error.at(at))?;
        empty += usize::from(lines.is_empty());
        features.extend(lines);
        if features.len() > MOST_LINES {
            return Err(refused(
                "this drawing has too many features",
                &format!("keep it to {MOST_LINES} lines and rings"),
            ));
        }
    }
    if empty > 0 {
        notes.push(format!("skipped {empty} of the file's features, which have no geometry"));
    }
    let named = root["crs"]["properties"]["name"].as_str();
    canvas.place(&mut features, named, notes).map_err(|error| error.at(Location::named(file)))?;
    Ok(features)
}

/// A GeoJSON feature.
struct Row<'a>(&'a Value);

/// The points of a line, each with its third coordinate if it has one.
type Line = Vec<(Point, Option<f64>)>;

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into())
}

impl Row<'_> {
    /// GIS tools write every column for every feature, empty or not, and some in capitals.
    fn property(&self, key: &str) -> Option<&Value> {
        let all = self.0["properties"]
            .as_object()?
            .iter()
            .filter(|(known, _)| known.trim().eq_ignore_ascii_case(key));
        all.map(|(_, value)| value).find(|value| !value.is_null() && !text(value).is_empty())
    }

    fn metres(&self, name: &str, keys: &[&str], [low, high]: [f64; 2]) -> Result<Option<f32>> {
        let Some((key, value)) = keys.iter().find_map(|key| Some((key, self.property(key)?)))
        else {
            return Ok(None);
        };
        let number = text(value)
            .trim_end_matches('m')
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|number| (low..=high).contains(number));
        let wrong = || {
            let help = format!("write a number of metres from {low} to {high}");
            Error::input(format!("the `{key}` of `{name}` cannot be {value}"), help)
        };
        number.map(|number| Some(number as f32)).ok_or_else(wrong)
    }

    fn features(
        &self,
        number: usize,
        layer_kind: Option<FeatureKind>,
        at: &Location,
    ) -> Result<Vec<Feature>> {
        let geometry = &self.0["geometry"];
        let parts =
            geometry["geometries"].as_array().map_or(std::slice::from_ref(geometry), Vec::as_slice);
        let is_empty = |part: &Value| {
            part.is_null() || part["coordinates"].as_array().is_some_and(Vec::is_empty)
        };
        if parts.iter().all(is_empty) {
            return Ok(Vec::new());
        }
        let name = self.property("name").map_or(format!("feature {number}"), text);
        if name.chars().count() > Feature::LONGEST_NAME {
            let help = format!("use at most {} letters", Feature::LONGEST_NAME);
            return Err(Error::input("its name is too long", help));
        }
        let kind = self
            .property("kind")
            .map(|kind| FeatureKind::named(&text(kind)))
            .or(layer_kind.map(Ok));
        let kind = kind.ok_or_else(|| Error::input(format!("`{name}` has no kind"), KINDS))??;
        let blank = Feature {
            height_m: self.metres(
                &name,
                &HEIGHT_NAMES,
                [-Feature::HIGHEST_M, Feature::HIGHEST_M],
            )?,
            width_m: self.metres(&name, &["width", "width_m"], [0.0, Feature::FURTHEST_M])?,
            ..Feature::new(name, kind, Vec::new(), at.clone())
        };
        let mut features = Vec::new();
        for part in parts.iter().filter(|part| !is_empty(part)) {
            features.extend(
                lines(part, &blank)?
                    .iter()
                    .filter(|line| !line.is_empty())
                    .map(|line| along(line, &blank)),
            );
        }
        Ok(features)
    }
}

/// A polygon's rings are closed, even if the file does not repeat their first points.
fn lines(geometry: &Value, Feature { name, kind, .. }: &Feature) -> Result<Vec<Line>> {
    let shape = geometry["type"].as_str().unwrap_or("no geometry");
    let is_area = matches!(kind, FeatureKind::Coast | FeatureKind::Site);
    let depth = match shape {
        "Point" => 0,
        "MultiPoint" | "LineString" => 1,
        "MultiLineString" => 2,
        "Polygon" if is_area => 2,
        "MultiPolygon" if is_area => 3,
        _ => {
            let help = "draw it as a LineString; only a coast or a site can be a Polygon";
            return Err(Error::input(
                format!("the {kind} `{name}` cannot be drawn as {shape}"),
                help,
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
        let at = [value[0].as_f64()?, value[1].as_f64()?];
        at.iter()
            .all(|at| at.abs() <= Feature::FURTHEST_M)
            .then_some((at, value[2].as_f64().filter(|z| z.abs() <= Feature::HIGHEST_M)))
    };
    let list = |value| Value::as_array(value).ok_or_else(malformed);
    let is_polygon = shape.ends_with("Polygon");
    let mut stored = vec![&geometry["coordinates"]];
    for level in (2..=depth).rev() {
        let lists = stored.into_iter().map(list).collect::<Result<Vec<_>>>()?;
        if *kind == FeatureKind::Site
            && level == 2
            && is_polygon
            && lists.iter().any(|rings| rings.len() > 1)
        {
            let help = "fill the hole, or draw the site in parts";
            return Err(Error::input(format!("the site `{name}` has a hole"), help));
        }
        stored = lists.into_iter().flatten().collect();
    }
    let mut lines = Vec::new();
    for line in stored {
        let values = if depth == 0 { std::slice::from_ref(line) } else { list(line)? };
        let mut points =
            values.iter().map(point).collect::<Option<Line>>().ok_or_else(malformed)?;
        points.extend(points.first().copied().filter(|_| is_polygon));
        lines.extend(
            points
                .chunks(if shape == "MultiPoint" { 1 } else { points.len().max(1) })
                .map(Line::from),
        );
    }
    Ok(lines)
}

/// `blank` on a line. The line's own heights count if it has no other, and if they are not the zeros of a flat layer.
fn along(line: &Line, blank: &Feature) -> Feature {
    let mut feature =
        Feature { points_m: line.iter().map(|(at, _)| *at).collect(), ..blank.clone() };
    let heights_m: Vec<f64> =
        line.iter().map(|(_, z)| *z).collect::<Option<_>>().unwrap_or_default();
    let takes_heights =
        matches!(blank.kind, FeatureKind::Ridge | FeatureKind::Valley | FeatureKind::Site);
    if !takes_heights || blank.height_m.is_some() || heights_m.iter().all(|&z| z == 0.0) {
        return feature;
    }
    feature.height_m = Some((heights_m.iter().sum::<f64>() / heights_m.len() as f64) as f32);
    if blank.kind != FeatureKind::Site && heights_m.iter().any(|&z| z != heights_m[0]) {
        let mut distances = vec![0.0];
        for pair in feature.points_m.windows(2) {
            distances.push(
                distances[distances.len() - 1]
                    + libm::hypot(pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]),
            );
        }
        let height_m = |index: usize| {
            let wanted =
                distances[distances.len() - 1] * index as f64 / (PROFILE_POINTS - 1) as f64;
            let to = distances
                .partition_point(|&distance| distance < wanted)
                .clamp(1, distances.len() - 1);
            let share = (wanted - distances[to - 1])
                / (distances[to] - distances[to - 1]).max(f64::MIN_POSITIVE);
            (heights_m[to - 1] + share.clamp(0.0, 1.0) * (heights_m[to] - heights_m[to - 1])) as f32
        };
        feature.profile_m = (0..PROFILE_POINTS).map(height_m).collect();
    }
    feature
}
