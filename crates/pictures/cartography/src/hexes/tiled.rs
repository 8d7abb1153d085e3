//! A hex map for the editor Tiled, as JSON with its tileset embedded.

use super::picture::{TILE, TOP};
use super::{HexMap, Link, Terrain};
use crate::tiled::{Tileset, object, objects, tiles};
use landwright_society::Rank;
use serde_json::{Value, json};
use strum::VariantArray;

impl HexMap<'_> {
    /// `image` is the name of the file that holds [`Self::tileset`].
    pub fn tiled(&self, image: &str) -> Value {
        let [width, height] = self.shown.clone().map(|range| range.len());
        let names: Vec<String> = Terrain::VARIANTS
            .iter()
            .map(Terrain::to_string)
            .chain(Rank::ALL.map(|rank| rank.to_string()))
            .collect();
        let terrain: Vec<usize> =
            self.hexes().map(|hex| self.terrain[&hex].0 as usize + 1).collect();
        let sites: Vec<usize> = self
            .hexes()
            .map(|hex| {
                self.sites
                    .get(&hex)
                    .map_or(0, |sites| Terrain::VARIANTS.len() + sites[0].rank as usize + 1)
            })
            .collect();

        let line = |kind: String, link: &Link| {
            let [from, to] = link.map(|hex| self.middle(hex));
            let points =
                json!([{ "x": 0, "y": 0 }, { "x": to[0] - from[0], "y": to[1] - from[1] }]);
            object("", &kind, from, ("polyline", points))
        };
        let rivers: Value = self
            .rivers
            .keys()
            .filter(|link| self.shows(link))
            .map(|link| line("river".into(), link))
            .collect();
        let roads: Value = self
            .roads
            .iter()
            .filter(|(link, _)| self.shows(link))
            .map(|(link, kind)| line(kind.to_string(), link))
            .collect();
        let places = self.hexes().flat_map(|hex| {
            self.sites.get(&hex).into_iter().flatten().map(move |site| (hex, site))
        });
        let places: Value = places
            .map(|(hex, site)| {
                object(
                    site.name.text(),
                    &site.rank.to_string(),
                    self.middle(hex),
                    ("point", true.into()),
                )
            })
            .collect();

        let layers = vec![
            ("terrain", tiles([width, height], terrain)),
            ("rivers", objects(rivers, "#3f7fa8")),
            ("roads", objects(roads, "#70452a")),
            ("sites", tiles([width, height], sites)),
            ("places", objects(places, "#b2482f")),
        ];
        let set =
            Tileset { name: "hexes", image, tile: TILE.map(|side| side as usize), kinds: names };
        let mut map = set.map([width, height], layers);
        map["orientation"] = "hexagonal".into();
        map["hexsidelength"] = (TOP as usize).into();
        map["staggeraxis"] = "x".into();
        map["staggerindex"] = "odd".into();
        map
    }
}
