//! What evolved lands are made from, how a user picks among them, and the recipe of each.

use super::{BROOD, Evolution, EvolvedLand, INPUTS};
use landwright_core::Result;
use landwright_field::Field;
use landwright_graph::Context;
use landwright_noise::{Basis, Fractal, Noise};
use toml_edit::Value;

/// The noises among the inputs: their wavelengths in widths of the world, and their octaves.
const NOISES: [(f64, Fractal); 3] =
    [(0.6, Fractal::Fbm), (0.37, Fractal::Ridged), (0.17, Fractal::Fbm)];
const OCTAVES: usize = 12;
const GAIN: f32 = 0.45;
const MOST_PICKS: usize = 1000;

/// Each of the trees' inputs, and the keys of a node that gives the same.
pub fn inputs(seed: u64, cx: &Context) -> (Vec<Field>, Vec<String>) {
    let centre_m = cx.frame.centre_m().map(|at| at as f32);
    let half_m = 0.5 * cx.frame.extent_m[0] as f32;
    let [east, north] = [0, 1].map(|axis| (Field::position(axis) - centre_m[axis]) / half_m);
    let formula = |text: String| format!("op = \"expr\", expr = \"{text}\"");
    let [x, y] = [("x", 0), ("y", 1)]
        .map(|(name, axis)| format!("({name} - {}) / {half_m}", centre_m[axis]));
    let radius = (east.hypot(&north), formula(format!("hypot({x}, {y})")));
    let noises = NOISES.map(|(share, fractal)| {
        let wavelength_m = share * cx.frame.extent_m[0];
        let noise = Noise { gain: GAIN, fractal, ..Noise::fbm(Basis::Simplex, seed, wavelength_m, OCTAVES) };
        let (fractal, salt) = (format!("{fractal:?}").to_lowercase(), Value::from(cx.seeding().1));
        let keys = format!("op = \"simplex\", wavelength = {wavelength_m:?}, octaves = {OCTAVES}, gain = {GAIN}, fractal = \"{fractal}\", salt = {salt}");
        (cx.noise(noise, Vec::new()), keys)
    });
    [(east, formula(x)), (north, formula(y)), radius].into_iter().chain(noises).unzip()
}

/// One that gives this land. `keys` are from [`inputs`].
pub fn recipe(land: &EvolvedLand, keys: &[String], cx: &Context) -> String {
    let used = (0..INPUTS.len()).filter(|&input| land.tree.reads(input));
    format!(
        "# An evolved land: {}.\nformat = 1\nseed = \"{}\"\n\n[world]\nextent = {:?}\n\n[nodes]\n{}land = {{ op = \"expr\", expr = \"{}\" }}\n\n[outputs]\nheight = \"land\"\n",
        caption(land),
        cx.seeding().0,
        cx.frame.extent_m,
        used.map(|input| format!("{} = {{ {} }}\n", INPUTS[input], keys[input]))
            .collect::<String>(),
        land.height(&|input| String::from(INPUTS[input])),
    )
}

pub fn caption(land: &EvolvedLand) -> String {
    format!("{:.0}% accessible, edges {:.1}", 100.0 * land.accessible, land.edges)
}

/// Each round's parents, from 0.
pub fn picks(rounds: &[String], cx: &Context) -> Result<Vec<Vec<usize>>> {
    let rounds = Vec::from_iter(rounds.iter().filter(|round| !round.trim().is_empty()));
    if rounds.len() > MOST_PICKS {
        let help = format!("use at most {MOST_PICKS}");
        return Err(cx.invalid("picks", "there are too many rounds", help));
    }
    let place = |word: &str| {
        let number = word.parse::<usize>().ok().filter(|number| (1..=BROOD).contains(number));
        number.map(|number| number - 1).ok_or_else(|| {
            cx.invalid(
                "picks",
                format!("there is no land `{word}`"),
                format!(
                    "write numbers from 1 to {BROOD} with spaces between, such as [\"2 7\", \"1\"]"
                ),
            )
        })
    };
    rounds.iter().map(|round| round.split_whitespace().map(place).collect()).collect()
}

/// The brood that is left after each round's picks.
pub fn picked(
    evolution: &Evolution,
    lands: &[EvolvedLand],
    picks: &[Vec<usize>],
    cx: &Context,
) -> Result<Vec<EvolvedLand>> {
    let mut brood = evolution.brood(lands, 1)?;
    for (round, places) in picks.iter().enumerate() {
        cx.progress(round as f32 / picks.len() as f32)?;
        let parents = places.iter().map(|&place| brood.get(place).cloned()).collect::<Option<_>>();
        let lacking = || {
            let help = "pick among those";
            cx.invalid("picks", format!("round {} has only {} lands", round + 1, brood.len()), help)
        };
        brood = evolution.bred(parents.ok_or_else(lacking)?, round)?;
    }
    Ok(brood)
}
