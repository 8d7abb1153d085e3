//! A checked recipe: nodes whose inputs exist, have the right types and form no cycle.

use crate::document::Origin;
use crate::formula::Formula;
use crate::settings::WorldSettings;
use crate::{Arg, BuildSettings, InputFile, NodeSpec, Param, ParamKind, Type};
use landwright_core::{Location, Result};
use landwright_field::Key;
use std::sync::Arc;

/// An output of a node, by their numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub node: usize,
    pub port: usize,
}

impl Link {
    /// From that of its node.
    pub fn key(self, node: Key) -> Key {
        node.with([b'o', self.port as u8])
    }
}

#[derive(Clone)]
pub(crate) enum Input {
    Plain(Arg),
    Link(Link),
    Formula(Formula),
}

pub(crate) struct Setting {
    pub param: &'static Param,
    pub input: Input,
    pub at: Origin,
}

impl Setting {
    pub fn links(&self) -> Vec<Link> {
        match &self.input {
            Input::Plain(_) => Vec::new(),
            Input::Link(link) => vec![*link],
            Input::Formula(formula) => formula.links().collect(),
        }
    }
}

pub(crate) struct Node {
    pub name: String,
    pub spec: &'static NodeSpec,
    pub settings: Vec<Setting>,
    /// The text that its random numbers derive from, with the world's seed.
    pub salt: String,
    pub at: Origin,
}

/// See [`Graph::paths`].
pub(crate) type Files = Vec<(Option<Vec<String>>, Arc<[Arc<InputFile>]>)>;

/// An entry of `[outputs]`, or a node's output that `[export]` names.
#[derive(Clone)]
pub struct Output {
    pub name: String,
    pub kind: Type,
    pub at: Location,
    pub(crate) link: Link,
}

impl Output {
    /// From [`Evaluator::keys`](crate::Evaluator::keys).
    pub fn key(&self, keys: &[Key]) -> Key {
        self.link.key(keys[self.link.node])
    }
}

/// A recipe that has passed its checks.
pub struct Graph {
    pub seed: u64,
    pub outputs: Vec<Output>,
    /// What `[export]` names in place of the outputs.
    pub exported: Vec<Output>,
    /// That of the [`Implied`](crate::Implied) node, if it was added.
    pub implied: Option<Output>,
    /// Every output of the recipe's own nodes, as `NODE.OUTPUT`.
    pub ports: Vec<Output>,
    pub build: BuildSettings,
    /// The ops that it was checked against.
    pub specs: &'static [NodeSpec],
    pub(crate) world: WorldSettings,
    pub(crate) nodes: Vec<Node>,
    pub(crate) files: Files,
}

impl Graph {
    /// The files of each parameter, with the keys that lead to it if the recipe's own text holds it.
    pub fn paths(&self) -> impl Iterator<Item = (Option<&[String]>, &[Arc<InputFile>])> {
        self.files.iter().map(|(keys, files)| (keys.as_deref(), &files[..]))
    }

    /// Each input file, and each that was read beside one.
    pub fn files(&self) -> impl Iterator<Item = &InputFile> {
        self.files.iter().flat_map(|(_, files)| files.iter()).flat_map(|file| file.with_sidecars())
    }

    /// What a node's parameter takes, if there is such a node and parameter.
    pub fn kind_of(&self, node: &str, param: &str) -> Option<ParamKind> {
        let node = self.nodes.iter().find(|own| own.name == node)?;
        node.spec.params.iter().find(|own| own.name == param).map(|param| param.kind)
    }

    /// The name of the first node that has an op, and a number that it is given.
    pub fn number_of(&self, op: &str, param: &str) -> Option<(&str, f64)> {
        let node = self.nodes.iter().find(|node| node.spec.op == op)?;
        match node.settings.iter().find(|setting| setting.param.name == param)?.input {
            Input::Plain(Arg::Number(number)) => Some((&node.name, number)),
            _ => None,
        }
    }

    /// The ports of a type that no node makes more of: the last stages of each chain.
    pub fn last_of(&self, kind: Type) -> impl Iterator<Item = &Output> {
        let stages = move || {
            self.nodes
                .iter()
                .filter(move |node| node.spec.outputs.iter().any(|port| port.kind == kind))
        };
        let is_taken = move |port: &Output| {
            stages()
                .flat_map(|node| &node.settings)
                .flat_map(Setting::links)
                .any(|link| link.node == port.link.node)
        };
        self.ports.iter().filter(move |port| port.kind == kind && !is_taken(port))
    }

    /// `targets` and all that they need, each after its inputs. A cycle is an error.
    pub(crate) fn order(&self, targets: impl IntoIterator<Item = usize>) -> Result<Vec<usize>> {
        self.order_by(targets, |_| true)
    }

    /// The same, by way of some parameters only.
    pub(crate) fn order_by(
        &self,
        targets: impl IntoIterator<Item = usize>,
        follows: impl Fn(&Param) -> bool,
    ) -> Result<Vec<usize>> {
        let inputs = |node: usize| {
            let settings =
                self.nodes[node].settings.iter().rev().filter(|setting| follows(setting.param));
            settings
                .flat_map(|setting| {
                    setting.links().into_iter().map(move |link| (link.node, setting))
                })
                .collect::<Vec<_>>()
        };
        let (mut order, mut is_done) = (Vec::new(), vec![false; self.nodes.len()]);
        for target in targets {
            let mut path =
                if is_done[target] { Vec::new() } else { vec![(target, inputs(target))] };
            while let Some((node, pending)) = path.last_mut() {
                let Some((next, setting)) = pending.pop() else {
                    is_done[*node] = true;
                    order.push(*node);
                    path.pop();
                    continue;
                };
                if is_done[next] {
                    continue;
                }
                if let Some(start) = path.iter().position(|(node, _)| *node == next) {
                    let cycle = path[start..].iter().map(|(node, _)| *node).chain([next]);
                    let names: Vec<&str> =
                        cycle.map(|node| self.nodes[node].name.as_str()).collect();
                    let message = format!("these nodes form a cycle: {}", names.join(" needs "));
                    return Err(setting.at.error(
                        message,
                        "a node cannot use its own result; give this input an earlier node",
                    ));
                }
                path.push((next, inputs(next)));
            }
        }
        Ok(order)
    }
}
