//! The nodes that bend, map and combine fields.

use crate::{assert_follows, from_centre, node, output, samples, smoothstep, world};
use landwright::Request;

#[test]
fn a_warp_reads_at_the_displaced_position() {
    let warp = "op = 'warp', input = 'x + 3 * y', amount = 10, east = 2, north = 'x / 100'";
    assert_follows(&node(warp), 1e-3, |x, y| (x + 20.0) + 3.0 * (y + x / 10.0));
    let halved = node(&format!("{warp}, mask = 0.5"));
    assert_follows(&halved, 1e-3, |x, y| (x + 10.0) + 3.0 * (y + x / 20.0));
}

#[test]
fn one_octave_of_warp_moves_by_up_to_its_amount() {
    let moved = node("op = 'warp', input = 'x', amount = 50, wavelength = 100, octaves = 1");
    let farthest = samples(&moved).map(|(x, _, value)| (value - x).abs()).fold(0.0, f64::max);
    assert!((35.0..=50.01).contains(&farthest), "{farthest}");
}

#[test]
fn a_transform_scales_then_turns_then_moves() {
    let placed = node(
        "op = 'transform', input = 'x + 3 * y', center = [100, 200], scale = [2, -1], \
         rotate = 90, translate = [30, 40]",
    );
    // What lay at (100 + u, 200 + v) now lies at (130 + v, 240 + 2u).
    assert_follows(&placed, 1e-3, |x, y| (100.0 + (y - 240.0) / 2.0) + 3.0 * (200.0 + x - 130.0));
}

#[test]
fn a_curve_passes_through_its_knots_and_is_level_beyond() {
    let curve = "op = 'curve', input = 'x', points = [[105, 10], [305, 50], [805, -50]]";
    let straight =
        |x: f64| 10.0 + 0.2 * (x - 105.0).clamp(0.0, 200.0) - 0.2 * (x - 305.0).clamp(0.0, 500.0);
    assert_follows(&node(&format!("{curve}, smooth = false")), 1e-4, |x, _| straight(x));
    for (x, _, value) in samples(&node(curve)) {
        let is_between_knots = x > 105.0 && x < 805.0 && x != 305.0;
        assert_eq!((value - straight(x)).abs() > 1e-4, is_between_knots, "at {x}");
        assert!((-50.0..=50.0).contains(&value));
    }
}

#[test]
fn terraces_range_from_no_change_to_level_treads() {
    let terrace = "op = 'terrace', input = 'x', step = 200, offset = 30";
    assert_follows(&node(&format!("{terrace}, sharpness = 0")), 0.0, |x, _| x);
    let treads = node(&format!("{terrace}, sharpness = 1"));
    assert_follows(&treads, 1e-3, |x, _| 30.0 + 200.0 * ((x - 30.0) / 200.0).round());
}

#[test]
fn masks_have_their_outlines() {
    type Outward = fn(f64, f64) -> f64;
    let shapes: [(&str, Outward); 4] = [
        ("circle", libm::hypot),
        ("square", |u, v| u.abs().max(v.abs())),
        ("diamond", |u, v| u.abs() + v.abs()),
        ("ring", |u, v| (libm::hypot(u, v) - 0.75).abs() / 0.25),
    ];
    for (shape, outward) in shapes {
        let mask = node(&format!(
            "op = 'mask', shape = '{shape}', center = [400, 550], radius = [300, 200], \
             rotate = 90, falloff = 0.4"
        ));
        let inside = |x, y| smoothstep(1.0, 0.6, outward((y - 550.0) / 300.0, (x - 400.0) / 200.0));
        assert_follows(&mask, 1e-4, inside);
    }
    let plain = node("op = 'mask', falloff = 0");
    assert_follows(&plain, 0.0, |x, y| (from_centre(x, y) < 500.0).into());
}

#[test]
fn a_mask_of_a_range_holds_both_ends() {
    let range = "op = 'mask', input = 'x', low = 205, high = 605";
    assert_follows(&node(range), 0.0, |x, _| (205.0..=605.0).contains(&x).into());
    let faded = node(&format!("{range}, feather = 100, invert = true"));
    assert_follows(&faded, 1e-5, |x, _| {
        1.0 - smoothstep(155.0, 255.0, x) * smoothstep(655.0, 555.0, x)
    });
}

