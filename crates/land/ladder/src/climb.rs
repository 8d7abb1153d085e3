//! Builds a window: works out what it needs of each rung, then climbs from the root, tile by tile.

use crate::fabric::{Fabric, Resolved};
use crate::hold::Hold;
use crate::land::LandPlanes;
use crate::on_device::Remote;
use crate::planar::{Planar, each};
use crate::plane::Plane;
use crate::rung::{Rung, Storey, Style};
use crate::tiles::{split, tiled};
use crate::{FINEST_M, close, finish, resize};
use landwright_core::{Cpu, Error, Grid, Lattice, Rect, Result, Segment, SegmentIndex};
use landwright_device::{Device, Work};
use landwright_field::{Engine, Key};

const MOST_RUNGS: u32 = 24;

/// A larger window is built in blocks of this many cells a side, which bounds the memory.
const BLOCK: f64 = 2304.0;

/// More than all the halos along a side of a block, for which a device must have room.
const HALOS: f64 = 168.0;

/// About the halo of a climb, in cells of its last rung.
const CLIMB_HALO: usize = 64;

/// About the most cells that it adds all around for the windows that follow: without maps, and with them.
const SLACK: [usize; 2] = [2, 36];

/// How many planes [`finish::maps`] makes.
const MAPS: usize = 5;

/// What a ladder stands on.
pub trait RootSource: Sync {
    /// The root's cells in `rect`.
    fn root(&self, rect: Rect) -> Result<LandPlanes>;

    /// At least the pieces of river within `margin_m` of `grid`, in the detail of its cells.
    fn rivers(&self, grid: &Grid, margin_m: f64) -> Result<Vec<Segment>>;

    fn hold(&self, grid: &Grid) -> Result<Option<Hold>>;

    /// Told the share of the work that is done. An error stops it.
    fn progress(&self, done: f32) -> Result<()>;
}

/// Amplifies the root of a source.
pub struct Ladder<'a> {
    pub source: &'a dyn RootSource,
    /// The root's.
    pub lattice: Lattice,
    pub style: Style,
    pub fabric: &'a Fabric,
    pub cpu: Cpu,
    pub device: Option<&'a Device>,
    pub memory: Option<Memory<'a>>,
}

/// Where a ladder finds the rungs that it has already climbed.
#[derive(Clone, Copy)]
pub struct Memory<'a> {
    pub engine: &'a Engine,
    /// Of its source.
    pub key: Key,
    /// Whether maps are wanted too, so that one climb should make both.
    pub has_maps: bool,
}

/// What is made of the last rung.
#[derive(Clone, Copy)]
enum Wanted {
    Heights,
    /// They follow the heights.
    Maps,
}

impl Wanted {
    fn of<P: Planar>(self, rung: &Rung, storey: &Storey<P>) -> Vec<P> {
        let brooks = storey
            .cover
            .iter()
            .filter(|_| close::has_brooks(rung))
            .map(|cover| cover.brook.clone());
        let maps = matches!(self, Self::Maps).then(|| finish::maps(rung, storey));
        let heights = unsigned_zeros(&finish::heights(rung, &storey.land));
        [heights].into_iter().chain(brooks).chain(maps.into_iter().flatten()).collect()
    }
}

/// The share of a request's work that lies before a block, and the block's own.
type Span = (f32, f32);

