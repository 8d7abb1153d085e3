//! A boulder: a ball that planes have cut, with its edges worn.

use super::{Growth, LEVELS};
use glam::Vec3;
use landwright_core::maths::smoothstep;
use landwright_models::{Model, Stuff};

impl Growth {
    pub(super) fn rock(&mut self) -> [Model; LEVELS] {
        let cuts = [(); 22].map(|()| (self.any_way(), self.within(0.62, 0.95)));
        let size = Vec3::new(1.3 * self.radius, self.radius, self.height);
        let surface = |way: Vec3| {
            let way = way.normalize();
            // A norm of the 16th power is a greatest value with round corners.
            let sum: f32 = cuts
                .iter()
                .map(|(normal, depth)| {
                    (0..4).fold(way.dot(*normal).max(0.0) / depth, |part, _| part * part)
                })
                .sum();
            size * way / (0..4).fold(0.3 + sum, |part, _| part.sqrt())
                + 0.15 * self.height * Vec3::Z
        };
        [10, 4, 2].map(|cells: u32| {
            let mut model = Model::default();
            for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                let out = sign * Vec3::AXES[axis];
                let across = sign * Vec3::AXES[(axis + 1) % 3];
                let up = Vec3::AXES[(axis + 2) % 3];
                let first = model.positions.len() as u32;
                for corner in 0..(cells + 1) * (cells + 1) {
                    let [u, v] = [corner % (cells + 1), corner / (cells + 1)]
                        .map(|at| 2.0 * at as f32 / cells as f32 - 1.0);
                    let way = out + u * across + v * up;
                    let [east, north] = [across, up]
                        .map(|step| surface(way + 0.03 * step) - surface(way - 0.03 * step));
                    let normal = east.cross(north).normalize_or(out);
                    model.vertex(
                        surface(way),
                        normal,
                        self.bark
                            .colour
                            .lerp(self.leaf.colour, 0.4 * smoothstep(0.7, 1.0, normal.z)),
                    );
                }
                for corner in (0..cells * cells).map(|cell| first + cell + cell / cells) {
                    model.triangle([corner, corner + 1, corner + cells + 2], Stuff::Rock);
                    model.triangle([corner, corner + cells + 2, corner + cells + 1], Stuff::Rock);
                }
            }
            model
        })
    }
}
