//! Errors that name the place, the fault and the mend.

use std::fmt;
use std::ops::Range;

/// The result of anything that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Who can mend an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A recipe, an argument or an input file is wrong.
    Input,
    /// The caller asked to stop.
    Cancelled,
    /// Anything else, such as a full disk.
    Failure,
}

/// Where a fault lies: a file or flag, and perhaps a stretch of one line in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    source: String,
    excerpt: Option<Excerpt>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    /// The characters of `text` to underline.
    marked: Range<usize>,
}

/// Characters of a long line that are shown on each side of a fault.
const EXCERPT_MARGIN: usize = 60;

impl Location {
    /// A whole file, or a flag.
    pub fn named(source: impl Into<String>) -> Self {
        Self { source: source.into(), excerpt: None }
    }

    /// The bytes `span` of `text`, which came from `source`.
    pub fn in_text(source: impl Into<String>, text: &str, span: Range<usize>) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let head = before.rsplit('\n').next().unwrap_or_default();
        let tail = after.lines().next().unwrap_or_default();
        let column = head.chars().count();
        let skipped = column.saturating_sub(EXCERPT_MARGIN);
        let length = tail.char_indices().take_while(|(at, _)| *at < span.len()).count();
        let length = length.clamp(1, EXCERPT_MARGIN);
        let shown = head.chars().skip(skipped).chain(tail.chars().take(length + EXCERPT_MARGIN));
        let excerpt = Excerpt {
            line: before.matches('\n').count() + 1,
            column: column + 1,
            text: shown.map(|c| if c.is_control() { ' ' } else { c }).collect(),
            marked: column - skipped..column - skipped + length,
        };
        Self { source: source.into(), excerpt: Some(excerpt) }
    }
}

/// A fault, shown as a compiler would show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    location: Option<Location>,
    help: Option<String>,
}

impl Error {
    fn new(kind: ErrorKind, message: String, help: Option<String>) -> Self {
        Self(Box::new(Details { kind, message, location: None, help }))
    }

    /// Bad input: what is wrong, and what to do instead.
    #[doc(hidden)]
    pub fn input(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message.into(), Some(help.into()))
    }

    /// A failure that is not the input's fault.
    #[doc(hidden)]
    pub fn failure(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failure, message.into(), None)
    }

    /// The work was stopped on request.
    #[doc(hidden)]
    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled".into(), None)
    }

    /// Says where the fault lies, unless a more exact place is already known.
    #[must_use]
    #[doc(hidden)]
    pub fn at(mut self, location: Location) -> Self {
        self.0.location.get_or_insert(location);
        self
    }

    /// Who can mend it.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// An error taken apart, for a page that shows each part in its own place.
pub struct Parts<'a> {
    pub message: &'a str,
    pub help: Option<&'a str>,
    pub source: Option<&'a str>,
    /// The line and the column, both from 1.
    pub place: Option<[usize; 2]>,
}

impl<'a> Parts<'a> {
    pub fn of(Error(details): &'a Error) -> Self {
        let location = details.location.as_ref();
        Self {
            message: &details.message,
            help: details.help.as_deref(),
            source: location.map(|location| location.source.as_str()),
            place: location.and_then(|at| at.excerpt.as_ref()).map(|at| [at.line, at.column]),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, location, help, .. } = &*self.0;
        write!(f, "{message}")?;
        if let Some(Location { source, excerpt }) = location {
            write!(f, "\n  --> {source}")?;
            if let Some(Excerpt { line, column, text, marked }) = excerpt {
                let underline = " ".repeat(marked.start) + &"^".repeat(marked.len());
                write!(f, ":{line}:{column}\n   | {text}\n   | {underline}")?;
            }
        }
        help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl std::error::Error for Error {}

/// The mend for a misspelt `word`: the nearest of the `known` ones, or else a list of them.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 40;
    let known: Vec<&str> = known.into_iter().collect();
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distances = known.iter().map(|&k| (strsim::osa_distance(&word, &k.to_lowercase()), k));
    match distances.min() {
        Some((distance, near)) if distance <= word.chars().count().div_ceil(3) => {
            format!("did you mean `{near}`?")
        }
        Some(_) => {
            let more = if known.len() > MOST_LISTED { ", ..." } else { "" };
            format!("use one of: {}{more}", known[..known.len().min(MOST_LISTED)].join(", "))
        }
        None => "there is none to choose from; add one first".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_line_column_and_underline() {
        let text = "a = 1\r\né = \"perlim\"\r\n";
        let start = text.find('"').unwrap();
        let at = Location::in_text("r.toml", text, start..start + 8);
        let error = Error::input("unknown op", suggest("perlim", ["warp", "perlin"])).at(at);
        let expected = "unknown op\n  --> r.toml:2:5\n   | é = \"perlim\"\n   |     ^^^^^^^^\n  \
                        help: did you mean `perlin`?";
        assert_eq!(error.to_string(), expected);
    }

    #[test]
    fn lists_the_choices_when_none_is_near() {
        for word in ["zzz", "山の高さ"] {
            assert_eq!(suggest(word, ["fbm", "ridged"]), "use one of: fbm, ridged");
        }
    }

    #[test]
    fn clips_long_lines() {
        let text = "x".repeat(100_000);
        let error = Error::failure("bad").at(Location::in_text("f", &text, 50_000..90_000));
        assert!(error.to_string().len() < 400);
    }
}
