//! MagicaVoxel's `.vox`: models of up to 256 a side, in a scene whose x is east, y north and z up.

use super::Voxels;
use std::io::{self, Seek, SeekFrom, Write};

const VERSION: i32 = 150;
const SIDE: usize = 256;

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(out: &mut impl Write, id: &[u8; 4], parts: &[&[u8]]) -> io::Result<()> {
    let length = parts.iter().map(|part| part.len() as i32).sum();
    [&id[..], &words(&[length, 0])].iter().chain(parts).try_for_each(|part| out.write_all(part))
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as i32]), text.as_bytes()].concat()
}

/// The middle of its floor lies at the scene's origin.
pub fn write_vox(mut out: impl Write + Seek, voxels: &Voxels) -> io::Result<()> {
    let [width, depth, height] = voxels.size;
    out.write_all(&[&b"VOX "[..], &words(&[VERSION]), b"MAIN", &words(&[0, 0])].concat())?;
    let starts = |side: usize| (0..side).step_by(SIDE);
    let mut middles = Vec::new();
    for low in starts(height)
        .flat_map(|z| starts(depth).flat_map(move |y| starts(width).map(move |x| [x, y, z])))
    {
        let size = [0, 1, 2].map(|axis| SIDE.min(voxels.size[axis] - low[axis]));
        let mut filled = Vec::new();
        for (y, z) in (0..size[2]).flat_map(|z| (0..size[1]).map(move |y| (y, z))) {
            let row = &voxels.cells
                [((low[2] + z) * depth + depth - 1 - low[1] - y) * width + low[0]..][..size[0]];
            filled.extend(
                row.iter()
                    .enumerate()
                    .filter(|(_, block)| **block != 0)
                    .map(|(x, &block)| [x as u8, y as u8, z as u8, block]),
            );
        }
        if !filled.is_empty() || low == [0; 3] {
            chunk(&mut out, b"SIZE", &[&words(&size.map(|side| side as i32))])?;
            chunk(&mut out, b"XYZI", &[&words(&[filled.len() as i32]), filled.as_flattened()])?;
            middles.push([0, 1, 2].map(|axis| {
                (low[axis] + size[axis] / 2) as i32 - [width / 2, depth / 2, 0][axis] as i32
            }));
        }
    }
    // The root, a group, and then a transform and a shape for each model.
    let children: Vec<i32> = (0..middles.len() as i32).map(|model| 2 + 2 * model).collect();
    chunk(&mut out, b"nTRN", &[&words(&[0, 0, 1, -1, -1, 1, 0])])?;
    chunk(&mut out, b"nGRP", &[&words(&[1, 0, children.len() as i32]), &words(&children)])?;
    for ((model, node), [x, y, z]) in (0..).zip(children).zip(middles) {
        chunk(
            &mut out,
            b"nTRN",
            &[
                &words(&[node, 0, node + 1, -1, 0, 1, 1]),
                &string("_t"),
                &string(&format!("{x} {y} {z}")),
            ],
        )?;
        chunk(&mut out, b"nSHP", &[&words(&[node + 1, 0, 1, model, 0])])?;
    }
    chunk(&mut out, b"LAYR", &[&words(&[0, 0, -1])])?;
    let palette: [[u8; 4]; 256] = std::array::from_fn(|index| {
        voxels.blocks.get(index).map_or([0, 0, 0, 255], |block| block.colour)
    });
    chunk(&mut out, b"RGBA", &[palette.as_flattened()])?;
    let length = i32::try_from(out.stream_position()? - 20)
        .map_err(|_| io::Error::other("a .vox holds 2 GiB"))?;
    out.seek(SeekFrom::Start(16))?;
    out.write_all(&words(&[length]))
}
