//! Health packs, ammunition boxes and boosts: taken on touch by whoever has a use for them, and back after a while.

use muss_protocol::{
    ItemKind, Member, Vec3,
    geometry::flat,
    wire::{self, event::Kind},
};

use crate::{body::Body, weapons::Field};

/// From a soldier's axis to the item's centre.
const REACH: f32 = 0.9;
/// Items restore up to this, or up to what the agent started with if that is more.
const FULL: u32 = 100;

/// What an item has done to a body, for a while.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Boost {
    pub factor: f32,
    last_tick: u32,
}

impl Boost {
    pub(crate) const NONE: Self = Self { factor: 1.0, last_tick: 0 };

    pub(crate) fn wear_off(&mut self, tick: u32) {
        if tick > self.last_tick {
            *self = Self::NONE;
        }
    }
}

pub(crate) struct Item {
    pub kind: ItemKind,
    pub position: Vec3,
    /// The first tick at which it is there.
    pub back_tick: u32,
}

impl Item {
    pub(crate) fn is_there(&self, tick: u32) -> bool {
        tick >= self.back_tick
    }

    pub(crate) fn offer(&mut self, bodies: &mut [Body], field: &Field, events: &mut Vec<wire::Event>) {
        if !self.is_there(field.tick) {
            return;
        }
        let (rules, society) = (&field.setting.rules, &field.setting.society);
        let mut nearest = None;
        field.crowd.near(flat(self.position), REACH, |agent, offset| {
            let body = &bodies[agent as usize];
            let claim = (offset.length_squared(), body.agent);
            if self.is_of_use(body, &society[body.agent]) && nearest.is_none_or(|nearest| claim < nearest) {
                nearest = Some(claim);
            }
        });
        let Some((_, agent)) = nearest else { return };
        let (body, (full_health, full_ammo)) = (&mut bodies[agent.index()], full(&society[agent]));
        let last_tick = field.tick + field.setting.ticks(rules.boost_seconds);
        let event = match self.kind {
            ItemKind::Health => {
                body.health = full_health.min(body.health + rules.health_pack);
                Kind::Health
            }
            ItemKind::Ammo => {
                body.ammo = full_ammo.min(body.ammo + rules.ammo_box as u32);
                Kind::Ammo
            }
            ItemKind::Speed => {
                body.speed = Boost { factor: rules.speed_boost, last_tick };
                Kind::Boost
            }
            ItemKind::Senses => {
                body.senses = Boost { factor: rules.senses_boost, last_tick };
                Kind::Boost
            }
        };
        events.push(body.event(event, field.tick, self.position));
        self.back_tick = field.tick + field.setting.ticks(rules.item_respawn).max(1);
    }

    fn is_of_use(&self, body: &Body, member: &Member) -> bool {
        let is_wanted = match self.kind {
            ItemKind::Health => body.health < full(member).0,
            ItemKind::Ammo => body.ammo < full(member).1,
            ItemKind::Speed => body.speed == Boost::NONE,
            ItemKind::Senses => body.senses == Boost::NONE,
        };
        is_wanted && body.is_alive() && (body.position.y - self.position.y).abs() < body.height()
    }

    pub(crate) fn to_wire(&self, id: u32) -> wire::Item {
        let Vec3 { x, y, z } = self.position;
        wire::Item { id, kind: self.kind.into(), x, y, z }
    }
}

fn full(member: &Member) -> (f32, u32) {
    (member.health.max(FULL as f32), member.ammo.max(FULL))
}
