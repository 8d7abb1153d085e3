//! How far the shore is, and how open it lies to waves. Ground at or below 0 is sea, and the edge
//! of the data is no shore.

use crate::blur::{self, smoothed};
use crate::distance::signed_with_gaps;
use landwright_core::Raster;
use landwright_core::maths::{clamp, max};

/// The shore is felt this many cells away.
pub const SHORE_CELLS: usize = 16;

const RAYS: usize = 24;

/// The points along a ray that must all be sea.
const SOUNDINGS: usize = 24;

/// Exposure is smoothed along the shore, and carried inland, by a blur of this many cells.
const SPREAD_CELLS: f64 = 5.0;

/// The share of the strongest waves that comes from straight downwind.
const LEE_SHARE: f32 = 0.15;

/// Waves that grow with the open water that the wind has crossed.
pub struct Waves {
    /// Where they mostly come from, clockwise from north.
    pub from_degrees: f32,
    /// The open water over which they grow to their full height, in cells.
    pub fetch: usize,
}

impl Waves {
    /// The cells that [`Self::exposure`] and [`inland`] depend on.
    pub fn reach(&self) -> usize {
        (self.fetch + 3 + blur::halo(SPREAD_CELLS)).max(SHORE_CELLS + 4)
    }

    /// From 0 in a cove to 1 on a headland that faces them. Beyond the data, its edge repeats.
    pub fn exposure(&self, z: &Raster) -> Raster {
        let rays: [([f32; 2], f32); RAYS] = std::array::from_fn(|ray| {
            let bearing = std::f32::consts::TAU * ray as f32 / RAYS as f32;
            let facing = libm::cosf(bearing - self.from_degrees.to_radians());
            let (east, north) = libm::sincosf(bearing);
            ([east, -north], LEE_SHARE + (1.0 - LEE_SHARE) * max(0.0, facing))
        });
        let full = 0.8 * rays.iter().map(|(_, weight)| weight).sum::<f32>();
        let is_land = |x: i64, y: i64| z.clamped(x, y) > 0.0;
        let is_surf = Raster::from_fn(z.width, z.height, |x, y| {
            let (x, y) = (x as i64, y as i64);
            f32::from(
                z.clamped(x, y) <= 0.0
                    && [(-2, 0), (2, 0), (0, -2), (0, 2)]
                        .iter()
                        .any(|(east, south)| is_land(x + east, y + south)),
            )
        });
        let energy = Raster::from_fn(z.width, z.height, |x, y| {
            let open = |&([east, south], weight): &([f32; 2], f32)| {
                let is_sea = |sounding: &usize| {
                    let cells = (sounding * self.fetch) as f32 / SOUNDINGS as f32;
                    !is_land(
                        x as i64 + (east * cells).round() as i64,
                        y as i64 + (south * cells).round() as i64,
                    )
                };
                weight * (1..=SOUNDINGS).take_while(is_sea).count() as f32 / SOUNDINGS as f32
            };
            if is_surf.at(x, y) > 0.0 { rays.iter().map(open).sum::<f32>() / full } else { 0.0 }
        });
        let [energy, surf] = [energy, is_surf].map(|raster| smoothed(&raster, SPREAD_CELLS));
        Raster::from_fn(z.width, z.height, |x, y| {
            clamp(energy.at(x, y) / (surf.at(x, y) + 1e-5), 0.0, 1.0)
        })
    }
}

/// The distance inland in cells, up to [`SHORE_CELLS`]. It is negative at sea.
pub fn inland(z: &Raster) -> Raster {
    let is_sea = Vec::from_iter(z.values.iter().map(|&z| (!z.is_nan()).then_some(z <= 0.0)));
    smoothed(&signed_with_gaps(z.width, z.height, &is_sea, SHORE_CELLS as f32), 0.8)
}
