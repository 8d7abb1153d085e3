//! Brings a layer's coordinates into the world, from whichever system they are in.

use crate::{Chart, Feature, System};
use landwright_core::{Crs, Error, Place, Point, Result, bounds};

/// Numbers that span less of the world than this as metres are tried as degrees.
const LEAST_SPAN: f64 = 0.01;

/// The world that a layer is drawn on.
pub struct TargetMap<'a> {
    pub place: &'a Place,
    /// Its south-west and north-east corners.
    pub bounds_m: [Point; 2],
}

impl TargetMap<'_> {
    fn meets(&self, points_m: impl Iterator<Item = Point>) -> bool {
        let ([low, high], [first, last]) = (bounds(points_m), self.bounds_m);
        (0..2).all(|axis| low[axis] <= last[axis] && high[axis] >= first[axis])
    }

    /// A GIS shows an invented world at 0° N 0° E, on the plate carrée.
    fn chart(&self) -> Option<Chart> {
        let plate = System::Projected { crs: Crs::Epsg(32662), units_per_metre: 1.0 };
        if *self.place == Place::default() {
            Chart::of(&plate)
        } else {
            Chart::of_place(self.place)
        }
    }

    /// The system of a layer with these coordinates, unless it is the world's own.
    fn foreign_system(&self, features: &[Feature], named: Option<&str>) -> Result<Option<Chart>> {
        let points = || features.iter().flat_map(|feature| feature.points_m.iter().copied());
        let ([low, high], own) = (bounds(points()), System::of(self.place));
        let could_be_degrees =
            low[0] >= -360.0 && high[0] <= 360.0 && low[1] >= -90.0 && high[1] <= 90.0;
        let Some(chart) = self.chart() else { return Ok(None) };
        match named.map(|name| (name, System::named(name))) {
            Some((_, Some(system @ System::Degrees(_))))
                if could_be_degrees && self.place.crs != Place::default().crs =>
            {
                Ok(Chart::of(&system))
            }
            // A layer over an invented world is often saved with whatever system the program had at hand.
            Some((name, Some(system @ System::Projected { .. })))
                if system != own && self.place.crs != Place::default().crs =>
            {
                let unknown = || {
                    let help = "save it in longitude and latitude, as EPSG:4326";
                    Error::input(format!("its system, {name}, is not known"), help)
                };
                Chart::of(&system).ok_or_else(unknown).map(Some)
            }
            _ => {
                let span_m = (high[0] - low[0]).max(high[1] - low[1]) / self.place.units_per_metre;
                let fits_as_it_is = self.meets(points().map(|at| self.place.unproject(at)))
                    && span_m >= LEAST_SPAN * (self.bounds_m[1][0] - self.bounds_m[0][0]);
                let is_in_degrees = could_be_degrees
                    && !fits_as_it_is
                    && self.meets(points().map(|at| self.place.unproject(chart.project(at))));
                Ok(Chart::of(&System::WGS84).filter(|_| is_in_degrees))
            }
        }
    }

    /// Turns the features' points into metres, and leaves out those that miss the world. `named` is the layer's `crs`.
    pub(super) fn place(
        &self,
        features: &mut Vec<Feature>,
        named: Option<&str>,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let charts = self.foreign_system(features, named)?.zip(self.chart());
        let in_world = |at: Point| {
            let own = charts
                .as_ref()
                .map_or(Some(at), |(from, to)| Some(to.project(from.unproject(at)?)))?;
            Some(self.place.unproject(own))
                .filter(|at| at.iter().all(|at| at.abs() <= Feature::FURTHEST_M))
        };
        let (count, first) = (features.len(), features.first().cloned());
        features.retain_mut(|feature| {
            feature.points_m = feature
                .points_m
                .iter()
                .map(|&at| in_world(at))
                .collect::<Option<_>>()
                .unwrap_or_default();
            self.meets(feature.points_m.iter().copied())
        });
        if let Some(first) = first.filter(|_| features.is_empty()) {
            let [[west, south], [east, north]] =
                self.bounds_m.map(|corner| self.place.project(corner));
            let degrees = if Chart::of_place(self.place).is_some() {
                ", or longitude and latitude"
            } else {
                ""
            };
            let help = format!(
                "write the coordinates of height.tif, from ({west:.0}, {south:.0}) to ({east:.0}, {north:.0}){degrees}"
            );
            return Err(first.refused("lies outside the world", help));
        }
        if features.len() < count {
            notes.push(format!(
                "left out {} of the file's lines, which lie outside the world",
                count - features.len()
            ));
        }
        Ok(())
    }
}
