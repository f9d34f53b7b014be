//! Putting decisions into messages, without repeating the same news every tick.

use std::fmt::Display;

use muss_protocol::{
    AgentId, AssociationId, ItemKind, Speech, Thing, Vec2,
    geometry::flat,
    kqml::{ALL, Element, Message, Value},
    radio::{Located, MAX_MESSAGE_BYTES},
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
/// An enemy is reported less often while friends report it too.
const ENEMY_INTERVAL: f32 = 0.5;
const SHARED_ENEMY_INTERVAL: f32 = 1.5;
/// Between neighbours in the line that a rally forms.
const RALLY_SPACING_METRES: f32 = 4.0;
/// News for a whole army would cost the square of its size, and call soldiers from kilometres away.
const MAX_ALLIES: usize = 64;

/// What the agent's behaviour is about, for news that tells of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Whereabouts {
    pub target: Option<AgentId>,
    pub destination: Option<Vec2>,
}

/// News, ready to be put in a message for all.
enum Words<'a> {
    Where(Located<'a>),
    Question(Element),
    /// With its performative.
    Other(&'static str, Element),
}

/// Something that has been said lately.
#[derive(PartialEq)]
enum Said {
    Enemy(AgentId),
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

    pub(super) fn send(&mut self, message: &Message, group: AssociationId, knowledge: &Knowledge) {
        self.post(message.to_string(), group, knowledge);
    }

    /// What goes beyond the radio's limits is dropped.
    fn post(&mut self, text: String, group: AssociationId, knowledge: &Knowledge) {
        if !self.is_muted && text.len() <= MAX_MESSAGE_BYTES && self.outbox.len() < Speech::MAX_PER_TICK {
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
                    if let Some(words) = self.news(topic, reach, whereabouts, knowledge) {
                        self.announce(words, group_for(reach, knowledge), knowledge);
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

    fn announce(&mut self, words: Words, group: AssociationId, knowledge: &Knowledge) {
        let text = match words {
            Words::Where(located) => located.tell(&knowledge.member().name, &knowledge.setting.society[group].name),
            Words::Other(performative, content) => {
                Self::envelope(performative, ALL, group, &content, knowledge).to_string()
            }
            Words::Question(content) => {
                let label = Value::name(&format!("q{}-{}", knowledge.me.0, knowledge.tick));
                Self::envelope("ask-all", ALL, group, &content, knowledge).with("reply-with", label).to_string()
            }
        };
        self.post(text, group, knowledge);
    }

    /// Whether this has gone unsaid for `interval`. If so, it counts as said now.
    fn is_news(&mut self, said: Said, interval: f32, knowledge: &Knowledge) -> bool {
        let is_news = !self.said.iter().any(|earlier| earlier.value == said);
        if is_news {
            self.said.note_for(said, knowledge.now, interval);
        }
        is_news
    }

    fn news<'a>(
        &mut self,
        topic: Topic,
        reach: Reach,
        whereabouts: Whereabouts,
        knowledge: &'a Knowledge,
    ) -> Option<Words<'a>> {
        let mut every = |seconds| self.is_news(Said::Topic(topic, reach), seconds, knowledge);
        let located = |element, detail, place| Words::Where(Located { element, detail, place });
        match topic {
            Topic::Help => every(3.0).then(|| located("help", None, knowledge.place())),
            Topic::Position => every(2.0).then(|| located("position", None, knowledge.place())),
            Topic::AskPosition => every(5.0).then(|| Words::Question(Element::new("position"))),
            Topic::Order(errand) => every(ORDER_INTERVAL).then(|| Words::Other("achieve", order(errand, knowledge))),
            Topic::Program => {
                let program = knowledge.program.as_ref()?;
                if every(30.0) {
                    self.unsent_parts = parcel::parts(program);
                }
                self.unsent_parts.pop().map(|part| Words::Other("tell", part))
            }
            Topic::Rally => {
                let place = whereabouts.destination.unwrap_or(knowledge.place());
                self.is_news(Said::Rally((place / 8.0).round()), ORDER_INTERVAL, knowledge).then(|| {
                    Words::Other("achieve", order(Errand::GoTo(place), knowledge).with("spacing", RALLY_SPACING_METRES))
                })
            }
            Topic::Enemy => {
                let mut on_sight = knowledge.enemies_on_sight().map(|enemy| &enemy.value);
                let enemy =
                    on_sight.clone().find(|enemy| enemy.agent == whereabouts.target).or_else(|| on_sight.next())?;
                let agent = enemy.agent?;
                let is_shared = knowledge.memory.engagements.iter().any(|fight| fight.value.enemy == agent);
                self.is_news(
                    Said::Enemy(agent),
                    if is_shared { SHARED_ENEMY_INTERVAL } else { ENEMY_INTERVAL },
                    knowledge,
                )
                .then(|| located("enemy", Some(("name", &knowledge.setting.society[agent].name)), enemy.place()))
            }
            Topic::Item => knowledge.sightings.iter().find_map(|sighting| {
                let (Thing::Item { kind, .. }, place) = (sighting.thing, flat(sighting.position)) else { return None };
                self.is_news(Said::Item(kind, place), 60.0, knowledge)
                    .then(|| located("item", Some(("kind", kind.name())), place))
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

fn order(errand: Errand, knowledge: &Knowledge) -> Element {
    let content = match errand {
        Errand::GoTo(place) => Element::new("go-to").at(place),
        Errand::Attack(target) => Element::new("attack").with("name", &knowledge.setting.society[target].name),
        Errand::Hold => Element::new("hold"),
    };
    content.with("seconds", ORDER_SECONDS)
}
