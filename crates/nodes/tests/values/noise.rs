//! That the parameters of noise nodes reach the noise. Its statistics are tested in its own crate.

use crate::{SIZE, node, output, samples};

const OPS: [&str; 5] = [
    "op = 'white_noise', cell_size = 20",
    "op = 'value_noise', wavelength = 170",
    "op = 'perlin', wavelength = 170",
    "op = 'simplex', wavelength = 170",
    "op = 'cellular', wavelength = 170",
];

#[test]
fn the_amplitude_multiplies() {
    for op in OPS {
        let (plain, scaled) = (node(op), node(&format!("{op}, amplitude = 'x'")));
        let mut pairs = samples(&scaled).zip(&plain.values);
        assert!(pairs.all(|((x, _, scaled), plain)| scaled as f32 == x as f32 * plain), "{op}");
    }
}

#[test]
fn the_salt_alone_tells_two_nodes_apart() {
    for op in OPS {
        let nodes = format!("other = {{ {op} }}\nrenamed = {{ {op}, salt = 'it' }}");
        assert!(output(&nodes, "renamed") == node(op), "{op}");
        assert!(output(&nodes, "other") != node(op), "{op}");
    }
}

#[test]
fn a_period_tiles() {
    for op in OPS {
        let values = node(&format!("{op}, period = [500, 300]")).values;
        let repeats = |step: usize| {
            (0..40 * SIZE)
                .filter(|at| at % SIZE < 50)
                .all(|at| (values[at] - values[at + step]).abs() < 1e-3)
        };
        assert!(repeats(50) && repeats(30 * SIZE) && !repeats(30), "{op}");
    }
}

#[test]
fn a_slice_moves_through_solid_noise() {
    for axis in ["z", "w"] {
        let at = |place: &str| node(&format!("op = 'simplex', wavelength = 170, {axis} = {place}"));
        let (constant, by_field, apart) = (at("40"), at("'40 + 0 * x'"), at("140"));
        let gap = |other: &[f32]| {
            constant.values.iter().zip(other).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
        };
        assert!(gap(&by_field.values) < 1e-3 && gap(&apart.values) > 0.5, "{axis}");
    }
}
