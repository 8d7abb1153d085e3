//! Plants and buildings as models, for the 3D view.

use super::Window;
use crate::model::Model;
use landwright_core::{Error, Result};
use landwright_export::standing_model;
use landwright_field::Engine;
use landwright_models::parts::{finishes, glb_of};
use landwright_values::Shown;
use serde_json::json;

/// The bytes of a `.glb` around the window's middle, or none: its plants at a level of detail, or else the town.
pub fn standing(
    model: &Model,
    stamp: &str,
    window: &Window,
    level: Option<usize>,
    engine: &Engine,
) -> Result<Shown> {
    model.standing_stamp().filter(|own| own == stamp).ok_or_else(Error::cancelled)?;
    let parts = standing_model(&model.land(engine), &window.grid(model)?, level)?;
    Ok(Shown {
        head: json!(null),
        bytes: if parts.is_empty() { Vec::new() } else { glb_of(&parts, &finishes())? },
    })
}
