//! The four cameras.

mod director;
mod lens;

use glam::{Vec2, Vec3};
pub(crate) use lens::{Lens, gaze};
use muss_protocol::{
    Command, Level,
    geometry::{direction, flat, heading, lift, right_of, wrap},
};

use crate::{
    CameraMode, Size,
    input::Sticks,
    stage::{Actor, Stage},
};

/// In metres a second.
const FLIGHT_SPEED: f32 = 14.0;
const FAST_FLIGHT_SPEED: f32 = 60.0;
const LOWEST_FLIGHT: f32 = 0.3;
const FOLLOW_DISTANCE: f32 = 5.0;
/// Behind a tank, and above its turret.
const CHASE_DISTANCE: f32 = 17.0;
const CHASE_RISE: f32 = 2.2;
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
    /// Until the first frame, there is nothing to glide from.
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
        (self.mode, self.orbit, self.zoom) = (mode, Vec2::ZERO, 1.0);
    }

    /// `aim` is where a player looks, which its body turns to a little later.
    pub(crate) fn advance(&mut self, stage: &Stage, subject: Option<&Actor>, aim: Option<Vec2>, sticks: &Sticks) {
        self.zoom = (self.zoom * 0.88_f32.powf(sticks.zoom)).clamp(0.15, 12.0);
        match (self.mode, subject) {
            (CameraMode::Fly, _) if self.placed => self.fly(sticks),
            (CameraMode::Follow, Some(actor)) => self.follow(stage, actor, aim, sticks),
            (CameraMode::Eyes, Some(actor)) if !actor.is_alive() => self.follow(stage, actor, None, sticks),
            (CameraMode::Eyes, Some(actor)) => {
                (self.eye, self.angles) = (actor.eye(), aim.unwrap_or(Vec2::new(actor.aim(), actor.pitch)));
                (self.focus, self.distance) = (actor.eye(), 0.0);
            }
            _ => self.overlook(stage, sticks),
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
        gaze(self.angles.x, self.angles.y)
    }

    /// The share of the way to a target to go in this frame, at a rate in 1/s.
    fn easing(&self, rate: f32, sticks: &Sticks) -> f32 {
        if self.placed { 1.0 - (-rate * sticks.seconds).exp() } else { 1.0 }
    }

    /// Turns towards `angles` plus the user's orbit, which stays above the ground.
    fn swing(&mut self, angles: Vec2, rate: f32, sticks: &Sticks) {
        self.orbit += sticks.turn;
        self.orbit.y = self.orbit.y.clamp(-Command::MAX_PITCH - angles.y, -3.0 - angles.y);
        self.angles += sticks.turn;
        self.angles += (angles + self.orbit - self.angles).map(wrap) * self.easing(rate, sticks);
    }

    fn overlook(&mut self, stage: &Stage, sticks: &Sticks) {
        let (centre, radius) = director::frame_the_action(stage, self.placed.then_some(self.focus));
        self.swing(OVERVIEW_ANGLES, 3.0, sticks);
        self.focus = self.focus.lerp(centre, self.easing(1.2, sticks));
        self.distance += (radius * 2.3 * self.zoom - self.distance) * self.easing(1.6, sticks);
        self.eye = self.focus - self.forward() * self.distance;
    }

    fn follow(&mut self, stage: &Stage, actor: &Actor, aim: Option<Vec2>, sticks: &Sticks) {
        match aim {
            Some(aim) => self.angles = aim - Vec2::Y * 8.0,
            None => self.swing(FOLLOW_ANGLES + Vec2::X * actor.facing, 2.5, sticks),
        }
        let (distance, rise) =
            if actor.body.is_tank() { (CHASE_DISTANCE, CHASE_RISE) } else { (FOLLOW_DISTANCE, 0.35) };
        self.focus = self.focus.lerp(actor.eye() + Vec3::Y * rise, self.easing(14.0, sticks));
        self.distance += (distance * self.zoom - self.distance) * self.easing(4.0, sticks);
        // A wall behind the agent pushes the camera in.
        let room = stage.obstacles.around(self.focus, self.distance + 0.3).reach(-self.forward());
        self.distance = self.distance.min(room - 0.3).max(0.1);
        self.eye = self.focus - self.forward() * self.distance;
    }

    fn fly(&mut self, sticks: &Sticks) {
        self.angles += sticks.turn;
        let right = lift(right_of(direction(self.angles.x)), 0.0);
        let stride = self.forward() * sticks.stride.y + right * sticks.stride.x + Vec3::Y * sticks.rise;
        let speed = if sticks.fast { FAST_FLIGHT_SPEED } else { FLIGHT_SPEED };
        self.eye += stride * speed * sticks.seconds + self.forward() * sticks.zoom * 2.0;
        self.eye = self.eye.clamp(Vec3::splat(-Level::MAX_SIDE).with_y(LOWEST_FLIGHT), Vec3::splat(Level::MAX_SIDE));
        self.distance = self.eye.y / (-self.forward().y).max(0.3);
        self.focus = self.eye + self.forward() * self.distance;
    }
}
