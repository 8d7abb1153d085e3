//! Checks a recipe against the nodes' declarations.

use crate::argument::{as_number, in_range, plain};
use crate::document::{Entry, Origin, Table};
use crate::formula::{self, Formula, Step};
use crate::graph::{Input, Link, Node, Setting};
use crate::{
    Arg, Graph, InputFile, Kind, NodeSpec, Output, Param, Reach, Recipe, Resolver, Type, settings,
};
use landwright_core::{Result, hash, suggest};
use std::sync::Arc;
use toml_edit::Item;

const MAX_NODES: usize = 2000;
const MAX_OUTPUTS: usize = 256;

/// What a formula can name besides nodes, which come first.
const VARIABLES: [(&str, Step); 5] = [
    ("x", Step::Position(0)),
    ("y", Step::Position(1)),
    ("pi", Step::Number(std::f32::consts::PI)),
    ("world.width", Step::Extent(0)),
    ("world.height", Step::Extent(1)),
];

struct Draft<'a> {
    name: &'a str,
    spec: &'static NodeSpec,
    table: Table<'a>,
}

struct Checker<'a> {
    drafts: Vec<Draft<'a>>,
    seed: u64,
    resolver: &'a Resolver<'a>,
}

impl Graph {
    /// Checks `recipe` and reads the files that it names.
    pub fn check(recipe: &Recipe, specs: &'static [NodeSpec], resolver: &Resolver) -> Result<Self> {
        let root = recipe.root();
        settings::check_versions(&root)?;
        root.allow(
            "a recipe",
            &["format", "edition", "seed", "world", "nodes", "outputs", "build"],
        )?;
        let own_seed = root.get("seed").map(settings::seed).transpose()?;
        let seed = recipe.seed.or(own_seed).unwrap_or(0);

        let (mut world, mut tables) = (root.table("world")?, node_tables(&root.table("nodes")?)?);
        for (name, entry) in recipe.overrides() {
            match tables.iter().position(|(node, _)| *node == name) {
                Some(index) => tables[index].1.set(entry),
                None if name == "world" => world.set(entry),
                None => {
                    let help = suggest(name, tables.iter().map(|(node, _)| *node));
                    return Err(entry.at.error(format!("there is no node `{name}`"), help));
                }
            }
        }
        let (world, build) = (settings::world(&world)?, root.table("build")?);
        let draft = |(name, table)| {
            Ok(Draft { name, spec: op(name, &table, specs, world.is_endless)?, table })
        };
        let drafts = tables.into_iter().map(draft).collect::<Result<_>>()?;
        let checker = Checker { drafts, seed, resolver };
        let graph = Self {
            nodes: checker.drafts.iter().map(|draft| checker.node(draft)).collect::<Result<_>>()?,
            outputs: checker.outputs(&root.table("outputs")?)?,
            build: settings::build(&build)?,
            seed,
            world,
        };
        graph.order(0..graph.nodes.len())?;
        crate::inputs::verify(graph.files().map(|(_, _, file)| file), &build.table("inputs")?)?;
        Ok(graph)
    }
}

/// Names become parts of file names, so they hold nothing that could leave a folder.
fn check_name(entry: &Entry, what: &str) -> Result<()> {
    let is_plain = entry.key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    if is_plain && (1..=64).contains(&entry.key.len()) && !entry.key.starts_with('-') {
        return Ok(());
    }
    let help = "use up to 64 letters, digits, `_` and `-`, with no folder, dot or space";
    Err(entry.key_at.error(format!("`{}` cannot be the name of {what}", entry.key), help))
}

fn node_tables<'a>(nodes: &Table<'a>) -> Result<Vec<(&'a str, Table<'a>)>> {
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
        return Err(table.at.error(
            format!("node `{name}` has no `op`"),
            "add a line such as `op = \"perlin\"`; `landwright nodes` lists them",
        ));
    };
    let op = entry.text("the name of an op, in quotes")?;
    let Some(spec) = specs.iter().find(|spec| spec.op == op) else {
        return Err(entry.at.error(
            format!("there is no op `{op}`"),
            suggest(op, specs.iter().map(|spec| spec.op)),
        ));
    };
    match spec.reach {
        Reach::Global(instead) if is_endless => Err(entry
            .at
            .error(format!("`{op}` needs the whole world, and this one is endless"), instead)),
        _ => Ok(spec),
    }
}

