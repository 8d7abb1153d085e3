//! The files that a recipe names. They arrive through a resolver, so the engine opens none itself.

use crate::document::Table;
use landwright_core::{Error, Location, Result};
use std::io;
use std::sync::Arc;

/// Finds files by their paths, as the recipe writes them.
pub trait Resolve: Send + Sync {
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The names of the files in a folder, or `None` if the path is no folder.
    fn list(&self, _path: &str) -> io::Result<Option<Vec<String>>> {
        Ok(None)
    }
}

impl<F: Fn(&str) -> io::Result<Vec<u8>> + Send + Sync> Resolve for F {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self(path)
    }
}

pub type Resolver = Arc<dyn Resolve>;

/// The most files that one parameter may name.
const MOST_FILES: usize = 10_000;

/// What a parameter that takes many files knows of them, by their names.
#[derive(Clone, Copy, Debug)]
pub struct FileKinds {
    /// Whether it takes this one from a folder.
    pub is_wanted: fn(&str) -> bool,
    /// The files beside one that belong to it: each role, with each name that it may have.
    pub sidecars: fn(&str) -> Vec<(&'static str, String)>,
}

enum Contents {
    Held(Arc<Vec<u8>>),
    /// One of many, which together may not fit in memory.
    Reread(Resolver),
}

/// A file, and those beside it that belong to it.
pub struct InputFile {
    pub path: String,
    contents: Contents,
    /// `blake3:` and the hash of the bytes.
    pub hash: String,
    /// Each with its role.
    pub sidecars: Vec<(&'static str, InputFile)>,
}

/// The files of a parameter that takes a path, a list or a folder.
pub struct InputFiles {
    /// Those of each node that has the same op and settings, in the recipe's order.
    pub groups: Vec<Arc<[Arc<InputFile>]>>,
    /// Which of those are this node's.
    pub own: usize,
}

fn unreadable(path: &str, fault: &io::Error) -> Error {
    let is_from_windows = path.as_bytes().get(1) == Some(&b':') && !cfg!(windows);
    let help = if is_from_windows {
        "this system has no drive letters; write the path from the recipe's folder, with /"
    } else {
        "check the path; in a recipe, it starts from the recipe's folder"
    };
    Error::input(format!("cannot read `{path}`: {fault}"), help)
}

fn hash_of(bytes: &[u8]) -> String {
    format!("blake3:{}", blake3::hash(bytes))
}

/// A path as it is written, with the separator of every system.
pub(crate) fn portable(path: &str) -> Result<String> {
    if path.contains(char::is_control) {
        let message = format!("the path \"{}\" holds a control character", path.escape_debug());
        return Err(Error::input(message, BACKSLASH));
    }
    Ok(path.replace('\\', "/"))
}

pub(crate) const BACKSLASH: &str = "between double quotes a backslash starts an escape; write the path with /, or between 'single quotes'";

impl InputFile {
    /// Reads `path`, and the first of the `sidecars` in each role that exists.
    pub fn open(
        path: &str,
        sidecars: Vec<(&'static str, String)>,
        resolver: &Resolver,
    ) -> Result<Self> {
        let mut file =
            Self::new(path.into(), resolver.read(path).map_err(|fault| unreadable(path, &fault))?);
        for (role, path) in sidecars {
            if file.sidecars.iter().all(|(known, _)| *known != role) {
                match resolver.read(&path) {
                    Ok(bytes) => file.sidecars.push((role, Self::new(path, bytes))),
                    Err(fault) if fault.kind() == io::ErrorKind::NotFound => {}
                    Err(fault) => return Err(unreadable(&path, &fault)),
                }
            }
        }
        Ok(file)
    }

    /// Opens some files, and those that it wants from some folders.
    pub fn open_all(
        paths: &[String],
        kinds: FileKinds,
        resolver: &Resolver,
    ) -> Result<Arc<[Arc<Self>]>> {
        let mut all = Vec::new();
        for path in paths {
            let Some(mut names) = resolver.list(path).map_err(|fault| unreadable(path, &fault))?
            else {
                all.push(path.clone());
                continue;
            };
            names.retain(|name| (kinds.is_wanted)(name));
            names.sort();
            if names.is_empty() {
                let message = format!("the folder `{path}` holds no elevation file");
                let help = "name the folder that holds the files themselves";
                return Err(Error::input(message, help));
            }
            all.extend(names.iter().map(|name| format!("{}/{name}", path.trim_end_matches('/'))));
        }
        if !(1..=MOST_FILES).contains(&all.len()) {
            let help = format!("name from 1 to {MOST_FILES}");
            return Err(Error::input(format!("there are {} files", all.len()), help));
        }
        let open = |path: &String| {
            let file = Self::open(path, (kinds.sidecars)(path), resolver)?;
            Ok(Arc::new(if all.len() > 1 {
                Self { contents: Contents::Reread(resolver.clone()), ..file }
            } else {
                file
            }))
        };
        all.iter().map(open).collect()
    }

    fn new(path: String, bytes: Vec<u8>) -> Self {
        Self {
            hash: hash_of(&bytes),
            path,
            contents: Contents::Held(bytes.into()),
            sidecars: Vec::new(),
        }
    }

    pub fn bytes(&self) -> Result<Arc<Vec<u8>>> {
        let bytes = match &self.contents {
            Contents::Held(bytes) => return Ok(bytes.clone()),
            Contents::Reread(resolver) => {
                resolver.read(&self.path).map_err(|fault| unreadable(&self.path, &fault))?
            }
        };
        if hash_of(&bytes) != self.hash {
            let message = format!("`{}` has changed since this world was opened", self.path);
            return Err(Error::input(message, "build it again"));
        }
        Ok(bytes.into())
    }

    /// What `read` makes of its bytes. An error that has no place then points at the file.
    pub fn read<T>(&self, read: impl FnOnce(&str, &[u8]) -> Result<T>) -> Result<T> {
        read(&self.path, &self.bytes()?).map_err(|error| error.at(Location::named(&self.path)))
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
    for file in files {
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