#[test]
fn blends_follow_their_modes() {
    type Blend = fn(f64, f64) -> f64;
    fn smooth_min(a: f64, b: f64) -> f64 {
        let share = (0.5 + (b - a) / 200.0).clamp(0.0, 1.0);
        b + (a - b) * share - 100.0 * share * (1.0 - share)
    }
    let modes: [(&str, Blend); 9] = [
        ("'mix'", f64::midpoint),
        ("'add'", |a, b| a + b),
        ("'add', mask = 0.25", |a, b| a + 0.25 * b),
        ("'subtract'", |a, b| a - b),
        ("'multiply'", |a, b| a * b),
        ("'min'", f64::min),
        ("'max'", f64::max),
        ("'smooth_min', smoothness = 100", smooth_min),
        ("'smooth_max', smoothness = 100", |a, b| -smooth_min(-a, -b)),
    ];
    for (mode, answer) in modes {
        assert_follows(
            &node(&format!("op = 'blend', a = 'x', b = 'y', mode = {mode}")),
            1e-3,
            answer,
        );
    }
}

#[test]
fn a_blur_damps_a_wave_as_a_gaussian_does() {
    // The wider one runs on a coarser lattice.
    for radius in [30.0, 400.0] {
        let blurred =
            node(&format!("op = 'blur', input = 'sin((x + y) / {radius} / 2)', radius = {radius}"));
        assert_follows(&blurred, 0.01, |x, y| libm::exp(-0.25) * libm::sin((x + y) / radius / 2.0));
    }
}

#[test]
fn normalize_keeps_one_scale_in_every_window() {
    let keys = "op = 'normalize', input = 'x', range = [-10, 89], resolution = 100";
    assert_follows(&node(keys), 1e-4, |x, _| -10.0 + (x - 5.0) / 10.0);
    let world = world(&format!("it = {{ {keys} }}"), "it").unwrap();
    let corner = world.layer("result", &Request::new().size(200).window(0, 0, 20, 20)).unwrap();
    assert_follows(&corner, 1e-4, |x, _| -10.0 + (x - 5.0).max(0.0) / 10.0);
}

#[test]
fn the_distance_to_a_disc_is_true_to_half_a_cell() {
    let disc = "op = 'distance', input = 'hypot(x - 500, y - 500) < 200', resolution = 100";
    assert_follows(&node(disc), 5.0, |x, y| (from_centre(x, y) - 200.0).max(0.0));
    assert_follows(&node(&format!("{disc}, signed = true")), 5.0, |x, y| from_centre(x, y) - 200.0);
}

#[test]
fn the_distance_to_a_straight_river_is_that_across_its_valley() {
    let nodes = "
        river = { op = 'rivers', height = 'abs(x - 505) + y / 10', catchment = 8000, resolution = 100 }
        it = { op = 'distance', paths = 'river', resolution = 100 }";
    let distances = output(nodes, "it");
    for (x, _, value) in samples(&distances).filter(|(_, y, _)| (100.0..900.0).contains(y)) {
        assert!((value - (x - 505.0).abs()).abs() <= 5.0, "{value} at {x}");
    }
}

#[test]
fn a_filter_acts_only_under_its_mask() {
    let filters = [
        "'curve', points = [[0, 9], [1000, 0]]",
        "'terrace'",
        "'transform', rotate = 10",
        "'warp'",
        "'blur'",
        "'normalize'",
    ];
    for filter in filters {
        let keys = format!("op = {filter}, input = 'abs(x - 300)'");
        let (full, masked) = (node(&keys), node(&format!("{keys}, mask = 'y > 500'")));
        for ((x, y, value), &full) in samples(&masked).zip(&full.values) {
            assert_eq!(value, if y > 500.0 { full.into() } else { (x - 300.0).abs() }, "{filter}");
        }
    }
}
