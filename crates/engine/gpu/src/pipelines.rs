//! Compiles each shader once, and many side by side.

use crate::lock;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

#[derive(Clone)]
pub struct Pipeline {
    pub compute: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

/// By their sources.
#[derive(Default)]
pub struct Pipelines(Mutex<HashMap<String, Arc<OnceLock<Pipeline>>>>);

impl Pipelines {
    pub fn of(&self, device: &wgpu::Device, sources: &[String]) -> Vec<Pipeline> {
        let (mut known, mut new) = (lock(&self.0), Vec::new());
        let cell = |(index, source): (usize, &String)| {
            let add = || {
                new.push(index);
                Arc::default()
            };
            known.entry(source.clone()).or_insert_with(add).clone()
        };
        let cells = Vec::from_iter(sources.iter().enumerate().map(cell));
        drop(known);
        let compiled = |index: usize| cells[index].get_or_init(|| compile(device, &sources[index]));
        new.into_par_iter().with_max_len(1).for_each(|index| _ = compiled(index));
        // Another thread may be on its way through the same ones, so each starts at a place of its own.
        let start =
            rayon::current_thread_index().unwrap_or(0) * cells.len() / rayon::current_num_threads();
        (start..cells.len()).for_each(|index| _ = compiled(index));
        (0..cells.len()).map(|index| compiled(index).clone()).collect()
    }
}

fn compile(device: &wgpu::Device, source: &str) -> Pipeline {
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let compute = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    Pipeline { layout: compute.get_bind_group_layout(0), compute }
}
