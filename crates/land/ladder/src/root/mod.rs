//! Prepares any heights to be the root of a ladder: drains them, floors their valleys and traces
//! their rivers. This is the only part that sees whole basins.

mod apron;
mod blend;
mod drain;
mod fans;
mod floors;
mod lowlands;
mod precedent;

pub use blend::Blend;
pub use precedent::{Precedent, SIMILAR};

use crate::hold::Hold;
use crate::land::{Ground, LandPlanes};
use crate::planar::Planar;
use crate::plane::{Plane, each_value};
use crate::rung::{Draw, Rung, Style};
use crate::tiles::tiled;
use crate::{FINEST_M, banks, erode, sediment, wear, workspace};
use apron::Apron;
use floors::Floors;
use landwright_core::maths::{clamp, max, min};
use landwright_core::{Attribute, Cpu, Grid, Path, Paths, Point, Raster, Result, Segment, Vertex};
use landwright_terrain::flow::{Drainage, Horizon, STEPS, Steering};
use landwright_terrain::lakes::{Balance, Budget, Shores};
use landwright_terrain::rivers::{INTO, Settings, trace};

/// Heights are kept within this, so that no power of a slope overflows.
pub const HIGHEST_M: f32 = 1e5;

/// The cells over which the land goes on beyond its edges.
const APRON_CELLS: usize = 8;

/// The deviation of the noise that opens and narrows a valley along its length, and its grain in cells.
const NARROWS: (f32, usize) = (0.45, 12);

/// The input on the root's lattice.
pub struct RootInputs<'a> {
    pub grid: Grid,
    /// NaN lies outside the data.
    pub height_m: &'a Raster,
    pub is_sea: &'a [bool],
    pub ground: Ground,
    pub budget: Budget<'a>,
    pub hold: Option<Hold>,
    /// Lines that the land must follow.
    pub lines: Option<&'a [Segment]>,
    /// Drawn rivers, and ground that water must keep off.
    pub steering: Option<&'a Steering>,
    /// In a region of an endless world.
    pub horizon: Option<Horizon>,
    /// Steps of erosion on the root itself.
    pub weathering: usize,
    /// Multiplies the slope of alluvial fans. 0 makes none.
    pub fans: f32,
    /// Water ends in a hollow deeper than this.
    pub deepest_hollow_m: f32,
    /// The area that starts a river, and what multiplies their width.
    pub catchment_m2: f64,
    pub width_factor: f32,
}

/// The lowest rung.
#[derive(Clone)]
pub struct Root {
    /// It reaches a little beyond the survey.
    pub land: LandPlanes,
    pub rivers: Paths,
    pub shores: Option<Shores>,
    pub lowlands: Option<Blend>,
}

