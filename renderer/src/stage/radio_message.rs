//! A radio message, parsed once for display.

use muss_protocol::{
    AgentId, Setting,
    kqml::{Element, Message},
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
        let parsed = Message::parse(&transmission.text).ok();
        let field = |keyword| parsed.as_ref().map(|parsed| parsed.shown(keyword)).unwrap_or_default();
        let group = society.association(transmission.association).map_or("", |group| &society[group].name);
        let for_all = parsed.as_ref().is_none_or(|parsed| parsed.is_for(""));
        Self {
            time: setting.seconds(transmission.tick),
            sender: transmission.sender.and_then(|sender| society.agent(sender).ok()),
            listeners: transmission.listeners.iter().filter_map(|&listener| society.agent(listener).ok()).collect(),
            from: field("sender"),
            to: if for_all { group.into() } else { field("receiver") },
            performative: parsed.as_ref().map_or("", Message::performative).into(),
            summary: if parsed.is_some() { summary(&field("content")) } else { transmission.text.clone() },
        }
    }

    pub(crate) fn involves(&self, agent: AgentId) -> bool {
        self.sender == Some(agent) || self.listeners.contains(&agent)
    }
}

fn summary(content: &str) -> String {
    let Ok(element) = Element::parse(content) else { return content.into() };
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
        assert_eq!(summary("not my superior"), "not my superior");
    }
}
