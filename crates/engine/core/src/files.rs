//! The one way in which users' files are read from disk. The engine itself opens none.

use std::path::Path;
use std::{fs, io};

/// Far above a raster at the limit of samples, in any format that is read.
pub const MAX_INPUT_BYTES: u64 = 8 << 30;

/// Refuses what would never end, or never fit, before reading it.
pub fn read_file(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    match fs::metadata(path)? {
        facts if !facts.is_file() => Err(io::Error::other("it is not an ordinary file")),
        facts if facts.len() > max_bytes => {
            Err(io::Error::other(format!("it is over the limit of {} MiB", max_bytes >> 20)))
        }
        _ => fs::read(path),
    }
}

/// The names of the files in a folder, or `None` if the path is no folder.
pub fn list_folder(path: &Path) -> io::Result<Option<Vec<String>>> {
    if !path.is_dir() {
        return Ok(None);
    }
    let entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    let files = entries.iter().filter(|entry| entry.path().is_file());
    Ok(Some(files.map(|entry| entry.file_name().to_string_lossy().into()).collect()))
}
