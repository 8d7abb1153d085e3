//! A recipe's text with the overrides on it, and the recipe as built.

use crate::argument::{as_number, pair};
use crate::controls::Control;
use crate::document::{Entry, Origin, Source, Table};
use landwright_core::limits::{EXTENT_M, MAX_RECIPE_BYTES};
use landwright_core::{Error, Location, Rect, Result, suggest};
use std::sync::Arc;
use toml_edit::{Array, Document, DocumentMut, InlineTable, Item, TableLike, TomlError, Value};

/// The version of the recipe syntax.
pub const FORMAT: i64 = 1;

/// After the name of a control, this leads to its own value.
pub(crate) const OWN_VALUE: &str = ".value";

/// A value that replaces the recipe's own.
#[derive(Clone, Debug)]
pub(crate) struct Override {
    node: String,
    param: String,
    item: Item,
    at: Origin,
}

impl Override {
    /// With the name of the node that it is for, or of a table such as `world`.
    pub fn entry(&self) -> (&str, Entry<'_>) {
        (&self.node, Entry::given(&self.param, &self.item, &self.at))
    }
}

/// Valid TOML that is not yet checked as a recipe.
#[derive(Clone, Debug)]
pub struct Recipe {
    source: Arc<Source>,
    document: Document<String>,
    overrides: Vec<Override>,
    /// Replaces the recipe's own seed.
    pub seed: Option<u64>,
}

