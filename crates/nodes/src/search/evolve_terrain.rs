//! `evolve_terrain`: genetic terrain programming (Frade, Fernández de Vega and Cotta 2009 and 2012).

use super::{BOUNDED, card, cells, run};
use landwright_cartography::map::Style;
use landwright_cartography::{Fonts, contact};
use landwright_core::Result;
use landwright_field::Field;
use landwright_graph::{Build, Context, Picture, Seed, Written, node};
use landwright_noise::{Basis, Fractal, Noise};
use landwright_search::Canvas;
use landwright_search::trees::{Aims, BROOD, Evolution, INPUTS, Land};
use landwright_search::walk::rise_at;
use rayon::prelude::*;
use std::sync::Arc;
use toml_edit::Value;

/// The noises among the inputs: their wavelengths in widths of the world, and their octaves.
const NOISES: [(f64, Fractal); 3] =
    [(0.6, Fractal::Fbm), (0.37, Fractal::Ridged), (0.17, Fractal::Fbm)];
const OCTAVES: usize = 12;
const GAIN: f32 = 0.45;
/// The editor lays its buttons over these.
const COLUMNS: usize = 4;
const MOST_PICKS: usize = 1000;

node! {
    /// Evolves a formula for land that is as open and as intricate as you ask, or that you choose by eye.
    ///
    /// Formulas are trees of arithmetic, trigonometric, exponential and logarithmic functions, over the
    /// position, the distance from the centre and three noises. `generations` are judged by the aims below.
    /// Then each of the `picks` breeds the lands that you chose from `brood`. See docs/search.md.
    pub struct EvolveTerrain("evolve_terrain", Global(BOUNDED)) {
        /// The share of the land that should lie in one area that can be walked.
        accessible: f64 = 0.7 => usual(0.4, 0.9) hard(0, 1),
        /// The length that the edges of obstacles should have, in widths of the world.
        edges: f64 = 10 => usual(2, 20) hard(0, 1000),
        /// The steepest ground that can be walked.
        max_slope: f64 = 20 => unit("°") usual(10, 35) hard(0, 89),
        /// From the lowest ground, at 0, to the highest. Left out, it is a twelfth of the world's width.
        relief: Option<f32> => unit("m") usual(100, 4000) hard(1e-3, 1e7),
        /// Rounds of direct selection. With 0, only `picks` select.
        generations: usize = 40 => usual(0, 200) hard(0, 100_000),
        /// The trees in each.
        population: usize = 64 => usual(32, 256) hard(4, 1000),
        /// The most functions and leaves in a tree, which limits bloat.
        max_size: usize = 40 => usual(20, 80) hard(1, 100),
        /// For each round of choosing by eye, the numbers of the parents in `brood`, such as ["2 7", "1"].
        picks: Option<Vec<String>>,
        /// Cells across the world, on which trees are judged.
        resolution: usize = 128 => usual(64, 256) hard(8, 512),
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The winner, or the parent that was picked first in the last round, in metres.
        height: Field,
        /// A recipe that gives the same heights by an ordinary `expr`, with no search.
        winner: Written,
        /// The last generation's distinct lands, numbered for `picks`.
        brood: Picture,
    }
    example r#"
        [nodes.land]
        op = "evolve_terrain"
        accessible = 0.7
        edges = 6
        generations = 10
        population = 24
        resolution = 64

        [outputs]
        height = "land"
        winner = "land.winner"
        brood = "land.brood"
    "#
}

