//! `tiles`: a strategy map of square tiles, for Tiled.

use super::*;
use landwright_cartography::finds::Front;
use landwright_cartography::map::Style;
use landwright_cartography::{Fonts, arena};

/// One of a front's maps.
#[derive(Clone)]
pub struct Tiles {
    pub front: Arc<Front>,
    pub member: usize,
}

impl Kind for Tiles {
    const NAME: &str = "tiles";
    const FILES: Files<Self> =
        Files::written(&[Format::Tmj, Format::Png], |Self { front, member }, order| {
            let fonts = Fonts::new(Style::Political, None);
            order.each(|format| match format {
                Format::Tmj => {
                    Ok(format!("{}\n", arena::tiled(&front.maps[*member].0, &order.tileset()))
                        .into())
                }
                Format::Tileset => arena::tileset(&fonts),
                _ => front.card(*member, 1024, order.engine)?.alone(&fonts).png(4.0),
            })
        });
    const VIEWS: Views<Self> = &[(View::Sheet, |tiles, look| look.file(tiles, Format::Png))];
}
