//! Settles the sizes of an engine's terrain, whole or in tiles.

use landwright_core::limits::MAX_SIDE;
use landwright_core::{Error, Grid, Rect};
use landwright_values::params;

/// Tiles along a side.
pub const MOST_TILES: usize = 64;

params! {
    /// The sizes that a recipe demands.
    pub struct Sizing {
        /// Samples across. Left out, it is the usual size that is nearest to the request's.
        size: Option<usize> => hard(1, MAX_SIDE as u32),
        /// Samples along a tile's side. Left out, there are tiles only past the engine's largest size.
        tile: Option<usize> => hard(1, MAX_SIDE as u32),
    }
}

/// The sizes of an engine whose samples are the corners of cells.
pub struct Sizes {
    pub engine: &'static str,
    /// Rising.
    pub usual: &'static [usize],
    pub is_legal: fn(usize) -> bool,
    pub usual_tile: usize,
    /// Whether its rows must lie as far apart as its columns, so that the last may reach past the view.
    pub needs_square_cells: bool,
}

/// Equal tiles, from the north-west.
#[derive(Clone, Copy)]
pub struct Tiling {
    pub count: [usize; 2],
    pub cells: [usize; 2],
    /// Whether files are named as tiles.
    pub is_set: bool,
}

impl Tiling {
    pub fn all_cells(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.count[axis] * self.cells[axis])
    }

    pub fn area(&self) -> u64 {
        self.all_cells().iter().map(|&cells| cells as u64).product()
    }

    /// The column and row of each tile, and its samples. With `overlap` it has its neighbours' first row and column.
    pub fn tiles(&self, overlap: bool) -> Vec<([usize; 2], Rect)> {
        let ([width, height], extra) = (self.cells, usize::from(overlap));
        let places = (0..self.count[1]).flat_map(|y| (0..self.count[0]).map(move |x| [x, y]));
        places
            .map(|[x, y]| {
                (
                    [x, y],
                    Rect {
                        x: (x * width) as i64,
                        y: (y * height) as i64,
                        width: width + extra,
                        height: height + extra,
                    },
                )
            })
            .collect()
    }
}

/// A result whose fault comes with the setting that it lies in.
pub type Planned<T> = Result<T, (&'static str, Error)>;

pub fn refuse<T>(key: &'static str, message: String, help: String) -> Planned<T> {
    Err((key, Error::input(message, help)))
}

pub fn nearest(wish: usize, choices: impl Iterator<Item = usize>) -> usize {
    choices.min_by_key(|choice| choice.abs_diff(wish)).unwrap_or(wish)
}

/// The rows for each column.
fn aspect(view: &Grid) -> f64 {
    view.rect.height as f64 / view.rect.width as f64
}

/// The steps of so many rows that cover a view which is `columns` square cells across, but for half a cell.
pub fn steps_down(view: &Grid, columns: usize, step: usize) -> usize {
    ((columns as f64 * aspect(view) - 0.5) / step as f64).ceil().max(1.0) as usize
}

impl Sizes {
    fn largest(&self) -> usize {
        self.usual[self.usual.len() - 1]
    }

    fn legal(&self) -> impl Iterator<Item = usize> {
        (2..=self.largest()).filter(|&size| (self.is_legal)(size))
    }

    fn check(&self, key: &'static str, size: usize) -> Planned<usize> {
        let legal = nearest(size, self.legal());
        let usual = nearest(size, self.usual.iter().copied());
        let also =
            if usual == legal { String::new() } else { format!(", or the recommended {usual}") };
        if legal == size {
            Ok(size)
        } else {
            let help = format!("the nearest that works is {legal}{also}");
            refuse(key, format!("{} has no terrain of {size} samples", self.engine), help)
        }
    }

    /// A single terrain comes out square, whatever the view's shape.
    pub fn settle(&self, sizing: &Sizing, view: &Grid) -> Planned<Tiling> {
        let wish = sizing.size.unwrap_or(view.rect.width);
        let tile = sizing.tile.map(|tile| self.check("tile", tile)).transpose()?;
        let cells = tile.unwrap_or(self.usual_tile) - 1;
        let across = ((wish - 1 + cells / 2) / cells).max(1);
        if tile.is_none() && (wish <= self.largest() || across * cells < self.largest()) {
            let size =
                sizing.size.map_or(Ok(nearest(wish, self.usual.iter().copied())), |size| {
                    self.check("size", size)
                })?;
            return Ok(Tiling { count: [1; 2], cells: [size - 1; 2], is_set: false });
        }
        if sizing.size.is_some() && wish != across * cells + 1 {
            let message = format!("tiles of {} samples do not add up to {wish}", cells + 1);
            return refuse(
                "size",
                message,
                format!("the nearest that works is {}", across * cells + 1),
            );
        }
        let down = match self.needs_square_cells {
            true => steps_down(view, across * cells, cells),
            false => (across as f64 * aspect(view)).round().max(1.0) as usize,
        };
        let count = [across, down];
        if count[0].max(count[1]) > MOST_TILES {
            let least = self
                .usual
                .iter()
                .find(|&&size| (size - 1) * MOST_TILES >= cells * count[0].max(count[1]));
            let help = least
                .map_or("export a smaller window".into(), |size| format!("set `tile` to {size}"));
            return refuse(
                "tile",
                format!("{} by {} tiles are more than {MOST_TILES} a side", count[0], count[1]),
                help,
            );
        }
        Ok(Tiling { count, cells: [cells; 2], is_set: true })
    }
}
