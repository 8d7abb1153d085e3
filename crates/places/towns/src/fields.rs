//! Encloses the land around a town: furlongs of strips, with orchards near it and pasture where a plough cannot go.

use crate::buildings::Style;
use crate::convex::{all_over, area, clipped, middle, overlap, strip, way, without};
use crate::reserves::Reserves;
use crate::streets::Layout;
use crate::{Lot, StreetPlan, TownLand};
use glam::DVec2;
use landwright_core::Segment;
use landwright_core::hash::{self, Dice};
use landwright_geometry::line::densified;
use rayon::prelude::*;

/// The width of a furlong.
const FURLONG_M: f64 = 135.0;

/// The slopes up to which land is ploughed, and grazed.
const STEEPEST: [f64; 2] = [0.13, 0.36];

/// Between a parcel and a road, and between two parcels.
const VERGE_M: f64 = 1.5;
const BALK_M: f64 = 0.9;

const LEAST_M2: f64 = 320.0;

/// In a desert, land is watered this far from a stream, or from the town's wells within that many of its radii.
const OASIS: (f64, f64) = (110.0, 1.3);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Crop {
    Field,
    Pasture,
    Orchard,
}

#[derive(Clone, Debug)]
pub struct Parcel {
    pub crop: Crop,
    /// Convex and anticlockwise.
    pub ring: Vec<DVec2>,
    /// The way of its furrows or its rows.
    pub along: DVec2,
    /// From 0 for bare earth, through green, to 1 for ripe corn.
    pub ripeness: f64,
}

impl Parcel {
    /// Where an orchard's trees stand.
    pub fn trees(&self) -> Vec<DVec2> {
        /// The distance between two, and from the edge.
        const ROWS_M: [f64; 2] = [8.0, 2.5];
        let (at, reach) = (
            middle(&self.ring),
            if self.crop == Crop::Orchard { (FURLONG_M / ROWS_M[0]) as i32 } else { -1 },
        );
        let rows = (-reach..=reach)
            .flat_map(|x| (-reach..=reach).map(move |y| DVec2::new(x.into(), y.into())));
        let is_inside = |&at: &DVec2| {
            landwright_core::edges(&self.ring)
                .all(|side| crate::convex::left_of(side, at) > ROWS_M[1])
        };
        rows.map(|place| at + ROWS_M[0] * self.along.rotate(place)).filter(is_inside).collect()
    }
}

/// The parts of a ring between parallel balks, about a width apart.
fn divided(ring: &[DVec2], along: DVec2, width_m: f64, dice: &mut Dice) -> Vec<Vec<DVec2>> {
    let offs = ring.iter().map(|at| along.perp_dot(*at - ring[0]));
    let (low, high) = (offs.clone().fold(f64::MAX, f64::min), offs.fold(f64::MIN, f64::max));
    let count = ((high - low) / width_m).round().max(1.0) as usize;
    let inner =
        Vec::from_iter((1..count).map(|cut| {
            low + (high - low) * (cut as f64 + dice.within(-0.25, 0.25)) / count as f64
        }));
    let line = |off: f64| [ring[0] + off * along.perp(), ring[0] + off * along.perp() + along];
    let part = |cuts: &[f64]| {
        let [from, to] = line(cuts[1] - 0.5 * BALK_M);
        clipped(&clipped(ring, line(cuts[0] + 0.5 * BALK_M)), [to, from])
    };
    [&[low][..], &inner, &[high]]
        .concat()
        .windows(2)
        .map(part)
        .filter(|ring| ring.len() > 2)
        .collect()
}

struct Farmer<'a> {
    plan: &'a StreetPlan,
    land: &'a TownLand,
    layout: &'a Layout,
    /// The lots and the country's roads.
    taken: Reserves,
}

