//! The buffers that steps write to. Plans run one after the other, so all that are under way share them.

use crate::{allocate, lock};
use std::cmp::Reverse;
use std::sync::{Arc, Mutex, Weak};
use wgpu::BufferUsages;

/// From the largest to the smallest.
type Pool = Mutex<Vec<wgpu::Buffer>>;

/// An idle device holds none.
#[derive(Default)]
pub struct Scratch(Mutex<Weak<Pool>>);

pub struct Loan {
    pub buffers: Vec<wgpu::Buffer>,
    _pool: Arc<Pool>,
}

impl Scratch {
    /// A buffer for each of these counts of words.
    pub fn lend(&self, device: &wgpu::Device, sizes: &[usize]) -> Loan {
        let mut shared = lock(&self.0);
        let pool = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&pool);
        let (mut order, mut all) = (Vec::from_iter(0..sizes.len()), lock(&pool));
        order.sort_by_key(|&index| Reverse(sizes[index]));
        let mut ranks = vec![0; sizes.len()];
        for (rank, index) in order.into_iter().enumerate() {
            let words = sizes[index];
            if all.get(rank).is_none_or(|buffer| buffer.size() < 4 * words as u64) {
                // With room to spare, it will also fit the slightly larger planes of other blocks.
                let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
                let most = device.limits().max_storage_buffer_binding_size as usize / 4;
                all.push(allocate(device, (words + words / 16).min(most), usage));
                if all.len() > rank + 1 {
                    all.swap_remove(rank);
                }
            }
            ranks[index] = rank;
        }
        let buffers = ranks.into_iter().map(|rank| all[rank].clone()).collect();
        drop(all);
        Loan { buffers, _pool: pool }
    }
}
