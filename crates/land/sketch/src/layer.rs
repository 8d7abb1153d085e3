//! Makes a drawing of the lines in a file, which were often made for another purpose.

use crate::DrawingArea;
use landwright_core::Point;
use landwright_formats::{Feature, FeatureKind};
use landwright_geometry::line::{Pieces, area_and_centroid, distance, length};
use std::collections::BTreeMap;

/// A shore that ends within this share of the world from its edge is meant to reach it.
const EDGE_SHARE: f64 = 0.02;

/// Joins the pieces of a shore, closes one that runs from edge to edge, and leaves out what is smaller than a cell.
pub fn from_layer(
    features: Vec<Feature>,
    sheet: DrawingArea,
    notes: &mut Vec<String>,
) -> Vec<Feature> {
    let mut features = joined(features);
    // The middles of these lie on land.
    let is_inland =
        |feature: &&Feature| feature.kind != FeatureKind::Coast && !feature.points_m.is_empty();
    let inland = Vec::from_iter(
        features
            .iter()
            .filter(is_inland)
            .map(|feature| feature.points_m[(feature.points_m.len() - 1) / 2]),
    );
    for shore in features.iter_mut().filter(|feature| is_open_coast(feature)) {
        let Some([left, right]) = closed_along_the_edge(&shore.points_m, sheet) else { continue };
        let held = |ring: &[Point]| {
            let outline = Pieces::of_line(ring);
            inland.iter().filter(|&&at| outline.encloses(at)).count()
        };
        let (side, ring) =
            if held(&right) > held(&left) { ("right", right) } else { ("left", left) };
        notes.push(format!(
            "the coast `{}` runs from edge to edge; took the land to lie on its {side}",
            shore.name
        ));
        shore.points_m = ring;
    }
    let cell_m = sheet.grid.spacing_m();
    let is_sliver = |feature: &Feature| match feature.kind {
        FeatureKind::Coast => {
            feature.points_m.len() < 3
                || area_and_centroid(&feature.points_m).0.abs() < 0.1 * cell_m * cell_m
                || length(&feature.points_m) < cell_m
        }
        FeatureKind::River => length(&feature.points_m) < cell_m,
        _ => false,
    };
    let count = features.iter().filter(|feature| is_sliver(feature)).count();
    // If all are, the unit is wrong, and the checks will say so.
    if count > 0 && count < features.len() {
        features.retain(|feature| !is_sliver(feature));
        notes.push(format!("skipped {count} of the file's coasts and rivers, which are smaller than a cell of {cell_m:.0} m"));
    }
    features
}

fn is_open_coast(feature: &Feature) -> bool {
    feature.kind == FeatureKind::Coast && feature.points_m.first() != feature.points_m.last()
}

/// With the open coasts that share an end made into one.
fn joined(features: Vec<Feature>) -> Vec<Feature> {
    let key = |at: Point| at.map(f64::to_bits);
    let mut ends = BTreeMap::<_, Vec<usize>>::new();
    for (index, Feature { points_m, .. }) in
        features.iter().enumerate().filter(|(_, feature)| is_open_coast(feature))
    {
        [points_m[0], points_m[points_m.len() - 1]]
            .into_iter()
            .for_each(|end| ends.entry(key(end)).or_default().push(index));
    }
    let (mut waiting, mut whole) = (Vec::from_iter(features.into_iter().map(Some)), Vec::new());
    for index in 0..waiting.len() {
        let Some(mut feature) = waiting[index].take() else { continue };
        for _ in 0..2 {
            while is_open_coast(&feature) {
                let end = feature.points_m[feature.points_m.len() - 1];
                let others = ends.entry(key(end)).or_default();
                let Some(next) =
                    std::iter::from_fn(|| others.pop()).find_map(|other| waiting[other].take())
                else {
                    break;
                };
                let mut points = next.points_m;
                if points[0] != end {
                    points.reverse();
                }
                feature.points_m.extend(&points[1..]);
            }
            feature.points_m.reverse();
        }
        whole.push(feature);
    }
    whole
}

/// The rings that hold what lies to the left of a shore and to its right, if its ends reach different edges of the world.
fn closed_along_the_edge(shore: &[Point], sheet: DrawingArea) -> Option<[Vec<Point>; 2]> {
    let extent_m = sheet.extent_m;
    // Edges are numbered anticlockwise from the south, and each corner as the edge that ends there.
    let edge_of = |[x, y]: Point| {
        let within =
            [y / extent_m[1], 1.0 - x / extent_m[0], 1.0 - y / extent_m[1], x / extent_m[0]];
        (0..4)
            .min_by(|&a, &b| within[a].total_cmp(&within[b]))
            .filter(|&edge| within[edge] < EDGE_SHARE)
    };
    let (first, last) = (shore[0], shore[shore.len() - 1]);
    let (start, end) = (edge_of(first)?, edge_of(last)?);
    if start == end || distance(first, last) < EDGE_SHARE * extent_m[0] {
        return None;
    }
    // The frame lies clear of the shore and of any margin, so that it makes no coast of its own.
    let [low, high] = [f64::min, f64::max].map(|outer: fn(f64, f64) -> f64| {
        let all = shore.iter().copied().chain(sheet.grid.bounds_m());
        let bound = all.fold(first, |bound, at| [0, 1].map(|axis| outer(bound[axis], at[axis])));
        [0, 1].map(|axis| bound[axis] + outer(-extent_m[axis], extent_m[axis]))
    });
    let corners = [[high[0], low[1]], high, [low[0], high[1]], low];
    let onto =
        |[x, y]: Point, edge: usize| [[x, low[1]], [high[0], y], [x, high[1]], [low[0], y]][edge];
    let ring = |between: Vec<usize>| {
        let frame = [onto(last, end)]
            .into_iter()
            .chain(between.into_iter().map(|corner| corners[corner % 4]))
            .chain([onto(first, start), first]);
        Vec::from_iter(shore.iter().copied().chain(frame))
    };
    let anticlockwise = (start + 4 - end) % 4;
    Some([
        ring((end..end + anticlockwise).collect()),
        ring((end + anticlockwise..end + 4).rev().collect()),
    ])
}
