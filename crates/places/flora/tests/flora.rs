use landwright_core::{Grid, Lattice, Point, Raster};
use landwright_flora::{AGES, Ecosystem, Habitat, LEVELS, Plant, Shade, Species, Traits, darts};
use std::sync::Arc;

const SQUARE: [Point; 2] = [[0.0; 2], [400.0; 2]];

/// `field` is given the number of one of a habitat's fields, and a place.
fn grow(
    names: &[&str],
    above: Option<&Shade>,
    field: impl Fn(usize, Point) -> Option<f64> + Sync,
) -> Vec<Plant> {
    let grid = Grid::around(Lattice { origin_m: [0.0; 2], spacing_m: 2.0 }, SQUARE).padded(40);
    let place = |x: usize, y: usize| {
        grid.lattice.position([(grid.rect.x + x as i64) as f64, (grid.rect.y + y as i64) as f64])
    };
    let usual = [100.0, 0.0, 7.5, 1000.0, 1.0, 1.0, 1.0];
    let sampled = |index: usize| {
        Arc::new(Raster::from_fn(grid.rect.width, grid.rect.height, |x, y| {
            field(index, place(x, y)).unwrap_or(*usual.get(index).unwrap_or(&0.0)) as f32
        }))
    };
    let species = names
        .iter()
        .map(|name| (Arc::new(Species::new(Traits::built_in(name).unwrap(), 1)), 1.0))
        .collect();
    let habitat = Habitat::new(grid, (0..8 + names.len()).map(sampled).collect(), |_| false, &[]);
    Ecosystem { species, spacing_m: 4.0, clearings: 0.0, tilt: 0.0, seed: names.len() as u64 }
        .grow(SQUARE, &habitat, above)
}

fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

#[test]
fn darts_keep_their_spacing_across_windows_anywhere() {
    for (seed, corner) in (0..).zip([0.0, -37.3, 4e9]) {
        let darts = |low: Point, high: Point| {
            darts::within([low, high].map(|at| at.map(|at| at + corner)), 1.5, seed)
                .into_iter()
                .map(|dart| dart.position_m)
        };
        let whole: Vec<Point> = darts([0.0; 2], [90.0; 2]).collect();
        let mut parts: Vec<Point> = darts([0.0; 2], [31.7, 90.0])
            .chain(darts([31.7, 0.0], [90.0, 2.0]))
            .chain(darts([31.7, 2.0], [90.0; 2]))
            .collect();
        assert_eq!(parts.len(), whole.len());
        parts.retain(|at| !whole.contains(at));
        assert!(parts.is_empty());
        assert!(
            whole
                .iter()
                .enumerate()
                .all(|(index, &a)| whole[..index].iter().all(|&b| distance(a, b) > 1.5 - 1e-5))
        );
        assert!((0.61..0.7).contains(&(whole.len() as f64 / 3600.0)), "{}", whole.len());
    }
}

#[test]
fn cold_gives_belts_and_a_tree_line() {
    let plants =
        grow(&["oak", "spruce"], None, |field, [x, _]| (field == 2).then_some(16.0 - 0.05 * x));
    let reach = |species: u8| {
        plants
            .iter()
            .filter(|plant| plant.species == species)
            .fold([f64::MAX, 0.0], |[low, high], plant| {
                [low.min(plant.position_m[0]), high.max(plant.position_m[0])]
            })
    };
    let ([_, last_oak], [first_spruce, last_spruce]) = (reach(0), reach(1));
    assert!(
        (165.0..180.0).contains(&last_oak)
            && (120.0..135.0).contains(&first_spruce)
            && (305.0..320.0).contains(&last_spruce)
    );
    assert!(
        plants.iter().filter(|plant| plant.position_m[0] > 313.0).all(|plant| plant.crown_m < 3.0)
    );
}

#[test]
fn willows_line_the_water_and_nothing_stands_in_it() {
    let plants = grow(&["beech", "willow"], None, |field, [x, _]| {
        (field == 1).then_some(f64::from((190.0..210.0).contains(&x)))
    });
    let from_shore = |plant: &Plant| (plant.position_m[0] - 200.0).abs() - 10.0;
    assert!(
        plants.iter().all(
            |plant| from_shore(plant) > 0.0 && (plant.species == 0 || from_shore(plant) < 26.0)
        )
    );
    let bank: Vec<_> = plants.iter().filter(|plant| from_shore(plant) < 8.0).collect();
    assert!(4 * bank.iter().filter(|plant| plant.species == 1).count() > 3 * bank.len());
}

#[test]
fn cliffs_bare_rock_and_drought_have_no_trees() {
    for (own, rise) in [(0, 2.0), (3, 0.0), (4, 0.0)] {
        assert!(
            grow(&["spruce"], None, |field, [x, _]| (field == own).then_some(rise * x)).is_empty(),
            "{own}"
        );
    }
}

#[test]
fn trees_keep_their_neighbours_young_and_shade_the_grass_out() {
    let trees =
        grow(&["beech"], None, |field, [x, _]| (field == 6).then_some(f64::from(x < 200.0)));
    let is_grown = |plant: &&Plant| usize::from(plant.form) % AGES.len() > 0;
    let grown: Vec<&Plant> = trees.iter().filter(is_grown).collect();
    assert!(grown.len() > 500 && grown.len() < trees.len());
    assert!(grown.iter().all(|a| grown.iter().all(|b| a.crown_m <= b.crown_m
        || distance(a.position_m, b.position_m) as f32 > 0.799 * a.crown_m)));
    let grass = grow(&["grass", "flowers"], Some(&Shade::new(trees, SQUARE)), |_, _| None);
    assert!(3 * grass.iter().filter(|plant| plant.position_m[0] < 200.0).count() < grass.len());
}

#[test]
fn each_model_stands_on_the_ground_at_about_its_height() {
    for name in Traits::names() {
        let species = Species::new(Traits { variants: 2, ..Traits::built_in(name).unwrap() }, 7);
        assert_ne!(species.model(2, 0), species.model(5, 0), "{name}");
        for form in 0..species.forms() {
            let counts: [usize; LEVELS] =
                std::array::from_fn(|level| species.model(form, level).triangles.len());
            assert!(
                counts[0] > counts[1]
                    && counts[1] > counts[2]
                    && counts[2] > 0
                    && counts[0] < 25_000,
                "{name}: {counts:?}"
            );
            let (model, height_m) =
                (species.model(form, 0), species.traits.height_at(form % AGES.len()));
            let [low, high] = model.bounds();
            assert!(
                low.z < 0.0 && (0.55..1.4).contains(&(high.z / height_m)),
                "{name}: {low} to {high}"
            );
            assert!(
                model.normals.iter().all(|normal| normal.is_normalized())
                    && model
                        .colours
                        .iter()
                        .all(|colour| colour.min_element() >= 0.0 && colour.max_element() <= 1.0)
            );
        }
    }
}
