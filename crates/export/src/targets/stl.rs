//! A closed solid for a 3D printer.

use super::model::describe;
use super::{Job, Settings};
use crate::Sources;
use crate::manifest::{Account, typed, values};
use crate::session::Session;
use crate::targets::model::Meshed;
use crate::tiling::{Planned, refuse};
use landwright_core::{Grid, Result};
use landwright_field::StretchedGrid;
use landwright_formats::model::axes::{Axes, PRINTER};
use landwright_formats::model::write_stl;
use landwright_geometry::terrain_mesh::Sample;
use landwright_graph::Frame;
use landwright_values::params;
use serde_json::json;

const FILE: &str = "terrain.stl";

/// Gentle land is exaggerated until its relief is about this share of its width.
const LEAST_RELIEF: f64 = 0.06;

params! {
    /// `[export.stl]`
    pub struct Stl {
        meshed: Meshed,
        /// From west to east.
        width: f64 = 150 => unit("mm") hard(1, 1e5),
        /// The thickness under the lowest place.
        base: f64 = 3 => unit("mm") hard(0.1, 1e4),
        /// Multiplies heights. Left out, it is the whole number that makes the relief easy to see.
        exaggeration: Option<f64> => usual(1, 5) hard(1e-3, 1e4),
        /// Whether the top is that of the water, and not of the ground beneath.
        water: bool = true,
    }
}

struct Solid(Stl, Grid);

impl Settings for Stl {
    fn plan(self, view: &Grid, _: &Frame) -> Planned<Box<dyn Job>> {
        if self.meshed.meshing.levels > 1 {
            let help = "leave `levels` out".into();
            return refuse("levels", "a solid has one level of detail".into(), help);
        }
        let grid = self.meshed.grid(view)?;
        Ok(Box::new(Solid(self, grid)))
    }
}

impl Job for Solid {
    fn samples(&self) -> u64 {
        self.1.rect.area() as u64
    }

    fn files(&self, _: &Sources) -> Vec<String> {
        vec![FILE.into()]
    }

    fn write(&self, session: &Session) -> Result<Account> {
        let Self(settings, grid) = self;
        let top = session.land.height()?
            + if settings.water { session.land.water()?.depth().clone() } else { 0.0.into() };
        let mesh = settings.meshed.meshing.run(&top, grid, &session.engine, session.name)?;
        let [low, high] = StretchedGrid::of(*grid).corners_m();
        let axes = Axes {
            toward: PRINTER,
            origin_m: low,
            units_per_metre: settings.width / (high[0] - low[0]),
        };
        let [lowest_m, highest_m] =
            <[f32; 2]>::from(mesh.heights_m.range().unwrap_or_default()).map(f64::from);
        let fitting = LEAST_RELIEF * (high[0] - low[0]) / (highest_m - lowest_m);
        let exaggeration = settings.exaggeration.unwrap_or(if fitting.is_finite() {
            fitting.round().clamp(1.0, 1e4)
        } else {
            1.0
        });
        let rise_mm = |height_m: f64| {
            settings.base + (height_m - lowest_m) * exaggeration * axes.units_per_metre
        };
        let vertex = |sample: Sample| {
            let position_m = mesh.position_m(sample);
            let [x, y, _] = axes.point(position_m);
            [x, y, rise_mm(position_m[2])].map(|at| at as f32)
        };

        let patches = mesh.chunks.iter().map(|chunk| &chunk.levels[0]);
        let faces = patches.flat_map(|patch| {
            patch
                .triangles
                .iter()
                .map(|corners| corners.map(|corner| patch.samples[corner as usize]))
        });
        let ends = [grid.rect.width, grid.rect.height].map(|count| [0, count as i32 - 1]);
        let is_outer = |[a, b]: &[Sample; 2]| {
            (0..2).any(|axis| a[axis] == b[axis] && ends[axis].contains(&a[axis]))
        };
        let [width_mm, depth_mm, _] = axes.point([high[0], high[1], 0.0]);
        let middle = [0.5 * width_mm as f32, 0.5 * depth_mm as f32, 0.0];
        // Each side of the rim has a wall below it, and a slice of the floor.
        let below =
            faces.clone().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).filter(is_outer).flat_map(
                |side| {
                    let [a, b] = side.map(vertex);
                    let [under_a, under_b] = [a, b].map(|[x, y, _]| [x, y, 0.0]);
                    [[a, under_a, under_b], [a, under_b, b], [under_a, middle, under_b]]
                },
            );
        let triangles = faces.map(|corners| corners.map(vertex)).chain(below);
        session.write(FILE, |out| write_stl(out, triangles.clone()))?;

        let size_mm = [width_mm, depth_mm, rise_mm(highest_m)];
        Ok(Account {
            facts: json!({ "axes": axes.describe(), "size_mm": size_mm, "base_mm": settings.base, "lowest_m": lowest_m, "exaggeration": exaggeration, "mesh": describe(&mesh) }),
            dialog: "A slicer: import terrain.stl at 100%",
            values: values![
                "Unit" => "millimetres",
                "Size" => typed(&size_mm.map(|mm| (mm * 100.0).round() / 100.0)),
                "Scale" => format!("1 : {:.0}", 1000.0 / axes.units_per_metre),
                "Heights" => format!("{exaggeration} times that"),
            ],
            notes: vec!["The solid is closed and has a flat base, with x east, y north and z up. It needs no supports.".into()],
        })
    }
}
