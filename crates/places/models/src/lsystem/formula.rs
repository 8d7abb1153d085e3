//! The arithmetic in rules.
//!
//! It is the literature's language, and not that of a recipe's formulas: it has degrees, logic, colours and dice,
//! and is worked out for single numbers.

use super::reader::Reader;
use landwright_core::hash::Dice;
use landwright_core::limits::MAX_VALUE;
use landwright_core::{Result, suggest};

const DEEPEST: usize = 100;
const MOST_STEPS: usize = 500;

type Apply = fn(&[f64], &mut Dice) -> f64;

/// Each with the least and the most arguments. Angles are degrees, as they are for the turtle.
const FUNCTIONS: [(&str, [usize; 2], Apply); 15] = [
    ("sin", [1, 1], |a, _| libm::sin(a[0].to_radians())),
    ("cos", [1, 1], |a, _| libm::cos(a[0].to_radians())),
    ("tan", [1, 1], |a, _| libm::tan(a[0].to_radians())),
    ("sqrt", [1, 1], |a, _| a[0].sqrt()),
    ("exp", [1, 1], |a, _| libm::exp(a[0])),
    ("log", [1, 1], |a, _| libm::log(a[0])),
    ("abs", [1, 1], |a, _| a[0].abs()),
    ("floor", [1, 1], |a, _| a[0].floor()),
    ("ceil", [1, 1], |a, _| a[0].ceil()),
    ("round", [1, 1], |a, _| a[0].round()),
    ("min", [2, 2], |a, _| a[0].min(a[1])),
    ("max", [2, 2], |a, _| a[0].max(a[1])),
    ("if", [3, 3], |a, _| if a[0] != 0.0 { a[1] } else { a[2] }),
    ("random", [2, 2], |a, dice| dice.within(a[0], a[1])),
    ("pick", [1, 64], |a, dice| a[dice.below(a.len())]),
];

/// Each with how tightly it binds. A sign comes before those that start it.
const OPERATORS: [(&str, u8, Apply); 20] = [
    ("||", 1, |a, _| (a[0] != 0.0 || a[1] != 0.0).into()),
    ("|", 1, |a, _| (a[0] != 0.0 || a[1] != 0.0).into()),
    ("&&", 2, |a, _| (a[0] != 0.0 && a[1] != 0.0).into()),
    ("&", 2, |a, _| (a[0] != 0.0 && a[1] != 0.0).into()),
    ("==", 3, |a, _| (a[0] == a[1]).into()),
    ("=", 3, |a, _| (a[0] == a[1]).into()),
    ("!=", 3, |a, _| (a[0] != a[1]).into()),
    ("≠", 3, |a, _| (a[0] != a[1]).into()),
    ("<=", 3, |a, _| (a[0] <= a[1]).into()),
    ("≤", 3, |a, _| (a[0] <= a[1]).into()),
    (">=", 3, |a, _| (a[0] >= a[1]).into()),
    ("≥", 3, |a, _| (a[0] >= a[1]).into()),
    ("<", 3, |a, _| (a[0] < a[1]).into()),
    (">", 3, |a, _| (a[0] > a[1]).into()),
    ("+", 4, |a, _| a[0] + a[1]),
    ("-", 4, |a, _| a[0] - a[1]),
    ("*", 5, |a, _| a[0] * a[1]),
    ("/", 5, |a, _| a[0] / a[1]),
    ("%", 5, |a, _| a[0] - a[1] * (a[0] / a[1]).floor()),
    ("^", POWER, |a, _| libm::pow(a[0], a[1])),
];
const POWER: u8 = 6;

#[derive(Clone, Debug)]
enum Step {
    Number(f64),
    Parameter(usize),
    Apply(usize, Apply),
}

/// In postfix order.
#[derive(Clone, Debug, Default)]
pub struct Formula(Vec<Step>);

/// The names that a formula may use.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub parameters: &'a [&'a str],
    pub constants: &'a [(String, f64)],
}

impl Formula {
    pub fn read(reader: &mut Reader, scope: Scope) -> Result<Self> {
        let mut formula = Self::default();
        formula.operation(reader, scope, 0, 0).map(|()| formula)
    }

    pub fn cost(&self) -> usize {
        self.0.len()
    }

