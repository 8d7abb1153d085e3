//! What users count on from noise, and the faults that other libraries are known for.

use landwright_core::Cpu;
use landwright_noise::{Basis, Feature, Fractal, Interpolation, Metric, Noise, Sampler};
use proptest::prelude::*;

const SIDE: usize = 128;

fn cellular(feature: Feature, metric: Metric) -> Basis {
    Basis::Cellular { feature, metric, jitter: 1.0 }
}

/// One octave of every kind, in every dimension that it has, with cells of 1 m.
fn every_noise(seed: u64) -> Vec<Noise> {
    let bases = [
        Basis::White,
        Basis::Value(Interpolation::Linear),
        Basis::Value(Interpolation::Cosine),
        Basis::Value(Interpolation::Cubic),
        Basis::Perlin,
        Basis::Simplex,
        cellular(Feature::Nearest, Metric::Euclidean),
        cellular(Feature::Second, Metric::Manhattan),
        cellular(Feature::Border, Metric::Chebyshev),
        cellular(Feature::Cell, Metric::Euclidean),
    ];
    let with = |basis| {
        let most = if basis == Basis::Simplex { 4 } else { 3 };
        (2..=most).map(move |dimensions| Noise { dimensions, ..Noise::fbm(basis, seed, 1.0, 1) })
    };
    bases.into_iter().flat_map(with).collect()
}

fn is_continuous(noise: &Noise) -> bool {
    !matches!(noise.basis, Basis::White | Basis::Cellular { feature: Feature::Cell, .. })
}

fn patch_on(cpu: Cpu, noise: &Noise, [x, y]: [f64; 2], step: f32) -> Vec<f32> {
    let axis: Vec<f32> = (0..SIDE).map(|i| (i as f32 + 0.5) * step).collect();
    let axes = [&axis[..], &axis, &[0.3], &[0.7]];
    let mut out = vec![0.0; SIDE * SIDE];
    Sampler::new(noise, 0.0).grid(cpu, [x, y, 0.0, 0.0], &axes[..noise.dimensions], &mut out);
    out
}

fn patch(noise: &Noise, anchor: [f64; 2], step: f32) -> Vec<f32> {
    patch_on(Cpu::best(), noise, anchor, step)
}

/// Samples about a cell apart, at every phase: nearly independent of each other.
fn survey(noise: &Noise, anchor: [f64; 2]) -> Vec<f32> {
    patch(noise, anchor, 1.137)
}

fn mean(values: &[f32]) -> f64 {
    values.iter().map(|&v| f64::from(v)).sum::<f64>() / values.len() as f64
}

fn covariance(a: &[f32], b: &[f32]) -> f64 {
    let products: Vec<f32> = a.iter().zip(b).map(|(a, b)| a * b).collect();
    mean(&products) - mean(a) * mean(b)
}

/// Chance gives about 0.008 for this many samples.
#[track_caller]
fn assert_unrelated(a: &[f32], b: &[f32], what: impl std::fmt::Debug) {
    let correlation = covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt();
    assert!(correlation.abs() < 0.05, "{what:?}: {correlation}");
}

fn greatest_gap(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|v| v.to_bits()).collect()
}

#[test]
fn nothing_repeats_at_a_power_of_two() {
    for noise in every_noise(1) {
        // Cellular noise has a faint mean pattern in every cell. A difference leaves what is random.
        let random_part = |[x, y]: [f64; 2]| -> Vec<f32> {
            let elsewhere = survey(&noise, [x + 1001.0, y + 3003.0]);
            survey(&noise, [x, y]).iter().zip(elsewhere).map(|(a, b)| a - b).collect()
        };
        let here = random_part([0.0, 0.0]);
        for power in 2..=40 {
            let far = (1u64 << power) as f64;
            for anchor in [[far, 0.0], [0.0, far], [far, far]] {
                assert_unrelated(&here, &random_part(anchor), (&noise, anchor));
            }
        }
    }
}

