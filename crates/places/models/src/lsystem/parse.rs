//! Reads rules.

use super::formula::{Formula, Scope, close};
use super::notation::{self, ARROWS, Setting};
use super::reader::Reader;
use super::{CLOSE, Call, Grammar, OPEN, Pattern, Rule, Spelling, Symbol};
use landwright_core::hash::Dice;
use landwright_core::{Error, Location, Result};
use std::ops::Range;

const MOST_BYTES: usize = 1 << 18;
const MOST_NAMES: usize = 1000;
const MOST_PARAMETERS: usize = 32;

const RULE: &str =
    "write a rule as `A -> AB`, or in full as `L < A(x) > R : x > 0 -> B(x - 1) : 0.5`";

/// Refuses a `/*` that its line does not close.
fn check_comments(source: &str, text: &str) -> Result<()> {
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let tail = line.rfind("*/").map_or(0, |at| at + 1);
        if let Some(at) = line[tail..].find("/*") {
            let at = Location::in_text(source, text, start + tail + at..start + tail + at + 2);
            return Err(Error::input(
                "this comment has no end",
                "close it with `*/` on the same line",
            )
            .at(at));
        }
        start += line.len();
    }
    Ok(())
}

/// Each line that says something, with the deeper lines after it that have no arrow of their own.
fn statements(text: &str) -> Vec<Range<usize>> {
    let (mut all, mut start, mut open_depth) = (Vec::<Range<usize>>::new(), 0, None);
    for line in text.split_inclusive(['\n', '\r']) {
        let span = start..start + line.len();
        let words = line.trim_start_matches('\u{feff}').trim_start();
        start = span.end;
        let depth = line.len() - words.len();
        let mut reader = Reader::new("", words, 0..words.len());
        if words.starts_with(notation::REMARK) {
            open_depth = None;
            continue;
        }
        let has_arrow = reader.split(&ARROWS).is_some();
        if reader.peek().is_none() {
            continue;
        }
        if let Some(last) =
            all.last_mut().filter(|_| !has_arrow && open_depth.is_some_and(|open| depth > open))
        {
            last.end = span.end;
        } else {
            all.push(span.start + depth..span.end);
            open_depth = has_arrow.then_some(depth);
        }
    }
    all
}

fn no_arrow(line: Reader) -> Error {
    let help = format!("{RULE}. Indent a line to go on with the one above");
    line.error("this line has no arrow", help)
}

impl Grammar {
    pub fn new(spelling: Spelling) -> Self {
        Self {
            spelling,
            names: vec!["[".into(), "]".into()],
            rules: vec![Vec::new(); 2],
            uses: Vec::new(),
            constants: Vec::new(),
            ignored: Vec::new(),
            axiom: None,
            steps: None,
            angle: None,
            notes: Vec::new(),
        }
    }

    /// Adds a text's rules. They replace those that earlier texts gave for the same modules.
    pub fn read(&mut self, source: &str, text: &str) -> Result<()> {
        if text.len() > MOST_BYTES {
            return Err(Error::input(
                "these rules are too long",
                format!("use at most {MOST_BYTES} bytes"),
            )
            .at(Location::named(source)));
        }
        let text = &notation::without_comments(text, self.spelling);
        check_comments(source, text)?;
        let (mut added, mut bare, had_axiom) = (Vec::new(), Vec::new(), self.axiom.is_some());
        let is_fractint = notation::is_fractint(text);
        for span in statements(text) {
            let mut reader = Reader::new(source, text, span);
            if reader.eats("#") {
                self.directive(reader)?;
                continue;
            }
            let rules = notation::rules(reader, self.spelling);
            for &(start, head, tail) in &rules {
                added.push((start, self.rule(head, tail)?));
            }
            let is_frame = is_fractint && notation::is_brace(reader.words());
            if rules.is_empty() && !is_frame && !self.settings(reader, is_fractint)? {
                if !added.is_empty() || had_axiom || self.spelling != Spelling::Letters {
                    return Err(no_arrow(reader));
                }
                bare.push(reader);
            }
        }
        self.start_from_bare(bare, added.first().map(|(_, rule)| rule.strict))?;
        for (_, Rule { strict, .. }) in &added {
            self.rules[usize::from(strict.0)].retain(|rule| rule.strict != *strict);
        }
        for (start, rule) in added {
            let own = &mut self.rules[usize::from(rule.strict.0)];
            let hides = |other: &Rule| {
                (&other.left, other.strict, &other.right) == (&rule.left, rule.strict, &rule.right)
                    && other.condition.is_none()
                    && (other.weight.is_none() || rule.weight.is_none())
            };
            if own.iter().any(hides) {
                return Err(start.error("an earlier rule takes every module that this one would", "put it first and give it a condition, or end each with a chance, such as `: 0.5`"));
            }
            own.push(rule);
        }
        self.rules.iter_mut().for_each(|own| own.sort_by_key(|rule| !rule.has_context()));
        Ok(())
    }

