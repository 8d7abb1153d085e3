//! Writes a plan as commands for the queue.

use crate::allocate;
use crate::pipelines::Pipeline;
use landwright_device::{GROUP, Place, Plan, Step};
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

/// The steps that are sent off together. A driver resets a device that spends seconds on one batch.
const BATCH: usize = 96;
const GROUPS_IN_A_ROW: usize = 1 << 15;

pub struct Commands {
    pub batches: Vec<wgpu::CommandBuffer>,
    /// The host can read them once all batches are done.
    pub results: Vec<wgpu::Buffer>,
}

impl Commands {
    pub fn new(
        device: &wgpu::Device,
        plan: Plan,
        pipelines: &[Pipeline],
        scratch: &[wgpu::Buffer],
    ) -> Self {
        let uploads = Vec::from_iter(plan.uploads.into_iter().map(|words| upload(device, &words)));
        let buffer = |place: Place| match place {
            Place::Upload(index) => &uploads[index],
            Place::Scratch(index) => &scratch[index],
        };
        let encoded = |steps: &[Step]| {
            let (constants, starts) = constants(device, steps);
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (step, offset) in steps.iter().zip(starts) {
                let Pipeline { compute, layout } = &pipelines[step.shader];
                let size = wgpu::BufferSize::new(4 * step.constants.len() as u64);
                let own = wgpu::BufferBinding { buffer: &constants, offset, size };
                let others = step.buffers.iter().map(|&place| buffer(place).as_entire_binding());
                let resources = [wgpu::BindingResource::Buffer(own)].into_iter().chain(others);
                let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
                let entries = &Vec::from_iter((0..).zip(resources).map(entry));
                let group = wgpu::BindGroupDescriptor { label: None, layout, entries };
                pass.set_pipeline(compute);
                pass.set_bind_group(0, &device.create_bind_group(&group), &[]);
                let groups = step.threads.div_ceil(GROUP);
                let rows = groups.div_ceil(GROUPS_IN_A_ROW).max(1);
                pass.dispatch_workgroups(groups.div_ceil(rows) as u32, rows as u32, 1);
            }
            drop(pass);
            encoder.finish()
        };
        let mut batches = Vec::from_iter(plan.steps.chunks(BATCH).map(encoded));

        let mut encoder = device.create_command_encoder(&Default::default());
        let copied = |&(place, words): &(Place, usize)| {
            let copy = allocate(device, words, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
            encoder.copy_buffer_to_buffer(buffer(place), 0, &copy, 0, copy.size());
            copy
        };
        let results = plan.results.iter().map(copied).collect();
        batches.push(encoder.finish());
        Self { batches, results }
    }
}

fn upload(device: &wgpu::Device, words: &[impl bytemuck::Pod]) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(words),
        usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC,
    })
}

/// One buffer with the constants of all steps, and the byte at which each one's start.
fn constants(device: &wgpu::Device, steps: &[Step]) -> (wgpu::Buffer, Vec<u64>) {
    let alignment = (device.limits().min_storage_buffer_offset_alignment as usize).div_ceil(4);
    let mut words = Vec::new();
    let add = |step: &Step| {
        let start = words.len().next_multiple_of(alignment);
        words.resize(start, 0u32);
        words.extend(&step.constants);
        4 * start as u64
    };
    let starts = steps.iter().map(add).collect();
    (upload(device, &words), starts)
}
