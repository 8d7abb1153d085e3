//! Replaces the files of an output folder only once all the new ones are safely on disk.

use landwright_core::{Error, Location, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

/// The hidden folder in which a build's files wait. A killed build leaves it, and the next clears it.
const STAGING: &str = ".landwright-staging";

/// An output folder during one build. Dropped without [`Self::commit`], it changes nothing.
pub(crate) struct Folder {
    path: PathBuf,
    staging: PathBuf,
    /// Held so that two builds into one folder take turns.
    _lock: Option<File>,
}

pub(crate) fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    let at = Location::named(path.display().to_string());
    move |fault| Error::failure(format!("cannot write: {fault}")).at(at.clone())
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            let error =
                Error::input("this is a file, not a folder", "name another folder with --out");
            return Err(error.at(Location::named(path.display().to_string())));
        }
        let path = fs::create_dir_all(path)
            .and_then(|()| path.join(".").canonicalize())
            .map_err(failed(path))?;
        // Not every system can lock a folder.
        let lock = File::open(&path).ok().filter(|folder| folder.lock().is_ok());
        let staging = path.join(STAGING);
        if staging.symlink_metadata().is_ok() {
            fs::remove_dir_all(&staging).map_err(failed(&staging))?;
        }
        fs::create_dir(&staging).map_err(failed(&path))?;
        Ok(Self { path, staging, _lock: lock })
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a file that will take the place of `name`.
    pub fn write(
        &self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<()> {
        let work = || {
            let mut out = BufWriter::with_capacity(1 << 18, File::create(self.staging.join(name))?);
            write(&mut out)?;
            out.into_inner()?.sync_all()
        };
        work().map_err(failed(&self.path.join(name)))
    }

    /// Moves the written files into place, in order. If a move fails, the old files go back.
    pub fn commit(self, names: &[String]) -> Result<()> {
        // A second link to each old file also keeps a move from waiting while its blocks are freed.
        let old = |name: &str| self.staging.join(format!("{name}.old"));
        let had: Vec<bool> =
            names.iter().map(|name| self.path.join(name).symlink_metadata().is_ok()).collect();
        for name in names {
            let _ = fs::hard_link(self.path.join(name), old(name));
        }
        for (index, name) in names.iter().enumerate() {
            if let Err(fault) = fs::rename(self.staging.join(name), self.path.join(name)) {
                for (name, &had) in names[..index].iter().zip(&had) {
                    let _ = if had {
                        fs::rename(old(name), self.path.join(name))
                    } else {
                        fs::remove_file(self.path.join(name))
                    };
                }
                return Err(failed(&self.path.join(name))(fault));
            }
        }
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.staging);
    }
}
