//! Reads the plain values of parameters: numbers, choices and lists.

use crate::document::{Entry, Origin};
use crate::{Arg, Kind, Param};
use landwright_core::limits::MAX_VALUE;
use landwright_core::{Result, suggest};
use toml_edit::Value;

const MAX_LIST: usize = 10_000;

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
    Err(at.error(
        format!("`{name}` cannot be {}", show(number)),
        format!("use a number from {} to {}", show(low), show(high)),
    ))
}

pub(crate) fn as_number(value: &Value) -> Option<f64> {
    value.as_float().or_else(|| Some(value.as_integer()? as f64))
}

pub(crate) fn number(entry: &Entry, value: Option<&Value>, kind: Kind, hard: Range) -> Result<f64> {
    let number = value.and_then(as_number).ok_or_else(|| entry.expected(&kind.describe()))?;
    in_range(number, entry.key, &entry.at.moved(value.and_then(Value::span)), hard)
}

fn two<'a>(entry: &Entry, value: Option<&'a Value>, kind: Kind) -> Result<[Option<&'a Value>; 2]> {
    let list = value.and_then(Value::as_array).filter(|list| list.len() == 2);
    list.map(|list| [list.get(0), list.get(1)]).ok_or_else(|| entry.expected(&kind.describe()))
}

pub(crate) fn pair(entry: &Entry, hard: Range) -> Result<[f64; 2]> {
    let value = entry.item.as_value();
    let [a, b] = if entry.item.is_array() { two(entry, value, Kind::Pair)? } else { [value; 2] };
    Ok([number(entry, a, Kind::Pair, hard)?, number(entry, b, Kind::Pair, hard)?])
}

/// A list whose items are a number, and something that `second` reads.
fn list<T>(
    entry: &Entry,
    kind: Kind,
    hard: Range,
    second: impl Fn(Option<&Value>) -> Result<T>,
) -> Result<Vec<(f64, T)>> {
    let items = entry.item.as_array().ok_or_else(|| entry.expected(&kind.describe()))?;
    if items.len() > MAX_LIST {
        return Err(entry.at.error(
            format!("`{}` is too long", entry.key),
            format!("use at most {MAX_LIST} items"),
        ));
    }
    let item = |item| {
        let [a, b] = two(entry, Some(item), kind)?;
        Ok((number(entry, a, kind, hard)?, second(b)?))
    };
    items.iter().map(item).collect()
}

pub(crate) fn points(entry: &Entry, hard: Range) -> Result<Vec<[f64; 2]>> {
    let pairs = list(entry, Kind::Points, hard, |y| number(entry, y, Kind::Points, hard))?;
    Ok(pairs.into_iter().map(Into::into).collect())
}

pub(crate) fn colour(entry: &Entry, value: Option<&Value>) -> Result<[u8; 4]> {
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

/// The value of any parameter that names no node and no file.
pub(crate) fn plain(entry: &Entry, param: &Param) -> Result<Arg> {
    let (kind, value) = (param.kind, entry.item.as_value());
    let wrong = || entry.expected(&kind.describe());
    Ok(match kind {
        Kind::Number => Arg::Number(number(entry, value, kind, param.hard)?),
        Kind::Integer => {
            let number = number(entry, value, kind, param.hard)?;
            if number.fract() == 0.0 { Arg::Number(number) } else { return Err(wrong()) }
        }
        Kind::Flag => Arg::Flag(entry.item.as_bool().ok_or_else(wrong)?),
        Kind::NumberOr(_) if entry.item.as_str().is_none() => {
            Arg::Number(number(entry, value, kind, param.hard)?)
        }
        Kind::Choice(names) | Kind::NumberOr(names) => match entry.text(&kind.describe())? {
            name if names.contains(&name) => Arg::Text(name.into()),
            name => {
                return Err(entry.at.error(
                    format!("`{}` cannot be `{name}`", entry.key),
                    suggest(name, names.iter().copied()),
                ));
            }
        },
        Kind::Pair => Arg::Points(vec![pair(entry, param.hard)?]),
        Kind::Points => Arg::Points(points(entry, None)?),
        Kind::Colours => Arg::Colours(list(entry, kind, None, |value| colour(entry, value))?),
        Kind::Colour => Arg::Colours(vec![(0.0, colour(entry, value)?)]),
        Kind::Text => Arg::Text(entry.text(&kind.describe())?.into()),
        Kind::Names => Arg::Text(entry.names().ok_or_else(wrong)?.join(",")),
        Kind::Line => Arg::Text(crate::edits::line(entry)?),
        Kind::Edits(keys) => Arg::Edits(crate::edits::read(entry, keys)?),
        Kind::Features => Arg::Features(crate::features::read(entry)?),
        Kind::Table => Arg::Table(crate::table::read(entry)?),
        Kind::Salt | Kind::File | Kind::Files(_) | Kind::Input(_) => return Err(wrong()),
    })
}
