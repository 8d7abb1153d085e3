//! Runs a program's instructions over one tile.
//!
//! Tiles are fixed to the lattice's own indices, and positions are measured from a tile's corner.
//! So a sample's arithmetic is the same in whatever window it is asked for.

use crate::plan::Product;
use crate::program::{Instruction, Op, Space};
use crate::resample::{self, Tap};
use crate::stage::Bound;
use crate::{Engine, Resampling};
use fearless_simd::dispatch;
use landwright_core::{Aligned, Grid, Lattice, Rect, Result};
use landwright_noise::ROW_MULTIPLE;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hint::select_unpredictable;
use std::sync::Arc;

/// Samples along a tile's side. Changing it changes the last bits of every field.
pub(crate) const SIDE: usize = 64;

/// A constant fills only so many samples of its register, which is all that arithmetic reads at a time.
const RUN: usize = 512;

/// Each holds the samples of a tile.
pub(crate) struct Registers {
    values: Vec<Aligned>,
    is_short: Vec<bool>,
}

impl Registers {
    pub fn new(count: usize, rows: usize) -> Self {
        Self {
            values: (0..count).map(|_| Aligned::zeros(SIDE * rows)).collect(),
            is_short: vec![false; count],
        }
    }

    fn spread(&mut self, register: usize) {
        if std::mem::take(&mut self.is_short[register]) {
            let constant = self.values[register][0];
            self.values[register].fill(constant);
        }
    }

    pub fn whole(&mut self, register: usize) -> &[f32] {
        self.spread(register);
        &self.values[register]
    }
}

/// The part of one tile that a request covers, widened to whole vectors.
pub(crate) struct Tile<'a> {
    pub rect: Rect,
    corner_m: [f64; 2],
    offsets_m: [Vec<f32>; 2],
    engine: &'a Engine,
    planned: &'a [Product],
}

impl<'a> Tile<'a> {
    /// `part` lies within one tile. `planned` holds the results of the program's stages.
    pub fn new(part: &Grid, engine: &'a Engine, planned: &'a [Product]) -> Self {
        let floor = |index: i64, step: usize| index - index.rem_euclid(step as i64);
        let Rect { x, y, width, .. } = part.rect;
        let columns =
            floor(x, ROW_MULTIPLE)..floor(x + (width + ROW_MULTIPLE - 1) as i64, ROW_MULTIPLE);
        let rect = Rect::spanning(columns, part.rect.rows());
        let corner = [floor(x, SIDE), floor(y, SIDE)];
        let offset = |steps: i64| (steps as f64 * part.spacing_m()) as f32;
        let offsets_m = [
            rect.columns().map(|column| offset(column - corner[0])).collect(),
            rect.rows().map(|row| offset(corner[1] - row)).collect(),
        ];
        Self {
            rect,
            corner_m: part.lattice.position(corner.map(|index| index as f64)),
            offsets_m,
            engine,
            planned,
        }
    }

    pub fn anchor_m(&self, space: &Space) -> [f64; 2] {
        space
            .map
            .apply(self.corner_m)
            .map(|at| if at.is_nan() { 0.0 } else { at.clamp(-1e18, 1e18) })
    }

    /// `slice_m` is the anchor along z and w, as far as the noise has those.
    pub fn noise_anchor_m(&self, space: &Space, slice_m: &[f64]) -> [f64; 4] {
        let mut anchor_m = [0.0; 4];
        anchor_m[..2].copy_from_slice(&self.anchor_m(space));
        anchor_m[2..][..slice_m.len()].copy_from_slice(slice_m);
        anchor_m
    }

    /// The offsets of the columns, or of the rows, in a space that keeps the axes.
    pub fn axis(&self, space: &Space, axis: usize) -> Vec<f32> {
        let scale = space.map.matrix[axis][axis].clamp(-1e9, 1e9) as f32;
        self.offsets_m[axis].iter().map(|offset| offset * scale).collect()
    }

    /// Where scattered offsets fall on a lattice; nowhere, if they lie outside the data.
    fn taps(
        &self,
        space: &Space,
        lattice: Lattice,
        [east, north]: [&[f32]; 2],
    ) -> impl Iterator<Item = Option<[Tap; 2]>> {
        let [x, y] = self.anchor_m(space);
        east.iter().zip(north).map(move |(&east, &north)| {
            let position = [x + f64::from(east), y + f64::from(north)];
            (!(east + north).is_nan()).then(|| lattice.index(position).map(Tap::new))
        })
    }

    pub fn run(&self, instruction: &Instruction, registers: &mut Registers) -> Result<()> {
        if !matches!(instruction.op, Op::Binary(_)) {
            instruction.operands.iter().for_each(|&operand| registers.spread(operand));
        }
        let mut target = std::mem::take(&mut registers.values[instruction.target]);
        self.compute(instruction, registers, &mut target[..self.rect.area()])?;
        registers.values[instruction.target] = target;
        registers.is_short[instruction.target] = matches!(instruction.op, Op::Constant(_));
        Ok(())
    }

