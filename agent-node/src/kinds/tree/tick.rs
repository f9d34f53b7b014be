//! One tick of a tree: controls and decorators.

use super::{
    blackboard::{Blackboard, Input},
    node::{
        Handler, Node, NodeKind, Request, Resume,
        Status::{self, Failure, Idle, Running, Success},
    },
    requests::Requests,
};
use crate::{
    decision::{Decision, Tactics},
    facts::Facts,
    knowledge::Knowledge,
    navigation::Navigator,
};

/// The state of one node in one agent's tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub status: Status,
    /// The child that it is at, or the times that it has looped.
    count: usize,
    started: f32,
    /// When a service is due, or a cooldown over.
    ready_at: f32,
}

/// What one agent's tree keeps from tick to tick.
pub(super) struct TreeState {
    pub progress: Vec<Progress>,
    pub blackboard: Blackboard,
    pub tactics: Tactics,
    pub requests: Requests,
}

pub(super) struct Tick<'a> {
    pub nodes: &'a [Node],
    pub state: &'a mut TreeState,
    pub facts: &'a Facts,
    pub knowledge: &'a Knowledge,
    pub map: &'a Navigator,
    pub decision: Decision,
    /// The first line whose words made no sense, and why.
    pub fault: Option<(usize, String)>,
    pub nodes_ticked: u64,
    pub question_work: u64,
}

