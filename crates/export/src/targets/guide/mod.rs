//! A guide to an atlas, as one web page that opens from disk, and as Markdown.

mod journeys;
mod pages;
mod print;

use super::{Job, Settings};
use crate::manifest::{Account, values};
use crate::session::Session;
use crate::tiling::Planned;
use crate::{Exportable, Sources};
use landwright_cartography::Fonts;
use landwright_cartography::level::Audience;
use landwright_cartography::map::{Design, Globe, SIDE, Style, Terrain};
use landwright_core::{Error, Grid, Point, Result, hash};
use landwright_graph::Frame;
use landwright_society::history::{History, Subject, USUAL_YEARS};
use landwright_society::{Atlas, Rank, Society};
use landwright_values::{Choice, params};
use pages::Book;
use rayon::prelude::*;
use serde_json::json;
use std::sync::Arc;

/// Along the longer side of the map, and of a town's plan.
const MAP_PIXELS: f64 = 3600.0;
const PLAN_PIXELS: &str = "plan.pixels=1700";

/// The greatest places get one.
const MOST_PLANS: usize = 500;

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Plans {
    None,
    Capitals,
    Towns,
    All,
}

params! {
    /// `[export.guide]`
    pub struct Guide {
        /// The players' edition has no secrets, hidden places or dungeons.
        audience: Choice<Audience> = "master",
        /// The settlements that get a plan. Left out, they are the capitals and towns, or on a whole planet none.
        plans: Option<Choice<Plans>>,
        /// That of its map.
        style: Choice<Style> = "fantasy",
        /// Whether it counts in miles and feet.
        miles: bool = false,
        /// Left out, it is the world's name.
        title: Option<String> => one_line(),
    }
}

struct Viewed(Guide, Grid);

impl Settings for Guide {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        Ok(Box::new(Viewed(self, *view)))
    }
}

impl Exportable<'_> {
    /// That of the recipe's `history`, or else the one that such a node would give.
    pub fn history(&self, Atlas { survey, society, .. }: &Atlas) -> Arc<History> {
        let seed = hash::salted(self.evaluator.graph().seed, "history");
        society
            .history
            .clone()
            .unwrap_or_else(|| History::new(survey, society, (USUAL_YEARS, seed)).into())
    }
}

fn plan_file(number: usize) -> String {
    format!("plans/{number}.png")
}

impl Viewed {
    /// Returns the size of the picture, and where a place lies on it.
    fn write_map(
        &self,
        session: &Session,
        atlas: &Atlas,
        book: &Book,
    ) -> Result<(Point, impl Fn(Point) -> Point + use<>)> {
        let (Self(settings, view), land) = (self, session.land);
        let shown = atlas
            .society
            .sites
            .iter()
            .enumerate()
            .filter(|(index, _)| book.has(Subject::Site(*index)));
        let society = Society {
            sites: shown.map(|(_, site)| site.clone()).collect(),
            ..atlas.society.clone()
        };
        let design = Design {
            survey: &atlas.survey,
            society: &society,
            style: settings.style.0,
            title: settings.title.as_deref(),
            text_size: 1.0,
            uses_miles: settings.miles,
            globe: Globe::of(land.evaluator.frame(), 45.0),
            edits: &[],
            fonts: &Fonts::new(settings.style.0, None),
            seed: hash::salted(land.evaluator.graph().seed, "map"),
        };
        let terrain = Terrain::sample(atlas, view, &session.engine)?;
        let picture = design.draw(&terrain)?;
        let png = picture.png(MAP_PIXELS / picture.longer())?;
        session.write("map.png", |out| out.write_all(&png))?;
        let ([corner, size], [[west, south], [east, north]]) =
            (picture.sheet(), terrain.samples.grid.bounds_m());
        let scale = SIDE / (east - west).max(north - south);
        Ok((size, move |[x, y]: Point| {
            [(x - west) * scale - corner[0], (north - y) * scale - corner[1]]
        }))
    }

    /// The file of a subject's plan, as `--site` builds that, with any overrides.
    fn source(
        &self,
        subject: Subject,
        book: &Book,
    ) -> Option<(&'static str, &'static [&'static str])> {
        let is_globe = book.society.planet.is_some_and(|planet| planet.is_whole());
        let plans = self
            .0
            .plans
            .as_ref()
            .map_or(if is_globe { Plans::None } else { Plans::Towns }, |plans| plans.0);
        let least =
            [None, Some(Rank::Capital), Some(Rank::Town), Some(Rank::Hamlet)][plans as usize];
        match subject {
            Subject::Settlement(index) if Some(book.society.settlements[index].rank) <= least => {
                Some(("plan.png", &[PLAN_PIXELS]))
            }
            Subject::Site(_) if book.is_masters && least.is_some() => Some(("key.png", &[])),
            _ => None,
        }
    }
}

impl Job for Viewed {
    fn check(&self, _: &Sources) -> Result<()> {
        Ok(())
    }

    fn samples(&self) -> u64 {
        MOST_PLANS as u64
    }

    fn files(&self, _: &Sources) -> Vec<String> {
        ["index.html", "guide.md", "map.png"]
            .map(String::from)
            .into_iter()
            .chain((1..=MOST_PLANS).map(plan_file))
            .collect()
    }

    fn write(&self, session: &Session) -> Result<Account> {
        let (Self(settings, view), land) = (self, session.land);
        let (_, atlas) = land.atlas()?.ok_or_else(|| {
            Error::input(
                "there is no atlas to write a guide to",
                "use the preset `atlas`, or add a `settlements` node",
            )
        })?;
        let history = land.history(&atlas);
        let book = Book::new(
            &atlas,
            &history,
            view,
            (settings.audience.0 == Audience::Master, settings.miles),
        );
        let (size, place) = self.write_map(session, &atlas, &book)?;
        let mut pages = book.pages(settings.title.as_deref());
        let planned = Vec::from_iter(
            pages
                .iter_mut()
                .filter_map(|page| Some((self.source(page.subject, &book)?, land.sites?, page)))
                .take(MOST_PLANS),
        );
        let count = planned.len();
        // A plan is mostly one thread's work. Batches keep the number of towns in memory to that of the threads.
        let mut planned = Vec::from_iter((1..).zip(planned));
        for batch in planned.chunks_mut(rayon::current_num_threads()) {
            batch.par_iter_mut().try_for_each(|(number, ((file, overrides), files, page))| {
                let png = files(&page.key, overrides, file)?;
                session.write(page.plan.insert(plan_file(*number)), |out| out.write_all(&png))?;
                session.advance(MOST_PLANS / count)
            })?;
        }
        let html = print::html(&pages, size, &journeys::data(&book, &pages, &place));
        session.write("index.html", |out| out.write_all(html.as_bytes()))?;
        session.write("guide.md", |out| out.write_all(print::markdown(&pages).as_bytes()))?;
        let (edition, note) = match book.is_masters {
            true => (
                "master",
                "This edition has your secrets and the dungeons. For the players', set export.guide.audience=players.",
            ),
            false => (
                "players",
                "Hand out this folder alone. The recipe.toml beside it has your secrets.",
            ),
        };
        Ok(Account {
            facts: json!({ "audience": edition, "pages": pages.len(), "plans": count }),
            dialog: "Any web browser",
            values: values!["Open" => "index.html"],
            notes: vec![note.into()],
        })
    }
}
