//! A sampler in a compute shader: the table of its octaves at an anchor, and the loop that reads that.

use crate::on_device::{self, AXIS_WORDS, Axis};
use crate::perlin::Perlin;
use crate::sampler::{Octave, Sampler};
use crate::{Basis, Fractal};
use landwright_core::real::Real;
use landwright_device::{Index, Value, fold};

/// Before each octave's axes: its share, whether it shows, and four of its kernel's own.
const HEAD_WORDS: usize = 6;

impl Sampler {
    /// Whether a device can work it out.
    pub fn has_kernel(&self) -> bool {
        matches!(self.noise.basis, Basis::Perlin | Basis::Simplex) && self.noise.period_m.is_none()
    }

    fn summed(&self) -> impl Iterator<Item = &Octave> {
        self.octaves
            .iter()
            .filter(|octave| octave.is_resolved || self.noise.fractal != Fractal::Fbm)
    }

    fn octave_words(&self) -> usize {
        HEAD_WORDS + AXIS_WORDS * self.noise.dimensions
    }

    pub fn table_length(&self) -> usize {
        self.summed().count() * self.octave_words()
    }

    pub fn add_table(&self, anchor_m: [f64; 4], words: &mut Vec<f32>) {
        for octave in self.summed() {
            let amplitude = if self.noise.fractal == Fractal::Fbm {
                self.noise.amplitude * octave.share
            } else {
                1.0
            };
            words.extend([octave.share, octave.is_resolved.into()]);
            match (self.noise.basis, self.noise.dimensions) {
                (Basis::Perlin, 2) => {
                    Perlin::<2, false>::new(octave.axes(anchor_m), amplitude).add_words(words)
                }
                (Basis::Perlin, _) => {
                    Perlin::<3, false>::new(octave.axes(anchor_m), amplitude).add_words(words)
                }
                (_, 2) => octave.simplex::<2>(anchor_m, amplitude).add_words(words),
                (_, 3) => octave.simplex::<3>(anchor_m, amplitude).add_words(words),
                _ => octave.simplex::<4>(anchor_m, amplitude).add_words(words),
            }
        }
    }

    /// The noise at some offsets from the anchor. `word` reads its table.
    pub fn traced(&self, offsets_m: &[Value], word: &dyn Fn(Index) -> Value) -> Value {
        let noise = &self.noise;
        let [sum, _] =
            fold(self.summed().count(), [0.0, 1.0].map(Real::of), |octave, [sum, weight]| {
                let start = octave * self.octave_words() as u32;
                let read = |at: usize| word(start + at as u32);
                let axis = |axis| {
                    Axis::new(
                        axis,
                        std::array::from_fn(|at| read(HEAD_WORDS + AXIS_WORDS * axis + at)),
                    )
                };
                let axes: Vec<Axis> = (0..noise.dimensions).map(axis).collect();
                let value = match noise.basis {
                    Basis::Perlin => on_device::perlin(&axes, read(2), offsets_m),
                    _ => on_device::simplex(&axes, [2, 3, 4, 5].map(read), offsets_m),
                };
                if noise.fractal == Fractal::Fbm {
                    return [sum + value, weight];
                }
                let value = read(1).gt(0.0).select(value + 0.0, noise.fractal.typical_noise());
                noise.fractal.step((read(0), noise.offset), value, [sum, weight])
            });
        if noise.fractal == Fractal::Fbm { sum } else { sum * noise.amplitude }
    }
}
