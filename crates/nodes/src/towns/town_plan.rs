//! `town_plan`: a town on paper.

use super::BOUNDED;
use crate::atlas::Lettered;
use crate::prelude::*;
use landwright_cartography::map::Style;
use landwright_cartography::town::TownSheet;
use landwright_cartography::{Fonts, MOST_PIXELS};
use landwright_flora::{Plants, squares};
use landwright_towns::Settled;

/// More trees than this would be a wash.
const MOST_TREES: f64 = 3e5;

node! {
    /// A town's plan to print, as layered SVG, PNG and PDF, with its zones, contours, legend and scale. It shows the whole town in any window.
    pub struct TownPlan("town_plan", Global(BOUNDED)) {
        /// From `buildings`, or from `streets` for empty lots.
        town: Settled,
        /// Its highest storey is drawn.
        plants: Option<Plants>,
        /// Left out, it is the town's name.
        title: Option<String> => one_line(),
        /// The PNG's longer side.
        pixels: usize = 2048 => usual(1600, 6000) hard(16, MOST_PIXELS),
        lettered: Lettered,
    }
    outputs {
        /// The sheet.
        plan: Map,
    }
    memory { memory::map }
    example example!(r#"houses = { op = "buildings", town = "lanes" }
        sheet = { op = "town_plan", town = "houses", title = "Lakeside", pixels = 768 }

        [outputs]
        plan = "sheet"
    "#)
}

impl TownPlan {
    fn rehearse_part(args: &mut Args, _: &Context) -> Result<()> {
        Lettered::rehearse(args)
    }

    fn build(self, cx: &Context) -> Result<Map> {
        let (own, owner) = (self.lettered.own()?, cx.name());
        Ok(Map(Arc::new(move |order @ &Order { engine, .. }| {
            let (Settled { town, land, .. }, mut trees) = (&self.town, Vec::new());
            let sheet = TownSheet::new(town, land);
            let fonts = Fonts::new(Style::Engraved, own.as_ref());
            let side_m = sheet.bounds_m[1][0] - sheet.bounds_m[0][0];
            for stand in self
                .plants
                .iter()
                .map(|plants| &plants.stands[0])
                .filter(|stand| side_m / stand.ecosystem.spacing_m < MOST_TREES.sqrt())
            {
                for block in squares(sheet.bounds_m, stand.block_m()) {
                    trees.extend(stand.within(block, engine)?);
                }
            }
            let title = self.title.as_deref().unwrap_or(if town.name.is_empty() {
                "A Plan of the Town"
            } else {
                &town.name
            });
            engine.timed(&owner, || order.print(&sheet.draw(title, &trees, &fonts), self.pixels))
        })))
    }
}
