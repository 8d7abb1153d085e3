//! Holds the land to its rivers' lines on every rung.

use crate::links::walk_river;
use crate::plane::Plane;
use landwright_core::maths::{clamp, lerp, max, min, smoothstep};
use landwright_core::{Grid, Lattice, Segment, Vertex};

/// The area that a river of its natural width drains, under the usual rain.
fn drained_m2(width_m: f32) -> f32 {
    const M2_FOR_A_METRE_OF_WIDTH: f32 = 1.07e6;
    M2_FOR_A_METRE_OF_WIDTH * width_m * width_m
}

/// The height of a flood plain above its river. It fades at the sea.
fn bank_m(vertex: &Vertex) -> f32 {
    (0.3 + 0.25 * vertex.width_m.sqrt()) * clamp(vertex.height_m.abs(), 0.0, 1.0)
}

/// Lowers the cells of the rivers to their level, and marks them.
pub fn pin(lattice: &Lattice, rivers: &[Segment], [z, area, pinned]: [&mut Plane; 3]) {
    let cell_m2 = (lattice.spacing_m * lattice.spacing_m) as f32;
    for segment in rivers {
        walk_river(lattice, segment, |at, vertex| {
            if let Some(cell) = z.index(at) {
                z.values[cell] = min(z.values[cell], vertex.height_m);
                area.values[cell] = max(area.values[cell], drained_m2(vertex.width_m) / cell_m2);
                pinned.values[cell] = 1.0;
            }
        });
    }
}

/// Brings the plain to the top of the banks beside each river, and the rock below that.
pub fn level(lattice: &Lattice, rivers: &[Segment], plain: &mut Plane, rock: &mut Plane) {
    const REACH_CELLS: f64 = 3.0;
    let grid = Grid { lattice: *lattice, rect: plain.rect };
    let mut nearest = vec![(REACH_CELLS as f32, 0.0); plain.values.len()];
    for segment in rivers {
        for (cell, centre_m) in segment.cells(&grid, REACH_CELLS * lattice.spacing_m) {
            let (along, distance_m) = segment.nearest(centre_m);
            let cells = (distance_m / lattice.spacing_m) as f32;
            if cells <= nearest[cell].0 {
                let vertex = segment.at(along);
                let offer = (cells, vertex.height_m + bank_m(&vertex));
                nearest[cell] = if offer < nearest[cell] { offer } else { nearest[cell] };
            }
        }
    }
    let cells = plain.values.iter_mut().zip(&mut rock.values).zip(nearest);
    for ((plain_m, rock_m), (cells, top_m)) in cells.filter(|(_, near)| near.0 < REACH_CELLS as f32)
    {
        *plain_m = lerp(*plain_m, top_m, smoothstep(REACH_CELLS as f32, 0.5, cells));
        *rock_m = lerp(*rock_m, min(*rock_m, top_m), smoothstep(1.5, 0.3, cells));
    }
}
