//! Parses a formula by precedence climbing, and works out what is constant in it.

use super::functions::{Apply, FUNCTIONS, OPERATORS, POWER};
use super::{Formula, Step};
use crate::argument::in_range;
use crate::document::Origin;
use landwright_core::{Error, Result, suggest};
use landwright_field::Field;
use std::ops::Range;

const MAX_NESTING: usize = 100;
const MAX_STEPS: usize = 2000;

/// Finds what a name stands for.
type Lookup<'a> = dyn Fn(&str, &Origin) -> Result<Step> + 'a;

/// `at` is where the whole of `text` was written.
pub(crate) fn parse(text: &str, at: &Origin, lookup: &Lookup) -> Result<Formula> {
    let at = &at.inside(text);
    let mut parser = Parser { text, at, lookup, position: 0, nesting: 0, steps: Vec::new() };
    parser.expression(0)?;
    if !parser.rest().is_empty() {
        return Err(parser.unexpected("an operator, such as + or *"));
    }
    Ok(Formula(parser.steps))
}

struct Parser<'a> {
    text: &'a str,
    at: &'a dyn Fn(Range<usize>) -> Origin,
    lookup: &'a Lookup<'a>,
    position: usize,
    nesting: usize,
    steps: Vec<Step>,
}

impl<'a> Parser<'a> {
    /// Skips white space, and returns what is left.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.position..].trim_start();
        self.position = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_next = self.rest().starts_with(symbol);
        self.position += if is_next { symbol.len() } else { 0 };
        is_next
    }

    fn origin(&self, span: Range<usize>) -> Origin {
        (self.at)(span)
    }

    fn unexpected(&mut self, wanted: &str) -> Error {
        let message = match self.rest().chars().next() {
            Some(found) if found.is_ascii() => format!("`{found}` cannot stand here in a formula"),
            // It may look just like the right one, as a dash does like a minus.
            Some(found) => format!("`{found}` (U+{:04X}) is not ASCII", u32::from(found)),
            None => "the formula ends too soon".into(),
        };
        self.origin(self.position..self.position + 1).error(message, format!("write {wanted}"))
    }

    /// Parses operators that bind at least as tightly as `least`.
    fn expression(&mut self, least: u8) -> Result<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING || self.steps.len() > MAX_STEPS {
            let help = format!(
                "split it into `expr` nodes of at most {MAX_STEPS} terms, nested at most {MAX_NESTING} deep"
            );
            return Err(self
                .origin(self.position..self.position + 1)
                .error("this formula is too large", help));
        }
        self.rest();
        let start = self.position;
        self.term()?;
        loop {
            let rest = self.rest();
            let next = OPERATORS.iter().find(|(symbol, ..)| rest.starts_with(symbol));
            let Some(&(symbol, binding, apply)) = next.filter(|(_, binding, _)| *binding >= least)
            else {
                break;
            };
            self.position += symbol.len();
            self.expression(binding + u8::from(binding != POWER))?;
            self.call(symbol, 2, apply, start)?;
        }
        self.nesting -= 1;
        Ok(())
    }

    fn term(&mut self) -> Result<()> {
        let (rest, start) = (self.rest(), self.position);
        if self.eat("-") {
            self.expression(POWER)?;
            self.call("negate", 1, |v| Field::from(0.0) - &v[0], start)
        } else if self.eat("+") {
            self.expression(POWER)
        } else if self.eat("(") {
            self.expression(0)?;
            if self.eat(")") { Ok(()) } else { Err(self.unexpected("an operator or `)`")) }
        } else if rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            self.number()
        } else if rest.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            let name = self.word(|_, c| c.is_alphanumeric() || matches!(c, '_' | '.'));
            if self.eat("(") {
                return self.function(name, start);
            }
            self.steps.push((self.lookup)(name, &self.origin(start..start + name.len()))?);
            Ok(())
        } else {
            Err(self.unexpected("a number, a node's name or `(`"))
        }
    }

    /// Takes characters while `belongs(last, next)`.
    fn word(&mut self, belongs: fn(char, char) -> bool) -> &'a str {
        let (rest, mut last) = (self.rest(), ' ');
        let length = rest
            .find(|next| !belongs(std::mem::replace(&mut last, next), next))
            .unwrap_or(rest.len());
        self.position += length;
        &rest[..length]
    }

    fn number(&mut self) -> Result<()> {
        let start = self.position;
        let word = self.word(|last, c| {
            c.is_alphanumeric() || matches!((last, c), (_, '.' | '_') | ('e' | 'E', '+' | '-'))
        });
        let at = self.origin(start..self.position);
        let number = word.replace('_', "").parse().map_err(|_| {
            let help = "write it like 12, 0.5 or 2e-5, with no unit, and use * to multiply";
            at.error(format!("`{word}` is not a number"), help)
        })?;
        self.steps.push(Step::Number(in_range(number, "a number in a formula", &at, None)? as f32));
        Ok(())
    }

    fn function(&mut self, name: &str, start: usize) -> Result<()> {
        let at = self.origin(start..start + name.len());
        let Some(function) = FUNCTIONS.iter().find(|function| function.name == name) else {
            let help = suggest(name, FUNCTIONS.iter().map(|f| f.name));
            return Err(at.error(format!("there is no function `{name}`"), help));
        };
        let mut count = 0;
        while count == 0 || self.eat(",") {
            self.expression(0)?;
            count += 1;
        }
        if !self.eat(")") {
            return Err(self.unexpected("an operator, `,` or `)`"));
        }
        if !function.counts().contains(&count) {
            let help = format!("write {name}({})", function.arguments);
            return Err(at.error(format!("`{name}` does not take {count} values"), help));
        }
        self.call(function.name, count, function.apply, start)
    }

    /// Adds a call, or its result if that is a constant.
    fn call(&mut self, name: &'static str, count: usize, apply: Apply, start: usize) -> Result<()> {
        let first = self.steps.len() - count;
        let number =
            |step: &Step| if let Step::Number(number) = step { Some(*number) } else { None };
        let numbers: Option<Vec<f32>> = self.steps[first..].iter().map(number).collect();
        // A field has no single value to refuse, so there these give 0.
        let is_undefined = match (name, numbers.as_deref()) {
            ("/" | "%", _) => self.steps.last().and_then(number) == Some(0.0),
            ("sqrt", Some(&[a])) => a < 0.0,
            ("log" | "log10", Some(&[a])) => a <= 0.0,
            ("asin" | "acos", Some(&[a])) => a.abs() > 1.0,
            ("^" | "**" | "pow", Some(&[a, b])) => {
                (a < 0.0 && b.fract() != 0.0) || (a == 0.0 && b < 0.0)
            }
            _ => false,
        };
        if is_undefined {
            let help = "it divides by zero, or takes a root, logarithm or angle that does not exist; change its numbers";
            return Err(self
                .origin(start..self.position)
                .error("this is not a number (NaN)", help));
        }
        let fields =
            numbers.map(|numbers| numbers.into_iter().map(Field::from).collect::<Vec<_>>());
        match fields.and_then(|fields| apply(&fields).as_constant()) {
            Some(result) => drop(self.steps.splice(first.., [Step::Number(result)])),
            None => self.steps.push(Step::Call(name, count, apply)),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<f32> {
        let formula = parse(text, &Origin::Named("test".into()), &|_, _| Ok(Step::Extent(0)))?;
        Ok(formula.field([3.0, 0.0], |_| unreachable!()).as_constant().unwrap())
    }

    #[test]
    fn follows_the_usual_precedence() {
        let cases = [
            ("1 + 2 * w", 7.0),
            ("10 - w - 2", 5.0),
            ("-w^2", -9.0),
            ("2^w**2", 512.0),
            ("2^-1 * 4", 2.0),
            ("(1 + w) / 8", 0.5),
            ("-7 % w", 2.0),
            ("1e1-2.5E-1 + .25 + 1_000", 1010.0),
            ("(w >= 3) + (w < 3) + (1 + 2 == w) + (w != 3)", 2.0),
            ("max(1, w, 2) + clamp(9, 0, w) + mix(10, 20, 0.25)", 18.5),
            ("smoothstep(2, 4, w) + hypot(w, 4)", 5.5),
        ];
        cases
            .into_iter()
            .for_each(|(text, expected)| assert_eq!(value(text), Ok(expected), "{text}"));
    }

    #[test]
    fn names_the_fault() {
        let (deep, long) = ("(".repeat(100_000), "w+".repeat(100_000));
        let cases = [
            ("", "ends too soon"),
            ("1 +", "ends too soon"),
            ("(1", "`)`"),
            ("1 2", "an operator"),
            ("1,5", "`,` cannot stand"),
            ("2km", "not a number"),
            ("1e99", "cannot be"),
            ("sqr(2)", "did you mean `sqrt`"),
            ("clamp(1, 2)", "clamp(a, low, high)"),
            ("w / (1 - 1)", "NaN"),
            ("sqrt(-1)", "NaN"),
            ("1 × 2", "`×`"),
            ("1 – 2", "U+2013"),
            (&deep, "too large"),
            (&long, "too large"),
        ];
        for (text, fault) in cases {
            assert!(value(text).unwrap_err().to_string().contains(fault), "{fault}");
        }
    }
}
