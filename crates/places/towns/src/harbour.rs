//! A quay's apron, its piers, and the ships that lie there.

use crate::convex::{all_over, overlap, plot, strip};
use crate::streets::Layout;
use crate::{Kind, StreetPlan, TownLand};
use glam::DVec2;
use landwright_core::hash::{self, Dice};

/// The apron runs this far from the street, which is a little way into the water.
const APRON_M: f64 = 8.0;

/// A pier is between these lengths, and runs on for that far where the water is deep enough for a ship.
const PIER_M: [f64; 2] = [22.0, 130.0];
const BERTH_M: f64 = 26.0;

/// A ship's draught and its beam, over its length.
const DRAUGHT: f64 = 0.055;
const BEAM: f64 = 0.3;

/// The lengths of the ships that are tried at each berth.
const HULLS_M: [f64; 4] = [30.0, 22.0, 14.0, 7.5];

#[derive(Clone, Copy, Debug)]
pub struct Ship {
    pub at: DVec2,
    pub ahead: DVec2,
    pub length_m: f64,
}

/// Its rings are convex.
#[derive(Clone, Debug, Default)]
pub struct Harbour {
    pub aprons: Vec<Vec<DVec2>>,
    pub piers: Vec<Vec<DVec2>>,
    pub ships: Vec<Ship>,
    /// That of its water.
    pub level_m: f64,
}

impl Ship {
    /// From the stern, round the bow.
    pub fn hull(&self) -> Vec<DVec2> {
        const SIDE: [[f64; 2]; 4] = [[-0.5, 0.3], [-0.25, 0.5], [0.12, 0.5], [0.35, 0.3]];
        let outline = SIDE
            .map(|[x, y]| [x, -y])
            .into_iter()
            .chain([[0.5, 0.0]])
            .chain(SIDE.into_iter().rev());
        outline
            .map(|[x, y]| self.at + self.length_m * self.ahead.rotate(DVec2::new(x, BEAM * y)))
            .collect()
    }
}

impl Harbour {
    pub fn new(
        plan: &StreetPlan,
        land: &TownLand,
        Layout { network, quay, walls, .. }: &Layout,
    ) -> Self {
        let (mut harbour, mut dice) = (Self::default(), Dice(hash::derive(plan.seed, 2)));
        let mut line = Vec::from_iter(quay.iter().map(|&node| network.places[node]));
        let Some(&first) = line.first() else { return harbour };
        if line.len() == 1 {
            line = [-7.0, 7.0].map(|aside| first + aside * land.seaward(first).perp()).into();
        }
        let wet = |at: DVec2| {
            (0..60)
                .map(move |out| at + f64::from(out) * land.seaward(at))
                .find(|&at| land.inland(at) < -5.0)
        };
        harbour.level_m = line
            .iter()
            .filter_map(|&at| wet(at))
            .map(|at| land.surface(at))
            .reduce(f64::min)
            .unwrap_or(land.ground(first));
        // The water is to lie on the left.
        if line
            .windows(2)
            .map(|pair| (pair[1] - pair[0]).perp_dot(land.seaward(pair[0])))
            .sum::<f64>()
            < 0.0
        {
            line.reverse();
        }
        let out = |index: usize| {
            (line[(index + 1).min(line.len() - 1)] - line[index.max(1) - 1]).normalize().perp()
        };
        let edge = |index: usize, beyond_m: f64| {
            line[index] + (0.5 * Kind::Quay.width_m() + beyond_m) * out(index)
        };
        harbour.aprons = (1..line.len())
            .map(|to| {
                vec![edge(to - 1, 0.0), edge(to, 0.0), edge(to, APRON_M), edge(to - 1, APRON_M)]
            })
            .collect();

        let walled = Vec::from_iter(
            walls
                .walls
                .iter()
                .flat_map(|wall| wall.windows(2))
                .map(|pair| strip([pair[0], pair[1]], 7.0)),
        );
        let is_free = |harbour: &Self, ring: &[DVec2]| {
            network.spares(ring, 0.5)
                && harbour.rings().all(|other| !overlap(&other, ring))
                && walled.iter().all(|wall| !overlap(wall, ring))
        };
        let (width_m, largest_m) = if plan.is_village {
            (2.6, HULLS_M[2])
        } else if plan.is_port {
            (5.0, HULLS_M[usize::from(plan.population < 8000)])
        } else {
            (3.0, HULLS_M[2])
        };
        let mut berths = Vec::new();
        for index in (0..line.len() - 1).skip(((line.len() - 1) / 2) % 3).step_by(3) {
            let [from, to] = [edge(index, APRON_M), edge(index + 1, APRON_M)];
            let (along, foot) = ((to - from).normalize(), from.midpoint(to));
            let ahead = |out_m: f64| foot + out_m * along.perp();
            // It leaves most of a river's width open.
            let open_m = (4..(3.0 * PIER_M[1]) as usize)
                .step_by(2)
                .find(|&out_m| land.depth(ahead(out_m as f64)) <= 0.0 && out_m > 10)
                .map_or(f64::MAX, |out_m| 0.35 * out_m as f64);
            let deep_m = (0..PIER_M[1] as usize)
                .map(|out_m| out_m as f64)
                .find(|&out_m| land.depth(ahead(out_m)) > DRAUGHT * largest_m);
            let length_m = (deep_m.unwrap_or(0.4 * PIER_M[1]) + BERTH_M * dice.within(0.9, 1.5))
                .clamp(PIER_M[0], PIER_M[1])
                .min(open_m);
            let pier = plot(
                [-0.5, 0.5].map(|side| foot + side * width_m * along + 0.01 * along.perp()),
                length_m,
            );
            if length_m > 8.0 && is_free(&harbour, &pier) {
                harbour.piers.push(pier);
                berths.extend([-1.0, 1.0].map(|side| {
                    (
                        ahead(length_m) + side * (0.5 * width_m + 0.6) * along,
                        along.perp(),
                        side * along,
                    )
                }));
            }
            berths.push((
                ahead(dice.within(1.3, 2.4) * length_m + 25.0) + dice.within(-20.0, 20.0) * along,
                crate::convex::way(dice.within(0.1, 0.2)),
                along,
            ));
            berths.push((foot + 20.0 * along + 0.8 * along.perp(), along, along.perp()));
        }
        for (bow, ahead, aside) in berths {
            let ship = |length_m: f64| Ship {
                at: bow - 0.5 * length_m * ahead + 0.5 * BEAM * length_m * aside,
                ahead,
                length_m,
            };
            let floats = |ship: &Ship| {
                all_over(&ship.hull(), 2.0).all(|at| land.depth(at) > DRAUGHT * ship.length_m)
            };
            let most_m = largest_m * dice.within(0.6, 1.4);
            let found = HULLS_M
                .into_iter()
                .filter(|&length_m| length_m <= most_m)
                .map(ship)
                .find(|ship| floats(ship) && is_free(&harbour, &ship.hull()));
            harbour.ships.extend(found.filter(|_| harbour.ships.len() < 2 || dice.roll() < 0.7));
        }
        harbour
    }

    /// All that it covers.
    pub fn rings(&self) -> impl Iterator<Item = Vec<DVec2>> {
        self.aprons.iter().chain(&self.piers).cloned().chain(self.ships.iter().map(Ship::hull))
    }
}
