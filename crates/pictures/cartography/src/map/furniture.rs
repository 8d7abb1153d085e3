//! What surrounds the map: its frame, title, legend, scale and north.

use super::lettering::{level, transcribe};
use super::page::Page;
use super::people::{self, ROADS};
use super::placing::Layout;
use super::water::MapWater;
use super::{Style, graticule};
use crate::fonts::{Cut, Typesetting};
use crate::svg::{Trace, add, hex};
use crate::symbols::rose;
use landwright_core::Point;
use landwright_core::lengths::{FOOT_M, MILE_M};
use landwright_society::{Rank, RoadKind, SiteKind};

const ROSE: f64 = 58.0;

pub fn title(page: &Page) -> String {
    let (design, [_, extent_m]) = (page.design, page.design.survey.cells.0.bounds_m());
    let is_whole = design.society.planet.is_none_or(|planet| planet.is_whole())
        && (0..2).all(|axis| page.size[axis] > 0.7 * extent_m[axis] * page.units_per_metre);
    let greatest = design
        .society
        .settlements
        .iter()
        .find(|settlement| !is_whole && page.holds(page.point(settlement.position_m), 0.0));
    let regional = greatest
        .map(|town| town.name.text())
        .filter(|name| !name.is_empty())
        .map(|name| format!("The Country about {name}"));
    design.title.map(String::from).or(regional).unwrap_or_else(|| design.society.name.text().into())
}

/// In the corner of the sea that is most open, if any has room.
pub fn place_rose(page: &Page, water: &MapWater, layout: &mut Layout) -> Option<Point> {
    let inset = ROSE + 46.0;
    let corners = [[1, 1], [0, 1], [1, 0], [0, 0]].map(|corner| {
        [0, 1].map(|axis| if corner[axis] == 0 { inset } else { page.size[axis] - inset })
    });
    let [x, y] = corners
        .into_iter()
        .rev()
        .max_by(|&a, &b| page.read(&water.offshore, a).total_cmp(&page.read(&water.offshore, b)))?;
    let bounds = [[x - ROSE, y - ROSE - 24.0], [x + ROSE, y + ROSE]];
    let has_room = page.design.style != Style::Political
        && page.holds([x, y], ROSE + 30.0)
        && page.read(&water.offshore, [x, y]) > ROSE + 26.0;
    has_room.then(|| {
        layout.add_symbol(bounds);
        [x, y]
    })
}

/// Draws into the margins.
struct Pen<'a> {
    page: &'a Page<'a>,
    out: String,
    transcript: &'a mut String,
}

pub fn draw(page: &Page, title: &str, rose_at: Option<Point>, transcript: &mut String) -> String {
    let ([left, _], [width, _]) = page.sheet();
    let (mut pen, foot, right) =
        (Pen { page, out: String::new(), transcript }, page.size[1], left + width - 56.0);
    pen.frame();
    pen.title(title);
    pen.legend([left + 56.0, foot + 62.0]);
    pen.scale([right - if rose_at.is_some() { 20.0 } else { 84.0 }, foot + 76.0]);
    let ([x, y], radius, points) =
        rose_at.map_or(([right - 24.0, foot + 84.0], 22.0, 4), |at| (at, ROSE, 16));
    rose(&mut pen.out, [x, y], radius, points, [page.theme.ink, "#fbf5e4", page.theme.accent]);
    pen.write(&pen.set("N", Cut::Capitals, 9.0 + 0.15 * radius), [x, y - radius - 5.0]);
    pen.out
}

