//! One tick's messages, each read once for all who hear it.

use std::ops::Index;

use muss_protocol::{AgentId, AssociationId, Delivery, ItemKind, Setting, Society, Vec2};

pub(crate) struct News<'a> {
    pub delivery: &'a Delivery,
    pub(super) sender: Option<AgentId>,
    /// What it tells of, and where, if it is a `tell` of the vocabulary.
    pub(super) report: Option<(Report, Vec2)>,
}

#[derive(Clone, Copy)]
pub(super) enum Report {
    Help,
    Position(AgentId),
    /// `None` under a name that is not on the roster.
    Enemy(Option<AgentId>),
    Item(ItemKind),
}

impl<'a> News<'a> {
    pub(crate) fn read(delivery: &'a Delivery, setting: &Setting) -> Self {
        let (datagram, society) = (&delivery.datagram, &setting.society);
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
            Some((report, inside_the_fence(place, setting)))
        });
        Self { delivery, sender, report }
    }
}

pub(super) fn inside_the_fence(place: Vec2, setting: &Setting) -> Vec2 {
    place.clamp(-setting.level.size / 2.0, setting.level.size / 2.0)
}

/// The news in the world's order, and by group.
pub(crate) struct Bulletin<'a> {
    news: Vec<News<'a>>,
    by_group: Vec<(AssociationId, usize)>,
}

impl<'a> Bulletin<'a> {
    pub(crate) fn new(news: Vec<News<'a>>) -> Self {
        let mut by_group: Vec<_> = news.iter().map(|news| news.delivery.association).zip(0..).collect();
        by_group.sort_unstable();
        Self { news, by_group }
    }

    /// Lists, in order, the places of the news on an association's group and its ancestors'.
    pub(crate) fn heard_in(&self, association: AssociationId, society: &Society, places: &mut Vec<usize>) {
        places.clear();
        for group in society.lineage(association) {
            let from_first = &self.by_group[self.by_group.partition_point(|&(other, _)| other < group)..];
            places.extend(from_first.iter().take_while(|&&(other, _)| other == group).map(|&(_, place)| place));
        }
        places.sort_unstable();
    }
}

impl<'a> Index<usize> for Bulletin<'a> {
    type Output = News<'a>;

    fn index(&self, place: usize) -> &News<'a> {
        &self.news[place]
    }
}
