//! The sheet, and the land as it lies on it. Page units run right and down from the map's corner.

use super::Design;
use super::theme::Theme;
use landwright_core::hash::Dice;
use landwright_core::{Point, Raster, hash};
use landwright_geometry::contours;
use landwright_geometry::line::simplified;
use landwright_society::SurfaceKind;
use landwright_society::survey::Samples;
use landwright_terrain::blur::smoothed;
use std::sync::Arc;

/// The longer side of the map itself, and the least width of what surrounds it.
pub const SIDE: f64 = 1400.0;
const LEAST_WIDTH: f64 = 1000.0;

/// Beside the map, above it and below it.
const MARGINS: [f64; 3] = [56.0, 116.0, 124.0];

/// Lines stray this far from the truth, which no print shows.
const TOLERANCE: f64 = 0.12;

/// The samples of the window.
pub struct Terrain {
    pub samples: Samples,
    pub woods: Arc<Raster>,
    pub biomes: Arc<Raster>,
    pub cpu: landwright_core::Cpu,
}

pub struct Page<'a> {
    pub design: &'a Design<'a>,
    pub theme: &'static Theme,
    pub terrain: &'a Terrain,
    pub size: Point,
    pub units_per_metre: f64,
    pub surfaces: Vec<SurfaceKind>,
    /// The top of the ground or of its water.
    pub top_m: Raster,
    /// The place of each edited settlement and site, and whether its edit put it there.
    pub edited: Vec<(Point, bool)>,
    /// Whether it shows hamlets, their tracks and streams.
    pub is_regional: bool,
    corner_m: Point,
}

impl<'a> Page<'a> {
    pub fn new(design: &'a Design<'a>, terrain: &'a Terrain) -> Self {
        let [low, high] = terrain.samples.grid.bounds_m();
        let units_per_metre = SIDE / (high[0] - low[0]).max(high[1] - low[1]);
        let size = [0, 1].map(|axis| ((high[axis] - low[axis]) * units_per_metre).round().max(1.0));
        let (surfaces, top_m) = (terrain.samples.surfaces(), terrain.samples.top_m());
        let towns = design.society.settlements.iter().filter_map(|town| {
            Some((
                town.position_m,
                town.changes.as_ref().filter(|it| !it.is_imported)?.position_m.is_some(),
            ))
        });
        let sites = design.society.sites.iter().filter(|site| site.is_edited).map(|site| {
            (site.position_m, site.position_m != design.survey.cells.position_m(site.home))
        });
        Self {
            edited: towns.chain(sites).collect(),
            is_regional: design.survey.is_regional(&terrain.samples.grid),
            design,
            theme: design.style.theme(),
            terrain,
            size,
            units_per_metre,
            surfaces,
            top_m,
            corner_m: [low[0], high[1]],
        }
    }

    /// Whether it has most of a whole planet.
    pub fn is_world_map(&self) -> bool {
        !self.is_regional && self.design.society.planet.is_some_and(|planet| planet.is_whole())
    }

    /// Multiplies the size of settlements' symbols.
    pub fn sign_scale(&self) -> f64 {
        if self.is_world_map() { 0.5 } else { 1.0 }
    }

    /// Half the width of a settlement's symbol.
    pub fn sign_reach(&self, rank: landwright_society::Rank) -> f64 {
        self.sign_scale() * crate::symbols::reach(rank, self.design.style == super::Style::Fantasy)
    }

    pub fn shows(&self, settlement: &landwright_society::Settlement) -> bool {
        (self.is_regional || !settlement.is_minor())
            && self.holds(self.point(settlement.position_m), 0.0)
    }

    /// The corner and the size of the whole paper.
    pub fn sheet(&self) -> (Point, Point) {
        let ([side, top, bottom], width) = (MARGINS, self.size[0].max(LEAST_WIDTH));
        (
            [(0.5 * (self.size[0] - width)).floor() - side, -top],
            [width + 2.0 * side, self.size[1] + top + bottom],
        )
    }

