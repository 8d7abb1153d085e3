//! Fills hollows to the level at which they spill.

use crate::flow::{Drainage, Network, Routing};
use landwright_core::maths::max;
use landwright_core::{Cpu, Raster};

/// The lowest surface, at or above `heights`, from which water reaches the edge without climbing.
pub fn level(cpu: Cpu, heights: &Raster) -> Raster {
    let basins = Drainage::basins(cpu, heights);
    let spills = basins.spills(cpu, heights);
    let mut levels = vec![f32::NEG_INFINITY; spills.len() + 1];
    for spill in spills {
        let pass =
            max(heights.values[spill.inside as usize], heights.values[spill.outside as usize]);
        levels[spill.basin as usize] = max(pass, levels[spill.into as usize]);
    }
    basins.flood(heights, &levels)
}

/// As [`level`], but every inner cell then stands above its receiver, by `rise_m` for each cell
/// width between them or by the least step that `f32` has.
pub fn sloped(cpu: Cpu, heights: &Raster, rise_m: f32) -> Raster {
    let mut filled = level(cpu, heights);
    let drainage = Drainage::route(cpu, &filled, &Routing::default());
    let z = &mut filled.values;
    for (cell, receiver) in drainage.links().rev() {
        z[cell] = max(z[cell], above(z[receiver], rise_m * drainage.network.run(cell)));
    }
    filled
}

/// `z` raised by `rise_m`, and strictly higher even where that is lost in rounding.
#[inline]
pub fn above(z: f32, rise_m: f32) -> f32 {
    z + max(rise_m, z.abs() * f32::EPSILON + f32::MIN_POSITIVE)
}
