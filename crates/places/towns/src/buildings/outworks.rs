//! The solids of a town that stand on no lot: walls, towers, gates, quays, ships and the trees of its orchards.

use super::Style;
use crate::convex::{middle, strip};
use crate::{Defences, Ship, Town, TownLand, WALL_M};
use glam::{DVec2, Vec3};
use landwright_core::edges;
use landwright_models::{Model, Paint, Stuff};

/// The height of a town's wall and of a castle's. A tower is so many times as high.
const HEIGHTS_M: [f64; 2] = [7.0, 10.0];
const TOWER: f64 = 1.55;

/// A merlon's length and height.
const MERLON_M: [f64; 2] = [1.6, 1.0];

/// A cart passes under this height.
const ARCH_M: f64 = 5.0;

/// A quay stands this high above its water at least.
const FREEBOARD_M: f64 = 1.3;

struct Builder<'a> {
    centre: DVec2,
    land: &'a TownLand,
    model: Model,
}

impl Builder<'_> {
    fn point(&self, at: DVec2, z: f64) -> Vec3 {
        (at - self.centre).extend(z).as_vec3()
    }

    /// Over a convex ring, between two heights that may vary.
    fn prism(&mut self, ring: &[DVec2], heights_m: impl Fn(DVec2) -> [f64; 2], paint: Paint) {
        let [bottom, top] = [0, 1]
            .map(|end| Vec::from_iter(ring.iter().map(|&at| self.point(at, heights_m(at)[end]))));
        for (low, high) in edges(&bottom).zip(edges(&top)) {
            self.model.face(&[low[0], low[1], high[1], high[0]], paint);
        }
        self.model.face(&top, paint);
    }

    /// A length of wall with its battlements, whose foot lies `foot_m` above the ground.
    fn wall(&mut self, [from, to]: [DVec2; 2], [foot_m, height_m]: [f64; 2], stone: Paint) {
        let (land, parts) = (self.land, (from.distance(to) / (4.0 * MERLON_M[0])).ceil());
        let out = -0.4 * WALL_M * (to - from).normalize_or_zero().perp();
        for part in 0..parts as usize {
            let ends = [part, part + 1].map(|end| from.lerp(to, end as f64 / parts));
            let base_m = |at: DVec2| {
                let share =
                    (at - ends[0]).dot(ends[1] - ends[0]) / ends[0].distance_squared(ends[1]);
                land.surface(ends[0]) + share * (land.surface(ends[1]) - land.surface(ends[0]))
            };
            self.prism(
                &strip(ends, 0.5 * WALL_M),
                |at| [base_m(at) + foot_m, base_m(at) + height_m],
                stone,
            );
            for shares in [[0.0, 0.27], [0.5, 0.77]] {
                let merlon =
                    strip(shares.map(|share| ends[0].lerp(ends[1], share) + out), 0.1 * WALL_M);
                self.prism(
                    &merlon,
                    |at| [0.0, MERLON_M[1]].map(|up_m| base_m(at) + height_m + up_m),
                    stone,
                );
            }
        }
    }

    fn defences(&mut self, defences: &Defences, height_m: f64, style: Style) {
        let stone = Paint::new(Stuff::Stone, style.masonry());
        for pair in defences.walls.iter().flat_map(|line| line.windows(2)) {
            self.wall([pair[0], pair[1]], [-3.0, height_m], stone);
        }
        defences.gates.iter().for_each(|gate| self.wall(gate.0, [ARCH_M, height_m + 2.0], stone));
        for tower in &defences.towers {
            let (foot_m, ring) = (self.land.surface(tower.at), tower.ring());
            let top_m = foot_m + TOWER * height_m;
            self.prism(&ring, |_| [foot_m - 5.0, top_m], stone);
            if matches!(style, Style::Adobe | Style::Southern) {
                for [from, to] in edges(&ring) {
                    self.prism(
                        &strip([from, from.midpoint(to)], 0.25),
                        |_| [top_m, top_m + MERLON_M[1]],
                        stone,
                    );
                }
            } else {
                let knots = [(0.0, 1.1 * tower.radius_m), (1.5 * tower.radius_m, 0.02)];
                self.model.tube(
                    &knots.map(|(up_m, radius_m)| {
                        (self.point(tower.at, top_m + up_m), radius_m as f32)
                    }),
                    10,
                    Paint::new(Stuff::Tile, 0x5d6468),
                );
            }
        }
    }

    fn ship(&mut self, ship: &Ship) {
        let (level_m, size, wood) =
            (self.land.surface(ship.at), ship.length_m, Paint::new(Stuff::Wood, 0x6b4e32));
        // The deck sweeps up to the bow and the stern.
        let deck_m = |at: DVec2| {
            level_m + size * (0.06 + 0.22 * libm::pow((at - ship.at).dot(ship.ahead) / size, 2.0))
        };
        self.prism(&ship.hull(), |at| [level_m - 0.3, deck_m(at)], wood);
        let masts: &[f64] = if size > 20.0 {
            &[-0.18, 0.2]
        } else if size > 10.0 {
            &[0.05]
        } else {
            &[]
        };
        for foot in masts.iter().map(|along| ship.at + along * size * ship.ahead) {
            self.model.tube(
                &[(self.point(foot, level_m), 0.25), (self.point(foot, level_m + 0.8 * size), 0.1)],
                5,
                wood,
            );
            let yard = [-0.22, 0.22]
                .map(|aside| foot + aside * size * ship.ahead.perp() + 0.4 * ship.ahead);
            self.prism(
                &strip(yard, 0.06),
                |_| [0.42, 0.7].map(|up| level_m + up * size),
                Paint::new(Stuff::Plaster, 0xe6dcc4),
            );
        }
    }

    /// `luck` runs from 0 to 1.
    fn tree(&mut self, at: DVec2, luck: f32, is_palm: bool) {
        let (foot, size) = (self.point(at, self.land.ground(at)), 0.8 + 0.4 * luck);
        let (stem_m, crown): (f32, [[f32; 2]; 4]) = match is_palm {
            true => (6.0, [[-0.6, 2.9], [0.3, 2.5], [0.9, 1.3], [1.0, 0.02]]),
            false => (1.4, [[0.0, 0.9], [0.9, 2.4], [2.3, 2.0], [3.2, 0.02]]),
        };
        self.model.tube(
            &[(foot - Vec3::Z, 0.2), (foot + (stem_m + 0.5) * size * Vec3::Z, 0.14)],
            3,
            Paint::new(Stuff::Bark, 0x5c4c3c),
        );
        let knots = crown
            .map(|[up_m, radius_m]| (foot + (stem_m + up_m) * size * Vec3::Z, radius_m * size));
        self.model.ribbed_tube(
            &knots,
            8,
            if is_palm { 0.4 } else { 0.12 },
            Paint::new(Stuff::Leaf, 0x5f7a38).toned(size),
        );
    }
}

