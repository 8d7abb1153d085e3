//! How a world does its work. Only [`Options::inexact`] can change a value.

use landwright_core::{Cpu, Error, Result, suggest};
use landwright_device::Device;
use landwright_field::{Cache, Disk, Engine, Key, Watcher};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_THREADS: usize = 1024;

/// Threads, progress and timings for a [`World`](crate::World).
#[derive(Clone, Default)]
pub struct Options {
    threads: Option<usize>,
    simd: Option<String>,
    watcher: Option<Arc<Watcher>>,
    keeps_timings: bool,
    device: Option<String>,
    is_inexact: bool,
    cache_bytes: Option<usize>,
    disk: Option<(PathBuf, Key)>,
}

impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options")
            .field("threads", &self.threads)
            .field("device", &self.device)
            .finish_non_exhaustive()
    }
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

    /// `cpu`, or with the feature `gpu`, `gpu`. A GPU is refused unless a self-test gives the CPU's bits.
    #[must_use]
    pub fn device(self, name: &str) -> Self {
        Self { device: Some(name.into()), ..self }
    }

    /// Takes a GPU without its self-test. It may then make other land than the CPU.
    #[must_use]
    pub fn inexact(self) -> Self {
        Self { is_inexact: true, ..self }
    }

    /// The most bytes of intermediate results that the world keeps. The default is 512 MiB.
    #[must_use]
    pub fn cache(self, bytes: usize) -> Self {
        Self { cache_bytes: Some(bytes), ..self }
    }

    /// For the command line: keeps simulations in `folder`, for as long as the file of `program` stays the same.
    #[doc(hidden)]
    #[must_use]
    pub fn disk(self, folder: PathBuf, program: &Path) -> Self {
        let facts = program.metadata().and_then(|facts| Ok((facts.len(), facts.modified()?)));
        let key = |facts| Key::default().with(format!("{} {facts:?}", env!("CARGO_PKG_VERSION")));
        Self { disk: facts.ok().map(|facts| (folder, key(facts))), ..self }
    }

    pub(crate) fn inexact_device(&self, engine: &Engine) -> Option<String> {
        engine.device.as_ref().filter(|_| self.is_inexact).map(|device| device.name().into())
    }

    fn open_device(&self) -> Result<Option<Device>> {
        match self.device.as_deref().unwrap_or("cpu").to_lowercase().as_str() {
            "gpu" => crate::device::open(self.is_inexact).map(Some),
            "cpu" if self.is_inexact => Err(Error::input(
                "the CPU is never inexact",
                "add --device gpu, or leave out --inexact",
            )),
            "cpu" => Ok(None),
            other => Err(Error::input(format!("there is no device `{other}`"), "use cpu or gpu")),
        }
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
        let usual = Engine::default();
        // Each way to compute has its own results, so that comparing two of them proves something.
        let disk = self.disk.clone().filter(|_| !self.is_inexact).map(|(folder, program)| {
            let way = format!("{name} {:?} {:?}", self.device, self.threads);
            Arc::new(Disk::new(folder, program.with(way), Disk::USUAL_BYTES))
        });
        Ok(Engine {
            cpu,
            device: self.open_device()?,
            cache: self
                .cache_bytes
                .map_or(usual.cache.clone(), |bytes| Arc::new(Cache::new(bytes))),
            watcher: self.watcher.clone(),
            ledger: self.keeps_timings.then(Arc::default),
            disk,
            ..usual
        })
    }

    pub(crate) fn pool(&self) -> Result<Option<ThreadPool>> {
        let start = |threads: usize| {
            if !(1..=MAX_THREADS).contains(&threads) {
                let help = format!("use 1 to {MAX_THREADS}, or leave it out to use all");
                return Err(Error::input(format!("--threads cannot be {threads}"), help));
            }
            let pool = ThreadPoolBuilder::new().num_threads(threads).build();
            pool.map_err(|fault| Error::failure(format!("cannot start {threads} threads: {fault}")))
        };
        self.threads.map(start).transpose()
    }
}
