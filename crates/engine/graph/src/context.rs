//! What a node can use while it builds.

use crate::graph::Node;
use crate::{Arg, Args, Frame};
use landwright_core::{Error, Grid, Raster, Result, hash, limits};
use landwright_field::{Basis, Engine, Field, Key, Layer, Noise, Resampling, Stage};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

/// What a node tells besides its outputs.
#[derive(Default)]
pub(crate) struct Record {
    pub notes: RefCell<Vec<String>>,
    pub frame: RefCell<Option<Frame>>,
    /// The memory that its outputs hold.
    pub bytes: Cell<usize>,
    stages: Cell<u8>,
    /// Counted apart, since one that is loaded makes no stages.
    simulations: Cell<u8>,
}

/// One node's view of the world and the engine.
pub struct Context<'a> {
    pub engine: &'a Engine,
    pub frame: &'a Frame,
    /// In a region of a planet: all of that, and the number of this node.
    pub(crate) planet: Option<(&'a crate::Evaluator, usize)>,
    /// On a whole planet, each place's three coordinates.
    pub(crate) surface_m: Option<&'a [Field; 3]>,
    pub(crate) seed: u64,
    /// Whether the node is the file that sets the world's extent.
    pub may_set_frame: bool,
    pub(crate) node: &'a Node,
    pub(crate) key: Key,
    pub(crate) record: Record,
}

