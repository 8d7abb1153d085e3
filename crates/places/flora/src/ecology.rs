//! Which plant takes each place, and how large it grows.
//!
//! Species vie for a place by their fitness and by a noise of their own, which gives stands. A plant under a stronger
//! neighbour's crown stays young (after Deussen and others 1998).

use crate::species::GrowingSite;
use crate::{AGES, Habit, Species, darts};
use landwright_core::hash::Dice;
use landwright_core::maths::{clamp, floor, lerp, max, smoothstep};
use landwright_core::{Grid, Point, Raster};
use landwright_terrain::distance;
use std::sync::Arc;

/// How far from water the ground is damp.
pub const RIVERSIDE_M: f32 = 24.0;

/// How far from a road or a wall a plant stands, as a share of its crown's radius.
const CLEARANCE: f32 = 0.6;

/// The largest scale of any plant.
const LARGEST: f32 = 1.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plant {
    pub position_m: Point,
    pub species: u8,
    /// Its variant and its age.
    pub form: u8,
    /// Radians, anticlockwise from above.
    pub turn: f32,
    pub scale: f32,
    pub crown_m: f32,
    /// The rise of the plane that it stands square on, east and north.
    pub lean: [f32; 2],
}

impl Plant {
    /// East, north and up.
    pub fn up(&self) -> glam::Vec3 {
        glam::Vec3::new(-self.lean[0], -self.lean[1], 1.0).normalize()
    }
}

/// The land on some samples.
pub struct Habitat {
    grid: Grid,
    /// Height, water, warmth, rain, soil, light, density, the noise of clearings, and a noise for each species.
    fields: Vec<Arc<Raster>>,
    /// In cells.
    to_water: Raster,
    to_works: Option<Raster>,
}

impl Habitat {
    /// `is_built` marks the cells that a road or a building touches.
    pub fn new(
        grid: Grid,
        fields: Vec<Arc<Raster>>,
        is_wet: impl Fn(usize) -> bool,
        is_built: &[bool],
    ) -> Self {
        let to_marked =
            |marks: &[bool]| distance::to_marked(grid.rect.width, grid.rect.height, marks);
        let wet: Vec<bool> = fields[1]
            .values
            .iter()
            .enumerate()
            .map(|(cell, &depth_m)| depth_m > 0.0 || is_wet(cell))
            .collect();
        Self {
            grid,
            fields,
            to_water: to_marked(&wet),
            to_works: is_built.contains(&true).then(|| to_marked(is_built)),
        }
    }

    fn spot(&self, position_m: Point) -> Spot {
        let at = self.grid.lattice.index(position_m);
        let [x, y] =
            [floor(at[0]) as i64 - self.grid.rect.x, floor(at[1]) as i64 - self.grid.rect.y]
                .map(|at| at as usize);
        Spot { cell: y * self.grid.rect.width + x, shares: at.map(|at| (at - floor(at)) as f32) }
    }

    /// `reach_m` is how far the samples are known to go on.
    fn site(&self, spot: Spot, reach_m: f32) -> GrowingSite {
        let (cell_m, [a, b, c, d]) = (self.grid.spacing_m() as f32, spot.corners(&self.fields[0]));
        let [east, south] = [b + d - a - c, c + d - a - b].map(|rise| 0.5 * rise / cell_m);
        let read = |field: usize| spot.read(&self.fields[field]);
        let [warmth_c, rain_mm, soil_m, light] = [read(2), read(3), read(4), read(5)];
        let wetness = smoothstep(reach_m, 0.25 * reach_m, spot.least(&self.to_water) * cell_m);
        GrowingSite {
            warmth_c,
            rain_mm,
            soil_m,
            light,
            wetness,
            rise: [east, -south],
            slope_degrees: libm::atanf((east * east + south * south).sqrt()).to_degrees(),
        }
    }
}

/// A place between four samples.
#[derive(Clone, Copy)]
struct Spot {
    cell: usize,
    shares: [f32; 2],
}

impl Spot {
    #[inline(always)]
    fn corners(self, raster: &Raster) -> [f32; 4] {
        let four = &raster.values[self.cell..][..raster.width + 2];
        [four[0], four[1], four[raster.width], four[raster.width + 1]]
    }

    #[inline(always)]
    fn read(self, raster: &Raster) -> f32 {
        let ([a, b, c, d], [east, south]) = (self.corners(raster), self.shares);
        lerp(lerp(a, b, east), lerp(c, d, east), south)
    }

    #[inline(always)]
    fn least(self, raster: &Raster) -> f32 {
        self.corners(raster).into_iter().fold(f32::INFINITY, f32::min)
    }
}

