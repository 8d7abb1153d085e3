//! A map that a node has made in Tiled's JSON: cut to a window, and written as Tiled's XML.

use landwright_cartography::escaped;
use landwright_core::Rect;
use serde_json::{Value, json};

/// Keys of a tileset that the XML has in an element of their own.
const IMAGE_KEYS: [&str; 3] = ["image", "imagewidth", "imageheight"];

fn list<'a>(owner: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    owner[key].as_array().into_iter().flatten()
}

/// Its tiles across and down.
pub fn size(map: &Value) -> [usize; 2] {
    ["width", "height"].map(|key| map[key].as_u64().unwrap_or(0) as usize)
}

/// Keeps these tiles of an orthogonal map, and the objects on them.
pub fn crop(map: &mut Value, rect: Rect) {
    let width = size(map)[0] as i64;
    let tile = ["tilewidth", "tileheight"].map(|key| map[key].as_f64().unwrap_or(1.0));
    let resize =
        |it: &mut Value| (it["width"], it["height"]) = (json!(rect.width), json!(rect.height));
    let moved = |object: &Value| {
        let x = object["x"].as_f64()? - rect.x as f64 * tile[0];
        let y = object["y"].as_f64()? - rect.y as f64 * tile[1];
        let mut object = object.clone();
        (object["x"], object["y"]) = (x.into(), y.into());
        let is_inside = (0.0..rect.width as f64 * tile[0]).contains(&x)
            && (0.0..rect.height as f64 * tile[1]).contains(&y);
        is_inside.then_some(object)
    };
    resize(map);
    for layer in map["layers"].as_array_mut().into_iter().flatten() {
        if layer["type"] == "tilelayer" {
            let cells = rect.rows().flat_map(|y| rect.columns().map(move |x| y * width + x));
            layer["data"] = cells.map(|cell| layer["data"][cell as usize].clone()).collect();
            resize(layer);
        } else {
            layer["objects"] = list(layer, "objects").filter_map(moved).collect();
        }
    }
}

/// The plain values of `facts` become attributes, but for those that are `skipped`.
fn element(name: &str, facts: &Value, skipped: &[&str], body: &str) -> String {
    let attribute = |(key, value): (&String, &Value)| {
        let text = match value {
            Value::String(text) => escaped(&text.replace(char::is_control, " ")),
            Value::Number(number) => number.to_string(),
            Value::Bool(flag) => u8::from(*flag).to_string(),
            _ => return None,
        };
        (!skipped.contains(&key.as_str())).then(|| format!(r#" {key}="{text}""#))
    };
    let attributes: String =
        facts.as_object().into_iter().flatten().filter_map(attribute).collect();
    format!("<{name}{attributes}>{body}</{name}>\n")
}

fn object(object: &Value) -> String {
    let properties: String =
        list(object, "properties").map(|it| element("property", it, &[], "")).collect();
    let points: Vec<String> =
        list(object, "polyline").map(|point| format!("{},{}", point["x"], point["y"])).collect();
    let parts = [
        (!properties.is_empty()).then(|| format!("<properties>{properties}</properties>")),
        (object["point"] == true).then(|| "<point/>".into()),
        (!points.is_empty()).then(|| format!(r#"<polyline points="{}"/>"#, points.join(" "))),
    ];
    element("object", object, &["point"], &parts.into_iter().flatten().collect::<String>())
}

fn layer(layer: &Value) -> String {
    if layer["type"] != "tilelayer" {
        let objects: String = list(layer, "objects").map(object).collect();
        return element("objectgroup", layer, &["type"], &objects);
    }
    let gids: Vec<String> = list(layer, "data").map(Value::to_string).collect();
    let rows: Vec<String> = gids.chunks(size(layer)[0].max(1)).map(|row| row.join(",")).collect();
    let data = format!("<data encoding=\"csv\">\n{}\n</data>", rows.join(",\n"));
    element("layer", layer, &["type"], &data)
}

/// `image` is the name of the file that holds its tiles.
pub fn tmx(map: &Value, image: &str) -> String {
    let tileset = |set: &Value| {
        let facts =
            json!({ "source": image, "width": set["imagewidth"], "height": set["imageheight"] });
        let tiles: String = list(set, "tiles").map(|tile| element("tile", tile, &[], "")).collect();
        element("tileset", set, &IMAGE_KEYS, &(element("image", &facts, &[], "") + &tiles))
    };
    let body: String =
        list(map, "tilesets").map(tileset).chain(list(map, "layers").map(layer)).collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", element("map", map, &["type"], &body))
}
