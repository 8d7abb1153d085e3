//! Adds shapes to a volume, or carves them from it.

use crate::tree::{BAND, BRICK, Brick, SAMPLES, offset, stored};
use crate::volume::Lumps;
use crate::{Progress, Volume};
use glam::Vec3;
use landwright_core::Result;
use landwright_core::maths::{clamp, max};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// A form, by its number, and the least and the greatest sample of one brick that it may change.
type Part = (usize, [[usize; 3]; 2]);

pub trait Form: Sync {
    /// How far within it a place lies. `relief`, from -1 to 1, is greater where the rock stands out.
    fn depth(&self, place: Vec3, relief: f32) -> f32;

    /// A box beyond which no depth is over `-margin`, whatever the relief.
    fn bounds(&self, margin: f32) -> [Vec3; 2];

    /// Whether a place may lie within `margin` of it.
    fn is_near(&self, place: Vec3, margin: f32) -> bool {
        max(self.depth(place, -1.0), self.depth(place, 1.0)) > -margin
    }
}

impl Volume {
    pub(crate) fn apply(
        &mut self,
        (forms, adds): (&[impl Form], bool),
        lumps: &Lumps,
        progress: Progress,
    ) -> Result<()> {
        let mut touched: BTreeMap<usize, Vec<Part>> = BTreeMap::new();
        for (index, form) in forms.iter().enumerate() {
            let [low, high] = form.bounds(BAND).map(|corner| {
                [0, 1, 2].map(|axis| (corner[axis].ceil() as usize).min(self.tree.size[axis] - 1))
            });
            let firsts = |axis: usize| (low[axis] / BRICK * BRICK..=high[axis]).step_by(BRICK);
            for corner in firsts(2)
                .flat_map(|z| firsts(1).flat_map(move |y| firsts(0).map(move |x| [x, y, z])))
            {
                let within = [low, high].map(|end| {
                    [0, 1, 2].map(|axis| end[axis].clamp(corner[axis], corner[axis] + BRICK - 1))
                });
                touched.entry(self.tree.number(corner)).or_default().push((index, within));
            }
        }
        let touched = Vec::from_iter(touched);
        for (done, batch) in touched.chunks(32).enumerate() {
            progress((32 * done) as f32 / touched.len() as f32)?;
            let changed = |(number, parts): &(usize, Vec<Part>)| {
                let lumps = lumps.in_brick(self.tree.corner(*number));
                let mut depths = vec![-BAND; SAMPLES];
                for &(index, [low, high]) in parts {
                    for [y, z] in
                        (low[2]..=high[2]).flat_map(|z| (low[1]..=high[1]).map(move |y| [y, z]))
                    {
                        for x in low[0]..=high[0] {
                            let at = offset([x, y, z]);
                            let strength =
                                self.geology.strength(y * self.ground.width + x, z as f32);
                            let relief = clamp(lumps[at] + 1.1 * strength, -1.0, 1.0);
                            depths[at] = max(
                                depths[at],
                                forms[index].depth(Vec3::new(x as f32, y as f32, z as f32), relief),
                            );
                        }
                    }
                }
                let before = self.tree.bricks[*number].samples().into_iter().zip(depths);
                Brick::new(
                    before
                        .map(
                            |(own, depth)| {
                                if adds { own.max(stored(depth)) } else { own.min(-stored(depth)) }
                            },
                        )
                        .collect(),
                )
            };
            let bricks: Vec<Brick> = batch.par_iter().map(changed).collect();
            batch
                .iter()
                .zip(bricks)
                .for_each(|((number, _), brick)| self.tree.bricks[*number] = brick);
        }
        self.tree.settle();
        Ok(())
    }
}
