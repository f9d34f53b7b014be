//! What a mind does while its brain sleeps, and when it wakes it.

use super::Mind;
use crate::{
    decision::{Outcome, Sleep, Utterance, Wake},
    facts::is_in_danger,
    knowledge::Knowledge,
};

pub(super) struct Alarm {
    tick: u32,
    wakes_for: Vec<Wake>,
    /// At the last turn. Only a change wakes it, or a brain that sleeps during a fight would be asked at every turn.
    was_in_danger: bool,
    last_outcome: Option<Outcome>,
}

impl Alarm {
    pub(super) fn set(sleep: &Sleep, knowledge: &Knowledge) -> Self {
        Self {
            tick: knowledge.tick.saturating_add(knowledge.setting.ticks(sleep.seconds)),
            wakes_for: sleep.wakes_for.clone(),
            was_in_danger: is_in_danger(knowledge),
            last_outcome: knowledge.outcome,
        }
    }

    /// Called at each turn to decide.
    fn rings(&mut self, knowledge: &Knowledge) -> bool {
        let is_in_danger = is_in_danger(knowledge);
        let has_come = |wake: &Wake| match wake {
            Wake::Outcome => {
                knowledge.outcome != self.last_outcome && knowledge.outcome.is_some_and(|now| now.has_ended())
            }
            Wake::Message => knowledge.inbox.has_unread(),
            Wake::Danger => is_in_danger && !self.was_in_danger,
        };
        let rings = knowledge.tick >= self.tick || self.wakes_for.iter().any(has_come);
        self.was_in_danger = is_in_danger;
        self.last_outcome = knowledge.outcome;
        rings
    }
}

impl Mind {
    /// While the brain sleeps, its decision stands, its reports are repeated, and messages stay in the inbox.
    pub(super) fn sleeps_through_turn(&mut self) -> bool {
        let Some(alarm) = &mut self.alarm else { return false };
        self.knowledge.memory.expire(self.knowledge.now);
        if alarm.rings(&self.knowledge) {
            self.alarm = None;
            return false;
        }
        let reports = self.decision.says.iter().filter(|said| matches!(said, Utterance::Report { .. }));
        self.voice.speak(reports, self.runner.activity(), &self.knowledge);
        true
    }
}
