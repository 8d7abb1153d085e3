//! Meshes keep their error and have no cracks, and their files hold the marker.

use crate::exports::{build, height_m};
use landwright_core::{Grid, Raster, hash};
use landwright_geometry::terrain_mesh::{MeshPatch, MeshPlan, Sample, TerrainMesh};
use std::collections::BTreeSet;

/// Hills, with steps and specks on some seeds.
fn mesh(seed: u64, is_adaptive: bool) -> TerrainMesh {
    let draw = |index: u64, most: usize| hash::derive(seed, index) as usize % most;
    let (width, height) = (2 + draw(0, 70), 2 + draw(1, 70));
    let heights = Raster::from_fn(width, height, |x, y| {
        let hills =
            30.0 * libm::sinf(x as f32 * 0.2) * libm::cosf(y as f32 * 0.13 + seed as f32) + 1000.0;
        [
            hills,
            (hills / 9.0).floor() * 9.0,
            hills + 6.0 * hash::unit(hash::derive(seed, (y * width + x) as u64)),
        ][draw(2, 3)]
    });
    let plan = MeshPlan {
        error_m: is_adaptive.then_some([0.0, 0.3, 2.0][draw(3, 3)]),
        chunk: 2 + draw(4, 80),
        levels: 4,
    };
    TerrainMesh::new(
        Grid::covering([width as f64, height as f64], width),
        heights,
        plan,
        &|| Ok(()),
    )
    .unwrap()
}

fn faces(patch: &MeshPatch) -> impl Iterator<Item = [Sample; 3]> {
    patch.triangles.iter().map(|corners| corners.map(|corner| patch.samples[corner as usize]))
}

fn area(a: Sample, b: Sample, c: Sample) -> i32 {
    (b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1])
}

/// The sides that no triangle has the other way round. None may come twice.
fn open_sides<T: Copy + Ord>(faces: impl Iterator<Item = [T; 3]>) -> Vec<[T; 2]> {
    let mut sides = BTreeSet::new();
    assert!(faces.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).all(|side| sides.insert(side)));
    sides.iter().copied().filter(|&[a, b]| !sides.contains(&[b, a])).collect()
}

#[test]
fn each_level_keeps_its_error_at_every_sample() {
    for (mesh, level) in (0..60).flat_map(|seed| (0..4).map(move |level| (mesh(seed, true), level)))
    {
        let z = |[x, y]: Sample| f64::from(mesh.heights_m.at(x as usize, y as usize));
        let limit_m = f64::from(mesh.plan.error_m.unwrap() * (1 << level) as f32).max(3e-4);
        for [a, b, c] in mesh.chunks.iter().flat_map(|chunk| faces(&chunk.levels[level])) {
            let span =
                |axis: usize| a[axis].min(b[axis]).min(c[axis])..=a[axis].max(b[axis]).max(c[axis]);
            for at in span(0).flat_map(|x| span(1).map(move |y| [x, y])) {
                let shares = [area(at, b, c), area(a, at, c), area(a, b, at)].map(f64::from);
                let on_mesh = (shares[0] * z(a) + shares[1] * z(b) + shares[2] * z(c))
                    / f64::from(area(a, b, c));
                assert!(
                    shares.iter().any(|&share| share < 0.0) || (on_mesh - z(at)).abs() <= limit_m,
                    "{:?} at {at:?}",
                    mesh.plan
                );
            }
        }
    }
}

#[test]
fn chunks_at_any_levels_cover_the_ground_without_a_crack() {
    for seed in 0..200 {
        let mesh = mesh(seed / 2, seed % 2 == 0);
        let patches = mesh
            .chunks
            .iter()
            .zip(0..)
            .map(|(chunk, index)| &chunk.levels[hash::derive(seed, index) as usize % 4]);
        let all: Vec<[Sample; 3]> = patches.flat_map(faces).collect();
        let last = [mesh.heights_m.width, mesh.heights_m.height].map(|count| count as i32 - 1);
        assert!(all.iter().all(|&[a, b, c]| area(a, b, c) > 0), "{seed}");
        assert_eq!(all.iter().map(|&[a, b, c]| area(a, b, c)).sum::<i32>(), 2 * last[0] * last[1]);
        let is_outer = |[a, b]: &[Sample; 2]| {
            (0..2).any(|axis| a[axis] == b[axis] && [0, last[axis]].contains(&a[axis]))
        };
        assert!(open_sides(all.into_iter()).iter().all(is_outer), "{seed}");
    }
}

