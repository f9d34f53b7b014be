//! Facts: what memory means, in the terms that brains decide by.

use std::sync::Arc;

use muss_clips::Value;
use muss_protocol::{AgentId, Task, Vec2, radio::Datagram};

use crate::{
    behaviour::cover_from,
    cache::prefetch,
    knowledge::Knowledge,
    memory::{Contact, Errand, Recollection, Shelf},
    navigation::Navigator,
};

pub(crate) const LOW_HEALTH: f32 = 30.0;
pub(crate) const LOW_AMMO: u32 = 10;
const ENEMY_NEAR_METRES: f32 = 5.0;
const TEAM_NEAR_METRES: f32 = 15.0;
/// An enemy that has left sight is a danger for this long, and a friend counts as near.
pub(crate) const RECENT_SECONDS: f32 = 4.0;
/// The odds count those within this distance.
const ODDS_METRES: f32 = 25.0;

macro_rules! kinds {
    ($($kind:ident $name:literal [$($slot:literal)*])*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Kind { $($kind),* }

        impl Kind {
            /// Each with its name and its slots. One with no slots is an ordered fact.
            pub(crate) const ALL: &[(Kind, &str, &[&str])] = &[$((Kind::$kind, $name, &[$($slot),*])),*];
        }
    };
}

kinds! {
    Danger "danger" []
    HealthOk "health-ok" []
    AmmoOk "ammo-ok" []
    TeamNear "team-near" []
    EnemyOnSight "enemy-on-sight" []
    EnemyNear "enemy-near" []
    Cover "cover" []
    HelpCall "help-call" []
    UnderAttack "under-attack" []
    Leader "leader" []
    Remembered "remembered" []
    Own "self" ["name" "association" "rank" "health" "ammo" "x" "z" "facing"]
    Time "time" ["seconds"]
    Odds "odds" ["enemies" "friends"]
    Enemy "enemy" ["name" "seen" "distance" "x" "z" "age"]
    Friend "friend" ["name" "seen" "distance" "x" "z" "age"]
    Item "item" ["kind" "distance" "x" "z" "age"]
    Sound "sound" ["kind" "distance" "x" "z" "age"]
    Scent "scent" ["kind" "distance" "x" "z" "age"]
    Help "help" ["name" "distance" "x" "z" "age"]
    Order "order" ["kind" "from" "name" "x" "z"]
    Task "task" ["kind"]
    Program "program" ["from"]
    Message "message" ["performative" "sender" "element" "content" "reply-with" "in-reply-to"]
}

impl Kind {
    /// The plain facts, which only hold or do not, each with its name.
    pub(crate) fn flags() -> impl Iterator<Item = (Self, &'static str)> {
        let flags = Self::ALL.iter().filter(|(kind, _, slots)| slots.is_empty() && *kind != Self::Remembered);
        flags.map(|&(kind, name, _)| (kind, name))
    }
}

/// For each kind of fact that a brain reads, a bit for each slot that it reads. Facts that it cannot tell apart
/// then come out equal, and need no new decision.
pub(crate) type Interest = [Option<u32>; Kind::ALL.len()];
/// The interest of a brain that only asks whether there is any fact of a kind. It gets one at most.
pub(crate) const WHETHER_ANY: u32 = 1 << 31;

/// Symbols that are made once, because facts are made often.
pub(crate) struct Names(Vec<Value>);

impl Names {
    pub(crate) fn new(society: &muss_protocol::Society) -> Self {
        Self(society.members().iter().map(|member| Value::symbol(&member.name)).collect())
    }

    fn of(&self, agent: Option<AgentId>) -> Value {
        agent.map_or_else(|| Value::symbol("nil"), |agent| self.0[agent.index()].clone())
    }
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Facts {
    /// Each with where its values end.
    facts: Vec<(Kind, usize)>,
    values: Vec<Value>,
}

impl Facts {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Kind, &[Value])> + Clone {
        let starts = std::iter::once(0).chain(self.facts.iter().map(|&(_, end)| end));
        self.facts.iter().zip(starts).map(|(&(kind, end), start)| (kind, &self.values[start..end]))
    }

    pub(crate) fn prefetch(&self) {
        prefetch(&self.facts[..]);
        prefetch(&self.values[..]);
    }

    pub(crate) fn has(&self, kind: Kind) -> bool {
        self.facts.iter().any(|&(known, _)| known == kind)
    }

