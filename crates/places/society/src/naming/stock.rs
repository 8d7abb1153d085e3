//! Names that are set aside for each part of the world, before it is known what lies there.
//!
//! Short names are few, so two landmarks often draw the same. If they drew freely, a new lake could take
//! the name of a forest on the far side of the world.

use crate::cells::SurveyCells;

/// The squares along each side of the world, and the names for each. Few squares hold more landmarks and sites.
const SQUARES: usize = 10;
const NAMES: usize = 4;

/// For each square, its names that are not yet taken.
pub struct Stock(Vec<[Option<String>; NAMES]>);

fn sides(cells: SurveyCells) -> [usize; 2] {
    [cells.0.rect.width, cells.0.rect.height]
}

impl Stock {
    /// `draw` is given the middle cell of a square, and a number of its own for each name.
    pub fn new(cells: SurveyCells, mut draw: impl FnMut(usize, u64) -> Option<String>) -> Self {
        let [width, height] = sides(cells);
        let mut squares = vec![[const { None }; NAMES]; SQUARES * SQUARES];
        for slot in 0..NAMES {
            for (square, names) in squares.iter_mut().enumerate() {
                let [x, y] = [(square % SQUARES, width), (square / SQUARES, height)]
                    .map(|(at, side)| (2 * at + 1) * side / (2 * SQUARES));
                names[slot] = draw(y * width + x, (square * NAMES + slot) as u64);
            }
        }
        Self(squares)
    }

    /// A name from the square that holds `cell`. Things of one `kind` look first in the same place.
    pub fn take(&mut self, cells: SurveyCells, cell: usize, kind: u64) -> Option<String> {
        let [x, y] =
            [0, 1].map(|axis| cells.place(cell)[axis] as usize * SQUARES / sides(cells)[axis]);
        let (names, first) = (&mut self.0[y * SQUARES + x], (kind % NAMES as u64) as usize);
        (0..NAMES).find_map(|tried| names[(first + tried) % NAMES].take())
    }
}
