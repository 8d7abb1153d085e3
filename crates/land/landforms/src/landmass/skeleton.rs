//! The belts of crust that each shape of land is built on, in a square from −1 to 1.

use super::Shape;
use landwright_core::Point;
use landwright_core::hash::Dice;
use landwright_geometry::line::{between, distance};
use std::f64::consts::{PI, TAU};

/// The pieces of a belt.
const PIECES: usize = 9;

/// Land that runs off the map has its belt this far from the middle.
const BACK: f64 = 0.88;

/// The radius of an atoll's reef.
pub const REEF: f64 = 0.54;

/// A bent line, with the half width of its land at each point. Only the widths' ratios matter.
#[derive(Clone)]
pub struct Belt(pub Vec<(Point, f64)>);

pub struct Skeleton {
    /// Water parts each from the others.
    pub bodies: Vec<Vec<Belt>>,
    /// The axes of the ranges.
    pub ranges: Vec<Belt>,
    /// Beyond these bounds to the south and the north, the land goes on as it is there.
    pub backs: [f64; 2],
}

fn toward(from: Point, heading: f64, way: f64) -> Point {
    let (sine, cosine) = libm::sincos(heading);
    [from[0] + way * cosine, from[1] + way * sine]
}

fn either(dice: &mut Dice, least: f64, most: f64) -> f64 {
    dice.within(least, most) * if dice.roll() < 0.5 { -1.0 } else { 1.0 }
}

impl Belt {
    /// `turn` and `width` are given the share of the way. The first says how fast it turns, in radians for its length.
    fn walk(
        dice: &mut Dice,
        (mut at, mut heading): (Point, f64),
        length: f64,
        turn: impl Fn(f64) -> f64,
        width: impl Fn(f64) -> f64,
    ) -> Self {
        let point = |step: usize| {
            let (here, share) = (at, step as f64 / PIECES as f64);
            heading += turn(share) / PIECES as f64 + dice.within(-0.2, 0.2);
            at = toward(at, heading, length / PIECES as f64);
            (here, width(share) * dice.within(0.72, 1.28))
        };
        Self((0..=PIECES).map(point).collect())
    }

    /// An arc with its middle near `middle`, and tapering ends.
    fn arc(
        dice: &mut Dice,
        (middle, heading): (Point, f64),
        length: f64,
        turn: f64,
        width: f64,
    ) -> Self {
        let start = (toward(middle, heading, -0.5 * length), heading - 0.5 * turn);
        Self::walk(
            dice,
            start,
            length,
            |_| turn,
            |share| width * (0.45 + 2.2 * share * (1.0 - share)),
        )
    }

    fn straight(y: f64, width: f64) -> Self {
        Self(vec![([-3.0, y], width), ([3.0, y], width)])
    }

    /// The place, the heading and the width at a share of its way.
    fn at(&self, share: f64) -> (Point, f64, f64) {
        let place = share.clamp(0.0, 0.999) * (self.0.len() - 1) as f64;
        let [(from, width), (to, _)] = [0, 1].map(|next| self.0[place as usize + next]);
        (between(from, to, place.fract()), libm::atan2(to[1] - from[1], to[0] - from[0]), width)
    }

    /// A branch that leaves it and tapers to a cape.
    fn spur(&self, dice: &mut Dice, [least, most]: [f64; 2], stoutness: f64) -> Self {
        let (at, heading, width) = self.at(dice.within(0.1, 0.9));
        let (start, length, turn) = (
            (at, heading + either(dice, 0.8, 1.9)),
            dice.within(least, most),
            either(dice, 0.0, 1.2),
        );
        Self::walk(dice, start, length, |_| turn, |share| stoutness * width * (1.0 - 0.65 * share))
    }

    /// Its range. That stands to one side, where the plate dives under it, so one coast is steep and the other has plains.
    fn range(&self, side: f64) -> Self {
        let last = (self.0.len() - 1) as f64;
        let moved = |(index, &(at, width)): (usize, &(Point, f64))| {
            (toward(at, self.at(index as f64 / last).1 + 0.5 * PI, side * width), width)
        };
        Self(self.0.iter().enumerate().map(moved).collect())
    }
}

