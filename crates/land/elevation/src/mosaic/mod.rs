//! Joins many files on one lattice of cells. Gaps between them are nodata, and the first listed lies on top.

mod by_name;
mod tie;

pub use tie::with_neighbours;

use crate::heights;
use crate::resample::{Mapping, Resampling};
use landwright_core::{Error, Location, Raster, Rect, Result, limits};
use landwright_formats::{Georeference, ReadOptions, Source, Vertical};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use tie::Tie;

/// The cells of all the files and the gaps between them: about 40 by 40 degrees at 30 m.
const MOST_CELLS: f64 = 2e10;

/// A file's own cells are kept if none lies further than this part of a cell from one of the lattice's.
const ALIGNED: f64 = 0.02;

/// Words that tell a product's heights from its masks and counts.
const HEIGHT_WORDS: [&str; 7] = ["dem", "dsm", "dtm", "dgm", "elev", "height", "hgt"];

struct Tile {
    source: Source,
    /// The lattice's cells that it covers.
    rect: Rect,
    /// From the cells of `rect`, unless those are the file's own.
    mapping: Option<Mapping>,
}

pub struct Mosaic {
    pub size: [usize; 2],
    pub georeference: Option<Georeference>,
    tiles: Vec<Tile>,
    reading: ReadOptions,
    /// The heights of black and white.
    range_m: Option<[f32; 2]>,
    /// Whether the first file that was read holds levels, and its name.
    kind: Mutex<Option<(bool, String)>>,
}

/// A file with its size and position.
pub struct Placed {
    source: Source,
    size: [usize; 2],
    georeference: Georeference,
}

fn refused(source: &Source, message: impl Into<String>, help: &str) -> Error {
    Error::input(message, help).at(Location::named(&source.name))
}

/// A download holds masks and counts that cover just what its heights do.
fn without_twins(files: Vec<Placed>, notes: &mut Vec<String>) -> Result<Vec<Placed>> {
    let mut twins = BTreeMap::<_, Vec<usize>>::new();
    for (index, Placed { size, georeference, .. }) in files.iter().enumerate() {
        twins
            .entry((
                *size,
                [georeference.north_west, georeference.cell].map(|pair| pair.map(f64::to_bits)),
            ))
            .or_default()
            .push(index);
    }
    let mut is_kept = vec![true; files.len()];
    for same in twins.values().filter(|same| same.len() > 1) {
        // What all their names share cannot tell them apart.
        let names =
            Vec::from_iter(same.iter().map(|&index| files[index].source.name.to_lowercase()));
        let shared = (0..names[0].len())
            .take_while(|&at| {
                names.iter().all(|name| name.as_bytes().get(at) == names[0].as_bytes().get(at))
            })
            .count();
        let start = names[0].as_bytes()[..shared]
            .iter()
            .rposition(|byte| byte.is_ascii_punctuation())
            .map_or(0, |at| at + 1);
        let says_heights =
            |at: &usize| HEIGHT_WORDS.iter().any(|word| names[*at][start..].contains(word));
        let chosen = match Vec::from_iter((0..same.len()).filter(says_heights))[..] {
            _ if names.iter().all(|name| *name == names[0]) => 0,
            [only] => only,
            _ => {
                let message =
                    format!("this file covers the same ground as `{}`", files[same[0]].source.name);
                return Err(refused(
                    &files[same[1]].source,
                    message,
                    "name only the files that hold the heights that you want",
                ));
            }
        };
        same.iter().for_each(|&index| is_kept[index] = index == same[chosen]);
    }
    let left_out = is_kept.iter().position(|is_kept| !is_kept);
    notes.extend(left_out.map(|index| {
        format!(
            "left out files that cover the same ground as another, such as `{}`",
            files[index].source.name
        )
    }));
    Ok(files
        .into_iter()
        .zip(is_kept)
        .filter_map(|(file, is_kept)| is_kept.then_some(file))
        .collect())
}

impl Mosaic {
    /// Reads only where each file lies.
    pub fn new(
        sources: Vec<Source>,
        reading: ReadOptions,
        range_m: Option<[f32; 2]>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let (mut placed, mut unplaced) = (Vec::new(), Vec::new());
        for source in sources {
            match source.may_be_placed().then(|| source.locate(&reading)).transpose()? {
                Some((size, Some(georeference))) => {
                    placed.push(Placed { source, size, georeference })
                }
                _ => unplaced.push(source),
            }
        }
        let (georeference, tiles) = match unplaced.first() {
            Some(_) if placed.is_empty() => (None, by_name::tiles(unplaced, &reading, notes)?),
            first => {
                notes.extend(first.map(|first| {
                    format!("left out files that have no position, such as `{}`", first.name)
                }));
                let (georeference, tiles) = Self::on_one_lattice(without_twins(placed, notes)?)?;
                (Some(georeference), tiles)
            }
        };
        let all = tiles.iter().fold(tiles[0].rect, |all, tile| all.union(&tile.rect));
        if all.width as f64 * all.height as f64 > MOST_CELLS
            || all.width.max(all.height) as u64 > limits::MAX_SIZE / 2
        {
            let message = format!(
                "the files and the gaps between them span {} x {} cells, which is over {MOST_CELLS:e}",
                all.width, all.height
            );
            return Err(refused(
                &tiles[0].source,
                message,
                "name only files that lie near each other",
            ));
        }
        let warped = tiles.iter().filter(|tile| tile.mapping.is_some()).count();
        notes.push(format!("joined {} files", tiles.len()));
        notes.extend(
            (warped > 0).then(|| format!("resampled {warped} of them to the cells of the finest")),
        );
        Ok(Self {
            size: [all.width, all.height],
            georeference: georeference.map(|lattice| Georeference {
                north_west: lattice.at([all.x, all.y].map(|at| at as f64)),
                ..lattice
            }),
            tiles: tiles
                .into_iter()
                .map(|tile| Tile { rect: tile.rect.relative_to(&all), ..tile })
                .collect(),
            reading,
            range_m,
            kind: Mutex::default(),
        })
    }

