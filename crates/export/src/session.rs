//! One export while it is written: its files and its progress.

use crate::Exportable;
use landwright_core::Result;
use landwright_field::Engine;
use landwright_formats::model::{Finish, Part, level_count, write_glb_level};
use landwright_formats::write_png_bytes;
use landwright_values::Out;
use std::collections::BTreeSet;
use std::io::{self};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Where files go. A name is a relative path with `/`.
pub trait Store: Sync {
    fn write(
        &self,
        name: &str,
        write: &mut dyn FnMut(&mut dyn Out) -> io::Result<()>,
    ) -> Result<()>;

    /// The bytes of a file that was written, which is then gone.
    fn take(&self, name: &str) -> Result<Vec<u8>>;
}

pub(crate) fn level_file(stem: &str, level: usize, extension: &str) -> String {
    if level == 0 {
        format!("{stem}.{extension}")
    } else {
        format!("{stem}_lod{level}.{extension}")
    }
}

pub(crate) struct Session<'a> {
    pub land: &'a Exportable<'a>,
    /// Its nodes can be cancelled, but report the progress of the whole export.
    pub engine: Engine,
    /// The target's name, which is that of its folder.
    pub name: &'static str,
    store: &'a dyn Store,
    files: Mutex<BTreeSet<String>>,
    progress: Arc<AtomicU64>,
}

impl<'a> Session<'a> {
    /// `samples` are those that it will take in all.
    pub fn new(
        name: &'static str,
        land: &'a Exportable,
        store: &'a dyn Store,
        samples: u64,
    ) -> Self {
        let progress = Arc::new(AtomicU64::new(0));
        let (mut engine, outer, done) =
            (land.engine.clone(), land.engine.clone(), progress.clone());
        let share = move || (done.load(Ordering::Relaxed) as f32 / samples as f32).min(1.0);
        engine.watcher = Some(Arc::new(move |_, _| outer.report(name, share()).is_ok()));
        Self { land, engine, name, store, files: Mutex::default(), progress }
    }

    pub fn advance(&self, samples: usize) -> Result<()> {
        self.progress.fetch_add(samples as u64, Ordering::Relaxed);
        self.engine.report(self.name, 0.0)
    }

    fn files(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Those written so far, in alphabetical order.
    pub fn names(&self) -> Vec<String> {
        self.files().iter().cloned().collect()
    }

    pub fn write(
        &self,
        name: &str,
        mut write: impl FnMut(&mut dyn Out) -> io::Result<()>,
    ) -> Result<()> {
        self.files().insert(name.into());
        self.store.write(&format!("{}/{name}", self.name), &mut write)
    }

    pub fn take(&self, name: &str) -> Result<Vec<u8>> {
        self.files().remove(name);
        self.store.take(&format!("{}/{name}", self.name))
    }

    /// A `.glb` for each level of detail. Returns the name of the finest.
    pub fn glb(&self, stem: &str, parts: &[Part], finishes: &[Finish]) -> Result<String> {
        for level in 0..level_count(parts) {
            self.write(&level_file(stem, level, "glb"), |out| {
                write_glb_level(out, parts, level, finishes)
            })?;
        }
        Ok(level_file(stem, 0, "glb"))
    }

    pub fn text(&self, name: &str, text: &str) -> Result<()> {
        self.write(name, |out| out.write_all(text.as_bytes()))
    }

    /// A picture of one, three or four bytes a pixel.
    pub fn png<T: Copy + Default, const N: usize>(
        &self,
        name: &str,
        width: usize,
        items: &[T],
        pixel: impl Fn(T) -> [u8; N],
    ) -> Result<()> {
        self.write(name, |out| write_png_bytes(out, width, items, &pixel))
    }
}
