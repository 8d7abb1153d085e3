//! Prepares any heights to be the root of a ladder: drains them, floors their valleys and traces
//! their rivers. This is the only part that sees whole basins.

use crate::climb::Hold;
use crate::course;
use crate::guard::LEAST_SLOPE;
use crate::knob;
use crate::land::{Ground, Land};
use crate::plane::{Plane, each};
use crate::rung::{Draw, Rung, Style, measure_steepness};
use crate::erode;
use landwright_core::maths::{clamp, lerp, max, min, smoothstep};
use landwright_core::{Attribute, Cpu, Grid, Path, Paths, Raster, Rect, Segment, Vertex};
use landwright_terrain::distance::to_marked;
use landwright_terrain::fill::above;
use landwright_terrain::flow::{Drainage, Network, Routing, STEPS};
use landwright_terrain::rivers::{INTO, Settings, trace};
use std::collections::VecDeque;

/// Heights are kept within this, so that no power of a slope overflows.
pub const HIGHEST_M: f32 = 1e5;

/// The cells over which the land goes on falling beyond its edges, so that water leaves.
const APRON: usize = 8;
const APRON_SLOPE: f32 = 0.004;

/// A river cuts a gorge of this many cell widths' depth through a dam. Behind a higher one, the land silts up.
const GORGE_CELLS: f32 = 0.25;

/// A root's rivers keep at least this slope, which leaves a drop for every rung to divide.
const RIVER_SLOPE: f32 = 5.0 * LEAST_SLOPE;

/// The part of the usual rain that reaches rivers, in millimetres a year.
const RUNOFF_MM: f32 = 600.0;

/// The sea's floor falls at this slope from a beach.
const SHELF_SLOPE: f32 = 0.012;
/// The greatest width of a shelf.
const SHELF_M: f32 = 4000.0;

/// The shore is felt this many cells away.
const SHORE_CELLS: f32 = 16.0;

/// The input on the root's lattice.
pub struct Survey<'a> {
    pub grid: Grid,
    /// NaN lies outside the data.
    pub height_m: &'a Raster,
    pub is_sea: &'a [bool],
    pub ground: Ground,
    pub hold: Option<Hold>,
    /// Lines that the land must follow.
    pub lines: Option<&'a [Segment]>,
    /// Steps of erosion on the root itself.
    pub weathering: usize,
    /// Water ends in a hollow deeper than this.
    pub deepest_hollow_m: f32,
    /// The area that starts a river, and what multiplies their width.
    pub catchment_m2: f64,
    pub width_factor: f32,
}

/// The lowest rung.
pub struct Root {
    /// It reaches a little beyond the survey.
    pub land: Land,
    pub rivers: Paths,
}

