//! Keeping near another agent, by what is known of its place.

use muss_protocol::{AgentId, Vec2, geometry::heading};

use super::{Behaviour, Context, Intent, watch::look_about};
use crate::{
    decision::{Status, Tactic, Why},
    knowledge::Knowledge,
    memory::{Contact, Recollection},
};

/// The room that it leaves between the two bodies.
const GAP_METRES: f32 = 2.0;
/// It slows to this share of its speed over the last so many of its radii, because a heavy body rolls on.
const SLOWEST_PACE: f32 = 0.4;
const BRAKING_RADII: f32 = 3.0;
/// When it has not seen its leader for this long, it goes right up to where it last did, to look round the corner.
const OUT_OF_SIGHT_SECONDS: f32 = 0.5;
const LAST_SEEN_METRES: f32 = 1.0;
/// A report of a place is trusted for this long. Friends report theirs every 2 s.
const REPORT_SECONDS: f32 = 3.0;
/// With nowhere to go, it turns right round at this rate, which takes its eyes this long. Then it has failed.
const SEARCH_DEGREES_PER_SECOND: f32 = 360.0;
const SEARCH_SECONDS: f32 = 0.8;

pub(super) struct Follow {
    /// `None` if no agent has the name that the brain gave.
    leader: Option<AgentId>,
    /// Since when it has had no place to go to.
    searching_since: Option<f32>,
}

impl Follow {
    pub(super) fn new(leader: Option<AgentId>) -> Self {
        Self { leader, searching_since: None }
    }

    fn has_a_leader(&self, knowledge: &Knowledge) -> bool {
        self.leader.is_some_and(|leader| leader != knowledge.me)
    }

    /// `None` if it does not know where the leader is.
    fn keep_near(&self, context: &mut Context) -> Option<Intent> {
        let knowledge = &*context.knowledge;
        let leader = self.leader?;
        let contact = contact_with(leader, knowledge)?;
        let place = knowledge.likely_place(contact);
        if !is_current(contact, knowledge) {
            return context.walk(place, LAST_SEEN_METRES, "going to where it last was");
        }
        let keep = GAP_METRES + knowledge.body.shape.radius + knowledge.setting.society.body(leader).shape.radius;
        let braking_metres = BRAKING_RADII * knowledge.body.shape.radius;
        let pace = ((knowledge.distance(place) - keep) / braking_metres).clamp(SLOWEST_PACE, 1.0);
        let will_fire = context.tactics.has(Tactic::FireOnTheMove) && knowledge.enemies_on_sight().next().is_some();
        let look = (!will_fire).then(|| heading(place - knowledge.place()));
        let intent = context.walk(place, keep, "following").unwrap_or(Intent::moving(Vec2::ZERO, "keeping near"));
        Some(Intent { look, movement: intent.movement * pace, ..intent })
    }

    fn has_searched(&self, now: f32) -> bool {
        self.searching_since.is_some_and(|since| now - since >= SEARCH_SECONDS)
    }
}

fn contact_with(agent: AgentId, knowledge: &Knowledge) -> Option<&Recollection<Contact>> {
    knowledge.memory.contacts().find(|contact| contact.value.agent == Some(agent))
}

fn is_current(contact: &Recollection<Contact>, knowledge: &Knowledge) -> bool {
    let seconds = if contact.value.seen { OUT_OF_SIGHT_SECONDS } else { REPORT_SECONDS };
    knowledge.is_on_sight(contact) || knowledge.now - contact.time < seconds
}

impl Behaviour for Follow {
    fn act(&mut self, context: &mut Context) -> Intent {
        if !self.has_a_leader(context.knowledge) {
            return Intent::moving(Vec2::ZERO, "no other agent has that name");
        }
        if let Some(intent) = self.keep_near(context) {
            self.searching_since = None;
            return intent;
        }
        let knowledge = &*context.knowledge;
        self.searching_since.get_or_insert(knowledge.now);
        let look = if self.has_searched(knowledge.now) {
            look_about(Vec2::ZERO, knowledge)
        } else {
            knowledge.facing + SEARCH_DEGREES_PER_SECOND * knowledge.setting.seconds(1)
        };
        Intent { look: Some(look), step: "looking for its leader", ..Intent::default() }
    }

    fn status(&mut self, context: &mut Context) -> Status {
        if !self.has_a_leader(context.knowledge) {
            Status::Failed(Why::NoSuchAgent)
        } else if self.has_searched(context.knowledge.now) {
            Status::Failed(Why::NotFound)
        } else {
            context.walk_status().never_done()
        }
    }
}