#[test]
fn statistics_far_away_are_those_at_the_origin() {
    for noise in every_noise(2) {
        let describe = |anchor| {
            let (values, shifted) =
                (survey(&noise, [anchor, -anchor]), survey(&noise, [anchor + 0.125, -anchor]));
            let steps: Vec<f32> = values.iter().zip(&shifted).map(|(a, b)| (a - b).abs()).collect();
            [mean(&values), covariance(&values, &values).sqrt(), mean(&steps)]
        };
        for distance in [1e7, 1e9, 1e12] {
            for (near, far) in describe(0.0).into_iter().zip(describe(distance)) {
                assert!((near - far).abs() < 0.025, "{noise:?} at {distance}: {near} and {far}");
            }
        }
    }
}

#[test]
fn every_seed_bit_gives_unrelated_noise() {
    for noise in every_noise(0) {
        let first = survey(&noise, [0.0, 0.0]);
        for bit in 0..64 {
            let other = Noise { seed: 1 << bit, ..noise.clone() };
            assert_unrelated(&first, &survey(&other, [0.0, 0.0]), &other);
        }
    }
}

#[test]
fn octaves_are_unrelated_within_a_seed_and_between_seeds() {
    for basis in [Basis::Perlin, Basis::Simplex, Basis::Value(Interpolation::Linear)] {
        let mut octaves: Vec<Vec<f32>> = Vec::new();
        for seed in 5..9 {
            // With one frequency, a reused octave would be an exact copy.
            let first = |count| {
                let noise =
                    Noise { lacunarity: 1.0, gain: 1.0, ..Noise::fbm(basis, seed, 1.0, count) };
                survey(&noise, [0.0, 0.0])
            };
            for count in 0..4 {
                let octave: Vec<f32> =
                    first(count + 1).iter().zip(first(count)).map(|(a, b)| a - b).collect();
                octaves
                    .iter()
                    .for_each(|other| assert_unrelated(&octave, other, (basis, seed, count)));
                octaves.push(octave);
            }
        }
    }
}

#[test]
fn values_fill_their_range_and_stay_in_it() {
    for noise in every_noise(3).iter().filter(|n| !matches!(n.basis, Basis::Cellular { .. })) {
        for period_m in [None, Some([300.0, 600.0])] {
            let noise = Noise { period_m, ..noise.clone() };
            let values: Vec<f32> =
                (0..20).flat_map(|i| survey(&noise, [200.0 * f64::from(i), 0.0])).collect();
            let peak = values.iter().fold(0.0, |peak, v| v.abs().max(peak));
            assert!((0.55..=1.0).contains(&peak), "{noise:?} peaks at {peak}");
            assert!(mean(&values).abs() < 0.01, "{noise:?}");
        }
    }
}

#[test]
fn there_are_no_steps_even_where_cell_numbers_wrap() {
    for noise in every_noise(4).into_iter().filter(is_continuous) {
        let seam = f64::from(1u32 << 30) - 16.0;
        for (anchor, period_m) in
            [(0.0, None), (seam, None), (-seam - 32.0, None), (-5.0, Some([9.0, 6.0]))]
        {
            let noise = Noise { period_m, ..noise.clone() };
            let here = patch(&noise, [anchor, anchor], 0.25);
            let gap = greatest_gap(&here, &patch(&noise, [anchor + 0.01, anchor + 0.01], 0.25));
            assert!(gap < 0.13, "{noise:?} at {anchor} steps by {gap}");
            // The same points from another anchor.
            let moved = patch(&noise, [anchor, anchor + 24.0], 0.25);
            assert!(greatest_gap(&here[96 * SIDE..], &moved) < 1e-3, "{noise:?} at {anchor}");
        }
    }
}

#[test]
fn a_period_tiles() {
    for noise in every_noise(5).into_iter().filter(is_continuous) {
        let noise = Noise { period_m: Some([17.0, 11.5]), octaves: 3, lacunarity: 1.9, ..noise };
        let here = patch(&noise, [0.0, 0.0], 0.2);
        for anchor in [[17.0, 0.0], [0.0, -11.5], [17e6, 23e6]] {
            assert!(greatest_gap(&here, &patch(&noise, anchor, 0.2)) < 1e-3, "{noise:?}");
        }
        assert!(greatest_gap(&here, &patch(&noise, [8.5, 0.0], 0.2)) > 0.3, "{noise:?}");
    }
}

