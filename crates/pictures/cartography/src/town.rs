//! The plan of a town, as an old survey would print it.

use crate::fonts::Cut;
use crate::map::lettering::{level, transcribe};
use crate::svg::{Trace, add, layer};
use crate::{Fonts, Picture};
use landwright_core::{Grid, Point, Raster, Rect, Segment};
use landwright_flora::Plant;
use landwright_geometry::contours;
use landwright_geometry::line::simplified;
use landwright_towns::{Kind, Town, TownLand, Zone};

const SIDE: f64 = 1000.0;
const MARGIN: f64 = 30.0;
/// For the title, the legend and the scale.
const FOOT: f64 = 92.0;

const PAPER: &str = "#f3ead3";
const INK: &str = "#3b2f24";
const PAVING: &str = "#fbf6e8";
const ZONES: [(Zone, &str, &str); 4] = [
    (Zone::Home, "Homes", "#d9a58a"),
    (Zone::Trade, "Trade", "#b8604a"),
    (Zone::Industry, "Industry", "#8f8a84"),
    (Zone::Hall, "Halls", "#4d4260"),
];

pub struct TownSheet<'a> {
    town: &'a Town,
    land: &'a TownLand,
    /// The south-west and the north-east corner.
    pub bounds_m: [Point; 2],
    /// Units for each metre.
    scale: f64,
}

