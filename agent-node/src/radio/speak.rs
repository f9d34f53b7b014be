//! Putting decisions into messages, without repeating the same news every tick.

use std::fmt::{Display, Write};

use muss_protocol::{
    AgentId, AssociationId, ItemKind, Speech, Thing, Vec2,
    geometry::flat,
    kqml::{ALL, Element, Message, Value},
    radio::MAX_MESSAGE_BYTES,
};

use super::parcel;
use crate::{
    decision::{Reach, Topic, Utterance},
    knowledge::Knowledge,
    memory::{Errand, Memorable, Shelf},
};

/// An order that a brain gives lapses this long after it was last repeated, so that it dies with its giver.
const ORDER_SECONDS: f32 = 6.0;
const ORDER_INTERVAL: f32 = 4.0;
/// Between neighbours in the line that a rally forms.
const RALLY_SPACING_METRES: f32 = 4.0;
/// News for a whole army would cost the square of its size, and call soldiers from kilometres away.
const MAX_ALLIES: usize = 64;
/// Holds most messages without growing.
const USUAL_MESSAGE_BYTES: usize = 192;

/// What the agent's behaviour is about, for news that tells of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Whereabouts {
    pub target: Option<AgentId>,
    pub destination: Option<Vec2>,
}

/// Something that has been said lately.
#[derive(PartialEq)]
enum Said {
    Enemy(Option<AgentId>),
    Item(ItemKind, Vec2),
    /// With its destination to the nearest few metres.
    Rally(Vec2),
    Topic(Topic, Reach),
    Own(Box<Utterance>),
}

impl Memorable for Said {
    const VALIDITY: f32 = 1.0;
    const CAPACITY: usize = 32;

    fn is_same_thing(&self, other: &Self) -> bool {
        self == other
    }
}

pub(crate) struct Voice {
    is_muted: bool,
    said: Shelf<Said>,
    outbox: Vec<Speech>,
    /// What is left to send of its combat program, last first.
    unsent_parts: Vec<Element>,
}

impl Voice {
    pub(crate) fn new(is_muted: bool) -> Self {
        Self { is_muted, said: Shelf::default(), outbox: Vec::new(), unsent_parts: Vec::new() }
    }

    pub(crate) fn take_speeches(&mut self) -> Vec<Speech> {
        std::mem::take(&mut self.outbox)
    }

    pub(crate) fn prefetch(&self) {
        self.said.prefetch();
    }

    pub(super) fn envelope(
        performative: &str,
        receiver: &str,
        group: AssociationId,
        content: &impl Display,
        knowledge: &Knowledge,
    ) -> Message {
        let association = &knowledge.setting.society[group].name;
        Message::new(performative, &knowledge.member().name, receiver, association, content.to_string())
    }

    /// What goes beyond the radio's limits is dropped.
    pub(super) fn send(&mut self, message: &Message, group: AssociationId, knowledge: &Knowledge) {
        let mut text = String::with_capacity(USUAL_MESSAGE_BYTES);
        if !self.is_muted
            && write!(text, "{message}").is_ok()
            && text.len() <= MAX_MESSAGE_BYTES
            && self.outbox.len() < Speech::MAX_PER_TICK
        {
            self.outbox.push(Speech { agent: Some(knowledge.me), text, group: Some(group) });
        }
    }

