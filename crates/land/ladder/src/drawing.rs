//! Draws the lines between nodes on the CPU.

use crate::links::walk;
use crate::planar::Lines;
use crate::plane::{Plane, below, first_hash};
use crate::workspace;
use landwright_core::maths::{lerp, min};
use landwright_core::{Rect, hash};
use landwright_terrain::flow::STEPS;

/// A node lies from one child before its parent's first to two after it.
const PLACES: [i32; 2] = [-1, 2];

/// So a line is at most this many children long, and those that matter stay within that many of the canvas.
const LONGEST: i32 = 5;
const RIM: usize = 8;

/// Nearly all lines have no more cells. Shorter ones repeat their first, which spares a branch.
const USUAL: usize = 3;

/// The cells of a line from its first, each with its share of the way.
#[derive(Clone, Copy, Default)]
struct Stroke {
    cells: [(isize, f32); LONGEST as usize],
    length: usize,
}

/// For each run south, each run east, and both ties.
fn strokes(width: usize) -> Vec<Stroke> {
    let runs = || -i64::from(LONGEST)..=LONGEST.into();
    let stroke = |to: [i64; 2], tie: i64| {
        let mut stroke = Stroke::default();
        walk([0, 0], to, tie, |[x, y], along| {
            stroke.cells[stroke.length] = (y as isize * width as isize + x as isize, along);
            stroke.length += 1;
        });
        stroke
    };
    runs().flat_map(|y| runs().flat_map(move |x| [0, 1].map(|tie| stroke([x, y], tie)))).collect()
}

/// As [`Planar::draw`](crate::Planar::draw).
pub fn draw(
    &Lines { height_m, area, ways, places, sea_m, seed }: &Lines<Plane>,
    canvas: Rect,
) -> [Plane; 2] {
    let (rect, z, sources, wide) =
        (height_m.rect, &height_m.values[..], below(canvas).padded(2), canvas.padded(RIM));
    let (strokes, mut buffer) = (strokes(wide.width), workspace::buffer(2 * wide.area()));
    // A height and minus an area, so that the least of each counts.
    let children = buffer.as_chunks_mut().0;
    children.fill([f32::INFINITY, 0.0]);
    let place = |(east, south): (&f32, &f32)| {
        [
            (*east as i32).clamp(PLACES[0], PLACES[1]) as i8,
            (*south as i32).clamp(PLACES[0], PLACES[1]) as i8,
        ]
    };
    let places = Vec::from_iter(places[0].values.iter().zip(&places[1].values).map(place));
    let steps: [_; 9] = std::array::from_fn(|way| STEPS.get(way).copied().unwrap_or_default());
    let beside = steps.map(|(east, south)| south * rect.width as isize + east);
    for y in sources.rows() {
        let first = first_hash(seed, sources.x, y);
        let first_cell = (y - rect.y) as usize * rect.width + (sources.x - rect.x) as usize;
        let first_child =
            (2 * y - wide.y) as isize * wide.width as isize + (2 * sources.x - wide.x) as isize;
        for (column, cell) in (first_cell..first_cell + sources.width).enumerate() {
            let ([east, south], own_m, less) = (places[cell], z[cell], -4.0 * area.values[cell]);
            let from = first_child
                + 2 * column as isize
                + south as isize * wide.width as isize
                + east as isize;
            let tie = (hash::mix32(first.wrapping_add(column as u32)) & 1) as isize;
            let mut mark = |step: isize, height_m: f32| {
                let child = &mut children[(from + step) as usize];
                *child = [min(child[0], height_m), min(child[1], less)];
            };
            mark(0, own_m);
            let mut link = |way: usize, other: usize| {
                let run = |step: isize, own: i8, other: i8| {
                    2 * step + isize::from(other - own) + LONGEST as isize
                };
                let (x, y) = (
                    run(steps[way].0, east, places[other][0]),
                    run(steps[way].1, south, places[other][1]),
                );
                let stroke = &strokes[(2 * (y * (2 * LONGEST as isize + 1) + x) + tie) as usize];
                let mut mark =
                    |(step, along): (isize, f32)| mark(step, lerp(own_m, z[other], along));
                for step in 1..USUAL {
                    mark(stroke.cells[step]);
                }
                if stroke.length > USUAL {
                    stroke.cells[USUAL..stroke.length].iter().copied().for_each(mark);
                }
            };
            if own_m <= sea_m {
                // Water stays joined: an inlet must not close behind a river.
                for way in [1, 3, 5, 7] {
                    let other = cell.wrapping_add_signed(beside[way]);
                    if z[other] <= sea_m {
                        link(way, other);
                    }
                }
            } else {
                let way = usize::from(ways.values[cell] as u8);
                link(way, cell.wrapping_add_signed(beside[way]));
            }
        }
    }
    let [mut heights, mut areas] = [(); 2].map(|()| Plane::scratch(canvas));
    for (((_, heights), (_, areas)), row) in
        heights.rows_mut().zip(areas.rows_mut()).zip(children.chunks(wide.width).skip(RIM))
    {
        for ((height_m, area), child) in heights.iter_mut().zip(areas).zip(&row[RIM..]) {
            (*height_m, *area) = (child[0], 0.0 - child[1]);
        }
    }
    workspace::recycle(buffer);
    [heights, areas]
}
