//! Arithmetic. Every function is libm's, so that it gives the same on every machine.

use std::ops::RangeInclusive;

use crate::{dialect::Dialect, term::Term};

#[derive(Clone, Copy)]
pub(crate) enum Function {
    Constant(f64),
    OfNumber(fn(f64) -> f64),
    /// Of a list, or of two numbers.
    OfNumbers(fn(&[f64]) -> f64),
    /// The agent works these out.
    Random,
    Time,
    Length,
    Count,
}

use Function::{Constant, OfNumber, OfNumbers};

pub(crate) static FUNCTIONS: &[(&str, RangeInclusive<usize>, Function)] = &[
    ("math.abs", 1..=1, OfNumber(f64::abs)),
    ("math.acos", 1..=1, OfNumber(libm::acos)),
    ("math.asin", 1..=1, OfNumber(libm::asin)),
    ("math.atan", 1..=1, OfNumber(libm::atan)),
    ("math.atan2", 2..=2, OfNumbers(|numbers| libm::atan2(numbers[0], numbers[1]))),
    ("math.average", 1..=1, OfNumbers(mean)),
    ("math.ceil", 1..=1, OfNumber(f64::ceil)),
    ("math.cos", 1..=1, OfNumber(libm::cos)),
    ("math.e", 0..=0, Constant(std::f64::consts::E)),
    ("math.floor", 1..=1, OfNumber(f64::floor)),
    ("math.log", 1..=1, OfNumber(libm::log)),
    ("math.max", 1..=2, OfNumbers(|numbers| numbers.iter().copied().fold(f64::NAN, f64::max))),
    ("math.mean", 1..=1, OfNumbers(mean)),
    ("math.median", 1..=1, OfNumbers(median)),
    ("math.min", 1..=2, OfNumbers(|numbers| numbers.iter().copied().fold(f64::NAN, f64::min))),
    ("math.pi", 0..=0, Constant(std::f64::consts::PI)),
    ("math.random", 0..=1, Function::Random),
    ("math.round", 1..=1, OfNumber(|number| (number + 0.5).floor())),
    ("math.sin", 1..=1, OfNumber(libm::sin)),
    ("math.sqrt", 1..=1, OfNumber(f64::sqrt)),
    ("math.std_dev", 1..=1, OfNumbers(standard_deviation)),
    ("math.sum", 1..=1, OfNumbers(|numbers| numbers.iter().sum())),
    ("math.tan", 1..=1, OfNumber(libm::tan)),
    ("system.time", 0..=0, Function::Time),
    (".length", 1..=1, Function::Length),
    (".count", 1..=1, Function::Count),
];

pub(crate) fn function(name: &str, arity: usize) -> Option<Function> {
    FUNCTIONS.iter().find(|(known, arities, _)| *known == name && arities.contains(&arity)).map(|row| row.2)
}

/// The numbers of a function's arguments, or of its one list.
pub(crate) fn numbers_in(arguments: &[Term]) -> Option<Vec<f64>> {
    match arguments {
        [list] if list.is_list() => list.items().map(Term::as_number).collect(),
        _ => arguments.iter().map(Term::as_number).collect(),
    }
}

/// `None` for a division by zero that is an error in this dialect.
pub(crate) fn operate(operator: &str, left: f64, right: f64, dialect: Dialect) -> Option<f64> {
    Some(match (operator, dialect) {
        ("+", _) => left + right,
        ("-", _) => left - right,
        ("*", _) => left * right,
        ("**", _) => libm::pow(left, right),
        (_, Dialect::Python) if right == 0.0 => return None,
        ("/", _) => left / right,
        ("div", Dialect::Jason) => (left as i64).checked_div(right as i64)? as f64,
        ("div", Dialect::Python) => ((left - floored_remainder(left, right)) / right).round(),
        (_, Dialect::Jason) => left % right,
        (_, Dialect::Python) => floored_remainder(left, right),
    })
}

/// It has the sign of the divisor.
fn floored_remainder(left: f64, right: f64) -> f64 {
    let remainder = left % right;
    if remainder != 0.0 && (remainder < 0.0) != (right < 0.0) { remainder + right } else { remainder }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

fn median(numbers: &[f64]) -> f64 {
    let mut sorted = numbers.to_vec();
    sorted.sort_by(f64::total_cmp);
    let count = sorted.len();
    if count == 0 { f64::NAN } else { (sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0 }
}

/// Of a sample.
fn standard_deviation(numbers: &[f64]) -> f64 {
    let mean = mean(numbers);
    let squares: f64 = numbers.iter().map(|number| (number - mean) * (number - mean)).sum();
    (squares / (numbers.len() as f64 - 1.0)).sqrt()
}
