//! Files of hashes that only grow. To change a hash, delete its line, and name the op in CHANGELOG.md.

use std::fs;
use std::path::Path;

/// Each of `lines` is a name and then a hash. `UPDATE=1` adds those whose names the file lacks.
#[track_caller]
pub fn assert_recorded(file: &Path, lines: &[String]) {
    let mut record = fs::read_to_string(file).unwrap_or_default();
    let name = |line: &str| line.rsplit_once(' ').unwrap().0.to_owned();
    let is_new = |line: &&String| record.lines().all(|own| name(own) != name(line));
    let new = Vec::from_iter(lines.iter().filter(is_new));
    if std::env::var_os("UPDATE").is_some() && !new.is_empty() {
        record.extend(new.iter().map(|line| format!("{line}\n")));
        fs::write(file, &record).unwrap();
    } else {
        assert!(new.is_empty(), "run `UPDATE=1 cargo test` to record {new:#?}");
    }
    let changed = Vec::from_iter(record.lines().filter(|own| lines.iter().all(|line| line != own)));
    assert!(changed.is_empty(), "{}: these bits have changed: {changed:#?}", file.display());
}
