//! A level as a picture, a Tiled map, a virtual tabletop's map, text and a graph of rooms.

mod furniture;
mod hatching;
pub mod model;
mod page;
mod picture;
mod rooms;
mod signs;
mod tiled;
mod uvtt;

pub use picture::{Audience, MOST_DRAWN};

use landwright_core::{Error, Grid, Point, Rect, Result};
use landwright_levels::outline::{self, HALO};
use landwright_levels::themed::Theme;
use landwright_levels::{Kind, Level, Thing, Tile};

/// A rectangle of a level, on all of its floors. Its places count from its own corner.
#[derive(Clone, Copy)]
pub struct FloorPlan<'a> {
    pub level: &'a Level,
    pub rect: Rect,
    pub tile_m: f64,
}

impl<'a> FloorPlan<'a> {
    /// The tiles that `window` touches, of a level that lies on `tiles`.
    pub fn new(level: &'a Level, tiles: &Grid, window: &Grid) -> Result<Self> {
        let mut rect = tiles.under(window);
        // The rows of a whole world are rounded, and may fall short of its southern edge.
        if (window.bounds_m()[0][1] - tiles.bounds_m()[0][1]).abs() <= 0.5 * window.spacing_m() {
            rect = Rect::spanning(rect.columns(), rect.y..tiles.rect.rows().end);
        }
        if rect.area() == 0 {
            let help = "leave --window out, or move it onto the level";
            return Err(Error::input("this window holds no tile of the level", help));
        }
        Ok(Self { level, rect, tile_m: tiles.spacing_m() })
    }

    /// Without the rock that lies more than `margin` tiles around its open ones.
    #[must_use]
    pub fn cropped(self, margin: usize) -> Self {
        let tile = |[x, y, _]: [usize; 3]| Rect { x: x as i64, y: y as i64, width: 1, height: 1 };
        let cells = (0..self.floors()).flat_map(|floor| self.cells(floor));
        let open = cells.filter(|&cell| self.level.tiles[cell].is_open());
        let used = open
            .map(|cell| tile(self.level.shape.place(cell)))
            .reduce(|all, tile| all.union(&tile));
        Self {
            rect: used.map_or(self.rect, |used| used.padded(margin).intersection(&self.rect)),
            ..self
        }
    }

    pub fn floors(&self) -> usize {
        self.level.shape.0[2]
    }

    /// The cells of a floor, in rows.
    pub fn cells(&self, floor: usize) -> impl Iterator<Item = usize> + use<> {
        self.level.shape.within(
            [self.rect.x as usize, self.rect.y as usize, floor],
            [self.rect.width, self.rect.height, 1],
        )
    }

    /// The column and the row of a cell.
    pub fn place(&self, cell: usize) -> [i64; 2] {
        let [x, y, _] = self.level.shape.place(cell);
        [x as i64 - self.rect.x, y as i64 - self.rect.y]
    }

    fn middle(&self, cell: usize) -> Point {
        self.place(cell).map(|at| at as f64 + 0.5)
    }

    fn holds(&self, floor: usize, cell: usize) -> bool {
        let [x, y, z] = self.level.shape.place(cell);
        z == floor
            && self.rect.columns().contains(&(x as i64))
            && self.rect.rows().contains(&(y as i64))
    }

    pub fn things(&self, floor: usize) -> impl Iterator<Item = &Thing> {
        self.level.things.iter().filter(move |thing| self.holds(floor, thing.cell))
    }

    fn props(&self, floor: usize) -> impl Iterator<Item = &landwright_levels::stock::Prop> {
        self.level.props().iter().filter(move |prop| self.holds(floor, prop.cell))
    }

    /// Each with whether one walks through it from west to east.
    fn doors(&self, floor: usize) -> impl Iterator<Item = (usize, bool)> {
        let doors = self.cells(floor).filter(|&cell| self.level.tiles[cell] == Tile::Door);
        doors.map(|cell| (cell, self.level.narrows(cell) == Some(true)))
    }

    /// The tiles around it that its walls depend on.
    fn surroundings(&self) -> Rect {
        let [width, height, _] = self.level.shape.0;
        self.rect.padded(2 * HALO).intersection(&Rect::sized(width, height))
    }

    /// `inside` tells, of a cell within the rings, whether its outline is natural.
    fn rings(&self, floor: usize, inside: impl Fn(usize) -> Option<bool>) -> Vec<Vec<Point>> {
        let mut rings = outline::rings(self.surroundings(), |[x, y]| {
            inside(self.level.shape.cell([x, y, floor]))
        });
        rings
            .iter_mut()
            .flatten()
            .for_each(|[x, y]| (*x, *y) = (*x - self.rect.x as f64, *y - self.rect.y as f64));
        rings
    }

    fn walls(&self, floor: usize) -> Vec<Vec<Point>> {
        let is_rough = self.level.theme.is_some_and(Theme::is_rough);
        self.rings(floor, |cell| {
            Some(self.level.tiles[cell])
                .filter(|tile| tile.is_open())
                .map(|tile| tile == Tile::Cave || is_rough && tile != Tile::Door)
        })
    }

    /// A letter for each tile, and a blank line between floors.
    pub fn text(&self) -> Vec<u8> {
        let floor = |floor: usize| {
            let letter = |cell: usize| match self.level.tiles[cell] {
                Tile::Rock => b'#',
                Tile::Door => b'+',
                _ => b'.',
            };
            let mut letters: Vec<u8> = self.cells(floor).map(letter).collect();
            for thing in self.things(floor) {
                let [x, y] = self.place(thing.cell).map(|at| at as usize);
                letters[y * self.rect.width + x] = match thing.kind {
                    Kind::Entrance => b'@',
                    Kind::Exit => b'X',
                    Kind::StairsUp => b'<',
                    Kind::StairsDown => b'>',
                    Kind::Lock => b'L',
                    Kind::Key => b'k',
                    Kind::Treasure => b'$',
                };
            }
            letters
                .chunks(self.rect.width)
                .flat_map(|row| row.iter().chain(b"\n"))
                .copied()
                .collect::<Vec<u8>>()
        };
        (0..self.floors()).map(floor).collect::<Vec<_>>().join(&b'\n')
    }
}
