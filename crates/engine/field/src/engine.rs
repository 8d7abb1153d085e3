//! Samples fields on a grid, on all threads.

use crate::compile::compile;
use crate::ledger::cpu_seconds;
use crate::on_device::Split;
use crate::plan::{Plan, Product};
use crate::program::{Op, Program};
use crate::stage::Bound;
use crate::tile::{Registers, SIDE, Tile};
use crate::{Cache, Disk, Field, Key, Ledger, Store, Windows};
use fearless_simd::dispatch;
use landwright_core::limits::SAMPLES_AT_ONCE;
use landwright_core::{Cpu, Error, Grid, Raster, Rect, Result};
use landwright_device::Device;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// Told of each node's progress from 0 to 1, on any thread. Returning `false` cancels the work.
pub type Watcher = dyn Fn(&str, f32) -> bool + Send + Sync;

/// How work is done. Nothing here changes any value.
#[derive(Clone)]
pub struct Engine {
    pub cpu: Cpu,
    /// It takes the work that has kernels. One that is inexact needs a cache and a store of its own.
    pub device: Option<Device>,
    pub cache: Arc<Cache>,
    /// Off, each node runs alone, which is slower and serves to check the fused result.
    pub fuse: bool,
    pub watcher: Option<Arc<Watcher>>,
    pub ledger: Option<Arc<Ledger>>,
    pub store: Option<Arc<dyn Store>>,
    pub disk: Option<Arc<Disk>>,
    /// Without them, a stage's result serves only the very same window again.
    pub windows: Option<Arc<Windows>>,
    /// Off, what a stage makes is freed once it is read, unless its halo is wide.
    pub keeps_stages: bool,
    /// A request for which a stage would read more samples is answered in parts.
    pub samples_at_once: usize,
}

impl Default for Engine {
    fn default() -> Self {
        let cache = Arc::new(Cache::new(Self::CACHE_BYTES));
        Self {
            cpu: Cpu::best(),
            device: None,
            cache,
            fuse: true,
            watcher: None,
            ledger: None,
            store: None,
            disk: None,
            windows: None,
            keeps_stages: true,
            samples_at_once: SAMPLES_AT_ONCE,
        }
    }
}

impl Engine {
    const CACHE_BYTES: usize = 512 << 20;

    /// For work that frees and takes buffers of a few MiB by turns. glibc hands those back to the kernel, and
    /// every thread stalls while it does. It keeps twice the largest block that it has seen freed (mallopt(3)),
    /// so it is shown a large one. Streamed builds go without, to stay small.
    pub fn keep_freed_memory() {
        drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
    }

    /// Frees what stages have made, which serves only the same windows again. Simulations stay.
    pub fn forget_windows(&self) {
        self.cache.forget::<Product>();
    }

    /// The samples of each field on `grid`.
    pub fn sample_all(&self, fields: &[Field], grid: &Grid) -> Result<Vec<Arc<Raster>>> {
        let program = compile(fields, grid.lattice, self.fuse)?;
        let plan = Plan::new(self, &program.stages, grid)?;
        let parts = plan.parts()?;
        if parts.len() == 1 {
            return self.execute(&program, grid, &plan.run()?);
        }
        let blank = |_| Raster::filled(grid.rect.width, grid.rect.height, 0.0);
        let mut rasters: Vec<Raster> = fields.iter().map(blank).collect();
        for part in parts.into_iter().map(|rect| grid.with_rect(rect)) {
            let planned = Plan::new(self, &program.stages, &part)?.run()?;
            for (whole, samples) in rasters.iter_mut().zip(self.execute(&program, &part, &planned)?)
            {
                whole.paste(&samples, part.rect.relative_to(&grid.rect));
            }
        }
        Ok(rasters.into_iter().map(Arc::new).collect())
    }

    /// For a `grid` that is about to be sampled in many small windows: runs the stages with wide halos once for all of them.
    pub fn prepare(&self, fields: &[Field], grid: &Grid) -> Result<()> {
        if self.windows.is_none() {
            return Ok(());
        }
        let program = compile(fields, grid.lattice, self.fuse)?;
        // Each window may be within the limits where their whole is not. It finds its own faults.
        Plan::new(self, &program.stages, grid).map_or(Ok(()), Plan::run_wide_stages)
    }