    /// The messages that the `message` facts tell of, oldest first.
    pub(crate) fn letters<'a>(&self, knowledge: &'a Knowledge) -> Vec<&'a Arc<Datagram>> {
        let count = self.facts.iter().filter(|&&(kind, _)| kind == Kind::Message).count();
        let mut letters: Vec<_> =
            knowledge.memory.letters.iter().take(count).map(|letter| &letter.value.datagram).collect();
        letters.reverse();
        letters
    }

    /// As CLIPS writes them, with only the slots that the brain reads.
    pub(crate) fn describe(&self, interest: &Interest) -> Vec<String> {
        let describe = |(kind, values): (Kind, &[Value])| {
            let (_, name, slots) = Kind::ALL[kind as usize];
            let field = |(index, value): (usize, _)| match slots.get(index) {
                None => format!(" {value}"),
                Some(slot) if interest[kind as usize].unwrap_or(0) & 1 << index != 0 => format!(" ({slot} {value})"),
                Some(_) => String::new(),
            };
            format!("({name}{})", values.iter().enumerate().map(field).collect::<String>())
        };
        self.iter().map(describe).collect()
    }

    /// Replaces these facts with those of now. Messages count if they came after `last_decision`.
    pub(crate) fn derive(
        &mut self,
        knowledge: &Knowledge,
        navigator: &Navigator,
        names: &Names,
        interest: &Interest,
        last_decision: f32,
    ) {
        self.facts.clear();
        self.values.clear();
        let mut writer = Writer { facts: self, knowledge, names, interest };
        writer.plain_facts(navigator);
        writer.own_state();
        writer.surroundings();
        writer.duties();
        writer.correspondence(last_decision);
    }
}

struct Writer<'a> {
    facts: &'a mut Facts,
    knowledge: &'a Knowledge,
    names: &'a Names,
    interest: &'a Interest,
}

