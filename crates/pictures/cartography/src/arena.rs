//! A strategy map's bases and resources: over its picture, and in a map for Tiled.

use crate::contact::Card;
use crate::svg::{Trace, add};
use crate::tiled::{Tileset, object, objects, tiles};
use crate::{Fonts, Picture};
use landwright_core::{Grid, Point, Result};
use landwright_geometry::{contours, line};
use landwright_search::arena::{Map, PlayerSite};
use serde_json::{Value, json};

const PLAYERS: [&str; 8] =
    ["#d7301f", "#2166d1", "#f5c400", "#8e3fc0", "#f07c14", "#11b5b0", "#f279b8", "#3a3a3a"];
/// Pixels along a tile.
const TILE: usize = 16;
const KINDS: [(&str, &str); 5] = [
    ("ground", "#8fae68"),
    ("obstacle", "#7a6a58"),
    ("water", "#5b93bd"),
    ("base", "#d7301f"),
    ("resource", "#f5c400"),
];

fn middle(map: &Map, site: &PlayerSite, scale: f64) -> Point {
    [site.cell % map.floor.width, site.cell / map.floor.width].map(|at| scale * (at as f64 + 0.5))
}

fn base(out: &mut String, [x, y]: Point, radius: f64, colour: &str) {
    add!(
        out,
        "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" fill=\"{colour}\" stroke=\"white\" stroke-width=\"1.2\"/>\n"
    );
}

fn resource(out: &mut String, [x, y]: Point, radius: f64, colour: &str) {
    let corners = [[x - radius, y], [x, y - radius], [x + radius, y], [x, y + radius]];
    Trace::default()
        .ring(&corners)
        .paint(out, format_args!("fill=\"{colour}\" stroke=\"white\" stroke-width=\"0.8\""));
}

/// Dims what cannot be reached, and marks the sites in their players' colours.
pub fn marked(mut card: Card, map: &Map) -> Card {
    let (out, size, mask) = (&mut card.marks, card.size, map.floor.mask());
    let rings = contours::above(&mask, &Grid::covering(size, mask.width), 0.5).concat();
    let rings = rings
        .iter()
        .map(|ring| line::rounded(ring, true).iter().map(|&[x, y]| [x, size[1] - y]).collect());
    let mut shade = Trace::of_rings(&rings.collect::<Vec<_>>());
    shade.stroke(out, "#241c12", 0.4, "stroke-opacity=\"0.6\"");
    shade.ring(&[[0.0; 2], [size[0], 0.0], size, [0.0, size[1]]]);
    shade.paint(out, "fill=\"#241c12\" fill-opacity=\"0.22\" fill-rule=\"evenodd\"");
    let scale = size[0] / mask.width as f64;
    map.resources
        .iter()
        .for_each(|site| resource(out, middle(map, site, scale), 3.2, PLAYERS[site.player]));
    map.bases
        .iter()
        .for_each(|site| base(out, middle(map, site, scale), 5.0, PLAYERS[site.player]));
    card
}

/// `image` is the name of the file that holds the [`tileset`].
pub fn tiled(map: &Map, image: &str) -> Value {
    let (size, cells) = ([map.floor.width, map.floor.height()], 0..map.floor.is_open.len());
    let floor = map.floor.is_open.iter().map(|&is_open| usize::from(is_open));
    let obstacle = |cell: usize| {
        if map.floor.is_open[cell] { 0 } else { 2 + usize::from(map.heights.values[cell] <= 0.0) }
    };
    let (mut marks, mut sites) = (vec![0; cells.len()], Vec::new());
    for (kind, all) in [(3, &map.bases), (4, &map.resources)] {
        for site in all {
            marks[site.cell] = kind + 1;
            let name = format!("{} of player {}", KINDS[kind].0, site.player + 1);
            let mut point = object(
                &name,
                KINDS[kind].0,
                middle(map, site, TILE as f64),
                ("point", true.into()),
            );
            point["properties"] =
                json!([{ "name": "player", "type": "int", "value": site.player + 1 }]);
            sites.push(point);
        }
    }
    let layers = vec![
        ("floor", tiles(size, floor.collect())),
        ("obstacles", tiles(size, cells.map(obstacle).collect())),
        ("marks", tiles(size, marks)),
        ("sites", objects(sites.into(), KINDS[3].1)),
    ];
    Tileset {
        name: "arena",
        image,
        tile: [TILE; 2],
        kinds: KINDS.map(|(name, _)| name.into()).into(),
    }
    .map(size, layers)
}

pub fn tileset(fonts: &Fonts) -> Result<Vec<u8>> {
    let (mut out, side) = (String::new(), TILE as f64);
    for (index, (_, colour)) in KINDS[..3].iter().enumerate() {
        add!(
            &mut out,
            "<rect x=\"{}\" width=\"{TILE}\" height=\"{TILE}\" fill=\"{colour}\"/>\n",
            index * TILE
        );
    }
    base(&mut out, [3.5 * side, 0.5 * side], 0.42 * side, KINDS[3].1);
    resource(&mut out, [4.5 * side, 0.5 * side], 0.42 * side, KINDS[4].1);
    Picture::new([0.0; 2], [side * KINDS.len() as f64, side], [out, String::new()], fonts).png(1.0)
}
