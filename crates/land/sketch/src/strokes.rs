//! Ridges, valleys and brush strokes: lines that move the ground around them.

use crate::DrawingArea;
use landwright_core::maths::{lerp, max, min, smoothstep};
use landwright_core::{Point, hash};
use landwright_formats::{Feature, FeatureKind};
use landwright_geometry::line::{Pieces, densified, distance, length};
use landwright_terrain::Topology;
use rayon::prelude::*;

/// For a stroke that names none: its width in cells, and a ridge's or a brush's rise over its width.
const RIDGE: (f32, f32) = (20.0, 0.16);
const OTHER: (f32, f32) = (10.0, 0.05);

/// A valley that names no height keeps this share of the ground's.
const VALLEY_FLOOR: f32 = 0.25;

/// The share of a ridge's rise that a pass may lack.
const DEEPEST_PASS: f32 = 0.4;

/// The cells within this many spacings of a line follow it without a gap.
const ON_LINE_SPACINGS: f64 = 0.75;

pub(crate) struct Stroke {
    pub kind: FeatureKind,
    /// At most a cell apart.
    pub line: Vec<Point>,
    /// Whether it is a valley that runs out of the world.
    pub is_open: bool,
    radius_m: f32,
    pub points_a_radius: f32,
    seed: u64,
    height_m: Option<f32>,
    profile_m: Vec<f32>,
    /// The drawn ground at each point, or NaN where nothing is asked of it.
    pub targets_m: Vec<f32>,
}

/// A cell within a stroke.
pub(crate) struct Touch {
    pub cell: usize,
    /// The nearest place on the line, counted in its points.
    pub along: f32,
    /// 1 on the line, and 0 at the stroke's edge.
    pub weight: f32,
    pub is_on_line: bool,
}

impl Stroke {
    pub fn new(feature: &Feature, sheet: DrawingArea, seed: u64) -> Self {
        let cell_m = sheet.grid.spacing_m();
        let usual = if feature.kind == FeatureKind::Ridge { RIDGE } else { OTHER };
        let radius_m =
            0.5 * max(feature.width_m.unwrap_or(usual.0 * cell_m as f32), 2.0 * cell_m as f32);
        let mut points = feature.points_m.clone();
        let mut is_open = false;
        if feature.kind == FeatureKind::Valley {
            // Either end may be the mouth.
            for _ in 0..2 {
                points.extend(sheet.exit(&points, radius_m.into()));
                is_open |= points.last().is_some_and(|&end| sheet.is_on_edge(end));
                points.reverse();
            }
        }
        let line = densified(&points, cell_m);
        let points_a_radius = radius_m * (line.len() as f64 / (length(&line) + cell_m)) as f32;
        Self {
            kind: feature.kind,
            line,
            is_open,
            points_a_radius,
            seed: hash::salted(seed, &feature.name),
            radius_m,
            height_m: feature.height_m,
            profile_m: feature.profile_m.clone(),
            targets_m: Vec::new(),
        }
    }

    pub fn touches(&self, lattice: &impl Topology) -> Vec<Touch> {
        let pieces = Pieces::of_line(&self.line);
        let touch = |cell: usize| {
            let point = Some(lattice.position_m(cell))
                .filter(|&point| pieces.is_near(point, self.radius_m.into()))?;
            let nearest = pieces.nearest(point);
            let near = 1.0 - nearest.distance as f32 / self.radius_m;
            let [from, to] = [nearest.piece, (nearest.piece + 1) % self.line.len()]
                .map(|index| self.line[index]);
            let along = nearest.piece as f32
                + (distance(from, nearest.point) / (distance(from, to) + 1e-9)) as f32;
            // A ridge has a sharp crest and a spreading foot.
            let weight = if self.kind == FeatureKind::Ridge {
                near * near.sqrt()
            } else {
                smoothstep(0.0, 1.0, near)
            };
            let is_on_line = nearest.distance <= ON_LINE_SPACINGS * lattice.spacing_m();
            (near > 0.0).then_some(Touch { cell, along, weight, is_on_line })
        };
        (0..lattice.cells()).into_par_iter().filter_map(touch).collect()
    }

    /// 1 on a ridge's summits, and less in the passes between them.
    fn summits(&self, along: f32) -> f32 {
        let place = along / self.points_a_radius.max(2.0) * 2.0;
        let draw = |knot: u64| hash::unit(hash::derive(self.seed, knot));
        let level = |knot: u64| {
            1.0 - draw(knot)
                * if knot.is_multiple_of(2) { 0.3 * DEEPEST_PASS } else { DEEPEST_PASS }
        };
        lerp(level(place as u64), level(place as u64 + 1), smoothstep(0.0, 1.0, place.fract()))
    }

    /// Where the stroke, at its full weight, takes ground of height `z`. `lowest_m` is that of all the land.
    pub fn moved(&self, z: f32, along: f32, lowest_m: f32) -> f32 {
        if let Some(last) = self.profile_m.len().checked_sub(1) {
            let place = along / max(self.line.len() as f32 - 1.0, 1.0) * last as f32;
            let [before, after] =
                [0, 1].map(|step| self.profile_m[(place as usize + step).min(last)]);
            let height_m = lerp(before, after, place.fract());
            return if self.kind == FeatureKind::Ridge {
                max(z, height_m)
            } else {
                min(z, height_m)
            };
        }
        match self.kind {
            FeatureKind::Ridge => {
                let points = self.line.len() as f32 - 1.0;
                let taper = if points > 0.0 {
                    lerp(0.6, 1.0, smoothstep(0.0, 0.25 * points, min(along, points - along)))
                } else {
                    1.0
                };
                z + taper
                    * self.summits(along)
                    * self
                        .height_m
                        .map_or(2.0 * RIDGE.1 * self.radius_m, |crest_m| max(0.0, crest_m - z))
            }
            FeatureKind::Valley => min(z, self.height_m.unwrap_or(lerp(lowest_m, z, VALLEY_FLOOR))),
            _ => z + self.height_m.unwrap_or(2.0 * OTHER.1 * self.radius_m),
        }
    }
}
