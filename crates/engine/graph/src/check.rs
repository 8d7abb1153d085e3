//! Checks a recipe against the nodes' declarations.

use crate::argument::{as_number, in_range, plain};
use crate::document::{Entry, Origin, Table};
use crate::expand::{Draft, Expansion, check_name, node_tables, root_of, salt_text};
use crate::export::is_setting;
use crate::formula::{self, Formula, Step};
use crate::graph::{Input, Node, Setting};
use crate::links::Named;
use crate::links::Reference;
use crate::recipe::{OWN_VALUE, Override};
use crate::{
    Arg, Graph, Implied, InputFiles, NodeSpec, Output, Param, ParamKind, Recipe, Resolver, Type,
    settings,
};
use landwright_core::{Result, hash, suggest};
use std::collections::BTreeMap;
use std::sync::Arc;
use typed_arena::Arena;

const MAX_OUTPUTS: usize = 256;

/// What a formula can name besides nodes, which come first.
const VARIABLES: [(&str, Step); 6] = [
    ("x", Step::Position(0)),
    ("y", Step::Position(1)),
    ("z", Step::Position(2)),
    ("pi", Step::Number(std::f32::consts::PI)),
    ("world.width", Step::Extent(0)),
    ("world.height", Step::Extent(1)),
];

struct Checker<'a> {
    all: Expansion<'a>,
    seed: u64,
}

