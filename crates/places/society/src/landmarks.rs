//! Finds the parts of nature that may have a name.

use crate::cells::{NONE, SurveyCells};
use crate::survey::MOUNTAINS;
use crate::travel::{length, spread};
use crate::{Landmark, LandmarkKind, Name, SurfaceKind, Survey};
use landwright_core::Raster;
use landwright_geometry::line;
use landwright_terrain::blur::smoothed;
use landwright_terrain::distance::to_marked;

/// A named river is at least this share of the world's width long.
const SHORTEST_RIVER: f64 = 0.05;

/// The least share of land around a bay's water. A straight shore has a half.
const SHELTERED: f32 = 0.54;

/// Whether it is large enough for a name.
pub fn is_notable(cells: SurveyCells, landmark: &Landmark) -> bool {
    let share_of_world = match landmark.kind {
        LandmarkKind::River => return landmark.size >= SHORTEST_RIVER * cells.0.bounds_m()[1][0],
        LandmarkKind::Sea => 0.03,
        LandmarkKind::Bay => 2e-4,
        LandmarkKind::Lake => 6e-5,
        LandmarkKind::Island => 1.2e-4,
        LandmarkKind::Range => 1.2e-3,
        LandmarkKind::Forest => 1.5e-3,
    };
    landmark.cells.len() as f64 >= share_of_world * cells.count() as f64
}

/// All of them, however small: by their kinds, and the largest of each first.
pub fn find(survey: &Survey) -> Vec<Landmark> {
    let (cells, rect) = (survey.cells, survey.cells.0.rect);
    let is = |wanted: SurfaceKind| move |cell: usize| survey.surface[cell] == wanted;
    let depth = |belongs: &dyn Fn(usize) -> bool| {
        let is_edge = |cell: usize| cells.sides(cell).count() < 4;
        to_marked(
            rect.width,
            rect.height,
            &(0..cells.count()).map(|cell| !belongs(cell) || is_edge(cell)).collect::<Vec<_>>(),
        )
    };
    let (across, woods) = (rect.width as f64, &survey.cover.woods);
    let enclosure = smoothed(&survey.dry, across / 45.0);
    let woods = smoothed(woods, across / 300.0);
    let is_bay = |cell: usize| is(SurfaceKind::Sea)(cell) && enclosure.values[cell] > SHELTERED;
    let is_range = |cell: usize| survey.is_land(cell) && survey.ruggedness.values[cell] > MOUNTAINS;
    let is_forest =
        |cell: usize| survey.is_land(cell) && woods.values[cell] > 0.5 && !is_range(cell);
    let is_island = |cell: usize| {
        survey.landmass_of[cell] != NONE
            && 12 * survey.landmasses[survey.landmass_of[cell] as usize].len() < cells.count()
    };

    // Each with the distance between two of one part, as a share of the world's width.
    let mut found = rivers(survey);
    let mut add = |kind, belongs: &dyn Fn(usize) -> bool, heart: Option<&Raster>, apart: f64| {
        let heart = heart.cloned().unwrap_or_else(|| depth(belongs));
        for (cell, part) in divide(cells, belongs, &heart, (apart * across) as f32) {
            let size = part.len() as f64 * cells.spacing_m() * cells.spacing_m();
            found.push(Landmark {
                kind,
                id: cells.id(cell),
                name: Name::default(),
                cell,
                cells: part.into(),
                size,
            });
        }
    };
    add(LandmarkKind::Sea, &is(SurfaceKind::Sea), None, 0.62);
    add(LandmarkKind::Bay, &is_bay, None, 0.15);
    add(LandmarkKind::Lake, &is(SurfaceKind::Lake), None, 2.0);
    add(LandmarkKind::Island, &is_island, None, 2.0);
    add(LandmarkKind::Range, &is_range, Some(&survey.height_m), 0.22);
    add(LandmarkKind::Forest, &is_forest, None, 0.2);
    found.sort_by(|a, b| a.kind.cmp(&b.kind).then(b.size.total_cmp(&a.size)));
    found
}

/// Shares out the cells that belong among the peaks of `heart`, which lie `apart` within each connected part.
fn divide(
    cells: SurveyCells,
    belongs: &dyn Fn(usize) -> bool,
    heart: &Raster,
    apart: f32,
) -> Vec<(usize, Vec<u32>)> {
    let mut peaks = Vec::new();
    for mut part in cells.parts(belongs) {
        part.sort_by(|&a, &b| heart.values[b as usize].total_cmp(&heart.values[a as usize]));
        let first = peaks.len();
        for &cell in &part[..part.len().div_ceil(3)] {
            if peaks[first..].iter().all(|&peak| cells.distance(peak, cell as usize) >= apart) {
                peaks.push(cell as usize);
            }
        }
    }
    let mut parts: Vec<(usize, Vec<u32>)> = peaks.iter().map(|&peak| (peak, Vec::new())).collect();
    let owners =
        spread(cells, &peaks, 4, |_, to, direction| belongs(to).then(|| length(direction))).owners;
    (0..)
        .zip(owners)
        .filter(|&(_, owner)| owner != NONE)
        .for_each(|(cell, owner)| parts[owner as usize].1.push(cell));
    parts
}

fn rivers(survey: &Survey) -> Vec<Landmark> {
    let landmark = |river: &landwright_core::Path| {
        let course: Vec<_> = river.vertices.iter().map(|vertex| vertex.position_m).collect();
        let cell = course.iter().rev().find_map(|&at| survey.cells.under(at))?;
        let size = line::length(&course);
        Some(Landmark {
            kind: LandmarkKind::River,
            id: river.id,
            name: Name::default(),
            cell,
            cells: [].into(),
            size,
        })
    };
    survey.fine.rivers.0.iter().filter_map(landmark).collect()
}