#[test]
fn cells_without_jitter_are_a_square_lattice() {
    let basis =
        Basis::Cellular { feature: Feature::Nearest, metric: Metric::Euclidean, jitter: 0.0 };
    let distance =
        (mean(&patch(&Noise::fbm(basis, 1, 1.0, 1), [0.0, 0.0], 1.0 / 128.0)) + 1.0) / 2.0;
    // The mean distance from the centre of a unit square.
    assert!((distance - 0.3826).abs() < 1e-3, "{distance}");
}

#[test]
fn fractals_follow_their_formulas() {
    let sample = |fractal, octaves| {
        patch(
            &Noise { fractal, offset: 0.7, ..Noise::fbm(Basis::Perlin, 9, 1.0, octaves) },
            [0.0, 0.0],
            0.1,
        )
    };
    let (first, both) = (sample(Fractal::Fbm, 1), sample(Fractal::Fbm, 2));
    let check = |fractal, formula: fn(f32, f32) -> f32| {
        let expected: Vec<f32> =
            first.iter().zip(&both).map(|(&a, sum)| formula(a, 2.0 * (sum - a))).collect();
        assert!(greatest_gap(&sample(fractal, 2), &expected) < 1e-4, "{fractal:?}");
    };
    check(Fractal::Billow, |a, b| a.abs() + 0.5 * b.abs());
    check(Fractal::Ridged, |a, b| {
        let crest = |n: f32| (1.0 - n.abs()) * (1.0 - n.abs());
        crest(a) + 0.5 * crest(b) * (2.0 * crest(a)).min(1.0)
    });
    check(Fractal::Hybrid, |a, b| a + 0.7 + 0.5 * (b + 0.7) * (a + 0.7).clamp(0.0, 1.0));
    check(Fractal::Heterogeneous, |a, b| a + 0.7 + 0.5 * (b + 0.7) * (a + 0.7).max(0.0));
}

#[test]
fn octaves_finer_than_the_spacing_are_dropped_without_rescaling() {
    let axis: Vec<f32> = (0..32).map(|i| i as f32 * 10.0).collect();
    let sample = |octaves, spacing_m| {
        let mut out = vec![0.0; 32 * 32];
        let sampler = Sampler::new(&Noise::fbm(Basis::Perlin, 1, 64.0, octaves), spacing_m);
        sampler.grid(Cpu::best(), [0.0; 4], &[&axis, &axis], &mut out);
        out
    };
    assert_eq!(sample(8, 10.0), sample(3, 0.0));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_cpu_gives_the_same_bits(seed: u64, x in -1e9..1e9, step in 0.01f32..3.0, tiles: bool) {
        for noise in every_noise(seed) {
            let period_m = tiles.then_some([40.0, 25.0]);
            let noise = Noise { octaves: 2, fractal: Fractal::Ridged, period_m, ..noise };
            let scalar = bits(&patch_on(Cpu::scalar(), &noise, [x, 3.0], step));
            for (name, cpu) in Cpu::available() {
                prop_assert!(scalar == bits(&patch_on(cpu, &noise, [x, 3.0], step)), "{name} {noise:?}");
            }
        }
    }

    #[test]
    fn a_perlin_grid_equals_its_points(seed: u64, step in 0.01f32..3.0, dimensions in 2usize..4, tiles: bool) {
        let period_m = tiles.then_some([7.0, 2.0]);
        let noise = Noise { dimensions, period_m, ..Noise::fbm(Basis::Perlin, seed, 3.0, 4) };
        let sampler = Sampler::new(&noise, 0.0);
        let counts = [64, 21, if dimensions == 3 { 9 } else { 1 }];
        let total = counts.iter().product();
        let axes = counts.map(|count| (0..count).map(|i| i as f32 * -step).collect::<Vec<_>>());
        let points = [(0, 1), (1, 64), (2, 64 * 21)].map(|(axis, stride)| {
            (0..total).map(|i| axes[axis][i / stride % counts[axis]]).collect::<Vec<_>>()
        });
        let (mut on_grid, mut at_points) = (vec![0.0; total], vec![0.0; total]);
        let anchor = [1e6, -7.0, 0.4, 0.0];
        sampler.grid(Cpu::best(), anchor, &axes.each_ref().map(Vec::as_slice)[..dimensions], &mut on_grid);
        sampler.points(Cpu::best(), anchor, &points.each_ref().map(Vec::as_slice)[..dimensions], &mut at_points);
        prop_assert!(bits(&on_grid) == bits(&at_points));
    }
}
