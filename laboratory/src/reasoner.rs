//! A program's own way of playing a seat in an [`Arena`](crate::Arena).

use muss_protocol::{AgentId, Command, Commands, Percept, Percepts, Setting, Speech, kqml::Message};

/// Plays one agent, with the senses and the radio that any agent has. A closure is a reasoner too.
pub trait Reasoner: Send {
    /// Called at each tick while the agent lives.
    fn decide(&mut self, turn: &mut Turn) -> Command;
}

impl<F: FnMut(&mut Turn) -> Command + Send> Reasoner for F {
    fn decide(&mut self, turn: &mut Turn) -> Command {
        self(turn)
    }
}

/// What one agent knows at one tick.
#[non_exhaustive]
pub struct Turn<'a> {
    pub tick: u32,
    pub percept: &'a Percept,
    /// The messages that reach it at this tick, in order.
    pub messages: Vec<&'a Message>,
    setting: &'a Setting,
    speeches: &'a mut Vec<Speech>,
}

impl Turn<'_> {
    pub fn is_enemy(&self, other: AgentId) -> bool {
        !self.setting.society.are_friends(self.percept.agent, other)
    }

    /// Sends a message on the group of the agent's own association.
    pub fn say(&mut self, performative: &str, receiver: &str, content: &str) {
        let agent = self.percept.agent;
        let society = &self.setting.society;
        let group = society[agent].association;
        let message = Message::new(performative, &society[agent].name, receiver, &society[group].name, content.into());
        self.speeches.push(Speech { agent: Some(agent), text: message.to_string(), group: Some(group) });
    }
}

/// Gives a living agent's reasoner its turn, and adds what it does and says to `commands`.
pub(crate) fn decide_for(
    agent: AgentId,
    reasoner: &mut dyn Reasoner,
    percepts: &Percepts,
    setting: &Setting,
    commands: &mut Commands,
) {
    let Some(percept) = percepts.percepts.iter().find(|percept| percept.agent == agent) else { return };
    let society = &setting.society;
    let messages = (percepts.deliveries.iter())
        .filter(|delivery| society.belongs(agent, delivery.association) && delivery.reaches(agent, society))
        .map(|delivery| delivery.datagram.message())
        .collect();
    let mut turn = Turn { tick: percepts.tick, percept, messages, setting, speeches: &mut commands.speeches };
    let command = reasoner.decide(&mut turn);
    commands.commands.push((agent, command));
}
