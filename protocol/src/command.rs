//! What agents tell the world each tick.

use glam::Vec2;

use crate::{AgentId, AssociationId, game::Act, wire};

/// Two sticks and four buttons: the same for a mind and a human player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    /// The move stick, relative to the facing in the percept.
    pub forward: f32,
    pub right: f32,
    /// The facing to turn to.
    pub look: Option<f32>,
    /// Degrees above the horizon.
    pub pitch: f32,
    pub jump: bool,
    pub crouch: bool,
    pub shoot: bool,
    pub strike: bool,
}

impl Command {
    pub const MAX_PITCH: f32 = 85.0;

    /// The same command with every value finite and in range. The move stick is no longer than 1.
    pub fn clamped(self) -> Self {
        let command = self.clamped_as_levers();
        let stick = Vec2::new(command.forward, command.right).clamp_length_max(1.0);
        Self { forward: stick.x, right: stick.y, ..command }
    }

    /// As [`Command::clamped`] for a body on tracks, whose throttle and steering are clamped separately.
    pub fn clamped_as_levers(self) -> Self {
        let limit = |value: f32, most: f32| if value.is_nan() { 0.0 } else { value.clamp(-most, most) + 0.0 };
        Self {
            forward: limit(self.forward, 1.0),
            right: limit(self.right, 1.0),
            look: self.look.filter(|look| look.is_finite()),
            pitch: limit(self.pitch, Self::MAX_PITCH),
            ..self
        }
    }

    pub fn to_wire(self, agent: AgentId) -> wire::Command {
        let Self { forward, right, look, pitch, jump, crouch, shoot, strike } = self;
        wire::Command { agent: agent.0, forward, right, look, pitch, jump, crouch, shoot, strike }
    }
}

impl From<wire::Command> for Command {
    fn from(command: wire::Command) -> Self {
        let wire::Command { forward, right, look, pitch, jump, crouch, shoot, strike, .. } = command;
        Self { forward, right, look, pitch, jump, crouch, shoot, strike }
    }
}

/// A datagram on its way to the world's sequencer.
#[derive(Clone, Debug, PartialEq)]
pub struct Speech {
    /// `None` for a guest.
    pub agent: Option<AgentId>,
    pub text: String,
    /// The group that it went out on, where that is known. Otherwise `:association` names it.
    pub group: Option<AssociationId>,
}

impl Speech {
    /// The most messages that one agent may send in a tick. The world drops the rest.
    pub const MAX_PER_TICK: usize = 8;
}

impl From<Speech> for wire::Speech {
    fn from(speech: Speech) -> Self {
        Self { agent: speech.agent.map(|agent| agent.0), text: speech.text, group: speech.group.map(|group| group.0) }
    }
}

impl From<wire::Speech> for Speech {
    fn from(speech: wire::Speech) -> Self {
        Self { agent: speech.agent.map(AgentId), text: speech.text, group: speech.group.map(AssociationId) }
    }
}

/// The answer to one tick's percepts, from one node or from all.
#[derive(Clone, Debug, Default)]
pub struct Commands {
    pub commands: Vec<(AgentId, Command)>,
    pub speeches: Vec<Speech>,
    /// Only the last of each agent counts.
    pub acts: Vec<Act>,
    pub decisions: Vec<wire::Decision>,
    pub minds: Vec<wire::MindDetail>,
    pub faults: Vec<wire::Fault>,
    /// How many messages these agents could not send or keep, or sent to nobody.
    pub dropped: u32,
}

impl Commands {
    /// Appends the commands of other agents.
    pub fn followed_by(mut self, others: Self) -> Self {
        self.commands.extend(others.commands);
        self.speeches.extend(others.speeches);
        self.acts.extend(others.acts);
        self.decisions.extend(others.decisions);
        self.minds.extend(others.minds);
        self.faults.extend(others.faults);
        self.dropped = self.dropped.saturating_add(others.dropped);
        self
    }

    pub fn into_wire(self, match_number: u32, tick: u32) -> wire::Commands {
        wire::Commands {
            match_number,
            tick,
            commands: self.commands.into_iter().map(|(agent, command)| command.to_wire(agent)).collect(),
            speeches: self.speeches.into_iter().map(Into::into).collect(),
            acts: self.acts.iter().map(Into::into).collect(),
            decisions: self.decisions,
            minds: self.minds,
            faults: self.faults,
            dropped: self.dropped,
            ..Default::default()
        }
    }

    /// Adds what a node sent for the agents that it `holds`, and drops what it sent for any other.
    pub fn absorb(&mut self, sent: wire::Commands, holds: impl Fn(AgentId) -> bool) {
        let holds = |agent: u32| holds(AgentId(agent));
        let commands = sent.commands.into_iter().filter(|command| holds(command.agent));
        self.commands.extend(commands.map(|command| (AgentId(command.agent), command.into())));
        let speeches = sent.speeches.into_iter().filter(|speech| speech.agent.is_some_and(holds));
        self.speeches.extend(speeches.map(Speech::from));
        self.acts.extend(sent.acts.into_iter().filter(|act| holds(act.agent)).flat_map(Act::try_from));
        self.decisions.extend(sent.decisions.into_iter().filter(|decision| holds(decision.agent)));
        self.minds.extend(sent.minds.into_iter().filter(|mind| holds(mind.agent)));
        self.faults.extend(sent.faults.into_iter().filter(|fault| holds(fault.agent)));
        self.dropped = self.dropped.saturating_add(sent.dropped);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wild_values_are_clamped() {
        let wild = Command { forward: 1e30, right: f32::NAN, look: Some(f32::INFINITY), pitch: -1e9, ..<_>::default() };
        assert_eq!(wild.clamped(), Command { forward: 1.0, pitch: -85.0, ..Command::default() });
    }

    #[test]
    fn a_diagonal_is_no_faster() {
        let diagonal = Command { forward: 1.0, right: 1.0, ..Command::default() }.clamped();
        assert!((diagonal.forward.hypot(diagonal.right) - 1.0).abs() < 1e-6);
    }
}
