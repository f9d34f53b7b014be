//! Shots and strikes.

mod hit;
mod shot;

pub(crate) use hit::Hit;
use muss_protocol::{
    Random,
    geometry::{direction, lift},
};
use shot::Flight;
pub(crate) use shot::Shot;

use crate::{
    Event, EventKind, Weapon,
    body::{Body, widest_radius},
    context::Context,
    cores,
    ruins::SolidDamage,
    state_hash::{State, StateHash},
};

/// The cosine of the widest angle from straight ahead at which a strike lands.
const STRIKE_ARC: f32 = 0.5;

pub(crate) struct Weapons {
    pub shots: Vec<Shot>,
    /// The radius of the widest body in the match.
    widest: f32,
    /// Counts the shots of the match.
    fired: u32,
    /// The world lands them all together, so that two agents can kill each other whatever their order.
    /// It is empty between ticks.
    pub hits: Vec<Hit>,
    random: Random,
}

impl Weapons {
    pub(crate) fn new(seed: u64, bodies: &[Body]) -> Self {
        Self {
            shots: Vec::new(),
            widest: widest_radius(bodies),
            fired: 0,
            hits: Vec::new(),
            random: Random::new(Random::derive_seed(seed, ":weapons")),
        }
    }

    /// Fires, flies the shots and collects the `hits`. Gives the damage to solids, which the world applies.
    pub(crate) fn step(&mut self, bodies: &mut [Body], context: &Context, events: &mut Vec<Event>) -> Vec<SolidDamage> {
        self.attack(bodies, context, events);
        self.fly_shots(bodies, context, events)
    }

    fn attack(&mut self, bodies: &mut [Body], context: &Context, events: &mut Vec<Event>) {
        let Context { tick, setting, .. } = *context;
        for index in 0..bodies.len() {
            let body = &bodies[index];
            if !body.is_alive() || tick < body.ready_tick {
                continue;
            }
            if body.command.shoot && body.ammo > 0 {
                self.shoot(&mut bodies[index], context, events);
            } else if body.command.strike && body.spec.weapons.strikes {
                events.push(body.event(EventKind::Attack { weapon: Weapon::Strike }, tick, body.chest()));
                self.hits.extend(strike(body, bodies, context));
                let interval = body.spec.rules(&setting.rules).strike_interval;
                bodies[index].ready_tick = tick + setting.ticks(interval);
            }
        }
    }

    fn shoot(&mut self, body: &mut Body, context: &Context, events: &mut Vec<Event>) {
        let rules = body.spec.rules(&context.setting.rules);
        let gun = body.spec.gun(rules);
        let share_of_top_speed = (body.velocity.length() / body.spec.top_speed(rules)).min(1.0);
        let widest =
            gun.spread + if body.velocity.length() > 0.0 { rules.moving_spread * share_of_top_speed } else { 0.0 };
        let mut spread = || self.random.between(-widest, widest);
        let (rise, run) = libm::sincosf((body.command.pitch + spread()).to_radians());
        let direction = direction(body.aim() + spread());
        self.fired = self.fired.wrapping_add(1);
        self.shots.push(Shot {
            id: self.fired,
            shooter: body.agent,
            position: body.chest(),
            velocity: lift(direction * run, rise) * gun.speed,
            direction,
            gun,
            range_left: gun.range,
        });
        events.push(body.event(EventKind::Attack { weapon: Weapon::Gun(gun) }, context.tick, body.chest()));
        body.ammo -= 1;
        body.record.shots += 1;
        body.ready_tick = context.tick + context.setting.ticks(gun.interval);
    }

    fn fly_shots(&mut self, bodies: &[Body], context: &Context, events: &mut Vec<Event>) -> Vec<SolidDamage> {
        let flights = cores::map(self.shots.iter_mut().collect(), |shot| shot.fly(self.widest, bodies, context));
        let mut flights = flights.into_iter();
        let mut damaged_solids = Vec::new();
        self.shots.retain(|&Shot { shooter, position, direction, gun, .. }| {
            let weapon = Weapon::Gun(gun);
            match flights.next() {
                Some(Flight::Continues) => return true,
                Some(Flight::HitsAgent(victim)) => {
                    self.hits.push(Hit {
                        attacker: shooter,
                        victim,
                        position,
                        source: -direction,
                        weapon,
                        damage: gun.damage,
                    });
                }
                Some(Flight::HitsLevel) => {
                    let shooter = &bodies[shooter.index()];
                    events.push(shooter.event(EventKind::Impact { weapon }, context.tick, position));
                    if shooter.spec.weapons.breaks_solids
                        && let Some(solid) = context.terrain.breakable_at(position)
                    {
                        damaged_solids.push(SolidDamage { solid, damage: gun.damage, direction });
                    }
                }
                Some(Flight::OutOfRange) | None => {}
            }
            false
        });
        damaged_solids
    }
}

impl State for Weapons {
    fn add_to(&self, hash: &mut StateHash) {
        let Self { shots, fired, random, widest: _, hits: _ } = self;
        hash.add(shots).add(fired).add(random);
    }
}

/// A strike lands on the nearest body in front that is within reach.
fn strike(attacker: &Body, bodies: &[Body], context: &Context) -> Option<Hit> {
    let forward = attacker.gaze();
    let rules = attacker.spec.rules(&context.setting.rules);
    let mut nearest = None;
    context.crowd.near(attacker.place(), rules.strike_range, |agent, offset| {
        let victim = &bodies[agent as usize];
        let distance = offset.length();
        if victim.agent != attacker.agent
            && offset.dot(forward) >= STRIKE_ARC * distance
            && (victim.position.y - attacker.position.y).abs() < attacker.height()
            && nearest.is_none_or(|nearest| (distance, victim.agent) < nearest)
            && context.terrain.is_clear(attacker.chest(), victim.chest())
        {
            nearest = Some((distance, victim.agent));
        }
    });
    let victim = &bodies[nearest?.1.index()];
    Some(Hit {
        attacker: attacker.agent,
        victim: victim.agent,
        position: victim.chest(),
        source: attacker.place() - victim.place(),
        weapon: Weapon::Strike,
        damage: rules.strike_damage,
    })
}
