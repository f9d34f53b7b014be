//! What a sensor reports. [`Percept`](crate::Percept) keeps its released shape, so newer senses travel beside it.

use crate::{AgentId, Invalid, Society, require, wire};

/// One sensor's numbers for one agent at one tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    pub agent: AgentId,
    /// One of the [`sensors`](crate::body::Senses::sensors) of the agent's body.
    pub sense: String,
    pub values: Vec<f32>,
}

impl Reading {
    pub const MAX_VALUES: usize = 256;

    pub fn new(agent: AgentId, sense: &str, values: Vec<f32>) -> Self {
        Self { agent, sense: sense.into(), values }
    }

    pub fn from_wire(reading: wire::Reading, society: &Society) -> Result<Self, Invalid> {
        let wire::Reading { agent, sense, values } = reading;
        let agent = society.agent(agent)?;
        require(society.body(agent).senses.sensors.contains(&sense), "sense")?;
        require(values.len() <= Self::MAX_VALUES && values.iter().all(|value| value.is_finite()), "reading")?;
        Ok(Self { agent, sense, values })
    }
}

impl From<&Reading> for wire::Reading {
    fn from(reading: &Reading) -> Self {
        Self { agent: reading.agent.0, sense: reading.sense.clone(), values: reading.values.clone() }
    }
}
