//! One shot in flight.

use muss_protocol::{AgentId, Vec2, Vec3, body::Gun, geometry::flat, wire};
use rapier3d::prelude::{Ball, Capsule, Ray, RayCast};

use crate::{
    body::Body,
    context::Context,
    point_grid::PointGrid,
    state_hash::{State, StateHash},
};

pub(crate) struct Shot {
    pub id: u32,
    pub shooter: AgentId,
    pub position: Vec3,
    pub velocity: Vec3,
    /// Its direction over the ground, as a unit vector.
    pub direction: Vec2,
    pub gun: Gun,
    pub range_left: f32,
}

/// How one tick of a shot's flight ends.
pub(super) enum Flight {
    Continues,
    HitsAgent(AgentId),
    HitsLevel,
    OutOfRange,
}

impl Shot {
    /// `widest` is the radius of the widest body in the match.
    pub(super) fn fly(&mut self, widest: f32, bodies: &[Body], context: &Context) -> Flight {
        let length = (self.gun.speed * context.setting.seconds(1)).min(self.range_left);
        let step = self.velocity * (length / self.gun.speed);
        let wall = context.terrain.first_hit(self.position, self.position + step);
        let victim = self.first_victim(step, wall.unwrap_or(1.0), widest, bodies, context.crowd);
        self.position += step * victim.map(|(share, _)| share).or(wall).unwrap_or(1.0);
        self.range_left -= length;
        match (victim, wall) {
            (Some((_, victim)), _) => Flight::HitsAgent(victim),
            (None, Some(_)) => Flight::HitsLevel,
            (None, None) if self.range_left > 0.0 => Flight::Continues,
            (None, None) => Flight::OutOfRange,
        }
    }

    /// The first body on the first `within` share of a step, and the share at which it is hit.
    fn first_victim(
        &self,
        step: Vec3,
        within: f32,
        widest: f32,
        bodies: &[Body],
        crowd: &PointGrid,
    ) -> Option<(f32, AgentId)> {
        let mut first = None;
        crowd.near(flat(self.position + step / 2.0), step.length() / 2.0 + widest, |agent, offset| {
            let body = &bodies[agent as usize];
            if offset.perp_dot(self.direction).abs() <= widest
                && body.agent != self.shooter
                && let Some(share) = cast_ray(body, &Ray::new(self.position - body.position, step), within)
                && first.is_none_or(|nearest| (share, body.agent) < nearest)
            {
                first = Some((share, body.agent));
            }
        });
        first
    }

    pub(crate) fn to_wire(&self) -> wire::Shot {
        let Vec3 { x, y, z } = self.position;
        let Vec3 { x: velocity_x, y: velocity_y, z: velocity_z } = self.velocity;
        wire::Shot { id: self.id, shooter: self.shooter.0, x, y, z, velocity_x, velocity_y, velocity_z }
    }
}

impl State for Shot {
    fn add_to(&self, hash: &mut StateHash) {
        // The gun follows from the shooter.
        let Self { id, shooter, position, velocity, direction, range_left, gun: _ } = self;
        hash.add(id).add(shooter).add(position).add(velocity).add(direction).add(range_left);
    }
}

/// To a shot, a body is a capsule. One that is no taller than its radius is a dome. The ray starts from its feet.
fn cast_ray(body: &Body, ray: &Ray, within: f32) -> Option<f32> {
    let radius = body.radius();
    let top = body.height() - radius;
    if top <= 0.0 {
        return Ball::new(radius).cast_local_ray(ray, within, true);
    }
    Capsule::new(Vec3::Y * radius.min(top), Vec3::Y * top, radius).cast_local_ray(ray, within, true)
}
