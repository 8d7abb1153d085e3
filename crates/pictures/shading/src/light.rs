//! Light on sloping ground.

use landwright_core::maths::max;

/// The unit vector toward a light: east, north and up.
#[derive(Clone, Copy)]
pub struct Sun([f32; 3]);

impl Sun {
    /// The azimuth is clockwise from north.
    pub fn new(azimuth_degrees: f32, altitude_degrees: f32) -> Self {
        let (east, north) = libm::sincosf(azimuth_degrees.to_radians());
        let (up, level) = libm::sincosf(altitude_degrees.to_radians());
        Self([east * level, north * level, up])
    }

    /// The light on level ground.
    #[inline(always)]
    pub fn on_the_level(&self) -> f32 {
        max(self.0[2], 0.0)
    }

    /// Lambert's light, from 0 to 1, on ground that rises so much for each metre east and north.
    #[inline(always)]
    pub fn light(&self, [east, north]: [f32; 2]) -> f32 {
        let facing = self.0[2] - east * self.0[0] - north * self.0[1];
        max(facing / (1.0 + east * east + north * north).sqrt(), 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ground_that_faces_the_sun_is_brightest() {
        let from_west = Sun::new(270.0, 45.0);
        assert!((from_west.light([1.0, 0.0]) - 1.0).abs() < 1e-6);
        assert!((from_west.light([0.0, 0.0]) - 0.5f32.sqrt()).abs() < 1e-6);
        assert_eq!(from_west.light([-2.0, 0.0]), 0.0);
    }
}
