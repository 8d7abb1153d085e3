//! Each rule of `splat` shows where it should, and the shares add up.

use crate::{assert_follows, at, output};
use landwright_core::hash;
use landwright_shading::materials::{quantise, quantise_row};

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
    let mut in_rows = [0; 8];
    quantise_row(&Vec::from_iter(shares.chunks(1)), &mut Vec::from_iter(in_rows.chunks_mut(1)));
    assert_eq!(in_rows, bytes);
    bytes
}

const HEATHER: &str = "it = { op = 'splat', height = 100 }
    heather = { op = 'material', materials = 'it', color = '#8a6480', mask = 'x / 1000' }";

#[test]
fn a_layer_of_ones_own_takes_its_share_and_gives_it_back() {
    assert_follows(&output(HEATHER, "heather.share"), 1e-6, |x, _| x / 1000.0);
    let nodes = format!(
        "{HEATHER}
        gone = {{ op = 'material', materials = 'heather', layer = 'heather', replace_with = 'mud' }}
        mud = {{ op = 'material', materials = 'gone' }}"
    );
    assert_follows(&output(&nodes, "mud.share"), 1e-6, |x, _| x / 1000.0);
    for (keys, fault) in [
        ("like = 'gras'", "`grass`"),
        ("layer = '../up'", "cannot name"),
        ("layer = 'mud', replace_with = 'mud'", "itself"),
    ] {
        let error = crate::refusal(&format!(
            "own = {{ op = 'splat', height = 1 }}
            made = {{ op = 'material', materials = 'own', {keys} }}
            it = {{ op = 'expr', expr = 'made.share' }}"
        ));
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn the_forest_floor_lies_under_the_trees_and_dirt_on_the_road() {
    let nodes = "trees = { op = 'scatter', height = 100, density = 'x < 500', clearings = 0 }
        lane = { op = 'road', height = 100, points = [[705, 0], [705, 1000]], width = 30 }
        it = { op = 'splat', height = 100, plants = 'trees', roads = 'lane' }";
    assert_follows(&output(nodes, "it.forest"), 0.21, |x, _| f64::from(x < 500.0));
    assert_follows(&output(nodes, "it.dirt"), 1e-4, |x, _| f64::from((x - 705.0).abs() < 15.0));
}
