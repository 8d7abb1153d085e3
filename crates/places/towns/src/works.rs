//! What a town does to the ground, on any samples.

use crate::convex::left_of;
use crate::{Crop, Town, Zone};
use glam::DVec2;
use landwright_core::maths::{clamp, lerp, max, smoothstep};
use landwright_core::{Grid, Raster, Segment, Vertex, edges};

/// The width of a cutting's or a bank's side.
const BANK_M: f32 = 7.0;

/// Each cell within `margin_m` of a convex ring, with how far inside it lies.
fn cells_in<'a>(
    ring: &'a [DVec2],
    grid: &'a Grid,
    margin_m: f64,
) -> impl Iterator<Item = (usize, f32)> + 'a {
    let far_m = ring.iter().map(|at| at.distance(ring[0])).fold(0.0, f64::max);
    let corner = Vertex { position_m: ring[0].into(), height_m: 0.0, width_m: 0.0 };
    let around: Vec<_> =
        Segment { from: corner, to: corner }.cells(grid, far_m + 2.0 * margin_m).collect();
    let depths = around.into_iter().map(|(cell, at)| {
        (cell, edges(ring).map(|side| left_of(side, at.into())).fold(f64::MAX, f64::min))
    });
    depths
        .filter(move |(_, depth_m)| *depth_m > -margin_m)
        .map(|(cell, depth_m)| (cell, depth_m as f32))
}

impl Town {
    fn pieces(&self) -> impl Iterator<Item = (Segment, bool)> {
        self.streets.iter().flat_map(|street| street.pieces())
    }

    /// The ground, with cuttings and banks under the streets. Water is left as it is.
    pub fn graded(&self, grid: &Grid, height_m: &Raster, water_m: &Raster) -> Raster {
        // The greatest share, the sum of weights, and that of weighted heights.
        let mut sums = vec![[0.0f32; 3]; grid.rect.area()];
        for (piece, _) in self.pieces().filter(|(_, is_bridge)| !is_bridge) {
            let half_m = 0.5 * piece.from.width_m;
            for (cell, at) in piece.cells(grid, (half_m + BANK_M).into()) {
                let (along, far_m) = piece.nearest(at);
                let share = smoothstep(half_m + BANK_M, half_m, far_m as f32);
                let weight = share / (0.05 + (far_m * far_m * far_m) as f32);
                let [most, total, sum] = sums[cell];
                sums[cell] =
                    [max(most, share), total + weight, sum + weight * piece.at(along).height_m];
            }
        }
        Raster::from_fn(height_m.width, height_m.height, |x, y| {
            match sums[y * height_m.width + x] {
                [share, total, sum] if total > 0.0 && water_m.at(x, y) <= 0.0 => {
                    lerp(height_m.at(x, y), sum / total, share)
                }
                _ => height_m.at(x, y),
            }
        })
    }

