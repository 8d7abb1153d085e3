//! Runs a program as one compute shader.
//!
//! What has no kernel, such as a layer or a cellular noise, is worked out on the CPU with all that it
//! needs, and uploaded. Anchors need `f64`, so each tile's are worked out there too, into a table.

use crate::Engine;
use crate::plan::Product;
use crate::program::{Instruction, Op, Program, Space};
use crate::tile::{SIDE, Tile};
use landwright_core::real::Real;
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_device::{Device, Index, Value, Work, load};
use rayon::prelude::*;
use std::sync::Arc;

/// With the table and the constants, a shader then stays within its bindings.
const MOST_BUFFERS: usize = 14;

/// Adds some words to a tile's part of the table.
type Column<'a> = Box<dyn Fn(&Tile, &mut Vec<f32>) + Sync + 'a>;

/// A program in two parts.
pub(crate) struct Split {
    /// With the numbers of instructions in place of registers.
    program: Program,
    /// Whether the device works out each instruction.
    is_remote: Vec<bool>,
    /// The instructions that it reads from the CPU, and the program that gives them.
    uploads: Vec<usize>,
    local: Program,
}

impl Split {
    /// None, unless the device would have a noise to work out: all else costs less than its transfer.
    /// That depends on no window.
    pub fn new(program: &Program) -> Option<Self> {
        let program = program.numbered();
        let all = &program.instructions;
        let has_kernel = |Instruction { op, operands, .. }: &Instruction| match op {
            Op::Constant(_) | Op::Offset(..) | Op::Select => true,
            Op::Position(..) => matches!(all[operands[0]].op, Op::Offset(..)),
            Op::Noise(sampler, ..) => sampler.has_kernel(),
            Op::Unary(operation) => operation.has_kernel(),
            Op::Binary(operation) => operation.has_kernel(),
            _ => false,
        };
        let is_read = program.needed_for(&program.results, has_kernel);
        let is_remote: Vec<bool> =
            all.iter().zip(&is_read).map(|(own, &is)| is && has_kernel(own)).collect();
        let uploads: Vec<usize> =
            (0..all.len()).filter(|&at| is_read[at] && !is_remote[at]).collect();
        let has_noise =
            all.iter().zip(&is_remote).any(|(own, &is)| is && matches!(own.op, Op::Noise(..)));
        (has_noise && uploads.len() + program.results.len() <= MOST_BUFFERS).then(|| Self {
            local: program.part(&uploads),
            program,
            is_remote,
            uploads,
        })
    }

    pub fn run(
        &self,
        (engine, device): (&Engine, &Device),
        grid: &Grid,
        planned: &[Product],
    ) -> Result<Vec<Arc<Raster>>> {
        let Rect { width, height, .. } = grid.rect;
        let mut rasters = vec![Raster::filled(width, height, 0.0); self.program.results.len()];
        let columns = self.columns();
        // The table must fit as well, with a tile to spare on each side.
        let tiles =
            device.most_words() / (SIDE * SIDE).max(columns.iter().map(|(length, _)| length).sum());
        let side = SIDE * tiles.isqrt().saturating_sub(1).max(1);
        let task = self
            .program
            .instructions
            .last()
            .and_then(|last| last.owner.as_deref())
            .unwrap_or_default();
        let blocks = grid.rect.blocks(side);
        for (done, &block) in blocks.iter().enumerate() {
            let parts = engine.timed(task, || {
                self.run_block((engine, device), &grid.with_rect(block), planned, &columns)
            })?;
            for (raster, part) in rasters.iter_mut().zip(parts) {
                raster.paste(
                    &Raster::new(block.width, block.height, part),
                    block.relative_to(&grid.rect),
                );
            }
            engine.report(task, (done + 1) as f32 / blocks.len() as f32)?;
        }
        Ok(rasters.into_iter().map(Arc::new).collect())
    }

    /// What each instruction keeps in the table, and how many words that is.
    fn columns(&self) -> Vec<(usize, Column<'_>)> {
        let column = |at: usize| -> (usize, Column) {
            match &self.program.instructions[at].op {
                Op::Offset(space, axis) if self.is_remote[at] => {
                    (SIDE, Box::new(move |tile, words| words.extend(tile.axis(space, *axis))))
                }
                Op::Position(space, axis) if self.is_remote[at] => (
                    SIDE,
                    Box::new(move |tile, words| {
                        let anchor_m = tile.anchor_m(space)[*axis];
                        words.extend(
                            tile.axis(space, *axis)
                                .into_iter()
                                .map(|offset| (anchor_m + f64::from(offset)) as f32),
                        );
                    }),
                ),
                Op::Noise(sampler, space @ Space { is_scattered, .. }, slice_m)
                    if self.is_remote[at] =>
                {
                    let offsets = if *is_scattered { 0..0 } else { 0..2 };
                    (
                        SIDE * offsets.len() + sampler.table_length(),
                        Box::new(move |tile, words| {
                            words.extend(offsets.clone().flat_map(|axis| tile.axis(space, axis)));
                            sampler.add_table(tile.noise_anchor_m(space, slice_m), words);
                        }),
                    )
                }
                _ => (0, Box::new(|_, _| ())),
            }
        };
        (0..self.is_remote.len()).map(column).collect()
    }

