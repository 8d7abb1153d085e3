//! Leads water across level ground, by the cheapest way to a cell that already drains.
//!
//! Cells beside higher ground cost more, so a stream keeps to the middle of a flat valley, and a
//! little fixed randomness keeps it from running in ruled lines. Costs are small whole numbers, so
//! the queue is a ring of buckets (Dial 1969).

use super::raster::{FLOOR, OUTLET, PIT, Receivers};
use landwright_core::{Raster, hash};

/// More than the dearest step: (2 + 3 + 4) × 7.
const BUCKETS: usize = 64;

struct Flood<'a> {
    heights: &'a [f32],
    network: &'a mut Receivers,
    /// Cells, each with the direction that it would drain in, by their cost so far.
    ring: [Vec<(u32, u8)>; BUCKETS],
    waiting: usize,
}

impl Flood<'_> {
    fn offer(&mut self, cost: usize, cell: usize, direction: u8) {
        let is_higher =
            |side| self.heights[self.network.neighbour(cell, side)] > self.heights[cell];
        let effort = 2
            + (hash::mix32(cell as u32) & 3) as usize
            + (0..4).filter(|&side| is_higher(side)).count();
        let length = if direction < 4 { 5 } else { 7 };
        self.ring[(cost + effort * length) % BUCKETS].push((cell as u32, direction));
        self.waiting += 1;
    }

    /// Offers `cell`, which drains, to the pits at its level around it.
    fn spread_from(&mut self, cost: usize, cell: usize) {
        for direction in 0..8 {
            let next = self.network.neighbour(cell, direction);
            if self.network.codes[next] == PIT && self.heights[next] == self.heights[cell] {
                self.offer(cost, next, direction ^ 1);
            }
        }
    }

    fn run(&mut self) {
        let mut cost = 0;
        while self.waiting > 0 {
            while let Some((cell, direction)) = self.ring[cost % BUCKETS].pop() {
                self.waiting -= 1;
                if self.network.codes[cell as usize] == PIT {
                    self.network.codes[cell as usize] = direction;
                    self.spread_from(cost, cell as usize);
                }
            }
            cost += 1;
        }
    }
}

/// Gives every pit a receiver at its own level, but for one in each closed flat. Returns those.
pub(super) fn drain(heights: &Raster, network: &mut Receivers) -> Vec<u32> {
    let mut pits = Vec::new();
    for (block, codes) in network.codes.chunks(16).enumerate() {
        if codes.iter().fold(false, |any, &code| any | (code == PIT)) {
            let cells = (block as u32 * 16..).zip(codes);
            pits.extend(cells.filter(|(_, code)| **code == PIT).map(|(cell, _)| cell));
        }
    }
    let heights = &heights.values[..];
    let mut flood =
        Flood { heights, network, ring: std::array::from_fn(|_| Vec::new()), waiting: 0 };
    for cell in pits.iter().map(|&cell| cell as usize) {
        for direction in 0..8 {
            let next = flood.network.neighbour(cell, direction);
            if heights[next] == heights[cell] && flood.network.codes[next] <= OUTLET {
                flood.offer(0, cell, direction);
            }
        }
    }
    flood.run();
    pits.retain(|&cell| {
        let is_floor = flood.network.codes[cell as usize] == PIT;
        if is_floor {
            flood.network.codes[cell as usize] = FLOOR;
            flood.spread_from(0, cell as usize);
            flood.run();
        }
        is_floor
    });
    pits.shrink_to_fit();
    pits
}
