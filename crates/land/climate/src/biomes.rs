//! The biomes that come with Landwright, and three tables of where they grow.

use crate::table::Row;
use landwright_core::{Class, Location};

const COLOURS: [(&str, u32); 19] = [
    ("sea", 0x3d7fae),
    ("lake", 0x4f9ac8),
    ("ice", 0xeef2f5),
    ("rock", 0xa39a90),
    ("tundra", 0xa5a283),
    ("taiga", 0x55775c),
    ("cold_desert", 0xc2b08f),
    ("grassland", 0xa9b070),
    ("shrubland", 0xaaa26a),
    ("woodland", 0x8aa35e),
    ("temperate_forest", 0x6b9455),
    ("temperate_rainforest", 0x4e8556),
    ("desert", 0xdcbd85),
    ("savanna", 0xbab064),
    ("tropical_seasonal_forest", 0x7b9c48),
    ("tropical_rainforest", 0x3f7d3e),
    ("beach", 0xdfd2a4),
    ("marsh", 0x6c8f70),
    ("salt_pan", 0xebe5d6),
];

/// The built-in biome of this name.
pub fn class(name: &str) -> Option<Class> {
    let (_, colour) = COLOURS.iter().find(|(known, _)| *known == name)?;
    Some(Class { name: name.into(), colour: (colour << 8 | 0xff).to_be_bytes() })
}

const ANY: f32 = f32::INFINITY;

/// Each has a name and two upper limits. The first that fits holds.
type Limits = [(&'static str, f32, f32)];

/// By temperature and rain, after Whittaker (1975).
const WHITTAKER: &Limits = &[
    ("ice", -12.0, ANY),
    ("tundra", -2.0, ANY),
    ("cold_desert", 14.0, 190.0),
    ("grassland", 4.0, 300.0),
    ("taiga", 4.0, ANY),
    ("desert", ANY, 260.0),
    ("grassland", 13.0, 480.0),
    ("shrubland", 20.0, 560.0),
    ("woodland", 20.0, 760.0),
    ("temperate_forest", 20.0, 1900.0),
    ("temperate_rainforest", 20.0, ANY),
    ("savanna", ANY, 1050.0),
    ("tropical_seasonal_forest", ANY, 1900.0),
    ("tropical_rainforest", ANY, ANY),
];

/// By the share of the greatest height, and moisture.
const MOISTURE: &Limits = &[
    ("desert", 0.2, 0.12),
    ("grassland", 0.2, 0.4),
    ("temperate_forest", 0.2, 0.88),
    ("marsh", 0.03, ANY),
    ("cold_desert", 0.7, 0.12),
    ("shrubland", 0.45, 0.4),
    ("temperate_forest", 0.45, 0.75),
    ("temperate_rainforest", 0.45, ANY),
    ("grassland", 0.7, 0.3),
    ("taiga", 0.7, ANY),
    ("rock", ANY, 0.25),
    ("tundra", 0.88, ANY),
    ("ice", ANY, ANY),
];

/// By the share of the greatest height alone.
const HEIGHT: &Limits = &[
    ("beach", 0.003, ANY),
    ("grassland", 0.12, ANY),
    ("temperate_forest", 0.35, ANY),
    ("taiga", 0.55, ANY),
    ("tundra", 0.7, ANY),
    ("rock", 0.85, ANY),
    ("ice", ANY, ANY),
];

fn rows(limits: &Limits, first_axis: usize, scale: f32) -> Vec<Row> {
    let row = |&(name, first, second): &(&str, f32, f32)| {
        let mut ranges = [Row::ANY; 4];
        (ranges[first_axis][1], ranges[first_axis + 1][1]) = (first * scale, second);
        Some(Row { class: class(name)?, ranges, at: Location::named("the built-in table") })
    };
    limits.iter().filter_map(row).collect()
}

pub fn by_height(top_m: f32) -> Vec<Row> {
    rows(HEIGHT, 0, top_m)
}

pub fn by_moisture(top_m: f32) -> Vec<Row> {
    rows(MOISTURE, 0, top_m)
}

pub fn by_climate() -> Vec<Row> {
    rows(WHITTAKER, 2, 1.0)
}
