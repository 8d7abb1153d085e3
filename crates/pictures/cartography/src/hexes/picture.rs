//! A hex map as a picture, and the tiles that it is made of.

use super::{Hex, HexMap, Link, Terrain};
use crate::fonts::{Cut, Fonts};
use crate::print::Picture;
use crate::svg::{Trace, add, escaped, layer};
use crate::symbols::{self, Growth, INK};
use landwright_core::Point;
use landwright_core::hash::Dice;
use landwright_geometry::line::{between, rounded};
use landwright_society::{Rank, RoadKind};
use std::collections::BTreeMap;
use strum::VariantArray;

/// A tile's width and height, and the length of its top.
pub const TILE: Point = [74.0, 64.0];
pub const TOP: f64 = 38.0;

const MARGIN: f64 = 24.0;
const PAPER: &str = "#f4ecd6";
const RIVER: &str = "#3f7fa8";

/// Each terrain with its drawing and without, and then each site, around the origin.
fn definitions() -> String {
    let ([width, height], mut out) = (TILE.map(|side| 0.5 * side), String::from("<defs>\n"));
    let outline = [
        [-width, 0.0],
        [-0.5 * TOP, -height],
        [0.5 * TOP, -height],
        [width, 0.0],
        [0.5 * TOP, height],
        [-0.5 * TOP, height],
    ];
    for &terrain in Terrain::VARIANTS {
        let colour = [
            "#9fc3d1", "#b4d6de", "#d5dca0", "#a2bd7e", "#d6c891", "#bfae94", "#aec7a6", "#eeda9f",
            "#cfcdb4", "#f3f5f4",
        ][terrain as usize];
        add!(&mut out, "<g id=\"bare-{terrain}\">");
        Trace::default().ring(&outline).paint(
            &mut out,
            format_args!(
                r#"fill="{colour}" stroke="{INK}" stroke-opacity="0.3" stroke-width="0.7""#
            ),
        );
        add!(&mut out, "</g><g id=\"{terrain}\"><use xlink:href=\"#bare-{terrain}\"/>");
        let (mut dice, three) = (Dice(terrain as u64), [[1.0, -2.0], [-9.0, 11.0], [10.0, 12.0]]);
        let growth = match terrain {
            Terrain::Forest => Some((Growth::Broadleaf, 1.45)),
            Terrain::Plains | Terrain::Tundra => Some((Growth::Tuft, 1.1)),
            Terrain::Marsh => Some((Growth::Reeds, 1.4)),
            Terrain::Desert => Some((Growth::Dune, 1.2)),
            _ => None,
        };
        for (variant, [x, y]) in three.into_iter().enumerate() {
            match (terrain, growth) {
                (Terrain::Mountains, _) if variant < 2 => symbols::mountain(
                    &mut out,
                    [[7.0, 8.0], [-6.0, 15.0]][variant],
                    [36.0, 30.0][variant],
                    ["#e9dfc8", "#9a8a70"],
                    &mut dice,
                ),
                (Terrain::Hills, _) => {
                    symbols::hill(&mut out, [x, y], 21.0, ["#e0d5a4", "#b9a974"], &mut dice)
                }
                (_, Some((growth, scale))) => {
                    add!(&mut out, "<g transform=\"translate({x} {y}) scale({scale})\">");
                    growth.draw(&mut out, variant);
                    out += "</g>";
                }
                _ => {}
            }
        }
        out += "</g>\n";
    }
    for rank in Rank::ALL {
        add!(
            &mut out,
            "<g id=\"{rank}\" transform=\"scale({})\">",
            if rank == Rank::Capital { 1.3 } else { 1.6 }
        );
        symbols::settlement(&mut out, rank, true, [INK, "#fbf5e4", "#b2482f"]);
        out += "</g>\n";
    }
    out + "</defs>\n"
}

pub(super) fn stamp(out: &mut String, name: impl std::fmt::Display, [x, y]: Point) {
    add!(out, "<use xlink:href=\"#{name}\" x=\"{x}\" y=\"{y}\"/>\n");
}

