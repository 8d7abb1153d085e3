//! Shapes on one upright stem: spruces and cacti.

use super::{GOLDEN_ANGLE, Growth, LEVELS};
use glam::Vec3;
use landwright_models::{Model, bearing};

impl Growth {
    pub(super) fn spire(&mut self) {
        let (height, stout) = (self.height, 0.013 * self.height);
        let stem = [(0.0, 1.3), (0.05, 1.0), (0.35, 0.75), (0.7, 0.38), (1.0, 0.04)];
        let stem = stem.map(|(up, width)| (up * height * Vec3::Z, width * stout));
        self.skeleton.limbs.push([(self.root(), 1.4 * stout)].into_iter().chain(stem).collect());
        let bare = self.within(0.1, 0.22) * self.maturity;
        let boughs = (210.0 * self.maturity) as usize;
        let spray = 0.04 * height / self.maturity.sqrt();
        for index in 0..boughs {
            // Boughs come in whorls of five.
            let up = ((index / 5 * 5) as f32 + self.within(0.0, 3.0)) / boughs as f32;
            let out = bearing(GOLDEN_ANGLE * index as f32 + self.within(-0.3, 0.3)).extend(0.0);
            let length =
                self.radius * (1.03 - up) * (0.72 + 3.0 * up).min(1.0) * self.within(0.7, 1.15)
                    / self.maturity.sqrt().sqrt();
            let foot = (bare + (0.98 - bare) * up) * height * Vec3::Z;
            let rise = -0.62 + 1.0 * up * up;
            let at =
                |share: f32| foot + length * share * (out + (rise + 0.3 * share * share) * Vec3::Z);
            self.skeleton.limbs.push(
                [0.0, 0.5, 0.95]
                    .map(|share| (at(share), 0.11 * stout * (1.05 - share) * (1.1 - up)))
                    .into(),
            );
            let (aside, tone, count) =
                (out.cross(Vec3::Z), self.within(0.85, 1.12), 5 + (11.0 * length / spray) as usize);
            for twig in 0..count {
                let share = ((twig as f32 + self.within(0.0, 1.0)) / count as f32).sqrt();
                let (way, facing) = match twig % 3 {
                    2 => (0.4 * out - Vec3::Z, self.any_way()),
                    side => (
                        0.8 * out
                            + (2.0 * side as f32 - 1.0) * (1.25 - share) * aside
                            + (0.5 * rise - 0.15) * Vec3::Z,
                        Vec3::Z + 0.5 * out,
                    ),
                };
                let way = (way + 0.25 * self.any_way()).normalize_or(out);
                let size = spray * (1.25 - 0.5 * share) * (1.05 - 0.5 * up);
                let facing = facing + 0.4 * self.any_way();
                self.add_leaf(
                    at(share),
                    way * size,
                    (facing, 0.4 * size),
                    tone * (0.72 + 0.45 * share),
                );
            }
        }
    }

    pub(super) fn cactus(&mut self) -> [Model; LEVELS] {
        let stout = 0.05 * self.height / self.maturity.sqrt();
        let capped = |mut knots: Vec<(Vec3, f32)>, top: Vec3, radius: f32| {
            knots.extend(
                [(-1.2, 1.0), (-0.6, 0.86), (-0.2, 0.55), (0.0, 0.02)]
                    .map(|(up, width)| (top + up * radius * Vec3::Z, width * radius)),
            );
            knots
        };
        let mut stems = vec![capped(
            vec![(self.root(), 0.8 * stout), (0.4 * self.height * Vec3::Z, 1.1 * stout)],
            self.height * Vec3::Z,
            stout,
        )];
        for arm in 0..(self.within(3.0, 8.0) * (self.maturity - 0.42)) as usize {
            let out = bearing(GOLDEN_ANGLE * arm as f32).extend(0.0);
            let foot = self.within(0.3, 0.55) * self.height * Vec3::Z;
            let (reach, radius) = (self.radius * self.within(0.8, 1.1), 0.72 * stout);
            let elbow = [0.0, 0.4, 0.8, 1.2, 1.57].map(bearing).map(|way| {
                (
                    foot + reach * (way.y * out + 0.8 * (1.0 - way.x) * Vec3::Z),
                    radius * (0.7 + 0.3 * way.y),
                )
            });
            let top = elbow[4].0 + self.within(0.12, 0.3) * self.height * Vec3::Z;
            stems.push(capped(elbow.into(), top, radius));
        }
        [(28, 0.16), (12, 0.1), (5, 0.0)].map(|(sides, ribs)| {
            let mut model = Model::default();
            stems.iter().for_each(|stem| model.ribbed_tube(stem, sides, ribs, self.bark));
            model
        })
    }
}
