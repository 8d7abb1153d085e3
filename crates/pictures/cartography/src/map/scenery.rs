//! Scatters drawn mountains, hills and trees where the land has them, clear of lines and labels.

use super::Style;
use super::page::Page;
use super::placing::Layout;
use crate::svg::{Trace, add};
use crate::symbols::{self, Growth, VARIANTS};
use landwright_core::Point;
use landwright_core::hash::Dice;
use landwright_geometry::line::distance;
use landwright_society::SurfaceKind;
use landwright_society::survey::{HILLS, MOUNTAINS, ruggedness};
use rstar::RTree;
use rstar::primitives::GeomWithData;

/// A symbol is this many times as wide as the ground that it takes is deep.
const FORESHORTENING: f64 = 1.7;

/// The feet of the symbols so far, each with the room that it needs.
#[derive(Default)]
struct Ground(RTree<GeomWithData<Point, f64>>);

impl Ground {
    const WIDEST: f64 = 30.0;

    fn take(&mut self, [x, y]: Point, room: f64) -> bool {
        let at = [x, y * FORESHORTENING];
        let reach = (room + Self::WIDEST) * (room + Self::WIDEST);
        let is_free = self
            .0
            .locate_within_distance(at, reach)
            .all(|other| distance(*other.geom(), at) >= room + other.data);
        if is_free {
            self.0.insert(GeomWithData::new(at, room));
        }
        is_free
    }
}

pub fn definitions(style: Style) -> String {
    let mut out = String::new();
    for (growth, variant) in Growth::ALL
        .into_iter()
        .filter(|_| style == Style::Fantasy)
        .flat_map(|growth| (0..VARIANTS).map(move |variant| (growth, variant)))
    {
        add!(&mut out, "<g id=\"{growth}-{variant}\">");
        growth.draw(&mut out, variant);
        out += "</g>\n";
    }
    out
}

/// Whether a symbol that stands at a point has land under it, and hides nothing.
fn fits(page: &Page, layout: &Layout, [x, y]: Point, [width, height]: Point) -> bool {
    let is_on_land = [-0.45, 0.0, 0.45]
        .iter()
        .all(|side| page.surface([x + side * width, y]) == SurfaceKind::Land);
    let base = [[x - 0.36 * width, y - 0.4 * height], [x + 0.36 * width, y]];
    let top = [[x - 0.14 * width, y - 0.85 * height], [x + 0.14 * width, y]];
    is_on_land && [base, top].iter().all(|&part| layout.clutter(part) == 0.0 && !layout.hides(part))
}

/// The relief and the forests of a drawn map.
pub fn drawn(page: &Page, layout: &Layout) -> (String, String) {
    let cell_m = page.terrain.samples.grid.spacing_m();
    let is_land = |at: usize| page.surfaces[at] == SurfaceKind::Land;
    let rugged = ruggedness(&page.top_m, cell_m, 8.0 / page.sample_width(), is_land, None);
    let heights = page.blurred(&page.top_m, 2.5);
    let mut sites: Vec<(f64, Point, Dice)> = page
        .scatter(3.5, 0)
        .filter(|&(at, _)| page.read(&rugged, at) > HILLS.into())
        .map(|(at, dice)| (page.read(&heights, at), at, dice))
        .collect();
    // The highest ground is served first, so that peaks stand along the crests.
    sites.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut ground, mut standing) = (Ground::default(), Vec::new());
    for (_, [x, y], mut dice) in sites {
        let share = (page.read(&rugged, [x, y]) - f64::from(MOUNTAINS)) / 0.45;
        let (is_peak, is_wooded) = (share > 0.0, page.read(&page.terrain.woods, [x, y]) > 0.5);
        let width = if is_peak { 24.0 + 27.0 * share.min(1.1) } else { 21.0 + 9.0 * share }
            * dice.within(0.88, 1.12);
        let foot = [x, y + 0.18 * width];
        let room = width * if is_peak { 0.31 } else { 0.5 - 0.9 * share };
        if (is_peak || !is_wooded)
            && fits(page, layout, foot, [width, width * if is_peak { 0.58 } else { 0.36 }])
            && ground.take(foot, room.min(Ground::WIDEST))
        {
            standing.push((foot, width, is_peak, dice));
        }
    }
    standing.sort_by(|a, b| a.0[1].total_cmp(&b.0[1]));
    let (mut relief, mut ground) = (String::new(), Ground::default());
    for (foot, width, is_peak, mut dice) in standing {
        ground.0.insert(GeomWithData::new(
            [foot[0], (foot[1] - 0.12 * width) * FORESHORTENING],
            0.42 * width,
        ));
        match (is_peak, page.biome(foot)) {
            (true, "ice" | "tundra") => {
                symbols::mountain(&mut relief, foot, width, ["#f8f2e0", "#b7b2a4"], &mut dice)
            }
            (true, _) => {
                symbols::mountain(&mut relief, foot, width, ["#ebdcb4", "#b59f76"], &mut dice)
            }
            (false, _) => {
                symbols::hill(&mut relief, foot, width, ["#e0d5a4", "#c0b27f"], &mut dice)
            }
        }
    }
    (relief, growth(page, layout, &mut ground))
}

