//! Where the ice flows, and how much of it.

use super::Icefield;
use crate::flow::Network;
use landwright_core::maths::{lerp, max, min, smoothstep};

/// The metres of ice that a year adds for each metre above the snow line, and takes for each one below.
const GAIN: f32 = 0.004;
const LOSS: f32 = 0.006;

/// A year adds at most this share of the rain and snow.
const MOST_KEPT: f32 = 0.8;

/// A lesser flux, in m³ a year, is a patch of snow.
const LEAST_FLUX: f32 = 3e5;

/// Half the width of a glacier with a flux of a million m³ a year, and the power of the flux that it grows by.
const HALF_WIDTH: (f32, f32) = (370.0, 0.2);
/// The same for its thickness.
const THICKNESS: (f32, f32) = (125.0, 0.23);
/// Beyond this flux, ice is a sheet and keeps to no valley.
const MOST_FLUX: f32 = 6e8;

/// A tongue keeps the width of this share of its greatest flux to its end.
const TONGUE: f32 = 0.3;

/// Ice spreads and slows over this many of its half widths before the sea, and so leaves a sill.
const CALVING_WIDTHS: f32 = 6.0;

/// A glacier's middle line is smooth over this share of its half width.
const STIFFNESS: f32 = 0.7;

/// Stretches lie this share of a half width apart, or a cell.
const SPACING: f32 = 0.125;

/// A short piece of a glacier.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub cell: usize,
    /// The column and the row of its middle.
    pub at: [f32; 2],
    /// The valley's floor there.
    pub bed_m: f32,
    pub half_width_m: f32,
    pub thickness_m: f32,
    /// 1 in full flow, and 0 at the snout or the sea.
    pub vigour: f32,
    /// 1 at a glacier's head, and less downstream.
    pub youth: f32,
    /// Whether it ends on land, and this is its tongue.
    pub is_melting: bool,
}

fn scaled((size_m, power): (f32, f32), flux: f32) -> f32 {
    size_m * libm::powf(min(flux, MOST_FLUX) / 1e6, power)
}

impl Icefield<'_> {
    /// The cubic metres that leave each cell in a year, and the most that did so upstream.
    fn fluxes(&self) -> [Vec<f32>; 2] {
        let z = &self.height_m.values;
        let [mut fluxes, mut peaks] = [(); 2].map(|()| vec![0.0; z.len()]);
        for (cell, receiver) in self.drainage.links() {
            let (inflow, run_m) = (fluxes[cell], self.cell_m * self.drainage.network.run(cell));
            let is_glacier = inflow >= LEAST_FLUX;
            let thickness_m = if is_glacier { scaled(THICKNESS, inflow) } else { 0.0 };
            let above_m = z[cell] + thickness_m - self.snow_line_m[cell];
            let change = if above_m > 0.0 {
                min(GAIN * above_m, MOST_KEPT * self.rain_mm[cell] / 1000.0)
                    * self.cell_m
                    * self.cell_m
            } else {
                // A tongue melts over its whole width.
                let width_m = if is_glacier { 2.0 * scaled(HALF_WIDTH, inflow) } else { 0.0 };
                LOSS * above_m * max(width_m, self.cell_m) * run_m
            };
            // This also stops what is unknown.
            fluxes[cell] = max(0.0, inflow + change);
            peaks[cell] = if fluxes[cell] > 0.0 { max(peaks[cell], fluxes[cell]) } else { 0.0 };
            fluxes[receiver] += fluxes[cell];
            peaks[receiver] = max(peaks[receiver], peaks[cell]);
        }
        [fluxes, peaks]
    }

    pub(super) fn stretches(&self) -> Vec<Stretch> {
        let (z, width, [fluxes, peaks]) =
            (&self.height_m.values, self.height_m.width, self.fluxes());
        let run_m = |cell: usize| self.cell_m * self.drainage.network.run(cell);
        let is_ice =
            |cell: usize| peaks[cell] >= LEAST_FLUX && !self.is_sea[cell] && !z[cell].is_nan();
        let links = Vec::from_iter(self.drainage.links().filter(|&(cell, _)| is_ice(cell)));
        let half_width_m =
            |cell: usize| scaled(HALF_WIDTH, max(fluxes[cell], TONGUE * peaks[cell]));

        // The column, the row and the height, smoothed upstream and then downstream, which cuts off spurs.
        let own = |cell: usize| {
            [
                (cell % width) as f32,
                (cell / width) as f32,
                max(z[cell], if self.is_sea[cell] { 0.0 } else { f32::MIN }),
            ]
        };
        let smoothed = |cell: usize, own: [f32; 3], other: [f32; 3]| {
            let share = run_m(cell) / (run_m(cell) + STIFFNESS * half_width_m(cell));
            [0, 1, 2].map(|part| lerp(other[part], own[part], share))
        };
        let (mut middles, mut to_sea_m) =
            (Vec::from_iter((0..z.len()).map(own)), vec![f32::MAX; z.len()]);
        for &(cell, receiver) in links.iter().rev().filter(|&&(_, receiver)| !z[receiver].is_nan())
        {
            middles[cell] = smoothed(cell, middles[cell], middles[receiver]);
            to_sea_m[cell] =
                if self.is_sea[receiver] { 0.0 } else { to_sea_m[receiver] + run_m(cell) };
        }

        let (mut donors, mut stretches) = (vec![None; z.len()], Vec::new());
        for &(cell, receiver) in &links {
            let half_width_m = half_width_m(cell);
            // From the greatest donor: how far its ice has come, and how far since its last stretch.
            let (mut come_m, mut since_m) = (0.0, f32::MAX);
            if let Some((donor, come, since)) = donors[cell] {
                middles[cell] = smoothed(cell, middles[cell], middles[donor]);
                (come_m, since_m) = (come + run_m(donor), since + run_m(donor));
            }
            if since_m >= SPACING * half_width_m {
                let ([x, y, bed_m], left) = (middles[cell], fluxes[cell] / peaks[cell]);
                let calving = smoothstep(0.0, CALVING_WIDTHS * half_width_m, to_sea_m[cell]);
                stretches.push(Stretch {
                    cell,
                    at: [x, y],
                    bed_m,
                    half_width_m,
                    thickness_m: scaled(THICKNESS, max(fluxes[cell], 0.02 * peaks[cell])),
                    vigour: smoothstep(0.0, 0.4, left) * lerp(0.3, 1.0, calving),
                    youth: smoothstep(2.0 * half_width_m, 0.5 * half_width_m, come_m),
                    is_melting: left < 0.7 && to_sea_m[cell] == f32::MAX,
                });
                since_m = 0.0;
            }
            if donors[receiver]
                .is_none_or(|(other, ..): (usize, _, _)| fluxes[cell] > fluxes[other])
            {
                donors[receiver] = Some((cell, come_m, since_m));
            }
        }
        stretches
    }
}