    /// Replaces the axiom.
    pub fn start_from(&mut self, source: &str, text: &str) -> Result<()> {
        self.read_axiom(Reader::new(source, text, 0..text.len()))
    }

    fn read_axiom(&mut self, mut reader: Reader) -> Result<()> {
        self.axiom = Some(self.calls(&mut reader, &[])?);
        reader.finish(RULE)
    }

    fn constant(&self, reader: &mut Reader) -> Result<f64> {
        let formula = Formula::read(reader, Scope { parameters: &[], constants: &self.constants })?;
        Ok(formula.value(&[], &mut Dice(0), &mut Vec::new()))
    }

    fn directive(&mut self, mut reader: Reader) -> Result<()> {
        const HELP: &str =
            "write `#define NAME VALUE` or `#ignore: +-F`. A comment has a space after its `#`";
        let start = reader;
        match reader.name().map(str::to_lowercase).as_deref() {
            Some("define") => {
                let name = reader
                    .name()
                    .filter(|_| self.constants.len() < MOST_NAMES)
                    .ok_or_else(|| reader.error("this defines no name, or one too many", HELP))?;
                let value = self.constant(&mut reader)?;
                self.constants.insert(0, (name.into(), value));
                reader.finish(HELP)
            }
            Some("ignore") => {
                reader.eats(":");
                while reader.peek().is_some() {
                    let symbol = self.name(&mut reader)?;
                    self.ignored.push(symbol);
                }
                Ok(())
            }
            _ => Err(start.error("there is no such directive", HELP)),
        }
    }

    /// Reads the axiom, or a line such as `n=5, δ=22.5°`. Tells whether it was one.
    fn settings(&mut self, mut reader: Reader, is_fractint: bool) -> Result<bool> {
        let Some(mut setting) = Setting::read(&mut reader) else { return Ok(false) };
        loop {
            match setting {
                Setting::Axiom => return self.read_axiom(reader.unwrapped()).map(|()| true),
                Setting::Remark => return Ok(true),
                Setting::Steps => self.steps = Some(self.constant(&mut reader)? as usize),
                Setting::Angle => {
                    let stated = self.constant(&mut reader)?;
                    // Fractint counts the turns in a circle.
                    self.angle =
                        Some(if is_fractint && stated != 0.0 { 360.0 / stated } else { stated });
                    let _ = reader.eats("degrees") || reader.eats("deg");
                }
            }
            let _ = reader.eats(",") || reader.eats(";");
            let Some(next) = Setting::read(&mut reader) else {
                return reader
                    .finish("part settings with commas, as in `n=5, angle=22.5`")
                    .map(|()| true);
            };
            setting = next;
        }
    }

    /// Of the lines before the rules that have no mark, one may be the axiom and the others are titles.
    fn start_from_bare(
        &mut self,
        mut lines: Vec<Reader>,
        first_rule: Option<Pattern>,
    ) -> Result<()> {
        let is_used = |letter: char| self.symbol(&letter.to_string()).is_some();
        let titles =
            Vec::from_iter(lines.extract_if(.., |line| notation::is_title(line.words(), is_used)));
        for line in lines {
            if self.axiom.is_some() {
                return Err(no_arrow(line));
            }
            self.read_axiom(line)?;
        }
        if let (Some(title), None, Some((symbol, 0))) = (titles.first(), &self.axiom, first_rule) {
            let name = &self.names[usize::from(symbol)];
            self.notes.push(format!("took `{}` for a title and started from `{name}`; write `axiom: ...` to start elsewhere", title.words()));
            self.uses.push(((symbol, 0), title.location()));
            self.axiom = Some(vec![Call { symbol, arguments: Vec::new() }]);
        }
        Ok(())
    }

    fn name(&mut self, reader: &mut Reader) -> Result<Symbol> {
        let start = *reader;
        let word = if self.spelling == Spelling::Words { reader.name() } else { None };
        let name =
            word.map(String::from).or_else(|| reader.take().map(String::from)).unwrap_or_default();
        if "(),<>=:".contains(&name) || self.names.len() == MOST_NAMES {
            return Err(start.error(format!("`{name}` cannot be a module here"), RULE));
        }
        Ok(self.symbol(&name).unwrap_or_else(|| {
            self.names.push(name);
            self.rules.push(Vec::new());
            (self.names.len() - 1) as Symbol
        }))
    }

