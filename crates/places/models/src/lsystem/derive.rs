//! Rewrites a word, step by step.

use super::context::Neighbours;
use super::{Call, Grammar, Rule, Word};
use landwright_core::hash::{self, Dice};
use landwright_core::{Error, Result};

/// In one word, counting their parameters too.
pub const MOST_MODULES: usize = 1 << 22;

/// Rules tried and terms worked out, in all steps. It takes about a second.
const MOST_WORK: usize = 1 << 27;

fn exploded(step: usize) -> Error {
    Error::input(
        format!(
            "step {step} of these rules would make more than {MOST_MODULES} modules and parameters"
        ),
        format!("take at most {} steps, or end the growth with a condition", step - 1),
    )
}

/// What one step needs besides its word.
#[derive(Default)]
struct Scratch {
    parameters: Vec<f64>,
    stack: Vec<f64>,
    work: usize,
}

impl Scratch {
    /// Gathers a rule's parameters, if its modules match.
    fn bind(
        &mut self,
        rule: &Rule,
        word: &Word,
        module: usize,
        neighbours: Option<&Neighbours>,
    ) -> Option<()> {
        let own = Some(word.parameters(module)).filter(|own| own.len() == rule.strict.1)?;
        self.parameters.clear();
        neighbours.map_or(Some(()), |all| all.left(module, &rule.left, &mut self.parameters))?;
        self.parameters.extend(own);
        neighbours.map_or(Some(()), |all| all.right(module, &rule.right, &mut self.parameters))
    }

    /// The first that applies, or by chance one of those with weights that do.
    fn choose<'a>(
        &mut self,
        rules: &'a [Rule],
        (word, module): (&Word, usize),
        neighbours: Option<&Neighbours>,
        dice: &mut Dice,
    ) -> Option<&'a Rule> {
        let (mut chosen, mut total) = (None::<&Rule>, 0.0);
        for rule in rules {
            self.work += 1
                + rule.left.len()
                + rule.right.len()
                + rule.condition.as_ref().map_or(0, |condition| condition.cost());
            let may_join = chosen.is_none_or(|first| {
                rule.weight.is_some() && first.has_context() == rule.has_context()
            });
            let applies = may_join
                && self.bind(rule, word, module, neighbours).is_some()
                && rule.condition.iter().all(|condition| {
                    condition.value(&self.parameters, dice, &mut self.stack) != 0.0
                });
            if applies {
                let Some(weight) = rule.weight else { return Some(rule) };
                total += weight;
                chosen = if dice.roll() * total < weight { Some(rule) } else { chosen };
            }
        }
        chosen
    }

    fn emit(&mut self, calls: &[Call], dice: &mut Dice, word: &mut Word) {
        for Call { symbol, arguments } in calls {
            word.push(
                *symbol,
                arguments
                    .iter()
                    .map(|formula| formula.value(&self.parameters, dice, &mut self.stack)),
            );
        }
    }
}

impl Grammar {
    pub fn axiom(&self, seed: u64) -> Option<Word> {
        let mut word = Word::default();
        Scratch::default().emit(self.axiom.as_ref()?, &mut Dice(seed), &mut word);
        Some(word)
    }

    /// Refuses growth that is certain from the rules alone, with no word made.
    pub fn foresee(&self, start: &Word, steps: usize) -> Result<()> {
        let mut least = vec![1; self.names.len()];
        let is_always_replaced = |symbol: usize| {
            let mut made = self
                .uses
                .iter()
                .map(|(pattern, _)| pattern)
                .filter(|pattern| usize::from(pattern.0) == symbol);
            made.all(|&pattern| {
                self.rules[symbol].iter().any(|rule| {
                    rule.strict == pattern && rule.condition.is_none() && !rule.has_context()
                })
            })
        };
        let is_replaced: Vec<bool> = (0..least.len()).map(is_always_replaced).collect();
        for step in 1..=steps {
            let length = |rule: &Rule| {
                rule.successor.iter().map(|call| least[usize::from(call.symbol)]).sum::<u64>()
            };
            let shortest = |(symbol, rules): (usize, &Vec<Rule>)| {
                let kept = (!is_replaced[symbol]).then_some(least[symbol]);
                rules.iter().map(length).chain(kept).min().unwrap_or(1).min(MOST_MODULES as u64 + 1)
            };
            least = self.rules.iter().enumerate().map(shortest).collect();
            if start.symbols.iter().map(|&symbol| least[usize::from(symbol)]).sum::<u64>()
                > MOST_MODULES as u64
            {
                return Err(exploded(step));
            }
        }
        Ok(())
    }

    /// It ends early once no rule applies. Each word is measured before it is made.
    pub fn derive(&self, mut word: Word, steps: usize, seed: u64) -> Result<Word> {
        let has_context = self.rules.iter().flatten().any(Rule::has_context);
        let is_ignored: Vec<bool> =
            (0..self.names.len()).map(|symbol| self.ignored.contains(&(symbol as u16))).collect();
        let mut scratch = Scratch::default();
        for step in 1..=steps {
            let neighbours = has_context
                .then(|| Neighbours::new(&word, |symbol| is_ignored[usize::from(symbol)]));
            let (mut dice, mut size) = (Dice(hash::derive(seed, step as u64)), 0);
            let mut chosen = Vec::with_capacity(word.symbols.len());
            for (module, (symbol, own)) in word.modules().enumerate() {
                let rule = scratch.choose(
                    &self.rules[usize::from(symbol)],
                    (&word, module),
                    neighbours.as_ref(),
                    &mut dice,
                );
                for Call { arguments, .. } in rule.iter().flat_map(|rule| &rule.successor) {
                    size += 1 + arguments.len();
                    scratch.work +=
                        2 + arguments.iter().map(|formula| formula.cost()).sum::<usize>();
                }
                size += if rule.is_none() { 1 + own.len() } else { 0 };
                scratch.work += 2;
                if size > MOST_MODULES {
                    return Err(exploded(step));
                }
                if scratch.work > MOST_WORK {
                    let message = format!("these rules take too long by step {step}");
                    return Err(Error::input(message, "take fewer steps"));
                }
                chosen.push(rule);
            }
            if chosen.iter().all(Option::is_none) {
                break;
            }
            let mut next = Word::default();
            for (module, (rule, (symbol, own))) in
                chosen.into_iter().zip(word.modules()).enumerate()
            {
                match rule {
                    Some(rule) => {
                        scratch.bind(rule, &word, module, neighbours.as_ref());
                        scratch.emit(&rule.successor, &mut dice, &mut next);
                    }
                    None => next.push(symbol, own.iter().copied()),
                }
            }
            word = next;
        }
        Ok(word)
    }
}
