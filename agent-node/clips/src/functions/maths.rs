//! Arithmetic. Transcendental functions come from libm, so that every machine gets the same bits.

use super::Cost::Flat;
use super::predicates::order;
use super::{ANY, Builtin, PureResult, pure};
use crate::value::Value;
use std::cmp::Ordering;
use std::f64::consts::PI;

pub(super) static MATHS: &[Builtin] = &[
    pure("+", 2, ANY, Flat, |values| fold(values, i64::wrapping_add, |a, b| a + b)),
    pure("-", 2, ANY, Flat, |values| fold(values, i64::wrapping_sub, |a, b| a - b)),
    pure("*", 2, ANY, Flat, |values| fold(values, i64::wrapping_mul, |a, b| a * b)),
    pure("/", 2, ANY, Flat, divide),
    pure("div", 2, ANY, Flat, divide_integers),
    pure("mod", 2, 2, Flat, remainder),
    pure("min", 1, ANY, Flat, |values| extreme(values, Ordering::Less)),
    pure("max", 1, ANY, Flat, |values| extreme(values, Ordering::Greater)),
    pure("abs", 1, 1, Flat, |values| match values[0] {
        Value::Integer(integer) => Ok(Value::Integer(integer.wrapping_abs())),
        _ => float(values, f64::abs),
    }),
    pure("float", 1, 1, Flat, |values| Ok(Value::Float(values[0].number()?))),
    pure("integer", 1, 1, Flat, |values| Ok(Value::Integer(values[0].truncated()?))),
    pure("round", 1, 1, Flat, |values| match values[0] {
        Value::Integer(_) => Ok(values[0].clone()),
        _ => Ok(Value::Integer(libm::round(values[0].number()?) as i64)),
    }),
    pure("**", 2, 2, Flat, |values| finite(libm::pow(values[0].number()?, values[1].number()?))),
    pure("sqrt", 1, 1, Flat, |values| float(values, libm::sqrt)),
    pure("exp", 1, 1, Flat, |values| float(values, libm::exp)),
    pure("log", 1, 1, Flat, |values| float(values, libm::log)),
    pure("log10", 1, 1, Flat, |values| float(values, libm::log10)),
    pure("pi", 0, 0, Flat, |_| Ok(Value::Float(PI))),
    pure("deg-rad", 1, 1, Flat, |values| float(values, |x| x * PI / 180.)),
    pure("rad-deg", 1, 1, Flat, |values| float(values, |x| x * 180. / PI)),
    pure("deg-grad", 1, 1, Flat, |values| float(values, |x| x / 0.9)),
    pure("grad-deg", 1, 1, Flat, |values| float(values, |x| x * 0.9)),
    pure("sin", 1, 1, Flat, |values| float(values, libm::sin)),
    pure("cos", 1, 1, Flat, |values| float(values, libm::cos)),
    pure("tan", 1, 1, Flat, |values| float(values, libm::tan)),
    pure("sec", 1, 1, Flat, |values| float(values, |x| 1. / libm::cos(x))),
    pure("csc", 1, 1, Flat, |values| float(values, |x| 1. / libm::sin(x))),
    pure("cot", 1, 1, Flat, |values| float(values, |x| libm::cos(x) / libm::sin(x))),
    pure("asin", 1, 1, Flat, |values| float(values, libm::asin)),
    pure("acos", 1, 1, Flat, |values| float(values, libm::acos)),
    pure("atan", 1, 1, Flat, |values| float(values, libm::atan)),
    pure("atan2", 2, 2, Flat, |values| finite(libm::atan2(values[0].number()?, values[1].number()?))),
    pure("asec", 1, 1, Flat, |values| float(values, |x| libm::acos(1. / x))),
    pure("acsc", 1, 1, Flat, |values| float(values, |x| libm::asin(1. / x))),
    pure("acot", 1, 1, Flat, |values| float(values, |x| libm::atan(1. / x))),
    pure("sinh", 1, 1, Flat, |values| float(values, libm::sinh)),
    pure("cosh", 1, 1, Flat, |values| float(values, libm::cosh)),
    pure("tanh", 1, 1, Flat, |values| float(values, libm::tanh)),
    pure("sech", 1, 1, Flat, |values| float(values, |x| 1. / libm::cosh(x))),
    pure("csch", 1, 1, Flat, |values| float(values, |x| 1. / libm::sinh(x))),
    pure("coth", 1, 1, Flat, |values| float(values, |x| 1. / libm::tanh(x))),
    pure("asinh", 1, 1, Flat, |values| float(values, libm::asinh)),
    pure("acosh", 1, 1, Flat, |values| float(values, libm::acosh)),
    pure("atanh", 1, 1, Flat, |values| float(values, libm::atanh)),
    pure("asech", 1, 1, Flat, |values| float(values, |x| libm::acosh(1. / x))),
    pure("acsch", 1, 1, Flat, |values| float(values, |x| libm::asinh(1. / x))),
    pure("acoth", 1, 1, Flat, |values| float(values, |x| libm::atanh(1. / x))),
];

const DIVISION_BY_ZERO: &str = "division by zero";

/// Combines the values from left to right. The result is an integer until the first float.
fn fold(values: &[Value], integers: impl Fn(i64, i64) -> i64, floats: impl Fn(f64, f64) -> f64) -> PureResult {
    values[1..].iter().try_fold(values[0].clone(), |total, next| match (&total, next) {
        (Value::Integer(a), Value::Integer(b)) => Ok(Value::Integer(integers(*a, *b))),
        _ => Ok(Value::Float(floats(total.number()?, next.number()?))),
    })
}

fn divide(values: &[Value]) -> PureResult {
    let mut quotient = values[0].number()?;
    for value in &values[1..] {
        let divisor = value.number()?;
        if divisor == 0. {
            return Err(DIVISION_BY_ZERO.to_owned());
        }
        quotient /= divisor;
    }
    Ok(Value::Float(quotient))
}

fn divide_integers(values: &[Value]) -> PureResult {
    let mut quotient = values[0].truncated()?;
    for value in &values[1..] {
        let divisor = value.truncated()?;
        if divisor == 0 {
            return Err(DIVISION_BY_ZERO.to_owned());
        }
        quotient = quotient.wrapping_div(divisor);
    }
    Ok(Value::Integer(quotient))
}

fn remainder(values: &[Value]) -> PureResult {
    if values[1].number()? == 0. {
        return Err(DIVISION_BY_ZERO.to_owned());
    }
    fold(values, i64::wrapping_rem, |a, b| a - libm::trunc(a / b) * b)
}

/// Returns the least or the greatest value. Among equal numbers, the first is returned.
fn extreme(values: &[Value], wanted: Ordering) -> PureResult {
    let mut best = &values[0];
    for next in values {
        if order(next, best)? == Some(wanted) {
            best = next;
        }
    }
    Ok(best.clone())
}

fn float(values: &[Value], function: fn(f64) -> f64) -> PureResult {
    finite(function(values[0].number()?))
}

fn finite(result: f64) -> PureResult {
    if result.is_finite() { Ok(Value::Float(result)) } else { Err("the result is not a finite number".to_owned()) }
}
