//! The files that a recipe names. They arrive through a resolver, so the engine opens none itself.

use crate::document::Table;
use landwright_core::{Error, Result};
use std::io;

/// Gives the bytes of a path as the recipe writes it.
pub type Resolver<'a> = dyn Fn(&str) -> io::Result<Vec<u8>> + 'a;

/// A file, and those beside it that belong to it.
pub struct InputFile {
    pub path: String,
    pub bytes: Vec<u8>,
    /// `blake3:` and the hash of the bytes.
    pub hash: String,
    /// Each with its extension.
    pub sidecars: Vec<(&'static str, InputFile)>,
}

impl InputFile {
    /// Reads `path`, and whichever files beside it have one of the `extensions`.
    pub fn open(path: &str, extensions: &[&'static str], resolver: &Resolver) -> Result<Self> {
        let unreadable = |path: &str, fault: io::Error| {
            Error::input(
                format!("cannot read `{path}`: {fault}"),
                "check the path; in a recipe, it starts from the recipe's folder",
            )
        };
        let mut file =
            Self::new(path.into(), resolver(path).map_err(|fault| unreadable(path, fault))?);
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        for &extension in extensions {
            for path in [extension.into(), extension.to_uppercase()]
                .map(|extension| format!("{stem}.{extension}"))
            {
                match resolver(&path) {
                    Ok(bytes) => {
                        file.sidecars.push((extension, Self::new(path, bytes)));
                        break;
                    }
                    Err(fault) if fault.kind() == io::ErrorKind::NotFound => {}
                    Err(fault) => return Err(unreadable(&path, fault)),
                }
            }
        }
        Ok(file)
    }

    fn new(path: String, bytes: Vec<u8>) -> Self {
        Self { hash: format!("blake3:{}", blake3::hash(&bytes)), path, bytes, sidecars: Vec::new() }
    }

    /// The bytes of the file beside it that has this extension.
    pub fn sidecar(&self, extension: &str) -> Option<Vec<u8>> {
        self.sidecars
            .iter()
            .find(|(known, _)| *known == extension)
            .map(|(_, file)| file.bytes.clone())
    }

    /// This file, then its sidecars.
    pub fn with_sidecars(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.sidecars.iter().map(|(_, file)| file))
    }
}

/// Checks the files that were read against the hashes under `[build.inputs]`.
pub(crate) fn verify<'a>(
    files: impl Iterator<Item = &'a InputFile>,
    recorded: &Table,
) -> Result<()> {
    for file in files.flat_map(InputFile::with_sidecars) {
        if let Some(entry) =
            recorded.get(&file.path).filter(|entry| entry.item.as_str() != Some(&file.hash))
        {
            let help = "put the old file back to get the same world, or delete this line to build from the new one";
            return Err(entry
                .key_at
                .error(format!("`{}` has changed since this recipe was built", file.path), help));
        }
    }
    Ok(())
}
