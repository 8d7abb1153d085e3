//! The edge of the map, of its margin and of the data is neither a wall, nor a dam, nor a shore.

use crate::{assert_follows, at, built, features, from_centre, node, output, samples};
use landwright::{Layer, Recipe, World};
use landwright_core::Raster;

/// How far the cells on the edge of the data stand above all that lie within, at most.
fn tallest_wall(layer: &Layer) -> f32 {
    let z = |x: i64, y: i64| {
        let is_inside = [x, y].iter().all(|at| (0..layer.width as i64).contains(at));
        if is_inside { layer.values[y as usize * layer.width + x as usize] } else { f32::NAN }
    };
    let around = |x: i64, y: i64| (0..9).map(move |step| (x + step % 3 - 1, y + step / 3 - 1));
    let is_edge = |x: i64, y: i64| around(x, y).any(|(x, y)| z(x, y).is_nan());
    let cells = (0..layer.values.len() as i64).map(|at| (at % 100, at / 100));
    let wall = |(x, y): (i64, i64)| {
        let within = around(x, y).filter(|&(x, y)| !is_edge(x, y)).map(|(x, y)| z(x, y));
        Some(z(x, y) - within.reduce(f32::max)?)
    };
    cells.filter(|&(x, y)| is_edge(x, y)).filter_map(wall).fold(0.0, f32::max)
}

/// The output of `it`, with a file `disc` of this ground, which has no data beyond 400 m from the middle.
fn on_a_disc(ground: impl Fn(f64, f64) -> f64 + Sync, nodes: &str, reference: &str) -> Layer {
    let heights = Raster::from_fn(100, 100, |column, row| {
        let (x, y) = (5.0 + 10.0 * column as f64, 995.0 - 10.0 * row as f64);
        if from_centre(x, y) < 400.0 { ground(x, y) as f32 } else { -9999.0 }
    });
    let numbers = Vec::from_iter(heights.values.iter().map(f32::to_string)).join(" ");
    let header = "ncols 100\nnrows 100\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -9999";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("disc.asc");
    std::fs::write(&path, format!("{header}\n{numbers}\n")).unwrap();
    let disc =
        format!("disc = {{ op = 'import', path = '{}', nodata = 'outside' }}", path.display());
    output(&format!("{disc}\n{nodes}"), reference)
}

#[test]
fn a_ridge_that_is_drawn_to_the_edge_raises_no_wall() {
    let nodes = "
        root = { op = 'stream_power', height = 'sketch', drawing = 'sketch', erodibility = 2e-4 }
        [nodes.sketch]
        op = 'draw'
        height = 200
        resolution = 100
        features.north = { kind = 'ridge', points = [[70, 750], [930, 820]], height = 320, width = 440 }";
    let [drawn, eroded] = ["sketch", "root"].map(|name| output(nodes, name));
    assert!(at(&drawn, 5.0, 745.0) > 230.0);
    for (x, y, z) in samples(&eroded).filter(|&(x, ..)| !(10.0..990.0).contains(&x)) {
        assert!((z as f32 - at(&drawn, x, y)).abs() < 5.0, "{z} at {x}, {y}");
    }
}

#[test]
fn land_that_wears_away_leaves_no_wall_and_its_outlets_keep_their_heights() {
    let worn = |height: &str| {
        format!("it = {{ op = 'stream_power', height = '{height}', uplift = 0, resolution = 100 }}")
    };
    let on_the_map = output(&worn("50 + 0.2 * y"), "it");
    assert!(at(&on_the_map, 500.0, 985.0) < 100.0 && at(&on_the_map, 500.0, 5.0) == 51.0);
    for layer in [on_the_map, on_a_disc(|_, y| 50.0 + 0.2 * y, &worn("disc"), "it")] {
        // The slope rose by 2 m a cell.
        assert!(tallest_wall(&layer) < 2.01, "{}", tallest_wall(&layer));
    }
}

