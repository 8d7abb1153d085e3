//! The memory that each op takes, for [`Evaluator::check_cost`](landwright_graph::Evaluator::check_cost).
//!
//! Each figure is a measured peak, rounded up. `checks/test_cost.py` compares those of the simulations with the peaks.

use landwright_core::limits::SAMPLES_AT_ONCE;
use landwright_graph::{Cells, Need, Outline, Reach};

/// The bytes for each cell of a simulation's lattice: at its peak, and in its outputs.
const SIMULATIONS: [(&str, [f64; 2]); 15] = [
    ("stream_power", [42.0, 8.0]),
    ("flux_erosion", [44.0, 8.0]),
    ("fill", [12.0, 8.0]),
    ("drainage", [17.0, 14.0]),
    ("lakes", [116.0, 40.0]),
    ("rivers", [54.0, 24.0]),
    ("river_from", [54.0, 24.0]),
    ("meander", [16.0, 4.0]),
    ("delta", [16.0, 4.0]),
    ("plates", [76.0, 16.0]),
    ("normalize", [5.0, 0.0]),
    ("distance", [22.0, 4.0]),
    ("contours", [24.0, 4.0]),
    ("terrain_agents", [44.0, 8.0]),
    ("evolve_terrain", [44.0, 8.0]),
];

/// The bytes for each cell of the ops that run around a window on cells of their own.
const PROCESSES: [(&str, f64); 3] =
    [("thermal_erosion", 32.0), ("droplet_erosion", 68.0), ("coastal_erosion", 40.0)];

/// The ops that dig a level, and the bytes that any of them takes for a tile.
const DIGGERS: [&str; 11] = [
    "level",
    "bsp",
    "tunnels",
    "drunkard",
    "ant",
    "pieces",
    "dilate",
    "grow_regions",
    "connect",
    "locks",
    "automaton",
];
const TILE_BYTES: [f64; 2] = [28.0, 2.0];

/// For each tile of a level, while its files are made.
const TILE_FILE_BYTES: f64 = 40.0;

/// What a sphere adds for each cell: its place and its neighbours.
const SPHERE_BYTES: f64 = 130.0;

/// For each sample under a mesh, and for each pixel of a map.
pub(crate) const MESH_BYTES: f64 = 128.0;
const MAP_BYTES: f64 = 20.0;

pub fn need(node: &Outline) -> Need {
    let op = node.op();
    if let Some(&(_, bytes)) = SIMULATIONS.iter().find(|(name, _)| *name == op) {
        let mut need = simulation(node, lattice(node, None), bytes);
        // These give their input, changed sample by sample.
        if matches!(op, "normalize" | "meander" | "delta" | "rivers" | "river_from" | "lakes") {
            need.sample_bytes = 16.0;
        }
        return Need { hands_on_cells: !matches!(op, "normalize" | "meander" | "delta"), ..need };
    }
    if let Some(&(_, bytes)) = PROCESSES.iter().find(|(name, _)| *name == op) {
        return process(node, bytes);
    }
    if DIGGERS.contains(&op) {
        return level(node);
    }
    match op {
        "amplify" => amplify(node),
        "draw" => simulation(node, lattice(node, Some(256.0)), [52.0, 20.0]),
        "climate" => climate(node),
        "dunes" => simulation(node, at_most(own_cells(node), 1 << 24), [80.0, 8.0]),
        "voronoi" => {
            let count = node.number("count").unwrap_or(0.0);
            let need = built(node.counted(count, ("count", count, 1.0)), [288.0, 160.0]);
            Need { answering_bytes: 250.0 * count, ..need }
        }
        "settlements" => {
            let ([width_m, height_m], across) = (node.frame().extent_m, node.number("resolution"));
            let across = across.unwrap_or(0.0);
            let count = across * across * height_m / width_m;
            built(node.counted(count, ("resolution", across, 2.0)), [360.0, 120.0])
        }
        "volume" => built(columns(node), [300.0, 150.0]),
        "caves" | "arches" => of_volume(node, |cells| built(cells, [150.0, 50.0])),
        "isosurface" => of_volume(node, |cells| answering(cells, 500.0)),
        "volume_view" => picture(node, 0.625, 16.0),
        "town_plan" | "paper_map" => picture(node, 1.0, MAP_BYTES),
        "render" => render(node),
        "mesh" => Need { sample_bytes: MESH_BYTES, ..Need::default() },
        _ => {
            let sample_bytes = match (op, node.reach()) {
                ("splat", _) => 76.0,
                ("relief", _) => 12.0,
                (_, Reach::Local) => 8.0,
                _ => 0.0,
            };
            Need {
                cells: node.finest_home(),
                hands_on_cells: true,
                sample_bytes,
                ..Need::default()
            }
        }
    }
}

