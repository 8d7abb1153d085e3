//! What a thread keeps while it works through tiles: its vector instructions, and spare buffers.
//!
//! A tile makes and drops about a hundred planes. Left to the allocator, their pages go back to
//! the system and fault in again, which costs a fifth of the time and makes threads wait on each other.

use landwright_core::Cpu;
use std::cell::RefCell;

struct Workspace {
    cpu: Cpu,
    spares: Vec<Vec<f32>>,
}

thread_local! {
    static CURRENT: RefCell<Option<Workspace>> = const { RefCell::new(None) };
}

/// Runs `work` with a workspace, and then frees it.
pub fn with<T>(cpu: Cpu, work: impl FnOnce() -> T) -> T {
    let outer = CURRENT.replace(Some(Workspace { cpu, spares: Vec::new() }));
    let result = work();
    CURRENT.set(outer);
    result
}

pub fn cpu() -> Cpu {
    CURRENT.with_borrow(|current| current.as_ref().map_or_else(Cpu::best, |current| current.cpu))
}

/// A buffer of this length, holding anything.
pub fn buffer(length: usize) -> Vec<f32> {
    let spare = CURRENT.with_borrow_mut(|current| {
        let spares = &mut current.as_mut()?.spares;
        // The one used last is the likeliest to be in the cache.
        let fits = |spare: &Vec<f32>| (length..=2 * length).contains(&spare.capacity());
        Some(spares.remove(spares.iter().rposition(fits)?))
    });
    // With room to spare, it will also fit the slightly larger planes of other tiles.
    let mut buffer = spare.unwrap_or_else(|| Vec::with_capacity(length + length / 8));
    buffer.resize(length, 0.0);
    buffer
}

pub fn recycle(buffer: Vec<f32>) {
    // A plane may be dropped while its thread ends.
    let _ = CURRENT.try_with(|current| {
        if let Some(current) = &mut *current.borrow_mut() {
            current.spares.push(buffer);
        }
    });
}
