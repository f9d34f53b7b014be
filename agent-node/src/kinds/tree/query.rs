//! What a `Read` node looks for, and which value it copies.

use std::cmp::Ordering;

use muss_clips::Value;
use muss_files::Diagnostic;

use super::{
    blackboard::{Blackboard, Input},
    document::Tag,
};
use crate::facts::{FactKind, Facts};

/// One value of a fact: a slot, a field of an ordered fact, or a field of a multislot.
#[derive(Clone, Copy)]
pub(super) struct Place {
    slot: usize,
    field: Option<usize>,
}

impl Place {
    /// Reads `distance`, or `term.2`. The fields of an ordered fact are numbered from 1, after its name if it has one.
    pub(super) fn parse(kind: FactKind, text: &str, tag: &Tag) -> Result<Self, Diagnostic> {
        let text = text.trim();
        let index_of = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
        if kind.slots().is_empty() {
            let name = kind.spec().shape.naming_field();
            let is_named = name.is_some();
            let slot = if name.is_some_and(|name| name.eq_ignore_ascii_case(text)) {
                Some(0)
            } else {
                index_of(text).map(|index| index.saturating_add(is_named.into()))
            };
            let wrong = || tag.error(format!("a slot of \"{}\" is the number of a field, from 1", kind.name()));
            return slot.map(|slot| Self { slot, field: None }).ok_or_else(wrong);
        }
        let (name, number) = text.split_once('.').unwrap_or((text, ""));
        let slot = kind
            .slot_named(name)
            .ok_or_else(|| tag.unknown("slot", name, kind.slots().iter().map(|slot| slot.name)))?;
        match (kind.slots()[slot].is_multislot(), index_of(number)) {
            (true, field @ Some(_)) => Ok(Self { slot, field }),
            (true, None) => Err(tag.error(format!("{name} has several values, so name one, as in {name}.1"))),
            (false, _) if text == name => Ok(Self { slot, field: None }),
            (false, _) => Err(tag.error(format!("{name} has only one value"))),
        }
    }

    pub(super) fn in_fact(self, values: &[Value]) -> Option<&Value> {
        match (values.get(self.slot)?, self.field) {
            (Value::Multifield(fields), Some(field)) => fields.get(field),
            (value, _) => Some(value),
        }
    }
}

pub(super) struct Query {
    pub kind: FactKind,
    /// Each place must hold its value.
    pub conditions: Vec<(Place, Input)>,
}

impl Query {
    /// The nearest fact that meets the conditions, or the first if it has no distance.
    pub(super) fn nearest<'a>(&self, facts: &'a Facts, blackboard: &Blackboard) -> Option<&'a [Value]> {
        let meets = |values: &[Value], (place, wanted): &(Place, Input)| {
            let both = place.in_fact(values).zip(blackboard.get(wanted));
            both.is_some_and(|(value, wanted)| compare(value, wanted) == Some(Ordering::Equal))
        };
        let distance = self.kind.slot_named("distance");
        let found =
            facts.of_kind(self.kind).filter(|values| self.conditions.iter().all(|condition| meets(values, condition)));
        found.min_by_key(|values| Some(values[distance?].as_number()? as i64))
    }
}

/// Compares numbers by value, and anything else by its text.
pub(super) fn compare(left: &Value, right: &Value) -> Option<Ordering> {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => left.partial_cmp(&right),
        _ => Some(left.as_text().cmp(&right.as_text())),
    }
}
