//! Reads a painted picture as features: areas by their outlines, and strokes by their middle lines.

use crate::palette::{LEGEND, Paint, Pixels};
use crate::tidy::SLIP;
use landwright_core::{Error, Grid, Location, Point, Raster, Result};
use landwright_formats::{Feature, FeatureKind};
use landwright_geometry::contours;
use landwright_geometry::line::{area_and_centroid, length, rounded};
use landwright_terrain::Topology;
use landwright_terrain::distance::to_marked;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// The pixels of a picture, in rows, stretched over a world.
pub struct Painting<'a> {
    pub name: &'a str,
    pub width: usize,
    pub pixels: &'a [[u8; 4]],
    pub extent_m: [f64; 2],
    /// Marks smaller than this are specks.
    pub cell_m: f64,
}

impl Painting<'_> {
    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// The pixels, as cells of 1 m.
    fn grid(&self) -> Grid {
        Grid::covering([self.width as f64, self.height() as f64], self.width)
    }

    fn pixel_m(&self) -> f64 {
        self.extent_m[0] / self.width as f64
    }

    /// Features are named by their kind and number, and their errors point at their first pixel.
    pub fn features(&self, notes: &mut Vec<String>) -> Result<Vec<Feature>> {
        let paints = Pixels { width: self.width, pixels: self.pixels }.paints(notes);
        let paints = paints.map_err(|error| error.at(Location::named(self.name)))?;
        let marks = |paint: Paint| paints.iter().map(|&own| own == paint).collect::<Vec<bool>>();
        let distances = |marks: &[bool]| to_marked(self.width, self.height(), marks).values;
        // Rivers and pencil lie on whichever of land and sea is nearer.
        let is_ground: Vec<bool> = paints
            .iter()
            .map(|paint| {
                !matches!(paint, Paint::Sea | Paint::Neutral | Paint::Of(FeatureKind::River))
            })
            .collect();
        let (to_sea, to_ground) = (distances(&marks(Paint::Sea)), distances(&is_ground));
        let is_land: Vec<bool> =
            to_ground.iter().zip(&to_sea).map(|(ground, sea)| ground <= sea).collect();

        let mut features = Vec::new();
        let mut add = |kind: FeatureKind, points: Vec<Point>, width: Option<f32>| {
            Feature::check_count(features.len() + 1)
                .map_err(|error| error.at(Location::named(self.name)))?;
            let number =
                1 + features.iter().rev().take_while(|other: &&Feature| other.kind == kind).count();
            let at = Location::named(format!(
                "{}, pixel {:.0}, {:.0}",
                self.name,
                points[0][0],
                self.height() as f64 - points[0][1]
            ));
            let scale = [self.pixel_m(), self.extent_m[1] / self.height() as f64];
            let points_m = points.iter().map(|at| [at[0] * scale[0], at[1] * scale[1]]).collect();
            let width_m = width.map(|pixels| pixels * self.pixel_m() as f32);
            features.push(Feature {
                width_m,
                ..Feature::new(format!("{kind} {number}"), kind, points_m, at)
            });
            Ok::<_, Error>(())
        };
        if is_land.contains(&false) {
            for ring in self.outlines(&is_land).into_iter().flatten() {
                add(FeatureKind::Coast, self.beyond_the_edge(ring), None)?;
            }
        }
        for mut rings in self.outlines(&marks(Paint::Of(FeatureKind::Site))) {
            add(FeatureKind::Site, rings.swap_remove(0), None)?;
        }
        for kind in
            [FeatureKind::Ridge, FeatureKind::Valley, FeatureKind::Brush, FeatureKind::River]
        {
            let marks = marks(Paint::Of(kind));
            if kind == FeatureKind::River {
                self.check_no_loop(&marks)?;
            }
            let depths = distances(&marks.iter().map(|mark| !mark).collect::<Vec<_>>());
            for (line, radius) in
                self.middle_lines(marks, &depths, (kind == FeatureKind::River).then_some(&to_sea))
            {
                // A stroke's foot lies further out than the paint, which shows its high ground.
                add(kind, line, (kind != FeatureKind::River).then_some(4.0 * radius))?;
            }
        }
        if features.is_empty() {
            notes.push(format!("the painting shows no feature: {LEGEND}"));
        }
        Ok(features)
    }

    /// The polygons of the marked pixels, without rings that are smaller than a cell.
    fn outlines(&self, marks: &[bool]) -> Vec<Vec<Vec<Point>>> {
        let samples = Raster::new(
            self.width,
            self.height(),
            marks.iter().map(|&mark| f32::from(mark)).collect(),
        );
        let side = (self.cell_m / self.pixel_m()).max(1.5);
        let is_large = |ring: &Vec<Point>| area_and_centroid(ring).0.abs() >= side * side;
        let mut polygons = contours::above(&samples, &self.grid(), 0.49);
        polygons.retain(|rings| is_large(&rings[0]));
        polygons.iter_mut().for_each(|rings| rings.retain(is_large));
        polygons
    }

    /// Land that the picture's edge cuts off has no coast there.
    fn beyond_the_edge(&self, ring: Vec<Point>) -> Vec<Point> {
        let sides = [self.width as f64, self.height() as f64];
        let moved = |at: f64, side: f64| {
            if at <= 0.0 {
                -side
            } else if at >= side {
                2.0 * side
            } else {
                at
            }
        };
        ring.into_iter().map(|at| [0, 1].map(|axis| moved(at[axis], sides[axis]))).collect()
    }

    /// A small loop is a slip of the hand, and the middle line takes the short way past it.
    fn check_no_loop(&self, marks: &[bool]) -> Result<()> {
        let large_hole = |mut rings: Vec<Vec<Point>>| {
            // The outline runs along both banks.
            let least = SLIP * 0.5 * length(&rings.remove(0));
            rings.into_iter().find(|hole| length(hole) > least)
        };
        let Some(hole) = self.outlines(marks).into_iter().find_map(large_hole) else {
            return Ok(());
        };
        let (_, [x, y]) = area_and_centroid(&hole);
        let message =
            format!("the painted river around pixel {x:.0}, {:.0} loops", self.height() as f64 - y);
        Err(Error::input(message, "water cannot run downhill in a ring; open the loop")
            .at(Location::named(self.name)))
    }

    /// The branches of each mark, from their tips inward, with their mean radius in pixels
    /// (Sato et al. 2000). A river's trunk ends where it is nearest the sea.
    fn middle_lines(
        &self,
        mut is_left: Vec<bool>,
        depths: &[f32],
        to_sea: Option<&Vec<f32>>,
    ) -> Vec<(Vec<Point>, f32)> {
        let (grid, mut lines) = (self.grid(), Vec::new());
        let depth = |cell: usize| depths[cell].min(self.width as f32);
        let least_pixels = (self.cell_m / self.pixel_m()) as f32 * 2.0;
        for first in 0..is_left.len() {
            if !is_left[first] {
                continue;
            }
            let reached = self.ways_from(first, depths);
            reached.keys().for_each(|&cell| is_left[cell] = false);
            // Blends of two colours can pass for a third, but only along a thin edge.
            let thickest = reached.keys().map(|&cell| depth(cell)).fold(0.0, f32::max);
            if to_sea.is_none() && thickest < 1.9 {
                continue;
            }
            let to_outlet = |cell: usize| {
                to_sea.map(|to_sea| {
                    if grid.is_edge(cell) {
                        to_sea[cell].min(least_pixels + thickest)
                    } else {
                        to_sea[cell]
                    }
                })
            };
            let mouth = reached
                .keys()
                .filter_map(|&cell| {
                    Some((to_outlet(cell).filter(|away| away.is_finite())?.to_bits(), cell))
                })
                .min();
            let furthest = reached.iter().map(|(&cell, way)| (way.length.to_bits(), cell)).max();
            let root = mouth.or(furthest).map_or(first, |(_, cell)| cell);
            let ways = self.ways_from(root, depths);
            let mut tips: Vec<usize> = ways.keys().copied().collect();
            tips.sort_by_key(|cell| Reverse(ways[cell].length.to_bits()));
            let mut is_traced = std::collections::BTreeSet::from([root]);
            let mut seen = std::collections::BTreeSet::new();
            for tip in tips {
                let mut way = vec![tip];
                while let Some(&cell) =
                    way.last().filter(|cell| !is_traced.contains(*cell) && !seen.contains(*cell))
                {
                    way.push(ways[&cell].toward);
                }
                let end = way[way.len() - 1];
                let is_trunk = seen.is_empty() && is_traced.len() == 1;
                // What a river's stroke overshoots the coast by is no branch of it.
                let is_ashore =
                    is_trunk || to_sea.is_none_or(|to_sea| to_sea[tip] > 2.0 * depth(end) + 1.0);
                let is_branch = is_traced.contains(&end)
                    && is_ashore
                    && ways[&tip].length - ways[&end].length
                        > (4.0 * depth(end)).max(least_pixels + 2.0);
                if is_branch || is_trunk && to_sea.is_none() {
                    let radius = way.iter().map(|&cell| depth(cell)).fold(0.0, f32::max);
                    let inner: Vec<usize> = way
                        .iter()
                        .copied()
                        .filter(|&cell| to_sea.is_some() || depth(cell) >= 0.6 * radius)
                        .collect();
                    let points: Vec<Point> = inner
                        .iter()
                        .step_by(3)
                        .chain(inner.last())
                        .map(|&cell| grid.position_m(cell))
                        .collect();
                    lines.push((rounded(&points, false), radius));
                    is_traced.extend(way);
                } else {
                    seen.extend(way);
                }
            }
        }
        lines
    }

    /// The cheapest way to `root` from each pixel of its mark. Pixels near the mark's edge cost more.
    fn ways_from(&self, root: usize, depths: &[f32]) -> BTreeMap<usize, Way> {
        let (grid, mut ways) = (self.grid(), BTreeMap::new());
        let mut queue = BinaryHeap::from([Reverse((0u32, root, root, 0u32))]);
        while let Some(Reverse((cost, cell, toward, length))) = queue.pop() {
            if ways.contains_key(&cell) {
                continue;
            }
            ways.insert(cell, Way { toward, length: f32::from_bits(length) });
            for (other, run) in grid
                .neighbours(cell)
                .filter(|(other, _)| depths[*other] > 0.0 && !ways.contains_key(other))
            {
                let cost = f32::from_bits(cost) + run / (depths[other] * depths[other]);
                queue.push(Reverse((
                    cost.to_bits(),
                    other,
                    cell,
                    (f32::from_bits(length) + run).to_bits(),
                )));
            }
        }
        ways
    }
}

/// A pixel's next step toward a root, and the length of the whole way.
struct Way {
    toward: usize,
    length: f32,
}
