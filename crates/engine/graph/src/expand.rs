//! Lists a recipe's nodes, and puts in the place of each `recipe` node the nodes of that recipe.

use crate::controls::{Constants, Control, RECIPE_KEYS};
use crate::document::{Entry, Table};
use crate::graph::{Files, Link};
use crate::inputs::portable;
use crate::{
    FileKinds, InputFile, Need, NodeSpec, Param, ParamKind, Reach, Recipe, Resolver, settings,
};
use landwright_core::{Result, suggest};
use std::cell::RefCell;
use std::sync::Arc;
use typed_arena::Arena;

const OP: &str = "recipe";
const MAX_NODES: usize = 2000;
const MAX_NESTING: usize = 16;

/// The tables of a recipe's file. One that is used as a node gives only its nodes and outputs.
const TABLES: [&str; 13] = [
    "format",
    // Release 0.1 took this key, which selects nothing.
    "edition",
    "seed",
    "world",
    "nodes",
    "outputs",
    "parameters",
    "recipes",
    "formats",
    "export",
    "build",
    "layout",
    "sites",
];

/// The declaration of `recipe`, which is never built.
pub fn recipe_spec() -> NodeSpec {
    let param = |name, kind, doc| Param { doc, is_optional: true, ..Param::new(name, kind) };
    let params = vec![
        param("path", ParamKind::File, "The recipe's file."),
        param("name", ParamKind::Text, "Or the name of one under `[recipes]` in this file."),
        param(
            "salt",
            ParamKind::Salt,
            "Salts every node of the recipe. Left out, it is this node's name, so that each use differs.",
        ),
    ];
    NodeSpec {
        op: OP,
        doc: "Another recipe, used as one node.\n\n\
              It also takes the keys under that recipe's `[parameters]`, and gives what is under its `[outputs]`.\n\
              Its nodes run in this world, with this seed. See docs/recipes.md.\n",
        reach: Reach::Point,
        params,
        outputs: Vec::new(),
        example: r#"
            [recipes.range.parameters]
            size = "crests.amplitude"
            at = "area.center"

            [recipes.range.nodes]
            crests = { op = "simplex", wavelength = 2500, amplitude = 300, fractal = "ridged" }
            area = { op = "mask", radius = 3000, falloff = 1 }
            land = { op = "expr", expr = "(crests + 400) * area" }

            [recipes.range.outputs]
            height = "land"

            [nodes]
            west = { op = "recipe", name = "range", at = [2800, 5200] }
            east = { op = "recipe", name = "range", at = [5400, 3000], size = 150 }
            both = { op = "expr", expr = "west + east + 10" }

            [outputs]
            height = "both"
        "#,
        memory: |_| Need::default(),
        adjust_frame: |_, _| {},
        rehearse: |_, _| Ok(()),
        build: |_, _| Ok(Vec::new()),
    }
}

/// A node whose op is known.
pub(crate) struct Draft<'a> {
    pub name: &'a str,
    pub scope: usize,
    pub spec: &'static NodeSpec,
    pub table: Table<'a>,
}

/// The outermost recipe, or one use of another.
#[derive(Clone)]
pub(crate) struct Scope<'a> {
    /// The scope of the node that uses it, and that node's name.
    pub user: Option<(usize, &'a str)>,
    /// What goes before its nodes' names, its salts and its paths.
    pub prefix: String,
    pub salt: String,
    folder: String,
    /// The keys that lead to it, if it stands in the outermost file.
    keys: Option<Vec<String>>,
    /// Its own tables, and those of its file.
    pub tables: Table<'a>,
    file: Table<'a>,
    pub constants: Constants<'a>,
}

pub(crate) struct Expansion<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub scopes: Vec<Scope<'a>>,
    /// The outputs of each scope that is used as a node.
    pub exports: Vec<Vec<(&'a str, Link)>>,
    pub files: RefCell<Files>,
    pub specs: &'static [NodeSpec],
    pub is_endless: bool,
    /// The outermost `[world]`, with its overrides.
    world: Table<'a>,
    resolver: &'a Resolver,
    parsed: &'a Arena<Recipe>,
}

