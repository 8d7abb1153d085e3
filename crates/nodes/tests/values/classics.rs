//! Erosion, stamps and outlines as nodes.

use crate::{assert_follows, at, features, from_centre, node, output, samples, world};
use landwright::Request;

const HILLS: &str = "hills = { op = 'simplex', wavelength = 400, amplitude = 90, octaves = 3 }\n";

#[test]
fn erosion_gives_the_same_landforms_at_every_size() {
    for op in ["droplet_erosion", "thermal_erosion"] {
        let nodes =
            format!("{HILLS}it = {{ op = '{op}', height = 'hills + 200', cell_size = 10 }}");
        let world = world(&nodes, "it.wear").unwrap();
        let [small, large] =
            [100, 300].map(|size| world.layer("result", &Request::new().size(size)).unwrap());
        let (mut apart, mut whole) = (0.0, 0.0);
        for (x, y, wear) in samples(&small) {
            apart += (wear - f64::from(at(&large, x, y))).abs();
            whole += wear;
        }
        assert!(whole > 1000.0 && apart < 0.05 * whole, "{op}: {apart} of {whole}");
    }
}

#[test]
fn each_erosion_spares_what_its_mask_and_hard_beds_protect() {
    let ground = output(HILLS, "hills");
    for (op, lattice) in [
        ("droplet_erosion", "cell_size = 10"),
        ("thermal_erosion", "cell_size = 10"),
        ("flux_erosion", "resolution = 100"),
        ("stream_power", "resolution = 100"),
    ] {
        let eroded = |keys: &str| {
            let beds = "beds = { op = 'strata', thickness = 20 }";
            let it = format!("it = {{ op = '{op}', height = 'hills', {lattice}{keys} }}");
            output(&format!("{HILLS}{beds}\n{it}"), "it")
        };
        let (plain, masked) = (eroded(""), eroded(", mask = 'x > 500'"));
        assert_follows(&masked, 1e-3, |x, y| {
            at(if x > 500.0 { &plain } else { &ground }, x, y).into()
        });
        assert_ne!(plain.values, ground.values, "{op}");
        assert_ne!(plain.values, eroded(", strata = 'beds'").values, "{op}");
    }
}

#[test]
fn flux_erosion_can_restore_the_highest_point() {
    let top = |keys: &str| {
        let it =
            format!("it = {{ op = 'flux_erosion', height = 'hills', resolution = 100, {keys} }}");
        output(&format!("{HILLS}{it}"), "it").values.into_iter().fold(0.0, f32::max)
    };
    assert!(top("steps = 12") < top("steps = 0") - 5.0);
    assert!((top("restore_range = true") - top("steps = 0")).abs() < 0.01);
}

#[test]
fn a_stamp_changes_only_its_own_place() {
    for (shape, sign) in [("volcano", 1.0), ("mesa", 1.0), ("crater", -1.0)] {
        let layer = node(&format!("op = 'stamp', height = 50, shape = '{shape}', radius = 120"));
        assert!(sign * (at(&layer, 500.0, 500.0) - 50.0) > 5.0, "{shape}");
        assert!(samples(&layer).all(|(x, y, z)| from_centre(x, y) < 400.0 || z == 50.0), "{shape}");
    }
}

#[test]
fn the_contour_of_a_ring_is_two_circles() {
    let nodes = "it = { op = 'contours', input = '100 - abs(hypot(x - 500, y - 500) - 300)', resolution = 100 }";
    let polygons = features(&world(nodes, "it.regions").unwrap(), "result", 100);
    assert_eq!(polygons.len(), 1);
    let rings: Vec<Vec<[f64; 2]>> =
        serde_json::from_value(polygons[0]["geometry"]["coordinates"].clone()).unwrap();
    assert_eq!(rings.len(), 2);
    for (ring, radius_m) in rings.iter().zip([400.0, 200.0]) {
        assert_eq!(ring.first(), ring.last());
        assert!(ring.iter().all(|&[x, y]| (from_centre(x, y) - radius_m).abs() < 0.2));
    }
}

#[test]
fn a_field_is_read_at_the_sites_of_a_mesh() {
    let nodes = "mesh = { op = 'voronoi', count = 500 }
        it = { op = 'fill', height = '0.3 * x + 0.1 * y', cells = 'mesh' }";
    assert_follows(&output(nodes, "it"), 0.01, |x, y| 0.3 * x + 0.1 * y);
}
