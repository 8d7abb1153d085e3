//! The forms that show on foot: river beds, scree, brooks, slots and the brinks of dunes.

use crate::{at, features, output, samples, world};
use landwright::{Layer, Request};

fn fine(nodes: &str, reference: &str, size: usize) -> Layer {
    world(nodes, reference).unwrap().layer("result", &Request::new().size(size)).unwrap()
}

const VALLEY: &str = "it = { op = 'amplify', height = '20 + 0.004 * x + 0.05 * abs(y - 500 - 90 * sin(x / 70))', resolution = 32,
    catchment = 2e5, width_factor = 18, rain = 4000, valley_floors = 1, freedom = 1 }";

#[test]
fn a_river_has_pools_and_riffles_and_the_same_bed_in_any_window() {
    let nodes = VALLEY.replace('\n', "");
    let (water, lines) = (world(&nodes, "it.water").unwrap(), world(&nodes, "it.rivers").unwrap());
    let whole = water.layer("result", &Request::new().size(512)).unwrap();
    let line = |river: &serde_json::Value| {
        serde_json::from_value::<Vec<[f64; 3]>>(river["geometry"]["coordinates"].clone()).unwrap()
    };
    let main = features(&lines, "result", 512).iter().map(line).max_by_key(Vec::len).unwrap();
    let lower = Vec::from_iter(main.iter().filter(|point| (30.0..300.0).contains(&point[0])));
    let depths = Vec::from_iter(lower.iter().map(|point| at(&whole, point[0], point[1])));
    let [least, most] =
        [f32::min, f32::max].map(|pick| depths.iter().copied().reduce(pick).unwrap());
    assert!(least > 0.0 && most > 1.6 * least, "{least} to {most}");
    for point in lower.iter().step_by(lower.len() / 3) {
        let [x, y] = [point[0], 1000.0 - point[1]].map(|metres| (metres * 0.512) as usize - 3);
        let part = water
            .layer("result", &Request::new().size(512).window(x as i64, y as i64, 7, 7))
            .unwrap();
        assert!(
            part.values.chunks(7).zip(y..).all(|(row, y)| *row == whole.values[512 * y + x..][..7])
        );
    }
}

#[test]
fn scree_lies_below_a_cliff_and_soil_does_not_lie_on_it() {
    let nodes = "it = { op = 'amplify', height = '50 + 0.3 * y + 170 * smoothstep(450, 600, y)', resolution = 32, freedom = 1, hardness = 0.8, catchment = 1e9 }";
    let mean = |layer: &Layer, band: std::ops::Range<f64>| {
        let own = Vec::from_iter(
            samples(layer).filter(|(_, y, _)| band.contains(y)).map(|(.., value)| value),
        );
        own.iter().sum::<f64>() / own.len() as f64
    };
    let [scree, soil] = ["it.scree", "it.soil"].map(|name| fine(nodes, name, 256));
    assert!(
        mean(&scree, 420.0..480.0) > 0.1 && mean(&scree, 700.0..900.0) < 0.03,
        "{}",
        mean(&scree, 420.0..480.0)
    );
    assert!(mean(&soil, 500.0..550.0) < 0.2 * mean(&soil, 100.0..300.0));
}

#[test]
fn brooks_run_in_wet_country_and_only_on_fine_cells() {
    let wet = |rain: u32, size: usize| {
        let keys = format!(
            "height = '50 + 0.1 * y + 0.2 * abs(x - 500)', resolution = 32, catchment = 1e9, rain = {rain}"
        );
        let water = fine(&format!("it = {{ op = 'amplify', {keys} }}"), "it.water", size);
        Vec::from_iter(
            samples(&water).filter(|&(.., depth)| depth > 0.0).map(|(x, ..)| (x - 500.0).abs()),
        )
    };
    let brook = wet(1500, 512);
    assert!(
        brook.len() > 200
            && brook.iter().filter(|&&aside| aside < 60.0).count() > brook.len() * 9 / 10,
        "{}",
        brook.len()
    );
    assert!(wet(300, 512).is_empty() && wet(1500, 128).is_empty());
}

#[test]
fn a_wall_angle_sets_the_width_of_a_gorge() {
    for degrees in [60.0f64, 82.0] {
        let river = format!(
            "kind = 'river', points = [[500, 990], [500, 10]], width = 4, wall_angle = {degrees}"
        );
        let nodes = format!(
            "slot = {{ op = 'draw', height = '100 + 0.01 * y + 80 * smoothstep(300, 200, abs(y - 500))', resolution = 64, features.it = {{ {river} }} }}
            it = {{ op = 'amplify', height = 'slot', drawing = 'slot', catchment = 1e9 }}"
        );
        let ground = fine(&nodes, "it", 512);
        let row = Vec::from_iter(
            samples(&ground)
                .filter(|(_, y, _)| (499.0..501.0).contains(y) && *y > 500.0)
                .map(|(.., z)| z),
        );
        let floor = row.iter().copied().fold(f64::MAX, f64::min);
        let width_m = row.iter().filter(|&&z| z < floor + 50.0).count() as f64 * ground.cell_size_m;
        let walls_m = 100.0 / libm::tan(degrees.to_radians());
        assert!((walls_m - 4.0..walls_m + 16.0).contains(&width_m), "{width_m} at {degrees}");
    }
}

#[test]
fn a_dune_s_crest_is_sharper_than_its_cells() {
    let nodes = "it = { op = 'dunes', height = 100, cell_size = 10, wear = 0 }";
    // The greatest change of slope within 4 m. A smooth curve through the cells would spread it over 20 m.
    let (fine, coarse) = (fine(nodes, "it", 500), output(nodes, "it"));
    let bend = |layer: &Layer| {
        let rows = layer.values.chunks(layer.width).flat_map(|row| row.windows(3));
        rows.map(|three| f64::from(2.0 * three[1] - three[0] - three[2]) / layer.cell_size_m)
            .fold(0.0, f64::max)
    };
    assert!(bend(&fine) > 0.6 * bend(&coarse), "{} against {}", bend(&fine), bend(&coarse));
}
