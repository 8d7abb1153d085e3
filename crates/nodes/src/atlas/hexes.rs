//! `hexes`: a numbered hex map.

use super::{BOUNDED, Lettered};
use crate::prelude::*;
use landwright_cartography::hexes::{MOST_HEXES, counts};

/// Hexes along the world's longer side, where nothing else says.
const USUAL_HEXES: f64 = 26.0;

node! {
    /// A numbered hex map with terrain, rivers, roads and sites: a picture, JSON and a Tiled map.
    ///
    /// Hexes have flat tops, and are numbered by column and row from 0101 in the north-west. A window shows those
    /// that it touches, under the same numbers.
    pub struct HexGrid("hexes", Global(BOUNDED)) {
        /// From `names`, or any earlier stage.
        atlas: Arc<Atlas>,
        /// Between the middles of neighbours: 9656 is six miles. Left out, there are 26 along the longer side.
        size: Option<f64> => unit("m") usual(1000, 50_000) hard(1e-3, 1e8),
        lettered: Lettered,
    }
    outputs {
        /// The map.
        hexes: Hexes,
    }
    example example!(all r#"grid = { op = "hexes", atlas = "names", size = 5000 }

        [outputs]
        hexes = "grid"
    "#)
}

fn size_m(given: Option<f64>, cx: &Context) -> Result<f64> {
    let extent_m = cx.frame.extent_m;
    let size_m = given.unwrap_or(extent_m[0].max(extent_m[1]) / USUAL_HEXES);
    let most = counts(extent_m, size_m).into_iter().fold(0, usize::max);
    if most > MOST_HEXES {
        let help = format!(
            "set `size` to {} m or more",
            (size_m * (most + 1) as f64 / MOST_HEXES as f64).ceil()
        );
        return Err(cx.invalid(
            "size",
            format!("there would be more than {MOST_HEXES} hexes along a side"),
            help,
        ));
    }
    Ok(size_m)
}

impl HexGrid {
    fn rehearse_part(args: &mut Args, cx: &Context) -> Result<()> {
        size_m(f64::take(args, "size"), cx).and_then(|_| Lettered::rehearse(args))
    }

    fn build(self, cx: &Context) -> Result<Hexes> {
        let (size_m, font) = (size_m(self.size, cx)?, self.lettered.own()?);
        Ok(Hexes { atlas: self.atlas, size_m, font, owner: cx.name() })
    }
}
