//! Bounds what a node's answers add to the recording, the log and the snapshots.

use std::time::Duration;

use muss_protocol::{AgentId, Speech, link, radio::MAX_MESSAGE_BYTES, wire};

use crate::{
    server::allowance::{Allowance, Rate},
    world::{MAX_FAULT_CHARS, MAX_GOAL_CHARS},
};

/// The facts, rules and marks of one decision. A real one has a few hundred bytes.
const MAX_EXPLANATION_BYTES: usize = 16 << 10;
/// For each of a contestant's seats, in simulated time: what it says.
const SPOKEN_BYTES: Rate = Rate { burst: 64 << 10, per_second: 16 << 10 };
/// Likewise its facts, rules, marks and faults.
const REPORTED_BYTES: Rate = Rate { burst: 64 << 10, per_second: 16 << 10 };
/// Likewise its actions.
const ACTED_BYTES: Rate = Rate { burst: 64 << 10, per_second: 16 << 10 };
/// What is left of a fault that is past that rate.
const SHORT_FAULT_CHARS: usize = 100;
/// What a text takes in a recording beside its own bytes, so that empty ones count too.
const BYTES_AROUND_A_TEXT: usize = 8;
const BYTES_OF_A_MARKS_SHAPE: usize = 32;
/// A larger report of a contestant's mind would hold up the snapshots of those who watch it.
const MAX_MIND_BYTES: usize = 64 << 10;

/// Keeps of each agent only what the world can use: its last command, action, decision and fault, and its first messages.
pub(super) fn trim(answer: &mut wire::Commands) {
    keep_last(&mut answer.commands, |command| command.agent);
    keep_last(&mut answer.acts, |act| act.agent);
    keep_last(&mut answer.decisions, |decision| decision.agent);
    keep_last(&mut answer.faults, |fault| fault.agent);
    keep_last(&mut answer.minds, |mind| mind.agent);
    drop_speeches(answer, trim_speeches);
    for decision in &mut answer.decisions {
        shorten(&mut decision.goal, MAX_GOAL_CHARS);
        wire::Mark::trim(&mut decision.marks);
        trim_explanation(decision, MAX_EXPLANATION_BYTES);
    }
    for fault in &mut answer.faults {
        shorten(&mut fault.reason, MAX_FAULT_CHARS);
    }
}

pub(super) fn is_small_enough(mind: &wire::MindDetail) -> bool {
    link::encode(mind).len() <= MAX_MIND_BYTES
}

fn keep_last<T>(items: &mut Vec<T>, agent: impl Fn(&T) -> u32) {
    if !items.is_sorted_by(|earlier, later| agent(earlier) < agent(later)) {
        items.reverse();
        items.sort_by_key(&agent);
        items.dedup_by_key(|item| agent(item));
    }
}

/// Keeps what fits in `most_bytes`, and returns how many bytes there were.
fn trim_explanation(decision: &mut wire::Decision, most_bytes: usize) -> usize {
    // Every field is named, so that a new one does not compile until it is bounded.
    let wire::Decision { agent: _, goal: _, facts, rules, marks } = decision;
    let mut bytes = 0;
    let mut fits = |more_bytes| {
        bytes += more_bytes;
        bytes <= most_bytes
    };
    rules.retain(|rule| fits(recorded_bytes(rule)));
    facts.retain(|fact| fits(recorded_bytes(fact)));
    marks.retain(|mark| fits(recorded_bytes(&mark.text) + BYTES_OF_A_MARKS_SHAPE));
    bytes
}

/// Counts the messages that `filter` removes, for the summary.
fn drop_speeches(answer: &mut wire::Commands, filter: impl FnOnce(&mut Vec<wire::Speech>)) {
    let before = answer.speeches.len();
    filter(&mut answer.speeches);
    answer.dropped = answer.dropped.saturating_add((before - answer.speeches.len()) as u32);
}

fn trim_speeches(speeches: &mut Vec<wire::Speech>) {
    if !speeches.is_sorted_by_key(|speech| speech.agent) {
        speeches.sort_by_key(|speech| speech.agent);
    }
    let mut speaker = None;
    let mut count = 0;
    speeches.retain_mut(|speech| {
        count = if speaker.replace(speech.agent) == Some(speech.agent) { count + 1 } else { 1 };
        // It stays too long, so that it still counts as malformed.
        speech.text.truncate(speech.text.ceil_char_boundary(MAX_MESSAGE_BYTES + 1));
        count <= Speech::MAX_PER_TICK
    });
}

