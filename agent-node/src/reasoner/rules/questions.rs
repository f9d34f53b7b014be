//! The functions by which rules ask the agent's map.

use std::cell::Cell;

use muss_clips::{Host, HostFunction, Value};

use crate::{
    knowledge::Knowledge,
    navigation::{CAN_SEE, CAN_STAND, Navigator, PATH_LENGTH, QUESTIONS, QuestionForm, Reply, steps_for},
};

const NO_MAP: &str = "only an agent in a match has a map to ask, and `muss think` or a file that is loading has none";

pub(super) static FUNCTIONS: [HostFunction; QUESTIONS.len()] =
    [function(&CAN_STAND), function(&CAN_SEE), function(&PATH_LENGTH)];

const fn function(form: &QuestionForm) -> HostFunction {
    HostFunction { name: form.name, arguments: form.numbers.len(), without_host: NO_MAP }
}

/// Answers the questions of one decision.
pub(super) struct MapHost<'a> {
    pub map: &'a Navigator,
    pub knowledge: &'a Knowledge,
    pub work: Cell<u64>,
}

impl Host for MapHost<'_> {
    fn call(&self, name: &str, arguments: &[Value]) -> Result<(Value, u64), String> {
        let number = |value: &Value| {
            value.as_number().ok_or_else(|| format!("expected a number, but got {:.60}", value.to_string()))
        };
        let numbers = arguments.iter().map(number).collect::<Result<Vec<_>, _>>()?;
        let form = QUESTIONS.iter().find(|form| form.name == name);
        let question = form.and_then(|form| form.with(&numbers)).ok_or("there is no such question")?;
        let (reply, work) = self.map.answer(question, self.knowledge);
        self.work.set(self.work.get() + work);
        let value = match reply {
            Reply::Truth(holds) => Value::symbol(if holds { "TRUE" } else { "FALSE" }),
            Reply::Length(Some(metres)) => Value::Float(metres.into()),
            Reply::Length(None) => Value::symbol("nil"),
        };
        Ok((value, steps_for(work)))
    }
}
