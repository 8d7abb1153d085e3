//! Realms, borders, roads and the symbols of settlements.

use super::Style;
use super::page::Page;
use crate::svg::{Trace, add, hex};
use crate::symbols;
use landwright_core::Point;
use landwright_geometry::line::{densified, rounded};
use landwright_society::territory::Territories;
use landwright_society::{Rank, RoadKind, Site, SiteKind, SurfaceKind};

pub const ROADS: [RoadKind; 4] =
    [RoadKind::Sea, RoadKind::Track, RoadKind::Road, RoadKind::Highway];

type Lines = Vec<Vec<Point>>;

pub struct Network {
    /// Each realm's rings, which run on under the sea.
    realms: Vec<Lines>,
    borders: Lines,
    provinces: Lines,
    /// In the order of [`ROADS`].
    roads: [Lines; 4],
}

impl Network {
    pub fn trace(page: &Page) -> Self {
        let (society, cells) = (page.design.society, page.design.survey.cells);
        let realms = Territories::new(cells, society.realms.len(), |cell| {
            Some(society.province_at(cell)?.realm)
        });
        let provinces = || {
            let all = Territories::new(cells, society.provinces.len(), |cell| {
                society.province_at(cell).map(|_| society.province_of[cell] as usize)
            });
            all.borders(|a, b| society.provinces[a].realm == society.provinces[b].realm)
        };
        let shown = |lines: Lines| {
            lines.iter().flat_map(|line| page.visible(&page.line(&rounded(line, false)))).collect()
        };
        // Far beyond a regional sheet, a ring may as well run along its side.
        let ring = |ring: &Vec<Point>| {
            page.line(&rounded(&densified(ring, 4.0 * cells.spacing_m()), true))
                .iter()
                .map(|at| [0, 1].map(|axis| at[axis].clamp(-2e3, page.size[axis] + 2e3)))
                .collect()
        };
        let roads = |kind: RoadKind| {
            let stretches = society
                .stretches
                .iter()
                .filter(|stretch| stretch.kind == kind && (page.is_regional || !stretch.is_minor));
            stretches
                .flat_map(|stretch| {
                    page.visible(
                        &page.line(
                            &stretch
                                .vertices
                                .iter()
                                .map(|vertex| vertex.position_m)
                                .collect::<Vec<_>>(),
                        ),
                    )
                })
                .collect()
        };
        Self {
            realms: (0..society.realms.len())
                .map(|realm| realms.polygons(realm).iter().flatten().map(ring).collect())
                .collect(),
            borders: shown(realms.borders(|_, _| true)),
            provinces: if page.design.style == Style::Fantasy {
                Vec::new()
            } else {
                shown(provinces())
            },
            roads: ROADS.map(roads),
        }
    }

    /// Each with how much a label minds crossing it.
    pub fn lines(&self) -> impl Iterator<Item = (&[Point], u8)> {
        self.roads.iter().flatten().chain(&self.borders).map(|line| (&line[..], 1))
    }