impl Survey<'_> {
    /// Given `lines` are the rivers. Without any, rivers are traced.
    pub fn prepare(mut self, style: Style, cpu: Cpu) -> Root {
        let (rung, rect) = (Rung::new(&self.grid.lattice, 0, style, cpu), self.grid.rect);
        // A valley opens and narrows along its length.
let noise = Plane::noise(rect, rung.seed(Draw::Floors), 12);
let vn = knob("VN", 0.45);
self.ground.valley_floors = each([&self.ground.valley_floors, &noise], |[floors, noise]| floors * max(0.15, 1.0 + vn * noise));
let sane = |(&z, &is_sea): (&f32, &bool)| {
            clamp(z, -HIGHEST_M, if is_sea { -0.01 } else { HIGHEST_M })
        };
        let mut z = Plane { rect, values: self.height_m.values.iter().zip(self.is_sea).map(sane).collect() };
        let (root_m, mut pinned) = (z.clone(), Plane::filled(rect, 0.0));
        self.constrain(&mut z, &mut pinned);
        let mut drainage = self.drain(&rung, &mut z);
        if self.weathering > 0 && rung.guard.cell_m >= 0.1 {
            z = self.weather(&rung, &z, &drainage, &pinned);
            drainage = self.drain(&rung, &mut z);
        }
        let inland_m = self.inland();
        let area = self.area(&drainage);
        let [rock_m, plain_m, terrace_m] = self.floor_valleys(&mut z, &drainage, &area, &inland_m);
        let rivers = if self.lines.is_none() { self.rivers(&z, &drainage) } else { Paths::default() };
        let (mut area, segments) = (area, rivers.0.iter().flat_map(|path| path.segments()).collect::<Vec<_>>());
        self.constrain(&mut z, &mut pinned);
        course::pin(&self.grid.lattice, &segments, [&mut z, &mut area, &mut pinned]);
        let (rock_m, ground) = (each([&rock_m, &z], |[rock, z]| min(rock, z)), self.ground.clone());
        let land = Land { height_m: z, rock_m, plain_m, area, pinned, terrace_m, inland_m, root_m, ground };
        Root { land: self.extend(&land, APRON), rivers }
    }

    fn cell_m(&self) -> f32 {
        self.grid.spacing_m() as f32
    }

    fn constrain(&self, z: &mut Plane, pinned: &mut Plane) {
        if let Some(hold) = &self.hold {
            let mut held = z.clone();
            hold.apply([z], &mut held, pinned);
        }
        course::pin(&self.grid.lattice, self.lines.unwrap_or_default(), [z, &mut pinned.clone(), pinned]);
    }

    /// Gives every cell a lower receiver, by cutting through dams and silting up behind high ones.
    fn drain(&self, rung: &Rung, z: &mut Plane) -> Drainage {
        let routing = Routing {
            sea: self.is_sea.contains(&true).then_some(self.is_sea),
            deepest_hollow_m: Some(self.deepest_hollow_m),
            jitter: knob("RJ", 0.3),
seed: rung.seed(Draw::Ties),
corner: [z.rect.x, z.rect.y],
        };
        let drainage = Drainage::route(rung.guard.cpu, &z.clone().into_raster(), &routing);
        let (z, gorge_m) = (&mut z.values, GORGE_CELLS * self.cell_m());
        let mut spill_m = z.clone();
        for (cell, receiver) in drainage.links().rev() {
            spill_m[cell] = max(z[cell], spill_m[receiver]);
            z[cell] = max(z[cell], spill_m[cell] - gorge_m);
        }
        for (cell, receiver) in drainage.links().filter(|&(_, receiver)| !self.is_sea[receiver]) {
            z[receiver] = min(z[receiver], z[cell]);
        }
        self.tilt(z, &drainage);
        drainage
    }

    /// Raises each cell above its receiver.
    fn tilt(&self, z: &mut [f32], drainage: &Drainage) {
        for (cell, receiver) in drainage.links().rev() {
            let floor = if self.is_sea[receiver] { 0.0 } else { z[receiver] };
            let rise_m = RIVER_SLOPE * self.cell_m() * drainage.network.run(cell);
            z[cell] = max(z[cell], above(floor, rise_m));
        }
    }

    fn area(&self, drainage: &Drainage) -> Plane {
        // Whole numbers add up alike in any order, and so in any region.
        let drops = self.ground.rain.values.iter().map(|&rain| (rain * 1024.0) as u64).collect();
        let values = drainage.accumulate(drops).into_iter().map(|drops| drops as f32 / 1024.0);
        Plane { rect: self.grid.rect, values: values.collect() }
    }

    fn weather(&self, rung: &Rung, z: &Plane, drainage: &Drainage, pinned: &Plane) -> Plane {
        let buried = Plane::filled(z.rect, if rung.style.has_sea { 0.0 } else { -HIGHEST_M });
        let land = Land {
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
        let mut land = self.extend(&land, APRON + self.weathering * erode::STEP_REACH);
        let steepness = measure_steepness(&rung.guard, &land);
        rung.erode(&mut land, &steepness, self.weathering, 0);
        each([&land.height_m.crop(z.rect), z], |[after, before]| if before.is_nan() { before } else { after })
    }

    /// The distance inland from the shore, which is negative at sea.
    fn inland(&self) -> Plane {
        let rect = self.grid.rect;
        if !self.is_sea.contains(&true) {
            return Plane::filled(rect, HIGHEST_M);
        }
        let is_land: Vec<bool> = self.is_sea.iter().map(|is_sea| !is_sea).collect();
        let [to_sea, to_land] = [self.is_sea, &is_land]
            .map(|marks| Plane { rect, values: to_marked(rect.width, rect.height, marks).values });
        each([&to_sea, &to_land], |[to_sea, to_land]| {
            let cells = if to_sea > 0.0 { to_sea - 0.5 } else { 0.5 - to_land };
            if cells > SHORE_CELLS { HIGHEST_M } else { max(cells, -SHORE_CELLS) * self.cell_m() }
        })
    }

    /// Sinks the rock around large rivers, and fills the room with sediment up to their old level.
    /// The plain's edge is then a contour of the rock, with bays and spurs.
    /// Returns the rock, the plain and its height above the river.
    fn floor_valleys(&self, z: &mut Plane, drainage: &Drainage, area: &Plane, inland_m: &Plane) -> [Plane; 3] {
        let (rect, cell_m) = (z.rect, self.cell_m());
        let shelf_m = clamp(SHELF_M, 3.0 * cell_m, SHORE_CELLS * cell_m);
let mut plain_m = each([z, inland_m, &self.ground.valley_floors], |[z, inland, floors]| {
    // Sand fills the shallows, and thins out toward the open sea.
    let width_m = shelf_m * clamp(0.5 * floors, 0.01, 1.0);
    let sand = lerp(SHELF_SLOPE * inland, z - 1.0, smoothstep(0.0, width_m, -inland));
    if inland < 0.0 { sand } else { z }
});
let (mut sunk_m, mut river_m) = (Plane::filled(rect, 0.0), plain_m.clone());
        let (depth, reach, fan) = (knob("VD", 6.0), knob("VR", 2500.0), knob("VF", 0.03));
        for (cell, receiver) in drainage.links().rev() {
            let (here, run_m) = (z.values[cell], cell_m * drainage.network.run(cell));
            let area_km2 = area.values[cell] * cell_m * cell_m / 1e6;
            let size = smoothstep(0.4, 1.0, (area.values[cell] * cell_m * cell_m / self.catchment_m2 as f32).sqrt());
            let own_m = self.ground.valley_floors.values[cell] * depth * min(area_km2, 2000.0).sqrt().sqrt();
            let carried_m = sunk_m.values[receiver] * reach / (reach + run_m);
            sunk_m.values[cell] = max(own_m * size, carried_m);
            let (below_m, base_m) = match self.is_sea[receiver] {
                true => (0.0, 0.0),
                false if z.values[receiver].is_nan() => (here, here),
                false => (plain_m.values[receiver], river_m.values[receiver]),
            };
            let slope = fan * min(1.0, 240.0 / cell_m) / (0.6 + area_km2.sqrt());
            plain_m.values[cell] = lerp(min(here, below_m + slope * run_m), here, size);
            river_m.values[cell] = lerp(base_m, here, size);
        }
        let smooth = |plane: &Plane| self.extend_plane(plane, 2).blurred(1).crop(rect);
        let terrace_m = smooth(&each([&plain_m, &river_m, inland_m], |[plain, river, inland]| {
            if inland < 0.0 { 0.0 } else { plain - river }
        }));
        let plain_m = each([&plain_m, &smooth(&plain_m), area, inland_m, z], |[own, smooth, area, inland, z]| {
            let is_river = area * cell_m * cell_m >= self.catchment_m2 as f32;
            if is_river || inland < 0.0 { own } else { min(max(smooth, 0.5 * min(own, 1.0)), z) }
        });
        let rock_m = each([z, &sunk_m, &smooth(&sunk_m)], |[z, own, smooth]| z - max(own, smooth));
        *z = each([&rock_m, &plain_m], |[rock, plain]| max(rock, plain));
        self.tilt(&mut z.values, drainage);
        [rock_m, plain_m, terrace_m]
    }

    fn rivers(&self, z: &Plane, drainage: &Drainage) -> Paths {
        let runoff = each([&self.ground.rain], |[rain]| RUNOFF_MM * rain);
        let settings = Settings {
            catchment_m2: self.catchment_m2,
            runoff_mm_per_year: &runoff.values,
            width_factor: self.width_factor,
        };
        let mut rivers = trace(&z.clone().into_raster(), &self.grid, drainage, self.is_sea, &settings);
rivers.0.iter_mut().for_each(|river| self.lead_out(z, river));
rivers
}

/// Carries a river that ends on the edge of the data one cell further, so that its bed has no end wall.
fn lead_out(&self, z: &Plane, river: &mut Path) {
let Some(&mouth) = river.vertices.last().filter(|_| river.attributes.contains(&(INTO, Attribute::Text("edge".into())))) else { return };
let [x, y] = self.grid.lattice.index(mouth.position_m).map(|at| at.round() as i64);
let mut beyond = STEPS.iter().map(|&(east, south)| [x + east as i64, y + south as i64]);
let outside = beyond.find(|&at| z.index(at).is_none_or(|cell| z.values[cell].is_nan()));
river.vertices.extend(outside.map(|at| Vertex {
position_m: self.grid.lattice.position(at.map(|at| at as f64)),
height_m: mouth.height_m - APRON_SLOPE * self.cell_m(),
..mouth
}));
}

/// For each cell of the survey and a margin around it, the nearest cell with data, and how far that is.
    fn nearest_data(&self, margin: usize) -> (Rect, Vec<(u32, f32)>) {
        const UNSEEN: (u32, f32) = (0, f32::INFINITY);
        let (inner, outer) = (self.grid.rect, self.grid.rect.padded(margin));
        let mut nearest = vec![UNSEEN; outer.area()];
        let mut queue = VecDeque::new();
        for (cell, _) in self.height_m.values.iter().enumerate().filter(|(_, z)| !z.is_nan()) {
            let at = (cell / inner.width + margin) * outer.width + cell % inner.width + margin;
            nearest[at] = (cell as u32, 0.0);
            queue.push_back(at);
        }
        while let Some(at) = queue.pop_front() {
            for (east, south) in &STEPS[..4] {
                let (x, y) = ((at % outer.width).wrapping_add_signed(*east), (at / outer.width).wrapping_add_signed(*south));
                if x < outer.width && y < outer.height && nearest[y * outer.width + x] == UNSEEN {
                    nearest[y * outer.width + x] = (nearest[at].0, nearest[at].1 + 1.0);
                    queue.push_back(y * outer.width + x);
                }
            }
        }
        (outer, nearest)
    }

    fn extend_plane(&self, plane: &Plane, margin: usize) -> Plane {
        spread(plane, &self.nearest_data(margin), 0.0)
    }

    /// Carries the land on over a margin and over what lies outside the data, falling gently.
    fn extend(&self, land: &Land, margin: usize) -> Land {
        let nearest = self.nearest_data(margin);
        let falling = |plane: &Plane| spread(plane, &nearest, APRON_SLOPE * self.cell_m());
        Land {
            height_m: falling(&land.height_m),
            rock_m: falling(&land.rock_m),
            plain_m: falling(&land.plain_m),
            pinned: { let mut p = Plane::filled(nearest.0, 0.0); p.paste(&land.pinned, land.pinned.rect); p },
            ..land.map(&|plane| spread(plane, &nearest, 0.0))
        }
    }
}

fn spread(plane: &Plane, (rect, nearest): &(Rect, Vec<(u32, f32)>), fall_m: f32) -> Plane {
    let value = |&(cell, cells): &(u32, f32)| {
        let value = plane.values[cell as usize] - fall_m * min(cells, 1e3);
        if value.is_nan() { 0.0 } else { value }
    };
    Plane { rect: *rect, values: nearest.iter().map(value).collect() }
}
