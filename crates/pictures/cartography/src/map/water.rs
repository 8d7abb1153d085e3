//! Seas, lakes and rivers.

use super::Style;
use super::page::Page;
use crate::lines::tapered;
use crate::svg::Trace;
use landwright_core::{Attribute, Point, Raster};
use landwright_geometry::line::{area_and_centroid, distance, length};
use landwright_society::SurfaceKind;
use landwright_terrain::distance::{signed_with_gaps, to_marked};
use landwright_terrain::rivers::{INTO, clip};
use std::collections::BTreeSet;

/// A shorter river is left out, unless another joins it.
const SHORTEST: f64 = 22.0;

pub struct River {
    /// That of the whole, of which this may be a part.
    pub id: u64,
    pub line: Vec<Point>,
    widths: Vec<f64>,
}

pub struct MapWater {
    shores: Vec<Vec<Point>>,
    pub rivers: Vec<River>,
    streams: Vec<Vec<Point>>,
    /// From the nearest land, in page units.
    pub offshore: Raster,
}

impl MapWater {
    pub fn trace(page: &Page) -> Self {
        let samples = &page.terrain.samples;
        let mut wet = page.raster(|at| f32::from(page.surfaces[at] != SurfaceKind::Land));
        if page.surfaces.contains(&SurfaceKind::Outside) {
            // No coast runs along the edge of the data.
            let is_wet = |&surface| {
                (surface != SurfaceKind::Outside).then_some(surface != SurfaceKind::Land)
            };
            let is_wet = Vec::from_iter(page.surfaces.iter().map(is_wet));
            let ashore = signed_with_gaps(wet.width, wet.height, &is_wet, f32::INFINITY);
            wet = page.raster(|at| f32::from(ashore.values[at] < 0.0));
        }
        let wet = page.blurred(&wet, 0.65 * page.sample_width());
        let mut shores = page.rings(&wet, 0.5);
        shores.retain(|ring| area_and_centroid(ring).0.abs() > 5.0);
        let is_land: Vec<bool> = wet.values.iter().map(|&wet| wet <= 0.5).collect();
        let cells = to_marked(wet.width, wet.height, &is_land);
        let offshore = page.blurred(
            &page.raster(|at| (cells.values[at] * page.sample_width() as f32).min(1e3)),
            1.6,
        );

        let rivers = clip(&samples.rivers, &samples.grid).0;
        let joined: BTreeSet<u64> = rivers
            .iter()
            .filter_map(|river| match river.attribute(INTO)? {
                &Attribute::Integer(id) => Some(id as u64),
                _ => None,
            })
            .collect();
        let widest_m = rivers
            .iter()
            .flat_map(|river| &river.vertices)
            .map(|vertex| f64::from(vertex.width_m))
            .fold(1e-3, f64::max);
        let river = |river: &landwright_core::Path| {
            let (mut line, mut widths, mut run) = (Vec::new(), Vec::new(), 0.0);
            for (index, vertex) in river.vertices.iter().enumerate() {
                let (at, width_m) = (page.point(vertex.position_m), f64::from(vertex.width_m));
                let step = line.last().map_or(f64::INFINITY, |&last| distance(last, at));
                if step > 1.2 || index + 1 == river.vertices.len() {
                    run += if line.is_empty() { 0.0 } else { step };
                    // A spring starts from nothing, and a river that comes from a lake or the edge does not.
                    let share = width_m / widest_m;
                    let grown = (0.3 + run / 40.0 + 3.0 * width_m / widest_m).min(1.0);
                    widths.push(
                        (grown * (0.35 + 2.7 * share.sqrt() * share.sqrt().sqrt()))
                            .max(width_m * page.units_per_metre),
                    );
                    line.push(at);
                }
            }
            let is_shown =
                length(&line) > SHORTEST || joined.contains(&river.id) || widths[0] > 1.2;
            is_shown.then_some(River { id: river.id & ((1 << 40) - 1), line, widths })
        };
        let streams = if page.is_regional { super::streams::trace(page) } else { Vec::new() };
        Self { shores, streams, rivers: rivers.iter().filter_map(river).collect(), offshore }
    }

    /// Each with how much a label minds crossing it.
    pub fn lines(&self) -> impl Iterator<Item = (&[Point], u8)> {
        self.shores
            .iter()
            .map(|ring| (&ring[..], 3))
            .chain(self.rivers.iter().map(|river| (&river.line[..], 2)))
    }

    pub fn draw(&self, page: &Page) -> String {
        let (theme, style, mut out) = (page.theme, page.design.style, String::new());
        let outlines: Vec<Vec<Point>> = self
            .rivers
            .iter()
            .map(|river| tapered(&river.line, |index| river.widths[index]))
            .collect();
        Trace::of_lines(&self.streams).stroke(
            &mut out,
            theme.river,
            0.5,
            r#"stroke-opacity="0.8""#,
        );
        Trace::of_rings(&outlines).fill(&mut out, theme.river);
        let shores = Trace::of_rings(&self.shores);
        shores.fill(&mut out, theme.shallows);
        // The colour deepens in many faint steps.
        for (step, reach) in [2.5, 5.0, 8.0, 12.0, 17.0, 23.0, 31.0, 42.0].into_iter().enumerate() {
            let opacity = 1.0 / (8 - step) as f64;
            Trace::of_rings(&page.rings(&self.offshore, reach)).paint(
                &mut out,
                format_args!(r#"fill="{}" fill-opacity="{opacity:.2}""#, theme.sea),
            );
        }
        let (ripples, width): (&[f32], f64) = match style {
            Style::Engraved => (&[2.0, 3.9, 6.2, 9.0, 12.4, 16.6, 21.8, 28.0, 36.0], 0.5),
            Style::Fantasy => (&[4.0, 9.5, 17.0], 0.7),
            Style::Political => (&[], 0.0),
        };
        for (index, &reach) in ripples.iter().enumerate() {
            let fade = 1.0 - index as f64 / (ripples.len() as f64 + 0.5);
            let dashes = if style == Style::Fantasy && index > 0 {
                r#"stroke-dasharray="46 5 19 8 70 4 9 6""#
            } else {
                ""
            };
            let opacity = fade * if style == Style::Fantasy { 0.45 } else { 0.85 };
            Trace::of_rings(&page.rings(&self.offshore, reach)).stroke(
                &mut out,
                theme.coast,
                width * (0.5 + 0.5 * fade),
                &format!(r#"stroke-opacity="{opacity:.2}" {dashes}"#),
            );
        }
        shores.stroke(&mut out, theme.coast, [1.5, 1.05, 0.9][style as usize], "");
        out
    }
}
