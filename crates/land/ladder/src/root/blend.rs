//! Where a second climb of the ladder takes the place of the first.

use crate::plane::Plane;
use landwright_core::maths::lerp;
use landwright_core::{Grid, Lattice, Raster, Rect};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Blend {
    grid: Grid,
    /// How much the second counts, from 0 to 1.
    share: Raster,
    /// They hold all cells with a share, and lie apart.
    parts: Vec<Rect>,
}

impl Blend {
    pub fn new(grid: Grid, share: Raster) -> Self {
        let parts = parts(&share, Rect::sized(share.width, share.height));
        Self { grid, share, parts }
    }

    /// The rectangles of `grid` in which the second counts. None overlaps another.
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

    /// Moves `plane` by the share toward `second`, which covers a part of it.
    pub fn mix(&self, lattice: &Lattice, plane: &mut Plane, second: &Plane) {
        let (rect, corner) = (second.rect, [self.grid.rect.x, self.grid.rect.y]);
        let cells = rect.rows().flat_map(|y| rect.columns().map(move |x| [x, y]));
        for (at, &other) in cells.zip(&second.values) {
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
