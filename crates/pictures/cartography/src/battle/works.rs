//! A town's works on a battle map, and what shows of a ruin or a cave.

use super::outline::outline;
use super::{Drawing, blob, closed};
use glam::DVec2;
use landwright_core::edges;
use landwright_core::hash::Dice;
use landwright_society::{Site, SiteKind};
use landwright_towns::{Lot, Town, WALL_M, Zone, strip};

/// Nothing grows this near to the middle of a site.
pub(super) const SITE_M: f64 = 11.0;

const STONE: &str = "#9a9383";
const AWNINGS: [&str; 4] = ["#a8402f", "#3f6486", "#55783c", "#c2932f"];

impl Drawing<'_> {
    /// Convex masonry that nobody sees through. Where its parts overlap, they have one outline.
    fn masonry(&mut self, rings: &[Vec<DVec2>]) {
        rings.iter().for_each(|ring| self.standing_shadow(ring, 7.0));
        rings.iter().for_each(|ring| self.shape(ring, STONE, 0.0));
        outline(rings).iter().for_each(|line| self.wall(line));
    }

    /// Striped awnings, in rows that are square to the street.
    fn stalls(&mut self, town: &Town, Lot { ring, frontage, .. }: &Lot) {
        let (along, mut dice) =
            ((frontage[1] - frontage[0]).normalize(), Dice(frontage[0].x.to_bits()));
        for (x, y) in (-8..16).flat_map(|x| (0..6).map(move |y| (f64::from(x), f64::from(y)))) {
            let at = |east: f64, north: f64| {
                frontage[0] + along.rotate(DVec2::new(4.4 * x + east, 6.5 * y + 2.5 + north))
            };
            let (middle, colour) = (at(0.0, 0.0), AWNINGS[dice.below(AWNINGS.len())]);
            let has_room =
                edges(ring).all(|[from, to]| (to - from).normalize().perp_dot(middle - from) > 2.2)
                    && town.buildings.iter().all(|own| {
                        own.footprint[0].midpoint(own.footprint[2]).distance(middle) > 5.0
                    });
            if has_room && dice.roll() < 0.5 {
                let awning = strip([at(-1.5, 0.0), at(1.5, 0.0)], 1.0);
                self.shadow(&awning, 2.0);
                self.shape(&awning, "#e9dfc6", 5.0);
                self.lines(
                    (-2..=2).map(|stripe| [-0.8, 0.8].map(|end| at(0.58 * f64::from(stripe), end))),
                    colour,
                    30.0,
                );
            }
        }
    }

    pub(super) fn town(&mut self, town: &Town) {
        let (field, harbour) = (self.field, &town.harbour);
        let is_near = |ring: &[DVec2]| {
            edges(ring).any(|[from, to]| field.shows(from, from.distance(to) + 10.0))
        };
        harbour
            .aprons
            .iter()
            .filter(|ring| is_near(ring))
            .for_each(|ring| self.shape(ring, "#aaa18e", 4.0));
        let hulls = Vec::from_iter(harbour.ships.iter().map(|ship| ship.hull()));
        for ring in harbour.piers.iter().chain(&hulls).filter(|ring| is_near(ring)) {
            self.shadow(ring, 1.5);
            self.shape(ring, "#96744a", if ring.len() == 4 { 6.0 } else { 22.0 });
        }
        for pier in harbour.piers.iter().filter(|ring| is_near(ring)) {
            let planks = (pier[0].distance(pier[3]) / 0.35).ceil();
            self.lines(
                (1..planks as usize).map(|plank| {
                    [(0, 3), (1, 2)]
                        .map(|(from, to)| pier[from].lerp(pier[to], plank as f64 / planks))
                }),
                "#5d452b",
                3.0,
            );
        }
        for ship in harbour
            .ships
            .iter()
            .filter(|ship| ship.length_m > 10.0 && field.shows(ship.at, ship.length_m))
        {
            self.lines(
                [[-0.25, 0.25].map(|aside| ship.at + aside * ship.length_m * ship.ahead.perp())]
                    .into_iter(),
                "#e6dcc4",
                45.0,
            );
            self.shape(&blob(ship.at, 0.0, [0.3; 8].into_iter()), "#4f3a2a", 4.0);
        }
        for building in town.buildings.iter().filter(|own| is_near(&own.footprint)) {
            let middle = building.footprint[0].midpoint(building.footprint[2]);
            match town.lots[building.lot].zone {
                Zone::Square => {
                    [(1.3, STONE), (0.85, "#2b5263")].into_iter().for_each(|(radius_m, colour)| {
                        self.shape(&blob(middle, 0.0, [radius_m; 14].into_iter()), colour, 5.0)
                    })
                }
                zone => self.house(building.footprint, zone),
            }
        }
        let markets = town.lots.iter().filter(|lot| lot.zone == Zone::Square && !town.is_village);
        markets.filter(|lot| is_near(&lot.ring)).for_each(|lot| self.stalls(town, lot));
        for defences in town.defences() {
            let pairs = defences.walls.iter().flat_map(|line| line.windows(2));
            let walls = pairs.map(|pair| strip([pair[0], pair[1]], 0.5 * WALL_M).to_vec());
            let towers = defences.towers.iter().map(|tower| tower.ring().to_vec());
            self.masonry(&Vec::from_iter(walls.chain(towers).filter(|ring| is_near(ring))));
            defences
                .gates
                .iter()
                .filter(|gate| is_near(&gate.0))
                .for_each(|gate| self.door(gate.0, false));
        }
    }

    /// Broken walls around a stair, or crags around a dark mouth.
    pub(super) fn site(&mut self, site: &Site) {
        let (middle, mut dice) = (DVec2::from(site.position_m), Dice(site.seed));
        let right = blob(DVec2::ZERO, dice.roll(), [1.0].into_iter())[0];
        let at = |x: f64, y: f64| middle + right.rotate(DVec2::new(x, y));
        if site.kind == SiteKind::Cave {
            self.shape(&blob(middle, 0.0, (0..12).map(|_| dice.within(2.4, 3.2))), "#0e0c0b", 8.0);
            for step in 2..=10 {
                let place =
                    blob(middle, f64::from(step) / 12.0, [dice.within(3.9, 4.5)].into_iter())[0];
                let crag =
                    blob(place, dice.roll(), [(); 7].map(|()| dice.within(1.1, 1.9)).into_iter());
                self.shadow(&crag, 3.0);
                self.shape(&crag, "#8f8a7f", 8.0);
                self.sight.objects.push(self.in_squares(&closed(&crag)));
            }
            return;
        }
        let [half, deep] = [dice.within(5.0, 8.0), dice.within(4.0, 6.0)];
        let hall = [at(-half, -deep), at(half, -deep), at(half, deep), at(-half, deep)];
        for (x, y) in (0..2 * half as i32).flat_map(|x| {
            (0..2 * deep as i32).map(move |y| (f64::from(x) - half, f64::from(y) - deep))
        }) {
            if dice.roll() < 0.65 {
                self.shape(
                    &[
                        at(x + 0.05, y + 0.05),
                        at(x + 0.95, y + 0.05),
                        at(x + 0.95, y + 0.95),
                        at(x + 0.05, y + 0.95),
                    ],
                    ["#a39c8b", "#968f7e"][dice.below(2)],
                    1.5,
                );
            }
        }
        for (step, colour) in
            ["#8a8374", "#706a5e", "#565147", "#3b3731", "#1f1d1a"].into_iter().enumerate()
        {
            let x = 0.6 * step as f64 - 1.5;
            self.shape(
                &[at(x, -0.9), at(x + 0.6, -0.9), at(x + 0.6, 0.9), at(x, 0.9)],
                colour,
                4.0,
            );
        }
        for [from, to] in edges(&hall) {
            let gap = dice.within(0.25, 0.6);
            for shares in
                [[dice.within(0.0, 0.08), gap - 0.08], [gap + dice.within(0.1, 0.2), 0.95]]
            {
                self.masonry(&[strip(shares.map(|share| from.lerp(to, share)), 0.4).to_vec()]);
            }
            for _ in 0..6 {
                let stone = from.lerp(to, gap + dice.within(-0.05, 0.15))
                    + DVec2::new(dice.within(-1.6, 1.6), dice.within(-1.6, 1.6)) * 0.6;
                self.shape(
                    &blob(
                        stone,
                        dice.roll(),
                        [(); 5].map(|()| dice.within(0.15, 0.35)).into_iter(),
                    ),
                    STONE,
                    3.0,
                );
            }
        }
    }
}
