//! Prints the nanoseconds for each sample of random trees: fused, and walked sample by sample.

use landwright_core::hash::Dice;
use landwright_core::{Grid, Result};
use landwright_field::{Engine, Field};
use landwright_noise::{Basis, Noise};
use landwright_search::SampledInputs;
use landwright_search::trees::{INPUTS, Tree};
use std::time::Instant;

fn main() -> Result<()> {
    let (engine, grid, mut dice) = (Engine::default(), Grid::covering([1000.0; 2], 128), Dice(1));
    let noise = |seed| Field::noise(Noise::fbm(Basis::Simplex, seed as u64, 400.0, 5), vec![]);
    let inputs: Vec<Field> = (0..INPUTS.len()).map(noise).collect();
    let (canvas, leaves) =
        (SampledInputs::new(&inputs, grid, &engine)?, engine.sample_all(&inputs, &grid)?);
    let mut seconds = [0.0; 2];
    const TREES: usize = 500;
    for _ in 0..TREES {
        let (tree, start) = (Tree::random(10 + dice.below(31), &mut dice), Instant::now());
        let fused = canvas.sample(|inputs| tree.evaluate(&|input| inputs[input].clone()))?;
        let middle = Instant::now();
        let walk = |at| tree.evaluate(&|input| -> f32 { leaves[input].values[at] });
        let walked: Vec<f32> = (0..grid.rect.area()).map(walk).collect();
        seconds = [
            seconds[0] + (middle - start).as_secs_f64(),
            seconds[1] + middle.elapsed().as_secs_f64(),
        ];
        assert_eq!(fused.values, walked);
    }
    let [fused, walked] = seconds.map(|total| 1e9 * total / (TREES * grid.rect.area()) as f64);
    println!("{fused} {walked}");
    Ok(())
}
