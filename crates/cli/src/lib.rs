//! The `landwright` command, for its own program and for the Python package. It is no public API.

mod completions;
mod edit;
mod fit;
mod generate;
mod inspect;
mod presets;
mod progress;
mod reference;
#[cfg(test)]
mod surface;

use clap::{Parser, Subcommand};
use landwright::{Error, ErrorKind, Recipe, Request, Result, World};
use landwright_nodes::Preset;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Makes eroded land with its rivers, from a seed and a recipe or from an elevation file.
#[derive(Parser)]
#[command(name = "landwright", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Build a world and write its files
    Generate(Box<generate::Arguments>),
    /// List the presets, or the controls of one
    Presets {
        /// A name from that list
        preset: Option<String>,
    },
    /// Print a preset's recipe, to start your own from
    New {
        /// A name from `landwright presets`
        preset: String,
    },
    /// List the nodes, or describe one
    Nodes(reference::Arguments),
    /// Validate a recipe and its files without building
    Check {
        /// A recipe file, a preset or an elevation file
        recipe: PathBuf,
    },
    /// Print the size and range of an elevation file, as stored
    Inspect(inspect::Arguments),
    /// Shape a world in the browser
    Edit(edit::Arguments),
    /// Search seeds and parameters for a recipe that meets your goals
    Fit(fit::Arguments),
    /// Print a script that completes commands, flags and names in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// Takes the program's name first, and returns the exit status. `program` is the file that holds this code.
pub fn main(arguments: impl IntoIterator<Item = OsString>, program: &Path) -> u8 {
    let arguments = Vec::from_iter(arguments);
    // A double click gives no arguments.
    let is_bare = cfg!(feature = "editor") && arguments.len() == 1;
    let text =
        if is_bare { edit::run_bare() } else { run(Cli::parse_from(arguments).command, program) };
    let printed = text.and_then(|text| {
        match io::stdout().write_all(text.as_bytes()) {
            // A reader such as `head` may stop early.
            Err(fault) if fault.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::failure(format!("cannot print: {fault}")))
            }
            _ => Ok(()),
        }
    });
    let Err(error) = printed else { return 0 };
    eprintln!("error: {error}");
    if error.kind() == ErrorKind::Input { 2 } else { 1 }
}

/// Returns what to print.
fn run(command: Command, program: &Path) -> Result<String> {
    match command {
        Command::Generate(arguments) => generate::run(*arguments, program),
        Command::Presets { preset } => presets::run(preset.as_deref()),
        Command::New { preset } => Ok(Preset::find(&preset)?.text.into()),
        Command::Nodes(arguments) => reference::run(&arguments),
        Command::Check { recipe } => {
            let world = World::new(&Recipe::find(&recipe)?)?;
            world.check(&Request::new())?;
            Ok(format!(
                "{} is valid. Its outputs: {}\n{}",
                recipe.display(),
                world.outputs().join(", "),
                notes(&world)
            ))
        }
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Edit(arguments) => edit::run(arguments),
        Command::Fit(arguments) => fit::run(&arguments),
        Command::Completions { shell } => Ok(completions::script(shell)),
    }
}

fn notes(world: &World) -> String {
    world.notes().iter().map(|note| format!("note: {note}\n")).collect()
}
