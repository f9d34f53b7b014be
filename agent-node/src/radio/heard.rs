//! One tick's messages, each parsed once for all the agents that hear it.

use std::ops::Index;

use muss_protocol::{AgentId, AssociationId, Delivery, ItemKind, Setting, Society, Vec2};

use super::objects::ObjectNews;

/// A delivered message, with what has been parsed from it.
pub(crate) struct Heard<'a> {
    pub delivery: &'a Delivery,
    pub(super) sender: Option<AgentId>,
    /// What it reports and where, if it is a `tell` in the built-in vocabulary.
    pub(super) report: Option<(Report, Vec2)>,
    pub(super) object_news: Option<Box<ObjectNews>>,
}

#[derive(Clone, Copy)]
pub(super) enum Report {
    Help,
    Position(AgentId),
    /// `None` if the name is not on the roster.
    Enemy(Option<AgentId>),
    Item(ItemKind),
}

impl<'a> Heard<'a> {
    pub(crate) fn read(delivery: &'a Delivery, setting: &Setting) -> Self {
        let datagram = &delivery.datagram;
        let society = &setting.society;
        let sender = datagram.sender().and_then(|name| society.agent_named(name));
        let told = datagram.tells(|element| if element == "item" { "kind" } else { "name" });
        let report = told.and_then(|(element, detail, place)| {
            let report = match element {
                "help" => Report::Help,
                "position" => Report::Position(sender?),
                "enemy" => Report::Enemy(detail.and_then(|name| society.agent_named(name))),
                "item" => Report::Item(ItemKind::ALL.into_iter().find(|kind| detail == Some(kind.name()))?),
                _ => return None,
            };
            Some((report, clamp_to_level(place, setting)))
        });
        let object_news = if report.is_none() { ObjectNews::read(datagram, setting).map(Box::new) } else { None };
        Self { delivery, sender, report, object_news }
    }
}

pub(super) fn clamp_to_level(place: Vec2, setting: &Setting) -> Vec2 {
    place.clamp(-setting.level.size / 2.0, setting.level.size / 2.0)
}

/// One tick's messages in the world's order, with an index by radio group.
pub(crate) struct TickMessages<'a> {
    messages: Vec<Heard<'a>>,
    /// Each message's group and index, sorted.
    by_group: Vec<(AssociationId, usize)>,
}

impl<'a> TickMessages<'a> {
    pub(crate) fn new(messages: Vec<Heard<'a>>) -> Self {
        let mut by_group: Vec<_> = messages.iter().map(|heard| heard.delivery.association).zip(0..).collect();
        by_group.sort_unstable();
        Self { messages, by_group }
    }

    /// Fills `indices`, in order, with the messages on the group of an association and on those of its ancestors.
    pub(crate) fn list_audible(&self, association: AssociationId, society: &Society, indices: &mut Vec<usize>) {
        indices.clear();
        for group in society.lineage(association) {
            let first = self.by_group.partition_point(|&(other, _)| other < group);
            let in_group = self.by_group[first..].iter().take_while(|&&(other, _)| other == group);
            indices.extend(in_group.map(|&(_, index)| index));
        }
        indices.sort_unstable();
    }
}

impl<'a> Index<usize> for TickMessages<'a> {
    type Output = Heard<'a>;

    fn index(&self, index: usize) -> &Heard<'a> {
        &self.messages[index]
    }
}