/// `bytes` are those of each cell, at the peak and afterwards.
fn built(cells: Cells, bytes: [f64; 2]) -> Need {
    let [building_bytes, kept_bytes] = bytes.map(|bytes| bytes * cells.count);
    Need { cells: Some(cells), hands_on_cells: true, building_bytes, kept_bytes, ..Need::default() }
}

fn answering(cells: Cells, bytes: f64) -> Need {
    Need { cells: Some(cells), answering_bytes: bytes * cells.count, ..Need::default() }
}

/// The node refuses more than this itself, with a better message.
fn at_most(cells: Cells, most: u32) -> Cells {
    Cells { count: cells.count.min(most.into()), ..cells }
}

fn simulation(node: &Outline, cells: Cells, [peak, kept]: [f64; 2]) -> Need {
    if node.frame().is_endless {
        return Need { hands_on_cells: true, ..answering(cells, peak) };
    }
    let sphere = node.frame().sphere().map_or(0.0, |_| SPHERE_BYTES);
    built(cells, [peak + sphere, kept])
}

/// The lattice of so many cells across, which the node's own `resolution` can change.
fn across(node: &Outline, across: f64) -> Cells {
    let lever = node.counted(0.0, ("resolution", across, 2.0)).lever;
    node.lattice(node.frame().extent_m[0] / across, lever)
}

/// That of the node's first field.
fn inherited(node: &Outline) -> Option<Cells> {
    let home = node.home_of("height").or(node.home_of("input"))?;
    Some(node.lattice(home.spacing_m?, home.lever))
}

/// As [`Context::lattice`](landwright_graph::Context::lattice) and the nodes that call it will choose.
fn lattice(node: &Outline, usual: Option<f64>) -> Cells {
    let given = node.cells_of("cells").or(node.cells_of("drainage"));
    let usual = usual.unwrap_or(node.frame().size as f64);
    given
        .or(node.number("resolution").map(|resolution| across(node, resolution)))
        .or_else(|| inherited(node))
        .unwrap_or_else(|| across(node, usual))
}

fn own_cells(node: &Outline) -> Cells {
    let of_width =
        |cell_m: f64| node.lattice(cell_m, node.counted(0.0, ("cell_size", cell_m, -2.0)).lever);
    let usual_m = node.frame().extent_m[0] / node.frame().size as f64;
    let given = node.number("cell_size").map(of_width);
    given.or_else(|| inherited(node)).unwrap_or_else(|| of_width(usual_m))
}

fn amplify(node: &Outline) -> Need {
    if node.frame().sphere().is_some() {
        let cells = inherited(node).unwrap_or_else(|| across(node, 768.0));
        return Need { sample_bytes: 16.0, ..simulation(node, cells, [116.0, 40.0]) };
    }
    let is_plain = node.number("weathering") == Some(0.0) && node.number("lakes") == Some(0.0);
    let peak = if is_plain { 272.0 } else { 452.0 };
    let need = simulation(node, lattice(node, Some(256.0)), [peak, 72.0]);
    // Its detail has no lattice, but a drawn coast has.
    Need { hands_on_cells: node.source("drawing").is_some(), sample_bytes: 36.0, ..need }
}

fn climate(node: &Outline) -> Need {
    let usual = (node.frame().extent_m[0] / 1000.0).clamp(16.0, 384.0);
    let own = || across(node, node.number("resolution").unwrap_or(usual));
    simulation(node, at_most(node.cells_of("cells").unwrap_or_else(own), 1 << 22), [292.0, 48.0])
}

