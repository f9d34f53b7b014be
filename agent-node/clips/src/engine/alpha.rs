//! Matches one fact against single patterns.

use super::machine::{Machine, check_matches};
use super::slab::{Id, NONE};
use super::state::{Entry, State};
use crate::error::Fault;
use crate::program::network::{Part, Pattern};
use crate::text::mix;
use crate::value::Value;
use std::ops::Range;

/// The fields that one part of a pattern has taken, linked to those of the parts before it.
struct PartMatch<'s> {
    part: &'s Part,
    fields: Range<usize>,
    before: Option<&'s PartMatch<'s>>,
}

impl Machine<'_> {
    pub(super) fn match_fact(&mut self, fact: Id) -> Result<(), Fault> {
        let program = self.program;
        self.state.entries.grow_buckets();
        self.state.tokens.grow_buckets();
        for &alpha in &program.templates[self.state.facts[fact].relation as usize].alphas {
            let node = &program.network.alphas[alpha as usize];
            self.try_pattern(alpha, &node.pattern, fact).map_err(|fault| self.locate_in_rule(fault, node.origin))?;
        }
        Ok(())
    }

    fn try_pattern(&mut self, alpha: u32, pattern: &Pattern, fact: Id) -> Result<(), Fault> {
        self.spend(1)?;
        let values = &self.state.facts[fact].values;
        if !pattern.length.contains(&values.len()) || pattern.literals.iter().any(|(at, value)| values[*at] != *value) {
            return Ok(());
        }
        self.match_parts(alpha, fact, &pattern.parts, None)
    }

    /// Tries every way to divide the fields among `parts`. As in CLIPS, a `$?` tries its longest match first.
    fn match_parts(&mut self, alpha: u32, fact: Id, parts: &[Part], before: Option<&PartMatch>) -> Result<(), Fault> {
        let Some((part, later)) = parts.split_first() else {
            return self.add_entry(alpha, fact, captures(self.state, fact, before));
        };
        let start = part.start.or(before.map(|span| span.fields.end)).unwrap_or(0);
        let available = fields(self.state, fact, part).len() - start;
        let Some(most) = available.checked_sub(*part.remaining.start()) else { return Ok(()) };
        let fewest = available.saturating_sub(*part.remaining.end());
        let lengths = if part.multiple { fewest..=most } else { fewest.max(1)..=most.min(1) };
        for length in lengths.rev() {
            self.spend(1)?;
            if part.literal.as_ref().is_none_or(|literal| fields(self.state, fact, part)[start] == *literal) {
                self.match_parts(alpha, fact, later, Some(&PartMatch { part, fields: start..start + length, before }))?;
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, alpha: u32, fact: Id, captures: Box<[Value]>) -> Result<(), Fault> {
        let node = &self.program.network.alphas[alpha as usize];
        check_matches(self.state.entries.len())?;
        self.charge_for_storage(&captures)?;
        let older = self.state.facts[fact].entries;
        let entry = Entry { captures, alpha, key: 0, fact, older, tokens: NONE, witnessed: NONE };
        let entry = self.state.entries.insert(entry);
        if !self.passes(&node.pattern.tests, NONE, entry)? {
            self.free_entry(entry);
            return Ok(());
        }
        let (key, bytes) = key_of(node.pattern.keys.iter().map(|&field| self.state.field(entry, field)));
        self.spend_bytes(bytes)?;
        self.state.entries[entry].key = key;
        self.state.entries.index_last(entry);
        self.state.facts[fact].entries = entry;
        for &join in node.joins.iter().rev() {
            self.right_activate(join, entry)?;
        }
        Ok(())
    }

    pub(super) fn free_entry(&mut self, entry: Id) {
        let captures = std::mem::take(&mut self.state.entries[entry].captures);
        self.state.stored_bytes -= Value::total_size(&captures);
        self.state.entries.free(entry);
    }
}

/// The hash of the values that a join compares, and their size.
#[inline]
pub(super) fn key_of<'v>(values: impl Iterator<Item = &'v Value>) -> (u32, usize) {
    let (hash, bytes) =
        values.fold((0, 0), |(hash, bytes), value| (mix(hash, value.fingerprint()), bytes + value.size()));
    (hash as u32, bytes)
}

fn fields<'s>(state: &'s State, fact: Id, part: &Part) -> &'s [Value] {
    let values = &state.facts[fact].values;
    part.slot.map_or(values, |slot| values[slot].fields())
}

fn captures(state: &State, fact: Id, last: Option<&PartMatch>) -> Box<[Value]> {
    if last.is_none() {
        return Box::default();
    }
    let spans = std::iter::successors(last, |span| span.before).filter(|span| span.part.captured);
    let values = spans.map(|span| match &fields(state, fact, span.part)[span.fields.clone()] {
        [single] if !span.part.multiple => single.clone(),
        several => Value::Multifield(several.into()),
    });
    let mut captures: Box<[Value]> = values.collect();
    captures.reverse();
    captures
}
