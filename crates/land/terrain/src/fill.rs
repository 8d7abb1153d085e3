//! Fills hollows to the level at which they spill.

use crate::Topology;
use crate::flow::{Network, Routing};
use landwright_core::maths::{max, order_key};
use landwright_core::{Cpu, Raster};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// As [`Topology::filled`], but every inner cell then stands above its receiver, by `rise_m` for each
/// spacing between them or by the least step that `f32` has.
pub fn sloped(lattice: &impl Topology, cpu: Cpu, heights: &Raster, rise_m: f32) -> Raster {
    let mut filled = lattice.filled(cpu, heights);
    let drainage = lattice.route(cpu, &filled, &Routing::default());
    let z = &mut filled.values;
    for (cell, receiver) in drainage.links().rev() {
        z[cell] = max(z[cell], above(z[receiver], rise_m * drainage.network.run(cell)));
    }
    filled
}

/// Raises `z` to the lowest surface on which each cell but an outlet stands above some neighbour, by
/// `rise_m(cell)` for each spacing. That is the surface of Planchon and Darboux (2002), here found
/// in one pass from the outlets up.
pub fn planchon_darboux(
    lattice: &impl Topology,
    z: &mut [f32],
    is_outlet: &[bool],
    rise_m: impl Fn(usize) -> f32,
) {
    let mut water: Vec<f32> = z
        .iter()
        .zip(is_outlet)
        .map(|(&z, &is_outlet)| if is_outlet { z } else { f32::INFINITY })
        .collect();
    let entry = |level: f32, cell: usize| Reverse(u64::from(order_key(level)) << 32 | cell as u64);
    let is_shore = |&cell: &usize| {
        is_outlet[cell] && lattice.neighbours(cell).any(|(other, _)| !is_outlet[other])
    };
    let mut queue: BinaryHeap<_> =
        (0..z.len()).filter(is_shore).map(|cell| entry(z[cell], cell)).collect();
    while let Some(next) = queue.pop() {
        let cell = next.0 as u32 as usize;
        if next != entry(water[cell], cell) {
            continue;
        }
        for (other, run) in lattice.neighbours(cell) {
            if water[other] > z[other] {
                let level = max(z[other], above(water[cell], rise_m(other) * run));
                if level < water[other] {
                    water[other] = level;
                    queue.push(entry(level, other));
                }
            }
        }
    }
    for (z, level) in z.iter_mut().zip(water).filter(|(_, level)| level.is_finite()) {
        *z = level;
    }
}

/// `z` raised by `rise_m`, and strictly higher even where that is lost in rounding.
#[inline]
pub fn above(z: f32, rise_m: f32) -> f32 {
    z + max(rise_m, z.abs() * f32::EPSILON + f32::MIN_POSITIVE)
}
