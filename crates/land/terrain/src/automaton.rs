//! Cellular automata with rules of birth and survival, on three tilings.
//!
//! Places are counted in widths of a square cell, east and south of the first one's corner.

use landwright_core::{Point, Rect};
use rayon::prelude::*;

/// No neighbour lies further than this many columns, rows or widths away.
pub const REACH: usize = 2;

const HALF_ROOT_3: f64 = 0.866_025_403_784_438_6;

/// The side of a triangle that is as large as the square.
const SIDE: f64 = 1.519_671_371_303_185;

/// The shape of the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Tiling {
    Square,
    /// Odd rows lie half a cell further east.
    Hexagon,
    /// A cell points north if its column and row add up to an even number.
    Triangle,
}

impl Tiling {
    /// The cells that share a side or a corner with one, as spans of columns in the rows above, own and below.
    fn spans(self, [x, y]: [i64; 2]) -> [[isize; 2]; 3] {
        match self {
            Self::Square => [[-1, 1]; 3],
            Self::Hexagon if y & 1 == 0 => [[-1, 0], [-1, 1], [-1, 0]],
            Self::Hexagon => [[0, 1], [-1, 1], [0, 1]],
            Self::Triangle if (x ^ y) & 1 == 0 => [[-1, 1], [-2, 2], [-2, 2]],
            Self::Triangle => [[-2, 2], [-2, 2], [-1, 1]],
        }
    }

    pub fn neighbours(self) -> u32 {
        self.spans([0, 0]).iter().map(|[from, to]| (to - from + 1) as u32).sum::<u32>() - 1
    }

    /// The distance between columns, and between rows.
    fn pitch(self) -> Point {
        match self {
            Self::Square => [1.0, 1.0],
            Self::Hexagon => [1.0, HALF_ROOT_3],
            Self::Triangle => [0.5 * SIDE, HALF_ROOT_3 * SIDE],
        }
    }

    pub fn centre(self, [x, y]: [i64; 2]) -> Point {
        let shift = if self == Self::Hexagon { 0.25 + 0.5 * (y & 1) as f64 } else { 0.5 };
        [(x as f64 + shift) * self.pitch()[0], (y as f64 + 0.5) * self.pitch()[1]]
    }

    pub fn cell_at(self, place: Point) -> [i64; 2] {
        let [u, v] = [0, 1].map(|axis| place[axis] / self.pitch()[axis]);
        match self {
            Self::Square => [u, v].map(|at| at.floor() as i64),
            Self::Hexagon => {
                let in_row = |y: i64| [(u + 0.25 - 0.5 * (y & 1) as f64).floor() as i64, y];
                let [upper, lower] = [-0.5, 0.5].map(|step| in_row((v + step).floor() as i64));
                let away =
                    |cell| landwright_geometry::line::squared_distance(self.centre(cell), place);
                if away(upper) <= away(lower) { upper } else { lower }
            }
            Self::Triangle => {
                let [x, y] = [u - 0.5, v].map(|at| at.floor() as i64);
                let half_width = if (x ^ y) & 1 == 0 { v - y as f64 } else { 1.0 - (v - y as f64) };
                [x + i64::from(u - 0.5 - x as f64 >= half_width), y]
            }
        }
    }

    /// At least the cells that touch a rectangle of square cells.
    pub fn covering(self, rect: Rect) -> Rect {
        let [west, north] = self.cell_at([rect.x as f64, rect.y as f64]);
        let [east, south] = self.cell_at([rect.columns().end as f64, rect.rows().end as f64]);
        Rect::spanning(west..east + 1, north..south + 1).padded(1)
    }
}

/// A bit for each count of living neighbours with which a cell is born, and with which it survives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule([u32; 2]);

impl Rule {
    /// Reads `majority`, or counts such as `B3/S23` and `B7-12/S6,8,10`, for cells with `most` neighbours.
    pub fn parse(text: &str, most: u32) -> Result<Self, String> {
        let text = text.to_lowercase().replace(char::is_whitespace, "");
        let from = |least: u32| (1 << (most + 1)) - (1 << least);
        if text == "majority" {
            return Ok(Self([from(most / 2 + 1), from(most / 2)]));
        }
        let part = |letter: char, other: char| {
            let (_, rest) = text
                .split_once(letter)
                .ok_or(format!("it has no `{}`", letter.to_ascii_uppercase()))?;
            counts(rest.split(other).next().unwrap_or_default().trim_end_matches('/'), most)
        };
        let rule = Self([part('b', 's')?, part('s', 'b')?]);
        if !text.starts_with(['b', 's']) {
            return Err("it must start with `B` or `S`".into());
        }
        let is_plain = text.matches(['b', 's']).count() == 2;
        if is_plain { Ok(rule) } else { Err("it has more than one `B` and one `S`".into()) }
    }

    #[inline]
    pub fn lives(self, is_alive: bool, neighbours: u32) -> bool {
        self.0[usize::from(is_alive)] >> neighbours & 1 == 1
    }
}

/// Without a comma or a dash, each digit is a count.
fn counts(text: &str, most: u32) -> Result<u32, String> {
    let is_listed = text.contains([',', '-']);
    if !is_listed && most > 9 && (10..=most).any(|count| text.contains(&count.to_string())) {
        return Err(format!("`{text}` can be read in two ways, without commas"));
    }
    let items: Vec<&str> =
        if is_listed { text.split(',').collect() } else { text.split("").collect() };
    let count = |item: &str| {
        item.parse()
            .ok()
            .filter(|&count: &u32| count <= most)
            .ok_or(format!("`{item}` is not a count from 0 to {most}"))
    };
    items.into_iter().filter(|item| !item.is_empty()).try_fold(0, |bits, item| {
        let (low, high) = item.split_once('-').unwrap_or((item, item));
        let (low, high) = (count(low)?, count(high)?);
        Ok((low.min(high)..=low.max(high)).fold(bits, |bits, count| bits | 1 << count))
    })
}

/// Cells in rows. Those within [`REACH`] of the edge never change.
pub struct Board {
    pub tiling: Tiling,
    pub rect: Rect,
    pub alive: Vec<bool>,
    /// Whether each may change.
    pub is_free: Vec<bool>,
}

impl Board {
    pub fn step(&mut self, rule: Rule) {
        let (rect, before) = (self.rect, self.alive.clone());
        let rows = self.alive.par_chunks_mut(rect.width).enumerate().with_min_len(16);
        rows.filter(|(y, _)| (REACH..rect.height - REACH).contains(y)).for_each(|(y, row)| {
            for x in (REACH..rect.width - REACH).filter(|x| self.is_free[y * rect.width + x]) {
                let spans = self.tiling.spans([rect.x + x as i64, rect.y + y as i64]);
                let living = |(y, [from, to]): (usize, [isize; 2])| {
                    let span = &before[y * rect.width..]
                        [x.wrapping_add_signed(from)..=x.wrapping_add_signed(to)];
                    span.iter().filter(|&&alive| alive).count()
                };
                let count = (y - 1..).zip(spans).map(living).sum::<usize>() - usize::from(row[x]);
                row[x] = rule.lives(row[x], count as u32);
            }
        });
    }

    pub fn is_alive(&self, [x, y]: [i64; 2]) -> Option<bool> {
        let is_inside = self.rect.columns().contains(&x) && self.rect.rows().contains(&y);
        is_inside.then(|| {
            self.alive[(y - self.rect.y) as usize * self.rect.width + (x - self.rect.x) as usize]
        })
    }
}
