//! The nodes that measure the ground, and those that picture it.

use crate::{SIZE, assert_follows, node, output, world};
use landwright::Request;

#[test]
fn a_plane_has_its_slope_up_to_the_edge_of_the_map() {
    let plane = "op = 'slope', height = '0.3 * x - 0.4 * y'";
    assert_follows(&node(&format!("{plane}, unit = 'ratio'")), 1e-5, |_, _| 0.5);
    assert_follows(&node(plane), 1e-3, |_, _| libm::atan(0.5).to_degrees());
}

#[test]
fn the_aspect_is_the_way_downhill() {
    for (height, degrees) in
        [("-y", 0.0), ("-x", 90.0), ("y", 180.0), ("x + y", 225.0), ("7", -1.0)]
    {
        assert_follows(&node(&format!("op = 'aspect', height = '{height}'")), 1e-3, |_, _| degrees);
    }
}

#[test]
fn a_ridge_bends_only_along_its_fall_line() {
    for (kind, bend) in [("profile", 0.002), ("plan", 0.0), ("total", 0.002)] {
        let ridge = node(&format!("op = 'curvature', height = '-x^2 / 1000', kind = '{kind}'"));
        assert_follows(&ridge, 1e-5, |_, _| bend);
    }
}

#[test]
fn a_hillshade_is_the_cosine_of_the_angle_to_the_light() {
    // The ground faces west at 45°, and the light stands 30° above the horizon.
    for (azimuth, degrees_apart) in [(270, 15.0f64), (90, 105.0)] {
        let nodes = format!(
            "it = {{ op = 'hillshade', height = 'x / 2', exaggeration = 2, azimuth = {azimuth}, altitude = 30 }}"
        );
        let light = libm::cos(degrees_apart.to_radians()).max(0.0);
        assert_follows(&output(&nodes, "it.value"), 1e-5, |_, _| light);
    }
}

/// The red, green and blue of a picture's first row.
fn first_row(keys: &str) -> Vec<[i64; 3]> {
    let (world, out) = (world(&format!("it = {{ {keys} }}"), "it"), tempfile::tempdir().unwrap());
    world.unwrap().write(&Request::new().size(SIZE), &out).unwrap();
    let file = std::fs::File::open(out.path().join("result.png")).unwrap();
    let mut reader = png::Decoder::new(std::io::BufReader::new(file)).read_info().unwrap();
    let channels = reader.info().color_type.samples();
    let row = reader.next_row().unwrap().unwrap();
    row.data().chunks(channels).map(|pixel| [0, 1, 2].map(|at| pixel[at].into())).collect()
}

#[test]
fn colours_follow_their_ramp_and_their_shade() {
    let row = first_row(
        "op = 'colorize', input = 'x', colors = [[105, '#c80000'], [305, '#0064c8']], shade = 0.5",
    );
    assert_eq!(
        [row[0], row[10], row[20], row[99]],
        [[100, 0, 0], [100, 0, 0], [50, 25, 50], [0, 50, 100]]
    );
}

#[test]
fn relief_shows_blue_sea_green_lowland_and_white_snow() {
    let row = first_row(
        "op = 'relief', height = 'if(x < 300, -50, if(x < 600, 20, 3000))', snow_line = 2000",
    );
    let [sea, lowland, snow] = [row[10], row[45], row[90]];
    assert!(sea[2] > sea[1] && sea[1] > sea[0], "{sea:?}");
    assert!(lowland[1] > lowland[0] && lowland[1] > lowland[2], "{lowland:?}");
    assert!(snow.iter().all(|&channel| channel > 200), "{snow:?}");
}
