//! The standard internal actions.

mod communication;
mod goals;
mod lists;
mod plans;
mod queries;
mod table;
mod texts;

use std::{collections::HashMap, ops::RangeInclusive, sync::LazyLock};

pub(super) use self::lists::length_of;
pub(crate) use self::table::{REFUSED, all};
use super::{
    intention::Id,
    machine::{Effect, Machine, Options, Outcome, Stop},
};
use crate::{
    dialect::Dialect,
    term::{Closed, Term},
};

pub(crate) struct Action {
    pub name: &'static str,
    pub arguments: RangeInclusive<usize>,
    does: Does,
}

/// Changes intentions. It is given the one that called it, whose step is already over.
pub(super) type Control = fn(&mut Machine, Id, &[Term]) -> Outcome<()>;

#[derive(Clone, Copy)]
enum Does {
    Test(fn(&Term) -> bool),
    /// Works out its last argument from the others.
    Compute(fn(&[Term]) -> Outcome<Term>),
    Solve(fn(&mut Machine, &[Term]) -> Outcome<Answer>),
    /// Gets its arguments as they were written, because one of them is a query.
    Query(fn(&mut Machine, &[Term]) -> Outcome<Answer>),
    Control(Control),
    /// The host does it.
    Host,
}

pub(super) enum Answer {
    Holds(bool),
    Any(Options),
}

const DONE: Outcome<Answer> = Ok(Answer::Holds(true));

fn find(name: &str, dialect: Dialect) -> Option<&'static Action> {
    fn by_name(dialect: Dialect) -> HashMap<&'static str, &'static Action> {
        all(dialect).rev().map(|action| (action.name, action)).collect()
    }
    static TABLES: LazyLock<[HashMap<&str, &Action>; 2]> =
        LazyLock::new(|| [Dialect::Jason, Dialect::Python].map(by_name));
    TABLES[dialect as usize].get(name).copied()
}

pub(super) fn call(machine: &mut Machine, call: &Term) -> Outcome<Answer> {
    let name = call.functor().map_or("", |name| name);
    let takes = |arguments: &RangeInclusive<usize>| arguments.contains(&call.arguments().len());
    let is_hosts = || machine.agent.program.0.host_actions.iter().any(|it| it.name == name && takes(&it.arguments));
    let does = match find(name, machine.agent.dialect()) {
        Some(action) if takes(&action.arguments) => action.does,
        _ if is_hosts() => Does::Host,
        _ => return Err(Stop::failure("ia_failed", format!("there is no internal action like {}", call.brief()))),
    };
    run(machine, does, call).map_err(|stop| match stop {
        Stop::Failure(mut failure) if !matches!(does, Does::Host) => {
            failure.message = format!("{name}: {}", failure.message);
            Stop::Failure(failure)
        }
        other => other,
    })
}

fn run(machine: &mut Machine, does: Does, written: &Term) -> Outcome<Answer> {
    if let Does::Query(query) = does {
        return query(machine, written.arguments());
    }
    let call = machine.resolve(written)?;
    machine.spend_on_scan(call.size())?;
    match (does, call.arguments()) {
        (Does::Test(test), [term]) => Ok(Answer::Holds(test(term))),
        (Does::Compute(compute), [inputs @ .., output]) => give(machine, output, compute(inputs)?),
        (Does::Solve(solve), arguments) => solve(machine, arguments),
        (Does::Control(control), _) => machine.cause(Effect::Control(control, Closed::new(call))).and(DONE),
        _ => machine.ask_host(&call, machine.caller()).map(Answer::Holds),
    }
}

/// Unifies an argument with a value that the action has made.
fn give(machine: &mut Machine, output: &Term, value: Term) -> Outcome<Answer> {
    let value = machine.check_size(value)?;
    machine.build(value.items().count() + value.as_text().map_or(0, |text| text.extra_size()))?;
    machine.unify(output, &value).map(Answer::Holds)
}

/// One answer for each value.
fn give_each(machine: &mut Machine, output: &Term, values: Vec<Term>) -> Outcome<Answer> {
    machine.build(values.len())?;
    let values = values.into_iter().map(|value| machine.check_size(value)).collect::<Outcome<Vec<_>>>()?;
    Ok(Answer::Any(Options::Items(output.clone(), Term::list(values))))
}

fn wrong(term: &Term, wanted: &str) -> Stop {
    Stop::failure("wrong_arguments", format!("{} is not {wanted}", term.brief()))
}

fn number(term: &Term) -> Outcome<f64> {
    term.as_number().filter(|number| !number.is_nan()).ok_or_else(|| wrong(term, "a number"))
}

fn list(term: &Term) -> Outcome<Vec<Term>> {
    if term.is_list() { Ok(term.items().cloned().collect()) } else { Err(wrong(term, "a list")) }
}

/// An atom or a string without its quotes, and any other term as it is written.
fn text(term: &Term) -> String {
    term.as_text().map_or_else(|| term.to_string(), |text| text.to_string())
}
