//! Every command, flag, preset, export, op, parameter and output that was offered still is.

use clap::CommandFactory;
use landwright_export::Target;
use landwright_graph::FUNCTIONS;
use landwright_nodes::{NODES, PRESETS};
use std::collections::BTreeSet;
use strum::VariantNames;

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/surface.txt");

fn offered() -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for command in crate::Cli::command().get_subcommands() {
        lines.insert(format!("command {command}"));
        for argument in command.get_arguments() {
            let name = argument.get_long().map_or("OPERAND".into(), |long| format!("--{long}"));
            let (action, default) = (argument.get_action(), argument.get_default_values());
            let need = if argument.is_required_set() { " required" } else { "" };
            lines.insert(format!("command {command} {name} {action:?} {default:?}{need}"));
        }
    }
    lines.extend(PRESETS.iter().map(|preset| format!("preset {}", preset.name)));
    lines.extend(Target::VARIANTS.iter().map(|target| format!("export {target}")));
    lines.extend(FUNCTIONS.iter().map(|function| format!("function {}", function.name)));
    for spec in NODES.iter() {
        for param in &spec.params {
            let name = format!("node {}.{}", spec.op, param.name);
            let absent = if param.is_required() { "required" } else { "optional" };
            lines.insert(format!("{name} = {}", param.default.unwrap_or(absent)));
            lines
                .extend(param.kind.choices().iter().map(|choice| format!("{name} takes {choice}")));
        }
        // A node's name alone means the first output that fits, so their order counts.
        lines.extend(spec.outputs.iter().enumerate().map(|(place, port)| {
            format!("node {} gives {place} {}: {}", spec.op, port.name, port.kind.name)
        }));
    }
    lines
}

#[test]
fn nothing_is_withdrawn_and_all_that_is_new_is_recorded() {
    let (offered, record) = (offered(), std::fs::read_to_string(RECORD).unwrap());
    let withdrawn = Vec::from_iter(record.lines().filter(|line| !offered.contains(*line)));
    assert!(withdrawn.is_empty(), "users rely on {withdrawn:#?}");
    let text: String = offered.iter().map(|line| format!("{line}\n")).collect();
    if std::env::var_os("UPDATE").is_some() {
        return std::fs::write(RECORD, text).unwrap();
    }
    assert!(text == record, "run `UPDATE=1 cargo test`");
}