pub(crate) type NodeTables<'a> = Vec<(&'a str, Table<'a>)>;

/// Refuses a file that is no recipe, and gives its tables.
pub(crate) fn root_of(recipe: &Recipe) -> Result<Table<'_>> {
    let root = recipe.root();
    settings::check_format(&root)?;
    root.allow("a recipe", &TABLES).map(|()| root)
}

impl<'a> Expansion<'a> {
    pub fn new(
        root: &Table<'a>,
        specs: &'static [NodeSpec],
        world: Table<'a>,
        resolver: &'a Resolver,
        parsed: &'a Arena<Recipe>,
    ) -> Self {
        let (prefix, salt, folder) = Default::default();
        let outermost = Scope {
            user: None,
            prefix,
            salt,
            folder,
            keys: Some(Vec::new()),
            tables: root.clone(),
            file: root.clone(),
            constants: Constants::default(),
        };
        Self {
            drafts: Vec::new(),
            scopes: vec![outermost],
            exports: Vec::new(),
            files: RefCell::default(),
            specs,
            is_endless: false,
            world,
            resolver,
            parsed,
        }
    }

    /// Adds the nodes of a scope.
    pub fn add(&mut self, scope: usize, tables: NodeTables<'a>) -> Result<()> {
        for (name, table) in tables {
            if self.drafts.len() + self.scopes.len() > MAX_NODES {
                return Err(table.at.error(
                    "the recipe has too many nodes",
                    format!("use at most {MAX_NODES}, counting those of each recipe that is used"),
                ));
            }
            match op(name, &table, self.specs, self.is_endless)? {
                spec if spec.op == OP => self.expand(scope, name, &table)?,
                spec => self.drafts.push(Draft { name, scope, spec, table }),
            }
        }
        Ok(())
    }

