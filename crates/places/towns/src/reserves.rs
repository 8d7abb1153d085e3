//! The ground that is set aside for walls, castles, temples and quays, which streets and lots keep off.

use crate::convex::{middle, overlap, strip};
use crate::network::Buckets;
use glam::DVec2;

/// Convex pieces of ground.
pub struct Reserves {
    /// Each with its middle, and how far it reaches from that.
    rings: Vec<(Vec<DVec2>, DVec2, f64)>,
    buckets: Buckets,
    widest_m: f64,
}

impl Default for Reserves {
    fn default() -> Self {
        Self { rings: Vec::new(), buckets: Buckets::new(100.0), widest_m: 0.0 }
    }
}

fn circle(ring: &[DVec2]) -> (DVec2, f64) {
    let middle = middle(ring);
    (middle, ring.iter().map(|at| at.distance(middle)).fold(0.0, f64::max))
}

impl Reserves {
    pub fn extend(&mut self, rings: impl IntoIterator<Item = Vec<DVec2>>) {
        for ring in rings {
            let (middle, reach_m) = circle(&ring);
            self.buckets.add(middle, self.rings.len());
            self.widest_m = self.widest_m.max(reach_m);
            self.rings.push((ring, middle, reach_m));
        }
    }

    /// Those that a ring overlaps.
    pub fn under<'a>(&'a self, ring: &'a [DVec2]) -> impl Iterator<Item = &'a Vec<DVec2>> {
        let (at, reach_m) = circle(ring);
        let near = self.buckets.near(at, reach_m + self.widest_m).map(|number| &self.rings[number]);
        near.filter(move |(own, middle, own_m)| {
            middle.distance(at) < reach_m + own_m && overlap(own, ring)
        })
        .map(|(own, ..)| own)
    }

    /// Whether a new street would run onto one.
    pub fn bars(&self, from: DVec2, to: DVec2) -> bool {
        /// Half the width of a street, and of its round end.
        const HALF_M: f64 = 3.0;
        let beyond = HALF_M * (to - from).normalize_or_zero();
        self.under(&strip([from - beyond, to + beyond], HALF_M)).next().is_some()
    }
}
