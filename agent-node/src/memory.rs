//! Memory: items kept by type, newest first, replaced by newer news of the same thing, and expiring.

use std::sync::Arc;

use muss_clips::Value;
use muss_protocol::{AgentId, ItemKind, Scent, SoundKind, Vec2, Vec3, geometry::flat, radio::Datagram};

use crate::{cache::prefetch, program::Genome};

#[derive(Clone, Copy)]
pub(crate) struct Recollection<T> {
    pub value: T,
    pub time: f32,
    /// Seconds from `time` until it is forgotten.
    pub validity: f32,
}

/// A type of thing that can be remembered.
pub(crate) trait Memorable {
    /// Seconds.
    const VALIDITY: f32;
    /// Beyond this many, the oldest is forgotten.
    const CAPACITY: usize;

    fn is_same_thing(&self, other: &Self) -> bool;
}

/// The recollections of one type. It gives them newest first.
pub(crate) struct Shelf<T> {
    /// Oldest first.
    items: Vec<Recollection<T>>,
    /// Nothing expires before this, so that most turns need not look at the items.
    fresh_until: f32,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { items: Vec::new(), fresh_until: f32::INFINITY }
    }
}

impl<T> Recollection<T> {
    /// A little early, for rounding.
    fn fresh_until(&self) -> f32 {
        0.9999 * (self.time + self.validity)
    }
}

impl<T: Memorable> Shelf<T> {
    pub(crate) fn note(&mut self, value: T, time: f32) {
        self.note_for(value, time, T::VALIDITY);
    }

    pub(crate) fn note_for(&mut self, value: T, time: f32, validity: f32) {
        let new = Recollection { value, time, validity };
        self.fresh_until = self.fresh_until.min(new.fresh_until());
        let old = self.items.iter().rposition(|known| known.value.is_same_thing(&new.value));
        if let Some(old) = old.or((self.items.len() == T::CAPACITY).then_some(0)) {
            self.items.remove(old);
        }
        self.items.push(new);
    }

    /// One that will soon be full anyway. Those of a crew then lie in memory in the order in which they are used.
    pub(crate) fn roomy() -> Self {
        Self { items: Vec::with_capacity(2 * T::CAPACITY), ..Self::default() }
    }

    pub(crate) fn forget(&mut self, is_meant: impl Fn(&T) -> bool) {
        self.items.retain(|known| !is_meant(&known.value));
    }

    #[inline]
    pub(crate) fn expire(&mut self, now: f32) {
        if now >= self.fresh_until {
            self.items.retain(|known| now - known.time < known.validity);
            self.fresh_until = self.items.iter().map(Recollection::fresh_until).fold(f32::INFINITY, f32::min);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Recollection<T>> + Clone {
        self.items.iter().rev()
    }

    pub(crate) fn since(&self, time: f32) -> impl Iterator<Item = &Recollection<T>> + Clone {
        self.iter().take_while(move |known| known.time >= time)
    }

    pub(crate) fn prefetch(&self) {
        prefetch(&self.items[..]);
    }

    pub(crate) fn newest(&self) -> Option<&Recollection<T>> {
        self.items.last()
    }
}

/// Another agent, as last seen or reported.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    /// `None` for an enemy that was reported under a name that is not on the roster.
    pub agent: Option<AgentId>,
    pub position: Vec3,
    pub velocity: Vec2,
    pub facing: f32,
    pub crouching: bool,
    /// With its own eyes, and not by radio.
    pub seen: bool,
}

impl Contact {
    pub(crate) fn place(&self) -> Vec2 {
        flat(self.position)
    }
}

impl Shelf<Contact> {
    /// For noting all the agents of one look at once: each is added, from the farthest, and then `settle` is called.
    pub(crate) fn add_seen(&mut self, value: Contact, time: f32) {
        self.items.push(Recollection { value, time, validity: Contact::VALIDITY });
    }

    /// Drops what the latest `seen` contacts replace or crowd out.
    pub(crate) fn settle(&mut self, seen: usize) {
        const NOBODY: u32 = u32::MAX;
        let Some(newest) = self.items.last().filter(|_| seen > 0) else { return };
        self.fresh_until = self.fresh_until.min(newest.fresh_until());
        let (older, mut agents) = (self.items.len() - seen, [NOBODY; Contact::CAPACITY]);
        for (agent, contact) in agents.iter_mut().zip(&self.items[older..]) {
            *agent = contact.value.agent.map_or(NOBODY, |agent| agent.0);
        }
        let mut first_kept = older;
        for place in (0..older).rev() {
            // It has no early way out, so that several are compared at once.
            let is_seen = |old: AgentId| agents.iter().fold(0, |found, &agent| found | u32::from(agent == old.0)) != 0;
            if !self.items[place].value.agent.is_some_and(is_seen) {
                first_kept -= 1;
                self.items[first_kept] = self.items[place];
            }
        }
        self.items.drain(..first_kept.max(self.items.len().saturating_sub(Contact::CAPACITY)));
    }
}

/// The enemy that a friend last reported, which is the one that it is fighting.
pub(crate) struct Engagement {
    pub friend: AgentId,
    pub enemy: AgentId,
}

#[derive(Clone, Copy)]
pub(crate) struct KnownItem {
    pub kind: ItemKind,
    pub place: Vec2,
    /// When it should be there again, if it was last found gone.
    pub back_at: f32,
    pub seen: bool,
}

pub(crate) struct HelpCall {
    pub caller: String,
    pub place: Vec2,
}

/// A sound that no friend accounts for.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
    pub kind: SoundKind,
    pub place: Vec2,
}

