//! The hashes of a folder's files. One that has not been touched is read only once.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

/// The coarsest clock of any file system, which is FAT's. Two changes within it may leave one time.
const TICK: Duration = Duration::from_secs(2);

pub(super) fn of_bytes(bytes: &[u8]) -> String {
    format!("blake3:{}", blake3::hash(bytes))
}

pub(super) fn of_file(path: &Path) -> io::Result<String> {
    Ok(format!("blake3:{}", blake3::Hasher::new().update_reader(File::open(path)?)?.finalize()))
}

/// What changes when a file is written or replaced, but not when it is moved or linked.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    inode: u64,
}

impl Stamp {
    pub fn of(facts: &Metadata) -> Self {
        Self { length: facts.len(), modified: facts.modified().ok(), inode: identity(facts).0 }
    }

    /// `None` if nothing is there.
    pub fn at(path: &Path) -> Option<Self> {
        path.symlink_metadata().ok().as_ref().map(Self::of)
    }
}

/// The inode and the time of its last change, which no program can set back.
#[cfg(unix)]
fn identity(facts: &Metadata) -> (u64, Option<SystemTime>) {
    use std::os::unix::fs::MetadataExt;
    let since = Duration::new(facts.ctime().max(0) as u64, facts.ctime_nsec() as u32);
    (facts.ino(), SystemTime::UNIX_EPOCH.checked_add(since))
}

#[cfg(not(unix))]
fn identity(facts: &Metadata) -> (u64, Option<SystemTime>) {
    (0, facts.modified().ok())
}

/// A file's stamp, and the time of its last change.
type State = (Stamp, Option<SystemTime>);

pub(super) struct Hashes {
    pub folder: PathBuf,
    known: Mutex<BTreeMap<String, (State, String)>>,
}

impl Hashes {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), known: Mutex::default() }
    }

    /// `None` for all but an ordinary file that can be read.
    pub fn get(&self, name: &str) -> Option<String> {
        let path = self.folder.join(name);
        let facts = path.symlink_metadata().ok().filter(Metadata::is_file)?;
        let state = (Stamp::of(&facts), identity(&facts).1);
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, hash)) = known().get(name).filter(|(then, _)| *then == state) {
            return Some(hash.clone());
        }
        let is_settled = state.1.is_some_and(|changed| changed.elapsed().is_ok_and(|it| it > TICK));
        let hash = of_file(&path).ok()?;
        if is_settled {
            known().insert(name.into(), (state, hash.clone()));
        }
        Some(hash)
    }
}
