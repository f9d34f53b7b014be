//! How an agent meets the world.

use std::ops::RangeInclusive;

use crate::{
    error::Error,
    term::{Term, Text},
};

pub trait Host {
    /// Milliseconds since the start.
    fn now(&self) -> f64;

    fn print(&mut self, line: &str);

    /// An error fails the `.send`.
    fn send(&mut self, message: Message) -> Result<(), Failure>;

    /// Does an action on the environment, or one of the host's internal actions. There is no ticket in a query, which
    /// cannot wait for a later reply.
    fn act(&mut self, action: &Term, ticket: Option<Ticket>) -> Reply;

    /// The steps that its last action cost, if that was more than a few.
    fn take_steps(&mut self) -> u64 {
        0
    }

    /// Is told of each plan that is chosen, and of each step. It calls `describe` if it wants to know.
    fn trace(&mut self, _describe: &dyn Fn() -> String) {}

    /// Tells of a failure that ended an intention. `annotations` are those that a `-!` plan would have got.
    fn warn(&mut self, failure: Error, annotations: &[Term]);
}

/// An internal action that the host does.
#[derive(Clone, Debug)]
pub struct HostAction {
    /// With its dot.
    pub name: &'static str,
    pub arguments: RangeInclusive<usize>,
}

impl HostAction {
    pub const fn new(name: &'static str, arguments: RangeInclusive<usize>) -> Self {
        Self { name, arguments }
    }
}

#[derive(Debug)]
pub enum Reply {
    Done,
    /// As a query, it has no answer.
    No,
    /// Done, with a value for the action's last argument.
    Value(Term),
    Failed(Failure),
    /// The intention waits for [`Agent::finish`](crate::Agent::finish).
    Later,
}

/// Names an action that ends later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket {
    pub(crate) intention: u64,
    pub(crate) number: u64,
}

/// Why a step of a plan has failed.
#[derive(Clone, Debug)]
pub struct Failure {
    /// For the annotation `error(…)`.
    pub(crate) error: &'static str,
    pub(crate) message: String,
    pub(crate) annotation: Option<Term>,
}

impl Failure {
    pub(crate) fn new(error: &'static str, message: impl Into<String>) -> Self {
        Self { error, message: message.into(), annotation: None }
    }

    /// Of an action on the environment. The annotation goes on the goal's `-!` event.
    pub fn of_action(message: impl Into<String>, annotation: Option<Term>) -> Self {
        Self { annotation, ..Self::new("action_failed", message) }
    }

    pub fn of_internal_action(message: impl Into<String>) -> Self {
        Self::new("ia_failed", message)
    }
}

#[derive(Clone, Debug)]
pub struct Message {
    pub sender: Text,
    /// `None` for a broadcast.
    pub receiver: Option<Text>,
    /// As AgentSpeak spells it, such as `askOne`.
    pub performative: Text,
    pub content: Term,
    pub id: Option<Text>,
    pub in_reply_to: Option<Text>,
    /// The annotations of the sender's performative, which the receiver finds on its `+!kqml_received` goal.
    pub parameters: Vec<Term>,
}

impl Message {
    /// One with no ids or parameters, to give to [`Agent::receive`](crate::Agent::receive).
    pub fn new(sender: &str, performative: &str, content: Term) -> Self {
        let performative = performative.into();
        Self {
            sender: sender.into(),
            receiver: None,
            performative,
            content,
            id: None,
            in_reply_to: None,
            parameters: Vec::new(),
        }
    }
}