    /// Tells the stages of `fields` that they are about to be sampled on `grid`, or nearly.
    pub fn expect(&self, fields: &[Field], grid: &Grid) -> Result<()> {
        let _ = Plan::new(self, &compile(fields, grid.lattice, self.fuse)?.stages, grid);
        Ok(())
    }

    /// As [`Self::sample_all`], for a fixed number of fields.
    pub fn sample<const N: usize>(
        &self,
        fields: [&Field; N],
        grid: &Grid,
    ) -> Result<[Arc<Raster>; N]> {
        let rasters = self.sample_all(&fields.map(Field::clone), grid)?;
        Ok(std::array::from_fn(|index| rasters[index].clone()))
    }

    /// Tells the watcher how far `node` has come, and fails if it wants to stop.
    pub fn report(&self, node: &str, done: f32) -> Result<()> {
        if self.watcher.iter().all(|watcher| watcher(node, done)) {
            Ok(())
        } else {
            Err(Error::cancelled())
        }
    }

    /// Charges `node` with the time of `work`, if times are kept.
    pub fn timed<T>(&self, node: &str, work: impl FnOnce() -> T) -> T {
        match &self.ledger {
            Some(ledger) => ledger.time(node, work),
            None => work(),
        }
    }

    /// What `make` gives, or gave in an earlier run. `key` must cover all that it depends on.
    pub fn kept<T: Serialize + DeserializeOwned>(
        &self,
        key: Key,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(disk) = &self.disk else { return make() };
        disk.load(key).map_or_else(|| make().inspect(|value| disk.save(key, value)), Ok)
    }

    /// The engine for work inside one of many parallel jobs, whose time and progress its caller tells.
    #[must_use]
    pub fn quiet(&self) -> Self {
        Self { watcher: None, ledger: None, ..self.clone() }
    }

    pub(crate) fn produce(&self, bound: &Arc<Bound>, grid: &Grid) -> Result<Product> {
        Ok(Plan::new(self, std::slice::from_ref(bound), grid)?.run()?.swap_remove(0))
    }

    pub(crate) fn execute(
        &self,
        program: &Program,
        grid: &Grid,
        planned: &[Product],
    ) -> Result<Vec<Arc<Raster>>> {
        match self.device.as_ref().and_then(|device| Some((device, Split::new(program)?))) {
            Some((device, split)) => split.run((self, device), grid, planned),
            None => self.execute_here(program, grid, planned),
        }
    }

    /// On the CPU.
    pub(crate) fn execute_here(
        &self,
        program: &Program,
        grid: &Grid,
        planned: &[Product],
    ) -> Result<Vec<Arc<Raster>>> {
        let ready: Vec<_> =
            program.results.iter().map(|&result| ready(program, result, grid, planned)).collect();
        let pending = program.results.iter().zip(&ready).filter(|(_, ready)| ready.is_none());
        let results: Vec<usize> = pending.map(|(&result, _)| result).collect();
        let mut rasters: Vec<_> = results
            .par_iter()
            .map(|_| Raster::filled(grid.rect.width, grid.rect.height, 0.0))
            .collect();
        if !results.is_empty() {
            self.fill(program, grid, planned, &results, &mut rasters)?;
        }
        let mut computed = rasters.into_iter().map(Arc::new);
        Ok(ready.into_iter().filter_map(|ready| ready.or_else(|| computed.next())).collect())
    }

