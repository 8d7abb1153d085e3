//! Each people holds holy what its land has most of, beside the others'.

use super::Country;
use crate::survey::MOUNTAINS;

/// The name, what is held holy, and a custom. `*` stands for the god.
const CREEDS: [[&str; 3]; 6] = [
    [
        "The Tide of *",
        "the sea",
        "The first fish of each catch goes back, and nobody whistles on a quay.",
    ],
    [
        "The High Seat of *",
        "the mountains",
        "Each traveller adds a stone to the cairn at a pass, and oaths are sworn facing uphill.",
    ],
    [
        "The Waters of *",
        "the rivers",
        "Children are named in running water, and a coin is paid to it at every bridge.",
    ],
    [
        "The Grove of *",
        "the woods",
        "A tree is planted for each birth, and none is felled without an apology.",
    ],
    [
        "The Sheaf of *",
        "the harvest",
        "The last sheaf is dressed as a guest, and no stranger is refused bread.",
    ],
    [
        "The Lamp of *",
        "the open sky",
        "A flame is carried from the old house to the new, and the dead are left to the birds.",
    ],
];

pub struct Faith {
    pub name: String,
    pub holy: &'static str,
    pub custom: &'static str,
}

/// One for each culture.
pub fn of(country: Country) -> Vec<Faith> {
    let (Country { survey, society, tongues, .. }, mut held) = (country, [0; CREEDS.len()]);
    let faith = |culture: usize| {
        let mut counts = [0.0_f32; CREEDS.len()];
        for own in society
            .settlements
            .iter()
            .filter(|own| !own.is_abroad && society.culture_at(own.home) == culture)
        {
            let share = |is_so: &dyn Fn(usize) -> bool| {
                country.share(own.cell, 4.0, |cell| survey.is_land(cell) && is_so(cell))
            };
            let has = [
                f32::from(own.anchorage.is_some()),
                2.0 * share(&|cell| survey.ruggedness.values[cell] > MOUNTAINS),
                3.0 * share(&|cell| survey.river_m.values[cell] > 0.0),
                share(&|cell| survey.cover.woods.values[cell] > 0.5),
                0.5 * share(&|cell| survey.cover.fertility.values[cell] > 0.5),
                0.01 + share(&|cell| survey.cover.fertility.values[cell] < 0.3),
            ];
            counts.iter_mut().zip(has).for_each(|(count, has)| *count += has);
        }
        let worth = |&creed: &usize| (counts[creed] + 1e-3) / (1 + 40 * held[creed]) as f32;
        let creed = (0..CREEDS.len()).max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(0);
        held[creed] += 1;
        let [name, holy, custom] = CREEDS[creed];
        Faith { name: tongues.worded(culture, ("faith", culture as u64), &[name]), holy, custom }
    };
    (0..society.cultures.len().max(1)).map(faith).collect()
}
