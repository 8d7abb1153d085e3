//! What the ladder stands on: the root of each region, its rivers and the held ground.

use super::long_rivers;
use super::preparation::{OVERLAP, Preparation, RegionRoot, pieces};
use crate::{Fabric, Hold, Ladder, LandPlanes, Memory, Plane, Profile, RootSource, Style};
use landwright_core::{
    Grid, Paths, Point, Raster, Rect, Regions, Result, Segment, SegmentIndex, Vertex,
};
use landwright_field::{Engine, Field, Key};
use landwright_graph::{Context, Overview, Regional, faded};
use landwright_sketch::sculpt::Traces;
use landwright_terrain::lakes::Flooded;
use landwright_terrain::rivers::{
    Descent, {self},
};
use landwright_water::{Lines, PathSource, outlines};
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A river's reach strays less than this many root cells from its first vertex, banks included.
const REACH_CELLS: usize = 8;

/// A cell wider than this many of the root's holds whole valleys.
const VALLEY_CELLS: f64 = 4.0;

/// All that an `amplify` node's outputs share.
pub struct Base {
    pub roots: Regional<Preparation>,
    pub overview: Overview,
    style: Style,
    fabric: Fabric,
    lines: Option<Lines>,
    /// The share and the height.
    hold: Option<[Field; 2]>,
    pub traces: Option<Arc<Traces>>,
    name: Arc<str>,
    key: Key,
    /// Whether its maps have been asked for.
    pub has_maps: AtomicBool,
}

impl Base {
    pub fn new(
        roots: Regional<Preparation>,
        (style, fabric): (Style, Fabric),
        lines: Option<Lines>,
        (hold, traces): (Option<[Field; 2]>, Option<Arc<Traces>>),
        cx: &Context,
    ) -> Self {
        let has_sea = roots.whole.as_ref().map_or(style.has_sea, |whole| whole.has_sea);
        let overview = super::shrunk::overview(cx.frame, roots.grid);
        Self {
            roots,
            overview,
            style: Style { has_sea, ..style },
            fabric,
            lines,
            hold,
            traces,
            name: cx.name(),
            key: cx.next_key(),
            has_maps: false.into(),
        }
    }

    /// The planes that `show` makes of the ladder on `grid`.
    pub fn climb(
        &self,
        grid: &Grid,
        engine: &Engine,
        show: impl Fn(&Ladder, &Grid) -> Result<Vec<Plane>>,
    ) -> Result<Vec<Plane>> {
        let own = Visit { base: self, unsculpted: None, engine };
        let Some((root, blend)) =
            self.roots.whole.as_ref().and_then(|whole| whole.unsculpted.as_ref())
        else {
            return self.climb_from(&own, grid, &show);
        };
        let mut planes = self.climb_from(&Visit { unsculpted: Some(root), ..own }, grid, &show)?;
        for rect in blend.within(grid) {
            for (plane, part) in
                planes.iter_mut().zip(self.climb_from(&own, &grid.with_rect(rect), &show)?)
            {
                blend.mix(&grid.lattice, plane, &part);
            }
        }
        Ok(planes)
    }

    fn climb_from(
        &self,
        source: &Visit,
        grid: &Grid,
        show: impl Fn(&Ladder, &Grid) -> Result<Vec<Plane>>,
    ) -> Result<Vec<Plane>> {
        let (lattice, engine, whole) = (
            self.roots.grid.lattice,
            source.engine,
            source.unsculpted.or(self.roots.whole.as_deref()),
        );
        let style = Style {
            has_sea: whole.map_or(self.style.has_sea, |whole| whole.has_sea),
            ..self.style
        };
        let ladder = |style| Ladder {
            source,
            lattice,
            style,
            fabric: &self.fabric,
            cpu: engine.cpu,
            device: engine.device.as_ref(),
            memory: Some(Memory {
                engine,
                key: self.key.with([source.unsculpted.is_some().into()]),
                has_maps: self.has_maps.load(Ordering::Relaxed),
            }),
        };
        let mut planes = show(&ladder(style), grid)?;
        if let Some(lowlands) = whole.and_then(|whole| whole.lowlands.as_ref()) {
            let without_sea = ladder(Style { has_sea: false, ..self.style });
            for rect in lowlands.within(grid) {
                for (plane, part) in
                    planes.iter_mut().zip(show(&without_sea, &grid.with_rect(rect))?)
                {
                    lowlands.mix(&grid.lattice, plane, &part);
                }
            }
        }
        Ok(planes)
    }

