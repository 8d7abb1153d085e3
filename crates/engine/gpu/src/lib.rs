//! Runs compute shaders through wgpu, on Vulkan, Metal or Direct3D 12.

mod altered;
mod commands;
mod pipelines;
mod scratch;

pub use altered::Altered;

use commands::Commands;
use landwright_core::{Error, Result};
use landwright_device::{Backend, Device, Plan};
use pipelines::Pipelines;
use scratch::Scratch;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};

/// The most that one shader binds.
const BINDINGS: u32 = 16;
/// No buffer is larger, whatever the device allows: 2304² cells and their halo, some dozens of which fit in 2 GiB.
const MOST_WORDS: u64 = 6 << 20;

struct Gpu {
    name: String,
    device: wgpu::Device,
    /// Plans share their scratch, so no other's commands may come between those of one.
    queue: Mutex<wgpu::Queue>,
    pipelines: Pipelines,
    scratch: Scratch,
    fault: Arc<OnceLock<String>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn allocate(device: &wgpu::Device, words: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 4 * words as u64,
        usage,
        mapped_at_creation: false,
    })
}

/// The most powerful adapter.
pub fn open() -> Result<Device> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let unusable = |reason: String| {
        Error::failure(format!(
            "{reason}; install a Vulkan, Metal or Direct3D 12 driver, or use --device cpu"
        ))
    };
    let adapter = pollster::block_on(instance.request_adapter(&options))
        .map_err(|_| unusable("no GPU adapter was found".into()))?;
    let name = adapter.get_info().name;
    let required_limits =
        wgpu::Limits { max_storage_buffers_per_shader_stage: BINDINGS, ..adapter.limits() };
    let (device, queue) = pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )
    .map_err(|fault| unusable(format!("the GPU `{name}` cannot be used: {fault}")))?;
    let fault = Arc::new(OnceLock::new());
    let first = fault.clone();
    device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
        drop(first.set(error.to_string()))
    }));
    Ok(Arc::new(Gpu {
        name,
        device,
        queue: Mutex::new(queue),
        pipelines: Pipelines::default(),
        scratch: Scratch::default(),
        fault,
    }))
}

impl Backend for Gpu {
    fn name(&self) -> &str {
        &self.name
    }

    fn most_words(&self) -> usize {
        let limits = self.device.limits();
        (limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / 4).min(MOST_WORDS)
            as usize
    }

    fn run(&self, plan: Plan) -> Result<Vec<Vec<f32>>> {
        let failed = |fault: &dyn std::fmt::Display| {
            Error::failure(format!("the GPU `{}` failed: {fault}", self.name))
        };
        let check = || self.fault.get().map_or(Ok(()), |fault| Err(failed(fault)));
        let pipelines = self.pipelines.of(&self.device, &plan.shaders);
        let scratch = self.scratch.lend(&self.device, &plan.scratch);
        check()?;
        let Commands { batches, results } =
            Commands::new(&self.device, plan, &pipelines, &scratch.buffers);

        let queue = lock(&self.queue);
        let submitted = Vec::from_iter(batches.into_iter().map(|batch| queue.submit([batch])));
        drop(queue);
        let (sender, mapped) = mpsc::channel();
        for result in &results {
            let sender = sender.clone();
            result.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        }
        let submission_index = submitted.last().cloned().flatten();
        (self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }))
            .map_err(|fault| failed(&fault))?;
        check()?;
        drop(sender);
        mapped.iter().try_for_each(|outcome| outcome.map_err(|fault| failed(&fault)))?;
        let words = |result: &wgpu::Buffer| {
            let bytes = result.get_mapped_range(..).map_err(|fault| failed(&fault))?;
            Ok(bytemuck::cast_slice(&bytes).to_vec())
        };
        results.iter().map(words).collect()
    }
}
