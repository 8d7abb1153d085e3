//! Chunks that are made in the background, the most urgent first.

use crate::{Chunk, Request, World};
use landwright_core::{Error, Grid, Result};
use landwright_export::ChunkParts;
use landwright_field::Engine;
use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

const MOST_THREADS: usize = 256;

/// A queue of chunks with threads of its own. Dropping it cancels them all.
pub struct Stream {
    shared: Arc<Shared>,
    has_threads: bool,
}

struct Shared {
    world: World,
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    waiting: BTreeMap<u64, Job>,
    /// Each with its flag to stop.
    running: BTreeMap<u64, Arc<AtomicBool>>,
    done: VecDeque<(u64, Result<Chunk>)>,
    tickets: u64,
    is_closed: bool,
}

struct Job {
    window: Grid,
    parts: ChunkParts,
    priority: f64,
}

impl std::fmt::Debug for Stream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stream").field("pending", &self.pending()).finish_non_exhaustive()
    }
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, is_idle: impl FnMut(&mut Queue) -> bool) -> MutexGuard<'_, Queue> {
        self.changed.wait_while(self.queue(), is_idle).unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes the most urgent chunk, if one waits. Of equals, that is the first that was asked for.
    fn step(&self, mut queue: MutexGuard<Queue>) {
        let first = queue.waiting.iter().min_by(|(_, a), (_, b)| b.priority.total_cmp(&a.priority));
        let first = first.map(|(&ticket, _)| ticket);
        let Some((ticket, job)) = first.and_then(|ticket| queue.waiting.remove_entry(&ticket))
        else {
            return;
        };
        let (is_cancelled, outer) = (Arc::new(AtomicBool::new(false)), self.world.engine.clone());
        queue.running.insert(ticket, is_cancelled.clone());
        drop(queue);
        let watcher = move |task: &str, done| {
            !is_cancelled.load(Ordering::Relaxed) && outer.report(task, done).is_ok()
        };
        let engine = Engine { watcher: Some(Arc::new(watcher)), ..self.world.engine.clone() };
        let chunk = catch_unwind(AssertUnwindSafe(|| {
            self.world.make_chunk(&job.window, job.parts, &engine)
        }))
        .unwrap_or_else(|_| Err(Error::failure("Landwright met a fault of its own")));
        let mut queue = self.queue();
        if queue.running.remove(&ticket).is_some() {
            queue.done.push_back((ticket, chunk));
        }
        self.changed.notify_all();
    }

    fn serve(&self) {
        loop {
            let queue = self.wait_while(|queue| queue.waiting.is_empty() && !queue.is_closed);
            if queue.is_closed {
                return;
            }
            self.step(queue);
        }
    }
}

impl Stream {
    /// Each thread makes one chunk at a time, so with two or more, one can simulate a new region while the others go on.
    /// With 0, as in WebAssembly, [`Self::wait`] does the work. The stream shares the world's cache.
    pub fn new(world: &World, threads: usize) -> Result<Self> {
        if threads > MOST_THREADS {
            return Err(Error::input(
                format!("a stream cannot have {threads} threads"),
                format!("use 0 to {MOST_THREADS}"),
            ));
        }
        let shared = Arc::new(Shared {
            world: world.with_recipe(&world.recipe)?,
            queue: Mutex::default(),
            changed: Condvar::new(),
        });
        let stream = Self { shared, has_threads: threads > 0 };
        for _ in 0..threads {
            let (pool, shared) =
                (rayon::ThreadPoolBuilder::new().num_threads(1).build(), stream.shared.clone());
            pool.map_err(|fault| Error::failure(format!("cannot start a thread: {fault}")))?
                .spawn(move || shared.serve());
        }
        Ok(stream)
    }

    /// Queues a [chunk](World::chunk), and returns its ticket. A greater priority goes first: minus the distance serves well.
    pub fn ask(&self, request: &Request, priority: f64) -> Result<u64> {
        let (window, parts) = self.shared.world.plan_chunk(request)?;
        let mut queue = self.shared.queue();
        queue.tickets += 1;
        let ticket = queue.tickets;
        queue.waiting.insert(ticket, Job { window, parts, priority });
        self.shared.changed.notify_all();
        Ok(ticket)
    }

    /// It has no effect on a chunk that has started.
    pub fn set_priority(&self, ticket: u64, priority: f64) {
        self.shared.queue().waiting.entry(ticket).and_modify(|job| job.priority = priority);
    }

    /// That chunk never comes. If it has started, it stops at its next step.
    pub fn cancel(&self, ticket: u64) {
        let mut queue = self.shared.queue();
        queue.waiting.remove(&ticket);
        queue.running.remove(&ticket).iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
        queue.done.retain(|(own, _)| *own != ticket);
        self.shared.changed.notify_all();
    }

    /// A finished chunk with its ticket, if there is one. This never waits, so a game can call it in each frame.
    pub fn poll(&self) -> Option<(u64, Result<Chunk>)> {
        self.shared.queue().done.pop_front()
    }

    /// The next chunk to finish, or `None` if none is pending.
    pub fn wait(&self) -> Option<(u64, Result<Chunk>)> {
        if !self.has_threads {
            self.shared.world.work(|| self.shared.step(self.shared.queue()));
            return self.poll();
        }
        let is_busy = |queue: &mut Queue| {
            queue.done.is_empty() && queue.waiting.len() + queue.running.len() > 0
        };
        self.shared.wait_while(is_busy).done.pop_front()
    }

    /// The chunks that were asked for, and have been neither taken nor cancelled.
    pub fn pending(&self) -> usize {
        let queue = self.shared.queue();
        queue.waiting.len() + queue.running.len() + queue.done.len()
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let mut queue = self.shared.queue();
        queue.is_closed = true;
        queue.running.values().for_each(|flag| flag.store(true, Ordering::Relaxed));
        self.shared.changed.notify_all();
        // A program may unload the library next.
        drop(queue);
        drop(self.shared.wait_while(|queue| !queue.running.is_empty()));
    }
}
