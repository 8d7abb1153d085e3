//! A land of many files that is too large to hold. A window decodes only the files under it.
//!
//! Voids are filled in fixed pages, each with a rim of its neighbours, so no value depends on the window. A coarse
//! overview of the whole serves small sizes, and tells what a gap is that reaches past a page's rim.

use crate::footprint::Footprint;
use crate::mosaic::Mosaic;
use crate::nodata::Gaps;
use crate::resample::{Mapping, Resampling};
use crate::sea::{self, SeaLevel};
use crate::{Nodata, Options, heights};
use landwright_core::{Place, Point, Raster, Rect, Result, limits};
use lru::LruCache;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

const PAGE: usize = 1024;
const OVERLAP: usize = 48;
const RIM: usize = 64;

/// The cells of the overview. Rivers on so many take under half a gigabyte.
const OVERVIEW_CELLS: f64 = (1 << 23) as f64;

/// What is kept of decoded files: the four around a corner, at one arc-second. And of pages.
const TILE_BYTES: usize = 200 << 20;
const PAGE_BYTES: usize = 64 << 20;

/// The rasters that were used last, within a budget.
struct Kept<K>(Mutex<LruCache<K, Arc<Raster>>>, usize);

impl<K: Hash + Eq> Kept<K> {
    fn new(bytes: usize) -> Self {
        Self(Mutex::new(LruCache::unbounded()), bytes)
    }

    /// No lock is held while `make` runs: a thread that waits on parallel work may be handed this same job.
    fn get(&self, key: K, make: impl FnOnce() -> Result<Raster>) -> Result<Arc<Raster>> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(raster) = all().get(&key) {
            return Ok(raster.clone());
        }
        let (raster, mut all) = (Arc::new(make()?), all());
        all.put(key, raster.clone());
        while all.len() > 1 && all.iter().map(|(_, raster)| raster.bytes()).sum::<usize>() > self.1
        {
            all.pop_lru();
        }
        Ok(raster)
    }
}

struct Overview {
    heights: Raster,
    /// The same without the cells that hold any gap, and with those filled. It is NaN where they lie outside the map.
    backdrop: Raster,
    is_sea: Vec<bool>,
}

pub struct Pages {
    pub cell_size_m: f64,
    pub size: [usize; 2],
    pub place: Option<Place>,
    pub has_sea: bool,
    /// The cells along each side of one of the overview's.
    pub reduction: usize,
    mosaic: Mosaic,
    mapping: Mapping,
    options: Options,
    /// The least and greatest height, if `range` stretches those.
    ends_m: Option<[f32; 2]>,
    overview: OnceLock<Overview>,
    tiles: Kept<usize>,
    pages: Kept<[i64; 2]>,
}

impl Pages {
    pub(crate) fn new(mosaic: Mosaic, options: &Options, notes: &mut Vec<String>) -> Result<Self> {
        let fits = |across, down| across <= limits::MAX_SIZE && down <= limits::MAX_SIZE;
        let Footprint { cell_size_m, size, place, mapping } =
            Footprint::new((mosaic.size, Ok(mosaic.georeference.clone())), options, fits, notes)?;
        let mut ends_m: Option<[f32; 2]> = None;
        // One height above the sea settles that there is one, but a stretch needs every file.
        for (index, _) in mosaic.rects() {
            if let Some((low, high)) = mosaic.read(index, notes)?.range() {
                ends_m =
                    Some(ends_m.map_or([low, high], |[least, greatest]| {
                        [least.min(low), greatest.max(high)]
                    }));
            }
            let stretches = mosaic.is_measured() && options.range_m.is_some();
            if !stretches && ends_m.is_some_and(|ends_m| !sea::is_polder(ends_m)) {
                break;
            }
        }
        let ends_m = ends_m.ok_or_else(heights::all_nodata)?;
        let is_measured = mosaic.is_measured() && options.range_m.is_none();
        let has_sea = sea::is_wanted(ends_m, is_measured, options, notes);
        if has_sea && is_measured && options.sea_level == SeaLevel::Auto {
            notes.push("any ground below 0 that reaches the edge is sea; set `sea_level` to a number or \"none\"".into());
        }
        let cells = size[0].max(mosaic.size[0]) as f64 * size[1].max(mosaic.size[1]) as f64;
        let reduction = (cells / OVERVIEW_CELLS).sqrt().ceil() as usize;
        notes.push(format!(
            "simulations take this land on cells of {:.0} m; set their `resolution` for finer",
            reduction as f64 * cell_size_m
        ));
        Ok(Self {
            cell_size_m,
            size,
            place,
            has_sea,
            reduction,
            mapping: mapping.unwrap_or_else(Mapping::identity),
            ends_m: Some(ends_m).filter(|_| mosaic.is_measured()),
            options: Options { nodata: options.nodata.given(has_sea), ..options.clone() },
            mosaic,
            overview: OnceLock::new(),
            tiles: Kept::new(TILE_BYTES),
            pages: Kept::new(PAGE_BYTES),
        })
    }

