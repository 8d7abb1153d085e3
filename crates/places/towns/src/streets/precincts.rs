//! Sets aside the ground for the walls, the castle and the temples, once the main roads are laid.

use super::{Layout, StreetPlan};
use crate::convex::{self, plot, way};
use crate::network::Kind;
use crate::{Defences, Lot, TownLand, Zone};
use glam::DVec2;
use landwright_core::edges;
use landwright_core::hash::Dice;
use landwright_geometry::line::crossing;

/// A wall runs straight for about this far, and has between those numbers of corners.
const CURTAIN: (f64, [usize; 2]) = (95.0, [9, 44]);

/// Nothing is built this near to a wall, inside and outside.
const CLEAR_M: [f64; 2] = [5.0, 13.0];

/// The old core ends at a gap this wide, such as a river or a crag.
const WIDEST_GAP_M: f64 = 130.0;

/// A wall that comes this near to open water runs down into it.
const WATERSIDE_M: f64 = 100.0;

/// A wall stands square to a main road for so far on each side of it.
const GATEHOUSE_M: f64 = 14.0;

/// A castle's radius, as a share of the town's and within limits.
const CASTLE: (f64, [f64; 2]) = (0.085, [30.0, 85.0]);

/// There is a temple for so many people, each at least that far from the next.
const PARISH: (usize, f64) = (3500, 230.0);

impl Layout {
    pub(super) fn set_aside(&mut self, plan: &StreetPlan, land: &TownLand, dice: &mut Dice) {
        if plan.has_walls {
            let ring = self.with_gatehouses(self.circuit(plan, land, dice));
            self.walls = Defences::along(
                ring,
                if plan.population > 15_000 { 5.5 } else { 4.2 },
                land,
                &self.network,
            );
            self.reserves.extend(self.walls.grounds(CLEAR_M));
        }
        if plan.has_castle {
            let radius_m = (CASTLE.0 * plan.radius_m()).clamp(CASTLE.1[0], CASTLE.1[1]);
            [1.0, 0.8, 0.6]
                .into_iter()
                .any(|share| self.build_castle(plan, land, (share * radius_m).max(26.0), dice));
        }
        self.found_temples(plan, land);
    }

    /// The ring around the old core.
    fn circuit(&self, plan: &StreetPlan, land: &TownLand, dice: &mut Dice) -> Vec<DVec2> {
        let (centre, (curtain_m, [fewest, most])) = (self.network.places[0], CURTAIN);
        let count =
            ((std::f64::consts::TAU * plan.radius_m() / curtain_m) as usize).clamp(fewest, most);
        let (first, furthest_m) = (dice.roll(), plan.rim_m() - 90.0 - centre.distance(plan.centre));
        let outward = |corner: f64| way((first + corner) / count as f64);
        let core_m = |way: DVec2| {
            let within = (1..(furthest_m / 8.0) as usize)
                .map(|step| 8.0 * step as f64)
                .filter(|&out_m| self.reach.rank(centre + out_m * way) < self.core);
            within.fold(
                0.0,
                |last_m, out_m| if out_m - last_m < WIDEST_GAP_M { out_m } else { last_m },
            )
        };
        let cores_m =
            Vec::from_iter((0..3 * count).map(|third| core_m(outward(third as f64 / 3.0))));
        // Houses run far out along each road, and a median leaves those outside.
        let median_m = |third: usize| {
            let mut around: [f64; 7] =
                std::array::from_fn(|step| cores_m[(third + 3 * count + step - 3) % (3 * count)]);
            around.sort_by(f64::total_cmp);
            around[3]
        };
        let corner = |corner: usize| {
            let (way, around) = (
                outward(corner as f64),
                (0..5).map(|step| median_m(3 * (corner + count) + step - 2)),
            );
            let out_m = (around.sum::<f64>() / 5.0).max(0.3 * plan.radius_m()).max(45.0);
            let open = (0..(WATERSIDE_M + 40.0) as usize / 4)
                .map(|step| out_m - 40.0 + 4.0 * step as f64)
                .filter(|&out_m| land.inland(centre + out_m * way) < -12.0);
            // Far enough out, the side between two such corners is all water.
            let wet_m =
                open.enumerate().take_while(|(step, _)| *step < 14).last().map(|(_, out_m)| out_m);
            centre + wet_m.unwrap_or(out_m).clamp(30.0, furthest_m.max(30.0)) * way
        };
        (0..count).map(corner).collect()
    }

