//! A pinhole camera with a level horizon.

use glam::{Vec2, Vec3};

#[derive(Clone, Copy)]
pub struct Camera {
    pub eye: Vec3,
    pub ahead: Vec3,
    /// The picture's pixels.
    pub size: [usize; 2],
    /// From one pixel to the next, a metre ahead.
    pub pixel: f32,
    right: Vec3,
    down: Vec3,
}

impl Camera {
    /// `degrees` is the view's width.
    pub fn new(eye: Vec3, ahead: Vec3, degrees: f32, size: [usize; 2]) -> Self {
        let ahead = ahead.normalize_or(Vec3::Y);
        let right = ahead.cross(Vec3::Z).normalize_or(Vec3::X);
        let pixel = 2.0 * libm::tanf(0.5 * degrees.to_radians()) / size[0] as f32;
        Self { eye, ahead, size, pixel, right, down: ahead.cross(right) }
    }

    fn half(&self) -> Vec2 {
        0.5 * Vec2::from(self.size.map(|side| side as f32))
    }

    /// Through a place on the picture, counted from its top left corner.
    pub fn way(&self, place: Vec2) -> Vec3 {
        let off = (place - self.half()) * self.pixel;
        (self.ahead + off.x * self.right + off.y * self.down).normalize()
    }

    /// Whether a ball may show.
    pub fn sees(&self, at: Vec3, radius: f32) -> bool {
        let (to, slopes) = (at - self.eye, self.half() * self.pixel);
        let off = Vec2::new(to.dot(self.right), to.dot(self.down)).abs();
        (off - slopes * to.dot(self.ahead)).cmple(radius * (1.0 + slopes)).all()
    }
}
