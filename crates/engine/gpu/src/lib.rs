//! Runs compute shaders through wgpu, on Vulkan, Metal or Direct3D 12.

mod altered;

pub use altered::Altered;

use landwright_core::{Error, Result};
use landwright_device::{Backend, Buffer, Device, GROUP};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak, mpsc};
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

/// The most that one shader binds.
const BINDINGS: u32 = 16;
/// No buffer is larger, whatever the device allows: 2304² cells and their halo, some dozens of which fit in 2 GiB.
const MOST_WORDS: u64 = 6 << 20;
/// Work is sent off after this many shaders, so that the device is busy while more is written.
const BATCH: usize = 48;
const GROUPS_IN_A_ROW: usize = 1 << 15;

struct Gpu {
    name: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
    state: Mutex<State>,
    spares: Arc<Spares>,
    fault: Arc<OnceLock<String>>,
}

/// Buffers whose last use is already among the commands, so that any later one may write over them.
type Spares = Mutex<Vec<wgpu::Buffer>>;

#[derive(Default)]
struct State {
    pipelines: HashMap<String, wgpu::ComputePipeline>,
    commands: Option<wgpu::CommandEncoder>,
    count: usize,
}

struct Held(wgpu::Buffer, Weak<Spares>);

impl Drop for Held {
    fn drop(&mut self) {
        self.1.upgrade().iter().for_each(|spares| lock(spares).push(self.0.clone()));
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn held(buffer: &Buffer) -> &wgpu::Buffer {
    &buffer.downcast_ref::<Held>().expect("a buffer of this device").0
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
        queue,
        state: Mutex::default(),
        spares: Arc::default(),
        fault,
    }))
}

impl Gpu {
    fn allocate(&self, words: usize, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4 * words as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    fn commands<'a>(&self, state: &'a mut State) -> &'a mut wgpu::CommandEncoder {
        state
            .commands
            .get_or_insert_with(|| self.device.create_command_encoder(&Default::default()))
    }

    fn submit(&self, state: &mut State) {
        self.queue.submit(state.commands.take().map(wgpu::CommandEncoder::finish));
    }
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

    fn buffer(&self, words: usize) -> Buffer {
        let mut spares = lock(&self.spares);
        let spare = spares
            .iter()
            .rposition(|spare| (4 * words..=8 * words).contains(&(spare.size() as usize)));
        let buffer = spare.map_or_else(
            || self.allocate(words, BufferUsages::STORAGE | BufferUsages::COPY_SRC),
            |at| spares.remove(at),
        );
        Arc::new(Held(buffer, Arc::downgrade(&self.spares)))
    }

    fn upload(&self, words: &[f32]) -> Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let contents = bytemuck::cast_slice(words);
        Arc::new(Held(
            self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            }),
            Weak::new(),
        ))
    }

    fn run(&self, source: &str, buffers: &[Buffer], threads: usize) {
        let state = &mut *lock(&self.state);
        let compile = || {
            let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            });
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        };
        let pipeline = state.pipelines.entry(source.into()).or_insert_with(compile).clone();
        let entries = (0..).zip(buffers).map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: held(buffer).as_entire_binding(),
        });
        let (layout, entries) = (&pipeline.get_bind_group_layout(0), &entries.collect::<Vec<_>>());
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries,
        });

        let mut pass = self.commands(state).begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        let groups = threads.div_ceil(GROUP);
        let rows = groups.div_ceil(GROUPS_IN_A_ROW).max(1);
        pass.dispatch_workgroups(groups.div_ceil(rows) as u32, rows as u32, 1);
        drop(pass);
        state.count += 1;
        if state.count.is_multiple_of(BATCH) {
            self.submit(state);
        }
    }

    fn read(&self, buffer: &Buffer, words: usize) -> Result<Vec<f32>> {
        let copy = self.allocate(words, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut state = lock(&self.state);
        self.commands(&mut state).copy_buffer_to_buffer(held(buffer), 0, &copy, 0, copy.size());
        self.submit(&mut state);
        drop(state);
        // The next work may need other sizes.
        lock(&self.spares).clear();

        let failed = |fault: &dyn std::fmt::Display| {
            Error::failure(format!("the GPU `{}` failed: {fault}", self.name))
        };
        let (sender, mapped) = mpsc::channel();
        copy.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|fault| failed(&fault))?;
        self.fault.get().map_or(Ok(()), |fault| Err(failed(fault)))?;
        mapped.recv().map_err(|fault| failed(&fault))?.map_err(|fault| failed(&fault))?;
        let bytes = copy.get_mapped_range(..).map_err(|fault| failed(&fault))?;
        Ok(bytemuck::cast_slice(&bytes).to_vec())
    }
}
