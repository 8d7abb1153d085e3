//! Rivers as their files show them: apart, on their water and in their beds.

use landwright::{Layer, Recipe, Request, World};
use landwright_core::Point;
use landwright_geometry::line::{Pieces, distance, gap, length};
use serde_json::Value;

struct River {
    facts: Value,
    /// East, north and the water's level.
    points: Vec<[f64; 3]>,
}

impl River {
    fn line(&self) -> Vec<Point> {
        self.points.iter().map(|&[x, y, _]| [x, y]).collect()
    }
}

struct Map {
    rivers: Vec<River>,
    ground: Layer,
    water: Layer,
    /// The north-west corner, in the files' coordinates.
    corner_m: Point,
}

fn rivers(world: &World, request: &Request) -> Vec<River> {
    let file: Value =
        serde_json::from_slice(&world.file("rivers.geojson", request).unwrap()).unwrap();
    let river = |feature: &Value| River {
        facts: feature["properties"].clone(),
        points: serde_json::from_value(feature["geometry"]["coordinates"].clone()).unwrap(),
    };
    file["features"].as_array().unwrap().iter().map(river).collect()
}

#[track_caller]
fn assert_apart(rivers: &[River]) {
    let pieces =
        |river: &River| Vec::from_iter(river.line().windows(2).map(|pair| [pair[0], pair[1]]));
    let chords = Vec::from_iter(rivers.iter().flat_map(pieces).filter(|[a, b]| a != b));
    let all = Pieces::new(chords.iter().copied());
    for (own, &chord) in chords.iter().enumerate() {
        let meets = |&other: &usize| other != own && gap(chord, chords[other]) == 0.0;
        assert_eq!(all.around(chord, 0.0).find(meets), None, "rivers cross at {chord:?}");
    }
}

impl Map {
    fn new(world: &World, request: &Request) -> Self {
        let [ground, water] = ["height", "water"].map(|name| world.layer(name, request).unwrap());
        let ((x, y, ..), cell_m) = (world.window(request).unwrap(), ground.cell_size_m);
        let corner_m = [x as f64 * cell_m, world.extent_m()[1] - y as f64 * cell_m];
        Self { rivers: rivers(world, request), ground, water, corner_m }
    }

    /// The ground under a point, and the depth of the water on it.
    fn under(&self, [x, y, _]: [f64; 3]) -> [f64; 2] {
        let [column, row] = [x - self.corner_m[0], self.corner_m[1] - y]
            .map(|metres| (metres / self.ground.cell_size_m) as usize);
        [&self.ground, &self.water].map(|layer| layer.values[row * layer.width + column].into())
    }

    #[track_caller]
    fn assert_sound(&self) {
        assert_apart(&self.rivers);
        for river in &self.rivers {
            assert!(river.points.is_sorted_by(|above, below| above[2] >= below[2]), "water rises");
            for &point in &river.points {
                let [bed, depth] = self.under(point);
                assert!(
                    depth > 0.0 && (bed..bed + depth + 2.0).contains(&point[2]),
                    "{point:?} over {depth} m on {bed}"
                );
            }
        }
    }
}

fn preset(name: &str, seed: u64) -> World {
    World::new(&Recipe::preset(name).unwrap().seed(seed)).unwrap()
}

/// A window of 96² samples around a place.
fn around(world: &World, [x, y]: Point, size: usize) -> Request {
    let ([width_m, height_m], side) = (world.extent_m(), 96);
    let [column, row] = [x, height_m - y].map(|metres| {
        ((metres / width_m * size as f64) as i64 - side / 2).clamp(0, size as i64 - side)
    });
    Request::new().size(size).window(column, row, side as usize, side as usize)
}

#[test]
fn no_two_rivers_cross_in_any_detail() {
    for seed in [1, 4] {
        let world = preset("mountains", seed);
        for size in [256, 1024, 4096] {
            assert_apart(&rivers(&world, &Request::new().size(size)));
        }
        let all = rivers(&world, &Request::new().size(256));
        for river in all.iter().filter(|river| river.facts["into"].is_u64()).step_by(4) {
            assert_apart(&rivers(&world, &around(&world, river.line().pop().unwrap(), 131_072)));
        }
    }
}

#[test]
fn rivers_lie_on_the_water_of_their_cells() {
    for (name, size) in [("mountains", 256), ("island", 700), ("polygons", 400)] {
        Map::new(&preset(name, 1), &Request::new().size(size)).assert_sound();
    }
}

/// A plateau that falls into the sea within one cell of its root.
const HEADLAND: &str = "format = 1\nworld.extent = 7680
    outputs = { height = 'it', water = 'it.water', rivers = 'it.rivers' }
    nodes.lumps = { op = 'simplex', wavelength = 3000, amplitude = 40 }
    nodes.it = { op = 'amplify', height = 'if(y > 2000, 150 + 0.03 * y + lumps, -30)', resolution = 32, \
        freedom = 1, hardness = 0.7, catchment = 1e6 }";

#[test]
fn a_river_falls_at_a_sea_cliff_and_ends_there() {
    let world = World::new(&Recipe::parse(HEADLAND).unwrap()).unwrap();
    let mut mouths = rivers(&world, &Request::new().size(2048));
    mouths.retain(|river| river.facts["into"] == "sea");
    assert!(mouths.len() >= 3);
    for river in mouths {
        let (line, mouth) = (river.line(), river.points[river.points.len() - 1]);
        let map = Map::new(&world, &around(&world, [mouth[0], mouth[1]], 2048));
        map.assert_sound();
        let lip = river.points.iter().rposition(|point| point[2] > 30.0).unwrap();
        assert!(mouth[2] == 0.0 && length(&line[lip..]) < 100.0, "{:?}", &river.points[lip..]);
        let falling =
            map.rivers.iter().flat_map(|river| &river.points).filter(|point| point[2] > 1.0);
        assert!(falling.clone().count() > 20);
        assert!(
            falling.into_iter().all(|&point| map.under(point)[0] > 0.0),
            "a river runs over the sea"
        );
    }
}

