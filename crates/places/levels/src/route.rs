//! Least-cost routes by steps across the sides of tiles: A* (Hart, Nilsson and Raphael 1968) on Dial's buckets.

use crate::Shape;

/// One step raises an estimate by less than this.
const BUCKETS: usize = 512;

const UNSEEN: u32 = u32::MAX;

/// It keeps its memory between routes, so that each costs only as much as it explores.
pub struct Router {
    shape: Shape,
    /// Of entering each tile. 0 bars it, and must bar the outermost.
    pub costs: Vec<u8>,
    /// No cost is less.
    least: u32,
    spent: Vec<u32>,
    seen: Vec<u32>,
    buckets: Vec<Vec<u32>>,
}

impl Router {
    /// `least` is the least cost that any tile has, or will be given.
    pub fn new(shape: Shape, costs: Vec<u8>, least: u8) -> Self {
        let (spent, buckets) = (vec![UNSEEN; costs.len()], vec![Vec::new(); BUCKETS]);
        Self { shape, costs, least: least.into(), spent, seen: Vec::new(), buckets }
    }

    /// The cells from `to` back to `from`, if there is a way. Of equal routes, it takes a straight one.
    pub fn route(&mut self, from: usize, to: usize) -> Option<Vec<usize>> {
        let route = self.search(from, to).then(|| self.retrace(from, to));
        self.seen.drain(..).for_each(|cell| self.spent[cell as usize] = UNSEEN);
        route
    }

    fn search(&mut self, from: usize, to: usize) -> bool {
        let Self { shape, costs, least, spent, seen, buckets } = self;
        let (goal, least) = (shape.place(to), *least);
        let ahead = |place: [usize; 3]| {
            least * (0..3).map(|axis| place[axis].abs_diff(goal[axis]) as u32).sum::<u32>()
        };
        let (mut estimate, mut waiting) = (ahead(shape.place(from)), 1);
        spent[from] = 0;
        seen.push(from as u32);
        buckets[estimate as usize % BUCKETS].push(from as u32);
        while waiting > 0 {
            let Some(cell) = buckets[estimate as usize % BUCKETS].pop() else {
                estimate += 1;
                continue;
            };
            waiting -= 1;
            let (cell, place) = (cell as usize, shape.place(cell as usize));
            if cell == to {
                break;
            }
            let so_far = spent[cell];
            // It was reached more cheaply after it was queued.
            if so_far + ahead(place) != estimate {
                continue;
            }
            for (step, side) in shape.sides(cell).enumerate() {
                let cost = u32::from(costs[side]);
                if cost > 0 && so_far + cost < spent[side] {
                    let (at, aim) = (place[step / 2], goal[step / 2]);
                    let is_nearer = if step % 2 == 0 { aim < at } else { aim > at };
                    let next =
                        if is_nearer { estimate + cost - least } else { estimate + cost + least };
                    spent[side] = so_far + cost;
                    seen.push(side as u32);
                    buckets[next as usize % BUCKETS].push(side as u32);
                    waiting += 1;
                }
            }
        }
        while waiting > 0 {
            waiting -= buckets[estimate as usize % BUCKETS].drain(..).len();
            estimate += 1;
        }
        spent[to] != UNSEEN
    }

    fn retrace(&self, from: usize, to: usize) -> Vec<usize> {
        let (mut route, mut cell, mut heading) = (vec![to], to, 0);
        while cell != from {
            let before = self.spent[cell] - u32::from(self.costs[cell]);
            let ways =
                self.shape.sides(cell).enumerate().filter(|&(_, side)| self.spent[side] == before);
            (heading, cell) =
                ways.min_by_key(|&(step, _)| step != heading).expect("it was reached");
            route.push(cell);
        }
        route
    }
}
