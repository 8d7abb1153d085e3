//! The time that each node took.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The CPU time of all threads so far.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn cpu_seconds() -> f64 {
    cpu_time::ProcessTime::now().as_duration().as_secs_f64()
}

/// WebAssembly has no clock.
#[cfg(target_family = "wasm")]
pub(crate) fn cpu_seconds() -> f64 {
    0.0
}

/// Seconds of CPU time for each node, without those of the nodes that it waited for.
#[derive(Default)]
pub struct Ledger(Mutex<BTreeMap<String, f64>>);

impl Ledger {
    fn entries(&self) -> MutexGuard<'_, BTreeMap<String, f64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn seconds(&self) -> BTreeMap<String, f64> {
        self.entries().clone()
    }

    pub(crate) fn charge(&self, node: &str, seconds: f64) {
        *self.entries().entry(node.into()).or_default() += seconds;
    }

    /// Charges `node` with the time of `work`, less what others are charged meanwhile.
    pub(crate) fn time<T>(&self, node: &str, work: impl FnOnce() -> T) -> T {
        let total = || self.entries().values().sum::<f64>();
        let (before, start) = (total(), cpu_seconds());
        let result = work();
        self.charge(node, (cpu_seconds() - start - (total() - before)).max(0.0));
        result
    }
}
