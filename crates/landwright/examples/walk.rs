//! Walks east over endless land and across the border of a region, with chunks streamed around the walker.
//!
//!     cargo run --release --example walk -- [KILOMETRES] [METRES_A_SECOND]

use landwright::{Chunk, Recipe, Request, Result, Stream, World};
use std::collections::HashMap;
use std::time::{Duration, Instant};

const CELL_M: f64 = 2.0;
const CHUNK_M: f64 = 256.0;

/// The walker needs the chunks within the first distance, and asks for those within the second.
/// The lead between them covers the seconds that a new region takes.
const SEEN_M: f64 = 1000.0;
const ASKED_M: f64 = 1600.0;

/// The eastern border of the first region, at a place where there is land.
const BORDER_M: [f64; 2] = [122_880.0, 30_000.0];

const FRAME: Duration = Duration::from_millis(33);

/// A chunk's column and row, from the south-west.
type Place = [i64; 2];

fn distance_m(place: Place, from_m: [f64; 2]) -> f64 {
    let [east, north] = [0, 1]
        .map(|axis| ((place[axis] as f64 + 0.5) * CHUNK_M - from_m[axis]).abs() - 0.5 * CHUNK_M)
        .map(|gap_m| gap_m.max(0.0));
    (east * east + north * north).sqrt()
}

fn within(reach_m: f64, at_m: [f64; 2]) -> impl Iterator<Item = Place> {
    let span = move |axis: usize| {
        ((at_m[axis] - reach_m) / CHUNK_M).floor() as i64
            ..=((at_m[axis] + reach_m) / CHUNK_M).floor() as i64
    };
    span(0)
        .flat_map(move |x| span(1).map(move |y| [x, y]))
        .filter(move |&place| distance_m(place, at_m) <= reach_m)
}

struct Surroundings {
    stream: Stream,
    tickets: HashMap<u64, Place>,
    /// `None` until it comes.
    chunks: HashMap<Place, Option<Chunk>>,
}

impl Surroundings {
    /// Does one frame's work, and returns whether all that can be seen is there.
    fn update(&mut self, at_m: [f64; 2]) -> Result<bool> {
        let is_left = |place: Place| distance_m(place, at_m) > ASKED_M + CHUNK_M;
        self.chunks.retain(|&place, _| !is_left(place));
        self.tickets
            .extract_if(|_, place| is_left(*place))
            .for_each(|(ticket, _)| self.stream.cancel(ticket));
        for (&ticket, &place) in &self.tickets {
            self.stream.set_priority(ticket, -distance_m(place, at_m));
        }
        for place in within(ASKED_M, at_m) {
            if let std::collections::hash_map::Entry::Vacant(entry) = self.chunks.entry(place) {
                let [west, south] = place.map(|at| at as f64 * CHUNK_M);
                let request = Request::new().cell(CELL_M).area(west, south, CHUNK_M, CHUNK_M);
                self.tickets.insert(self.stream.ask(&request, -distance_m(place, at_m))?, place);
                entry.insert(None);
            }
        }
        while let Some((ticket, chunk)) = self.stream.poll() {
            // A game would make its meshes here.
            self.chunks
                .insert(self.tickets.remove(&ticket).expect("it was asked for"), Some(chunk?));
        }
        Ok(within(SEEN_M, at_m).all(|place| self.chunks[&place].is_some()))
    }
}

fn main() -> Result<()> {
    let argument =
        |index: usize| std::env::args().nth(index).map(|text| text.parse().expect("a number"));
    let (way_m, speed): (f64, f64) =
        (1000.0 * argument(1).unwrap_or(20.0), argument(2).unwrap_or(30.0));
    let world = World::new(&Recipe::preset("endless")?.set("export.plants=trees")?)?;
    let mut around = Surroundings {
        stream: Stream::new(&world, 2)?,
        tickets: HashMap::new(),
        chunks: HashMap::new(),
    };
    let at_m = |walked_m: f64| [BORDER_M[0] - 0.5 * way_m + walked_m, BORDER_M[1]];

    let start = Instant::now();
    while !around.update(at_m(0.0))? || around.stream.pending() > 0 {
        std::thread::sleep(FRAME);
    }
    println!("loaded in {:.1} s", start.elapsed().as_secs_f64());

    let (start, mut late_frames, mut kilometres) = (Instant::now(), 0, 0.0);
    while kilometres * 1000.0 < way_m {
        let walked_m = speed * start.elapsed().as_secs_f64();
        late_frames += usize::from(!around.update(at_m(walked_m))?);
        if walked_m >= 1000.0 * (kilometres + 1.0) {
            kilometres += 1.0;
            let plants: usize =
                around.chunks.values().flatten().map(|chunk| chunk.plants.len()).sum();
            println!(
                "{kilometres} km: {} chunks, {plants} plants, {late_frames} late frames",
                around.chunks.len()
            );
        }
        std::thread::sleep(FRAME);
    }
    Ok(())
}
