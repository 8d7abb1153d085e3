//! `atlas`, and the `hexes` and the `gazetteer` that show one.

use super::*;
use landwright_cartography::hexes::HexMap;
use landwright_cartography::map::Style;
use landwright_cartography::{Fonts, OwnFont, gazetteer};
use landwright_society::Atlas;

impl Kind for Arc<Atlas> {
    const NAME: &str = "atlas";
    const FILES: Files<Self> = Files::None;
    const VIEWS: Views<Self> = &[];
}

#[derive(Clone)]
pub struct Hexes {
    pub atlas: Arc<Atlas>,
    pub size_m: f64,
    pub font: Option<OwnFont>,
    /// The node that is charged with the time.
    pub owner: Arc<str>,
}

impl Kind for Hexes {
    const NAME: &str = "hexes";
    const FILES: Files<Self> = Files::Document {
        formats: &[Format::Json, Format::Svg, Format::Png, Format::Tmj, Format::Pdf],
        usual: &[Format::Json, Format::Png, Format::Tmj],
        write: |hexes, order| order.engine.timed(&hexes.owner, || hexes.write(order)),
    };
    const VIEWS: Views<Self> = &[(View::Sheet, |hexes, look| look.file(hexes, Format::Png))];
}

impl Hexes {
    fn write(&self, order: &Order) -> Result<()> {
        let map = HexMap::new(&self.atlas.survey, &self.atlas.society, self.size_m, order.grid);
        let fonts = Fonts::new(Style::Fantasy, self.font.as_ref());
        let picture = map.picture(&fonts);
        order.each(|format| match format {
            Format::Json => Ok(format!("{}\n", map.json(order.place)).into()),
            Format::Tmj => Ok(format!("{}\n", map.tiled(&order.tileset())).into()),
            Format::Tileset => HexMap::tileset(&fonts).png(1.0),
            Format::Svg => Ok(picture.svg().into()),
            Format::Pdf => picture.pdf(),
            _ => picture.png(1.25),
        })
    }
}

#[derive(Clone)]
pub struct Gazetteer {
    pub atlas: Arc<Atlas>,
    pub title: Option<String>,
    pub uses_miles: bool,
}

impl Kind for Gazetteer {
    const NAME: &str = "gazetteer";
    const FILES: Files<Self> =
        Files::written(&[Format::Csv, Format::Md], |Self { atlas, title, uses_miles }, order| {
            let list = gazetteer::Gazetteer {
                survey: &atlas.survey,
                society: &atlas.society,
                window: order.grid,
                place: order.place,
                title: title.as_deref(),
                uses_miles: *uses_miles,
            };
            order.each(
                |format| {
                    if format == Format::Csv { list.csv() } else { Ok(list.markdown().into()) }
                },
            )
        });
    const VIEWS: Views<Self> = &[(View::Sheet, |list, look| look.file(list, Format::Md))];
}