    pub fn point(&self, [x, y]: Point) -> Point {
        [
            (x - self.corner_m[0]) * self.units_per_metre,
            (self.corner_m[1] - y) * self.units_per_metre,
        ]
    }

    #[inline]
    pub fn position_m(&self, [x, y]: Point) -> Point {
        [self.corner_m[0] + x / self.units_per_metre, self.corner_m[1] - y / self.units_per_metre]
    }

    /// Whether a point lies so far within the map.
    pub fn holds(&self, at: Point, inset: f64) -> bool {
        (0..2).all(|axis| (inset..self.size[axis] - inset).contains(&at[axis]))
    }

    pub fn line(&self, line_m: &[Point]) -> Vec<Point> {
        simplified(&line_m.iter().map(|&at| self.point(at)).collect::<Vec<_>>(), TOLERANCE)
    }

    /// The parts of a line on the page that come near the map.
    pub fn visible(&self, line: &[Point]) -> Vec<Vec<Point>> {
        let is_near = |pair: &[Point]| {
            (0..2).all(|axis| {
                pair[0][axis].max(pair[1][axis]) > -20.0
                    && pair[0][axis].min(pair[1][axis]) < self.size[axis] + 20.0
            })
        };
        let sides: Vec<&[Point]> = line.windows(2).collect();
        let runs = sides.chunk_by(|a, b| is_near(a) == is_near(b)).filter(|run| is_near(run[0]));
        runs.map(|run| [run[0][0]].into_iter().chain(run.iter().map(|side| side[1])).collect())
            .collect()
    }

    /// The width of one of the terrain's samples.
    #[inline]
    pub fn sample_width(&self) -> f64 {
        self.terrain.samples.grid.spacing_m() * self.units_per_metre
    }

    /// A raster of the terrain's samples, at a point.
    #[inline]
    pub fn read(&self, raster: &Raster, at: Point) -> f64 {
        raster.bilinear(at.map(|at| at / self.sample_width() - 0.5)).into()
    }

    fn sample(&self, at: Point) -> usize {
        let [x, y] = at.map(|at| (at / self.sample_width()) as usize);
        y.min(self.top_m.height - 1) * self.top_m.width + x.min(self.top_m.width - 1)
    }

    #[inline]
    pub fn surface(&self, at: Point) -> SurfaceKind {
        self.surfaces[self.sample(at)]
    }

    pub fn biome(&self, at: Point) -> &str {
        let index = self.terrain.biomes.values[self.sample(at)];
        self.design.survey.cover.legend.get(index as usize).map_or("", |class| &class.name)
    }

    pub fn raster(&self, value: impl Fn(usize) -> f32 + Sync) -> Raster {
        Raster::from_fn(self.top_m.width, self.top_m.height, |x, y| value(y * self.top_m.width + x))
    }

    /// Blurred by so many units.
    pub fn blurred(&self, raster: &Raster, units: f64) -> Raster {
        smoothed(raster, units / self.sample_width())
    }

    /// The rings around where a raster of the terrain's samples exceeds a level.
    pub fn rings(&self, raster: &Raster, level: f32) -> Vec<Vec<Point>> {
        let polygons = contours::above(raster, &self.terrain.samples.grid, level);
        polygons
            .iter()
            .flatten()
            .map(|ring| self.line(&[&ring[..], &ring[..1]].concat()))
            .filter(|ring| ring.len() > 3)
            .collect()
    }

    /// A point in each square of this width, with dice of its own. `draw` tells such sets apart.
    pub fn scatter(&self, width: f64, draw: u64) -> impl Iterator<Item = (Point, Dice)> {
        let [columns, rows] = self.size.map(|side| (side / width).ceil() as u64);
        (0..columns * rows).map(move |square| {
            let mut dice = Dice(hash::derive(hash::derive(self.design.seed, draw), square));
            ([square % columns, square / columns].map(|at| (at as f64 + dice.roll()) * width), dice)
        })
    }
}