fn shorten(text: &mut String, most_chars: usize) {
    if let Some((end, _)) = text.char_indices().nth(most_chars) {
        text.truncate(end);
    }
}

fn recorded_bytes(text: &str) -> usize {
    text.len() + BYTES_AROUND_A_TEXT
}

/// What each seat may still add to one match's recording, while a contestant holds it. They belong to the seat, so a
/// node gains nothing by joining again.
pub(super) struct Quotas(Vec<Quota>);

#[derive(Clone, Default)]
struct Quota {
    spoken: Allowance,
    reported: Allowance,
    acted: Allowance,
}

impl Quotas {
    pub(super) fn new(agent_count: usize) -> Self {
        Self(vec![Quota::default(); agent_count])
    }

    /// Drops what is past the quota of each agent that the node `holds`. Returns whether anything was.
    pub(super) fn enforce(
        &mut self,
        answer: &mut wire::Commands,
        now: Duration,
        holds: impl Fn(AgentId) -> bool,
    ) -> bool {
        let mut is_exceeded = false;
        let mut fits = |agent: u32, spend: &dyn Fn(&mut Quota) -> bool| {
            let fits = !holds(AgentId(agent)) || spend(&mut self.0[agent as usize]);
            is_exceeded |= !fits;
            fits
        };
        drop_speeches(answer, |speeches| {
            speeches.retain(|speech| {
                speech.agent.is_some_and(|agent| fits(agent, &|quota| quota.may_say(&speech.text, now)))
            });
        });
        answer.acts.retain(|act| fits(act.agent, &|quota| quota.may_act(act, now)));
        for fault in &mut answer.faults {
            if !fits(fault.agent, &|quota| quota.may_report(recorded_bytes(&fault.reason), now)) {
                shorten(&mut fault.reason, SHORT_FAULT_CHARS);
            }
        }
        for decision in &mut answer.decisions {
            let bytes = trim_explanation(decision, MAX_EXPLANATION_BYTES);
            if !fits(decision.agent, &|quota| quota.may_report(bytes, now)) {
                trim_explanation(decision, 0);
            }
        }
        answer.minds.retain(is_small_enough);
        is_exceeded
    }

    pub(super) fn may_say(&mut self, agent: AgentId, text: &str, now: Duration) -> bool {
        self.0[agent.index()].may_say(text, now)
    }
}

impl Quota {
    fn may_say(&mut self, text: &str, now: Duration) -> bool {
        self.spoken.try_spend(recorded_bytes(text), SPOKEN_BYTES, now)
    }

    fn may_act(&mut self, act: &wire::Act, now: Duration) -> bool {
        self.acted.try_spend(link::encode(act).len(), ACTED_BYTES, now)
    }

    fn may_report(&mut self, bytes: usize, now: Duration) -> bool {
        self.reported.try_spend(bytes, REPORTED_BYTES, now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_keeps_what_the_world_would_have_used() {
        let command = |agent, forward| wire::Command { agent, forward, ..Default::default() };
        let speech = |number: u32| wire::Speech { agent: Some(number % 2), text: number.to_string(), group: None };
        let mut answer = wire::Commands {
            commands: vec![command(1, 0.1), command(0, 0.2), command(1, 0.3)],
            speeches: (0..100).map(speech).collect(),
            decisions: vec![wire::Decision {
                goal: "é".repeat(99),
                facts: vec![String::new(); 9999],
                ..<_>::default()
            }],
            ..Default::default()
        };
        answer.decisions.push(wire::Decision { agent: 1, marks: vec![<_>::default(); 9999], ..<_>::default() });
        answer.speeches[0].text = "é".repeat(9999);
        trim(&mut answer);
        assert_eq!(answer.commands, [command(0, 0.2), command(1, 0.3)]);
        assert_eq!(answer.speeches[0].text.len(), MAX_MESSAGE_BYTES + 2);
        assert_eq!(answer.speeches[1..], [2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15].map(speech));
        assert_eq!(answer.dropped, 84);
        assert_eq!(answer.decisions[1].marks.len(), wire::Mark::MAX_PER_DECISION);
        assert_eq!(answer.decisions[0].goal, "é".repeat(MAX_GOAL_CHARS));
        assert_eq!(answer.decisions[0].facts.len(), MAX_EXPLANATION_BYTES / BYTES_AROUND_A_TEXT);
    }
}
