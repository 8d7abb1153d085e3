//! Formulas: arithmetic on fields, which any field parameter may hold.

mod functions;
mod parse;

pub use functions::{FUNCTIONS, Function};
pub(crate) use parse::parse;

use crate::graph::Link;
use functions::Apply;
use landwright_field::Field;

/// One step of a formula in postfix order, which needs no recursion to walk or to drop.
#[derive(Clone)]
pub(crate) enum Step {
    Number(f32),
    /// x or y.
    Position(usize),
    /// The world's width or height.
    Extent(usize),
    Node(Link),
    /// A function, by its name, of this many values before it.
    Call(&'static str, usize, Apply),
}

#[derive(Clone)]
pub(crate) struct Formula(pub Vec<Step>);

impl Formula {
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.0
            .iter()
            .filter_map(|step| if let Step::Node(link) = step { Some(*link) } else { None })
    }

    pub fn field(&self, extent_m: [f64; 2], output: impl Fn(Link) -> Field) -> Field {
        let mut stack: Vec<Field> = Vec::new();
        for step in &self.0 {
            let value = match *step {
                Step::Number(number) => number.into(),
                Step::Position(axis) => Field::position(axis),
                Step::Extent(axis) => (extent_m[axis] as f32).into(),
                Step::Node(link) => output(link),
                Step::Call(_, count, apply) => apply(&stack.split_off(stack.len() - count)),
            };
            stack.push(value);
        }
        stack.swap_remove(0)
    }
}