/// A hit, or a shot that came close.
pub(crate) struct Attack {
    /// Towards the attacker.
    pub heading: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Order {
    pub from: AgentId,
    pub errand: Errand,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Errand {
    GoTo(Vec2),
    Attack(AgentId),
    Hold,
}

/// A message outside the built-in vocabulary, for the brain to read.
pub(crate) struct Letter {
    pub datagram: Arc<Datagram>,
}

/// The first parts of a combat program that a friend is sending.
pub(crate) struct Parcel {
    pub from: AgentId,
    pub parts: usize,
    pub text: String,
}

/// A friend's combat program, which the brain may adopt.
pub(crate) struct Offer {
    pub from: AgentId,
    pub genome: Genome,
}

/// What a brain asked to remember. Its last field is its value, and the others say what it is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note(pub Vec<Value>);

macro_rules! memorable {
    ($($type:ty: $validity:expr, $capacity:expr, $same:expr;)*) => {$(
        impl Memorable for $type {
            const VALIDITY: f32 = $validity;
            const CAPACITY: usize = $capacity;

            fn is_same_thing(&self, other: &Self) -> bool {
                let same: fn(&Self, &Self) -> bool = $same;
                same(self, other)
            }
        }
    )*};
}

memorable! {
    Contact: 15.0, 24, |one, other| one.agent == other.agent;
    Engagement: 2.0, 16, |one, other| one.friend == other.friend;
    KnownItem: 300.0, 24, |one, other| one.kind == other.kind && one.place.distance_squared(other.place) < 0.25;
    HelpCall: 30.0, 4, |one, other| one.caller == other.caller;
    Noise: 8.0, 4, |one, other| one.kind == other.kind && one.place.distance_squared(other.place) < 36.0;
    Scent: 2.0, 2, |one, other| one.friendly == other.friendly;
    Attack: 2.0, 1, |_, _| true;
    Order: f32::INFINITY, 1, |_, _| true;
    Letter: 5.0, 32, |_, _| false;
    Parcel: 10.0, 16, |one, other| one.from == other.from;
    Offer: 30.0, 4, |one, other| one.from == other.from;
    Note: 30.0, 64, |one, other| one.subject() == other.subject();
}

impl Note {
    fn subject(&self) -> &[Value] {
        &self.0[..self.0.len().min(self.0.len().max(2) - 1)]
    }
}

#[derive(Default)]
pub(crate) struct Memory {
    pub enemies: Shelf<Contact>,
    pub friends: Shelf<Contact>,
    pub engagements: Shelf<Engagement>,
    pub items: Shelf<KnownItem>,
    pub help_calls: Shelf<HelpCall>,
    pub noises: Shelf<Noise>,
    pub scents: Shelf<Scent>,
    pub attacks: Shelf<Attack>,
    pub orders: Shelf<Order>,
    pub letters: Shelf<Letter>,
    pub parcels: Shelf<Parcel>,
    pub offers: Shelf<Offer>,
    pub notes: Shelf<Note>,
}

impl Memory {
    pub(crate) fn of_a_soldier() -> Self {
        Self { enemies: Shelf::roomy(), friends: Shelf::roomy(), engagements: Shelf::roomy(), ..Self::default() }
    }

    pub(crate) fn expire(&mut self, now: f32) {
        self.enemies.expire(now);
        self.friends.expire(now);
        self.engagements.expire(now);
        self.items.expire(now);
        self.help_calls.expire(now);
        self.noises.expire(now);
        self.scents.expire(now);
        self.attacks.expire(now);
        self.orders.expire(now);
        self.letters.expire(now);
        self.parcels.expire(now);
        self.offers.expire(now);
        self.notes.expire(now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn callers(shelf: &Shelf<HelpCall>) -> Vec<&str> {
        shelf.iter().map(|call| call.value.caller.as_str()).collect()
    }

    #[test]
    fn news_replaces_older_news_of_the_same_thing_and_expires() {
        let mut shelf = Shelf::default();
        for (caller, time) in [("ada", 0.0), ("bob", 1.0), ("ada", 2.0)] {
            shelf.note(HelpCall { caller: caller.into(), place: Vec2::ZERO }, time);
        }
        assert_eq!(callers(&shelf), ["ada", "bob"]);
        shelf.expire(1.5 + HelpCall::VALIDITY);
        assert_eq!(callers(&shelf), ["ada"]);
    }

    #[test]
    fn noting_a_whole_look_is_noting_its_agents_from_the_farthest() {
        let mut random = muss_protocol::Random::new(1);
        let (mut at_once, mut one_by_one) = (Shelf::default(), Shelf::default());
        for look in 0..200 {
            let first = random.below(40) as u32;
            let contact = |agent| Contact {
                agent: Some(AgentId(agent)),
                position: Vec3::ZERO,
                velocity: Vec2::ZERO,
                facing: 0.0,
                crouching: false,
                seen: true,
            };
            let seen = (first..first + random.below(30) as u32).map(contact);
            seen.clone().rev().for_each(|contact| at_once.add_seen(contact, look as f32));
            at_once.settle(seen.len());
            seen.rev().for_each(|contact| one_by_one.note(contact, look as f32));
            let [one, other] = [&at_once, &one_by_one]
                .map(|shelf| shelf.iter().map(|known| (known.value.agent, known.time)).collect::<Vec<_>>());
            assert_eq!(one, other);
        }
    }

    #[test]
    fn a_full_shelf_forgets_its_oldest() {
        let mut shelf = Shelf::default();
        for caller in ["a", "b", "c", "d", "e"] {
            shelf.note(HelpCall { caller: caller.into(), place: Vec2::ZERO }, 0.0);
        }
        assert_eq!(callers(&shelf), ["e", "d", "c", "b"]);
    }
}
