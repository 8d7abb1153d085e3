//! The staged file that gathers one output's blocks.

use super::Build;
use super::samples::{Summary, pixels};
use crate::folder::{Folder, failed};
use blake3::{Hash, Hasher};
use landwright_core::{Raster, Rect, Result};
use landwright_formats::{Cell, GeoTiff, Tiles};
use landwright_graph::Output;
use landwright_values::{Described, Format, Storage};
use std::fs::File;
use std::io::{
    Read, Seek, SeekFrom, Write, {self},
};
use std::sync::Arc;

/// A field's sheet is its GeoTIFF, less the head. An image's is scratch, in tiles of RGBA.
pub(super) struct BlockFile<'a> {
    folder: &'a Folder,
    pub name: String,
    /// The samples that it holds, in the lattice's indices, as blocks are.
    window: Rect,
    tiles: Tiles,
    tiff: Option<GeoTiff>,
    /// Of the blocks that it has so far.
    pub summary: Summary,
}

/// The hash of a block's bytes in one sheet, and their summary.
pub(super) type Receipt = (Hash, Summary);

impl<'a> BlockFile<'a> {
    /// Plans the sheet of a field or an image. It touches no file.
    pub fn new(build: &Build<'a>, output: &Output) -> Result<Self> {
        let (folder, grid) = (build.folder, &build.view.grid);
        let (name, tiles, tiff) = if output.kind.about().storage() == Storage::Numbers {
            let name = format!("{}.{}", output.name, Format::Tif);
            let tiff =
                GeoTiff::new(grid, &build.place).map_err(failed(&folder.path().join(&name)))?;
            (name, tiff.tiles(), Some(tiff))
        } else {
            (format!("{}.rgba", output.name), Tiles::new(grid.rect.width, grid.rect.height), None)
        };
        Ok(Self { folder, name, window: grid.rect, tiles, tiff, summary: Summary::default() })
    }

    /// Gives the file its full length, so that a file system that cannot hold it says so at once.
    pub fn reserve(&self) -> Result<()> {
        self.folder.update(&self.name, |file| file.set_len(self.tiles.file_bytes()))
    }

    /// Returns once the block is on disk.
    pub fn store(&self, block: Rect, channels: &[Arc<Raster>]) -> Result<Receipt> {
        let rect = block.relative_to(&self.window);
        self.hashed(|file| {
            let summary = if self.tiff.is_some() {
                self.tiles.write(&mut *file, rect, &channels[0].values)?;
                Summary::of_field(&channels[0])
            } else {
                let pixels = pixels(channels);
                self.tiles.write(&mut *file, rect, &pixels)?;
                Summary::of_image(&pixels)
            };
            file.file.sync_data().map(|()| summary)
        })
    }

    /// Reads a block back. The receipt is that of [`Self::store`] if the bytes are the same.
    pub fn inspect(&self, block: Rect) -> Result<Receipt> {
        let rect = block.relative_to(&self.window);
        self.hashed(|file| {
            if self.tiff.is_some() {
                let mut raster = Raster::filled(rect.width, rect.height, 0.0);
                self.tiles.read(file, rect, &mut raster.values).map(|()| Summary::of_field(&raster))
            } else {
                let mut pixels = vec![[0; 4]; rect.area()];
                self.tiles.read(file, rect, &mut pixels).map(|()| Summary::of_image(&pixels))
            }
        })
    }

    fn hashed(&self, work: impl FnOnce(&mut Hashed) -> io::Result<Summary>) -> Result<Receipt> {
        self.folder.update(&self.name, |file| {
            let mut file = Hashed { file, hasher: Hasher::new() };
            let summary = work(&mut file)?;
            Ok((file.hasher.finalize(), summary))
        })
    }

    /// Fills `band` with whole rows, from the window's row `y` on.
    pub fn read_rows<T: Cell>(&self, y: usize, band: &mut [T]) -> Result<()> {
        let width = self.window.width;
        let rect = Rect { x: 0, y: y as i64, width, height: band.len() / width };
        self.folder.update(&self.name, |file| self.tiles.read(file, rect, band))
    }

    /// Makes a field's sheet a whole GeoTIFF, once it has all its blocks.
    pub fn finish(&self) -> Result<()> {
        self.tiff.iter().try_for_each(|tiff| {
            self.folder.update(&self.name, |file| {
                tiff.write_head(&mut *file, self.summary.has_gaps)?;
                file.sync_all()
            })
        })
    }
}

/// Hashes the bytes that pass to or from a file.
struct Hashed<'a> {
    file: &'a mut File,
    hasher: Hasher,
}

impl Read for Hashed<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(bytes)?;
        self.hasher.update(&bytes[..count]);
        Ok(count)
    }
}

impl Write for Hashed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.hasher.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Hashed<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
