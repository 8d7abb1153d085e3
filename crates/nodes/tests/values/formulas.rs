//! Formulas on fields, against the same arithmetic in double precision.

use crate::{EXTENT_M, assert_follows, output, smoothstep};
use landwright_graph::FUNCTIONS;

type Answer = fn(f64, f64) -> f64;

/// Over the map, `a` runs from −1 to 1 and `b` from 0.5 to 2.5.
#[track_caller]
fn assert_formula(formula: &str, answer: Answer) {
    println!("{formula}");
    let nodes = format!(
        "a = {{ op = 'expr', expr = 'x / 500 - 1' }}
         b = {{ op = 'expr', expr = 'y / 500 + 0.5' }}
         it = {{ op = 'expr', expr = '{formula}' }}"
    );
    assert_follows(&output(&nodes, "it"), 2e-5, |x, y| answer(x / 500.0 - 1.0, y / 500.0 + 0.5));
}

#[test]
fn every_function_gives_its_answer() {
    let cases: &[(&str, Answer)] = &[
        ("abs(a)", |a, _| a.abs()),
        ("floor(3 * a)", |a, _| (3.0 * a).floor()),
        ("ceil(3 * a)", |a, _| (3.0 * a).ceil()),
        ("round(3 * a)", |a, _| (3.0 * a).round()),
        ("fract(3 * a)", |a, _| (3.0 * a).rem_euclid(1.0)),
        ("sqrt(b)", |_, b| b.sqrt()),
        ("exp(a)", |a, _| libm::exp(a)),
        ("log(b)", |_, b| libm::log(b)),
        ("log10(b)", |_, b| libm::log10(b)),
        ("pow(b, a)", |a, b| libm::pow(b, a)),
        ("sin(a)", |a, _| libm::sin(a)),
        ("cos(a)", |a, _| libm::cos(a)),
        ("tan(a)", |a, _| libm::tan(a)),
        ("asin(a)", |a, _| libm::asin(a)),
        ("acos(a)", |a, _| libm::acos(a)),
        ("atan(b)", |_, b| libm::atan(b)),
        ("atan2(b, a)", |a, b| libm::atan2(b, a)),
        ("tanh(a)", |a, _| libm::tanh(a)),
        ("hypot(a, b)", libm::hypot),
        ("min(a, b, 0.75)", |a, b| a.min(b).min(0.75)),
        ("max(a, b, 0.75)", |a, b| a.max(b).max(0.75)),
        ("clamp(a, -0.5, b)", |a, b| a.clamp(-0.5, b)),
        ("mix(2, b, a)", |a, b| 2.0 + (b - 2.0) * a),
        ("smoothstep(b, -0.5, a)", |a, b| smoothstep(b, -0.5, a)),
        ("if(a > 0, b, -3)", |a, b| if a > 0.0 { b } else { -3.0 }),
    ];
    for function in FUNCTIONS {
        let call = format!("{}(", function.name);
        assert!(cases.iter().any(|(formula, _)| formula.starts_with(&call)), "no case for {call})");
    }
    cases.iter().for_each(|&(formula, answer)| assert_formula(formula, answer));
}

#[test]
fn operators_and_variables_give_their_answers() {
    assert_formula("a - b - 1 + a * b / 4", |a, b| a - b - 1.0 + a * b / 4.0);
    assert_formula("-a^2 + b**0.5 + a^3", |a, b| -a * a + b.sqrt() + a * a * a);
    assert_formula("a % 0.2", |a, _| a.rem_euclid(0.2));
    assert_formula("(a < 0) + 2 * (b >= 2)", |a, b| f64::from(a < 0.0) + 2.0 * f64::from(b >= 2.0));
    assert_formula("(a <= a) + (a == a) + (a != a) + (a > a)", |_, _| 2.0);
    assert_formula("pi * world.width / 4000", |_, _| std::f64::consts::PI * EXTENT_M / 4000.0);
}

#[test]
fn what_is_undefined_gives_0_and_what_is_huge_saturates() {
    assert_formula("sqrt(-b) + log(-b) + log(a - a) + asin(b + 1) + b / (a - a)", |_, _| 0.0);
    assert_formula("exp(1000 * b) / 1e15", |_, _| 1.0);
}

#[test]
fn a_formula_may_give_a_limit_that_32_bits_cannot_hold() {
    let nodes = "it = { op = 'terrace', input = 'x', step = '1e-4', sharpness = 0 }";
    assert_follows(&output(nodes, "it"), 0.0, |x, _| x);
}

#[test]
fn a_node_hides_a_variable_of_its_name() {
    let nodes = "x = { op = 'expr', expr = 7 }\nit = { op = 'expr', expr = 'x + y' }";
    assert_follows(&output(nodes, "it"), 0.0, |_, y| 7.0 + y);
}

#[test]
fn a_name_that_reads_as_arithmetic_can_stand_alone() {
    let nodes = "2-hills = { op = 'expr', expr = 'y' }\nit = { op = 'expr', expr = '2-hills' }";
    assert_follows(&output(nodes, "it"), 0.0, |_, y| y);
}
