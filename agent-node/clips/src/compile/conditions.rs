//! Rewrites a rule's conditions as alternatives that have no `or`, `and` or `forall` left in them.

use super::refused::refusal;
use crate::error::Fault;
use crate::limits::{MAX_ALTERNATIVES, MAX_CONDITIONS};
use crate::syntax::Form;
use crate::text::Text;

#[derive(Clone)]
pub(super) enum Condition<'f> {
    Pattern {
        form: &'f Form,
        address: Option<&'f Text>,
    },
    Test(&'f Form),
    /// `exists` or `not` around conditions that must hold together.
    Group {
        exists: bool,
        conditions: Vec<Condition<'f>>,
    },
    /// The end of the `logical` conditions.
    Support,
}

/// A rule matches when all the conditions of any one alternative hold.
type Alternatives<'f> = Vec<Vec<Condition<'f>>>;

impl Condition<'_> {
    /// Whether it can be decided without looking at facts.
    pub(super) fn is_test(&self) -> bool {
        match self {
            Condition::Test(_) => true,
            Condition::Group { conditions, .. } => conditions.iter().all(Condition::is_test),
            Condition::Pattern { .. } | Condition::Support => false,
        }
    }
}

pub(super) fn alternatives(forms: &[Form]) -> Result<Alternatives<'_>, Fault> {
    let logical = forms.iter().map_while(|form| form.split_head().filter(|&(keyword, _)| keyword == "logical"));
    let mut supporting = Vec::new();
    for (_, conditions) in logical.take(MAX_CONDITIONS) {
        supporting.push(conjunction(alternatives_of_each(conditions, false)?)?);
    }
    let others = alternatives_of_each(&forms[supporting.len()..], false)?;
    if !supporting.is_empty() {
        supporting.push(vec![vec![Condition::Support]]);
    }
    conjunction(supporting.into_iter().chain(others).collect())
}

/// The alternatives of each condition in a list. `enclosed` means inside a `not`, `exists` or `forall`.
fn alternatives_of_each(mut forms: &[Form], enclosed: bool) -> Result<Vec<Alternatives<'_>>, Fault> {
    let mut found = Vec::new();
    let mut total = 0;
    loop {
        let (address, form, rest) = match forms {
            [] => return Ok(found),
            [variable, arrow, form, rest @ ..] if arrow.is("<-") && variable.variable().is_some() => {
                (variable.variable(), form, rest)
            }
            [form, rest @ ..] => (None, form, rest),
        };
        let alternatives = condition(form, address, enclosed).map_err(|fault| fault.at(form.line))?;
        total += alternatives.iter().map(|conditions| count(conditions)).sum::<usize>();
        if total > MAX_ALTERNATIVES * MAX_CONDITIONS {
            return Err(too_many_conditions().at(form.line));
        }
        found.push(alternatives);
        forms = rest;
    }
}

fn condition<'f>(form: &'f Form, address: Option<&'f Text>, enclosed: bool) -> Result<Alternatives<'f>, Fault> {
    let (keyword, items) = form.expect_head("a pattern such as (danger)")?;
    let is_pattern = !matches!(keyword, "and" | "or" | "not" | "exists" | "forall" | "test" | "logical" | "declare");
    if address.is_some() && (enclosed || !is_pattern) {
        return Err(Fault::new("only a pattern outside not, exists and forall has a fact to bind with <-"));
    }
    match (keyword, items) {
        // A template may be called `object` and have a slot `name`, so only a class shows that this is COOL.
        ("object", _) if items.iter().any(|item| matches!(item.split_head(), Some(("is-a", _)))) => {
            Err(refusal(keyword).unwrap_or_else(|| form.expected("a pattern")))
        }
        _ if is_pattern => Ok(vec![vec![Condition::Pattern { form, address }]]),
        ("test", [test]) => Ok(vec![vec![Condition::Test(test)]]),
        ("and", [_, ..]) => conjunction(alternatives_of_each(items, enclosed)?),
        ("or", [_, ..]) => within_limits(alternatives_of_each(items, enclosed)?.concat()),
        ("not", [_]) => negation(conjunction(alternatives_of_each(items, true)?)?),
        ("exists", [_, ..]) => negation(negation(conjunction(alternatives_of_each(items, true)?)?)?),
        ("forall", [_, _, ..]) => {
            let mut parts = alternatives_of_each(items, true)?;
            let unmet = negation(conjunction(parts.split_off(1))?)?;
            parts.push(unmet);
            negation(conjunction(parts)?)
        }
        ("logical", _) => Err(Fault::new("logical conditions must be the first of their rule")),
        ("declare", _) => Err(Fault::new("declare must come before the rule's conditions")),
        ("not", [_, ..]) => Err(Fault::new("not takes one condition").help("put several inside (and ...)")),
        ("test", _) => Err(Fault::new("test takes one expression")),
        _ => Err(Fault::new(format!("{keyword} has too few conditions"))),
    }
}

fn conjunction(parts: Vec<Alternatives>) -> Result<Alternatives, Fault> {
    let mut starts = vec![Vec::new()];
    for ends in parts {
        let pairs = starts.iter().flat_map(|start| ends.iter().map(move |end| [&start[..], end].concat()));
        starts = within_limits(pairs.take(MAX_ALTERNATIVES + 1).collect())?;
    }
    Ok(starts)
}

/// Builds the condition that none of the alternatives holds. A double negation becomes an `exists`.
fn negation(alternatives: Alternatives) -> Result<Alternatives, Fault> {
    let groups = alternatives.into_iter().map(|mut conditions| match &mut conditions[..] {
        [Condition::Group { exists, conditions }] => {
            Condition::Group { exists: !*exists, conditions: std::mem::take(conditions) }
        }
        _ => Condition::Group { exists: false, conditions },
    });
    within_limits(vec![groups.collect()])
}

fn within_limits(alternatives: Alternatives) -> Result<Alternatives, Fault> {
    if alternatives.len() > MAX_ALTERNATIVES {
        return Err(Fault::new(format!("the rule's \"or\"s multiply to more than {MAX_ALTERNATIVES} alternatives")));
    }
    if alternatives.iter().any(|conditions| count(conditions) > MAX_CONDITIONS) {
        return Err(too_many_conditions());
    }
    Ok(alternatives)
}

fn count(conditions: &[Condition]) -> usize {
    let inner = conditions.iter().map(|condition| match condition {
        Condition::Group { conditions, .. } => count(conditions),
        _ => 0,
    });
    conditions.len() + inner.sum::<usize>()
}

fn too_many_conditions() -> Fault {
    Fault::new(format!("the rule has more than {MAX_CONDITIONS} conditions"))
}
