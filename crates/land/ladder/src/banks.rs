//! Holds the land to its rivers' lines on every rung.

use crate::land::LandPlanes;
use crate::links::walk_river;
use crate::planar::{Keep, Planar, each};
use crate::plane::{Plane, index_in};
use landwright_core::maths::{self, clamp, lerp, max, min};
use landwright_core::real::{self, smoothstep};
use landwright_core::{Grid, Lattice, Raster, Rect, Segment, SegmentIndex, Vertex};
use landwright_terrain::rivers;

/// The area that a river of its natural width drains, under the usual rain.
fn drained_m2(width_m: f32) -> f32 {
    const M2_FOR_A_METRE_OF_WIDTH: f32 = 1.07e6;
    M2_FOR_A_METRE_OF_WIDTH * width_m * width_m
}

/// The height of a flood plain above its river. It fades at the sea.
fn bank_m(vertex: &Vertex) -> f32 {
    rivers::bank_m(vertex.width_m) * clamp(vertex.height_m.abs(), 0.0, 1.0)
}

/// Lowers the cells of the rivers to their level, and marks them.
pub fn pin<P: Planar>(lattice: &Lattice, rivers: &[Segment], [z, area, pinned]: [&mut P; 3]) {
    let (cell_m2, rect, mut cells) =
        ((lattice.spacing_m * lattice.spacing_m) as f32, z.rect(), Vec::new());
    for segment in rivers {
        walk_river(lattice, segment, |at, vertex| {
            cells.extend(index_in(&rect, at).zip(Some(vertex)))
        });
    }
    z.mark(Keep::Least, cells.iter().map(|(cell, vertex)| (*cell, vertex.height_m)));
    area.mark(
        Keep::Greatest,
        cells.iter().map(|(cell, vertex)| (*cell, drained_m2(vertex.width_m) / cell_m2)),
    );
    pinned.mark(Keep::Greatest, cells.iter().map(|(cell, _)| (*cell, 1.0)));
}

/// The area, less that of the rivers. They carry their water off, which would otherwise cut channels beside them.
pub fn without_rivers<P: Planar>(land: &LandPlanes<P>) -> P {
    each([&land.area, &land.ground.rain, &land.pinned], |[area, rain, pinned]| {
        pinned.gt(0.0).select(rain, area)
    })
}

/// Ground that lies this far under a river is the bed of a lake, which the river's end must not raise as a pillar.
fn lake_depth_m(lattice: &Lattice) -> f32 {
    8.0 + 0.3 * lattice.spacing_m as f32
}

/// Frees the pinned cells that stand over the bed of a lake, as gaps between the lines.
pub fn unpin_in_lakes<P: Planar>(lattice: &Lattice, ground_m: &P, z: &mut P, pinned: &mut P) {
    let deep_m = lake_depth_m(lattice);
    let kept = each([z, ground_m, pinned], |[z, ground, pinned]| {
        (z - ground).gt(deep_m).select(0.0, pinned)
    });
    *z = each([z, pinned, &kept], |[z, pinned, kept]| kept.lt(pinned).select(f32::INFINITY, z));
    *pinned = kept;
}

/// A pinned line leaves a groove. It is filled wholly within the first of these, in cells, and fades by the second.
const GROOVE_CELLS: [f32; 2] = [1.5, 3.0];

/// Brings the groove along each river up to the top of its banks, as if the river had never been there.
pub fn fill_channels(grid: &Grid, rivers: &SegmentIndex, ground: &mut Raster) {
    let (before, cell_m) = (ground.values.clone(), grid.spacing_m());
    let reach_m = f64::from(GROOVE_CELLS[1]) * cell_m;
    for segment in rivers.near(grid, reach_m) {
        for (cell, centre_m) in segment.cells(grid, reach_m) {
            let ((along, distance_m), z) = (segment.nearest(centre_m), before[cell]);
            let (here, cells) = (segment.at(along), (distance_m / cell_m) as f32);
            // Ground far under the water is the sea, a lake or a lower valley.
            let top_m = min(here.height_m, z + bank_m(&here)) + bank_m(&here);
            let share = maths::smoothstep(GROOVE_CELLS[1], GROOVE_CELLS[0], cells);
            if top_m > z && (z > 0.0) == (here.height_m > 0.0) {
                ground.values[cell] = max(ground.values[cell], lerp(z, top_m, share));
            }
        }
    }
}

/// How far from a river its banks shape the plain.
const REACH_CELLS: f32 = 3.0;

/// Brings the plain to the top of the banks beside each river, and the rock below that.
pub fn level<P: Planar>(lattice: &Lattice, rivers: &[Segment], plain: &mut P, rock: &mut P) {
    let [distance, top_m] = nearest(lattice, rivers, plain.rect());
    let (distance, top_m) = (plain.adopt(distance, REACH_CELLS), plain.adopt(top_m, 0.0));
    let deep_m = lake_depth_m(lattice);
    *plain = each([plain, &distance, &top_m, rock], |[plain, cells, top, rock]| {
        let ashore = smoothstep(deep_m, 0.7 * deep_m, top - rock.max(plain));
        real::lerp(plain, top, smoothstep(REACH_CELLS, 0.5, cells) * ashore)
    });
    *rock = each([rock, &distance, &top_m], |[rock, cells, top]| {
        real::lerp(rock, rock.min(top), smoothstep(1.5, 0.3, cells))
    });
}

/// The cells to the nearest river within reach, and the top of its bank.
fn nearest(lattice: &Lattice, rivers: &[Segment], rect: Rect) -> [Plane; 2] {
    let [mut distance, mut top_m] = [REACH_CELLS, 0.0].map(|blank| Plane::filled(rect, blank));
    for segment in rivers {
        // In cells from the one that it starts in, which is the same in any window.
        let start = lattice.index(segment.from.position_m).map(|at| at.round() as i64);
        let [from, to] = [segment.from, segment.to].map(|end| {
            let at = lattice.index(end.position_m);
            [(at[0] - start[0] as f64) as f32, (at[1] - start[1] as f64) as f32]
        });
        let run = [to[0] - from[0], to[1] - from[1]];
        let tops_m = [segment.from, segment.to].map(|end| end.height_m + bank_m(&end));
        let inverse = 1.0 / (run[0] * run[0] + run[1] * run[1] + 1e-12);
        let span = |axis: usize| {
            let low = min(from[axis], to[axis]) - REACH_CELLS;
            let high = max(from[axis], to[axis]) + REACH_CELLS;
            start[axis] + low as i64..start[axis] + high as i64 + 1
        };
        let near = Rect::spanning(span(0), span(1)).intersection(&rect);
        for y in near.rows() {
            let Some(first) = distance.index([near.x, y]) else { continue };
            let cells =
                distance.values[first..][..near.width].iter_mut().zip(&mut top_m.values[first..]);
            for (x, (nearest, top_m)) in near.columns().zip(cells) {
                let (x, y) = ((x - start[0]) as f32 - from[0], (y - start[1]) as f32 - from[1]);
                let along = clamp((x * run[0] + y * run[1]) * inverse, 0.0, 1.0);
                let (x, y) = (x - run[0] * along, y - run[1] * along);
                let offer = ((x * x + y * y).sqrt(), lerp(tops_m[0], tops_m[1], along));
                let is_better = (offer.0 < *nearest) | ((offer.0 == *nearest) & (offer.1 < *top_m));
                (*nearest, *top_m) =
                    std::hint::select_unpredictable(is_better, offer, (*nearest, *top_m));
            }
        }
    }
    [distance, top_m]
}
