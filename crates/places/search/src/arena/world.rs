//! Ties the search to a world: the fields that it starts from, and the maps that it gives.

use super::{Map, PlayerSite};
use crate::nsga::{self, Member};
use landwright_core::{Attribute, Grid, Marker, hash};
use landwright_field::Field;
use landwright_graph::Context;
use landwright_noise::{Basis, Fractal, Noise};
use std::sync::Arc;

/// The fields of a [`Ground`](super::Ground).
pub fn ground(seed: u64, cx: &Context) -> Vec<Field> {
    let extent_m = cx.frame.extent_m;
    let noise =
        |draw, share: f64, octaves| cx.own_noise((seed, draw), share * extent_m[0], octaves, 0.45);
    let [east, north] = [0, 1].map(|axis| {
        Field::position(axis) * (2.0 / extent_m[axis]) as f32 - 1.0
            + noise(axis as u64, 0.22, 4) * 0.045
    });
    let crags = Noise {
        fractal: Fractal::Ridged,
        ..Noise::fbm(Basis::Simplex, hash::derive(seed, 2), 0.13 * extent_m[0], 9)
    };
    vec![
        east,
        north,
        cx.noise(crags, Vec::new()),
        cx.own_noise((seed, 3), 0.3 * extent_m[0], 10, 0.52),
    ]
}

/// The Pareto front, the best balanced first. Fairness counts for more than asymmetry, which a rule secures.
pub fn balanced(members: &[Member]) -> Vec<&Member> {
    let mut front = nsga::front(members);
    let cost = |scores: &[f64]| scores[0] + scores[1] + 0.25 * scores[2];
    front.sort_by(|a, b| cost(&a.score.objectives).total_cmp(&cost(&b.score.objectives)));
    front
}

impl Map {
    /// Its bases, and then its resources.
    pub fn markers(&self, grid: &Grid) -> Arc<[Marker]> {
        let marker = |(id, (kind, site)): (u64, (&str, &PlayerSite))| Marker {
            id,
            position_m: grid.lattice.position(
                [site.cell % grid.rect.width, site.cell / grid.rect.width].map(|at| at as f64),
            ),
            height_m: self.heights.values[site.cell],
            attributes: vec![
                ("kind", Attribute::Text(kind.into())),
                ("player", Attribute::Integer(site.player as i64 + 1)),
                ("walk_m", Attribute::Number((site.walk * grid.spacing_m()) as f32)),
            ],
        };
        let sites = self
            .bases
            .iter()
            .map(|site| ("base", site))
            .chain(self.resources.iter().map(|site| ("resource", site)));
        (1..).zip(sites).map(marker).collect()
    }
}
