//! Continents and ocean floor, with the relief of their borders.

use crate::Cells;
use landwright_core::maths::{lerp, smoothstep};
use landwright_core::{Raster, Result, dot};
use landwright_field::{Curve, Field, Resampling, Unary, named};
use landwright_graph::Context;
use landwright_terrain::plates::{Plates, Tectonics};
use rayon::prelude::*;

/// The height of the crust, by how far its lightness lies above that of the shore: plain, shelf, slope and abyss.
const CRUST_M: [[f32; 2]; 8] = [
    [-2.0, -5400.0],
    [-0.55, -4500.0],
    [-0.27, -3500.0],
    [-0.13, -260.0],
    [-0.09, -130.0],
    [0.0, 0.0],
    [0.35, 260.0],
    [1.5, 800.0],
];

/// The lightness over which the ocean's floor becomes a continent.
const MARGIN: [f32; 2] = [-0.28, 0.02];

/// The mean of the noise that multiplies the relief at the borders.
const MEAN_CREST: f32 = 0.8;

/// A plate's width in half-widths of a range, and in moves of its borders by noise.
const BELTS_A_PLATE: f64 = 26.0;
const BENDS_A_PLATE: f64 = 4.2;

/// The uplift of a range that is as high as they come, and of a plain, in metres a year.
const UPLIFT: [f32; 2] = [2e-3, 5e-5];

pub struct Drift {
    pub count: usize,
    /// The share that is to be land.
    pub land: f32,
    pub relief_factor: Field,
    pub bias: Field,
    pub seed: u64,
}

pub struct Crust {
    pub height: Field,
    pub uplift: Field,
    pub plate: Field,
    pub closing: Field,
}

impl Drift {
    pub fn raise(&self, lattice: &impl Cells, cx: &Context) -> Result<Crust> {
        let plate_m = lattice.spacing_m() * (lattice.cells() as f64 / self.count as f64).sqrt();
        let noise = |draw: u64, plates: f64, octaves: usize, gain: f32| {
            cx.own_noise((self.seed, draw), plates * plate_m, octaves, gain)
        };
        let lightness = noise(3, 1.1, 16, 0.55) * 0.62 + &self.bias;
        let samples = lattice.sample(
            &[
                noise(0, 0.9, 6, 0.52),
                noise(1, 0.9, 6, 0.52),
                noise(2, 0.9, 6, 0.52),
                lightness.clone(),
            ],
            cx,
        )?;
        let ([bends @ .., lightnesses], _) = named::<4>(&samples);

        let (sphere, [width_m, height_m]) = (cx.frame.sphere(), cx.frame.extent_m);
        let unit_m = sphere.map_or(width_m, |planet| planet.radius_m);
        let extent = sphere.is_none().then_some([1.0, height_m / width_m]);
        // On fewer cells, rifts and trenches would break into beads.
        let belt_m = (plate_m / BELTS_A_PLATE).max(3.0 * lattice.spacing_m()).min(0.125 * plate_m);
        let plates = Plates::new(self.count, extent, belt_m / unit_m, self.seed);
        let at = |cell: usize| {
            let [x, y] = lattice.position_m(cell);
            let bend = |axis: usize| {
                f64::from(bends[axis].values[cell]) * plate_m / BENDS_A_PLATE / unit_m
            };
            let Some(planet) = sphere else {
                return plates.at([x / unit_m + bend(0), y / unit_m + bend(1), 0.0]);
            };
            let direction = planet.direction([x, y]);
            let bent = [0, 1, 2].map(|axis| direction[axis] + bend(axis));
            plates.at(bent.map(|part| part / dot(bent, bent).sqrt()))
        };
        let cells: Vec<Tectonics> =
            cx.shared(|| Ok((0..lattice.cells()).into_par_iter().map(at).collect()))?;
        let field = |of: &dyn Fn(&Tectonics) -> f32| {
            lattice.smooth(cells.iter().map(of).collect(), lightnesses, cx)
        };

        // Plates that close thicken the crust, so coasts tend to follow ranges.
        let own = |cell: &Tectonics| 0.36 * cell.buoyancy + 6e-5 * cell.on_land_m;
        let crust = Curve::new(CRUST_M.into(), true).expect("its points are in order");
        let land_at = |shore: f32| {
            let is_land = |(cell, noise): &(&Tectonics, &f32)| {
                let lightness = own(cell) + *noise - shore;
                let share = smoothstep(MARGIN[0], MARGIN[1], lightness);
                crust.at(lightness) + MEAN_CREST * lerp(cell.at_sea_m, cell.on_land_m, share) > 0.0
            };
            cells.iter().zip(&lightnesses.values).filter(is_land).count() as f32
                / cells.len() as f32
        };
        // Ranges and arcs are land too, so the shore is found by bisection.
        let [shore, _] = (0..14).fold([-12.0, 12.0], |[low, high], _| {
            let middle = 0.5 * (low + high);
            if land_at(middle) > self.land { [middle, high] } else { [low, middle] }
        });
        let lightness = cx.once(&(field(&|cell| own(cell) - shore) + lightness));

        let crests = (noise(4, 0.1, 12, 0.55).unary(Unary::Abs) * -0.9 + 1.3)
            * (noise(5, 0.35, 2, 0.5) * 0.45 + 0.85)
            * &self.relief_factor;
        let ranges_m = field(&|cell| cell.on_land_m) * &crests;
        let is_continent = lightness.smoothstep(MARGIN[0], MARGIN[1]);
        let hills_m = noise(6, 0.2, 13, 0.6)
            * (lightness.smoothstep(0.0, 0.5) * 210.0 + lightness.smoothstep(-0.15, -0.4) * 260.0);
        let height = lightness.through(crust)
            + hills_m
            + (field(&|cell| cell.at_sea_m) * crests).mix(&ranges_m, &is_continent);
        let uplift = (ranges_m.max(0.0) * (UPLIFT[0] / 5000.0) + UPLIFT[1]) * is_continent;
        let numbers = Raster::new(
            lightnesses.width,
            lightnesses.height,
            cells.iter().map(|cell| cell.plate as f32).collect(),
        );
        let plate = lattice.field(numbers.into(), Resampling::Peaks, cx);
        let closing = field(&|cell| cell.closing);
        Ok(Crust { height: cx.once(&height), uplift, plate, closing: closing.clamp(-1.0, 1.0) })
    }
}
