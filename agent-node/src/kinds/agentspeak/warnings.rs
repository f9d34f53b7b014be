//! What is likely to be a slip in a program that loads.

use std::collections::BTreeSet;

use muss_agentspeak::{Mention, Program, Role, Term};
use muss_files::{Diagnostic, Span, suggest};
use muss_protocol::AgentId;

use super::{
    files::is_library,
    host::{is_goal, set_standing},
    percepts::{arity, asked_facts, fact_of, named_like},
    words::hyphenated,
};
use crate::{
    decision::{Decision, Goal},
    facts::{FactKind, key_for},
    reasoner::{MAX_SLIPS, is_near_miss},
};

/// A misspelt name is compared with only so many others.
const MAX_COMPARED: usize = 200;

/// A name and an arity.
type Signature<'a> = (&'a str, usize);

fn signature(term: &Term) -> Option<Signature<'_>> {
    Some((term.functor().filter(|_| term.is_literal())?, term.arguments().len()))
}

pub(super) fn warnings(program: &Program, given: &[&str]) -> Vec<Diagnostic> {
    let mentions = program.mentions();
    let with_role = |roles: &'static [Role]| mentions.iter().filter(move |mention| roles.contains(&mention.role));
    let signatures = |roles| with_role(roles).filter_map(|mention| signature(mention.term)).collect::<BTreeSet<_>>();
    let planned = signatures(&[Role::Planned]);
    let takes_any_goal =
        with_role(&[Role::Planned]).any(|mention| mention.term.functor().is_none_or(|name| name.is_empty()));
    let provided = signatures(&[Role::Believed, Role::Held]);
    let slip_in = |mention: &Mention| match (mention.role, signature(mention.term)) {
        (Role::Posted, Some(goal)) if !takes_any_goal && !planned.contains(&goal) => {
            Some(goal_without_plan(goal, &planned))
        }
        (Role::Asked, Some(belief)) if !provided.contains(&belief) && !given.contains(&belief.0) => {
            unknown_belief(mention.term)
        }
        (Role::Done, Some((name, _))) => wrong_goal(name, mention.term),
        (Role::Called, _) if mention.term.is_ground() => {
            set_standing(&mut Decision::default(), mention.term, |_| Some(AgentId(0)))?
                .err()
                .map(|reason| (reason, None))
        }
        _ => None,
    };
    let own = mentions.iter().filter(|mention| !is_library(mention.file));
    let slips = own.filter_map(|mention| Some((mention, slip_in(mention)?)));
    let slots = asked_facts(&mentions).filter_map(|(kind, mention)| Some((mention, unknown_slot(kind, mention.term)?)));
    let diagnostic = |(mention, (reason, help)): (&Mention, Slip)| {
        let warning = Diagnostic::new(mention.file, Span::Line(mention.line as usize), reason);
        help.into_iter().fold(warning, Diagnostic::help)
    };
    slips.chain(slots).take(MAX_SLIPS).map(diagnostic).collect()
}

/// What is wrong, and help.
type Slip = (String, Option<String>);

fn near_miss<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    Some(suggest(name, known.into_iter().take(MAX_COMPARED))).filter(|advice| is_near_miss(advice))
}

fn goal_without_plan((name, arity): Signature, planned: &BTreeSet<Signature>) -> Slip {
    let help = match planned.iter().find(|(other, _)| *other == name) {
        Some((_, other)) => Some(format!("there is one for !{name}/{other}")),
        None => near_miss(name, planned.iter().map(|(name, _)| *name)),
    };
    (format!("there is no plan for !{name}/{arity}"), help)
}

/// Another agent may tell it anything, so only what looks like a fact is suspect.
fn unknown_belief(belief: &Term) -> Option<Slip> {
    let is_told =
        |it: &Term| it.functor().is_some_and(|name| &**name == "source") && *it != Term::source(Term::atom("percept"));
    if fact_of(belief).is_some() || belief.is_negated() || belief.annotations().items().any(is_told) {
        return None;
    }
    let (name, count) = signature(belief)?;
    if let Some(kind) = named_like(belief) {
        let help = match kind.slots() {
            [first, second, ..] => {
                Some(format!("write {name}(V)[{}(W)], where V is its {}", key_for(second.name), first.name))
            }
            _ => None,
        };
        return Some((format!("the fact is {name}/{}, and not {name}/{count}", arity(kind)), help));
    }
    let alike: Vec<_> =
        FactKind::ALL.iter().filter(|&&kind| arity(kind) == count).map(|kind| key_for(kind.name())).collect();
    Some((format!("nothing here adds the belief {name}"), Some(near_miss(name, alike.iter().map(String::as_str))?)))
}

fn unknown_slot(kind: FactKind, fact: &Term) -> Option<Slip> {
    let slots: Vec<_> = kind.slots().iter().map(|slot| key_for(slot.name)).chain(["source".into()]).collect();
    let wrong =
        fact.annotations().items().filter_map(Term::functor).find(|name| slots.iter().all(|slot| slot != &***name))?;
    let help = suggest(wrong, slots.iter().map(String::as_str));
    Some((format!("the fact {} has no slot {wrong}", key_for(kind.name())), Some(help)))
}

/// Any other name may be an action of a game.
fn wrong_goal(name: &str, action: &Term) -> Option<Slip> {
    if is_goal(name) {
        return Some((Goal::check(&hyphenated(action).ok()?).err()?, None));
    }
    let goals: Vec<_> = Goal::names().into_iter().map(key_for).collect();
    let help = near_miss(name, goals.iter().map(String::as_str)).filter(|_| name.len() > 4 || name == "goto")?;
    Some((format!("{name} is not a goal, so a game must have it as an action"), Some(help)))
}
