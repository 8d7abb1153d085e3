//! Samples a [`Noise`] octave by octave, on a grid or at points.

use crate::axis::Axis;
use crate::cellular::Cellular;
use crate::kernel::add_points;
use crate::perlin::Perlin;
use crate::simplex::{self, Simplex};
use crate::value::Value;
use crate::{Basis, Fractal, Noise, ROW_MULTIPLE, perlin_grid};
use landwright_core::{Cpu, hash};

/// Tiling keeps whole cell numbers in `f32`, which is exact up to this many cells in a period.
const MAX_PERIOD_CELLS: f64 = (1 << 20) as f64;

/// Points in one pass over the octaves: enough to repay setting each one up, and few enough to stay in cache.
const BATCH: usize = 4096;

#[derive(Clone, Debug)]
pub(crate) struct Octave {
    seed: u64,
    /// Cells in a metre, along each axis.
    frequency: [f64; 4],
    /// A shift in cells, so that the octaves' lattices do not line up.
    shift: [f64; 4],
    period_cells: Option<[f64; 2]>,
    pub share: f32,
    /// Whether the samples are close enough to show it.
    pub is_resolved: bool,
}

impl Octave {
    fn anchor<const N: usize>(&self, anchor_m: [f64; 4]) -> [f64; N] {
        std::array::from_fn(|axis| anchor_m[axis] * self.frequency[axis] + self.shift[axis])
    }

    pub fn simplex<const N: usize>(&self, anchor_m: [f64; 4], amplitude: f32) -> Simplex<N, false> {
        let frequency = std::array::from_fn(|axis| self.frequency[axis]);
        Simplex::new(self.seed, frequency, self.anchor(anchor_m), self.period_cells, amplitude)
    }

    pub fn axes<const N: usize>(&self, anchor_m: [f64; 4]) -> [Axis; N] {
        let anchor = self.anchor::<N>(anchor_m);
        std::array::from_fn(|axis| {
            let period = self.period_cells.and_then(|cells| cells.get(axis).copied());
            Axis::new(self.seed, axis, self.frequency[axis], anchor[axis], period)
        })
    }
}

/// A noise made ready for one sample spacing.
#[derive(Clone, Debug)]
pub struct Sampler {
    pub(crate) noise: Noise,
    pub(crate) octaves: Vec<Octave>,
}

impl Sampler {
    /// Octaves with cells narrower than `spacing_m` are left out, and the rest stay as they are.
    pub fn new(noise: &Noise, spacing_m: f64) -> Self {
        let (mut wavelength_m, mut share) = (noise.wavelength_m, 1.0);
        let is_white = noise.basis == Basis::White;
        let step = if noise.basis == Basis::Simplex { simplex::TILE_STEP } else { 1.0 };
        let octaves = (0..noise.octaves as u64).map(|index| {
            let seed = hash::derive(noise.seed, index);
            let whole_cells =
                |period_m: f64| (period_m / wavelength_m / step).round().max(1.0) * step;
            let period_cells = noise.period_m.map(|period_m| period_m.map(whole_cells));
            let mut frequency = [1.0 / wavelength_m; 4];
            if let Some((cells, period_m)) = period_cells.zip(noise.period_m) {
                frequency[..2].copy_from_slice(&[cells[0] / period_m[0], cells[1] / period_m[1]]);
            }
            let shift = |axis| f64::from(hash::unit(hash::derive(!seed, axis)));
            let can_tile = period_cells.iter().flatten().all(|&cells| cells <= MAX_PERIOD_CELLS);
            let octave = Octave {
                seed,
                frequency,
                shift: if is_white { [0.0; 4] } else { [0, 1, 2, 3].map(shift) },
                period_cells,
                share,
                is_resolved: is_white || (wavelength_m >= spacing_m && can_tile),
            };
            wavelength_m /= noise.lacunarity;
            share *= noise.gain;
            octave
        });
        Self { noise: noise.clone(), octaves: octaves.collect() }
    }

    /// Fills `out` with the noise at `anchor_m` plus each point's offsets, one array a dimension.
    ///
    /// # Panics
    /// Unless the arrays are as long as `out`, which is a multiple of [`ROW_MULTIPLE`].
    pub fn points(&self, cpu: Cpu, anchor_m: [f64; 4], offsets_m: &[&[f32]], out: &mut [f32]) {
        assert!(out.len().is_multiple_of(ROW_MULTIPLE) && offsets_m.len() == self.noise.dimensions);
        for (batch, out) in out.chunks_mut(BATCH).enumerate() {
            let span = batch * BATCH..batch * BATCH + out.len();
            let axis = |index: usize| &offsets_m[index][span.clone()];
            self.sum(cpu, out, |octave, amplitude, out| {
                let pass = Pass { cpu, octave, anchor_m, amplitude };
                match offsets_m.len() {
                    2 => pass.any_2d(self.noise.basis, [axis(0), axis(1)], out),
                    3 => pass.any_3d(self.noise.basis, [axis(0), axis(1), axis(2)], out),
                    _ => pass.simplex([axis(0), axis(1), axis(2), axis(3)], out),
                }
            });
        }
    }

