//! A recipe's `[parameters]`: the few plain names by which users steer it.

use crate::argument::{as_number, in_range, pair, show_number};
use crate::document::{Entry, Origin, Table};
use crate::formula::{self, Step};
use landwright_core::{Result, suggest};
use std::cell::Cell;
use toml_edit::{Item, Value};

/// The keys of every `recipe` node, which no control may hide.
pub(crate) const RECIPE_KEYS: [&str; 4] = ["op", "path", "name", "salt"];

/// One key of `[parameters]`.
pub struct Control<'a> {
    pub entry: Entry<'a>,
    /// The nodes and the keys that it stands for. `world` counts as a node.
    pub targets: Vec<(&'a str, &'a str)>,
    /// The number of one that has no targets.
    pub value: Option<Entry<'a>>,
    pub unit: &'a str,
    pub range: Option<[f64; 2]>,
    pub choices: Vec<&'a str>,
    pub help: &'a str,
}

impl<'a> Control<'a> {
    /// Those of a recipe's tables.
    pub fn all(recipe: &Table<'a>) -> Result<Vec<Self>> {
        recipe.table("parameters")?.entries.into_iter().map(Self::read).collect()
    }

    fn read(entry: Entry<'a>) -> Result<Self> {
        if RECIPE_KEYS.contains(&entry.key) {
            let message = format!("`{}` is a key of every `recipe` node", entry.key);
            return Err(entry.key_at.error(message, "give this parameter another name"));
        }
        let table = match entry.item.is_table_like() {
            true => entry.table()?,
            false => Table {
                entries: vec![Entry { key: "sets", ..entry.clone() }],
                at: entry.at.clone(),
            },
        };
        table.allow("a control", &["sets", "value", "unit", "range", "choices", "help"])?;
        if table.get("sets").is_some() == table.get("value").is_some() {
            let help = "give it either `sets = \"NODE.PARAM\"`, or a `value` that formulas read by its name";
            return Err(table
                .at
                .error(format!("the control `{}` must have one source", entry.key), help));
        }
        let text = |key: &str| table.get(key).map_or(Ok(""), |entry| entry.text("text, in quotes"));
        let choices = |entry: &Entry<'a>| {
            entry.names().ok_or_else(|| entry.expected("a list of names, in quotes"))
        };
        let range = |entry: &Entry| match pair(entry, None)? {
            [low, high] if low < high => Ok([low, high]),
            _ => Err(entry.expected("[least, greatest]")),
        };
        let control = Self {
            targets: table.get("sets").map_or(Ok(Vec::new()), |sets| {
                targets(&Entry { key: entry.key, ..sets.clone() })
            })?,
            value: table.get("value").cloned(),
            unit: text("unit")?,
            range: table.get("range").map(range).transpose()?,
            choices: table.get("choices").map_or(Ok(Vec::new()), choices)?,
            help: text("help")?,
            entry,
        };
        control.value.iter().try_for_each(|value| control.check(value))?;
        Ok(control)
    }

    pub fn name(&self) -> &'a str {
        self.entry.key
    }

    /// Refuses a value outside its range or its choices.
    pub(crate) fn check(&self, given: &Entry) -> Result<()> {
        let given = Entry { key: self.name(), ..given.clone() };
        if !self.choices.is_empty() {
            let choice = given.text(&format!("one of: {}", self.choices.join(", ")))?;
            if !self.choices.contains(&choice) {
                let help = suggest(choice, self.choices.iter().copied());
                return Err(given
                    .at
                    .error(format!("`{}` cannot be `{choice}`", self.name()), help));
            }
        } else if self.range.is_some() || self.value.is_some() {
            crate::argument::check_unit(&given, self.unit)?;
            let wanted = match self.range.map(|ends| ends.map(show_number)) {
                Some([low, high]) if self.unit == "m" => format!(
                    "a length from {low} to {high} metres, with no unit or with km, mi or ft"
                ),
                Some([low, high]) => format!("a number from {low} to {high}, with no unit"),
                None => "a number".into(),
            };
            let number =
                given.item.as_value().and_then(as_number).ok_or_else(|| given.expected(&wanted))?;
            in_range(number, self.name(), &given.at, self.range.map(Into::into))?;
        }
        Ok(())
    }

    /// What the recipe says it is. `table` finds a node's entries.
    pub fn written(&self, table: impl Fn(&str) -> Option<Table<'a>>) -> Option<Entry<'a>> {
        let of_target = |&(node, key): &(&str, &str)| table(node)?.get(key).cloned();
        self.value.clone().or_else(|| self.targets.first().and_then(of_target))
    }
}

fn targets<'a>(sets: &Entry<'a>) -> Result<Vec<(&'a str, &'a str)>> {
    let texts = match sets.item.as_array() {
        Some(list) => list.iter().map(Value::as_str).collect(),
        None => vec![sets.item.as_str()],
    };
    let target = |text: Option<&'a str>| {
        text.and_then(|text| text.split_once('.'))
            .filter(|(_, key)| *key != "op")
            .ok_or_else(|| sets.expected("\"NODE.PARAM\", or a list of those"))
    };
    texts.into_iter().map(target).collect()
}

/// What the controls of one recipe are to its formulas. One that holds no number has `None`.
#[derive(Clone, Default)]
pub(crate) struct Constants<'a>(pub Vec<(&'a str, Option<f64>)>);

impl Constants<'_> {
    /// The number of a written value. Of a width and a height, that is the width.
    pub fn number_of(item: &Item) -> Option<f64> {
        let value = item.as_value()?;
        as_number(value.as_array().and_then(|list| list.get(0)).unwrap_or(value))
    }

    /// `None` if no control has this name.
    pub fn step(&self, name: &str, at: &Origin) -> Option<Result<Step>> {
        let (_, number) = self.0.iter().find(|(own, _)| *own == name)?;
        let help = "write a number for the parameter that it sets";
        let missing = || at.error(format!("the control `{name}` holds no number"), help);
        Some(number.map(|number| Step::Number(number as f32)).ok_or_else(missing))
    }

    /// The entry's value with each formula of controls worked out, if it holds any.
    pub fn worked_out(&self, entry: &Entry, is_whole: bool) -> Result<Option<Item>> {
        let Some(mut value) = entry.item.as_value().cloned() else { return Ok(None) };
        let is_changed = self.work_out(&mut value, &entry.at, is_whole)?;
        Ok(is_changed.then_some(Item::Value(value)))
    }

    fn work_out(&self, value: &mut Value, at: &Origin, is_whole: bool) -> Result<bool> {
        if let Some(list) = value.as_array_mut() {
            return list
                .iter_mut()
                .try_fold(false, |any, item| Ok(self.work_out(item, at, is_whole)? | any));
        }
        let Some(text) = value.as_str() else { return Ok(false) };
        let names_control = Cell::new(false);
        let lookup = |name: &str, at: &Origin| {
            let step = self.step(name, at);
            names_control.set(names_control.get() || step.is_some());
            step.unwrap_or_else(|| {
                let message = format!("`{name}` is no control, and this parameter takes one number for the whole world");
                Err(at.error(message, suggest(name, self.0.iter().map(|(own, _)| *own))))
            })
        };
        let parsed = formula::parse(text, at, &lookup);
        // Other text is refused by whatever wanted a number.
        if !names_control.get() {
            return Ok(false);
        }
        let [Step::Number(number)] = parsed?.0[..] else { return Ok(false) };
        // By way of its shortest digits, so that 0.1 stays 0.1.
        let number: f64 = number.to_string().parse().expect("a number reads back");
        *value = if is_whole { number.round() } else { number }.into();
        Ok(true)
    }
}
