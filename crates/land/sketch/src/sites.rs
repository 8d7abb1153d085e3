//! Flat sites.

use landwright_core::maths::smoothstep;
use landwright_core::{Point, Result};
use landwright_formats::Feature;
use landwright_geometry::line::Pieces;
use landwright_terrain::Topology;

/// The width of a site that is a point or a line and names none, in cells.
const USUAL_CELLS: f64 = 4.0;

/// The ground comes to a site's level over this many cells.
const SKIRT_CELLS: f64 = 1.5;

/// The area within a ring, and within a radius of a ring, a line or a point.
pub struct FlatSite {
    outline: Pieces,
    is_ring: bool,
    radius_m: f64,
    skirt_m: f64,
    anchor: Point,
    pub(crate) height_m: Option<f32>,
}

impl FlatSite {
    pub(crate) fn all(features: &[&Feature], cell_m: f64) -> Result<Vec<Self>> {
        let mut sites: Vec<Self> = Vec::new();
        for feature in features {
            let is_ring = crate::lines::is_ring(feature);
            let usual_m = if is_ring { 0.0 } else { USUAL_CELLS * cell_m };
            let site = Self {
                outline: Pieces::of_line(&feature.points_m),
                is_ring,
                radius_m: 0.5 * feature.width_m.map_or(usual_m, f64::from),
                skirt_m: SKIRT_CELLS * cell_m,
                anchor: feature.points_m[0],
                height_m: feature.height_m,
            };
            let clashes = |(other, drawn): &(&Self, &&Feature)| {
                (site.height_m.is_none() || site.height_m != other.height_m)
                    && (other.gap_m(&feature.points_m) <= site.radius_m
                        || site.gap_m(&drawn.points_m) <= other.radius_m)
            };
            if let Some((_, other)) = sites.iter().zip(features).find(clashes) {
                let help = "move them apart, or give both the same `height`";
                return Err(feature.refused(format!("overlaps the site `{}`", other.name), help));
            }
            sites.push(site);
        }
        Ok(sites)
    }

    /// How far a point lies outside it, up to at least `limit_m`.
    pub(crate) fn outside_m(&self, point: Point, limit_m: f64) -> f64 {
        if !self.outline.is_near(point, self.radius_m + limit_m) {
            f64::INFINITY
        } else if self.is_ring && self.outline.encloses(point) {
            0.0
        } else {
            (self.outline.nearest(point).distance - self.radius_m).max(0.0)
        }
    }

    /// The least distance from a line's points, or 0 if the line crosses its outline.
    pub(crate) fn gap_m(&self, line: &[Point]) -> f64 {
        let crosses =
            line.windows(2).any(|pair| self.outline.crossings([pair[0], pair[1]]).next().is_some());
        if crosses {
            0.0
        } else {
            line.iter().map(|&point| self.outside_m(point, 1e18)).fold(f64::INFINITY, f64::min)
        }
    }

    /// 1 on the site, falling to 0 around it.
    #[inline]
    pub fn share(&self, point: Point) -> f32 {
        if !self.outline.is_near(point, self.radius_m + self.skirt_m) {
            return 0.0;
        }
        smoothstep(1.0, 0.0, (self.outside_m(point, self.skirt_m) / self.skirt_m).min(1.0) as f32)
    }

    /// The cells that it or its skirt covers, with their shares.
    pub(crate) fn cells(&self, lattice: &impl Topology) -> Vec<(usize, f32)> {
        let shares = (0..lattice.cells()).map(|cell| (cell, self.share(lattice.position_m(cell))));
        let cells: Vec<_> = shares.filter(|&(_, share)| share > 0.0).collect();
        if cells.is_empty() { vec![(lattice.cell_at(self.anchor), 1.0)] } else { cells }
    }
}