impl Graph {
    /// Checks `recipe` and reads the files that it names.
    pub fn check(
        recipe: &Recipe,
        (specs, implied): (&'static [NodeSpec], Option<&Implied>),
        resolver: &Resolver,
    ) -> Result<Self> {
        let root = root_of(recipe)?;
        let own_seed = root.get("seed").map(settings::seed).transpose()?;
        let seed = recipe.seed.or(own_seed).unwrap_or(0);

        let (mut world, mut tables) = (root.table("world")?, node_tables(&root)?);
        let export = recipe.table("export")?;
        let (margin, mut controls) = (recipe.shrunk_margin(), Vec::new());
        for (name, entry) in recipe.overrides().chain(margin.iter().map(Override::entry)) {
            match tables.iter().position(|(node, _)| *node == name) {
                Some(index) => tables[index].1.set(entry),
                None if name == "world" => world.set(entry),
                None if name == "parameters" && entry.key.ends_with(OWN_VALUE) => {
                    controls.push(Entry { key: entry.key.trim_end_matches(OWN_VALUE), ..entry });
                }
                None if ["formats", "export"].contains(&name) => {}
                None => {
                    let help = suggest(name, tables.iter().map(|(node, _)| *node));
                    return Err(entry.at.error(format!("there is no node `{name}`"), help));
                }
            }
        }
        let parsed = Arena::new();
        let mut all = Expansion::new(&root, specs, world.clone(), resolver, &parsed);
        all.bind(0, &mut tables, &controls)?;
        let worked_out = world
            .entries
            .iter()
            .map(|entry| all.scopes[0].constants.worked_out(entry, entry.key == "tiles"));
        let worked_out = worked_out.collect::<Result<Vec<_>>>()?;
        let entries = world.entries.iter().zip(&worked_out);
        let entries = entries.map(|(entry, item)| Entry {
            item: item.as_ref().unwrap_or(entry.item),
            ..entry.clone()
        });
        let world = settings::world(&Table { entries: entries.collect(), at: world.at.clone() })?;
        let build = root.table("build")?;
        all.is_endless = world.is_endless;
        all.add(0, tables)?;
        all.export()?;
        let checker = Checker { all, seed };
        let mut graph = Self {
            nodes: checker
                .all
                .drafts
                .iter()
                .map(|draft| checker.node(draft))
                .collect::<Result<_>>()?,
            outputs: checker.outputs(&root.table("outputs")?)?,
            exported: export
                .entries
                .iter()
                .filter(|entry| !is_setting(entry))
                .map(|entry| checker.output(entry))
                .collect::<Result<_>>()?,
            ports: checker.all.own_ports(),
            build: settings::build(&build)?,
            files: checker.all.files.take(),
            implied: None,
            specs,
            seed,
            world,
        };
        graph.implied = implied.and_then(|implied| graph.imply(implied).transpose()).transpose()?;
        share_files(&mut graph.nodes);
        graph.order(0..graph.nodes.len())?;
        crate::inputs::verify(graph.files(), &build.table("inputs")?)?;
        Ok(graph)
    }
}

/// Shows each node that takes files those of the nodes that differ from it in nothing else: they may be tiles of one land.
fn share_files(nodes: &mut [Node]) {
    let mut alike = BTreeMap::<String, Vec<&mut Arc<InputFiles>>>::new();
    for Node { spec, settings, .. } in nodes {
        let (mut rest, mut own) = (spec.op.to_string(), None);
        for Setting { param, input, .. } in settings {
            match input {
                Input::Plain(Arg::Files(files)) => own = Some(files),
                Input::Plain(Arg::Number(number)) => rest += &format!(" {} {number}", param.name),
                Input::Plain(Arg::Points(points)) => rest += &format!(" {} {points:?}", param.name),
                Input::Plain(Arg::Text(text)) => rest += &format!(" {} {text}", param.name),
                _ => {}
            }
        }
        own.into_iter().for_each(|files| alike.entry(rest.clone()).or_default().push(files));
    }
    for all in alike.into_values() {
        let groups = Vec::from_iter(all.iter().map(|files| files.groups[0].clone()));
        for (own, files) in all.into_iter().enumerate() {
            *files = Arc::new(InputFiles { groups: groups.clone(), own });
        }
    }
}

impl Checker<'_> {
    fn node(&self, draft @ Draft { name: own_name, scope, spec, table }: &Draft) -> Result<Node> {
        let name = format!("{}{own_name}", self.all.scopes[*scope].prefix);
        let known: Vec<&str> = spec.params.iter().map(|param| param.name).chain(["op"]).collect();
        table.allow(&format!("`{}`", spec.op), &known)?;
        let mut settings = Vec::new();
        for param in &spec.params {
            if let Some((input, at)) = self.supplied(draft, param)? {
                settings.push(Setting { param, input, at });
                continue;
            }
            let fallback = match param.kind {
                ParamKind::Salt => Some(toml_edit::value(*own_name)),
                _ => param.default_item(),
            };
            let at = Origin::Named(format!("the default of {name}.{}", param.name));
            let fallback = fallback
                .as_ref()
                .map(|item| Entry { scope: *scope, ..Entry::given(param.name, item, &at) });
            match table.get(param.name).or(fallback.as_ref()) {
                Some(_) if matches!(param.kind, ParamKind::Bundle(_)) => {}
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
        let own_salt = table.get("salt").map_or(Ok(own_name.to_string()), salt_text)?;
        let salt = self.all.scopes[*scope].salt.clone() + &own_salt;
        Ok(Node { name, spec, settings, salt, at: table.at.clone() })
    }

    /// What a node's bundle supplies for a parameter that it leaves out.
    fn supplied(&self, draft: &Draft, param: &Param) -> Result<Option<(Input, Origin)>> {
        let bundle = |draft: &Draft| {
            draft.spec.params.iter().find_map(|own| match own.kind {
                ParamKind::Bundle(members) => Some((own.name, members)),
                _ => None,
            })
        };
        let Some(((key, members), ParamKind::Input(kind))) =
            bundle(draft).map(|bundle| (bundle, param.kind))
        else {
            return Ok(None);
        };
        let (mut user, at) =
            (draft, draft.table.get(key).map_or(&draft.table.at, |entry| &entry.at));
        for _ in 0..self.all.drafts.len() {
            let Some(entry) = user.table.get(key) else { return Ok(None) };
            let (named, ports) = self.all.whole_node(entry)?;
            if !members.contains(&param.name) || draft.table.get(param.name).is_some() {
                return Ok(None);
            }
            let fitting = || ports.iter().filter(|(_, link)| self.all.kind(*link) == kind);
            let source =
                if let Named::Node(node) = named { self.all.drafts.get(node) } else { None };
            let given = source.and_then(|source| source.table.get(param.name));
            let passes_on = source.filter(|source| source.table.get(key).is_some());
            // Of a node that takes no such input, as noise takes none, the first field is the first member.
            let is_first = param.name == members[0] && given.is_none() && passes_on.is_none();
            let link =
                fitting().find(|(name, _)| *name == param.name).or(fitting().find(|_| is_first));
            let input = match (link, given, passes_on) {
                (Some(&(_, link)), ..) if kind.is_field() => {
                    Input::Formula(Formula(vec![Step::Node(link)]))
                }
                (Some(&(_, link)), ..) => Input::Link(link),
                (None, Some(given), _) => self.input(given, param)?,
                (None, None, Some(source)) => {
                    user = source;
                    continue;
                }
                (None, None, None) => return Ok(None),
            };
            return Ok(Some((input, at.clone())));
        }
        Err(at.error(
            format!("these nodes form a cycle through `{key}`"),
            "give one of them an earlier node",
        ))
    }

    fn input(&self, entry: &Entry, param: &Param) -> Result<Input> {
        let text = || entry.text(&param.kind.describe());
        Ok(match param.kind {
            ParamKind::Input(kind) if kind.is_field() => {
                Input::Formula(self.formula(entry, param)?)
            }
            ParamKind::Input(wanted) => {
                let reference = Reference { text: text()?, scope: entry.scope, at: &entry.at };
                Input::Link(self.all.link(&reference, Some(wanted.name), param.name)?)
            }
            ParamKind::File => Input::Plain(Arg::File(self.all.open(entry, text()?)?)),
            ParamKind::Files(kinds) => {
                let files = self.all.open_all(entry, kinds)?;
                Input::Plain(Arg::Files(Arc::new(InputFiles { groups: vec![files], own: 0 })))
            }
            ParamKind::Salt => {
                let salt = self.all.scopes[entry.scope].salt.clone() + &salt_text(entry)?;
                Input::Plain(Arg::Seed(hash::salted(self.seed, &salt)))
            }
            ParamKind::Number | ParamKind::Integer | ParamKind::Pair | ParamKind::Points => {
                let constants = &self.all.scopes[entry.scope].constants;
                let item = constants.worked_out(entry, matches!(param.kind, ParamKind::Integer))?;
                Input::Plain(plain(
                    &Entry { item: item.as_ref().unwrap_or(entry.item), ..entry.clone() },
                    param,
                )?)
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
            return crate::argument::check_unit(entry, param.unit).and_then(|()| constant(number));
        }
        let named = |name: &str, at: &Origin, usual: &str| {
            let variable =
                VARIABLES.iter().find(|(own, _)| *own == name).map(|(_, step)| Ok(step.clone()));
            let constant =
                variable.or_else(|| self.all.scopes[entry.scope].constants.step(name, at));
            constant.filter(|_| self.all.find(name, entry.scope).is_none()).unwrap_or_else(|| {
                let reference = Reference { text: name, scope: entry.scope, at };
                self.all.link(&reference, Some(Type::FIELD), usual).map(Step::Node)
            })
        };
        // A node's whole name may hold `-` or start with a digit, which a formula would misread.
        let text = entry.text(&param.kind.describe())?;
        if self.all.find(text, entry.scope).is_some()
            && text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
            && text.matches('.').count() < 2
        {
            return Ok(Formula(vec![named(text, &entry.at, param.name)?]));
        }
        let formula = formula::parse(text, &entry.at, &|name, at| named(name, at, ""))?;
        if let [Step::Number(number)] = formula.0[..] {
            constant(number.into())
        } else {
            Ok(formula)
        }
    }

    fn output(&self, entry: &Entry) -> Result<Output> {
        let link = self.all.output(entry, 0)?;
        Ok(Output {
            name: entry.key.into(),
            kind: self.all.kind(link),
            at: entry.at.location(),
            link,
        })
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
                let help = "rename one: many disks would keep a single file";
                return Err(entry.key_at.error("two outputs differ only in letter case", help));
            }
            outputs.push(self.output(entry)?);
        }
        Ok(outputs)
    }
}
