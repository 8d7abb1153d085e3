//! L-systems, in the notation of The Algorithmic Beauty of Plants (Prusinkiewicz and Lindenmayer 1990):
//! bracketed, stochastic, parametric and context-sensitive.

mod context;
mod derive;
mod formula;
mod notation;
mod parse;
mod reader;
pub mod turtle;

pub use derive::MOST_MODULES;

use formula::Formula;
use landwright_core::Location;
use std::fmt::Write;

/// An index among a grammar's names.
pub type Symbol = u16;

/// `[` and `]` are the first two names.
pub const OPEN: Symbol = 0;
pub const CLOSE: Symbol = 1;

/// How modules are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// One letter each, as in the book.
    Letters,
    /// Words, with spaces between.
    Words,
}

/// A module of a successor.
#[derive(Clone, Debug)]
struct Call {
    symbol: Symbol,
    arguments: Vec<Formula>,
}

/// A module of a predecessor or a context, with its number of parameters.
pub type Pattern = (Symbol, usize);

#[derive(Clone, Debug)]
struct Rule {
    left: Vec<Pattern>,
    strict: Pattern,
    right: Vec<Pattern>,
    condition: Option<Formula>,
    /// Rules with weights share their modules by chance.
    weight: Option<f64>,
    successor: Vec<Call>,
}

impl Rule {
    fn has_context(&self) -> bool {
        !(self.left.is_empty() && self.right.is_empty())
    }
}

#[derive(Clone, Debug)]
pub struct Grammar {
    spelling: Spelling,
    pub names: Vec<String>,
    /// Where each kind of module is first made.
    pub uses: Vec<(Pattern, Location)>,
    constants: Vec<(String, f64)>,
    ignored: Vec<Symbol>,
    axiom: Option<Vec<Call>>,
    /// For each symbol. Those with a context come first.
    rules: Vec<Vec<Rule>>,
    /// What the text itself gives.
    pub steps: Option<usize>,
    pub angle: Option<f64>,
    /// What was assumed of the text.
    pub notes: Vec<String>,
}

/// A string of modules.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    symbols: Vec<Symbol>,
    /// Where each one's parameters end.
    ends: Vec<u32>,
    parameters: Vec<f64>,
}

impl Word {
    pub fn push(&mut self, symbol: Symbol, parameters: impl IntoIterator<Item = f64>) {
        self.symbols.push(symbol);
        self.parameters.extend(parameters);
        self.ends.push(self.parameters.len() as u32);
    }

    fn parameters(&self, module: usize) -> &[f64] {
        let start = module.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.parameters[start as usize..self.ends[module] as usize]
    }

    pub fn modules(&self) -> impl ExactSizeIterator<Item = (Symbol, &[f64])> {
        self.symbols.iter().enumerate().map(|(module, &symbol)| (symbol, self.parameters(module)))
    }
}

impl Grammar {
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.names.iter().position(|own| own == name).map(|index| index as Symbol)
    }

    pub fn has_rules(&self) -> bool {
        self.rules.iter().any(|own| !own.is_empty())
    }

    pub fn has_rule(&self, pattern: Pattern) -> bool {
        self.rules[usize::from(pattern.0)].iter().any(|rule| rule.strict == pattern)
    }

    /// A word as it would be typed.
    pub fn spell(&self, word: &Word) -> String {
        let mut text = String::new();
        for (symbol, parameters) in word.modules() {
            text += &self.names[usize::from(symbol)];
            for (index, parameter) in parameters.iter().enumerate() {
                let _ = write!(text, "{}{}", if index == 0 { '(' } else { ',' }, *parameter as f32);
            }
            text.extend((!parameters.is_empty()).then_some(')'));
        }
        text
    }
}
