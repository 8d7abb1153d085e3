//! Decides where each hollow spills: a minimum spanning tree over the passes between basins
//! (Cordonnier, Bovy and Braun 2019). It knows no lattice.

use super::Routing;
use landwright_core::Sets;
use landwright_core::maths::{max, order_key};

/// A hollow may lie this far below the sea and still drain to it: elevation data is that noisy.
const BELOW_SEA_M: f32 = 8.0;

/// A link between neighbouring cells of two basins.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// The pass's height as an order key, then the link's own number, which breaks ties.
    pub rank: u64,
    pub basins: [u32; 2],
}

/// The way out of a hollow.
pub(super) struct Spill {
    pub basin: u32,
    pub into: u32,
    /// The cells on each side of the pass.
    pub inside: u32,
    pub outside: u32,
}

/// A spill for every basin that a pass names but 0, each after that of the basin it spills into.
/// `passes` are in order of rank. `cells` gives a link's two cells, in the order of its basins.
pub(super) fn spill_tree(
    count: usize,
    mut passes: Vec<Pass>,
    cells: impl Fn(u32) -> [u32; 2],
) -> Vec<Spill> {
    let mut sets = Sets::new(count);
    passes.retain(|pass| sets.join(pass.basins[0] as usize, pass.basins[1] as usize));
    passes.shrink_to_fit();
    // Peel leaves off the tree. The XOR of a basin's passes names its last one.
    let mut links = vec![(0u32, 0u32); count];
    for (index, pass) in (0..).zip(&passes) {
        for basin in pass.basins {
            let (degree, joined) = &mut links[basin as usize];
            (*degree, *joined) = (*degree + 1, *joined ^ index);
        }
    }
    let mut spills = Vec::with_capacity(count - 1);
    for mut basin in 1..count as u32 {
        while basin != 0 && links[basin as usize].0 == 1 {
            let (_, index) = std::mem::take(&mut links[basin as usize]);
            let pass = passes[index as usize];
            let side = usize::from(pass.basins[1] == basin);
            let (into, cells) = (pass.basins[1 - side], cells(pass.rank as u32));
            spills.push(Spill { basin, into, inside: cells[side], outside: cells[1 - side] });
            let (degree, joined) = &mut links[into as usize];
            (*degree, *joined) = (*degree - 1, *joined ^ index);
            basin = into;
        }
    }
    spills.reverse();
    spills
}

/// The level to which each basin fills.
pub(super) fn flood_levels(z: &[f32], spills: &[Spill]) -> Vec<f32> {
    let mut levels = vec![f32::NEG_INFINITY; spills.len() + 1];
    for spill in spills {
        let pass = max(z[spill.inside as usize], z[spill.outside as usize]);
        levels[spill.basin as usize] = max(pass, levels[spill.into as usize]);
    }
    levels
}

/// The floors on which water ends, and the spills of all other hollows. Basin n has floor n − 1.
pub(super) fn ways_out(
    z: &[f32],
    floors: &[u32],
    mut passes: Vec<Pass>,
    cells: impl Fn(u32) -> [u32; 2],
    routing: &Routing,
) -> (Vec<u32>, Vec<Spill>) {
    let mut ends = Vec::new();
    if let Some(deepest_m) = routing.deepest_hollow_m {
        let floors_m: Vec<f32> =
            [&0].into_iter().chain(floors).map(|&cell| z[cell as usize]).collect();
        let is_sink = sinks(&floors_m, &passes, |floor_m, pass| {
            let [a, b] = cells(pass.rank as u32).map(|cell| z[cell as usize]);
            let is_under_sea = routing.sea.is_some() && floor_m < -BELOW_SEA_M && max(a, b) > 0.0;
            is_under_sea || max(a, b) - floor_m > deepest_m
        });
        ends.extend(
            floors.iter().zip(&is_sink[1..]).filter(|(_, is_sink)| **is_sink).map(|(cell, _)| cell),
        );
        for pass in &mut passes {
            pass.basins = pass.basins.map(|basin| if is_sink[basin as usize] { 0 } else { basin });
        }
    }
    (ends, spill_tree(floors.len() + 1, passes, cells))
}

/// Marks the basins that keep their water. As the water rises, hollows merge, and each group's
/// floor is its lowest. `is_closed(floor, pass)` says whether a group cannot spill by a pass.
fn sinks(floors_m: &[f32], passes: &[Pass], is_closed: impl Fn(f32, &Pass) -> bool) -> Vec<bool> {
    let (mut sets, mut is_sink) = (Sets::new(floors_m.len()), vec![false; floors_m.len()]);
    // The basin that stands for each set: the outside, or else its deepest.
    let mut deepest = Vec::from_iter(0..floors_m.len());
    for pass in passes {
        let roots = pass.basins.map(|basin| sets.root(basin as usize));
        if roots[0] == roots[1] {
            continue;
        }
        let groups = roots.map(|root| deepest[root]).map(|group| {
            if group == 0 || !is_closed(floors_m[group], pass) {
                return group;
            }
            is_sink[group] = true;
            sets.join(group, 0);
            0
        });
        sets.join(roots[0], roots[1]);
        let depth = |&group: &usize| (group != 0, order_key(floors_m[group]), group);
        deepest[sets.root(roots[0])] = std::cmp::min_by_key(groups[0], groups[1], depth);
    }
    is_sink
}
