//! NSGA-II on the problems of Zitzler, Deb and Thiele (2000), and on strategy maps.

use crate::{assert_nearly_always, finish};
use landwright_core::Grid;
use landwright_core::hash::Dice;
use landwright_field::Engine;
use landwright_search::SampledInputs;
use landwright_search::arena::{Arena, Rules};
use landwright_search::nsga::{Member, Nsga, Score, front};

fn hypervolume(members: &[Member]) -> f64 {
    let mut points: Vec<&[f64]> =
        front(members).iter().map(|member| &member.score.objectives[..]).collect();
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let ends = points.iter().skip(1).map(|point| point[0]).chain([1.1]);
    points.iter().zip(ends).map(|(point, end)| (end - point[0]) * (1.1 - point[1]).max(0.0)).sum()
}

#[test]
fn the_front_comes_within_two_percent_of_the_known_hypervolume() {
    let shapes: [fn(f64) -> f64; 2] = [f64::sqrt, |share| share * share];
    for ((name, known), shape) in [("ZDT1", 0.8767), ("ZDT2", 0.5433)].into_iter().zip(shapes) {
        let score = |genes: &[f64]| {
            let lift = 1.0 + 9.0 * genes[1..].iter().sum::<f64>() / 29.0;
            Ok(Score {
                objectives: vec![genes[0], lift * (1.0 - shape(genes[0] / lift))],
                violation: 0.0,
            })
        };
        assert_nearly_always(name, |seed| {
            let share =
                hypervolume(&finish(&Nsga { seed, genes: 30, population: 100, score }, 250))
                    / known;
            println!("{name}, seed {seed}: {share:.4}");
            (0.98..=1.0).contains(&share)
        });
    }
}

#[test]
fn the_front_keeps_the_rules_though_breaking_them_pays() {
    let score = |genes: &[f64]| {
        Ok(Score { objectives: genes.into(), violation: (1.0 - genes[0] - genes[1]).max(0.0) })
    };
    let members = finish(&Nsga { seed: 1, genes: 2, population: 20, score }, 60);
    assert!(front(&members).len() > 10);
    assert!(front(&members).iter().all(|member| (1.0..1.1).contains(&member.genes.iter().sum())));
}

#[test]
fn an_evolved_arena_is_fairer_than_as_many_random_ones() {
    assert_nearly_always("arenas over chance", |seed| {
        let rules = Rules {
            players: 4,
            resources: 2,
            hills: 24,
            relief_m: 50.0,
            max_rise: 0.36,
            open: 0.65,
            tolerance: 0.04,
        };
        let ground = &crate::trees::inputs(seed)[..];
        let ground = [0, 1, 5, 3].map(|input| ground[input].clone());
        let canvas =
            SampledInputs::new(&ground, Grid::covering([1000.0; 2], 48), &Engine::default())
                .unwrap();
        let (arena, mut dice) = (Arena { rules, canvas }, Dice(!seed));
        let members = finish(
            &Nsga {
                seed,
                genes: rules.genes(),
                population: 24,
                score: |genes: &[f64]| arena.score(genes),
            },
            30,
        );
        let cost = |score: Score| {
            if score.violation > 0.0 { f64::MAX } else { score.objectives.iter().sum() }
        };
        let random = (0..24 * 31).map(|_| {
            arena.score(&Vec::from_iter((0..rules.genes()).map(|_| dice.roll()))).unwrap()
        });
        members.into_iter().map(|member| cost(member.score)).fold(f64::MAX, f64::min)
            < random.map(cost).fold(f64::MAX, f64::min)
    });
}
