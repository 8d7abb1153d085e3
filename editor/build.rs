//! Builds the page with npm, for the program to embed. It works on a copy, since cargo forbids changing a package.

use std::path::{Path, PathBuf};
use std::process::{Command, exit};
use std::{env, fs, io};

const INPUTS: [&str; 7] = [
    "src",
    "index.html",
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    "vite.config.ts",
    ".npmrc",
];

fn npm(folder: &Path, arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    match Command::new(program).args(arguments).current_dir(folder).status() {
        Ok(status) if status.success() => return,
        Ok(status) => eprintln!("`npm {}` failed: {status}", arguments.join(" ")),
        Err(fault) => eprintln!("cannot run npm: {fault}"),
    }
    eprintln!(
        "The editor needs Node 20.19 or later to build. The rest builds without the feature `editor`."
    );
    exit(1);
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        return fs::copy(from, to).map(drop);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}

fn main() -> io::Result<()> {
    let work = PathBuf::from(env::var("OUT_DIR").map_err(io::Error::other)?);
    for input in INPUTS {
        println!("cargo::rerun-if-changed=page/{input}");
        copy(&Path::new("page").join(input), &work.join(input))?;
    }
    let (lock, installed) =
        (work.join("package-lock.json"), work.join("node_modules/.installed-lock.json"));
    if fs::read(&installed).ok() != Some(fs::read(&lock)?) {
        npm(&work, &["ci", "--include=dev", "--no-audit", "--no-fund"]);
        fs::copy(lock, installed)?;
    }
    npm(&work, &["run", "build", "--", "--emptyOutDir", "--outDir", "page"]);
    Ok(())
}