/// What a build adds to its recipe, so that the result rebuilds the same bytes.
pub struct AsBuilt<'a> {
    pub seed: u64,
    pub area: Option<[[f64; 2]; 2]>,
    pub size: usize,
    pub window: Option<Rect>,
    pub outputs: &'a [&'a str],
    pub exports: &'a [&'a str],
    /// The keys that lead to each parameter that names files, and their new paths.
    pub paths: Vec<(&'a [String], Vec<String>)>,
    /// The new path and the hash of each of those, and of each file beside them that was read.
    pub hashes: Vec<(String, &'a str)>,
}

impl Recipe {
    /// `name` is what messages call it.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_RECIPE_BYTES {
            let help = format!("use one of at most {} MiB", MAX_RECIPE_BYTES >> 20);
            let error = Error::input("this file is too large to be a recipe", help);
            return Err(error.at(Location::named(name)));
        }
        let text = str::from_utf8(bytes).map_err(|fault| {
            let at = Location::in_text(
                name,
                &String::from_utf8_lossy(bytes),
                fault.valid_up_to()..fault.valid_up_to(),
            );
            Error::input("this file is not UTF-8 text", "save it with the encoding UTF-8").at(at)
        })?;
        let source = Arc::new(Source {
            name: name.into(),
            text: text.trim_start_matches('\u{feff}').into(),
        });
        let document =
            Document::parse(source.text.clone()).map_err(|fault| not_toml(&source, &fault))?;
        Ok(Self { source, document, overrides: Vec::new(), seed: None })
    }

    /// Applies `NODE.PARAM=VALUE` or `CONTROL=VALUE`. The value is TOML, but text needs no quotes, nor a list brackets.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let at = Origin::Named(format!("--set {assignment}"));
        let Some((key, value)) =
            assignment.split_once('=').map(|(key, value)| (key.trim(), value.trim()))
        else {
            let help = "write CONTROL=VALUE or NODE.PARAM=VALUE, such as hills.octaves=6";
            return Err(at.error("this is not an assignment", help));
        };
        let list = || value.contains(',').then(|| format!("[{value}]").parse().ok()).flatten();
        let number = || value.parse::<f64>().ok().map(Value::from);
        let value =
            value.parse().ok().or_else(number).or_else(list).unwrap_or_else(|| value.into());
        let item = Item::Value(value);
        let targets = match key.split_once('.') {
            Some((node, param)) => vec![(node.trim().into(), param.trim().into())],
            None => self.targets_of(&Entry::given(key, &item, &at))?,
        };
        let of_target =
            |(node, param)| Override { node, param, item: item.clone(), at: at.clone() };
        self.overrides.extend(targets.into_iter().map(of_target));
        Ok(())
    }

    /// Checks a control's value, and gives the tables and the keys that it goes into.
    fn targets_of(&self, given: &Entry) -> Result<Vec<(String, String)>> {
        let controls = Control::all(&self.root())?;
        let Some(control) = controls.iter().find(|control| control.name() == given.key) else {
            let help = match controls.is_empty() {
                true => "write NODE.PARAM=VALUE, such as hills.octaves=6".into(),
                false => suggest(given.key, controls.iter().map(Control::name)),
            };
            return Err(given
                .at
                .error(format!("this recipe has no control `{}`", given.key), help));
        };
        control.check(given)?;
        let own = control
            .value
            .iter()
            .map(|_| ("parameters".into(), format!("{}{OWN_VALUE}", given.key)));
        Ok(control
            .targets
            .iter()
            .map(|&(node, key)| (node.into(), key.into()))
            .chain(own)
            .collect())
    }

    /// Whether an assignment's key is one of its controls, or starts with one of its nodes.
    pub fn has_key_of(&self, assignment: &str) -> bool {
        let key = assignment.split('=').next().unwrap_or_default();
        let (table, name) =
            key.split_once('.').map_or(("parameters", key), |(node, _)| ("nodes", node));
        self.root().table(table).is_ok_and(|table| table.get(name.trim()).is_some())
    }

    /// Puts a node with these keys in the place of one, or beside the others.
    pub fn replace(&mut self, node: &str, keys: InlineTable) -> Result<()> {
        let mut document = self.document.clone().into_mut();
        let nodes = document.entry("nodes").or_insert_with(toml_edit::table).as_table_like_mut();
        nodes.into_iter().for_each(|nodes| {
            drop((nodes.remove(node), nodes.insert(node, Item::Value(keys.clone().into()))))
        });
        let Self { source, document, .. } =
            Self::parse(&self.source.name, document.to_string().as_bytes())?;
        (self.source, self.document) = (source, document);
        Ok(())
    }

    /// A table beside the nodes, with the overrides that are not for a node of its name.
    pub fn table(&self, name: &str) -> Result<Table<'_>> {
        let (mut table, nodes) = (self.root().table(name)?, self.root().table("nodes")?);
        let own = self.overrides().filter(|(owner, _)| *owner == name && nodes.get(name).is_none());
        own.for_each(|(_, entry)| table.set(entry));
        Ok(table)
    }

    pub fn root(&self) -> Table<'_> {
        Table::new(self.document.as_table(), Origin::Text(self.source.clone(), 0..0))
    }

    pub(crate) fn overrides(&self) -> impl Iterator<Item = (&str, Entry<'_>)> {
        self.overrides.iter().map(Override::entry)
    }

    /// Where overrides make the world narrower and say nothing of its margin: one that shrinks that in step.
    /// Lattices count their cells across the width, so the margin would otherwise cost ever more of them.
    pub(crate) fn shrunk_margin(&self) -> Option<Override> {
        let given =
            |key| self.overrides.iter().rfind(|set| set.node == "world" && set.param == key);
        let extent = given("extent").filter(|_| given("margin").is_none())?;
        let own = self.root().table("world").ok()?;
        let margin_m = as_number(own.get("margin")?.item.as_value()?)?;
        let width_m = |entry: &Entry| Some(pair(entry, Some(EXTENT_M)).ok()?[0]);
        let share = width_m(&extent.entry().1)? / width_m(own.get("extent")?)?;
        // Whole millimetres read well in the recipe as built.
        let item = toml_edit::value((1000.0 * share * margin_m).floor() / 1000.0);
        (share < 1.0 && margin_m > 0.0).then(|| Override {
            param: "margin".into(),
            item,
            ..extent.clone()
        })
    }

    /// A checked recipe with its overrides and its seed written in. Comments stay.
    pub fn settled(&self, seed: u64) -> DocumentMut {
        let mut document: DocumentMut = self.document.clone().into_mut();
        let seed = i64::try_from(seed).map_or_else(|_| seed.to_string().into(), Value::from);
        put(document.as_table_mut(), "seed", seed);
        let margin = self.shrunk_margin();
        let overrides = self
            .overrides
            .iter()
            .chain(&margin)
            .filter_map(|set| Some((&*set.node, &*set.param, set.item.as_value()?.clone())));
        for (node, param, value) in overrides {
            let is_node = document.get("nodes").is_some_and(|nodes| nodes.get(node).is_some());
            let mut keys = if is_node {
                vec!["nodes", node, param]
            } else {
                [node].into_iter().chain(param.split('.')).collect()
            };
            let param = keys.pop().unwrap_or(param);
            let owner = keys
                .iter()
                .try_fold(document.as_table_mut() as &mut dyn TableLike, |table, key| {
                    table.entry(key).or_insert_with(inline_table).as_table_like_mut()
                });
            owner.into_iter().for_each(|table| put(table, param, value.clone()));
        }
        document
    }

    /// Its text, with `built` written in too.
    pub fn as_built(&self, built: &AsBuilt) -> String {
        let mut document = self.settled(built.seed);
        for (keys, paths) in &built.paths {
            let path = if let [path] = &paths[..] { path.into() } else { Value::from_iter(paths) };
            let Some((param, tables)) = keys.split_last() else { continue };
            let owner = tables.iter().fold(document.as_item_mut(), |item, key| &mut item[key]);
            owner.as_table_like_mut().into_iter().for_each(|table| put(table, param, path.clone()));
        }

        let mut build = toml_edit::Table::new();
        build["version"] = toml_edit::value(env!("CARGO_PKG_VERSION"));
        if let Some(corners) = built.area {
            build["area"] = toml_edit::value(Array::from_iter(corners.map(Array::from_iter)));
        }
        build["size"] = toml_edit::value(built.size as i64);
        if let Some(Rect { x, y, width, height }) = built.window {
            build["window"] =
                toml_edit::value(Array::from_iter([x, y, width as i64, height as i64]));
        }
        build["outputs"] = toml_edit::value(Array::from_iter(built.outputs.iter().copied()));
        if !built.exports.is_empty() {
            build["exports"] = toml_edit::value(Array::from_iter(built.exports.iter().copied()));
        }
        if !built.hashes.is_empty() {
            build["inputs"] =
                Item::Table(built.hashes.iter().map(|(path, hash)| (path, *hash)).collect());
        }
        document.remove("build");
        let mut tail = DocumentMut::new();
        tail["build"] = Item::Table(build);
        format!("{}\n\n{tail}", document.to_string().trim_end())
    }
}

fn not_toml(source: &Arc<Source>, fault: &TomlError) -> Error {
    let span = fault.span().unwrap_or_default();
    // Text that is pasted from a web page brings these, and an excerpt cannot show them.
    let is_unseen = |c: &char| (c.is_whitespace() && !c.is_ascii()) || *c == '\u{200b}';
    let before = source
        .text
        .get(..span.end.max(span.start))
        .unwrap_or_default()
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let has_backslash = before.split_once('"').is_some_and(|(_, quoted)| quoted.contains('\\'));
    let help = match source.text.get(span.clone()).unwrap_or_default().chars().find(is_unseen) {
        Some(c) => format!("replace the invisible U+{:04X} here with a plain space", u32::from(c)),
        None if has_backslash => crate::inputs::BACKSLASH.into(),
        None => "this file is TOML: `key = value` under [tables], each key once, with a point in \
                 decimals, and \"straight quotes\" around text and around a seed of 19 digits or more"
            .into(),
    };
    Origin::Text(source.clone(), span).error(fault.message().trim(), help)
}

/// It can stand within a table of either kind.
fn inline_table() -> Item {
    Item::Value(InlineTable::new().into())
}

/// Sets a value and keeps the comment beside the old one.
fn put(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}
