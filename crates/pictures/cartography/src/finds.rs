//! What searches have found, as sheets of small reliefs.

use crate::contact::{self, Card};
use crate::map::Style;
use crate::{Fonts, Picture, arena, plot};
use landwright_core::maths::byte;
use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Field};
use landwright_formats::png_of;
use landwright_search::arena::{Map, OBJECTIVES};
use landwright_search::trees::breeding::caption;
use landwright_search::trees::{BROOD, EvolvedLand};
use landwright_shading::{Relief, Sun};
use rayon::prelude::*;

/// The editor lays its buttons over these.
const COLUMNS: usize = 4;
/// A world's cells, with so many along its longer side.
fn cells(extent_m: [f64; 2], count: usize) -> Grid {
    Grid::covering(extent_m, (count as f64 * (extent_m[0] / extent_m[1]).min(1.0)).ceil() as usize)
}

/// Shaded relief of heights that reach to about `relief_m`.
fn relief_card(
    height: &Field,
    relief_m: f32,
    grid: &Grid,
    caption: String,
    engine: &Engine,
) -> Result<Card> {
    let [ground, water] =
        engine.quiet().sample([height, &(height * -1.0).max(0.0)], &grid.padded(1))?;
    let look = Relief {
        range_m: [0.0, relief_m],
        palette: Vec::new(),
        deep_m: relief_m,
        dryness: 0.0,
        exaggeration: 1.0,
        sun: Sun::new(315.0, 45.0),
    };
    let none = Raster::filled(ground.width, ground.height, 0.0);
    let channels = look.paint(
        (grid, engine.cpu),
        [&ground, &water, &water, &none, &none, &none, &none, &none],
        None,
    );
    let pixels = Vec::from_iter(
        (0..grid.rect.area()).map(|at| [0, 1, 2].map(|channel| byte(channels[channel].values[at]))),
    );
    Ok(Card::new(
        png_of(&pixels, grid.rect.width, |pixel| pixel)?,
        [grid.rect.width, grid.rect.height].map(|side| side as f64),
        caption,
    ))
}

/// The PNG of evolved lands, in a world of an extent and a relief.
pub fn brood_sheet(
    brood: &[EvolvedLand],
    inputs: &[Field],
    (extent_m, relief_m): ([f64; 2], f32),
    engine: &Engine,
) -> Result<Vec<u8>> {
    // Lifted a little, so that no hollow shows as sea.
    let card = |land: &EvolvedLand| {
        let height = land.height(&|input| inputs[input].clone()) + 0.05 * relief_m;
        relief_card(&height, 1.05 * relief_m, &cells(extent_m, 256), caption(land), engine)
    };
    let cards = brood.par_iter().map(card).collect::<Result<Vec<_>>>()?;
    let fonts = Fonts::new(Style::Political, None);
    contact::sheet(&cards, [COLUMNS, BROOD / COLUMNS], &fonts).png(1.0)
}

/// The front's maps, each with its heights.
pub struct Front {
    pub maps: Vec<(Map, Field)>,
    pub extent_m: [f64; 2],
    pub relief_m: f32,
}

impl Front {
    pub fn card(&self, member: usize, pixels: usize, engine: &Engine) -> Result<Card> {
        let (map, height) = &self.maps[member];
        let scores = &map.score.objectives;
        let caption = format!(
            "bases {:.3}, resources {:.3}, symmetry {:.2}",
            scores[0], scores[1], scores[2]
        );
        Ok(arena::marked(
            relief_card(
                height,
                1.3 * self.relief_m,
                &cells(self.extent_m, pixels),
                caption,
                engine,
            )?,
            map,
        ))
    }

    /// The scores of all its maps, with one of them marked.
    pub fn plot<'a>(&self, member: usize, fonts: &'a Fonts) -> Picture<'a> {
        let scores = Vec::from_iter(self.maps.iter().map(|(map, _)| &map.score.objectives[..]));
        plot::front(&scores, OBJECTIVES, member, fonts)
    }

    pub fn sheet<'a>(&self, fonts: &'a Fonts, engine: &Engine) -> Result<Picture<'a>> {
        let count = self.maps.len();
        let cards = (0..count).into_par_iter().map(|member| self.card(member, 256, engine));
        let columns = (count as f64).sqrt().ceil() as usize;
        Ok(contact::sheet(
            &cards.collect::<Result<Vec<_>>>()?,
            [columns, count.div_ceil(columns)],
            fonts,
        ))
    }
}
