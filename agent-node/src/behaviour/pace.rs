//! Keeping a squad together on the march.

use muss_protocol::Vec2;

use super::Intent;
use crate::{
    decision::{Tactic, Tactics},
    knowledge::Knowledge,
};

/// An agent's squad is the members of its association that were this near, this recently.
const SQUAD_METRES: f32 = 35.0;
const SQUAD_SECONDS: f32 = 2.5;
/// Agents of a larger association do not wait, because one of them is always behind.
const MAX_SQUAD: usize = 32;
/// An agent waits for a friend that has this much further to go than it has.
const STRAGGLER_METRES: f32 = 5.0;
/// The share of full speed at which it moves while it waits.
const WAITING_PACE: f32 = 0.5;
/// An agent does not wait if it has known of an enemy this recently.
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

/// A friend is assumed to have run towards the destination since its place was last known.
fn has_a_straggler(destination: Vec2, knowledge: &Knowledge) -> bool {
    let setting = &knowledge.setting;
    let association = knowledge.member().association;
    if setting.society.audience(association).len() > MAX_SQUAD {
        return false;
    }
    let own_distance = knowledge.distance(destination);
    knowledge.memory.friends.since(knowledge.now - SQUAD_SECONDS).any(|friend| {
        let place = friend.value.place();
        let run_since = knowledge.rules().run_speed * (knowledge.now - friend.time);
        place.distance(destination) - run_since > own_distance + STRAGGLER_METRES
            && knowledge.distance(place) < SQUAD_METRES
            && friend.value.agent.is_some_and(|agent| setting.society[agent].association == association)
    })
}
