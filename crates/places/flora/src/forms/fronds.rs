//! Shapes of long leaves: palms, ferns and grasses.

use super::{GOLDEN_ANGLE, Growth, Leaf};
use glam::Vec3;
use landwright_models::{Paint, Stuff, bearing};

impl Growth {
    /// A rib that leaves at `pitch` radians and sags, with leaflets on both sides.
    fn frond(
        &mut self,
        (mut at, out): (Vec3, Vec3),
        [mut pitch, length, breadth]: [f32; 3],
        pairs: usize,
    ) {
        let (step, aside, tone) = (length / pairs as f32, out.cross(Vec3::Z), 0.85 + 0.2 * pitch);
        for pair in 0..pairs {
            let (share, way) = (pair as f32 / pairs as f32, bearing(pitch));
            let ahead = way.x * out + way.y * Vec3::Z;
            let facing = aside.cross(ahead);
            let size = breadth * length * (0.35 + 3.0 * share).min(1.15 - share * share);
            self.add_leaf(at, 1.6 * step * ahead, (facing, 0.012 * length), tone);
            for side in [-1.0, 1.0].into_iter().filter(|_| share > 0.1) {
                let along = (side * aside + (0.3 + share) * ahead
                    - self.within(0.1, 0.55) * Vec3::Z)
                    .normalize();
                self.add_leaf(at, size * along, (facing, 1.1 * step), tone);
            }
            (at, pitch) = (at + step * ahead, pitch - 2.6 * share / pairs as f32);
        }
    }

    pub(super) fn palm(&mut self) {
        let lean = self.any_way().with_z(0.0) * 0.2 * self.height;
        let length = 1.25 * self.radius / self.maturity.sqrt();
        let (top, stout) = (self.height - 0.5 * length, 0.014 * self.height / self.maturity);
        let knot = |knot: u8| f32::from(knot) / 8.0;
        let stem = (0..=8).map(knot).map(|up| {
            (
                (lean * up * (2.0 - up)).with_z(top * up),
                stout * (0.8 + 0.5 * (1.0 - 4.0 * up).max(0.0)),
            )
        });
        self.skeleton.limbs.push([(self.root(), 1.4 * stout)].into_iter().chain(stem).collect());
        self.skeleton.has_blades = true;
        for index in 0..26 {
            let pitch = 1.4 - 0.07 * index as f32 + self.within(-0.1, 0.1);
            self.frond(
                (lean.with_z(top), bearing(GOLDEN_ANGLE * index as f32).extend(0.0)),
                [pitch, length, 0.2],
                34,
            );
        }
    }

    pub(super) fn fern(&mut self) {
        self.skeleton.has_blades = true;
        for index in 0..5 + (7.0 * self.maturity) as usize {
            let (pitch, length) = (self.within(0.7, 1.3), self.height * self.within(1.1, 1.55));
            self.frond(
                (self.root(), bearing(GOLDEN_ANGLE * index as f32).extend(0.0)),
                [pitch, length, 0.17],
                14,
            );
        }
    }

    pub(super) fn tuft(&mut self, has_heads: bool) {
        const BLADES: usize = 150;
        self.skeleton.has_blades = true;
        let radius = self.radius / self.maturity;
        for index in 0..BLADES {
            let out = bearing(GOLDEN_ANGLE * index as f32).extend(0.0)
                * (index as f32 / BLADES as f32).sqrt();
            let length = self.height * self.within(0.6, 1.15) * (1.1 - 0.3 * out.length_squared());
            let along = length * (Vec3::Z + 0.2 * out + 0.3 * self.any_way()).normalize();
            let (foot, facing, tone) =
                (radius * out - 0.3 * length * Vec3::Z, self.any_way(), self.within(0.8, 1.3));
            self.add_leaf(foot, 1.3 * along, (facing, 0.035 * radius), tone);
            if has_heads && index % 8 == 0 {
                let [aside, ahead] = [Vec3::X, 2.0 * Vec3::Y]
                    .map(|axis| 0.045 * radius * (axis + 0.5 * self.any_way()));
                self.skeleton.leaves.push(Leaf {
                    foot: foot + 1.3 * along,
                    along: ahead,
                    aside,
                    paint: Paint { stuff: Stuff::Leaf, ..self.bark },
                });
            }
        }
    }
}
