//! `landwright edit`: starts the editor.

use landwright::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A recipe file, which need not exist yet, a preset or an elevation file [default: world.toml]
    recipe: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 takes any [default: the first free one from 7420]
    #[arg(long)]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

#[cfg(feature = "editor")]
pub fn run(Arguments { recipe, port, no_open }: Arguments) -> Result<String> {
    let nodes = landwright_nodes::NODES.iter().map(crate::reference::to_json).collect();
    let editor = landwright_editor::Editor::open(recipe.as_deref(), port, nodes)?;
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
