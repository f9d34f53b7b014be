//! A radio message, parsed once for display.

use muss_protocol::{
    AgentId, Setting,
    kqml::{Element, Message, Term},
    radio::Datagram,
    wire::Transmission,
};

pub(crate) struct RadioMessage {
    pub(crate) time: f32,
    /// `None` for a guest.
    pub(crate) sender: Option<AgentId>,
    pub(crate) listeners: Vec<AgentId>,
    pub(crate) from: String,
    /// The receiver, or the association if it is for all.
    pub(crate) to: String,
    pub(crate) performative: String,
    /// The content in a few words.
    pub(crate) summary: String,
}

impl RadioMessage {
    pub(super) fn new(transmission: &Transmission, setting: &Setting) -> Self {
        let society = &setting.society;
        let datagram = Datagram::parse(transmission.text.as_bytes()).ok();
        let parsed = datagram.as_ref().map(Datagram::message);
        let fipa_act = datagram.as_ref().and_then(Datagram::fipa_act);
        let field = |keyword| parsed.map(|parsed| parsed.shown(keyword)).unwrap_or_default();
        let group = society.association(transmission.association).map_or("", |group| &society[group].name);
        let for_all = parsed.is_none_or(|parsed| parsed.is_for(""));
        Self {
            time: setting.seconds(transmission.tick),
            sender: transmission.sender.and_then(|sender| society.agent(sender).ok()),
            listeners: transmission.listeners.iter().filter_map(|&listener| society.agent(listener).ok()).collect(),
            from: field("sender"),
            to: if for_all { group.into() } else { field("receiver") },
            performative: fipa_act.or(parsed.map(Message::performative)).unwrap_or_default().into(),
            summary: if parsed.is_some() { summary(&field("content")) } else { transmission.text.clone() },
        }
    }

    pub(crate) fn involves(&self, agent: AgentId) -> bool {
        self.sender == Some(agent) || self.listeners.contains(&agent)
    }
}

fn summary(content: &str) -> String {
    let Ok(element) = Element::parse(content) else { return content.into() };
    if let Some(term) = Term::from_element(&element) {
        return term.to_string();
    }
    let details = element.attributes.iter().filter(|(name, _)| !name.starts_with("pos_"));
    let mut words = vec![element.name.clone()];
    words.extend(details.map(|(_, value)| value.clone()));
    let text = element.text.trim();
    if !text.is_empty() {
        words.push(text.to_owned());
    }
    if let Some(place) = element.place() {
        words.push(format!("at {:.0}, {:.0}", place.x, place.y));
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_is_shortened_to_a_few_words() {
        assert_eq!(summary("<enemy name='grunt-2' pos_x='40.2' pos_z='-12.0'/>"), "enemy grunt-2 at 40, -12");
        assert_eq!(summary("<hold/>"), "hold");
        assert_eq!(summary("<term name='job'><symbol>t1</symbol><number>3</number></term>"), "job(t1, 3)");
        assert_eq!(summary("not my superior"), "not my superior");
    }
}
