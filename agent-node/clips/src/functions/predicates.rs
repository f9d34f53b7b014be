//! Comparisons and tests of type.

use super::Cost::{Flat, Linear};
use super::{ANY, Builtin, PureResult, pure};
use crate::value::Value;
use std::cmp::Ordering::{self, Equal, Greater, Less};

pub(super) static PREDICATES: &[Builtin] = &[
    pure("eq", 2, ANY, Linear, |values| truth(values[1..].iter().all(|other| *other == values[0]))),
    pure("neq", 2, ANY, Linear, |values| truth(values[1..].iter().all(|other| *other != values[0]))),
    pure("=", 2, ANY, Flat, |values| each_with_next(values, |order| order == Some(Equal))),
    pure("<>", 2, ANY, Flat, differs_from_first),
    pure("!=", 2, ANY, Flat, differs_from_first),
    pure("<", 2, ANY, Flat, |values| each_with_next(values, |order| order == Some(Less))),
    pure("<=", 2, ANY, Flat, |values| each_with_next(values, |order| matches!(order, Some(Less | Equal)))),
    pure(">", 2, ANY, Flat, |values| each_with_next(values, |order| order == Some(Greater))),
    pure(">=", 2, ANY, Flat, |values| each_with_next(values, |order| matches!(order, Some(Greater | Equal)))),
    pure("evenp", 1, 1, Flat, |values| truth(values[0].integer()? % 2 == 0)),
    pure("oddp", 1, 1, Flat, |values| truth(values[0].integer()? % 2 != 0)),
    pure("numberp", 1, 1, Flat, |values| truth(values[0].as_number().is_some())),
    pure("integerp", 1, 1, Flat, |values| truth(matches!(values[0], Value::Integer(_)))),
    pure("floatp", 1, 1, Flat, |values| truth(matches!(values[0], Value::Float(_)))),
    pure("lexemep", 1, 1, Flat, |values| truth(values[0].as_text().is_some())),
    pure("symbolp", 1, 1, Flat, |values| truth(matches!(values[0], Value::Symbol(_)))),
    pure("stringp", 1, 1, Flat, |values| truth(matches!(values[0], Value::String(_)))),
    pure("multifieldp", 1, 1, Flat, |values| truth(matches!(values[0], Value::Multifield(_)))),
    pure("fact-addressp", 1, 1, Flat, |values| truth(matches!(values[0], Value::Fact(_)))),
    pure("type", 1, 1, Flat, |values| Ok(Value::symbol(type_name(&values[0])))),
    pure("void", 0, 0, Flat, |_| Ok(Value::Void)),
];

fn truth(truth: bool) -> PureResult {
    Ok(Value::boolean(truth))
}

/// Two integers are compared exactly, however large.
#[inline]
pub(super) fn order(left: &Value, right: &Value) -> PureResult<Option<Ordering>> {
    match (left, right) {
        (Value::Integer(left), Value::Integer(right)) => Ok(Some(left.cmp(right))),
        _ => Ok(left.number()?.partial_cmp(&right.number()?)),
    }
}

fn each_with_next(values: &[Value], accepts: impl Fn(Option<Ordering>) -> bool) -> PureResult {
    for pair in values.windows(2) {
        if !accepts(order(&pair[0], &pair[1])?) {
            return truth(false);
        }
    }
    truth(true)
}

fn differs_from_first(values: &[Value]) -> PureResult {
    for other in &values[1..] {
        if order(&values[0], other)? == Some(Equal) {
            return truth(false);
        }
    }
    truth(true)
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Symbol(_) => "SYMBOL",
        Value::String(_) => "STRING",
        Value::Integer(_) => "INTEGER",
        Value::Float(_) => "FLOAT",
        Value::Multifield(_) => "MULTIFIELD",
        Value::Fact(_) => "FACT-ADDRESS",
        Value::Void => "VOID",
    }
}
