//! The nodes in which water flows, on ground whose flow is known.

use crate::{assert_follows, from_centre, node, output, samples};

#[test]
fn a_crater_fills_to_its_rim() {
    // A floor that rises to a level rim, 50 m high and several cells wide.
    let nodes = "
        r = { op = 'expr', expr = 'hypot(x - 500, y - 500)' }
        it = { op = 'fill', height = 'min(r / 4, 50, 350 - r)', resolution = 100 }";
    assert_follows(&output(nodes, "it"), 1e-3, |x, y| (350.0 - from_centre(x, y)).min(50.0));
    assert_follows(&output(nodes, "it.depth"), 1e-3, |x, y| {
        (50.0 - from_centre(x, y) / 4.0).max(0.0)
    });
}

#[test]
fn the_drained_area_grows_evenly_down_a_plane() {
    let area = node("op = 'drainage', height = 'y', resolution = 100");
    // The cells on the edge drain off the map.
    for (_, y, value) in samples(&area).filter(|(x, y, _)| (10.0..990.0).contains(x) && *y < 990.0)
    {
        assert_eq!(value, 10.0 * (995.0 - y), "at {y}");
    }
}

#[test]
fn rock_that_cannot_erode_rises_by_its_uplift_and_the_sea_stays() {
    let raised = node(
        "op = 'stream_power', height = '(y - 300) / 10', erodibility = 0, uplift = 1e-5, \
         steps = 4, time_step = 1e5, resolution = 100",
    );
    assert_follows(&raised, 1e-4, |x, y| {
        let is_inner_land = (10.0..990.0).contains(&x) && (300.0..990.0).contains(&y);
        (y - 300.0) / 10.0 + 4.0 * f64::from(is_inner_land)
    });
}

#[test]
fn a_river_wets_and_lowers_only_the_floor_of_its_valley() {
    let nodes = "it = { op = 'rivers', height = 'abs(x - 505) + y / 10 + 5', catchment = 8000, resolution = 100 }";
    let (height, water) = (output(nodes, "it.height"), output(nodes, "it.water"));
    for ((x, y, bed), &depth) in samples(&height).zip(&water.values) {
        let ground = (x - 505.0).abs() + y / 10.0 + 5.0;
        if x != 505.0 {
            assert!(depth == 0.0 && (bed - ground).abs() < 1e-3, "at {x}, {y}");
        } else if y < 900.0 {
            assert!(depth > 0.0 && bed + f64::from(depth) <= ground + 1e-3, "at {y}");
        }
    }
}

#[test]
fn the_sea_is_as_deep_as_its_floor_and_a_closed_basin_is_dry() {
    let ground = "min(x - 200, hypot(x - 700, y - 500) - 60)";
    let nodes =
        format!("it = {{ op = 'rivers', height = '{ground}', catchment = 1e9, resolution = 100 }}");
    assert_follows(&output(&nodes, "it.water"), 1e-3, |x, _| (200.0 - x).max(0.0));
}
