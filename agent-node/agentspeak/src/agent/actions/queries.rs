//! Actions on beliefs and terms, and the clock.

use super::{Answer, DONE, give, give_each};
use crate::{
    agent::machine::{Machine, Outcome},
    term::{Closed, Form, Term},
};

/// `.findall`, or `.setof`.
pub(super) fn collect(machine: &mut Machine, arguments: &[Term], as_set: bool) -> Outcome<Answer> {
    let [template, query, output] = arguments else { return DONE };
    let mut found: Vec<Closed> = Vec::new();
    let mut size = 0;
    machine.nested(|machine| {
        machine.each_answer(query, &mut |machine| {
            let answer = machine.close(template)?;
            size += answer.term.size();
            found.push(answer);
            machine.check_count(size).map(|()| true)
        })
    })?;
    let items = found.iter().map(|answer| machine.open(answer)).collect::<Outcome<Vec<_>>>()?;
    give(machine, output, Term::list(if as_set { Term::sorted_set(items) } else { items }))
}

pub(super) fn count(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let count = machine.nested(|machine| machine.count(&arguments[0]))?;
    give(machine, &arguments[1], count.into())
}

pub(super) fn eval(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let holds = machine.nested(|machine| machine.holds(&arguments[1]))?;
    give(machine, &arguments[0], holds.into())
}

/// Like a query, but it leaves out rules.
pub(super) fn belief(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let key = arguments[0].key();
    machine.spend_on_scan(machine.agent.beliefs.count())?;
    let named = machine.agent.beliefs.all().filter(|(own, ..)| key.as_ref().is_none_or(|key| key == *own));
    let literals = named.filter(|(_, _, belief)| belief.closed.variables == 0 && !belief.is_rule());
    let literals = literals.map(|(_, _, belief)| belief.closed.term.clone()).collect();
    give_each(machine, &arguments[0], literals)
}

pub(super) fn assert(machine: &mut Machine, belief: &Term, at_end: bool) -> Outcome<Answer> {
    machine.believe(Closed::new(belief.clone()), at_end).and(DONE)
}

pub(super) fn abolish(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    machine.abolish(&arguments[0]).and(DONE)
}

pub(super) fn add_annotation(inputs: &[Term]) -> Outcome<Term> {
    let annotated = |literal: &Term| literal.annotate([inputs[1].clone()]);
    Ok(if inputs[0].is_list() { Term::list(inputs[0].items().map(annotated)) } else { annotated(&inputs[0]) })
}

pub(super) fn copy_term(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let copy = machine.open(&Closed::new(arguments[0].clone()))?;
    give(machine, &arguments[1], copy)
}

/// For Python, `~` is part of a name, and `true` and `false` are no literals.
pub(super) fn is_atom_in_python(term: &Term) -> bool {
    let is_bare = term.is_literal() && term.arguments().is_empty() && term.annotations().is_nil();
    is_bare && !term.is_atom("true") && !term.is_atom("false")
}

pub(super) fn is_structure(term: &Term) -> bool {
    term.is_list() || matches!(term, Term::Structure(_))
}

pub(super) fn types(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let term = &arguments[0];
    let types = [
        ("number", term.as_number().is_some()),
        ("string", matches!(term, Term::String(_))),
        ("atom", matches!(term, Term::Atom(_))),
        ("list", term.is_list()),
        ("literal", term.is_literal()),
        ("plan", term.form() == Some(Form::Plan)),
        ("rule", term.form() == Some(Form::Rule)),
        ("structure", is_structure(term)),
        ("ground", term.is_ground()),
        ("free", term.is_variable()),
    ];
    give_each(machine, &arguments[1], types.iter().filter(|(_, is)| *is).map(|(name, _)| Term::atom(name)).collect())
}

/// Hours, minutes, seconds and milliseconds since the start, which is midnight.
pub(super) fn time(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let now = machine.host.now() as usize;
    let parts = [now / 3_600_000 % 24, now / 60_000 % 60, now / 1000 % 60, now % 1000];
    give(machine, &Term::list(arguments.to_vec()), Term::list(parts.into_iter().take(arguments.len()).map(Term::from)))
}

/// It is always the same day, so that a run repeats.
pub(super) fn date(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    give(machine, &Term::list(arguments.to_vec()), Term::list([2000.0, 1.0, 1.0].map(Term::Number)))
}

pub(super) fn nano_time(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let nanoseconds = (machine.host.now() * 1e6).round();
    give(machine, &arguments[0], nanoseconds.into())
}
