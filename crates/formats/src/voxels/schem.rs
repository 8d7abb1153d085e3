//! Sponge schematics, versions 2 and 3: gzipped NBT, whose x is east, y up and z south.

use super::Voxels;
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::{self, Write};

/// Minecraft 1.18. Later games convert it, and earlier ones lack some of its blocks.
pub const DATA_VERSION: i32 = 2860;

const END: u8 = 0;
const SHORT: u8 = 2;
const INT: u8 = 3;
const BYTES: u8 = 7;
const COMPOUND: u8 = 10;
const INTS: u8 = 11;

fn tag(out: &mut impl Write, kind: u8, name: &str, payload: &[u8]) -> io::Result<()> {
    out.write_all(
        &[&[kind], &(name.len() as u16).to_be_bytes()[..], name.as_bytes(), payload].concat(),
    )
}

/// `version` is 2 or 3. No side may be over 65535, and states are ASCII.
pub fn write_schem(out: impl Write, voxels: &Voxels, version: i32) -> io::Result<()> {
    let all: Vec<&str> = ["minecraft:air"]
        .into_iter()
        .chain(voxels.blocks.iter().map(|block| block.state.as_str()))
        .collect();
    let mut palette: Vec<&str> = Vec::new();
    let mut number = |state| {
        palette.extend((!palette.contains(&state)).then_some(state));
        palette.iter().position(|&known| known == state).unwrap_or(0) as u8
    };
    let numbers: Vec<u8> = all.into_iter().map(&mut number).collect();
    let mut data = Vec::with_capacity(voxels.cells.len());
    for number in voxels.cells.iter().map(|&cell| numbers[usize::from(cell)]) {
        // As a varint, a byte's own top bit says that another follows.
        data.push(number);
        data.extend((number > 127).then_some(1));
    }

    let mut out = GzEncoder::new(out, Compression::fast());
    let [width, length, height] = voxels.size;
    if version == 3 {
        tag(&mut out, COMPOUND, "", &[])?;
    }
    tag(&mut out, COMPOUND, "Schematic", &[])?;
    tag(&mut out, INT, "Version", &version.to_be_bytes())?;
    tag(&mut out, INT, "DataVersion", &DATA_VERSION.to_be_bytes())?;
    for (name, side) in [("Width", width), ("Height", height), ("Length", length)] {
        tag(&mut out, SHORT, name, &(side as u16).to_be_bytes())?;
    }
    tag(&mut out, INTS, "Offset", [3, 0, 0, 0].map(i32::to_be_bytes).as_flattened())?;
    match version {
        3 => tag(&mut out, COMPOUND, "Blocks", &[])?,
        _ => tag(&mut out, INT, "PaletteMax", &(palette.len() as i32).to_be_bytes())?,
    }
    tag(&mut out, COMPOUND, "Palette", &[])?;
    (0_i32..)
        .zip(palette)
        .try_for_each(|(number, state)| tag(&mut out, INT, state, &number.to_be_bytes()))?;
    out.write_all(&[END])?;
    tag(
        &mut out,
        BYTES,
        if version == 3 { "Data" } else { "BlockData" },
        &(data.len() as i32).to_be_bytes(),
    )?;
    out.write_all(&data)?;
    out.write_all(if version == 3 { &[END; 3] } else { &[END] })?;
    out.finish().map(drop)
}
