//! A radio message, read once for showing.

use muss_protocol::{
    AgentId, Setting,
    kqml::{Element, Message},
    wire::Transmission,
};

pub(crate) struct Call {
    pub(crate) time: f32,
    /// `None` for a guest.
    pub(crate) sender: Option<AgentId>,
    pub(crate) listeners: Vec<AgentId>,
    pub(crate) from: String,
    /// The receiver, or the association if it is for all.
    pub(crate) to: String,
    pub(crate) performative: String,
    /// The content in a few words.
    pub(crate) gist: String,
}

impl Call {
    pub(super) fn new(transmission: &Transmission, setting: &Setting) -> Self {
        let society = &setting.society;
        let message = Message::parse(&transmission.text).ok();
        let field = |keyword| message.as_ref().map(|message| message.shown(keyword)).unwrap_or_default();
        let group = society.association(transmission.association).map_or("", |group| &society[group].name);
        let for_all = message.as_ref().is_none_or(|message| message.is_for(""));
        Self {
            time: setting.seconds(transmission.tick),
            sender: transmission.sender.and_then(|sender| society.agent(sender).ok()),
            listeners: transmission.listeners.iter().filter_map(|&listener| society.agent(listener).ok()).collect(),
            from: field("sender"),
            to: if for_all { group.into() } else { field("receiver") },
            performative: message.as_ref().map_or("", Message::performative).into(),
            gist: if message.is_some() { gist(&field("content")) } else { transmission.text.clone() },
        }
    }

    pub(crate) fn involves(&self, agent: AgentId) -> bool {
        self.sender == Some(agent) || self.listeners.contains(&agent)
    }
}

fn gist(content: &str) -> String {
    let Ok(element) = Element::parse(content) else { return content.into() };
    let details = element.attributes.iter().filter(|(name, _)| !name.starts_with("pos_"));
    let mut words = vec![element.name.clone()];
    words.extend(details.map(|(_, value)| value.clone()));
    words.extend(Some(element.text.trim().to_owned()).filter(|text| !text.is_empty()));
    words.extend(element.place().map(|place| format!("at {:.0}, {:.0}", place.x, place.y)));
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_is_shortened_to_its_gist() {
        assert_eq!(gist("<enemy name='grunt-2' pos_x='40.2' pos_z='-12.0'/>"), "enemy grunt-2 at 40, -12");
        assert_eq!(gist("<hold/>"), "hold");
        assert_eq!(gist("not my superior"), "not my superior");
    }
}
