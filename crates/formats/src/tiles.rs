//! A raster in uncompressed tiles at known offsets, so that its parts can be stored in any order.

use landwright_core::Rect;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

/// A value that is stored in four bytes.
pub trait Cell: Copy {
    fn to_bytes(self) -> [u8; 4];

    fn from_bytes(bytes: [u8; 4]) -> Self;
}

/// In the machine's byte order, which is the one that the `tiff` crate declares.
impl Cell for f32 {
    #[inline]
    fn to_bytes(self) -> [u8; 4] {
        // CPUs differ in the bits of the NaN that they make.
        if self.is_nan() { Self::NAN } else { self }.to_ne_bytes()
    }

    #[inline]
    fn from_bytes(bytes: [u8; 4]) -> Self {
        Self::from_ne_bytes(bytes)
    }
}

impl Cell for [u8; 4] {
    #[inline]
    fn to_bytes(self) -> [u8; 4] {
        self
    }

    #[inline]
    fn from_bytes(bytes: [u8; 4]) -> Self {
        bytes
    }
}

/// Where a raster's cells lie in a file: tile after tile, row by row, as in a tiled TIFF.
#[derive(Clone, Copy, Debug)]
pub struct Tiles {
    pub(crate) size: [usize; 2],
    pub(crate) tile: [usize; 2],
    /// The offset of the first tile.
    pub(crate) start: u64,
}

impl Tiles {
    /// The tiles of a file that holds nothing else.
    pub fn new(width: usize, height: usize) -> Self {
        // The last tile is stored whole, so a side takes the largest that wastes little of it.
        // TIFF allows none under 16.
        let tile = [width, height].map(|length| {
            let is_snug = |&side: &usize| length.next_multiple_of(side) - length <= length / 16;
            [256, 128, 64, 32].into_iter().find(is_snug).unwrap_or(16)
        });
        Self { size: [width, height], tile, start: 0 }
    }

    fn count(&self, axis: usize) -> u64 {
        self.size[axis].div_ceil(self.tile[axis]) as u64
    }

    pub(crate) fn tile_bytes(&self) -> u64 {
        4 * (self.tile[0] * self.tile[1]) as u64
    }

    pub(crate) fn offsets(&self) -> impl Iterator<Item = u64> {
        (0..self.count(0) * self.count(1)).map(|index| self.start + index * self.tile_bytes())
    }

    /// The length of the whole file.
    pub fn file_bytes(&self) -> u64 {
        self.start + self.count(0) * self.count(1) * self.tile_bytes()
    }

    /// Stores the `values` of `rect`, which come in rows, and any padding that lies past them.
    pub fn write<T: Cell>(
        &self,
        mut out: impl Write + Seek,
        rect: Rect,
        values: &[T],
    ) -> io::Result<()> {
        let mut cells = Vec::new();
        for (offset, run) in self.runs(rect) {
            cells.clear();
            cells.resize(run.area(), [0; 4]);
            for (row, span) in cells.chunks_mut(run.width).zip(spans(run, rect)) {
                row.iter_mut().zip(&values[span]).for_each(|(to, from)| *to = from.to_bytes());
            }
            out.seek(SeekFrom::Start(offset))?;
            out.write_all(cells.as_flattened())?;
        }
        Ok(())
    }

    /// The inverse of [`Self::write`]. It reads the same bytes in the same order.
    pub fn read<T: Cell>(
        &self,
        mut file: impl Read + Seek,
        rect: Rect,
        values: &mut [T],
    ) -> io::Result<()> {
        let mut cells = Vec::new();
        for (offset, run) in self.runs(rect) {
            cells.resize(run.area(), [0; 4]);
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(cells.as_flattened_mut())?;
            for (row, span) in cells.chunks(run.width).zip(spans(run, rect)) {
                values[span].iter_mut().zip(row).for_each(|(to, &from)| *to = T::from_bytes(from));
            }
        }
        Ok(())
    }

    /// Splits `rect` and its padding into parts that are unbroken in the file, with their offsets.
    fn runs(&self, rect: Rect) -> Vec<(u64, Rect)> {
        let [columns, rows] = [(0, rect.columns()), (1, rect.rows())].map(|(axis, range)| {
            let (length, side) = (self.size[axis] as i64, self.tile[axis] as i64);
            let end = if range.end == length { self.count(axis) as i64 * side } else { range.end };
            let starts = (range.start - range.start % side..end).step_by(side as usize);
            starts.map(move |start| start.max(range.start)..end.min(start + side))
        });
        let mut runs = Vec::new();
        for rows in rows {
            for columns in columns.clone() {
                let part = Rect::spanning(columns, rows.clone());
                let height = if part.width == self.tile[0] { part.height } else { 1 };
                let tops = part.rows().step_by(height);
                runs.extend(tops.map(|y| (self.offset(part.x, y), Rect { y, height, ..part })));
            }
        }
        runs
    }

    fn offset(&self, x: i64, y: i64) -> u64 {
        let (x, y, [width, height]) = (x as u64, y as u64, self.tile.map(|side| side as u64));
        let tile = y / height * self.count(0) + x / width;
        self.start + tile * self.tile_bytes() + 4 * (y % height * width + x % width)
    }
}

/// Where each row of `run` lies among the values of `rect`.
fn spans(run: Rect, rect: Rect) -> impl Iterator<Item = Range<usize>> {
    let part = run.intersection(&rect).relative_to(&rect);
    let starts = part.rows().map(move |y| y as usize * rect.width + part.x as usize);
    starts.map(move |start| start..start + part.width)
}
