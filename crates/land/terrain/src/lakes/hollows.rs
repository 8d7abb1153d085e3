//! Nested hollows, and the water that fills them, spills and merges them (Barnes, Callaghan and Wickert 2020).
//!
//! A hollow's room is not a volume. It is the flow that its lake would lose, by covering its cells.

use crate::Topology;
use crate::flow::{Extent, Horizon};
use landwright_core::Sets;
use landwright_core::maths::{max, order_key};

/// The number of the basin, and of the hollow, that stands for the sea and the edge.
pub const OUTSIDE: usize = 0;

/// A hollow's lowest pass.
#[derive(Clone, Copy)]
pub struct Spill {
    pub level_m: f32,
    pub inside: usize,
    pub outside: usize,
}

/// One basin's hollow, or the part of two joined hollows that lies above their pass.
#[derive(Default)]
pub struct Hollow {
    /// From the lowest up.
    pub cells: Vec<usize>,
    pub spill: Option<Spill>,
    /// The hollow that it is part of, and the other part of that.
    joined: Option<[usize; 2]>,
    extent: Extent,
    room: i64,
    pub held: i64,
    /// Whether water has risen into it.
    is_reached: bool,
    /// Once it is full, where its water goes.
    onward: Option<usize>,
}

/// First one for each basin, and then each joined one after its parts.
pub struct Hollows(pub Vec<Hollow>);

impl Hollows {
    /// `basins` holds a number under `count` for each cell, and `z` never falls away from a basin's floor.
    /// Water spreads over level ground by the `steps` from that floor.
    /// A hollow that grows too wide for the `horizon` ends at that level, and takes whatever reaches it.
    pub fn new(
        lattice: &impl Topology,
        (z, steps): (&[f32], &[u32]),
        (basins, count): (&[u32], usize),
        costs: &[i64],
        horizon: Option<Horizon>,
    ) -> Self {
        let mut cells: Vec<usize> =
            (0..z.len()).filter(|&cell| basins[cell] != OUTSIDE as u32).collect();
        cells.sort_unstable_by_key(|&cell| (order_key(z[cell]), steps[cell], cell));
        let mut passes = Vec::new();
        for &cell in &cells {
            let beyond =
                lattice.neighbours(cell).filter(|&(other, _)| basins[other] < basins[cell]);
            passes
                .extend(beyond.map(|(other, _)| {
                    (max(z[cell], z[other]), [cell.min(other), cell.max(other)])
                }));
        }
        passes.sort_unstable_by_key(|&(level_m, pair)| (order_key(level_m), pair));

        let mut hollows: Vec<Hollow> = (0..count).map(|_| Hollow::default()).collect();
        // For each group of basins, the hollow that holds them all.
        let (mut sets, mut tops) = (Sets::new(count), Vec::from_iter(0..count));
        let mut cells = cells.into_iter().peekable();
        for (level_m, pair) in passes.into_iter().chain([(f32::INFINITY, [0, 0])]) {
            while let Some(cell) = cells.next_if(|&cell| z[cell] < level_m) {
                let top = tops[sets.root(basins[cell] as usize)];
                if top == OUTSIDE {
                    continue;
                }
                let hollow = &mut hollows[top];
                hollow.cells.push(cell);
                hollow.room += costs[cell];
                if let Some(horizon) = horizon {
                    hollow.extent = hollow.extent.join(horizon.extent(cell));
                    if hollow.extent.is_too_wide() {
                        sets.join(basins[cell] as usize, OUTSIDE);
                    }
                }
            }
            let groups = pair.map(|cell| sets.root(basins[cell] as usize));
            if groups[0] == groups[1] {
                continue;
            }
            let (parts, first) = (groups.map(|group| tops[group]), groups[0].min(groups[1]));
            for side in 0..2 {
                hollows[parts[side]].spill =
                    Some(Spill { level_m, inside: pair[side], outside: pair[1 - side] });
                hollows[parts[side]].joined =
                    (first != OUTSIDE).then_some([hollows.len(), parts[1 - side]]);
            }
            sets.join(groups[0], groups[1]);
            if first != OUTSIDE {
                tops[first] = hollows.len();
                let extent = hollows[parts[0]].extent.join(hollows[parts[1]].extent);
                hollows.push(Hollow { extent, ..Hollow::default() });
            }
        }
        Self(hollows)
    }

    /// Lets a flow into a basin. Where it spills toward another lake, `seep` is given the cell beyond
    /// the pass and the flow, and returns what arrives. Without that, the order of calls has no effect.
    pub fn pour(
        &mut self,
        (mut at, mut flow): (usize, i64),
        basins: &[u32],
        mut seep: Option<impl FnMut(usize, i64) -> i64>,
    ) {
        let mut passed = Vec::new();
        while at != OUTSIDE {
            if let Hollow { onward: Some(next), joined, spill: Some(spill), .. } = self.0[at] {
                let is_drowned =
                    joined.is_some_and(|[whole, _]| next == whole || self.0[whole].is_reached);
                match seep.as_mut().filter(|_| !is_drowned && next != OUTSIDE) {
                    Some(seep) => {
                        passed.drain(..).for_each(|hollow: usize| self.0[hollow].onward = Some(at));
                        flow = seep(spill.outside, flow);
                    }
                    None => passed.push(at),
                }
                at = next;
                continue;
            }
            let hollow = &mut self.0[at];
            let taken = flow.min(hollow.room - hollow.held);
            (hollow.held, flow, hollow.is_reached) = (hollow.held + taken, flow - taken, true);
            let Some(spill) = hollow.spill.filter(|_| hollow.held == hollow.room) else { break };
            self.0[at].onward = Some(match self.0[at].joined {
                Some([whole, other]) if self.0[other].onward.is_some() => whole,
                _ => basins[spill.outside] as usize,
            });
        }
        passed.into_iter().for_each(|hollow| self.0[hollow].onward = Some(at));
    }

    /// For each hollow that holds water, the highest one of the same lake.
    pub fn surfaces(&self) -> Vec<Option<usize>> {
        let mut surfaces = vec![None; self.0.len()];
        for (index, hollow) in
            self.0.iter().enumerate().rev().filter(|(_, hollow)| hollow.is_reached)
        {
            surfaces[index] = hollow.joined.and_then(|[whole, _]| surfaces[whole]).or(Some(index));
        }
        surfaces
    }
}

impl Hollow {
    /// Its pass, if its water has risen to that.
    pub fn overflow(&self) -> Option<Spill> {
        self.spill.filter(|_| self.onward.is_some())
    }
}
