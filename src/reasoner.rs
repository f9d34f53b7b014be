//! A program's own way of playing a seat in an [`Arena`](crate::Arena).

use muss_protocol::{AgentId, Command, Commands, Percept, Percepts, Setting, Speech, kqml::Message};

/// Plays one agent, with the senses and the radio that any agent has. A closure will do.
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
        let (agent, society) = (self.percept.agent, &self.setting.society);
        let group = society[agent].association;
        let message = Message::new(performative, &society[agent].name, receiver, &society[group].name, content.into());
        self.speeches.push(Speech { agent: Some(agent), text: message.to_string(), group: Some(group) });
    }
}

pub(crate) fn ask(agent: AgentId, reasoner: &mut dyn Reasoner, news: &Percepts, setting: &Setting, out: &mut Commands) {
    let Some(percept) = news.percepts.iter().find(|percept| percept.agent == agent) else { return };
    let society = &setting.society;
    let on_its_groups = news.deliveries.iter().filter(|delivery| society.belongs(agent, delivery.association));
    let messages = on_its_groups.filter(|due| due.reaches(agent, society)).map(|due| due.datagram.message()).collect();
    let command =
        reasoner.decide(&mut Turn { tick: news.tick, percept, messages, setting, speeches: &mut out.speeches });
    out.commands.push((agent, command));
}