/// `island`, with `meander` and then `delta`, or only the second.
fn wandering(seed: u64, meanders: bool) -> World {
    let island = landwright_nodes::Preset::find("island").unwrap().text;
    let text = format!(
        "{}\n[nodes.winding]\nop = 'meander'\nrivers = 'ground'\nheight = 'ground.bare'\nsteps = 120
        [nodes.mouths]\nop = 'delta'\nrivers = '{}'\nheight = 'ground.bare'\nlake_depth = 'ground.lake_depth'
        [outputs]\nheight = 'mouths'\nwater = 'mouths.water'\nrivers = 'mouths.rivers'",
        island.split("[outputs]").next().unwrap(),
        if meanders { "winding" } else { "ground" }
    );
    World::new(&Recipe::parse(&text).unwrap().seed(seed)).unwrap()
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn meanders_and_deltas_keep_rivers_apart_and_in_their_valleys() {
    for meanders in [true, false] {
        let world = wandering(1, meanders);
        let map = Map::new(&world, &Request::new().size(400));
        map.assert_sound();
        assert!(map.rivers.iter().any(|river| river.facts["from"].is_u64()));

        // A steep river is where `amplify` has cut its valley, to the last bend.
        let source = map
            .rivers
            .iter()
            .map(|river| river.points[2])
            .max_by(|a, b| a[2].total_cmp(&b[2]))
            .unwrap();
        let close = around(&world, [source[0], source[1]], 32_768);
        let valley =
            rivers(&preset("island", 1), &close).into_iter().flat_map(|river| river.line());
        let valley = Pieces::of_line(&Vec::from_iter(valley));
        let points = Vec::from_iter(rivers(&world, &close).iter().flat_map(River::line));
        assert!(points.len() > 5 && points.iter().all(|&at| valley.nearest(at).distance < 3.0));
    }
}

#[test]
fn the_ground_without_beds_has_no_groove_along_a_river() {
    let text = "format = 1\nworld.extent = 8192\noutputs = { height = 'it.bare', water = 'it.water', rivers = 'it.rivers' }
        nodes.it = { op = 'amplify', height = '20 + 0.001 * y + 0.004 * abs(x - 4160)', resolution = 64, \
            valley_floors = 1, rain = 8000, catchment = 2e7 }";
    let world = World::new(&Recipe::parse(text).unwrap()).unwrap();
    let map = Map::new(&world, &Request::new().size(2048).window(900, 1200, 280, 600));
    let (mut depth_m, mut count) = (0.0, 0.0);
    for around in map.rivers[0].points.windows(9).skip(10).rev().skip(10) {
        let ([a, b], [x, y, level]) = ([around[0], around[8]].map(|[x, y, _]| [x, y]), around[4]);
        let [east, north] = [b[1] - a[1], a[0] - b[0]].map(|part| 20.0 * part / distance(a, b));
        let ground = |side: f64| map.under([x + side * east, y + side * north, level])[0];
        (depth_m, count) =
            (depth_m + 0.5 * (ground(-1.0) + ground(1.0)) - ground(0.0), count + 1.0);
    }
    assert!(count > 100.0 && (depth_m / count).abs() < 0.15, "{} m deep", depth_m / count);
}

#[test]
fn a_lake_is_level_over_the_ground_without_beds() {
    let recipe = "outputs.result = 'level'
        nodes.level = { op = 'expr', expr = '(it.lake_depth > 0) * (it.bare + it.lake_depth)' }
        nodes.it = { op = 'amplify', resolution = 32, lakes = true, height = \
            '300 + 0.004 * y + 0.01 * abs(x - 30000) - 150 * smoothstep(9000, 0, hypot(x - 30000, y - 30000))' }";
    let mut levels_m = crate::built(recipe, 256).unwrap().values;
    levels_m.retain(|&level_m| level_m > 0.0);
    assert!(levels_m.len() > 1000);
    assert!(levels_m.iter().all(|level_m| (level_m - levels_m[0]).abs() < 0.01));
}

#[test]
fn a_river_flows_on_across_the_date_line() {
    // One continent astride the date line, whose ridge lies just west of it.
    let text = "format = 1\nworld.planet = 100000\noutputs.rivers = 'it.rivers'
        nodes.lumps = { op = 'simplex', wavelength = 60000, amplitude = 30 }
        nodes.it = { op = 'rivers', resolution = 128, catchment = 2e8, \
            height = 'lumps + 900 - 0.008 * hypot(min(abs(x - 590000), x + 38319), 0.8 * (y - 157080))' }";
    let world = World::new(&Recipe::parse(text).unwrap()).unwrap();
    let all = rivers(&world, &Request::new().size(256));
    assert_apart(&all);
    assert!(all.iter().all(|river| river.facts["into"] != "edge"));
    let mut seams = 0;
    for river in &all {
        let Some(next) = all.iter().find(|next| next.facts["id"] == river.facts["into"]) else {
            continue;
        };
        let ([x, y, _], [next_x, next_y, _]) =
            (river.points[river.points.len() - 1], next.points[0]);
        if !next.line().contains(&[x, y]) {
            assert!(river.facts["river"].is_u64() && river.facts["river"] == next.facts["river"]);
            assert!(
                ((x - next_x).abs() - world.extent_m()[0]).abs() < 10.0
                    && (y - next_y).abs() < 50.0
            );
            seams += 1;
        }
    }
    assert!(seams >= 3, "{seams}");
}
