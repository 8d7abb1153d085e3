//! The same droplets under the same law, one at a time. The benchmark times this too.

use landwright_core::{Raster, Rect};
use landwright_terrain::droplets::{Droplets, ROUND_STEPS};

struct Drop {
    at: [f32; 2],
    velocity: [f32; 2],
    water: f32,
    load_m: f32,
    age: usize,
}

/// Erodes ground that is all land, of ordinary rock, under even rain.
pub fn erode(law: &Droplets, ground: &mut Raster) {
    let (width, height, life) = (ground.width, ground.height, law.life * ROUND_STEPS);
    let mut drops: Vec<Drop> = Vec::new();
    for round in 0..law.rounds() {
        drops.extend(law.starts(round, Rect::sized(width, height)).iter().map(|start| Drop {
            at: [0, 1].map(|axis| start.cell[axis] as f32 + start.within[axis]),
            velocity: [0.0; 2],
            water: law.wear_m / (law.density * life as f32),
            load_m: 0.0,
            age: 0,
        }));
        let mut moved = Raster::filled(width, height, 0.0);
        drops.retain_mut(|drop| {
            (0..ROUND_STEPS).all(|_| drop.step(law, ground, &mut moved)) && drop.age < life
        });
        settle(ground, &moved, law.cell_m);
    }
}

/// The rise east and south, interpolated between four cells, unless any lies outside.
fn gradient(ground: &Raster, [x, y]: [f32; 2], cell_m: f32) -> Option<[f32; 2]> {
    if x < 0.0 || y < 0.0 || x >= (ground.width - 1) as f32 || y >= (ground.height - 1) as f32 {
        return None;
    }
    let (column, row, mut sum) = (x as i64, y as i64, [0.0; 2]);
    let (east, south) = (x - column as f32, y - row as f32);
    for (y, row_weight) in [(row, 1.0 - south), (row + 1, south)] {
        for (x, weight) in [(column, 1.0 - east), (column + 1, east)] {
            sum[0] += weight * row_weight * (ground.clamped(x + 1, y) - ground.clamped(x - 1, y));
            sum[1] += weight * row_weight * (ground.clamped(x, y + 1) - ground.clamped(x, y - 1));
        }
    }
    Some(sum.map(|rise| 0.5 * rise / cell_m))
}

impl Drop {
    /// Whether it is still on the map.
    fn step(&mut self, law: &Droplets, ground: &Raster, moved: &mut Raster) -> bool {
        let Some(rise) = gradient(ground, self.at, law.cell_m) else { return false };
        let life = law.life * ROUND_STEPS;
        let left = (life - 1 - self.age) as f32;
        self.velocity = [0, 1].map(|axis| self.velocity[axis] * law.inertia - rise[axis]);
        let [east, south] = self.velocity;
        let speed = (east * east + south * south + 1e-20).sqrt();
        let slope = (-(rise[0] * east + rise[1] * south) / speed).clamp(0.0, 1.5);
        if slope == 0.0 {
            self.water *= 0.8;
        }
        let wetness = (4.0 * left / life as f32).min(1.0);
        let room_m = self.water * wetness * slope * law.filling - self.load_m;
        let taken_m =
            room_m / if room_m > 0.0 { law.filling } else { law.settling.min(left + 1.0) };
        let [x, y] = self.at.map(|at| (at + 0.5) as usize);
        moved.values[y * moved.width + x] -= taken_m;
        self.load_m += taken_m;
        self.at = [self.at[0] + east / speed, self.at[1] + south / speed];
        self.age += 1;
        true
    }
}

/// Spreads what was moved, adds it, and lets the loosened ground slump.
fn settle(ground: &mut Raster, moved: &Raster, cell_m: f32) {
    let map = |value: &(dyn Fn(i64, i64) -> f32 + Sync)| {
        Raster::from_fn(moved.width, moved.height, |x, y| value(x as i64, y as i64))
    };
    let spread = |from: &Raster, east: i64, south: i64| {
        map(&|x, y| {
            let sides = from.clamped(x - east, y - south) + from.clamped(x + east, y + south);
            0.5 * from.clamped(x, y) + 0.25 * sides
        })
    };
    let change = spread(&spread(moved, 1, 0), 0, 1);
    let state = |x: i64, y: i64| {
        let change_m = change.clamped(x, y);
        (ground.clamped(x, y) + change_m, (3.0 * change_m).max(-0.5 * change_m) / cell_m)
    };
    *ground = map(&|x, y| {
        let (here, looseness) = state(x, y);
        let around = [state(x - 1, y), state(x + 1, y), state(x, y - 1), state(x, y + 1)];
        let gains = around.map(|(there, other)| (there - here) * (looseness + other).min(0.18));
        here + gains.iter().sum::<f32>()
    });
}