    /// Fills `out` with the noise at every combination of the offsets along each axis, with x
    /// running fastest. The bits are those of [`Self::points`].
    ///
    /// # Panics
    /// Unless the offsets along x number a multiple of [`ROW_MULTIPLE`].
    pub fn grid(&self, cpu: Cpu, anchor_m: [f64; 4], axes_m: &[&[f32]], out: &mut [f32]) {
        assert!(axes_m[0].len().is_multiple_of(ROW_MULTIPLE));
        assert_eq!(out.len(), axes_m.iter().map(|axis| axis.len()).product::<usize>());
        match (self.noise.basis, axes_m) {
            (Basis::Perlin, &[x, y]) => self.sum(cpu, out, |octave, amplitude, out| {
                perlin_grid::add_plane(
                    cpu,
                    Perlin::new(octave.axes(anchor_m), amplitude),
                    [x, y],
                    out,
                );
            }),
            (Basis::Perlin, &[x, y, z]) if self.noise.fractal == Fractal::Fbm => {
                let resolved = self.octaves.iter().filter(|octave| octave.is_resolved);
                let noise = |octave: &Octave| {
                    Perlin::new(octave.axes(anchor_m), self.noise.amplitude * octave.share)
                };
                perlin_grid::fill_volume(
                    cpu,
                    &resolved.map(noise).collect::<Vec<_>>(),
                    [x, y, z],
                    out,
                );
            }
            // Other fractals take each octave on its own.
            (Basis::Perlin, &[x, y, z]) => self.sum(cpu, out, |octave, amplitude, out| {
                perlin_grid::fill_volume(
                    cpu,
                    &[Perlin::new(octave.axes(anchor_m), amplitude)],
                    [x, y, z],
                    out,
                );
            }),
            _ => {
                let points = spread(axes_m, out.len());
                self.points(
                    cpu,
                    anchor_m,
                    &points.iter().map(Vec::as_slice).collect::<Vec<_>>(),
                    out,
                );
            }
        }
    }

    /// Combines the octaves, given a way to add one of them at some amplitude to an array.
    fn sum(&self, cpu: Cpu, out: &mut [f32], add: impl Fn(&Octave, f32, &mut [f32])) {
        let Noise { fractal, amplitude, offset, .. } = self.noise;
        out.fill(0.0);
        if fractal == Fractal::Fbm {
            let resolved = self.octaves.iter().filter(|octave| octave.is_resolved);
            resolved.for_each(|octave| add(octave, amplitude * octave.share, out));
            return;
        }
        let (mut noise, mut weights) = (vec![0.0; out.len()], vec![1.0; out.len()]);
        for octave in &self.octaves {
            if octave.is_resolved {
                noise.fill(0.0);
                add(octave, 1.0, &mut noise);
            } else {
                noise.fill(fractal.typical_noise());
            }
            fractal.add(cpu, (octave.share, offset), &noise, &mut weights, out);
        }
        out.iter_mut().for_each(|sum| *sum *= amplitude);
    }
}

/// Lists a grid's points, one array a dimension.
fn spread(axes_m: &[&[f32]], count: usize) -> Vec<Vec<f32>> {
    let mut repeats = 1;
    let spread_axis = |axis: &&[f32]| {
        let mut cycle = Vec::with_capacity(repeats * axis.len());
        axis.iter().for_each(|&offset| cycle.resize(cycle.len() + repeats, offset));
        repeats = cycle.len();
        cycle.repeat(count / repeats)
    };
    axes_m.iter().map(spread_axis).collect()
}

/// One octave's pass over an array of points.
struct Pass<'a> {
    cpu: Cpu,
    octave: &'a Octave,
    anchor_m: [f64; 4],
    amplitude: f32,
}

/// Perlin's kernel differs by dimension, so this choice is written out for each.
macro_rules! any_basis {
    ($name:ident, $n:literal) => {
        fn $name(&self, basis: Basis, points: [&[f32]; $n], out: &mut [f32]) {
            let Self { cpu, amplitude, .. } = *self;
            let axes = self.octave.axes::<$n>(self.anchor_m);
            let value = |interpolation| Value { axes, interpolation, amplitude };
            match basis {
                Basis::White => add_points(cpu, value(None), points, out),
                Basis::Value(between) => add_points(cpu, value(Some(between)), points, out),
                Basis::Perlin if axes.iter().all(Axis::is_open) => {
                    add_points(cpu, Perlin::<$n, true>::new(axes, amplitude), points, out);
                }
                Basis::Perlin => {
                    add_points(cpu, Perlin::<$n, false>::new(axes, amplitude), points, out)
                }
                Basis::Simplex => self.simplex(points, out),
                Basis::Cellular { feature, metric, jitter } => {
                    add_points(
                        cpu,
                        Cellular { axes, feature, metric, jitter, amplitude },
                        points,
                        out,
                    );
                }
            }
        }
    };
}

impl Pass<'_> {
    any_basis!(any_2d, 2);
    any_basis!(any_3d, 3);

    fn simplex<const N: usize>(&self, points: [&[f32]; N], out: &mut [f32]) {
        let kernel = self.octave.simplex::<N>(self.anchor_m, self.amplitude);
        match kernel.open() {
            Some(open) => add_points(self.cpu, open, points, out),
            None => add_points(self.cpu, kernel, points, out),
        }
    }
}
