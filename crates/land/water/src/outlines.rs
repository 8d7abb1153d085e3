//! Lakes as polygons. Each is traced by itself on a fixed lattice, so that no window changes it.

use landwright_core::{Attribute, Grid, Lattice, Point, Raster, Rect, Region, Regions, Result};
use landwright_field::{Engine, Field};
use landwright_geometry::contours;
use landwright_geometry::line::area_and_centroid;
use landwright_terrain::lakes::{Lake, Shores, Zones};
use rayon::prelude::*;

/// A lake is traced on cells this many times finer than those of its balance, and on at most this many a side.
const FINER: f64 = 4.0;
const MOST_SAMPLES: f64 = 1024.0;

/// Other pieces than a lake's largest are puddles, if they have fewer samples than this.
const LEAST_SAMPLES: f64 = 16.0;

/// The middle of a lake's zone, if it has water and touches `window`.
fn middle((lake, [low, high]): &(Lake, [Point; 2]), window: &Grid) -> Option<Point> {
    let [from, to] = window.bounds_m();
    let is_near = (0..2).all(|axis| low[axis] < to[axis] && high[axis] > from[axis]);
    (is_near && lake.area_m2 > 0.0).then(|| [0, 1].map(|axis| 0.5 * (low[axis] + high[axis])))
}

/// The middles of the lakes that touch `window`.
pub fn middles(zones: &Zones, window: &Grid) -> impl Iterator<Item = Point> {
    zones.lakes.iter().filter_map(|zone| middle(zone, window))
}

/// The lakes that touch `window` and whose middles are `wanted`. `depth` is that of all lakes.
pub fn lakes(
    shores: &Shores,
    origin_m: Point,
    wanted: impl Fn(Point) -> bool + Sync,
    (depth, window, engine): (&Field, &Grid, &Engine),
) -> Result<Regions> {
    let outline = |(number, zone @ (lake, [low, high])): (usize, &(Lake, [Point; 2]))| {
        if !middle(zone, window).is_some_and(&wanted) {
            return Ok(Vec::new());
        }
        let mut lattice = Lattice { origin_m, spacing_m: shores.spacing_m / FINER };
        while (0..2).any(|axis| high[axis] - low[axis] > MOST_SAMPLES * lattice.spacing_m) {
            lattice = lattice.scaled(2.0);
        }
        let [[west, south], [east, north]] =
            [*low, *high].map(|corner| lattice.index(corner).map(|at| at.round() as i64));
        let grid = Grid { lattice, rect: Rect::spanning(west..east + 1, north..south + 1) };
        let [depths] = engine.quiet().sample([depth], &grid)?;
        let is_wet = Raster::from_fn(depths.width, depths.height, |x, y| {
            let at = lattice.position([(west + x as i64) as f64, (north + y as i64) as f64]);
            f32::from(depths.at(x, y) > 0.0 && shores.number_at(at) == Some(number))
        });
        Ok(pieces(
            lake,
            contours::above(&is_wet, &grid, 0.5),
            LEAST_SAMPLES * lattice.spacing_m * lattice.spacing_m,
        ))
    };
    Ok(Regions(
        shores
            .zones
            .lakes
            .par_iter()
            .enumerate()
            .map(outline)
            .collect::<Result<Vec<_>>>()?
            .concat(),
    ))
}

/// The largest has the lake's id, and each next adds 2⁴⁰ to that.
fn pieces(lake: &Lake, mut polygons: Vec<Vec<Vec<Point>>>, least_m2: f64) -> Vec<Region> {
    let area_m2 = |rings: &Vec<Vec<Point>>| area_and_centroid(&rings[0]).0;
    polygons.sort_by(|a, b| area_m2(b).total_cmp(&area_m2(a)));
    let numbers = [
        ("level_m", f64::from(lake.level_m)),
        ("area_m2", lake.area_m2),
        ("inflow_m3s", lake.inflow_m3s),
        ("rain_m3s", lake.rain_m3s),
        ("evaporation_m3s", lake.evaporation_m3s),
        ("outflow_m3s", lake.outflow_m3s),
    ];
    let attributes: Vec<_> = [("lake", Attribute::Integer(lake.id as i64))]
        .into_iter()
        .chain(numbers.map(|(name, value)| (name, Attribute::Number(value as f32))))
        .collect();
    let kept =
        (0..).zip(polygons).filter(|(index, rings)| *index == 0 || area_m2(rings) >= least_m2);
    kept.map(|(index, rings): (u64, _)| Region {
        id: lake.id + (index << 40),
        rings,
        attributes: attributes.clone(),
    })
    .collect()
}
