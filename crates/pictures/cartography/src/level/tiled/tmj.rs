//! Tiled's JSON map, with plain arrays and its tileset embedded.

use super::{BACKGROUND, Content, FloorPlan, Layer, SIDE};
use landwright_levels::Thing;
use serde_json::{Value, json};

impl FloorPlan<'_> {
    /// `image` is the name of the file that holds [`Self::tileset`].
    pub fn tmj(&self, image: &str) -> String {
        let (width, height, mut objects) = (self.rect.width, self.rect.height, 0);
        let opened =
            |value: Value| value.to_string().strip_suffix('}').unwrap_or_default().to_owned();
        let layer = |(id, Layer { name, is_visible, content }): (usize, Layer)| {
            let head = opened(
                json!({ "id": id, "name": name, "x": 0, "y": 0, "opacity": 1, "visible": is_visible }),
            );
            match content {
                Content::Tiles(gids) => format!(
                    r#"{head},"type":"tilelayer","width":{width},"height":{height},"data":[{}]}}"#,
                    self.rows(&gids)
                ),
                Content::Things(things) => {
                    let object = |thing: &Thing| {
                        let (gid, [x, y]) = self.object(thing);
                        objects += 1;
                        let properties: Value = thing
                            .number
                            .iter()
                            .map(|number| json!({ "name": "lock", "type": "int", "value": number }))
                            .collect();
                        let mut object = json!({ "id": objects, "name": "", "type": thing.kind.to_string(), "x": x, "y": y, "width": SIDE, "height": SIDE, "rotation": 0, "visible": true, "properties": properties });
                        gid.into_iter().for_each(|gid| object["gid"] = gid.into());
                        object
                    };
                    format!(
                        r#"{head},"type":"objectgroup","draworder":"topdown","objects":{}}}"#,
                        things.into_iter().map(object).collect::<Value>()
                    )
                }
            }
        };
        let layers: Vec<String> = (1..).zip(self.layers()).map(layer).collect();
        let [columns, rows] = self.tileset_size();
        let head = opened(json!({
            "type": "map", "version": "1.8", "orientation": "orthogonal", "renderorder": "right-down", "infinite": false,
            "width": width, "height": height, "tilewidth": SIDE, "tileheight": SIDE, "backgroundcolor": BACKGROUND,
            "nextlayerid": layers.len() + 1, "nextobjectid": objects + 1,
            "properties": self.level.title.iter().map(|title| json!({ "name": "title", "type": "string", "value": title })).collect::<Value>(),
            "tilesets": [{
                "firstgid": 1, "name": "level", "image": image, "imagewidth": columns * SIDE, "imageheight": rows * SIDE,
                "tilewidth": SIDE, "tileheight": SIDE, "tilecount": columns * rows, "columns": columns, "margin": 0, "spacing": 0,
                "tiles": self.tile_names().iter().enumerate().map(|(id, name)| json!({ "id": id, "type": name })).collect::<Value>(),
            }],
        }));
        format!("{head},\"layers\":[\n{}\n]}}\n", layers.join(",\n"))
    }
}