    /// A tint, and a deeper band inside the border, as a colourist would lay them.
    pub fn draw_realms(&self, page: &Page) -> String {
        let (tint, band) = [(0.0, 0.5), (0.2, 0.55), (0.72, 0.9)][page.design.style as usize];
        let mut out = String::new();
        for (realm, rings) in page
            .design
            .society
            .realms
            .iter()
            .zip(&self.realms)
            .filter(|(_, rings)| !rings.is_empty())
        {
            let (id, colour, outline) = (realm.id, hex(realm.colour), Trace::of_rings(rings));
            let deeper = hex(realm.colour.map(|channel| (u32::from(channel).pow(2) / 275) as u8));
            add!(
                &mut out,
                r#"<clipPath id="inside-{id}"><path d="{}"/></clipPath><g id="realm-{id}" clip-path="url(#inside-{id})">"#,
                outline.0
            );
            outline.paint(&mut out, format_args!(r#"fill="{colour}" fill-opacity="{tint}""#));
            // Only the borders that come near it can show inside it.
            let ends = |axis: usize| {
                let all = rings.iter().flatten().map(|at| at[axis]);
                all.clone().fold(f64::MAX, f64::min) - 17.0..=all.fold(f64::MIN, f64::max) + 17.0
            };
            let (across, down) = (ends(0), ends(1));
            let is_near = |line: &&Vec<Point>| {
                line.iter().any(|[x, y]| across.contains(x) && down.contains(y))
            };
            let borders =
                Trace::of_lines(&Vec::from_iter(self.borders.iter().filter(is_near).cloned()));
            for width in [17.0, 9.0].map(|width| width * page.sign_scale()) {
                borders.stroke(
                    &mut out,
                    &deeper,
                    width,
                    &format!(r#"stroke-opacity="{:.2}""#, 0.45 * band),
                );
            }
            out += "</g>\n";
        }
        out
    }

    pub fn draw_borders(&self, page: &Page) -> String {
        let mut out = String::new();
        if page.design.style != Style::Fantasy {
            border(&mut out, page, &Trace::of_lines(&self.provinces), false);
        }
        border(&mut out, page, &Trace::of_lines(&self.borders), true);
        out
    }

    pub fn draw_roads(&self, page: &Page) -> String {
        let mut out = String::new();
        ROADS
            .into_iter()
            .zip(&self.roads)
            .for_each(|(kind, lines)| road(&mut out, page, &Trace::of_lines(lines), kind));
        out
    }
}

pub fn border(out: &mut String, page: &Page, trace: &Trace, is_realms: bool) {
    let (width, more) = match (is_realms, page.design.style) {
        (true, Style::Fantasy) => (1.9, r#"stroke-dasharray="0.1 4.2""#),
        (true, _) => (1.15, r#"stroke-dasharray="6 3.2 0.2 3.2""#),
        (false, _) => (1.2, r#"stroke-dasharray="0.1 2.8" stroke-opacity="0.85""#),
    };
    trace.stroke(out, page.theme.border, width, more);
}

pub fn road(out: &mut String, page: &Page, trace: &Trace, kind: RoadKind) {
    let theme = page.theme;
    match (kind, page.design.style) {
        (RoadKind::Sea, _) => trace.stroke(
            out,
            theme.water_text,
            0.8,
            r#"stroke-dasharray="5 5" stroke-opacity="0.6""#,
        ),
        (RoadKind::Highway, Style::Engraved) => {
            trace.stroke(out, theme.road, 3.0, r#"stroke-linecap="butt""#);
            trace.stroke(out, theme.ground, 1.7, "");
        }
        (RoadKind::Highway, _) => trace.stroke(out, theme.road, 1.7, ""),
        (RoadKind::Road, Style::Fantasy) => {
            trace.stroke(out, theme.road, 1.2, r#"stroke-dasharray="5.5 3""#)
        }
        (RoadKind::Road, _) => trace.stroke(out, theme.road, 0.95, ""),
        (RoadKind::Track, Style::Political) => trace.stroke(out, "#7d6a5c", 0.55, ""),
        (RoadKind::Track, _) => trace.stroke(out, theme.road, 0.7, r#"stroke-dasharray="2.2 2.4""#),
    }
}

pub fn definitions(page: &Page) -> String {
    let (theme, mut out) = (page.theme, String::new());
    for rank in Rank::ALL.into_iter().chain([Rank::Hamlet]) {
        add!(&mut out, "<g id=\"sign-{rank}\" transform=\"scale({})\">", page.sign_scale());
        symbols::settlement(
            &mut out,
            rank,
            page.design.style == Style::Fantasy,
            [theme.ink, "#fbf5e4", theme.accent],
        );
        out += "</g>\n";
    }
    for kind in SiteKind::ALL {
        add!(&mut out, "<g id=\"sign-{kind}\">");
        symbols::site(&mut out, kind, [theme.ink, "#fbf5e4"]);
        out += "</g>\n";
    }
    out
}

pub fn draw_sites(page: &Page, shown: &[&Site]) -> String {
    let sign = |site: &&Site| {
        let [x, y] = page.point(site.position_m);
        format!(
            "<use id=\"{}\" xlink:href=\"#sign-{}\" x=\"{x:.1}\" y=\"{y:.1}\"/>\n",
            site.key(),
            site.kind
        )
    };
    shown.iter().map(sign).collect()
}

/// `shown` are indices among the settlements.
pub fn draw_settlements(page: &Page, shown: &[usize]) -> String {
    let mut out = String::new();
    for settlement in shown.iter().map(|&index| &page.design.society.settlements[index]) {
        let [x, y] = page.point(settlement.position_m);
        add!(
            &mut out,
            "<use id=\"settlement-{}\" xlink:href=\"#sign-{}\" x=\"{x:.1}\" y=\"{y:.1}\"/>\n",
            settlement.id,
            settlement.rank
        );
    }
    out
}

/// Whether a realm rules the land at a point.
pub fn rules(page: &Page, realm: u64, at: Point) -> bool {
    let owner = page
        .design
        .survey
        .cells
        .under(page.position_m(at))
        .and_then(|cell| page.design.society.realm_at(cell));
    page.surface(at) == SurfaceKind::Land && owner.is_some_and(|owner| owner.id == realm)
}