/// Erosion and the ladder over one feature on a plateau.
fn drawn_on(ground: &str, margin_m: u32, feature: &str, reference: &str) -> String {
    format!(
        "world = {{ extent = 8000, margin = {margin_m} }}\noutputs.result = '{reference}'\n[nodes]
        lumps = {{ op = 'simplex', wavelength = 2500, amplitude = 40 }}
        sketch = {{ op = 'draw', height = '{ground}', resolution = 64, features.main = {{ {feature} }} }}
        root = {{ op = 'stream_power', height = 'sketch', drawing = 'sketch', erodibility = 8e-5, area_exponent = 0.4 }}
        land = {{ op = 'amplify', height = 'root', drawing = 'sketch', lakes = true }}"
    )
}

#[test]
fn a_valley_that_ends_by_the_edge_is_not_dammed() {
    for (margin_m, gap_m) in [(2000, 0), (2000, 500), (0, 500)] {
        let east_m = 8000 - gap_m;
        let valley = format!(
            "kind = 'valley', points = [[3000, 4400], [{east_m}, 3600]], height = 1250, width = 2200"
        );
        let depths = built(&drawn_on("1650 + lumps", margin_m, &valley, "land.lake_depth"), 64);
        let deepest_m = depths.unwrap().values.into_iter().fold(0.0, f32::max);
        assert_eq!(deepest_m, 0.0, "with a margin of {margin_m} and a gap of {gap_m}");
    }
}

#[test]
fn a_river_that_ends_by_the_edge_leaves_there_though_the_margin_rises() {
    let river = "kind = 'river', points = [[3000, 4000], [7800, 4000]]";
    let text =
        format!("format = 1\n{}", drawn_on("500 + 0.05 * x + lumps", 2000, river, "land.rivers"));
    let rivers = features(&World::new(&Recipe::parse(&text).unwrap()).unwrap(), "result", 128);
    let parts = Vec::from_iter(rivers.iter().filter(|river| river["properties"]["name"] == "main"));
    let line: Vec<[f64; 3]> =
        serde_json::from_value(parts[0]["geometry"]["coordinates"].clone()).unwrap();
    assert!(parts.len() == 1 && line[line.len() - 1][0] > 7990.0, "{line:?}");
    assert!(line.iter().all(|point| (point[1] - 4000.0).abs() < 125.0));
}

#[test]
fn waves_cut_only_where_there_is_a_sea() {
    let nodes = "it = { op = 'coastal_erosion', height = 'disc' }";
    let ground = |x: f64, _| 0.3 * (x - 250.0);
    let worn = on_a_disc(ground, nodes, "it");
    let changes = || samples(&worn).map(|(x, y, z)| (x, z - ground(x, y)));
    assert!(changes().any(|(_, change_m)| change_m < -1.0));
    for (x, change_m) in changes().filter(|&(x, _)| !(150.0..400.0).contains(&x)) {
        assert!(change_m.is_nan() || change_m.abs() < 1e-3, "{change_m} at {x}");
    }
}

#[test]
fn no_shelf_of_sand_lies_along_the_edge_of_the_data() {
    let nodes = "it = { op = 'amplify', height = 'disc', valley_floors = 2 }";
    let floor = on_a_disc(|_, _| -80.0, nodes, "it");
    assert!(floor.values.iter().all(|z| z.is_nan() || (z + 80.0).abs() < 2.0));
}

#[test]
fn a_mask_has_no_edge_where_its_data_ends() {
    let nodes = "it = { op = 'distance', input = 'disc / 100', signed = true, resolution = 100 }";
    let distances = on_a_disc(|x, _| x - 450.0, nodes, "it");
    assert_eq!(at(&distances, 885.0, 505.0), -385.0);
}

#[test]
fn the_climate_of_a_plateau_is_the_same_whatever_its_outline() {
    let keys = "op = 'climate', wind = 270, resolution = 20";
    let whole = node(&format!("{keys}, height = 2000"));
    let cut = on_a_disc(|_, _| 2000.0, &format!("it = {{ {keys}, height = 'disc' }}"), "it");
    assert_follows(&cut, 0.5, |x, y| at(&whole, x, y).into());
}
