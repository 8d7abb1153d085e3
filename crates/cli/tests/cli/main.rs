//! The program, run as a user runs it.

mod bad_input;
mod cache;
mod commands;
mod cost;
#[cfg(feature = "gpu")]
mod device;
mod exactness;
mod fit;
mod folder;
mod generate;
mod island;
mod layers;
mod saved;

use landwright_core::Raster;
use landwright_formats::{ReadOptions, read_elevation};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_landwright");

/// A small world with an output of each kind.
const COAST: &str = r#"format = 1
seed = 3
world.extent = [8000, 6000]

[nodes.hills]
op = "simplex"
amplitude = 60

[nodes.streams]
op = "rivers"
height = "hills + 0.08 * y - 60"
resolution = 96

[nodes.shade]
op = "hillshade"
height = "streams.height"

[outputs]
height = "streams.height"
rivers = "streams.rivers"
shade = "shade"
hills = "hills"

[build]
size = 80
"#;

/// A folder to run in, which starts with `coast.toml`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("coast.toml", COAST);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Writes an Esri ASCII grid of a winding valley, 90 by 70 cells of 25 m.
    fn write_valley(&self, name: &str) {
        let row = |y: i32| -> String {
            let middle = 35 + (y % 40 - 20).abs();
            (0..90).map(|x: i32| format!("{} ", 500 + 4 * (x - middle).abs() - 2 * y)).collect()
        };
        let rows: Vec<String> = (0..70).map(row).collect();
        let header = "ncols 90\nnrows 70\nxllcorner 400000\nyllcorner 5000000\ncellsize 25";
        self.write(name, format!("{header}\n{}\n", rows.join("\n")));
    }

    #[track_caller]
    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn raster(&self, name: &str) -> Raster {
        read_elevation(name, &self.read(name), &ReadOptions::default(), &mut |_| Ok(None))
            .unwrap()
            .samples
    }

    /// The names in a folder, sorted.
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `arguments` are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            // Without it, Mesa's driver prints an error of its own.
            .env("XDG_RUNTIME_DIR", self.path("."))
            .env("LANDWRIGHT_CACHE", "off")
            .env_remove("LANDWRIGHT_SIMD");
        command
    }

    /// What a successful run prints.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        succeed(&mut self.command(arguments))
    }

    /// Asserts that the run exits 2, and that its message holds each of `parts`.
    #[track_caller]
    fn assert_refuses(&self, arguments: &str, parts: &[&str]) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert_eq!((status.code(), stdout.len()), (Some(2), 0), "{arguments}: {message}");
        for part in parts {
            assert!(message.contains(part), "{arguments}: no `{part}` in {message}");
        }
    }
}

/// Standard error is no terminal here, so it must stay empty.
#[track_caller]
fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert!(status.success() && message.is_empty(), "{command:?}: {status}, {message}");
    String::from_utf8(stdout).unwrap()
}