    fn operation(
        &mut self,
        reader: &mut Reader,
        scope: Scope,
        least: u8,
        depth: usize,
    ) -> Result<()> {
        if depth > DEEPEST || self.0.len() > MOST_STEPS {
            let help = format!("use at most {MOST_STEPS} terms, nested {DEEPEST} deep");
            return Err(reader.error("this formula is too long", help));
        }
        self.term(reader, scope, depth + 1)?;
        loop {
            let mut ahead = *reader;
            let found = OPERATORS.iter().find(|(sign, ..)| ahead.eats(sign));
            let Some(&(_, binding, apply)) = found.filter(|found| found.1 >= least) else {
                return Ok(());
            };
            *reader = ahead;
            self.operation(reader, scope, binding + u8::from(binding != POWER), depth + 1)?;
            self.0.push(Step::Apply(2, apply));
        }
    }

    fn term(&mut self, reader: &mut Reader, scope: Scope, depth: usize) -> Result<()> {
        let start = *reader;
        let signs: [(&str, Apply); 3] =
            [("-", |a, _| -a[0]), ("+", |a, _| a[0]), ("!", |a, _| (a[0] == 0.0).into())];
        let step = if let Some((_, apply)) = signs.into_iter().find(|(sign, _)| reader.eats(sign)) {
            self.operation(reader, scope, POWER, depth)?;
            Step::Apply(1, apply)
        } else if reader.eats("(") {
            self.operation(reader, scope, 0, depth)?;
            return close(reader);
        } else if reader.eats("#") {
            let digits = Some(reader.run(|sign| sign.is_ascii_hexdigit()))
                .filter(|digits| digits.len() == 6);
            let colour = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
            Step::Number(
                colour.ok_or_else(|| start.error("this is not a colour", "write #rrggbb"))?.into(),
            )
        } else if let Some(name) = reader.name() {
            self.named((name, start), reader, scope, depth)?
        } else {
            let number = reader.run(|sign| sign.is_ascii_digit() || sign == '.').parse::<f64>();
            reader.eats("°");
            let number = number.map_err(|_| {
                start.error("a value is missing here", "write a number, a parameter or a formula")
            })?;
            Step::Number(number.min(MAX_VALUE.into()))
        };
        self.0.push(step);
        Ok(())
    }

    fn named(
        &mut self,
        (name, start): (&str, Reader),
        reader: &mut Reader,
        scope: Scope,
        depth: usize,
    ) -> Result<Step> {
        if !reader.eats("(") {
            let parameter =
                scope.parameters.iter().position(|own| *own == name).map(Step::Parameter);
            let constant = || {
                scope
                    .constants
                    .iter()
                    .find(|(own, _)| own == name)
                    .map(|(_, value)| Step::Number(*value))
            };
            return parameter.or_else(constant).ok_or_else(|| {
                let help = format!("name it before the arrow, or add `#define {name} 1` above");
                start.error(format!("`{name}` has no value"), help)
            });
        }
        let Some(&(_, [least, most], apply)) = FUNCTIONS.iter().find(|(own, ..)| *own == name)
        else {
            let help = suggest(name, FUNCTIONS.map(|(own, ..)| own));
            return Err(start.error(format!("there is no function `{name}`"), help));
        };
        let mut count = 0;
        while count == 0 || reader.eats(",") {
            self.operation(reader, scope, 0, depth)?;
            count += 1;
        }
        close(reader)?;
        if !(least..=most).contains(&count) {
            let help = format!("give it {}", count.clamp(least, most));
            return Err(start.error(format!("`{name}` cannot take {count} values"), help));
        }
        Ok(Step::Apply(count, apply))
    }

    /// What is undefined is 0, and values saturate. `stack` is scratch.
    pub fn value(&self, parameters: &[f64], dice: &mut Dice, stack: &mut Vec<f64>) -> f64 {
        for step in &self.0 {
            let value = match *step {
                Step::Number(number) => number,
                Step::Parameter(index) => parameters[index],
                Step::Apply(count, apply) => {
                    let first = stack.len() - count;
                    let value = apply(&stack[first..], dice);
                    stack.truncate(first);
                    if value.is_nan() {
                        0.0
                    } else {
                        value.clamp((-MAX_VALUE).into(), MAX_VALUE.into())
                    }
                }
            };
            stack.push(value);
        }
        stack.pop().unwrap_or_default()
    }
}

pub fn close(reader: &mut Reader) -> Result<()> {
    if reader.eats(")") {
        Ok(())
    } else {
        let help = "close the bracket, or put an operator or a comma between values";
        Err(reader.error("a `)` is missing here", help))
    }
}
