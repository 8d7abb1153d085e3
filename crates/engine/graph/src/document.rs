//! A parsed recipe as entries that remember where they were written.

use landwright_core::{Error, Location, Result, suggest};
use std::ops::Range;
use std::sync::Arc;
use toml_edit::{Item, TableLike};

/// A recipe's text and its name in messages.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// Where something was written.
#[derive(Clone, Debug)]
pub enum Origin {
    Text(Arc<Source>, Range<usize>),
    /// An override, or the recipe as a whole.
    Named(String),
}

impl Origin {
    pub fn location(&self) -> Location {
        match self {
            Self::Text(source, span) => Location::in_text(&source.name, &source.text, span.clone()),
            Self::Named(name) => Location::named(name),
        }
    }

    pub fn error(&self, message: impl Into<String>, help: impl Into<String>) -> Error {
        Error::input(message, help).at(self.location())
    }

    /// Places each stretch of the string `text` that was written here, if no escape hides them.
    pub fn inside(&self, text: &str) -> impl Fn(Range<usize>) -> Self + use<> {
        let start = match self {
            Self::Text(source, span) => {
                source.text[span.clone()].find(text).map(|at| span.start + at)
            }
            Self::Named(_) => None,
        };
        let whole = self.clone();
        move |part| whole.moved(start.map(|start| start + part.start..start + part.end))
    }

    /// Another stretch of the same text, or here if there is none.
    pub fn moved(&self, span: Option<Range<usize>>) -> Self {
        match (self, span) {
            (Self::Text(source, _), Some(span)) => Self::Text(source.clone(), span),
            _ => self.clone(),
        }
    }
}

/// A key and its value.
#[derive(Clone)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub key_at: Origin,
    pub item: &'a Item,
    pub at: Origin,
    /// The recipe whose nodes and folder it refers to: 0, or one that is used as a node.
    pub scope: usize,
    /// The keys that lead to it, if it is a node's and stands in the outermost file.
    pub keys: Option<Vec<String>>,
}

impl<'a> Entry<'a> {
    /// One that no file holds.
    pub fn given(key: &'a str, item: &'a Item, at: &Origin) -> Self {
        Self { key, key_at: at.clone(), item, at: at.clone(), scope: 0, keys: None }
    }

    /// An error for a value of the wrong kind.
    pub fn expected(&self, what: &str) -> Error {
        let found = match self.item.type_name() {
            "string" => "text",
            "integer" => "a whole number",
            "float" => "a decimal number",
            "boolean" => "true or false",
            "array" => "this list",
            "datetime" => "a date",
            _ => "a table",
        };
        self.at.error(format!("`{}` cannot be {found}", self.key), format!("write {what}"))
    }

    pub fn text(&self, what: &str) -> Result<&'a str> {
        self.item.as_str().ok_or_else(|| self.expected(what))
    }

    /// The texts of a list, or the parts of one text between its commas.
    pub fn names(&self) -> Option<Vec<&'a str>> {
        match self.item.as_str() {
            Some(text) => Some(text.split(',').map(str::trim).collect()),
            None => self.item.as_array()?.iter().map(toml_edit::Value::as_str).collect(),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        self.item.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn table(&self) -> Result<Table<'a>> {
        let table = self
            .item
            .as_table_like()
            .ok_or_else(|| self.expected("a table, with its name in [brackets]"))?;
        Ok(Table::new(table, self.key_at.clone()))
    }
}

/// The entries of one table, in the order written.
#[derive(Clone)]
pub struct Table<'a> {
    pub entries: Vec<Entry<'a>>,
    pub at: Origin,
}

impl<'a> Table<'a> {
    pub fn new(table: &'a dyn TableLike, at: Origin) -> Self {
        let entry = |(key, item): (&'a str, &'a Item)| {
            let key_at = at.moved(table.key(key).and_then(toml_edit::Key::span));
            Entry { key, at: key_at.moved(item.span()), key_at, item, scope: 0, keys: None }
        };
        Self { entries: table.iter().map(entry).collect(), at }
    }

    pub fn get(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    /// The table under `key`, or an empty one.
    pub fn table(&self, key: &str) -> Result<Self> {
        self.get(key)
            .map_or_else(|| Ok(Self { entries: Vec::new(), at: self.at.clone() }), Entry::table)
    }

    pub fn set(&mut self, entry: Entry<'a>) {
        self.entries.retain(|old| old.key != entry.key);
        self.entries.push(entry);
    }

    /// Refuses a key that is not `known`. `owner` is what the table is, for the message.
    pub fn allow(&self, owner: &str, known: &[&str]) -> Result<()> {
        match self.entries.iter().find(|entry| !known.contains(&entry.key)) {
            Some(Entry { key, key_at, .. }) => Err(key_at
                .error(format!("{owner} has no key `{key}`"), suggest(key, known.iter().copied()))),
            None => Ok(()),
        }
    }
}
