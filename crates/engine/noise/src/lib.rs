//! Vectorised noise with the same bits on every CPU.
//!
//! Samples are given as small `f32` offsets from an `f64` anchor. The anchor is split once for
//! each octave into a whole cell and a fraction, so precision does not fall with distance.

mod axis;
mod cellular;
mod fractal;
mod gradient;
mod kernel;
mod on_device;
mod perlin;
mod perlin_grid;
mod sampler;
mod sampler_table;
mod simplex;
mod value;

pub use cellular::{Feature, Metric};
pub use fractal::Fractal;
pub use sampler::Sampler;
pub use value::Interpolation;

/// Rows of samples are a multiple of this long: two of the widest vectors.
pub const ROW_MULTIPLE: usize = 32;

/// One octave's kind of noise. Each lies within ±1, except the distances of `Cellular`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// An independent value in each cell. Its cells start at the origin and are never dropped.
    White,
    Value(Interpolation),
    Perlin,
    Simplex,
    Cellular {
        feature: Feature,
        metric: Metric,
        jitter: f32,
    },
}

/// A sum of octaves.
#[derive(Clone, Debug, PartialEq)]
pub struct Noise {
    pub basis: Basis,
    /// 2 or 3; simplex also has 4.
    pub dimensions: usize,
    pub seed: u64,
    /// The width of the first octave's cells.
    pub wavelength_m: f64,
    /// The first octave's reach from zero.
    pub amplitude: f32,
    pub octaves: usize,
    /// Each octave's frequency over the last one's.
    pub lacunarity: f64,
    /// Each octave's amplitude over the last one's.
    pub gain: f32,
    pub fractal: Fractal,
    /// Added to each octave of a multifractal.
    pub offset: f32,
    /// The noise repeats after this far along x and y.
    pub period_m: Option<[f64; 2]>,
}

impl Noise {
    /// Plain 2D fBm of amplitude 1, each octave half the last in width and height.
    pub fn fbm(basis: Basis, seed: u64, wavelength_m: f64, octaves: usize) -> Self {
        Self {
            basis,
            dimensions: 2,
            seed,
            wavelength_m,
            amplitude: 1.0,
            octaves,
            lacunarity: 2.0,
            gain: 0.5,
            fractal: Fractal::Fbm,
            offset: 0.0,
            period_m: None,
        }
    }
}
