//! A fallen trunk, with the stubs of its boughs.

use super::Growth;
use glam::Vec3;

/// Its length over the thickness of its butt.
const SLENDERNESS: f32 = 11.0;
const KNOTS: usize = 7;

impl Growth {
    pub(super) fn log(&mut self) {
        let (length, radius) = (SLENDERNESS * self.height, 0.5 * self.height);
        let mut trunk = Vec::new();
        for knot in 0..KNOTS {
            let share = knot as f32 / (KNOTS - 1) as f32;
            let own = radius * (1.0 - 0.55 * share) * self.within(0.9, 1.1);
            trunk.push((
                Vec3::new(length * (share - 0.5), 0.5 * radius * self.within(-1.0, 1.0), 0.6 * own),
                own,
            ));
        }
        for &(foot, own) in &trunk[2..] {
            let way = (self.any_way() * Vec3::new(0.3, 1.0, 1.0)).abs()
                * Vec3::new(1.0, self.within(-1.0, 1.0), 1.0);
            let stub = way.normalize_or(Vec3::Z) * self.height * self.within(0.5, 1.1);
            self.skeleton.limbs.push(vec![(foot, 0.35 * own), (foot + stub, 0.12 * own)]);
        }
        // Both ends are closed.
        let [butt, tip] = [(trunk[0].0, -0.1), (trunk[KNOTS - 1].0, 1.0)]
            .map(|(at, out)| (at + out * radius * Vec3::X, 0.02 * radius));
        self.skeleton.limbs.push(vec![trunk[0], butt]);
        self.skeleton.limbs.push(trunk.into_iter().chain([tip]).collect());
    }
}
