//! The four cameras.

mod director;
mod lens;

use glam::{Vec2, Vec3};
pub(crate) use lens::{Lens, look_direction};
use muss_protocol::{
    Command, Level,
    geometry::{direction, flat, heading, lift, right_of, wrap},
};

use crate::{
    CameraMode, Size,
    input::FrameInput,
    stage::{Actor, Stage},
};

/// In metres a second.
const FLIGHT_SPEED: f32 = 14.0;
const FAST_FLIGHT_SPEED: f32 = 60.0;
const LOWEST_FLIGHT: f32 = 0.3;
/// The following camera stays this many of the body's radii behind it, and at least the minimum in metres.
const FOLLOW_RADII: f32 = 6.8;
const MIN_FOLLOW_DISTANCE: f32 = 5.0;
/// How far above the eyes of a body on legs the following camera aims, in metres.
const FOLLOW_RISE: f32 = 0.35;
/// A heading and a pitch.
const OVERVIEW_ANGLES: Vec2 = Vec2::new(18.0, -46.0);
const FOLLOW_ANGLES: Vec2 = Vec2::new(0.0, -17.0);

pub(crate) struct Camera {
    mode: CameraMode,
    eye: Vec3,
    /// A heading and a pitch.
    angles: Vec2,
    focus: Vec3,
    /// How far the user has turned, and zoomed, a camera that places itself.
    orbit: Vec2,
    zoom: f32,
    distance: f32,
    /// False before the first frame, when the camera jumps to its place instead of easing there.
    placed: bool,
}

impl Camera {
    pub(crate) fn new(mode: CameraMode, viewpoint: Option<(Vec3, Vec3)>) -> Self {
        let (eye, focus) = viewpoint.unwrap_or_default();
        let line = focus - eye;
        let angles = Vec2::new(heading(flat(line)), line.y.atan2(flat(line).length()).to_degrees());
        let placed = viewpoint.is_some() && mode == CameraMode::Fly;
        Self { mode, eye, angles, focus, orbit: Vec2::ZERO, zoom: 1.0, distance: line.length(), placed }
    }

    pub(crate) fn mode(&self) -> CameraMode {
        self.mode
    }

    pub(crate) fn switch(&mut self, mode: CameraMode) {
        self.mode = mode;
        self.orbit = Vec2::ZERO;
        self.zoom = 1.0;
    }

    /// Moves the camera by one frame. `aim` is where a player looks, which its body reaches a little later.
    pub(crate) fn advance(&mut self, stage: &Stage, subject: Option<&Actor>, aim: Option<Vec2>, input: &FrameInput) {
        self.zoom = (self.zoom * 0.88_f32.powf(input.zoom)).clamp(0.15, 12.0);
        match (self.mode, subject) {
            (CameraMode::Fly, _) if self.placed => self.fly(input),
            (CameraMode::Follow, Some(actor)) => self.follow(stage, actor, aim, input),
            (CameraMode::Eyes, Some(actor)) if !actor.is_alive() => self.follow(stage, actor, None, input),
            (CameraMode::Eyes, Some(actor)) => {
                self.eye = actor.eye();
                self.angles = aim.unwrap_or(Vec2::new(actor.aim(), actor.pitch));
                self.focus = actor.eye();
                self.distance = 0.0;
            }
            _ => self.overview(stage, input),
        }
        self.angles.y = self.angles.y.clamp(-Command::MAX_PITCH, Command::MAX_PITCH);
        self.placed = true;
    }

    pub(crate) fn lens(&self, size: Size) -> Lens {
        let fov = match self.mode {
            CameraMode::Overview => 42.0,
            CameraMode::Follow | CameraMode::Fly => 52.0,
            CameraMode::Eyes => 62.0,
        };
        Lens::new(self.eye, self.forward(), self.focus, fov, size)
    }

    pub(crate) fn focus(&self) -> Vec3 {
        self.focus
    }

    fn forward(&self) -> Vec3 {
        look_direction(self.angles.x, self.angles.y)
    }

    /// The fraction of the way to its target that the camera moves in this frame. `rate` is in 1/s.
    fn easing(&self, rate: f32, input: &FrameInput) -> f32 {
        if self.placed { 1.0 - (-rate * input.seconds).exp() } else { 1.0 }
    }

    /// Turns towards `angles` plus the user's orbit. The orbit is clamped so that the camera stays above the ground.
    fn turn_towards(&mut self, angles: Vec2, rate: f32, input: &FrameInput) {
        self.orbit += input.turn;
        self.orbit.y = self.orbit.y.clamp(-Command::MAX_PITCH - angles.y, -3.0 - angles.y);
        self.angles += input.turn;
        self.angles += (angles + self.orbit - self.angles).map(wrap) * self.easing(rate, input);
    }

    fn overview(&mut self, stage: &Stage, input: &FrameInput) {
        let (centre, radius) = director::frame_the_action(stage, self.placed.then_some(self.focus));
        self.turn_towards(OVERVIEW_ANGLES, 3.0, input);
        self.focus = self.focus.lerp(centre, self.easing(1.2, input));
        self.distance += (radius * 2.3 * self.zoom - self.distance) * self.easing(1.6, input);
        self.eye = self.focus - self.forward() * self.distance;
    }

    fn follow(&mut self, stage: &Stage, actor: &Actor, aim: Option<Vec2>, input: &FrameInput) {
        match aim {
            Some(aim) => self.angles = aim - Vec2::Y * 8.0,
            None => self.turn_towards(FOLLOW_ANGLES + Vec2::X * actor.facing, 2.5, input),
        }
        let distance = (actor.body.shape.radius * FOLLOW_RADII).max(MIN_FOLLOW_DISTANCE);
        // A turret would hide what it aims at, so the camera rises well above it.
        let rise = if actor.has_turret() { actor.height() } else { FOLLOW_RISE };
        self.focus = self.focus.lerp(actor.eye() + Vec3::Y * rise, self.easing(14.0, input));
        self.distance += (distance * self.zoom - self.distance) * self.easing(4.0, input);
        // A wall behind the agent pushes the camera in.
        let room = stage.obstacles.around(self.focus, self.distance + 0.3).reach(-self.forward());
        self.distance = self.distance.min(room - 0.3).max(0.1);
        self.eye = self.focus - self.forward() * self.distance;
    }

    fn fly(&mut self, input: &FrameInput) {
        self.angles += input.turn;
        let right = lift(right_of(direction(self.angles.x)), 0.0);
        let stride = self.forward() * input.stride.y + right * input.stride.x + Vec3::Y * input.rise;
        let speed = if input.fast { FAST_FLIGHT_SPEED } else { FLIGHT_SPEED };
        self.eye += stride * speed * input.seconds + self.forward() * input.zoom * 2.0;
        self.eye = self.eye.clamp(Vec3::splat(-Level::MAX_SIDE).with_y(LOWEST_FLIGHT), Vec3::splat(Level::MAX_SIDE));
        self.distance = self.eye.y / (-self.forward().y).max(0.3);
        self.focus = self.eye + self.forward() * self.distance;
    }
}