impl Ladder<'_> {
    /// The ground on `grid`. Its rivers lie at the level of their water, with no bed.
    pub fn heights(&self, grid: &Grid) -> Result<Plane> {
        Ok(self.surface(grid)?.swap_remove(0))
    }

    /// The same, and then, if its cells can show them, a plane that is 1 in the middle of a brook.
    pub fn surface(&self, grid: &Grid) -> Result<Vec<Plane>> {
        let rung = self.rung_for(grid);
        let resize = |planes: &[Plane], grid: &Grid| {
            let z = unsigned_zeros(&resize::heights(rung.guard, &planes[0], grid, &rung.lattice));
            let brooks =
                planes[1..].iter().map(|plane| resize::smoothly(plane, grid, &rung.lattice));
            [z].into_iter().chain(brooks).collect()
        };
        let mut planes = self.build(grid, Wanted::Heights, &resize)?;
        if let Some(hold) = self.source.hold(grid)? {
            planes[0] = hold.impose(&planes[0]);
        }
        Ok(planes)
    }

    /// Wear and deposit in metres, the drained area in square metres, soil in metres, and the share of scree.
    pub fn maps(&self, grid: &Grid) -> Result<Vec<Plane>> {
        let rung = self.rung_for(grid);
        let resize = |planes: &[Plane], grid: &Grid| {
            let smooth = |plane| {
                each([&resize::smoothly(plane, grid, &rung.lattice)], |[value]| value.max(0.0))
            };
            let flow = resize::greatest(&planes[2], grid, &rung.lattice);
            vec![
                smooth(&planes[0]),
                smooth(&planes[1]),
                flow,
                smooth(&planes[3]),
                smooth(&planes[4]),
            ]
        };
        self.build(grid, Wanted::Maps, &resize)
    }

    /// The lattice of the rung that a request shows.
    pub fn lattice_for(root: &Lattice, spacing_m: f64) -> Lattice {
        root.scaled(1.0 / f64::from(1u32 << level_for(root, spacing_m)))
    }

    fn rung_for(&self, grid: &Grid) -> Rung {
        self.rung(level_for(&self.lattice, grid.spacing_m()))
    }

    fn rung(&self, level: u32) -> Rung {
        Rung::new(&self.lattice, level, self.style, self.cpu)
    }

    fn build(
        &self,
        grid: &Grid,
        wanted: Wanted,
        resize: &(dyn Fn(&[Plane], &Grid) -> Vec<Plane> + Sync),
    ) -> Result<Vec<Plane>> {
        let rung = self.rung_for(grid);
        let most = self
            .device
            .map_or(BLOCK, |device| BLOCK.min(device.most_words().isqrt() as f64 - HALOS));
        let side = (most * rung.lattice.spacing_m / grid.spacing_m()).min(most).max(64.0);
        let blocks = split(grid.rect, side as usize, 1);
        let mut whole = Vec::new();
        for (index, &block) in blocks.iter().enumerate() {
            let span = (index as f32 / blocks.len() as f32, 1.0 / blocks.len() as f32);
            let planes = if grid.lattice == rung.lattice {
                self.recall(&rung, block, wanted, span)?
            } else {
                let around = |rect: Rect| grid.with_rect(rect).padded(resize::REACH);
                let support = resize::support(&around(block), &rung.lattice);
                let source = self.recall(&rung, support, wanted, span)?;
                tiled(self.cpu, block, |tile| Ok(resize(&source, &around(tile))))?
            };
            if blocks.len() == 1 {
                return Ok(planes);
            }
            whole.resize_with(planes.len(), || Plane::filled(grid.rect, 0.0));
            whole.iter_mut().zip(&planes).for_each(|(whole, part)| whole.paste(part, block));
        }
        Ok(whole)
    }

    /// The heights of a rung in `rect`, or else its maps.
    fn recall(&self, rung: &Rung, rect: Rect, wanted: Wanted, span: Span) -> Result<Vec<Plane>> {
        let own = |made: Wanted, count: usize| match (wanted, made) {
            (Wanted::Maps, _) => count - MAPS..count,
            (Wanted::Heights, Wanted::Maps) => 0..count - MAPS,
            (Wanted::Heights, Wanted::Heights) => 0..count,
        };
        let Some(Memory { engine, key, has_maps }) = self.memory.filter(|_| rung.level > 0) else {
            let mut planes = self.climb(rung.level, rect, wanted, span)?;
            return Ok(planes.drain(own(wanted, planes.len())).collect());
        };
        let made = if has_maps { Wanted::Maps } else { wanted };
        let (key, grid) = (
            key.with([made as u8, self.style.has_sea.into()]),
            Grid { lattice: rung.lattice, rect },
        );
        // The halos of its readers differ a little, and land with maps has many.
        let slack = SLACK[usize::from(has_maps)].min(rect.width.min(rect.height) / 20);
        let product = engine.reusing(key, &grid, [CLIMB_HALO, slack], |rect| {
            Ok(self
                .climb(rung.level, rect, made, span)?
                .into_iter()
                .map(Plane::into_raster)
                .collect())
        })?;
        let channels = product.channels[own(made, product.channels.len())].iter();
        let part = rect.relative_to(&product.rect);
        Ok(channels.map(|channel| Plane { rect, values: channel.crop(part).values }).collect())
    }

    /// What is wanted of the land of one level, in `rect`.
    fn climb(
        &self,
        top: u32,
        rect: Rect,
        wanted: Wanted,
        (before, share): Span,
    ) -> Result<Vec<Plane>> {
        let mut rects = vec![rect.padded(finish::REACH)];
        for level in (1..=top).rev() {
            rects.insert(0, self.rung(level).support(rects[0]));
        }
        let (total, mut done) = (rects.iter().map(Rect::area).sum::<usize>() as f32, 0.0);
        let mut steps = (1..).zip(&rects[1..]).map(|(level, &rect)| {
            let rung = self.rung(level);
            let canvas = Grid { lattice: rung.lattice, rect: rung.canvas(rect) };
            let rivers = self.source.rivers(&canvas, rung.river_margin_m())?;
            let hold = self.source.hold(&canvas)?;
            let at = before + share * done / total;
            done += rect.area() as f32;
            Ok(Step {
                rung,
                rect,
                canvas,
                rivers: SegmentIndex::of_segments(rivers),
                hold,
                rock: self.fabric.resolved(&rung),
                done: at,
            })
        });
        let (land, last) = (self.source.root(rects[0])?, self.rung(top));
        if let Some(device) = self.device.filter(|_| top > 0) {
            let work = Work::on(device);
            let upload = |plane: &Plane| Remote::new(&work, plane);
            let root = Storey { land: land.map(&upload), cover: None };
            let land = steps.try_fold(root, |land, step: Result<Step>| {
                let step = step?;
                self.source.progress(step.done)?;
                Ok::<_, Error>(step.ascend(&land, step.rect, upload))
            })?;
            let planes = wanted.of(&last, &land);
            let buffers = Vec::from_iter(planes.iter().map(|plane| plane.crop(rect).buffer));
            let planes = work.read(&buffers)?.into_iter();
            return Ok(planes.map(|values| Plane { rect, values }).collect());
        }
        let mut land = Storey { land, cover: None };
        for step in steps {
            let step = step?;
            let ascend = |tile| {
                self.source.progress(step.done).map(|()| step.ascend(&land, tile, Plane::clone))
            };
            if step.rung.level == top {
                return tiled(self.cpu, rect, |tile| {
                    Ok(wanted.of(&last, &ascend(tile.padded(finish::REACH))?))
                });
            }
            land = Storey::of_planes(tiled(self.cpu, step.rect, |tile| {
                Ok(ascend(tile)?.into_planes())
            })?);
        }
        tiled(self.cpu, rect, |tile| Ok(wanted.of(&last, &land.crop(tile.padded(finish::REACH)))))
    }
}

