//! A world as bytes, for other processes: its recipe, its files, and its simulations' results.

use crate::{Options, Recipe, World};
use landwright_core::{Error, Result};
use landwright_field::{Engine, Key, Store};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Serialize, Deserialize)]
struct Pack<'a> {
    recipe: &'a str,
    #[serde(borrow)]
    files: Vec<(&'a str, &'a [u8])>,
    /// By their keys.
    #[serde(borrow)]
    stages: Vec<(&'a [u8], &'a [u8])>,
}

#[derive(Default)]
struct Stages(Mutex<BTreeMap<Vec<u8>, Vec<u8>>>);

impl Stages {
    fn all(&self) -> MutexGuard<'_, BTreeMap<Vec<u8>, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for Stages {
    fn keeps_simulations(&self) -> bool {
        true
    }

    fn load(&self, _: &str, key: Key) -> Option<Vec<u8>> {
        self.all().get(key.as_ref()).cloned()
    }

    fn save(&self, _: &str, key: Key, bytes: &[u8]) -> Result<()> {
        self.all().insert(key.as_ref().into(), bytes.into());
        Ok(())
    }

    fn show(&self, _: &str, _: &str) -> Result<()> {
        Ok(())
    }
}

/// The bytes behind a hash of them, of their key and of this version.
pub(crate) fn sealed(key: Key, bytes: &[u8]) -> Vec<u8> {
    [key.with(env!("CARGO_PKG_VERSION")).with(bytes).as_ref(), bytes].concat()
}

/// The inverse, unless the bytes are damaged, or are of another key or version.
pub(crate) fn unsealed(key: Key, sealed: &[u8]) -> Option<&[u8]> {
    let (head, bytes) = sealed.split_at_checked(size_of::<Key>())?;
    (head == key.with(env!("CARGO_PKG_VERSION")).with(bytes).as_ref()).then_some(bytes)
}

impl World {
    /// This world as bytes that [`Self::unpack`] takes on any machine with the same version. They hold the
    /// recipe, the files that it reads, and the results of the simulations that `outputs` need, which run now.
    pub fn pack(&self, outputs: &[&str]) -> Result<Vec<u8>> {
        let (stages, graph) = (Arc::new(Stages::default()), self.evaluator.graph());
        let read = graph
            .files()
            .map(|file| Ok((&file.path[..], file.bytes()?)))
            .collect::<Result<BTreeMap<_, _>>>()?;
        let files = BTreeMap::from_iter(read.iter().map(|(&path, bytes)| (path, &bytes[..])));
        if !outputs.is_empty() {
            // The files on disk may have changed since.
            let held = files.iter().map(|(&path, &bytes)| (path.into(), bytes.into()));
            let recipe = Recipe { files: held.collect(), is_closed: true, ..self.recipe.clone() };
            let engine = Engine {
                cpu: self.engine.cpu,
                watcher: self.engine.watcher.clone(),
                store: Some(stages.clone()),
                ..Engine::default()
            };
            self.work(|| {
                let World { evaluator, engine, .. } = Self::with_engine(&recipe, engine, None)?;
                outputs.iter().try_for_each(|name| {
                    evaluator
                        .value(crate::request::find_output(&self.outputs, name)?, &engine)
                        .map(drop)
                })
            })?;
        }
        let (recipe, stages) = (self.recipe.inner.settled(graph.seed).to_string(), stages.all());
        let pack = Pack {
            recipe: &recipe,
            files: files.into_iter().collect(),
            stages: stages.iter().map(|(key, bytes)| (&key[..], &bytes[..])).collect(),
        };
        let bytes = postcard::to_stdvec(&pack)
            .map_err(|fault| Error::failure(format!("cannot pack the world: {fault}")))?;
        Ok(sealed(Key::default(), &bytes))
    }

    /// The world of [`Self::pack`]. It reads no file. Take packs only from those whom you trust.
    pub fn unpack(bytes: &[u8], options: &Options) -> Result<Self> {
        let pack =
            unsealed(Key::default(), bytes).and_then(|bytes| postcard::from_bytes(bytes).ok());
        let Pack { recipe, files, stages } = pack.ok_or_else(|| {
            Error::input(
                format!("this is no packed world of Landwright {}", env!("CARGO_PKG_VERSION")),
                "pack it again, with the same version on every machine",
            )
        })?;
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect();
        let stages = Stages(Mutex::new(
            stages.into_iter().map(|(key, bytes)| (key.into(), bytes.into())).collect(),
        ));
        let engine = Engine { store: Some(Arc::new(stages)), ..options.engine()? };
        let world = Self::with_engine(
            &Recipe { files, is_closed: true, ..Recipe::parse(recipe)? },
            engine,
            options.pool()?.map(std::sync::Arc::new),
        )?;
        Ok(Self { inexact: options.inexact_device(&world.engine), ..world })
    }
}
