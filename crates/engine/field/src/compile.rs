//! Compiles fields to one [`Program`] for a lattice. What they share is computed once.

use crate::field::{Expr, Node};
use crate::program::{Instruction, Op, Program, Space};
use crate::stage::Bound;
use crate::{Affine, Binary, Field};
use landwright_core::{Error, Lattice, Rect, Result};
use landwright_noise::{Noise, Sampler};
use std::collections::HashMap;
use std::sync::Arc;

/// Each warp compiles its input anew, so warps of shared warps can multiply without end.
const MAX_INSTRUCTIONS: usize = 50_000;

/// A space, as the compiler knows it.
#[derive(Clone, Copy)]
struct Scope {
    /// 0 for the request's own positions.
    id: usize,
    map: Affine,
    /// The instructions that hold scattered offsets.
    offsets: Option<[usize; 2]>,
}

impl Scope {
    fn space(&self) -> Space {
        Space { map: self.map, is_scattered: self.offsets.is_some() }
    }

    fn operands(&self) -> Vec<usize> {
        self.offsets.into_iter().flatten().collect()
    }
}

struct Compiler {
    lattice: Lattice,
    fuse: bool,
    program: Program,
    done: HashMap<(*const Node, usize), usize>,
    warps: HashMap<([*const Node; 2], usize), Scope>,
    scopes: usize,
    owner: Option<Arc<str>>,
}

/// With `fuse` off, each node's output becomes a stage of its own wherever that is exact.
pub(crate) fn compile(fields: &[Field], lattice: Lattice, fuse: bool) -> Result<Program> {
    let mut compiler = Compiler {
        lattice,
        fuse,
        program: Program::default(),
        done: HashMap::new(),
        warps: HashMap::new(),
        scopes: 0,
        owner: None,
    };
    let root = Scope { id: 0, map: Affine::IDENTITY, offsets: None };
    let results = fields.iter().map(|field| compiler.field(field, &root)).collect::<Result<_>>()?;
    let mut program = Program { results, ..compiler.program };
    program.assign_registers();
    Ok(program)
}

impl Compiler {
    fn emit(&mut self, op: Op, operands: Vec<usize>) -> usize {
        self.program.instructions.push(Instruction {
            op,
            operands,
            target: 0,
            owner: self.owner.clone(),
        });
        self.program.instructions.len() - 1
    }

    fn field(&mut self, field: &Field, scope: &Scope) -> Result<usize> {
        let key = (Arc::as_ptr(&field.0), scope.id);
        if let Some(&value) = self.done.get(&key) {
            return Ok(value);
        }
        if self.program.instructions.len().max(self.scopes) > MAX_INSTRUCTIONS {
            return Err(Error::input(
                format!("the recipe needs more than {MAX_INSTRUCTIONS} steps for each sample"),
                "nest fewer `warp` and `transform` nodes: each computes its input again",
            ));
        }
        let value = self.node(&field.0, scope)?;
        self.done.insert(key, value);
        Ok(value)
    }

    fn apply(&mut self, op: Op, operands: &[Field], scope: &Scope) -> Result<usize> {
        let mut values = Vec::new();
        for operand in operands {
            values.push(self.field(operand, scope)?);
        }
        Ok(self.emit(op, values))
    }

    fn node(&mut self, Node { expr, operands, .. }: &Node, scope: &Scope) -> Result<usize> {
        Ok(match expr {
            Expr::Constant(value) => self.emit(Op::Constant(*value), vec![]),
            Expr::Height => self.emit(Op::Constant(0.0), vec![]),
            Expr::Position(axis) => {
                let offset = self.offset(scope, *axis);
                self.emit(Op::Position(scope.space(), *axis), vec![offset])
            }
            Expr::Noise(noise) => self.noise(noise, operands, scope)?,
            Expr::Solid(noise) => {
                let sampler = Box::new(Sampler::new(noise, self.spacing_m(scope)));
                let map = Affine { matrix: [[0.0; 2]; 2], ..Affine::IDENTITY };
                let anchor_m = vec![0.0; operands.len() - 2];
                self.apply(
                    Op::Noise(sampler, Space { map, is_scattered: true }, anchor_m),
                    operands,
                    scope,
                )?
            }
            Expr::Unary(operation) => self.apply(Op::Unary(*operation), operands, scope)?,
            Expr::Binary(operation) => self.apply(Op::Binary(*operation), operands, scope)?,
            Expr::Select => self.apply(Op::Select, operands, scope)?,
            Expr::Curve(curve) => self.apply(Op::Curve(curve.clone()), operands, scope)?,
            Expr::Warp => {
                let inner = self.warped(scope, [&operands[1], &operands[2]])?;
                self.field(&operands[0], &inner)?
            }
            Expr::Transform(map) if *map == Affine::IDENTITY => self.field(&operands[0], scope)?,
            Expr::Transform(map) => {
                let inner = self.transformed(scope, map);
                self.field(&operands[0], &inner)?
            }
            Expr::Layer(layer) => match layer.level_for(self.spacing_m(scope)) {
                (raster, _) if scope.id == 0 && layer.grid().lattice == self.lattice => {
                    self.emit(Op::Copy(raster, layer.grid().rect), vec![])
                }
                (raster, lattice) if scope.id == 0 && lattice == self.lattice => {
                    let rect = Rect::sized(raster.width, raster.height);
                    self.emit(Op::Copy(raster, rect), vec![])
                }
                (raster, lattice) => self.emit(
                    Op::Resample(raster, lattice, layer.resampling, scope.space()),
                    scope.operands(),
                ),
            },
            Expr::Function(function) => {
                let offsets = vec![self.offset(scope, 0), self.offset(scope, 1)];
                self.emit(Op::Function(function.clone(), scope.space()), offsets)
            }
            Expr::Stage(bound, channel) => self.stage(bound, *channel, scope),
            Expr::FinerThan(spacing_m) => {
                self.field(&operands[usize::from(self.spacing_m(scope) >= *spacing_m)], scope)?
            }
            Expr::Output(bound) if !self.fuse && scope.id == 0 => self.stage(bound, 0, scope),
            Expr::Shared(bound) if scope.id == 0 => self.stage(bound, 0, scope),
            Expr::Output(bound) | Expr::Shared(bound) => {
                let outer = self.owner.replace(bound.owner.clone());
                let value = self.field(&operands[0], scope)?;
                self.owner = outer;
                value
            }
        })
    }

