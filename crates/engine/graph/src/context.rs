//! What a node can use while it builds.

use crate::graph::Node;
use crate::{Arg, Args};
use landwright_core::{Error, Grid, Place, Planet, Raster, Result, limits};
use landwright_field::{Engine, Field, Key, Layer, Resampling, Stage};
use landwright_noise::Noise;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

/// The world's size and place.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub extent_m: [f64; 2],
    /// Samples across, where a request or a simulation names no number.
    pub size: usize,
    /// The tiles of a level across.
    pub tiles: usize,
    /// `None` for an invented world.
    pub place: Option<Place>,
    pub is_endless: bool,
    /// Whether ground below 0 can be sea. An import can deny it.
    pub has_sea: bool,
    /// How far beyond the edges the land is simulated.
    pub margin_m: f64,
    /// The sphere that the map shows, whole or in part.
    pub planet: Option<Planet>,
}

impl Frame {
    pub(crate) const DEFAULT: Self = Self {
        extent_m: [61_440.0; 2],
        size: 1024,
        tiles: 64,
        place: None,
        is_endless: false,
        has_sea: true,
        margin_m: 0.0,
        planet: None,
    };

    /// The planet, if the map shows all of one.
    pub fn sphere(&self) -> Option<Planet> {
        self.planet.filter(Planet::is_whole)
    }

    /// The depth of water where a node is given none: all ground below 0 is sea, if there is one.
    pub fn sea_depth(&self, height: &Field) -> Field {
        (height * if self.has_sea { -1.0 } else { 0.0 }).max(0.0)
    }

    pub fn centre_m(&self) -> [f64; 2] {
        self.extent_m.map(|side| 0.5 * side)
    }

    /// The samples of `grid`'s spacing across the world.
    pub fn size_of(&self, grid: &Grid) -> usize {
        (self.extent_m[0] / grid.spacing_m()).round().max(1.0) as usize
    }

    /// Where the tiles of a level lie.
    pub fn tiles(&self) -> Grid {
        self.grid(self.tiles)
    }

    /// The whole world, `size` samples across.
    pub fn grid(&self, size: usize) -> Grid {
        Grid::covering(self.extent_m, size)
    }
}

/// What a node tells besides its outputs.
#[derive(Default)]
pub(crate) struct Record {
    pub notes: RefCell<Vec<String>>,
    pub frame: RefCell<Option<Frame>>,
    /// The memory that its outputs hold.
    pub bytes: Cell<usize>,
    stages: Cell<u8>,
}

/// One node's view of the world and the engine.
pub struct Context<'a> {
    pub engine: &'a Engine,
    pub frame: &'a Frame,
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
        let grid = self.frame.grid(size);
        let grid = grid.padded((self.frame.margin_m / grid.spacing_m()).ceil().min(1e9) as usize);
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

    /// Refuses a `resolution` that no lattice could have, before any node upstream has run.
    pub(crate) fn check_size(&self, args: &Args) -> Result<()> {
        match args.get("resolution") {
            Some(&Arg::Number(size)) => self.lattice(Some(size as usize), &0.0.into()).map(drop),
            _ => Ok(()),
        }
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

    pub fn layer(
        &self,
        grid: Grid,
        raster: impl Into<Arc<Raster>>,
        resampling: Resampling,
    ) -> Layer {
        let raster = raster.into();
        self.holds(raster.bytes());
        Layer::new(grid, raster, resampling)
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

    /// A field for each channel of `stage`.
    pub fn stage<const CHANNELS: usize>(
        &self,
        stage: impl Stage + 'static,
        inputs: Vec<Field>,
    ) -> [Field; CHANNELS] {
        Field::stage(self.next_key(), self.name(), stage, inputs)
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

    /// The result of a simulation, which another process may already have run.
    pub fn shared<T: Serialize + DeserializeOwned>(
        &self,
        simulate: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (key, name) = (self.next_key(), &self.node.name);
        let Some(store) = self.engine.store.as_ref().filter(|store| store.keeps_simulations())
        else {
            return simulate();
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
        let setting = self.node.settings.iter().find(|setting| setting.param.name == param);
        setting.map_or(&self.node.at, |setting| &setting.at).error(message, help)
    }
}
