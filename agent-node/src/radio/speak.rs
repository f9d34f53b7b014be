//! Turns what a decision says into messages, and limits how often each is repeated.

use std::fmt::Display;

use muss_protocol::{
    AgentId, AssociationId, Commands, ItemKind, Speech, Thing, Vec2,
    geometry::flat,
    kqml::{ALL, Element, Message, Value},
    radio::Located,
};

use super::{
    address::{Address, Guests, address},
    fipa, fragments,
    objects::{self, Told},
    outbox::{Loss, Outbox},
};
use crate::{
    behaviour::{Activity, is_in_a_crowd},
    decision::{MAX_QUEUED, OwnMessage, Reach, Repeat, Topic, Utterance},
    knowledge::Knowledge,
    memory::{Memorable, Order, Store},
};

/// An order that a brain gives expires this long after it was last repeated, so that it ends when its giver dies.
const ORDER_SECONDS: f32 = 6.0;
/// These are the seconds between repeats of a report.
const ORDER_INTERVAL: f32 = 4.0;
const HELP_INTERVAL: f32 = 3.0;
const POSITION_INTERVAL: f32 = 2.0;
const ASK_POSITION_INTERVAL: f32 = 5.0;
const SKILL_INTERVAL: f32 = 30.0;
const ITEM_INTERVAL: f32 = 60.0;
const ENEMY_INTERVAL: f32 = 0.5;
const OTHER_ENEMY_INTERVAL: f32 = 1.0;
/// An enemy is reported less often while friends report it too.
const SHARED_ENEMY_INTERVAL: f32 = 1.5;
/// The distance between neighbours in the line that a rally forms.
const RALLY_SPACING_METRES: f32 = 4.0;
/// Reports to a whole army would cost the square of its size, and would call soldiers from kilometres away.
const MAX_ALLIES: usize = 64;

