//! Rock and ice, and what the ladder makes of them.

use landwright::{Layer, Recipe, Request, World};

/// The output `it` of a world 15 km across.
fn built(nodes: &str, size: usize) -> Layer {
    let text = format!("format = 1\nworld.extent = 15360\noutputs.it = 'it'\n[nodes]\n{nodes}");
    let world = Recipe::parse(&text).and_then(|recipe| World::new(&recipe));
    world
        .and_then(|world| world.layer("it", &Request::new().size(size)))
        .unwrap_or_else(|error| panic!("{error}"))
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f32>() / values.len() as f32
}

/// The mean change of the rise from one cell to the next, in some columns.
fn roughness(layer: &Layer, columns: std::ops::Range<usize>) -> f32 {
    let rows = layer.values.chunks(layer.width).flat_map(|row| row[columns.clone()].windows(3));
    mean(rows.map(|z| (z[0] - 2.0 * z[1] + z[2]).abs()))
}

const NONE_BUT: &str = "op = 'geology', sandstone = 0, limestone = 0, schist = 0, throw = 0";

#[test]
fn a_kind_of_rock_lies_only_where_its_number_allows_and_rivers_cut_the_weaker_lower() {
    let rock = format!("rock = {{ {NONE_BUT}, granite = 'x < 7680', shale = 'x >= 7680' }}");
    let land = built(
        &format!(
            "{rock}\nit = {{ op = 'stream_power', height = 50, strata = 'rock', resolution = 64 }}"
        ),
        64,
    );
    let [west, east] = [4..28, 36..60]
        .map(|half| mean(land.values.chunks(64).flat_map(|row| row[half.clone()].to_vec())));
    assert!(west > 1.3 * east, "{west} {east}");
}

#[test]
fn a_fault_moves_the_beds_by_its_throw() {
    let hardness = |keys: &str| {
        let blocks = "still = { op = 'geology', salt = 'rock' }";
        let rock = format!("rock = {{ op = 'geology', fault_spacing = 9000, {keys} }}");
        built(&format!("{blocks}\n{rock}\nit = {{ op = 'expr', expr = 'rock.hardness' }}"), 64)
            .values
    };
    let (faulted, whole) =
        (hardness("throw = 400, height = '400 * still.blocks'"), hardness("throw = 0"));
    // Only the crushed rock along the faults differs.
    let same = faulted.iter().zip(&whole).filter(|(a, b)| (*a - *b).abs() < 0.01).count();
    assert!((2800..4096).contains(&same), "{same}");
    assert!(faulted.iter().zip(&whole).all(|(faulted, whole)| *faulted < whole + 0.01));
}

#[test]
fn a_geology_without_rock_is_refused() {
    let text = format!(
        "format = 1\noutputs.it = 'it.rock'\nnodes.it = {{ {NONE_BUT}, granite = 0, shale = 0 }}"
    );
    let built = World::new(&Recipe::parse(&text).unwrap())
        .and_then(|world| world.layer("it", &Request::new().size(4)));
    assert!(built.err().unwrap().to_string().contains("there is no rock"));
}

#[test]
fn gentle_land_is_dissected_as_steep_land_is_and_ice_stays_smooth() {
    let slope = |rise: f32, gullying: &str| {
        let keys = format!("height = '100 + {rise} * y', gullying = '{gullying}', resolution = 64");
        built(&format!("it = {{ op = 'amplify', freedom = 1, catchment = 1e12, {keys} }}"), 256)
    };
    let (gentle, steep) = (slope(0.04, "1"), slope(0.4, "x < 7680"));
    assert!(roughness(&gentle, 10..110) > 0.08 * roughness(&steep, 10..110));
    assert!(roughness(&steep, 146..246) < 0.3 * roughness(&steep, 10..110));
}

#[test]
fn fans_bury_the_foot_of_a_range_and_nothing_far_from_it() {
    let land = |fans: f32| {
        let range = "range = { op = 'stream_power', height = '100 + 0.002 * y', uplift = '0.003 * (y > 10000)', resolution = 64 }";
        built(&format!("{range}\nit = {{ op = 'amplify', height = 'range', fans = {fans} }}"), 64)
            .values
    };
    let gains =
        Vec::from_iter(land(1.0).iter().zip(land(0.0)).map(|(with, without)| with - without));
    let rows =
        |rows: std::ops::Range<usize>| mean(gains[64 * rows.start..64 * rows.end].iter().copied());
    assert!(
        rows(23..28) > 20.0 && rows(23..28) > 3.0 * rows(58..64),
        "{} {}",
        rows(23..28),
        rows(58..64)
    );
}

#[test]
fn a_fan_dams_no_valley_into_a_lake() {
    // A level trunk valley along the foot of a range, with a wall on its other side.
    let start = "100 + 0.001 * x + 0.3 * max(9000 - y, 0)";
    let nodes = format!(
        "range = {{ op = 'stream_power', height = '{start}', uplift = '0.003 * (y > 10000)', fill_hollows = true, resolution = 64 }}
        land = {{ op = 'amplify', height = 'range', fans = 2, lakes = true }}
        it = {{ op = 'expr', expr = 'land.lake_depth' }}"
    );
    assert_eq!(built(&nodes, 64).values.iter().copied().fold(0.0, f32::max), 0.0);
}

#[test]
fn rivers_raise_no_pillars_in_a_deep_lake() {
    let basin = "'900 + 0.05 * y + 0.2 * abs(x - 7680) - 700 * smoothstep(1100, 0, hypot(x - 7680, y - 7000))'";
    let land = built(
        &format!(
            "it = {{ op = 'amplify', height = {basin}, lakes = true, freedom = 1, resolution = 64 }}"
        ),
        512,
    );
    let z = |x: usize, y: usize| land.values[y * 512 + x];
    for (x, y) in (240..272).flat_map(|x| (262..296).map(move |y| (x, y))) {
        let sides = (z(x - 1, y).max(z(x + 1, y))).min(z(x, y - 1).max(z(x, y + 1)));
        assert!(z(x, y) < sides + 40.0, "{x}, {y}");
    }
}

#[test]
fn kept_ice_lies_on_the_carved_ground() {
    let ice = |keys: &str, result: &str| {
        let range = "range = { op = 'stream_power', height = '500 + 0.15 * y', steps = 6, resolution = 64 }";
        let ice = format!("ice = {{ op = 'glaciers', height = 'range', temperature = 0, {keys} }}");
        built(&format!("{range}\n{ice}\nit = {{ op = 'expr', expr = '{result}' }}"), 64).values
    };
    assert_eq!(ice("keep_ice = true", "ice"), ice("keep_ice = false", "ice + ice.ice"));
    assert!(ice("keep_ice = true", "ice.ice").iter().any(|&depth| depth > 50.0));
    assert_eq!(ice("mask = 0", "ice"), ice("mask = 0", "range"));
}
