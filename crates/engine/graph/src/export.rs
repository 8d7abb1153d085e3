//! `[export]`: the settings of each target, and the nodes that an export adds for itself.

use crate::argument::{as_number, plain};
use crate::document::{Entry, Origin, Table};
use crate::formula::{Formula, Step};
use crate::graph::{Input, Link, Node, Setting};
use crate::{Arg, Args, Graph, Kind, NodeSpec, Output, Param, Params, Recipe, Type};
use landwright_core::{Error, Location, Result, hash};

/// Where each of a target's settings was written.
pub struct Places(Vec<(String, Location)>);

impl Places {
    /// Points `error` at the setting `key`, if the recipe has that.
    pub fn blame(&self, key: &str, error: Error) -> Error {
        let places = self.0.iter().filter(|(known, _)| known == key);
        places.fold(error, |error, (_, at)| error.at(at.clone()))
    }
}

/// Whether an entry of `[export]` is a target's table, or overrides a part of one.
pub(crate) fn is_setting(entry: &Entry) -> bool {
    entry.item.is_table_like() || entry.key.contains('.')
}

impl Recipe {
    /// Each override of a target's setting, with that target.
    fn target_overrides(&self) -> impl Iterator<Item = (&str, Entry<'_>)> {
        self.overrides().filter(|(table, _)| *table == "export").filter_map(|(_, entry)| {
            let (target, key) = entry.key.split_once('.')?;
            Some((target, Entry { key, ..entry }))
        })
    }

    /// The targets that it has settings for.
    pub fn configured_targets(&self) -> Result<Vec<(String, Location)>> {
        let tables = self.root().table("export")?.entries.into_iter().filter(is_setting);
        let named = tables.map(|entry| (entry.key, entry)).chain(self.target_overrides());
        Ok(named.map(|(target, entry)| (target.into(), entry.key_at.location())).collect())
    }

    /// Checks `[export.TARGET]` against a struct of plain parameters, none of them required.
    pub fn target_settings<T: Params>(&self, target: &str) -> Result<(T, Places)> {
        let mut table: Table = self.root().table("export")?.table(target)?;
        self.target_overrides()
            .filter(|(own, _)| *own == target)
            .for_each(|(_, entry)| table.set(entry));
        let (mut params, mut args) = (Vec::new(), Args::new());
        T::declare(&mut params, "", |param| param);
        let known: Vec<&str> = params.iter().map(|param| param.name).collect();
        table.allow(&format!("[export.{target}]"), &known)?;
        for param in &params {
            let given = table.get(param.name).map(|entry| plain(entry, param));
            args.extend(
                given.or_else(|| plain_default(param)).transpose()?.map(|arg| (param.name, arg)),
            );
        }
        let places = table.entries.iter().map(|entry| (entry.key.into(), entry.at.location()));
        Ok((T::take(&mut args, "").expect("no setting is required"), Places(places.collect())))
    }
}

fn plain_default(param: &Param) -> Option<Result<Arg>> {
    Some(plain(
        &Entry::given(param.name, &param.default_item()?, &Origin::Named(String::new())),
        param,
    ))
}

impl Graph {
    /// Adds a node that the recipe does not hold, and returns its first output.
    ///
    /// A parameter takes the first there is of these, by its name and type: one of `given`, a setting
    /// of the node behind `like`, an output of a node behind `beside`, and its default.
    pub fn imply(
        &mut self,
        spec: &'static NodeSpec,
        given: &[Output],
        like: Option<&Output>,
        beside: &[Output],
    ) -> Result<Output> {
        let name = format!("export/{}", spec.op);
        let at = Origin::Named(format!("the default `{}` of exports", spec.op));
        let mut settings = Vec::new();
        for param in &spec.params {
            let fits =
                |name: &str, kind: Kind| name == param.name && kind.name() == param.kind.name();
            let output = given.iter().find(|output| fits(&output.name, Kind::Input(output.kind)));
            let mut copied = like.iter().flat_map(|like| &self.nodes[like.link.node].settings);
            let port = beside.iter().find_map(|Output { link: Link { node, .. }, .. }| {
                let mut ports = self.nodes[*node].spec.outputs.iter();
                Some(Link {
                    node: *node,
                    port: ports.position(|port| fits(port.name, Kind::Input(port.kind)))?,
                })
            });
            let usual = match param.kind {
                Kind::Salt => Some(Input::Plain(Arg::Seed(hash::salted(self.seed, spec.op)))),
                Kind::Input(Type::Field) => param
                    .default_item()
                    .and_then(|item| as_number(item.as_value()?))
                    .map(|number| Input::Formula(Formula(vec![Step::Number(number as f32)]))),
                _ => plain_default(param).transpose()?.map(Input::Plain),
            };
            let input = output
                .map(|output| Input::Link(output.link))
                .or_else(|| {
                    Some(copied.find(|own| fits(own.param.name, own.param.kind))?.input.clone())
                })
                .or(port.map(Input::Link))
                .or(usual);
            settings.extend(input.map(|input| Setting { param, input, at: at.clone() }));
        }
        let (link, port) = (Link { node: self.nodes.len(), port: 0 }, &spec.outputs[0]);
        let output = Output {
            name: port.name.into(),
            kind: port.kind,
            formats: Vec::new(),
            at: at.location(),
            link,
        };
        self.nodes.push(Node { name, spec, settings, salt: String::new(), at });
        Ok(output)
    }
}
