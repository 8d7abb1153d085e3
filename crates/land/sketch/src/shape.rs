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
use crate::{Drawing, DrawingArea, FlatSite, Slots};
use landwright_core::maths::{lerp, max, min, smoothstep};
use landwright_core::{Cpu, Grid, Raster, Result};
use landwright_formats::{Feature, FeatureKind};
use landwright_geometry::line::Pieces;
use landwright_terrain::Topology;
use rayon::prelude::*;

/// The sides of a river's gorge rise at this slope, unless it names an angle.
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
    if let Some(feature) =
        features.iter().find(|own| own.wall_degrees.is_some() && own.kind != FeatureKind::River)
    {
        return Err(feature.refused("has a `wall_angle`, which only a river takes", "leave it out"));
    }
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
    let mut inland_m = drawing.inland_m(grid);
    if hand.adds_land {
        for (z, inland_m) in ground.values.iter_mut().zip(inland_m.take().into_iter().flatten()) {
            *z = coast::added(*z, inland_m, cell_m as f32);
        }
        drawing.coast = None;
    }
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
    let (to_rivers_m, slopes) = cut_gorges(&guides, &of(FeatureKind::River), grid, &mut ground);
    guides.impose(&mut ground.values);
    drawing.slots = slots(grid, [&uncut, &ground], &to_rivers_m, slopes);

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

/// Lowers the ground on both sides of each river to a slope. Returns each cell's distance from the nearest, and that one's slope.
fn cut_gorges(
    guides: &Guides,
    rivers: &[&Feature],
    grid: &Grid,
    ground: &mut Raster,
) -> (Vec<f32>, Vec<f32>) {
    guides.steering.carve(&mut ground.values, grid.spacing_m(), Some(&guides.is_sea));
    let (mut links, mut walls) = (Vec::new(), Vec::new());
    for channel in &guides.steering.channels {
        let degrees = rivers
            .iter()
            .find(|river| river.name == channel.name)
            .and_then(|river| river.wall_degrees);
        let slope = degrees.map_or(GORGE_SLOPE, |degrees| libm::tanf(degrees.to_radians()));
        links.extend(channel.cells.windows(2).map(|pair| [pair[0].1, pair[1].1]));
        walls.extend(channel.cells.windows(2).map(|pair| (ground.values[pair[0].0], slope)));
    }
    if links.is_empty() {
        return (vec![f32::INFINITY; grid.cells()], Vec::new());
    }
    let pieces = Pieces::new(links.into_iter());
    let cut = |(cell, z): (usize, &mut f32)| {
        let nearest = pieces.nearest(grid.position_m(cell));
        let (level_m, slope) = walls[nearest.piece];
        *z = min(*z, level_m + slope * nearest.distance as f32);
        (nearest.distance as f32, slope)
    };
    ground.values.par_iter_mut().enumerate().map(cut).unzip()
}

/// `None` if no gorge is steeper than the usual one.
fn slots(
    grid: &Grid,
    [uncut, ground]: [&Raster; 2],
    distances_m: &[f32],
    slopes: Vec<f32>,
) -> Option<Slots> {
    /// Where another river is the nearest, a slot is as good as this far.
    const FAR_M: f32 = 1e6;
    let is_slot = |cell: usize| slopes[cell] > GORGE_SLOPE;
    (0..slopes.len()).any(is_slot).then(|| {
        let raster = |value: &dyn Fn(usize) -> f32| {
            Raster::new(ground.width, ground.height, (0..slopes.len()).map(value).collect())
        };
        let depth_m = raster(&|cell| {
            if is_slot(cell) { max(0.0, uncut.values[cell] - ground.values[cell]) } else { 0.0 }
        });
        Slots {
            grid: *grid,
            reach_m: depth_m
                .values
                .iter()
                .zip(&slopes)
                .map(|(depth_m, slope)| depth_m / slope)
                .fold(0.0, max),
            depth_m,
            slope: raster(&|cell| slopes[cell]),
            distance_m: raster(&|cell| if is_slot(cell) { distances_m[cell] } else { FAR_M }),
        }
    })
}
