//! The numbers and the names on a plan. Each takes the first room that it finds, and none touches another.

use super::{SIDE, TownSheet};
use crate::Fonts;
use crate::fonts::{Cut, Typesetting};
use crate::lines::{averaged, paced};
use crate::map::lettering::{level, transcribe};
use crate::svg::{Trace, add, escaped};
use landwright_core::Point;
use landwright_geometry::line::{between, distance, length};
use landwright_towns::{Kind, Street};

/// The radius of a number's disc.
pub const DISC: f64 = 8.0;

/// The size of a street's name, and the most that a plan has.
const STREET_SIZE: f64 = 9.5;
const MOST_STREETS: usize = 36;

/// Roads that leave the sheet within this distance of each other share a label.
const SAME_EXIT: f64 = 30.0;

pub struct Pen<'a> {
    pub sheet: &'a TownSheet<'a>,
    pub fonts: &'a Fonts<'a>,
    pub transcript: String,
    /// Discs that cover all that is written, each with its radius.
    taken: Vec<(Point, f64)>,
}

impl<'a> Pen<'a> {
    pub fn new(sheet: &'a TownSheet<'a>, fonts: &'a Fonts<'a>) -> Self {
        Self { sheet, fonts, transcript: String::new(), taken: Vec::new() }
    }

    /// With the middle of its baseline at a point.
    pub fn write(&mut self, out: &mut String, setting: &Typesetting, at: Point, paint: &str) {
        level(out, self.fonts, setting, at, paint);
        transcribe(&mut self.transcript, self.fonts, setting, at);
    }