    /// Up to the next `<`, `>` or `:`. A star stands for none.
    fn patterns<'a>(
        &mut self,
        reader: &mut Reader<'a>,
        parameters: &mut Vec<&'a str>,
    ) -> Result<Vec<Pattern>> {
        let mut patterns = Vec::new();
        while !reader.eats("*") && reader.peek().is_some_and(|sign| !"<>:".contains(sign)) {
            let (symbol, before) = (self.name(reader)?, parameters.len());
            if reader.eats("(") {
                while parameters.len() == before || reader.eats(",") {
                    let start = *reader;
                    let name = reader.name().filter(|name| {
                        !parameters.contains(name) && parameters.len() < MOST_PARAMETERS
                    });
                    parameters.push(name.ok_or_else(|| {
                        start.error(
                            "a new parameter's name is missing here",
                            format!("name up to {MOST_PARAMETERS}, each once, as in `A(x, y)`"),
                        )
                    })?);
                }
                close(reader)?;
            }
            patterns.push((symbol, parameters.len() - before));
        }
        Ok(patterns)
    }

    fn rule(&mut self, mut head: Reader, mut tail: Reader) -> Result<Rule> {
        let mut labelled = head;
        let is_label =
            |name: &str| name.strip_prefix('p').is_some_and(|number| number.parse::<u32>().is_ok());
        if labelled.name().is_some_and(is_label) && labelled.eats(":") {
            head = labelled;
        }
        let (mut parameters, mut left, mut start) = (Vec::new(), Vec::new(), head);
        let mut middle = self.patterns(&mut head, &mut parameters)?;
        if head.eats("<") {
            start = head;
            left = std::mem::replace(&mut middle, self.patterns(&mut head, &mut parameters)?);
        }
        let [strict @ (2.., _)] = middle[..] else {
            let help = format!("{RULE}. Each letter is a module");
            return Err(start.error("a rule replaces one module, which is no bracket", help));
        };
        let right =
            if head.eats(">") { self.patterns(&mut head, &mut parameters)? } else { Vec::new() };
        let scope = Scope { parameters: &parameters, constants: &self.constants };
        let condition = (head.eats(":") && !head.eats("*"))
            .then(|| Formula::read(&mut head, scope))
            .transpose()?;
        head.finish(RULE)?;

        let mut weight =
            (tail.peek() == Some('(')).then(|| self.weight(&mut tail, true)).transpose()?;
        let successor = if tail.eats("*") || tail.eats("ε") {
            Vec::new()
        } else {
            self.calls(&mut tail, &parameters)?
        };
        if weight.is_none() && tail.eats(":") {
            weight = Some(self.weight(&mut tail, false)?);
        }
        tail.finish(RULE).map(|()| Rule { left, strict, right, condition, weight, successor })
    }

    fn weight(&self, reader: &mut Reader, is_bracketed: bool) -> Result<f64> {
        let start = *reader;
        let weight = if is_bracketed {
            let (mut inside, after) = reader.split(&[")"]).unwrap_or((*reader, *reader));
            inside.eats("(");
            *reader = after;
            let weight = self.constant(&mut inside)?;
            inside.finish(RULE).map(|()| weight)?
        } else {
            self.constant(reader)?
        };
        if weight > 0.0 {
            Ok(weight)
        } else {
            Err(start.error("this is no chance", "write a number above 0"))
        }
    }

    /// Up to a `:`, or the end.
    fn calls(&mut self, reader: &mut Reader, parameters: &[&str]) -> Result<Vec<Call>> {
        let (mut calls, mut opened) = (Vec::new(), Vec::new());
        while reader.peek().is_some_and(|sign| sign != ':') {
            let (start, mut arguments) = (*reader, Vec::new());
            let symbol = self.name(reader)?;
            if reader.eats("(") {
                while arguments.is_empty()
                    || (arguments.len() < MOST_PARAMETERS && reader.eats(","))
                {
                    arguments.push(Formula::read(
                        reader,
                        Scope { parameters, constants: &self.constants },
                    )?);
                }
                close(reader)?;
            }
            if symbol == OPEN {
                opened.push(start);
            } else if symbol == CLOSE && opened.pop().is_none() {
                return Err(
                    start.error("this `]` closes no branch", "remove it, or add a `[` before it")
                );
            }
            if self.uses.iter().all(|(pattern, _)| *pattern != (symbol, arguments.len())) {
                self.uses.push(((symbol, arguments.len()), start.location()));
            }
            calls.push(Call { symbol, arguments });
        }
        opened
            .pop()
            .map_or(Ok(calls), |start| Err(start.error("this branch is never closed", "add a `]`")))
    }
}