    /// The heights of `rect` on a lattice whose cells are `step` of this land's, and start `origin` of them from its
    /// north-west corner.
    pub fn sample(&self, origin: Point, step: f64, rect: Rect) -> Result<Raster> {
        // A simulation's cells are the overview's, but for rounding.
        if step >= 0.95 * self.reduction as f64 {
            let overview = &self.overview()?.heights;
            let mapping = self.mapping.between(origin, step, self.reduction as f64);
            return Ok(Resampling::new(&mapping, rect, [overview.width, overview.height])
                .cubic(overview, [0; 2]));
        }
        let mapping = self.mapping.after(origin, step);
        let mut heights = Raster::filled(rect.width, rect.height, 0.0);
        let side = (PAGE as f64 / step.max(1.0)).ceil() as usize;
        // In squares, so that the files under each are still kept for the next.
        for part in rect.blocks(3 * side).iter().flat_map(|square| square.blocks(side)) {
            let resampling = Resampling::new(&mapping, part, self.mosaic.size);
            let reach = resampling.reach();
            heights.paste(
                &resampling.cubic(&self.filled(reach)?, [reach.x as usize, reach.y as usize]),
                part.relative_to(&rect),
            );
        }
        Ok(heights)
    }

    fn tile(&self, index: usize) -> Result<Raster> {
        let mut heights = self.mosaic.read(index, &mut Vec::new())?;
        if let Some((ends_m, range_m)) = self.ends_m.zip(self.options.range_m) {
            heights::stretch(&mut heights, ends_m, range_m);
        }
        self.options.sea_level.shift(&mut heights);
        Ok(heights)
    }

    fn whole(&self) -> Rect {
        Rect::sized(self.mosaic.size[0], self.mosaic.size[1])
    }

    /// Pages fade into each other where they overlap, since each closes a wide void in its own way.
    fn filled(&self, rect: Rect) -> Result<Raster> {
        let mut heights = Raster::filled(rect.width, rect.height, f32::NAN);
        let mut weights = vec![0.0; rect.area()];
        let (near, side) = (rect.padded(OVERLAP).intersection(&self.whole()), PAGE as i64);
        let pages = |cells: std::ops::Range<i64>| cells.start / side..=(cells.end - 1) / side;
        for [x, y] in pages(near.rows()).flat_map(|y| pages(near.columns()).map(move |x| [x, y])) {
            let wide = Rect { x: x * side, y: y * side, width: PAGE, height: PAGE }.padded(OVERLAP);
            let own = wide.intersection(&self.whole());
            let page = self.pages.get([x, y], || self.page(own))?;
            let shared = own.intersection(&rect);
            let fade = |at: i64, first: i64| {
                ((at - first).min(first + wide.width as i64 - 1 - at) + 1).min(2 * OVERLAP as i64)
                    as f32
            };
            for (row, column) in
                shared.rows().flat_map(|row| shared.columns().map(move |column| (row, column)))
            {
                let height = page.at((column - own.x) as usize, (row - own.y) as usize);
                let cell = (row - rect.y) as usize * rect.width + (column - rect.x) as usize;
                if !height.is_nan() {
                    let mean = &mut heights.values[cell];
                    let weight = fade(column, wide.x) * fade(row, wide.y);
                    weights[cell] += weight;
                    *mean = if mean.is_nan() {
                        height
                    } else {
                        *mean + (height - *mean) * weight / weights[cell]
                    };
                }
            }
        }
        Ok(heights)
    }

