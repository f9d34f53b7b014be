//! The belief base. Beliefs are filed by name and arity, and a large group is indexed by every argument.

use std::collections::{BTreeMap, BTreeSet};

use crate::term::{Closed, Key, Term, mix};

/// A smaller group is searched from end to end.
const INDEXED_FROM: usize = 8;
/// Up to this many groups are kept when they become empty, since most fill again.
const KEPT_GROUPS: usize = 256;

/// A belief's place in its group. Lower ones are found first. A search that pauses goes on after the last that it saw.
pub(crate) type Place = i64;

#[derive(Clone)]
pub(crate) struct Belief {
    /// A literal or a rule.
    pub closed: Closed,
    /// A percept is the host's, and is never merged with an equal belief from another source.
    pub is_percept: bool,
}

impl Belief {
    pub(crate) fn head(&self) -> &Term {
        self.closed.term.as_rule().0
    }

    pub(crate) fn is_rule(&self) -> bool {
        self.closed.term.as_rule().1.is_some()
    }

    /// `None` if it may match any arguments.
    fn hashes(&self) -> Option<impl Iterator<Item = u32>> {
        let arguments = self.head().arguments();
        let is_constant = arguments.iter().all(|argument| argument.summary().is_constant());
        is_constant.then(|| arguments.iter().enumerate().map(|(index, argument)| hash(index, argument)))
    }
}

/// What the index knows a ground argument by.
pub(crate) fn hash(index: usize, argument: &Term) -> u32 {
    mix(argument.summary().hash, index as u32)
}

#[derive(Clone, Default)]
pub(crate) struct Group {
    pub beliefs: BTreeMap<Place, Belief>,
    index: Option<Box<Index>>,
}

#[derive(Clone, Default)]
struct Index {
    by_argument: BTreeSet<(u32, Place)>,
    with_variables: BTreeSet<Place>,
}

impl Index {
    fn add(&mut self, place: Place, belief: &Belief) {
        match belief.hashes() {
            Some(hashes) => self.by_argument.extend(hashes.map(|hash| (hash, place))),
            None => _ = self.with_variables.insert(place),
        }
    }

    fn remove(&mut self, place: Place, belief: &Belief) {
        self.with_variables.remove(&place);
        for hash in belief.hashes().into_iter().flatten() {
            self.by_argument.remove(&(hash, place));
        }
    }

    /// The first place that all the hashes have. Each in turn leaps to where the one before it stopped.
    fn first_with_all(&self, hashes: &[u32], mut place: Place, work: &mut u64) -> Option<Place> {
        let mut agreeing = 0;
        for &hash in hashes.iter().cycle() {
            *work += 1;
            let &(_, found) = self.by_argument.range((hash, place)..=(hash, Place::MAX)).next()?;
            agreeing = if found == place { agreeing + 1 } else { 1 };
            place = found;
            if agreeing == hashes.len() {
                break;
            }
        }
        Some(place)
    }
}

impl Group {
    pub(crate) fn is_indexed(&self) -> bool {
        self.index.is_some()
    }

    /// The first belief from this place on that may have arguments with these hashes.
    pub(crate) fn next(&self, from: Place, hashes: &[u32], work: &mut u64) -> Option<(Place, &Belief)> {
        let place = match &self.index {
            Some(index) if !hashes.is_empty() => {
                let general = index.with_variables.range(from..).next().copied();
                index.first_with_all(hashes, from, work).into_iter().chain(general).min()?
            }
            _ => from,
        };
        self.beliefs.range(place..).next().map(|(place, belief)| (*place, belief))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Beliefs {
    groups: BTreeMap<Key, Group>,
    count: usize,
    /// How many were ever added, which makes each place a new one.
    added: Place,
}

impl Beliefs {
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn group(&self, key: &Key) -> Option<&Group> {
        self.groups.get(key)
    }

    pub(crate) fn groups(&self) -> impl Iterator<Item = (&Key, &Group)> {
        self.groups.iter()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (&Key, Place, &Belief)> {
        self.groups.iter().flat_map(|(key, group)| group.beliefs.iter().map(move |(place, it)| (key, *place, it)))
    }

    pub(crate) fn add(&mut self, key: Key, belief: Belief, at_end: bool) {
        self.added += 1;
        self.count += 1;
        let place = if at_end { self.added } else { -self.added };
        let group = self.groups.entry(key).or_default();
        if let Some(index) = &mut group.index {
            index.add(place, &belief);
        }
        group.beliefs.insert(place, belief);
        if group.index.is_none() && group.beliefs.len() >= INDEXED_FROM {
            let index = group.index.insert(Box::default());
            for (place, belief) in &group.beliefs {
                index.add(*place, belief);
            }
        }
    }

    /// The new literal has the same arguments, so the index stays right.
    pub(crate) fn reannotate(&mut self, key: &Key, place: Place, literal: Term) {
        if let Some(belief) = self.groups.get_mut(key).and_then(|group| group.beliefs.get_mut(&place)) {
            belief.closed = Closed::new(literal);
        }
    }

    pub(crate) fn remove(&mut self, key: &Key, place: Place) -> Option<Belief> {
        let group = self.groups.get_mut(key)?;
        let belief = group.beliefs.remove(&place)?;
        self.count -= 1;
        if let Some(index) = &mut group.index {
            index.remove(place, &belief);
        }
        if group.beliefs.is_empty() && self.groups.len() > KEPT_GROUPS {
            self.groups.remove(key);
        }
        Some(belief)
    }
}
