//! One tick of a tree: controls and decorators.

use super::{
    blackboard::{Blackboard, Input},
    node::{
        Handler, Node, Request, Resume, Role,
        Status::{self, Failure, Idle, Running, Success},
    },
    requests::Desk,
};
use crate::{
    decision::{Decision, Tactics},
    facts::Facts,
    knowledge::Knowledge,
};

/// What one node of one agent has come to.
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
    pub desk: Desk,
}

pub(super) struct Tick<'a> {
    pub nodes: &'a [Node],
    pub state: &'a mut TreeState,
    pub facts: &'a Facts,
    pub knowledge: &'a Knowledge,
    pub decision: Decision,
    /// The first line whose words made no sense, and why.
    pub fault: Option<(usize, String)>,
}

impl Tick<'_> {
    pub(super) fn tick(&mut self, index: usize) -> Status {
        let (node, progress) = (&self.nodes[index], &mut self.state.progress[index]);
        let is_fresh = progress.status != Running;
        if is_fresh {
            progress.started = self.knowledge.now;
            if !matches!(node.role, Role::Chain { resume: Resume::AtUnfinished, .. }) {
                progress.count = 0;
            }
        }
        // A node with a port that has no value fails.
        let status = self.play(index, is_fresh).unwrap_or(Failure);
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

    /// Ends whatever a node has under way.
    fn stop(&mut self, index: usize) {
        self.state.desk.cancel(index);
        self.nodes[index].children.iter().for_each(|&child| self.halt(child));
    }

    fn play(&mut self, index: usize, is_fresh: bool) -> Option<Status> {
        let Node { role, children, line, .. } = &self.nodes[index];
        Some(match role {
            Role::Leaf(leaf) => self.leaf(leaf, *line)?,
            &Role::Chain { goes_on, resume } => self.chain(index, goes_on, resume),
            &Role::Parallel { successes, failures } => self.parallel(children, successes, failures),
            &Role::Choice { is_reactive } => self.choose(index, is_reactive),
            &Role::Map { success, failure } => match self.tick(children[0]) {
                Success => success,
                Failure => failure,
                running => running,
            },
            Role::Loop { goes_on, times } => self.repeat(index, *goes_on, self.state.blackboard.number(times)?),
            Role::Timeout(limit) if self.has_lasted(index, limit)? => Failure,
            Role::Timeout(_) => self.tick(children[0]),
            Role::Delay(wait) if !self.has_lasted(index, wait)? => Running,
            Role::Delay(_) => children.first().map_or(Success, |&child| self.tick(child)),
            Role::Cooldown(_) if is_fresh && self.knowledge.now < self.state.progress[index].ready_at => Failure,
            Role::Cooldown(rest) => {
                self.put_off(index, rest)?;
                self.tick(children[0])
            }
            Role::Service(period) => self.serve(index, period, is_fresh)?,
            Role::HardRequest { request, quorum } => self.gather(index, request, *quorum, is_fresh)?,
            Role::Handler(handler) => self.handle(handler, children[0], is_fresh)?,
        })
    }

    fn has_lasted(&self, index: usize, milliseconds: &Input) -> Option<bool> {
        Some(self.knowledge.now - self.state.progress[index].started >= self.state.blackboard.seconds(milliseconds)?)
    }

    fn put_off(&mut self, index: usize, milliseconds: &Input) -> Option<()> {
        self.state.progress[index].ready_at = self.knowledge.now + self.state.blackboard.seconds(milliseconds)?;
        Some(())
    }

    fn chain(&mut self, index: usize, goes_on: Status, resume: Resume) -> Status {
        let children = &self.nodes[index].children;
        let was_at = self.state.progress[index].count;
        for at in if resume == Resume::FromFirst { 0 } else { was_at }..children.len() {
            let status = self.tick(children[at]);
            if status != goes_on {
                if was_at > at {
                    self.halt(children[was_at]);
                }
                self.state.progress[index].count = at;
                return status;
            }
        }
        self.state.progress[index].count = 0;
        goes_on
    }

    fn parallel(&mut self, children: &[usize], successes: usize, failures: usize) -> Status {
        let (mut succeeded, mut failed) = (0, 0);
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
        let at = match (is_reactive || was_at == 0).then(|| self.tick(children[0])) {
            Some(Success) => 1,
            Some(Failure) => 2,
            Some(_) => 0,
            None => was_at,
        };
        if was_at != at {
            self.halt(children[was_at]);
        }
        self.state.progress[index].count = at;
        if at == 0 { Running } else { children.get(at).map_or(Failure, |&child| self.tick(child)) }
    }

    /// One turn in a tick, so that no loop can hold up a decision.
    fn repeat(&mut self, index: usize, goes_on: Status, times: f32) -> Status {
        let status = if times == 0.0 { goes_on } else { self.tick(self.nodes[index].children[0]) };
        if status != goes_on {
            return status;
        }
        let count = &mut self.state.progress[index].count;
        *count += 1;
        if times >= 0.0 && *count as f32 >= times { status } else { Running }
    }

    fn serve(&mut self, index: usize, period: &Input, is_fresh: bool) -> Option<Status> {
        let (service, main) = (self.nodes[index].children[0], self.nodes[index].children[1]);
        let is_due = is_fresh || self.knowledge.now >= self.state.progress[index].ready_at;
        if is_due {
            self.put_off(index, period)?;
        }
        if is_due || self.state.progress[service].status == Running {
            self.tick(service);
        }
        Some(self.tick(main))
    }

    fn gather(&mut self, index: usize, request: &Request, quorum: usize, is_fresh: bool) -> Option<Status> {
        let child = self.nodes[index].children[0];
        if is_fresh {
            self.state.desk.ask(request, Some(index), &self.state.blackboard)?;
        }
        if self.state.progress[child].status == Running || self.state.desk.confirm(index, quorum) {
            return Some(self.tick(child));
        }
        Some(if self.has_lasted(index, &request.milliseconds)? { Failure } else { Running })
    }

    fn handle(&mut self, handler: &Handler, child: usize, is_fresh: bool) -> Option<Status> {
        if is_fresh {
            let values = self.state.desk.take(&handler.name, self.facts)?;
            let outputs = handler.outputs.iter().zip(values).filter_map(|(key, value)| Some(((*key)?, value)));
            outputs.for_each(|(key, value)| self.state.blackboard.set(key, value));
        }
        Some(self.tick(child))
    }
}
