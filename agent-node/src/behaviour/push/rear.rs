//! How pushers share the rear of an object, with no message.

use muss_protocol::{
    AgentId, Solid, SolidKind, Touched, Vec2,
    game::GROUND_FRICTION,
    geometry::{direction, flat},
};

use crate::{knowledge::Knowledge, navigation::Leg};

/// The room between two pushers' bodies.
const GAP_METRES: f32 = 0.04;
/// The centre of a pusher that is needed may be this share of its radius beyond the corner of a box.
const OVERHANG: f32 = 0.65;
const MAX_EACH_SIDE: u8 = 16;
/// A friend counts as a pusher within this distance of the object, and for this long after it was last sensed there.
const NEAR_METRES: f32 = 2.0;
const RECALL_SECONDS: f32 = 4.0;
/// A friend keeps its place at the rear for this long after it was last sensed there.
const CLAIM_SECONDS: f32 = 1.5;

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

/// The friends at an object. An agent sees them as it comes, and feels those that it walks into.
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

    /// The friends behind the object, in the leg's axes.
    fn behind(&self, solid: &Solid, leg: Leg, since: f32) -> impl Iterator<Item = Vec2> + Clone {
        let rear = -leg.half_size(solid).x;
        let places = self.0.iter().filter(move |mate| mate.time >= since).map(move |mate| leg.in_own_axes(mate.offset));
        places.filter(move |place| place.x < rear)
    }

    pub(super) fn count_behind(&self, solid: &Solid, leg: Leg) -> usize {
        self.behind(solid, leg, f32::NEG_INFINITY).count()
    }

    /// The agent's place at the rear. One who is there cannot tell that another has come up behind, so it never makes
    /// room: the places depend only on the object, and whoever is nearest to one has it. `None` if all are taken.
    pub(super) fn free_place(&self, needed: usize, solid: &Solid, leg: Leg, knowledge: &Knowledge) -> Option<Place> {
        let radius = knowledge.body.shape.radius;
        let spacing = 2.0 * radius + GAP_METRES;
        let own = leg.in_own_axes(knowledge.place() - flat(solid.base));
        let others = self.behind(solid, leg, knowledge.now - CLAIM_SECONDS);
        let row = -leg.half_size(solid).x - radius;
        let is_taken = |across: f32| {
            let spot = Vec2::new(row, across);
            let has_it =
                |other: Vec2| (other.y - across).abs() <= spacing / 2.0 && other.distance(spot) < own.distance(spot);
            others.clone().any(has_it)
        };
        let cost = |&across: &f32| (is_spare(across, needed, radius), own.distance(Vec2::new(row, across)).to_bits());
        let across = places(needed, solid, leg, radius).filter(|&across| !is_taken(across)).min_by_key(cost)?;
        let to_pass = own.y.min(across) - radius..own.y.max(across) + radius;
        let is_in_the_way = |other: Vec2| other.x > own.x - radius && to_pass.contains(&other.y);
        Some(Place { across, is_past_a_mate: others.clone().any(is_in_the_way) })
    }
}

pub(super) struct Place {
    /// From the middle of the rear.
    pub across: f32,
    /// Whether the agent must go round a friend to get there.
    pub is_past_a_mate: bool,
}

/// The places across the rear. As many as the object needs are even about its middle, and spare ones lie outside those.
fn places(needed: usize, solid: &Solid, leg: Leg, radius: f32) -> impl Iterator<Item = f32> {
    let spacing = 2.0 * radius + GAP_METRES;
    let half_width = leg.half_size(solid).y;
    let first = if needed.is_multiple_of(2) { spacing / 2.0 } else { 0.0 };
    let fits = move |&across: &f32| match (solid.kind, is_spare(across, needed, radius)) {
        // A round object goes away from each pusher, so any more than it needs would only turn it.
        (SolidKind::Pillar, is_spare) => !is_spare && across <= 0.8 * (half_width + radius),
        (_, true) => across <= half_width,
        (_, false) => across <= half_width + OVERHANG * radius,
    };
    let further = (1..MAX_EACH_SIDE).map(move |step| first + f32::from(step) * spacing).take_while(fits);
    [first].into_iter().chain(further).flat_map(|across| [across, -across])
}

fn is_spare(across: f32, needed: usize, radius: f32) -> bool {
    across.abs() > needed as f32 * (radius + GAP_METRES / 2.0)
}
