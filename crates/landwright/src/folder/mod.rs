//! An output folder, and the hidden one in which new files wait until all are safely on disk.
//!
//! Only a [`Guard`] moves them into place.

mod commit;
mod guard;
mod hashes;
mod record;
mod unhashed;
mod windows;

pub(crate) use commit::Change;
pub(crate) use guard::{Guard, Inputs};
pub(crate) use record::Writer;

use landwright_core::{Error, Location, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

/// Each build's files wait in a folder of their own within this one.
const STAGING: &str = ".landwright-staging";
/// Ends the name of every file that a build puts there. No other is ever deleted.
const SUFFIX: &str = ".landwright-part";
/// Takes the lock where a folder cannot, as on Windows and NFS.
const LOCK: &str = ".landwright-lock";
/// While this file is staged, those beside it hold work that a later build can carry on from.
pub(crate) const JOURNAL: &str = "journal";

/// An output folder during one build.
pub(crate) struct Folder {
    path: PathBuf,
    /// Its path as the user gave it.
    shown: PathBuf,
    /// Where this build's files wait.
    work: PathBuf,
    /// Held so that two builds into one folder take turns.
    _lock: Option<File>,
}

/// An [`Error`] that had to pass through a writer comes out as it went in.
pub(crate) fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    let at = Location::named(dunce::simplified(path).display().to_string());
    move |fault| {
        fault
            .downcast()
            .unwrap_or_else(|fault| Error::failure(format!("cannot write: {fault}")).at(at.clone()))
    }
}

/// `STEM.EXTENSION`, then `STEM.2.EXTENSION` and so on, for a file that must take no other's place.
pub(crate) fn numbered(stem: &str, extension: &str) -> impl Iterator<Item = String> {
    (1..).map(move |number: u64| match number {
        1 => format!("{stem}.{extension}"),
        _ => format!("{stem}.{number}.{extension}"),
    })
}

/// Makes a folder that a build needs for itself. A link is refused, since it may lead anywhere.
pub(crate) fn make_own(folder: &Path) -> Result<()> {
    match folder.symlink_metadata() {
        Ok(facts) if facts.is_dir() => Ok(()),
        Ok(_) => Err(Error::input(
            "a build needs this name for a folder of its own",
            "move it away, or name another folder with --out",
        )
        .at(Location::named(folder.display().to_string()))),
        Err(_) => fs::create_dir(folder).map_err(failed(folder)),
    }
}

fn lock(folder: &Path) -> Option<File> {
    let locked = |file: io::Result<File>| file.ok().filter(|file| file.lock().is_ok());
    #[cfg(windows)]
    return locked(windows::lock_file(&folder.join(LOCK)));
    #[cfg(not(windows))]
    locked(File::open(folder)).or_else(|| {
        locked(File::options().write(true).create(true).truncate(false).open(folder.join(LOCK)))
    })
}

fn has_journal(work: &Path) -> bool {
    work.join(format!("{JOURNAL}{SUFFIX}")).exists()
}

/// Whether writing into this file changes no other.
fn stands_alone(facts: &fs::Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(facts) > 1 {
        return false;
    }
    facts.is_file()
}

fn clear(work: &Path, kept: &[&str]) -> io::Result<()> {
    for entry in fs::read_dir(work)? {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_str().and_then(|name| name.strip_suffix(SUFFIX))
            && !(kept.contains(&name) && stands_alone(&entry.metadata()?))
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

impl Folder {
    /// Waits until no other build has the folder. Nothing can be staged before [`Self::begin`].
    pub fn open(shown: &Path) -> Result<Self> {
        if shown.exists() && !shown.is_dir() {
            let error =
                Error::input("this is a file, not a folder", "name another folder with --out");
            return Err(error.at(Location::named(shown.display().to_string())));
        }
        if cfg!(windows) && windows::is_reserved(&shown.to_string_lossy()) {
            let error = Error::input(
                "Windows keeps this name for a device",
                "name another folder with --out",
            );
            return Err(error.at(Location::named(shown.display().to_string())));
        }
        let path = fs::create_dir_all(shown)
            .and_then(|()| shown.join(".").canonicalize())
            .map_err(failed(shown))?;
        let (lock, work) = (lock(&path), path.join(STAGING));
        make_own(&work)?;
        Ok(Self { path, shown: shown.into(), work, _lock: lock })
    }

    /// Takes up the staging folder of the build that `identity` describes, so that others keep theirs.
    pub fn begin(mut self, identity: &str) -> Result<Self> {
        self.sweep();
        let work = self.work.join(&blake3::hash(identity.as_bytes()).to_hex()[..16]);
        make_own(&work)?;
        self.work = work;
        Ok(self)
    }

    /// The folders in which builds have staged files. Version 0.1 used the outer one, which comes last.
    fn works(&self) -> Vec<PathBuf> {
        let staging = self.path.join(STAGING);
        let is_key = |name: &str| name.len() == 16 && name.chars().all(|c| c.is_ascii_hexdigit());
        let mut works: Vec<PathBuf> = (fs::read_dir(&staging).into_iter().flatten().flatten())
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .filter(|entry| entry.file_name().to_str().is_some_and(is_key))
            .map(|entry| entry.path())
            .collect();
        works.sort();
        works.push(staging);
        works
    }

    /// Deletes the staged files from which no build can carry on.
    fn sweep(&self) {
        for work in self.works().iter().filter(|work| !has_journal(work)) {
            let _ = clear(work, &[]);
            if !work.ends_with(STAGING) {
                let _ = fs::remove_dir(work);
            }
        }
    }

    /// Where interrupted builds wait to be carried on.
    pub fn interrupted(&self) -> Vec<PathBuf> {
        let shown = |work: &PathBuf| Some(self.shown.join(work.strip_prefix(&self.path).ok()?));
        self.works().iter().filter(|work| has_journal(work)).filter_map(shown).collect()
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the file `name` waits. Those of all folders lie side by side.
    pub fn staged(&self, name: &str) -> PathBuf {
        self.work.join(format!("{}{SUFFIX}", name.replace('/', "%")))
    }

    /// Deletes what this build has staged, now or when it was interrupted, but for the files named in `kept`.
    pub fn clear(&self, kept: &[&str]) -> Result<()> {
        clear(&self.work, kept).map_err(failed(&self.work))
    }

    /// Reads or changes parts of a staged file, which starts empty. Each call seeks on its own.
    pub fn update<T>(
        &self,
        name: &str,
        work: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> Result<T> {
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.staged(name));
        file.and_then(|mut file| work(&mut file)).map_err(failed(&self.path.join(name)))
    }

    /// Writes a file that will take the place of `name`.
    pub fn write(
        &self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<()> {
        let work = || {
            let mut out = BufWriter::with_capacity(1 << 18, File::create(self.staged(name))?);
            write(&mut out)?;
            out.into_inner()?.sync_all()
        };
        work().map_err(failed(&self.path.join(name)))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        self.sweep();
        let _ = fs::remove_dir(self.path.join(STAGING));
    }
}
