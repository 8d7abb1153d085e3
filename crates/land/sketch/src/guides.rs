//! Holds a simulation to a drawing, on that simulation's own lattice.

use crate::coast::{on_its_side, relief};
use crate::strokes::{Stroke, Touch};
use crate::{Drawing, FlatSite, courses};
use landwright_core::Raster;
use landwright_core::maths::{lerp, min, smoothstep};
use landwright_formats::FeatureKind;
use landwright_terrain::Topology;
use landwright_terrain::flow::{Routing, Steering};

/// Water keeps this many spacings from a site, which leaves room for a river's bends and banks.
const SHUNNED_SPACINGS: f64 = 1.5;

/// The land within this many spacings of a site rises or sinks toward a height that is given for it.
const SETTING_SPACINGS: f64 = 10.0;

/// A drawing on one lattice.
pub struct Guides {
    pub(crate) steering: Steering,
    pub is_sea: Vec<bool>,
    inland_m: Option<Vec<f32>>,
    pulls: Vec<Pull>,
    pads: Vec<Pad>,
    spacing_m: f64,
}

/// Moves an area by how far the ground at some cells lies from where it should.
struct Pull {
    /// Along a line: a cell, and its height or NaN.
    gauges: Vec<(usize, f32)>,
    /// Each is averaged with this many on both sides, so that a crest keeps its peaks and passes.
    span: usize,
    touches: Vec<Touch>,
    only_lowers: bool,
    /// Whether the line's own heights are a floor with no pit and no sill. A valley that leaves the
    /// world at that height has no fall by which to drain either.
    keeps_floor: bool,
}

/// The cells of a site with their shares, and its level.
struct Pad(Vec<(usize, f32)>, Option<f32>);

pub(crate) fn shunned(sites: &[FlatSite], lattice: &impl Topology) -> Vec<usize> {
    let limit_m = SHUNNED_SPACINGS * lattice.spacing_m();
    let is_near = |&cell: &usize| {
        sites.iter().any(|site| site.outside_m(lattice.position_m(cell), limit_m) < limit_m)
    };
    (0..if sites.is_empty() { 0 } else { lattice.cells() }).filter(is_near).collect()
}

impl Guides {
    /// Gives `ground` the drawing's coast and sites. `sea` then finds its sea.
    pub fn new(
        drawing: &Drawing,
        lattice: &impl Topology,
        ground: &mut Raster,
        sea: impl FnOnce(&Raster) -> Vec<bool>,
    ) -> Self {
        let inland_m = drawing.inland_m(lattice);
        let pads =
            drawing.sites.iter().map(|site| Pad(site.cells(lattice), site.height_m)).collect();
        let mut guides = Self {
            steering: Steering::default(),
            is_sea: Vec::new(),
            inland_m,
            pulls: Vec::new(),
            pads,
            spacing_m: lattice.spacing_m(),
        };
        guides.impose(&mut ground.values);
        guides.is_sea = sea(ground);
        guides.steering.shunned = shunned(&drawing.sites, lattice);
        let is_outlet =
            |cell: usize| guides.is_sea[cell] || lattice.is_outlet(&ground.values, cell);
        courses::lay(&drawing.rivers, lattice, is_outlet, &mut guides.steering);

        let of_sites = drawing
            .sites
            .iter()
            .zip(&guides.pads)
            .filter_map(|(site, pad)| Pull::of_site(site, pad, lattice));
        guides.pulls = drawing
            .strokes
            .iter()
            .map(|stroke| Pull::of_stroke(stroke, lattice))
            .chain(of_sites)
            .collect();
        for pull in &mut guides.pulls {
            pull.touches.retain(|touch| !guides.is_sea[touch.cell]);
            for touch in &mut pull.touches {
                touch.weight *= guides
                    .inland_m
                    .as_ref()
                    .map_or(1.0, |inland_m| relief(inland_m[touch.cell], guides.spacing_m as f32));
            }
        }
        guides
    }

    /// Leaves the edge of the data alone. Where a simulation neither lifts nor wears that, what brings
    /// the land back to the drawing would add up there, step after step.
    pub fn spare_the_edge(&mut self, lattice: &impl Topology, z: &[f32]) {
        for pull in &mut self.pulls {
            pull.touches.retain(|touch| !lattice.is_outlet(z, touch.cell));
        }
    }

    /// `None` if water is free to find its own way.
    pub fn steering(&self) -> Option<&Steering> {
        Some(&self.steering).filter(|steering| steering.channels.len() + steering.shunned.len() > 0)
    }