/// One rung of one block, with what holds its land.
struct Step {
    rung: Rung,
    rect: Rect,
    canvas: Grid,
    rivers: SegmentIndex,
    hold: Option<Hold>,
    rock: Resolved,
    /// The share of the request's work that lies before it.
    done: f32,
}

impl Step {
    /// The land of a part of its rectangle. `bring` takes a plane to where the land lies.
    fn ascend<P: Planar>(
        &self,
        parent: &Storey<P>,
        part: Rect,
        bring: impl Fn(&Plane) -> P,
    ) -> Storey<P> {
        let canvas = self.canvas.with_rect(self.rung.canvas(part));
        let rivers: Vec<Segment> = self.rivers.near(&canvas, self.rung.river_margin_m()).collect();
        let hold = self.hold.as_ref().filter(|hold| hold.reaches(canvas.rect));
        let hold = hold.map(|hold| hold.map(|plane| bring(&plane.crop(canvas.rect))));
        self.rung.ascend(parent, part, &rivers, (hold.as_ref(), &self.rock))
    }
}

/// CPUs differ in which of 0 and −0 is the lesser.
fn unsigned_zeros<P: Planar>(plane: &P) -> P {
    each([plane], |[value]| value + 0.0)
}

/// The first rung whose cells are no wider than `spacing_m`.
fn level_for(root: &Lattice, spacing_m: f64) -> u32 {
    let cell_m = |level: u32| root.spacing_m / f64::from(1u32 << level);
    let is_too_wide = |&level: &u32| cell_m(level) > spacing_m && cell_m(level + 1) >= FINEST_M;
    (0..MOST_RUNGS).take_while(is_too_wide).count() as u32
}