impl Checker<'_> {
    fn node(&self, Draft { name, spec, table }: &Draft) -> Result<Node> {
        let known: Vec<&str> = spec.params.iter().map(|param| param.name).chain(["op"]).collect();
        table.allow(&format!("`{}`", spec.op), &known)?;
        let mut settings = Vec::new();
        for param in &spec.params {
            let fallback = match param.kind {
                Kind::Salt => Some(toml_edit::value(*name)),
                _ => param.default.and_then(|default| default.parse().ok()).map(Item::Value),
            };
            let at = Origin::Named(format!("the default of {name}.{}", param.name));
            let fallback = fallback.as_ref().map(|item| Entry {
                key: param.name,
                key_at: at.clone(),
                item,
                at,
            });
            match table.get(param.name).or(fallback.as_ref()) {
                Some(entry) => settings.push(Setting {
                    param,
                    input: self.input(entry, param)?,
                    at: entry.at.clone(),
                }),
                None if param.is_optional => {}
                None => {
                    let help = format!("add `{} = ...` with {}", param.name, param.kind.describe());
                    return Err(table
                        .at
                        .error(format!("node `{name}` needs `{}`", param.name), help));
                }
            }
        }
        Ok(Node { name: (*name).into(), spec, settings, at: table.at.clone() })
    }

    fn input(&self, entry: &Entry, param: &Param) -> Result<Input> {
        let text = || entry.text(&param.kind.describe());
        Ok(match param.kind {
            Kind::Input(Type::Field) => Input::Formula(self.formula(entry, param)?),
            Kind::Input(wanted) => Input::Link(self.link(text()?, Some(wanted), &entry.at)?),
            Kind::File(sidecars) => {
                let file = InputFile::open(text()?, sidecars(text()?), self.resolver)
                    .map_err(|error| error.at(entry.at.location()))?;
                Input::Plain(Arg::File(Arc::new(file)))
            }
            Kind::Salt => {
                let salt = entry
                    .item
                    .as_integer()
                    .map_or_else(|| text().map(String::from), |salt| Ok(salt.to_string()))?;
                Input::Plain(Arg::Seed(hash::salted(self.seed, &salt)))
            }
            _ => Input::Plain(plain(entry, param)?),
        })
    }

    fn formula(&self, entry: &Entry, param: &Param) -> Result<Formula> {
        let constant = |number| {
            Ok(Formula(vec![Step::Number(
                in_range(number, param.name, &entry.at, param.hard)? as f32
            )]))
        };
        if let Some(number) = entry.item.as_value().and_then(as_number) {
            return constant(number);
        }
        let lookup = |name: &str, at: &Origin| match VARIABLES
            .iter()
            .find(|(variable, _)| *variable == name)
        {
            Some((_, step)) if self.find(name).is_none() => Ok(step.clone()),
            _ => self.link(name, Some(Type::Field), at).map(Step::Node),
        };
        // A node's whole name may hold `-` or start with a digit, which a formula would misread.
        let text = entry.text(&param.kind.describe())?;
        if self.find(text).is_some()
            && text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
            && text.matches('.').count() < 2
        {
            return Ok(Formula(vec![lookup(text, &entry.at)?]));
        }
        let formula = formula::parse(text, &entry.at, &lookup)?;
        if let [Step::Number(number)] = formula.0[..] {
            constant(number.into())
        } else {
            Ok(formula)
        }
    }

    /// The node that `node` or `node.output` names.
    fn find(&self, reference: &str) -> Option<usize> {
        let name = reference.split_once('.').map_or(reference, |(name, _)| name);
        self.drafts.iter().position(|draft| draft.name == name)
    }

    /// A node's name alone stands for its first output of the wanted type.
    fn link(&self, reference: &str, wanted: Option<Type>, at: &Origin) -> Result<Link> {
        let (name, port) =
            reference.split_once('.').map_or((reference, None), |(name, port)| (name, Some(port)));
        let Some(node) = self.find(reference) else {
            return Err(at.error(
                format!("there is no node `{name}`"),
                suggest(name, self.drafts.iter().map(|draft| draft.name)),
            ));
        };
        let ports = &self.drafts[node].spec.outputs;
        let fitting = ports.iter().position(|port| wanted.is_none_or(|wanted| port.kind == wanted));
        let port = match port {
            None => fitting.unwrap_or(0),
            Some(port) => ports.iter().position(|known| known.name == port).ok_or_else(|| {
                at.error(
                    format!("`{name}` has no output `{port}`"),
                    suggest(port, ports.iter().map(|known| known.name)),
                )
            })?,
        };
        if let Some(wanted) = wanted.filter(|&wanted| wanted != ports[port].kind) {
            let help = match fitting {
                Some(fitting) => format!("write `{name}.{}`", ports[fitting].name),
                None => format!("use {}", Kind::Input(wanted).describe()),
            };
            let message = format!(
                "`{reference}` has the type `{}`, but this input takes `{}`",
                ports[port].kind.name(),
                wanted.name()
            );
            return Err(at.error(message, help));
        }
        Ok(Link { node, port })
    }

    fn outputs(&self, table: &Table) -> Result<Vec<Output>> {
        if !(1..=MAX_OUTPUTS).contains(&table.entries.len()) {
            let help =
                format!("list 1 to {MAX_OUTPUTS} under [outputs], such as `height = \"NODE\"`");
            return Err(table
                .at
                .error(format!("the recipe has {} outputs", table.entries.len()), help));
        }
        let mut outputs: Vec<Output> = Vec::new();
        for entry in &table.entries {
            check_name(entry, "an output")?;
            if outputs.iter().any(|output| output.name.to_lowercase() == entry.key.to_lowercase()) {
                return Err(entry.key_at.error(
                    "two outputs differ only in letter case",
                    "rename one: many disks would keep a single file",
                ));
            }
            let (reference, wanted) = (
                entry.text("the name of a node, in quotes")?,
                (entry.key == "height").then_some(Type::Field),
            );
            let mut link = self.link(reference, wanted, &entry.at)?;
            let ports = &self.drafts[link.node].spec.outputs;
            // `water = "rivers"` means the output of that name.
            if !reference.contains('.') {
                link.port =
                    ports.iter().position(|port| port.name == entry.key).unwrap_or(link.port);
            }
            let kind = ports[link.port].kind;
            if kind == Type::Drainage {
                return Err(entry.at.error(
                    "a drainage cannot be written to a file",
                    "name a field, an image or paths, such as its `area`",
                ));
            }
            outputs.push(Output { name: entry.key.into(), kind, link });
        }
        Ok(outputs)
    }
}
