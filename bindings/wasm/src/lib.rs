//! Landwright for browsers and Node. `scripts/npm-package` makes the package.

mod chunks;

use js_sys::{Array, Float32Array, Object, Reflect, Uint8Array};
use landwright::{ErrorKind, Recipe, Request};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface WorldOptions {
  seed?: number | bigint;
  /** Each is CONTROL=VALUE or NODE.PARAM=VALUE. */
  overrides?: string[];
  /** The files that the recipe names, by their paths in it. */
  files?: Record<string, Uint8Array>;
}

export interface View {
  /** Samples across the world's width. */
  size?: number;
  /** Only these samples of that size. (0, 0) is the north-west corner. */
  window?: [x: number, y: number, width: number, height: number];
  /** In place of `size`: a cell's width in metres. */
  cell?: number;
  /** In place of `window`: metres from the south-west corner. */
  area?: [west: number, south: number, width: number, height: number];
  /** The parts of a chunk that are wanted. It always has its heights. */
  only?: ("height" | "water" | "materials" | "plants")[];
}

/** Samples at cell centres, in rows from north to south. */
export interface Layer {
  width: number;
  height: number;
  cellSize: number;
  values: Float32Array;
}
"#;

type Result<T> = std::result::Result<T, JsValue>;

/// JavaScript holds no greater whole number.
const GREATEST_EXACT: f64 = 9_007_199_254_740_991.0;

fn thrown(error: landwright::Error) -> JsValue {
    let thrown = js_sys::Error::new(&error.to_string());
    thrown.set_name(if error.kind() == ErrorKind::Input { "InputError" } else { "BuildError" });
    thrown.into()
}

fn wrong(key: &str, wanted: &str) -> JsValue {
    thrown(landwright::Error::input(format!("`{key}` is not {wanted}"), "see the package's types"))
}

/// The values of an object that has no other keys.
fn read<const N: usize>(object: Option<Object>, keys: [&str; N]) -> Result<[Option<JsValue>; N]> {
    let object = object.unwrap_or_default();
    if !object.is_object() {
        return Err(wrong(
            &format!("{:?}", JsValue::from(object)),
            &format!("an object with {}", keys.join(" or ")),
        ));
    }
    if let Some(key) = Object::keys(&object)
        .iter()
        .filter_map(|key| key.as_string())
        .find(|key| !keys.contains(&key.as_str()))
    {
        return Err(wrong(&key, &keys.join(" or ")));
    }
    Ok(keys
        .map(|key| Reflect::get(&object, &key.into()).ok().filter(|value| !value.is_undefined())))
}

fn object<const N: usize>(entries: [(&str, JsValue); N]) -> Result<Object> {
    let object = Object::new();
    entries
        .iter()
        .try_for_each(|(key, value)| Reflect::set(&object, &(*key).into(), value).map(drop))?;
    Ok(object)
}

fn whole<T: TryFrom<i64>>(value: &JsValue) -> Option<T> {
    let number =
        value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() <= GREATEST_EXACT)?;
    T::try_from(number as i64).ok()
}

fn request(view: Option<Object>) -> Result<Request> {
    let [size, window, cell, area, only] = read(view, ["size", "window", "cell", "area", "only"])?;
    let mut request = Request::new();
    if let Some(only) = only {
        let names =
            |list: Array| list.iter().map(|name| name.as_string()).collect::<Option<Vec<_>>>();
        request = request.only(
            only.dyn_into().ok().and_then(names).ok_or_else(|| wrong("only", "a list of texts"))?,
        );
    }
    if let Some(cell) = cell {
        request = request.cell(cell.as_f64().ok_or_else(|| wrong("cell", "a number of metres"))?);
    }
    if let Some(area) = area {
        let numbers =
            |list: Array| list.iter().map(|metres| metres.as_f64()).collect::<Option<Vec<_>>>();
        let [west, south, width, height] = area
            .dyn_into()
            .ok()
            .and_then(numbers)
            .and_then(|list| <[f64; 4]>::try_from(list).ok())
            .ok_or_else(|| wrong("area", "[west, south, width, height] in metres"))?;
        request = request.area(west, south, width, height);
    }
    if let Some(size) = size {
        request = request.size(whole(&size).ok_or_else(|| wrong("size", "a count"))?);
    }
    let Some(window) = window else { return Ok(request) };
    let windowed = |list: Array| match &list.to_vec()[..] {
        [x, y, width, height] => {
            Some(request.window(whole(x)?, whole(y)?, whole(width)?, whole(height)?))
        }
        _ => None,
    };
    window
        .dyn_into()
        .ok()
        .and_then(windowed)
        .ok_or_else(|| wrong("window", "[x, y, width, height] in whole samples"))
}

