//! The searches, against known optima and against blind chance.

mod fronts;
mod trees;
mod tuning;
mod walks;

use landwright_field::{Engine, Key};
use landwright_search::resume::{Run, Search};
use std::ops::Range;

/// The long checks ask for 20.
fn seeds() -> Range<u64> {
    0..std::env::var("LANDWRIGHT_SEEDS").map_or(3, |count| count.parse().unwrap())
}

/// `passes` must hold on nine seeds of ten.
#[track_caller]
fn assert_nearly_always(what: &str, passes: impl Fn(u64) -> bool) {
    let count = seeds().filter(|&seed| passes(seed)).count() as u64;
    println!("{what}: {count} of {}", seeds().end);
    assert!(10 * count >= 9 * seeds().end, "{what}: {count} of {}", seeds().end);
}

fn finish<S: Search>(search: &S, generations: usize) -> S::State {
    let run = Run { engine: &Engine::default(), name: "it", key: Key::default(), generations };
    run.finish(search, |_, _| Ok(())).unwrap()
}
