//! Keeping a squad together on the march.

use muss_protocol::Vec2;

use super::Intent;
use crate::{
    decision::{Tactic, Tactics},
    knowledge::Knowledge,
};

/// Those of its association who were this near, this recently, are an agent's squad.
const SQUAD_METRES: f32 = 35.0;
const SQUAD_SECONDS: f32 = 2.5;
/// A larger association is a crowd, in which someone is always behind.
const MAX_SQUAD: usize = 32;
/// It waits for one who has this much further to go than it has.
const STRAGGLER_METRES: f32 = 5.0;
const WAITING_PACE: f32 = 0.5;
/// Nobody dawdles when an enemy has been heard of this recently.
const ALERT_SECONDS: f32 = 5.0;

#[derive(Default)]
pub(super) struct Pace {
    is_waiting: bool,
}

impl Pace {
    pub(super) fn keep_together(&mut self, walk: Intent, to: Vec2, tactics: Tactics, knowledge: &Knowledge) -> Intent {
        if knowledge.has_just_looked() {
            let is_alert = || knowledge.memory.enemies.since(knowledge.now - ALERT_SECONDS).next().is_some();
            self.is_waiting = tactics.has(Tactic::KeepTogether) && !is_alert() && has_a_straggler(to, knowledge);
        }
        if self.is_waiting { Intent { movement: walk.movement * WAITING_PACE, ..walk } } else { walk }
    }
}

/// One who was last heard of a while ago is taken to have been running since.
fn has_a_straggler(destination: Vec2, knowledge: &Knowledge) -> bool {
    let (setting, left) = (&knowledge.setting, knowledge.distance(destination));
    let is_a_squad = setting.society.audience(knowledge.member().association).len() <= MAX_SQUAD;
    is_a_squad
        && knowledge.memory.friends.since(knowledge.now - SQUAD_SECONDS).any(|friend| {
            let (place, run) = (friend.value.place(), setting.rules.run_speed * (knowledge.now - friend.time));
            place.distance(destination) - run > left + STRAGGLER_METRES
                && knowledge.distance(place) < SQUAD_METRES
                && friend
                    .value
                    .agent
                    .is_some_and(|agent| setting.society[agent].association == knowledge.member().association)
        })
}
