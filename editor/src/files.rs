//! Writes files whole or not at all, and never over bytes that the writer has not seen.

use landwright_core::files::read_file;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tempfile::NamedTempFile;

/// Tells one version of a file from another, and from none.
pub type Version = Option<(SystemTime, u64, u64)>;

pub fn version(path: &Path) -> Version {
    version_of(fs::metadata(path))
}

pub fn version_of(facts: io::Result<Metadata>) -> Version {
    let facts = facts.ok()?;
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&facts);
    #[cfg(not(unix))]
    let inode = 0;
    Some((facts.modified().ok()?, facts.len(), inode))
}

/// Who may read a new file.
#[derive(Clone, Copy)]
pub enum Readers {
    /// Whoever may read the user's other new files.
    Usual,
    Owner,
}

/// A file of these bytes under a temporary name, in the folder of `path`.
pub fn stage(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<NamedTempFile> {
    let folder = path.with_file_name("");
    let mut file = match readers {
        Readers::Usual => tempfile::Builder::new().make_in(folder, |path| File::create_new(path)),
        Readers::Owner => NamedTempFile::new_in(folder),
    }?;
    file.write_all(bytes).map(|()| file)
}

/// Gives a staged file the first of these names that is free, if any is.
pub fn claim(
    mut staged: NamedTempFile,
    paths: impl IntoIterator<Item = PathBuf>,
) -> io::Result<Option<(PathBuf, File)>> {
    for path in paths {
        match staged.persist_noclobber(&path) {
            Ok(file) => return Ok(Some((path, file))),
            Err(refusal)
                if refusal.error.kind() == io::ErrorKind::AlreadyExists
                    || path.symlink_metadata().is_ok() =>
            {
                staged = refusal.file
            }
            // Some file systems have neither hard links nor a rename that refuses to replace.
            Err(refusal) => return Ok(Some((path.clone(), refusal.file.persist(path)?))),
        }
    }
    Ok(None)
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    read_file(path, bytes.len() as u64).is_ok_and(|held| held == bytes)
}

/// Makes the file, unless it is there. Returns whether it now holds these bytes.
pub fn place(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<bool> {
    if path.symlink_metadata().is_err() {
        let staged = stage(path, bytes, readers)?;
        staged.as_file().sync_all()?;
        if claim(staged, [path.into()])?.is_some() {
            return Ok(true);
        }
    }
    Ok(!path.is_symlink() && holds(path, bytes))
}

/// Replaces the file if it still holds `old`, and returns whether it did.
///
/// Any reader finds the old bytes or the new. A link stays a link, and the permissions stay.
pub fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<bool> {
    let path = path.canonicalize()?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    let staged = stage(&path, new, Readers::Owner)?;
    staged.as_file().set_permissions(permissions)?;
    staged.as_file().sync_all()?;
    // Two editors must not both find the old bytes. On Windows a lock would bar our own reading.
    let lock = cfg!(unix).then(|| File::open(&path)).transpose()?;
    if let Some(Err(fs::TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
        return Err(io::Error::other("another program is writing it; try again"));
    }
    if !holds(&path, old) {
        return Ok(false);
    }
    staged.persist(&path)?;
    Ok(true)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::{PermissionsExt, symlink};

    #[test]
    fn replacing_keeps_a_link_and_its_permissions_and_spares_a_changed_file() {
        let folder = tempfile::TempDir::new().unwrap();
        let [file, link] = ["own.txt", "link.txt"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        symlink(&file, &link).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        assert!(replace(&link, b"old", b"new").unwrap());
        assert!(!replace(&link, b"old", b"newer").unwrap());
        assert!(link.is_symlink() && fs::read(&file).unwrap() == b"new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