#[test]
fn a_plane_needs_two_triangles() {
    let (plane, plan) = (
        Raster::from_fn(50, 30, |x, y| x as f32 - 0.3 * y as f32),
        MeshPlan { error_m: Some(0.01), chunk: 99, levels: 1 },
    );
    assert_eq!(
        TerrainMesh::new(Grid::covering([50.0, 30.0], 50), plane, plan, &|| Ok(()))
            .unwrap()
            .triangle_count(0),
        2
    );
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

/// Whether a point in glTF's axes lies on the marker.
fn is_on_ground(point: &[f32]) -> bool {
    (height_m([2048.0 + f64::from(point[0]), 1536.0 - f64::from(point[2])]) - f64::from(point[1]))
        .abs()
        < 1e-3
}

#[test]
fn a_glb_and_an_obj_hold_the_marker_and_its_water() {
    let glb = build("gltf", 128, &[]).bytes("gltf/terrain.glb");
    let text_bytes = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let document: serde_json::Value = serde_json::from_slice(&glb[20..20 + text_bytes]).unwrap();
    let attribute = |mesh: usize, name: &str| {
        let number = |value: &serde_json::Value| value.as_u64().unwrap() as usize;
        let accessor = &document["accessors"]
            [number(&document["meshes"][mesh]["primitives"][0]["attributes"][name])];
        let view = &document["bufferViews"][number(&accessor["bufferView"])];
        floats(&glb[28 + text_bytes + number(&view["byteOffset"])..][..number(&view["byteLength"])])
    };
    for (point, uv) in attribute(0, "POSITION").chunks(3).zip(attribute(0, "TEXCOORD_0").chunks(2))
    {
        assert!(
            is_on_ground(point)
                && (uv[0] - 0.5 - point[0] / 4096.0).abs()
                    + (uv[1] - 0.5 - point[2] / 3072.0).abs()
                    < 1e-6
        );
    }
    assert_eq!(
        [1, 2, 3].map(|mesh| document["meshes"][mesh]["name"].as_str().unwrap()),
        ["sea", "lakes", "rivers"]
    );
    assert!(
        attribute(2, "POSITION")
            .chunks(3)
            .all(|point| libm::hypotf(point[0] - 952.0, point[2] - 636.0) < 450.0)
    );

    let obj = String::from_utf8(build("obj", 128, &[]).bytes("obj/terrain.obj")).unwrap();
    let lines =
        obj.lines().take_while(|line| *line != "o sea").filter_map(|line| line.strip_prefix("v "));
    let points: Vec<f32> =
        lines.flat_map(|line| line.split(' ')).map(|number| number.parse().unwrap()).collect();
    assert_eq!(points, attribute(0, "POSITION"));
}

#[test]
fn a_solid_is_closed_and_has_the_markers_volume() {
    let built = build(
        "stl",
        96,
        &["export.stl.chunk=20", "export.stl.water=false", "export.stl.exaggeration=2"],
    );
    let corners = |record: &[u8]| -> [[f32; 3]; 3] {
        floats(&record[12..48]).as_chunks().0.try_into().unwrap()
    };
    let triangles: Vec<_> = built.bytes("stl/terrain.stl")[84..].chunks(50).map(corners).collect();
    assert!(
        open_sides(triangles.iter().map(|corners| corners.map(|at| at.map(f32::to_bits))))
            .is_empty()
    );
    let prism = |[a, b, c]: &[[f32; 3]; 3]| {
        ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) * (a[2] + b[2] + c[2]) / 6.0
    };
    let (heights, mm_per_m) = (built.raster("height.tif"), 150.0 / (4096.0 * 95.0 / 96.0));
    let mean_m = heights.values.iter().sum::<f32>() / heights.values.len() as f32
        - heights.range().unwrap().0;
    let expected = 150.0 * (150.0 * 71.0 / 95.0) * (3.0 + 2.0 * mean_m * mm_per_m);
    assert!((triangles.iter().map(prism).sum::<f32>() / expected - 1.0).abs() < 0.01);
    let top = triangles.as_flattened().iter().max_by(|a, b| a[2].total_cmp(&b[2])).unwrap();
    assert!(top[0] < 60.0 && top[1] > 75.0, "{top:?}");
}
