//! The facts that a game publishes, and who may know each.

use crate::{
    AgentId, AssociationId, Invalid, Society, require,
    wire::{self, publication::To, value::Kind},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Text(String),
    Truth(bool),
    List(Vec<Value>),
    /// Sorted by key.
    Record(Vec<(String, Value)>),
}

/// A wider audience sorts first, because a parent comes before its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    Everyone,
    /// Everyone at or below it.
    Association(AssociationId),
    Agent(AgentId),
}

/// Of those with one key, an agent believes the last that is for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Publication {
    pub key: String,
    pub audience: Audience,
    pub value: Value,
}

impl Audience {
    pub fn includes(self, agent: AgentId, society: &Society) -> bool {
        match self {
            Self::Everyone => true,
            Self::Association(association) => society.belongs(agent, association),
            Self::Agent(only) => only == agent,
        }
    }
}

impl Publication {
    pub fn new(key: String, audience: Audience, value: Value) -> Self {
        Self { key, audience, value }
    }

    pub(super) fn from_wire(publication: wire::Publication, society: &Society) -> Result<Self, Invalid> {
        let audience = match publication.to {
            None => Audience::Everyone,
            Some(To::Association(association)) => Audience::Association(society.association(association)?),
            Some(To::Agent(agent)) => Audience::Agent(society.agent(agent)?),
        };
        Ok(Self { key: publication.key, audience, value: publication.value.unwrap_or_default().try_into()? })
    }
}

impl From<&Publication> for wire::Publication {
    fn from(publication: &Publication) -> Self {
        let to = match publication.audience {
            Audience::Everyone => None,
            Audience::Association(association) => Some(To::Association(association.0)),
            Audience::Agent(agent) => Some(To::Agent(agent.0)),
        };
        Self { key: publication.key.clone(), value: Some((&publication.value).into()), to }
    }
}

impl From<&Value> for wire::Value {
    fn from(value: &Value) -> Self {
        let kind = match value {
            Value::Number(number) => Kind::Number(*number),
            Value::Text(text) => Kind::Text(text.clone()),
            Value::Truth(truth) => Kind::Truth(*truth),
            Value::List(items) => Kind::List(wire::value::List { items: items.iter().map(Into::into).collect() }),
            Value::Record(entries) => {
                let (keys, values) = entries.iter().map(|(key, value)| (key.clone(), Self::from(value))).unzip();
                Kind::Record(wire::value::Record { keys, values })
            }
        };
        Self { kind: Some(kind) }
    }
}

impl TryFrom<wire::Value> for Value {
    type Error = Invalid;

    fn try_from(value: wire::Value) -> Result<Self, Invalid> {
        let all = |values: Vec<wire::Value>| values.into_iter().map(Self::try_from).collect::<Result<Vec<_>, _>>();
        match value.kind.ok_or(Invalid("value"))? {
            Kind::Number(number) => require(number.is_finite(), "value").map(|()| Self::Number(number)),
            Kind::Text(text) => Ok(Self::Text(text)),
            Kind::Truth(truth) => Ok(Self::Truth(truth)),
            Kind::List(list) => all(list.items).map(Self::List),
            Kind::Record(record) => Ok(Self::Record(record.keys.into_iter().zip(all(record.values)?).collect())),
        }
    }
}
