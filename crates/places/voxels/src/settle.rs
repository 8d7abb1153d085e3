//! Fills sealed hollows and takes away rock that nothing holds up, so that the land is one closed solid.

use crate::tree::{BRICK, Brick, FULL, Tree, offset};
use landwright_core::Sets;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;

/// Columns of one row that are all rock, or all air.
type Run = Range<u32>;

impl Tree {
    pub(crate) fn settle(&mut self) {
        for is_rock in [false, true] {
            let mut changed: BTreeMap<usize, Vec<i16>> = BTreeMap::new();
            for sample in self.loose(is_rock) {
                let number = self.number(sample);
                changed.entry(number).or_insert_with(|| self.bricks[number].samples())
                    [offset(sample)] = if is_rock { -FULL } else { FULL };
            }
            changed
                .into_iter()
                .for_each(|(number, samples)| self.bricks[number] = Brick::new(samples));
        }
    }

    fn runs(&self, [y, z]: [usize; 2], is_rock: bool) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        let mut add = |start: usize, end: usize| match runs
            .last_mut()
            .filter(|last| last.end == start as u32)
        {
            Some(last) => last.end = end as u32,
            None => runs.push(start as u32..end as u32),
        };
        for start in (0..self.size[0]).step_by(BRICK) {
            let end = self.size[0].min(start + BRICK);
            match &self.bricks[self.number([start, y, z])] {
                Brick::Even(value) if (*value > 0) == is_rock => add(start, end),
                Brick::Even(_) => {}
                Brick::Mixed(samples) => {
                    let own = (start..end).zip(&samples[offset([start, y, z])..]);
                    own.filter(|&(_, &value)| (value > 0) == is_rock)
                        .for_each(|(x, _)| add(x, x + 1));
                }
            }
        }
        runs
    }

    /// The samples of rock that no sides join to the bottom, or of air that none join to the outside.
    fn loose(&self, is_rock: bool) -> Vec<[usize; 3]> {
        let [width, depth, height] = self.size;
        let rows: Vec<Vec<Run>> = (0..depth * height)
            .into_par_iter()
            .map(|row| self.runs([row % depth, row / depth], is_rock))
            .collect();
        // Set 0 is what holds the others.
        let firsts: Vec<usize> = rows
            .iter()
            .scan(1, |next, runs| Some(std::mem::replace(next, *next + runs.len())))
            .collect();
        let mut sets = Sets::new(1 + rows.iter().map(Vec::len).sum::<usize>());
        for (row, runs) in rows.iter().enumerate() {
            let (y, z) = (row % depth, row / depth);
            for (own, run) in (firsts[row]..).zip(runs) {
                let is_outer = z + 1 == height
                    || y == 0
                    || y + 1 == depth
                    || run.start == 0
                    || run.end as usize == width;
                if z == 0 || (is_outer && !is_rock) {
                    sets.join(0, own);
                }
                for beside in
                    [(y > 0).then(|| row - 1), row.checked_sub(depth)].into_iter().flatten()
                {
                    let from = rows[beside].partition_point(|other| other.end <= run.start);
                    let touching = rows[beside][from..]
                        .iter()
                        .take_while(|other| other.start < run.end)
                        .count();
                    (from..from + touching)
                        .for_each(|other| _ = sets.join(own, firsts[beside] + other));
                }
            }
        }
        let mut loose = Vec::new();
        for (row, runs) in rows.into_iter().enumerate() {
            let adrift =
                (firsts[row]..).zip(runs).filter(|&(own, _)| sets.root(own) != sets.root(0));
            loose.extend(
                adrift.flat_map(|(_, run)| run).map(|x| [x as usize, row % depth, row / depth]),
            );
        }
        loose
    }
}