    fn page(&self, own: Rect) -> Result<Raster> {
        let assemble =
            |rect| self.mosaic.assemble(rect, |index| self.tiles.get(index, || self.tile(index)));
        let bare = assemble(own)?;
        if !bare.values.iter().any(|height| height.is_nan()) {
            return Ok(bare);
        }
        let rect = own.padded(RIM).intersection(&self.whole());
        let mut heights = assemble(rect)?;
        let on_rim = |cell: &usize| {
            let (x, y) = (cell % rect.width, cell / rect.width);
            x == 0 || y == 0 || x == rect.width - 1 || y == rect.height - 1
        };
        let open = Vec::from_iter(
            (0..rect.area()).filter(on_rim).filter(|&cell| heights.values[cell].is_nan()),
        );
        let overview = (!open.is_empty()).then(|| self.overview()).transpose()?;
        // The overview's height at a cell, and whether that is sea.
        let coarse = |Overview { backdrop, is_sea, .. }: &Overview, cell: usize| {
            let [x, y] = [rect.x as usize + cell % rect.width, rect.y as usize + cell / rect.width];
            let index = y / self.reduction * backdrop.width + x / self.reduction;
            let smooth =
                backdrop.bilinear([x, y].map(|at| (at as f64 + 0.5) / self.reduction as f64 - 0.5));
            (
                if smooth.is_nan() || backdrop.values[index].is_nan() {
                    backdrop.values[index]
                } else {
                    smooth
                },
                is_sea[index],
            )
        };
        // A void that reaches past the rim is closed there, at the overview's heights.
        for (overview, cell) in
            overview.into_iter().flat_map(|overview| open.iter().map(move |&cell| (overview, cell)))
        {
            if let (height, false) = coarse(overview, cell) {
                heights.values[cell] = height;
            }
        }
        Gaps::find(&heights, Nodata::Outside).fill(&mut heights);
        for (cell, height) in
            heights.values.iter_mut().enumerate().filter(|(_, height)| height.is_nan())
        {
            if let Some((floor, true)) = overview.map(|overview| coarse(overview, cell)) {
                *height = floor.min(-sea::SHORE_DEPTH_M as f32);
            }
        }
        Ok(heights.crop(own.relative_to(&rect)))
    }

    fn overview(&self) -> Result<&Overview> {
        if let Some(overview) = self.overview.get() {
            return Ok(overview);
        }
        let ([columns, rows], reduction) = (self.mosaic.size, self.reduction);
        let [width, height] = [columns, rows].map(|count| count.div_ceil(reduction));
        let mut sums = vec![(0.0, 0u32); width * height];
        for (index, rect) in self.mosaic.rects() {
            let tile = self.tile(index)?;
            for (y, row) in rect.rows().zip(tile.values.chunks(rect.width)) {
                let sums = &mut sums[y as usize / reduction * width..];
                for (x, &z) in (rect.x as usize..).zip(row).filter(|(_, z)| !z.is_nan()) {
                    let (sum, count) = &mut sums[x / reduction];
                    (*sum, *count) = (*sum + f64::from(z), *count + 1);
                }
            }
        }
        let mean = |x: usize, y: usize, least_share: f64| {
            let (sum, count) = sums[y * width + x];
            let span = |at: usize, end: usize| reduction.min(end - at * reduction);
            if f64::from(count) >= least_share * (span(x, columns) * span(y, rows)) as f64 {
                (sum / f64::from(count)) as f32
            } else {
                f32::NAN
            }
        };
        let mut backdrop = Raster::from_fn(width, height, |x, y| mean(x, y, 1.0));
        let gaps = Gaps::find(&backdrop, self.options.nodata);
        gaps.fill(&mut backdrop);
        gaps.is_sea.iter().for_each(|is_sea| {
            sea::lay_floor(&mut backdrop, is_sea, reduction as f64 * self.cell_size_m)
        });
        let heights = Raster::from_fn(width, height, |x, y| {
            Some(mean(x, y, 0.5)).filter(|z| !z.is_nan()).unwrap_or(backdrop.at(x, y))
        });
        let is_sea = gaps.is_sea.unwrap_or_else(|| vec![false; width * height]);
        Ok(self.overview.get_or_init(|| Overview { heights, backdrop, is_sea }))
    }
}
