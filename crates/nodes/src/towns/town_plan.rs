//! `town_plan`: a town on paper.

use crate::atlas::Lettered;
use crate::prelude::*;
use landwright_cartography::map::Style;
use landwright_cartography::town::{TownSheet, Wording};
use landwright_cartography::{Fonts, MOST_PIXELS, OwnFont};
use landwright_flora::{Plants, squares};
use landwright_towns::Settled;

/// More trees than this would be a wash.
const MOST_TREES: f64 = 3e5;

node! {
    /// A town's plan to print, as layered SVG, PNG and PDF, with its names, numbered places, key and scale. It shows the whole town in any window.
    pub struct TownPlan("town_plan", Local) {
        /// From `buildings`, or from `streets` for empty lots.
        town: Settled,
        /// Its highest storey is drawn.
        plants: Option<Plants>,
        /// As in `paper_map`. `political` colours homes, trade and industry apart.
        style: Choice<Style> = "fantasy",
        /// Whether the scale is in feet.
        miles: bool = false,
        /// Left out, it is the town's name.
        title: Option<String> => one_line(),
        /// The PNG's longer side.
        pixels: usize = 2600 => usual(1600, 6000) hard(16, MOST_PIXELS),
        lettered: Lettered,
    }
    outputs {
        /// The sheet.
        plan: Map,
        /// The same without the numbers and the key.
        players: Map,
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

    fn print(&self, order: &Order, own: Option<&OwnFont>, has_key: bool) -> Result<()> {
        let (Settled { town, land, .. }, mut trees) = (&self.town, Vec::new());
        let sheet = TownSheet::new(town, land, self.style.0);
        let side_m = sheet.bounds_m[1][0] - sheet.bounds_m[0][0];
        let stand = self.plants.as_ref().map(|plants| &plants.stands[0]);
        for stand in
            stand.into_iter().filter(|stand| side_m / stand.ecosystem.spacing_m < MOST_TREES.sqrt())
        {
            for block in squares(sheet.bounds_m, stand.block_m()) {
                trees.extend(stand.within(block, order.engine)?);
            }
        }
        let title = self.title.as_deref().unwrap_or(if town.name.is_empty() {
            "A Plan of the Town"
        } else {
            &town.name
        });
        let (wording, fonts) =
            (Wording { title, has_key, uses_miles: self.miles }, Fonts::new(self.style.0, own));
        order.print(&sheet.draw(&wording, &trees, &fonts)?, self.pixels)
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let (own, node) = (self.lettered.own()?, Arc::new(self));
        let [plan, players] = [true, false].map(|has_key| {
            let (node, own, owner) = (node.clone(), own.clone(), cx.name());
            Map(Arc::new(move |order| {
                order.engine.timed(&owner, || node.print(order, own.as_ref(), has_key))
            }))
        });
        Ok(Outputs { plan, players })
    }
}
