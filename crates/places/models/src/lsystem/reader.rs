//! A cursor over a stretch of rules, which knows where it is for messages.

use landwright_core::{Error, Location, Result};

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    source: &'a str,
    text: &'a str,
    at: usize,
    end: usize,
}

/// The book's own signs, as they are pasted from it.
fn plain(sign: char) -> char {
    match sign {
        '−' | '–' => '-',
        '∧' | 'ˆ' => '^',
        '∗' => '*',
        '’' | '′' => '\'',
        '◦' | 'º' | '˚' | '∘' => '°',
        other => other,
    }
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str, text: &'a str, span: std::ops::Range<usize>) -> Self {
        Self { source, text, at: span.start, end: span.end }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..self.end]
    }

    /// The next sign, past spaces and comments.
    pub fn peek(&mut self) -> Option<char> {
        loop {
            self.at = self.end - self.rest().trim_start().len();
            match self.rest().strip_prefix("/*").and_then(|rest| rest.find("*/")) {
                Some(length) => self.at += length + 4,
                None => return self.rest().chars().next().map(plain),
            }
        }
    }

    pub fn take(&mut self) -> Option<char> {
        let sign = self.peek()?;
        self.at += self.rest().chars().next()?.len_utf8();
        Some(sign)
    }

    /// Moves past these signs, if they come next.
    pub fn eats(&mut self, signs: &str) -> bool {
        self.peek();
        let mut rest = self.rest().chars();
        let is_next = signs.chars().all(|sign| rest.next().map(plain) == Some(sign));
        if is_next {
            self.at = self.end - rest.as_str().len();
        }
        is_next
    }

    pub fn run(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.peek();
        let rest = self.rest();
        let length = rest.find(|sign| !belongs(sign)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn name(&mut self) -> Option<&'a str> {
        self.peek()?.is_alphabetic().then(|| self.run(|sign| sign.is_alphanumeric() || sign == '_'))
    }

    /// What lies before and after the first of some signs.
    pub fn split(&self, signs: &[&str]) -> Option<(Self, Self)> {
        let mut ahead = *self;
        while ahead.peek().is_some() {
            let before = Self { end: ahead.at, ..*self };
            if signs.iter().any(|signs| ahead.eats(signs)) {
                return Some((before, ahead));
            }
            ahead.take();
        }
        None
    }

    /// What lies between this place and a later one.
    pub fn until(self, later: Self) -> Self {
        Self { end: later.at, ..self }
    }

    /// What is left, as it is written.
    pub fn words(mut self) -> &'a str {
        self.peek();
        self.rest().trim_end()
    }

    /// Its parts between commas and semicolons that stand outside any parentheses.
    pub fn parts(mut self) -> Vec<Self> {
        let (mut parts, mut depth, mut start) = (Vec::new(), 0, self.at);
        while let Some(sign) = self.peek() {
            let before = self.at;
            self.take();
            depth += i32::from(sign == '(') - i32::from(sign == ')');
            if depth == 0 && matches!(sign, ',' | ';') {
                parts.push(Self {
                    at: std::mem::replace(&mut start, self.at),
                    end: before,
                    ..self
                });
            }
        }
        parts.push(Self { at: start, ..self });
        parts.retain(|part| !part.words().is_empty());
        parts
    }

    /// Without any parentheses or quotes that hold all of it.
    pub fn unwrapped(mut self) -> Self {
        let words = self.words();
        let wraps = [('(', ')'), ('"', '"')].iter().any(|&(open, close)| {
            words.len() > 1 && words.starts_with(open) && words.ends_with(close)
        });
        self.peek();
        if wraps { Self { at: self.at + 1, end: self.at + words.len() - 1, ..self } } else { self }
    }

    pub fn location(mut self) -> Location {
        self.peek();
        Location::in_text(self.source, self.text, self.at..self.at + 1)
    }

    pub fn error(self, message: impl Into<String>, help: impl Into<String>) -> Error {
        Error::input(message, help).at(self.location())
    }

    pub fn finish(mut self, help: &str) -> Result<()> {
        self.peek()
            .map_or(Ok(()), |sign| Err(self.error(format!("`{sign}` cannot stand here"), help)))
    }
}
