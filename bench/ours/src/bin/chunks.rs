//! Prints the milliseconds of a 256² chunk of `mountains` at 2048, and that over its share of the whole.

use landwright::{Recipe, Request, Result, World};
use std::time::Instant;

fn main() -> Result<()> {
    let (mut whole, mut chunk) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..5 {
        let world = World::new(&Recipe::preset("mountains")?)?;
        let seconds = |request: Request| {
            let start = Instant::now();
            world.layer("height", &request.size(2048)).map(|_| start.elapsed().as_secs_f64())
        };
        // This warms the root, which then counts for neither.
        seconds(Request::new().window(0, 0, 1, 1))?;
        let diagonal =
            (0..8).map(|index| seconds(Request::new().window(256 * index, 256 * index, 256, 256)));
        chunk = chunk.min(diagonal.sum::<Result<f64>>()? / 8.0);
        whole = whole.min(seconds(Request::new())?);
    }
    println!("{:.1} {:.2}", 1000.0 * chunk, 64.0 * chunk / whole);
    Ok(())
}
