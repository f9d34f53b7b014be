//! Health packs and ammunition boxes: taken on touch by whoever has a use for them, and back after a while.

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
        let event = match self.kind {
            ItemKind::Health => {
                body.health = full_health.min(body.health + rules.health_pack);
                Kind::Health
            }
            ItemKind::Ammo => {
                body.ammo = full_ammo.min(body.ammo + rules.ammo_box as u32);
                Kind::Ammo
            }
        };
        events.push(body.event(event, field.tick, self.position));
        self.back_tick = field.tick + field.setting.ticks(rules.item_respawn).max(1);
    }

    fn is_of_use(&self, body: &Body, member: &Member) -> bool {
        let is_wanted = match self.kind {
            ItemKind::Health => body.health < full(member).0,
            ItemKind::Ammo => body.ammo < full(member).1,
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
