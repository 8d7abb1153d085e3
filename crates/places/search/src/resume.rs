//! Runs a search generation by generation, so that it can be stopped and taken up again.

use landwright_core::{Error, Result};
use landwright_field::{Engine, Key};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

pub trait Search {
    /// All that one generation hands to the next.
    type State: Clone + Send + Sync + Serialize + DeserializeOwned + 'static;

    fn start(&self) -> Result<Self::State>;

    /// Generations count from 1.
    fn step(&self, state: &Self::State, generation: usize) -> Result<Self::State>;

    /// Whether further generations would be of no use.
    fn is_over(&self, _: &Self::State) -> bool {
        false
    }
}

/// One search's place in the engine's cache and store.
pub struct Run<'a> {
    pub engine: &'a Engine,
    pub name: &'a str,
    /// It covers all that the search depends on, but for the number of generations.
    pub key: Key,
    pub generations: usize,
}

impl Run<'_> {
    /// The last state. Each state on the way is stored, and then passed to `reached` with its number.
    pub fn finish<S: Search>(
        &self,
        search: &S,
        reached: impl Fn(usize, &S::State) -> Result<()>,
    ) -> Result<S::State> {
        let Self { engine, name, key, generations } = *self;
        Engine::keep_freed_memory();
        let cached = engine.cache.get::<(usize, S::State)>(key).map(Arc::unwrap_or_clone);
        let stored = || postcard::from_bytes(&engine.store.as_ref()?.load(name, key)?).ok();
        let earlier = cached.or_else(stored).filter(|(done, _)| *done <= generations);
        let mut now = earlier.map_or_else(|| search.start().map(|state| (0, state)), Ok)?;
        loop {
            let bytes = postcard::to_stdvec(&now)
                .map_err(|fault| Error::failure(format!("cannot keep the search: {fault}")))?;
            engine.store.iter().try_for_each(|store| store.save(name, key, &bytes))?;
            engine.cache.put(key, Arc::new(now.clone()), 2 * bytes.len());
            let (done, state) = now;
            reached(done, &state)?;
            if done == generations || search.is_over(&state) {
                return Ok(state);
            }
            engine.report(name, done as f32 / generations as f32)?;
            now = (done + 1, search.step(&state, done + 1)?);
        }
    }
}
