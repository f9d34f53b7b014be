//! Adds and removes beliefs. Each change gives the literal of its event, if it has one.

use super::{Machine, Outcome, Stop};
use crate::{
    beliefs::{Belief, Place},
    dialect::Dialect,
    term::{Closed, Form, Key, Term, Trigger},
};

fn key_of(belief: &Term) -> Outcome<Key> {
    let (head, _) = belief.as_rule();
    let key = head.key().filter(|_| matches!(head.form(), Some(Form::Literal | Form::Action)));
    key.ok_or_else(|| Stop::failure("body_var_not_literal", format!("{} cannot be a belief", belief.brief())))
}

impl Machine<'_> {
    /// Adds a belief that no plan waits for.
    pub(in crate::agent) fn believe(&mut self, belief: Closed, at_end: bool) -> Outcome<()> {
        let belief = self.evaluated(&belief)?;
        if let Some(added) = self.add_belief(belief, at_end)? {
            self.raise_apart(Trigger::Added, added);
        }
        if self.agent.dialect() == Dialect::Python && self.current.is_none() {
            self.deliberate()?;
        }
        Ok(())
    }

    /// In Jason's dialect a belief that is held gains the new annotations, and the event has only those. In Python's,
    /// annotations tell beliefs apart, and there is always an event.
    pub(super) fn add_belief(&mut self, belief: Closed, at_end: bool) -> Outcome<Option<Closed>> {
        let key = key_of(&belief.term)?;
        self.agent.is_stirred = true;
        self.spend_on_scan(belief.term.size())?;
        let is_literal = belief.term.form() != Some(Form::Rule);
        let term = match belief.term.annotations().items().is_sorted() {
            true => belief.term,
            false => belief.term.annotate([]),
        };
        let belief = Closed { term, ..belief };
        match if is_literal { self.held_like(&belief.term, &key)? } else { None } {
            None => self.agent.beliefs.add(key, Belief { closed: belief.clone(), is_percept: false }, at_end),
            Some(_) if self.agent.dialect() == Dialect::Python => {}
            Some((place, held)) => {
                self.build(held.annotations().size())?;
                let old: Vec<&Term> = held.annotations().items().collect();
                let news = belief.term.keep_annotations(|annotation| old.binary_search(&annotation).is_err());
                if news.annotations().is_nil() {
                    return Ok(None);
                }
                let merged = self.check_size(held.annotate(news.annotations().items().cloned()))?;
                self.agent.beliefs.reannotate(&key, place, merged);
                return Ok(Some(Closed::new(news)));
            }
        }
        Ok(is_literal.then_some(belief))
    }

    fn held_like(&mut self, literal: &Term, key: &Key) -> Outcome<Option<(Place, Term)>> {
        let ignores_annotations = self.agent.dialect() == Dialect::Jason;
        self.within(&mut Vec::new(), |machine| {
            let mut from = Place::MIN;
            while let Some((place, held, _)) = machine.candidate(literal, key, from)? {
                let head = held.head();
                let is_same = head.arguments() == literal.arguments()
                    && (ignores_annotations || head.annotations() == literal.annotations());
                if is_same && !held.is_rule() && !held.is_percept {
                    return Ok(Some((place, head.clone())));
                }
                from = place + 1;
            }
            Ok(None)
        })
    }

    /// Binds the pattern to the first belief that it matches, and takes its annotations from that belief. The belief
    /// itself goes when it has no source left.
    pub(super) fn remove_belief(&mut self, pattern: &Term) -> Outcome<Option<Closed>> {
        let key = key_of(pattern)?;
        let mut from = Place::MIN;
        while let Some((place, belief, _)) = self.candidate(pattern.as_rule().0, &key, from)? {
            from = place + 1;
            let mark = self.mark();
            let held = self.open(&belief.closed)?;
            if !self.unify(pattern, &held)? {
                self.undo(mark);
                continue;
            }
            self.agent.is_stirred = true;
            if held.is_ground() && !belief.is_rule() && pattern.annotations().is_same_list(held.annotations()) {
                return Ok(self.agent.beliefs.remove(&key, place).map(|belief| belief.closed));
            }
            let removed = self.close(pattern)?;
            let gone = removed.term.annotations();
            self.spend_on_scan(gone.size() * held.annotations().size())?;
            let stays = |annotation: &Term| gone.items().all(|gone| gone != annotation);
            let has_source_left = held.annotations().items().any(|it| it.is_source() && stays(it));
            if has_source_left && self.agent.dialect() == Dialect::Jason {
                self.agent.beliefs.reannotate(&key, place, belief.head().keep_annotations(stays));
            } else {
                self.agent.beliefs.remove(&key, place);
            }
            return Ok((!belief.is_rule()).then_some(removed));
        }
        Ok(None)
    }

    /// Removes every belief and rule that matches, whatever its sources.
    pub(in crate::agent) fn abolish(&mut self, pattern: &Term) -> Outcome<()> {
        let keys: Vec<Key> = match pattern.key() {
            Some(key) => vec![key],
            None => self.agent.beliefs.groups().map(|(key, _)| key.clone()).collect(),
        };
        for key in keys {
            let mut from = Place::MIN;
            self.spend(1)?;
            let indexed_by = if pattern.key().is_some() { pattern } else { &Term::Nil };
            while let Some((place, belief, _)) = self.candidate(indexed_by, &key, from)? {
                from = place + 1;
                let head = Closed { term: belief.head().clone(), variables: belief.closed.variables };
                if !self.matches(pattern, &head)? {
                    continue;
                }
                self.agent.beliefs.remove(&key, place);
                self.agent.is_stirred = true;
                if !belief.is_rule() && self.agent.dialect() == Dialect::Jason {
                    self.raise_apart(Trigger::Removed, head);
                }
            }
        }
        Ok(())
    }
}
