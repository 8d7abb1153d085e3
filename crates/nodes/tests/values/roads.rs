//! Roads keep to their grade and their radius, and their earthworks to their angle.

use crate::{at, features, refusal};
use landwright::{Layer, Recipe, Request, World};

const HILLSIDE: &str = "lumps = { op = 'simplex', wavelength = 350, amplitude = 14, octaves = 3 }
    ground = { op = 'expr', expr = '50 + 0.4 * y + lumps' }";

fn built(seed: u64, nodes: &str) -> World {
    let outputs = "outputs = { height = 'it.height', natural = 'ground', roads = 'it.roads' }";
    let text = format!(
        "format = 1\nseed = {seed}\nworld.extent = 1000\n{outputs}\n[nodes]\n{HILLSIDE}\n{nodes}"
    );
    World::new(&Recipe::parse(&text).unwrap()).unwrap()
}

fn lines(world: &World) -> Vec<Vec<[f64; 3]>> {
    let line = |road: &serde_json::Value| {
        serde_json::from_value(road["geometry"]["coordinates"].clone()).unwrap()
    };
    features(world, "roads", 16).iter().map(line).collect()
}

fn run(a: [f64; 3], b: [f64; 3]) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

fn steepest(line: &[[f64; 3]]) -> f64 {
    line.windows(2)
        .map(|pair| ((pair[0][2] - pair[1][2]).abs() - 0.002) / run(pair[0], pair[1]))
        .fold(0.0, f64::max)
}

#[test]
fn a_drawn_road_climbs_in_hairpins_and_leaves_no_step() {
    for (seed, grade, radius_m) in [(1, 0.12, 10.0), (2, 0.2, 6.0)] {
        let keys = format!(
            "points = [[500, 300], [540, 600]], max_grade = {grade}, min_radius = {radius_m}"
        );
        let world = built(seed, &format!("it = {{ op = 'road', height = 'ground', {keys} }}"));
        let line = &lines(&world)[0];
        assert_eq!([&line[0][..2], &line[line.len() - 1][..2]], [[500.0, 300.0], [540.0, 600.0]]);
        assert!(steepest(line) <= grade, "{}", steepest(line));
        for three in line.windows(3) {
            let [a, b, c] = [three[0], three[1], three[2]];
            let area = ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs();
            assert!(run(a, b) * run(b, c) * run(a, c) / (2.0 * area) > 0.95 * radius_m, "{b:?}");
        }

        let [graded, natural] = ["height", "natural"]
            .map(|name| world.layer(name, &Request::new().size(1000)).unwrap());
        for &[x, y, z] in line {
            assert!(
                (f64::from(at(&graded, x, y)) - z).abs() < 0.3
                    && (f64::from(at(&natural, x, y)) - z).abs() < 6.0,
                "{x}, {y}"
            );
        }
        let step = |layer: &Layer, cell: usize, by: usize| {
            (layer.values[cell + by] - layer.values[cell]).abs()
        };
        for (cell, by) in
            (0..999_000).filter(|cell| cell % 1000 < 999).flat_map(|cell| [(cell, 1), (cell, 1000)])
        {
            assert!(
                step(&graded, cell, by)
                    <= step(&natural, cell, by).max(libm::tanf(56f32.to_radians()))
            );
        }
        let part =
            world.layer("height", &Request::new().size(1000).window(493, 611, 57, 90)).unwrap();
        assert!(
            part.values
                .chunks(57)
                .zip(611..)
                .all(|(row, y)| *row == graded.values[1000 * y + 493..][..57])
        );
    }
}

#[test]
fn a_gentle_road_keeps_to_its_line() {
    let world = built(
        1,
        "it = { op = 'road', height = '50 + 0.05 * x', points = [[100, 200], [900, 600]] }",
    );
    assert!(
        lines(&world)[0]
            .iter()
            .all(|&[x, y, z]| (y - 150.0 - 0.5 * x).abs() < 0.01
                && (z - 50.0 - 0.05 * x).abs() < 0.1)
    );
    assert!(
        refusal("it = { op = 'road', height = 9, points = [[5, 5], [5, 5]] }").contains("0 m long")
    );
    assert!(
        crate::world("it = { op = 'road', height = 9, points = [[5, 5], [7, 5]] }", "it").is_ok()
    );
}

#[test]
fn land_without_any_water_is_settled_and_joined_within_the_grade() {
    let nodes = "towns = { op = 'settlements', height = 'ground', count = 4, capitals = 1, towns = 1, resolution = 32 }
        it = { op = 'roads', atlas = 'towns', max_grade = 0.15 }";
    let roads = lines(&built(3, nodes));
    assert!(roads.len() >= 3 && roads.iter().all(|line| steepest(line) <= 0.15));
}
