//! Finds the output that a name stands for.

use crate::document::{Entry, Origin};
use crate::expand::Expansion;
use crate::graph::Link;
use crate::spec::describe_input;
use crate::{Output, Type};
use landwright_core::{Location, Result, suggest};

/// `node` or `node.output`, where it was written.
pub(crate) struct Reference<'a> {
    pub text: &'a str,
    pub scope: usize,
    pub at: &'a Origin,
}

/// What a node's name stands for.
#[derive(Clone, Copy)]
pub(crate) enum Named {
    Node(usize),
    /// By its scope.
    Recipe(usize),
}

impl Expansion<'_> {
    fn names(&self, scope: usize) -> impl Iterator<Item = (&str, Named)> {
        let nodes = self.drafts.iter().enumerate().filter(move |(_, draft)| draft.scope == scope);
        let used = self.scopes.iter().enumerate().filter_map(move |(inner, used)| {
            used.user
                .filter(|&(outer, _)| outer == scope)
                .map(|(_, name)| (name, Named::Recipe(inner)))
        });
        nodes.map(|(index, draft)| (draft.name, Named::Node(index))).chain(used)
    }

    pub fn find(&self, reference: &str, scope: usize) -> Option<Named> {
        let name = reference.split_once('.').map_or(reference, |(name, _)| name);
        self.names(scope).find(|(known, _)| *known == name).map(|(_, named)| named)
    }

    fn ports(&self, named: &Named) -> Vec<(&str, Link)> {
        match *named {
            Named::Node(node) => (0..)
                .zip(&self.drafts[node].spec.outputs)
                .map(|(port, known)| (known.name, Link { node, port }))
                .collect(),
            Named::Recipe(inner) => self.exports[inner].clone(),
        }
    }

    /// The node that an entry names without any output, and its outputs.
    pub fn whole_node(&self, entry: &Entry) -> Result<(Named, Vec<(&str, Link)>)> {
        let name = entry.text("the name of a node, in quotes")?;
        self.link(&Reference { text: name, scope: entry.scope, at: &entry.at }, None, "")?;
        let named =
            self.find(name, entry.scope).filter(|_| !name.contains('.')).ok_or_else(|| {
                entry.at.error(
                    format!("`{}` takes a whole node", entry.key),
                    "leave out the dot and the output",
                )
            })?;
        Ok((named, self.ports(&named)))
    }

    /// See [`Graph::ports`](crate::Graph::ports).
    pub fn own_ports(&self) -> Vec<Output> {
        let outputs = |(node, named): (&str, Named)| {
            let output = |(port, link): (&str, Link)| {
                let name = format!("{node}.{port}");
                Output { at: Location::named(&name), name, kind: self.kind(link), link }
            };
            self.ports(&named).into_iter().map(output).collect::<Vec<_>>()
        };
        self.names(0).flat_map(outputs).collect()
    }

    pub fn kind(&self, link: Link) -> Type {
        self.drafts[link.node].spec.outputs[link.port].kind
    }

    /// What an entry of a scope's `[outputs]` names. `water = "rivers"` means the output of that name.
    pub fn output(&self, entry: &Entry, scope: usize) -> Result<Link> {
        let reference =
            Reference { text: entry.text("the name of a node, in quotes")?, scope, at: &entry.at };
        self.link(&reference, (entry.key == "height").then_some(Type::FIELD), entry.key)
    }

    /// A node's name alone stands for its output called `usual`, or else its first of the wanted type.
    pub fn link(
        &self,
        &Reference { text, scope, at }: &Reference,
        wanted: Option<&str>,
        usual: &str,
    ) -> Result<Link> {
        let (name, port) =
            text.split_once('.').map_or((text, None), |(name, port)| (name, Some(port)));
        let Some(named) = self.find(name, scope) else {
            let help = suggest(name, self.names(scope).map(|(name, _)| name));
            return Err(at.error(format!("there is no node `{name}`"), help));
        };
        let ports = self.ports(&named);
        let fits =
            |(_, link): &&(&str, Link)| wanted.is_none_or(|wanted| self.kind(*link).name == wanted);
        let fitting = ports.iter().find(fits);
        let called = |name: &str| ports.iter().find(|(known, _)| *known == name);
        let found = port.map_or(called(usual).filter(fits).or(fitting).or(ports.first()), called);
        let Some(&(_, link)) = found else {
            let port = port.unwrap_or_default();
            let help = suggest(port, ports.iter().map(|(name, _)| *name));
            return Err(at.error(format!("`{name}` has no output `{port}`"), help));
        };
        if let Some(wanted) = wanted.filter(|&wanted| wanted != self.kind(link).name) {
            let help = match fitting {
                Some((port, _)) => format!("write `{name}.{port}`"),
                None => format!("use {}", describe_input(wanted)),
            };
            let found = self.kind(link).name;
            let message =
                format!("`{text}` has the type `{found}`, but this input takes `{wanted}`");
            return Err(at.error(message, help));
        }
        Ok(link)
    }

    /// Resolves the outputs of each recipe that is used, the innermost first.
    pub fn export(&mut self) -> Result<()> {
        self.exports.resize(self.scopes.len(), Vec::new());
        for scope in (1..self.scopes.len()).rev() {
            let table = self.scopes[scope].tables.table("outputs")?;
            if table.entries.is_empty() {
                let help = "list them under [outputs], such as `height = \"NODE\"`";
                return Err(table.at.error("this recipe has no outputs", help));
            }
            self.exports[scope] = table
                .entries
                .iter()
                .map(|entry| Ok((entry.key, self.output(entry, scope)?)))
                .collect::<Result<_>>()?;
        }
        Ok(())
    }
}
