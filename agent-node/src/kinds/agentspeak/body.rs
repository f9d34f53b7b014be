//! What the agent does with its body: one goal at a time, and the game's actions in turn.

use std::collections::VecDeque;

use muss_agentspeak::{Agent, Failure, Term, Ticket};
use muss_protocol::game::Act;

use crate::{
    decision::{Decision, Goal, MAX_PER_DECISION, Outcome, Status},
    facts::key_for,
    knowledge::Knowledge,
};

/// The reason why a goal fails when another takes its place.
pub(super) const REPLACED: &str = "replaced";
/// The game answers at the next tick, unless the agent has died or the tick was missed.
const ANSWER_SECONDS: f32 = 1.0;

#[derive(Default)]
pub(super) struct Body {
    /// The goal, sticks, tactics, news and marks that hold until the program changes them.
    pub standing: Decision,
    /// The goal that an intention waits for. It comes before the standing one.
    pursuit: Option<(Goal, Ticket)>,
    replaced: Vec<(Goal, Ticket)>,
    unsent: VecDeque<(Box<Act>, Option<Ticket>)>,
    sent: Option<Sent>,
}

struct Sent {
    name: String,
    ticket: Option<Ticket>,
    time: f32,
    /// The tick of the game's last answer before this action.
    last_answer: Option<u32>,
}

pub(super) fn why(reason: &str) -> Term {
    Term::literal("why", [Term::atom(&key_for(reason))])
}

pub(super) fn failure(name: &str, reason: &str) -> Failure {
    Failure::of_action(format!("{name} has failed: {}", key_for(reason)), Some(why(reason)))
}

impl Body {
    pub(super) fn pursue(&mut self, goal: Goal, ticket: Ticket) {
        self.replaced.extend(self.pursuit.replace((goal, ticket)));
    }

    /// With no ticket, nobody waits for the game's answer.
    pub(super) fn ask_game(&mut self, act: Box<Act>, ticket: Option<Ticket>) -> Result<(), String> {
        if self.unsent.len() == MAX_PER_DECISION {
            return Err(format!("{MAX_PER_DECISION} of the game's actions already wait for their turn"));
        }
        self.unsent.push_back((act, ticket));
        Ok(())
    }

    /// Tells the agent of the actions that have ended since its last decision.
    pub(super) fn report_ends(&mut self, agent: &mut Agent, knowledge: &Knowledge) {
        if let (Some((goal, ticket)), Some(outcome)) = (self.pursuit, knowledge.outcome)
            && outcome.goal == goal
            && outcome.has_ended()
        {
            self.pursuit = None;
            agent.finish(
                ticket,
                outcome.status.why().map_or(Ok(None), |why| Err(failure(&key_for(goal.name()), why.name()))),
            );
        }
        let Some(sent) = &self.sent else { return };
        let answer = knowledge.game.as_ref().and_then(|game| game.acted.as_deref());
        let result = match answer.filter(|answer| Some(answer.tick) != sent.last_answer) {
            Some(answer) if answer.ok => Ok(None),
            Some(answer) => Err(failure(&sent.name, if answer.why.is_empty() { "refused" } else { &answer.why })),
            None if knowledge.now > sent.time + ANSWER_SECONDS => Err(failure(&sent.name, "no-answer")),
            None => return,
        };
        if let Some(ticket) = self.sent.take().and_then(|sent| sent.ticket) {
            agent.finish(ticket, result);
        }
    }

    /// Adds what the body is to do to a decision.
    pub(super) fn conclude(&mut self, decision: &mut Decision, agent: &mut Agent, knowledge: &Knowledge) {
        for (goal, ticket) in self.replaced.drain(..) {
            agent.finish(ticket, Err(failure(&key_for(goal.name()), REPLACED)));
        }
        self.pursuit.take_if(|(_, ticket)| !agent.awaits(*ticket));
        match self.pursuit {
            // A goal that was done stays so until the agent has had another, and this action asks for it anew.
            Some((goal, _))
                if goal.stays_done() && knowledge.outcome == Some(Outcome { goal, status: Status::Done }) =>
            {
                decision.goal = Some(Goal::Hold);
            }
            Some((goal, _)) => decision.goal = Some(goal),
            None => {
                decision.goal = self.standing.goal;
                decision.sticks = self.standing.sticks;
            }
        }
        decision.tactics = self.standing.tactics;
        decision.marks.clone_from(&self.standing.marks);
        decision.says.splice(..0, self.standing.says.iter().cloned());
        self.unsent.retain(|(_, ticket)| ticket.is_none_or(|ticket| agent.awaits(ticket)));
        if self.sent.is_none()
            && let Some((act, ticket)) = self.unsent.pop_front()
        {
            let last_answer = knowledge.game.as_ref().and_then(|game| Some(game.acted.as_ref()?.tick));
            self.sent = Some(Sent { name: act.name.clone(), ticket, time: knowledge.now, last_answer });
            decision.act = Some(act);
        }
    }
}
