//! The parts of a map for the editor Tiled, as JSON.

use landwright_core::Point;
use serde_json::{Value, json};

/// `shape` is a key such as `point`, with its value.
pub fn object(name: &str, kind: &str, [x, y]: Point, (key, shape): (&str, Value)) -> Value {
    json!({ "name": name, "type": kind, "x": x, "y": y, "width": 0, "height": 0, "rotation": 0, "visible": true, key: shape })
}

pub fn tiles([width, height]: [usize; 2], data: Vec<usize>) -> Value {
    json!({ "type": "tilelayer", "width": width, "height": height, "data": data })
}

pub fn objects(objects: Value, colour: &str) -> Value {
    json!({ "type": "objectgroup", "draworder": "topdown", "color": colour, "objects": objects })
}

/// One row of tiles, which count from 1.
pub struct Tileset<'a> {
    pub name: &'a str,
    /// The name of its file.
    pub image: &'a str,
    pub tile: [usize; 2],
    pub kinds: Vec<String>,
}

impl Tileset<'_> {
    /// A map of square tiles with this set embedded. It numbers the layers and their objects.
    pub fn map(&self, [width, height]: [usize; 2], layers: Vec<(&str, Value)>) -> Value {
        let &Self { name, image, tile: [tile_width, tile_height], .. } = self;
        let count = self.kinds.len();
        let (next_layer, mut next_object) = (layers.len() + 1, 1);
        let numbered = |(id, (name, mut layer)): (usize, (&str, Value))| {
            let common =
                json!({ "id": id, "name": name, "x": 0, "y": 0, "opacity": 1, "visible": true });
            common
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(key, value)| layer[key] = value.clone());
            for object in
                layer.get_mut("objects").and_then(Value::as_array_mut).into_iter().flatten()
            {
                object["id"] = next_object.into();
                next_object += 1;
            }
            layer
        };
        let layers: Value = (1..).zip(layers).map(numbered).collect();
        json!({
            "type": "map", "version": "1.8", "orientation": "orthogonal", "renderorder": "right-down", "infinite": false,
            "width": width, "height": height, "tilewidth": tile_width, "tileheight": tile_height,
            "nextlayerid": next_layer, "nextobjectid": next_object, "layers": layers,
            "tilesets": [{
                "firstgid": 1, "name": name, "image": image, "imagewidth": count * tile_width, "imageheight": tile_height,
                "tilewidth": tile_width, "tileheight": tile_height, "tilecount": count, "columns": count, "margin": 0, "spacing": 0,
                "tiles": self.kinds.iter().enumerate().map(|(id, kind)| json!({ "id": id, "type": kind })).collect::<Value>(),
            }],
        })
    }
}
