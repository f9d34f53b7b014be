//! Shots and strikes.

use muss_protocol::{
    AgentId, Random, Rules, Setting, Touch, Touched, Vec2, Vec3,
    geometry::{direction, flat, heading, lift},
    soldier::RADIUS,
    tank::{self, Gun},
    wire::{self, event::Kind},
};
use rapier3d::prelude::{Ball, Capsule, Ray, RayCast};

use crate::{body::Body, cores, physics::Terrain, point_grid::PointGrid, ruins::Breach};

/// The cosine of the widest angle from straight ahead at which a strike lands.
const STRIKE_ARC: f32 = 0.5;

pub(crate) struct Shot {
    id: u32,
    pub shooter: AgentId,
    pub position: Vec3,
    pub velocity: Vec3,
    /// Over the ground, as a unit vector.
    pub way: Vec2,
    gun: Gun,
    range_left: f32,
}

/// How one tick of a shot's flight ends.
enum Flight {
    Onwards,
    Into(AgentId),
    /// By the level.
    Stopped,
    Spent,
}

/// Blows land together at the end of a tick, so that two agents can kill each other whatever their order.
struct Blow {
    attacker: AgentId,
    victim: AgentId,
    at: Vec3,
    /// From the victim back along the blow.
    source: Vec2,
    damage: f32,
    is_shot: bool,
}

/// What weapons need to know of the world during one tick.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub tick: u32,
    pub setting: &'a Setting,
    pub terrain: &'a Terrain,
    pub crowd: &'a PointGrid,
}

pub(crate) struct Weapons {
    pub shots: Vec<Shot>,
    /// What shells have done to solids, for the world to take.
    pub breaches: Vec<Breach>,
    /// The radius of the widest body in the match.
    widest: f32,
    fired: u32,
    blows: Vec<Blow>,
    random: Random,
}

impl Weapons {
    pub(crate) fn new(seed: u64, bodies: &[Body]) -> Self {
        Self {
            shots: Vec::new(),
            breaches: Vec::new(),
            widest: bodies.iter().map(Body::radius).fold(RADIUS, f32::max),
            fired: 0,
            blows: Vec::new(),
            random: Random::new(Random::derive_seed(seed, ":weapons")),
        }
    }

    pub(crate) fn step(&mut self, bodies: &mut [Body], field: &Field, events: &mut Vec<wire::Event>) {
        for index in 0..bodies.len() {
            let body = &bodies[index];
            if !body.is_alive() || field.tick < body.ready_tick {
                continue;
            }
            if body.command.shoot && body.ammo > 0 {
                events.push(body.event(Kind::Shot, field.tick, body.chest()));
                self.shoot(&mut bodies[index], field);
            } else if body.command.strike && !body.kind.is_tank() {
                events.push(body.event(Kind::Strike, field.tick, body.chest()));
                self.blows.extend(strike(body, bodies, field));
                bodies[index].ready_tick = field.tick + field.setting.ticks(field.setting.rules.strike_interval);
            }
        }
        self.fly(bodies, field, events);
        for blow in self.blows.drain(..) {
            land(&blow, bodies, field, events);
        }
    }

    fn shoot(&mut self, body: &mut Body, field: &Field) {
        let gun = gun_of(body, &field.setting.rules);
        let mut spread = || self.random.between(-gun.spread, gun.spread);
        let (rise, run) = libm::sincosf((body.command.pitch + spread()).to_radians());
        let way = direction(body.aim() + spread());
        let velocity = lift(way * run, rise) * gun.speed;
        self.fired = self.fired.wrapping_add(1);
        let (id, shooter, position) = (self.fired, body.agent, body.chest());
        self.shots.push(Shot { id, shooter, position, velocity, way, gun, range_left: gun.range });
        body.ammo -= 1;
        body.record.shots += 1;
        body.ready_tick = field.tick + field.setting.ticks(gun.interval);
    }

    fn fly(&mut self, bodies: &[Body], field: &Field, events: &mut Vec<wire::Event>) {
        let flights = cores::map(self.shots.iter_mut().collect(), |shot| shot.fly(self.widest, bodies, field));
        let mut flights = flights.into_iter();
        self.shots.retain(|shot| {
            let (attacker, at, damage) = (shot.shooter, shot.position, shot.gun.damage);
            match flights.next() {
                Some(Flight::Onwards) => return true,
                Some(Flight::Into(victim)) => {
                    self.blows.push(Blow { attacker, victim, at, source: -shot.way, damage, is_shot: true });
                }
                Some(Flight::Stopped) => {
                    let shooter = &bodies[attacker.index()];
                    events.push(shooter.event(Kind::Impact, field.tick, at));
                    let solid = shooter.kind.is_tank().then(|| field.terrain.fragile_at(at)).flatten();
                    self.breaches.extend(solid.map(|solid| Breach { solid, damage, way: shot.way }));
                }
                Some(Flight::Spent) | None => {}
            }
            false
        });
    }
}

