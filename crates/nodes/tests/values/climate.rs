//! Weather and snow.

use crate::{at, built, node, refusal};

/// One output of a climate along a west-to-east line, a kilometre a sample, over 300 km.
fn profile(keys: &str, output: &str) -> Vec<f32> {
    let recipe = format!(
        "world.extent = [300_000, 100_000]\noutputs.result = 'it.{output}'
        nodes.mesh = {{ op = 'voronoi', count = 6000 }}\nnodes.it = {{ op = 'climate', {keys} }}"
    );
    built(&recipe, 300).unwrap().values[50 * 300..][..300].to_vec()
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

const RIDGE: &str = "height = '10 + 2000 * exp(-0.5 * ((x - 150000) / 15000)^2)'";

#[test]
fn a_ridge_has_a_wet_side_and_a_shadow_on_a_raster_and_on_a_mesh() {
    for lattice in ["resolution = 150", "cells = 'mesh'"] {
        let rain = |ground: &str, wind: u32| {
            profile(&format!("{ground}, wind = {wind}, {lattice}"), "rain")
        };
        let (west, east, plain) = (rain(RIDGE, 270), rain(RIDGE, 90), rain("height = 10", 270));
        assert!(mean(&west[190..210]) < 0.7 * mean(&plain[190..210]), "{lattice}");
        assert!(mean(&west[120..150]) > 2.0 * mean(&west[150..180]), "{lattice}");
        assert!(mean(&east[150..180]) > 2.0 * mean(&east[120..150]), "{lattice}");
    }
}

#[test]
fn a_level_coast_gets_what_was_asked_and_the_interior_has_harder_seasons() {
    let keys =
        "height = '0.0001 * (x - 20000)', wind = 270, rain = 800, temperature = 12, latitude = 50";
    let [rain, summer_rain, winter_rain, mean_c, summer, winter] =
        ["rain", "summer_rain", "winter_rain", "temperature", "summer", "winter"]
            .map(|output| profile(keys, output));
    assert!(
        (rain[22] / 800.0 - 1.0).abs() < 0.03
            && (mean_c[22] - 12.0).abs() < 0.2
            && rain[290] < rain[22]
    );
    assert!((summer_rain[99] + winter_rain[99] - rain[99]).abs() < 0.01);
    assert!(summer[290] - winter[290] > summer[22] - winter[22] + 5.0);
}

#[test]
fn it_is_colder_up_high_and_toward_the_poles_and_winds_follow_their_belts() {
    let [ground, sea_level] = ["temperature", "sea_level"].map(|output| profile(RIDGE, output));
    assert!((sea_level[150] - ground[150] - 13.0).abs() < 0.2);
    let by_latitude = |output| profile("height = -10, latitude = '0.0006 * x - 90'", output);
    let (warmth, wind) = (by_latitude("temperature"), by_latitude("wind"));
    assert!(warmth[..150].is_sorted() && warmth[150..].iter().rev().is_sorted());
    let from = |latitude: f32| wind[((latitude + 90.0) / 0.6) as usize];
    assert!(
        (45.0..85.0).contains(&from(15.0))
            && (95.0..135.0).contains(&from(-15.0))
            && (225.0..270.0).contains(&from(45.0))
    );
}

#[test]
fn other_units_are_refused_by_name() {
    for op in ["'climate'", "'biomes', method = 'whittaker'", "'snow'"] {
        for (keys, cause) in [
            (
                "temperature = 288, rain = 900",
                "`temperature` cannot be 288: it is in °C, and this looks like kelvin",
            ),
            ("temperature = '55 + x / 50', rain = 900", "looks like °F"),
            (
                "temperature = 10, rain = 1.2",
                "`rain` cannot be 1.2: it is in mm a year, and this looks like metres",
            ),
            ("temperature = 10, rain = 'x / 400'", "looks like metres"),
        ] {
            let text = refusal(&format!("it = {{ op = {op}, height = 100, {keys} }}"));
            assert!(text.contains(cause), "{text}");
        }
    }
}

#[test]
fn snow_lies_in_the_cold_and_the_shade_and_slides_off_a_cliff() {
    let depth = |keys: &str| {
        crate::output(&format!("it = {{ op = 'snow', cell_size = 10, {keys} }}"), "it.depth")
    };
    let by_warmth = depth("height = 100, temperature = '0.04 * x - 25'");
    assert!((at(&by_warmth, 5.0, 500.0) - 2.5).abs() < 1e-3 && at(&by_warmth, 995.0, 500.0) == 0.0);
    for (latitude, shaded, sunny) in [(45, 750.0, 250.0), (-45, 250.0, 750.0)] {
        let roof = depth(&format!(
            "height = '400 - 0.5 * abs(y - 500)', temperature = -1, latitude = {latitude}"
        ));
        assert!(at(&roof, 500.0, shaded) > at(&roof, 500.0, sunny) + 0.3);
    }
    let cliff = depth("height = '100 + 2 * clamp(x - 500, 0, 50)', temperature = -20");
    assert!(
        at(&cliff, 525.0, 500.0) == 0.0 && (470..500).any(|x| at(&cliff, x.into(), 500.0) > 5.0)
    );
    assert!(
        node("op = 'snow', height = -5, temperature = -20")
            .values
            .iter()
            .all(|&cover| cover == 0.0)
    );
}

#[test]
fn rain_is_known_right_up_to_the_edge_of_an_import_s_data() {
    let folder = tempfile::TempDir::new().unwrap();
    let cell = |at: usize| if at % 200 + at / 200 < 170 { "-9999 " } else { "300 " };
    let grid = format!(
        "ncols 200\nnrows 200\nxllcorner 0\nyllcorner 0\ncellsize 100\nNODATA_value -9999\n{}",
        (0..40_000).map(cell).collect::<String>()
    );
    let recipe = "format = 1\noutputs = { rain = 'it', evaporation = 'it' }
        nodes.land = { op = 'import', path = 'land.asc' }\nnodes.it = { op = 'climate', height = 'land' }";
    std::fs::write(folder.path().join("land.asc"), grid).unwrap();
    std::fs::write(folder.path().join("rain.toml"), recipe).unwrap();
    let world =
        landwright::World::new(&landwright::Recipe::open(folder.path().join("rain.toml")).unwrap())
            .unwrap();
    for name in ["rain", "evaporation"] {
        assert!(
            world
                .layer(name, &landwright::Request::new())
                .unwrap()
                .values
                .iter()
                .all(|&depth| depth > 100.0)
        );
    }
}
