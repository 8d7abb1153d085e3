//! A node's declaration, as data. Validation, help and the reference all read it.

use crate::document::Entry;
use crate::{Args, Context, FileKinds, Frame, Need, Outline, Type, Value};
use landwright_core::Result;
use std::any::Any;
use std::sync::Arc;

/// How far from a sample a node looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It depends on position alone, and is fused with its neighbours.
    Point,
    /// It needs a halo, which the planner provides.
    Local,
    /// It runs once over the whole world, on a lattice that the recipe fixes.
    /// An endless world has no whole; this says what to do there instead.
    Global(&'static str),
    /// As `Global`, but in an endless world it runs once for each region.
    Regional,
    /// As `Regional`, but where the world is a region of a planet, it and the nodes after it run on that
    /// region's flat map. All others run on the whole planet.
    Flat,
    /// It reads a file, which sets the world's extent if the recipe does not.
    File,
}

/// What a parameter takes.
#[derive(Clone, Copy, Debug)]
pub enum ParamKind {
    Number,
    Integer,
    Flag,
    /// Any text or whole number, from which the node's random numbers derive.
    Salt,
    Choice(&'static [&'static str]),
    /// A number, or one of these names.
    NumberOr(&'static [&'static str]),
    /// Two numbers, or one for both.
    Pair,
    /// A list of pairs of numbers.
    Points,
    /// A list of a number and a colour.
    Colours,
    Colour,
    Text,
    /// A list of names, or one text with commas.
    Names,
    /// One line of text, which is shown to people.
    Line,
    Tables(TableKind),
    /// A path.
    File,
    /// A path, a folder, or a list of them.
    Files(FileKinds),
    /// Another node's output. A field may also be a number or a formula.
    Input(Type),
    /// A node that supplies whichever of these inputs are left out: its own output or input of that name.
    Bundle(&'static [&'static str]),
}

/// A parameter that holds a table for each of some things, and that a layer above the engine reads.
#[derive(Clone, Copy, Debug)]
pub struct TableKind {
    pub name: &'static str,
    /// What to write. The `keys` follow it.
    pub description: &'static str,
    /// Those that each table may have, where that depends on the node.
    pub keys: &'static [&'static str],
    pub read: fn(&Entry, keys: &[&str]) -> Result<Tables>,
}

/// What a [`TableKind`] has read.
#[derive(Clone)]
pub struct Tables {
    pub contents: Arc<dyn Any + Send + Sync>,
    /// All in them that a node's outputs can depend on.
    pub fingerprint: String,
}

impl ParamKind {
    /// The names that it takes.
    pub fn choices(self) -> &'static [&'static str] {
        if let Self::Choice(names) | Self::NumberOr(names) = self { names } else { &[] }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Integer => "integer",
            Self::Flag => "flag",
            Self::Salt => "salt",
            Self::Choice(_) => "choice",
            Self::Pair => "pair",
            Self::Points => "points",
            Self::Colours => "colors",
            Self::Colour => "color",
            Self::Text => "text",
            Self::Line => "text",
            Self::Names => "names",
            Self::Tables(kind) => kind.name,
            Self::File => "file",
            Self::Files(_) => "files",
            Self::NumberOr(_) => "number or choice",
            Self::Input(kind) => kind.name,
            Self::Bundle(_) => "node",
        }
    }

    /// What to write, for messages and the reference.
    pub fn describe(self) -> String {
        match self {
            Self::Number => "a number".into(),
            Self::Integer => "a whole number".into(),
            Self::Flag => "true or false".into(),
            Self::Salt => "text or a whole number".into(),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            Self::Pair => "[a, b], or one number for both".into(),
            Self::Points => "a list of [number, number]".into(),
            Self::Colours => "a list of [number, \"#rrggbb\"]".into(),
            Self::Colour => "\"#rrggbb\"".into(),
            Self::Text | Self::Line => "text".into(),
            Self::Names => "a list of names".into(),
            Self::Tables(kind) => format!("{}{}", kind.description, kind.keys.join(", ")),
            Self::File => "a path, relative to the recipe".into(),
            Self::Files(_) => "a path or a list of paths, relative to the recipe".into(),
            Self::NumberOr(names) => format!("a number, or one of {}", names.join(", ")),
            Self::Bundle(_) => "the name of a node".into(),
            Self::Input(kind) => describe_input(kind.name),
        }
    }
}