    pub(crate) fn speak<'a>(
        &mut self,
        utterances: impl Iterator<Item = &'a Utterance>,
        whereabouts: Whereabouts,
        knowledge: &Knowledge,
    ) {
        self.said.expire(knowledge.now);
        for utterance in utterances {
            match utterance {
                &Utterance::News { topic, reach } => {
                    if let Some((performative, content)) = self.news(topic, reach, whereabouts, knowledge) {
                        let group = group_for(reach, knowledge);
                        let mut message = Self::envelope(performative, ALL, group, &content, knowledge);
                        if topic == Topic::AskPosition {
                            message = message
                                .with("reply-with", Value::name(&format!("q{}-{}", knowledge.me.0, knowledge.tick)));
                        }
                        self.send(&message, group, knowledge);
                    }
                }
                Utterance::Own { performative, receiver, content, parameters } => {
                    if self.is_news(Said::Own(Box::new(utterance.clone())), Said::VALIDITY, knowledge) {
                        self.send_own(performative, receiver, content, parameters, knowledge);
                    }
                }
            }
        }
    }

    /// Whether this has gone unsaid for `interval`. If so, it counts as said now.
    fn is_news(&mut self, said: Said, interval: f32, knowledge: &Knowledge) -> bool {
        let is_news = !self.said.iter().any(|earlier| earlier.value == said);
        if is_news {
            self.said.note_for(said, knowledge.now, interval);
        }
        is_news
    }

    fn news(
        &mut self,
        topic: Topic,
        reach: Reach,
        whereabouts: Whereabouts,
        knowledge: &Knowledge,
    ) -> Option<(&'static str, Element)> {
        let mut every = |seconds| self.is_news(Said::Topic(topic, reach), seconds, knowledge);
        match topic {
            Topic::Help => every(3.0).then(|| ("tell", Element::new("help").at(knowledge.place()))),
            Topic::Position => every(2.0).then(|| ("tell", Element::new("position").at(knowledge.place()))),
            Topic::AskPosition => every(5.0).then(|| ("ask-all", Element::new("position"))),
            Topic::Order(errand) => every(ORDER_INTERVAL).then(|| order(errand, knowledge)),
            Topic::Program => {
                let program = knowledge.program.as_ref()?;
                if every(30.0) {
                    self.unsent_parts = parcel::parts(program);
                }
                self.unsent_parts.pop().map(|part| ("tell", part))
            }
            Topic::Rally => {
                let place = whereabouts.destination.unwrap_or(knowledge.place());
                self.is_news(Said::Rally((place / 8.0).round()), ORDER_INTERVAL, knowledge)
                    .then(|| order(Errand::GoTo(place), knowledge))
                    .map(|(performative, content)| (performative, content.with("spacing", RALLY_SPACING_METRES)))
            }
            Topic::Enemy => {
                let mut on_sight = knowledge.enemies_on_sight().map(|enemy| enemy.value);
                let enemy =
                    on_sight.clone().find(|enemy| enemy.agent == whereabouts.target).or_else(|| on_sight.next())?;
                let name = &knowledge.setting.society[enemy.agent?].name;
                self.is_news(Said::Enemy(enemy.agent), 0.5, knowledge)
                    .then(|| ("tell", Element::new("enemy").with("name", name).at(enemy.place())))
            }
            Topic::Item => knowledge.sightings.iter().find_map(|sighting| {
                let (Thing::Item { kind, .. }, place) = (sighting.thing, flat(sighting.position)) else { return None };
                self.is_news(Said::Item(kind, place), 60.0, knowledge)
                    .then(|| ("tell", Element::new("item").with("kind", kind.name()).at(place)))
            }),
        }
    }

    /// A brain may choose its group among those that its agent hears, but not its sender.
    fn send_own(
        &mut self,
        performative: &str,
        receiver: &str,
        content: &str,
        parameters: &[(String, String)],
        knowledge: &Knowledge,
    ) {
        let society = &knowledge.setting.society;
        let group = match parameters.iter().find(|(keyword, _)| keyword == "association") {
            None => Some(knowledge.member().association),
            Some((_, name)) => society.association_named(name).filter(|&group| society.belongs(knowledge.me, group)),
        };
        let Some(group) = group else { return };
        let envelope = Self::envelope(performative, receiver, group, &content, knowledge);
        let parameters = parameters.iter().filter(|(keyword, _)| keyword != "sender");
        let message = parameters.fold(envelope, |message, (keyword, value)| message.with(keyword, Value::name(value)));
        self.send(&message, group, knowledge);
    }
}

fn group_for(reach: Reach, knowledge: &Knowledge) -> AssociationId {
    let (society, own) = (&knowledge.setting.society, knowledge.member().association);
    match reach {
        Reach::Association => own,
        Reach::Allies => {
            society.lineage(own).filter(|&group| society.audience(group).len() <= MAX_ALLIES).last().unwrap_or(own)
        }
        Reach::Side => society.root(own),
    }
}

fn order(errand: Errand, knowledge: &Knowledge) -> (&'static str, Element) {
    let content = match errand {
        Errand::GoTo(place) => Element::new("go-to").at(place),
        Errand::Attack(target) => Element::new("attack").with("name", &knowledge.setting.society[target].name),
        Errand::Hold => Element::new("hold"),
    };
    ("achieve", content.with("seconds", ORDER_SECONDS))
}
