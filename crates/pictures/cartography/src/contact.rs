//! A contact sheet: numbered pictures of lands, in rows of equal cells.

use crate::fonts::Cut;
use crate::map::lettering::level;
use crate::svg::{add, data_url};
use crate::{Fonts, Picture};
use landwright_core::Point;

pub(crate) const PAPER: &str = "#fbf8f1";
pub(crate) const INK: &str = "#2b2620";
/// The longer side of a picture, and the room around and below it.
pub(crate) const SIDE: f64 = 256.0;
const GAP: f64 = 8.0;
const CAPTION: f64 = 22.0;

pub struct Card {
    png: Vec<u8>,
    pub(crate) size: Point,
    /// SVG that lies over the picture.
    pub(crate) marks: String,
    caption: String,
}

impl Card {
    /// `shape` is the picture's width and height, in any unit.
    pub fn new(png: Vec<u8>, shape: Point, caption: String) -> Self {
        Self {
            png,
            size: shape.map(|side| SIDE * side / shape[0].max(shape[1])),
            marks: String::new(),
            caption,
        }
    }

    fn content(&self) -> String {
        let ([width, height], url) = (self.size, data_url("image/png", &self.png));
        format!(
            "<image width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" xlink:href=\"{url}\"/>\n{}",
            self.marks
        )
    }

    /// Without its caption.
    pub fn alone<'a>(&self, fonts: &'a Fonts) -> Picture<'a> {
        Picture::new([0.0; 2], self.size, [self.content(), String::new()], fonts)
    }
}

/// With the middle of its baseline at a point.
pub(crate) fn write(out: &mut String, fonts: &Fonts, text: &str, size: f64, at: Point) {
    level(out, fonts, &fonts.set(text, Cut::Roman, size, 0.0), at, &format!("fill=\"{INK}\""));
}

/// The cells fill the sheet, which has no margin of its own.
pub fn sheet<'a>(cards: &[Card], [columns, rows]: [usize; 2], fonts: &'a Fonts) -> Picture<'a> {
    let tallest = cards.iter().map(|card| card.size[1]).fold(0.0, f64::max);
    let cell = [SIDE + 2.0 * GAP, tallest.ceil() + GAP + CAPTION];
    let size = [cell[0] * columns as f64, cell[1] * rows as f64];
    let mut out =
        format!("<rect width=\"{}\" height=\"{}\" fill=\"{PAPER}\"/>\n", size[0], size[1]);
    let mut words = String::new();
    for (index, card) in cards.iter().enumerate() {
        let middle = cell[0] * ((index % columns) as f64 + 0.5);
        let top = cell[1] * (index / columns) as f64;
        add!(
            &mut out,
            "<g transform=\"translate({} {})\">{}</g>\n",
            middle - 0.5 * card.size[0],
            top + GAP,
            card.content()
        );
        write(
            &mut words,
            fonts,
            &format!("{}:  {}", index + 1, card.caption),
            13.0,
            [middle, top + cell[1] - 7.0],
        );
    }
    Picture::new([0.0; 2], size, [out + &words, words], fonts)
}