fn growth(page: &Page, layout: &Layout, ground: &mut Ground) -> String {
    let (woods, mut standing) = (page.blurred(&page.terrain.woods, 2.0), Vec::new());
    for (at, mut dice) in
        page.scatter(3.2, 1).filter(|&(at, _)| page.surface(at) == SurfaceKind::Land)
    {
        let (wooded, luck) = (page.read(&woods, at), dice.roll());
        let (growth, room) = match page.biome(at) {
            "taiga" | "tundra" if wooded > 0.5 => (Growth::Conifer, 3.3),
            _ if wooded > 0.5 || luck < 0.03 * (wooded - 0.25) => (Growth::Broadleaf, 3.7),
            "marsh" if luck < 0.2 => (Growth::Reeds, 8.0),
            "desert" | "cold_desert" if luck < 0.04 => (Growth::Dune, 12.0),
            "ice" | "rock" | "salt_pan" | "desert" | "cold_desert" => continue,
            _ if luck < 0.008 => (Growth::Tuft, 9.0),
            _ => continue,
        };
        if fits(page, layout, at, [8.0, 8.0]) && ground.take(at, room) {
            standing.push((at, growth, (dice.roll() * VARIANTS as f64) as usize));
        }
    }
    standing.sort_by(|a, b| a.0[1].total_cmp(&b.0[1]));
    let mut out = String::new();
    standing.iter().for_each(|([x, y], growth, variant)| {
        add!(&mut out, "<use xlink:href=\"#{growth}-{variant}\" x=\"{x:.1}\" y=\"{y:.1}\"/>\n")
    });
    out
}

/// Woods as an engraver has them: a pale tint, with small open rings.
pub fn stippled(page: &Page, layout: &Layout) -> String {
    let woods = page.blurred(
        &page.raster(|at| {
            if page.surfaces[at] == SurfaceKind::Land {
                page.terrain.woods.values[at].max(0.0)
            } else {
                0.0
            }
        }),
        1.5,
    );
    let (mut out, mut rings, mut ground) = (String::new(), Trace::default(), Ground::default());
    Trace::of_rings(&page.rings(&woods, 0.5))
        .paint(&mut out, r##"fill="#6f9457" fill-opacity="0.16""##);
    for (at @ [x, y], mut dice) in
        page.scatter(4.2, 1).filter(|&(at, _)| page.read(&woods, at) > 0.55)
    {
        if fits(page, layout, [x, y + 2.0], [5.0, 5.0]) && ground.take(at, 2.9) {
            let radius = dice.within(0.9, 1.5);
            add!(
                &mut rings.0,
                "M{:.1},{:.1}a{radius:.1},{radius:.1} 0 1 1 {radius:.1},0h{:.1}",
                x - 0.5 * radius,
                y + radius,
                0.8 * radius
            );
        }
    }
    rings.stroke(&mut out, "#39452e", 0.38, "");
    out
}