    fn run_block(
        &self,
        (engine, device): (&Engine, &Device),
        block: &Grid,
        planned: &[Product],
        columns: &[(usize, Column)],
    ) -> Result<Vec<Vec<f32>>> {
        let (rect, side) = (block.rect, SIDE as i64);
        let numbers = |cells: std::ops::Range<i64>| {
            cells.start.div_euclid(side)..(cells.end - 1).div_euclid(side) + 1
        };
        let tiles = Rect::spanning(numbers(rect.columns()), numbers(rect.rows()));
        let words_of = |number: usize| {
            let [x, y] =
                [tiles.x + (number % tiles.width) as i64, tiles.y + (number / tiles.width) as i64]
                    .map(|at| at * side);
            let tile = Tile::new(
                &block.with_rect(Rect { x, y, width: SIDE, height: SIDE }),
                engine,
                planned,
            );
            let mut words = Vec::new();
            columns.iter().for_each(|(_, add)| add(&tile, &mut words));
            words
        };
        let table: Vec<Vec<f32>> = (0..tiles.area()).into_par_iter().map(words_of).collect();
        let work = Work::on(device);
        let (length, table) = (table[0].len() as u32, work.upload(table.concat()));
        let local = engine.quiet().execute_here(&self.local, block, planned)?;
        let mut uploads = local.iter().map(|raster| work.upload(raster.values.clone()));

        let outputs = work.launch(rect.area(), |index| {
            let row = index / rect.width as u32;
            let place = [
                index - row * rect.width as u32 + (rect.x - tiles.x * side) as u32,
                row + (rect.y - tiles.y * side) as u32,
            ];
            let [x, y] = place.map(|at| at / SIDE as u32);
            let within = place.map(|at| at & (SIDE as u32 - 1));
            let mut start = (y * tiles.width as u32 + x) * length;
            let mut values: Vec<Value> = Vec::new();
            for (at, Instruction { op, operands, .. }) in
                self.program.instructions.iter().enumerate()
            {
                let operands: Vec<Value> =
                    operands.iter().map(|&operand| values[operand]).collect();
                values.push(match self.uploads.contains(&at).then(|| uploads.next()).flatten() {
                    Some(upload) => load(upload, index),
                    None if self.is_remote[at] => {
                        traced(op, operands, within, &|word| load(table, start + word))
                    }
                    None => Real::of(0.0),
                });
                start = if columns[at].0 > 0 { start + columns[at].0 as u32 } else { start };
            }
            // Devices differ in the bits that they give a NaN.
            Vec::from_iter(
                self.program
                    .results
                    .iter()
                    .map(|&at| values[at].is_nan().select(f32::NAN, values[at])),
            )
        });
        work.read(&outputs)
    }
}

/// `within` is the sample's column and row in its tile, and `word` reads the instruction's part of the table.
fn traced(
    op: &Op,
    operands: Vec<Value>,
    within: [Index; 2],
    word: &dyn Fn(Index) -> Value,
) -> Value {
    match op {
        Op::Constant(value) => Real::of(*value),
        Op::Offset(_, axis) | Op::Position(_, axis) => word(within[*axis]),
        Op::Noise(sampler, Space { is_scattered: true, .. }, _) => operands
            .iter()
            .fold(sampler.traced(&operands, word), |value, at| at.is_nan().select(*at, value)),
        Op::Noise(sampler, _, slice_m) => {
            let offsets_m =
                [word(within[0]), word(within[1] + SIDE as u32), Real::of(0.0), Real::of(0.0)];
            sampler.traced(&offsets_m[..2 + slice_m.len()], &|at| word(at + 2 * SIDE as u32))
        }
        Op::Unary(operation) => operation.of(operands[0]),
        Op::Binary(operation) => operation.of(operands[0], operands[1]),
        Op::Select => operands[0]
            .is_nan()
            .select(operands[0], operands[0].is(0.0).select(operands[2], operands[1])),
        _ => unreachable!("it has no kernel"),
    }
}
