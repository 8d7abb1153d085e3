//! Rays over a pyramid of greatest heights (Tevs, Ihrke and Seidel 2008).

use super::Ring;
use crate::Ray;
use glam::{IVec2, Vec2};
use landwright_core::maths::{lerp, max, min};
use landwright_core::{Raster, Rect};

impl Ring {
    /// No ray meets the cells of the hole.
    pub(super) fn find_peaks(&mut self, hole: Option<Rect>) {
        let highest = |raster: &Raster, x: usize, y: usize| {
            [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(i, j)| raster.clamped((x + i) as i64, (y + j) as i64))
                .into_iter()
                .fold(f32::MIN, max)
        };
        let is_hole = |x: usize, y: usize| {
            hole.is_some_and(|hole| {
                hole.columns().contains(&(x as i64)) && hole.rows().contains(&(y as i64))
            })
        };
        let cells = Raster::from_fn(self.grid.rect.width, self.grid.rect.height, |x, y| {
            if is_hole(x, y) { f32::MIN } else { highest(&self.tops, x, y) }
        });
        let halved = |finer: &Raster| {
            (finer.values.len() > 1).then(|| {
                Raster::from_fn(finer.width.div_ceil(2), finer.height.div_ceil(2), |x, y| {
                    highest(finer, 2 * x, 2 * y)
                })
            })
        };
        self.peaks = std::iter::successors(Some(cells), halved).collect();
    }

    pub(super) fn hit(&self, ray: &Ray, reach: f32) -> Option<f32> {
        let (from, size) = (self.place(ray.from.truncate()), self.size());
        let way = Vec2::new(ray.way.x, -ray.way.y)
            .map(|part| if part.abs() < 1e-9 { 1e-9 } else { part })
            / self.cell_m;
        let (pace, height) = (way.recip(), |far: f32| ray.from.z + far * ray.way.z);
        let (near, far) = (-from * pace, (size - from) * pace);
        let mut gone = max(0.0, near.min(far).max_element());
        let mut leave = min(reach, near.max(far).min_element());
        let last = self.peaks.len() - 1;
        if ray.way.z > 0.0 {
            leave = min(leave, (self.peaks[last].values[0] - ray.from.z) / ray.way.z);
        }
        if gone >= leave {
            return None;
        }
        let (ahead, limit) = (IVec2::from(way.cmpgt(Vec2::ZERO)), size.as_ivec2() - 1);
        let mut cell = (from + gone * way).as_ivec2().clamp(IVec2::ZERO, limit);
        // A ray that leaves the ground starts among the small cells.
        let own_peak = self.peaks[0].at(cell.x as usize, cell.y as usize);
        let mut level = if height(gone) < own_peak + 4.0 * self.cell_m {
            1.min(last)
        } else {
            last.saturating_sub(2)
        };
        loop {
            let block = cell >> level as i32;
            let exits = (((block + ahead) << level as i32).as_vec2() - from) * pace;
            let exit = min(leave, exits.min_element());
            let peak = self.peaks[level].at(block.x as usize, block.y as usize);
            let within = |far: f32| {
                (from + far * way)
                    .as_ivec2()
                    .clamp(block << level as i32, (((block + 1) << level as i32) - 1).min(limit))
            };
            if min(height(gone), height(exit)) <= peak {
                if level > 0 {
                    if height(gone) > peak {
                        gone = ((peak - ray.from.z) / ray.way.z).clamp(gone, max(gone, exit));
                        cell = within(gone);
                    }
                    level -= 1;
                    continue;
                }
                let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)]
                    .map(|(i, j)| self.tops.at(cell.x as usize + i, cell.y as usize + j));
                let above = |far: f32| {
                    let share = (from + far * way - cell.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
                    (far, height(far) - lerp(lerp(a, b, share.x), lerp(c, d, share.x), share.y))
                };
                let [first, middle, end] = [gone, 0.5 * (gone + exit), exit].map(above);
                if let Some([(near, high), (far, low)]) =
                    [[first, middle], [middle, end]].into_iter().find(|[_, (_, low)]| *low <= 0.0)
                {
                    return Some(if high > 0.0 {
                        lerp(near, far, high / (high - low))
                    } else {
                        near
                    });
                }
            }
            if exit >= leave {
                return None;
            }
            // Rounding must not take the other axis back.
            let (axis, moved) = (usize::from(exits.y < exits.x), within(exit));
            cell = IVec2::select(way.cmpgt(Vec2::ZERO), cell.max(moved), cell.min(moved));
            cell[axis] = ((block[axis] + ahead[axis]) << level) + ahead[axis] - 1;
            if !(0..=limit[axis]).contains(&cell[axis]) {
                return None;
            }
            gone = max(gone, exit);
            level += usize::from(level < last && cell[axis] >> (level + 1) != block[axis] >> 1);
        }
    }
}
