//! Memory: items kept by type, newest first, replaced by newer news of the same thing, and expiring.

use std::sync::Arc;

use muss_clips::Value;
use muss_protocol::{AgentId, ItemKind, Scent, SoundKind, Vec2, Vec3, geometry::flat, radio::Datagram};

use crate::program::Genome;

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

/// The recollections of one type, newest first.
pub(crate) struct Shelf<T>(Vec<Recollection<T>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Memorable> Shelf<T> {
    pub(crate) fn note(&mut self, value: T, time: f32) {
        self.note_for(value, time, T::VALIDITY);
    }

    pub(crate) fn note_for(&mut self, value: T, time: f32, validity: f32) {
        let old = self.0.iter().position(|known| known.value.is_same_thing(&value));
        if let Some(old) = old.or((self.0.len() == T::CAPACITY).then(|| T::CAPACITY - 1)) {
            self.0.remove(old);
        }
        self.0.insert(0, Recollection { value, time, validity });
    }

    pub(crate) fn forget(&mut self, is_meant: impl Fn(&T) -> bool) {
        self.0.retain(|known| !is_meant(&known.value));
    }

    pub(crate) fn expire(&mut self, now: f32) {
        self.0.retain(|known| now - known.time < known.validity);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Recollection<T>> + Clone {
        self.0.iter()
    }

    pub(crate) fn since(&self, time: f32) -> impl Iterator<Item = &Recollection<T>> + Clone {
        self.0.iter().take_while(move |known| known.time >= time)
    }

    pub(crate) fn newest(&self) -> Option<&Recollection<T>> {
        self.0.first()
    }
}

/// Another agent, as last seen or reported.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    /// `None` for an enemy that was reported under a name that is not on the roster.
    pub agent: Option<AgentId>,
    pub position: Vec3,
    pub velocity: Vec2,
    pub crouching: bool,
    /// With its own eyes, and not by radio.
    pub seen: bool,
}

impl Contact {
    pub(crate) fn place(&self) -> Vec2 {
        flat(self.position)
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
    fn a_full_shelf_forgets_its_oldest() {
        let mut shelf = Shelf::default();
        for caller in ["a", "b", "c", "d", "e"] {
            shelf.note(HelpCall { caller: caller.into(), place: Vec2::ZERO }, 0.0);
        }
        assert_eq!(callers(&shelf), ["e", "d", "c", "b"]);
    }
}
