//! Stone arches under the pieces of street that cross water.

use crate::{Town, TownLand};
use glam::{DVec2, Vec3};
use landwright_models::{Model, Paint, Stuff};

/// Along one arch. The first and the last are its piers.
const SLICES: usize = 12;

pub fn model(town: &Town, land: &TownLand) -> Model {
    let (mut model, stone) = (Model::default(), Paint::new(Stuff::Stone, 0xa39a88));
    for (piece, _) in
        town.streets.iter().flat_map(|street| street.pieces()).filter(|(_, is_bridge)| *is_bridge)
    {
        let [from, to] = [piece.from, piece.to].map(|end| DVec2::from(end.position_m));
        let (left, half_m) = ((to - from).normalize().perp().as_vec2(), 0.5 * piece.from.width_m);
        let bed_m = TownLand::along(from, to).map(|at| land.ground(at)).fold(f64::MAX, f64::min)
            as f32
            - 1.0;
        let deck = |edge: usize| {
            // Pieces overlap, so that a bend has no gap.
            let share = 1.04 * edge as f64 / SLICES as f64 - 0.02;
            (from.lerp(to, share) - town.centre)
                .as_vec2()
                .extend(piece.at(share.clamp(0.0, 1.0)).height_m + 0.05)
        };
        let under = |edge: usize| {
            let off = (2.0 * edge as f32 - SLICES as f32) / (SLICES - 2) as f32;
            deck(edge).z - 0.55 - 2.2 * (1.0 - (1.0 - off * off).max(0.0).sqrt())
        };
        for slice in 0..SLICES {
            let ring = |[right, left_m]: [f32; 2], height: &dyn Fn(usize) -> f32| -> [Vec3; 4] {
                [(slice, right), (slice + 1, right), (slice + 1, left_m), (slice, left_m)].map(
                    |(edge, aside)| (deck(edge).truncate() + aside * left).extend(height(edge)),
                )
            };
            let is_pier = slice == 0 || slice == SLICES - 1;
            let mut bottom = ring([-half_m, half_m], &|edge| {
                if is_pier { bed_m.min(under(edge)) } else { under(edge) }
            });
            model.block(bottom, ring([-half_m, half_m], &|edge| deck(edge).z), stone);
            bottom.reverse();
            model.face(&bottom, stone);
            for parapet in [[-half_m, 0.35 - half_m], [half_m - 0.35, half_m]] {
                model.block(
                    ring(parapet, &|edge| deck(edge).z),
                    ring(parapet, &|edge| deck(edge).z + 0.9),
                    stone.toned(1.1),
                );
            }
        }
    }
    model
}
