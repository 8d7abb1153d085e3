//! Where a world lies on Earth.

/// A projected coordinate system.
#[derive(Clone, Debug, PartialEq)]
pub enum Crs {
    /// One from the EPSG register.
    Epsg(u16),
    /// A projection with parameters of its own, as well-known text (version 1).
    Wkt(String),
    /// A plane with no known tie to the Earth.
    Local,
}

/// Ties world metres to the coordinates of a [`Crs`].
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub crs: Crs,
    /// The world's south-west corner, in the system's units.
    pub corner: [f64; 2],
    /// For a metre on the ground. It is 1, unless the system counts in feet or has a `scale`.
    pub units_per_metre: f64,
    /// The map's metres for one on the ground, where its projection is far from true.
    pub scale: f64,
}

impl Place {
    /// The length of the system's unit on its map.
    pub fn unit_m(&self) -> f64 {
        self.scale / self.units_per_metre
    }

    /// The system's coordinates of a world position.
    pub fn project(&self, position_m: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.corner[axis] + position_m[axis] * self.units_per_metre)
    }

    /// The inverse of [`Self::project`].
    pub fn unproject(&self, coordinates: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (coordinates[axis] - self.corner[axis]) / self.units_per_metre)
    }
}

impl Default for Place {
    /// An invented world lies at 0° N 0° E, in World Equidistant Cylindrical, so that GIS tools
    /// know that its numbers are metres.
    fn default() -> Self {
        Self { crs: Crs::Epsg(4087), corner: [0.0, 0.0], units_per_metre: 1.0, scale: 1.0 }
    }
}
