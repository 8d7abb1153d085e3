//! `model`, and the `species`, `plants` and `town` that stand on the land.

use super::*;
use landwright_flora::{Flora, Plants, Species, write_plant_list};
use landwright_models::Model;
use landwright_models::parts::{finishes, glb_of, parts};
use landwright_towns::Settled;

#[derive(Clone)]
pub struct ModelFile {
    pub model: Arc<Model>,
    /// If it shows one, its file has each form apart, at each level of detail.
    pub species: Option<Arc<Species>>,
}

impl Kind for ModelFile {
    const NAME: &str = "model";
    const FILES: Files<Self> = Files::written(&[Format::Glb], |Self { model, species }, order| {
        let parts =
            species.as_deref().map_or_else(|| parts(order.name, model, 0), Species::showcase_parts);
        order.each(|_| glb_of(&parts, &finishes()))
    });
    const VIEWS: Views<Self> = &[(View::Solid, |shape, look| look.file(shape, Format::Glb))];
}

impl Kind for Flora {
    const NAME: &str = "species";
    const FILES: Files<Self> = Files::None;
    const VIEWS: Views<Self> = &[];
}

impl Kind for Plants {
    const NAME: &str = "plants";
    const FILES: Files<Self> = Files::written(&[Format::Csv], |plants, order| {
        order.stream(|out| write_plant_list(out, plants, (order.grid, order.place), order.engine))
    });
    const VIEWS: Views<Self> = &[];
}

impl Kind for Settled {
    const NAME: &str = "town";
    const FILES: Files<Self> = Files::None;
    const VIEWS: Views<Self> = &[];
}
