//! The request never changes the world: nor do threads, vectors, fusing or the cache.

use crate::example::{Built, SIZE, examples};
use landwright_core::limits::MAX_OFFSET;
use landwright_core::{Cpu, ErrorKind, Grid, Rect};
use landwright_field::{Cache, Engine};
use landwright_graph::Reach;
use landwright_nodes::NODES;
use std::sync::Arc;

/// Asks for parts of `block` first, so that none can be cut from a cached whole.
fn assert_windows_equal_crops(op: &str, built: &Built, block: &Grid) {
    let Rect { x, y, width, height } = block.rect;
    let (right, bottom) = (x + width as i64, y + height as i64);
    let windows = [
        Rect::spanning(x..x + 1, y..y + 1),
        Rect::spanning(x + 5..right - 3, y + 17..y + 18),
        Rect::spanning(x + 13..x + 14, y + 2..bottom),
        Rect::spanning(x + 7..right - 9, y + 11..bottom - 6),
        Rect::spanning(right - 21..right, bottom - 10..bottom),
    ];
    let parts = windows.map(|window| built.sample(&block.with_rect(window)));
    let whole = built.sample(block);
    assert!(whole.values().all(f32::is_finite), "{op}: {block:?} is not finite");
    for (window, part) in windows.iter().zip(parts) {
        assert!(
            part == whole.crop(window.relative_to(&block.rect)),
            "{op}: {window:?} of {block:?}"
        );
    }
}

#[test]
fn a_window_equals_the_crop() {
    for example in examples() {
        let built = example.build(Engine::default());
        for size in [47, SIZE] {
            assert_windows_equal_crops(example.spec.op, &built, &built.grid(size));
        }
        // Finer than any simulation's lattice.
        let zoomed = built.grid(5000).with_rect(Rect { x: 2450, y: 1900, width: 140, height: 90 });
        assert_windows_equal_crops(example.spec.op, &built, &zoomed);
    }
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn an_endless_world_is_exact_anywhere_or_names_the_alternative() {
    let needs_no_whole = |op: &str| {
        NODES.iter().any(|spec| spec.op == op && matches!(spec.reach, Reach::Point | Reach::Local))
    };
    for example in examples() {
        let op = example.spec.op;
        // A town needs a place there.
        let places = Vec::from_iter(
            example.nodes_of("streets").map(|name| format!("{name}.center=[500, 900]")),
        );
        let overrides =
            Vec::from_iter(places.iter().map(String::as_str).chain(["world.endless=true"]));
        match example.try_build(&overrides, Engine::default()) {
            Ok(built) => {
                for (x, y) in [(-70, -45), (1_000_003, -2_000_001), (-MAX_OFFSET, MAX_OFFSET - 90)]
                {
                    let block = built.grid(SIZE).with_rect(Rect { x, y, width: 140, height: 90 });
                    assert_windows_equal_crops(op, &built, &block);
                }
            }
            Err(error) => {
                let text = error.to_string();
                assert!(!example.ops().all(needs_no_whole), "{op} is refused: {text}");
                assert_eq!(error.kind(), ErrorKind::Input, "{op}");
                let (fault, alternative) = text.split_once("help: ").expect(op);
                assert!(fault.contains("endless") && alternative.contains('`'), "{op}: {text}");
            }
        }
    }
}

/// The three tests after it tell which of these made a difference.
#[test]
fn the_plainest_way_equals_the_usual_one() {
    for example in examples() {
        let plain = Engine { cpu: Cpu::scalar(), fuse: false, ..Engine::default() };
        assert!(example.results(plain, 1) == *example.usual(), "{}", example.spec.op);
    }
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn one_thread_equals_many() {
    for example in examples() {
        assert!(example.results(Engine::default(), 1) == *example.usual(), "{}", example.spec.op);
    }
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn vector_equals_scalar() {
    for example in examples() {
        for (name, cpu) in Cpu::available() {
            let results = example.results(Engine { cpu, ..Engine::default() }, 2);
            assert!(results == *example.usual(), "{} with {name}", example.spec.op);
        }
    }
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn fused_equals_unfused() {
    for example in examples() {
        let unfused = example.build(Engine { fuse: false, ..Engine::default() }).whole();
        assert!(unfused == example.usual().samples, "{}", example.spec.op);
    }
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn cached_equals_cold() {
    // The examples share node names, so one cache for all also shows that keys tell them apart.
    let shared = Engine::default();
    for example in examples() {
        let cold = &example.usual().samples;
        let first = example.build(shared.clone());
        first.sample(&first.grid(SIZE + 1));
        assert!(first.whole() == *cold, "{}, after other work", example.spec.op);
        assert!(example.build(shared.clone()).whole() == *cold, "{}, again", example.spec.op);
    }
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn no_cache_equals_the_usual_one() {
    for example in examples() {
        let uncached =
            example.build(Engine { cache: Arc::new(Cache::new(0)), ..Engine::default() }).whole();
        assert!(uncached == example.usual().samples, "{}", example.spec.op);
    }
}
