//! Lets one thread do a long job while the others that need it wait.

use crate::Key;
use landwright_core::{Error, Result};
use std::collections::HashSet;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// The jobs that are under way.
#[derive(Default)]
pub struct Claims {
    keys: Mutex<HashSet<Key>>,
    released: Condvar,
}

/// Until this is dropped, its holder must do all parallel work [`apart`].
pub struct Claim<'a>(&'a Claims, Key);

impl Claims {
    fn keys(&self) -> MutexGuard<'_, HashSet<Key>> {
        self.keys.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if another thread has it.
    pub fn take(&self, key: Key) -> Option<Claim<'_>> {
        let is_free = self.keys().insert(key);
        is_free.then(|| Claim(self, key))
    }

    /// Returns once nobody has it.
    pub fn wait(&self, key: Key) {
        drop(self.released.wait_while(self.keys(), |keys| keys.contains(&key)));
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.keys().remove(&self.1);
        self.0.released.notify_all();
    }
}

/// Runs `work` on a pool of its own, as large as the caller's.
///
/// A thread of a shared pool takes other jobs while it waits for its own, and one of those might wait for its claim.
pub fn apart<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let threads = rayon::current_num_threads();
    if cfg!(target_family = "wasm") || threads == 1 && rayon::current_thread_index().is_some() {
        return work();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|fault| Error::failure(format!("cannot start a thread: {fault}")))?;
    std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