/// Plants, sorted into squares as wide as the widest crown's radius.
pub struct Shade {
    corner_m: Point,
    side_m: f64,
    size: [usize; 2],
    /// Each square's plants start here.
    starts: Vec<u32>,
    plants: Vec<Plant>,
}

impl Shade {
    pub fn new(mut plants: Vec<Plant>, [low, high]: [Point; 2]) -> Self {
        let widest_m = plants.iter().map(|plant| plant.crown_m).fold(0.0, max);
        let side_m =
            f64::from(widest_m).max((high[0] - low[0]).max(high[1] - low[1]) / 256.0).max(1e-3);
        let size = [0, 1].map(|axis| ((high[axis] - low[axis]) / side_m) as usize + 1);
        let mut shade = Self {
            corner_m: low,
            side_m,
            size,
            starts: vec![0; size[0] * size[1] + 1],
            plants: Vec::new(),
        };
        let square = |plant: &Plant| {
            let [x, y] = shade.square(plant.position_m);
            y * size[0] + x
        };
        plants.sort_by_cached_key(square);
        let squares: Vec<usize> = plants.iter().map(square).collect();
        squares.into_iter().for_each(|square| shade.starts[square + 1] += 1);
        (1..shade.starts.len()).for_each(|square| shade.starts[square] += shade.starts[square - 1]);
        Self { plants, ..shade }
    }

    fn square(&self, position_m: Point) -> [usize; 2] {
        [0, 1].map(|axis| {
            (((position_m[axis] - self.corner_m[axis]) / self.side_m) as usize)
                .min(self.size[axis] - 1)
        })
    }

    /// The plants whose crowns are over a place, each with the place's distance in its radii.
    fn over(&self, position_m: Point) -> impl Iterator<Item = (&Plant, f32)> {
        let [x, y] = self.square(position_m);
        let rows = (y.max(1) - 1..(y + 2).min(self.size[1])).flat_map(move |row| {
            let [from, to] = [x.max(1) - 1, (x + 2).min(self.size[0])]
                .map(|column| self.starts[row * self.size[0] + column] as usize);
            &self.plants[from..to]
        });
        rows.filter_map(move |plant| {
            let [east, north] =
                [0, 1].map(|axis| (plant.position_m[axis] - position_m[axis]) as f32);
            let squared = east * east + north * north;
            (squared < plant.crown_m * plant.crown_m)
                .then(|| (plant, squared.sqrt() / plant.crown_m))
        })
    }
}

pub struct Ecosystem {
    /// Each with its abundance.
    pub species: Vec<(Arc<Species>, f32)>,
    pub spacing_m: f64,
    /// The share of the land that is left open.
    pub clearings: f32,
    /// From 0, where plants stand upright, to 1, where they stand square on the ground.
    pub tilt: f32,
    pub seed: u64,
}

impl Ecosystem {
    pub fn widest_crown_m(&self) -> f64 {
        self.species
            .iter()
            .map(|(own, _)| LARGEST * own.traits.spread * own.traits.height_m)
            .fold(0.0, max)
            .into()
    }

    /// How far a plant can keep another young.
    pub fn rivalry_m(&self) -> f64 {
        self.widest_crown_m().min(4.0 * self.spacing_m)
    }

    /// The species that wins a place, and its fitness.
    fn contest(
        &self,
        habitat: &Habitat,
        spot: Spot,
        site: &GrowingSite,
        dice: &mut Dice,
    ) -> (usize, f32) {
        let (mut winner, mut total) = ((0, 0.0), 0.0);
        for (index, (species, abundance)) in self.species.iter().enumerate() {
            let needs = &species.traits.needs;
            let fitness = needs.fitness(site);
            let favour = max(0.1, 1.0 + spot.read(&habitat.fields[8 + index]));
            let weight = abundance
                * fitness
                * (1.0 + 5.0 * needs.riverside * site.wetness)
                * (0..2).fold(favour, |part, _| part * part);
            total += weight;
            if dice.roll() as f32 * total < weight {
                winner = (index, fitness);
            }
        }
        winner
    }

    /// How deep in its wood a place lies.
    fn wooded(&self, habitat: &Habitat, spot: Spot, site: &GrowingSite) -> f32 {
        // Clearings take level ground first, and spare the banks.
        let noise = spot.read(&habitat.fields[7])
            + 0.018 * (site.slope_degrees.min(25.0) - 12.0)
            + 0.5 * site.wetness;
        let edge = 1.9 * (self.clearings - 0.5);
        let wooded =
            if self.clearings > 0.0 { smoothstep(edge - 0.1, edge + 0.1, noise) } else { 1.0 };
        wooded * clamp(spot.read(&habitat.fields[6]), 0.0, 1.0)
    }

