//! Tiled's XML map, with its layers as CSV and its tileset embedded.

use super::{BACKGROUND, Content, FloorPlan, Layer, SIDE};
use crate::svg::{add, escaped};

impl FloorPlan<'_> {
    /// As [`Self::tmj`].
    pub fn tmx(&self, image: &str) -> String {
        let (width, height, [columns, rows]) =
            (self.rect.width, self.rect.height, self.tileset_size());
        let (mut body, mut layers, mut objects) = (String::new(), 0, 0);
        let property = |name: &str, kind: &str, value: &str| {
            format!(
                r#"<properties><property name="{name}" type="{kind}" value="{}"/></properties>"#,
                escaped(value)
            )
        };
        body.extend(self.level.title.iter().map(|title| property("title", "string", title) + "\n"));
        add!(
            &mut body,
            "<tileset firstgid=\"1\" name=\"level\" tilewidth=\"{SIDE}\" tileheight=\"{SIDE}\" tilecount=\"{}\" columns=\"{columns}\">\n<image source=\"{}\" width=\"{}\" height=\"{}\"/>\n",
            columns * rows,
            escaped(image),
            columns * SIDE,
            rows * SIDE
        );
        self.tile_names().iter().enumerate().for_each(|(id, name)| {
            add!(&mut body, "<tile id=\"{id}\" type=\"{}\"/>\n", escaped(name))
        });
        body += "</tileset>\n";
        for Layer { name, is_visible, content } in self.layers() {
            layers += 1;
            let head = format!(r#"id="{layers}" name="{name}" visible="{}""#, u8::from(is_visible));
            match content {
                Content::Tiles(gids) => add!(
                    &mut body,
                    "<layer {head} width=\"{width}\" height=\"{height}\"><data encoding=\"csv\">{}</data></layer>\n",
                    self.rows(&gids)
                ),
                Content::Things(things) => {
                    add!(&mut body, "<objectgroup {head}>\n");
                    for thing in things {
                        let (gid, [x, y]) = self.object(thing);
                        let gid = gid.map(|gid| format!(r#" gid="{gid}""#));
                        let number =
                            thing.number.map(|number| property("lock", "int", &number.to_string()));
                        objects += 1;
                        add!(
                            &mut body,
                            "<object id=\"{objects}\" type=\"{}\"{} x=\"{x}\" y=\"{y}\" width=\"{SIDE}\" height=\"{SIDE}\">{}</object>\n",
                            thing.kind,
                            gid.unwrap_or_default(),
                            number.unwrap_or_default()
                        );
                    }
                    body += "</objectgroup>\n";
                }
            }
        }
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.8\" orientation=\"orthogonal\" renderorder=\"right-down\" width=\"{width}\" height=\"{height}\" \
             tilewidth=\"{SIDE}\" tileheight=\"{SIDE}\" infinite=\"0\" backgroundcolor=\"{BACKGROUND}\" nextlayerid=\"{}\" nextobjectid=\"{}\">\n{body}</map>\n",
            layers + 1,
            objects + 1
        )
    }
}
