//! A formula as a tree, which is stored with each function before its arguments.

use crate::statistics::bell;
use landwright_core::hash::Dice;
use landwright_field::{Binary, Field, Unary};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What the leaves read: the position and the distance from the centre, each about ±1, and three noises.
pub const INPUTS: [&str; 6] = ["east", "north", "radius", "broad", "ridged", "fine"];

/// What a tree can be worked out in.
pub trait Algebra: Sized {
    fn number(value: f32) -> Self;

    fn unary(self, operation: Unary) -> Self;

    fn binary(self, operation: Binary, other: Self) -> Self;
}

impl Algebra for Field {
    fn number(value: f32) -> Self {
        value.into()
    }

    fn unary(self, operation: Unary) -> Self {
        Self::unary(&self, operation)
    }

    fn binary(self, operation: Binary, other: Self) -> Self {
        Self::binary(&self, operation, other)
    }
}

impl Algebra for f32 {
    #[inline]
    fn number(value: f32) -> Self {
        value
    }

    #[inline]
    fn unary(self, operation: Unary) -> Self {
        operation.apply(self)
    }

    #[inline]
    fn binary(self, operation: Binary, other: Self) -> Self {
        operation.apply(self, other)
    }
}

/// As a recipe writes it.
impl Algebra for String {
    fn number(value: f32) -> Self {
        if value < 0.0 { format!("({value})") } else { value.to_string() }
    }

    fn unary(self, operation: Unary) -> Self {
        let name = if operation == Unary::Ln { "log".into() } else { format!("{operation:?}") };
        format!("{}({self})", name.to_lowercase())
    }

    fn binary(self, operation: Binary, other: Self) -> Self {
        let sign = match operation {
            Binary::Add => '+',
            Binary::Subtract => '-',
            Binary::Multiply => '*',
            Binary::Divide => '/',
            named => return format!("{}({self}, {other})", format!("{named:?}").to_lowercase()),
        };
        format!("({self} {sign} {other})")
    }
}

/// Every function is continuous, so the land has no pole and no step at any size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Gene {
    Number(f32),
    Input(u8),
    Abs,
    Sin,
    Cos,
    Atan,
    /// e to the power of −|a|.
    Exp,
    /// Of |a| + 0.2.
    Log,
    Add,
    Subtract,
    Multiply,
    /// By |b| + 0.5.
    Divide,
    Min,
    Max,
}

const OF_ONE: [Gene; 6] = [Gene::Abs, Gene::Sin, Gene::Cos, Gene::Atan, Gene::Exp, Gene::Log];
const OF_TWO: [Gene; 8] = {
    use Gene::*;
    [Add, Add, Subtract, Multiply, Multiply, Divide, Min, Max]
};

/// Three decimals keep a formula short.
fn number(value: f64) -> Gene {
    Gene::Number((1000.0 * value).round() as f32 / 1000.0 + 0.0)
}

impl Gene {
    fn arguments(self) -> usize {
        match self {
            Self::Number(_) | Self::Input(_) => 0,
            other => 1 + usize::from(OF_TWO.contains(&other)),
        }
    }

    fn random(arguments: usize, dice: &mut Dice) -> Self {
        match arguments {
            0 if dice.roll() < 0.25 => number(dice.within(-3.0, 3.0)),
            // The later inputs are noises, which make the better land.
            0 => Self::Input(dice.below(INPUTS.len()).max(dice.below(INPUTS.len() - 1)) as u8),
            1 => OF_ONE[dice.below(OF_ONE.len())],
            _ => OF_TWO[dice.below(OF_TWO.len())],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree(Vec<Gene>);

impl Tree {
    /// Of about this many functions and leaves, and no more.
    pub fn random(size: usize, dice: &mut Dice) -> Self {
        let arguments = match size {
            0..=2 => size.saturating_sub(1),
            _ => 1 + usize::from(dice.roll() < 0.7),
        };
        let mut genes = vec![Gene::random(arguments, dice)];
        let first = if arguments == 2 { 1 + dice.below(size - 2) } else { size.saturating_sub(1) };
        for size in [first, size.saturating_sub(1 + first)].into_iter().take(arguments) {
            genes.extend(Self::random(size, dice).0);
        }
        Self(genes)
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn reads(&self, input: usize) -> bool {
        self.0.contains(&Gene::Input(input as u8))
    }

    pub fn evaluate<A: Algebra>(&self, input: &impl Fn(usize) -> A) -> A {
        evaluate(&mut self.0.iter(), input)
    }

    fn any_branch(&self, dice: &mut Dice) -> Range<usize> {
        let start = dice.below(self.size());
        let (mut end, mut open) = (start, 1);
        while open > 0 {
            (open, end) = (open + self.0[end].arguments() - 1, end + 1);
        }
        start..end
    }

    fn with(&self, branch: Range<usize>, genes: &[Gene]) -> Self {
        Self([&self.0[..branch.start], genes, &self.0[branch.end..]].concat())
    }

    /// With a branch of the other in place of one of its own.
    #[must_use]
    pub fn crossed(&self, other: &Self, dice: &mut Dice) -> Self {
        self.with(self.any_branch(dice), &other.0[other.any_branch(dice)])
    }

    #[must_use]
    pub fn mutated(&self, dice: &mut Dice) -> Self {
        let branch = self.any_branch(dice);
        let (own, head) = (&self.0[branch.clone()], branch.start..branch.start + 1);
        let slight = libm::exp2(dice.within(-5.0, 0.0)) * bell(dice);
        match (dice.below(5), own[0]) {
            (0, _) => self.with(branch, &Self::random(1 + dice.below(7), dice).0),
            (_, Gene::Number(value)) => self.with(head, &[number(f64::from(value) + slight)]),
            (1, gene) => self.with(head, &[Gene::random(gene.arguments(), dice)]),
            (2, _) => self.with(branch, &[&[Gene::Multiply, number(1.0 + slight)], own].concat()),
            (3, _) => {
                let term = [Gene::Add, Gene::Multiply, number(slight), Gene::random(0, dice)];
                self.with(branch, &[&term, own].concat())
            }
            // A branch in place of its parent works against bloat.
            _ => {
                let inner = Self(own.into());
                self.with(branch, &own[inner.any_branch(dice)])
            }
        }
    }
}

fn evaluate<A: Algebra>(genes: &mut std::slice::Iter<Gene>, input: &impl Fn(usize) -> A) -> A {
    let gene = *genes.next().expect("each function has its arguments");
    let mut next = || evaluate(genes, input);
    let lifted = |a: A, by| a.unary(Unary::Abs).binary(Binary::Add, A::number(by));
    match gene {
        Gene::Number(value) => A::number(value),
        Gene::Input(index) => input(index.into()),
        Gene::Abs => next().unary(Unary::Abs),
        Gene::Sin => next().unary(Unary::Sin),
        Gene::Cos => next().unary(Unary::Cos),
        Gene::Atan => next().unary(Unary::Atan),
        Gene::Exp => {
            A::number(0.0).binary(Binary::Subtract, next().unary(Unary::Abs)).unary(Unary::Exp)
        }
        Gene::Log => lifted(next(), 0.2).unary(Unary::Ln),
        Gene::Add => next().binary(Binary::Add, next()),
        Gene::Subtract => next().binary(Binary::Subtract, next()),
        Gene::Multiply => next().binary(Binary::Multiply, next()),
        Gene::Divide => next().binary(Binary::Divide, lifted(next(), 0.5)),
        Gene::Min => next().binary(Binary::Min, next()),
        Gene::Max => next().binary(Binary::Max, next()),
    }
}