fn gun_of(body: &Body, rules: &Rules) -> Gun {
    body.kind.gun().unwrap_or(Gun {
        damage: rules.shot_damage,
        speed: rules.shot_speed,
        range: rules.shot_range,
        interval: rules.shot_interval,
        spread: rules.shot_spread,
    })
}

/// To a shot, a soldier is a capsule and a tank a dome.
fn meet(body: &Body, ray: &Ray, within: f32) -> Option<f32> {
    if body.kind.is_tank() {
        return Ball::new(tank::RADIUS).cast_local_ray(ray, within, true);
    }
    Capsule::new(Vec3::Y * RADIUS, Vec3::Y * (body.height() - RADIUS), RADIUS).cast_local_ray(ray, within, true)
}

fn first_victim(
    shot: &Shot,
    way: Vec3,
    within: f32,
    widest: f32,
    bodies: &[Body],
    crowd: &PointGrid,
) -> Option<(f32, AgentId)> {
    let mut first = None;
    crowd.near(flat(shot.position + way / 2.0), way.length() / 2.0 + widest, |agent, offset| {
        let body = &bodies[agent as usize];
        if offset.perp_dot(shot.way).abs() <= widest
            && body.agent != shot.shooter
            && let Some(share) = meet(body, &Ray::new(shot.position - body.position, way), within)
            && first.is_none_or(|nearest| (share, body.agent) < nearest)
        {
            first = Some((share, body.agent));
        }
    });
    first
}

fn strike(attacker: &Body, bodies: &[Body], field: &Field) -> Option<Blow> {
    let mut nearest = None;
    field.crowd.near(attacker.place(), field.setting.rules.strike_range, |agent, offset| {
        let (victim, distance) = (&bodies[agent as usize], offset.length());
        if victim.agent != attacker.agent
            && offset.dot(attacker.forward) >= STRIKE_ARC * distance
            && (victim.position.y - attacker.position.y).abs() < attacker.height()
            && nearest.is_none_or(|nearest| (distance, victim.agent) < nearest)
            && field.terrain.is_clear(attacker.chest(), victim.chest())
        {
            nearest = Some((distance, victim.agent));
        }
    });
    let victim = &bodies[nearest?.1.index()];
    let (source, damage) = (attacker.place() - victim.place(), field.setting.rules.strike_damage);
    Some(Blow { attacker: attacker.agent, victim: victim.agent, at: victim.chest(), source, damage, is_shot: false })
}

fn land(blow: &Blow, bodies: &mut [Body], field: &Field, events: &mut Vec<wire::Event>) {
    let Setting { rules, society, .. } = field.setting;
    let is_friendly = society.are_friends(blow.attacker, blow.victim);
    let victim = &mut bodies[blow.victim.index()];
    if !victim.is_alive() {
        return;
    }
    victim.health -= blow.damage * if is_friendly { rules.friendly_fire } else { 1.0 };
    victim.feel(Touch { touched: Touched::Hit, heading: heading(blow.source) });
    let kills = victim.health <= 0.0;
    if kills {
        victim.die();
    }
    let attacker = &mut bodies[blow.attacker.index()];
    attacker.record.hits += u32::from(blow.is_shot);
    attacker.record.friendly_hits += u32::from(blow.is_shot && is_friendly);
    attacker.record.kills += u32::from(kills && !is_friendly);
    let event = |kind| wire::Event { victim: Some(blow.victim.0), ..attacker.event(kind, field.tick, blow.at) };
    events.push(event(Kind::Hit));
    events.extend(kills.then(|| event(Kind::Kill)));
}

impl Shot {
    fn fly(&mut self, widest: f32, bodies: &[Body], field: &Field) -> Flight {
        let length = (self.gun.speed * field.setting.seconds(1)).min(self.range_left);
        let way = self.velocity * (length / self.gun.speed);
        let wall = field.terrain.first_hit(self.position, self.position + way);
        let victim = first_victim(self, way, wall.unwrap_or(1.0), widest, bodies, field.crowd);
        self.position += way * victim.map(|(share, _)| share).or(wall).unwrap_or(1.0);
        self.range_left -= length;
        match (victim, wall) {
            (Some((_, victim)), _) => Flight::Into(victim),
            (None, Some(_)) => Flight::Stopped,
            (None, None) if self.range_left > 0.0 => Flight::Onwards,
            (None, None) => Flight::Spent,
        }
    }

    pub(crate) fn to_wire(&self) -> wire::Shot {
        let (Vec3 { x, y, z }, Vec3 { x: velocity_x, y: velocity_y, z: velocity_z }) = (self.position, self.velocity);
        wire::Shot { id: self.id, shooter: self.shooter.0, x, y, z, velocity_x, velocity_y, velocity_z }
    }
}
