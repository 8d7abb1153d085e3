//! A memory cache with a budget in bytes, which drops what was used longest ago.

use crate::Claims;
use lru::LruCache;
use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

/// A hash of all that a value depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key([u8; 32]);

impl Key {
    /// This key, made to depend on `bytes` as well.
    #[must_use]
    pub fn with(self, bytes: impl AsRef<[u8]>) -> Self {
        Self(*blake3::keyed_hash(&self.0, bytes.as_ref()).as_bytes())
    }

    /// This key, made to depend on a grid as well.
    #[must_use]
    pub fn on(self, grid: &landwright_core::Grid) -> Self {
        let (lattice, rect) = (grid.lattice.bits(), grid.rect);
        let rect = [rect.x as u64, rect.y as u64, rect.width as u64, rect.height as u64];
        self.with(
            lattice.iter().chain(&rect).flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(),
        )
    }
}

/// Enough of it to tell it from any other.
impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0[..12].iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl AsRef<[u8]> for Key {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Shared between threads, and between worlds.
pub struct Cache {
    budget_bytes: usize,
    contents: Mutex<Contents>,
    /// The keys whose values are being made.
    pub claims: Claims,
}

struct Contents {
    entries: LruCache<Key, (Arc<dyn Any + Send + Sync>, usize)>,
    bytes: usize,
}

/// Counted for each entry besides its data, so that small ones cannot pile up without limit.
const ENTRY_BYTES: usize = 256;

impl Cache {
    /// What stays cached between the blocks of a large tile, which share little but the regions of an endless world.
    pub const KEPT_BYTES: usize = 160 << 20;

    pub fn new(budget_bytes: usize) -> Self {
        Self {
            budget_bytes,
            claims: Claims::default(),
            contents: Mutex::new(Contents { entries: LruCache::unbounded(), bytes: 0 }),
        }
    }

    pub fn get<T: Any + Send + Sync>(&self, key: Key) -> Option<Arc<T>> {
        let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        contents.entries.get(&key)?.0.clone().downcast().ok()
    }

    /// Keeps `value`, unless it alone is over the budget.
    pub fn put<T: Any + Send + Sync>(&self, key: Key, value: Arc<T>, bytes: usize) {
        let bytes = bytes + ENTRY_BYTES;
        if bytes > self.budget_bytes {
            return;
        }
        let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        let replaced = contents.entries.put(key, (value, bytes)).map_or(0, |(_, bytes)| bytes);
        contents.bytes = contents.bytes + bytes - replaced;
        drop(contents);
        self.shrink_to(self.budget_bytes);
    }

    /// Drops every value of one type.
    pub(crate) fn forget<T: Any>(&self) {
        let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        let of_type = contents.entries.iter().filter(|(_, (value, _))| value.is::<T>());
        for key in Vec::from_iter(of_type.map(|(key, _)| *key)) {
            contents.bytes -= contents.entries.pop(&key).map_or(0, |(_, bytes)| bytes);
        }
    }

    /// Drops what was used longest ago, until no more than this is left.
    pub fn shrink_to(&self, bytes: usize) {
        let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        while contents.bytes > bytes
            && let Some((_, (_, bytes))) = contents.entries.pop_lru()
        {
            contents.bytes -= bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_what_was_used_longest_ago() {
        let cache = Cache::new(2 * (1000 + ENTRY_BYTES));
        let [a, b, c, huge] = ["a", "b", "c", "huge"].map(|name| Key::default().with(name));
        cache.put(a, Arc::new(1), 1000);
        cache.put(b, Arc::new(2), 1000);
        cache.get::<i32>(a);
        cache.put(c, Arc::new(3), 1000);
        cache.put(huge, Arc::new(4), 9000);
        let held = [a, b, c, huge].map(|key| cache.get::<i32>(key).map(|value| *value));
        assert_eq!(held, [Some(1), None, Some(3), None]);
    }

    #[test]
    fn forgetting_a_type_makes_room_and_keeps_the_others() {
        let cache = Cache::new(2 * (1000 + ENTRY_BYTES));
        let [a, b, c] = ["a", "b", "c"].map(|name| Key::default().with(name));
        cache.put(a, Arc::new(1), 1000);
        cache.put(b, Arc::new('b'), 1000);
        cache.forget::<char>();
        cache.put(c, Arc::new(3), 1000);
        assert!(cache.get::<i32>(a).is_some() && cache.get::<char>(b).is_none());
    }
}
