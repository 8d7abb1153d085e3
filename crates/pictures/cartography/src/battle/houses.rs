//! The ground floor of a building, with its roof off.

use super::Drawing;
use glam::DVec2;
use landwright_core::hash::{self, Dice};
use landwright_towns::Zone;

/// Walls stand this far inside a footprint, which holds the eaves too.
const INSET_M: f64 = 0.35;

const DOOR_M: f64 = 1.2;

/// A house that is deeper than this has a back room.
const DEEP_M: f64 = 7.5;

/// Seen from the street, x runs right and y away.
struct Floor {
    corner: DVec2,
    right: DVec2,
    size_m: DVec2,
}

impl Floor {
    fn at(&self, x: f64, y: f64) -> DVec2 {
        self.corner + self.right.rotate(DVec2::new(x, y))
    }

    fn rectangle(&self, [x, y]: [f64; 2], [width, depth]: [f64; 2]) -> [DVec2; 4] {
        [self.at(x, y), self.at(x + width, y), self.at(x + width, y + depth), self.at(x, y + depth)]
    }
}

impl Drawing<'_> {
    /// A wall across a floor, with a door that starts so far along it.
    fn partition(&mut self, floor: &Floor, y: f64, door_m: f64) {
        let [left, right] = [door_m, door_m + DOOR_M].map(|x| floor.at(x, y));
        self.door([left, right], true);
        self.wall(&[floor.at(0.0, y), left]);
        self.wall(&[right, floor.at(floor.size_m.x, y)]);
    }

    fn furnish(&mut self, floor: &Floor, zone: Zone, [front_m, back_m]: [f64; 2], dice: &mut Dice) {
        let [width, depth] = floor.size_m.to_array();
        let mut put = |place: [f64; 2], size: [f64; 2], colour: &str| {
            self.shape(&floor.rectangle(place, size), colour, 3.0)
        };
        let rows = |from: f64, to: f64, step: f64| {
            (0..((to - from) / step) as usize).map(move |row| from + step * row as f64)
        };
        match zone {
            Zone::Temple | Zone::Hall | Zone::Keep => {
                for y in rows(2.5, depth - 4.5, 1.5).filter(|_| width > 6.0) {
                    [0.8, 0.5 * width + 1.0]
                        .into_iter()
                        .for_each(|x| put([x, y], [0.5 * width - 1.8, 0.45], "#7a5836"));
                }
                put([0.5 * width - 1.1, depth - 2.2], [2.2, 1.0], "#d8d2c0");
            }
            Zone::Industry | Zone::Warehouse | Zone::Mill | Zone::Windmill | Zone::Barracks => {
                for y in rows(1.5, depth - 0.6, 1.2) {
                    [0.35, width - 1.25]
                        .into_iter()
                        .filter(|_| dice.roll() < 0.55)
                        .for_each(|x| put([x, y], [0.9, 0.9], "#a07c4c"));
                }
            }
            _ => {
                put([0.15, 0.5 * front_m - 0.6], [0.7, 1.3], "#5c564e");
                put([0.25, 0.5 * front_m - 0.25], [0.4, 0.6], "#d9772b");
                let tables = if zone == Zone::Inn {
                    Vec::from_iter(rows(1.8, width - 1.2, 3.0))
                } else {
                    vec![width - 2.1]
                };
                for x in tables.into_iter().filter(|_| front_m > 3.6 && width > 4.0) {
                    put([x, 0.5 * front_m - 0.6], [1.5, 0.9], "#7a5836");
                    [-1.1, 0.5]
                        .into_iter()
                        .for_each(|y| put([x + 0.1, 0.5 * front_m + y], [1.3, 0.3], "#694a2c"));
                }
                for x in rows(0.3, width - 0.2, 2.4)
                    .filter(|_| back_m > 2.6)
                    .take(if zone == Zone::Inn { 9 } else { 2 })
                {
                    put(
                        [x, depth - 2.2],
                        [1.0, 1.95],
                        ["#8a4b40", "#56697a", "#7d7a4c"][dice.below(3)],
                    );
                    put([x + 0.1, depth - 0.75], [0.8, 0.4], "#e6dcc4");
                }
            }
        }
    }

    pub(super) fn house(&mut self, [a, b, _, d]: [DVec2; 4], zone: Zone) {
        let (right, mut dice) =
            ((b - a).normalize(), Dice(hash::derive(a.x.to_bits(), a.y.to_bits())));
        let floor = Floor {
            corner: a + right.rotate(DVec2::splat(INSET_M)),
            right,
            size_m: DVec2::new(a.distance(b), a.distance(d)) - 2.0 * INSET_M,
        };
        let ([width, depth], is_stone) = (
            floor.size_m.to_array(),
            matches!(zone, Zone::Temple | Zone::Hall | Zone::Keep | Zone::Barracks),
        );
        let ring = floor.rectangle([0.0; 2], [width, depth]);
        self.shadow(&ring, 3.0);
        self.shape(
            &ring,
            if is_stone { "#b3ab99" } else { ["#b08e60", "#a5825a", "#b99b6e"][dice.below(3)] },
            0.0,
        );
        let (step, joint) = if is_stone { (0.9, "#948c7b") } else { (0.32, "#8a6b44") };
        let across = (1..(depth / step).ceil() as usize)
            .map(|row| [0.0, width].map(|x| floor.at(x, step * row as f64)));
        let along = (1..(width / step).ceil() as usize)
            .filter(|_| is_stone)
            .map(|row| [0.0, depth].map(|y| floor.at(step * row as f64, y)));
        self.lines(across.chain(along), joint, 2.2);
        let has_back =
            depth > DEEP_M && matches!(zone, Zone::Home | Zone::Trade | Zone::Inn | Zone::Farm);
        let front_m = if has_back { depth * dice.within(0.5, 0.62) } else { depth };
        self.furnish(&floor, zone, [front_m, depth - front_m], &mut dice);
        let mut door_m = || (width - DOOR_M) * if is_stone { 0.5 } else { dice.within(0.3, 0.7) };
        self.partition(&floor, 0.0, door_m());
        if has_back {
            self.partition(&floor, front_m, door_m());
        }
        self.wall(&[ring[1], ring[2], ring[3], ring[0]]);
    }
}
