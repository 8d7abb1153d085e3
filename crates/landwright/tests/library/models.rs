//! Models and assets of the user's own, and plants that lean and clump.

use landwright::{ErrorKind, Recipe, Request, Result, World};
use serde_json::{Value, json};

/// A triangle 1 m high, under a node that doubles it.
fn gltf() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "children": [1], "scale": [2, 2, 2] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }]
    })
}

fn world(model: &[u8], plant: &str, scatter: &str) -> Result<World> {
    let text = format!(
        "format = 1\nworld.extent = 200\noutputs = {{ plants = 'it', model = 'own.model' }}
        nodes.own = {{ op = 'plant', species = 'rock', path = 'own.gltf' {plant} }}
        nodes.it = {{ op = 'scatter', height = '50 + 0.5 * x', flora = 'own', clearings = 0, spacing = 3 {scatter} }}"
    );
    World::new(&Recipe::parse(&text)?.file("own.gltf", model))
}

fn rows(plant: &str, scatter: &str) -> Vec<Vec<String>> {
    let list = world(gltf().to_string().as_bytes(), plant, scatter)
        .unwrap()
        .file("plants.csv", &Request::new().size(50))
        .unwrap();
    String::from_utf8(list)
        .unwrap()
        .lines()
        .map(|row| row.split(',').map(String::from).collect())
        .collect()
}

#[test]
fn a_model_keeps_its_size_and_its_colour_through_a_glb() {
    let read = |bytes: &[u8]| landwright_formats::model::read_gltf(bytes, 1000).unwrap();
    let source = gltf().to_string();
    assert_eq!(read(source.as_bytes()).positions, [[0.0; 3], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]]);
    let shown = read(
        &world(source.as_bytes(), "", "").unwrap().file("model.glb", &Request::new()).unwrap(),
    );
    assert_eq!(shown.positions.iter().map(|at| at[1]).fold(0.0, f32::max), 2.0);
    assert!(shown.colours.iter().all(|colour| colour[0] > 0.99 && colour[1] == 0.0));
}

#[test]
fn a_list_names_the_asset_and_leans_with_the_slope() {
    assert_eq!(rows("", "")[0].len(), 7);
    let rows = rows(", asset = '/Game/Rocks/SM_A', height = 4", ", tilt = 1");
    assert_eq!(rows[0][7..], ["up_x", "up_y", "up_z"]);
    for row in &rows[1..] {
        let [scale, east, north, up] =
            [6, 7, 8, 9].map(|column| row[column].parse::<f64>().unwrap());
        assert!(row[1] == "/Game/Rocks/SM_A" && (0.3..=2.3).contains(&scale));
        assert!((east / up + 0.5).abs() < 1e-3 && north == 0.0, "{row:?}");
    }
    assert!(
        rows.len() > 1000 && world(gltf().to_string().as_bytes(), ", asset = '=1+1'", "").is_err()
    );
}

#[test]
fn clumps_leave_gaps_and_are_as_dense_within() {
    let counts = |scatter: &str| {
        let mut counts = [0; 400];
        for row in &rows("", scatter)[1..] {
            let [x, y] = [2, 3]
                .map(|column| (row[column].parse::<f64>().unwrap() / 10.0).min(19.0) as usize);
            counts[20 * y + x] += 1;
        }
        (counts.iter().filter(|&&count| count == 0).count(), *counts.iter().max().unwrap())
    };
    let (even, clumped) = (counts(""), counts(", clumping = 1, clump_size = 30"));
    assert!(even.0 == 0 && clumped.0 > 100 && clumped.1 + 2 >= even.1, "{even:?} {clumped:?}");
}

#[test]
fn a_model_with_any_value_spoilt_is_read_or_refused() {
    fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
        value
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, own)| pointers(own, format!("{at}/{key}"), all));
        value
            .as_array()
            .into_iter()
            .flatten()
            .zip(0..)
            .for_each(|(own, key)| pointers(own, format!("{at}/{key}"), all));
        all.push(at);
    }
    let (mut all, mut refused) = (Vec::new(), 0);
    pointers(&gltf(), String::new(), &mut all);
    for pointer in all {
        for spoilt in [
            json!(null),
            json!(0),
            json!(1),
            json!(5121),
            json!(u32::MAX),
            json!("x"),
            json!([]),
            json!({}),
        ] {
            let mut file = gltf();
            *file.pointer_mut(&pointer).unwrap() = spoilt;
            let read = landwright_formats::model::read_gltf(file.to_string().as_bytes(), 1000);
            refused += usize::from(
                read.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Input)).is_err(),
            );
        }
    }
    assert!(refused > 200);
}
