//! Numbers that write down what is done with them.

use crate::Buffer;
use landwright_core::real::{Bits, Lanes, One, Real, Scalar, Test, Two, Whole};
use std::cell::RefCell;
use std::fmt::{self, Display, Write};
use std::ops::{BitAnd, BitOr};

/// Some 32 bits in the shader that this thread is writing.
#[derive(Clone, Copy)]
pub enum Symbol {
    /// It is passed as data. So one shader serves every value, and no compiler can rearrange it.
    Constant(u32),
    Named(usize),
}

pub type Value = Real<Symbol>;
pub type Index = Bits<Symbol>;

/// A shader's body so far, and what it reads. Name 0 is the thread's number.
#[derive(Default)]
pub(crate) struct Script {
    pub body: String,
    pub constants: Vec<u32>,
    pub inputs: Vec<Buffer>,
    names: usize,
}

thread_local! {
    pub(crate) static SCRIPT: RefCell<Script> = RefCell::default();
}

/// A symbol as its shader spells it.
pub(crate) enum Text {
    Name(usize),
    Constant(usize),
}

impl Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => write!(out, "v{name}"),
            Self::Constant(index) => write!(out, "constants[{index}]"),
        }
    }
}

impl Script {
    pub fn written(body: &str, constants: &[u32], inputs: &[Buffer]) -> Self {
        Self { body: body.into(), constants: constants.into(), inputs: inputs.into(), names: 0 }
    }

    pub fn text(&mut self, symbol: Symbol) -> Text {
        match symbol {
            Symbol::Named(name) => Text::Name(name),
            Symbol::Constant(bits) => {
                self.constants.push(bits);
                Text::Constant(self.constants.len() + 1)
            }
        }
    }

    fn declare(&mut self, keyword: &str, value: impl Display) -> Symbol {
        self.names += 1;
        let _ = writeln!(self.body, "{keyword} v{} = {value};", self.names);
        Symbol::Named(self.names)
    }
}

/// Calls a function of `prelude.wgsl`.
fn call<const N: usize>(function: impl Display, arguments: [Symbol; N]) -> Symbol {
    SCRIPT.with_borrow_mut(|script| {
        let arguments = arguments.map(|argument| script.text(argument));
        // WGSL allows a comma after the last.
        let arguments =
            fmt::from_fn(|out| arguments.iter().try_for_each(|it| write!(out, "{it},")));
        script.declare("let", format_args!("{function}({arguments})"))
    })
}

pub fn load(buffer: Buffer, index: Index) -> Value {
    Real(SCRIPT.with_borrow_mut(|script| {
        let input = script.inputs.iter().position(|&known| known == buffer).unwrap_or_else(|| {
            script.inputs.push(buffer);
            script.inputs.len() - 1
        });
        let index = script.text(index.0);
        script.declare("let", format_args!("input{input}[{index}]"))
    }))
}

/// A loop in the shader, whose `step` is written once.
pub fn fold<const N: usize>(
    count: usize,
    start: [Value; N],
    step: impl FnOnce(Index, [Value; N]) -> [Value; N],
) -> [Value; N] {
    let (round, state) = SCRIPT.with_borrow_mut(|script| {
        let state = start.map(|value| {
            let first = script.text(value.0);
            Real(script.declare("var", first))
        });
        let round = script.declare("var", "0u");
        let [name, count] =
            [round, Symbol::Constant(count as u32)].map(|symbol| script.text(symbol));
        let _ = writeln!(script.body, "for (; {name} < {count}; {name}++) {{");
        (round, state)
    });
    let next = step(Bits(round), state).map(|value| call("u32", [value.0]));
    SCRIPT.with_borrow_mut(|script| {
        for (own, next) in state.into_iter().zip(next) {
            let [own, next] = [own.0, next].map(|symbol| script.text(symbol));
            let _ = writeln!(script.body, "{own} = {next};");
        }
        script.body += "}\n";
    });
    state
}

impl BitAnd for Symbol {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.whole(Whole::And, other)
    }
}

/// Masks are 0 or 1.
impl BitOr for Symbol {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.whole(Whole::Max, other)
    }
}

impl Lanes for Symbol {
    type Mask = Self;

    fn like(self, value: f32) -> Self {
        Self::Constant(value.to_bits())
    }

    fn one(self, operation: One) -> Self {
        call(format_args!("Real{operation:?}"), [self])
    }

    fn two(self, operation: Two, other: Self) -> Self {
        call(format_args!("Real{operation:?}"), [self, other])
    }

    fn test(self, test: Test, other: Self) -> Self {
        call(format_args!("Real{test:?}"), [self, other])
    }

    fn select(mask: Self, yes: Self, no: Self) -> Self {
        call("Select", [mask, yes, no])
    }
}

impl Scalar for Symbol {
    fn of_bits(bits: u32) -> Self {
        Self::Constant(bits)
    }

    fn whole(self, operation: Whole, other: Self) -> Self {
        call(format_args!("Whole{operation:?}"), [self, other])
    }

    fn is_below(self, signed: Self) -> Self {
        call("WholeLess", [self, signed])
    }

    fn signed_to_real(self) -> Self {
        call("SignedToReal", [self])
    }

    fn real_to_signed(self) -> Self {
        call("RealToSigned", [self])
    }
}