impl RootInputs<'_> {
    /// If `lines` are given, they are the rivers, and none is traced.
    pub fn prepare(self, style: Style, cpu: Cpu, precedent: &mut Precedent) -> Result<Root> {
        workspace::with(cpu, || self.run(style, cpu, precedent))
    }

    fn run(mut self, style: Style, cpu: Cpu, precedent: &mut Precedent) -> Result<Root> {
        let (rung, rect) = (Rung::new(&self.grid.lattice, 0, style, cpu), self.grid.rect);
        let planes = [
            &self.ground.valley_floors,
            &self.ground.valley_floors.noise(rung.seed(Draw::Floors), NARROWS.1),
        ];
        self.ground.valley_floors =
            each_value(planes, |[floors, noise]| floors * max(0.15, 1.0 + NARROWS.0 * noise));
        let bounded = |(&z, &is_sea): (&f32, &bool)| {
            clamp(z, -HIGHEST_M, if is_sea { -0.01 } else { HIGHEST_M })
        };
        let values = self.height_m.values.iter().zip(self.is_sea).map(bounded).collect();
        let (root_m, mut pinned) = (Plane { rect, values }, Plane::filled(rect, 0.0));
        let (mut z, apron) = (root_m.clone(), Apron::new(&root_m, APRON_CELLS));
        self.constrain(&mut z, &mut pinned);
        let mut drainage = self.drain(&rung, &mut z);
        let lowlands = style.has_sea.then(|| lowlands::find(self.grid, &z, self.is_sea)).flatten();
        if self.weathering > 0 && self.grid.spacing_m() >= FINEST_M {
            let mut worn = self.weather(&rung, &z, &drainage, &pinned)?;
            if let Some(lowlands) = &lowlands {
                let dry = Rung::new(&self.grid.lattice, 0, Style { has_sea: false, ..style }, cpu);
                let without_sea = self.weather(&dry, &z, &drainage, &pinned)?;
                lowlands.mix(&self.grid.lattice, &mut worn, &without_sea);
            }
            z = worn;
            precedent.heights(&mut z);
            drainage = self.drain(&rung, &mut z);
        }
        let mut gravel_m = Plane::filled(rect, 0.0);
        if self.fans > 0.0 {
            let fans_m = self.fans(&z, &drainage);
            gravel_m = each_value([&fans_m, &z], |[fan, z]| max(0.0, fan - z));
            z = each_value([&z, &fans_m], |[z, fan]| max(z, fan));
            precedent.heights(&mut gravel_m);
            precedent.heights(&mut z);
            drainage = self.drain(&rung, &mut z);
        }
        let mut area = self.area(&drainage);
        if self.budget.has_lakes {
            // The valley below a lake carries all that drains to that.
            let through = self.area(&self.water(&z, &drainage).drainage);
            area = each_value([&area, &through], |[own, through]| max(own, through));
        }
        precedent.area(&mut area);
        let Floors { rock_m, plain_m, terrace_m, inland_m } =
            self.lay_floors(&mut z, &drainage, (&area, &gravel_m), &apron);
        let water = self.water(&z, &drainage);
        let rivers = match self.lines {
            None => precedent.rivers(&self.grid, |kept| self.rivers(&z, &water, kept)),
            Some(_) => Paths::default(),
        };
        let shores = water.shores(&self.grid);
        let segments: Vec<Segment> = rivers.0.iter().flat_map(Path::segments).collect();
        self.constrain(&mut z, &mut pinned);
        banks::pin(&self.grid.lattice, &segments, [&mut z, &mut area, &mut pinned]);
        let (rock_m, ground) = (each_value([&rock_m, &z], |[rock, z]| min(rock, z)), self.ground);
        let mut land = LandPlanes {
            height_m: z,
            rock_m,
            plain_m,
            area,
            pinned,
            terrace_m,
            inland_m,
            root_m,
            ground,
        };
        sediment::settle(rung.guard.cell_m, &mut land);
        Ok(Root { land: apron.extend(&land, rung.guard.cell_m), rivers, shores, lowlands })
    }

    fn cell_m(&self) -> f32 {
        self.grid.spacing_m() as f32
    }

    fn constrain(&self, z: &mut Plane, pinned: &mut Plane) {
        if let Some(hold) = &self.hold {
            let mut held = z.clone();
            hold.apply([z], &mut held, pinned);
        }
        banks::pin(
            &self.grid.lattice,
            self.lines.unwrap_or_default(),
            [z, &mut pinned.clone(), pinned],
        );
    }

    /// `z` after some steps of erosion on its own cells.
    fn weather(
        &self,
        rung: &Rung,
        z: &Plane,
        drainage: &Drainage,
        pinned: &Plane,
    ) -> Result<Plane> {
        let buried = Plane::filled(z.rect, if rung.style.has_sea { 0.0 } else { -HIGHEST_M });
        let land = LandPlanes {
            area: self.area(drainage),
            pinned: pinned.clone(),
            plain_m: buried.clone(),
            terrace_m: buried.clone(),
            inland_m: buried,
            height_m: z.clone(),
            rock_m: z.clone(),
            root_m: z.clone(),
            ground: self.ground.clone(),
        };
        let halo = wear::ROOT_REACH + self.weathering * erode::STEP_REACH;
        let land = Apron::new(z, halo).extend(&land, self.cell_m());
        let worn = tiled(rung.guard.cpu, z.rect, |tile| {
            let mut land = land.map(&|plane| plane.crop(tile.padded(halo)));
            wear::root(rung, &mut land, self.weathering);
            Ok(vec![land.height_m])
        })?;
        Ok(each_value(
            [&worn[0], z],
            |[after, before]| if before.is_nan() { before } else { after },
        ))
    }

    fn water(&self, z: &Plane, drainage: &Drainage) -> Balance {
        let (network, limits) = (&drainage.network, (self.budget, self.horizon));
        Balance::within(&self.grid, &z.values, network, self.is_sea, limits)
    }

    fn rivers(&self, z: &Plane, water: &Balance, kept: &[(usize, Point)]) -> Paths {
        let settings = Settings {
            catchment_m2: self.catchment_m2,
            width_factor: self.width_factor,
            channels: self.steering.map_or(&[], |steering| &steering.channels),
            springs: &[],
            kept,
        };
        let mut rivers = trace(&z.values, &self.grid, water, self.is_sea, &settings);
        rivers.0.iter_mut().for_each(|river| self.lead_out(z, river));
        rivers
    }

    /// Carries a river that ends on the edge of the data one cell further, so that its bed has no end wall.
    fn lead_out(&self, z: &Plane, river: &mut Path) {
        let Some(&mouth) = river
            .vertices
            .last()
            .filter(|_| river.attributes.contains(&(INTO, Attribute::Text("edge".into()))))
        else {
            return;
        };
        let [x, y] = self.grid.lattice.index(mouth.position_m).map(|at| at.round() as i64);
        let mut beyond = STEPS.iter().map(|&(east, south)| [x + east as i64, y + south as i64]);
        let outside = beyond.find(|&at| z.index(at).is_none_or(|cell| z.values[cell].is_nan()));
        river.vertices.extend(outside.map(|at| Vertex {
            position_m: self.grid.lattice.position(at.map(|at| at as f64)),
            height_m: mouth.height_m - apron::fall_m(self.cell_m()),
            ..mouth
        }));
    }
}