    /// The root's cells under `grid` and a margin around it.
    fn under(&self, grid: &Grid, margin_m: f64) -> Rect {
        let (root, rect) = (self.roots.grid.lattice, grid.rect);
        let cell = |x: i64, y: i64| {
            root.index(grid.lattice.position([x, y].map(|at| at as f64 - 0.5)))
                .map(|at| at.round() as i64)
        };
        let [west, north] = cell(rect.x, rect.y);
        let [east, south] = cell(rect.columns().end, rect.rows().end);
        Rect::spanning(west..east + 1, north..south + 1)
            .padded((margin_m / root.spacing_m).ceil() as usize)
    }

    pub fn check(&self, grid: &Grid) -> Result<()> {
        self.roots.check(self.under(grid, 0.0))
    }

    fn patches_near(
        &self,
        grid: &Grid,
        margin_m: f64,
        engine: &Engine,
    ) -> Result<Vec<(Rect, Arc<RegionRoot>)>> {
        self.roots.covering(self.under(grid, margin_m).padded(REACH_CELLS), engine)
    }

    /// `grid`'s part of the world, on the rung that it shows or the one above: lines then look smooth.
    fn detailed(&self, grid: &Grid) -> Grid {
        let lattice = Ladder::lattice_for(&self.roots.grid.lattice, grid.spacing_m());
        landwright_field::resample::source_grid(&grid.padded(1), lattice)
    }

    /// The pieces of river that come within `beyond_m` of `grid`, as [`PathSource::near`] draws them.
    pub fn beds(&self, grid: &Grid, beyond_m: f64, engine: &Engine) -> Result<Vec<Segment>> {
        let margin_m = self.descent(grid).margin_m(grid) + beyond_m;
        match &self.lines {
            Some(lines) => pieces(lines, grid, margin_m, engine),
            None => self.segments((&self.detailed(grid), margin_m), Profile::Water, engine),
        }
    }

    /// Each reach comes from the region that it starts in, so that no window can change it.
    fn segments(
        &self,
        (grid, margin_m): (&Grid, f64),
        profile: Profile,
        engine: &Engine,
    ) -> Result<Vec<Segment>> {
        let mut segments = Vec::new();
        for (region, patch) in self.patches_near(grid, margin_m, engine)? {
            let is_own = |vertex: &Vertex| self.owns(region, vertex.position_m);
            patch.courses.segments((grid, margin_m), (profile, is_own), &mut segments);
        }
        Ok(segments)
    }

    /// Whether a region answers for a place.
    fn owns(&self, region: Rect, position_m: Point) -> bool {
        self.roots.whole.is_some() || self.roots.grid.with_rect(region).holds(position_m)
    }

    /// `ground`, but for where it is wholly held.
    pub fn held(&self, grid: &Grid, ground: Raster, engine: &Engine) -> Result<Plane> {
        let ground = Plane { rect: grid.rect, values: ground.values };
        let hold = Visit { base: self, unsculpted: None, engine }.hold(grid)?;
        Ok(hold.map(|hold| hold.impose(&ground)).unwrap_or(ground))
    }

    /// Banks up `ground` around the lakes, and finds their levels.
    pub fn flood(&self, grid: &Grid, ground: &mut Raster, engine: &Engine) -> Result<Flooded> {
        let mut flooded = Flooded::dry(grid.rect);
        for (region, patch) in self.roots.covering(self.under(grid, 0.0), engine)? {
            patch.shores().iter().for_each(|shores| {
                shores.flood(grid, |at| self.owns(region, at), ground, &mut flooded)
            });
        }
        Ok(flooded)
    }

    /// The outlines of the lakes that touch a window, each from the region that its middle lies in.
    pub fn lakes(&self, depth: &Field, window: &Grid, engine: &Engine) -> Result<Regions> {
        let (root, mut cells) = (self.roots.grid, self.under(window, 0.0));
        for (_, patch) in self.roots.covering(cells, engine)? {
            for middle_m in patch.zones.iter().flat_map(|zones| outlines::middles(zones, window)) {
                let [x, y] = root.lattice.index(middle_m).map(|at| at.round() as i64);
                cells = cells.union(&Rect { x, y, width: 1, height: 1 });
            }
        }
        let mut lakes = Vec::new();
        for (region, patch) in self.roots.covering(cells, engine)? {
            if let Some(shores) = &patch.shores() {
                let (is_own, request) = (|at| self.owns(region, at), (depth, window, engine));
                lakes.extend(outlines::lakes(shores, root.lattice.origin_m, is_own, request)?.0);
            }
        }
        Ok(Regions(lakes))
    }