/// Long, hooked, lobed or waisted, with capes and perhaps some outliers.
fn island(dice: &mut Dice) -> Vec<Vec<Belt>> {
    let (start, turn, lopsided) =
        (([0.0; 2], dice.within(0.0, TAU)), either(dice, 0.3, 1.0), dice.within(-0.8, 0.8));
    let lens =
        move |share: f64| (0.4 + 2.4 * share * (1.0 - share)) * (1.0 + lopsided * (share - 0.5));
    let (main, lobes) = match dice.below(4) {
        0 => (Belt::walk(dice, start, 2.0, |_| turn, |share| 0.26 * lens(share)), 0),
        1 => (
            Belt::walk(
                dice,
                start,
                2.9,
                |share| turn.signum() * 6.4 * share,
                |share| 0.3 - 0.22 * share,
            ),
            0,
        ),
        2 => (Belt::walk(dice, start, 1.6, |_| 1.5 * turn, |share| 0.2 * lens(share)), 3),
        _ => {
            let waisted =
                |share: f64| 0.3 * lens(share) * (0.2 + 4.0 * (share - 0.55).abs()).min(1.2);
            (Belt::walk(dice, start, 2.1, |_| 1.8 * turn, waisted), 0)
        }
    };
    let mut belts = Vec::from_iter((0..lobes).map(|_| main.spur(dice, [0.6, 1.0], 0.9)));
    belts.extend((0..2).map(|_| main.spur(dice, [0.3, 0.65], 0.5)));
    let outliers = Vec::from_iter((0..dice.below(4)).map(|_| {
        let (at, heading, width) = main.at(dice.roll());
        let middle = toward(at, heading + either(dice, 1.2, 1.9), 1.7 * width + 0.25);
        vec![Belt::arc(dice, (middle, heading), 0.16, 0.5, 0.04)]
    }));
    belts.push(main);
    [belts].into_iter().chain(outliers).collect()
}

/// Islands large and small along two arcs.
fn archipelago(dice: &mut Dice) -> Vec<Vec<Belt>> {
    let (heading, turn) = (dice.within(0.0, TAU), either(dice, 0.9, 1.9));
    let arcs = [(0.3, 2.3), (-0.3, 1.7)].map(|(aside, length)| {
        let own = (
            toward([0.0; 2], heading + 0.5 * PI, -aside * turn.signum()),
            heading + dice.within(-0.4, 0.4),
        );
        Belt::arc(dice, own, length, turn, 1.0)
    });
    let mut placed: Vec<(Point, f64, f64)> = Vec::new();
    for _ in 0..200 {
        let size = 0.17 / (1.0 + 0.22 * placed.len() as f64);
        let (at, heading, _) = arcs[dice.below(5) / 3].at(dice.roll());
        let at = toward(at, dice.within(0.0, TAU), dice.within(0.0, 0.16));
        if placed.len() < 18
            && placed.iter().all(|&(other, _, own)| distance(at, other) > 1.75 * (size + own))
        {
            placed.push((at, heading + dice.within(-0.6, 0.6), size));
        }
    }
    let island = |(at, heading, size): (Point, f64, f64)| {
        let (length, turn) = (size * dice.within(1.6, 3.4), either(dice, 0.0, 1.6));
        vec![Belt::arc(dice, (at, heading), length, turn, size)]
    };
    placed.into_iter().map(island).collect()
}

/// The pieces of one that has rifted apart, so that their facing coasts match.
fn continents(dice: &mut Dice) -> Vec<Vec<Belt>> {
    let (count, first) = (3 + dice.below(2), dice.within(0.0, TAU));
    let continent = |index: usize| {
        let (way, size) = (
            first + TAU * (index as f64 + dice.within(-0.1, 0.1)) / count as f64,
            dice.within(0.8, 1.2),
        );
        let (middle, turn) = (
            (toward([0.0; 2], way, 0.72), way + 0.5 * PI + dice.within(-0.9, 0.9)),
            either(dice, 0.3, 1.5),
        );
        let main = Belt::arc(dice, middle, 0.75 * size, turn, 0.24 * size);
        vec![main.spur(dice, [0.3, 0.45], 0.6), main]
    };
    (0..count).map(continent).collect()
}

/// Ranges that run on across the whole map, side by side.
fn fold_belt(dice: &mut Dice, heading: f64) -> Vec<Belt> {
    let turn = either(dice, 0.2, 1.3);
    let range = |aside: f64| {
        let middle = toward([0.0; 2], heading + 0.5 * PI, aside + dice.within(-0.22, 0.22));
        let (own, length) = (
            (toward(middle, heading, dice.within(-0.5, 0.5)), heading + dice.within(-0.3, 0.3)),
            dice.within(1.8, 3.4),
        );
        Belt::arc(dice, own, length, turn, 0.3)
    };
    [-1.15, -0.4, 0.4, 1.15].map(range).into()
}

