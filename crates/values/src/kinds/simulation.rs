//! `drainage`, `cells`, `strata` and `drawing`: what one simulation hands to another.

use super::*;
use landwright_geometry::Mesh;
use landwright_landforms::Bedding;
use landwright_sketch::Drawing;
use landwright_water::Flow;

impl Kind for Arc<Flow> {
    const NAME: &str = "drainage";
    const FILES: Files<Self> = Files::None;
    const VIEWS: Views<Self> = &[];
}

impl Kind for Arc<Mesh> {
    const NAME: &str = "cells";
    const FILES: Files<Self> = Files::None;
    const VIEWS: Views<Self> = &[];
}

impl Kind for Bedding {
    const NAME: &str = "strata";
    const FIELDS: Fields<Self> = Some(Self::fields);
    const FILES: Files<Self> = Files::None;
    const VIEWS: Views<Self> = &[];
}

impl Kind for Arc<Drawing> {
    const NAME: &str = "drawing";
    const FILES: Files<Self> = Files::None;
    const VIEWS: Views<Self> = &[];
}
