//! Health packs, ammunition boxes and boosts: taken on touch by whoever has a use for them, and back after a while.

use muss_protocol::{ItemKind, Member, Setting, Vec3, geometry::flat, wire};

use crate::{
    Event, EventKind,
    body::{Body, Boost},
    context::Context,
    state_hash::{State, StateHash},
};

/// A body takes an item when its axis is this near to the item's centre.
const REACH: f32 = 0.9;
/// Items restore up to this, or up to what the agent started with if that is more.
const FULL: u32 = 100;

pub(crate) struct Item {
    pub kind: ItemKind,
    pub position: Vec3,
    /// The first tick at which it is there.
    pub back_tick: u32,
}

impl Item {
    pub(crate) fn new(kind: ItemKind, position: Vec3) -> Self {
        Self { kind, position, back_tick: 0 }
    }

    pub(crate) fn is_there(&self, tick: u32) -> bool {
        tick >= self.back_tick
    }

    /// Gives the item to the nearest body in reach that has a use for it.
    pub(crate) fn offer(&mut self, bodies: &mut [Body], context: &Context, events: &mut Vec<Event>) {
        if !self.is_there(context.tick) {
            return;
        }
        let Setting { rules, society, .. } = context.setting;
        let mut nearest = None;
        context.crowd.near(flat(self.position), REACH, |agent, offset| {
            let body = &bodies[agent as usize];
            let claim = (offset.length_squared(), body.agent);
            if self.is_of_use(body, &society[body.agent]) && nearest.is_none_or(|nearest| claim < nearest) {
                nearest = Some(claim);
            }
        });
        let Some((_, agent)) = nearest else { return };
        let body = &mut bodies[agent.index()];
        let member = &society[agent];
        let last_tick = context.tick + context.setting.ticks(rules.boost_seconds);
        match self.kind {
            ItemKind::Health => body.health = full_health(member).min(body.health + rules.health_pack),
            ItemKind::Ammo => body.ammo = full_ammo(member).min(body.ammo + rules.ammo_box as u32),
            ItemKind::Speed => body.speed_boost = Boost { factor: rules.speed_boost, last_tick },
            ItemKind::Senses => body.senses_boost = Boost { factor: rules.senses_boost, last_tick },
        }
        events.push(body.event(EventKind::Pickup { item: self.kind }, context.tick, self.position));
        self.back_tick = context.tick + context.setting.ticks(rules.item_respawn).max(1);
    }

    fn is_of_use(&self, body: &Body, member: &Member) -> bool {
        let is_wanted = match self.kind {
            ItemKind::Health => body.health < full_health(member),
            ItemKind::Ammo => body.ammo < full_ammo(member),
            ItemKind::Speed => body.speed_boost == Boost::NONE,
            ItemKind::Senses => body.senses_boost == Boost::NONE,
        };
        is_wanted && body.is_alive() && (body.position.y - self.position.y).abs() < body.height()
    }

    pub(crate) fn to_wire(&self, id: u32) -> wire::Item {
        let Vec3 { x, y, z } = self.position;
        wire::Item { id, kind: self.kind.into(), x, y, z }
    }
}

impl State for Item {
    fn add_to(&self, hash: &mut StateHash) {
        let Self { back_tick, kind: _, position: _ } = self;
        hash.add(back_tick);
    }
}

fn full_health(member: &Member) -> f32 {
    member.health.max(FULL as f32)
}

fn full_ammo(member: &Member) -> u32 {
    member.ammo.max(FULL)
}
