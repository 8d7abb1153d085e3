//! `landwright completions`: a script for a shell.

use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use landwright_export::Target;
use landwright_nodes::{NODES, PRESETS};
use strum::VariantNames;

pub fn script(shell: Shell) -> String {
    // The parser itself takes any word here, so that our own errors can answer a wrong one.
    let offered = [
        ("new", "preset", Vec::from_iter(PRESETS.iter().map(|preset| preset.name))),
        ("nodes", "op", NODES.iter().map(|spec| spec.op).collect()),
        ("generate", "export", Target::VARIANTS.into()),
    ];
    let offer = |all: Command, (command, id, names): (&str, &str, Vec<&'static str>)| {
        let names = PossibleValuesParser::new(names);
        all.mut_subcommand(command, |own| own.mut_arg(id, |argument| argument.value_parser(names)))
    };
    let mut command = offered.into_iter().fold(crate::Cli::command(), offer);
    let mut script = vec![];
    clap_complete::generate(shell, &mut command, "landwright", &mut script);
    String::from_utf8_lossy(&script).into()
}
