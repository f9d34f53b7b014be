//! Functions of multifields. Positions count from 1.

use super::Cost::{Flat, Linear, Pairwise, Search};
use super::{ANY, Builtin, PureResult, pure, too_large};
use crate::limits::MAX_VALUE_BYTES;
use crate::value::Value;
use std::ops::Range;

pub(super) static MULTIFIELDS: &[Builtin] = &[
    pure("create$", 0, ANY, Linear, |values| Ok(Value::flatten(values))),
    pure("length$", 1, 1, Flat, |values| Ok(Value::Integer(values[0].multifield()?.len() as i64))),
    pure("nth$", 2, 2, Flat, |values| {
        let position = values[0].integer()?;
        Ok(slice(values[1].multifield()?, position, position).first().cloned().unwrap_or(Value::NIL))
    }),
    pure("first$", 1, 1, Flat, |values| list(slice(values[0].multifield()?, 1, 1))),
    pure("rest$", 1, 1, Flat, |values| list(slice(values[0].multifield()?, 2, i64::MAX))),
    pure("subseq$", 3, 3, Flat, |values| {
        list(slice(values[0].multifield()?, values[1].integer()?, values[2].integer()?))
    }),
    pure("delete$", 3, 3, Linear, replace),
    pure("replace$", 4, ANY, Linear, replace),
    pure("insert$", 3, ANY, Linear, insert),
    pure("member$", 2, 2, Search, member),
    pure("subsetp", 2, 2, Search, |values| {
        let subset = values[0].multifield()?;
        let set = values[1].multifield()?;
        Ok(Value::boolean(subset.iter().all(|field| set.contains(field))))
    }),
    pure("delete-member$", 2, ANY, Search, delete_members),
    pure("replace-member$", 3, ANY, Search, replace_members),
    pure("union$", 0, ANY, Pairwise, |values| distinct(values, values, |_| true)),
    pure("intersection$", 0, ANY, Pairwise, |values| {
        distinct(values, values, |field| values.iter().all(|other| other.fields().contains(field)))
    }),
    pure("difference$", 1, ANY, Pairwise, |values| {
        distinct(values, &values[..1], |field| values[1..].iter().all(|other| !other.fields().contains(field)))
    }),
];

fn list(fields: &[Value]) -> PureResult {
    Ok(Value::Multifield(fields.into()))
}

/// The part of `first..=last` that exists.
fn slice(fields: &[Value], first: i64, last: i64) -> &[Value] {
    let end = last.clamp(0, fields.len() as i64);
    &fields[(first.max(1) - 1).min(end) as usize..end as usize]
}

fn splice(fields: &[Value], removed: Range<usize>, added: &[Value]) -> PureResult {
    let added = added.iter().flat_map(Value::fields);
    Ok(Value::Multifield(fields[..removed.start].iter().chain(added).chain(&fields[removed.end..]).cloned().collect()))
}

fn replace(values: &[Value]) -> PureResult {
    let fields = values[0].multifield()?;
    let first = values[1].integer()?;
    let last = values[2].integer()?;
    if first < 1 || first > last || last > fields.len() as i64 {
        return Err(format!("the range {first} to {last} is not within 1 to {}", fields.len()));
    }
    splice(fields, first as usize - 1..last as usize, &values[3..])
}

fn insert(values: &[Value]) -> PureResult {
    let fields = values[0].multifield()?;
    let position = values[1].integer()?;
    if position < 1 {
        return Err(format!("there is no position {position}"));
    }
    let at = (position - 1).min(fields.len() as i64) as usize;
    splice(fields, at..at, &values[2..])
}

/// `member$`: returns the position of a single field, or the first and last positions of several.
fn member(values: &[Value]) -> PureResult {
    let wanted = values[0].fields();
    let fields = values[1].multifield()?;
    let Some(start) = (0..fields.len()).find(|&start| fields[start..].starts_with(wanted)) else {
        return Ok(Value::FALSE);
    };
    let first = Value::Integer(start as i64 + 1);
    let last = Value::Integer((start + wanted.len()) as i64);
    if wanted.len() == 1 { Ok(first) } else { list(&[first, last]) }
}

fn runs(values: &[Value]) -> impl Iterator<Item = &[Value]> {
    values.iter().map(Value::fields).filter(|run| !run.is_empty())
}

/// `delete-member$`. If a deletion joins fields into a sequence that is to be deleted, that one goes too.
fn delete_members(values: &[Value]) -> PureResult {
    let mut kept = Vec::new();
    for field in values[0].multifield()? {
        kept.push(field.clone());
        if let Some(run) = runs(&values[1..]).find(|run| kept.ends_with(run)) {
            kept.truncate(kept.len() - run.len());
        }
    }
    list(&kept)
}

fn replace_members(values: &[Value]) -> PureResult {
    let mut rest = values[0].multifield()?;
    let mut result = Vec::new();
    let mut bytes = 0;
    while !rest.is_empty() {
        let found = runs(&values[2..]).find(|run| rest.starts_with(run));
        let (taken, given) = found.map_or((1, &rest[..1]), |run| (run.len(), values[1].fields()));
        bytes += Value::total_size(given);
        if bytes > MAX_VALUE_BYTES {
            return Err(too_large());
        }
        result.extend_from_slice(given);
        rest = &rest[taken..];
    }
    list(&result)
}

/// The wanted fields of `sources`, each once. All the `arguments` must be multifields.
fn distinct(arguments: &[Value], sources: &[Value], wanted: impl Fn(&Value) -> bool) -> PureResult {
    for argument in arguments {
        argument.multifield()?;
    }
    let mut kept = Vec::new();
    for field in sources.iter().flat_map(Value::fields) {
        if wanted(field) && !kept.contains(field) {
            kept.push(field.clone());
        }
    }
    list(&kept)
}
