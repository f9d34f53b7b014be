//! A shot or a strike that has met a body.

use muss_protocol::{AgentId, Setting, Touch, Touched, Vec2, Vec3, geometry::heading};

use crate::{Event, EventKind, Weapon, body::Body};

pub(crate) struct Hit {
    pub attacker: AgentId,
    pub victim: AgentId,
    pub position: Vec3,
    /// The direction from the victim to where the hit came from.
    pub source: Vec2,
    pub weapon: Weapon,
    /// What it does to an enemy.
    pub damage: f32,
}

impl Hit {
    /// What it takes from its victim, unless a game says otherwise.
    pub(crate) fn usual_damage(&self, setting: &Setting) -> f32 {
        self.damage
            * if setting.society.are_friends(self.attacker, self.victim) { setting.rules.friendly_fire } else { 1.0 }
    }

    /// Returns whether it kills.
    pub(crate) fn land(
        &self,
        damage: f32,
        bodies: &mut [Body],
        tick: u32,
        setting: &Setting,
        events: &mut Vec<Event>,
    ) -> bool {
        let Self { weapon, position, .. } = *self;
        let victim = &mut bodies[self.victim.index()];
        if !victim.is_alive() {
            return false;
        }
        victim.health -= damage;
        victim.feel(Touch { touched: Touched::Hit, heading: heading(self.source) });
        let kills = victim.health <= 0.0;
        if kills {
            victim.die();
        }

        let society = &setting.society;
        let attacker = &mut bodies[self.attacker.index()];
        if let Weapon::Gun(_) = weapon {
            attacker.record.hits += 1;
            attacker.record.friendly_hits += u32::from(society.are_friends(self.attacker, self.victim));
        }
        events.push(attacker.event(EventKind::Hit { victim: self.victim, weapon, damage }, tick, position));
        if kills {
            attacker.record.kills += u32::from(society.are_enemies(self.attacker, self.victim));
            events.push(attacker.event(EventKind::Kill { victim: self.victim, weapon }, tick, position));
        }
        kills
    }
}
