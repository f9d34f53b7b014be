//! Percepts become beliefs, and their changes become events.

use super::{
    Agent, Arrival,
    intention::{Call, Event},
};
use crate::{
    beliefs::{Belief, Place},
    term::{Closed, Key, Term, Text, Trigger},
};

impl Agent {
    /// Replaces the percepts of one name and arity with these, which must be ground. They are found in this order.
    ///
    /// `+` is raised for a percept with new arguments, and `-` for one that is gone. If only annotations have changed,
    /// `+` is raised for the plans whose trigger names one of those.
    pub fn perceive(&mut self, name: &Text, arity: usize, percepts: Vec<Term>) {
        let key = Key { functor: name.clone(), arity, is_negated: false };
        let source = Term::source(Term::atom("percept"));
        let percepts: Vec<Term> = percepts.iter().map(|percept| percept.annotate([source.clone()])).collect();
        let held = self.beliefs.group(&key).into_iter().flat_map(|group| &group.beliefs);
        let (places, mut old): (Vec<Place>, Vec<Term>) =
            held.filter(|(_, belief)| belief.is_percept).map(|(place, belief)| (*place, belief.head().clone())).unzip();
        if old == percepts {
            return;
        }
        let mut added = Vec::new();
        for percept in &percepts {
            let same = old.iter().position(|old| old == percept);
            match same.or_else(|| old.iter().position(|old| old.arguments() == percept.arguments())) {
                Some(index) => {
                    let changed = changed_annotations(&old.remove(index), percept);
                    added.extend((!changed.is_empty()).then(|| Event { changed, ..event(Trigger::Added, percept) }));
                }
                None => added.push(event(Trigger::Added, percept)),
            }
        }
        let removed = old.iter().map(|gone| event(Trigger::Removed, gone));
        self.arrivals.extend(removed.chain(added).map(Arrival::Event));
        self.is_stirred = true;
        for place in places {
            self.beliefs.remove(&key, place);
        }
        for percept in percepts.into_iter().rev() {
            self.beliefs.add(key.clone(), Belief { closed: Closed::new(percept), is_percept: true }, false);
        }
    }
}

fn event(trigger: Trigger, percept: &Term) -> Event {
    Event::new(Call::new(trigger, Closed::new(percept.clone()), 0), None)
}

fn changed_annotations(old: &Term, new: &Term) -> Vec<Text> {
    let is_new = |annotation: &&Term| old.annotations().items().all(|before| before != *annotation);
    new.annotations().items().filter(is_new).filter_map(Term::functor).cloned().collect()
}