    /// The share of its places that are taken, on all but the outer `halo` samples.
    pub fn cover(&self, habitat: &Habitat, halo: usize) -> Raster {
        let (width, height) = (habitat.grid.rect.width, habitat.grid.rect.height);
        let reach_m = RIVERSIDE_M.min((halo - 1) as f32 * habitat.grid.spacing_m() as f32);
        Raster::from_fn(width - 2 * halo, height - 2 * halo, |x, y| {
            let spot = Spot { cell: (y + halo) * width + x + halo, shares: [0.0; 2] };
            let site = habitat.site(spot, reach_m);
            let is_free = [&habitat.to_water]
                .into_iter()
                .chain(&habitat.to_works)
                .all(|to| to.values[spot.cell] > 0.0);
            let wooded = self.wooded(habitat, spot, &site);
            if !is_free || wooded == 0.0 {
                return 0.0;
            }
            let mut fitness = 0.0;
            for (own, _) in &self.species {
                // None is fitter than 1.
                if fitness < 1.0 {
                    fitness = max(fitness, own.traits.needs.fitness(&site));
                }
            }
            max(0.0, fitness.sqrt() * wooded)
        })
    }

    fn sprout(
        &self,
        dart: &darts::Dart,
        habitat: &Habitat,
        above: Option<&Shade>,
    ) -> Option<Plant> {
        let (spot, mut dice) = (habitat.spot(dart.position_m), Dice(dart.luck));
        let mut site = habitat.site(spot, RIVERSIDE_M);
        let nearest = above
            .into_iter()
            .flat_map(|shade| shade.over(dart.position_m))
            .map(|(_, far)| far)
            .fold(1.0, f32::min);
        site.light *= lerp(0.25, 1.0, smoothstep(0.6, 1.0, nearest));
        let (species, fitness) = self.contest(habitat, spot, &site, &mut dice);
        let wooded = self.wooded(habitat, spot, &site);
        // No trunk stands in another.
        let is_taken = (dice.roll() as f32) < fitness.sqrt() * wooded
            && nearest > 0.15
            && spot.least(&habitat.to_water) > 0.0;
        let traits = &self.species[species].0.traits;
        let vigour = if let Habit::Rock = traits.shape {
            dice.within(0.3, 1.0) * dice.within(0.5, 1.0)
        } else {
            dice.within(0.6, 1.0)
        };
        let size = vigour as f32 * LARGEST * lerp(0.35, 1.0, fitness.sqrt());
        let age =
            (0..AGES.len()).find(|&age| size <= LARGEST * AGES[age].1).unwrap_or(AGES.len() - 1);
        let crown_m = size * traits.height_m * traits.spread;
        let room_m = habitat
            .to_works
            .as_ref()
            .map_or(f32::INFINITY, |to| spot.least(to) * habitat.grid.spacing_m() as f32);
        (is_taken && room_m > (CLEARANCE * crown_m).min(RIVERSIDE_M)).then(|| Plant {
            position_m: dart.position_m,
            species: species as u8,
            form: (dice.below(traits.variants) * AGES.len() + age) as u8,
            turn: dice.within(0.0, std::f64::consts::TAU) as f32,
            scale: size / AGES[age].1,
            crown_m,
            lean: site.rise.map(|rise| rise * self.tilt),
        })
    }

    /// The plants within `bounds`. `above` must go on for [`Self::rivalry_m`] beyond them, and the habitat for
    /// [`RIVERSIDE_M`] and two cells more.
    pub fn grow(
        &self,
        bounds @ [low, high]: [Point; 2],
        habitat: &Habitat,
        above: Option<&Shade>,
    ) -> Vec<Plant> {
        let reach_m = self.rivalry_m();
        let wider = [low.map(|at| at - reach_m), high.map(|at| at + reach_m)];
        let mut plants: Vec<Plant> = darts::within(wider, self.spacing_m, self.seed)
            .iter()
            .filter_map(|dart| self.sprout(dart, habitat, above))
            .collect();
        let reaching = |plant: &Plant| Plant {
            crown_m: (0.8 * plant.crown_m).min(reach_m as f32),
            scale: plant.crown_m,
            ..*plant
        };
        let rivals = Shade::new(plants.iter().map(reaching).collect(), wider);
        plants.retain(|plant| {
            (0..2).all(|axis| (bounds[0][axis]..bounds[1][axis]).contains(&plant.position_m[axis]))
        });
        for plant in &mut plants {
            let age = usize::from(plant.form) % AGES.len();
            if age > 0
                && rivals.over(plant.position_m).any(|(rival, _)| rival.scale > plant.crown_m)
            {
                plant.form -= age as u8;
                plant.crown_m *= AGES[0].1 / AGES[age].1;
            }
        }
        plants
    }
}
