//! Reads the plain values of parameters: numbers, choices and lists.

use crate::document::{Entry, Origin};
use crate::{InputFile, InputFiles, Param, ParamKind, Tables};
use landwright_core::limits::MAX_VALUE;
use landwright_core::{Result, suggest};
use std::collections::BTreeMap;
use std::sync::Arc;
use toml_edit::Value;

const MAX_LIST: usize = 10_000;

const LONGEST_LINE: usize = 200;

/// A checked value of a parameter.
#[derive(Clone)]
pub enum Arg {
    Number(f64),
    Flag(bool),
    Seed(u64),
    Text(String),
    Points(Vec<[f64; 2]>),
    Colours(Vec<(f64, [u8; 4])>),
    Tables(Tables),
    File(Arc<InputFile>),
    Files(Arc<InputFiles>),
    Value(crate::Value),
}

/// A node's checked values, by name.
pub type Args = BTreeMap<&'static str, Arg>;

type Range = Option<(f64, f64)>;

/// A number as a person would write it.
pub fn show_number(n: f64) -> String {
    if n == 0.0 || (1e-3..1e6).contains(&n.abs()) {
        n.to_string()
    } else {
        format!("{n:.6e}").parse::<f64>().map_or(n.to_string(), |n| format!("{n:e}"))
    }
}

/// Refuses NaN, infinity and whatever lies outside `hard`.
pub(crate) fn in_range(number: f64, name: &str, at: &Origin, hard: Range) -> Result<f64> {
    let (low, high) = hard.unwrap_or((-f64::from(MAX_VALUE), MAX_VALUE.into()));
    // Fields hold 32 bits, in which a limit may not be exact.
    if (low..=high).contains(&number) || [low as f32, high as f32].contains(&(number as f32)) {
        return Ok(number.clamp(low, high));
    }
    let show = show_number;
    let help = format!("use a number from {} to {}", show(low), show(high));
    Err(at.error(format!("`{name}` cannot be {}", show(number)), help))
}

/// A length with its unit counts as its metres.
pub fn as_number(value: &Value) -> Option<f64> {
    let length_m = || landwright_core::lengths::parse(value.as_str()?);
    value.as_float().or_else(|| Some(value.as_integer()? as f64)).or_else(length_m)
}

/// Refuses a length with its unit, unless `unit` is that of lengths.
pub(crate) fn check_unit(entry: &Entry, unit: &str) -> Result<()> {
    let is_length = |value: &Value| value.is_str() && as_number(value).is_some();
    let has_length = entry.item.as_value().is_some_and(|value| {
        value.as_array().map_or(is_length(value), |list| list.iter().any(is_length))
    });
    if has_length && unit != "m" {
        return Err(entry
            .at
            .error(format!("`{}` is no length", entry.key), "write a number with no unit"));
    }
    Ok(())
}

pub fn number(entry: &Entry, value: Option<&Value>, kind: ParamKind, hard: Range) -> Result<f64> {
    let number = value.and_then(as_number).ok_or_else(|| entry.expected(&kind.describe()))?;
    in_range(number, entry.key, &entry.at.moved(value.and_then(Value::span)), hard)
}

fn two<'a>(
    entry: &Entry,
    value: Option<&'a Value>,
    kind: ParamKind,
) -> Result<[Option<&'a Value>; 2]> {
    let list = value.and_then(Value::as_array).filter(|list| list.len() == 2);
    list.map(|list| [list.get(0), list.get(1)]).ok_or_else(|| entry.expected(&kind.describe()))
}

pub fn pair(entry: &Entry, hard: Range) -> Result<[f64; 2]> {
    let value = entry.item.as_value();
    let [a, b] =
        if entry.item.is_array() { two(entry, value, ParamKind::Pair)? } else { [value; 2] };
    Ok([number(entry, a, ParamKind::Pair, hard)?, number(entry, b, ParamKind::Pair, hard)?])
}