impl Pen<'_> {
    fn set(&self, text: &str, cut: Cut, size: f64) -> Typesetting {
        self.page.design.fonts.set(text, cut, size, 0.0)
    }

    fn write(&mut self, setting: &Typesetting, at: Point) {
        level(
            &mut self.out,
            self.page.design.fonts,
            setting,
            at,
            &format!(r#"fill="{}""#, self.page.theme.ink),
        );
        transcribe(self.transcript, self.page.design.fonts, setting, at);
    }

    /// So far outside the map.
    fn border(&mut self, outset: f64, colour: &str, width: f64, more: &str) {
        let ([east, south], near) = (self.page.size.map(|side| side + outset), -outset);
        let more = format!(r#"stroke-linejoin="miter" stroke-linecap="butt" {more}"#);
        Trace::default().ring(&[[near, near], [east, near], [east, south], [near, south]]).stroke(
            &mut self.out,
            colour,
            width,
            &more,
        );
    }

    fn frame(&mut self) {
        let (page, ink) = (self.page, self.page.theme.ink);
        self.border(0.0, ink, 1.1, "");
        if page.design.style != Style::Political {
            self.border(2.6, ink, 2.4, r#"stroke-dasharray="28 28""#);
            self.border(5.2, ink, 0.7, "");
        }
        let outer = if page.design.style == Style::Fantasy { 12.0 } else { 25.0 };
        self.border(outer, ink, if page.design.style == Style::Political { 1.4 } else { 3.0 }, "");
        self.border(outer + 4.0, ink, 0.6, "");
        for rule in graticule::rules(page) {
            let setting = self.set(&rule.text, Cut::Roman, 10.5);
            let [first, last] = [rule.line[0], rule.line[rule.line.len() - 1]];
            let along = usize::from(!rule.is_meridian);
            for (end, outward) in [(first, -1.0), (last, 1.0)]
                .into_iter()
                .filter(|(end, _)| (30.0..page.size[along] - 30.0).contains(&end[along]))
            {
                let [x, y] = if rule.is_meridian {
                    [end[0], end[1] + 14.5 * outward + 3.5]
                } else {
                    [end[0] + 14.5 * outward + 3.5, end[1]]
                };
                let turn = if rule.is_meridian {
                    String::new()
                } else {
                    format!(r#" transform="rotate(-90 {x:.1} {y:.1})""#)
                };
                level(
                    &mut self.out,
                    page.design.fonts,
                    &setting,
                    [x, y],
                    &format!(r#"fill="{ink}"{turn}"#),
                );
                transcribe(
                    self.transcript,
                    page.design.fonts,
                    &Typesetting { size: 4.0, ..setting.clone() },
                    [x, y],
                );
            }
        }
    }

    fn title(&mut self, title: &str) {
        let (fonts, room, ink) =
            (self.page.design.fonts, self.page.sheet().1[0] - 420.0, self.page.theme.ink);
        let size = 46.0 * (room / fonts.set(title, Cut::Capitals, 46.0, 0.16).width).min(1.0);
        let setting = fonts.set(title, Cut::Capitals, size, 0.16);
        let middle = 0.5 * self.page.size[0];
        let baseline = if self.page.design.style == Style::Fantasy { -46.0 } else { -54.0 };
        self.write(&setting, [middle + 0.5 * setting.spacing, baseline]);
        for side in [-1.0, 1.0].into_iter().filter(|_| !title.is_empty()) {
            let at = |out: f64, up: f64| {
                [middle + side * (0.5 * setting.width + 22.0 + out), baseline - 0.25 * size - up]
            };
            Trace::default()
                .ring(&[at(0.0, 0.0), at(6.0, 4.0), at(12.0, 0.0), at(6.0, -4.0)])
                .fill(&mut self.out, self.page.theme.accent);
            Trace::default()
                .ring(&[at(18.0, 0.0), at(30.0, 1.3), at(130.0, 0.0), at(30.0, -1.3)])
                .fill(&mut self.out, ink);
        }
    }

    /// In two rows, from the left end of the first.
    fn legend(&mut self, [left, top]: Point) {
        let (page, society) = (self.page, self.page.design.society);
        let mut entries: Vec<(&str, String)> = Vec::new();
        for (rank, text) in Rank::ALL
            .into_iter()
            .chain([Rank::Hamlet])
            .zip(["Capital", "Town", "Village", "Hamlet"])
            .take(if page.is_world_map() { 2 } else { 4 })
            .filter(|(rank, _)| {
                society
                    .settlements
                    .iter()
                    .any(|own| own.rank == *rank && (page.is_regional || !own.is_minor()))
            })
        {
            entries.push((text, format!("<use xlink:href=\"#sign-{rank}\" x=\"16\"/>")));
        }
        for (kind, text) in SiteKind::ALL.into_iter().zip(["Ruin", "Cave"]) {
            if society
                .sites
                .iter()
                .any(|site| site.kind == kind && (site.is_edited || !page.is_world_map()))
            {
                entries.push((text, format!("<use xlink:href=\"#sign-{kind}\" x=\"16\"/>")));
            }
        }
        let sample = std::mem::take(Trace::default().line(&[[0.0, 0.0], [32.0, 0.0]]));
        let mut line = |text: &'static str, draw: &dyn Fn(&mut String)| {
            let mut drawing = String::new();
            draw(&mut drawing);
            entries.push((text, drawing));
        };
        line("River", &|out| {
            Trace::default()
                .ring(&[[0.0, 0.0], [32.0, -1.2], [32.0, 1.2]])
                .fill(out, page.theme.river)
        });
        for kind in ROADS
            .into_iter()
            .rev()
            .filter(|&kind| society.roads.iter().any(|road| road.kind == kind))
        {
            let text = match kind {
                RoadKind::Highway => "Highway",
                RoadKind::Road => "Road",
                RoadKind::Track => "Track",
                RoadKind::Sea => "Sea lane",
            };
            line(text, &|out| people::road(out, page, &sample, kind));
        }
        for (text, is_realms) in [("Realm", true), ("Province", false)] {
            if society.realms.len() > 1 && (is_realms || page.design.style != Style::Fantasy) {
                line(text, &|out| people::border(out, page, &sample, is_realms));
            }
        }
        for (index, (text, drawing)) in entries.into_iter().enumerate() {
            let [x, y] = [left + 122.0 * (index / 2) as f64, top + 28.0 * (index % 2) as f64];
            let setting = self.set(text, Cut::Italic, 15.0);
            add!(&mut self.out, "<g transform=\"translate({x} {y})\">{drawing}</g>\n");
            self.write(&setting, [x + 42.0 + 0.5 * setting.width, y + 4.5]);
        }
    }

    /// A bar of a round length, from its right end.
    fn scale(&mut self, [right, y]: Point) {
        const LONGEST: f64 = 280.0;
        let (page, most_m) = (self.page, LONGEST / self.page.units_per_metre);
        let units = if page.design.uses_miles {
            [(MILE_M, "Miles"), (FOOT_M, "Feet")]
        } else {
            [(1000.0, "Kilometres"), (1.0, "Metres")]
        };
        let (unit_m, name) = units[usize::from(most_m < 2.0 * units[0].0)];
        let lengths = (-6..9).flat_map(|power| {
            [(1.0, 4), (2.0, 4), (3.0, 3), (4.0, 4), (5.0, 5)]
                .map(|(digit, parts)| (digit * libm::exp10(power.into()), parts))
        });
        let (length, parts) =
            lengths.take_while(|(length, _)| length * unit_m <= most_m).last().unwrap_or((1.0, 1));
        let width = length * unit_m * page.units_per_metre;
        for part in 0..=parts {
            let [from, to] = [part, part + 1]
                .map(|part| right - width + width * f64::from(part) / f64::from(parts));
            let fill = if part % 2 == 0 { page.theme.ink.into() } else { hex(page.theme.paper) };
            if part < parts {
                let paint =
                    format!(r#"fill="{fill}" stroke="{}" stroke-width="0.8""#, page.theme.ink);
                Trace::default()
                    .ring(&[[from, y - 2.5], [to, y - 2.5], [to, y + 2.5], [from, y + 2.5]])
                    .paint(&mut self.out, paint);
            }
            let number = (length * f64::from(part) / f64::from(parts) * 1e8).round() / 1e8;
            self.write(&self.set(&number.to_string(), Cut::Roman, 13.0), [from, y - 9.0]);
        }
        self.write(&self.set(name, Cut::Italic, 15.0), [right - 0.5 * width, y + 22.0]);
    }
}
