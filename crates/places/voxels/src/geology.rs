//! What the rock is, and what covers it.

use glam::Vec3;
use landwright_core::maths::{clamp, lerp};
use landwright_core::{Raster, hash};
use landwright_terrain::rock::Sequence;
use std::sync::Arc;

/// The kinds of rock that voxels tell apart, from the softest to the hardest.
pub const ROCKS: usize = 6;

/// Thin bands within each bed, and how far their tone differs.
const BANDS: (f32, f32) = (3.7, 0.3);

pub struct Geology {
    pub sequence: Sequence,
    /// Of a bed, in cells.
    pub thickness: f32,
    /// For each column: the height of the sequence's start, in cells, and how far its beds differ.
    pub base: Raster,
    pub contrast: Arc<Raster>,
    /// Red, green and blue at rising hardnesses. There is at least one.
    pub colours: Vec<(f32, [f32; 3])>,
}

/// What lies on level ground in each column.
pub struct Topsoil {
    pub colours: [Arc<Raster>; 3],
    pub materials: Vec<u8>,
    /// Whether it lies on cliffs too, where its colours are those of the rock.
    pub clings: bool,
}

impl Geology {
    /// The hardness less ½, at a height in one column.
    #[inline]
    pub(crate) fn strength(&self, column: usize, z: f32) -> f32 {
        self.contrast.values[column]
            * self.sequence.at((z - self.base.values[column]) / self.thickness)
    }

    /// From 0 to 1: the hardness, with thin bands.
    pub(crate) fn tone(&self, place: Vec3) -> f32 {
        let column = [place.x, place.y].map(f64::from);
        let beds = (place.z - self.base.bilinear(column)) / self.thickness;
        let bands = clamp(beds * BANDS.0, -1e9, 1e9);
        let band = |step: i64| hash::unit(hash::mix((bands.floor() as i64 + step) as u64)) - 0.5;
        let strength =
            self.sequence.at(beds) + BANDS.1 * lerp(band(0), band(1), bands - bands.floor());
        clamp(0.5 + self.contrast.bilinear(column) * strength, 0.0, 1.0)
    }

    pub fn colour(&self, tone: f32) -> Vec3 {
        let above = self.colours.partition_point(|&(stop, _)| stop <= tone);
        let [(from, low), (to, high)] =
            [above.saturating_sub(1), above.min(self.colours.len() - 1)]
                .map(|stop| self.colours[stop]);
        Vec3::from(low).lerp(high.into(), if to > from { (tone - from) / (to - from) } else { 0.0 })
    }
}
