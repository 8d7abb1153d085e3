//! Finds the land that lies below 0 where the sea does not reach it.
//!
//! A rung knows the sea by height alone, and leaves it as it is. So around such land the ladder is
//! climbed once more as if there were no sea, and the two results fade into each other on the higher
//! ground between, where they hardly differ.

use crate::plane::Plane;
use landwright_core::maths::{lerp, smoothstep};
use landwright_core::{Grid, Lattice, Raster, Rect};
use landwright_terrain::distance::to_marked;
use serde::{Deserialize, Serialize};

/// The fade starts and ends this many root cells from the low ground.
const FADE_CELLS: [f32; 2] = [4.0, 8.0];

/// Where the sea is near, it starts and ends at these shares of the way to that.
const FADE_SHARES: [f32; 2] = [0.3, 0.7];

/// The surroundings of dry land below 0.
#[derive(Serialize, Deserialize)]
pub struct Lowlands {
    grid: Grid,
    /// How much the world without a sea counts, from 0 to 1.
    share: Raster,
    /// They hold all cells with a share, and lie apart.
    parts: Vec<Rect>,
}

impl Lowlands {
    /// `None` if there are none.
    pub(super) fn find(grid: Grid, z: &Plane, is_sea: &[bool]) -> Option<Self> {
        let is_low = Vec::from_iter(z.values.iter().zip(is_sea).map(|(&z, &sea)| z <= 0.0 && !sea));
        if !is_low.contains(&true) {
            return None;
        }
        let (width, height) = (grid.rect.width, grid.rect.height);
        let [to_low, to_sea] = [&is_low, is_sea].map(|marks| to_marked(width, height, marks));
        let share = Raster::from_fn(width, height, |x, y| {
            let (cells, to_sea) = (to_low.at(x, y), to_sea.at(x, y));
            smoothstep(FADE_CELLS[1], FADE_CELLS[0], cells)
                * smoothstep(FADE_SHARES[1], FADE_SHARES[0], cells / (cells + to_sea))
        });
        let parts = parts(&share, Rect::sized(width, height));
        Some(Self { grid, share, parts })
    }

    /// The rectangles of `grid` in which the world without a sea counts. None overlaps another.
    pub fn within(&self, grid: &Grid) -> Vec<Rect> {
        let on_grid = |part: &Rect| {
            let first = |x: i64, y: i64| {
                let corner = [self.grid.rect.x + x, self.grid.rect.y + y].map(|at| at as f64);
                grid.lattice.index(self.grid.lattice.position(corner)).map(|at| at.ceil() as i64)
            };
            // A share fades out toward the middle of the next cell.
            let [west, north] = first(part.x - 1, part.y - 1);
            let [east, south] = first(part.columns().end, part.rows().end);
            Rect::spanning(west..east, north..south).intersection(&grid.rect)
        };
        self.parts.iter().map(on_grid).filter(|rect| rect.area() > 0).collect()
    }

    /// Moves `plane` by the share toward `without_sea`, which covers a part of it.
    pub fn mix(&self, lattice: &Lattice, plane: &mut Plane, without_sea: &Plane) {
        let (rect, corner) = (without_sea.rect, [self.grid.rect.x, self.grid.rect.y]);
        let cells = rect.rows().flat_map(|y| rect.columns().map(move |x| [x, y]));
        for (at, &other) in cells.zip(&without_sea.values) {
            let place = self.grid.lattice.index(lattice.position(at.map(|at| at as f64)));
            let share = self.share.bilinear([0, 1].map(|axis| place[axis] - corner[axis] as f64));
            if let Some(cell) = plane.index(at).filter(|_| share > 0.0) {
                plane.values[cell] = lerp(other, plane.values[cell], 1.0 - share);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.share.bytes()
    }
}

/// Rectangles around the cells of `rect` that have a share, parted wherever a whole row or column has none.
fn parts(share: &Raster, rect: Rect) -> Vec<Rect> {
    let has_share = |x: i64, y: i64| share.at(x as usize, y as usize) > 0.0;
    let runs = |cells: Vec<i64>| {
        Vec::from_iter(cells.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[run.len() - 1] + 1))
    };
    let columns = runs(rect.columns().filter(|&x| rect.rows().any(|y| has_share(x, y))).collect());
    let rows = runs(rect.rows().filter(|&y| rect.columns().any(|x| has_share(x, y))).collect());
    let blocks = rows.iter().flat_map(|rows| {
        columns.iter().map(move |columns| Rect::spanning(columns.clone(), rows.clone()))
    });
    blocks.flat_map(|block| if block == rect { vec![rect] } else { parts(share, block) }).collect()
}
