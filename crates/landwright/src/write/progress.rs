//! One measure of progress over a build of many blocks.

use landwright_core::Result;
use landwright_field::{Engine, Watcher};
use std::sync::{Arc, Mutex, PoisonError};

pub(super) struct Progress {
    /// Nodes that run on it still give their names and can be cancelled, but the share that the
    /// watcher hears is the whole build's.
    pub engine: Engine,
    done: Arc<Mutex<u64>>,
}

impl Progress {
    pub fn new(engine: &Engine, total: u64) -> Self {
        let done = Arc::new(Mutex::new(0));
        let watcher = engine.watcher.clone().map(|watcher| -> Arc<Watcher> {
            let done = done.clone();
            Arc::new(move |task, _| {
                // Held through the call, so that the shares of two threads arrive in order.
                let done = done.lock().unwrap_or_else(PoisonError::into_inner);
                watcher(task, (*done as f64 / total as f64) as f32)
            })
        });
        Self { engine: Engine { watcher, ..engine.clone() }, done }
    }

    /// Counts `work` of the total as done, and fails if the watcher wants to stop.
    pub fn advance(&self, task: &str, work: u64) -> Result<()> {
        *self.done.lock().unwrap_or_else(PoisonError::into_inner) += work;
        self.engine.report(task, 0.0)
    }
}