    /// The share of each cell that is street or square, yard, any kind of farmland, bare furrows, and ripe corn.
    pub fn surfaces(&self, grid: &Grid) -> [Raster; 5] {
        let [mut paved, mut yards, mut farmed, mut tilled, mut ripe] =
            [(); 5].map(|()| Raster::filled(grid.rect.width, grid.rect.height, 0.0));
        let cell_m = grid.spacing_m() as f32;
        let cover = |raster: &mut Raster, cell: usize, depth_m: f32, most: f32| {
            raster.values[cell] = max(raster.values[cell], clamp(0.5 + depth_m / cell_m, 0.0, most))
        };
        for piece in self.pieces().map(|(piece, _)| piece).chain(self.approaches.iter().copied()) {
            // Paving runs up to the walls.
            let half_m = 0.5 * piece.from.width_m + 0.4;
            piece.cells(grid, (half_m + cell_m).into()).for_each(|(cell, at)| {
                cover(
                    &mut paved,
                    cell,
                    half_m - piece.nearest(at).1 as f32,
                    (2.0 * half_m / cell_m).min(1.0),
                )
            });
        }
        for lot in &self.lots {
            let (raster, most) = match lot.zone {
                Zone::Square => (&mut paved, 1.0),
                Zone::Home | Zone::Farm => (&mut yards, clamp(0.75 - lot.rank as f32, 0.1, 1.0)),
                _ => (&mut yards, 0.9),
            };
            cells_in(&lot.ring, grid, cell_m.into()).for_each(|(cell, depth_m)| {
                cover(raster, cell, depth_m + 0.6 * cell_m.min(2.0), most)
            });
        }
        let bailey = Some(&self.castle.ring).filter(|ring| !ring.is_empty());
        for ring in self.harbour.aprons.iter().chain(bailey) {
            cells_in(ring, grid, cell_m.into())
                .for_each(|(cell, depth_m)| cover(&mut paved, cell, depth_m, 1.0));
        }
        for parcel in &self.fields {
            let (ripeness, is_field) =
                (parcel.ripeness as f32, f32::from(parcel.crop == Crop::Field));
            for (cell, depth_m) in cells_in(&parcel.ring, grid, (cell_m + 1.0).into()) {
                cover(&mut farmed, cell, depth_m + 1.0, 1.0);
                cover(&mut tilled, cell, depth_m, is_field * smoothstep(0.55, 0.15, ripeness));
                cover(&mut ripe, cell, depth_m, is_field * smoothstep(0.4, 0.9, ripeness));
            }
        }
        [paved, yards, farmed, tilled, ripe]
    }

    /// Visits each cell of its squares, its quay and its castle's yard.
    pub fn squares(&self, grid: &Grid, mut visit: impl FnMut(usize)) {
        let squares = self.lots.iter().filter(|lot| lot.zone == Zone::Square).map(|lot| &lot.ring);
        for ring in squares
            .chain(&self.harbour.aprons)
            .chain([&self.castle.ring])
            .filter(|ring| !ring.is_empty())
        {
            cells_in(ring, grid, 1.0).for_each(|(cell, _)| visit(cell));
        }
    }

    /// Visits each cell of its fields, with how far across their furrows it lies.
    pub fn furrows(&self, grid: &Grid, mut visit: impl FnMut(usize, f32)) {
        for parcel in &self.fields {
            for (cell, _) in cells_in(&parcel.ring, grid, 0.5) {
                let at =
                    DVec2::from(grid.position_of(cell % grid.rect.width, cell / grid.rect.width));
                visit(cell, parcel.along.perp_dot(at - parcel.ring[0]) as f32);
            }
        }
    }

    /// Marks each cell that a street, a square, a wall, a building or a field touches.
    pub fn mark(&self, grid: &Grid, is_built: &mut [bool]) {
        self.pieces()
            .map(|(piece, _)| piece)
            .chain(self.approaches.iter().copied())
            .for_each(|piece| mark_line(&piece, grid, is_built));
        let squares =
            self.lots.iter().filter(|lot| lot.zone == Zone::Square).map(|lot| &lot.ring[..]);
        let mut works = Vec::from_iter(
            self.defences()
                .into_iter()
                .flat_map(|own| own.grounds([4.0; 2]))
                .chain(self.harbour.rings()),
        );
        works.extend(Some(self.castle.ring.clone()).filter(|ring| !ring.is_empty()));
        let fields =
            self.fields.iter().map(|parcel| &parcel.ring).chain(&works).map(|ring| &ring[..]);
        for ring in squares
            .chain(fields)
            .chain(self.buildings.iter().map(|building| &building.footprint[..]))
        {
            cells_in(ring, grid, HALF_DIAGONAL * grid.spacing_m())
                .for_each(|(cell, _)| is_built[cell] = true);
        }
    }
}

/// That of a cell, rounded up.
const HALF_DIAGONAL: f64 = 0.71;

/// Marks each cell that a piece of road or river touches.
pub fn mark_line(piece: &Segment, grid: &Grid, marks: &mut [bool]) {
    let reach_m = 0.5 * f64::from(max(piece.from.width_m, piece.to.width_m))
        + HALF_DIAGONAL * grid.spacing_m();
    piece
        .cells(grid, reach_m)
        .filter(|(_, at)| piece.nearest(*at).1 <= reach_m)
        .for_each(|(cell, _)| marks[cell] = true);
}
