//! Which settlements to join: a greedy spanner (Althöfer et al. 1993) over neighbours by travel cost.

use crate::cells::{NONE, SurveyCells};
use crate::travel::{Queue, Spread};
use std::collections::{BTreeMap, BTreeSet};

/// For each settlement, those that it is joined to, and at what cost.
pub struct Links(Vec<Vec<(usize, f32)>>);

fn pair(a: usize, b: usize) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

impl Links {
    pub fn new(count: usize) -> Self {
        Self(vec![Vec::new(); count])
    }

    /// Joins `members`, which have spread from `sources`, wherever the way round is more than `detour` times as long.
    pub fn join(
        &mut self,
        cells: SurveyCells,
        (members, sources): (&[usize], &[usize]),
        reach: &Spread,
        detour: f32,
    ) -> Vec<[usize; 2]> {
        let mut costs = BTreeMap::<[usize; 2], f32>::new();
        let mut offer = |a: u32, b: u32, cost: f32| {
            if a != b && a != NONE && b != NONE {
                let known =
                    costs.entry(pair(members[a as usize], members[b as usize])).or_insert(cost);
                *known = known.min(cost);
            }
        };
        for cell in 0..cells.count() {
            cells.sides(cell).for_each(|side| {
                offer(
                    reach.owners[cell],
                    reach.owners[side],
                    reach.costs[cell] + reach.costs[side] + 1.0,
                )
            });
        }
        // Of two in one cell, only the first has spread.
        (0..).zip(sources).for_each(|(member, &cell)| offer(member, reach.owners[cell], 0.0));
        let mut offers: Vec<([usize; 2], f32)> = costs.into_iter().collect();
        offers.sort_by(|a, b| a.1.total_cmp(&b.1));
        offers.retain(|&([a, b], cost)| {
            let is_needed = !self.ways(a, detour * cost, |reached| reached == b).contains_key(&b);
            if is_needed {
                self.0[a].push((b, cost));
                self.0[b].push((a, cost));
            }
            is_needed
        });
        offers.into_iter().map(|(ends, _)| ends).collect()
    }

    /// The cost of each that can be reached within `limit`, and the one before it. It stops at one that `is_last`.
    fn ways(
        &self,
        from: usize,
        limit: f32,
        mut is_last: impl FnMut(usize) -> bool,
    ) -> BTreeMap<usize, (f32, usize)> {
        let (mut ways, mut queue) = (BTreeMap::from([(from, (0.0, from))]), Queue::default());
        queue.push(0.0, from);
        while let Some((cost, at)) = queue.pop().filter(|&(_, at)| !is_last(at)) {
            for &(next, step) in &self.0[at] {
                if cost + step <= limit
                    && ways.get(&next).is_none_or(|&(known, _)| cost + step < known)
                {
                    ways.insert(next, (cost + step, at));
                    queue.push(cost + step, next);
                }
            }
        }
        ways
    }

    /// The links on the way from each of `ends` to the two others that are nearest.
    pub fn between(&self, ends: &[usize]) -> BTreeSet<[usize; 2]> {
        let mut used = BTreeSet::new();
        for &from in ends {
            let mut met = BTreeSet::new();
            let ways = self.ways(from, f32::INFINITY, |at| {
                ends.binary_search(&at).is_ok() && met.insert(at) && met.len() > 2
            });
            for mut at in met {
                while at != from {
                    used.insert(pair(at, ways[&at].1));
                    at = ways[&at].1;
                }
            }
        }
        used
    }
}
