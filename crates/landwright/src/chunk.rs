//! One call for a piece of ground with its water, materials and plants.

use crate::{Chunk, Request, World};
use landwright_core::{Error, Grid, Result, suggest};
use landwright_export::{ChunkParts, ChunkSource, Exportable};
use landwright_field::{Engine, apart};
use std::sync::{Arc, PoisonError};

/// A chunk holds about 100 bytes for each while it is made.
const MOST_SAMPLES: usize = 2048 * 2048;

const PARTS: [&str; 4] = ["height", "water", "materials", "plants"];

impl World {
    /// The heights, water, materials and plants of a window, as an export would have them.
    /// [`Request::only`] may name fewer of `height`, `water`, `materials` and `plants`.
    pub fn chunk(&self, request: &Request) -> Result<Chunk> {
        let (window, parts) = self.plan_chunk(request)?;
        self.work(|| self.make_chunk(&window, parts, &self.engine))
    }

    pub(crate) fn plan_chunk(&self, request: &Request) -> Result<(Grid, ChunkParts)> {
        let window = request.layer_view(self.evaluator.graph(), self.evaluator.frame())?.grid;
        if window.rect.area() > MOST_SAMPLES {
            let message = format!(
                "a chunk cannot have {} by {} samples",
                window.rect.width, window.rect.height
            );
            return Err(Error::input(
                message,
                format!("ask for a window of at most {}² samples", MOST_SAMPLES.isqrt()),
            ));
        }
        let names = request.only.as_ref();
        if let Some(name) = names.into_iter().flatten().find(|name| !PARTS.contains(&name.as_str()))
        {
            return Err(Error::input(
                format!("a chunk has no part `{name}`"),
                suggest(name, PARTS),
            ));
        }
        let [_, water, materials, plants] =
            PARTS.map(|part| names.is_none_or(|names| names.iter().any(|name| name == part)));
        Ok((window, ChunkParts { water, materials, plants }))
    }

    pub(crate) fn make_chunk(
        &self,
        window: &Grid,
        parts: ChunkParts,
        engine: &Engine,
    ) -> Result<Chunk> {
        let engine = Engine { windows: Some(Arc::default()), ..engine.clone() };
        let chunk = self.chunk_source(&engine)?.chunk(window, parts, &engine);
        // A game seldom asks for the same ground again, and wants its memory level.
        engine.forget_windows();
        chunk
    }

    /// Other threads wait, rather than run the same simulations.
    fn chunk_source(&self, engine: &Engine) -> Result<Arc<ChunkSource>> {
        let mut made = self.chunk_source.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = &*made {
            return Ok(source.clone());
        }
        let land = Exportable { engine, ..self.land() };
        Ok(made.insert(Arc::new(apart(|| ChunkSource::new(&land))?)).clone())
    }
}