    /// The ring, turned square to each main road that it crosses.
    fn with_gatehouses(&self, ring: Vec<DVec2>) -> Vec<DVec2> {
        let roads = self.network.ways.iter().filter(|(kind, _)| *kind == Kind::Main);
        let pieces = Vec::from_iter(
            roads
                .flat_map(|(_, nodes)| nodes.windows(2))
                .map(|pair| self.network.ends([pair[0], pair[1]])),
        );
        let (mut corners, mut gates) = (Vec::new(), Vec::<DVec2>::new());
        for side @ [from, to] in edges(&ring) {
            corners.push((from, false));
            let mut met = Vec::from_iter(pieces.iter().filter_map(|&piece| {
                Some((crossing(side.map(Into::into), piece.map(Into::into))?, piece))
            }));
            met.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, [start, end]) in met {
                let (middle, across) = (start.midpoint(end), (end - start).normalize().perp());
                if gates.iter().all(|gate| gate.distance(middle) > 3.0 * GATEHOUSE_M) {
                    let along = GATEHOUSE_M * across * across.dot(to - from).signum();
                    corners.extend([(middle - along, true), (middle + along, true)]);
                    gates.push(middle);
                }
            }
        }
        corners.retain(|&(at, is_gate)| {
            is_gate || gates.iter().all(|gate| gate.distance(at) > 2.3 * GATEHOUSE_M)
        });
        corners.into_iter().map(|(at, _)| at).collect()
    }

    fn is_free(&self, ring: &[DVec2], land: &TownLand, range_m: f64) -> bool {
        self.reserves.under(ring).next().is_none()
            && self.network.spares(ring, 0.0)
            && land.is_level(ring, range_m)
    }

    /// On the highest ground by the wall that has room, with a street up to its keep. Returns whether there is any.
    fn build_castle(
        &mut self,
        plan: &StreetPlan,
        land: &TownLand,
        radius_m: f64,
        dice: &mut Dice,
    ) -> bool {
        let (network, reach) = (&self.network, &self.reach);
        let worth = |&at: &DVec2| {
            land.ground(at) / 6.0 + 2.0 * reach.rank(at) - 20.0 * land.gradient(at).length()
        };
        let inside = reach
            .inside
            .iter()
            .step_by(1 + reach.inside.len() / 3000)
            .filter(|&&at| reach.rank(at) < 0.85 * self.core);
        let mut sites = Vec::from_iter(inside.map(|at| (worth(at), *at)));
        sites.sort_by(|a, b| b.0.total_cmp(&a.0));
        let sizes = [(); 6].map(|()| dice.within(0.9, 1.12));
        let ring = |at: DVec2, ahead: DVec2, radius_m: f64| {
            // The gate lies in the middle of the first side, which is square to the street.
            let size = |corner: usize| if corner < 2 { 1.0 } else { sizes[corner] };
            Vec::from_iter((0..6).map(|corner| {
                at - radius_m * size(corner) * ahead.rotate(way((corner as f64 - 0.5) / 6.0))
            }))
        };
        let found = sites.into_iter().find_map(|(_, at)| {
            let node = *network.nodes_near(at, 1.5 * radius_m + 70.0).first()?;
            let (from, ahead) =
                (network.places[node], (at - network.places[node]).normalize_or_zero());
            let is_fit = network.has_room(node, ahead)
                && land.wet_length(from, at) == 0.0
                && land.grade(from, at) < plan.grade
                && !self.reserves.bars(from, at);
            (is_fit && self.is_free(&ring(at, ahead, radius_m + 8.0), land, 0.35 * radius_m + 6.0))
                .then_some((node, at, ahead))
        });
        let Some((node, at, ahead)) = found else { return false };
        let places = Vec::from_iter(network.between(network.places[node], at).chain([at]));
        self.network.add(Kind::Street, node, &places, None);
        self.castle =
            Defences::along(ring(at, ahead, radius_m), 3.0 + 0.04 * radius_m, land, &self.network);
        self.reserves.extend([ring(at, ahead, radius_m + 8.0)]);
        let (street, half_m, left) =
            (self.network.ways.len() - 1, 0.5 * Kind::Street.width_m(), ahead.perp());
        let mut add = |zone, frontage: [DVec2; 2], depth_m| {
            self.lots.push(Lot::new(zone, plot(frontage, depth_m), frontage, street, 0.0))
        };
        let (keep_m, [near_m, far_m]) =
            (0.46 * radius_m, [0.06, 0.44].map(|share| share * radius_m));
        add(
            Zone::Keep,
            [1.0, -1.0].map(|side| at + half_m * ahead + side * 0.5 * keep_m * left),
            keep_m,
        );
        add(
            Zone::Barracks,
            [far_m, near_m].map(|back_m| at - back_m * ahead + half_m * left),
            0.48 * radius_m - half_m,
        );
        add(
            Zone::Barracks,
            [near_m, far_m].map(|back_m| at - back_m * ahead - half_m * left),
            0.48 * radius_m - half_m,
        );
        true
    }

    /// The greatest lies nearest to the centre, clear of the market.
    fn found_temples(&mut self, plan: &StreetPlan, land: &TownLand) {
        /// A hamlet has none.
        const LEAST_PEOPLE: usize = 180;
        /// The ground that must be free starts so far behind the kerb, or the street itself would be in the way.
        const CLEAR_M: f64 = 0.2;
        let (centre, count) = (
            self.network.places[0],
            usize::from(plan.population >= LEAST_PEOPLE) + plan.population / PARISH.0,
        );
        let roads =
            self.network.ways.iter().enumerate().filter(|(_, (kind, _))| *kind == Kind::Main);
        let pieces = roads.flat_map(|(street, (_, nodes))| {
            nodes
                .windows(2)
                .flat_map(move |pair| [(street, [pair[0], pair[1]]), (street, [pair[1], pair[0]])])
        });
        let mut fronts =
            Vec::from_iter(pieces.map(|(street, nodes)| (street, self.network.ends(nodes))));
        fronts.retain(|(_, ends)| {
            ends[0].distance(centre) > 0.11 * plan.radius_m().min(420.0) + 24.0
                && self.reach.rank(ends[0]) < 0.95
        });
        fronts.sort_by(|a, b| a.1[0].distance(centre).total_cmp(&b.1[0].distance(centre)));
        let mut temples = Vec::<DVec2>::new();
        for (street, [from, to]) in fronts {
            let width_m = if temples.is_empty() {
                (9.0 + 0.028 * plan.radius_m()).min(36.0) * if plan.is_village { 0.8 } else { 1.0 }
            } else {
                17.0
            };
            let along = (to - from).normalize();
            let frontage = [-0.5, 0.5].map(|side| {
                from.midpoint(to)
                    + side * width_m * along
                    + 0.5 * Kind::Main.width_m() * along.perp()
            });
            let depth_m = 2.2 * width_m + 6.0;
            let ring = plot(frontage.map(|end| end + CLEAR_M * along.perp()), depth_m);
            if temples.len() < count
                && temples.iter().all(|other| other.distance(from) > PARISH.1)
                && self.is_free(&ring, land, 5.0 + 0.15 * width_m)
            {
                temples.push(convex::middle(&ring));
                self.reserves.extend([ring]);
                self.lots.push(Lot::new(
                    Zone::Temple,
                    plot(frontage, depth_m + CLEAR_M),
                    frontage,
                    street,
                    self.reach.rank(from),
                ));
            }
        }
    }
}
