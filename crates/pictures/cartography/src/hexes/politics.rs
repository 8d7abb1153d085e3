//! What a hex map shows besides its tiles: borders, ruins and caves, a legend and a scale.

use super::picture::{TILE, TOP, stamp};
use super::{Hex, HexMap, Terrain};
use crate::fonts::{Cut, Fonts};
use crate::svg::{Trace, add};
use crate::symbols::{self, INK};
use landwright_core::Point;
use landwright_core::lengths::MILE_M;
use landwright_geometry::line::{between, distance};
use landwright_society::{Rank, SiteKind};
use std::collections::BTreeSet;

const BORDER: &str = "#7d2a5e";

/// The width and the height of an entry of the legend.
const ENTRY: Point = [132.0, 40.0];

impl HexMap<'_> {
    fn realm(&self, hex: Hex) -> Option<u64> {
        let cell = self.sites.get(&hex).map(|sites| sites[0].cell).or(self.terrain.get(&hex)?.2)?;
        self.society.realm_at(cell).filter(|_| !self.is_water(hex)).map(|realm| realm.id)
    }

    /// Along the sides of hexes.
    pub(super) fn borders(&self) -> String {
        let (mut trace, mut out) = (Trace::default(), String::new());
        for link @ [a, b] in
            self.hexes().flat_map(|hex| self.around(hex).map(move |other| [hex, other]))
        {
            if a < b
                && self.shows(&link)
                && self.are_neighbours(a, b)
                && self.realm(a).zip(self.realm(b)).is_some_and(|(a, b)| a != b)
            {
                let [from, to] = link.map(|hex| self.middle(hex));
                let half = if a[0] == b[0] {
                    [0.5 * TOP, 0.0]
                } else {
                    [
                        0.25 * (TILE[0] - TOP),
                        -0.25 * TILE[1] * ((to[0] - from[0]) * (to[1] - from[1])).signum(),
                    ]
                };
                let [x, y] = between(from, to, 0.5);
                trace.line(&[[x - half[0], y - half[1]], [x + half[0], y + half[1]]]);
            }
        }
        trace.stroke(&mut out, BORDER, 3.4, "");
        out
    }

    /// Each at the west of its hex, which leaves the middle to a settlement.
    pub(super) fn ruins(&self) -> String {
        let mut out = String::new();
        for kind in SiteKind::ALL {
            add!(&mut out, "<defs><g id=\"{kind}\" transform=\"scale(1.3)\">");
            symbols::site(&mut out, kind, [INK, "#fbf5e4"]);
            out += "</g></defs>\n";
        }
        for site in &self.society.sites {
            // A cape may be too thin to make its own hex land.
            let (own, away) = (self.under(site.position_m), |hex: &Hex| {
                distance(self.middle_m(*hex), site.position_m)
            });
            let lands = self.around(own).chain([own]).filter(|&hex| !self.is_water(hex));
            let hex = lands.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(own);
            let [x, y] = self.middle(hex);
            if self.shows(&[hex; 2]) {
                stamp(&mut out, site.kind, [x + [-22.0, 22.0][site.kind as usize], y - 2.0]);
            }
        }
        out
    }

    /// From a height on the sheet, and within a width. Returns it, and its own height.
    pub(super) fn legend(&self, [width, top]: Point, fonts: &Fonts) -> (String, f64) {
        let terrains = BTreeSet::<Terrain>::from_iter(self.hexes().map(|hex| self.terrain[&hex].0));
        let tiles = terrains.into_iter().map(|terrain| (terrain.to_string(), 0.52));
        let signs = Rank::ALL
            .map(|rank| rank.to_string())
            .into_iter()
            .chain(SiteKind::ALL.map(|kind| kind.to_string()));
        let (mut out, columns) = (String::new(), ((width / ENTRY[0]) as usize).max(1));
        let write = |out: &mut String, text: &str, [x, y]: Point| {
            add!(
                out,
                "<text x=\"{x}\" y=\"{}\" {}>{text}</text>\n",
                y + 5.0,
                fonts.attributes(&fonts.set(text, Cut::Italic, 16.0, 0.0))
            );
        };
        let mut bottom = top;
        for (index, (name, scale)) in
            tiles.chain(signs.map(|name| (name, 1.0))).chain([("border".into(), 0.0)]).enumerate()
        {
            let [x, y] = [
                20.0 + (index % columns) as f64 * ENTRY[0],
                top + (0.8 + (index / columns) as f64) * ENTRY[1],
            ];
            match scale {
                0.0 => Trace::default()
                    .line(&[[x - 16.0, y], [x + 16.0, y]])
                    .stroke(&mut out, BORDER, 3.4, ""),
                _ => add!(
                    &mut out,
                    "<use xlink:href=\"#{name}\" transform=\"translate({x} {y}) scale({scale})\"/>\n"
                ),
            }
            write(&mut out, &name, [x + 26.0, y]);
            bottom = y + ENTRY[1];
        }
        write(
            &mut out,
            &format!("A hex is {:.1} km or {:.1} miles", self.width_m / 1e3, self.width_m / MILE_M),
            [0.0, bottom],
        );
        (out, bottom + 10.0 - top)
    }
}
