//! Shapes the ground by a drawing's features.

use crate::coast::{
    Coast, {self},
};
use crate::courses::Surroundings;
use crate::guides::{Guides, shunned};
use crate::lines::{
    Hand, {self},
};
use crate::strokes::{Stroke, Touch};
use crate::{Drawing, DrawingArea, FlatSite};
use landwright_core::maths::{lerp, max, min, smoothstep};
use landwright_core::{Cpu, Grid, Raster, Result};
use landwright_formats::{Feature, FeatureKind};
use landwright_geometry::line::Pieces;
use landwright_terrain::Topology;
use rayon::prelude::*;

/// The sides of a river's gorge rise at this slope.
const GORGE_SLOPE: f32 = 0.8;

/// A drawing and what it made, on one lattice.
pub struct Drawn {
    pub drawing: Drawing,
    pub ground: Raster,
    /// 1 on the crests of ridges, falling to 0 at their feet.
    pub ridges: Raster,
    /// 0 on the coast, the rivers and the sites, and 1 away from them.
    pub free: Raster,
}

fn of_kind(features: &[Feature], kind: FeatureKind) -> Vec<&Feature> {
    features.iter().filter(|feature| feature.kind == kind).collect()
}

/// Finds the faults that do not depend on the ground. Gives the coast and the sites.
pub fn check(features: &mut Vec<Feature>, hand: &Hand, grid: &Grid) -> Result<Drawing> {
    lines::prepare(features, grid, hand)?;
    let coast = Coast::new(&of_kind(features, FeatureKind::Coast))?;
    let sites = FlatSite::all(&of_kind(features, FeatureKind::Site), grid.spacing_m())?;
    Ok(Drawing { coast, sites, ..Drawing::default() })
}

/// Checks `features`, and draws them on `ground`.
pub fn draw(
    mut features: Vec<Feature>,
    hand: &Hand,
    sheet: DrawingArea,
    mut ground: Raster,
    cpu: Cpu,
) -> Result<Drawn> {
    let grid = sheet.grid;
    let mut drawing = check(&mut features, hand, grid)?;
    let (cell_m, of) = (grid.spacing_m(), |kind| of_kind(&features, kind));
    let site_features = of(FeatureKind::Site);
    let inland_m = drawing.inland_m(grid);
    for (z, &inland_m) in ground.values.iter_mut().zip(inland_m.iter().flatten()) {
        *z = coast::shaped(*z, inland_m, cell_m as f32);
    }

    let mut ridges = Raster::filled(ground.width, ground.height, 0.0);
    let lowest_m = ground.range().map_or(0.0, |(low, _)| max(low, coast::FREEBOARD_M));
    let strokes =
        [FeatureKind::Brush, FeatureKind::Ridge, FeatureKind::Valley].into_iter().flat_map(of);
    let mut strokes: Vec<Stroke> =
        strokes.map(|feature| Stroke::new(feature, sheet, hand.seed)).collect();
    for stroke in &strokes {
        for Touch { cell, along, weight, .. } in stroke.touches(grid) {
            let weight = weight
                * inland_m
                    .as_ref()
                    .map_or(1.0, |inland_m| coast::relief(inland_m[cell], cell_m as f32));
            let z = &mut ground.values[cell];
            *z = lerp(*z, stroke.moved(*z, along, lowest_m), weight);
            if stroke.kind == FeatureKind::Ridge {
                ridges.values[cell] = max(ridges.values[cell], weight);
            }
        }
    }

    let is_sea = Guides::new(&drawing, grid, &mut ground, |ground| grid.sea(ground)).is_sea;
    let setting = Surroundings {
        grid,
        extent_m: sheet.extent_m,
        ground: &ground,
        is_sea: &is_sea,
        sites: drawing
            .sites
            .iter()
            .zip(site_features.iter().map(|site| site.name.as_str()))
            .collect(),
        shunned: shunned(&drawing.sites, grid),
        cpu,
    };
    drawing.rivers = setting.network(&of(FeatureKind::River))?;
    let guides = Guides::new(&drawing, grid, &mut ground, |_| is_sea);
    let uncut = ground.clone();
    let to_rivers_m = cut_gorges(&guides, grid, &mut ground);
    guides.impose(&mut ground.values);

    for stroke in &mut strokes {
        let target = |&point| {
            let cell = grid.cell_at(point);
            let is_cut =
                ground.values[cell] < uncut.values[cell] && stroke.kind != FeatureKind::Valley;
            if is_cut || guides.is_sea[cell] || grid.is_edge(cell) {
                f32::NAN
            } else {
                ground.values[cell]
            }
        };
        stroke.targets_m = stroke.line.iter().map(target).collect();
    }
    let free = Raster::from_fn(ground.width, ground.height, |x, y| {
        let cell = y * ground.width + x;
        let to_sites = drawing
            .sites
            .iter()
            .map(|site| site.outside_m(grid.position_m(cell), 3.0 * cell_m) as f32);
        let to_coast = inland_m.iter().map(|inland_m| inland_m[cell].abs());
        smoothstep(1.0, 3.0, to_sites.chain(to_coast).fold(to_rivers_m[cell], min) / cell_m as f32)
    });
    Ok(Drawn { drawing: Drawing { strokes, ..drawing }, ground, ridges, free })
}

/// Lowers the ground on both sides of each river to a slope. Returns each cell's distance from the nearest.
fn cut_gorges(guides: &Guides, grid: &Grid, ground: &mut Raster) -> Vec<f32> {
    guides.steering.carve(&mut ground.values, grid.spacing_m(), Some(&guides.is_sea));
    let links = || guides.steering.channels.iter().flat_map(|channel| channel.cells.windows(2));
    let levels_m: Vec<f32> = links().map(|pair| ground.values[pair[0].0]).collect();
    if levels_m.is_empty() {
        return vec![f32::INFINITY; grid.cells()];
    }
    let pieces = Pieces::new(links().map(|pair| [pair[0].1, pair[1].1]));
    let cut = |(cell, z): (usize, &mut f32)| {
        let nearest = pieces.nearest(grid.position_m(cell));
        *z = min(*z, levels_m[nearest.piece] + GORGE_SLOPE * nearest.distance as f32);
        nearest.distance as f32
    };
    ground.values.par_iter_mut().enumerate().map(cut).collect()
}
