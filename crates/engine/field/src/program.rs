//! A fused program: plain instructions over registers that each hold a tile of samples.

use crate::field::Function;
use crate::stage::Bound;
use crate::{Affine, Binary, Curve, Resampling, Unary};
use landwright_core::{Lattice, Raster, Rect};
use landwright_noise::Sampler;
use std::sync::Arc;

/// The positions that part of a program runs at. Each is an anchor, which is a corner of the tile
/// mapped in `f64`, plus a small `f32` offset.
#[derive(Clone, Copy)]
pub(crate) struct Space {
    pub map: Affine,
    /// Whether offsets are in registers. If not, they are the tile's own, scaled along each axis.
    pub is_scattered: bool,
}

/// What an instruction does. Those with a scattered [`Space`] take the offsets along x and y as
/// their first two operands.
#[derive(Clone)]
pub(crate) enum Op {
    Constant(f32),
    /// The offsets along one axis of a space that is not scattered.
    Offset(Space, usize),
    /// The anchor along one axis, plus the operand.
    Position(Space, usize),
    /// Its anchor along z and w follows. If scattered, it has an operand for every dimension.
    Noise(Box<Sampler>, Space, Vec<f64>),
    Unary(Unary),
    Binary(Binary),
    Select,
    Curve(Arc<Curve>),
    /// A raster whose lattice is the request's, and its place on that.
    Copy(Arc<Raster>, Rect),
    Resample(Arc<Raster>, Lattice, Resampling, Space),
    Function(Arc<Function>, Space),
    /// A channel of one of the program's stages, which the planner has made ready.
    Planned(usize, usize),
    /// A channel of a stage at moved positions, fetched piece by piece on this lattice.
    Fetch(Arc<Bound>, usize, Lattice, Space),
}

#[derive(Clone)]
pub(crate) struct Instruction {
    pub op: Op,
    pub operands: Vec<usize>,
    pub target: usize,
    /// The node that its time is charged to.
    pub owner: Option<Arc<str>>,
}

#[derive(Clone, Default)]
pub(crate) struct Program {
    pub instructions: Vec<Instruction>,
    pub registers: usize,
    /// The register that ends with each field's samples.
    pub results: Vec<usize>,
    /// The stages that it reads on the request's own grid.
    pub stages: Vec<Arc<Bound>>,
}

impl Program {
    /// The inverse of [`Self::assign_registers`].
    pub fn numbered(&self) -> Self {
        let (mut program, mut writers) = (self.clone(), vec![0; self.registers]);
        for (index, instruction) in program.instructions.iter_mut().enumerate() {
            instruction.operands.iter_mut().for_each(|operand| *operand = writers[*operand]);
            writers[instruction.target] = index;
        }
        program.results.iter_mut().for_each(|result| *result = writers[*result]);
        program
    }

    /// Of a numbered program: the instructions that `results` read, through those that are `followed`.
    pub fn needed_for(
        &self,
        results: &[usize],
        followed: impl Fn(&Instruction) -> bool,
    ) -> Vec<bool> {
        let mut is_needed = vec![false; self.instructions.len()];
        results.iter().for_each(|&result| is_needed[result] = true);
        for (index, instruction) in self.instructions.iter().enumerate().rev() {
            if is_needed[index] && followed(instruction) {
                instruction.operands.iter().for_each(|&operand| is_needed[operand] = true);
            }
        }
        is_needed
    }

    /// Of a numbered program: one that gives only `results`, ready to run.
    pub fn part(&self, results: &[usize]) -> Self {
        let mut part = Self { stages: self.stages.clone(), ..Self::default() };
        let mut numbers = Vec::new();
        for (instruction, is_needed) in
            self.instructions.iter().zip(self.needed_for(results, |_| true))
        {
            numbers.push(part.instructions.len());
            let operands = instruction.operands.iter().map(|&operand| numbers[operand]).collect();
            part.instructions
                .extend(is_needed.then(|| Instruction { operands, ..instruction.clone() }));
        }
        part.results = results.iter().map(|&result| numbers[result]).collect();
        part.assign_registers();
        part
    }

    /// Operands and results start as the numbers of the instructions that make them. This turns
    /// them into registers, each reused once its value is dead, so that a tile stays in cache.
    pub fn assign_registers(&mut self) {
        let mut last_use = vec![0; self.instructions.len()];
        for (index, instruction) in self.instructions.iter().enumerate() {
            instruction.operands.iter().for_each(|&operand| last_use[operand] = index);
        }
        self.results.iter().for_each(|&result| last_use[result] = usize::MAX);
        let (mut register_of, mut free) = (Vec::<usize>::new(), Vec::new());
        for (index, instruction) in self.instructions.iter_mut().enumerate() {
            instruction.target = free.pop().unwrap_or(self.registers);
            self.registers = self.registers.max(instruction.target + 1);
            register_of.push(instruction.target);
            for operand in &mut instruction.operands {
                if last_use[*operand] == index {
                    last_use[*operand] = usize::MAX;
                    free.push(register_of[*operand]);
                }
                *operand = register_of[*operand];
            }
        }
        self.results.iter_mut().for_each(|result| *result = register_of[*result]);
    }
}
