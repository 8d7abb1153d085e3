//! Prints the seconds of a 1024² layer of a preset, on one thread and from a new world.

use landwright::{Options, Recipe, Request, Result, World};
use std::time::Instant;

fn main() -> Result<()> {
    let preset = std::env::args().nth(1).unwrap_or("island".into());
    let start = Instant::now();
    let world = World::with_options(&Recipe::preset(&preset)?, &Options::new().threads(1))?;
    let layer = world.layer("height", &Request::new().size(1024))?;
    println!("{}", start.elapsed().as_secs_f64());
    drop(layer);
    Ok(())
}