impl<'a> TownSheet<'a> {
    pub fn new(town: &'a Town, land: &'a TownLand) -> Self {
        let corners = town.lots.iter().flat_map(|lot| &lot.ring);
        let [low, high] =
            corners.fold([town.centre; 2], |[low, high], &at| [low.min(at), high.max(at)]);
        let (middle, half_m) = (low.midpoint(high), 0.54 * (high - low).max_element() + 30.0);
        Self {
            town,
            land,
            bounds_m: [middle - half_m, middle + half_m].map(Into::into),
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

    fn ground(&self) -> String {
        let [[west, south], [east, north]] =
            self.bounds_m.map(|corner| self.land.grid.lattice.index(corner).map(|at| at as i64));
        let all = self.land.grid;
        let grid: Grid = all.with_rect(Rect::spanning(west - 3..east + 4, north - 3..south + 4));
        let [heights, water] = [&self.land.height_m, &self.land.water_m]
            .map(|raster| raster.crop(grid.rect.relative_to(&all.rect)));
        let rings = |raster: &Raster, level: f32| -> Vec<Vec<Point>> {
            contours::above(raster, &grid, level)
                .concat()
                .iter()
                .filter(|ring| ring.len() > 16)
                .map(|ring| simplified(&self.placed(ring), 0.2))
                .collect()
        };
        let ((low, high), mut out) = (heights.range().unwrap_or_default(), String::new());
        let step_m = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0]
            .into_iter()
            .find(|step_m| (high - low) / step_m < 22.0)
            .unwrap_or((high - low) / 22.0);
        for step in (low / step_m).ceil() as i64..=(high / step_m) as i64 {
            Trace::of_rings(&rings(&heights, step as f32 * step_m)).stroke(
                &mut out,
                "#c9b48e",
                if step % 5 == 0 { 0.8 } else { 0.4 },
                "",
            );
        }
        // Shores are drawn from wetness that is shared between neighbours, so they do not follow the cells.
        let wet = |x: usize, y: usize| {
            (0..9)
                .filter(|at| water.clamped(x as i64 + at % 3 - 1, y as i64 + at / 3 - 1) > 0.0)
                .count() as f32
        };
        let shores = rings(&Raster::from_fn(water.width, water.height, wet), 2.5);
        Trace::of_rings(&shores).paint(
            &mut out,
            r##"fill="#b3cdd0" fill-rule="evenodd" stroke="#56757c" stroke-width="0.8""##,
        );
        out
    }

    /// The squares, or all the others.
    fn lots(&self, are_squares: bool) -> String {
        let own = self.town.lots.iter().filter(|lot| (lot.zone == Zone::Square) == are_squares);
        let (rings, mut out): (Vec<_>, _) =
            (own.map(|lot| self.placed(&lot.ring)).collect(), String::new());
        let (colour, edge, width) = if are_squares {
            (PAVING, PAVING, 1.2 + self.scale)
        } else {
            ("#dfdcb4", "#a89f78", (0.25 * self.scale).min(0.4))
        };
        Trace::of_rings(&rings).paint(
            &mut out,
            format_args!(r#"fill="{colour}" stroke="{edge}" stroke-width="{width:.2}""#),
        );
        out
    }

    fn streets(&self) -> String {
        let mut out = String::new();
        let ends = |piece: &Segment| self.placed(&[piece.from.position_m, piece.to.position_m]);
        let pieces = |kind: Kind, are_bridges: bool| {
            let own = self
                .town
                .streets
                .iter()
                .filter(|street| street.kind == kind)
                .flat_map(|street| street.pieces());
            let country = self
                .town
                .approaches
                .iter()
                .filter(|_| kind == Kind::Main && !are_bridges)
                .map(ends);
            Trace::of_lines(
                &own.filter(|(_, is_bridge)| *is_bridge || !are_bridges)
                    .map(|(piece, _)| ends(&piece))
                    .chain(country)
                    .collect::<Vec<_>>(),
            )
        };
        for (are_bridges, colour, wider, cap) in [
            (false, "#8d7c60", 0.9, ""),
            (true, INK, 2.8, r#"stroke-linecap="butt""#),
            (false, PAVING, 0.0, ""),
        ] {
            for kind in [Kind::Lane, Kind::Street, Kind::Main] {
                pieces(kind, are_bridges).stroke(
                    &mut out,
                    colour,
                    kind.width_m() * self.scale + wider,
                    cap,
                );
            }
        }
        out
    }

    fn buildings(&self) -> String {
        let mut out = String::new();
        for (zone, _, colour) in ZONES.into_iter().chain([(Zone::Square, "", "#b3cdd0")]) {
            let own = self
                .town
                .buildings
                .iter()
                .filter(|building| self.town.lots[building.lot].zone == zone);
            let rings: Vec<_> = own.map(|building| self.placed(&building.footprint)).collect();
            Trace::of_rings(&rings).paint(
                &mut out,
                format_args!(
                    r#"fill="{colour}" stroke="{INK}" stroke-width="{:.2}""#,
                    (0.35 * self.scale).min(0.6)
                ),
            );
        }
        out
    }

    fn trees(&self, trees: &[Plant]) -> String {
        let mut out = String::new();
        for tree in trees {
            let [x, y] = self.place(tree.position_m);
            let radius = 0.62 * f64::from(tree.crown_m) * self.scale;
            add!(&mut out, "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\"/>\n");
        }
        out
    }

    fn furniture(&self, title: &str, fonts: &Fonts, transcript: &mut String) -> String {
        let mut out = String::new();
        let mut write =
            |out: &mut String, text: &str, (cut, size): (Cut, f64), [x, y]: Point, lean: f64| {
                let size = size * (440.0 / fonts.set(text, cut, size, 0.03).width).min(1.0);
                let setting = fonts.set(text, cut, size, 0.03);
                let at = [x + lean * 0.5 * setting.width, SIDE + y];
                level(out, fonts, &setting, at, &format!(r#"fill="{INK}""#));
                transcribe(transcript, fonts, &setting, at);
            };
        write(&mut out, title, (Cut::Capitals, 36.0), [0.0, 54.0], 1.0);
        write(
            &mut out,
            &format!("{} people", self.town.population),
            (Cut::Italic, 16.0),
            [0.0, 80.0],
            1.0,
        );
        for ((_, name, colour), index) in ZONES.into_iter().zip(0..) {
            let [x, y] = [480.0 + 100.0 * f64::from(index % 2), 48.0 + 26.0 * f64::from(index / 2)];
            add!(
                &mut out,
                "<rect x=\"{x}\" y=\"{}\" width=\"18\" height=\"12\" fill=\"{colour}\" stroke=\"{INK}\" stroke-width=\"0.6\"/>\n",
                SIDE + y - 11.0
            );
            write(&mut out, name, (Cut::Roman, 15.0), [x + 25.0, y], 1.0);
        }
        let length_m = [1000.0, 500.0, 200.0, 100.0, 50.0]
            .into_iter()
            .find(|length_m| length_m * self.scale < 220.0)
            .unwrap_or(20.0);
        for part in 0..4 {
            let width = 0.25 * length_m * self.scale;
            add!(
                &mut out,
                "<rect x=\"{:.1}\" y=\"{}\" width=\"{width:.1}\" height=\"5\" fill=\"{}\" stroke=\"{INK}\" stroke-width=\"0.7\"/>\n",
                715.0 + f64::from(part) * width,
                SIDE + 50.0,
                [INK, PAPER][part as usize % 2]
            );
        }
        write(&mut out, "0", (Cut::Roman, 14.0), [715.0, 74.0], 0.0);
        write(
            &mut out,
            &format!("{length_m} m"),
            (Cut::Roman, 14.0),
            [715.0 + length_m * self.scale, 74.0],
            0.0,
        );
        write(&mut out, "N", (Cut::Roman, 15.0), [985.0, 38.0], 0.0);
        Trace::default()
            .ring(
                &[[985.0, 43.0], [993.0, 82.0], [985.0, 73.0], [977.0, 82.0]]
                    .map(|[x, y]| [x, SIDE + y]),
            )
            .fill(&mut out, INK);
        for (off, width) in [(0.0, 0.8), (5.0, 2.0)] {
            Trace::default()
                .ring(&[
                    [-off, -off],
                    [SIDE + off, -off],
                    [SIDE + off, SIDE + off],
                    [-off, SIDE + off],
                ])
                .stroke(&mut out, INK, width, "");
        }
        out
    }

    pub fn draw<'f>(&self, title: &str, trees: &[Plant], fonts: &'f Fonts) -> Picture<'f> {
        let size = [SIDE + 2.0 * MARGIN, SIDE + 2.0 * MARGIN + FOOT - 10.0];
        let mut transcript = String::new();
        let mut out = format!(
            "<rect x=\"-{MARGIN}\" y=\"-{MARGIN}\" width=\"{}\" height=\"{}\" fill=\"{PAPER}\"/>\n",
            size[0], size[1]
        );
        add!(
            &mut out,
            "<clipPath id=\"sheet\"><rect width=\"{SIDE}\" height=\"{SIDE}\"/></clipPath>\n"
        );
        let leafy = r##"fill="#b4bf8c" stroke="#76835a" stroke-width="0.35""##;
        for (name, more, content) in [
            ("ground", "", self.ground()),
            ("lots", "", self.lots(false)),
            ("streets", "", self.streets() + &self.lots(true)),
            ("trees", leafy, self.trees(trees)),
            ("buildings", "", self.buildings()),
        ] {
            out += &layer(name, &format!(r#"clip-path="url(#sheet)" {more}"#), &content);
        }
        out += &layer("frame", "", &self.furniture(title, fonts, &mut transcript));
        Picture::new([-MARGIN; 2], size, [out, transcript], fonts)
    }
}
