//! A paper map of any window, in one of three styles.

mod furniture;
mod graticule;
mod hachures;
mod labels;
pub(crate) mod lettering;
mod page;
mod people;
mod placing;
mod scenery;
mod sources;
mod streams;
pub(crate) mod theme;
mod washes;
mod water;
mod wishes;

pub use graticule::Globe;
pub use page::{SIDE, Terrain};
pub use theme::Style;

use crate::fonts::Fonts;
use crate::print::Picture;
use crate::svg::{escaped, layer};
use landwright_core::Result;
use landwright_society::{Edit, Society, Survey};
use page::Page;
use placing::Layout;

/// What a map shows, and how.
pub struct Design<'a> {
    pub survey: &'a Survey,
    pub society: &'a Society,
    pub style: Style,
    /// Left out, it is the world's name, or on a part of the world that of what the sheet shows.
    pub title: Option<&'a str>,
    /// Multiplies the size of labels.
    pub text_size: f64,
    pub uses_miles: bool,
    pub globe: Globe,
    pub edits: &'a [Edit],
    pub fonts: &'a Fonts<'a>,
    pub seed: u64,
}

impl<'a> Design<'a> {
    /// What the user should know of the edits, and of letters that no font has.
    pub fn notes(&self) -> Result<Vec<String>> {
        labels::notes(self)
    }

    pub fn draw(&self, terrain: &Terrain) -> Result<Picture<'a>> {
        let page = Page::new(self, terrain);
        let (water, network) = (water::MapWater::trace(&page), people::Network::trace(&page));
        let mut layout = Layout::new(&page);
        water
            .lines()
            .chain(network.lines())
            .for_each(|(line, weight)| layout.note_line(line, weight));
        let rose = furniture::place_rose(&page, &water, &mut layout);
        let (towns, sites) = labels::place(&page, &water, &mut layout);

        let (relief, forests) = match self.style {
            Style::Fantasy => scenery::drawn(&page, &layout),
            Style::Engraved => (hachures::draw(&page), scenery::stippled(&page, &layout)),
            Style::Political => (washes::shading(&page)?, String::new()),
        };
        let (labels, mut transcript) = lettering::draw(&page, &layout);
        let (title, within) = (furniture::title(&page), r#"clip-path="url(#neatline)""#);
        let [width, height] = page.size;
        let mut content = format!(
            "<title>{}</title>\n<defs>\n<clipPath id=\"neatline\"><rect width=\"{width}\" height=\"{height}\"/></clipPath>\n",
            escaped(&title)
        );
        content += &(scenery::definitions(self.style) + &people::definitions(&page) + "</defs>\n");
        let mut layers = [
            ("land", washes::land(&page)?),
            ("realms", network.draw_realms(&page)),
            ("relief", relief),
            ("borders", network.draw_borders(&page)),
            ("water", water.draw(&page)),
            ("graticule", graticule::lines(&page)),
            ("roads", network.draw_roads(&page)),
            ("forests", forests),
            ("settlements", people::draw_settlements(&page, &towns)),
            ("sites", people::draw_sites(&page, &sites)),
        ];
        // Drawn mountains stand on the ground, and hide what lies behind them.
        if self.style == Style::Fantasy {
            layers[2..8].rotate_left(1);
        }
        content.extend([
            layer("paper", "", &washes::paper(&page)?),
            layer("map", within, &layers.map(|(name, drawing)| layer(name, "", &drawing)).concat()),
            layer("labels", "", &labels),
            layer("frame", "", &furniture::draw(&page, &title, rose, &mut transcript)),
        ]);
        let (corner, size) = page.sheet();
        Ok(Picture::new(corner, size, [content, transcript], self.fonts))
    }
}
