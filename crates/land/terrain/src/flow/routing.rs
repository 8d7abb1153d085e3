//! How water is routed: where it ends, and where a drawing leads it.

use crate::Topology;
use crate::fill::above;
use landwright_core::maths::{max, min};
use landwright_core::{Point, Raster};
use std::borrow::Cow;

/// The least slope of a channel.
const CHANNEL_SLOPE: f32 = 2e-4;

/// Water sees shunned ground as this much higher.
const MOUND_M: f32 = 2e4;

/// How receivers are chosen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Routing<'a> {
    /// The sea's cells, where water leaves as it does at the edge.
    pub sea: Option<&'a [bool]>,
    /// Water ends on the floor of a hollow that is deeper than this, or well below the sea.
    pub deepest_hollow_m: Option<f32>,
    /// Each slope is multiplied by a fixed random factor within 1 ± this, which must be below 1.
    /// Without it, channels on smooth ground follow the grid.
    pub jitter: f32,
    pub seed: u64,
    /// The lattice's indices of a raster's first cell, so that each place has its own factors.
    pub corner: [i64; 2],
    pub steering: Option<&'a Steering>,
}

/// Where water must go, and where it must not.
#[derive(Clone, Debug, Default)]
pub struct Steering {
    /// Each comes after the one that it flows into. They share no cell but a mouth.
    pub channels: Vec<Channel>,
    /// Each cell of a channel, with each neighbour that is dry land.
    pub banks: Vec<[usize; 2]>,
    /// Cells that no water enters, in order.
    pub shunned: Vec<usize>,
}

/// The course of a drawn river.
#[derive(Clone, Debug)]
pub struct Channel {
    pub name: String,
    /// Neighbours, downstream, each with the line's place in it.
    pub cells: Vec<(usize, Point)>,
    /// The least width at its mouth.
    pub width_m: f32,
    pub inherited: Option<Inherited>,
}

/// What a river of a region keeps from the whole planet.
#[derive(Clone, Debug)]
pub struct Inherited {
    pub id: u64,
    /// For each cell: the planet's discharge, and the share by which that replaces the region's own.
    pub flows_m3s: Vec<[f32; 2]>,
    /// Whether it comes from beyond the region, so that no stream there is its source.
    pub enters: bool,
}

impl Steering {
    fn links(&self) -> impl DoubleEndedIterator<Item = [usize; 2]> {
        let upstream = self.channels.iter().flat_map(|channel| channel.cells.windows(2).rev());
        upstream.map(|pair| [pair[0].0, pair[1].0]).rev()
    }

    /// Makes each channel lie below its banks and fall all the way, by cutting through whatever dams it.
    pub fn carve(&self, z: &mut [f32], spacing_m: f64, is_sea: Option<&[bool]>) {
        let fall_m = CHANNEL_SLOPE * min(spacing_m as f32, 240.0);
        let is_sea = |cell: usize| is_sea.is_some_and(|is_sea| is_sea[cell]);
        for &[cell, bank] in &self.banks {
            z[cell] = min(z[cell], z[bank] - fall_m);
        }
        for [cell, next] in self.links().filter(|&[_, next]| !is_sea(next)) {
            z[next] = min(z[next], z[cell] - fall_m);
        }
        for [cell, next] in self.links().rev() {
            z[cell] = max(z[cell], above(if is_sea(next) { 0.0 } else { z[next] }, fall_m));
        }
    }
}

impl Routing<'_> {
    /// Each cell that must drain to a given neighbour, with that.
    pub(crate) fn forced_links(&self) -> impl Iterator<Item = [usize; 2]> {
        self.steering.into_iter().flat_map(Steering::links)
    }

    /// The ground as the water is to see it. Forced links then fall, and so close no ring.
    pub(crate) fn steered<'a>(
        &self,
        lattice: &impl Topology,
        heights: &'a Raster,
    ) -> Cow<'a, Raster> {
        let Some(steering) = self.steering else { return Cow::Borrowed(heights) };
        let mut seen = heights.clone();
        steering.shunned.iter().for_each(|&cell| seen.values[cell] += MOUND_M);
        steering.carve(&mut seen.values, lattice.spacing_m(), self.sea);
        Cow::Owned(seen)
    }
}
