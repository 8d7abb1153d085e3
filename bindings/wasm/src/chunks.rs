//! Chunks, and a queue of them for a worker.

use crate::{Result, World, object, request, thrown};
use js_sys::{Array, Float32Array, Object, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** Samples are in rows from north to south. What was left out is empty. */
export interface Chunk {
  /** One more than the window each way: the last column and row are the neighbours' first. */
  width: number;
  height: number;
  cellSize: number;
  northWest: [east: number, north: number];
  heights: Float32Array;
  /** Its depth. */
  water: Float32Array;
  materials: string[];
  /** For each sample, one for each material. They add up to 255. */
  weights: Uint8Array;
  plants: Plant[];
}

export interface Plant {
  model: string;
  position: [east: number, north: number, up: number];
  /** Degrees, anticlockwise from above. */
  yaw: number;
  scale: number;
  up: [east: number, north: number, up: number];
}
"#;

fn list<T: Into<JsValue>>(items: impl IntoIterator<Item = T>) -> JsValue {
    items.into_iter().map(Into::into).collect::<Array>().into()
}

pub fn described(chunk: &landwright::Chunk) -> Result<Object> {
    let plant = |own: &landwright::Plant| {
        object([
            ("model", (*own.model).into()),
            ("position", list(own.position_m)),
            ("yaw", own.yaw_deg.into()),
            ("scale", own.scale.into()),
            ("up", list(own.up)),
        ])
    };
    object([
        ("width", chunk.width.into()),
        ("height", chunk.height.into()),
        ("cellSize", chunk.cell_size_m.into()),
        ("northWest", list(chunk.north_west_m)),
        ("heights", Float32Array::from(&chunk.heights_m[..]).into()),
        ("water", Float32Array::from(&chunk.water_m[..]).into()),
        ("materials", list(&chunk.materials)),
        ("weights", Uint8Array::from(&chunk.weights[..]).into()),
        ("plants", list(chunk.plants.iter().map(plant).collect::<Result<Vec<_>>>()?)),
    ])
}

/// A queue of chunks. A worker calls `next` between its messages, which may ask and cancel.
#[wasm_bindgen]
pub struct Stream(landwright::Stream);

#[wasm_bindgen]
impl Stream {
    #[wasm_bindgen(constructor)]
    pub fn new(world: &World) -> Result<Stream> {
        landwright::Stream::new(&world.0, 0).map(Self).map_err(thrown)
    }

    /// Returns its ticket. A greater priority goes first.
    pub fn ask(
        &self,
        #[wasm_bindgen(unchecked_param_type = "View")] view: Object,
        priority: f64,
    ) -> Result<f64> {
        self.0.ask(&request(Some(view))?, priority).map(|ticket| ticket as f64).map_err(thrown)
    }

    #[wasm_bindgen(js_name = setPriority)]
    pub fn set_priority(&self, ticket: f64, priority: f64) {
        self.0.set_priority(ticket as u64, priority);
    }

    pub fn cancel(&self, ticket: f64) {
        self.0.cancel(ticket as u64);
    }

    #[wasm_bindgen(getter)]
    pub fn pending(&self) -> usize {
        self.0.pending()
    }

    /// Makes the most urgent chunk, if any is pending.
    #[wasm_bindgen(js_name = next, unchecked_return_type = "{ ticket: number, chunk: Chunk } | undefined")]
    pub fn make_next(&self) -> Result<Option<Object>> {
        let Some((ticket, chunk)) = self.0.wait() else { return Ok(None) };
        object([
            ("ticket", (ticket as f64).into()),
            ("chunk", described(&chunk.map_err(thrown)?)?.into()),
        ])
        .map(Some)
    }
}
