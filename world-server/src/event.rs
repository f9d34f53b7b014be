//! What happens during a tick.

use muss_protocol::{AgentId, ItemKind, Vec3, body::Gun, wire};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    pub tick: u32,
    /// The agent that did it.
    pub agent: AgentId,
    pub position: Vec3,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// The agent fired or struck, whether or not it will hit.
    Attack {
        weapon: Weapon,
    },
    /// `damage` is what the hit took from the victim's health, which may be more than was left.
    Hit {
        victim: AgentId,
        weapon: Weapon,
        damage: f32,
    },
    /// Follows the hit that killed, unless a game did it. With no killer, the victim is also the `agent`.
    Kill {
        victim: AgentId,
        weapon: Weapon,
    },
    /// The agent's shot met the level.
    Impact {
        weapon: Weapon,
    },
    Pickup {
        item: ItemKind,
    },
    /// The agent joined after the start, or came back.
    Spawn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Weapon {
    Gun(Gun),
    Strike,
    /// A game's referee, which only kills.
    Referee,
}

impl From<&Event> for wire::Event {
    fn from(event: &Event) -> Self {
        use wire::event::Kind;
        let (kind, victim) = match event.kind {
            EventKind::Attack { weapon: Weapon::Gun(_) } => (Kind::Shot, None),
            EventKind::Attack { .. } => (Kind::Strike, None),
            EventKind::Hit { victim, .. } => (Kind::Hit, Some(victim.0)),
            EventKind::Kill { victim, .. } => (Kind::Kill, Some(victim.0)),
            EventKind::Impact { .. } => (Kind::Impact, None),
            EventKind::Pickup { item: ItemKind::Health } => (Kind::Health, None),
            EventKind::Pickup { item: ItemKind::Ammo } => (Kind::Ammo, None),
            EventKind::Pickup { item: ItemKind::Speed | ItemKind::Senses } => (Kind::Boost, None),
            EventKind::Spawn => (Kind::Spawn, None),
        };
        let Vec3 { x, y, z } = event.position;
        Self { kind: kind.into(), tick: event.tick, agent: event.agent.0, victim, x, y, z }
    }
}
