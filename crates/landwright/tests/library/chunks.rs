//! Chunks, and streams of them.

use landwright::{Chunk, Options, Recipe, Request, Stream, World};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const WOODS: &str = r#"format = 1
world = { extent = 1024, endless = true }
nodes.hills = { op = "simplex", amplitude = 30, wavelength = 700 }
nodes.ground = { op = "expr", expr = "hills + 25" }
nodes.trees = { op = "scatter", height = "ground", species = ["oak", "birch"], spacing = 9 }
outputs = { height = "ground", plants = "trees" }
"#;

fn woods() -> World {
    World::new(&Recipe::parse(WOODS).unwrap()).unwrap()
}

fn square(column: i64, cells: usize) -> Request {
    Request::new().size(256).window(column, -40, cells, 32)
}

#[test]
fn two_chunks_make_up_a_wider_one() {
    let world = woods();
    let [west, east, both] =
        [(-32, 32), (0, 32), (-32, 64)].map(|(x, cells)| world.chunk(&square(x, cells)).unwrap());
    let layer = world.layer("height", &Request::new().size(256).window(-32, -40, 65, 33)).unwrap();
    assert_eq!(both.heights_m, layer.values);
    let layers = both.materials.len();
    for (row, whole) in both.weights.chunks(65 * layers).enumerate() {
        let own = |chunk: &Chunk| chunk.weights.chunks(33 * layers).nth(row).unwrap().to_vec();
        assert_eq!([own(&west), own(&east)], [&whole[..33 * layers], &whole[32 * layers..]]);
    }
    assert!(
        both.weights
            .chunks(layers)
            .all(|own| own.iter().map(|&it| u32::from(it)).sum::<u32>() == 255)
    );
    assert!(west.plants.len() > 20 && west.plants.len() + east.plants.len() == both.plants.len());
    for plant in west.plants.iter().chain(&east.plants) {
        let same =
            both.plants.iter().find(|own| own.position_m[..2] == plant.position_m[..2]).unwrap();
        assert!(
            same.model == plant.model && (same.position_m[2] - plant.position_m[2]).abs() < 1e-3
        );
    }
    let bare = world.chunk(&square(0, 32).only(["height"])).unwrap();
    assert!(bare.heights_m == east.heights_m && bare.plants.is_empty() && bare.weights.is_empty());
    assert!(
        world.chunk(&square(0, 32).only(["plant"])).unwrap_err().to_string().contains("`plants`")
    );
}

#[test]
fn a_stream_goes_by_priority_and_forgets_what_is_cancelled() {
    let world = woods();
    let stream = Stream::new(&world, 0).unwrap();
    let tickets =
        [1.0, 4.0, 2.0, 2.0, 3.0].map(|priority| stream.ask(&square(0, 4), priority).unwrap());
    stream.cancel(tickets[1]);
    stream.set_priority(tickets[0], 9.0);
    assert!(stream.poll().is_none() && stream.pending() == 4);
    let order = Vec::from_iter(std::iter::from_fn(|| stream.wait()).map(|(ticket, _)| ticket));
    assert_eq!(order, [0, 4, 2, 3].map(|index| tickets[index]));

    let stream = Stream::new(&world, 3).unwrap();
    let asked = Vec::from_iter(
        (0..12).map(|index| (stream.ask(&square(8 * index, 8), 0.0).unwrap(), index)),
    );
    asked.iter().step_by(2).for_each(|&(ticket, _)| stream.cancel(ticket));
    let done = Vec::from_iter(std::iter::from_fn(|| stream.wait()));
    assert_eq!(done.len(), 6);
    for (ticket, chunk) in done {
        let &(_, index) = asked.iter().skip(1).step_by(2).find(|own| own.0 == ticket).unwrap();
        assert_eq!(chunk.unwrap(), world.chunk(&square(8 * index, 8)).unwrap());
    }
}

#[test]
fn threads_simulate_a_region_once() {
    let recipe = WOODS.replace(
        r#"op = "expr", expr = "hills + 25""#,
        r#"op = "stream_power", height = "hills", steps = 1, resolution = 16"#,
    );
    let simulations = |ask: &dyn Fn(&World)| {
        let count = Arc::new(AtomicUsize::new(0));
        let counted = count.clone();
        // A region's input is sampled in bands, each of which reports.
        let options = Options::new().progress(move |task, _| {
            counted.fetch_add((task == "hills").into(), Ordering::Relaxed) < usize::MAX
        });
        ask(&World::with_options(&Recipe::parse(&recipe).unwrap(), &options).unwrap());
        count.load(Ordering::Relaxed)
    };
    let request = |index: i64| square(8 * index, 8).only(["height"]);
    let once = simulations(&|world| drop(world.chunk(&request(0)).unwrap()));
    assert!(once > 0);
    assert_eq!(
        simulations(&|world| (0..8)
            .into_par_iter()
            .for_each(|index| drop(world.chunk(&request(index)).unwrap()))),
        once
    );
    let streamed = |world: &World| {
        let stream = Stream::new(world, 4).unwrap();
        (0..8).for_each(|index| _ = stream.ask(&request(index), 0.0).unwrap());
        assert_eq!(
            std::iter::from_fn(|| stream.wait()).filter(|(_, chunk)| chunk.is_ok()).count(),
            8
        );
    };
    assert_eq!(simulations(&streamed), once);
}
