//! Fields are compiled and dropped by recursion. No recipe may run a thread out of stack.

use crate::{assert_follows, world};
use landwright::{ErrorKind, Layer, Recipe, Request, Result};

/// The main thread's on Windows, and half of what a rayon worker has.
const STACK_BYTES: usize = 1 << 20;

/// Runs `work` as a program's main thread would, and then as a worker of a pool.
fn on_small_stacks(work: impl Fn() + Sync) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work).unwrap();
    });
    rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap().install(&work);
}

/// `length` nodes after `y`, which take turns at `links`, then `last`. `@` is the node before.
fn chain(links: &[&str], length: usize, last: &str, rows: usize) -> Result<Layer> {
    let keys = links.iter().cycle().take(length).chain([&last]);
    let line = |(index, keys): (usize, &&str)| {
        format!("n{} = {{ {} }}\n", index + 1, keys.replace('@', &format!("n{index}")))
    };
    let nodes = "n0 = { op = 'expr', expr = 'y' }\n".to_owned()
        + &keys.enumerate().map(line).collect::<String>();
    world(&nodes, &format!("n{}", length + 1))?
        .layer("result", &Request::new().size(250).window(0, 0, 1, rows))
}

const COPY: &str = "op = 'expr', expr = '@'";

fn longest_accepted(links: &[&str]) -> usize {
    let lengths: Vec<usize> = (1..2000).collect();
    lengths.partition_point(|&length| chain(links, length, COPY, 1).is_ok())
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn the_longest_chain_builds_and_a_longer_one_is_refused() {
    // Each leaves `y` as it is.
    let kinds: [&[&str]; 5] = [
        &[COPY],
        &["op = 'expr', expr = 'abs(@)'"],
        &["op = 'warp', input = '@', east = 0"],
        &["op = 'transform', input = '@', translate = [1, 0]"],
        &["op = 'blur', input = '@', radius = 0"],
    ];
    for links in kinds {
        let length = longest_accepted(links);
        assert!(length >= 50, "{links:?} ends at {length}");
        on_small_stacks(|| {
            assert_follows(&chain(links, length, COPY, 200).unwrap(), 1e-3, |_, y| y);
            let error = chain(links, length + 1, COPY, 200).unwrap_err();
            assert!(error.to_string().contains("too long a chain"), "{error}");
        });
    }
}

#[test]
fn the_longest_chain_of_warped_stages_builds() {
    // Each warp nests the engine once more. All lead to one place, so there is little to compute.
    let links = [
        "op = 'blur', input = '@', radius = 0",
        "op = 'warp', input = '@', amount = 1, east = '100 - x', north = '900 - y'",
    ];
    let length = longest_accepted(&links);
    assert!(length >= 50, "it ends at {length}");
    on_small_stacks(|| {
        assert_follows(&chain(&links, length, COPY, 200).unwrap(), 0.1, |_, _| 900.0)
    });
}

#[test]
fn the_deepest_formula_after_the_longest_chain_is_refused() {
    let links = ["op = 'expr', expr = 'abs(@)'"];
    let length = longest_accepted(&links);
    let formula =
        format!("{}min(@{}){}", "smoothstep(0, 1, ".repeat(95), ", x".repeat(1700), ")".repeat(95));
    // A global node samples its input before any output of its own is measured.
    for last in [
        format!("op = 'expr', expr = '{formula}'"),
        format!("op = 'normalize', resolution = 8, input = '{formula}'"),
    ] {
        on_small_stacks(|| {
            let error = chain(&links, length, &last, 200).unwrap_err();
            assert!(error.to_string().contains("too long a chain"), "{error}");
        });
    }
}

#[test]
fn deeply_nested_toml_is_refused() {
    for opening in ["[", "{ a = "] {
        let text = format!("format = {}", opening.repeat(100_000));
        on_small_stacks(|| assert_eq!(Recipe::parse(&text).unwrap_err().kind(), ErrorKind::Input));
    }
}
