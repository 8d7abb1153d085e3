//! Worlds on a sphere.

use crate::built;
use landwright::Layer;

const EARTH: &str = "world.planet = 6371000";
const CRUST: &str = "nodes.crust = { op = 'plates', resolution = 128 }
    nodes.worn = { op = 'stream_power', height = 'crust', uplift = 'crust.uplift', steps = 2 }";

fn planet(world: &str, output: &str, size: usize) -> Layer {
    built(&format!("{EARTH}\n{world}\noutputs.result = '{output}'\n{CRUST}"), size).unwrap()
}

/// The mean difference between two columns.
fn step(layer: &Layer, [a, b]: [usize; 2]) -> f32 {
    layer.values.chunks(layer.width).map(|row| (row[a] - row[b]).abs()).sum::<f32>()
        / layer.height as f32
}

#[test]
fn the_map_has_no_seam_and_its_poles_are_points() {
    let map = planet("", "worn", 512);
    assert_eq!((map.width, map.height), (512, 256));
    assert!(step(&map, [511, 0]) < 0.75 * (step(&map, [0, 1]) + step(&map, [510, 511])));
    let along = |row: usize| {
        map.values[row * 512..][..512].windows(2).map(|pair| (pair[0] - pair[1]).abs()).sum::<f32>()
    };
    assert!(along(0).max(along(255)) < 0.05 * along(128));
}

#[test]
fn plates_give_the_land_asked_for_with_ranges_where_they_close() {
    let [ground, closing] = ["crust", "crust.closing"].map(|output| planet("", output, 256));
    let weight = |sample: usize| libm::sin((sample / 256) as f64 / 127.0 * std::f64::consts::PI);
    let share = |is_in: &dyn Fn(usize) -> bool| {
        (0..32_768).filter(|&at| is_in(at)).map(weight).sum::<f64>()
            / (0..32_768).map(weight).sum::<f64>()
    };
    assert!((share(&|at| ground.values[at] > 0.0) - 0.3).abs() < 0.04);
    // Above the plateaus, which reach far behind a border.
    let is_high = |at: usize| ground.values[at] > 3500.0;
    assert!(
        share(&|at| is_high(at) && closing.values[at] > 0.02) > 0.9 * share(&is_high)
            && share(&is_high) > 0.001
    );
}

#[test]
fn a_region_shows_the_same_land_even_at_a_pole() {
    let map = planet("", "crust.closing", 720);
    for (centre, column, row) in
        [("[20.25, 44.75]", 400, 90), ("[-179.75, -0.25]", 0, 180), ("[0.25, 89.75]", 360, 0)]
    {
        let region = planet(&format!("world.center = {centre}"), "crust.closing", 9);
        assert!((region.values[40] - map.values[row * 720 + column]).abs() < 1e-3, "{centre}");
    }
}

#[test]
fn a_faulty_planet_is_refused() {
    for (lines, cause) in [
        ("world.planet = true", "its radius"),
        ("world.center = [0, 0]", "this world is flat"),
        ("world = { planet = 6e6, extent = 1000 }", "add `center"),
        ("world = { planet = 6e6, center = [45, 120] }", "[longitude, latitude]"),
        (
            "world = { planet = 6e6, center = [0, 0] }\nnodes.r = { op = 'rivers', height = 1 }\noutputs.lines = 'r.rivers'",
            "cannot be carried",
        ),
    ] {
        let text = built(
            &format!("{lines}\nnodes.it = {{ op = 'expr', expr = 1 }}\noutputs.result = 'it'"),
            8,
        )
        .unwrap_err()
        .to_string();
        assert!(text.contains(cause), "{text}");
    }
}
