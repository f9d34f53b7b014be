//! A brain's request for one of the game's actions.

use super::{MAX_NAME_BYTES, Value};
use crate::{
    AgentId, Invalid, require,
    wire::{
        self,
        act::{Argument, argument::Kind},
    },
};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Act {
    pub agent: AgentId,
    pub name: String,
    /// Numbers, texts and truths.
    pub arguments: Vec<Value>,
}

impl Act {
    pub const MAX_ARGUMENTS: usize = 8;

    /// The error says what is wrong, in words for whoever wrote the brain.
    pub fn new(agent: AgentId, name: &str, arguments: Vec<Value>) -> Result<Self, String> {
        let is_too_long = |argument: &Value| matches!(argument, Value::Text(text) if text.len() > MAX_NAME_BYTES);
        let is_plain = |argument: &Value| match argument {
            Value::Number(number) => number.is_finite(),
            Value::Text(_) | Value::Truth(_) => true,
            Value::List(_) | Value::Record(_) => false,
        };
        if arguments.len() > Self::MAX_ARGUMENTS {
            Err(format!("an action has at most {} arguments", Self::MAX_ARGUMENTS))
        } else if name.len() > MAX_NAME_BYTES || arguments.iter().any(is_too_long) {
            Err(format!("an action's name and its texts have at most {MAX_NAME_BYTES} bytes each"))
        } else if !arguments.iter().all(is_plain) {
            Err("an action's arguments are finite numbers, texts, true and false".into())
        } else {
            Ok(Self { agent, name: name.into(), arguments })
        }
    }
}

impl From<&Act> for wire::Act {
    fn from(act: &Act) -> Self {
        let argument = |value: &Value| match value {
            Value::Number(number) => Some(Kind::Number(*number)),
            Value::Text(text) => Some(Kind::Text(text.clone())),
            Value::Truth(truth) => Some(Kind::Truth(*truth)),
            Value::List(_) | Value::Record(_) => None,
        };
        let arguments = act.arguments.iter().map(|value| Argument { kind: argument(value) }).collect();
        Self { agent: act.agent.0, name: act.name.clone(), arguments }
    }
}

impl TryFrom<wire::Act> for Act {
    type Error = Invalid;

    fn try_from(act: wire::Act) -> Result<Self, Invalid> {
        require(act.arguments.len() <= Self::MAX_ARGUMENTS, "action")?;
        let value = |argument: Argument| match argument.kind {
            Some(Kind::Number(number)) => Ok(Value::Number(number)),
            Some(Kind::Text(text)) => Ok(Value::Text(text)),
            Some(Kind::Truth(truth)) => Ok(Value::Truth(truth)),
            None => Err(Invalid("action")),
        };
        let arguments = act.arguments.into_iter().map(value).collect::<Result<_, _>>()?;
        Self::new(AgentId(act.agent), &act.name, arguments).map_err(|_| Invalid("action"))
    }
}
