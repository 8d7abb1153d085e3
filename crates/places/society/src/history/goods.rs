//! What each settlement lives by.

use super::Country;
use crate::survey::{HILLS, MOUNTAINS};
use crate::{Settlement, SurfaceKind};

/// Its land lies within so many cells. A good needs that share of it, and it is known for so many.
const HINTERLAND: f32 = 7.0;
const LEAST_SHARE: f32 = 0.12;
const MOST: usize = 3;

/// The greatest first.
pub fn of(country: Country, own: &Settlement) -> Vec<&'static str> {
    let (survey, mut dice) = (country.survey, country.dice("goods", own.name_id));
    let land = |is_so: &dyn Fn(usize) -> bool| {
        country.share(own.cell, HINTERLAND, |cell| survey.is_land(cell) && is_so(cell))
    };
    let biome = |names: &[&str]| land(&|cell| names.contains(&survey.biome(cell)));
    let rugged = |least: f32, most: f32| {
        land(&|cell| (least..most).contains(&survey.ruggedness.values[cell]))
    };
    let (is_port, fields) = (
        own.anchorage.is_some(),
        land(&|cell| survey.cover.fertility.values[cell] > 0.5 && survey.slope.values[cell] < 0.06),
    );
    let lakes =
        country.share(own.cell, HINTERLAND, |cell| survey.surface[cell] == SurfaceKind::Lake);
    let mut all = vec![
        ("fish", if is_port { 1.0 } else { 4.0 * lakes }),
        (
            "salt",
            biome(&["salt_pan"])
                + if is_port { biome(&["desert", "shrubland", "savanna", "marsh"]) } else { 0.0 },
        ),
        (["grain", "flax", "cattle"][dice.below(3)], fields),
        (
            ["timber", "charcoal", "honey"][dice.below(3)],
            land(&|cell| survey.cover.woods.values[cell] > 0.5),
        ),
        (["wool", "cheese", "stone"][dice.below(3)], rugged(HILLS, MOUNTAINS)),
        (["iron", "copper", "silver", "lead"][dice.below(4)], 2.0 * rugged(MOUNTAINS, f32::MAX)),
        ("furs", biome(&["taiga", "tundra"])),
        ("horses", biome(&["grassland", "savanna", "cold_desert"])),
        (["wine", "oil"][dice.below(2)], biome(&["shrubland", "woodland"])),
        ("dates", biome(&["desert"])),
        ("spices", biome(&["tropical_rainforest", "tropical_seasonal_forest"])),
        ("peat", 3.0 * biome(&["marsh"])),
    ];
    all.retain(|&(_, share)| share >= LEAST_SHARE);
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all.into_iter().take(MOST).map(|(good, _)| good).collect()
}