    /// The lattice is that of the finest file in the first's system, whatever order they are listed in.
    fn on_one_lattice(files: Vec<Placed>) -> Result<(Georeference, Vec<Tile>)> {
        let rank = |Georeference { cell, north_west, .. }: &Georeference| {
            [f64::from((cell[0] * cell[1]).abs() as f32), -north_west[1], north_west[0]]
        };
        let alike = files
            .iter()
            .map(|file| &file.georeference)
            .filter(|own| own.system == files[0].georeference.system);
        let lattice = alike
            .min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
            .unwrap_or(&files[0].georeference)
            .clone();
        let tile = |file: Placed| {
            let apart = || {
                let message = "this file's coordinate system has no known tie to that of the first";
                refused(&file.source, message, "reproject the files to one system with gdalwarp")
            };
            let tie = Tie::new(&lattice, &file).ok_or_else(apart)?;
            let [low, high] = tie.bounds().ok_or_else(apart)?;
            let span = |axis: usize| {
                low[axis].round() as i64
                    ..(high[axis].round() as i64).max(low[axis].round() as i64 + 1)
            };
            let rect = Rect::spanning(span(0), span(1));
            let mapping = tie.into_mapping().after([rect.x, rect.y].map(|at| at as f64), 1.0);
            let [width, height] = file.size.map(|count| count as f64);
            let stays = |at: [f64; 2]| {
                mapping.apply(at).into_iter().zip(at).all(|(to, from)| (to - from).abs() <= ALIGNED)
            };
            let is_aligned =
                [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]].into_iter().all(stays);
            if !is_aligned && !limits::fits(rect.width as u64, rect.height as u64) {
                let help = "import each with a node of its own, and blend them";
                return Err(refused(&file.source, "this file is far coarser than another", help));
            }
            Ok(Tile { source: file.source, rect, mapping: (!is_aligned).then_some(mapping) })
        };
        let tiles = files.into_iter().map(tile).collect::<Result<_>>()?;
        Ok((lattice, tiles))
    }

    /// The number and the cells of each file.
    pub fn rects(&self) -> impl Iterator<Item = (usize, Rect)> {
        self.tiles.iter().map(|tile| tile.rect).enumerate()
    }

    /// Whether the files that have been read hold heights of their own, and no levels.
    pub fn is_measured(&self) -> bool {
        !self
            .kind
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .as_ref()
            .is_some_and(|kind| kind.0)
    }

    /// A file's heights in metres on its cells of the lattice. `range` has stretched them only if they were levels.
    pub fn read(&self, index: usize, notes: &mut Vec<String>) -> Result<Raster> {
        let Tile { source, rect, mapping } = &self.tiles[index];
        let mut elevation = source.read(&self.reading)?;
        let has_levels = matches!(elevation.vertical, Vertical::Level { .. });
        let first = self
            .kind
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert_with(|| (has_levels, source.name.clone()))
            .clone();
        if first.0 != has_levels {
            let message = format!(
                "of this file and `{}`, one holds heights and the other levels of grey",
                first.1
            );
            return Err(refused(
                source,
                message,
                "set `range` to the heights of black and white, or convert them to one kind",
            ));
        }
        let converted = heights::to_metres(
            &mut elevation.samples,
            elevation.vertical,
            self.range_m.filter(|_| has_levels),
            &mut elevation.notes,
        );
        converted.map_err(|error| error.at(Location::named(&source.name)))?;
        elevation.notes.retain(|note| !notes.contains(note));
        notes.append(&mut elevation.notes);
        let Some(mapping) = mapping else { return Ok(elevation.samples) };
        let old = &elevation.samples;
        let resampling =
            Resampling::new(mapping, Rect::sized(rect.width, rect.height), [old.width, old.height]);
        let mut heights = resampling.cubic(old, [0; 2]);
        resampling.clip(&mut heights);
        Ok(heights)
    }

    /// The cells of `rect`, from the files that `read` gives by their numbers.
    pub fn assemble<T: std::borrow::Borrow<Raster>>(
        &self,
        rect: Rect,
        mut read: impl FnMut(usize) -> Result<T>,
    ) -> Result<Raster> {
        let mut heights = Raster::filled(rect.width, rect.height, f32::NAN);
        for (index, own) in self.rects().filter(|(_, own)| own.intersection(&rect).area() > 0) {
            let (tile, shared) = (read(index)?, own.intersection(&rect));
            let (from, to) = (shared.relative_to(&own), shared.relative_to(&rect));
            for row in 0..shared.height {
                let under =
                    &tile.borrow().row(from.y as usize + row)[from.x as usize..][..shared.width];
                let over =
                    &mut heights.values[(to.y as usize + row) * rect.width + to.x as usize..];
                over.iter_mut()
                    .zip(under)
                    .filter(|(over, _)| over.is_nan())
                    .for_each(|(over, under)| *over = *under);
            }
        }
        Ok(heights)
    }
}
