//! Actions on lists, and those that count or draw numbers.

use oorandom::Rand64;

use super::{Answer, DONE, give, give_each, list, number, text, wrong};
use crate::{
    agent::machine::{Machine, Options, Outcome, Stop},
    term::Term,
};

pub(in crate::agent) fn length_of(term: &Term) -> Option<usize> {
    match term {
        Term::String(text) => Some(text.chars().count()),
        _ => term.is_list().then(|| term.items().count()),
    }
}

pub(super) fn length(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    length_of(&arguments[0]).map_or(Ok(Answer::Holds(false)), |length| give(machine, &arguments[1], length.into()))
}

pub(super) fn member(_: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    match &arguments[1] {
        items if items.is_list() => Ok(Answer::Any(Options::Items(arguments[0].clone(), items.clone()))),
        other => Err(wrong(other, "a list")),
    }
}

/// With a free index, it has an answer for each item.
pub(super) fn nth(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let [index, whole, item] = arguments else { return DONE };
    let items = match whole {
        Term::String(text) => {
            machine.build(text.len())?;
            &Term::list(text.chars().map(|character| Term::string(&character.to_string())))
        }
        _ if whole.is_list() => whole,
        _ => return Err(wrong(whole, "a list or a string")),
    };
    if index.is_variable() {
        let pairs = items.items().enumerate().map(|(index, item)| Term::list([index.into(), item.clone()]));
        return give_each(machine, &Term::list([index.clone(), item.clone()]), pairs.collect());
    }
    let place = number(index)?;
    match items.items().nth(place as usize).filter(|_| place > -1.0) {
        Some(found) => machine.unify(item, found).map(Answer::Holds),
        None => Err(Stop::failure("internal_action", format!("{} has no item number {index}", whole.brief()))),
    }
}

pub(super) fn extreme(machine: &mut Machine, arguments: &[Term], pick: fn(Term, Term) -> Term) -> Outcome<Answer> {
    let found = list(&arguments[0])?.into_iter().reduce(pick);
    found.map_or(Ok(Answer::Holds(false)), |found| machine.unify(&arguments[1], &found).map(Answer::Holds))
}

pub(super) fn sort(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let mut items = list(&arguments[0])?;
    machine.spend_on_scan(arguments[0].size() * items.len().max(1).ilog2() as usize)?;
    items.sort();
    give(machine, &arguments[1], Term::list(items))
}

pub(super) fn reverse(inputs: &[Term]) -> Outcome<Term> {
    match &inputs[0] {
        Term::String(text) => Ok(Term::string(&text.chars().rev().collect::<String>())),
        other => Ok(Term::list(list(other)?.into_iter().rev())),
    }
}

/// Numbers are a place or a range of places, and any other term is what to delete.
pub(super) fn delete(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let [which @ .., whole, output] = arguments else { return DONE };
    let places = match which {
        [Term::Number(place)] => Some(place.trunc()..place.trunc() + 1.0),
        [start, end] => Some(number(start)?.trunc()..number(end)?.trunc()),
        _ => None,
    };
    let stays = |place: usize| places.as_ref().is_none_or(|places| !places.contains(&(place as f64)));
    let left = match (whole, &which[0]) {
        (Term::String(whole), _) if places.is_some() => Term::string(
            &whole.chars().enumerate().filter(|(place, _)| stays(*place)).map(|it| it.1).collect::<String>(),
        ),
        (_, Term::String(part)) if !whole.is_list() => Term::string(&text(whole).replace(&**part, "")),
        (_, pattern) => {
            // As in Jason, the first item that a pattern matches binds its variables for the rest of the list.
            let mark = machine.mark();
            let mut left = Vec::new();
            for (place, item) in list(whole)?.into_iter().enumerate() {
                let is_match = places.is_none() && machine.unify(pattern, &item)?;
                left.extend((stays(place) && !is_match).then_some(item));
            }
            machine.undo(mark);
            Term::list(left)
        }
    };
    give(machine, output, left)
}

