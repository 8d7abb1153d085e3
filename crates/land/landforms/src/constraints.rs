//! What a simulation must respect: the sea, and a drawing.

use landwright_core::Raster;
use landwright_sketch::{Drawing, Guides};
use landwright_terrain::{Topology, sea};
use std::sync::Arc;

#[derive(Clone)]
pub struct Constraints {
    pub has_sea: bool,
    pub has_inland_seas: bool,
    pub drawing: Option<Arc<Drawing>>,
}

impl Constraints {
    /// See [`sea::on`].
    pub fn sea(&self, lattice: &impl Topology, ground: &Raster, is_region: bool) -> Vec<bool> {
        sea::on(lattice, ground, self.has_sea, is_region || self.has_inland_seas)
    }

    /// Gives `ground` the drawing's coast and sites, if there is one.
    pub fn guides(&self, lattice: &impl Topology, ground: &mut Raster, is_region: bool) -> Guides {
        let sea = |ground: &Raster| self.sea(lattice, ground, is_region);
        Guides::new(self.drawing.as_deref().unwrap_or(&Drawing::default()), lattice, ground, sea)
    }
}
