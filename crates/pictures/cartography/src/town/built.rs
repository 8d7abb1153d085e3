//! What a town has built, from above.

use super::TownSheet;
use crate::svg::{Trace, add};
use glam::DVec2;
use landwright_core::{Point, Segment};
use landwright_towns::buildings::{Building, Style};
use landwright_towns::{Kind, WALL_M, Zone};

const TIMBER: &str = "#a9855a";

/// The half of a roof that faces away from the north-west. A flat roof has a stair's head instead.
fn shaded([a, b, c, d]: [DVec2; 4], is_flat: bool) -> Vec<DVec2> {
    if is_flat {
        return [(0.55, 0.5), (0.92, 0.5), (0.92, 0.92), (0.55, 0.92)]
            .map(|(x, y)| a + x * (b - a) + y * (d - a))
            .into();
    }
    let [a, b, c, d] = if a.distance(b) >= a.distance(d) { [a, b, c, d] } else { [b, c, d, a] };
    let ridge = [a.midpoint(d), b.midpoint(c)];
    if (a - d).dot(DVec2::new(1.0, -1.0)) > 0.0 {
        vec![a, b, ridge[1], ridge[0]]
    } else {
        vec![ridge[0], ridge[1], c, d]
    }
}

impl TownSheet<'_> {
    fn outlined(&self, out: &mut String, trace: &Trace, colour: &str) {
        trace.paint(
            out,
            format_args!(
                r#"fill="{colour}" stroke="{}" stroke-width="{:.2}""#,
                self.inks.ink,
                self.fine(0.45, 0.7)
            ),
        );
    }

    fn shadow(&self, out: &mut String, trace: &Trace, reach_m: f64) {
        let off = reach_m * self.scale;
        trace.paint(
            out,
            format_args!(
                r#"fill="{}" fill-opacity="0.28" transform="translate({off:.2} {off:.2})""#,
                self.inks.ink
            ),
        );
    }

    pub(super) fn lots(&self) -> String {
        let (mut out, town) = (String::new(), self.town);
        let yards = self
            .rings(town.lots.iter().filter(|lot| lot.zone != Zone::Square).map(|lot| &lot.ring));
        yards.paint(
            &mut out,
            format_args!(
                r##"fill="{}" stroke="#857a55" stroke-opacity="0.7" stroke-width="{:.2}""##,
                self.inks.yards,
                self.fine(0.3, 0.45)
            ),
        );
        self.rings([&town.castle.ring].into_iter()).fill(&mut out, self.inks.paving);
        out
    }

    pub(super) fn streets(&self) -> String {
        let (mut out, town, paving) = (String::new(), self.town, self.inks.paving);
        let ends = |piece: &Segment| self.placed(&[piece.from.position_m, piece.to.position_m]);
        let pieces = |kind: Kind, are_bridges: bool| {
            let own = town
                .streets
                .iter()
                .filter(|street| street.kind == kind)
                .flat_map(|street| street.pieces());
            let country =
                town.approaches.iter().filter(|_| kind == Kind::Main && !are_bridges).map(ends);
            Trace::of_lines(&Vec::from_iter(
                own.filter(|(_, is_bridge)| *is_bridge || !are_bridges)
                    .map(|(piece, _)| ends(&piece))
                    .chain(country),
            ))
        };
        for (are_bridges, colour, wider, cap) in [
            (false, "#8d7c60", 0.9, ""),
            (true, self.inks.ink, 2.8, r#"stroke-linecap="butt""#),
            (false, paving, 0.0, ""),
        ] {
            for kind in [Kind::Lane, Kind::Street, Kind::Quay, Kind::Main] {
                pieces(kind, are_bridges).stroke(
                    &mut out,
                    colour,
                    kind.width_m() * self.scale + wider,
                    cap,
                );
            }
        }
        let squares = self
            .rings(town.lots.iter().filter(|lot| lot.zone == Zone::Square).map(|lot| &lot.ring));
        squares.paint(
            &mut out,
            format_args!(
                r#"fill="{paving}" stroke="{paving}" stroke-width="{:.2}""#,
                1.2 + self.scale
            ),
        );
        out
    }

    pub(super) fn harbour(&self) -> String {
        let (mut out, harbour, ink) = (String::new(), &self.town.harbour, self.inks.ink);
        let aprons = self.rings(harbour.aprons.iter());
        aprons.paint(
            &mut out,
            format_args!(r#"fill="{0}" stroke="{0}" stroke-width="1.2""#, self.inks.paving),
        );
        Trace::of_lines(&Vec::from_iter(
            harbour.aprons.iter().map(|apron| self.placed(&apron[2..])),
        ))
        .stroke(&mut out, ink, self.fine(1.4, 1.8), "");
        self.outlined(&mut out, &self.rings(harbour.piers.iter()), TIMBER);
        let hulls = self.rings(harbour.ships.iter().map(|ship| ship.hull()));
        self.shadow(&mut out, &hulls, 1.0);
        self.outlined(&mut out, &hulls, "#8a6340");
        let sails = harbour.ships.iter().filter(|ship| ship.length_m > 10.0).flat_map(|ship| {
            let sail = move |along: f64| {
                [(0.0, -0.27), (0.08, -0.13), (0.1, 0.0), (0.08, 0.13), (0.0, 0.27)].map(
                    |(x, y)| ship.at + ship.length_m * ship.ahead.rotate(DVec2::new(along + x, y)),
                )
            };
            [-0.2, 0.12].map(sail)
        });
        self.outlined(&mut out, &self.rings(sails), "#fbf6e8");
        out
    }

    pub(super) fn walls(&self) -> String {
        let (mut out, inks) = (String::new(), &self.inks);
        let width = (WALL_M * self.scale).max(2.4);
        for defences in self.town.defences() {
            let walls = Trace::of_lines(&Vec::from_iter(
                defences.walls.iter().map(|line| self.placed(line)),
            ));
            walls.stroke(&mut out, inks.ink, width + 1.2, r#"stroke-linecap="butt""#);
            walls.stroke(&mut out, inks.masonry, width - 0.4, r#"stroke-linecap="butt""#);
            let gates = Trace::of_lines(&Vec::from_iter(
                defences.gates.iter().map(|gate| self.placed(&gate.0)),
            ));
            gates.stroke(
                &mut out,
                inks.ink,
                0.5 * width,
                r#"stroke-linecap="butt" stroke-dasharray="1.4 1.2""#,
            );
            for tower in &defences.towers {
                let ([x, y], radius) =
                    (self.place(tower.at), (tower.radius_m * self.scale).max(3.0));
                add!(
                    &mut out,
                    "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"{}\" stroke=\"{}\" stroke-width=\"0.9\"/>\n",
                    inks.masonry,
                    inks.ink
                );
            }
        }
        out
    }

    /// A temple's dome, a keep's turrets or a windmill's sails.
    fn ornament(&self, out: &mut String, building: &Building, zone: Zone) {
        let [a, b, c, d] = building.footprint;
        let (width_m, mut disc) = (a.distance(b), |at: DVec2, radius_m: f64| {
            let [x, y]: Point = self.place(at);
            add!(
                out,
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{:.1}\" fill=\"{}\" stroke=\"{}\" stroke-width=\"0.6\"/>\n",
                radius_m * self.scale,
                self.inks.roof(zone)[0],
                self.inks.ink
            );
        });
        match zone {
            Zone::Keep => building
                .footprint
                .into_iter()
                .for_each(|corner| disc(corner.lerp(a.midpoint(c), 0.2), 0.15 * width_m)),
            Zone::Temple if self.town.style == Style::Adobe => {
                disc(c.midpoint(d).move_towards(a.midpoint(b), 0.5 * width_m), 0.42 * width_m)
            }
            Zone::Temple => {
                disc(a.midpoint(b).move_towards(c.midpoint(d), 0.3 * width_m), 0.26 * width_m)
            }
            Zone::Windmill => Trace::of_lines(&[self.placed(&[a, c]), self.placed(&[b, d])])
                .stroke(out, self.inks.ink, 1.2, ""),
            _ => {}
        }
    }

    pub(super) fn buildings(&self) -> String {
        let (mut out, town) = (String::new(), self.town);
        let (zone, is_flat) =
            (|building: &Building| town.lots[building.lot].zone, town.style == Style::Adobe);
        self.shadow(&mut out, &self.rings(town.buildings.iter().map(|own| own.footprint)), 1.3);
        for roof @ [lit, shade] in std::collections::BTreeSet::from_iter(
            town.buildings.iter().map(|own| self.inks.roof(zone(own))),
        ) {
            let own = || {
                town.buildings
                    .iter()
                    .filter(|own| self.inks.roof(zone(own)) == roof)
                    .map(|own| own.footprint)
            };
            let outlines = self.rings(own());
            outlines.fill(&mut out, lit);
            self.rings(own().filter(|_| lit != shade).map(|footprint| shaded(footprint, is_flat)))
                .fill(&mut out, shade);
            outlines.stroke(&mut out, self.inks.ink, self.fine(0.45, 0.7), "");
        }
        town.buildings
            .iter()
            .for_each(|building| self.ornament(&mut out, building, zone(building)));
        out
    }
}