pub fn model(town: &Town, land: &TownLand) -> Model {
    let (mut builder, harbour) =
        (Builder { centre: town.centre, land, model: Model::default() }, &town.harbour);
    town.defences()
        .into_iter()
        .zip(HEIGHTS_M)
        .for_each(|(defences, height_m)| builder.defences(defences, height_m, town.style));
    let (deck_m, wood) = (harbour.level_m + FREEBOARD_M, Paint::new(Stuff::Wood, 0x7d6448));
    for apron in &harbour.aprons {
        let top_m = land.ground(apron[0].midpoint(apron[1])).clamp(deck_m, deck_m + 2.0);
        builder.prism(
            apron,
            |_| [harbour.level_m - 4.0, top_m],
            Paint::new(Stuff::Stone, 0xa39a88),
        );
    }
    for pier in &harbour.piers {
        builder.prism(pier, |_| [deck_m - 0.3, deck_m], wood);
        let piles = [[pier[0], pier[3]], [pier[1], pier[2]]]
            .into_iter()
            .flat_map(|[from, to]| TownLand::along(from, to).step_by(3));
        for at in piles {
            let knots = [land.ground(at) - 0.5, deck_m + 0.5].map(|z| (builder.point(at, z), 0.18));
            builder.model.tube(&knots, 4, wood.toned(0.6));
        }
    }
    harbour.ships.iter().for_each(|ship| builder.ship(ship));
    for parcel in &town.fields {
        let seed = middle(&parcel.ring).x.to_bits();
        for (number, at) in (0..).zip(parcel.trees()) {
            builder.tree(
                at,
                landwright_core::hash::unit(landwright_core::hash::derive(seed, number)),
                town.style == Style::Adobe,
            );
        }
    }
    builder.model
}
