//! The plan of a town, in the styles of the atlas: with a numbered key for the game master, or clean for the players.

mod built;
mod ground;
mod inks;
mod labels;
mod margins;

use crate::map::Style;
use crate::svg::{Trace, escaped, layer};
use crate::{Fonts, Picture};
use inks::Inks;
use landwright_core::{Point, Result};
use landwright_flora::Plant;
use landwright_towns::{Town, TownLand};

const SIDE: f64 = 1000.0;
const MARGIN: f64 = 30.0;
/// For the title and the scale.
const FOOT: f64 = 82.0;
/// Beside the plan.
const KEY: f64 = 250.0;

/// A plan takes in any water this near to the centre, and shows that much land around the lots.
const NEAR_WATER_M: f64 = 330.0;
const AROUND_M: f64 = 70.0;

pub struct TownSheet<'a> {
    town: &'a Town,
    land: &'a TownLand,
    inks: Inks,
    /// The south-west and the north-east corner.
    pub bounds_m: [Point; 2],
    /// Units for each metre.
    scale: f64,
}

/// What a plan says.
pub struct Wording<'a> {
    pub title: &'a str,
    pub has_key: bool,
    pub uses_miles: bool,
}

impl<'a> TownSheet<'a> {
    pub fn new(town: &'a Town, land: &'a TownLand, style: Style) -> Self {
        let shore_m = land.inland(town.centre);
        let water =
            (shore_m < NEAR_WATER_M).then(|| town.centre + shore_m * land.seaward(town.centre));
        let corners = town
            .lots
            .iter()
            .flat_map(|lot| lot.ring.clone())
            .chain(town.harbour.rings().flatten())
            .chain(water);
        let [low, high] =
            corners.fold([town.centre; 2], |[low, high], at| [low.min(at), high.max(at)]);
        let (middle, half_m) = (low.midpoint(high), 0.52 * (high - low).max_element() + AROUND_M);
        // It stays on the land that was read.
        let [first, last] = land.grid.bounds_m().map(glam::DVec2::from);
        let half_m = half_m.min(0.5 * (last - first).min_element());
        let middle = middle.max(first + half_m).min(last - half_m);
        let bounds_m = [middle - half_m, middle + half_m].map(Into::into);
        Self {
            town,
            land,
            inks: Inks::new(style, town.style),
            bounds_m,
            scale: 0.5 * SIDE / half_m,
        }
    }

    fn place(&self, at: impl Into<Point>) -> Point {
        let ([x, y], [low, high]) = (at.into(), self.bounds_m);
        [(x - low[0]) * self.scale, (high[1] - y) * self.scale]
    }

    fn placed<T: Copy + Into<Point>>(&self, points: &[T]) -> Vec<Point> {
        points.iter().map(|&at| self.place(at)).collect()
    }

    fn shows(&self, at: impl Into<Point>, beyond: f64) -> bool {
        self.place(at).iter().all(|at| (-beyond..SIDE + beyond).contains(at))
    }

    /// The outlines of those that come near the sheet.
    fn rings<T: Copy + Into<Point>>(&self, rings: impl Iterator<Item = impl AsRef<[T]>>) -> Trace {
        let shown =
            rings.filter(|ring| ring.as_ref().iter().any(|&at| self.shows(at, 100.0 * self.scale)));
        Trace::of_rings(&Vec::from_iter(shown.map(|ring| self.placed(ring.as_ref()))))
    }

    /// The width of a line that is so many metres wide, up to a limit.
    fn fine(&self, width_m: f64, most: f64) -> f64 {
        (width_m * self.scale).min(most)
    }

    pub fn draw<'f>(
        &self,
        wording: &Wording,
        trees: &[Plant],
        fonts: &'f Fonts,
    ) -> Result<Picture<'f>> {
        let has_key = wording.has_key && !self.town.places.is_empty();
        let size =
            [SIDE + 2.0 * MARGIN + if has_key { KEY } else { 0.0 }, SIDE + 2.0 * MARGIN + FOOT];
        let mut out = format!("<title>{}</title>\n", escaped(wording.title));
        let layers = [
            ("ground", self.ground()?),
            ("fields", self.fields()),
            ("relief", self.relief()?),
            ("water", self.water()),
            ("lots", self.lots()),
            ("streets", self.streets()),
            ("harbor", self.harbour()),
            ("trees", self.trees(trees)),
            ("walls", self.walls()),
            ("buildings", self.buildings()),
        ];
        out +=
            &layer("plan", "", &layers.map(|(name, content)| layer(name, "", &content)).concat());
        // The paper covers what runs over the sheet, which is drawn in half the time of a clip.
        let (far, paper) = (4.0 * SIDE, &self.inks.paper);
        let mount = format!(
            r#"<path d="M-{SIDE} -{SIDE}h{far}v{far}h-{far}zM0 0v{SIDE}h{SIDE}v-{SIDE}z" fill="{paper}"/>"#
        );
        out += &layer("paper", "", &mount);
        let mut pen = labels::Pen::new(self, fonts);
        out += &layer("labels", "", &pen.labels(has_key));
        out += &layer("frame", "", &pen.margins(wording, has_key));
        Ok(Picture::new([-MARGIN; 2], size, [out, pen.transcript], fonts))
    }
}
