//! How a world does its work. Nothing here changes any value.

use landwright_core::{Cpu, Error, Result, suggest};
use landwright_field::{Engine, Watcher};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::Arc;

const MAX_THREADS: usize = 1024;

/// Threads, progress and timings for a [`World`](crate::World).
#[derive(Clone, Default)]
pub struct Options {
    threads: Option<usize>,
    simd: Option<String>,
    watcher: Option<Arc<Watcher>>,
    keeps_timings: bool,
}

impl Options {
    /// All threads, the widest vector instructions, and no reports.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the world this many threads of its own. Without it, it shares rayon's global pool.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Limits the vector instructions: `scalar`, `best`, or on x86 `sse2`, `sse4.2` or `avx2`.
    #[must_use]
    pub fn simd(self, name: &str) -> Self {
        Self { simd: Some(name.into()), ..self }
    }

    /// Calls `watcher(task, share done)` from any thread during work. If it returns `false`, the
    /// work stops with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    #[must_use]
    pub fn progress(self, watcher: impl Fn(&str, f32) -> bool + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Keeps each node's time, for [`World::timings`](crate::World::timings).
    #[must_use]
    pub fn timings(self) -> Self {
        Self { keeps_timings: true, ..self }
    }

    pub(crate) fn engine(&self) -> Result<Engine> {
        let (name, choices) = (self.simd.as_deref().unwrap_or("best"), Cpu::available());
        let Some(&(_, cpu)) = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            let help = suggest(name, choices.iter().map(|(known, _)| *known));
            return Err(Error::input(
                format!("this machine has no vector instructions called `{name}`"),
                help,
            ));
        };
        Ok(Engine {
            cpu,
            watcher: self.watcher.clone(),
            ledger: self.keeps_timings.then(Arc::default),
            ..Engine::default()
        })
    }

    pub(crate) fn pool(&self) -> Result<Option<ThreadPool>> {
        let start = |threads: usize| {
            if !(1..=MAX_THREADS).contains(&threads) {
                return Err(Error::input(
                    format!("--threads cannot be {threads}"),
                    format!("use 1 to {MAX_THREADS}, or leave it out to use all"),
                ));
            }
            let pool = ThreadPoolBuilder::new().num_threads(threads).build();
            pool.map_err(|fault| Error::failure(format!("cannot start {threads} threads: {fault}")))
        };
        self.threads.map(start).transpose()
    }
}
