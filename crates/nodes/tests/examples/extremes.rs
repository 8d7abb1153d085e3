//! Whatever a declaration allows gives finite samples or an error, never a panic or a hang.

use crate::example::{Example, examples};
use landwright_core::limits::{EXTENT_M, MAX_VALUE};
use landwright_core::{ErrorKind, Result};
use landwright_field::Engine;
use landwright_graph::{Param, ParamKind, Type};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const SIZE: usize = 40;

/// Builds the example with `overrides`, and returns how many reports of progress that made.
/// It is cancelled after `patience` of them.
fn run(example: &Example, overrides: &[&str], size: usize, patience: usize) -> Result<usize> {
    // Shown only if the test fails, where a panic would not say which case it was.
    println!("{} with {overrides:?} at size {size}", example.spec.op);
    let reports = Arc::new(AtomicUsize::new(0));
    let count = reports.clone();
    let watcher = Arc::new(move |_: &str, _| count.fetch_add(1, Ordering::Relaxed) < patience);
    let built =
        example.try_build(overrides, Engine { watcher: Some(watcher), ..Engine::default() })?;
    assert!(built.try_sample(&built.grid(size))?.values().all(f32::is_finite), "not finite");
    Ok(reports.load(Ordering::Relaxed))
}

/// Each case is an override and a size. Only far more work than the example's own is cancelled.
fn assert_results_or_errors(example: &Example, cases: impl IntoIterator<Item = (String, usize)>) {
    let patience = 4 * run(example, &[], SIZE, usize::MAX).unwrap();
    for (assignment, size) in cases {
        if let Err(error) = run(example, &[&assignment], size, patience) {
            assert_ne!(error.kind(), ErrorKind::Failure, "{error}");
        }
    }
}

/// The least and greatest number that it takes, if it takes numbers.
fn ends(param: &Param) -> Option<[f64; 2]> {
    let widest = f64::from(MAX_VALUE);
    (matches!(param.kind, ParamKind::Number | ParamKind::Integer | ParamKind::Pair)
        || param.kind.name() == Type::FIELD)
        .then(|| param.hard.map_or([-widest, widest], Into::into))
}

fn extremes(param: &Param) -> Vec<String> {
    let widest = f64::from(MAX_VALUE);
    let mut values: Vec<_> = ends(param).iter().flatten().map(|end| format!("{end:e}")).collect();
    match (param.kind, ends(param)) {
        (ParamKind::Pair, Some([low, high])) => values.push(format!("[{low:e}, {high:e}]")),
        // Leaps between both ends within the map.
        (ParamKind::Input(kind), _) if kind.is_field() => {
            values.push("1e14 * (x - y) * sin(x)".into())
        }
        (ParamKind::Choice(names), _) => {
            values.extend(names.iter().map(|name| format!("{name:?}")))
        }
        (ParamKind::Flag, _) => values.extend(["true".into(), "false".into()]),
        (ParamKind::Points, _) => values.extend([
            "[]".into(),
            format!("[[-{widest:e}, {widest:e}], [0, 0], [1e-19, {widest:e}], [{widest:e}, 0]]"),
        ]),
        (ParamKind::Colours, _) => values.push("[]".into()),
        _ => {}
    }
    values
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn each_parameter_at_its_limits_gives_a_result_or_an_error() {
    for example in examples() {
        let mut cases = Vec::new();
        for param in &example.spec.params {
            let case = |value| (format!("{}.{}={value}", example.node, param.name), SIZE);
            cases.extend(extremes(param).into_iter().map(case));
        }
        // These take half a minute each, so the long checks run them.
        cases.retain(|(case, _)| !["mesh.count=4e6", "coast.detail=5e-2"].contains(&case.as_str()));
        assert_results_or_errors(&example, cases);
    }
}

#[test]
fn each_parameter_past_its_limits_is_refused_by_name() {
    for example in examples() {
        for param in &example.spec.params {
            let Some([low, high]) = ends(param) else { continue };
            for value in [low - low.abs() - 1.0, high + high.abs() + 1.0, f64::NAN, f64::INFINITY] {
                let assignment = format!("{}.{}={value:e}", example.node, param.name);
                let text = run(&example, &[&assignment], SIZE, usize::MAX).unwrap_err().to_string();
                assert!(text.contains(&format!("`{}` cannot be", param.name)), "{text}");
            }
        }
    }
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn the_smallest_largest_and_thinnest_worlds_give_a_result_or_an_error() {
    let (least, most) = EXTENT_M;
    let cases = [([least; 2], 9), ([most; 2], 9), ([most, least], 9), ([8192.0; 2], 1)]
        .map(|(extent, size)| (format!("world.extent={extent:?}"), size));
    examples().for_each(|example| assert_results_or_errors(&example, cases.clone()));
}

#[test]
fn defaults_and_usual_ranges_lie_within_the_limits() {
    for example in examples() {
        for param in &example.spec.params {
            let Some([low, high]) = ends(param) else { continue };
            let default = param.default.and_then(|text| text.replace('_', "").parse().ok());
            let mut numbers = param.usual.into_iter().flat_map(<[f64; 2]>::from).chain(default);
            assert!(
                numbers.all(|n| (low..=high).contains(&n)),
                "{}.{}",
                example.spec.op,
                param.name
            );
        }
    }
}
