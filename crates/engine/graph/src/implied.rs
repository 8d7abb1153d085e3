//! A node that a recipe gets without naming it.

use crate::argument::as_number;
use crate::document::Origin;
use crate::export::plain_default;
use crate::formula::{Formula, Step};
use crate::graph::{Input, Link, Node, Setting};
use crate::{Arg, Graph, Output, ParamKind, Port, Type};
use landwright_core::{Result, hash};

/// An entry of `[export]` or `[outputs]`, by its name and its type.
type Role = (&'static str, Type);

/// A node to add to each recipe that lacks its first output, and has what it needs.
///
/// A parameter takes the first there is of these, by its name and type: an entry of `[export]` or `[outputs]`, a
/// setting of the node behind `like`, an output of a node behind `beside`, and its default.
pub struct Implied {
    pub op: &'static str,
    pub needs: Role,
    pub like: Role,
    pub beside: &'static [Role],
}

impl Graph {
    pub(crate) fn imply(&mut self, implied: &Implied) -> Result<Option<Output>> {
        let given = [&self.exported[..], &self.outputs].concat();
        let find = |&role: &Role| given.iter().find(|output| (&*output.name, output.kind) == role);
        let is_wanted = |gives: &Port| {
            find(&implied.needs).is_some() && find(&(gives.name, gives.kind)).is_none()
        };
        let Some(spec) =
            self.specs.iter().find(|spec| spec.op == implied.op && is_wanted(&spec.outputs[0]))
        else {
            return Ok(None);
        };
        let like = find(&implied.like);
        let beside = Vec::from_iter(implied.beside.iter().filter_map(find));
        let name = format!("export/{}", spec.op);
        let at = Origin::Named(format!("the default `{}` of exports", spec.op));
        let mut settings = Vec::new();
        for param in &spec.params {
            let fits = |name: &str, kind: ParamKind| {
                name == param.name && kind.name() == param.kind.name()
            };
            let output =
                given.iter().find(|output| fits(&output.name, ParamKind::Input(output.kind)));
            let mut copied = like.iter().flat_map(|like| &self.nodes[like.link.node].settings);
            let port = beside.iter().find_map(|Output { link: Link { node, .. }, .. }| {
                let mut ports = self.nodes[*node].spec.outputs.iter();
                Some(Link {
                    node: *node,
                    port: ports.position(|port| fits(port.name, ParamKind::Input(port.kind)))?,
                })
            });
            let usual = match param.kind {
                ParamKind::Salt => Some(Input::Plain(Arg::Seed(hash::salted(self.seed, spec.op)))),
                ParamKind::Input(kind) if kind.is_field() => param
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
        let output = Output { name: port.name.into(), kind: port.kind, at: at.location(), link };
        self.nodes.push(Node { name, spec, settings, salt: String::new(), at });
        Ok(Some(output))
    }
}