    fn compute(
        &self,
        instruction: &Instruction,
        registers: &Registers,
        out: &mut [f32],
    ) -> Result<()> {
        let (cpu, width) = (self.engine.cpu, self.rect.width);
        let operands: Vec<&[f32]> =
            instruction.operands.iter().map(|&r| &registers.values[r][..out.len()]).collect();
        match &instruction.op {
            Op::Constant(value) => out.iter_mut().take(RUN).for_each(|own| *own = *value),
            Op::Offset(space, 0) => {
                let columns = self.axis(space, 0);
                out.chunks_mut(width).for_each(|row| row.copy_from_slice(&columns));
            }
            Op::Offset(space, _) => {
                out.chunks_mut(width).zip(self.axis(space, 1)).for_each(|(row, y)| row.fill(y))
            }
            Op::Position(space, axis) => {
                let anchor_m = self.anchor_m(space)[*axis];
                out.iter_mut()
                    .zip(operands[0])
                    .for_each(|(at, &offset)| *at = (anchor_m + f64::from(offset)) as f32);
            }
            Op::Noise(sampler, space, slice_m) => {
                let anchor_m = self.noise_anchor_m(space, slice_m);
                if space.is_scattered {
                    sampler.points(cpu, anchor_m, &operands, out);
                    // Some noises would turn a position outside the data into a number.
                    for offsets in operands {
                        out.iter_mut().zip(offsets).for_each(|(value, at)| {
                            *value = if at.is_nan() { *at } else { *value }
                        });
                    }
                } else {
                    let axes = [&self.axis(space, 0)[..], &self.axis(space, 1), &[0.0], &[0.0]];
                    sampler.grid(cpu, anchor_m, &axes[..2 + slice_m.len()], out);
                }
            }
            Op::Unary(operation) => operation.run(cpu, operands[0], out),
            Op::Binary(operation) => {
                for (first, out) in (0..).step_by(RUN).zip(out.chunks_mut(RUN)) {
                    let run = |n: usize| {
                        &operands[n]
                            [if registers.is_short[instruction.operands[n]] { 0 } else { first }..]
                    };
                    operation.run(cpu, run(0), run(1), out);
                }
            }
            Op::Select => dispatch!(cpu.0, _ => {
                let cells = out.iter_mut().zip(operands[0]).zip(operands[1].iter().zip(operands[2]));
                for ((value, &test), (&yes, &no)) in cells {
                    let chosen = select_unpredictable(test != 0.0, yes, no);
                    *value = select_unpredictable(test.is_nan(), test, chosen);
                }
            }),
            Op::Curve(curve) => curve.at_each(operands[0], out),
            Op::Copy(raster, rect) => {
                let part = self.rect.relative_to(rect);
                out.chunks_mut(width)
                    .zip(part.rows())
                    .for_each(|(row, y)| raster.read_row(part.x, y, row));
            }
            Op::Planned(stage, channel) => {
                let Product { rect, channels } = &self.planned[*stage];
                let part = self.rect.relative_to(rect);
                out.chunks_mut(width)
                    .zip(part.rows())
                    .for_each(|(row, y)| channels[*channel].read_row(part.x, y, row));
            }
            Op::Resample(raster, lattice, resampling, space) if space.is_scattered => {
                for (value, taps) in
                    out.iter_mut().zip(self.taps(space, *lattice, [operands[0], operands[1]]))
                {
                    *value =
                        taps.map_or(f32::NAN, |[x, y]| resample::at(raster, *resampling, &x, &y));
                }
            }
            Op::Resample(raster, lattice, resampling, space) => {
                let anchor_m = self.anchor_m(space);
                let [columns, rows] = [0, 1].map(|axis| {
                    let tap = |offset: f32| {
                        Tap::new(lattice.index([anchor_m[axis] + f64::from(offset); 2])[axis])
                    };
                    self.axis(space, axis).into_iter().map(tap).collect::<Vec<_>>()
                });
                dispatch!(cpu.0, _ => resample::on_grid(raster, *resampling, &columns, &rows, out));
            }
            Op::Function(function, space) => {
                let [x, y] = self.anchor_m(space);
                let offsets = || operands[0].iter().zip(operands[1]);
                let point = |(&east, &north): (&f32, &f32)| match (east + north).is_finite() {
                    true => [x + f64::from(east), y + f64::from(north)],
                    false => [x, y],
                };
                function(&Vec::from_iter(offsets().map(point)), out);
                for (value, (east, north)) in out.iter_mut().zip(offsets()) {
                    *value = if (east + north).is_finite() { *value } else { f32::NAN };
                }
            }
            Op::Fetch(bound, channel, lattice, space) => {
                self.fetch(
                    bound,
                    *channel,
                    *lattice,
                    self.taps(space, *lattice, [operands[0], operands[1]]),
                    out,
                )?;
            }
        }
        Ok(())
    }

    /// Nothing bounds a warp beforehand, so the pieces of the stage that it lands in are computed
    /// as they are met, and shared through the cache.
    fn fetch(
        &self,
        bound: &Arc<Bound>,
        channel: usize,
        lattice: Lattice,
        taps: impl Iterator<Item = Option<[Tap; 2]>>,
        out: &mut [f32],
    ) -> Result<()> {
        let mut pieces = HashMap::new();
        for (value, taps) in out.iter_mut().zip(taps) {
            let Some([x, y]) = taps else {
                *value = f32::NAN;
                continue;
            };
            let corner = [x.index, y.index].map(|index| index - index.rem_euclid(SIDE as i64));
            let rect = Rect { x: corner[0], y: corner[1], width: SIDE, height: SIDE }.padded(2);
            let piece = match pieces.entry(corner) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(self.engine.quiet().produce(bound, &Grid { lattice, rect })?)
                }
            };
            *value = resample::at(
                &piece.channels[channel],
                Resampling::Smooth,
                &x.counted_from(piece.rect.x),
                &y.counted_from(piece.rect.y),
            );
        }
        Ok(())
    }
}
