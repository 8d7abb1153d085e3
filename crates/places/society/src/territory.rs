//! The outlines of whatever owns cells: realms, provinces or cultures.

use crate::cells::{NONE, SurveyCells};
use landwright_core::{Point, Raster, Rect, edges};
use landwright_geometry::contours;

/// An owner for each cell, or [`NONE`].
pub struct Territories {
    cells: SurveyCells,
    owners: Vec<u32>,
    /// How deep within its own territory each cell lies. Both sides of a border read it, and so agree.
    depth: Raster,
    bounds: Vec<Option<Rect>>,
}

impl Territories {
    pub fn new(cells: SurveyCells, count: usize, owner: impl Fn(usize) -> Option<usize>) -> Self {
        let owners: Vec<u32> =
            (0..cells.count()).map(|cell| owner(cell).map_or(NONE, |owner| owner as u32)).collect();
        let mut bounds = vec![None; count];
        for (cell, &owner) in owners.iter().enumerate().filter(|(_, owner)| **owner != NONE) {
            let [x, y] = cells.place(cell).map(i64::from);
            let own = Rect { x, y, width: 1, height: 1 };
            bounds[owner as usize] =
                Some(bounds[owner as usize].map_or(own, |known: Rect| known.union(&own)));
        }
        let depth = cells.raster(|cell| {
            let (own, all) = cells.around(cell, 1.5).fold((0.0, 0.0), |(own, all), (near, _)| {
                (own + f32::from(owners[near] == owners[cell]), all + 1.0)
            });
            (own / all - 0.45f32).max(0.05)
        });
        Self { cells, owners, depth, bounds }
    }

    /// Each piece of one's territory: its outline, anticlockwise, and then its holes.
    pub fn polygons(&self, owner: usize) -> Vec<Vec<Vec<Point>>> {
        let Some(bounds) = self.bounds[owner] else { return Vec::new() };
        let rect = bounds.padded(2).intersection(&self.cells.0.rect);
        let signed = Raster::from_fn(rect.width, rect.height, |x, y| {
            let cell = (rect.y as usize + y) * self.depth.width + rect.x as usize + x;
            if self.owners[cell] == owner as u32 {
                self.depth.values[cell]
            } else {
                -self.depth.values[cell]
            }
        });
        contours::above(&signed, &self.cells.0.with_rect(rect), 0.0)
    }

    /// Each border between two owners that `differ`, once.
    pub fn borders(&self, differ: impl Fn(usize, usize) -> bool) -> Vec<Vec<Point>> {
        let mut lines = Vec::new();
        for owner in 0..self.bounds.len() {
            for ring in self.polygons(owner).iter().flatten() {
                let is_drawn = |&[from, to]: &[Point; 2]| {
                    let reach = 0.75 * self.cells.spacing_m()
                        / landwright_geometry::line::distance(from, to);
                    let beyond = [
                        0.5 * (from[0] + to[0]) + (to[1] - from[1]) * reach,
                        0.5 * (from[1] + to[1]) - (to[0] - from[0]) * reach,
                    ];
                    let other = self.cells.under(beyond).map(|cell| self.owners[cell] as usize);
                    other.filter(|&other| other != owner).map(|other| {
                        other > owner && other < self.bounds.len() && differ(owner, other)
                    })
                };
                // A side that finds its own owner beyond it goes with the side before.
                let verdicts = edges(ring).scan(false, |last, side| {
                    let is_outer = contours::open_parts(&side, &self.cells.0).is_empty();
                    *last = !is_outer && is_drawn(&side).unwrap_or(*last);
                    Some((*last, side))
                });
                let sides: Vec<(bool, [Point; 2])> = verdicts.collect();
                let runs = sides.chunk_by(|a, b| a.0 == b.0).filter(|run| run[0].0);
                lines.extend(runs.map(|run| {
                    [run[0].1[0]].into_iter().chain(run.iter().map(|(_, side)| side[1])).collect()
                }));
            }
        }
        lines
    }
}