    fn scope(&mut self, map: Affine, offsets: Option<[usize; 2]>) -> Scope {
        self.scopes += 1;
        Scope { id: self.scopes, map, offsets }
    }

    /// The distance between samples in a scope, along the axis where they lie closest.
    fn spacing_m(&self, scope: &Scope) -> f64 {
        let stretch = scope.map.matrix.map(|[a, b]| (a * a + b * b).sqrt());
        // Rounded, so that a pure rotation drops no octave.
        self.lattice.spacing_m * f64::from(stretch[0].min(stretch[1]) as f32).clamp(1e-9, 1e9)
    }

    fn offset(&mut self, scope: &Scope, axis: usize) -> usize {
        match scope.offsets {
            Some(offsets) => offsets[axis],
            None => self.emit(Op::Offset(scope.space(), axis), vec![]),
        }
    }

    /// Warps by the same fields share a scope, and so whatever their inputs share.
    fn warped(&mut self, scope: &Scope, by: [&Field; 2]) -> Result<Scope> {
        let key = (by.map(|field| Arc::as_ptr(&field.0)), scope.id);
        if let Some(&inner) = self.warps.get(&key) {
            return Ok(inner);
        }
        let mut offsets = [0; 2];
        for (axis, moved) in offsets.iter_mut().enumerate() {
            let terms = vec![self.offset(scope, axis), self.field(by[axis], scope)?];
            *moved = self.emit(Op::Binary(Binary::Add), terms);
        }
        let inner = self.scope(scope.map, Some(offsets));
        self.warps.insert(key, inner);
        Ok(inner)
    }

    fn transformed(&mut self, scope: &Scope, map: &Affine) -> Scope {
        let keeps_axes =
            scope.offsets.is_none() && map.matrix[0][1] == 0.0 && map.matrix[1][0] == 0.0;
        let offsets = (!keeps_axes).then(|| {
            let outer = [0, 1].map(|axis| self.offset(scope, axis));
            map.matrix.map(|row| {
                let terms = [0, 1].map(|axis| {
                    let factor = self.emit(Op::Constant(row[axis] as f32), vec![]);
                    self.emit(Op::Binary(Binary::Multiply), vec![outer[axis], factor])
                });
                self.emit(Op::Binary(Binary::Add), terms.to_vec())
            })
        });
        self.scope(map.after(&scope.map), offsets)
    }

    fn noise(&mut self, noise: &Noise, slice: &[Field], scope: &Scope) -> Result<usize> {
        let sampler = Box::new(Sampler::new(noise, self.spacing_m(scope)));
        let anchor_m: Vec<f64> =
            slice.iter().map(|at| at.as_constant().unwrap_or(0.0).into()).collect();
        let is_scattered =
            scope.offsets.is_some() || slice.iter().any(|at| at.as_constant().is_none());
        let mut operands = Vec::new();
        if is_scattered {
            operands.extend([0, 1].map(|axis| self.offset(scope, axis)));
            for at in slice {
                operands.push(match at.as_constant() {
                    Some(_) => self.emit(Op::Constant(0.0), vec![]),
                    None => self.field(at, scope)?,
                });
            }
        }
        Ok(self
            .emit(Op::Noise(sampler, Space { map: scope.map, is_scattered }, anchor_m), operands))
    }

    fn stage(&mut self, bound: &Arc<Bound>, channel: usize, scope: &Scope) -> usize {
        if scope.id != 0 {
            let lattice = Lattice { spacing_m: self.spacing_m(scope), ..self.lattice };
            let offsets = vec![self.offset(scope, 0), self.offset(scope, 1)];
            let space = Space { map: scope.map, is_scattered: true };
            return self.emit(Op::Fetch(bound.clone(), channel, lattice, space), offsets);
        }
        let stages = &mut self.program.stages;
        let index = stages.iter().position(|known| known.key == bound.key).unwrap_or_else(|| {
            stages.push(bound.clone());
            stages.len() - 1
        });
        self.emit(Op::Planned(index, channel), vec![])
    }
}