    /// Tells a scope's entries where they stand, and its formulas what its controls are. `given` holds values for those.
    pub fn bind(
        &mut self,
        scope: usize,
        tables: &mut NodeTables<'a>,
        given: &[Entry<'a>],
    ) -> Result<()> {
        for (name, table) in tables.iter_mut() {
            for entry in &mut table.entries {
                let own = ["nodes", name, entry.key].map(String::from);
                (entry.scope, entry.keys) = (
                    scope,
                    self.scopes[scope].keys.as_ref().map(|keys| [&keys[..], &own].concat()),
                );
            }
        }
        let (controls, mut constants) =
            (Control::all(&self.scopes[scope].tables)?, Constants::default());
        let own_world = self.scopes[scope].tables.table("world")?;
        for control in &controls {
            let (name, given) =
                (control.name(), given.iter().rfind(|entry| entry.key == control.name()));
            let worked_out =
                given.map(|entry| self.scopes[entry.scope].constants.worked_out(entry, false));
            let worked_out = worked_out.and_then(Result::ok).flatten();
            if let Some(given) =
                given.filter(|given| given.item.as_str().is_none() || control.targets.is_empty())
            {
                control.check(&Entry {
                    item: worked_out.as_ref().unwrap_or(given.item),
                    ..given.clone()
                })?;
            }
            for &(node, key) in control.targets.iter().filter(|(node, _)| *node != "world") {
                let Some(index) = tables.iter().position(|(own, _)| *own == node) else {
                    let help = suggest(node, tables.iter().map(|(name, _)| *name));
                    return Err(control.entry.at.error(format!("there is no node `{node}`"), help));
                };
                given
                    .into_iter()
                    .for_each(|value| tables[index].1.set(Entry { key, ..value.clone() }));
            }
            if control.value.is_some() && tables.iter().any(|(node, _)| *node == name) {
                let message = format!("`{name}` names both a control and a node");
                return Err(control.entry.key_at.error(message, "rename one of them"));
            }
            let of_node = |node: &str| {
                tables.iter().find(|(own, _)| *own == node).map(|(_, table)| table.clone())
            };
            // A recipe that is used as a node runs in the outer world, where that has a say.
            let written = [&self.world, &own_world].into_iter().find_map(|world| {
                control.written(
                    |node| if node == "world" { Some(world.clone()) } else { of_node(node) },
                )
            });
            let item = worked_out.as_ref().or(given.or(written.as_ref()).map(|entry| entry.item));
            constants.0.push((name, item.and_then(Constants::number_of)));
        }
        self.scopes[scope].constants = constants;
        Ok(())
    }

    /// Reads the file that an entry names, from the folder of the recipe that it was written in.
    pub fn open(&self, entry: &Entry, path: &str) -> Result<Arc<InputFile>> {
        let open = || {
            let path = joined(&self.scopes[entry.scope].folder, &portable(path)?);
            let known = self
                .files
                .borrow()
                .iter()
                .flat_map(|(_, files)| files.iter())
                .find(|file| file.path == path)
                .cloned();
            known
                .map_or_else(|| InputFile::open(&path, Vec::new(), self.resolver).map(Arc::new), Ok)
        };
        let file = open().map_err(|error| error.at(entry.at.location()))?;
        self.files.borrow_mut().push((entry.keys.clone(), [file.clone()].into()));
        Ok(file)
    }

    /// The same for a path, a folder or a list of them.
    pub fn open_all(&self, entry: &Entry, kinds: FileKinds) -> Result<Arc<[Arc<InputFile>]>> {
        let listed =
            entry.item.as_array().and_then(|list| list.iter().map(|path| path.as_str()).collect());
        let paths: Vec<&str> = listed.map_or_else(
            || entry.text(&ParamKind::Files(kinds).describe()).map(|path| vec![path]),
            Ok,
        )?;
        let open = || {
            let folder = &self.scopes[entry.scope].folder;
            let paths = paths
                .iter()
                .map(|path| Ok(joined(folder, &portable(path)?)))
                .collect::<Result<Vec<_>>>()?;
            InputFile::open_all(&paths, kinds, self.resolver)
        };
        let opened = open().map_err(|error| error.at(entry.at.location()))?;
        self.files.borrow_mut().push((entry.keys.clone(), opened.clone()));
        Ok(opened)
    }

    fn expand(&mut self, outer: usize, name: &'a str, table: &Table<'a>) -> Result<()> {
        if std::iter::successors(Some(outer), |&scope| Some(self.scopes[scope].user?.0)).count()
            > MAX_NESTING
        {
            let help = format!(
                "a recipe cannot use itself, even through others, and they may nest {MAX_NESTING} deep"
            );
            return Err(table.at.error("recipes use each other without end", help));
        }
        let source = match (table.get("path"), table.get("name")) {
            (Some(path), None) => self.in_file(path)?,
            (None, Some(name)) => self.in_table(name)?,
            _ => {
                let help = "give it either a `path` or a `name`";
                return Err(table.at.error(format!("`{name}` must name one recipe"), help));
            }
        };
        let shown = source.tables.table("parameters")?;
        let known: Vec<&str> =
            RECIPE_KEYS.into_iter().chain(shown.entries.iter().map(|entry| entry.key)).collect();
        table.allow("this recipe", &known)?;
        let salt = table.get("salt").map_or(Ok(name.into()), salt_text)?;
        let mut tables = node_tables(&source.tables)?;
        let Scope { prefix, salt: outer_salt, .. } = &self.scopes[outer];
        let (prefix, salt) = (format!("{prefix}{name}/"), format!("{outer_salt}{salt}/"));
        self.scopes.push(Scope { user: Some((outer, name)), prefix, salt, ..source });
        let scope = self.scopes.len() - 1;
        self.bind(scope, &mut tables, &table.entries)?;
        self.add(scope, tables)
    }

    fn in_file(&self, entry: &Entry) -> Result<Scope<'a>> {
        let file = self.open(entry, entry.text("a path, in quotes")?)?;
        let root = root_of(self.parsed.alloc(Recipe::parse(&file.path, &file.bytes()?)?))?;
        let folder =
            file.path[..file.path.rfind(std::path::is_separator).map_or(0, |at| at + 1)].into();
        Ok(Scope { folder, keys: None, tables: root.clone(), file: root, ..self.scopes[0].clone() })
    }

