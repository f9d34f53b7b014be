//! How long a match waits for each side's nodes, over all its ticks. The deadline alone would let a node that answers
//! just in time slow every tick.

use std::{collections::BTreeMap, time::Duration};

use muss_protocol::AssociationId;
use tokio::time::Instant;

use super::Node;
use crate::server::Options;

/// How much a side may delay a match, by answers that take longer than a tick.
const BUDGET: Duration = Duration::from_secs(5);
/// The budget grows by this share of the time that the ticks should have taken.
const BUDGET_PERCENT: u32 = 10;
/// Past its budget, a contestant has this many ticks' time for each answer. That still suits a slow network.
const TICKS_PAST_BUDGET: u32 = 2;

pub(super) struct Waiting {
    deadline: Option<Duration>,
    patience: Duration,
    /// Whether matches are played on request, as for learners, who may take their time.
    is_lenient: bool,
    /// How long the present tick should take.
    tick_time: Duration,
    /// From this moment, waiting delays the present tick.
    overdue_at: Instant,
    budget: Duration,
    sides: BTreeMap<AssociationId, Account>,
}

struct Account {
    delay: Duration,
    /// A moment is charged once, however many of the side's nodes were awaited in it.
    charged_until: Instant,
    is_overdrawn: bool,
}

impl Waiting {
    pub(super) fn new(options: &Options) -> Self {
        Self {
            deadline: options.deadline,
            patience: options.patience,
            is_lenient: options.obeys_resets,
            tick_time: Duration::ZERO,
            overdue_at: Instant::now(),
            budget: BUDGET,
            sides: BTreeMap::new(),
        }
    }

    pub(super) fn begin_match(&mut self) {
        self.budget = BUDGET;
        self.sides.clear();
    }

    pub(super) fn begin_tick(&mut self, tick_time: Duration) {
        self.tick_time = tick_time;
        self.overdue_at = Instant::now() + tick_time;
        self.budget += tick_time * BUDGET_PERCENT / 100;
    }

    pub(super) fn is_endless(&self) -> bool {
        self.deadline.is_none()
    }

    /// With no deadline, a node that has just joined is waited for too. An unpaced match would be over before it is
    /// ready.
    pub(super) fn awaits(&self, node: &Node) -> bool {
        match &node.unanswered {
            Some(batch) => batch.is_awaited,
            None => !node.is_ready && self.is_endless(),
        }
    }

    /// The time that the operator has granted to this node's programs.
    pub(super) fn patience_with(&self, node: &Node) -> Duration {
        if node.runs_programs { self.patience } else { Duration::ZERO }
    }

    /// Whether the match may go on without this node, when it has had its time.
    pub(super) fn is_strict_with(&self, node: &Node) -> bool {
        node.grant.is_contestant() && self.deadline.is_some() && !self.is_lenient && self.patience_with(node).is_zero()
    }

    /// How long this node may take for its next answer.
    pub(super) fn time_for(&self, node: &Node) -> Option<Duration> {
        let deadline = self.deadline? + self.patience_with(node);
        let is_overdrawn = self.sides.get(&node.side).is_some_and(|account| account.is_overdrawn);
        Some(if is_overdrawn && self.is_strict_with(node) { deadline.min(self.time_past_budget()) } else { deadline })
    }

    fn time_past_budget(&self) -> Duration {
        TICKS_PAST_BUDGET * self.tick_time
    }

    /// Stops the tick's wait for this node, if there is one, and charges it to the node's side.
    pub(super) fn end_wait(&mut self, node: &mut Node) {
        let Some(batch) = node.unanswered.as_mut().filter(|batch| batch.is_awaited) else { return };
        batch.is_awaited = false;
        let now = Instant::now();
        // With no deadline, the operator has chosen to wait for the nodes.
        if now <= self.overdue_at || (self.is_endless() && !node.grant.is_contestant()) {
            return;
        }
        let unused = Account { delay: Duration::ZERO, charged_until: self.overdue_at, is_overdrawn: false };
        let account = self.sides.entry(node.side).or_insert(unused);
        account.delay += now - account.charged_until.max(self.overdue_at);
        account.charged_until = now;
        if account.delay > self.budget && !account.is_overdrawn {
            account.is_overdrawn = true;
            let seconds = account.delay.as_secs_f32();
            let consequence = match self.time_for(node).filter(|_| self.is_strict_with(node)) {
                Some(time) => format!(", so from now on its side has {} ms to answer", time.as_millis()),
                None => String::new(),
            };
            tracing::warn!("the node of {} has slowed the match by {seconds:.1} s{consequence}", node.name);
        }
    }
}