/// Centres the bodies, and makes them reach so far from the middle.
fn fitted(mut bodies: Vec<Vec<Belt>>, reach: f64, dice: &mut Dice) -> Vec<Vec<Belt>> {
    let points = || bodies.iter().flatten().flat_map(|belt| &belt.0);
    let bounds = [0, 1].map(|axis| {
        let ends = |(low, high): (f64, f64), (at, width): &(Point, f64)| {
            (low.min(at[axis] - width), high.max(at[axis] + width))
        };
        points().fold((f64::MAX, f64::MIN), ends)
    });
    let scale = 2.0 * reach / bounds.iter().map(|(low, high)| high - low).fold(0.0, f64::max);
    // It may lie off the middle by some of the room that it leaves.
    let middle = bounds.map(|(low, high)| {
        0.5 * (low + high) + dice.within(-0.6, 0.6) * (reach / scale - 0.5 * (high - low))
    });
    for (at, width) in bodies.iter_mut().flatten().flat_map(|belt| &mut belt.0) {
        (*at, *width) = ([0, 1].map(|axis| scale * (at[axis] - middle[axis])), scale * *width);
    }
    bodies
}

impl Skeleton {
    /// `share` is that of the map which its bodies are to cover.
    pub fn new(shape: Shape, share: f64, dice: &mut Dice) -> Self {
        let (reach, north) = (0.9 * (share / 0.22).sqrt().min(1.0), 0.5 * PI);
        let (mut backs, mut ranges) = ([f64::MIN, f64::MAX], Vec::new());
        let bodies = match shape {
            Shape::Island => fitted(island(dice), reach, dice),
            Shape::Archipelago => fitted(archipelago(dice), 0.92, dice),
            Shape::Continents => fitted(continents(dice), 0.92, dice),
            Shape::InlandSea => fitted(island(dice).drain(..1).collect(), 0.9 * reach, dice),
            Shape::Landlocked => Vec::new(),
            Shape::Atoll => {
                let (phases, count) = ([(); 2].map(|()| dice.within(0.0, TAU)), 3 * PIECES);
                let point = |step: usize| {
                    let way = TAU * step as f64 / count as f64;
                    let bulge = 0.16 * libm::sin(2.0 * way + phases[0])
                        + 0.09 * libm::sin(3.0 * way + phases[1]);
                    (toward([0.0; 2], way, REEF * (1.0 + bulge)), dice.within(0.05, 0.075))
                };
                let mut ring = Vec::from_iter((0..count).map(point));
                ring.push(ring[0]);
                vec![vec![Belt(ring)]]
            }
            Shape::Peninsula => {
                let (lean, swelling) = (either(dice, 0.1, 0.5), dice.within(0.3, 2.0));
                let width = |share: f64| {
                    0.17 + 0.12 * (1.0 - share) + swelling * 0.5 * share * share * (1.0 - share)
                };
                let main = Belt::walk(
                    dice,
                    ([lean, -BACK], north + 1.4 * lean),
                    1.55,
                    |_| -1.6 * lean,
                    width,
                );
                backs[0] = -BACK;
                vec![vec![
                    Belt::straight(-BACK, 0.13),
                    main.spur(dice, [0.35, 0.6], 0.55),
                    main.spur(dice, [0.25, 0.45], 0.45),
                    main,
                ]]
            }
            Shape::Isthmus => {
                let (lean, bend) = (dice.within(-0.5, 0.5), either(dice, 0.05, 0.25));
                let point = |step: usize| {
                    let along = 2.0 * step as f64 / PIECES as f64 - 1.0;
                    (
                        [lean * along + bend * libm::sin(PI * along), BACK * along],
                        (0.1 + 0.5 * along * along) * dice.within(0.8, 1.2),
                    )
                };
                let neck = Belt((0..=PIECES).map(point).collect());
                backs = [-BACK, BACK];
                let [south, north] = backs.map(|y| Belt::straight(y, dice.within(0.15, 0.3)));
                vec![vec![south, north, neck.spur(dice, [0.25, 0.45], 0.4), neck]]
            }
            Shape::Mainland => {
                let cape = |x: f64| {
                    let (start, length) = (
                        ([x + dice.within(-0.25, 0.25), -0.4], north + dice.within(-0.7, 0.7)),
                        dice.within(0.5, 1.3),
                    );
                    Belt::walk(dice, start, length, |_| x, |share| 0.5 - 0.38 * share)
                };
                backs[0] = -BACK;
                vec![
                    [-0.7, 0.0, 0.7]
                        .map(cape)
                        .into_iter()
                        .chain([Belt::straight(-BACK, 1.0)])
                        .collect(),
                ]
            }
        };
        if matches!(shape, Shape::InlandSea | Shape::Landlocked | Shape::Mainland) {
            let heading = if shape == Shape::Mainland {
                dice.within(-0.4, 0.4)
            } else {
                dice.within(0.0, PI)
            };
            ranges = fold_belt(dice, heading);
        } else {
            let side = either(dice, 0.15, 0.5);
            ranges.extend(bodies.iter().flatten().map(|belt| belt.range(side)));
        }
        Self { bodies, ranges, backs }
    }
}