    fn in_table(&self, entry: &Entry) -> Result<Scope<'a>> {
        let (name, home) = (entry.text("a name, in quotes")?, &self.scopes[entry.scope]);
        let recipes = home.file.table("recipes")?;
        let missing = || {
            let help = suggest(name, recipes.entries.iter().map(|entry| entry.key));
            entry.at.error(format!("there is no [recipes.{name}]"), help)
        };
        let tables = recipes.get(name).ok_or_else(missing)?.table()?;
        tables.allow("a recipe within another", &["nodes", "outputs", "parameters"])?;
        Ok(Scope {
            keys: home.keys.as_ref().map(|_| vec!["recipes".into(), name.into()]),
            tables,
            ..home.clone()
        })
    }
}

pub(crate) fn salt_text(entry: &Entry) -> Result<String> {
    match entry.item.as_integer() {
        Some(number) => Ok(number.to_string()),
        None => entry.text(&ParamKind::Salt.describe()).map(String::from),
    }
}

/// `path` from `folder`, which is empty or ends in a separator.
fn joined(mut folder: &str, mut path: &str) -> String {
    if std::path::Path::new(path).is_absolute() {
        return path.into();
    }
    while let Some(rest) =
        path.strip_prefix("../").filter(|_| folder.len() > 1 && !folder.ends_with("./"))
    {
        (folder, path) = (
            &folder[..folder[..folder.len() - 1]
                .rfind(std::path::is_separator)
                .map_or(0, |at| at + 1)],
            rest,
        );
    }
    format!("{folder}{path}")
}

/// Names become parts of file names, so they hold nothing that could leave a folder.
pub fn check_name(entry: &Entry, what: &str) -> Result<()> {
    let is_plain = entry.key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    if is_plain && (1..=64).contains(&entry.key.len()) && !entry.key.starts_with('-') {
        return Ok(());
    }
    let help = "use up to 64 letters, digits, `_` and `-`, with no folder, dot or space";
    Err(entry.key_at.error(format!("`{}` cannot be the name of {what}", entry.key), help))
}

pub(crate) fn node_tables<'a>(recipe: &Table<'a>) -> Result<NodeTables<'a>> {
    let nodes = recipe.table("nodes")?;
    if let Some(extra) = nodes.entries.get(MAX_NODES) {
        return Err(extra
            .key_at
            .error("the recipe has too many nodes", format!("use at most {MAX_NODES}")));
    }
    let table = |entry: &Entry<'a>| {
        check_name(entry, "a node")?;
        if entry.key == "world" {
            return Err(entry
                .key_at
                .error("`world` names the [world] table", "give this node another name"));
        }
        Ok((entry.key, entry.table()?))
    };
    nodes.entries.iter().map(table).collect()
}

fn op(
    name: &str,
    table: &Table,
    specs: &'static [NodeSpec],
    is_endless: bool,
) -> Result<&'static NodeSpec> {
    let Some(entry) = table.get("op") else {
        let help = "to change a node, use its name in the recipe; a new one needs a line such as `op = \"perlin\"`, and `landwright nodes` lists them";
        return Err(table.at.error(format!("node `{name}` has no `op`"), help));
    };
    let op = entry.text("the name of an op, in quotes")?;
    let Some(spec) = specs.iter().find(|spec| spec.op == op) else {
        let help = suggest(op, specs.iter().map(|spec| spec.op));
        return Err(entry.at.error(format!("there is no op `{op}`"), help));
    };
    match spec.reach {
        Reach::Global(instead) if is_endless => Err(entry
            .at
            .error(format!("`{op}` needs the whole world, and this one is endless"), instead)),
        _ => Ok(spec),
    }
}
