use dot_vox::SceneNode;
use landwright_core::hash;
use landwright_formats::voxels::{Block, Voxels, write_vox};
use std::io::Cursor;

#[test]
fn another_reader_puts_each_voxel_of_a_wide_scene_in_its_place() {
    for size @ [width, depth, height] in [[301, 259, 3], [2, 5, 515]] {
        let block =
            |kind| Block { name: String::new(), colour: [kind, 9, 7, 255], state: String::new() };
        let cells = (0..width * depth * height).map(|cell| hash::mix(cell as u64) as u8).collect();
        let (voxels, mut file) =
            (Voxels { size, blocks: (1..=255).map(block).collect(), cells }, Vec::new());
        write_vox(Cursor::new(&mut file), &voxels).unwrap();

        let (scene, mut read) = (dot_vox::load_bytes(&file).unwrap(), vec![0; voxels.cells.len()]);
        for node in &scene.scenes {
            let SceneNode::Transform { frames, child, .. } = node else { continue };
            let SceneNode::Shape { models, .. } = &scene.scenes[*child as usize] else { continue };
            let (middle, model) =
                (frames[0].position().unwrap(), &scene.models[models[0].model_id as usize]);
            for voxel in &model.voxels {
                let along =
                    |middle: i32, side: u32, at: u8| middle - side as i32 / 2 + i32::from(at);
                let east = along(middle.x, model.size.x, voxel.x) + width as i32 / 2;
                let north = along(middle.y, model.size.y, voxel.y) + depth as i32 / 2;
                let up = along(middle.z, model.size.z, voxel.z);
                let cell =
                    (up as usize * depth + depth - 1 - north as usize) * width + east as usize;
                read[cell] = scene.palette[usize::from(voxel.i)].r;
            }
        }
        assert!(read == voxels.cells);
    }
}
