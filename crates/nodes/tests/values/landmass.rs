//! Land has the shape, the share and the height that were asked for.

use crate::refusal;
use landwright::{Layer, Recipe, Request, World};

const SIZE: usize = 96;

fn island(seed: u64, controls: &[String], size: usize) -> Layer {
    let recipe = Recipe::preset("island")
        .unwrap()
        .seed(seed)
        .set("across=12000")
        .unwrap()
        .set("landmass.resolution=96");
    let recipe = controls.iter().fold(recipe, |recipe, own| recipe?.set(own)).unwrap();
    World::new(&recipe).unwrap().layer("height", &Request::new().size(size)).unwrap()
}

/// For each body of land or of water that holds a tenth of them all: the number of the map's edges that it reaches.
fn bodies(layer: &Layer, of_land: bool) -> Vec<u32> {
    let mut is_left = Vec::from_iter(layer.values.iter().map(|&z| (z > 0.0) == of_land));
    let (all, mut found) = (is_left.iter().filter(|&&is| is).count(), Vec::new());
    while let Some(first) = is_left.iter().position(|&is| is) {
        let (mut pending, mut count, mut edges) = (vec![(first % SIZE, first / SIZE)], 0, 0u32);
        while let Some((x, y)) = pending.pop() {
            if x < SIZE && y < SIZE && std::mem::take(&mut is_left[y * SIZE + x]) {
                count += 1;
                edges |= u32::from(x == 0)
                    | u32::from(y == 0) << 1
                    | u32::from(x == SIZE - 1) << 2
                    | u32::from(y == SIZE - 1) << 3;
                pending.extend([
                    (x + 1, y),
                    (x, y + 1),
                    (x.wrapping_sub(1), y),
                    (x, y.wrapping_sub(1)),
                ]);
            }
        }
        found.extend((10 * count > all).then_some(edges.count_ones()));
    }
    found
}

#[test]
fn shapes_have_their_topology() {
    for seed in 0..3 {
        let [land, sea] = [true, false].map(|of_land| {
            move |shape: &str| bodies(&island(seed, &[format!("shape={shape}")], SIZE), of_land)
        });
        assert_eq!(land("island"), [0]);
        assert!(land("continents").len() >= 2);
        assert_eq!(sea("isthmus").len(), 2);
        assert_eq!(sea("inland_sea"), [0]);
        assert_eq!(sea("atoll"), [4, 0]);
        assert_eq!(land("mainland"), [3]);
        assert!(sea("landlocked").is_empty());
    }
}

#[test]
fn the_share_and_the_summit_are_met_after_the_ladder() {
    for (seed, shape, share, highest_m) in
        [(1, "island", 0.5, 900.0), (2, "peninsula", 0.25, 150.0), (3, "archipelago", 0.3, 1500.0)]
    {
        let controls = [
            format!("shape={shape}"),
            format!("land_share={share}"),
            format!("highest={highest_m}"),
        ];
        for size in [192, 500] {
            let z = island(seed, &controls, size).values;
            let land = z.iter().filter(|&&z| z > 0.0).count() as f32 / z.len() as f32;
            let top_m = z.iter().copied().fold(0.0, f32::max);
            assert!(
                (land - share).abs() < 0.03 && (top_m / highest_m - 1.0).abs() < 0.03,
                "{shape}: {land}, {top_m}"
            );
        }
    }
}

#[test]
fn an_inland_sea_stands_at_the_level_of_the_sea() {
    let recipe = Recipe::preset("island")
        .unwrap()
        .set("shape=inland_sea")
        .unwrap()
        .set("landmass.resolution=64")
        .unwrap();
    let world = World::new(&recipe).unwrap();
    let [z, water] =
        ["height", "water"].map(|name| world.layer(name, &Request::new().size(64)).unwrap().values);
    let deepest = (0..z.len()).min_by(|&a, &b| z[a].total_cmp(&z[b])).unwrap();
    assert!(z[deepest] < -100.0);
    assert_eq!(water[deepest], -z[deepest]);
}

#[test]
fn a_share_that_varies_is_refused() {
    assert!(
        refusal("it = { op = 'settle', height = 'x', land_share = 'y / 1000' }")
            .contains("one number")
    );
}

#[test]
fn an_outline_of_ones_own_replaces_the_shape() {
    let recipe = Recipe::preset("island").unwrap().set("land.expr=(y - 40000) / 20000").unwrap();
    let z = World::new(&recipe).unwrap().layer("height", &Request::new().size(64)).unwrap().values;
    assert!(z[..64 * 18].iter().filter(|&&z| z > 0.0).count() > 64 * 17);
    assert!(z[64 * 24..].iter().all(|&z| z < 0.0));
}

#[test]
fn endless_lands_and_those_of_a_planet_have_their_share() {
    for (world, shape) in [
        ("endless = true\nextent = 3e6", "inland_sea', spacing = 1e5, salt = 'a"),
        ("planet = 6e6", "island"),
    ] {
        let recipe = format!(
            "outputs.result = 'it'\nnodes.it = {{ op = 'landmass', land_share = 0.6, shape = '{shape}' }}\n[world]\n{world}"
        );
        let z = crate::built(&recipe, 128).unwrap().values;
        let middle = &z[z.len() / 5..4 * z.len() / 5];
        let share = middle.iter().filter(|&&z| z > 0.0).count() as f32 / middle.len() as f32;
        assert!((share - 0.6).abs() < 0.04, "{world}: {share}");
    }
}