impl Tick<'_> {
    pub(super) fn tick(&mut self, index: usize) -> Status {
        self.nodes_ticked += 1;
        let node = &self.nodes[index];
        let progress = &mut self.state.progress[index];
        let is_starting = progress.status != Running;
        if is_starting {
            progress.started = self.knowledge.now;
            if !matches!(node.kind, NodeKind::Chain { resume: Resume::AtUnfinished, .. }) {
                progress.count = 0;
            }
        }
        // A node with a port that has no value fails.
        let status = self.run_node(index, is_starting).unwrap_or(Failure);
        if status != Running {
            self.stop(index);
        }
        self.state.progress[index].status = status;
        status
    }

    fn halt(&mut self, index: usize) {
        if std::mem::take(&mut self.state.progress[index].status) == Running {
            self.stop(index);
        }
    }

    /// Cancels a node's request, and halts its children.
    fn stop(&mut self, index: usize) {
        self.state.requests.cancel(index);
        for &child in &self.nodes[index].children {
            self.halt(child);
        }
    }

    fn run_node(&mut self, index: usize, is_starting: bool) -> Option<Status> {
        let Node { kind, children, line, .. } = &self.nodes[index];
        Some(match kind {
            NodeKind::Leaf(leaf) => self.leaf(leaf, *line)?,
            NodeKind::Attempt(words) => self.attempt(words, *line, is_starting)?,
            &NodeKind::Chain { continues_on, resume } => self.chain(index, continues_on, resume),
            &NodeKind::Parallel { successes, failures } => self.parallel(children, successes, failures),
            &NodeKind::Choice { is_reactive } => self.choose(index, is_reactive),
            &NodeKind::Map { success, failure } => match self.tick(children[0]) {
                Success => success,
                Failure => failure,
                running => running,
            },
            NodeKind::Loop { continues_on, times } => {
                self.repeat(index, *continues_on, self.state.blackboard.number(times)?)
            }
            NodeKind::Timeout(limit) if self.has_lasted(index, limit)? => Failure,
            NodeKind::Timeout(_) => self.tick(children[0]),
            NodeKind::Delay(wait) if !self.has_lasted(index, wait)? => Running,
            NodeKind::Delay(_) => children.first().map_or(Success, |&child| self.tick(child)),
            NodeKind::Cooldown(_) if is_starting && self.knowledge.now < self.state.progress[index].ready_at => Failure,
            NodeKind::Cooldown(rest) => {
                self.set_ready_time(index, rest)?;
                self.tick(children[0])
            }
            NodeKind::Service(period) => self.serve(index, period, is_starting)?,
            NodeKind::HardRequest { request, quorum } => self.hard_request(index, request, *quorum, is_starting)?,
            NodeKind::Handler(handler) => self.handle(handler, children[0], is_starting)?,
        })
    }

    fn has_lasted(&self, index: usize, milliseconds: &Input) -> Option<bool> {
        Some(self.knowledge.now - self.state.progress[index].started >= self.state.blackboard.seconds(milliseconds)?)
    }

    fn set_ready_time(&mut self, index: usize, milliseconds: &Input) -> Option<()> {
        self.state.progress[index].ready_at = self.knowledge.now + self.state.blackboard.seconds(milliseconds)?;
        Some(())
    }

    fn chain(&mut self, index: usize, continues_on: Status, resume: Resume) -> Status {
        let children = &self.nodes[index].children;
        let was_at = self.state.progress[index].count;
        let first = if resume == Resume::FromFirst { 0 } else { was_at };
        for at in first..children.len() {
            let status = self.tick(children[at]);
            if status != continues_on {
                if was_at > at {
                    self.halt(children[was_at]);
                }
                self.state.progress[index].count = at;
                return status;
            }
        }
        self.state.progress[index].count = 0;
        continues_on
    }

    fn parallel(&mut self, children: &[usize], successes: usize, failures: usize) -> Status {
        let mut succeeded = 0;
        let mut failed = 0;
        for &child in children {
            let status = match self.state.progress[child].status {
                Idle | Running => self.tick(child),
                ended => ended,
            };
            succeeded += usize::from(status == Success);
            failed += usize::from(status == Failure);
            if succeeded == successes {
                return Success;
            } else if failed == failures || children.len() - failed < successes {
                return Failure;
            }
        }
        Running
    }

    fn choose(&mut self, index: usize, is_reactive: bool) -> Status {
        let children = &self.nodes[index].children;
        let was_at = self.state.progress[index].count;
        // The children are the condition, the branch for its success and the branch for its failure.
        let at = if is_reactive || was_at == 0 {
            match self.tick(children[0]) {
                Success => 1,
                Failure => 2,
                Idle | Running => 0,
            }
        } else {
            was_at
        };
        if was_at != at {
            self.halt(children[was_at]);
        }
        self.state.progress[index].count = at;
        if at == 0 { Running } else { children.get(at).map_or(Failure, |&child| self.tick(child)) }
    }

    /// Runs the child only once in a tick, so that a loop cannot stall a decision.
    fn repeat(&mut self, index: usize, continues_on: Status, times: f32) -> Status {
        let status = if times == 0.0 { continues_on } else { self.tick(self.nodes[index].children[0]) };
        if status != continues_on {
            return status;
        }
        let count = &mut self.state.progress[index].count;
        *count += 1;
        if times >= 0.0 && *count as f32 >= times { status } else { Running }
    }

    fn serve(&mut self, index: usize, period: &Input, is_starting: bool) -> Option<Status> {
        let service = self.nodes[index].children[0];
        let main = self.nodes[index].children[1];
        let is_due = is_starting || self.knowledge.now >= self.state.progress[index].ready_at;
        if is_due {
            self.set_ready_time(index, period)?;
        }
        if is_due || self.state.progress[service].status == Running {
            self.tick(service);
        }
        Some(self.tick(main))
    }

    fn hard_request(&mut self, index: usize, request: &Request, quorum: usize, is_starting: bool) -> Option<Status> {
        let child = self.nodes[index].children[0];
        if is_starting {
            self.state.requests.ask(request, Some(index), &self.state.blackboard)?;
        }
        if self.state.progress[child].status == Running || self.state.requests.confirm(index, quorum) {
            return Some(self.tick(child));
        }
        Some(if self.has_lasted(index, &request.milliseconds)? { Failure } else { Running })
    }

    fn handle(&mut self, handler: &Handler, child: usize, is_starting: bool) -> Option<Status> {
        if is_starting {
            let values = self.state.requests.take(&handler.name, self.facts)?;
            for (key, value) in handler.outputs.iter().zip(values) {
                if let Some(key) = key {
                    self.state.blackboard.set(*key, value);
                }
            }
        }
        Some(self.tick(child))
    }
}
