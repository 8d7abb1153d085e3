//! `paper_map`: a finished sheet of any window.

use super::{BOUNDED, Lettered, printed};
use landwright_cartography::map::{Design, Globe, Style, Terrain};
use landwright_cartography::{Fonts, MOST_PIXELS, OwnFont};
use landwright_core::{Edit, Grid, Rect, Result};
use landwright_field::Engine;
use landwright_graph::{Args, Atlas, Build, Choice, Context, Map, Order, Seed, node};
use landwright_society::succession::rekeyed;
use landwright_society::survey::Samples;
use std::sync::Arc;

/// The land is sampled about so many times along the sheet's longer side.
const SAMPLES: f64 = 1024.0;

/// A degree of latitude on Earth.
const DEGREE_M: f64 = 111_200.0;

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
        edits: Option<Vec<Edit>> => changes(&["name", "at", "kind", "pin", "add", "remove"]),
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The sheet.
        map: Map,
    }
    example example!(all r#"sheet = { op = "paper_map", atlas = "names", style = "political" }

        [outputs]
        map = "sheet"
    "#)
}

impl Build for PaperMap {
    type Output = Map;

    fn rehearse_part(args: &mut Args, _: &Context) -> Result<()> {
        Lettered::rehearse(args)
    }

    fn build(mut self, cx: &Context) -> Result<Map> {
        let Atlas { survey, society, .. } = &*self.atlas;
        self.edits = self.edits.map(|edits| rekeyed(survey, society, &edits));
        let middle_m = cx.frame.centre_m();
        let globe = match cx.frame.planet {
            Some(planet) => {
                let [x, y, z] = planet.direction(middle_m);
                let middle =
                    [libm::atan2(y, x), libm::asin(z.clamp(-1.0, 1.0))].map(f64::to_degrees);
                Globe {
                    middle_m,
                    middle,
                    degree_m: planet.radius_m.to_radians(),
                    converges: !planet.is_whole(),
                }
            }
            None => Globe {
                middle_m,
                middle: [0.0, self.latitude],
                degree_m: DEGREE_M,
                converges: true,
            },
        };
        let (own, owner): (Option<OwnFont>, _) = (self.lettered.own()?, cx.name());
        self.design(globe, &Fonts::new(self.style.0, own.as_ref()))
            .notes()?
            .iter()
            .for_each(|note| cx.note(note));
        Ok(Map(Arc::new(move |&Order { grid, formats, .. }, engine| {
            let (terrain, fonts) =
                (sample(&self.atlas, grid, engine)?, Fonts::new(self.style.0, own.as_ref()));
            engine.timed(&owner, || {
                let picture = self.design(globe, &fonts).draw(&terrain)?;
                let pixels =
                    self.pixels.unwrap_or((2 * grid.rect.width.max(grid.rect.height)).max(1600));
                engine.report(&owner, 0.5)?;
                printed(&picture, formats, pixels)
            })
        })))
    }
}

impl PaperMap {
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

/// The window on cells that are a power of two finer or coarser. A coarse atlas gets a coarse sheet.
fn sample(atlas: &Atlas, window: &Grid, engine: &Engine) -> Result<Terrain> {
    let Rect { x, y, width, height } = window.rect;
    let wanted = SAMPLES
        .min(4.0 * atlas.survey.cells.0.rect.width.max(atlas.survey.cells.0.rect.height) as f64);
    let factor = libm::exp2(libm::log2(wanted / width.max(height) as f64).round());
    let [columns, rows] = [(x, width), (y, height)].map(|(first, count)| {
        let [from, to] =
            [first, first + count as i64].map(|edge| (edge as f64 * factor).round() as i64);
        from..to.max(from + 1)
    });
    let grid =
        Grid { lattice: window.lattice.scaled(1.0 / factor), rect: Rect::spanning(columns, rows) };
    let [height_m, water_m, woods, biomes] =
        engine.sample([&atlas.height, &atlas.water, &atlas.woods, &atlas.biomes], &grid)?;
    Ok(Terrain {
        samples: Samples {
            grid,
            height_m,
            water_m,
            rivers: atlas.rivers.near(&grid, 0.0, engine)?,
        },
        woods,
        biomes,
    })
}
