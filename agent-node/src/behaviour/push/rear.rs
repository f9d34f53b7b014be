//! How pushers share the rear of an object, with no message.

use muss_protocol::{
    AgentId, Solid, SolidKind, Touched, Vec2,
    game::GROUND_FRICTION,
    geometry::{direction, flat},
};

use crate::{knowledge::Knowledge, navigation::Leg};

/// The room between two pushers' bodies.
const GAP_METRES: f32 = 0.04;
/// A pusher's centre may be this share of its radius beyond the corner of a box.
const OVERHANG: f32 = 0.6;
/// A friend counts as a pusher within this distance of the object, and for this long after it was last sensed there.
const NEAR_METRES: f32 = 2.0;
const RECALL_SECONDS: f32 = 4.0;

/// How many agents like this one it takes to move a mass.
pub(super) fn pushers_needed(mass: f32, knowledge: &Knowledge) -> usize {
    ((mass * GROUND_FRICTION / knowledge.rules().push_force) as usize).saturating_add(1)
}

struct Mate {
    agent: AgentId,
    /// From the object's centre, since a pusher moves with it.
    offset: Vec2,
    time: f32,
}

/// The friends at an object. One who pushes seldom sees its neighbours, but it touches them.
#[derive(Default)]
pub(super) struct Mates(Vec<Mate>);

impl Mates {
    pub(super) fn update(&mut self, solid: &Solid, knowledge: &Knowledge) {
        let seen = knowledge.memory.friends.since(knowledge.now).filter(|friend| friend.value.seen);
        let seen = seen.filter_map(|friend| Some((friend.value.agent?, friend.value.place())));
        let touched = knowledge.touches.iter().filter_map(|touch| match touch.touched {
            Touched::Agent(agent) if knowledge.setting.society.are_friends(agent, knowledge.me) => {
                Some((agent, knowledge.place() + direction(touch.heading) * 2.0 * knowledge.body.shape.radius))
            }
            _ => None,
        });
        for (agent, place) in seen.chain(touched) {
            self.0.retain(|mate| mate.agent != agent);
            if solid.clearance(place).0 < NEAR_METRES {
                self.0.push(Mate { agent, offset: place - flat(solid.base), time: knowledge.now });
            }
        }
        self.0.retain(|mate| knowledge.now - mate.time < RECALL_SECONDS);
    }

    /// The way that the first friend in the scenario's order pushes, if that comes before this agent.
    pub(super) fn way_of_senior(&self, solid: &Solid, knowledge: &Knowledge) -> Option<Vec2> {
        let clearance = |mate: &Mate| solid.clearance(flat(solid.base) + mate.offset);
        let touching = self.0.iter().filter(|mate| clearance(mate).0 < knowledge.body.shape.radius + 0.15);
        let senior = touching.filter(|mate| mate.agent < knowledge.me).min_by_key(|mate| mate.agent)?;
        Some(-clearance(senior).1)
    }

    /// How far across the leg each friend behind the object is.
    pub(super) fn behind(&self, solid: &Solid, leg: Leg) -> impl Iterator<Item = f32> + Clone {
        let rear = -leg.half_size(solid).x;
        let behind = self.0.iter().filter(move |mate| mate.offset.dot(leg.way) < rear);
        behind.map(move |mate| mate.offset.dot(leg.way.perp()))
    }

    /// The agent's place across the rear, from its middle. Pushers keep their order, and leave room for as many as
    /// the object needs.
    pub(super) fn place_for(&self, needed: usize, solid: &Solid, leg: Leg, knowledge: &Knowledge) -> f32 {
        let radius = knowledge.body.shape.radius;
        let spacing = 2.0 * radius + GAP_METRES;
        let half_width = leg.half_size(solid).y;
        let others = self.behind(solid, leg);
        let present = 1 + others.clone().count();
        // A round object goes away from each pusher, so any more than it needs would only turn it.
        let (wanted, widest) = match solid.kind {
            SolidKind::Pillar => (needed, 0.7 * (half_width + radius)),
            _ => (needed.max(present), half_width + OVERHANG * radius),
        };
        let places = wanted.min(1 + (2.0 * widest / spacing) as usize);
        let middle = (places - 1) as f32 / 2.0;
        let own = (knowledge.place() - flat(solid.base)).dot(leg.way.perp());
        let first = others.filter(|&other| other < own).count().min(places - 1);
        let last = first + places.saturating_sub(present);
        ((own / spacing + middle).round().clamp(first as f32, last as f32) - middle) * spacing
    }
}
