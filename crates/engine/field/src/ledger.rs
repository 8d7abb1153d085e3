//! The time that each node took.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// Seconds on the clock for each node, without those of the nodes that it waited for.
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
        let (before, start) = (total(), Instant::now());
        let result = work();
        self.charge(node, (start.elapsed().as_secs_f64() - (total() - before)).max(0.0));
        result
    }
}
