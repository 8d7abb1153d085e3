//! `landwright edit`: starts the editor.

use landwright::Result;
use std::env;
use std::path::PathBuf;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// A recipe file, which need not exist yet, a preset or an elevation file [default: world.toml]
    recipe: Option<PathBuf>,
    /// Go into this settlement, ruin or cave, by its id in the gazetteer
    #[arg(long, value_name = "ID")]
    site: Option<String>,
    /// The port on 127.0.0.1; 0 takes any [default: the first free one from 7420]
    #[arg(long)]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

/// The editor of a program that was started with no arguments. A double click starts it in its own folder or the
/// system's, where no world belongs.
pub fn run_bare() -> Result<String> {
    let (here, program) =
        (env::current_dir().unwrap_or_default(), env::current_exe().unwrap_or_default());
    let is_system = here.parent().is_none()
        || env::var_os("SystemRoot").is_some_and(|root| here.starts_with(root));
    if let Some(home) =
        env::home_dir().filter(|home| is_system || *home == here || program.parent() == Some(&here))
    {
        let worlds = home.join("Landwright");
        std::fs::create_dir_all(&worlds).and_then(|()| env::set_current_dir(&worlds)).map_err(
            |fault| {
                landwright::Error::failure(format!(
                    "cannot keep worlds in {}: {fault}",
                    worlds.display()
                ))
            },
        )?;
    }
    eprintln!("This opens the editor. `landwright --help` lists the other commands.");
    run(Arguments::default())
}

#[cfg(feature = "editor")]
pub fn run(Arguments { recipe, site, port, no_open }: Arguments) -> Result<String> {
    let nodes = landwright_nodes::NODES.iter().map(crate::reference::to_json).collect();
    let editor = landwright_editor::Editor::open((recipe.as_deref(), site), port, nodes)?;
    println!(
        "Editing {} at {}\nCtrl+C stops the editor. Unsaved work is kept.",
        editor.file().display(),
        editor.address()
    );
    if let Some(fault) = editor.key_fault() {
        eprintln!("note: that address lasts for this run only ({fault})");
    }
    if !no_open && let Err(fault) = editor.launcher().and_then(open::that_detached) {
        eprintln!("note: no browser opened ({fault}); go to that address yourself");
    }
    editor.serve().map(|()| String::new())
}

#[cfg(not(feature = "editor"))]
pub fn run(_: Arguments) -> Result<String> {
    Err(landwright::Error::failure(
        "this program was built without the editor\n  help: install Node, and run `cargo build --release --features editor`",
    ))
}