    pub fn number(&mut self, out: &mut String, number: usize, [x, y]: Point) {
        let inks = &self.sheet.inks;
        add!(
            out,
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{DISC}\" fill=\"#fffdf4\" stroke=\"{}\" stroke-width=\"1.3\"/>\n",
            inks.accent
        );
        level(
            out,
            self.fonts,
            &self.fonts.set(&number.to_string(), Cut::Roman, 11.5, 0.0),
            [x, y + 3.4],
            &format!(r#"fill="{}""#, inks.ink),
        );
    }

    fn haloed(&self, colour: &str) -> String {
        format!(
            r#"fill="{colour}" stroke="{}" stroke-width="3.4" stroke-linejoin="round" stroke-opacity="0.95" paint-order="stroke""#,
            self.sheet.inks.paving
        )
    }

    /// Takes the room around a line, if all of it is free.
    fn take(&mut self, line: &[Point], radius: f64) -> bool {
        let discs = [&paced(line, radius)[..], &line[line.len() - 1..]].concat();
        let is_free = |&at: &Point| {
            at.iter().all(|at| (radius..SIDE - radius).contains(at))
                && self.taken.iter().all(|&(other, reach)| distance(at, other) > radius + reach)
        };
        let has_room = discs.iter().all(is_free);
        self.taken.extend(discs.into_iter().filter(|_| has_room).map(|at| (at, radius)));
        has_room
    }

    /// The nearest room to a point for something level, which reaches `half` to each side.
    fn room(&mut self, [x, y]: Point, half: f64, radius: f64) -> Option<Point> {
        let places = (0..60).map(|step| {
            let ((sin, cos), out) =
                (libm::sincos(2.4 * f64::from(step) + 1.5), 1.1 * radius * f64::from(step).sqrt());
            [
                (x + out * cos).clamp(
                    half + radius + 1.0,
                    (SIDE - half - radius - 1.0).max(half + radius + 1.0),
                ),
                (y + out * sin).clamp(radius + 1.0, SIDE - radius - 1.0),
            ]
        });
        places.into_iter().find(|&[x, y]| self.take(&[[x - half, y], [x + half, y]], radius))
    }

    fn level_near(&mut self, out: &mut String, setting: &Typesetting, at: Point, colour: &str) {
        if let Some([x, y]) = self.room(at, 0.5 * setting.width, 0.62 * setting.size) {
            self.write(out, setting, [x, y + 0.3 * setting.size], &self.haloed(colour));
        }
    }

    /// Where each road leaves the sheet, with the places that it leads to.
    fn exits(&self) -> Vec<(Point, Vec<&'a str>)> {
        let (sheet, mut all) = (self.sheet, Vec::<(Point, Vec<&str>)>::new());
        for exit in sheet.town.exits.iter().filter(|exit| !exit.to.is_empty()) {
            let Some(pair) = exit.line.windows(2).find(|pair| !sheet.shows(pair[1], 0.0)) else {
                continue;
            };
            let inside = (0..=100)
                .map(|step| between(pair[0].into(), pair[1].into(), f64::from(step) / 100.0))
                .take_while(|&at| sheet.shows(at, 0.0));
            let at = sheet.place(inside.last().unwrap_or(pair[0].into()));
            // The town's own street may leave a little aside from the country's line.
            let streets = sheet
                .town
                .streets
                .iter()
                .filter(|street| street.kind == Kind::Main)
                .flat_map(|street| street.pieces());
            let leaving = streets.filter(|(piece, _)| {
                sheet.shows(piece.from.position_m, 0.0) != sheet.shows(piece.to.position_m, 0.0)
            });
            let near = leaving
                .map(|(piece, _)| sheet.place(piece.from.position_m))
                .filter(|&own| distance(own, at) < 0.3 * SIDE);
            let at =
                near.min_by(|&a, &b| distance(a, at).total_cmp(&distance(b, at))).unwrap_or(at);
            match all.iter_mut().find(|(other, _)| distance(*other, at) < SAME_EXIT) {
                Some((_, names)) => names.push(&exit.to),
                None => all.push((at, vec![&exit.to])),
            }
        }
        all
    }

    /// Along the straightest free stretch near its middle. Returns whether it found any.
    fn name_street(&mut self, out: &mut String, (number, street): (usize, &Street)) -> bool {
        const STEP: f64 = 4.0;
        let line = self
            .sheet
            .placed(&Vec::from_iter(street.vertices.iter().map(|vertex| vertex.position_m)));
        let setting = self.fonts.set(&street.name, Cut::Italic, STREET_SIZE, 0.03);
        let (line, steps) = (paced(&line, STEP), (setting.width / STEP) as usize + 4);
        let line = if line.len() > steps { averaged(&line, 2) } else { return false };
        let mut stretches = Vec::from_iter(line.windows(steps).enumerate().step_by(2));
        stretches.retain(|(_, own)| distance(own[0], own[steps - 1]) > 0.97 * length(own));
        stretches.sort_by_key(|(start, _)| start.abs_diff((line.len() - steps) * 2 / 5));
        let Some((_, stretch)) =
            stretches.into_iter().find(|(_, own)| self.take(own, 0.6 * STREET_SIZE))
        else {
            return false;
        };
        let mut path = stretch.to_vec();
        if path[0][0] > path[steps - 1][0] {
            path.reverse();
        }
        let baseline = crate::lines::offset(&path, |_| 0.28 * STREET_SIZE);
        add!(
            out,
            "<defs><path id=\"street-{number}\" d=\"{}\"/></defs>",
            Trace::smooth(&baseline).0
        );
        add!(
            out,
            "<text {} text-anchor=\"middle\" {}><textPath xlink:href=\"#street-{number}\" startOffset=\"50%\">{}</textPath></text>\n",
            self.haloed(self.sheet.inks.ink),
            self.fonts.attributes(&setting),
            escaped(&street.name)
        );
        transcribe(
            &mut self.transcript,
            self.fonts,
            &Typesetting { size: 3.0, ..setting },
            path[steps / 2],
        );
        true
    }

    pub fn labels(&mut self, has_key: bool) -> String {
        let (mut out, TownSheet { town, inks, scale, .. }) = (String::new(), self.sheet);
        for (number, place) in (1..).zip(&town.places).filter(|_| has_key) {
            // A disc would hide a small building.
            let at @ [x, y] = self.sheet.place(place.at);
            let beside = self.room([x + 0.9 * DISC, y - 1.4 * DISC], 0.0, DISC + 0.5).unwrap_or(at);
            Trace::default().line(&[at, beside]).stroke(&mut out, inks.accent, 1.6, "");
            self.number(&mut out, number, beside);
        }
        for (at, names) in self.exits() {
            let setting = self.fonts.set(
                &format!("to {}", names[..names.len().min(3)].join(", ")),
                Cut::Italic,
                14.0,
                0.0,
            );
            self.level_near(&mut out, &setting, at, inks.ink);
        }
        for district in &town.districts {
            let setting = self.fonts.set(&district.name, Cut::Capitals, 15.0, 0.1);
            self.level_near(
                &mut out,
                &setting,
                self.sheet.place(district.at),
                inks.style.theme().realm_text,
            );
        }
        // A name that is much wider than its street would hide the houses.
        let mut streets = Vec::from_iter(town.streets.iter().enumerate().filter(|(_, own)| {
            own.kind <= Kind::Quay || own.kind.width_m() * scale > 0.55 * STREET_SIZE
        }));
        streets.sort_by_key(|(_, street)| (street.kind, std::cmp::Reverse(street.vertices.len())));
        streets
            .into_iter()
            .filter(|&street| self.name_street(&mut out, street))
            .take(MOST_STREETS)
            .for_each(drop);
        out
    }
}
