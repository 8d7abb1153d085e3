//! The primitives of [`Planar`] on the CPU.

use crate::planar::{Keep, Lines, Planar, Stencil};
use crate::plane::{Plane, below, combine, each_value, first_hash};
use crate::spots::{Plot, Squares};
use crate::{drawing, spots, vector, workspace};
use fearless_simd::dispatch;
use landwright_core::Rect;
use landwright_core::maths::{max, min, whole};
use landwright_core::real::{Bits, Real};

/// The cells that a filter takes at once.
const BAND: usize = 8192;

/// The cells that are hashed at once. A loop along a whole row does not run on vectors.
const HASHES: usize = 16;

#[inline(always)]
fn reals<const N: usize>(values: [f32; N]) -> [Real<f32>; N] {
    let mut reals = [Real(0.0); N];
    for index in 0..N {
        reals[index].0 = values[index];
    }
    reals
}

impl Planar for Plane {
    type Scalar = f32;

    fn rect(&self) -> Rect {
        self.rect
    }

    fn adopt(&self, plane: Plane, _: f32) -> Self {
        plane
    }

    fn blank(&self, rect: Rect, value: f32) -> Self {
        Self::filled(rect, value)
    }

    #[inline]
    fn hashed(&self, rect: Rect, seed: u64, of: impl Fn(Bits<f32>) -> Real<f32>) -> Self {
        let mut out = Self::scratch(rect);
        dispatch!(workspace::cpu().0, _ => for (y, row) in out.rows_mut() {
            let first = Bits::from(first_hash(seed, rect.x, y));
            for (start, cells) in (0..).step_by(HASHES).zip(row.chunks_mut(HASHES)) {
                let mut run = [0.0; HASHES];
                for (x, value) in (start..).zip(&mut run) {
                    *value = of((first + x).mixed()).0;
                }
                match cells.first_chunk_mut() {
                    Some(whole) => *whole = run,
                    None => cells.copy_from_slice(&run[..cells.len()]),
                }
            }
        });
        out
    }

    fn crop(&self, rect: Rect) -> Self {
        let mut out = Self::scratch(rect);
        out.paste(self, rect);
        out
    }

    #[inline]
    fn combined<const N: usize>(
        planes: [&Self; N],
        of: impl Fn([Real<f32>; N]) -> Real<f32>,
    ) -> Self {
        each_value(
            planes,
            #[inline(always)]
            |values| of(reals(values)).0,
        )
    }

    #[inline]
    fn along(&self, axis: usize, of: impl Fn([Real<f32>; 3]) -> Real<f32>) -> Self {
        let step = [1, self.rect.width][axis];
        let (z, mut out, end) = (&self.values, Self::scratch(self.rect), self.values.len() - step);
        out.values[..step].copy_from_slice(&z[..step]);
        combine([z, &z[step..], &z[2 * step..]], &mut out.values[step..end], |row| {
            of(reals(row)).0
        });
        out.values[end..].copy_from_slice(&z[end..]);
        out
    }

    /// Band by band, so that what lies between the two passes stays in the cache.
    #[inline]
    fn filtered(&self, of: impl Fn([Real<f32>; 3]) -> Real<f32> + Copy) -> Self {
        let (z, width, of) = (&self.values, self.rect.width, |row| of(reals(row)).0);
        let (mut out, rim) = (Self::scratch(self.rect), (width + 1).min(z.len()));
        let (end, mut between) = ((z.len() - rim).max(rim), workspace::buffer(BAND + 2 * width));
        out.values[..rim].copy_from_slice(&z[..rim]);
        for (first, band) in (0..).step_by(BAND).zip(out.values[rim..end].chunks_mut(BAND)) {
            let (z, between) = (&z[first..], &mut between[..band.len() + 2 * width]);
            combine([z, &z[1..], &z[2..]], between, of);
            combine([between, &between[width..], &between[2 * width..]], band, of);
        }
        out.values[end..].copy_from_slice(&z[end..]);
        workspace::recycle(between);
        out
    }

