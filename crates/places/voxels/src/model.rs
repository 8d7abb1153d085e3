//! A volume's surface as the parts of a model.

use crate::Volume;
use crate::surface::{Chunk, Meshing, RockPatch};
use landwright_core::{Grid, Point, Rect, Result};
use landwright_field::Engine;
use landwright_formats::model::Part;
use landwright_models::linear;
use rayon::prelude::*;

/// The columns of a volume that a window touches.
pub fn columns(volume: &Volume, window: &Grid) -> Rect {
    volume.grid.under(window).relative_to(&volume.grid.rect)
}

/// A part for each level of each chunk in a window, in metres from an origin, with x east, y up and z south.
pub fn parts(
    (volume, meshing): (&Volume, Meshing),
    (window, origin_m): (&Grid, Point),
    (engine, owner): (&Engine, &str),
) -> Result<Vec<Part>> {
    let chunks = engine.timed(owner, || {
        meshing.chunks(volume, columns(volume, window), &|done| engine.report(owner, done))
    })?;
    let part = |[x, y, z]: [usize; 3],
                level: usize,
                RockPatch { places, normals, triangles }: RockPatch| Part {
        name: format!(
            "rock_{x}_{y}_{z}{}",
            if meshing.levels > 1 { format!("_LOD{level}") } else { String::new() }
        ),
        level: Some(level),
        positions: places
            .iter()
            .map(|&place| volume.position_m(place))
            .map(|[x, y, z]| [x - origin_m[0], z, origin_m[1] - y].map(|at| at as f32))
            .collect(),
        colours: places
            .iter()
            .zip(&normals)
            .map(|(&place, &normal)| linear(volume.colour(place, normal).into()))
            .collect(),
        normals: normals.into_iter().map(|normal| [normal.x, normal.z, normal.y]).collect(),
        // Two axes have changed places, which turns each triangle over.
        triangles: triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect(),
        ..Part::default()
    };
    Ok(chunks
        .into_par_iter()
        .flat_map_iter(|Chunk { place, levels }| {
            levels.into_iter().enumerate().map(move |(level, patch)| part(place, level, patch))
        })
        .collect())
}