/// It holds the cells under one block of the request, and the planner splits a block that has too many.
fn process(node: &Outline, bytes: f64) -> Need {
    let cells = own_cells(node);
    let under_block = node.ask.zip(cells.spacing_m).map_or(0.0, |(ask, cell_m)| {
        let ratio = ask.window.spacing_m() / cell_m;
        ask.block_samples as f64 * ratio * ratio
    });
    let cells = at_most(Cells { count: under_block, ..cells }, SAMPLES_AT_ONCE as u32);
    Need { hands_on_cells: true, ..answering(cells, bytes) }
}

fn level(node: &Outline) -> Need {
    let (tiles, depth) =
        (node.frame().tiles().rect, node.number("layers").or(node.number("floors")));
    let count = tiles.width as f64 * tiles.height as f64 * depth.unwrap_or(1.0);
    let blank = node.counted(count, ("tiles", tiles.width as f64, 2.0));
    let cells = at_most(node.cells_of("level").unwrap_or(blank), 1 << 26);
    // A plain automaton is a field, and makes its level only for a node that asks.
    let is_lazy = node.op() == "automaton" && depth.is_none() && node.source("level").is_none();
    if is_lazy {
        return built(cells, [0.0; 2]);
    }
    Need { answering_bytes: TILE_FILE_BYTES * cells.count, ..built(cells, TILE_BYTES) }
}

fn columns(node: &Outline) -> Cells {
    let world_m = node.frame().extent_m;
    let [width_m, length_m] = node.pair("extent").unwrap_or(world_m);
    let cell_m = node.number("cell_size").unwrap_or(width_m / 256.0);
    let count = width_m.min(world_m[0]) * length_m.min(world_m[1]) / (cell_m * cell_m);
    node.counted(count, ("cell_size", cell_m, -2.0))
}

fn of_volume(node: &Outline, need: impl FnOnce(Cells) -> Need) -> Need {
    node.cells_of("volume").map(need).unwrap_or_default()
}

/// `shape` is its height over its width.
fn picture(node: &Outline, shape: f64, bytes: f64) -> Need {
    // A map that names no `pixels` has two for each sample.
    let usual = node.ask.map_or(0.0, |ask| 2.0 * ask.window.rect.width as f64).min(8192.0);
    let pixels = node.number("pixels").unwrap_or(usual);
    answering(node.counted(shape * pixels * pixels, ("pixels", pixels, 2.0)), bytes)
}

/// What grows with a render's pixels until it is `full` pixels wide, and then takes `bytes`.
fn growing(width: f64, (full, bytes): (f64, f64)) -> f64 {
    bytes * (width * width / (full * full)).min(1.0)
}

/// Those of a render's pixels and its rings of ground.
pub(crate) fn picture_bytes(width: f64, height: f64) -> f64 {
    const PIXEL_BYTES: f64 = 64.0;
    const RINGS: (f64, f64) = (2560.0, 9e8);
    PIXEL_BYTES * width * height + growing(width, RINGS)
}

fn render(node: &Outline) -> Need {
    /// The plants of one storey that a camera sees.
    const STOREY: (f64, f64) = (1280.0, 2.8e8);
    /// For each place that a plant could take.
    const PLACE_BYTES: f64 = 100.0;

    let (frame, pixels) = (node.frame(), node.number("pixels").unwrap_or(0.0));
    let land_m2 = if frame.is_endless {
        f64::INFINITY
    } else {
        frame.extent_m.iter().map(|side| side + 2.0 * frame.margin_m).product()
    };
    let mut bytes = picture_bytes(pixels, pixels / node.number("aspect").unwrap_or(1.0));
    let mut storey = node.source("plants");
    while let Some(scatter) = &storey {
        let spacing_m = scatter.number("spacing").unwrap_or(f64::INFINITY);
        bytes += growing(pixels, STOREY).min(PLACE_BYTES * land_m2 / (spacing_m * spacing_m));
        storey = scatter.source("under");
    }
    answering(node.counted(bytes, ("pixels", pixels, 2.0)), 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_figure_belongs_to_an_op() {
        let listed = SIMULATIONS.map(|(op, _)| op).into_iter().chain(PROCESSES.map(|(op, _)| op));
        for op in listed.chain(DIGGERS) {
            assert!(crate::NODES.iter().any(|spec| spec.op == op), "{op}");
        }
    }
}