    /// Each thread takes a row of tiles at a time.
    fn fill(
        &self,
        program: &Program,
        grid: &Grid,
        planned: &[Product],
        results: &[usize],
        rasters: &mut [Raster],
    ) -> Result<()> {
        let mut rest: Vec<&mut [f32]> =
            rasters.iter_mut().map(|raster| &mut raster.values[..]).collect();
        let bands = tile_spans(grid.rect.rows()).map(|rows| {
            let band = grid.with_rect(Rect::spanning(grid.rect.columns(), rows));
            let outs: Vec<_> =
                rest.iter_mut().filter_map(|rest| rest.split_off_mut(..band.rect.area())).collect();
            (band, outs)
        });
        let bands: Vec<_> = bands.collect();
        let (count, done) = (bands.len(), AtomicUsize::new(0));
        let task = program.instructions.last().and_then(|last| last.owner.as_deref());
        let start = self.ledger.as_ref().map(|_| cpu_seconds());
        let run_band = |(band, outs): (Grid, Vec<&mut [f32]>)| {
            let seconds = self.fill_band(
                program,
                &band,
                planned,
                results.iter().copied().zip(outs).collect(),
            )?;
            let share = (done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / count as f32;
            self.report(task.unwrap_or_default(), share).map(|()| seconds)
        };
        let seconds = bands.into_par_iter().map(run_band).collect::<Result<Vec<_>>>()?;
        if let Some((ledger, start)) = self.ledger.as_ref().zip(start) {
            // Fused nodes share the CPU time by the time of their own instructions.
            let scale = (cpu_seconds() - start) / seconds.iter().flatten().sum::<f64>().max(1e-12);
            for (index, instruction) in program.instructions.iter().enumerate() {
                let own = scale * seconds.iter().map(|band| band[index]).sum::<f64>();
                instruction.owner.iter().for_each(|owner| ledger.charge(owner, own));
            }
        }
        Ok(())
    }

    /// Returns the time that each instruction took, if times are kept.
    fn fill_band(
        &self,
        program: &Program,
        band: &Grid,
        planned: &[Product],
        mut outs: Vec<(usize, &mut [f32])>,
    ) -> Result<Vec<f64>> {
        let mut registers = Registers::new(program.registers, band.rect.height);
        let mut seconds = vec![0.0; program.instructions.len()];
        // One sweep brings the band into the cache far faster than the tiles' scattered rows would.
        outs.iter_mut().for_each(|(_, out)| out.fill(0.0));
        for columns in tile_spans(band.rect.columns()) {
            let part = Rect::spanning(columns, band.rect.rows());
            let tile = Tile::new(&band.with_rect(part), self, planned);
            for (instruction, seconds) in program.instructions.iter().zip(&mut seconds) {
                let start = self.ledger.as_ref().map(|_| Instant::now());
                tile.run(instruction, &mut registers)?;
                *seconds += start.map_or(0.0, |start| start.elapsed().as_secs_f64());
            }
            for (result, out) in &mut outs {
                let rows = out
                    .chunks_mut(band.rect.width)
                    .zip(registers.whole(*result).chunks(tile.rect.width));
                dispatch!(self.cpu.0, _ => for (to, from) in rows {
                    let to = &mut to[(part.x - band.rect.x) as usize..][..part.width];
                    // CPUs differ in the bits that they give a NaN.
                    for (to, &from) in to.iter_mut().zip(&from[(part.x - tile.rect.x) as usize..]) {
                        *to = if from.is_nan() { f32::NAN } else { from };
                    }
                });
            }
        }
        Ok(seconds)
    }
}

/// Splits a range of indices where tiles meet.
fn tile_spans(range: Range<i64>) -> impl Iterator<Item = Range<i64>> {
    let first = range.start - range.start.rem_euclid(SIDE as i64);
    (first..range.end)
        .step_by(SIDE)
        .map(move |start| start.max(range.start)..(start + SIDE as i64).min(range.end))
}

/// The raster that already holds a result, if the program would only copy it.
fn ready(
    program: &Program,
    result: usize,
    grid: &Grid,
    planned: &[Product],
) -> Option<Arc<Raster>> {
    match &program.instructions.iter().rfind(|instruction| instruction.target == result)?.op {
        Op::Copy(raster, rect) if grid.rect == *rect => Some(raster.clone()),
        Op::Planned(stage, channel) if grid.rect == planned[*stage].rect => {
            Some(planned[*stage].channels[*channel].clone())
        }
        _ => None,
    }
}
