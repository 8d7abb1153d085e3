//! `paper_map`: a finished sheet of any window.

use super::{BOUNDED, Lettered};
use crate::prelude::*;
use landwright_cartography::map::{Design, Globe, Style, Terrain};
use landwright_cartography::{Fonts, MOST_PIXELS, OwnFont};
use landwright_society::succession::rekeyed;
node! {
    /// A map to print, as layered SVG, PNG and PDF, with its labels, title, legend, scale and north.
    ///
    /// A window fills the same sheet, and so shows more. No label touches another, or a settlement's symbol.
    /// See docs/maps.md.
    pub struct PaperMap("paper_map", Global(BOUNDED)) {
        /// From `names`. An earlier stage gives a map with no labels.
        atlas: Arc<Atlas>,
        /// `fantasy` has drawn mountains and woods, `engraved` has hachures and a graticule, and `political` colours the realms.
        style: Choice<Style> = "fantasy",
        /// Left out, it is the world's name, or on a window that of its greatest town.
        title: Option<String> => one_line(),
        /// Multiplies the size of the labels.
        text_size: f64 = 1 => usual(0.8, 1.5) hard(0.4, 3),
        /// Whether the scale is in miles.
        miles: bool = false,
        /// That of the world's middle, for the graticule. A planet has its own.
        latitude: f64 = 45 => unit("°") hard(-80, 80),
        /// The PNG's longer side. Left out, it is twice the request's samples, and at least 1600.
        pixels: Option<usize> => usual(1600, 6000) hard(16, MOST_PIXELS),
        lettered: Lettered,
        /// Changes to labels, as `KIND-ID`. An added one is of the kind `place`, `region` or `water`.
        edits: Option<Vec<Edit>> => with_keys(&["name", "at", "kind", "pin", "add", "remove"]),
        salt: Seed,
    }
    outputs {
        /// The sheet.
        map: Map,
    }
    memory { memory::map }
    example example!(all r#"sheet = { op = "paper_map", atlas = "names", style = "political" }

        [outputs]
        map = "sheet"
    "#)
}

impl PaperMap {
    fn rehearse_part(args: &mut Args, _: &Context) -> Result<()> {
        Lettered::rehearse(args)
    }

    fn build(mut self, cx: &Context) -> Result<Map> {
        let Atlas { survey, society, .. } = &*self.atlas;
        self.edits = self.edits.map(|edits| rekeyed(survey, society, &edits));
        let globe = Globe::of(cx.frame, self.latitude);
        let (own, owner): (Option<OwnFont>, _) = (self.lettered.own()?, cx.name());
        cx.notes(self.design(globe, &Fonts::new(self.style.0, own.as_ref())).notes()?);
        Ok(Map(Arc::new(move |order @ &Order { grid, engine, .. }| {
            let terrain = Terrain::sample(&self.atlas, grid, engine)?;
            let fonts = Fonts::new(self.style.0, own.as_ref());
            engine.timed(&owner, || {
                let picture = self.design(globe, &fonts).draw(&terrain)?;
                let pixels =
                    self.pixels.unwrap_or((2 * grid.rect.width.max(grid.rect.height)).max(1600));
                engine.report(&owner, 0.5)?;
                order.print(&picture, pixels)
            })
        })))
    }

    fn design<'a>(&'a self, globe: Globe, fonts: &'a Fonts<'a>) -> Design<'a> {
        Design {
            survey: &self.atlas.survey,
            society: &self.atlas.society,
            style: self.style.0,
            title: self.title.as_deref(),
            text_size: self.text_size,
            uses_miles: self.miles,
            globe,
            edits: self.edits.as_deref().unwrap_or_default(),
            fonts,
            seed: self.salt.0,
        }
    }
}
