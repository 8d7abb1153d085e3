//! The record of which blocks are on disk, from which an interrupted build carries on.
//!
//! The file is a row of hashes: the build's key, then one of each block's staged bytes. A block
//! counts only if its bytes still give that hash, so no damage to either can reach the output.

use crate::folder::{Folder, JOURNAL};
use blake3::{Hash, Hasher, OUT_LEN};
use landwright_core::files::read_file;
use landwright_core::{Rect, Result};
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

pub(super) struct Journal<'a> {
    folder: &'a Folder,
    key: Hash,
    earlier: Vec<[u8; OUT_LEN]>,
}

/// Hashes all that the staged bytes depend on. `recipe` is as built, so it holds the request and
/// the hash of each input.
pub(super) fn key(recipe: &str, blocks: &[Rect]) -> Hash {
    let mut hasher = Hasher::new();
    hasher.update(format!("{} {blocks:?} {recipe:?}", env!("CARGO_PKG_VERSION")).as_bytes());
    // Two builds of one version can differ. Where the program cannot be read, the version must do.
    if let Ok(program) = std::env::current_exe().and_then(File::open) {
        let _ = hasher.update_reader(program);
    }
    hasher.finalize()
}

impl<'a> Journal<'a> {
    /// Clears what the build has staged, but for the files `staged` if the same build left them.
    pub fn open(folder: &'a Folder, key: Hash, blocks: usize, staged: &[&str]) -> Result<Self> {
        let bytes = read_file(&folder.staged(JOURNAL), Self::offset(blocks)).unwrap_or_default();
        let (earlier, kept) = match bytes.as_chunks().0 {
            [first, rest @ ..] if key == *first => (rest.to_vec(), [staged, &[JOURNAL]].concat()),
            _ => Default::default(),
        };
        folder.clear(&kept)?;
        Ok(Self { folder, key, earlier })
    }

    fn offset(block: usize) -> u64 {
        ((1 + block) * OUT_LEN) as u64
    }

    /// The hash that an earlier build recorded for a block.
    pub fn earlier(&self, block: usize) -> Option<Hash> {
        self.earlier.get(block).copied().map(Hash::from)
    }

    /// Records a block that is on disk. The record needs no sync: its loss only costs that block.
    pub fn record(&self, block: usize, hash: Hash) -> Result<()> {
        self.folder.update(JOURNAL, |file| {
            file.write_all(self.key.as_bytes())?;
            file.seek(SeekFrom::Start(Self::offset(block)))?;
            file.write_all(hash.as_bytes())
        })
    }
}