    #[inline]
    fn doubled_by(&self, rect: Rect, blend: impl Fn([Real<f32>; 4]) -> Real<f32>) -> Self {
        let (source, mut out) = (below(rect).padded(2), Self::scratch(rect));
        let (mut line, blend) = (vec![0.0; source.width], |four| blend(reals(four)).0);
        dispatch!(workspace::cpu().0, _ => for (y, row) in out.rows_mut() {
            let lean = 2 * (y & 1) - 1;
            let [a, b, c, d] = [-1, 0, 1, 2].map(|step| self.row(&source, (y >> 1) + step * lean));
            let (line, pairs) = (&mut line[..source.width], row.as_chunks_mut().0);
            for (value, ((&a, &b), (&c, &d))) in line.iter_mut().zip(a.iter().zip(b).zip(c.iter().zip(d))) {
                *value = blend([a, b, c, d]);
            }
            for (pair, &[a, b, c, d, e]) in pairs.iter_mut().zip(line.array_windows()) {
                *pair = [blend([d, c, b, a]), blend([b, c, d, e])];
            }
        });
        out
    }

    fn halved(&self) -> Self {
        let mut out = Self::scratch(below(self.rect));
        for ((_, out), rows) in out.rows_mut().zip(self.values.chunks(2 * self.rect.width)) {
            let (north, south) = rows.split_at(self.rect.width);
            let squares = north.as_chunks().0.iter().zip(south.as_chunks().0);
            out.iter_mut()
                .zip(squares)
                .for_each(|(mean, ([a, b], [c, d]))| *mean = ((a + b) + (c + d)) * 0.25);
        }
        out
    }

    fn sweep<const IN: usize, const OUT: usize>(
        stencil: &impl Stencil<IN, OUT>,
        planes: [&Self; IN],
        rim: usize,
        out: [&mut Self; OUT],
    ) {
        let width = planes[0].rect.width;
        let planes = planes.map(|plane| &plane.values[..]);
        let out = out.map(|plane| &mut plane.values[..]);
        dispatch!(workspace::cpu().0, simd => vector::sweep(simd, stencil, (planes, width), rim, out));
    }

    fn mark(&mut self, keep: Keep, marks: impl Iterator<Item = (usize, f32)>) {
        let kept = if keep == Keep::Least { min } else { max };
        marks.for_each(|(cell, value)| self.values[cell] = kept(self.values[cell], value));
    }

    #[inline]
    fn stroke<const N: usize>(
        &mut self,
        keep: Keep,
        strokes: impl Iterator<Item = [f32; N]>,
        mark: impl Fn([Real<f32>; N], Real<f32>) -> [Real<f32>; 3],
    ) {
        let Rect { width, height, .. } = self.rect;
        for stroke in strokes {
            let (column, row) = (stroke[1] as i32, stroke[2] as i32);
            let marks = (0..stroke[0] as i32).filter_map(|step| {
                let [east, south, value] = mark(reals(stroke), Real(step as f32));
                let (x, y) = ((column + east.0 as i32) as usize, (row + south.0 as i32) as usize);
                (x < width && y < height).then(|| (y * width + x, value.0))
            });
            self.mark(keep, marks);
        }
    }

    fn parcel(&self, _: Squares, plots: impl Iterator<Item = Plot>) -> [Self; 4] {
        spots::parcel(self.rect, plots)
    }

    fn draw(lines: &Lines<Self>, canvas: Rect) -> [Self; 2] {
        drawing::draw(lines, canvas)
    }

    fn looked_up(&self, table: &[f32]) -> Self {
        const RUN: usize = 64;
        let (last, mut out) = ((table.len() - 2) as f32, Self::scratch(self.rect));
        dispatch!(workspace::cpu().0, _ => for (out, places) in out.values.chunks_mut(RUN).zip(self.values.chunks(RUN)) {
            // Only the loop in the middle cannot run on vectors.
            let (mut indices, mut pairs) = ([0; RUN], [[0.0; 2]; RUN]);
            for (index, &place) in indices.iter_mut().zip(places) {
                *index = whole(min(max(0.0, place), last));
            }
            for (pair, &index) in pairs.iter_mut().zip(&indices) {
                pair.copy_from_slice(&table[index as usize..][..2]);
            }
            for ((value, place), (&index, &[low, high])) in out.iter_mut().zip(places).zip(indices.iter().zip(&pairs)) {
                *value = low + (high - low) * (place - index as i32 as f32);
            }
        });
        out
    }

    fn may_be_positive(&self) -> bool {
        // Within a run there is no branch, so it is searched on vectors.
        self.values.chunks(256).any(|run| run.iter().fold(false, |any, &value| any | (value > 0.0)))
    }
}