/// A list whose items are a number, and something that `second` reads.
fn list<T>(
    entry: &Entry,
    kind: ParamKind,
    hard: Range,
    second: impl Fn(Option<&Value>) -> Result<T>,
) -> Result<Vec<(f64, T)>> {
    let items = entry.item.as_array().ok_or_else(|| entry.expected(&kind.describe()))?;
    if items.len() > MAX_LIST {
        let help = format!("use at most {MAX_LIST} items");
        return Err(entry.at.error(format!("`{}` is too long", entry.key), help));
    }
    let item = |item| {
        let [a, b] = two(entry, Some(item), kind)?;
        Ok((number(entry, a, kind, hard)?, second(b)?))
    };
    items.iter().map(item).collect()
}

pub fn points(entry: &Entry, hard: Range) -> Result<Vec<[f64; 2]>> {
    let pairs =
        list(entry, ParamKind::Points, hard, |y| number(entry, y, ParamKind::Points, hard))?;
    Ok(pairs.into_iter().map(Into::into).collect())
}

pub fn colour(entry: &Entry, value: Option<&Value>) -> Result<[u8; 4]> {
    let digits = value.and_then(Value::as_str).and_then(|text| text.strip_prefix('#'));
    let digits = digits.filter(|digits| {
        matches!(digits.len(), 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    });
    let channels = digits.and_then(|digits| u32::from_str_radix(&format!("{digits:f<8}"), 16).ok());
    channels.map(u32::to_be_bytes).ok_or_else(|| {
        entry
            .at
            .moved(value.and_then(Value::span))
            .error("this is not a colour", "write \"#rrggbb\", or \"#rrggbbaa\" with opacity")
    })
}

/// One line of text, which every file can hold.
pub fn line(entry: &Entry) -> Result<String> {
    if let Some(number) = entry.item.as_integer() {
        return Ok(number.to_string());
    }
    let text = entry.text("text, in quotes")?;
    let is_barred = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
    };
    if text.contains(is_barred) || text.chars().count() > LONGEST_LINE {
        return Err(entry.at.error(
            format!("this cannot be a `{}`", entry.key),
            format!("write one line of at most {LONGEST_LINE} letters, with no control characters"),
        ));
    }
    Ok(text.trim().into())
}

/// The value of any parameter that names no node and no file.
pub(crate) fn plain(entry: &Entry, param: &Param) -> Result<Arg> {
    let (kind, value) = (param.kind, entry.item.as_value());
    let wrong = || entry.expected(&kind.describe());
    if matches!(kind, ParamKind::Number | ParamKind::Integer | ParamKind::Pair) {
        check_unit(entry, param.unit)?;
    }
    Ok(match kind {
        ParamKind::Number => Arg::Number(number(entry, value, kind, param.hard)?),
        ParamKind::Integer => {
            let number = number(entry, value, kind, param.hard)?;
            if number.fract() == 0.0 { Arg::Number(number) } else { return Err(wrong()) }
        }
        ParamKind::Flag => Arg::Flag(entry.item.as_bool().ok_or_else(wrong)?),
        ParamKind::NumberOr(_) if entry.item.as_str().is_none() => {
            Arg::Number(number(entry, value, kind, param.hard)?)
        }
        ParamKind::Choice(names) | ParamKind::NumberOr(names) => {
            match entry.text(&kind.describe())? {
                name if names.contains(&name) => Arg::Text(name.into()),
                name => {
                    let help = suggest(name, names.iter().copied());
                    return Err(entry
                        .at
                        .error(format!("`{}` cannot be `{name}`", entry.key), help));
                }
            }
        }
        ParamKind::Pair => Arg::Points(vec![pair(entry, param.hard)?]),
        ParamKind::Points => Arg::Points(points(entry, None)?),
        ParamKind::Colours => Arg::Colours(list(entry, kind, None, |value| colour(entry, value))?),
        ParamKind::Colour => Arg::Colours(vec![(0.0, colour(entry, value)?)]),
        ParamKind::Text => Arg::Text(entry.text(&kind.describe())?.into()),
        ParamKind::Names => Arg::Text(entry.names().ok_or_else(wrong)?.join(",")),
        ParamKind::Line => Arg::Text(line(entry)?),
        ParamKind::Tables(kind) => Arg::Tables((kind.read)(entry, kind.keys)?),
        ParamKind::Bundle(_)
        | ParamKind::Salt
        | ParamKind::File
        | ParamKind::Files(_)
        | ParamKind::Input(_) => {
            return Err(wrong());
        }
    })
}
