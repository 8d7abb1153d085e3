//! A node's declaration, as data. Validation, help and the reference all read it.

use crate::{Args, Context, FileKinds, Type, Value};
use landwright_core::Result;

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
pub enum Kind {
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
    /// A table of drawn things, by name.
    Features,
    /// A table of biomes, by name.
    Table,
    /// A list of names, or one text with commas.
    Names,
    /// One line of text, which is shown to people.
    Line,
    /// A table of edits by id, which may make these changes.
    Edits(&'static [&'static str]),
    /// A path.
    File,
    /// A path, a folder, or a list of them.
    Files(FileKinds),
    /// Another node's output. A field may also be a number or a formula.
    Input(Type),
}

impl Kind {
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
            Self::Features => "features",
            Self::Table => "table",
            Self::Line => "text",
            Self::Names => "names",
            Self::Edits(_) => "edits",
            Self::File => "file",
            Self::Files(_) => "files",
            Self::NumberOr(_) => "number or choice",
            Self::Input(kind) => kind.name(),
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
            Self::Edits(keys) => format!("a table for each id, with any of {}", keys.join(", ")),
            Self::Features => "a table for each feature, under its name".into(),
            Self::Table => "a table for each biome, under its name".into(),
            Self::File => "a path, relative to the recipe".into(),
            Self::Files(_) => "a path or a list of paths, relative to the recipe".into(),
            Self::NumberOr(names) => format!("a number, or one of {}", names.join(", ")),
            Self::Input(Type::Field) => "a number, a node or a formula".into(),
            Self::Input(other) => format!("a node that gives {}", other.name()),
        }
    }
}

/// One key of a node's table.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: &'static str,
    pub doc: &'static str,
    pub kind: Kind,
    /// Whether it may be left out without a default.
    pub is_optional: bool,
    /// As TOML.
    pub default: Option<&'static str>,
    pub unit: &'static str,
    pub usual: Option<(f64, f64)>,
    /// A number outside this is refused, and a field is clamped to it.
    pub hard: Option<(f64, f64)>,
}

impl Param {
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
        Self { kind: Kind::Files(kinds), ..self }
    }

    /// For edits: the changes that they may make.
    #[must_use]
    pub fn changes(self, keys: &'static [&'static str]) -> Self {
        Self { kind: Kind::Edits(keys), ..self }
    }

    /// For text that goes into pictures and tables.
    #[must_use]
    pub fn one_line(self) -> Self {
        Self { kind: Kind::Line, ..self }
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
    pub rehearse: fn(&mut Args, &Context) -> Result<()>,
    pub build: fn(&mut Args, &Context) -> Result<Vec<Value>>,
}
