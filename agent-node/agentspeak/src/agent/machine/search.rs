//! Depth-first search for the answers of a formula. It keeps its own stacks, so rules may recurse deeply.

use super::{Machine, Outcome, Stop, bindings::Mark};
use crate::{
    agent::intention::Bindings,
    beliefs::Place,
    limits::MAX_NESTED_QUERIES,
    term::{Key, Term},
};

/// An index into `Search::goals`, or `None` when all is proved.
type Link = Option<usize>;

#[derive(Clone)]
pub(super) enum Goal {
    Prove(Term),
    /// The term unifies with an item of the list.
    Member(Term, Term),
}

/// The ways that are left to go on.
#[derive(Clone)]
pub(in crate::agent) enum Options {
    Formula(Term),
    /// The term unifies with each item of the list in turn.
    Items(Term, Term),
    Numbers {
        term: Term,
        next: f64,
        last: f64,
        step: f64,
    },
    Beliefs {
        query: Term,
        key: Key,
        from: Place,
    },
}

#[derive(Clone)]
struct Choice {
    mark: Mark,
    goals: usize,
    next: Link,
    options: Options,
}

#[derive(Clone, Default)]
pub(super) struct Search {
    /// Lists of what is left to prove, which share their tails.
    goals: Vec<(Goal, Link)>,
    next: Link,
    choices: Vec<Choice>,
}

/// The search of a `for` loop, between its rounds.
#[derive(Clone, Default)]
pub(in crate::agent) struct PausedSearch {
    /// It is taken in the first round.
    formula: Option<Term>,
    search: Search,
    bindings: Bindings,
    trail: Vec<u32>,
    built: usize,
}

impl PausedSearch {
    pub(super) fn new(formula: Term, bindings: Bindings) -> Self {
        Self { formula: Some(formula), bindings, ..Self::default() }
    }

    /// About how many terms it holds.
    pub(in crate::agent) fn size(&self) -> usize {
        self.built + self.bindings.len()
    }
}

impl Search {
    /// It is proved before all that is there.
    pub(super) fn push(&mut self, goal: Goal) {
        self.goals.push((goal, self.next));
        self.next = Some(self.goals.len() - 1);
    }
}

impl Machine<'_> {
    /// Finds the first answer, and keeps its bindings.
    pub(in crate::agent) fn holds(&mut self, formula: &Term) -> Outcome<bool> {
        let mark = self.mark();
        let holds = self.first_answer(&mut Search::default(), formula)?;
        if holds {
            self.settle(mark)?;
        } else {
            self.undo(mark);
        }
        Ok(holds)
    }

    /// Visits the answers until `visit` gives false, and leaves nothing bound.
    pub(in crate::agent) fn each_answer(
        &mut self,
        formula: &Term,
        visit: &mut dyn FnMut(&mut Self) -> Outcome<bool>,
    ) -> Outcome<()> {
        let mark = self.mark();
        let mut search = Search::default();
        let mut has_answer = self.first_answer(&mut search, formula)?;
        while has_answer && visit(self)? {
            has_answer = self.advance(&mut search, false)?;
        }
        self.undo(mark);
        Ok(())
    }

    pub(in crate::agent) fn count(&mut self, formula: &Term) -> Outcome<usize> {
        let mut count = 0;
        self.each_answer(formula, &mut |_| {
            count += 1;
            Ok(true)
        })?;
        Ok(count)
    }

    pub(in crate::agent) fn has_answer(&mut self, formula: &Term) -> Outcome<bool> {
        let mut has_answer = false;
        self.each_answer(formula, &mut |_| {
            has_answer = true;
            Ok(false)
        })?;
        Ok(has_answer)
    }

    /// Runs a query inside another.
    pub(in crate::agent) fn nested<T>(&mut self, query: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.nested_queries >= MAX_NESTED_QUERIES {
            let message = format!("queries nest more than {MAX_NESTED_QUERIES} deep in not, .findall or .count");
            return Err(Stop::limit(message, "does a rule call itself for ever?"));
        }
        let may_have_effect = std::mem::take(&mut self.may_have_effect);
        self.nested_queries += 1;
        let result = query(self);
        self.nested_queries -= 1;
        self.may_have_effect = may_have_effect;
        result
    }

    /// The bindings of its next answer.
    pub(super) fn resume(&mut self, paused: &mut PausedSearch) -> Outcome<Option<Bindings>> {
        let PausedSearch { formula, search, bindings, trail, built } = paused;
        let mut swap = |machine: &mut Self| {
            std::mem::swap(&mut machine.bindings, bindings);
            std::mem::swap(&mut machine.trail, trail);
            std::mem::swap(&mut machine.built, built);
        };
        swap(self);
        let has_answer = match formula.take() {
            Some(formula) => self.first_answer(search, &formula),
            None => self.advance(search, false),
        };
        swap(self);
        self.spend_on_scan(paused.bindings.len())?;
        Ok(has_answer?.then(|| paused.bindings.clone()))
    }

    fn first_answer(&mut self, search: &mut Search, formula: &Term) -> Outcome<bool> {
        let has_held = self.prove(formula, search);
        let has_held = self.or_no_answer(has_held)?;
        self.advance(search, has_held)
    }

    /// Goes on to the next answer. If the last goal has not held, it starts by backtracking.
    fn advance(&mut self, search: &mut Search, mut has_held: bool) -> Outcome<bool> {
        loop {
            self.spend(1)?;
            let attempt = if has_held {
                let Some(index) = search.next else { return Ok(true) };
                let (goal, next) = search.goals[index].clone();
                search.next = next;
                match goal {
                    Goal::Prove(formula) => self.prove(&formula, search),
                    Goal::Member(term, list) => self.try_options(Options::Items(term, list), search),
                }
            } else {
                let Some(choice) = search.choices.pop() else { return Ok(false) };
                self.undo(choice.mark);
                search.goals.truncate(choice.goals);
                search.next = choice.next;
                self.try_options(choice.options, search)
            };
            has_held = self.or_no_answer(attempt)?;
        }
    }

    /// In Jason's dialect, an error in a query only means that this branch has no answer.
    fn or_no_answer(&mut self, attempt: Outcome<bool>) -> Outcome<bool> {
        match attempt {
            Err(Stop::Failure(failure)) if self.agent.dialect() == crate::dialect::Dialect::Jason => {
                self.last_failure = Some(failure);
                Ok(false)
            }
            other => other,
        }
    }

    /// Keeps options for backtracking to come back to.
    pub(super) fn keep(&mut self, options: Options, search: &mut Search) -> Outcome<()> {
        search.choices.push(Choice { mark: self.mark(), goals: search.goals.len(), next: search.next, options });
        self.build(1)
    }

    /// Tries the first, and keeps the others.
    pub(super) fn try_options(&mut self, options: Options, search: &mut Search) -> Outcome<bool> {
        match options {
            Options::Formula(formula) => self.prove(&formula, search),
            Options::Items(term, list) => {
                let Term::Pair(pair) = self.value(&list)?.into_owned() else { return Ok(false) };
                if !pair.rest.is_nil() {
                    self.keep(Options::Items(term.clone(), pair.rest.clone()), search)?;
                }
                self.unify(&term, &pair.item)
            }
            Options::Numbers { next, last, step, .. } if (next - last) * step > 0.0 => Ok(false),
            Options::Numbers { term, next, last, step } => {
                self.keep(Options::Numbers { term: term.clone(), next: next + step, last, step }, search)?;
                self.unify(&term, &next.into())
            }
            Options::Beliefs { query, key, from } => self.try_beliefs(query, key, from, search),
        }
    }
}
