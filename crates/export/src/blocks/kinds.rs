//! Which of Minecraft's blocks stands for each kind of voxel.

use landwright_core::maths::byte;
use landwright_core::{Error, Result, suggest};
use landwright_formats::voxels::Block;
use landwright_shading::materials::MATERIALS;

const LONGEST_STATE: usize = 256;

const BY_NAME: [(&str, &str); 15] = [
    ("grass", "grass_block"),
    ("forest", "moss_block"),
    ("dirt", "dirt"),
    ("sand", "sand"),
    ("gravel", "gravel"),
    ("rock", "stone"),
    ("mud", "coarse_dirt"),
    ("snow", "snow_block"),
    ("water", "water"),
    ("lava", "lava"),
    ("moss", "moss_block"),
    ("rubble", "gravel"),
    ("ice", "packed_ice"),
    ("fungus", "mycelium"),
    ("ore", "gold_ore"),
];

/// Plain solid blocks, with about the colour that each shows.
const BY_COLOUR: [(&str, u32); 17] = [
    ("stone", 0x7d7d7d),
    ("deepslate", 0x505052),
    ("calcite", 0xdfe0dc),
    ("sandstone", 0xd8cb9b),
    ("red_sandstone", 0xba631d),
    ("granite", 0x956756),
    ("terracotta", 0x985e44),
    ("white_terracotta", 0xd1b2a1),
    ("orange_terracotta", 0xa15325),
    ("yellow_terracotta", 0xba8523),
    ("brown_terracotta", 0x4d3324),
    ("red_concrete", 0x8e2121),
    ("green_concrete", 0x495b24),
    ("lime_concrete", 0x5ea918),
    ("blue_concrete", 0x2d2f8f),
    ("light_blue_concrete", 0x2489c7),
    ("purple_concrete", 0x64209c),
];

pub fn opaque(rgb: u32) -> [u8; 4] {
    (rgb << 8 | 0xff).to_be_bytes()
}

/// A block's name with its namespace, and any properties in brackets.
fn state(text: &str) -> Option<String> {
    let text = text.trim().to_lowercase();
    let (id, properties) =
        text.strip_suffix(']').map_or(Some((&*text, "a=a")), |open| open.split_once('['))?;
    let is_word = |word: &str| {
        !word.is_empty()
            && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./".contains(letter))
    };
    let is_sound = id.splitn(2, ':').all(is_word)
        && properties.split(',').all(|property| {
            property.split_once('=').is_some_and(|(key, value)| is_word(key) && is_word(value))
        });
    (is_sound && text.len() <= LONGEST_STATE)
        .then(|| if id.contains(':') { text.clone() } else { format!("minecraft:{text}") })
}

/// A name with a namespace is a block's own. Any other goes by the table, or else by its colour.
pub fn block(name: &str, colour: [u8; 4]) -> Block {
    let apart = |&(_, rgb): &(&str, u32)| {
        opaque(rgb).iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
    };
    let named =
        BY_NAME.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|&(_, id)| id);
    let usual = || {
        format!(
            "minecraft:{}",
            named.or(BY_COLOUR.into_iter().min_by_key(apart).map(|(id, _)| id)).unwrap_or_default()
        )
    };
    Block {
        name: name.into(),
        colour,
        state: state(name).filter(|_| name.contains(':')).unwrap_or_else(usual),
    }
}

/// The materials of the ground, and then water.
pub fn ground() -> impl Iterator<Item = Block> {
    let materials = MATERIALS.iter().map(|material| {
        block(
            material.name,
            [0, 1, 2, 3]
                .map(|channel| material.colour.get(channel).map_or(u8::MAX, |&part| byte(part))),
        )
    });
    materials.chain([block("water", opaque(0x3f7fb0))])
}

/// Reads `KIND=BLOCK`, parted by semicolons or lines.
pub fn read_choices(text: &str) -> Result<Vec<(String, String)>> {
    let choice = |entry: &str| {
        let read = entry
            .split_once('=')
            .and_then(|(kind, block)| Some((kind.trim().into(), state(block)?)));
        read.ok_or_else(|| {
            let help = "write such as \"grass=moss_block; rock=minecraft:basalt[axis=y]\"";
            Error::input(format!("`{}` does not give a kind its block", entry.trim()), help)
        })
    };
    text.split([';', '\n']).filter(|entry| !entry.trim().is_empty()).map(choice).collect()
}

pub fn choose(blocks: &mut [Block], choices: &[(String, String)]) -> Result<()> {
    for (kind, state) in choices {
        let Some(index) = blocks.iter().position(|block| block.name.eq_ignore_ascii_case(kind))
        else {
            return Err(Error::input(
                format!("`export.schem.blocks` names `{kind}`, which is no kind of these voxels"),
                suggest(kind, blocks.iter().map(|block| block.name.as_str())),
            ));
        };
        blocks[index].state = state.clone();
    }
    Ok(())
}
