//! The many ways in which L-systems are written: the book's, Wikipedia's, Houdini's and Fractint's.

use super::Spelling;
use super::reader::Reader;

pub const ARROWS: [&str; 8] = ["-->", "->", "→", "⟶", "⇒", "↦", "=>", "::="];

/// What is left at the start of a line that was all comment.
pub const REMARK: char = '\u{7f}';

/// Whether a word reads as language: it has three letters running, and two small ones. Modules seldom do.
fn has_prose(text: &str) -> bool {
    let is_word = |word: &str| {
        word.chars().count() >= 3
            && word.chars().filter(|letter| !letter.is_uppercase()).count() >= 2
    };
    text.split(|sign: char| !sign.is_alphabetic()).any(is_word)
}

/// Where a line's comment starts. `#`, `//` and `;` are modules too, so they must stand apart or lead into prose.
fn comment_start(line: &str, spelling: Spelling) -> Option<usize> {
    let starts = |&(at, _): &(usize, char)| {
        let (before, rest) = line.split_at(at);
        let is_first = before.trim_start_matches('\u{feff}').trim().is_empty();
        let Some(words) = ["#", "//", ";"].iter().find_map(|mark| rest.strip_prefix(mark)) else {
            return false;
        };
        let first_word =
            words.split(|sign: char| !sign.is_alphanumeric()).next().unwrap_or_default();
        let stands_apart = before.ends_with(char::is_whitespace)
            && before.matches('(').count() <= before.matches(')').count();
        match rest.as_bytes()[0] {
            _ if before.rfind("/*") > before.rfind("*/") => false,
            b'#' if is_first => !words.starts_with(char::is_alphabetic),
            b'#' => {
                stands_apart
                    && (first_word.is_empty() && !words.starts_with('(')
                        || spelling == Spelling::Letters && has_prose(first_word))
            }
            _ if is_first => words.trim().is_empty() || has_prose(words),
            _ => {
                spelling == Spelling::Letters
                    && has_prose(
                        words
                            .split_whitespace()
                            .next()
                            .unwrap_or_default()
                            .trim_end_matches(|sign: char| !sign.is_alphabetic()),
                    )
                    && !words.contains(['=', '→', '>'])
                    || spelling == Spelling::Letters
                        && stands_apart
                        && has_prose(words)
                        && !words.contains(['=', '→', '>', '[', '('])
            }
        }
    };
    line.char_indices()
        .filter(|(_, sign)| "#/;".contains(*sign))
        .take(64)
        .find(starts)
        .map(|(at, _)| at)
}

/// With spaces in the place of each comment, so that all else keeps its place.
pub fn without_comments(text: &str, spelling: Spelling) -> String {
    let blanked = |line: &str| {
        let Some(at) = comment_start(line, spelling) else { return line.into() };
        let end = line.trim_end_matches(['\n', '\r']).len();
        let mark =
            if line[..at].trim_start_matches('\u{feff}').trim().is_empty() { REMARK } else { ' ' };
        format!("{}{mark}{}{}", &line[..at], " ".repeat(end - at - 1), &line[end..])
    };
    text.split_inclusive(['\n', '\r']).map(blanked).collect()
}

/// Whether a line opens or closes one of Fractint's entries, as `Koch {` does.
pub fn is_brace(line: &str) -> bool {
    line == "}"
        || line.strip_suffix('{').is_some_and(|name| {
            name.trim().chars().all(|sign| sign.is_alphanumeric() || "_- ".contains(sign))
        })
}

pub fn is_fractint(text: &str) -> bool {
    let mut lines = text
        .lines()
        .map(|line| line.trim_start_matches('\u{feff}').trim())
        .filter(|line| !line.is_empty() && !line.starts_with(REMARK));
    lines.next().is_some_and(|first| first.len() > 1 && is_brace(first))
}

/// Whether a line with no mark is prose, with letters that no rule uses.
pub fn is_title(line: &str, is_used: impl Fn(char) -> bool) -> bool {
    !line.contains(['[', '+'])
        && has_prose(line)
        && line.chars().filter(|&letter| letter.is_lowercase() && !is_used(letter)).count() >= 2
        && line
            .split(|sign: char| !sign.is_alphabetic())
            .any(|word| word.chars().collect::<std::collections::BTreeSet<_>>().len() >= 3)
        && line.split_once('(').is_none_or(|(name, _)| name.chars().count() != 1)
}

#[derive(Clone, Copy)]
pub enum Setting {
    Axiom,
    Steps,
    Angle,
    /// A line that only lists the modules, or heads the rules.
    Remark,
}

impl Setting {
    /// Moves past a setting's name and its sign, if they come next. A name of one letter needs the sign.
    pub fn read(reader: &mut Reader) -> Option<Self> {
        let mut ahead = *reader;
        let name = ahead.name()?.to_lowercase();
        let setting = match name.as_str() {
            "ω" | "w" | "axiom" | "start" | "premise" | "initiator" => Self::Axiom,
            "n" | "steps" | "iterations" | "generations" | "order" | "depth" => Self::Steps,
            "δ" | "θ" | "delta" | "angle" => Self::Angle,
            "variables" | "constants" | "alphabet" | "rule" | "rules" | "productions" | "name"
            | "title" => Self::Remark,
            _ => return None,
        };
        let has_sign = ahead.eats(":") || ahead.eats("=");
        (has_sign || name.chars().count() > 1).then(|| {
            *reader = ahead;
            setting
        })
    }
}

/// A rule's start, its head and its tail. Houdini and Fractint write `=` for the arrow.
fn rule(mut text: Reader, spelling: Spelling) -> Option<(Reader, Reader, Reader)> {
    if let Some((head, tail)) = text.split(&ARROWS) {
        return Some((text, head, tail));
    }
    let (start, mut before) = (text, ' ');
    // `N` and `W` are modules, where `n` and `w` are settings.
    let is_module =
        text.words().split('=').next().is_some_and(|name| matches!(name.trim(), "N" | "W"));
    let has_number = text.words().split_once('=').is_some_and(|(_, value)| {
        value.trim_start().starts_with(|digit: char| digit.is_ascii_digit())
    });
    if spelling != Spelling::Letters
        || Setting::read(&mut { text }).is_some() && (!is_module || has_number)
    {
        return None;
    }
    loop {
        let head = start.until(text);
        let sign = text.take()?;
        if sign == '=' && !"<>=!".contains(before) && text.peek() != Some('=') {
            return Some((start, head, text));
        }
        before = sign;
    }
}

/// The rules on a line, which may be headed `rules:`, parted by commas, and each within parentheses.
pub fn rules(mut line: Reader, spelling: Spelling) -> Vec<(Reader, Reader, Reader)> {
    let mut ahead = line;
    let is_heading = |name: &str| {
        ["rule", "rules", "productions"]
            .contains(&name.to_lowercase().trim_end_matches(|digit: char| digit.is_ascii_digit()))
    };
    if spelling == Spelling::Letters && ahead.name().is_some_and(is_heading) {
        ahead.run(|digit| digit.is_ascii_digit());
        let _ = ahead.eats(":") || ahead.eats("=");
        line = ahead;
    }
    let parted: Option<Vec<_>> =
        line.parts().into_iter().map(|part| rule(part.unwrapped(), spelling)).collect();
    // A semicolon at the end of a lone rule is a module.
    let is_list = |parts: &Vec<_>| {
        spelling == Spelling::Letters && (parts.len() > 1 || !line.words().ends_with(';'))
    };
    parted.filter(is_list).unwrap_or_else(|| rule(line, spelling).into_iter().collect())
}
