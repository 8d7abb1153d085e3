//! The search of seeds and parameters, on measures that are quick to work out.

use crate::{assert_nearly_always, finish};
use landwright_core::hash::{Dice, mix, unit};
use landwright_search::tune::{BATCH, Bounds, Guess, Tune};

/// Three measures of four tangled genes and the seed. The rough ones read too low.
fn measure(guess: &Guess, is_full: bool) -> Vec<f64> {
    let [a, b, c, d] = <[f64; 4]>::try_from(&guess.genes[..]).unwrap_or([0.5; 4]);
    let luck = f64::from(unit(mix(guess.seed)));
    let full = [a * b + 0.1 * luck, (b - c).abs() + d * d, libm::sin(5.0 * a) * c - 0.2 * luck];
    full.map(|value| if is_full { value } else { 0.8 * value - 0.05 }).into()
}

fn tune(
    seed: u64,
    leeway: f64,
) -> Tune<impl Fn(&Guess, bool) -> landwright_core::Result<Option<Vec<f64>>> + Sync> {
    let bounds =
        [0.3, 0.5, 0.4].map(|aim| Bounds { least: aim - leeway, most: aim + leeway, scale: 1.0 });
    let measure = |guess: &Guess, is_full| Ok(Some(measure(guess, is_full)));
    Tune { seed, tries_seeds: true, genes: 4, bounds: bounds.into(), measure }
}

#[test]
fn tuning_beats_as_many_random_guesses_though_they_are_all_measured_in_full() {
    assert_nearly_always("tuning over chance", |seed| {
        let (tune, mut dice) = (tune(seed, 0.0), Dice(!seed));
        let mut trials = finish(&tune, 50);
        tune.confirm(&mut trials).unwrap();
        let guesses = (0..1 + 50 * BATCH + 12)
            .map(|_| Guess { seed: dice.bits(), genes: (0..4).map(|_| dice.roll()).collect() });
        let random =
            guesses.map(|guess| tune.miss(&measure(&guess, true))).fold(f64::MAX, f64::min);
        let ours = tune.miss(tune.best(&trials).unwrap().1);
        println!("seed {seed}: {ours:.4} against {random:.4}");
        ours < random
    });
}

#[test]
fn it_stops_once_the_full_measures_are_within_their_bounds() {
    assert_nearly_always("met", |seed| {
        let tune = tune(seed, 0.03);
        let trials = finish(&tune, 500);
        trials.count < 500 * BATCH
            && tune.miss(&measure(tune.best(&trials).unwrap().0, true)) == 0.0
    });
}