    /// To its sea, and by its channels.
    pub fn routing(&self) -> Routing<'_> {
        let sea = self.is_sea.contains(&true).then_some(&self.is_sea[..]);
        Routing { sea, steering: self.steering(), ..Routing::default() }
    }

    /// The height of each site on this ground.
    pub fn levels_m(&self, z: &[f32]) -> Vec<f32> {
        self.pads.iter().map(|pad| pad.level_m(z)).collect()
    }

    /// Brings eroded ground back to the drawing, while keeping its detail.
    pub fn impose(&self, z: &mut [f32]) {
        for pull in &self.pulls {
            pull.apply(z, &self.is_sea);
        }
        for (z, &inland_m) in z.iter_mut().zip(self.inland_m.iter().flatten()) {
            *z = on_its_side(*z, inland_m);
        }
        for (Pad(cells, _), level_m) in self.pads.iter().zip(self.levels_m(z)) {
            for &(cell, share) in cells {
                z[cell] = lerp(level_m, z[cell], 1.0 - share);
            }
        }
        self.steering.carve(z, self.spacing_m, Some(&self.is_sea));
    }
}

impl Pad {
    /// Its given height, or else the mean of its ground, but above the sea if any of that is.
    fn level_m(&self, z: &[f32]) -> f32 {
        const ASHORE_M: f32 = 2.0;
        let known = || self.0.iter().filter(|&&(cell, _)| !z[cell].is_nan());
        let weight: f64 = known().map(|&(_, share)| f64::from(share)).sum();
        let mean = (known().map(|&(cell, share)| f64::from(z[cell] * share)).sum::<f64>()
            / weight.max(1e-9)) as f32;
        let is_ashore = known().any(|&(cell, _)| z[cell] > 0.0);
        self.1.unwrap_or(if is_ashore && mean < ASHORE_M { ASHORE_M } else { mean })
    }
}

impl Pull {
    fn of_stroke(stroke: &Stroke, lattice: &impl Topology) -> Self {
        let cells = stroke.line.iter().map(|&point| lattice.cell_at(point));
        Self {
            gauges: cells.zip(stroke.targets_m.iter().copied()).collect(),
            span: ((0.3 * stroke.points_a_radius) as usize).min(stroke.line.len()),
            touches: stroke.touches(lattice),
            only_lowers: stroke.kind == FeatureKind::Valley,
            keeps_floor: stroke.is_open,
        }
    }

    /// Spares a site of a given height from ending on a tower or in a pit.
    fn of_site(
        site: &FlatSite,
        Pad(cells, height_m): &Pad,
        lattice: &impl Topology,
    ) -> Option<Self> {
        let (height_m, reach_m) = ((*height_m)?, SETTING_SPACINGS * lattice.spacing_m());
        let gauges: Vec<_> = cells
            .iter()
            .filter(|(_, share)| *share < 0.5)
            .map(|&(cell, _)| (cell, height_m))
            .collect();
        let touch = |cell: usize| {
            let away = (site.outside_m(lattice.position_m(cell), reach_m) / reach_m) as f32;
            let weight = smoothstep(1.0, 0.0, away);
            (away < 1.0).then_some(Touch { cell, along: 0.0, weight, is_on_line: false })
        };
        let touches = (0..lattice.cells()).filter_map(touch).collect();
        (!gauges.is_empty()).then_some(Self {
            span: gauges.len(),
            gauges,
            touches,
            only_lowers: false,
            keeps_floor: false,
        })
    }

    fn apply(&self, z: &mut [f32], is_sea: &[bool]) {
        // Running totals of the shortfalls and of their count.
        let mut totals = vec![(0.0, 0.0)];
        for &(cell, height_m) in &self.gauges {
            let ((sum, count), short_m) = (totals[totals.len() - 1], f64::from(height_m - z[cell]));
            totals.push(if short_m.is_nan() || is_sea[cell] {
                (sum, count)
            } else {
                (sum + short_m, count + 1.0)
            });
        }
        let last = self.gauges.len() - 1;
        let mean = |index: usize| {
            let from = totals[index.saturating_sub(self.span)];
            let to = totals[(index + self.span).min(last) + 1];
            let short_m = ((to.0 - from.0) / f64::max(to.1 - from.1, 1.0)) as f32;
            if self.only_lowers { min(short_m, 0.0) } else { short_m }
        };
        for &Touch { cell, along, weight, is_on_line } in &self.touches {
            let index = along as usize;
            let ends = [index.min(last), (index + 1).min(last)];
            let mut move_m = weight * lerp(mean(ends[0]), mean(ends[1]), along - index as f32);
            if self.keeps_floor {
                let floor_m = self.gauges[ends[0]].1.min(self.gauges[ends[1]].1);
                let to_floor_m = min(floor_m - z[cell], 0.0);
                if is_on_line && !floor_m.is_nan() || to_floor_m > move_m {
                    move_m = to_floor_m;
                }
            }
            // Land is never sunk into the sea.
            z[cell] += if z[cell] > 0.0 { move_m.max(-0.9 * z[cell]) } else { move_m };
        }
    }
}
