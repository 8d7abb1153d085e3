//! Times our marching cubes. The outermost samples serve only its normals, so it meshes 63³ cubes of a chunk.

#[path = "../../../chunks.rs"]
mod chunks;

use chunks::SIDE;
use landwright_voxels::surface::{RockPatch, march};

fn main() {
    let mut patch = RockPatch::default();
    chunks::report(1.0, |chunk| {
        patch.places.clear();
        patch.normals.clear();
        patch.triangles.clear();
        march(chunk, [SIDE; 3], [0; 3], &mut patch);
        patch.triangles.len()
    });
}
