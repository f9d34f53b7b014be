//! Shots and strikes.

mod shot;

use muss_protocol::{
    AgentId, Random, Setting, Touch, Touched, Vec2, Vec3,
    geometry::{direction, heading, lift},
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

/// All the hits of a tick land together at its end, so that two agents can kill each other whatever their order.
struct Hit {
    attacker: AgentId,
    victim: AgentId,
    position: Vec3,
    /// The direction from the victim to where the hit came from.
    source: Vec2,
    weapon: Weapon,
}

pub(crate) struct Weapons {
    pub shots: Vec<Shot>,
    /// The radius of the widest body in the match.
    widest: f32,
    /// Counts the shots of the match.
    fired: u32,
    /// Empty between ticks.
    hits: Vec<Hit>,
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

    /// Fires, flies the shots and lands the hits. Gives the damage to solids, which the world applies.
    pub(crate) fn step(&mut self, bodies: &mut [Body], context: &Context, events: &mut Vec<Event>) -> Vec<SolidDamage> {
        self.attack(bodies, context, events);
        let damaged_solids = self.fly_shots(bodies, context, events);
        for hit in self.hits.drain(..) {
            land(&hit, bodies, context, events);
        }
        damaged_solids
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
                bodies[index].ready_tick = tick + setting.ticks(setting.rules.strike_interval);
            }
        }
    }

    fn shoot(&mut self, body: &mut Body, context: &Context, events: &mut Vec<Event>) {
        let gun = body.spec.gun(&context.setting.rules);
        let mut spread = || self.random.between(-gun.spread, gun.spread);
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
                    self.hits.push(Hit { attacker: shooter, victim, position, source: -direction, weapon });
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
    let mut nearest = None;
    context.crowd.near(attacker.place(), context.setting.rules.strike_range, |agent, offset| {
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
    })
}

fn land(hit: &Hit, bodies: &mut [Body], context: &Context, events: &mut Vec<Event>) {
    let Setting { rules, society, .. } = context.setting;
    let Hit { weapon, position, .. } = *hit;
    let victim = &mut bodies[hit.victim.index()];
    if !victim.is_alive() {
        return;
    }
    let is_friendly = society.are_friends(hit.attacker, hit.victim);
    let full_damage = match weapon {
        Weapon::Gun(gun) => gun.damage,
        Weapon::Strike => rules.strike_damage,
    };
    let damage = full_damage * if is_friendly { rules.friendly_fire } else { 1.0 };
    victim.health -= damage;
    victim.feel(Touch { touched: Touched::Hit, heading: heading(hit.source) });
    let kills = victim.health <= 0.0;
    if kills {
        victim.die();
    }

    let attacker = &mut bodies[hit.attacker.index()];
    if let Weapon::Gun(_) = weapon {
        attacker.record.hits += 1;
        attacker.record.friendly_hits += u32::from(is_friendly);
    }
    events.push(attacker.event(EventKind::Hit { victim: hit.victim, weapon, damage }, context.tick, position));
    if kills {
        attacker.record.kills += u32::from(!is_friendly);
        events.push(attacker.event(EventKind::Kill { victim: hit.victim, weapon }, context.tick, position));
    }
}