impl Writer<'_> {
    fn wants(&self, kind: Kind) -> bool {
        self.interest[kind as usize].is_some()
    }

    fn flag(&mut self, kind: Kind, holds: impl FnOnce() -> bool) {
        if self.wants(kind) && holds() {
            self.facts.facts.push((kind, self.facts.values.len()));
        }
    }

    /// `slot` is asked only for the slots that the brain reads.
    fn add(&mut self, kind: Kind, slot: impl Fn(usize) -> Value) {
        let Some(read) = self.interest[kind as usize] else { return };
        // An unread slot holds the fact's number, because CLIPS would merge facts that are equal. Of the unread ones
        // at the end, the first is enough.
        let through_last_read = (u32::BITS - (read & !WHETHER_ANY).leading_zeros()) as usize;
        let slots = 0..Kind::ALL[kind as usize].2.len().min(through_last_read + 1);
        let unread = Value::Integer(self.facts.facts.len() as i64);
        self.facts.values.extend(slots.map(|index| if read & 1 << index != 0 { slot(index) } else { unread.clone() }));
        self.facts.facts.push((kind, self.facts.values.len()));
    }

    /// A fact whose last four slots are distance, x, z and age.
    fn add_located(&mut self, kind: Kind, place: Vec2, time: f32, first_slots: impl Fn(usize) -> Value) {
        let (knowledge, first) = (self.knowledge, Kind::ALL[kind as usize].2.len() - 4);
        self.add(kind, |slot| match slot.checked_sub(first) {
            None => first_slots(slot),
            Some(0) => whole(knowledge.distance(place)),
            Some(1) => whole(place.x),
            Some(2) => whole(place.y),
            Some(_) => whole((knowledge.now - time).floor()),
        });
    }

    fn plain_facts(&mut self, navigator: &Navigator) {
        let knowledge @ Knowledge { memory, now, .. } = self.knowledge;
        let nearest_enemy = knowledge.enemies_on_sight().next().map(|enemy| enemy.value.place());
        let is_attacked = memory.attacks.newest().is_some();
        let saw_enemy = || memory.enemies.since(now - RECENT_SECONDS).any(|enemy| enemy.value.seen);
        self.flag(Kind::Danger, || nearest_enemy.is_some() || is_attacked || saw_enemy());
        self.flag(Kind::HealthOk, || knowledge.health > LOW_HEALTH);
        self.flag(Kind::AmmoOk, || knowledge.ammo >= LOW_AMMO);
        self.flag(Kind::TeamNear, || near(knowledge, &memory.friends, TEAM_NEAR_METRES).next().is_some());
        self.flag(Kind::EnemyOnSight, || nearest_enemy.is_some());
        self.flag(Kind::EnemyNear, || {
            nearest_enemy.is_some_and(|enemy| knowledge.distance(enemy) <= ENEMY_NEAR_METRES)
        });
        let threat =
            || nearest_enemy.or_else(|| Some(memory.enemies.since(now - RECENT_SECONDS).next()?.value.place()));
        self.flag(Kind::Cover, || threat().is_some_and(|enemy| cover_from(enemy, knowledge, navigator).is_some()));
        self.flag(Kind::HelpCall, || memory.help_calls.newest().is_some());
        self.flag(Kind::UnderAttack, || is_attacked);
        self.flag(Kind::Leader, || knowledge.is_leader);
    }

    fn own_state(&mut self) {
        let (knowledge, names) = (self.knowledge, self.names);
        let member = knowledge.member();
        self.add(Kind::Own, |slot| match slot {
            0 => names.of(Some(knowledge.me)),
            1 => Value::symbol(&knowledge.setting.society[member.association].name),
            2 => Value::symbol(if member.rank_name.is_empty() { "nil" } else { &member.rank_name }),
            3 => whole(knowledge.health.ceil()),
            4 => Value::Integer(knowledge.ammo.into()),
            5 => whole(knowledge.position.x),
            6 => whole(knowledge.position.z),
            _ => whole(knowledge.facing),
        });
        self.add(Kind::Time, |_| whole(knowledge.now.floor()));
        let sides = [&knowledge.memory.enemies, &knowledge.memory.friends];
        self.add(Kind::Odds, |slot| Value::Integer(near(knowledge, sides[slot], ODDS_METRES).count() as i64));
    }

    fn surroundings(&mut self) {
        let (knowledge @ Knowledge { memory, .. }, names, interest) = (self.knowledge, self.names, self.interest);
        let most = |kind: Kind| match interest[kind as usize] {
            None => 0,
            Some(WHETHER_ANY) => 1,
            Some(_) => usize::MAX,
        };
        for (kind, shelf) in [(Kind::Enemy, &memory.enemies), (Kind::Friend, &memory.friends)] {
            for contact in shelf.iter().take(most(kind)) {
                self.add_located(kind, contact.value.place(), contact.time, |slot| match slot {
                    0 => names.of(contact.value.agent),
                    _ => Value::symbol(if knowledge.is_on_sight(contact) { "TRUE" } else { "FALSE" }),
                });
            }
        }
        for Recollection { value: item, time, .. } in
            knowledge.nearest_items().into_iter().flatten().take(most(Kind::Item))
        {
            self.add_located(Kind::Item, item.place, *time, |_| Value::symbol(item.kind.name()));
        }
        for Recollection { value: noise, time, .. } in memory.noises.iter().take(most(Kind::Sound)) {
            self.add_located(Kind::Sound, noise.place, *time, |_| Value::symbol(noise.kind.name()));
        }
        for Recollection { value: scent, time, .. } in memory.scents.iter().take(most(Kind::Scent)) {
            self.add_located(Kind::Scent, scent.place, time - scent.age, |_| Value::symbol(scent.kind()));
        }
        for Recollection { value: call, time, .. } in memory.help_calls.iter().take(most(Kind::Help)) {
            self.add_located(Kind::Help, call.place, *time, |_| Value::symbol(&call.caller));
        }
    }

    fn duties(&mut self) {
        let (knowledge, names) = (self.knowledge, self.names);
        if let Some(order) = knowledge.memory.orders.newest().map(|order| order.value) {
            let (kind, target, place) = match order.errand {
                Errand::GoTo(place) => ("go-to", None, place),
                Errand::Attack(target) => ("attack", Some(target), Vec2::ZERO),
                Errand::Hold => ("hold", None, Vec2::ZERO),
            };
            self.add(Kind::Order, |slot| match slot {
                0 => Value::symbol(kind),
                1 => names.of(Some(order.from)),
                2 => names.of(target),
                _ => whole(place[slot - 3]),
            });
        }
        if let Some(task) = &knowledge.task {
            let kind = match task {
                Task::GoTo(..) => "go-to",
                Task::Patrol(_) => "patrol",
                Task::Hold => "hold",
            };
            self.add(Kind::Task, |_| Value::symbol(kind));
        }
    }

    fn correspondence(&mut self, last_decision: f32) {
        let memory = &self.knowledge.memory;
        for letter in memory.letters.iter().take_while(|letter| letter.time > last_decision) {
            let (datagram, message) = (&letter.value.datagram, letter.value.datagram.message());
            let symbol = |text: Option<&str>| Value::symbol(text.unwrap_or("nil"));
            self.add(Kind::Message, |slot| match slot {
                0 => Value::symbol(message.performative()),
                1 => symbol(message.sender()),
                2 => symbol(datagram.content().map(|element| element.name.as_str())),
                3 => Value::string(&message.shown("content")),
                4 => symbol(message.text("reply-with")),
                _ => symbol(message.text("in-reply-to")),
            });
        }
        let names = self.names;
        memory.offers.iter().for_each(|offer| self.add(Kind::Program, |_| names.of(Some(offer.value.from))));
        if self.wants(Kind::Remembered) {
            for note in memory.notes.iter() {
                self.facts.values.extend_from_slice(&note.value.0);
                self.facts.facts.push((Kind::Remembered, self.facts.values.len()));
            }
        }
    }
}

fn near(knowledge: &Knowledge, shelf: &Shelf<Contact>, metres: f32) -> impl Iterator<Item = Vec2> {
    let (own, recent) = (knowledge.place(), shelf.since(knowledge.now - RECENT_SECONDS));
    recent.map(|contact| contact.value.place()).filter(move |&place| own.distance_squared(place) <= metres * metres)
}

/// Whole metres, seconds and degrees, so that small changes need no new decision.
fn whole(number: f32) -> Value {
    Value::Integer(number.round() as i64)
}
