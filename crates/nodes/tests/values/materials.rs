//! Each rule of `splat` shows where it should, and the shares add up.

use crate::{assert_follows, at, output};
use landwright_core::hash;
use landwright_shading::materials::quantise;

fn share(keys: &str, material: &str) -> f32 {
    at(
        &output(&format!("it = {{ op = 'splat', {keys} }}"), &format!("it.{material}")),
        505.0,
        505.0,
    )
}

#[test]
fn each_input_brings_out_its_material() {
    for (without, with, material) in [
        ("height = '100 + 0.1 * x'", "height = '100 + 2 * x'", "rock"),
        ("height = 100", "height = 0.2", "sand"),
        ("height = 100", "height = 100, snow = 1", "snow"),
        ("height = -1", "height = -100", "mud"),
        ("height = 100", "height = 100, flow = 1e7", "mud"),
        (
            "height = '0.3 * x', dryness = 1",
            "height = '0.3 * x', dryness = 1, deposit = 20",
            "gravel",
        ),
        (
            "height = '0.55 * x', range = [-800, 600]",
            "height = '0.55 * x', range = [-800, 600], wear = 200",
            "dirt",
        ),
        ("height = 100", "height = 100, paint_rock = 'x > 500'", "rock"),
    ] {
        assert!(share(with, material) > share(without, material) + 0.1, "{with}");
    }
}

#[test]
fn a_biome_of_ones_own_is_covered_like_the_nearest_in_colour() {
    let nodes = "cover = { op = 'biomes', height = 50, table = { erg = { color = '#debb80' } } }
        it = { op = 'splat', height = 50, biomes = 'cover' }";
    assert_follows(&output(nodes, "it.sand"), 1e-5, |_, _| 0.8);
}

#[test]
fn shares_add_up_to_one_and_bytes_to_255() {
    let nodes = "hills = { op = 'simplex', wavelength = 400, amplitude = 90 }
        it = { op = 'splat', height = 'hills', snow_line = 90, wear = 'hills', deposit = '-hills', paint_mud = 'x / 1000' }
        sum = { op = 'expr', expr = 'it.grass + it.forest + it.dirt + it.sand + it.gravel + it.rock + it.mud + it.snow' }";
    assert_follows(&output(nodes, "sum"), 1e-5, |_, _| 1.0);
    for seed in 0..2000 {
        let shares: [f32; 8] = std::array::from_fn(|index| {
            (hash::unit(hash::derive(seed, index as u64)) - 0.4).max(1e-9)
        });
        let (bytes, total) = (quantised(shares).map(f32::from), shares.iter().sum::<f32>());
        assert!(
            bytes.iter().sum::<f32>() == 255.0
                && bytes
                    .iter()
                    .zip(shares)
                    .all(|(byte, share)| (byte - 255.0 * share / total).abs() <= 4.0)
        );
    }
    assert_eq!(quantised([f32::NAN; 8]), [255, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn the_floor_of_a_cone_sees_the_sky_above_its_walls() {
    let sky = |sign: &str| share(&format!("height = '{sign}hypot(x - 505, y - 505)'"), "sky");
    assert!((sky("") - (1.0 - 0.5f32.sqrt())).abs() < 1e-4 && sky("-") == 1.0);
}

fn quantised(shares: [f32; 8]) -> [u8; 8] {
    let mut bytes = [0; 8];
    quantise(|layer| shares[layer], &mut bytes);
    bytes
}
