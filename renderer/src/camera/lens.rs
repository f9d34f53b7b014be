//! The camera's view and projection for one frame, which map points of the level to the picture.

use glam::{
    Mat4, Vec2, Vec3,
    camera::rh::{proj::directx, view},
};
use muss_protocol::geometry::{direction, lift};

use crate::Size;

const NEAR: f32 = 0.05;

/// The unit vector of a heading and a pitch, in degrees.
pub(crate) fn look_direction(yaw: f32, pitch: f32) -> Vec3 {
    let (sin, cos) = pitch.to_radians().sin_cos();
    lift(direction(yaw) * cos, sin)
}

#[derive(Clone, Debug)]
pub(crate) struct Lens {
    pub(crate) eye: Vec3,
    pub(crate) forward: Vec3,
    pub(crate) right: Vec3,
    pub(crate) up: Vec3,
    /// The place of most interest, around which shadows and overlays are drawn.
    pub(crate) focus: Vec3,
    /// Half the picture's width and height, one metre ahead.
    pub(crate) spread: Vec2,
    height: f32,
}

impl Lens {
    /// `forward` is a unit vector that is not vertical, and `fov` is the vertical field of view in degrees.
    pub(crate) fn new(eye: Vec3, forward: Vec3, focus: Vec3, fov: f32, size: Size) -> Self {
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let height = size.height.max(1) as f32;
        let spread = Vec2::new(size.width.max(1) as f32 / height, 1.0) * (fov.to_radians() / 2.0).tan();
        Self { eye, forward, right, up: right.cross(forward), focus, spread, height }
    }

    /// The view-projection matrix. Depth is reversed, from 1 at the eye to 0 at infinity, for precision far away.
    pub(crate) fn matrix(&self) -> Mat4 {
        directx::perspective_infinite_reverse(self.spread.y.atan() * 2.0, self.spread.x / self.spread.y, NEAR)
            * view::look_to_mat4(self.eye, self.forward, self.up)
    }

    fn relative(&self, point: Vec3) -> (Vec2, f32) {
        let offset = point - self.eye;
        (Vec2::new(offset.dot(self.right), offset.dot(self.up)), offset.dot(self.forward))
    }

    /// Whether any of a sphere may be in the picture.
    pub(crate) fn sees(&self, centre: Vec3, radius: f32) -> bool {
        let (across, depth) = self.relative(centre);
        let margin = (self.spread * self.spread + 1.0).map(f32::sqrt) * radius;
        depth > -radius && across.abs().cmple(self.spread * depth + margin).all()
    }

    /// Where a point is in the picture, from (0, 0) at the top left to (1, 1).
    pub(crate) fn project(&self, point: Vec3) -> Option<Vec2> {
        let (across, depth) = self.relative(point);
        (depth > NEAR).then(|| across / (self.spread * depth) * Vec2::new(0.5, -0.5) + 0.5)
    }

    /// The size of a pixel at a point, in metres.
    pub(crate) fn pixel_at(&self, point: Vec3) -> f32 {
        (point - self.eye).dot(self.forward).max(NEAR) * self.spread.y * 2.0 / self.height
    }
}