/// The content of a report, which goes to all on a group.
enum Announcement<'a> {
    Where(Located<'a>),
    Question(Element),
    /// A performative and its content.
    Other(&'static str, Element),
}

/// Something that was said recently, and is not to be repeated yet.
#[derive(PartialEq)]
enum Said {
    Enemy(AgentId),
    Item(ItemKind, Vec2),
    /// The destination is rounded to a few metres, so that a small change is no new order.
    Rally(Vec2),
    Topic(Topic, Reach),
}

impl Memorable for Said {
    const VALIDITY: f32 = 1.0;
    const CAPACITY: usize = 32;

    fn is_same_thing(&self, other: &Self) -> bool {
        self == other
    }
}

impl Memorable for OwnMessage {
    const VALIDITY: f32 = 1.0;
    const CAPACITY: usize = MAX_QUEUED;

    fn is_same_thing(&self, other: &Self) -> bool {
        self == other
    }
}

/// One agent's outgoing messages.
pub(crate) struct Voice {
    is_muted: bool,
    said: Store<Said>,
    sent: Store<OwnMessage>,
    told_of_objects: Store<Told>,
    pub(super) guests: Guests,
    pub(super) outbox: Outbox,
    /// Whether the mind obeys, refuses and answers by itself.
    pub has_manners: bool,
    /// The fragments of its skill that are still to be sent, last first.
    unsent_fragments: Vec<Element>,
}

impl Voice {
    pub(crate) fn new(is_muted: bool) -> Self {
        Self {
            is_muted,
            said: Store::default(),
            sent: Store::default(),
            told_of_objects: Store::default(),
            guests: Guests::default(),
            outbox: Outbox::default(),
            has_manners: true,
            unsent_fragments: Vec::new(),
        }
    }

    /// Adds this tick's messages to `out`. `brain` is the file that warnings name.
    #[inline]
    pub(crate) fn flush(&mut self, brain: &str, out: &mut Commands) {
        self.outbox.flush(brain, out);
    }

    pub(crate) fn prefetch(&self) {
        self.said.prefetch();
    }

    pub(super) fn compose(
        performative: &str,
        receiver: &str,
        group: AssociationId,
        content: &impl Display,
        knowledge: &Knowledge,
    ) -> Message {
        let association = &knowledge.setting.society[group].name;
        Message::new(performative, &knowledge.member().name, receiver, association, content.to_string())
    }

    pub(super) fn enqueue(&mut self, text: String, group: AssociationId, knowledge: &Knowledge) {
        if !self.is_muted {
            self.outbox.push(Speech { agent: Some(knowledge.me), text, group: Some(group) });
        }
    }

    pub(crate) fn speak<'a>(
        &mut self,
        utterances: impl Iterator<Item = &'a Utterance>,
        activity: Activity,
        knowledge: &Knowledge,
    ) {
        self.said.expire(knowledge.now);
        self.sent.expire(knowledge.now);
        for utterance in utterances {
            match utterance {
                &Utterance::Report { topic, reach } => {
                    if let Some(announcement) = self.report(topic, reach, activity, knowledge) {
                        self.announce(announcement, group_for(reach, knowledge), knowledge);
                    }
                }
                Utterance::Own(message) => self.send_own(message, knowledge),
                Utterance::TooLong => self.outbox.lose(Loss::TooLong, 1),
                &Utterance::TooMany(count) => self.outbox.lose(Loss::QueueFull, count),
            }
        }
    }

    fn announce(&mut self, announcement: Announcement, group: AssociationId, knowledge: &Knowledge) {
        let text = match announcement {
            Announcement::Where(located) => {
                located.tell(&knowledge.member().name, &knowledge.setting.society[group].name)
            }
            Announcement::Other(performative, content) => {
                Self::compose(performative, ALL, group, &content, knowledge).to_string()
            }
            Announcement::Question(content) => {
                let label = Value::name(&format!("q{}-{}", knowledge.me.0, knowledge.tick));
                Self::compose("ask-all", ALL, group, &content, knowledge).with("reply-with", label).to_string()
            }
        };
        self.enqueue(text, group, knowledge);
    }

    /// Whether this may be said now. If so, it may not be said again for `interval` seconds.
    fn is_due(&mut self, said: Said, interval: f32, knowledge: &Knowledge) -> bool {
        let is_due = !self.said.iter().any(|earlier| earlier.value == said);
        if is_due {
            self.said.remember_for(said, knowledge.now, interval);
        }
        is_due
    }

    /// The report on a topic, unless there is nothing to report or it is too soon to repeat it.
    fn report<'a>(
        &mut self,
        topic: Topic,
        reach: Reach,
        activity: Activity,
        knowledge: &'a Knowledge,
    ) -> Option<Announcement<'a>> {
        let mut every = |seconds| self.is_due(Said::Topic(topic, reach), seconds, knowledge);
        match topic {
            Topic::Help => every(HELP_INTERVAL).then(|| located("help", None, knowledge.place())),
            Topic::Position => every(POSITION_INTERVAL).then(|| located("position", None, knowledge.place())),
            Topic::AskPosition => {
                every(ASK_POSITION_INTERVAL).then(|| Announcement::Question(Element::new("position")))
            }
            Topic::Order(order) => {
                every(ORDER_INTERVAL).then(|| Announcement::Other("achieve", write_order(order, knowledge)))
            }
            Topic::Skill => {
                let skill = activity.skill?;
                if every(SKILL_INTERVAL) {
                    self.unsent_fragments = fragments::split(skill.text());
                }
                self.unsent_fragments.pop().map(|fragment| Announcement::Other("tell", fragment))
            }
            Topic::Rally => self.rally(activity.destination.unwrap_or(knowledge.place()), knowledge),
            Topic::Enemy => self.report_enemy(activity.target, knowledge),
            Topic::OtherEnemies => self.report_other_enemy(activity.target, knowledge),
            Topic::Item => self.report_item(knowledge),
            Topic::Object(about) => objects::next_news(about, &mut self.told_of_objects, knowledge)
                .map(|news| Announcement::Other("tell", news)),
        }
    }

    fn rally(&mut self, place: Vec2, knowledge: &Knowledge) -> Option<Announcement<'static>> {
        if !self.is_due(Said::Rally((place / 8.0).round()), ORDER_INTERVAL, knowledge) {
            return None;
        }
        let content = write_order(Order::GoTo(place), knowledge).with("spacing", RALLY_SPACING_METRES);
        Some(Announcement::Other("achieve", content))
    }

    /// Reports the agent's target if that is on sight, and otherwise the nearest enemy on sight.
    fn report_enemy<'a>(&mut self, target: Option<AgentId>, knowledge: &'a Knowledge) -> Option<Announcement<'a>> {
        let mut on_sight = knowledge.enemies_on_sight().map(|enemy| &enemy.value);
        let enemy = on_sight.clone().find(|enemy| enemy.agent == target).or_else(|| on_sight.next())?;
        let agent = enemy.agent?;
        let interval = if is_reported(agent, knowledge) { SHARED_ENEMY_INTERVAL } else { ENEMY_INTERVAL };
        if !self.is_due(Said::Enemy(agent), interval, knowledge) {
            return None;
        }
        Some(located("enemy", Some(("name", &knowledge.setting.society[agent].name)), enemy.place()))
    }

    /// In a crowd, such reports would fill the air and tell nobody anything.
    fn report_other_enemy<'a>(
        &mut self,
        target: Option<AgentId>,
        knowledge: &'a Knowledge,
    ) -> Option<Announcement<'a>> {
        if is_in_a_crowd(knowledge) {
            return None;
        }
        let on_sight = knowledge.enemies_on_sight().filter_map(|enemy| Some((enemy.value.agent?, enemy.value.place())));
        let mut others = on_sight.filter(|&(agent, _)| Some(agent) != target && !is_reported(agent, knowledge));
        let (agent, place) =
            others.find(|&(agent, _)| self.is_due(Said::Enemy(agent), OTHER_ENEMY_INTERVAL, knowledge))?;
        Some(located("enemy", Some(("name", &knowledge.setting.society[agent].name)), place))
    }

    fn report_item(&mut self, knowledge: &Knowledge) -> Option<Announcement<'static>> {
        for sighting in &knowledge.sightings {
            let place = flat(sighting.position);
            if let Thing::Item { kind, .. } = sighting.thing
                && self.is_due(Said::Item(kind, place), ITEM_INTERVAL, knowledge)
            {
                return Some(located("item", Some(("kind", kind.name())), place));
            }
        }
        None
    }

    /// A brain may send to any group that its agent belongs to, but it cannot set `:sender`.
    fn send_own(&mut self, own: &OwnMessage, knowledge: &Knowledge) {
        let may_repeat = match own.repeat {
            Repeat::Never => false,
            Repeat::AfterHearing => !knowledge.inbox.current().is_empty(),
            Repeat::Always => true,
        };
        if self.is_muted || !may_repeat && self.sent.iter().any(|earlier| earlier.value == *own) {
            return;
        }
        if own.repeat != Repeat::Always {
            self.sent.remember(own.clone(), knowledge.now);
        }
        let Address { group, receiver, mistake } = match address(own, &self.guests, knowledge) {
            Ok(address) => address,
            Err(reason) => return self.outbox.lose(Loss::Misaddressed(reason), 1),
        };
        if let Some(reason) = mistake {
            self.outbox.lose(Loss::Misaddressed(reason), 1);
        }
        let mut message = Self::compose(&own.performative, receiver, group, &own.content, knowledge);
        for (keyword, value) in own.parameters.iter().filter(|(keyword, _)| keyword != "sender") {
            message = message.with(keyword, Value::name(value));
        }
        let copy = fipa::copy_for_guests(&message, &self.guests, group, knowledge.now);
        let text = match self.guests.last_fipa_from(receiver) {
            Some(last) => fipa::write(fipa::as_reply(message, last.message()), knowledge.now),
            None => message.to_string(),
        };
        self.enqueue(text, group, knowledge);
        if let Some(copy) = copy {
            self.enqueue(copy, group, knowledge);
        }
    }
}

/// Whether a friend's last report was of this enemy.
fn is_reported(enemy: AgentId, knowledge: &Knowledge) -> bool {
    knowledge.memory.engagements.iter().any(|fight| fight.value.enemy == enemy)
}

fn located<'a>(element: &'static str, detail: Option<(&'static str, &'a str)>, place: Vec2) -> Announcement<'a> {
    Announcement::Where(Located { element, detail, place })
}

fn group_for(reach: Reach, knowledge: &Knowledge) -> AssociationId {
    let society = &knowledge.setting.society;
    let own = knowledge.member().association;
    match reach {
        Reach::Association => own,
        Reach::Allies => {
            society.lineage(own).filter(|&group| society.audience(group).len() <= MAX_ALLIES).last().unwrap_or(own)
        }
        Reach::Side => society.root(own),
    }
}

fn write_order(order: Order, knowledge: &Knowledge) -> Element {
    let content = match order {
        Order::GoTo(place) => Element::new("go-to").at(place),
        Order::Attack(target) => Element::new("attack").with("name", &knowledge.setting.society[target].name),
        Order::Hold => Element::new("hold"),
    };
    content.with("seconds", ORDER_SECONDS)
}