impl HexMap<'_> {
    /// In pixels of the Tiled map, which are the picture's units.
    pub(super) fn middle(&self, [column, row]: Hex) -> Point {
        let [x, y] =
            [column as f64 - self.shown[0].start as f64, row as f64 - self.shown[1].start as f64];
        [0.5 * TILE[0] + x * 0.5 * (TILE[0] + TOP), (y + 0.5 + 0.5 * (column % 2) as f64) * TILE[1]]
    }

    pub(super) fn shows(&self, link: &Link) -> bool {
        link.iter().all(|hex| (0..2).all(|axis| self.shown[axis].contains(&hex[axis])))
    }

    /// A line for each link. They bend within a hex that has just two, and rivers pass beside its middle.
    fn curves<'l>(
        &self,
        links: impl Iterator<Item = &'l Link> + Clone,
        aside: Point,
    ) -> impl Fn(Link) -> Vec<Point> {
        let mut ways = BTreeMap::<Hex, Vec<Hex>>::new();
        links
            .flat_map(|&[a, b]| [(a, b), (b, a)])
            .for_each(|(from, to)| ways.entry(from).or_default().push(to));
        move |[a, b]| {
            let middle = |hex: Hex| [0, 1].map(|axis| self.middle(hex)[axis] + aside[axis]);
            let half = |hex: Hex, toward: Hex| {
                let (centre, side) = (middle(hex), between(middle(hex), middle(toward), 0.5));
                let other = ways[&hex].iter().find(|&&other| other != toward).filter(|_| {
                    ways[&hex].len() == 2 && (aside != [0.0; 2] || !self.sites.contains_key(&hex))
                });
                let Some(&other) = other else { return vec![centre, side] };
                let curve = rounded(&[between(centre, middle(other), 0.5), centre, side], false);
                [
                    &[between(curve[curve.len() / 2 - 1], curve[curve.len() / 2], 0.5)],
                    &curve[curve.len() / 2..],
                ]
                .concat()
            };
            half(a, b).into_iter().chain(half(b, a).into_iter().rev().skip(1)).collect()
        }
    }

    pub fn picture<'f>(&self, fonts: &'f Fonts<'f>) -> Picture<'f> {
        let [mut ground, mut rivers, mut water, mut roads, mut sites, mut numbers, mut names] =
            [(); 7].map(|()| String::new());
        let write = |out: &mut String, text: &str, (cut, size): (Cut, f64), [x, y]: Point| {
            // A name keeps within its hex, and so clear of every other.
            let setting = fonts.set(
                text,
                cut,
                size * (56.0 / fonts.set(text, cut, size, 0.0).width).min(1.0),
                0.0,
            );
            add!(
                out,
                "<text x=\"{x}\" y=\"{y}\" text-anchor=\"middle\" {}>{}</text>\n",
                fonts.attributes(&setting),
                escaped(text)
            );
        };
        for hex in self.hexes() {
            let at @ [x, y] = self.middle(hex);
            let terrain = self.terrain[&hex].0;
            let site = self.sites.get(&hex).map(|sites| sites[0]);
            stamp(
                if terrain <= Terrain::Lake { &mut water } else { &mut ground },
                format_args!("{}{terrain}", if site.is_some() { "bare-" } else { "" }),
                at,
            );
            write(&mut numbers, &self.number(hex), (Cut::Roman, 9.0), [x, y - 22.5]);
            if let Some(site) = site {
                stamp(&mut sites, site.rank, [x, y - 3.0]);
                write(
                    &mut names,
                    site.name.text(),
                    [(Cut::Capitals, 13.0), (Cut::Roman, 13.0), (Cut::Italic, 11.5)]
                        [site.rank as usize],
                    [x, y + 21.0],
                );
            }
        }
        let curve = self.curves(self.rivers.keys(), [7.0, 5.0]);
        let widest_m = self.rivers.values().fold(1.0, |a: f32, &b| a.max(b));
        for (&link, width_m) in self.rivers.iter().filter(|(link, _)| self.shows(link)) {
            Trace::default().line(&curve(link)).stroke(
                &mut rivers,
                RIVER,
                1.2 + 3.6 * f64::from(width_m / widest_m),
                "",
            );
        }
        let curve = self.curves(self.roads.keys(), [0.0; 2]);
        for (&link, kind) in self.roads.iter().filter(|(link, _)| self.shows(link)) {
            let (colour, width, dashes) = match kind {
                RoadKind::Highway => ("#8a3b22", 2.8, "none"),
                RoadKind::Road => ("#70452a", 1.8, "none"),
                RoadKind::Track => ("#70452a", 1.3, "4 4"),
                RoadKind::Sea => ("#2c5562", 1.1, "6 6"),
            };
            Trace::default().line(&curve(link)).stroke(
                &mut roads,
                colour,
                width,
                &format!(r#"stroke-dasharray="{dashes}""#),
            );
        }
        let size = [
            self.shown[0].len() as f64 * 0.5 * (TILE[0] + TOP) + 0.5 * (TILE[0] - TOP),
            (self.shown[1].len() as f64 + 0.5) * TILE[1],
        ];
        let ((legend, foot), borders, sites) =
            (self.legend(size, fonts), self.borders(), sites + &self.ruins());
        let size = [size[0], size[1] + foot].map(|side| side + 2.0 * MARGIN);
        let paper = format!(
            "<rect x=\"-{MARGIN}\" y=\"-{MARGIN}\" width=\"{}\" height=\"{}\" fill=\"{PAPER}\"/>\n",
            size[0], size[1]
        );
        let halo = format!(
            r#"fill="{INK}" stroke="{PAPER}" stroke-width="2.6" stroke-opacity="0.85" paint-order="stroke""#
        );
        let faint = format!(
            r#"fill="{INK}" fill-opacity="0.75" stroke="{PAPER}" stroke-width="2" stroke-opacity="0.5" paint-order="stroke""#
        );
        let layers = [
            ("paper", "", &paper),
            ("land", "", &ground),
            ("rivers", "", &rivers),
            ("water", "", &water),
            ("borders", "", &borders),
            ("roads", "", &roads),
            ("sites", "", &sites),
            ("numbers", &faint, &numbers),
            ("labels", &halo, &names),
            ("legend", &halo, &legend),
        ];
        let content = definitions()
            + &layers.map(|(name, more, drawing)| layer(name, more, drawing)).concat();
        Picture::new([-MARGIN; 2], size, [content, numbers + &names], fonts)
    }

    /// One row: each terrain, and then each site.
    pub fn tileset<'f>(fonts: &'f Fonts<'f>) -> Picture<'f> {
        let names: Vec<String> = Terrain::VARIANTS
            .iter()
            .map(Terrain::to_string)
            .chain(Rank::ALL.map(|rank| rank.to_string()))
            .collect();
        let (mut content, width) = (definitions(), names.len() as f64 * TILE[0]);
        (0..).zip(&names).for_each(|(index, name)| {
            stamp(&mut content, name, [(f64::from(index) + 0.5) * TILE[0], 0.5 * TILE[1]])
        });
        Picture::new([0.0; 2], [width, TILE[1]], [content, String::new()], fonts)
    }
}
