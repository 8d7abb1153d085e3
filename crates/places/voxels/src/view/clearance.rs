//! How far the air goes on around each place, so that rays cross it in long steps.

use super::rays::span;
use crate::tree::{BRICK, Brick, Tree, offset};
use glam::Vec3;
use rayon::prelude::*;

/// Samples along a block's side.
const BLOCK: usize = 4;
const BLOCKS_A_BRICK: usize = BRICK / BLOCK;

/// In blocks. Each more is a pass over all of them.
const FURTHEST: u8 = 10;

/// For each block, the blocks to the nearest that holds rock, along the axis on which that lies furthest.
pub struct Clearance {
    /// There is one more block on every side of the tree.
    counts: [usize; 3],
    blocks: Vec<u8>,
}

impl Clearance {
    pub fn new(tree: &Tree) -> Self {
        let counts = tree.counts.map(|bricks| bricks * BLOCKS_A_BRICK + 2);
        let strides = [1, counts[0], counts[0] * counts[1]];
        let mut blocks = vec![FURTHEST; counts.iter().product()];
        let layers = blocks[strides[2]..].par_chunks_exact_mut(BLOCKS_A_BRICK * strides[2]);
        let bricks_a_layer = tree.counts[0] * tree.counts[1];
        layers.zip(tree.bricks.par_chunks(bricks_a_layer)).for_each(|(layer, bricks)| {
            for (number, brick) in bricks.iter().enumerate() {
                let [x, y, _] = tree.corner(number).map(|at| at / BLOCK + 1);
                mark(brick, &mut layer[y * strides[1] + x..], strides);
            }
        });
        // A row's last block counts as beside the next row's first, which only shortens steps.
        for _ in 1..FURTHEST {
            let nearest = strides.into_iter().fold(blocks.clone(), least_beside);
            blocks.iter_mut().zip(nearest).for_each(|(own, near)| *own = (*own).min(near + 1));
        }
        Self { counts, blocks }
    }

    /// How far a ray surely meets no rock. `place` lies at most a cell outside the tree.
    #[inline]
    pub fn ahead(&self, place: Vec3, way: Vec3) -> f32 {
        let block = (place / BLOCK as f32 + 1.0).as_ivec3();
        let [x, y, z] = block.to_array().map(|at| at as usize);
        let far = f32::from(self.blocks[(z * self.counts[1] + y) * self.counts[0] + x]);
        if far == 0.0 {
            return 0.0;
        }
        // Rock reaches a cell before its first sample.
        let low = (block.as_vec3() - far) * BLOCK as f32;
        let high = low + ((2.0 * far - 1.0) * BLOCK as f32 - 1.0);
        if place.cmplt(high).all() { span([low, high], place, way)[1] } else { 0.0 }
    }
}

/// Zeroes the blocks in which a brick has rock. `blocks` starts at its first.
fn mark(brick: &Brick, blocks: &mut [u8], strides: [usize; 3]) {
    if matches!(brick, Brick::Even(value) if *value <= 0) {
        return;
    }
    for (y, z) in (0..BLOCKS_A_BRICK).flat_map(|z| (0..BLOCKS_A_BRICK).map(move |y| (y, z))) {
        let mut densest = [1; BRICK];
        if let Brick::Mixed(samples) = brick {
            densest.fill(0);
            for row in 0..BLOCK * BLOCK {
                let first = offset([0, BLOCK * y + row % BLOCK, BLOCK * z + row / BLOCK]);
                let pairs = densest.iter_mut().zip(&samples[first..][..BRICK]);
                pairs.for_each(|(most, &sample)| *most = sample.max(*most));
            }
        }
        let row = blocks[z * strides[2] + y * strides[1]..].iter_mut();
        for (block, _) in row.zip(densest.chunks(BLOCK)).filter(|(_, own)| **own != [0; BLOCK]) {
            *block = 0;
        }
    }
}

fn least_beside(blocks: Vec<u8>, stride: usize) -> Vec<u8> {
    let mut least = blocks.clone();
    least[stride..].iter_mut().zip(&blocks).for_each(|(own, &other)| *own = other.min(*own));
    least.iter_mut().zip(&blocks[stride..]).for_each(|(own, &other)| *own = other.min(*own));
    least
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::{FULL, SAMPLES};
    use landwright_core::hash::{mix, unit};

    #[test]
    fn no_step_crosses_rock_and_most_are_long() {
        let mut tree = Tree::of_air([90, 64, 70]);
        let speck = |at: u64| if mix(at).is_multiple_of(4000) { FULL } else { -FULL };
        tree.bricks[4] = Brick::new((0..SAMPLES as u64).map(speck).collect());
        tree.bricks[6] = Brick::Even(FULL);
        let (clearance, mut total) = (Clearance::new(&tree), 0.0);
        for ray in 0..4000 {
            let draw = |first: u64| Vec3::from([0, 1, 2].map(|at| unit(mix(6 * ray + first + at))));
            let (place, way) = (draw(0) * Vec3::new(91.0, 65.0, 71.0) - 1.0, draw(3) - 0.5);
            let far = clearance.ahead(place, way.normalize());
            for quarter in 0..(4.0 * far) as usize {
                let at = place + 0.25 * quarter as f32 * way.normalize();
                assert_eq!(tree.density(at), -3.0, "{place} {way}");
            }
            total += far;
        }
        assert!(total > 4000.0 * 8.0, "{total}");
    }
}
