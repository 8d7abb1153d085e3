//! `evolve_terrain`: genetic terrain programming (Frade, Fernández de Vega and Cotta 2009 and 2012).

use super::{BOUNDED, run};
use crate::prelude::*;
use landwright_cartography::finds::brood_sheet;
use landwright_search::SampledInputs;
use landwright_search::trees::breeding::{caption, inputs, picked, picks, recipe};
use landwright_search::trees::{Aims, Evolution};
use landwright_search::walk::rise_at;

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
        salt: Seed,
    }
    outputs {
        /// The winner, or the parent that was picked first in the last round, in metres.
        height: Field,
        /// A recipe that gives the same heights by an ordinary `expr`, with no search.
        winner: RecipeText,
        /// The last generation's distinct lands, numbered for `picks`.
        brood: Picture,
    }
    memory { |node| memory::simulated(node, [44.0, 8.0]) }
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

impl EvolveTerrain {
    fn rehearse(self, cx: &Context) -> Result<()> {
        super::check_size(cx, self.resolution, self.generations * self.population)?;
        picks(&self.picks.unwrap_or_default(), cx).map(drop)
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let (name, extent_m, (inputs, keys)) =
            (cx.name(), cx.frame.extent_m, inputs(self.salt.0, cx));
        let relief_m = self.relief.unwrap_or(extent_m[0] as f32 / 12.0);
        let aims = Aims {
            relief_m,
            max_rise: rise_at(self.max_slope),
            accessible: self.accessible,
            edges: self.edges,
        };
        let canvas = SampledInputs::new(
            &inputs,
            cx.lattice(Some(self.resolution), &0.0.into())?,
            cx.engine,
        )?;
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

        let brood = picked(&evolution, &lands, &picks(&self.picks.unwrap_or_default(), cx)?, cx)?;
        cx.note(format_args!("the land is {}", caption(&brood[0])));

        let winner = RecipeText(recipe(&brood[0], &keys, cx));
        let height = brood[0].height(&|input| inputs[input].clone());
        let sheet =
            move |_: &_, engine: &_| brood_sheet(&brood, &inputs, (extent_m, relief_m), engine);
        Ok(Outputs { height, winner, brood: Picture(Arc::new(sheet)) })
    }
}
