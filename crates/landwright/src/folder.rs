//! Replaces the files of an output folder only once all the new ones are safely on disk.

use landwright_core::{Error, Location, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

/// The hidden folder in which a build's files wait.
const STAGING: &str = ".landwright-staging";
/// Ends the name of every file that a build puts there. No other is ever deleted.
const SUFFIX: &str = ".landwright-part";
/// While this file is staged, the staged files hold work that a later build can carry on from.
pub(crate) const JOURNAL: &str = "journal";

/// An output folder during one build. Dropped without [`Self::commit`], it changes no output.
pub(crate) struct Folder {
    path: PathBuf,
    staging: PathBuf,
    /// Held so that two builds into one folder take turns.
    _lock: Option<File>,
}

/// An [`Error`] that had to pass through a writer comes out as it went in.
pub(crate) fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    let at = Location::named(path.display().to_string());
    move |fault| {
        fault
            .downcast()
            .unwrap_or_else(|fault| Error::failure(format!("cannot write: {fault}")).at(at.clone()))
    }
}

fn refuse_file(folder: &Path) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        let error = Error::input("this is a file, not a folder", "name another folder with --out");
        return Err(error.at(Location::named(folder.display().to_string())));
    }
    Ok(())
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        refuse_file(path)?;
        let path = fs::create_dir_all(path)
            .and_then(|()| path.join(".").canonicalize())
            .map_err(failed(path))?;
        // Not every system can lock a folder.
        let lock = File::open(&path).ok().filter(|folder| folder.lock().is_ok());
        let staging = path.join(STAGING);
        match staging.symlink_metadata() {
            Ok(facts) if facts.is_dir() => {}
            Ok(_) => {
                let error = Error::input(
                    "a build needs this name for a folder of its own",
                    "move it away, or name another folder with --out",
                );
                return Err(error.at(Location::named(staging.display().to_string())));
            }
            Err(_) => fs::create_dir(&staging).map_err(failed(&path))?,
        }
        Ok(Self { path, staging, _lock: lock })
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the file `name` waits. Those of all folders lie side by side.
    pub fn staged(&self, name: &str) -> PathBuf {
        self.staging.join(format!("{}{SUFFIX}", name.replace('/', "%")))
    }

    /// Deletes what builds have staged, but for the ordinary files named in `kept`.
    pub fn clear(&self, kept: &[&str]) -> Result<()> {
        let work = || {
            for entry in fs::read_dir(&self.staging)? {
                let entry = entry?;
                if let Some(name) = entry.file_name().to_str().and_then(|n| n.strip_suffix(SUFFIX))
                    && !(kept.contains(&name) && entry.file_type()?.is_file())
                {
                    fs::remove_file(entry.path())?;
                }
            }
            Ok(())
        };
        work().map_err(failed(&self.staging))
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

    /// Refuses a name that an export needs for its folder, if a file has it.
    pub fn check_inner(&self, name: &str) -> Result<()> {
        refuse_file(&self.path.join(name))
    }

    /// Moves the written files into place, in order. If a move fails, the old files go back.
    pub fn commit(&self, names: &[String]) -> Result<()> {
        for folder in names.iter().filter_map(|name| Some(self.path.join(name.rsplit_once('/')?.0)))
        {
            fs::create_dir_all(&folder).map_err(failed(&folder))?;
        }
        // A second link to each old file also keeps a move from waiting while its blocks are freed.
        let old = |name: &str| self.staged(&format!("{name}.old"));
        let had: Vec<bool> =
            names.iter().map(|name| self.path.join(name).symlink_metadata().is_ok()).collect();
        for name in names {
            let (kept, link) = (self.path.join(name), old(name));
            // One that a killed build left may be a link to this very file.
            let _ = fs::remove_file(&link);
            // Some disks have no links.
            let _ = fs::hard_link(&kept, &link).or_else(|_| fs::copy(&kept, &link).map(drop));
        }
        for (index, name) in names.iter().enumerate() {
            if let Err(fault) = fs::rename(self.staged(name), self.path.join(name)) {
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
        let _ = fs::remove_file(self.staged(JOURNAL));
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if !self.staged(JOURNAL).exists() {
            let _ = self.clear(&[]);
            let _ = fs::remove_dir(&self.staging);
        }
    }
}
