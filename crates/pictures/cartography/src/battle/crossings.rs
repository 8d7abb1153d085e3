//! The roads of a battle map, and how they cross its water.

use super::works::SITE_M;
use super::{Battlefield, Drawing, INK};
use glam::DVec2;
use landwright_core::Segment;
use landwright_core::hash::Dice;
use landwright_core::maths::smoothstep;
use landwright_geometry::line::densified;
use landwright_society::roads::is_fordable;
use landwright_towns::Kind;

/// Roads are cut into pieces of this length.
const PIECE_M: f64 = 1.0;

/// A bridge rests this far onto each bank.
const ABUTMENT_M: f64 = 2.0;

/// A piece of road or street.
pub(super) struct Way {
    pub ends: [DVec2; 2],
    pub half_m: f64,
    pub is_paved: bool,
    pub is_bridge: bool,
}

impl Battlefield {
    /// The width of the river at a place, or 0 for a brook that no map has.
    fn river_m(&self, at: DVec2) -> f32 {
        let near = self
            .rivers
            .0
            .iter()
            .flat_map(|river| river.segments())
            .filter(|piece| piece.nearest(at.into()).1 < f64::from(piece.to.width_m) + 2.0);
        near.map(|piece| piece.to.width_m).fold(0.0, f32::max)
    }

    /// A road that would run through a ruin or a cave bends around it.
    fn clear_of_sites(&self, at: DVec2) -> DVec2 {
        let bent = |at: DVec2, site: &landwright_society::Site| {
            let off_m = |road: &Segment| road.nearest(site.position_m).1;
            let Some(road) = self.roads.iter().min_by(|a, b| off_m(a).total_cmp(&off_m(b))) else {
                return at;
            };
            let [from, to, middle] =
                [road.from.position_m, road.to.position_m, site.position_m].map(DVec2::from);
            let aside = (to - from).normalize_or_zero().perp();
            let share = smoothstep(5.0 * SITE_M as f32, 0.0, at.distance(middle) as f32);
            at + aside
                * aside.dot(from - middle).signum()
                * (1.3 * SITE_M - off_m(road)).max(0.0)
                * f64::from(share)
        };
        self.sites.iter().fold(at, bent)
    }

    pub(super) fn ways(&self) -> Vec<Way> {
        /// A track fords no water that is deeper.
        const DEEPEST_FORD_M: f32 = 1.2;
        let streets = self.towns.iter().flat_map(|town| {
            let pieces = |street: &landwright_towns::Street| {
                Vec::from_iter(
                    street
                        .pieces()
                        .map(|(piece, _)| (piece, !town.is_village && street.kind != Kind::Lane)),
                )
            };
            town.streets.iter().flat_map(pieces)
        });
        let [low, high] = self.grid.bounds_m();
        let shown = self.roads.iter().map(|&road| (road, false)).chain(streets).filter_map(
            |(road, is_paved)| {
                road.within(low, high)
                    .map(|[from, to]| (Segment { from: road.at(from), to: road.at(to) }, is_paved))
            },
        );
        let mut ways = Vec::new();
        for (road, is_paved) in shown {
            for pair in densified(&[road.from.position_m, road.to.position_m], PIECE_M).windows(2) {
                let ends = [pair[0], pair[1]].map(|at| self.clear_of_sites(at.into()));
                let (middle, along) = (ends[0].midpoint(ends[1]), (ends[1] - ends[0]).normalize());
                let wet = [0.0, -1.0, 1.0]
                    .map(|side| middle + side * ABUTMENT_M * along)
                    .into_iter()
                    .find(|&at| self.read(&self.water_m, at) > 0.03);
                let is_bridge = wet.is_some_and(|at| {
                    !is_fordable(road.from.width_m, self.river_m(at))
                        || self.read(&self.water_m, at) > DEEPEST_FORD_M
                });
                ways.push(Way {
                    ends,
                    half_m: 0.5 * f64::from(road.from.width_m),
                    is_paved,
                    is_bridge,
                });
            }
        }
        ways
    }
}

impl Drawing<'_> {
    /// Bridges, and stepping stones beside fords.
    pub(super) fn crossings(&mut self, ways: &[Way]) {
        let side = |way: &Way, share: f64| {
            way.ends.map(|end| {
                end + share * way.half_m * (way.ends[1] - way.ends[0]).normalize().perp()
            })
        };
        for run in ways
            .chunk_by(|a, b| a.is_bridge == b.is_bridge && a.ends[1] == b.ends[0])
            .filter(|run| run[0].is_bridge)
        {
            let edge = |share: f64| {
                Vec::from_iter(
                    run.iter()
                        .map(|way| side(way, share)[0])
                        .chain([side(&run[run.len() - 1], share)[1]]),
                )
            };
            let ([right, left], is_stone) = ([-1.0, 1.0].map(edge), run[0].half_m > 2.6);
            let deck = Vec::from_iter(right.iter().chain(left.iter().rev()).copied());
            self.shadow(&deck, 3.0);
            self.shape(&deck, if is_stone { "#aaa18e" } else { "#96744a" }, 0.0);
            let parts = if is_stone { 2 } else { 3 };
            let joints = run.iter().flat_map(|way| {
                (0..parts).map(move |part| {
                    [-1.0, 1.0]
                        .map(|share| side(way, share))
                        .map(|[from, to]| from.lerp(to, f64::from(part) / f64::from(parts)))
                })
            });
            self.lines(joints, if is_stone { "#8a8271" } else { "#5d452b" }, 3.0);
            for (colour, width) in
                [(INK, 46.0), (if is_stone { "#c4bca8" } else { "#6b4e32" }, 36.0)]
            {
                self.lines(
                    right.windows(2).chain(left.windows(2)).map(|pair| [pair[0], pair[1]]),
                    colour,
                    width,
                );
            }
        }
        let (field, mut dice) = (self.field, Dice(self.field.seed));
        for at in ways
            .iter()
            .filter(|way| !way.is_bridge)
            .map(|way| side(way, 1.15)[0])
            .filter(|&at| field.read(&field.water_m, at) > 0.03)
        {
            let stone =
                super::blob(at, dice.roll(), [(); 7].map(|()| dice.within(0.26, 0.38)).into_iter());
            self.shadow(&stone, 0.3);
            self.shape(&stone, "#a8a397", 3.0);
        }
    }
}