pub(super) fn union(sets: &[Term]) -> Outcome<Term> {
    Ok(Term::list(Term::sorted_set([list(&sets[0])?, list(&sets[1])?].concat())))
}

/// The items of the first set that are in the second, or that are not.
pub(super) fn filter_set(sets: &[Term], are_in_second: bool) -> Outcome<Term> {
    let second = Term::sorted_set(list(&sets[1])?);
    let first = Term::sorted_set(list(&sets[0])?);
    Ok(Term::list(first.into_iter().filter(|item| second.binary_search(item).is_ok() == are_in_second)))
}

/// The runs of a list that start and end at these places, as answers.
fn runs(
    machine: &mut Machine,
    output: &Term,
    items: &[Term],
    places: impl Iterator<Item = (usize, usize)>,
) -> Outcome<Answer> {
    let wanted = output.tail().is_nil().then(|| output.items().count());
    let mut runs = Vec::new();
    for (start, end) in places {
        machine.spend(1)?;
        if wanted.is_none_or(|length| length == end - start) {
            machine.build(end - start)?;
            runs.push(Term::list(items[start..end].iter().cloned()));
        }
    }
    give_each(machine, output, runs)
}

pub(super) fn prefix(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let items = list(&arguments[1])?;
    runs(machine, &arguments[0], &items, (0..=items.len()).rev().map(|end| (0, end)))
}

pub(super) fn suffix(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let items = list(&arguments[1])?;
    runs(machine, &arguments[0], &items, (0..=items.len()).map(|start| (start, items.len())))
}

pub(super) fn sublist(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let items = list(&arguments[1])?;
    let places = (0..items.len()).flat_map(|start| (start + 1..=items.len()).rev().map(move |end| (start, end)));
    runs(machine, &arguments[0], &items, places.chain([(0, 0)]))
}

pub(super) fn range(_: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let next = number(&arguments[1])?.trunc();
    let last = number(&arguments[2])?.trunc();
    let step = arguments.get(3).map_or(Ok(1.0), number)?.trunc();
    match &arguments[0] {
        _ if step == 0.0 => Err(wrong(&arguments[3], "a step")),
        term if term.is_variable() => Ok(Answer::Any(Options::Numbers { term: term.clone(), next, last, step })),
        value => Ok(Answer::Holds((next..=last).contains(&number(value)?.trunc()))),
    }
}

/// Python's `.range(Count, Number)`.
pub(super) fn range_from_zero(_: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let last = number(&arguments[0])?.trunc() - 1.0;
    Ok(Answer::Any(Options::Numbers { term: arguments[1].clone(), next: 0.0, last, step: 1.0 }))
}

/// A number from 0 to 1, or an item of a list. A last argument is how many answers there are.
pub(super) fn random(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    /// Stands in for Jason's endless answers, which a count of 0 asks for.
    const MANY: usize = 1000;
    let (choices, output, count) = match arguments {
        [choices, output, count @ ..] if choices.is_list() => (Some(list(choices)?), output, count.first()),
        _ => (None, &arguments[0], arguments.get(1)),
    };
    let count = Some(count.map_or(Ok(1.0), number)? as usize).filter(|count| *count > 0).unwrap_or(MANY);
    machine.build(count)?;
    let random = &mut machine.agent.random;
    let draws = (0..count).filter_map(|_| match &choices {
        Some(choices) if choices.is_empty() => None,
        Some(choices) => Some(choices[random.rand_range(0..choices.len() as u64) as usize].clone()),
        None => Some(random.rand_float().into()),
    });
    let draws = draws.collect();
    give_each(machine, output, draws)
}

pub(super) fn shuffle(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    let mut items = list(&arguments[0])?;
    for last in (1..items.len()).rev() {
        items.swap(last, machine.agent.random.rand_range(0..last as u64 + 1) as usize);
    }
    give(machine, &arguments[1], Term::list(items))
}

pub(super) fn set_random_seed(machine: &mut Machine, arguments: &[Term]) -> Outcome<Answer> {
    machine.agent.random = Rand64::new(number(&arguments[0])?.to_bits().into());
    DONE
}
