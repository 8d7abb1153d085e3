//! The shapes of the memory that nodes declare, for [`Evaluator::check_cost`](landwright_graph::Evaluator::check_cost).
//!
//! Each figure is a measured peak, rounded up. `checks/test_cost.py` compares those of the simulations with the peaks.

use landwright_core::limits::SAMPLES_AT_ONCE;
use landwright_graph::{Need, Outline, Workload};

/// For each tile of a level: at the peak of digging, and afterwards.
const TILE_BYTES: [f64; 2] = [28.0, 2.0];

/// For each tile of a level, while its files are made.
const TILE_FILE_BYTES: f64 = 40.0;

/// What a sphere adds for each cell: its place and its neighbours.
const SPHERE_BYTES: f64 = 130.0;

/// For each pixel of a map.
const MAP_BYTES: f64 = 20.0;

/// A simulation on its usual lattice, with its bytes for each cell: at its peak, and in its outputs.
pub fn simulated(node: &Outline, bytes: [f64; 2]) -> Need {
    simulation(node, lattice(node, None), bytes)
}

/// One that gives its input, changed sample by sample. Its cells may be handed on.
pub fn filtering(node: &Outline, bytes: [f64; 2], hands_on_cells: bool) -> Need {
    Need { sample_bytes: 16.0, hands_on_cells, ..simulated(node, bytes) }
}

pub fn map(node: &Outline) -> Need {
    picture(node, 1.0, MAP_BYTES)
}

/// `bytes` are those of each cell, at the peak and afterwards.
pub fn built(cells: Workload, bytes: [f64; 2]) -> Need {
    let [building_bytes, kept_bytes] = bytes.map(|bytes| bytes * cells.count);
    Need { cells: Some(cells), hands_on_cells: true, building_bytes, kept_bytes, ..Need::default() }
}

pub fn answering(cells: Workload, bytes: f64) -> Need {
    Need { cells: Some(cells), answering_bytes: bytes * cells.count, ..Need::default() }
}

/// The node refuses more than this itself, with a better message.
pub fn at_most(cells: Workload, most: u32) -> Workload {
    Workload { count: cells.count.min(most.into()), ..cells }
}

pub fn simulation(node: &Outline, cells: Workload, [peak, kept]: [f64; 2]) -> Need {
    if node.frame().is_endless {
        return Need { hands_on_cells: true, ..answering(cells, peak) };
    }
    let sphere = node.frame().sphere().map_or(0.0, |_| SPHERE_BYTES);
    built(cells, [peak + sphere, kept])
}

/// The lattice of so many cells across, which the node's own `resolution` can change.
pub fn across(node: &Outline, across: f64) -> Workload {
    let lever = node.counted(0.0, ("resolution", across, 2.0)).lever;
    node.lattice(node.frame().extent_m[0] / across, lever)
}

/// That of the node's first field.
pub fn inherited(node: &Outline) -> Option<Workload> {
    let home = node.home_of("height").or(node.home_of("input"))?;
    Some(node.lattice(home.spacing_m?, home.lever))
}

/// As [`Context::lattice`](landwright_graph::Context::lattice) and the nodes that call it will choose.
pub fn lattice(node: &Outline, usual: Option<f64>) -> Workload {
    let given = node.cells_of("cells").or(node.cells_of("drainage"));
    let usual = usual.unwrap_or(node.frame().size as f64);
    given
        .or(node.number("resolution").map(|resolution| across(node, resolution)))
        .or_else(|| inherited(node))
        .unwrap_or_else(|| across(node, usual))
}

pub fn own_cells(node: &Outline) -> Workload {
    let of_width =
        |cell_m: f64| node.lattice(cell_m, node.counted(0.0, ("cell_size", cell_m, -2.0)).lever);
    let usual_m = node.frame().extent_m[0] / node.frame().size as f64;
    let given = node.number("cell_size").map(of_width);
    given.or_else(|| inherited(node)).unwrap_or_else(|| of_width(usual_m))
}

/// It holds the cells under one block of the request, and the planner splits a block that has too many.
pub fn process(node: &Outline, bytes: f64) -> Need {
    let cells = own_cells(node);
    let under_block = node.ask.zip(cells.spacing_m).map_or(0.0, |(ask, cell_m)| {
        let ratio = ask.window.spacing_m() / cell_m;
        ask.block_samples as f64 * ratio * ratio
    });
    let cells = at_most(Workload { count: under_block, ..cells }, SAMPLES_AT_ONCE as u32);
    Need { hands_on_cells: true, ..answering(cells, bytes) }
}

pub fn level(node: &Outline) -> Need {
    let tiles = node.frame().tiles().rect;
    let depth = node.number("layers").or(node.number("floors"));
    let count = tiles.width as f64 * tiles.height as f64 * depth.unwrap_or(1.0);
    let blank = node.counted(count, ("tiles", tiles.width as f64, 2.0));
    let cells = at_most(node.cells_of("level").unwrap_or(blank), 1 << 26);
    Need { answering_bytes: TILE_FILE_BYTES * cells.count, ..built(cells, TILE_BYTES) }
}

pub fn of_volume(node: &Outline, need: impl FnOnce(Workload) -> Need) -> Need {
    node.cells_of("volume").map(need).unwrap_or_default()
}

/// `shape` is its height over its width.
pub fn picture(node: &Outline, shape: f64, bytes: f64) -> Need {
    // A map that names no `pixels` has two for each sample.
    let usual = node.ask.map_or(0.0, |ask| 2.0 * ask.window.rect.width as f64).min(8192.0);
    let pixels = node.number("pixels").unwrap_or(usual);
    answering(node.counted(shape * pixels * pixels, ("pixels", pixels, 2.0)), bytes)
}
