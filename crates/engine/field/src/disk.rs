//! A folder that keeps the results of long work between runs, within a budget.
//!
//! A file that is missing, damaged or of another program is worked out again, and one that cannot be written is no fault.

use crate::Key;
use postcard::ser_flavors::Size;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

/// Ends the name of each of its files. No other file is touched.
const EXTENSION: &str = "landwright-cache";

/// No value takes more than the budget over this, since it is held twice while it is written.
const LEAST_VALUES: u64 = 4;

/// One run's samples and files take no more than the budget over this. Those of a larger build are not worth their writing.
const LEAST_RUNS: u64 = 10;

/// Each file counts for this at least, so that small ones cannot pile up.
const LEAST_BYTES: u64 = 1 << 19;

pub struct Disk {
    folder: PathBuf,
    /// Of the program, so that none takes another's results.
    program: Key,
    budget_bytes: u64,
    sample_bytes: AtomicU64,
    /// What it can still write before it must count the folder again.
    room_bytes: Mutex<u64>,
}

impl Disk {
    pub const USUAL_BYTES: u64 = 1 << 30;

    pub fn new(folder: PathBuf, program: Key, budget_bytes: u64) -> Self {
        Self { folder, program, budget_bytes, sample_bytes: 0.into(), room_bytes: 0.into() }
    }

    fn file(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{}.{EXTENSION}", self.program.with(key)))
    }

    fn seal(&self, key: Key, bytes: &[u8]) -> Key {
        self.program.with(key).with(bytes)
    }

    pub fn load<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        postcard::from_bytes(&self.load_bytes(key)?).ok()
    }

    pub fn load_bytes(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.file(key);
        let mut bytes = fs::read(&path).ok()?;
        let seal = bytes.split_off(bytes.len().checked_sub(size_of::<Key>())?);
        if seal != self.seal(key, &bytes).as_ref() {
            return None;
        }
        // The files that were used longest ago go first.
        let _ = File::options()
            .write(true)
            .open(path)
            .and_then(|it| it.set_modified(SystemTime::now()));
        Some(bytes)
    }

    /// Counts so many bytes of samples or files against this run's share, and tells whether they fit.
    pub fn admits(&self, bytes: u64) -> bool {
        let bytes = bytes.max(LEAST_BYTES);
        self.sample_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes
            <= self.budget_bytes / LEAST_RUNS
    }

    pub fn save(&self, key: Key, value: &impl Serialize) {
        let length = postcard::serialize_with_flavor(value, Size::default()).ok();
        let fitting =
            length.filter(|&length: &usize| length as u64 <= self.budget_bytes / LEAST_VALUES);
        let Some(mut buffer) = fitting.map(|length| vec![0; length]) else { return };
        if let Ok(bytes) = postcard::to_slice(value, &mut buffer) {
            self.save_bytes(key, bytes);
        }
    }

    /// For as many as it [admits](Self::admits).
    pub fn save_bytes(&self, key: Key, bytes: &[u8]) {
        let _ = self.write(key, bytes);
    }

    fn make_room(&self, bytes: u64) -> io::Result<()> {
        let mut room_bytes = self.room_bytes.lock().unwrap_or_else(PoisonError::into_inner);
        if *room_bytes < bytes {
            *room_bytes = bytes.max(self.budget_bytes / LEAST_RUNS);
            shrink(&self.folder, self.budget_bytes - *room_bytes)?;
        }
        *room_bytes -= bytes;
        Ok(())
    }

    /// Two runs may write one file at once. They write the same bytes, and the seal tells a reader whether it has them all.
    fn write(&self, key: Key, bytes: &[u8]) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        let path = self.file(key);
        let _ = fs::remove_file(&path);
        self.make_room(((size_of::<Key>() + bytes.len()) as u64).max(LEAST_BYTES))?;
        let mut file = File::create_new(&path)?;
        let written =
            file.write_all(bytes).and_then(|()| file.write_all(self.seal(key, bytes).as_ref()));
        // A full disk needs the room for the build's own files.
        written.or_else(|_| fs::remove_file(path))
    }
}

/// Deletes the oldest files, until no more than this is left.
fn shrink(folder: &Path, most_bytes: u64) -> io::Result<()> {
    let entries = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let own = entries.filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
    let mut files = Vec::from_iter(own.filter_map(|path| {
        let facts = path.symlink_metadata().ok()?;
        Some((facts.modified().ok()?, facts.len().max(LEAST_BYTES), path))
    }));
    files.sort();
    let mut bytes = 0;
    for (_, length, path) in files.into_iter().rev() {
        bytes += length;
        if bytes > most_bytes {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    fn key(name: &str) -> Key {
        Key::default().with(name)
    }

    #[test]
    fn only_a_whole_file_of_the_same_program_is_taken() {
        let folder = tempfile::tempdir().unwrap();
        let [disk, other] =
            ["one", "two"].map(|it| Disk::new(folder.path().into(), key(it), 1 << 30));
        disk.save(key("a"), &[1.5f32, -0.0]);
        assert_eq!(disk.load(key("a")), Some([1.5f32, -0.0]));
        assert_eq!(other.load::<[f32; 2]>(key("a")), None);
        let bytes = fs::read(disk.file(key("a"))).unwrap();
        fs::write(disk.file(key("b")), &bytes).unwrap();
        assert_eq!(disk.load::<[f32; 2]>(key("b")), None);
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            for damaged in [&changed[..], &bytes[..at]] {
                fs::write(disk.file(key("a")), damaged).unwrap();
                assert_eq!(disk.load::<[f32; 2]>(key("a")), None);
            }
        }
    }

    #[test]
    fn it_keeps_to_its_budget_and_to_its_own_files() {
        let folder = tempfile::tempdir().unwrap();
        let (disk, own) =
            (Disk::new(folder.path().into(), key(""), 9 * MIB as u64), folder.path().join("own"));
        fs::write(&own, vec![0; 10 * MIB]).unwrap();
        for (age, name) in (0..).zip(["a", "b", "c", "d"]) {
            disk.save(key(name), &"x".repeat(2 * MIB));
            let file = File::options().write(true).open(disk.file(key(name))).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(age))
                .unwrap();
        }
        disk.load::<String>(key("a"));
        disk.save(key("e"), &"x".repeat(2 * MIB));
        disk.save(key("huge"), &"x".repeat(3 * MIB));
        let held = ["a", "b", "c", "d", "e", "huge"].map(|name| disk.file(key(name)).exists());
        assert_eq!(held, [true, false, true, true, true, false]);
        assert!(own.exists());
    }
}