impl Context<'_> {
    /// The lattice of a simulation: `resolution` samples across if that is given, or else that of
    /// the file or simulation that `input` comes from, or else the world's default. It covers the world's margin too.
    pub fn lattice(&self, resolution: Option<usize>, input: &Field) -> Result<Grid> {
        self.takes_as_flat();
        let size = resolution
            .or(input.home().map(|home| self.frame.size_of(&home)))
            .unwrap_or(self.frame.size);
        let grid = self.frame.with_margin(size);
        if !limits::fits(grid.rect.width as u64, grid.rect.height as u64) {
            let message = format!(
                "a lattice of {} by {} samples is too large",
                grid.rect.width, grid.rect.height
            );
            return Err(self.invalid(
                "resolution",
                message,
                format!("lower `resolution`, to at most {} samples in all", limits::MAX_SAMPLES),
            ));
        }
        Ok(grid)
    }

    /// The same, with `usual` samples across for an input that has no lattice of its own.
    pub fn lattice_or(
        &self,
        resolution: Option<usize>,
        input: &Field,
        usual: usize,
    ) -> Result<Grid> {
        self.lattice(resolution.or(input.home().is_none().then_some(usual)), input)
    }

    /// The same for a `cell_size`, which is adjusted to fit the world.
    pub fn lattice_of_cells(&self, cell_m: Option<f64>, input: &Field) -> Result<Grid> {
        let Some(cell_m) = cell_m else { return self.lattice(None, input) };
        self.takes_as_flat();
        let widest_m =
            self.frame.extent_m[0].max(self.frame.extent_m[1]) + 2.0 * self.frame.margin_m;
        if widest_m / cell_m > limits::MAX_SIZE as f64 {
            let help = format!("use cells of at least {} m", widest_m / limits::MAX_SIZE as f64);
            return Err(self.invalid(
                "cell_size",
                "these cells are too small for this world",
                help,
            ));
        }
        let narrowest_m = self.frame.extent_m[0].min(self.frame.extent_m[1]);
        if cell_m > narrowest_m {
            let help = format!("use at most {narrowest_m} m");
            return Err(self.invalid("cell_size", "these cells are wider than the world", help));
        }
        Ok(self.frame.with_margin((self.frame.extent_m[0] / cell_m).round().max(1.0) as usize))
    }

    /// Refuses settings whose product is more work than anyone would wait for.
    pub fn check_work(&self, param: &str, (what, amount): (&str, f64), most: f64) -> Result<()> {
        let help = || format!("lower them, to at most {most:e}");
        (amount <= most)
            .then_some(())
            .ok_or_else(|| self.invalid(param, format!("{what} come to {amount:.2e}"), help()))
    }

    /// Refuses a `resolution` that no lattice could have, before any node upstream has run.
    pub(crate) fn check_size(&self, args: &Args) -> Result<()> {
        match args.get("resolution") {
            Some(&Arg::Number(size)) => self.lattice(Some(size as usize), &0.0.into()).map(drop),
            _ => Ok(()),
        }
    }

    /// In a region of a planet: one of this node's own outputs, as it is on the whole planet.
    pub fn on_planet(&self, output: &str) -> Result<Option<crate::Value>> {
        let port = self.node.spec.outputs.iter().position(|port| port.name == output);
        let value = |((planet, node), port): ((&crate::Evaluator, usize), usize)| {
            planet.value_of(crate::graph::Link { node, port }, self.engine)
        };
        self.planet.zip(port).map(value).transpose()
    }

    /// On a whole planet, tells the user that this node knows nothing of the sphere.
    pub fn takes_as_flat(&self) {
        let note = format!(
            "{}: takes the planet's map as flat, so it has a seam and is pinched at the poles",
            self.node.name
        );
        if self.frame.sphere().is_some() && !self.record.notes.borrow().contains(&note) {
            self.record.notes.borrow_mut().push(note);
        }
    }

    /// A noise with further coordinates `slice`. On a whole planet it is solid, and read on the sphere.
    pub fn noise(&self, noise: Noise, slice: Vec<Field>) -> Field {
        let Some([x, y, z]) = self.surface_m else { return Field::noise(noise, slice) };
        let z = slice.first().map_or(z.clone(), |shift| z + shift);
        let coordinates = [x.clone(), y.clone(), z].into_iter().chain(slice.into_iter().skip(1));
        Field::solid_noise(Noise { period_m: None, ..noise }, coordinates.collect())
    }

    /// Simplex noise of about ±1 for a node's own use. `draw` tells its noises apart.
    pub fn own_noise(
        &self,
        (seed, draw): (u64, u64),
        wavelength_m: f64,
        octaves: usize,
        gain: f32,
    ) -> Field {
        let noise =
            Noise::fbm(Basis::Simplex, hash::derive(seed, draw), wavelength_m.max(1e-3), octaves);
        self.noise(Noise { gain, ..noise }, vec![])
    }

    /// Noise of about ±1 that makes a border ragged at every size. It is Perlin's, which is fastest.
    pub fn raggedness(&self, (seed, draw): (u64, u64), wavelength_m: f64) -> Field {
        let noise = Noise::fbm(Basis::Perlin, hash::derive(seed, draw), wavelength_m, 17);
        self.noise(Noise { gain: 0.7, lacunarity: 2.13, amplitude: 1.3, ..noise }, vec![])
    }

    /// A field that holds these samples.
    pub fn layer(
        &self,
        grid: Grid,
        raster: impl Into<Arc<Raster>>,
        resampling: Resampling,
    ) -> Field {
        let raster = raster.into();
        self.holds(raster.bytes());
        Field::layer(Layer::new(grid, raster, resampling))
    }

    /// `input`, after a simulation on `grid` turned its samples `before` into `after`.
    /// Finer requests keep whatever detail of the input the simulation could not see.
    pub fn changed(
        &self,
        input: &Field,
        grid: Grid,
        before: Arc<Raster>,
        after: Arc<Raster>,
    ) -> Field {
        let [before, after] = [before, after]
            .map(|raster| Field::layer(Layer::new(grid, raster, Resampling::Smooth)));
        after.or_finer(&(&after + (input - before)))
    }

    /// The same field, for one that is dear: it is sampled once for all that read it.
    pub fn once(&self, field: &Field) -> Field {
        field.shared(self.name(), self.next_key())
    }

    /// A field for each channel of `stage`.
    pub fn stage<const CHANNELS: usize>(
        &self,
        stage: impl Stage + 'static,
        inputs: Vec<Field>,
    ) -> [Field; CHANNELS] {
        Field::stage(self.next_key(), self.name(), stage, inputs)
    }

    /// A field for each raster that `run` makes of a window, from the inputs there and within `halo` samples.
    pub fn local<const INPUTS: usize, const CHANNELS: usize, R: Into<Vec<Raster>>>(
        &self,
        inputs: [Field; INPUTS],
        halo: usize,
        run: impl Fn(&Grid, [&Raster; INPUTS], &Engine) -> Result<R> + Send + Sync + 'static,
    ) -> [Field; CHANNELS] {
        self.reaching(inputs, move |grid| grid.padded(halo), run)
    }

    /// The same, from the inputs on any grid that `reach` chooses for the window.
    pub fn reaching<const INPUTS: usize, const CHANNELS: usize, R: Into<Vec<Raster>>>(
        &self,
        inputs: [Field; INPUTS],
        reach: impl Fn(&Grid) -> Grid + Send + Sync + 'static,
        run: impl Fn(&Grid, [&Raster; INPUTS], &Engine) -> Result<R> + Send + Sync + 'static,
    ) -> [Field; CHANNELS] {
        let run = move |grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine| {
            run(grid, std::array::from_fn(|input| &*inputs[input]), engine).map(Into::into)
        };
        self.stage(Closures { reach: Box::new(reach), run: Box::new(run) }, inputs.into())
    }

    pub fn name(&self) -> Arc<str> {
        self.node.name.as_str().into()
    }

    /// The world's seed and the node's salt, with which another recipe draws the same numbers.
    pub fn seeding(&self) -> (u64, &str) {
        (self.seed, &self.node.salt)
    }

    /// A key for one more of the node's lazy parts.
    pub fn next_key(&self) -> Key {
        self.key.with([b's', self.record.stages.replace(self.record.stages.get() + 1)])
    }

    /// The result of a simulation, which another process or an earlier run may already have made.
    pub fn shared<T: Serialize + DeserializeOwned>(
        &self,
        simulate: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let number = self.record.simulations.replace(self.record.simulations.get() + 1);
        let (key, name) = (self.key.with([b'r', number]), &self.node.name);
        let Some(store) = self.engine.store.as_ref().filter(|store| store.keeps_simulations())
        else {
            return self.engine.kept(key, simulate);
        };
        let failed =
            |fault| Error::failure(format!("cannot share the result of `{name}`: {fault}"));
        if let Some(bytes) = store.load(name, key) {
            return postcard::from_bytes(&bytes).map_err(failed);
        }
        let result = simulate()?;
        store.save(name, key, &postcard::to_stdvec(&result).map_err(failed)?).map(|()| result)
    }

    /// Counts memory that an output holds against the cache's budget.
    pub fn holds(&self, bytes: usize) {
        self.record.bytes.set(self.record.bytes.get() + bytes);
    }

    /// Offers a file's own frame to the world, and returns the frame that then holds.
    pub fn offer_frame(&self, frame: Frame) -> Frame {
        if !self.may_set_frame {
            return self.frame.clone();
        }
        self.record.frame.replace(Some(frame.clone()));
        frame
    }

    /// Tells the user of something that was assumed or changed.
    pub fn note(&self, note: impl std::fmt::Display) {
        self.record.notes.borrow_mut().push(format!("{}: {note}", self.node.name));
    }

    pub fn notes(&self, notes: impl IntoIterator<Item = impl std::fmt::Display>) {
        notes.into_iter().for_each(|note| self.note(note));
    }

    /// [`Self::progress`], for work on many threads.
    pub fn reporter(&self) -> impl Fn(f32) -> Result<()> + Sync {
        let (engine, name) = (self.engine, self.name());
        move |done| engine.report(&name, done)
    }

    /// Reports the share that is done, and fails if the caller wants to stop.
    pub fn progress(&self, done: f32) -> Result<()> {
        self.engine.report(&self.node.name, done)
    }

    /// Whether a parameter has a value, which a rehearsal cannot tell of every input.
    pub fn is_given(&self, param: &str) -> bool {
        self.node.settings.iter().any(|setting| setting.param.name == param)
    }

    /// An error that points at a parameter, or at the node if the recipe leaves that out.
    pub fn invalid(
        &self,
        param: &str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Error {
        self.at(param, Error::input(message, help))
    }

    /// The same for an error that has no place yet.
    pub fn at(&self, param: &str, error: Error) -> Error {
        let setting = self.node.settings.iter().find(|setting| setting.param.name == param);
        error.at(setting.map_or(&self.node.at, |setting| &setting.at).location())
    }
}

/// What a stage makes of the samples of its inputs.
pub(crate) type Run = dyn Fn(&Grid, &[Arc<Raster>], &Engine) -> Result<Vec<Raster>> + Send + Sync;

struct Closures {
    reach: Box<dyn Fn(&Grid) -> Grid + Send + Sync>,
    run: Box<Run>,
}

impl Stage for Closures {
    fn reach(&self, grid: &Grid) -> Grid {
        (self.reach)(grid)
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        (self.run)(grid, inputs, engine)
    }
}