impl Farmer<'_> {
    fn site(&self, [x, y]: [i32; 2]) -> (DVec2, Dice) {
        let mut dice = Dice(hash::derive(hash::derive(!self.plan.seed, x as u64), y as u64));
        let place = DVec2::new(
            f64::from(x) + 0.5 * f64::from(y & 1) + dice.within(-0.3, 0.3),
            f64::from(y) + dice.within(-0.3, 0.3),
        );
        (self.plan.centre + FURLONG_M * self.plan.axis.rotate(place), dice)
    }

    /// What is left of a parcel by all that is built, by water and by steep ground.
    fn trimmed(&self, mut ring: Vec<DVec2>) -> Option<Vec<DVec2>> {
        let at = middle(&ring);
        let built = self.layout.reserves.under(&ring).chain(self.taken.under(&ring)).cloned();
        for other in Vec::from_iter(
            self.layout.network.strips_near(at, 0.8 * FURLONG_M, VERGE_M).chain(built),
        ) {
            if overlap(&ring, &other) {
                ring = without(&ring, &other, |part| area(part) - LEAST_M2)?;
            }
        }
        for _ in 0..8 {
            let (at, is_unfit) = (middle(&ring), |&at: &DVec2| {
                self.land.inland(at) < 5.0 || self.land.gradient(at).length() > STEEPEST[1]
            });
            let Some(unfit) = all_over(&ring, 7.0)
                .filter(is_unfit)
                .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
            else {
                return (area(&ring) > LEAST_M2 && self.layout.network.spares(&ring, 0.0))
                    .then_some(ring);
            };
            let back = (at - unfit).try_normalize()?;
            ring = Some(clipped(&ring, [unfit + 4.0 * back, unfit + 4.0 * back - back.perp()]))
                .filter(|ring| ring.len() > 2 && area(ring) > LEAST_M2)?;
        }
        None
    }

    fn furlong(&self, square @ [x, y]: [i32; 2]) -> Vec<Parcel> {
        let (Self { plan, land, .. }, (at, mut dice)) = (self, self.site(square));
        let (out_m, furthest_m) = (
            at.distance(plan.centre),
            (plan.rim_m() - 0.5 * FURLONG_M)
                .min(260.0 + 12.0 * plan.radius_m().min(plan.population as f64 / 8.0)),
        );
        let is_dry = plan.style == Style::Adobe
            && land.inland(at) > OASIS.0
            && (out_m > OASIS.1 * plan.radius_m() + 40.0 || dice.roll() < 0.4);
        if is_dry
            || out_m > furthest_m * dice.within(0.75, 1.0)
            || self.layout.reach.rank(at) < 0.5 * self.layout.core && !plan.is_village
        {
            return Vec::new();
        }
        let others = (0..25)
            .filter(|&near| near != 12)
            .map(|near| self.site([x + near % 5 - 2, y + near / 5 - 2]).0);
        let ring = others.fold(crate::convex::regular(at, FURLONG_M, 6), |ring, other| {
            let (toward, between) = ((other - at).normalize(), at.midpoint(other));
            clipped(&ring, [between - BALK_M * toward, between - BALK_M * toward + toward.perp()])
        });
        let (rise, is_near) = (land.gradient(at), out_m < 1.2 * plan.radius_m() + 80.0);
        let grazed = if plan.style == Style::Log { 0.65 } else { 0.2 }
            + if land.inland(at) < 45.0 { 0.3 } else { 0.0 };
        let crop = match dice.roll() {
            luck if plan.style == Style::Adobe => {
                [Crop::Orchard, Crop::Field][usize::from(luck > 0.65)]
            }
            luck if luck < grazed || rise.length() > STEEPEST[0] => Crop::Pasture,
            luck if luck > if is_near { 0.72 } else { 0.96 } && plan.style != Style::Log => {
                Crop::Orchard
            }
            _ => Crop::Field,
        };
        // Furrows follow the contours of a slope.
        let along = if rise.length() > 0.04 { rise.perp().normalize() } else { way(dice.roll()) };
        let (ripeness, mut parcels) = (dice.roll(), Vec::new());
        for band in divided(&ring, along, if crop == Crop::Field { 26.0 } else { 60.0 }, &mut dice)
        {
            let parts = divided(
                &band,
                along.perp(),
                if crop == Crop::Field && !is_near { 200.0 } else { 65.0 },
                &mut dice,
            );
            for ring in parts.into_iter().filter(|ring| {
                plan.is_village || self.layout.reach.rank(middle(ring)) > self.layout.core
            }) {
                let ripeness = (ripeness + dice.within(-0.3, 0.3)).clamp(0.0, 1.0);
                parcels.extend(self.trimmed(ring).map(|ring| Parcel {
                    crop,
                    ring,
                    along,
                    ripeness,
                }));
            }
        }
        parcels
    }
}

pub fn enclose(
    plan: &StreetPlan,
    land: &TownLand,
    layout: &Layout,
    (lots, approaches): (&[Lot], &[Segment]),
) -> Vec<Parcel> {
    let mut taken = Reserves::default();
    taken.extend(lots.iter().map(|lot| lot.ring.clone()));
    for road in approaches
        .iter()
        .filter(|road| road.nearest(plan.centre.into()).1 < plan.rim_m() + FURLONG_M)
    {
        let line = densified(&[road.from.position_m, road.to.position_m], 30.0);
        taken.extend(line.windows(2).map(|pair| {
            strip(
                [pair[0].into(), pair[1].into()],
                0.5 * f64::from(road.from.width_m) + 2.0 * VERGE_M,
            )
            .to_vec()
        }));
    }
    let (farmer, reach) =
        (Farmer { plan, land, layout, taken }, (plan.rim_m() / FURLONG_M) as i32 + 1);
    let squares =
        Vec::from_iter((-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| [x, y])));
    squares.into_par_iter().flat_map_iter(|square| farmer.furlong(square)).collect()
}