    /// For each cell of `grid`: 1 on and near the sea, 0 on other land, and NaN outside the data.
    pub fn seaside(&self, grid: &Grid, engine: &Engine) -> Result<Raster> {
        let (root, rect) = (self.roots.grid.lattice, self.under(grid, 0.0));
        let mut seaside = Plane::filled(rect, 0.0);
        for (region, patch) in self.roots.covering(rect, engine)? {
            seaside.paste(&patch.seaside, region.intersection(&rect));
        }
        let nearest = |axis: usize, index: i64, first: i64| {
            (root.index(grid.lattice.position([index as f64; 2]))[axis].round() as i64 - first)
                as usize
        };
        let columns: Vec<usize> = grid.rect.columns().map(|x| nearest(0, x, rect.x)).collect();
        Ok(Raster::from_rows(grid.rect.width, grid.rect.height, |y, out| {
            let row = &seaside.values[nearest(1, grid.rect.y + y as i64, rect.y) * rect.width..];
            out.iter_mut().zip(&columns).for_each(|(out, &x)| *out = row[x]);
        }))
    }
}

impl PathSource for Base {
    fn near(&self, grid: &Grid, margin_m: f64, engine: &Engine) -> Result<Arc<Paths>> {
        let (grid, mut seen) = (self.detailed(grid), HashSet::new());
        let patches = self.patches_near(&grid, margin_m, engine)?;
        let paths = patches.iter().flat_map(|(_, patch)| patch.courses.near(&grid, margin_m));
        let mut paths = Vec::from_iter(paths.filter(|path| seen.insert(path.id)));
        if patches.len() > 1 {
            long_rivers::link(&mut paths);
        }
        Ok(Arc::new(Paths(paths)))
    }

    fn descent(&self, grid: &Grid) -> Descent {
        match &self.lines {
            Some(lines) => lines.descent(grid),
            None if grid.spacing_m() > VALLEY_CELLS * self.roots.grid.spacing_m() => Descent::Local,
            None => Descent::Carried,
        }
    }

    /// A bed runs on past the foot of a cliff, where its line ends.
    fn shown(&self, grid: &Grid, engine: &Engine) -> Result<Paths> {
        let (paths, beds) = (self.near(grid, 0.0, engine)?, self.beds(grid, 0.0, engine)?);
        Ok(rivers::shown(&paths, || SegmentIndex::of_segments(beds), grid, self.descent(grid)))
    }
}

/// The base during one request.
struct Visit<'a> {
    base: &'a Base,
    /// The root to climb from, in place of the base's own.
    unsculpted: Option<&'a RegionRoot>,
    engine: &'a Engine,
}

impl RootSource for Visit<'_> {
    fn root(&self, rect: Rect) -> Result<LandPlanes> {
        let own = self.base.roots.covering(rect.padded(OVERLAP), self.engine)?;
        let patches = Vec::from_iter(
            own.iter().map(|(region, patch)| (*region, self.unsculpted.unwrap_or(patch))),
        );
        let join = |index: usize| {
            if let [(_, only)] = &patches[..] {
                let mut plane = Plane::filled(rect, 0.0);
                plane.paste(only.land.planes()[index], rect);
                return plane;
            }
            let parts = patches
                .iter()
                .map(|(region, patch)| (*region, &patch.land.planes()[index].values[..]));
            Plane { rect, values: faded(rect, OVERLAP, parts) }
        };
        Ok(LandPlanes::of_planes(
            (0..patches[0].1.land.planes().len()).into_par_iter().map(join).collect(),
        ))
    }

    fn rivers(&self, grid: &Grid, margin_m: f64) -> Result<Vec<Segment>> {
        match (&self.base.lines, self.unsculpted) {
            (Some(lines), _) => pieces(lines, grid, margin_m, self.engine),
            (None, Some(root)) => {
                let mut segments = Vec::new();
                root.courses.segments((grid, margin_m), (Profile::Land, |_| true), &mut segments);
                Ok(segments)
            }
            (None, None) => self.base.segments((grid, margin_m), Profile::Land, self.engine),
        }
    }

    fn hold(&self, grid: &Grid) -> Result<Option<Hold>> {
        let sample = |fields: &[Field; 2]| {
            let [share, height_m] = self.engine.sample(fields.each_ref(), grid)?;
            Result::Ok(Hold::new(grid.rect, &share, &height_m))
        };
        let own = self.base.hold.as_ref().map(sample).transpose()?;
        let cell_m = grid.spacing_m().min(self.base.roots.grid.spacing_m()) as f32;
        let promised = self.base.traces.as_ref().and_then(|traces| match self.unsculpted {
            Some(_) => traces.unsculpted().held(grid, cell_m),
            None => traces.held(grid, cell_m),
        });
        let promised = promised.map(|[share, height_m]| Hold::new(grid.rect, &share, &height_m));
        Ok(own.into_iter().chain(promised).reduce(Hold::or))
    }

    fn progress(&self, done: f32) -> Result<()> {
        self.engine.report(&self.base.name, done)
    }
}
