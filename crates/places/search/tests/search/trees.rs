//! Evolved formulas.

use crate::{assert_nearly_always, finish, seeds};
use landwright_core::Grid;
use landwright_core::hash::Dice;
use landwright_field::{Engine, Field};
use landwright_noise::{Basis, Noise};
use landwright_search::SampledInputs;
use landwright_search::trees::{Aims, Evolution, Tree};

pub fn inputs(seed: u64) -> Vec<Field> {
    let [east, north] = [0, 1].map(|axis| Field::position(axis) / 500.0 - 1.0);
    let noises = [600.0, 370.0, 170.0].map(|wavelength_m| {
        Field::noise(Noise::fbm(Basis::Simplex, seed, wavelength_m, 5), vec![])
    });
    [east.clone(), north.clone(), east.hypot(&north)].into_iter().chain(noises).collect()
}

fn evolution(seed: u64) -> Evolution {
    let aims = Aims { relief_m: 83.0, max_rise: 0.36, accessible: 0.7, edges: 6.0 };
    let canvas =
        SampledInputs::new(&inputs(seed), Grid::covering([1000.0; 2], 64), &Engine::default())
            .unwrap();
    Evolution { seed, population: 64, max_size: 40, aims, canvas }
}

#[test]
fn evolution_beats_as_many_random_trees_and_does_not_bloat() {
    assert_nearly_always("evolution over chance", |seed| {
        let (evolution, mut dice) = (evolution(seed), Dice(!seed));
        let lands = finish(&evolution, 40);
        assert!(lands.iter().all(|land| land.tree.size() <= 40));
        let random =
            (0..64 * 41).map(|_| evolution.score(evolution.random_tree(&mut dice)).unwrap().cost);
        let random = random.fold(f64::MAX, f64::min);
        println!("seed {seed}: {:.4} against {random:.4}", lands[0].cost);
        lands[0].cost < random
    });
}

#[test]
fn any_tree_is_finite_even_far_away_and_fused_equals_walked() {
    let engine = Engine::default();
    for seed in seeds() {
        let (inputs, mut dice) = (inputs(seed), Dice(seed));
        let near = Grid::covering([1000.0; 2], 20);
        for grid in [near, near.with_rect(landwright_core::Rect { x: 1 << 40, ..near.rect })] {
            let leaves = engine.sample_all(&inputs, &grid).unwrap();
            for _ in 0..100 {
                let tree = Tree::random(100, &mut dice)
                    .mutated(&mut dice)
                    .crossed(&Tree::random(30, &mut dice), &mut dice);
                let [fused] =
                    engine.sample([&tree.evaluate(&|input| inputs[input].clone())], &grid).unwrap();
                for (at, &value) in fused.values.iter().enumerate() {
                    assert!(
                        value.is_finite()
                            && value == tree.evaluate(&|input| leaves[input].values[at])
                    );
                }
            }
        }
    }
}
