//! A terrain mesh as the parts of a model.

use landwright_formats::model::axes::{Axes, GLTF};
use landwright_formats::model::{Finish, Part, write_glb};
use landwright_geometry::terrain_mesh::{Chunk, Sample, TerrainMesh};
use std::collections::HashMap;
use std::io::{self, Write};

/// The first finish of every model that has ground.
pub fn finish(texture: Option<(&'static str, Vec<u8>)>) -> Finish {
    let grey = if texture.is_some() { 1.0 } else { 0.5 };
    Finish {
        name: "ground",
        colour: [grey, grey, grey, 1.0],
        roughness: 1.0,
        is_two_sided: false,
        texture,
    }
}

/// A part for each chunk at each level. `detail` is a texture's pixels for each cell, if there is one.
pub fn parts(mesh: &TerrainMesh, axes: &Axes, detail: Option<usize>) -> Vec<Part> {
    let uv = |detail: usize, sample: Sample| {
        let cells = [mesh.grid.rect.width - 1, mesh.grid.rect.height - 1];
        [0, 1].map(|axis| {
            ((sample[axis] as usize * detail) as f32 + 0.5) / (cells[axis] * detail + 1) as f32
        })
    };
    let mut parts = Vec::new();
    for level in 0..mesh.plan.levels {
        for (Chunk { place: [x, y], levels }, normals) in
            mesh.chunks.iter().zip(normals(mesh, level))
        {
            let samples = &levels[level].samples;
            let chunk = if mesh.chunks.len() > 1 { format!("_{x}_{y}") } else { String::new() };
            parts.push(Part {
                name: format!(
                    "terrain{chunk}{}",
                    if mesh.plan.levels > 1 { format!("_LOD{level}") } else { String::new() }
                ),
                level: Some(level),
                finish: 0,
                positions: samples
                    .iter()
                    .map(|&at| axes.point(mesh.position_m(at)).map(|at| at as f32))
                    .collect(),
                normals: normals
                    .into_iter()
                    .map(|normal| unit(axes.direction(normal.map(f64::from))))
                    .collect(),
                uvs: detail
                    .iter()
                    .flat_map(|&detail| samples.iter().map(move |&at| uv(detail, at)))
                    .collect(),
                triangles: levels[level].triangles.clone(),
                ..Part::default()
            });
        }
    }
    parts
}

fn unit(vector: [f64; 3]) -> [f32; 3] {
    let length = vector.iter().map(|part| part * part).sum::<f64>().sqrt();
    vector.map(|part| (part / length) as f32)
}

/// For each chunk, the sum of the faces around each vertex by their areas, those of its neighbours too.
fn normals(mesh: &TerrainMesh, level: usize) -> Vec<Vec<[f32; 3]>> {
    let add = |sum: &mut [f32; 3], normal: [f32; 3]| {
        *sum = [0, 1, 2].map(|axis| sum[axis] + normal[axis])
    };
    let is_shared =
        |sample: &Sample| sample.iter().any(|&at| (at as usize).is_multiple_of(mesh.plan.chunk));
    let (mut all, mut shared) = (Vec::new(), HashMap::<Sample, [f32; 3]>::new());
    for patch in mesh.chunks.iter().map(|chunk| &chunk.levels[level]) {
        let mut sums = vec![[0.0; 3]; patch.samples.len()];
        for triangle in &patch.triangles {
            let [a, b, c] = triangle.map(|corner| mesh.position_m(patch.samples[corner as usize]));
            let [u, v] =
                [b, c].map(|to| [0, 1, 2].map(|axis| (to[axis] - a[axis]) / mesh.grid.spacing_m()));
            let normal = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| (u[i] * v[j] - u[j] * v[i]) as f32);
            triangle.iter().for_each(|&corner| add(&mut sums[corner as usize], normal));
        }
        for (sample, &sum) in
            patch.samples.iter().zip(&sums).filter(|(sample, _)| is_shared(sample))
        {
            add(shared.entry(*sample).or_default(), sum);
        }
        all.push(sums);
    }
    for (chunk, sums) in mesh.chunks.iter().zip(&mut all) {
        let own =
            chunk.levels[level].samples.iter().zip(sums).filter(|(sample, _)| is_shared(sample));
        own.for_each(|(sample, sum)| *sum = shared[sample]);
    }
    all
}

/// In metres, around the middle of the samples.
pub fn axes(mesh: &TerrainMesh) -> Axes {
    Axes { toward: GLTF, origin_m: mesh.grid.centre_m(), units_per_metre: 1.0 }
}

/// Writes a `.glb` with no texture and no water.
pub fn write_plain_mesh(out: impl Write, mesh: &TerrainMesh) -> io::Result<()> {
    write_glb(out, &parts(mesh, &axes(mesh), None), &[finish(None)])
}