/// Each of the trees' inputs, and the keys of a node that gives the same.
fn inputs(seed: u64, cx: &Context) -> (Vec<Field>, Vec<String>) {
    let (centre_m, half_m) =
        (cx.frame.centre_m().map(|at| at as f32), 0.5 * cx.frame.extent_m[0] as f32);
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

fn recipe(land: &Land, keys: &[String], cx: &Context) -> String {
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

fn caption(land: &Land) -> String {
    format!("{:.0}% accessible, edges {:.1}", 100.0 * land.accessible, land.edges)
}

impl EvolveTerrain {
    /// Each round's parents, from 0.
    fn picks(&self, cx: &Context) -> Result<Vec<Vec<usize>>> {
        let rounds =
            Vec::from_iter(self.picks.iter().flatten().filter(|round| !round.trim().is_empty()));
        if rounds.len() > MOST_PICKS {
            return Err(cx.invalid(
                "picks",
                "there are too many rounds",
                format!("use at most {MOST_PICKS}"),
            ));
        }
        let place = |word: &str| {
            let number = word.parse::<usize>().ok().filter(|number| (1..=BROOD).contains(number));
            number.map(|number| number - 1).ok_or_else(|| {
                cx.invalid("picks", format!("there is no land `{word}`"), format!("write numbers from 1 to {BROOD} with spaces between, such as [\"2 7\", \"1\"]"))
            })
        };
        rounds.iter().map(|round| round.split_whitespace().map(place).collect()).collect()
    }
}

impl Build for EvolveTerrain {
    type Output = (Field, Written, Picture);

    fn rehearse(self, cx: &Context) -> Result<()> {
        super::check_size(cx, self.resolution, self.generations * self.population)?;
        self.picks(cx).map(drop)
    }

    fn build(self, cx: &Context) -> Result<Self::Output> {
        let (name, extent_m, (inputs, keys)) =
            (cx.name(), cx.frame.extent_m, inputs(self.salt.0, cx));
        let relief_m = self.relief.unwrap_or(extent_m[0] as f32 / 12.0);
        let aims = Aims {
            relief_m,
            max_rise: rise_at(self.max_slope),
            accessible: self.accessible,
            edges: self.edges,
        };
        let canvas =
            Canvas::new(&inputs, cx.lattice(Some(self.resolution), &0.0.into())?, cx.engine)?;
        let evolution = Evolution {
            seed: self.salt.0,
            population: self.population,
            max_size: self.max_size,
            aims,
            canvas,
        };
        let settings =
            format!("{:?}", (aims, self.salt.0, self.population, self.max_size, self.resolution));
        let lands = run(cx, &name, settings, self.generations).finish(&evolution, |_, lands| {
            cx.engine
                .store
                .iter()
                .try_for_each(|store| store.show(&name, &recipe(&lands[0], &keys, cx)))
        })?;

        let (mut brood, picks) = (evolution.brood(&lands, 1)?, self.picks(cx)?);
        for (round, places) in picks.iter().enumerate() {
            cx.progress(round as f32 / picks.len() as f32)?;
            let parents =
                places.iter().map(|&place| brood.get(place).cloned()).collect::<Option<_>>();
            let lacking = || {
                cx.invalid(
                    "picks",
                    format!("round {} has only {} lands", round + 1, brood.len()),
                    "pick among those",
                )
            };
            brood = evolution.bred(parents.ok_or_else(lacking)?, round)?;
        }
        cx.note(format_args!("the land is {}", caption(&brood[0])));

        let (text, height) = (recipe(&brood[0], &keys, cx), move |land: &Land| {
            land.height(&|input| inputs[input].clone())
        });
        let winner = height(&brood[0]);
        let sheet = Picture(Arc::new(move |_, engine| {
            let (grid, fonts) = (cells(extent_m, 256), Fonts::new(Style::Political, None));
            // Lifted a little, so that no hollow shows as sea.
            let cards = brood.par_iter().map(|land| {
                card(
                    &(height(land) + 0.05 * relief_m),
                    1.05 * relief_m,
                    &grid,
                    caption(land),
                    engine,
                )
            });
            Ok(vec![
                contact::sheet(
                    &cards.collect::<Result<Vec<_>>>()?,
                    [COLUMNS, BROOD / COLUMNS],
                    &fonts,
                )
                .png(1.0)?,
            ])
        }));
        Ok((winner, Written(Arc::new(move |_, _| Ok(vec![text.clone().into()]))), sheet))
    }
}
