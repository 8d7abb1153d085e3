//! A stretch of cave: a vault over a plane floor.

use crate::forms::Form;
use glam::Vec3;
use landwright_core::maths::{clamp, lerp, min};

/// A vault is widest at this share of its height.
const WAIST: f32 = 0.3;

/// The most that relief widens a vault, as a share of its lesser radius. It never narrows one.
const HOLLOWING: f32 = 0.7;

/// A place on a cave's way.
#[derive(Clone, Copy, Debug)]
pub struct Knot {
    /// The middle of its floor.
    pub at: Vec3,
    pub half_width: f32,
    pub height: f32,
}

impl Knot {
    fn radius(&self) -> f32 {
        min(self.half_width, (1.0 - WAIST) * self.height)
    }

    /// The furthest that its walls and its roof can lie.
    pub(crate) fn reach(&self) -> [f32; 2] {
        [self.half_width * (1.0 + HOLLOWING), self.height * (1.0 + (1.0 - WAIST) * HOLLOWING)]
    }
}

pub struct Passage(pub [Knot; 2]);

impl Form for Passage {
    #[inline]
    fn depth(&self, place: Vec3, relief: f32) -> f32 {
        let [from, to] = self.0;
        let (run, away) = ((to.at - from.at).truncate(), (place - from.at).truncate());
        let along = away.dot(run) / run.length_squared();
        // The floor keeps its slope past both ends, or each stretch would cut a step into the one before.
        let (up, share) = (place.z - lerp(from.at.z, to.at.z, along), clamp(along, 0.0, 1.0));
        let own = Knot {
            at: place,
            half_width: lerp(from.half_width, to.half_width, share),
            height: lerp(from.height, to.height, share),
        };
        let aside = (away - share * run).length_squared() / (own.half_width * own.half_width);
        let over = (up / own.height - WAIST) / (1.0 - WAIST);
        min(
            up,
            own.radius() * (1.0 + 0.5 * HOLLOWING * (1.0 - relief) - (aside + over * over).sqrt()),
        )
    }

    fn bounds(&self, margin: f32) -> [Vec3; 2] {
        let [from, to] = self.0;
        let scale = 1.0 + HOLLOWING + margin / min(from.radius(), to.radius());
        let out = scale * from.half_width.max(to.half_width);
        let height = from.height.max(to.height);
        let tilt = out * (to.at.z - from.at.z).abs() / (to.at - from.at).truncate().length();
        let roof = height * (WAIST + (1.0 - WAIST) * scale);
        [
            from.at.min(to.at) - Vec3::new(out, out, margin + tilt),
            from.at.max(to.at) + Vec3::new(out, out, roof + tilt),
        ]
    }
}
