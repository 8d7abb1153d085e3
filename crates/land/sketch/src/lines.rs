//! Checks each feature's line by itself, and gives it the finish that the user asked for.

use crate::{show, tidy};
use landwright_core::{Grid, Point, Result, edges};
use landwright_formats::{Feature, FeatureKind};
use landwright_geometry::line::{Pieces, between, densified, length, rounded, simplified};
use landwright_geometry::roughen::Roughening;

/// All lines together may be this many cells long.
const LONGEST_CELLS: f64 = 1e6;

/// The widest bay that a coast is given, in cells.
const BAY_CELLS: f64 = 14.0;

/// How lines are finished.
pub struct Hand {
    /// Whether corners are cut.
    pub is_smooth: bool,
    pub roughness: f32,
    /// From 0 to 1: how far coasts leave their lines, in bays and capes.
    pub bays: f32,
    /// Whether coasts add to the land that is there.
    pub adds_land: bool,
    pub seed: u64,
}

/// Whether its points enclose an area.
pub(crate) fn is_ring(feature: &Feature) -> bool {
    feature.kind == FeatureKind::Coast
        || feature.kind == FeatureKind::Site && feature.points_m.len() > 2
}

/// Works on each feature. An optional one that fails is left out.
fn each(
    features: &mut Vec<Feature>,
    mut work: impl FnMut(&mut Feature) -> Result<()>,
) -> Result<()> {
    for mut feature in std::mem::take(features) {
        match work(&mut feature) {
            Err(_) if feature.is_optional => {}
            outcome => outcome.map(|()| features.push(feature))?,
        }
    }
    Ok(())
}

/// Leaves each ring with its first point repeated at its end.
pub(crate) fn prepare(features: &mut Vec<Feature>, grid: &Grid, hand: &Hand) -> Result<()> {
    each(features, |feature| {
        feature.points_m.dedup();
        if is_ring(feature)
            && feature.points_m.len() > 1
            && feature.points_m.first() == feature.points_m.last()
        {
            feature.points_m.pop();
        }
        check_points(feature, grid)?;
        let is_ring = is_ring(feature);
        feature.points_m.extend(is_ring.then_some(feature.points_m[0]));
        if is_ring || feature.kind == FeatureKind::River {
            feature.points_m = tidy::untangled(&feature.points_m, is_ring);
            check_simple(feature)?;
        }
        Ok(())
    })?;
    tidy::trim_overshoots(features);
    tidy::merge_coasts(features, grid.spacing_m());
    let mut cells = 0.0;
    each(features, |feature| {
        let is_smoothed = hand.is_smooth && feature.kind != FeatureKind::Site;
        if is_smoothed {
            let is_ring = is_ring(feature);
            feature.points_m.truncate(feature.points_m.len() - usize::from(is_ring));
            feature.points_m = rounded(&feature.points_m, is_ring);
            feature.points_m.extend(is_ring.then_some(feature.points_m[0]));
        }
        if hand.bays > 0.0 && feature.kind == FeatureKind::Coast {
            let spaced = densified(
                &simplified(&feature.points_m, f64::from(hand.bays) * grid.spacing_m()),
                BAY_CELLS * grid.spacing_m(),
            );
            let loosened = Feature { points_m: spaced, ..feature.clone() };
            // An islet may have too few points left.
            if loosened.points_m.len() > 5 && check_simple(&loosened).is_ok() {
                *feature = loosened;
            }
        }
        cells += length(&feature.points_m) / grid.spacing_m();
        if cells > LONGEST_CELLS {
            let fault = format!("makes the drawing's lines more than {LONGEST_CELLS} cells long");
            return Err(feature
                .refused(fault, "check that its points are in metres, or lower `resolution`"));
        }
        if is_smoothed && (is_ring(feature) || feature.kind == FeatureKind::River) {
            check_simple(feature)?;
        }
        Ok(())
    })?;
    // Lines of different kinds may cross, and roughening would leave such places straight.
    for kind in [FeatureKind::Coast, FeatureKind::River, FeatureKind::Ridge, FeatureKind::Valley] {
        let mut alike: Vec<_> =
            features.iter_mut().filter(|feature| feature.kind == kind).collect();
        let roughening = Roughening {
            roughness: &|_| {
                if kind == FeatureKind::Coast {
                    hand.roughness.max(hand.bays)
                } else {
                    hand.roughness
                }
            },
            detail_m: grid.spacing_m(),
            bounds_m: [[f64::MIN; 2], [f64::MAX; 2]],
            seed: hand.seed,
        };
        let lines = roughening
            .apply(&alike.iter().map(|feature| feature.points_m.clone()).collect::<Vec<_>>());
        for (feature, stops) in alike.iter_mut().zip(lines) {
            feature.points_m = stops.into_iter().map(|(point, _)| point).collect();
        }
    }
    Ok(())
}

fn check_points(feature: &Feature, grid: &Grid) -> Result<()> {
    let points = &feature.points_m;
    let least = match feature.kind {
        FeatureKind::Coast => 3,
        FeatureKind::River => 2,
        _ => 1,
    };
    if points.len() < least {
        let help = format!("give it at least {least}, each in another place");
        return Err(feature.refused("has too few points", help));
    }
    let [low, high] = grid.bounds_m();
    let help = format!("write metres east and north, from {} to {}", show(low), show(high));
    let is_beside = |axis: usize| {
        points.iter().all(|at| at[axis] < low[axis])
            || points.iter().all(|at| at[axis] > high[axis])
    };
    if (0..2).any(is_beside) {
        return Err(feature.refused("lies outside the world", help));
    }
    if least > 1 && length(points) < grid.spacing_m() {
        let fault = format!(
            "is shorter than a cell of {:.0} m, as a line in degrees or kilometres would be",
            grid.spacing_m()
        );
        return Err(feature.refused(fault, help));
    }
    Ok(())
}

fn check_simple(feature: &Feature) -> Result<()> {
    let line: &[Point] = &feature.points_m;
    let (pieces, last) = (Pieces::of_line(line), line.len().saturating_sub(2));
    for (index, [from, to]) in edges(line).take(last + 1).enumerate() {
        let is_apart =
            |other: usize| other > index + 1 && !(is_ring(feature) && (index, other) == (0, last));
        if let Some((_, along)) = pieces.crossings([from, to]).find(|&(other, _)| is_apart(other)) {
            let place = show(between(from, to, along));
            return Err(match feature.kind {
                FeatureKind::River => feature.refused(
                    format!("loops: it crosses itself at {place}"),
                    "water cannot run downhill in a ring; redraw it without the loop",
                ),
                _ => feature.refused(
                    format!("crosses itself at {place}"),
                    "list its points in order around it",
                ),
            });
        }
    }
    Ok(())
}
