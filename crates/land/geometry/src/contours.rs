//! Outlines of where a raster exceeds a level, by marching squares (Lorensen and Cline 1987).

use crate::line::area_and_centroid;
use crate::on_millimetres;
use landwright_core::{Attribute, Grid, Path, Point, Raster, Region, Vertex, edges};

/// A ring keeps this share of a cell from each sample, so that no two touch.
const CLEARANCE: f64 = 0.01;

const UNSEEN: u32 = u32::MAX;

/// The samples within two borders that both lie on the grid's edge: a copy of the last sample, and
/// then one that is below every level. So all rings close, and reach the corners.
struct Padded<'a> {
    samples: &'a Raster,
    grid: &'a Grid,
    level: f32,
}

type Corner = [i64; 2];

impl Padded<'_> {
    /// NaN where there is no sample.
    fn value(&self, [x, y]: Corner) -> f32 {
        let is_known = (-1..=self.samples.width as i64).contains(&x)
            && (-1..=self.samples.height as i64).contains(&y);
        if is_known { self.samples.clamped(x, y) } else { f32::NAN }
    }

    fn is_above(&self, corner: Corner) -> bool {
        self.value(corner) > self.level
    }

    /// Where the level lies between a sample above it and a neighbour that is not.
    fn point(&self, above: Corner, below: Corner) -> Point {
        let (high, low) = (f64::from(self.value(above)), f64::from(self.value(below)));
        let share = (high - f64::from(self.level)) / (high - low);
        let share = if share.is_nan() { 0.5 } else { share.clamp(CLEARANCE, 1.0 - CLEARANCE) };
        let rect = self.grid.rect;
        let along = |axis: usize, first: i64, count: usize| {
            let at = above[axis] as f64 + share * (below[axis] - above[axis]) as f64;
            first as f64 + at.clamp(-0.5, count as f64 - 0.5)
        };
        on_millimetres(
            self.grid
                .lattice
                .position([along(0, rect.x, rect.width), along(1, rect.y, rect.height)]),
        )
    }

    /// Follows a ring with the high ground on its left, and shows `visit` each pair that it parts.
    fn follow(&self, start: [Corner; 2], mut visit: impl FnMut([Corner; 2])) -> Vec<Point> {
        let (mut ring, [mut above, mut below]) = (Vec::new(), start);
        loop {
            visit([above, below]);
            ring.push(self.point(above, below));
            let ahead = |[x, y]: Corner| [x + below[1] - above[1], y + above[0] - below[0]];
            let (left, right) = (ahead(above), ahead(below));
            // At a saddle, the high corners join if the middle is high.
            let is_joined = || {
                let [a, b, c, d] = [above, right, below, left].map(|corner| self.value(corner));
                0.25 * ((a + b) + (c + d)) > self.level
            };
            [above, below] = match (self.is_above(left), self.is_above(right)) {
                (true, false) => [left, right],
                (true, true) => [right, below],
                (false, true) if is_joined() => [right, below],
                (false, _) => [above, left],
            };
            if [above, below] == start {
                return ring;
            }
        }
    }
}

/// Each piece of ground above `level`: its outline, anticlockwise, and then its holes.
pub fn above(samples: &Raster, grid: &Grid, level: f32) -> Vec<Vec<Vec<Point>>> {
    let (padded, width) = (Padded { samples, grid, level }, samples.width + 1);
    // The polygon whose ring passes west of each sample, or east of the last.
    let mut owners = vec![UNSEEN; width * samples.height];
    let mut polygons: Vec<Vec<Vec<Point>>> = Vec::new();
    for y in 0..samples.height as i64 {
        let (mut current, mut was_above, row) = (0, false, samples.row(y as usize));
        for (x, is_above) in (0..).zip(row.iter().map(|&value| value > level).chain([false])) {
            if is_above == std::mem::replace(&mut was_above, is_above) {
                continue;
            }
            let slot = y as usize * width + x as usize;
            if owners[slot] == UNSEEN {
                // A new ring that the row enters is an outline, and one that it leaves by is a hole.
                if is_above {
                    current = polygons.len() as u32;
                    polygons.push(Vec::new());
                }
                let west = x - 1 - i64::from(x == 0) + i64::from(x == samples.width as i64);
                let pair =
                    if is_above { [[west + 1, y], [west, y]] } else { [[west, y], [west + 1, y]] };
                let ring = padded.follow(pair, |[a, b]| {
                    if a[1] == b[1] && (0..samples.height as i64).contains(&a[1]) {
                        owners[a[1] as usize * width
                            + a[0].max(b[0]).clamp(0, width as i64 - 1) as usize] = current;
                    }
                });
                polygons[current as usize].push(without_idle_points(&ring));
            }
            current = owners[slot];
        }
    }
    // Rings of less than a millimetre have collapsed.
    polygons.retain(|rings| rings[0].len() > 2);
    polygons.iter_mut().for_each(|rings| rings.retain(|ring| ring.len() > 2));
    polygons
}

/// Drops repeated points, and those within a stretch that runs along an axis.
fn without_idle_points(ring: &[Point]) -> Vec<Point> {
    let ring: Vec<Point> = edges(ring).filter(|[a, b]| a != b).map(|[a, _]| a).collect();
    let is_corner = |&index: &usize| {
        let [a, b, c] = [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()]);
        !(0..2).any(|axis| a[axis] == b[axis] && b[axis] == c[axis])
    };
    (0..ring.len()).filter(is_corner).map(|index| ring[index]).collect()
}

/// The parts of a ring that do not run along the edge of `grid`. A whole ring repeats its first point.
pub fn open_parts(ring: &[Point], grid: &Grid) -> Vec<Vec<Point>> {
    let bounds = grid.bounds_m().map(on_millimetres);
    let is_border = |[a, b]: &[Point; 2]| {
        (0..2).any(|axis| a[axis] == b[axis] && bounds.iter().any(|corner| corner[axis] == a[axis]))
    };
    let mut sides: Vec<[Point; 2]> = edges(ring).collect();
    let first = sides.iter().position(is_border).unwrap_or(0);
    sides.rotate_left(first);
    let line = |part: &[[Point; 2]]| {
        Some([part.first()?[0]].into_iter().chain(part.iter().map(|side| side[1])).collect())
    };
    sides.split(is_border).filter_map(line).collect()
}

/// Adds the areas above a level and their outlines, but for rings of less than an area. Returns the points added.
pub fn add(
    samples: &Raster,
    grid: &Grid,
    (level, least_m2): (f32, f64),
    regions: &mut Vec<Region>,
    paths: &mut Vec<Path>,
) -> usize {
    let mut points = 0;
    let is_large = |ring: &Vec<_>| area_and_centroid(ring).0.abs() >= least_m2;
    let attributes = vec![("level", Attribute::Number(level))];
    for mut rings in above(samples, grid, level).into_iter().filter(|rings| is_large(&rings[0])) {
        rings.retain(is_large);
        for line in rings.iter().flat_map(|ring| open_parts(ring, grid)) {
            points += line.len();
            let vertices = line
                .into_iter()
                .map(|position_m| Vertex { position_m, height_m: level, width_m: 0.0 })
                .collect();
            paths.push(Path { id: paths.len() as u64, vertices, attributes: attributes.clone() });
        }
        regions.push(Region { id: regions.len() as u64, rings, attributes: attributes.clone() });
    }
    points
}
