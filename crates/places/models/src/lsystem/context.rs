//! Who is next to whom in a branching word.

use super::{CLOSE, OPEN, Pattern, Symbol, Word};

const NONE: u32 = u32::MAX;

pub struct Neighbours<'a> {
    word: &'a Word,
    /// The module toward the root.
    before: Vec<u32>,
    /// The first from here on that is not ignored.
    ahead: Vec<u32>,
    /// The same, past whole branches too.
    along: Vec<u32>,
    /// The `]` that ends the branch that it stands in.
    close: Vec<u32>,
}

impl<'a> Neighbours<'a> {
    pub fn new(word: &'a Word, is_ignored: impl Fn(Symbol) -> bool) -> Self {
        let count = word.symbols.len();
        let (mut before, mut last, mut stack) = (Vec::with_capacity(count), NONE, Vec::new());
        for (module, &symbol) in (0..).zip(&word.symbols) {
            before.push(last);
            match symbol {
                OPEN => stack.push(last),
                CLOSE => last = stack.pop().unwrap_or(NONE),
                _ if is_ignored(symbol) => {}
                _ => last = module,
            }
        }
        let [mut ahead, mut along, mut close] = [(); 3].map(|()| vec![NONE; count + 1]);
        for (module, &symbol) in word.symbols.iter().enumerate().rev() {
            let own = module as u32;
            (ahead[module], along[module]) = match symbol {
                OPEN => (own, stack.pop().map_or(NONE, |end| along[end as usize + 1])),
                CLOSE => {
                    stack.push(own);
                    (own, NONE)
                }
                _ if is_ignored(symbol) => (ahead[module + 1], along[module + 1]),
                _ => (own, own),
            };
            close[module] = stack.last().copied().unwrap_or(NONE);
        }
        Self { word, before, ahead, along, close }
    }

    fn fitting(&self, module: u32, (symbol, count): Pattern) -> Option<&[f64]> {
        let module = Some(module as usize).filter(|_| module != NONE)?;
        Some(self.word.parameters(module))
            .filter(|own| self.word.symbols[module] == symbol && own.len() == count)
    }

    /// Adds the parameters of a left context to an empty list, if it matches.
    pub fn left(
        &self,
        mut module: usize,
        patterns: &[Pattern],
        parameters: &mut Vec<f64>,
    ) -> Option<()> {
        for &pattern in patterns.iter().rev() {
            parameters.extend(self.fitting(self.before[module], pattern)?.iter().rev());
            module = self.before[module] as usize;
        }
        parameters.reverse();
        Some(())
    }

    /// Adds those of a right context, which may name branches.
    pub fn right(
        &self,
        mut module: usize,
        patterns: &[Pattern],
        parameters: &mut Vec<f64>,
    ) -> Option<()> {
        for &pattern in patterns {
            let next = match pattern.0 {
                OPEN => &self.ahead,
                CLOSE => &self.close,
                _ => &self.along,
            }[module + 1];
            parameters.extend(self.fitting(next, pattern)?);
            module = next as usize;
        }
        Some(())
    }
}