/// The world of one recipe and seed. It keeps what it has built, until `free` is called or it is collected.
#[wasm_bindgen]
pub struct World(landwright::World);

#[wasm_bindgen]
impl World {
    /// `source` is a preset's name, or a recipe's text.
    #[wasm_bindgen(constructor)]
    pub fn new(
        source: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "WorldOptions")] options: Option<Object>,
    ) -> Result<World> {
        let [seed, overrides, files] = read(options, ["seed", "overrides", "files"])?;
        let mut recipe =
            if source.contains('=') { Recipe::parse(source) } else { Recipe::preset(source) }
                .map_err(thrown)?;
        if let Some(seed) = seed {
            let seed = whole(&seed).or_else(|| u64::try_from(seed).ok());
            recipe =
                recipe.seed(seed.ok_or_else(|| {
                    wrong("seed", "a whole number from 0, or a bigint below 2^64")
                })?);
        }
        let not_texts = || wrong("overrides", "a list of texts");
        for assignment in
            overrides.map_or(Ok(Array::new()), JsValue::dyn_into).map_err(|_| not_texts())?
        {
            recipe = recipe.set(&assignment.as_string().ok_or_else(not_texts)?).map_err(thrown)?;
        }
        for entry in Object::entries(
            &files.map(Object::from).filter(|files| files.is_object()).unwrap_or_default(),
        ) {
            let path = Array::from(&entry).get(0).as_string().unwrap_or_default();
            let bytes = Array::from(&entry).get(1);
            recipe = recipe.file(
                &path,
                bytes.dyn_into::<Uint8Array>().map_err(|_| wrong(&path, "a Uint8Array"))?.to_vec(),
            );
        }
        landwright::World::new(&recipe).map(Self).map_err(thrown)
    }

    /// The width and the height, in metres.
    #[wasm_bindgen(getter)]
    pub fn extent(&self) -> Vec<f64> {
        self.0.extent_m().into()
    }

    #[wasm_bindgen(getter)]
    pub fn outputs(&self) -> Vec<String> {
        self.0.outputs().into_iter().map(String::from).collect()
    }

    /// The samples of a field, or the indices of biomes.
    #[wasm_bindgen(unchecked_return_type = "Layer")]
    pub fn layer(
        &self,
        name: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "View")] view: Option<Object>,
    ) -> Result<Object> {
        let layer = self.0.layer(name, &request(view)?).map_err(thrown)?;
        object([
            ("width", layer.width.into()),
            ("height", layer.height.into()),
            ("cellSize", layer.cell_size_m.into()),
            ("values", Float32Array::from(&layer.values[..]).into()),
        ])
    }

    /// The heights, water, materials and plants of a window.
    #[wasm_bindgen(unchecked_return_type = "Chunk")]
    pub fn chunk(
        &self,
        #[wasm_bindgen(unchecked_param_type = "View")] view: Object,
    ) -> Result<Object> {
        chunks::described(&self.0.chunk(&request(Some(view))?).map_err(thrown)?)
    }

    /// The bytes of one file, such as `preview.png` or `rivers.geojson`.
    pub fn file(
        &self,
        name: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "View")] view: Option<Object>,
    ) -> Result<Vec<u8>> {
        self.0.file(name, &request(view)?).map_err(thrown)
    }
}
