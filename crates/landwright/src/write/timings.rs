//! The file of `--timings`, which may lie anywhere, and so must itself show that a build wrote it.
//!
//! Each of its keys is a node's name, so its hash follows the JSON as a line of white space.

use crate::folder::{Inputs, failed};
use landwright_core::files::read_file;
use landwright_core::{Error, Location, Result};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 1 << 24;
/// Of the hash. Each of their bits is a space or a tab.
const SEAL_BYTES: usize = 8;

pub(super) struct Timings<'a> {
    pub file: &'a Path,
    pub inputs: &'a Inputs,
    pub is_forced: bool,
}

fn sealed(json: &[u8]) -> Vec<u8> {
    let hash = blake3::hash(json);
    let bits = hash.as_bytes()[..SEAL_BYTES]
        .iter()
        .flat_map(|&byte| (0..8).map(move |bit| if byte >> bit & 1 == 1 { b'\t' } else { b' ' }));
    json.iter().copied().chain(bits).chain(*b"\n").collect()
}

fn is_sealed(bytes: &[u8]) -> bool {
    bytes.len().checked_sub(8 * SEAL_BYTES + 1).is_some_and(|end| sealed(&bytes[..end]) == bytes)
}

/// The real path of a file that need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolved(&Path::new(".").join(parent)).join(name),
        _ => path.into(),
    })
}

impl Timings<'_> {
    fn refuse(&self, message: &str, help: &str) -> Result<()> {
        let at = Location::named(format!("--timings {}", self.file.display()));
        Err(Error::input(message, help).at(at))
    }

    /// `outputs` are the files that the build may write.
    pub fn check(&self, mut outputs: impl Iterator<Item = PathBuf>) -> Result<()> {
        const RENAME: &str = "name another file";
        let file = resolved(self.file);
        if outputs.any(|output| output.starts_with(&file) || file.starts_with(output)) {
            return self.refuse("the build needs this name for an output", RENAME);
        }
        if self.inputs.holds(&file) {
            return self.refuse("the build would write over this, its own input", RENAME);
        }
        match file.symlink_metadata() {
            Ok(facts) if facts.is_dir() => self.refuse("this is a folder, not a file", RENAME),
            // An empty file, such as `mktemp` makes, has nothing to lose.
            Ok(facts) if facts.is_file() && facts.len() > 0 && !self.is_forced => {
                let is_built = read_file(&file, MAX_BYTES).is_ok_and(|bytes| is_sealed(&bytes));
                if is_built && !facts.permissions().readonly() {
                    return Ok(());
                }
                self.refuse(
                    "no build wrote this file, or it has changed since",
                    "move it away, name another file, or add --force to replace it",
                )
            }
            _ => Ok(()),
        }
    }

    pub fn write(&self, seconds: &BTreeMap<String, f64>) -> Result<()> {
        self.check(std::iter::empty())?;
        let file = resolved(self.file);
        let work = || {
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            // Its other links keep their bytes. A pipe or a device is written as it is.
            if file.symlink_metadata().is_ok_and(|facts| facts.is_file() && facts.len() > 0) {
                fs::remove_file(&file)?;
            }
            let json = format!("{:#}\n", serde_json::json!(seconds));
            File::create(&file)?.write_all(&sealed(json.as_bytes()))
        };
        work().map_err(failed(self.file))
    }
}
