//! What every node knows of its world.

use landwright_core::{Grid, Lattice, Place, Planet, Point};

/// The world's size and place.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub extent_m: [f64; 2],
    /// Samples across, where a request or a simulation names no number.
    pub size: usize,
    /// The tiles of a level across.
    pub tiles: usize,
    /// `None` for an invented world.
    pub place: Option<Place>,
    pub is_endless: bool,
    /// Whether ground below 0 can be sea. An import can deny it.
    pub has_sea: bool,
    /// Whether it is sea even where land encloses it.
    pub has_inland_seas: bool,
    /// How far beyond the edges the land is simulated.
    pub margin_m: f64,
    /// The sphere that the map shows, whole or in part.
    pub planet: Option<Planet>,
}

/// Halved or doubled until its cells are just within a width.
pub fn halved_to(lattice: Lattice, widest_m: f64) -> Lattice {
    lattice.scaled(libm::exp2(libm::log2(widest_m / lattice.spacing_m).floor()))
}

impl Frame {
    pub(crate) const DEFAULT: Self = Self {
        extent_m: [61_440.0; 2],
        size: 1024,
        tiles: 64,
        place: None,
        is_endless: false,
        has_sea: true,
        has_inland_seas: false,
        margin_m: 0.0,
        planet: None,
    };

    /// The planet, if the map shows all of one.
    pub fn sphere(&self) -> Option<Planet> {
        self.planet.filter(Planet::is_whole)
    }

    /// The world at a size, with its margin.
    pub fn with_margin(&self, size: usize) -> Grid {
        let grid = self.grid(size);
        grid.padded((self.margin_m / grid.spacing_m()).ceil().min(1e9) as usize)
    }

    /// The south-west and north-east corners of the margin.
    pub fn bounds_m(&self) -> [Point; 2] {
        [[-self.margin_m; 2], self.extent_m.map(|side_m| side_m + self.margin_m)]
    }

    /// The cells across that put `count` along the longer side.
    pub fn across_for(&self, count: usize) -> usize {
        (count as f64 * (self.extent_m[0] / self.extent_m[1]).min(1.0)).ceil() as usize
    }

    /// The lattice of the default size, halved or doubled until its cells are just within a width.
    pub fn halved_to(&self, widest_m: f64) -> Lattice {
        halved_to(self.grid(self.size).lattice, widest_m)
    }

    pub fn centre_m(&self) -> [f64; 2] {
        self.extent_m.map(|side| 0.5 * side)
    }

    /// The samples of `grid`'s spacing across the world.
    pub fn size_of(&self, grid: &Grid) -> usize {
        (self.extent_m[0] / grid.spacing_m()).round().max(1.0) as usize
    }

    /// Where the tiles of a level lie.
    pub fn tiles(&self) -> Grid {
        self.grid(self.tiles)
    }

    /// The whole world, `size` samples across.
    pub fn grid(&self, size: usize) -> Grid {
        Grid::covering(self.extent_m, size)
    }
}