/// What to write for an input of a type.
pub(crate) fn describe_input(kind: &str) -> String {
    match kind {
        Type::FIELD => "a number, a node or a formula".into(),
        other => format!("a node that gives {other}"),
    }
}

/// One key of a node's table.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: &'static str,
    pub doc: &'static str,
    pub kind: ParamKind,
    /// Whether it may be left out without a default.
    pub is_optional: bool,
    /// As TOML.
    pub default: Option<&'static str>,
    pub unit: &'static str,
    pub usual: Option<(f64, f64)>,
    /// A number outside this is refused, and a field is clamped to it.
    pub hard: Option<(f64, f64)>,
    /// Whether, in a region of a planet, this input is built on the whole planet.
    pub is_planets: bool,
}

impl Param {
    /// One that is required, and has no limits.
    pub fn new(name: &'static str, kind: ParamKind) -> Self {
        Self {
            name,
            doc: "",
            kind,
            is_optional: false,
            default: None,
            unit: "",
            usual: None,
            hard: None,
            is_planets: false,
        }
    }

    #[must_use]
    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    #[must_use]
    pub fn usual(self, low: impl Into<f64>, high: impl Into<f64>) -> Self {
        Self { usual: Some((low.into(), high.into())), ..self }
    }

    #[must_use]
    pub fn hard(self, low: impl Into<f64>, high: impl Into<f64>) -> Self {
        Self { hard: Some((low.into(), high.into())), ..self }
    }

    /// For files: which it takes from a folder, and which beside them belong to them.
    #[must_use]
    pub fn of_kinds(self, kinds: FileKinds) -> Self {
        Self { kind: ParamKind::Files(kinds), ..self }
    }

    /// For tables: the keys that each may have.
    #[must_use]
    pub fn with_keys(mut self, keys: &'static [&'static str]) -> Self {
        if let ParamKind::Tables(kind) = &mut self.kind {
            kind.keys = keys;
        }
        self
    }

    #[must_use]
    pub fn on_planet(self) -> Self {
        Self { is_planets: true, ..self }
    }

    /// For text that goes into pictures and tables.
    #[must_use]
    pub fn one_line(self) -> Self {
        Self { kind: ParamKind::Line, ..self }
    }

    pub(crate) fn default_item(&self) -> Option<toml_edit::Item> {
        self.default.and_then(|default| default.parse().ok()).map(toml_edit::Item::Value)
    }

    pub fn is_required(&self) -> bool {
        self.default.is_none() && !self.is_optional
    }
}

/// One output of a node.
#[derive(Clone, Debug)]
pub struct Port {
    pub name: &'static str,
    pub doc: &'static str,
    pub kind: Type,
}

/// All that is known of one op.
#[derive(Clone, Debug)]
pub struct NodeSpec {
    pub op: &'static str,
    /// Its first paragraph is the summary.
    pub doc: &'static str,
    pub reach: Reach,
    pub params: Vec<Param>,
    pub outputs: Vec<Port>,
    /// The nodes and outputs of a recipe that shows it.
    pub example: &'static str,
    pub memory: fn(&Outline) -> Need,
    /// For a file: what its settings alone say of a world that has its own extent.
    pub adjust_frame: fn(&mut Args, &mut Frame),
    pub rehearse: fn(&mut Args, &Context) -> Result<()>,
    pub build: fn(&mut Args, &Context) -> Result<Vec<Value>>,
}
